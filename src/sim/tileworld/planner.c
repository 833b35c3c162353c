/* The fewest steps that clear a board, by breadth-first expand and bound with operator
 * decomposition (Standley, 2010), and beam search of growing width for the upper bound.
 *
 * Time is counted in turns, of which a step has one for each agent. Since agents may stay, a
 * placement that is reached at some turn is reached at all later ones, so only the earliest
 * matters. The search therefore moves, at each turn, that turn's agent in the placements found
 * since its last.
 *
 * It runs in rounds, whose beam keeps only so many of each turn's placements. The narrow
 * ones find plans, and what cannot beat the best of those is cut off. A round that drops nothing
 * else is a proof. */
#include <assert.h>
#include <limits.h>

#include "closed_set.h"
#include "entente/base/guard.h"
#include "entente/base/heap.h"
#include "entente/sim/tiles.h"

enum { SLICE = 2000, MOST_NODES = 1 << 28, WEIGHT_OF_A_PUSH = 4 };
enum { FIRST_WIDTH = 32, WIDENING = 16, WIDE = 8000 };

struct planner {
    const struct board *board;
    struct placement start;
    int first_turn, deadline, present;
    int lower, upper;
    int_list ways;
    long earlier_nodes;

    /* Of the round. */
    struct closed_set *closed;
    int width;
    bool has_dropped;
    int turn, next;  /* the next node to move from */
    int_list layers; /* where the nodes of each turn since the first begin */
};

static int distance_to_agents(const struct planner *self, const struct placement *placement,
                              int cell)
{
    int least = 2 * BOARD_MAX_SIDE;
    for (int agent = 0; agent < self->board->agent_count; agent++) {
        const int at = placement->agents[agent];
        const int distance =
            abs(cell_row(at) - cell_row(cell)) + abs(cell_column(at) - cell_column(cell));
        least = at && distance < least ? distance : least;
    }
    return least;
}

/* An admissible bound on the further steps, the one in hand included. Before a tile moves, an agent
 * must walk to it, or to a row that it ends. After that, each agent could push it once a step. */
static int least_steps(const struct planner *self, const struct placement *placement)
{
    const struct board *board = self->board;
    const int left = board_tiles_left(board, placement);
    int most = 0;
    for (int tile = 0; tile < board->tile_count; tile++) {
        const int cell = placement->tiles[tile];
        if (cell == NOWHERE)
            continue;
        if (board->pushes[cell] == 0 || self->present == 0)
            return NO_DEADLINE + 1;
        const int walk = distance_to_agents(self, placement, cell) - left;
        const int steps =
            (walk > 0 ? walk : 0) + (board->pushes[cell] + self->present - 1) / self->present;
        most = steps > most ? steps : most;
    }
    return most;
}

/* Gives each move on the way to the last node its earliest turn. */
static void take_plan(struct planner *self)
{
    const struct closed_set *closed = self->closed;
    const int agents = self->board->agent_count;
    int_list path = {0};
    int_list ways = {0};
    for (int node = closed->all.count - 1; node > 0; node = closed->all.items[node].parent)
        LIST_PUSH(path, node);
    while (path.count > 0 || ways.count % agents) {
        const struct search_node *node =
            path.count ? &closed->all.items[path.items[path.count - 1]] : NULL;
        const bool moves =
            node && ways.count >= self->first_turn && node->agent == ways.count % agents;
        LIST_PUSH(ways, moves ? node->way : WAY_STAY);
        path.count -= moves;
    }
    free(path.items);
    free(self->ways.items);
    self->ways = ways;
    self->upper = ways.count / agents;
}

/* Less is better. It only orders the beam, and need not be admissible. */
static int beam_score(const struct planner *self, int node)
{
    struct placement placement;
    int sum = 0;
    closed_set_recall(self->closed, node, &placement);
    for (int tile = 0; tile < self->board->tile_count; tile++) {
        const int cell = placement.tiles[tile];
        if (cell != NOWHERE)
            sum += WEIGHT_OF_A_PUSH * (self->board->pushes[cell] + 1) +
                   distance_to_agents(self, &placement, cell);
    }
    return sum;
}

/* Keeps the most promising nodes from one on. */
static void cut_to_beam(struct planner *self, int first)
{
    struct closed_set *closed = self->closed;
    const int count = closed->all.count - first;
    assert(count > self->width);
    struct search_node *layer = memory_copy(closed->all.items + first, count, sizeof(*layer));
    heap queue = {0};
    for (int i = 0; i < count; i++)
        heap_push(&queue,
                  (struct heap_entry){beam_score(self, first + i), (int)(random_mix(i) >> 33), i});
    for (closed->all.count = first; closed->all.count < first + self->width;)
        closed->all.items[closed->all.count++] = layer[heap_pop(&queue).item];
    self->has_dropped = true;
    free(queue.items);
    free(layer);
}

