/* Strong planning by heuristic search in an AND-OR graph with cycles, in the manner of LAO*.
 *
 * A *backup* values the known graph from its goals and unexpanded states backwards, by Knuth's
 * generalisation of Dijkstra's algorithm: an action is as bad as its worst outcome. A state is only
 * valued after the outcomes of its best action, so the best policy has no cycle, and a state that
 * gets no value is lost. If the best policy from the start has no unexpanded state, it wins.
 * Otherwise a *round* expands those, and goes on below them depth first. A round grows the graph by
 * a share of its size, which pays for the next backup.
 *
 * A state forgets the facts that nothing within its relaxed reach tests. */
#include <assert.h>

#include "entente/base/heap.h"
#include "task_search.h"

enum { DEAD_END = -1, LEAST_GROWTH = 8, MOST_GROWTH = 2, WORK_PER_STATE = 200, WORK_PER_ARC = 30 };

/* A value is the worst estimate that the policy leaves open, and then the length of its plays. */
#define ONE_ESTIMATE (INT64_C(1) << 32)
#define LOST INT64_MAX

struct node {
    int64_t value; /* at the last backup, or as it was first estimated */
    int best;      /* the choice that gave it, or -1 */
    int order;     /* in which the last backup valued it */
    int estimate;
    bool is_open; /* neither a goal nor expanded */
};

/* An action that is applicable in a node, none of whose outcomes is a dead end. */
struct choice {
    int node, action;
    int first; /* of the nodes that its outcomes lead to, among the `arcs` */
};

struct policy_search {
    struct task_search search;
    int_list node_of; /* each known state, or DEAD_END; those that forget alike share one */
    int_list state_of;
    LIST(struct node) nodes;
    LIST(struct choice) choices;
    int_list arcs, arc_choices;
    heap open;     /* by estimate; some have been expanded since */
    int_list tips; /* to be expanded in this round */
    int backed_up; /* the states that were known at the last backup */
    int_list applicable;
    struct set *tested; /* the facts that are never forgotten */
};

static int outcome_count(const struct policy_search *self, const struct choice *choice)
{
    const struct extent outcomes = self->search.task->actions.items[choice->action].outcomes;
    return outcomes.end - outcomes.first;
}

/* To forget a fact that is tested negated would make something true, so those stay. */
static void forget(struct policy_search *self, struct set *state)
{
    struct relaxed_task *relaxed = self->search.relaxed;
    const struct adjacency readers = relaxed->readers;
    SET_EACH(fact, state) {
        int reader = readers.first[literal_of(fact)];
        const int end = readers.first[literal_of(fact) + 1];
        while (reader < end && !relaxed_task_fired(relaxed, readers.items[reader]))
            reader++;
        relaxed->work += 5 + reader - readers.first[literal_of(fact)];
        if (reader == end && !set_has(self->tested, fact))
            set_remove(state, fact);
    }
}

/* Returns its number. A new one is a dead end until it is given a node. */
static int intern(struct policy_search *self, const struct set *state)
{
    LIST_RESERVE(self->node_of, self->node_of.count + 1);
    const int number = states_intern(&self->search.states, state->words);
    if (number == self->node_of.count)
        LIST_PUSH(self->node_of, DEAD_END);
    return number;
}

static int add_node(struct policy_search *self, int state, int estimate)
{
    const int number = self->nodes.count;
    LIST_PUSH(self->state_of, state);
    LIST_PUSH(self->nodes, (struct node){.value = estimate * ONE_ESTIMATE,
                                         .best = -1,
                                         .estimate = estimate,
                                         .is_open = estimate > 0});
    if (estimate > 0)
        heap_push(&self->open, (struct heap_entry){.key = estimate, .tie = number, .item = number});
    return number;
}

/* The node of the search's `next` state, or DEAD_END. Node 0 stands for every goal. */
static int visit(struct policy_search *self)
{
    struct task_search *search = &self->search;
    search->relaxed->work += WORK_PER_STATE;
    if (literals_hold(search->goal, search->next))
        return 0;
    const int known = self->node_of.count;
    const int state = intern(self, search->next);
    if (state < known)
        return self->node_of.items[state];
    if (!relaxed_task_explore(search->relaxed, search->next, search->goal, true))
        return DEAD_END;
    forget(self, search->next);
    const int kept = intern(self, search->next);
    if (kept >= known) {
        const int estimate = relaxed_task_find_plan(search->relaxed, search->goal);
        search->estimate = estimate < search->estimate ? estimate : search->estimate;
        const int node = add_node(self, kept, estimate);
        self->node_of.items[kept] = node;
    }
    return self->node_of.items[state] = self->node_of.items[kept];
}

