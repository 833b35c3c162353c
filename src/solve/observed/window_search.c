/* Uniform strategies with bounded memory, by backtracking with conflict-directed backjumping. No
 * fixpoint will do, since the question is NP-hard even without memory.
 *
 * The plays of the strategies so far are followed breadth first. Where a member's action matters
 * and its window has none yet, that is a *decision*, which first tries the action that is best with
 * perfect information. The strategies fail where a play must take a choice that is lost, or can go
 * round a cycle whose highest priority is odd. Only the decisions along that play are to blame, so
 * the search goes back to the latest of those.
 *
 * Invariant: the visits before the cursor have all their edges, under the decisions on the stack.
 */
#include "window_search.h"

#include <assert.h>
#include <string.h>

enum { UNDECIDED = -1 };

/* A node is a position with each member's window. */
struct visit {
    int node, parent;
    int first_edge;
};

struct decision_point {
    int window;
    int option, option_count, tried;
    int cursor, visit_count, edge_count; /* when it was made */
    int_list blamed;                     /* earlier levels, for the options that have failed */
};

struct window_search {
    const struct team_game *team;
    int memory;
    enum search_state state;
    long work, failures;
    long next_check; /* the work at which to look for cycles again */

    struct interner windows, nodes;
    int_list levels;   /* by window: of its decision, or UNDECIDED */
    int_list visit_of; /* by node, or -1 */
    int *key;          /* room for a node or a window */

    /* The members whose actions matter at each position, as found so far, each list ending in -1.
     */
    int *first_mattering;
    int_list mattering;

    LIST(struct visit) visits;
    int_list edges;
    int cursor;
    LIST(struct decision_point) decisions;
    int_list conflict; /* levels, in any order */
    LIST(bool) in_conflict;
};

int window_search_recall(struct window_search *self, int member, int before, int state)
{
    const struct team_game *team = self->team;
    const int *earlier = before == WINDOW_AT_START ? NULL : interner_key(&self->windows, before);
    int *key = self->key + team->members.count + 1;
    key[0] = view_number(team->goal.graph, state, team->members.items[member]);
    for (int i = 0; i < self->memory; i++)
        key[i + 1] = earlier ? earlier[i] : -1;
    const int window = interner_add(&self->windows, key, (self->memory + 1) * sizeof(int));
    if (window == self->levels.count)
        LIST_PUSH(self->levels, UNDECIDED);
    return window;
}

int window_search_option(const struct window_search *self, int window)
{
    const int level = self->levels.items[window];
    return level == UNDECIDED ? -1 : self->decisions.items[level].option;
}

/* Its position, and then the windows. It moves when a node is added. */
static const int *node_of(const struct window_search *self, int visit)
{
    return interner_key(&self->nodes, self->visits.items[visit].node);
}

static int visit_position(struct window_search *self, int position, int parent)
{
    const int count = self->team->members.count;
    self->key[0] = position;
    for (int member = 0; member < count; member++)
        self->key[member + 1] = window_search_recall(
            self, member, parent < 0 ? WINDOW_AT_START : node_of(self, parent)[member + 1],
            self->team->positions.items[position].state);
    const int node = interner_add(&self->nodes, self->key, (count + 1) * sizeof(int));
    if (node == self->visit_of.count)
        LIST_PUSH(self->visit_of, -1);
    if (self->visit_of.items[node] < 0) {
        LIST_PUSH(self->visits, (struct visit){.node = node, .parent = parent});
        self->visit_of.items[node] = self->visits.count - 1;
    }
    self->work += count + 1;
    return self->visit_of.items[node];
}

struct window_search *window_search_new(const struct team_game *team, int memory)
{
    assert(team->is_solved);
    struct window_search *self = memory_new(1, sizeof(*self));
    *self =
        (struct window_search){.team = team,
                               .memory = memory,
                               .key = memory_new(team->members.count + memory + 2, sizeof(int)),
                               .first_mattering = memory_new(team->positions.count, sizeof(int))};
    LIST_PUSH(self->mattering, -1); /* so that no list begins at 0 */
    for (int i = 0; i < team->starts.count; i++)
        visit_position(self, team->starts.items[i], -1);
    return self;
}