/* Adds what the moves of the turn's agent lead to. Returns whether one clears the board. */
static bool expand(struct planner *self, int node)
{
    const int agent = self->turn % self->board->agent_count;
    const int room = self->upper - 1 - self->turn / self->board->agent_count;
    struct placement after;
    closed_set_recall(self->closed, node, &after);
    const uint16_t from = after.agents[agent];
    enum effect effect = EFFECT_NONE;
    for (int way = 0; from && room > 0 && way < WAY_STAY; way++) {
        /* A walk is undone by putting the agent back; a push has moved tiles too. */
        if (effect > EFFECT_WALK)
            closed_set_recall(self->closed, node, &after);
        after.agents[agent] = from;
        effect = board_move(self->board, &after, agent, way);
        if (effect == EFFECT_NONE)
            continue;
        /* Most walks lead to a known placement, so for them the bound is worked out last. */
        if (effect != EFFECT_WALK && least_steps(self, &after) > room)
            continue;
        if (!closed_set_add(self->closed, node, agent, way, effect, &after))
            continue;
        if (effect == EFFECT_DROP && board_tiles_left(self->board, &after) == 0)
            return true;
        if (least_steps(self, &after) > room)
            self->closed->all.count--; /* it stays marked as seen */
    }
    return false;
}

/* Returns whether there is anything left to move from. */
static bool begin_turn(struct planner *self)
{
    const int agents = self->board->agent_count;
    const int done = self->layers.count;
    LIST_RESERVE(self->layers, done + 1);
    self->turn = self->first_turn + done;
    if (!self->has_dropped && self->turn / agents >= self->lower)
        self->lower = self->turn / agents + 1;
    const int latest = done > 0 ? self->layers.items[done - 1] : 0;
    if (self->closed->all.count - latest > self->width)
        cut_to_beam(self, latest);
    self->next = done < agents ? 0 : self->layers.items[done - agents];
    LIST_PUSH(self->layers, self->closed->all.count);
    return self->next < self->closed->all.count;
}

/* Once a wide round has had its chance at a better plan, the next is the proof. */
static void begin_round(struct planner *self)
{
    const bool is_last = self->width > (self->upper < NO_DEADLINE ? WIDE : INT_MAX / WIDENING);
    self->earlier_nodes += self->closed ? self->closed->all.count : 0;
    DISCARD(closed_set_free, self->closed);
    self->closed = closed_set_new(self->board, &self->start);
    if (is_last)
        self->width = INT_MAX;
    else
        self->width = self->width ? self->width * WIDENING : FIRST_WIDTH;
    self->has_dropped = false;
    self->layers.count = 0;
    begin_turn(self);
}

static void search(struct planner *self)
{
    const int end = self->layers.items[self->layers.count - 1];
    bool has_plan = false;
    for (int i = 0; i < SLICE && self->next < end && !has_plan; i++)
        has_plan = expand(self, self->next++);
    if (has_plan)
        take_plan(self);
    else if (self->next < end || begin_turn(self))
        return;
    /* The round is over. If its beam dropped nothing, it was exhaustive. */
    if (self->has_dropped)
        begin_round(self);
    else
        self->lower = self->upper;
}

static bool is_settled(const struct planner *self)
{
    return self->lower >= self->upper ||
           (self->deadline < NO_DEADLINE && self->upper <= self->deadline);
}

bool planner_step(struct planner *self)
{
    if (self->closed->all.count > MOST_NODES)
        watchdog_refuse("a plan's search holds at most 268,000,000 positions");
    else if (!is_settled(self))
        search(self);
    return is_settled(self);
}

struct planner *planner_new(const struct board *board, const struct placement *start, int mover,
                            int deadline)
{
    struct planner *self = memory_new(1, sizeof(*self));
    *self = (struct planner){.board = board,
                             .start = *start,
                             .first_turn = mover,
                             .deadline = deadline,
                             .upper = board_tiles_left(board, start) ? deadline + 1 : 0};
    for (int agent = 0; agent < board->agent_count; agent++)
        self->present += start->agents[agent] != NOWHERE;
    self->lower = least_steps(self, start);
    begin_round(self);
    return self;
}

void planner_free(struct planner *self)
{
    if (!self)
        return;
    closed_set_free(self->closed);
    free(self->ways.items);
    free(self->layers.items);
    free(self);
}

struct plan_bounds planner_bounds(const struct planner *self)
{
    return (struct plan_bounds){self->lower < self->upper ? self->lower : self->upper, self->upper,
                                self->earlier_nodes + self->closed->all.count};
}

const int_list *planner_ways(const struct planner *self)
{
    return &self->ways;
}
