/* The search by dichotomy of section 11.4. It takes its candidates as Algorithm 3 does. It then
 * makes each winner minimal and each loser maximal, by halving the distance between a coalition
 * whose verdict is known and a target that has the other verdict.
 *
 * The two are one problem: to make a set minimal while it stays a winner, or stays a core. Each
 * member that has to stay is found by a binary search, so a set of k among n takes k log n checks.
 */
#include "seeker.h"

struct dichotomy {
    void *descent;
    int winners_seen, cores_seen;

    /* The kept agents and the first `enough` of the others are such a set. With the first `too_few`
     * they are not, unless that is -1. */
    bool is_of_core;
    struct set *kept, *trial;
    int_list others;
    int too_few, enough;
};

static void *new_dichotomy(struct seek *seek)
{
    struct dichotomy *self = memory_new(1, sizeof(*self));
    *self = (struct dichotomy){.descent = seeker_coalition.new(seek),
                               .winners_seen = seek->knowledge->winners.count,
                               .cores_seen = seek->knowledge->cores.count,
                               .kept = set_new(seek->agent_count),
                               .trial = set_new(seek->agent_count)};
    return self;
}

static void begin_halving(struct dichotomy *self, const struct set *agents, bool is_of_core)
{
    self->is_of_core = is_of_core;
    set_clear(self->kept);
    self->others.count = 0;
    SET_EACH(agent, agents)
        LIST_PUSH(self->others, agent);
    self->too_few = -1;
    self->enough = self->others.count;
}

/* A core stands for the coalition of everyone else. */
static void choose_trial(struct dichotomy *self, int count)
{
    for (int agent = 0; agent < self->trial->size; agent++)
        (set_has(self->kept, agent) != self->is_of_core ? set_add : set_remove)(self->trial, agent);
    for (int i = 0; i < count; i++)
        (self->is_of_core ? set_remove : set_add)(self->trial, self->others.items[i]);
}

static void halve(struct seek *seek, struct dichotomy *self)
{
    if (self->enough == self->too_few + 1) {
        set_add(self->kept, self->others.items[--self->enough]);
        self->too_few = -1;
        return;
    }
    const int middle = (self->too_few + self->enough) / 2;
    choose_trial(self, middle);
    const bool wins = knowledge_wins(seek->knowledge, self->trial);
    if (!wins && !knowledge_loses(seek->knowledge, self->trial))
        seek_ask(seek, &(struct question){.coalition = self->trial, .insight = INSIGHT_CHEAP},
                 self->is_of_core ? "halfway from the last loser to a winner"
                                  : "halfway from the last winner to a loser");
    else if (wins != self->is_of_core)
        self->enough = middle;
    else
        self->too_few = middle;
}

static void step(struct seek *seek, void *state)
{
    struct dichotomy *self = state;
    const set_list *winners = &seek->knowledge->winners;
    const set_list *cores = &seek->knowledge->cores;
    if (self->enough > 0)
        halve(seek, self);
    else if (winners->count > self->winners_seen)
        begin_halving(self, winners->items[winners->count - 1], false);
    else if (cores->count > self->cores_seen)
        begin_halving(self, cores->items[cores->count - 1], true);
    else
        seeker_coalition.step(seek, self->descent);
    /* What the halving itself learns is not halved again. */
    self->winners_seen = winners->count;
    self->cores_seen = cores->count;
}

static void free_dichotomy(void *state)
{
    struct dichotomy *self = state;
    seeker_coalition.free(self->descent);
    free(self->kept);
    free(self->trial);
    free(self->others.items);
    free(self);
}

const struct seeker seeker_dichotomy = {.name = "dichotomy",
                                        .needs_diagrams = true,
                                        .grows_losers = true,
                                        .new = new_dichotomy,
                                        .step = step,
                                        .free = free_dichotomy};
