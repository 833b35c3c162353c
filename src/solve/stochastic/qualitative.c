/* Positive and almost-sure reachability in a turn-based stochastic game, by nested attractors.
 *
 * A state is lost if the avoider can miss the target with some chance, and a choice is spoilt if it
 * may lead to a lost state. Each round finds the states from which unspoilt choices reach the
 * target with some chance. The others are lost, as is whatever the avoider can attract to them.
 * What the first round does not reach has probability 0, and what is never lost has probability 1.
 *
 * A lost state's reward is infinite. The rounds are then repeated with every choice that earns
 * something spoilt, and what is still not lost has the reward 0. */
#include "qualitative.h"

struct qualitative {
    struct bounds *bounds;
    const struct chance_index *index;
    struct set *lost, *reached; /* states */
    struct set *spoilt;         /* choices */
    struct set *hopeful;        /* choices that may lead to a state that is reached */
    int *unspoilt, *hopeless;   /* how many such choices each state has */
    int *advances;              /* the choice by which each state was reached in this round */
    int *queue;
    int queued, rounds;
    bool shuns_rewards;
};

static bool is_reachers(const struct qualitative *self, int state)
{
    return bounds_own(self->bounds, state) == self->bounds->inner;
}

static void decide(struct bounds *bounds, int state, double value)
{
    bounds->values[LOWER][state] = bounds->values[UPPER][state] = value;
    set_remove(bounds->open, state);
}

/* Whether a state that is lost now has the worst value for the reacher. */
static bool is_loss_final(const struct qualitative *self)
{
    return self->bounds->question.rewards ? !self->shuns_rewards : self->rounds == 0;
}

static void lose(struct qualitative *self, int state, int choice)
{
    set_add(self->lost, state);
    self->queue[self->queued++] = state;
    if (!is_loss_final(self))
        return;
    decide(self->bounds, state, self->bounds->question.rewards ? INFINITY : 0);
    self->bounds->choices[state] = choice;
}

static void spoil(struct qualitative *self, int choice)
{
    if (set_has(self->spoilt, choice))
        return;
    set_add(self->spoilt, choice);
    const int state = self->index->choosers[choice];
    if (set_has(self->lost, state) || set_has(self->bounds->question.target, state))
        return;
    if (!is_reachers(self, state) || --self->unspoilt[state] == 0)
        lose(self, state, choice);
}

/* The avoider's attractor of the states in the queue. */
static void spread_losses(struct qualitative *self)
{
    const struct adjacency *arrivals = &self->index->arrivals;
    for (int next = 0; next < self->queued; next++) {
        const int state = self->queue[next];
        for (int i = arrivals->first[state]; i < arrivals->first[state + 1]; i++)
            spoil(self, arrivals->items[i]);
        self->bounds->work += 2L * (1 + arrivals->first[state + 1] - arrivals->first[state]);
    }
}

/* The reacher's attractor of the target, in which chance is on its side. */
static void reach(struct qualitative *self)
{
    const struct valuation_question *question = &self->bounds->question;
    const int *first_choice = self->bounds->graph->first_choice.items;
    const struct adjacency *arrivals = &self->index->arrivals;
    for (int state = 0; state < self->lost->size; state++)
        self->hopeless[state] = first_choice[state + 1] - first_choice[state];
    set_clear(self->hopeful);
    set_assign(self->reached, question->target);
    int queued = 0;
    SET_EACH(state, question->target)
        self->queue[queued++] = state;

    for (int next = 0; next < queued; next++) {
        const int target = self->queue[next];
        for (int i = arrivals->first[target]; i < arrivals->first[target + 1]; i++) {
            const int choice = arrivals->items[i];
            if (set_has(self->spoilt, choice) || set_has(self->hopeful, choice))
                continue;
            set_add(self->hopeful, choice);
            const int state = self->index->choosers[choice];
            if (set_has(self->reached, state) || set_has(self->lost, state) ||
                (question->safe && !set_has(question->safe, state)))
                continue;
            if (!is_reachers(self, state) && --self->hopeless[state] > 0)
                continue;
            set_add(self->reached, state);
            self->advances[state] = choice;
            self->queue[queued++] = state;
        }
        self->bounds->work += 2L * (1 + arrivals->first[target + 1] - arrivals->first[target]);
    }
}

