/* A circuit's winning family, by a race of variable orders.
 *
 * The size of a diagram hangs on its order, and no heuristic is good on every circuit. So each gets
 * an allowance of nodes in turn, which then grows, and the first to reach the goal ends the race.
 * The one that came furthest on the last allowance gets several times as much. The depth-first
 * order gets still more, since it often lags at first and yet wins on the largest trees.
 * They race on the reduced circuit, whose leaves are then replaced by their groups. A network
 * with cycles also has a frontier-based search in the race, which goes first and gets the most. */
#include "compilation.h"

#include <assert.h>
#include <limits.h>

#include "attempt.h"
#include "entente/base/guard.h"
#include "frontier.h"
#include "reduction.h"

enum {
    FIRST_ALLOWANCE = 4000,
    MOST_ROUNDS = 40,
    LEADER_SHARE = 4,
    DEPTH_FIRST_SHARE = 12,
    EVENTS = 20,
    FRONTIER_SHARE = 128
};

struct racer {
    struct attempt *attempt; /* NULL until its first turn, and once it has lost */
    long nodes_made;
    double progress[MOST_ROUNDS]; /* when it had used up the allowance of each round */
    int rounds;                   /* of those that are known */
};

struct compilation {
    struct reduction reduction;
    bool is_of_goal;
    struct racer *racers;
    int racer_count, turn, round, leader;
    long allowance, nodes_made;
    struct frontier_search *frontier; /* or NULL */
    long frontier_nodes;
    const int *leaf_order; /* that of the winner */
    int events;            /* one for each twentieth of the way */

    /* Of the whole circuit, once the race is won. */
    struct dd_table table;
    LIST(dd) parts; /* a stack of groups' diagrams */
    int_list order;
    dd winners;
    bool is_complete;
};

struct compilation *compilation_new(const struct circuit *circuit)
{
    struct compilation *self = memory_new(1, sizeof(*self));
    self->reduction = reduction_of(circuit);
    self->racer_count = variable_order_count(self->reduction.circuit);
    self->racers = memory_new(self->racer_count, sizeof(struct racer));
    self->allowance = self->racer_count > 1 ? FIRST_ALLOWANCE : LONG_MAX / 2;
    self->leader = -1;
    if (self->reduction.circuit->has_cycles)
        self->frontier = frontier_search_new(self->reduction.circuit);
    return self;
}

struct compilation *compilation_of_goal(const struct circuit *circuit)
{
    struct compilation *self = compilation_new(circuit);
    self->is_of_goal = true;
    return self;
}

const struct reduction *compilation_reduction(const struct compilation *self)
{
    return &self->reduction;
}

static void end_attempts_but(struct compilation *self, int kept)
{
    for (int i = 0; i < self->racer_count; i++) {
        if (i == kept)
            continue;
        attempt_free(self->racers[i].attempt);
        self->racers[i].attempt = NULL;
    }
}

void compilation_free(struct compilation *self)
{
    if (!self)
        return;
    end_attempts_but(self, -1);
    frontier_search_free(self->frontier);
    reduction_clear(&self->reduction);
    dd_store(&self->winners, DD_FALSE);
    free(self->racers);
    free(self->parts.items);
    free(self->order.items);
    free(self);
}

/* Gives a group's agents the next variables, and returns its diagram. */
static dd place_group(struct compilation *self, int number)
{
    const struct group *group = &self->reduction.groups.items[number];
    if (group->parts.count == 0) {
        LIST_PUSH(self->order, number);
        return dd_literal(self->order.count - 1, true);
    }
    const int first = self->parts.count;
    for (int i = 0; i < group->parts.count; i++) {
        const dd part = place_group(self, group->parts.items[i]);
        LIST_PUSH(self->parts, part);
    }
    dd whole = self->parts.items[--self->parts.count];
    while (self->parts.count > first)
        whole = (group->needs_all ? dd_and : dd_or)(self->parts.items[--self->parts.count], whole);
    return whole;
}

/* A group's variables are next to each other, so putting it in its leaf's place copies it once for
 * each node of the leaf, and makes no other nodes. */
static void expand_groups(void *context)
{
    struct compilation *self = context;
    const int *order = self->leaf_order;
    self->order.count = self->parts.count = 0;
    for (int variable = 0; variable < self->reduction.leaves.count; variable++) {
        const dd group = place_group(self, self->reduction.leaves.items[order[variable]]);
        LIST_PUSH(self->parts, group);
    }
    struct dd_node *nodes = self->table.nodes.items;
    for (int i = DD_TRUE + 1; i < self->table.nodes.count; i++)
        nodes[i].diagram = dd_choose(self->parts.items[nodes[i].variable],
                                     nodes[nodes[i].high].diagram, nodes[nodes[i].low].diagram);
    dd_store(&self->winners, nodes[self->table.root].diagram);
}

