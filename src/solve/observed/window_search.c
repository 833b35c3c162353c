/* Uniform strategies with bounded memory, by backtracking with conflict-directed backjumping. No
 * fixpoint will do, since the question is NP-hard even without memory.
 *
 * The plays of the strategies so far are followed breadth first. Where a member's action matters
 * and its window has none yet, that is a *decision*, which first tries the action that is best with
 * perfect information. The strategies fail where a play must take a choice that is lost, or can go
 * round a cycle whose highest priority is odd. Only the decisions along that play are to blame, so
 * the search goes back to the latest of those. Where all the options of a decision have failed,
 * what is to blame is learnt as a nogood. A poor early decision can still take long to refute, so
 * the search restarts now and then, at intervals that grow without bound.
 *
 * Invariant: the visits before the cursor have all their edges, under the decisions on the stack.
 */
#include "window_search.h"

#include <assert.h>

#include "entente/base/random.h"
#include "nogoods.h"

enum { UNDECIDED = -1 };

/* The failures in the shortest interval; and a restart draws one saved option in so many anew. */
enum { RESTART_UNIT = 100, SHAKEN_ONE_IN = 4 };

/* A node is a position with each member's window. */
struct visit {
    int node, parent;
    int first_edge;
};

struct decision_point {
    int window;
    int option_count, tried;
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
    int_list options;  /* by window: that of its decision, or UNDECIDED */
    int_list saved;    /* by window: the option that it last had, or -1 */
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

    struct nogoods nogoods;
    int_list scratch;
    int screened; /* so many decisions have been compared with the nogoods */
    int start_count;
    long restarts, next_restart;
    struct random random;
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
    if (window == self->levels.count) {
        LIST_PUSH(self->levels, UNDECIDED);
        LIST_PUSH(self->options, UNDECIDED);
        LIST_PUSH(self->saved, -1);
    }
    return window;
}

