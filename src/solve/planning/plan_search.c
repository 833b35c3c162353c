/* Lazy greedy best-first search with the FF heuristic. A successor waits under its parent's
 * estimate, and is only built when its turn comes. Three queues take turns: all successors; the
 * preferred ones, by actions of the relaxed plan; and those of novel states, which have a fact that
 * no earlier state with their estimate had. Progress gives the preferred ones many turns more.
 *
 * Lookahead saves most of the search in some tasks, and in others leads into a region without a
 * goal whose estimates are low. So the states that descend from a lookahead have a frontier of
 * their own, and the two frontiers share the work. The one that is nearer the goal gets more.
 *
 * Only relaxed dead ends are pruned, so empty queues prove that there is no plan. */
#include "entente/base/heap.h"
#include "plan_lookahead.h"
#include "task_search.h"

enum { QUEUE_PREFERRED, QUEUE_NOVEL, QUEUE_ALL, QUEUE_COUNT };
enum {
    BOOST = 1000,
    SCOUT_SHARE = 4,
    LAG_HANDICAP = 4,
    WORK_PER_STATE = 150,
    MOST_STEPS_TO_SHORTEN = 3000
};

/* Each state has one. The positions are in the search's `actions`. */
struct node {
    int parent;
    struct extent way;            /* from the parent */
    int next, preferred_end, end; /* its applicable actions that are yet to be tried */
};

struct frontier {
    heap queues[QUEUE_COUNT];
    long turns[QUEUE_COUNT];
    set_list seen; /* by estimate, the facts of the states that had it; or NULL */
    int estimate;  /* its least */
    long work;
};

struct plan_search {
    struct task_search search;
    struct plan_lookahead *lookahead;
    LIST(struct node) nodes;
    int_list actions;
    struct frontier plain, ahead;
    struct frontier *frontier; /* whose step it is */
    struct set *preferred;
    int scout;       /* the node whose lookahead comes next, or -1 */
    long scout_work; /* of all lookaheads */
};

static bool is_novel(struct frontier *self, const struct set *state, int estimate)
{
    while (self->seen.count <= estimate)
        LIST_PUSH(self->seen, NULL);
    if (!self->seen.items[estimate])
        self->seen.items[estimate] = set_new(state->size);
    const bool has_news = !set_within(state, self->seen.items[estimate]);
    set_unite(self->seen.items[estimate], state);
    return has_news;
}

static void list_actions(struct plan_search *self, struct node *node)
{
    const struct relaxed_task *relaxed = self->search.relaxed;
    node->next = self->actions.count;
    for (int i = 0; i < relaxed->plan.count; i++) {
        const int action = relaxed->operators.items[relaxed->plan.items[i].number].action;
        if (relaxed->plan.items[i].cost == 1 && !set_has(self->preferred, action)) {
            set_add(self->preferred, action);
            LIST_PUSH(self->actions, action);
        }
    }
    node->preferred_end = self->actions.count;
    for (int i = 0; i < relaxed->applicable.count; i++)
        if (!set_has(self->preferred, relaxed->applicable.items[i]))
            LIST_PUSH(self->actions, relaxed->applicable.items[i]);
    node->end = self->actions.count;
    for (int i = node->next; i < node->preferred_end; i++)
        set_remove(self->preferred, self->actions.items[i]);
}

/* Takes in the search's `next` state, if it is new. Returns whether it is a goal. */
static bool visit(struct plan_search *self, int parent, struct extent way)
{
    struct task_search *search = &self->search;
    const int number = self->nodes.count;
    search->relaxed->work += WORK_PER_STATE + search->next->word_count;
    LIST_RESERVE(self->nodes, number + 1);
    if (states_intern(&search->states, search->next->words) < number)
        return false;
    LIST_PUSH(self->nodes, (struct node){.parent = parent, .way = way});
    if (literals_hold(search->goal, search->next))
        return true;
    if (!relaxed_task_explore(search->relaxed, search->next, search->goal, false))
        return false;
    const int estimate = relaxed_task_find_plan(search->relaxed, search->goal);
    list_actions(self, &self->nodes.items[number]);
    const struct heap_entry entry = {.key = estimate, .tie = number, .item = number};
    struct frontier *frontier = self->frontier;
    const bool has_news = is_novel(frontier, search->next, estimate);
    heap_push(&frontier->queues[QUEUE_ALL], entry);
    heap_push(&frontier->queues[QUEUE_PREFERRED], entry);
    if (has_news)
        heap_push(&frontier->queues[QUEUE_NOVEL], entry);
    const bool is_progress = estimate < frontier->estimate;
    if (is_progress) {
        frontier->estimate = estimate;
        frontier->turns[QUEUE_PREFERRED] -= BOOST;
    }
    search->estimate = estimate < search->estimate ? estimate : search->estimate;
    if (is_progress || (frontier == &self->ahead &&
                        (has_news || SCOUT_SHARE * self->scout_work <= frontier->work)))
        self->scout = number;
    return false;
}

static bool look_ahead(struct plan_search *self)
{
    struct task_search *search = &self->search;
    const int parent = self->scout;
    const int first = self->actions.count;
    const int known = self->nodes.count;
    const long before = search->relaxed->work;
    self->scout = -1;
    self->frontier = &self->ahead;
    plan_lookahead_run(self->lookahead, search->next, &self->actions);
    const struct extent way = {.first = first, .end = self->actions.count};
    const bool wins = way.end - way.first > 1 && visit(self, parent, way);
    if (self->nodes.count == known)
        self->actions.count = first;
    self->scout_work += search->relaxed->work - before;
    return wins;
}

