/* Everyone, and then deletion. The verdicts are read from the knowledge, and a check that was given
 * up counts as a loss, so the winner may have a member to spare. */
#include "first_winner.h"

#include "entente/base/ranking.h"

enum { RETRY_FACTOR = 4 };

/* The latest known winner within a coalition, or NULL. */
static const struct set *winner_within(const struct knowledge *knowledge,
                                       const struct set *coalition)
{
    for (int i = knowledge->winners.count - 1; i >= 0; i--)
        if (set_within(knowledge->winners.items[i], coalition))
            return knowledge->winners.items[i];
    return NULL;
}

static void list_candidates(struct first_winner *self, const struct seek *seek)
{
    struct ranked *order = memory_new(seek->agent_count, sizeof(*order));
    int count = 0;
    SET_EACH(agent, self->trial)
        if (!set_has(seek->terms->demanded, agent))
            order[count++] = (struct ranked){(double)seek->wages[agent], agent};
    ranking_sort(order, count);
    for (int i = 0; i < count; i++)
        LIST_PUSH(self->deletion.candidates, order[i].item);
    free(order);
}

static void ask(const struct first_winner *self, struct seek *seek, long effort, const char *why)
{
    if (!knowledge_loses(seek->knowledge, self->trial))
        seek_ask_for_witness(seek,
                             &(struct question){.coalition = self->trial,
                                                .insight = INSIGHT_SMALL_CORES,
                                                .effort = effort},
                             why);
}

static void shrink(struct first_winner *self, struct seek *seek, long effort)
{
    const bool wins = knowledge_wins(seek->knowledge, self->trial);
    if (deletion_advance(&self->deletion, self->trial, wins,
                         wins ? winner_within(seek->knowledge, self->trial) : NULL)) {
        ask(self, seek, effort, "the last winner without some of its members");
        return;
    }
    seek_take_winner(seek, self->trial, false, "everyone, less those who are not needed");
    self->stage = FIRST_DONE;
}

bool first_winner_step(struct first_winner *self, struct seek *seek, long effort)
{
    if (self->stage == FIRST_ASKED && knowledge_wins(seek->knowledge, self->trial)) {
        list_candidates(self, seek);
        self->stage = FIRST_SHRINKING;
    } else if (self->stage == FIRST_ASKED) {
        self->stage = FIRST_UNKNOWN;
    }
    if (self->stage == FIRST_SHRINKING) {
        shrink(self, seek, effort);
        return true;
    }
    if (self->stage == FIRST_DONE || seek->best || seek->deciding ||
        effort < RETRY_FACTOR * self->effort)
        return false;
    if (!self->trial)
        self->trial = set_complement(seek->terms->barred);
    self->effort = effort;
    self->stage = FIRST_ASKED;
    ask(self, seek, effort, "everyone");
    return true;
}

void first_winner_clear(struct first_winner *self)
{
    free(self->trial);
    free(self->deletion.candidates.items);
}