int window_search_option(const struct window_search *self, int window)
{
    return self->options.items[window];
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
                               .next_restart = RESTART_UNIT,
                               .key = memory_new(team->members.count + memory + 2, sizeof(int)),
                               .first_mattering = memory_new(team->positions.count, sizeof(int))};
    LIST_PUSH(self->mattering, -1); /* so that no list begins at 0 */
    for (int i = 0; i < team->starts.count; i++)
        visit_position(self, team->starts.items[i], -1);
    self->start_count = self->visits.count;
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
    nogoods_clear(&self->nogoods);
    void *const blocks[] = {self->levels.items,      self->options.items,
                            self->scratch.items,     self->saved.items,
                            self->visit_of.items,    self->key,
                            self->first_mattering,   self->mattering.items,
                            self->visits.items,      self->edges.items,
                            self->decisions.items,   self->conflict.items,
                            self->in_conflict.items, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* The list moves when it is asked for another position. */
static const int *mattering_at(struct window_search *self, int position)
{
    if (self->first_mattering[position] == 0) {
        const int start = self->mattering.count;
        team_game_list_mattering(self->team, position, &self->mattering);
        LIST_PUSH(self->mattering, -1);
        self->first_mattering[position] = start;
    }
    return self->mattering.items + self->first_mattering[position];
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
    self->saved.items[last->window] = self->options.items[last->window];
    self->options.items[last->window] = UNDECIDED;
    free(last->blamed.items);
}

/* Goes back to where a decision was made, with so many others before it. */
static void rewind_to(struct window_search *self, const struct decision_point *point, int level)
{
    while (self->visits.count > point->visit_count)
        self->visit_of.items[self->visits.items[--self->visits.count].node] = -1;
    self->edges.count = point->edge_count;
    self->cursor = point->cursor;
    self->screened = level < self->screened ? level : self->screened;
}

/* The conflict's latest decision is the last on the stack. */
static void learn(struct window_search *self)
{
    const struct decision_point *decisions = self->decisions.items;
    self->scratch.count = 0;
    for (int i = 0; i < self->conflict.count; i++)
        if (self->conflict.items[i] < self->decisions.count)
            LIST_PUSH(self->scratch, decisions[self->conflict.items[i]].window);
    nogoods_add(&self->nogoods, &self->scratch, decisions[self->decisions.count - 1].window,
                &self->options);
}

/* Takes the next option of the latest decision that is to blame and has one. */
static void jump_back(struct window_search *self)
{
    self->failures++;
    for (bool is_derived = false; self->decisions.count > 0; drop_decision(self)) {
        const int level = self->decisions.count - 1;
        struct decision_point *last = &self->decisions.items[level];
        if (!self->in_conflict.items[level])
            continue;
        if (is_derived)
            learn(self);
        is_derived = true;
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
        int *option = &self->options.items[last->window];
        *option = (*option + 1) % last->option_count;
        rewind_to(self, last, level);
        return;
    }
    self->state = SEARCH_EXHAUSTED;
}

/* How badly a choice at the cursor suits, or -1 if it goes against a decision. To repeat an option
 * that a jump has undone counts for more than any rank, since it keeps what was solved meanwhile.
 */
static int64_t badness_of(struct window_search *self, int choice)
{
    const struct team_game *team = self->team;
    const int *node = node_of(self, self->cursor);
    int64_t badness = team->game.ranks[buchi_game_first_choice(&team->game, node[0]) + choice];
    for (const int *member = mattering_at(self, node[0]); badness >= 0 && *member >= 0; member++) {
        const int window = node[*member + 1];
        const int option =
            team_game_option(team, team->positions.items[node[0]].state, choice, *member);
        if (self->levels.items[window] != UNDECIDED)
            badness = window_search_option(self, window) == option ? badness : -1;
        else if (self->saved.items[window] >= 0 && self->saved.items[window] != option)
            badness += INT32_MAX;
    }
    self->work++;
    return badness;
}

/* The choice at the cursor that suits best, or -1. */
static int best_choice(struct window_search *self)
{
    const struct buchi_game *game = &self->team->game;
    const int position = node_of(self, self->cursor)[0];
    const int count = game->choice_ends.items[position] - buchi_game_first_choice(game, position);
    int best = -1;
    int64_t least = INT64_MAX;
    for (int choice = 0; choice < count; choice++) {
        const int64_t badness = badness_of(self, choice);
        if (badness >= 0 && badness < least) {
            best = choice;
            least = badness;
        }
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
    LIST_PUSH(self->decisions, (struct decision_point){.window = node[member + 1],
                                                       .option_count = view->option_count,
                                                       .cursor = self->cursor,
                                                       .visit_count = self->visits.count,
                                                       .edge_count = self->edges.count});
    self->levels.items[node[member + 1]] = self->decisions.count - 1;
    self->options.items[node[member + 1]] = team_game_option(team, state, choice, member);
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

static void screen_decision(struct window_search *self)
{
    const int window = self->decisions.items[self->screened++].window;
    const struct nogood *nogood = nogoods_find(&self->nogoods, window, &self->options, &self->work);
    if (!nogood)
        return;
    for (int i = nogood->first; i < nogood->first + nogood->count; i++)
        blame_level(self, self->levels.items[self->nogoods.parts.items[i].window]);
    jump_back(self);
}

static void restart(struct window_search *self)
{
    while (self->decisions.count > 0)
        drop_decision(self);
    rewind_to(self, &(struct decision_point){.visit_count = self->start_count}, 0);
    for (int window = 0; window < self->saved.count; window++) {
        if (self->saved.items[window] < 0 || random_below(&self->random, SHAKEN_ONE_IN) > 0)
            continue;
        const int view = *(const int *)interner_key(&self->windows, window);
        self->saved.items[window] =
            random_below(&self->random, self->team->goal.graph->views.items[view].option_count);
    }
    self->work += self->saved.count;
    self->restarts++;
    self->next_restart = self->failures + RESTART_UNIT * (self->restarts & -self->restarts);
}

enum search_state window_search_step(struct window_search *self)
{
    const long began = self->work;
    while (self->state == SEARCH_GOING && self->work - began < OBSERVED_WORK_PER_STEP) {
        if (self->failures >= self->next_restart)
            restart(self);
        if (self->screened < self->decisions.count) {
            screen_decision(self);
            continue;
        }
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