/* Adds a choice, unless an outcome is lost or leads straight back. Returns its value. */
static int64_t try_action(struct policy_search *self, int node, int action)
{
    struct task_search *search = &self->search;
    const int first = self->arcs.count;
    int64_t worst = 0;
    EXTENT_EACH(outcome, search->task->actions.items[action].outcomes) {
        task_apply(search->task, outcome, search->state, search->next);
        const int next = visit(self);
        if (next == DEAD_END || next == node || self->nodes.items[next].value == LOST) {
            self->arcs.count = self->arc_choices.count = first;
            return LOST;
        }
        LIST_PUSH(self->arcs, next);
        LIST_PUSH(self->arc_choices, self->choices.count);
        worst = self->nodes.items[next].value > worst ? self->nodes.items[next].value : worst;
    }
    LIST_PUSH(self->choices, (struct choice){.node = node, .action = action, .first = first});
    return worst;
}

static void expand(struct policy_search *self, int node)
{
    struct task_search *search = &self->search;
    task_search_recall(search, self->state_of.items[node]);
    relaxed_task_explore(search->relaxed, search->state, (struct literals){0}, false);
    self->applicable.count = 0;
    for (int i = 0; i < search->relaxed->applicable.count; i++)
        LIST_PUSH(self->applicable, search->relaxed->applicable.items[i]);
    int64_t least = LOST;
    int best = -1;
    for (int i = 0; i < self->applicable.count; i++) {
        const int64_t value = try_action(self, node, self->applicable.items[i]);
        best = value < least ? self->choices.count - 1 : best;
        least = value < least ? value : least;
    }
    self->nodes.items[node].is_open = false;
    if (best < 0) {
        self->nodes.items[node].value = LOST;
        return;
    }
    const struct choice *choice = &self->choices.items[best];
    for (int i = 0; i < outcome_count(self, choice); i++)
        LIST_PUSH(self->tips, self->arcs.items[choice->first + i]);
}

static void back_up(struct policy_search *self)
{
    struct node *nodes = self->nodes.items;
    struct adjacency users = adjacency_group(self->nodes.count, self->arcs.items,
                                             self->arc_choices.items, self->arcs.count);
    int *settled = memory_new(self->choices.count, sizeof(int)); /* outcomes of each */
    heap queue = {0};
    for (int node = 0; node < self->nodes.count; node++) {
        const bool is_leaf = node == 0 || nodes[node].is_open;
        nodes[node].value = is_leaf ? nodes[node].estimate * ONE_ESTIMATE : LOST;
        nodes[node].best = -1;
        if (is_leaf)
            heap_push(&queue, (struct heap_entry){.key = nodes[node].value, .item = node});
    }
    for (int order = 0; queue.count > 0; order++) {
        const int node = heap_pop(&queue).item;
        nodes[node].order = order;
        /* Values come in rising order, so the first choice that is complete is the best. */
        for (int i = users.first[node]; i < users.first[node + 1]; i++) {
            const struct choice *choice = &self->choices.items[users.items[i]];
            struct node *user = &nodes[choice->node];
            if (++settled[users.items[i]] < outcome_count(self, choice) || user->best >= 0)
                continue;
            user->best = users.items[i];
            user->value = nodes[node].value + 1;
            heap_push(&queue, (struct heap_entry){.key = user->value, .item = choice->node});
        }
    }
    self->search.relaxed->work += WORK_PER_ARC * ((long)self->arcs.count + self->nodes.count);
    self->backed_up = self->node_of.count;
    free(queue.items);
    free(settled);
    adjacency_free(&users);
}

