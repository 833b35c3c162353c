/* Builds a team's game breadth first, and solves it with perfect information. What is lost there is
 * lost for every uniform strategy, so its ranks both prune and guide the searches for one. */
#include "team_game.h"

#include <limits.h>
#include <string.h>

#include "entente/base/components.h"

enum { MOST_TARGETS = 100000000 };

/* The position, or -1 if the goal is met there. */
static int position_at(struct team_game *self, int state, int memory)
{
    const int known = map_find(&self->numbers, map_pair(state, memory));
    if (known >= 0)
        return known - 1;
    const struct edge *edge =
        objective_follow(self->goal.objective, memory, states_at(&self->goal.graph->states, state));
    const bool is_met = edge->target == TARGET_WON;
    if (!is_met)
        LIST_PUSH(self->positions, (struct team_position){.state = state,
                                                          .memory = edge->target,
                                                          .priority = edge->priority});
    return map_intern(&self->numbers, map_pair(state, memory), is_met ? 0 : self->positions.count) -
           1;
}

struct team_game *team_game_new(struct uniform_goal goal, const int_list *members,
                                const int_list *starts)
{
    struct team_game *self = memory_new(1, sizeof(*self));
    *self = (struct team_game){.goal = goal, .members = *members};
    LIST_DETACH(self->members);
    for (int i = 0; i < starts->count; i++) {
        const int position = position_at(self, starts->items[i], 0);
        if (position >= 0)
            LIST_PUSH(self->starts, position);
    }
    return self;
}

void team_game_free(struct team_game *self)
{
    if (!self)
        return;
    buchi_game_clear(&self->game);
    map_free(&self->numbers);
    free(self->members.items);
    free(self->positions.items);
    free(self->starts.items);
    free(self->edges.items);
    free(self);
}

int team_game_option(const struct team_game *self, int state, int choice, int member)
{
    for (int i = 0; i < member; i++)
        choice /= view_at(self->goal.graph, state, self->members.items[i])->option_count;
    return choice % view_at(self->goal.graph, state, self->members.items[member])->option_count;
}

/* The members' part of a move. They are in rising order. */
static int choice_of(const struct team_game *self, int state, int move)
{
    int choice = 0;
    for (int agent = 0, member = 0, stride = 1; member < self->members.count; agent++) {
        const int count = view_at(self->goal.graph, state, agent)->option_count;
        if (agent == self->members.items[member]) {
            choice += move % count * stride;
            stride *= count;
            member++;
        }
        move /= count;
    }
    return choice;
}

static void add_edge(struct team_game *self, int choice, int state, int memory)
{
    const int target = position_at(self, state, memory);
    if (target >= 0)
        LIST_PUSH(self->edges, map_pair(choice, target));
}

/* Lists a position's edges, and returns the number of its choices. */
static int list_edges(struct team_game *self, int number)
{
    const struct view_graph *graph = self->goal.graph;
    const struct team_position position = self->positions.items[number];
    const uint64_t *state = states_at(&graph->states, position.state);
    struct space *space = self->goal.objective->space;
    if (position.memory == TARGET_LOST)
        return 0;
    if (self->goal.ends && region_has(space, self->goal.ends, state)) {
        self->positions.items[number].rests = true;
        add_edge(self, 0, position.state, position.memory);
        return 1;
    }
    const int first = graph->first_moves.items[position.state];
    const int count = graph->first_moves.items[position.state + 1] - first;
    if (count == 0 || (self->goal.stuck && region_has(space, self->goal.stuck, state)))
        return 0;
    for (int move = 0; move < count; move++) {
        const int choice = choice_of(self, position.state, move);
        for (int at = graph->first_outcomes.items[first + move];
             at < graph->first_outcomes.items[first + move + 1]; at++)
            add_edge(self, choice, graph->outcomes.items[at], position.memory);
    }
    return choice_of(self, position.state, count - 1) + 1;
}

/* Returns the work. */
static long expand(struct team_game *self, int number)
{
    self->edges.count = 0;
    const int count = list_edges(self, number);
    const int distinct = sort_distinct(self->edges.items, self->edges.count);
    for (int choice = 0, at = 0; choice < count; choice++) {
        for (; at < distinct && (int)(self->edges.items[at] >> 32) == choice; at++)
            LIST_PUSH(self->game.targets, (int)(uint32_t)self->edges.items[at]);
        buchi_game_end_choice(&self->game);
    }
    buchi_game_end_node(&self->game, true);
    return 1 + count + self->edges.count;
}

