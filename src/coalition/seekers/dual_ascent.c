/* Dual ascent for the hitting set, with reverse deletion: the primal-dual method, as Wong used it
 * for Steiner trees (1984).
 *
 * Those whose wages are paid off form a coalition. While it loses, each member of its core is paid
 * as much as the least of them is still owed, and the bound rises by that. No agent is paid more
 * than its wage and every winner hits every core, so no winner costs less than the bound. Where
 * winning is finding a path and a core is the frontier, this is Dijkstra's algorithm, and is exact.
 */
#include "dual_ascent.h"

#include <assert.h>

/* With fewer, the hitting-set search is quick, and its steps are easier to follow. */
enum { LEAST_AGENTS = 65 };

bool ascent_suits(const struct oracle *oracle)
{
    return oracle->has_frontiers && names_count(oracle->agents) >= LEAST_AGENTS;
}

static void hire(struct ascent *self, int agent)
{
    set_add(self->coalition, agent);
    LIST_PUSH(self->hired.candidates, agent);
}

struct ascent *ascent_new(struct oracle *oracle, const struct terms *terms)
{
    struct ascent *self = memory_new(1, sizeof(*self));
    *self =
        (struct ascent){.oracle = oracle,
                        .terms = terms,
                        .bound = terms_wages(terms, terms->demanded),
                        .coalition = set_copy(terms->demanded),
                        .unpaid = memory_copy(terms->wages, terms->agent_count, sizeof(int64_t))};
    for (int agent = 0; agent < terms->agent_count; agent++)
        if (terms->wages[agent] == 0 && !set_has(terms->demanded, agent) &&
            !set_has(terms->barred, agent))
            hire(self, agent);
    return self;
}

void ascent_free(struct ascent *self)
{
    if (!self)
        return;
    set_list_clear(&self->cores);
    free(self->coalition);
    free(self->unpaid);
    free(self->hired.candidates.items);
    free(self);
}

static void pay(struct ascent *self, const struct set *core)
{
    assert(!set_meets(core, self->coalition));
    LIST_PUSH(self->cores, set_copy(core));
    struct set *payees = set_copy(core);
    set_subtract(payees, self->terms->barred);
    int64_t least = HITTING_INFINITY;
    SET_EACH(agent, payees)
        least = self->unpaid[agent] < least ? self->unpaid[agent] : least;
    SET_EACH(agent, payees)
        if ((self->unpaid[agent] -= least) == 0)
            hire(self, agent);
    self->bound = least == HITTING_INFINITY ? least : self->bound + least;
    if (least == HITTING_INFINITY)
        self->phase = ASCENT_OVER;
    free(payees);
}

bool ascent_step(struct ascent *self)
{
    const bool is_rising = self->phase == ASCENT_RISING;
    if (!self->is_asking)
        self->oracle->ops->ask(
            self->oracle,
            &(struct question){self->coalition, is_rising ? INSIGHT_CHEAP : INSIGHT_NONE, 0});
    struct answer answer = {0};
    self->oracle->ops->work(self->oracle, &answer);
    self->is_asking = answer.verdict == VERDICT_PENDING;
    if (self->is_asking)
        return false;
    self->checks++;
    if (is_rising && answer.verdict == VERDICT_LOSES)
        pay(self, answer.cores.items[0]);
    else if (deletion_advance(&self->hired, self->coalition, answer.verdict == VERDICT_WINS, NULL))
        self->phase = ASCENT_PRUNING;
    else
        self->phase = ASCENT_OVER;
    set_list_clear(&answer.cores);
    return self->phase == ASCENT_OVER;
}

bool ascent_is_exact(const struct ascent *self)
{
    return self->bound == HITTING_INFINITY ||
           self->bound == terms_wages(self->terms, self->coalition);
}
