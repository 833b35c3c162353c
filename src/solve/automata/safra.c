/* Safra's determinisation (1988), with nodes numbered by age as in Piterman (2006), which gives a
 * parity automaton. A tree is an array: the
 * number of its nodes, each one's parent, and for each state of the Büchi automaton the deepest
 * node that has it, or -1. A step may give node n a new child, which is for a moment the node
 * `count + n`. */
#include <string.h>

#include "objective.h"

struct determinizer {
    const struct objective *buchi;
    struct objective *result;
    int width; /* the Büchi automaton's states */
    LIST(int *) trees;
    struct interner numbers;
    const int *tree;         /* whose edges are being made */
    int_list edges, sources; /* of its states, and the state that each is from */
    int_list taken;          /* places in `edges`: those that one class of model states enables */
    int *homes, *parents, *names;
};

static int *homes_of(int *tree)
{
    return tree + 1 + tree[0];
}

/* Takes over the tree. */
static int number_of(struct determinizer *self, int *tree)
{
    const int number =
        interner_add(&self->numbers, tree, (1 + tree[0] + self->width) * sizeof(*tree));
    if (number == self->trees.count)
        LIST_PUSH(self->trees, tree);
    else
        free(tree);
    return number;
}

/* A state goes to the oldest branch that it can, and there as deep as it can. Parents are older. */
static bool is_better_home(const struct determinizer *self, int node, int other)
{
    int below = INT32_MAX;
    int other_below = INT32_MAX;
    while (node != other) {
        if (node > other) {
            below = node;
            node = self->parents[node];
        } else {
            other_below = other;
            other = self->parents[other];
        }
    }
    return below < other_below;
}

/* The subset step: a state that is reached by an accepting edge goes to a new child. */
static void move_states(const struct determinizer *self)
{
    const int count = self->tree[0];
    for (int node = 0; node < count; node++) {
        self->parents[node] = self->tree[1 + node];
        self->parents[count + node] = node;
    }
    memset(self->homes, -1, self->width * sizeof(int));
    for (int i = 0; i < self->taken.count; i++) {
        const struct edge *edge =
            &self->buchi->edges.items[self->edges.items[self->taken.items[i]]];
        const int node = self->tree[1 + count + self->sources.items[self->taken.items[i]]] +
                         (edge->priority == 2 ? count : 0);
        if (self->homes[edge->target] < 0 || is_better_home(self, node, self->homes[edge->target]))
            self->homes[edge->target] = node;
    }
}

enum { EMPTY = -3, ONLY_BELOW = -2, OWNS = -1 };

/* A node that is left without states goes, and one whose states are all below it takes them back.
 * Of those events, the oldest node's gives the priority. `names` becomes each node's new number. */
static int *prune(const struct determinizer *self, int *priority)
{
    const int count = self->tree[0];
    int *tree = memory_new(1 + 2 * (size_t)count + self->width, sizeof(int));
    bool *collapsed = memory_new(2 * (size_t)count, sizeof(bool));
    *priority = 1;
    for (int node = 0; node < 2 * count; node++)
        self->names[node] = EMPTY;
    for (int state = 0; state < self->width; state++)
        for (int node = self->homes[state]; node >= 0 && self->names[node] != OWNS;
             node = self->parents[node])
            self->names[node] = node == self->homes[state] ? OWNS : ONLY_BELOW;
    for (int node = 0; node < 2 * count; node++) {
        const int parent = self->parents[node];
        const int kind = self->names[node];
        if (node < count && kind != OWNS && *priority == 1)
            *priority = 2 * (self->width + 1 - node) + (kind == EMPTY);
        collapsed[node] = kind == ONLY_BELOW || (parent >= 0 && collapsed[parent]);
        if (parent >= 0 && collapsed[parent]) {
            self->names[node] = self->names[parent];
        } else if (kind != EMPTY) {
            self->names[node] = tree[0]++;
            tree[tree[0]] = parent < 0 ? -1 : self->names[parent];
        }
    }
    for (int state = 0; state < self->width; state++)
        homes_of(tree)[state] = self->homes[state] < 0 ? -1 : self->names[self->homes[state]];
    free(collapsed);
    return tree;
}

/* Splits some states of the model by the edges that they enable, from one on. */
static void split(struct determinizer *self, region states, int index)
{
    struct space *space = self->result->space;
    if (!states || self->trees.count > OBJECTIVE_MAX_STATES)
        return;
    if (index == self->edges.count) {
        int priority = 1;
        move_states(self);
        const int target =
            self->taken.count ? number_of(self, prune(self, &priority)) : TARGET_LOST;
        objective_add_edge(self->result, states, target, priority);
        return;
    }
    const int mark = space_mark(space);
    const region enabling =
        region_and(space, states, self->buchi->edges.items[self->edges.items[index]].guard);
    LIST_PUSH(self->taken, index);
    split(self, enabling, index + 1);
    self->taken.count--;
    split(self, region_minus(space, states, enabling), index + 1);
    space_release(space, mark);
}

static void add_state(struct determinizer *self, int *tree)
{
    struct space *space = self->result->space;
    const int mark = space_mark(space);
    region won = REGION_EMPTY;
    self->tree = tree;
    self->edges.count = self->sources.count = 0;
    for (int state = 0; state < self->width; state++) {
        for (int i = self->buchi->first.items[state];
             homes_of(tree)[state] >= 0 && i < self->buchi->first.items[state + 1]; i++) {
            if (self->buchi->edges.items[i].target == TARGET_WON) {
                won = region_or(space, won, self->buchi->edges.items[i].guard);
                continue;
            }
            LIST_PUSH(self->edges, i);
            LIST_PUSH(self->sources, state);
        }
    }
    objective_add_edge(self->result, won, TARGET_WON, 0);
    if (self->edges.count <= OBJECTIVE_MAX_STATES) {
        split(self, region_minus(space, self->buchi->universe, won), 0);
        objective_end_state(self->result);
    }
    space_release(space, mark);
}

struct objective *objective_determinize(struct objective *buchi)
{
    if (!buchi)
        return NULL;
    const int width = objective_state_count(buchi);
    int *room = memory_new(5 * (size_t)width, sizeof(int));
    struct determinizer self = {.buchi = buchi,
                                .result = objective_new(buchi->space, buchi->universe),
                                .width = width,
                                .homes = room,
                                .parents = room + width,
                                .names = room + 3 * (size_t)width};
    int *first =
        memset(memory_new(2 + (size_t)width, sizeof(int)), -1, (2 + (size_t)width) * sizeof(int));
    first[0] = 1;
    homes_of(first)[0] = 0;
    number_of(&self, first);
    for (int i = 0;
         i < self.trees.count && self.trees.count <= OBJECTIVE_MAX_STATES && !watchdog_poll(); i++)
        add_state(&self, self.trees.items[i]);
    const bool complete =
        objective_state_count(self.result) == self.trees.count && !watchdog_poll();
    for (int i = 0; i < self.trees.count; i++)
        free(self.trees.items[i]);
    free(self.trees.items);
    free(self.edges.items);
    free(self.sources.items);
    free(self.taken.items);
    free(room);
    interner_free(&self.numbers);
    objective_free(buchi);
    if (complete)
        return objective_simplify(self.result);
    objective_free(self.result);
    return NULL;
}