/* A play ends up in one strongly connected component, and wins if it comes again and again to an
 * even priority that is above all the odd ones there. Those positions are accepting, unless a cycle
 * can also win without them. */
static void mark_accepting(struct team_game *self)
{
    const struct buchi_game *game = &self->game;
    const int count = self->positions.count;
    int *first = memory_new(count + 1, sizeof(int));
    for (int i = 0; i <= count; i++)
        first[i] = buchi_game_first_target(game, buchi_game_first_choice(game, i));
    int *components = components_find(count, first, game->targets.items);
    int *highest_odd = memory_new(count, sizeof(int));
    for (int i = 0; i < count; i++) {
        const int priority = self->positions.items[i].priority;
        if (priority % 2 && priority > highest_odd[components[i]])
            highest_odd[components[i]] = priority;
    }
    int *priorities = memory_new(count, sizeof(int)); /* INT_MAX where it is accepting */
    int highest_even = -1;
    for (int i = 0; i < count; i++) {
        const int priority = self->positions.items[i].priority;
        const bool is_even = priority % 2 == 0;
        priorities[i] = is_even && priority >= highest_odd[components[i]] ? INT_MAX : priority;
        if (is_even && priorities[i] == priority && priority > highest_even)
            highest_even = priority;
    }
    int *targets =
        highest_even < 0 ? NULL : memory_copy(game->targets.items, first[count], sizeof(int));
    self->is_buchi = true;
    for (int priority = highest_even; self->is_buchi && priority >= 0; priority -= 2)
        self->is_buchi = find_cycle_of_priority(count, first, targets, priorities, priority) < 0;
    for (int i = 0; i < count; i++)
        game->accepting.items[i] = !self->is_buchi || priorities[i] == INT_MAX;
    void *const blocks[] = {targets, priorities, highest_odd, components, first};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

bool team_game_step(struct team_game *self)
{
    long work = 0;
    while (self->game.choice_ends.count < self->positions.count) {
        if (self->game.targets.count > MOST_TARGETS)
            watchdog_refuse("with its goal, the game has more than 100,000,000 moves");
        if (work > OBSERVED_WORK_PER_STEP || self->game.targets.count > MOST_TARGETS) {
            watchdog_count(work * OBSERVED_EFFORT_PER_WORK);
            return false;
        }
        work += expand(self, self->game.choice_ends.count);
    }
    if (!self->is_solved) {
        mark_accepting(self);
        self->is_solved = buchi_game_solve(&self->game);
    }
    return self->is_solved;
}

bool team_game_may_win(const struct team_game *self)
{
    for (int i = 0; i < self->starts.count; i++)
        if (self->game.best[self->starts.items[i]] < 0)
            return false;
    return true;
}

static bool have_same_effect(const struct buchi_game *game, int choice, int other)
{
    if (game->ranks[choice] == RANK_LOST || game->ranks[other] == RANK_LOST)
        return game->ranks[choice] == game->ranks[other];
    const int firsts[] = {buchi_game_first_target(game, choice),
                          buchi_game_first_target(game, other)};
    const int count = game->target_ends.items[choice] - firsts[0];
    return count == game->target_ends.items[other] - firsts[1] &&
           (count == 0 || memcmp(game->targets.items + firsts[0], game->targets.items + firsts[1],
                                 count * sizeof(int)) == 0);
}

void team_game_list_mattering(const struct team_game *self, int position, int_list *members)
{
    const int state = self->positions.items[position].state;
    const int first = buchi_game_first_choice(&self->game, position);
    const int count = self->game.choice_ends.items[position] - first;
    for (int member = 0, stride = 1; count > 1 && member < self->members.count; member++) {
        const int options =
            view_at(self->goal.graph, state, self->members.items[member])->option_count;
        bool matters = false;
        for (int choice = 0; !matters && choice < count; choice++)
            matters = choice / stride % options > 0 &&
                      !have_same_effect(&self->game, first + choice, first + choice - stride);
        if (matters)
            LIST_PUSH(*members, member);
        stride *= options;
    }
}