/* The best node of a queue that has an action left for it, or -1. */
static int best_of(struct plan_search *self, int queue)
{
    for (heap *entries = &self->frontier->queues[queue]; entries->count > 0; heap_pop(entries)) {
        const struct node *node = &self->nodes.items[entries->items[0].item];
        if (node->next < (queue == QUEUE_PREFERRED ? node->preferred_end : node->end))
            return entries->items[0].item;
    }
    return -1;
}

static int next_in(struct plan_search *self, struct frontier *frontier)
{
    int due = -1;
    self->frontier = frontier;
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        if (best_of(self, queue) >= 0 && (due < 0 || frontier->turns[queue] < frontier->turns[due]))
            due = queue;
    if (due < 0)
        return -1;
    frontier->turns[due]++;
    return best_of(self, due);
}

static int next_node(struct plan_search *self)
{
    const bool is_plain = self->plain.work < self->ahead.work;
    const int node = next_in(self, is_plain ? &self->plain : &self->ahead);
    return node >= 0 ? node : next_in(self, is_plain ? &self->ahead : &self->plain);
}

/* Greedy action elimination: an action goes, with all that then no longer apply, if the rest still
 * reach the goal. That spares agents too. */
static void shorten(struct task_search *search, int_list *plan)
{
    const struct task *task = search->task;
    struct set *before = set_copy(task->start); /* the action in question */
    int_list rest = {0};
    for (int at = 0; at < plan->count;) {
        rest.count = 0;
        set_assign(search->state, before);
        for (int i = at + 1; i < plan->count; i++) {
            const int action = plan->items[i];
            if (!literals_hold(task_precondition(task, action), search->state))
                continue;
            task_apply(task, task->actions.items[action].outcomes.first, search->state,
                       search->next);
            set_assign(search->state, search->next);
            LIST_PUSH(rest, action);
        }
        search->relaxed->work += 30L * (plan->count - at);
        if (literals_hold(search->goal, search->state)) {
            plan->count = at;
            for (int i = 0; i < rest.count; i++)
                LIST_PUSH(*plan, rest.items[i]);
        } else {
            task_apply(task, task->actions.items[plan->items[at++]].outcomes.first, before,
                       search->next);
            set_assign(before, search->next);
        }
    }
    free(rest.items);
    free(before);
}

/* The newest node is a goal. */
static enum verdict write_plan(struct plan_search *self, struct policy *policy)
{
    int_list plan = {0};
    for (int at = self->nodes.count - 1; at >= 0; at = self->nodes.items[at].parent)
        for (int i = self->nodes.items[at].way.end - 1; i >= self->nodes.items[at].way.first; i--)
            LIST_PUSH(plan, self->actions.items[i]);
    for (int i = 0, j = plan.count - 1; i < j; i++, j--) {
        const int action = plan.items[i];
        plan.items[i] = plan.items[j];
        plan.items[j] = action;
    }
    if (plan.count <= MOST_STEPS_TO_SHORTEN)
        shorten(&self->search, &plan);
    for (int i = 0; i < plan.count; i++) {
        policy_add_step(policy, plan.items[i]);
        LIST_PUSH(policy->next, i + 1 < plan.count ? i + 1 : POLICY_GOAL);
    }
    free(plan.items);
    return VERDICT_WINS;
}

static enum verdict advance(struct plan_search *self, struct policy *policy)
{
    struct task_search *search = &self->search;
    const struct task *task = search->task;
    if (self->scout >= 0)
        return look_ahead(self) ? write_plan(self, policy) : VERDICT_PENDING;
    if (self->nodes.count == 0) {
        set_assign(search->next, task->start);
        return visit(self, -1, (struct extent){0}) ? write_plan(self, policy) : VERDICT_PENDING;
    }
    const int parent = next_node(self);
    if (parent < 0)
        return VERDICT_LOSES;
    const int position = self->nodes.items[parent].next++;
    task_search_recall(search, parent);
    task_apply(task, task->actions.items[self->actions.items[position]].outcomes.first,
               search->state, search->next);
    const struct extent way = {.first = position, .end = position + 1};
    return visit(self, parent, way) ? write_plan(self, policy) : VERDICT_PENDING;
}

static enum verdict step(struct task_search *search, struct policy *policy)
{
    struct plan_search *self = (struct plan_search *)search;
    const long before = search->relaxed->work;
    const enum verdict verdict = advance(self, policy);
    const long handicap = self->frontier->estimate > search->estimate ? LAG_HANDICAP : 1;
    self->frontier->work += handicap * (search->relaxed->work - before);
    return verdict;
}

static void free_search(struct task_search *search)
{
    struct plan_search *self = (struct plan_search *)search;
    plan_lookahead_free(self->lookahead);
    task_search_clear(search);
    for (int queue = 0; queue < QUEUE_COUNT; queue++) {
        free(self->plain.queues[queue].items);
        free(self->ahead.queues[queue].items);
    }
    set_list_clear(&self->plain.seen);
    set_list_clear(&self->ahead.seen);
    free(self->nodes.items);
    free(self->actions.items);
    free(self->preferred);
    free(self);
}

struct task_search *plan_search_new(const struct task *task)
{
    struct plan_search *self = memory_new(1, sizeof(*self));
    *self = (struct plan_search){.search = {.step = step, .free = free_search},
                                 .preferred = set_new(task->actions.count),
                                 .plain.estimate = INT_MAX,
                                 .ahead.estimate = INT_MAX,
                                 .frontier = &self->plain,
                                 .scout = -1};
    task_search_init(&self->search, task);
    self->lookahead = plan_lookahead_new(self->search.relaxed);
    return &self->search;
}