static enum family_state finish(struct compilation *self, dd winners, const int *order)
{
    self->leaf_order = order;
    if (self->is_of_goal) {
        for (int variable = 0; variable < self->reduction.leaves.count; variable++)
            LIST_PUSH(self->order, order[variable]);
        dd_store(&self->winners, winners);
        self->is_complete = true;
    } else {
        self->table = dd_flatten(winners, self->reduction.leaves.count);
        self->is_complete = dd_guard(expand_groups, self);
        free(self->table.nodes.items);
    }
    if (!self->is_complete)
        return FAMILY_WORKING;
    end_attempts_but(self, -1);
    DISCARD(frontier_search_free, self->frontier);
    return FAMILY_COMPLETE;
}

static enum family_state note_progress(struct compilation *self, double progress)
{
    const int events = (int)(progress * EVENTS);
    if (events <= self->events || events == EVENTS)
        return FAMILY_WORKING;
    self->events = events;
    return FAMILY_ROUND;
}

static enum family_state search_frontier(struct compilation *self, long node_limit)
{
    struct frontier_search *search = self->frontier;
    if (frontier_search_progress(search) == 1) {
        end_attempts_but(self, -1);
        return finish(self, frontier_search_winners(search), frontier_search_order(search));
    }
    if (node_limit > 0 && self->nodes_made >= node_limit)
        return FAMILY_GAVE_UP;
    const long made = frontier_search_step(search);
    if (made < 0) {
        DISCARD(frontier_search_free, self->frontier);
        return FAMILY_WORKING;
    }
    self->frontier_nodes += made;
    self->nodes_made += made;
    return note_progress(self, frontier_search_progress(search));
}

static long allowance_of(const struct compilation *self, int racer)
{
    if (racer == VARIABLE_ORDER_DEPTH_FIRST)
        return self->allowance * DEPTH_FIRST_SHARE;
    return self->allowance * (racer == self->leader ? LEADER_SHARE : 1);
}

static void end_turn(struct compilation *self)
{
    self->turn = (self->turn + 1) % self->racer_count;
    if (self->turn > 0)
        return;
    self->leader = 0;
    for (int i = 1; i < self->racer_count; i++)
        if (self->racers[i].progress[self->round] >=
            self->racers[self->leader].progress[self->round])
            self->leader = i;
    self->round++;
    self->allowance *= 2;
    assert(self->round < MOST_ROUNDS);
}

enum family_state compilation_step(struct compilation *self, long node_limit)
{
    if (self->is_complete)
        return FAMILY_COMPLETE;
    if (self->frontier && self->frontier_nodes / FRONTIER_SHARE < self->allowance)
        return search_frontier(self, node_limit);
    const struct circuit *circuit = self->reduction.circuit;
    struct racer *racer = &self->racers[self->turn];
    if (!racer->attempt)
        racer->attempt =
            attempt_new(circuit, variable_order(circuit, self->turn), self->is_of_goal);
    if (attempt_progress(racer->attempt) == 1) {
        end_attempts_but(self, self->turn);
        return finish(self, attempt_winners(racer->attempt), attempt_order(racer->attempt));
    }
    if (node_limit > 0 && self->nodes_made >= node_limit)
        return FAMILY_GAVE_UP;
    const long allowance = allowance_of(self, self->turn);
    if (racer->nodes_made >= allowance) {
        end_turn(self);
        return FAMILY_WORKING;
    }

    const long before = dd_nodes_made();
    const double progress = attempt_progress(racer->attempt);
    attempt_step(racer->attempt, node_limit > 0 && node_limit < allowance ? node_limit : allowance);
    racer->nodes_made += dd_nodes_made() - before;
    self->nodes_made += dd_nodes_made() - before;
    while (racer->rounds < MOST_ROUNDS && racer->nodes_made >> racer->rounds >= FIRST_ALLOWANCE)
        racer->progress[racer->rounds++] = progress;
    return note_progress(self, attempt_progress(racer->attempt));
}

int compilation_percent(const struct compilation *self)
{
    return self->is_complete ? 100 : 100 * self->events / EVENTS;
}

const int *compilation_result(const struct compilation *self, dd *winners)
{
    dd_store(winners, self->winners);
    return self->order.items;
}
