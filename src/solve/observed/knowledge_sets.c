/* The subset construction: a player who sees little plays a game of perfect information on the sets
 * of positions that it holds possible.
 *
 * Every play within a sequence of sets must be accepted, and the player need not see when. So a set
 * also marks who has not been accepted since the last *breakpoint*, which is a set without such
 * marks, and the breakpoints must come again and again. Choices that lose even with perfect
 * information are left out, which keeps most sets from being made. */
#include "knowledge_sets.h"

#include <assert.h>

enum { MOST_BYTES = 1 << 30, MOST_TARGETS = 100000000 };

static int state_of(const struct knowledge_sets *self, int marked)
{
    return self->team->positions.items[marked / 2].state;
}

static void add_next(struct knowledge_sets *self, int position, bool may_owe)
{
    const bool owes = may_owe && !self->team->game.accepting.items[position];
    LIST_PUSH(self->next, map_pair(self->views[position], 2 * position + owes));
}

/* Divides the next positions by their views, and adds the sets to a list. */
static void add_sets(struct knowledge_sets *self, int_list *list)
{
    const uint64_t *next = self->next.items;
    const int count = sort_distinct(self->next.items, self->next.count);
    for (int first = 0, end = 0; first < count; first = end) {
        int size = 0;
        for (end = first; end < count && next[end] >> 32 == next[first] >> 32; end++)
            size += end == first || next[end] / 2 != next[end - 1] / 2;
        interner_draft_int(&self->sets, size);
        /* A position that is there with its mark and without keeps the mark. */
        for (int i = first; i < end; i++)
            if (i + 1 == end || next[i] / 2 != next[i + 1] / 2)
                interner_draft_int(&self->sets, (int)(uint32_t)next[i]);
        LIST_PUSH(*list, interner_close(&self->sets));
    }
    self->work += self->next.count;
    self->next.count = 0;
}

struct knowledge_sets *knowledge_sets_new(const struct team_game *team)
{
    assert(team->is_solved);
    struct knowledge_sets *self = memory_new(1, sizeof(*self));
    *self = (struct knowledge_sets){.team = team,
                                    .views = memory_new(team->positions.count, sizeof(int))};
    for (int position = 0; position < team->positions.count; position++) {
        for (int i = 0; i < team->members.count; i++)
            interner_draft_int(&self->joint_views,
                               view_number(team->goal.graph, team->positions.items[position].state,
                                           team->members.items[i]));
        self->views[position] = interner_close(&self->joint_views);
    }
    for (int i = 0; i < team->starts.count; i++)
        add_next(self, team->starts.items[i], true);
    add_sets(self, &self->starts);
    return self;
}

void knowledge_sets_free(struct knowledge_sets *self)
{
    if (!self)
        return;
    interner_free(&self->sets);
    interner_free(&self->joint_views);
    buchi_game_clear(&self->game);
    free(self->starts.items);
    free(self->choices.items);
    free(self->views);
    free(self->next.items);
    free(self->members.items);
    free(self);
}

/* The choice of the team's game that a choice in a set comes to at one of its positions. */
static int choice_at(const struct knowledge_sets *self, int marked, int choice)
{
    const struct team_game *team = self->team;
    return buchi_game_first_choice(&team->game, marked / 2) +
           (team->positions.items[marked / 2].rests ? 0 : choice);
}

static void try_choice(struct knowledge_sets *self, int choice, bool is_breakpoint)
{
    const struct buchi_game *game = &self->team->game;
    const int_list *members = &self->members;
    for (int i = 0; i < members->count; i++) {
        self->work++;
        if (game->ranks[choice_at(self, members->items[i], choice)] == RANK_LOST)
            return;
    }
    for (int i = 0; i < members->count; i++) {
        const int own = choice_at(self, members->items[i], choice);
        for (int at = buchi_game_first_target(game, own); at < game->target_ends.items[own]; at++)
            add_next(self, game->targets.items[at], is_breakpoint || members->items[i] % 2);
    }
    add_sets(self, &self->game.targets);
    buchi_game_end_choice(&self->game);
    LIST_PUSH(self->choices, choice);
}

static void expand(struct knowledge_sets *self, int number)
{
    const struct buchi_game *game = &self->team->game;
    const int *set = interner_key(&self->sets, number);
    bool is_breakpoint = true;
    bool is_lost = false;
    int count = 1;
    self->members.count = 0;
    for (int i = 1; i <= set[0]; i++) {
        const int position = set[i] / 2;
        const int own = game->choice_ends.items[position] - buchi_game_first_choice(game, position);
        count = own > count ? own : count;
        is_breakpoint &= set[i] % 2 == 0;
        is_lost |= game->best[position] < 0;
        LIST_PUSH(self->members, set[i]);
    }
    for (int choice = 0; !is_lost && choice < count; choice++)
        try_choice(self, choice, is_breakpoint);
    buchi_game_end_node(&self->game, is_breakpoint);
}

bool knowledge_sets_step(struct knowledge_sets *self)
{
    const long began = self->work;
    while (self->game.choice_ends.count < self->sets.count) {
        const bool is_full =
            self->sets.size > MOST_BYTES || self->game.targets.count > MOST_TARGETS;
        if (is_full)
            watchdog_refuse("the sets of states that an agent may hold possible are too many; "
                            "memory=K does without them");
        if (is_full || self->work - began > OBSERVED_WORK_PER_STEP) {
            watchdog_count((self->work - began) * OBSERVED_EFFORT_PER_WORK);
            return false;
        }
        expand(self, self->game.choice_ends.count);
    }
    if (!self->is_solved)
        self->is_solved = buchi_game_solve(&self->game);
    return self->is_solved;
}

bool knowledge_sets_win(const struct knowledge_sets *self)
{
    for (int i = 0; i < self->starts.count; i++)
        if (self->game.best[self->starts.items[i]] < 0)
            return false;
    return true;
}

static bool looks_like(const struct knowledge_sets *self, int set, int state)
{
    const struct team_game *team = self->team;
    const int own = state_of(self, ((const int *)interner_key(&self->sets, set))[1]);
    for (int i = 0; i < team->members.count; i++)
        if (view_number(team->goal.graph, own, team->members.items[i]) !=
            view_number(team->goal.graph, state, team->members.items[i]))
            return false;
    return true;
}

int knowledge_sets_recall(const struct knowledge_sets *self, int before, int state)
{
    for (int i = 0; before == SET_AT_START && i < self->starts.count; i++)
        if (looks_like(self, self->starts.items[i], state))
            return self->starts.items[i];
    if (before < 0)
        return SET_NONE;
    const struct buchi_game *game = &self->game;
    const int best = game->best[before];
    for (int at = buchi_game_first_target(game, best); at < game->target_ends.items[best]; at++)
        if (looks_like(self, game->targets.items[at], state))
            return game->targets.items[at];
    return SET_NONE;
}

int knowledge_sets_choice(const struct knowledge_sets *self, int set)
{
    return set < 0 ? -1 : self->choices.items[self->game.best[set]];
}
