/* The attractor of a drawing, in the manner of Dijkstra: positions are won in the order of what the
 * rest of the play costs, and then of its length. A member's position is won by its first move into
 * the region, which is its cheapest, and an opponent's by its last. */
#include "entente/solve/drawn_attractor.h"

#include <assert.h>
#include <string.h>

#include "entente/base/heap.h"

struct position {
    int waiting; /* how many more of its moves must lead into the region */
    int move;    /* by which it was won, or by which it was first reached; else -1 */
    int length;
    double cost;
};

struct solver {
    struct drawing *drawing;
    const struct marks *marks;
    struct position *positions;
    struct adjacency into, out_of; /* the arrows of each node */
};

static bool is_member(const struct solver *self, int node)
{
    const unsigned marks = self->drawing->nodes.items[node].marks;
    return self->marks->question == ASKS_OF_BLOCK ? !(marks & MARK_BLOCK) : marks & MARK_MEMBER;
}

static bool is_open(const struct solver *self, const struct drawing_edge *edge)
{
    return self->marks->question != ASKS_OF_BLOCK || !(edge->marks & MARK_BLOCK);
}

static bool is_won(const struct solver *self, int node)
{
    return self->drawing->nodes.items[node].marks & MARK_WON;
}

/* Queues the arrows into a position that is won. Costs are not negative, so their bits have their
 * order. */
static void win(struct solver *self, heap *queue, int node, int layers)
{
    self->drawing->nodes.items[node].marks |= MARK_WON;
    const struct position *position = &self->positions[node];
    for (int i = self->into.first[node];
         position->length != layers && i < self->into.first[node + 1]; i++) {
        const struct drawing_edge *edge = &self->drawing->edges.items[self->into.items[i]];
        const double cost = layers < 0 ? position->cost + edge->price : 0;
        struct heap_entry entry = {.tie = position->length, .item = self->into.items[i]};
        assert(cost >= 0);
        memcpy(&entry.key, &cost, sizeof(cost));
        if (is_open(self, edge))
            heap_push(queue, entry);
    }
}

static void grow(struct solver *self, int layers)
{
    const struct drawing *drawing = self->drawing;
    heap queue = {0};
    for (int node = 0; node < drawing->nodes.count; node++) {
        const int moves = self->out_of.first[node + 1] - self->out_of.first[node];
        self->positions[node] = (struct position){
            .waiting = is_member(self, node) ? 1 : moves + drawing->nodes.items[node].may_stay,
            .move = -1};
        if (drawing->nodes.items[node].is_goal)
            win(self, &queue, node, layers);
    }
    while (queue.count > 0) {
        const int move = heap_pop(&queue).item;
        const struct drawing_edge *edge = &drawing->edges.items[move];
        if (is_won(self, edge->from) || --self->positions[edge->from].waiting > 0)
            continue;
        const struct position *next = &self->positions[edge->to];
        self->positions[edge->from] = (struct position){
            .move = move, .length = next->length + 1, .cost = next->cost + edge->price};
        win(self, &queue, edge->from, layers);
    }
    free(queue.items);
}

static void mark_barricade(struct solver *self)
{
    for (int i = 0; i < self->drawing->edges.count; i++) {
        struct drawing_edge *edge = &self->drawing->edges.items[i];
        if (is_won(self, edge->from) || !is_won(self, edge->to) || !is_open(self, edge))
            continue;
        edge->marks |= MARK_BARRICADE;
        self->drawing->nodes.items[edge->from].marks |= MARK_BARRICADE;
    }
}

/* The start that decides: the best for the coalition if it picks, and else the worst. */
static int choose_start(const struct solver *self)
{
    int chosen = -1;
    for (int node = 0; node < self->drawing->nodes.count; node++) {
        if (!self->drawing->nodes.items[node].is_start)
            continue;
        const bool is_better =
            chosen >= 0 && is_won(self, node) &&
            (!is_won(self, chosen) || self->positions[node].cost < self->positions[chosen].cost);
        if (chosen < 0 || is_better == self->drawing->picks_start)
            chosen = node;
    }
    return chosen;
}

/* Breadth first, to a position where a move is refused or forbidden. Returns that, or -1. */
static int find_obstacle(struct solver *self, int start)
{
    int_list queue = {0};
    int found = -1;
    LIST_PUSH(queue, start);
    for (int next = 0; next < queue.count && found < 0; next++) {
        const int node = queue.items[next];
        for (int i = self->out_of.first[node]; i < self->out_of.first[node + 1]; i++) {
            const struct drawing_edge *edge = &self->drawing->edges.items[self->out_of.items[i]];
            if (edge->marks & MARK_BARRICADE || !is_open(self, edge)) {
                found = node;
            } else if (edge->to != start && self->positions[edge->to].move < 0 &&
                       !is_won(self, edge->to)) {
                self->positions[edge->to].move = self->out_of.items[i];
                LIST_PUSH(queue, edge->to);
            }
        }
    }
    free(queue.items);
    return found;
}

static void mark_route(struct solver *self, int start)
{
    const bool wins = is_won(self, start);
    for (int node = wins ? start : find_obstacle(self, start); node >= 0;) {
        self->drawing->nodes.items[node].marks |= MARK_ROUTE;
        if (self->positions[node].move < 0)
            return;
        struct drawing_edge *edge = &self->drawing->edges.items[self->positions[node].move];
        edge->marks |= MARK_ROUTE;
        node = wins ? edge->to : edge->from;
    }
}

void drawing_mark_attractor(struct drawing *drawing, const struct marks *marks, int layers)
{
    assert(!drawing->is_partial && !drawing->is_circuit && marks->question != ASKS_NOTHING);
    struct solver self = {.drawing = drawing,
                          .marks = marks,
                          .positions = memory_new(drawing->nodes.count, sizeof(struct position)),
                          .into = drawing_group_arrows(drawing, true),
                          .out_of = drawing_group_arrows(drawing, false)};
    grow(&self, layers);
    drawing->is_solved = true;
    const int start = choose_start(&self);
    if (layers < 0 && start >= 0 && !is_won(&self, start))
        mark_barricade(&self);
    if (layers < 0 && start >= 0 && !marks->is_play && !(drawing_node_marks(drawing) & MARK_ROUTE))
        mark_route(&self, start);
    adjacency_free(&self.into);
    adjacency_free(&self.out_of);
    free(self.positions);
}