/* Queues the states that are newly lost, each with a choice that leads to none that is reached. */
static void lose_unreached(struct qualitative *self)
{
    const int *first_choice = self->bounds->graph->first_choice.items;
    self->queued = 0;
    for (int state = 0; state < self->lost->size; state++) {
        if (set_has(self->reached, state) || set_has(self->lost, state))
            continue;
        int choice = first_choice[state];
        while (choice + 1 < first_choice[state + 1] && set_has(self->hopeful, choice))
            choice++;
        lose(self, state, choice);
    }
    self->bounds->work += 2L * self->lost->size;
}

/* Makes the advances of this round the reacher's strategy. */
static void adopt_advances(struct qualitative *self)
{
    struct bounds *bounds = self->bounds;
    SET_EACH(state, self->reached)
        if (set_has(bounds->open, state))
            bounds->choices[state] = bounds->progress[state] = self->advances[state];
}

/* A choice that only stays is of no use to the reacher. Spoiling it at once saves the round that
 * would otherwise be needed for each state in a row of such. */
static void spoil_idling(struct qualitative *self)
{
    const struct chance_graph *graph = self->bounds->graph;
    const int *first_outcome = graph->first_outcome.items;
    for (int choice = 0; choice < graph->labels.count; choice++)
        if (first_outcome[choice + 1] - first_outcome[choice] == 1 &&
            graph->targets.items[first_outcome[choice]] == self->index->choosers[choice])
            spoil(self, choice);
}

static void shun_rewards(struct qualitative *self)
{
    self->shuns_rewards = true;
    for (int choice = 0; choice < self->spoilt->size; choice++)
        if (self->bounds->question.rewards[choice] > 0)
            spoil(self, choice);
    spread_losses(self);
}

bool qualitative_step(struct qualitative *self)
{
    struct bounds *bounds = self->bounds;
    reach(self);
    lose_unreached(self);
    const bool is_stable = self->queued == 0;
    if (is_stable || self->rounds == 0)
        adopt_advances(self);
    if (!is_stable) {
        if (self->rounds++ == 0)
            spoil_idling(self);
        spread_losses(self);
        return false;
    }
    if (bounds->question.rewards && !self->shuns_rewards) {
        self->rounds++;
        shun_rewards(self);
        return false;
    }
    SET_EACH(state, self->reached)
        decide(bounds, state, bounds->question.rewards ? 0 : 1);
    return true;
}

struct qualitative *qualitative_new(struct bounds *bounds)
{
    const struct chance_graph *graph = bounds->graph;
    const int count = graph->states.count;
    const struct qualitative self = {.bounds = bounds,
                                     .index = chance_graph_index(bounds->graph),
                                     .lost = set_new(count),
                                     .reached = set_new(count),
                                     .spoilt = set_new(graph->labels.count),
                                     .hopeful = set_new(graph->labels.count),
                                     .unspoilt = memory_new(count, sizeof(int)),
                                     .hopeless = memory_new(count, sizeof(int)),
                                     .advances = memory_new(count, sizeof(int)),
                                     .queue = memory_new(count, sizeof(int))};
    for (int state = 0; state < count; state++)
        self.unspoilt[state] =
            graph->first_choice.items[state + 1] - graph->first_choice.items[state];
    SET_EACH(state, bounds->question.target)
        decide(bounds, state, bounds->question.rewards ? 0 : 1);
    return memory_copy(&self, 1, sizeof(self));
}

void qualitative_free(struct qualitative *self)
{
    if (!self)
        return;
    free(self->lost);
    free(self->reached);
    free(self->spoilt);
    free(self->hopeful);
    free(self->unspoilt);
    free(self->hopeless);
    free(self->advances);
    free(self->queue);
    free(self);
}