void window_search_free(struct window_search *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->decisions.count; i++)
        free(self->decisions.items[i].blamed.items);
    interner_free(&self->windows);
    interner_free(&self->nodes);
    void *const blocks[] = {self->levels.items,
                            self->visit_of.items,
                            self->key,
                            self->first_mattering,
                            self->mattering.items,
                            self->visits.items,
                            self->edges.items,
                            self->decisions.items,
                            self->conflict.items,
                            self->in_conflict.items,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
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

/* The list moves when it is asked for another position. */
static const int *mattering_at(struct window_search *self, int position)
{
    const struct team_game *team = self->team;
    if (self->first_mattering[position] > 0)
        return self->mattering.items + self->first_mattering[position];
    const int start = self->mattering.count;
    const int first = buchi_game_first_choice(&team->game, position);
    const int count = team->game.choice_ends.items[position] - first;
    for (int member = 0, stride = 1; count > 1 && member < team->members.count; member++) {
        const int options = view_at(team->goal.graph, team->positions.items[position].state,
                                    team->members.items[member])
                                ->option_count;
        bool matters = false;
        for (int choice = 0; !matters && choice < count; choice++)
            matters = choice / stride % options > 0 &&
                      !have_same_effect(&team->game, first + choice, first + choice - stride);
        if (matters)
            LIST_PUSH(self->mattering, member);
        stride *= options;
    }
    LIST_PUSH(self->mattering, -1);
    self->first_mattering[position] = start;
    return self->mattering.items + start;
}

static void blame_level(struct window_search *self, int level)
{
    if (level == UNDECIDED || self->in_conflict.items[level])
        return;
    self->in_conflict.items[level] = true;
    LIST_PUSH(self->conflict, level);
}

static void blame_visit(struct window_search *self, int visit)
{
    const int *node = node_of(self, visit);
    for (const int *member = mattering_at(self, node[0]); *member >= 0; member++)
        blame_level(self, self->levels.items[node[*member + 1]]);
    self->work++;
}

static void blame_path(struct window_search *self, int visit)
{
    for (; visit >= 0; visit = self->visits.items[visit].parent)
        blame_visit(self, visit);
}

static void drop_decision(struct window_search *self)
{
    struct decision_point *last = &self->decisions.items[--self->decisions.count];
    self->levels.items[last->window] = UNDECIDED;
    free(last->blamed.items);
}

/* Takes the next option of the latest decision that is to blame and has one. */
static void jump_back(struct window_search *self)
{
    self->failures++;
    for (; self->decisions.count > 0; drop_decision(self)) {
        const int level = self->decisions.count - 1;
        struct decision_point *last = &self->decisions.items[level];
        if (!self->in_conflict.items[level])
            continue;
        for (int i = 0; i < last->blamed.count; i++)
            blame_level(self, last->blamed.items[i]);
        if (++last->tried == last->option_count)
            continue;
        last->blamed.count = 0;
        for (int i = 0; i < self->conflict.count; i++) {
            self->in_conflict.items[self->conflict.items[i]] = false;
            if (self->conflict.items[i] < level)
                LIST_PUSH(last->blamed, self->conflict.items[i]);
        }
        self->conflict.count = 0;
        last->option = (last->option + 1) % last->option_count;
        while (self->visits.count > last->visit_count)
            self->visit_of.items[self->visits.items[--self->visits.count].node] = -1;
        self->edges.count = last->edge_count;
        self->cursor = last->cursor;
        return;
    }
    self->state = SEARCH_EXHAUSTED;
}

/* Of the choices at the cursor that agree with the decisions, the one of the least rank; or -1. */
static int best_choice(struct window_search *self)
{
    const struct team_game *team = self->team;
    const int *node = node_of(self, self->cursor);
    const int *mattering = mattering_at(self, node[0]);
    const int first = buchi_game_first_choice(&team->game, node[0]);
    const int *ranks = team->game.ranks + first;
    int best = -1;
    for (int choice = 0; first + choice < team->game.choice_ends.items[node[0]]; choice++) {
        bool agrees = ranks[choice] != RANK_LOST && (best < 0 || ranks[choice] < ranks[best]);
        for (const int *member = mattering; agrees && *member >= 0; member++) {
            const int option = window_search_option(self, node[*member + 1]);
            agrees =
                option < 0 || option == team_game_option(team, team->positions.items[node[0]].state,
                                                         choice, *member);
        }
        best = agrees ? choice : best;
        self->work++;
    }
    return best;
}

static void decide(struct window_search *self, int member, int choice)
{
    const struct team_game *team = self->team;
    const int *node = node_of(self, self->cursor);
    const int state = team->positions.items[node[0]].state;
    const struct view *view = view_at(team->goal.graph, state, team->members.items[member]);
    if (self->in_conflict.count == self->decisions.count)
        LIST_PUSH(self->in_conflict, false);
    LIST_PUSH(self->decisions,
              (struct decision_point){.window = node[member + 1],
                                      .option = team_game_option(team, state, choice, member),
                                      .option_count = view->option_count,
                                      .cursor = self->cursor,
                                      .visit_count = self->visits.count,
                                      .edge_count = self->edges.count});
    self->levels.items[node[member + 1]] = self->decisions.count - 1;
}

static void advance(struct window_search *self)
{
    const int position = node_of(self, self->cursor)[0];
    const int choice = best_choice(self);
    if (choice < 0) {
        blame_path(self, self->cursor);
        jump_back(self);
        return;
    }
    for (const int *member = mattering_at(self, position); *member >= 0; member++)
        if (window_search_option(self, node_of(self, self->cursor)[*member + 1]) < 0)
            decide(self, *member, choice);
    const struct buchi_game *game = &self->team->game;
    self->visits.items[self->cursor].first_edge = self->edges.count;
    const int taken = buchi_game_first_choice(game, position) + choice;
    for (int at = buchi_game_first_target(game, taken); at < game->target_ends.items[taken]; at++) {
        const int visit = visit_position(self, game->targets.items[at], self->cursor);
        LIST_PUSH(self->edges, visit);
    }
    self->cursor++;
}

/* Blames a shortest cycle through a visit that is on one, and the way to it. */
static void blame_lasso(struct window_search *self, int start, const int *first, const int *targets)
{
    int *parents = memory_new(self->cursor, sizeof(int)); /* plus one */
    int *queue = memory_new(self->cursor + 1, sizeof(int));
    queue[0] = start;
    for (int i = 0, count = 1; parents[start] == 0; i++) {
        assert(i < count);
        for (int at = first[queue[i]]; at < first[queue[i] + 1]; at++) {
            if (targets[at] < 0 || parents[targets[at]] > 0)
                continue;
            parents[targets[at]] = queue[i] + 1;
            queue[count++] = targets[at];
        }
    }
    for (int visit = parents[start] - 1; visit != start; visit = parents[visit] - 1)
        blame_visit(self, visit);
    blame_path(self, start);
    free(queue);
    free(parents);
}

/* Looks for a cycle whose highest priority is odd, among the visits before the cursor. */
static bool blame_any_cycle(struct window_search *self)
{
    int *first = memory_new(self->cursor + 1, sizeof(int));
    int *priorities = memory_new(self->cursor, sizeof(int));
    int *targets = memory_new(self->edges.count, sizeof(int));
    int highest = 0;
    for (int visit = 0; visit < self->cursor; visit++) {
        first[visit] = self->visits.items[visit].first_edge;
        priorities[visit] = self->team->positions.items[node_of(self, visit)[0]].priority;
        if (priorities[visit] % 2 && priorities[visit] > highest)
            highest = priorities[visit];
    }
    first[self->cursor] = self->edges.count;
    for (int at = 0; at < self->edges.count; at++)
        targets[at] = self->edges.items[at] < self->cursor ? self->edges.items[at] : -1;
    int found = -1;
    for (int priority = highest; found < 0 && priority > 0; priority -= 2)
        found = find_cycle_of_priority(self->cursor, first, targets, priorities, priority);
    if (found >= 0)
        blame_lasso(self, found, first, targets);
    self->work += self->cursor + self->edges.count;
    free(targets);
    free(priorities);
    free(first);
    return found >= 0;
}

enum search_state window_search_step(struct window_search *self)
{
    const long began = self->work;
    while (self->state == SEARCH_GOING && self->work - began < OBSERVED_WORK_PER_STEP) {
        const bool is_complete = self->cursor == self->visits.count;
        if (!is_complete && self->work < self->next_check) {
            advance(self);
            continue;
        }
        if (blame_any_cycle(self))
            jump_back(self);
        else if (is_complete)
            self->state = SEARCH_FOUND;
        /* To look for cycles takes no more than the rest of the work. */
        self->next_check = self->work + 4L * (self->cursor + self->edges.count) + 1;
    }
    watchdog_count((self->work - began) * OBSERVED_EFFORT_PER_WORK);
    return self->state;
}

long window_search_work(const struct window_search *self)
{
    return self->work;
}

long window_search_failures(const struct window_search *self)
{
    return self->failures;
}
