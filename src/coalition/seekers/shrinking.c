/* Rounds of deletion. The verdicts are read from the knowledge, and a check that was given up
 * counts as a loss, so a winner may have a member to spare. */
#include "shrinking.h"

#include "entente/base/guard.h"
#include "entente/base/ranking.h"

enum { RETRY_FACTOR = 4, SHUFFLE_STEPS = 100, MEMBERS_PER_DRAW = 2 };

/* The latest known winner within a coalition, or NULL. */
static const struct set *winner_within(const struct knowledge *knowledge,
                                       const struct set *coalition)
{
    for (int i = knowledge->winners.count - 1; i >= 0; i--)
        if (set_within(knowledge->winners.items[i], coalition))
            return knowledge->winners.items[i];
    return NULL;
}

static void ask(const struct shrinking *self, struct seek *seek, long effort, const char *why)
{
    if (!knowledge_loses(seek->knowledge, self->trial))
        seek_ask_for_witness(seek,
                             &(struct question){.coalition = self->trial,
                                                .insight = INSIGHT_SMALL_CORES,
                                                .effort = effort},
                             why);
}

/* The dear tend to leave first, and newcomers leave last so that the round ends somewhere new. */
static void begin_round(struct shrinking *self, struct seek *seek)
{
    struct ranked *order = memory_new(seek->agent_count, sizeof(*order));
    int count = 0;
    SET_EACH(agent, self->trial) {
        const double key = (double)seek->wages[agent] *
                           random_between(&seek->random, SHUFFLE_STEPS, 2 * SHUFFLE_STEPS);
        if (!set_has(seek->terms->demanded, agent))
            order[count++] = (struct ranked){
                .key = self->winner && !set_has(self->winner, agent) ? -1 / (key + 1) : key,
                .item = agent};
    }
    ranking_sort(order, count);
    self->deletion.candidates.count = self->deletion.stride = 0;
    for (int i = 0; i < count; i++)
        LIST_PUSH(self->deletion.candidates, order[i].item);
    free(order);
    self->stage = SHRINKING_UNDER_WAY;
}

static void add_outsiders(struct shrinking *self, struct seek *seek)
{
    if (!self->winner ||
        terms_wages(seek->terms, seek->best) < terms_wages(seek->terms, self->winner)) {
        DISCARD(free, self->winner);
        self->winner = set_copy(seek->best);
    }
    DISCARD(free, self->trial);
    self->trial = set_copy(self->winner);
    for (int left = 1 + set_count(self->winner) / MEMBERS_PER_DRAW; left > 0; left--)
        set_add(self->trial, random_below(&seek->random, seek->agent_count));
    set_subtract(self->trial, seek->terms->barred);
}

static void shrink(struct shrinking *self, struct seek *seek, long effort)
{
    const bool wins = knowledge_wins(seek->knowledge, self->trial);
    /* As a witness, the last winner would undo the round before it began. */
    const bool is_first = self->deletion.stride == 0 && self->winner;
    if (deletion_advance(&self->deletion, self->trial, wins,
                         wins && !is_first ? winner_within(seek->knowledge, self->trial) : NULL)) {
        ask(self, seek, effort, "a winner without some of its members");
        return;
    }
    seek_take_winner(seek, self->trial, false, "a winner, less those who are not needed");
    if (self->winner &&
        terms_wages(seek->terms, self->trial) <= terms_wages(seek->terms, self->winner))
        set_assign(self->winner, self->trial);
    self->stage = SHRINKING_IDLE;
}

/* If the last such check was given up, another is made only with much more effort. */
static bool ask_everyone(struct shrinking *self, struct seek *seek, long effort)
{
    if (effort < RETRY_FACTOR * self->effort)
        return false;
    DISCARD(free, self->trial);
    self->trial = set_complement(seek->terms->barred);
    self->effort = effort;
    self->stage = SHRINKING_ASKED_EVERYONE;
    ask(self, seek, effort, "everyone");
    return true;
}

bool shrinking_step(struct shrinking *self, struct seek *seek, long effort)
{
    /* Where plays have costs, everyone is priced already, and a smaller winner need not be cheaper.
     */
    if (seek->deciding || seek->collecting || seek->oracle->ops->ask_price)
        return false;
    if (self->stage == SHRINKING_IDLE && !seek->best)
        return ask_everyone(self, seek, effort);
    if (self->stage == SHRINKING_IDLE)
        add_outsiders(self, seek);
    if (self->stage != SHRINKING_UNDER_WAY) {
        self->stage = SHRINKING_IDLE;
        if (!knowledge_wins(seek->knowledge, self->trial))
            return false;
        begin_round(self, seek);
    }
    shrink(self, seek, effort);
    return true;
}

void shrinking_clear(struct shrinking *self)
{
    free(self->winner);
    free(self->trial);
    free(self->deletion.candidates.items);
}