/* The nodes of the best policy, bar the goal. Each comes before those that it leads to. */
static int_list best_policy(const struct policy_search *self, int start)
{
    int_list members = {0};
    struct set *seen = set_new(self->nodes.count);
    heap queue = {0};
    heap_push(&queue, (struct heap_entry){.item = start});
    while (queue.count > 0) {
        const int node = heap_pop(&queue).item;
        if (node == 0 || set_has(seen, node))
            continue;
        set_add(seen, node);
        LIST_PUSH(members, node);
        if (self->nodes.items[node].is_open)
            continue;
        const struct choice *choice = &self->choices.items[self->nodes.items[node].best];
        for (int i = 0; i < outcome_count(self, choice); i++) {
            const int next = self->arcs.items[choice->first + i];
            heap_push(&queue,
                      (struct heap_entry){.key = -self->nodes.items[next].order, .item = next});
        }
    }
    free(queue.items);
    free(seen);
    return members;
}

static void write_policy(const struct policy_search *self, const int_list *members,
                         struct policy *policy)
{
    int *steps = memory_new(self->nodes.count, sizeof(int));
    steps[0] = POLICY_GOAL;
    for (int i = 0; i < members->count; i++)
        steps[members->items[i]] = i;
    for (int i = 0; i < members->count; i++) {
        const struct choice *choice =
            &self->choices.items[self->nodes.items[members->items[i]].best];
        policy_add_step(policy, choice->action);
        for (int j = 0; j < outcome_count(self, choice); j++)
            LIST_PUSH(policy->next, steps[self->arcs.items[choice->first + j]]);
    }
    free(steps);
}

/* Ends a round with a backup, and finds the tips for the next. The start is node 1. */
static enum verdict end_round(struct policy_search *self, struct policy *policy)
{
    back_up(self);
    if (self->nodes.items[1].value == LOST)
        return VERDICT_LOSES;
    int_list members = best_policy(self, 1);
    self->tips.count = 0;
    for (int i = 0; i < members.count; i++)
        if (self->nodes.items[members.items[i]].is_open)
            LIST_PUSH(self->tips, members.items[i]);
    if (self->tips.count == 0)
        write_policy(self, &members, policy);
    free(members.items);
    return self->tips.count == 0 ? VERDICT_WINS : VERDICT_PENDING;
}

/* The next node to expand in this round, or -1. */
static int next_node(struct policy_search *self)
{
    const int growth = self->node_of.count - self->backed_up;
    if (growth > self->backed_up / MOST_GROWTH + LEAST_GROWTH)
        return -1;
    while (self->tips.count > 0)
        if (self->nodes.items[self->tips.items[--self->tips.count]].is_open)
            return self->tips.items[self->tips.count];
    while (growth < self->backed_up / LEAST_GROWTH && self->open.count > 0) {
        const int node = heap_pop(&self->open).item;
        if (self->nodes.items[node].is_open)
            return node;
    }
    return -1;
}

static enum verdict step(struct task_search *search, struct policy *policy)
{
    struct policy_search *self = (struct policy_search *)search;
    if (self->nodes.count == 0) {
        add_node(self, -1, 0);
        set_assign(search->next, search->task->start);
        const int start = visit(self);
        assert(start <= 1);
        return start == 0 ? VERDICT_WINS : start == DEAD_END ? VERDICT_LOSES : VERDICT_PENDING;
    }
    const int node = next_node(self);
    if (node < 0)
        return end_round(self, policy);
    expand(self, node);
    return VERDICT_PENDING;
}

static void free_search(struct task_search *search)
{
    struct policy_search *self = (struct policy_search *)search;
    task_search_clear(search);
    void *const blocks[] = {self->node_of.items,
                            self->state_of.items,
                            self->nodes.items,
                            self->choices.items,
                            self->arcs.items,
                            self->arc_choices.items,
                            self->open.items,
                            self->tips.items,
                            self->applicable.items,
                            self->tested,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct task_search *policy_search_new(const struct task *task)
{
    struct policy_search *self = memory_new(1, sizeof(*self));
    self->search = (struct task_search){.step = step, .free = free_search};
    task_search_init(&self->search, task);
    self->tested = set_copy(self->search.relaxed->negated);
    for (int i = 0; i < self->search.goal.count; i++)
        set_add(self->tested, literal_variable(self->search.goal.items[i]));
    return &self->search;
}
