/* Algorithm 7 of the thesis: depth first from the start, making positions only as they are met.
 *
 * A position on the present branch counts as lost. Such a loss may not hold elsewhere, so only wins
 * are kept for good, and as printed the search tries every branch without a cycle. Here a loss is
 * kept for one pass instead, and passes repeat until one finds no new win. What that one lost is a
 * place that the opponents never have to leave. */
#include <assert.h>

#include "entente/solve/attractor.h"

enum { VISITS_PER_STEP = 4096, WON = -1 };

/* A position on the branch. Its successors are on a stack, and those left begin at `first`. */
struct visit {
    int position, first;
    bool member;
};

struct minmax {
    struct attractor base;
    const struct game *game;
    struct states states;
    int_list marks; /* of each position: WON, or the last pass that met it */
    LIST(struct visit) branch;
    int_list successors;
    struct moves moves;
    int pass, next_start;
    int won; /* the marks that say so */
    bool found_win, lost_start;
    struct set *winners_of; /* the coalition that the marks are for */
    struct set *blockers;   /* the opponents who made a losing choice in this pass */
};

static int number_of(struct minmax *self, const uint64_t *state)
{
    const int position = states_intern(&self->states, state);
    if (position == self->marks.count) {
        LIST_PUSH(self->marks, self->game->ops->is_goal(self->game, state) ? WON : 0);
        self->won += self->marks.items[position] == WON;
    }
    return position;
}

static void begin_pass(struct minmax *self)
{
    self->pass++;
    self->next_start = self->branch.count = self->successors.count = 0;
    self->found_win = self->lost_start = false;
    set_clear(self->blockers);
}

/* What a subset won stays won. */
static void reset(struct attractor *attractor)
{
    struct minmax *self = (struct minmax *)attractor;
    if (!set_within(self->winners_of, attractor->coalition)) {
        states_clear(&self->states);
        self->marks.count = self->won = 0;
    }
    set_assign(self->winners_of, attractor->coalition);
    begin_pass(self);
}

/* Returns false if there is no room. A position without moves is lost at once. */
static bool enter(struct minmax *self, int position)
{
    const struct game *game = self->game;
    const int mover = game->ops->mover(game, states_at(&self->states, position));
    game_moves(game, states_at(&self->states, position), &self->moves);
    if (!states_have_room(&self->states, self->moves.labels.count))
        return false;
    self->marks.items[position] = self->pass;
    if (self->moves.labels.count > 0)
        LIST_PUSH(self->branch, (struct visit){position, self->successors.count,
                                               set_has(self->base.coalition, mover)});
    for (int i = self->moves.labels.count - 1; i >= 0; i--) {
        const int next =
            number_of(self, self->moves.successors.items + (size_t)i * game->state_words);
        LIST_PUSH(self->successors, next);
    }
    *self->base.work += 20L * self->moves.labels.count + 10;
    return true;
}

/* Takes in the verdict on the deepest position's next successor, which may decide that position. */
static void weigh(struct minmax *self, bool won)
{
    const struct visit visit = self->branch.items[self->branch.count - 1];
    /* A member looks on after a loss, and an opponent after a win. */
    if (won != visit.member && --self->successors.count > visit.first)
        return;
    self->successors.count = visit.first;
    self->branch.count--;
    if (won) {
        self->marks.items[visit.position] = WON;
        self->won++;
        self->found_win = true;
    } else if (!visit.member) {
        set_add(self->blockers,
                self->game->ops->mover(self->game, states_at(&self->states, visit.position)));
    }
}

static int next_position(struct minmax *self)
{
    if (self->branch.count > 0)
        return self->successors.items[self->successors.count - 1];
    uint64_t *state = memory_new(self->game->state_words, sizeof(*state));
    self->game->ops->start(self->game, self->next_start, state);
    const int position = number_of(self, state);
    free(state);
    return position;
}

static enum progress advance(struct attractor *attractor)
{
    struct minmax *self = (struct minmax *)attractor;
    for (int budget = VISITS_PER_STEP; budget > 0 && !self->lost_start; budget--) {
        const int position = next_position(self);
        const int mark = self->marks.items[position];
        if (mark != WON && mark != self->pass) {
            if (!enter(self, position))
                return PROGRESS_GROWING;
        } else if (self->branch.count > 0) {
            weigh(self, mark == WON);
        } else if ((mark == WON) != self->game->picks_start &&
                   self->next_start + 1 < self->game->start_count) {
            self->next_start++; /* this start does not decide, and another is left */
        } else if (mark == WON) {
            return PROGRESS_WON;
        } else {
            self->lost_start = true;
        }
    }
    if (!self->lost_start)
        return PROGRESS_GROWING;
    if (!self->found_win)
        return PROGRESS_FIXED;
    attractor->layers++;
    begin_pass(self);
    return PROGRESS_GROWING;
}

static bool barricade(struct attractor *attractor, struct set *owners)
{
    set_unite(owners, ((const struct minmax *)attractor)->blockers);
    return true;
}

static struct search_extent extent(const struct attractor *attractor)
{
    const struct minmax *self = (const struct minmax *)attractor;
    return (struct search_extent){
        .met = self->marks.count, .won = self->won, .depth = self->branch.count};
}

static void free_attractor(struct attractor *attractor)
{
    struct minmax *self = (struct minmax *)attractor;
    states_clear(&self->states);
    moves_free(&self->moves);
    void *const blocks[] = {self->marks.items, self->branch.items, self->successors.items,
                            self->winners_of,  self->blockers,     self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct attractor *minmax_attractor_new(const struct game *game, long *work)
{
    static const struct attractor_ops ops = {.name = "minmax",
                                             .on_diagrams = false,
                                             .reset = reset,
                                             .advance = advance,
                                             .barricade = barricade,
                                             .extent = extent,
                                             .free = free_attractor};
    assert(game->turn_based && !game->lasting);
    const int agents = game_agent_count(game);
    struct minmax *self = memory_new(1, sizeof(*self));
    *self = (struct minmax){.base = {.ops = &ops, .coalition = set_new(agents)},
                            .game = game,
                            .states.words = game->state_words,
                            .winners_of = set_new(agents),
                            .blockers = set_new(agents)};
    self->base.work = work;
    return &self->base;
}
