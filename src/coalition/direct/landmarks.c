/* Landmark cuts (Helmert and Domshlak's LM-cut), for a game in place of a planning task.
 *
 * A node's *cost* is the less of its dearest successor's, and its owner's unpaid wage plus its
 * cheapest successor's. It is 0 just where those who are paid off win. While the root's is not, a
 * walk goes forward from it: an owner who is paid off takes every move, and any other its dearest.
 * The walk never comes to the goal, so the unpaid owners who could leave it are a core. Each of
 * them is paid as much as the least is still owed, and the bound rises by that. Nobody is paid more
 * than a wage and every winner hits every core, so no winner costs less.
 *
 * Where nobody owns two nodes, the root's first cost is a bound too: the opponents can make any
 * strategy pay that much along one play. */
#include "landmarks.h"

#include <assert.h>

#include "../deletion.h"
#include "entente/base/ranking.h"

enum { NONE = -1, WORK_PER_STEP = 200000, WORK_PER_NODE = 6, WORK_PER_EDGE = 3 };

/* Most evaluations find no better winner, so only one part in so many of the work looks for one. */
enum { PRUNING_SHARE = 6 };

enum { PASSES_OF_PATIENCE = 32 };

/* A stamp says that something belongs to the evaluation or the walk with that number. */
struct node {
    int64_t cost;
    int64_t evaluation, walk; /* stamps */
    struct span span;
    int owner, next_owned;
    int choice;       /* the cheapest successor, when the cost last fell */
    bool needs_owner; /* for that cost */
    bool is_narrowed; /* its span lacks some moves, so that it is lost without its owner */
    bool is_won;      /* by the coalition that is being pruned */
};

struct account {
    int64_t unpaid;
    int64_t evaluation, walk; /* stamps */
    int first_owned;
    int paid_off_at; /* the number of cores by then */
};

enum phase { FIND_FORCED, PAY_FORCED, ESTIMATE, FOLLOW_CHOICES, FOLLOW_ONE_PLAY, CUT, PRUNE, OVER };

struct evaluation {
    struct landmarks landmarks;
    struct and_or *graph;
    const int64_t *wages;
    struct node *nodes;
    struct account *accounts; /* of the agents, the ally and the foe */
    int64_t evaluation, walk;

    /* The nodes whose costs may fall, and the words of that set that are not empty. They are mended
     * in sweeps from the sinks to the root, of which a graph without cycles needs one. */
    struct set *stale, *stale_words;
    int sweep;

    enum phase phase;
    int64_t packed; /* the sum of the amounts */
    int core_count;
    long patience; /* the work by which the cuts should be well on their way */
    int_list queue, forced;
    int_list open; /* the owners who began with something unpaid */
    LIST(struct ranked) ranking;
    struct set *coalition;
    int_list members; /* all that the coalition has had */
    struct deletion deletion;
    long pruning_work; /* in all evaluations */
};

#define EACH_SUCCESSOR(edge, node)                                                                 \
    for (int edge = (node)->span.first; (edge) < (node)->span.end; (edge)++)

static struct node *successor(const struct evaluation *self, int edge)
{
    return &self->nodes[self->graph->successors.items[edge]];
}

static void charge(struct evaluation *self, const struct node *node)
{
    self->landmarks.work += WORK_PER_NODE + WORK_PER_EDGE * (node->span.end - node->span.first);
}

static void mark_stale(struct evaluation *self, int node)
{
    set_add(self->stale, node);
    set_add(self->stale_words, node / 64);
}

static void begin_walk(struct evaluation *self)
{
    self->nodes[self->graph->root].walk = ++self->walk;
    self->queue.items[0] = self->graph->root;
    self->queue.count = 1;
}

static void visit(struct evaluation *self, int node)
{
    if (self->nodes[node].walk == self->walk)
        return;
    self->nodes[node].walk = self->walk;
    self->queue.items[self->queue.count++] = node;
}

static void open_account(struct evaluation *self, int node, const struct set *in,
                         const struct set *out)
{
    const int agent = self->nodes[node].owner;
    struct account *account = &self->accounts[agent];
    if (account->evaluation != self->evaluation) {
        const int64_t wage = set_has(in, agent) ? 0 : self->wages[agent];
        *account = (struct account){.unpaid = set_has(out, agent) ? HITTING_INFINITY : wage,
                                    .evaluation = self->evaluation,
                                    .first_owned = NONE};
        if (account->unpaid > 0 && account->unpaid < HITTING_INFINITY)
            LIST_PUSH(self->open, agent);
    } else if (account->unpaid > 0 && account->unpaid < HITTING_INFINITY) {
        self->landmarks.has_shared_owner = true;
    }
    self->nodes[node].next_owned = account->first_owned;
    account->first_owned = node;
}

void landmarks_begin(struct landmarks *landmarks, const struct set *in, const struct set *out)
{
    struct evaluation *self = (struct evaluation *)landmarks;
    SET_EACH(word, self->stale_words)
        self->stale->words[word] = 0;
    set_clear(self->stale_words);
    const long before = landmarks->work;
    self->evaluation++;
    self->phase = FIND_FORCED;
    self->landmarks.has_shared_owner = false;
    self->sweep = self->core_count = self->open.count = 0;
    self->packed = landmarks->bound = 0;
    landmarks->fork = NONE;
    begin_walk(self);
    for (int i = 0; i < self->queue.count; i++) {
        const int number = self->queue.items[i];
        if (number < AND_OR_SINKS)
            continue;
        struct node *node = &self->nodes[number];
        node->evaluation = self->evaluation;
        node->cost = HITTING_INFINITY;
        node->is_narrowed = node->span.end - node->span.first < and_or_degree(self->graph, number);
        mark_stale(self, number);
        if (node->owner < self->graph->agent_count)
            open_account(self, number, in, out);
        EACH_SUCCESSOR(edge, node)
        visit(self, self->graph->successors.items[edge]);
        charge(self, node);
    }
    self->patience = landmarks->work + PASSES_OF_PATIENCE * (landmarks->work - before);
}

/* An owner may be counted again and again along a play, so a sum stops short of infinity. */
static int64_t add_costs(int64_t a, int64_t b)
{
    if (a == HITTING_INFINITY || b == HITTING_INFINITY)
        return HITTING_INFINITY;
    return a + b < HITTING_INFINITY ? a + b : HITTING_INFINITY - 1;
}

/* A choice changes only as the cost falls, so the choices never form a cycle. */
static void mend_node(struct evaluation *self, int number)
{
    struct node *node = &self->nodes[number];
    int64_t least = HITTING_INFINITY;
    int64_t most = node->is_narrowed ? HITTING_INFINITY : 0;
    int cheapest = NONE;
    EACH_SUCCESSOR(edge, node)
    {
        const int64_t cost = successor(self, edge)->cost;
        cheapest = cost < least ? edge : cheapest;
        least = cost < least ? cost : least;
        most = cost > most ? cost : most;
    }
    charge(self, node);
    const int64_t if_hired = add_costs(self->accounts[node->owner].unpaid, least);
    const int64_t cost = most <= if_hired ? most : if_hired;
    if (cost >= node->cost)
        return;
    node->cost = cost;
    node->choice = cheapest;
    node->needs_owner = if_hired < most;
    const struct adjacency *predecessors = &self->graph->predecessors;
    for (int i = predecessors->first[number]; i < predecessors->first[number + 1]; i++) {
        const struct node *predecessor = &self->nodes[predecessors->items[i]];
        if (predecessor->evaluation == self->evaluation && predecessor->cost > cost)
            mark_stale(self, predecessors->items[i]);
    }
    self->landmarks.work +=
        (long)WORK_PER_EDGE * (predecessors->first[number + 1] - predecessors->first[number]);
}

/* Bellman and Ford's method, from above. Returns whether all the costs are right. */
static bool mend(struct evaluation *self)
{
    for (const long enough = self->landmarks.work + WORK_PER_STEP; self->landmarks.work < enough;) {
        const int word = set_next(self->stale_words, self->sweep);
        if (word < 0 && self->sweep == 0)
            return true;
        self->sweep = word + 1;
        if (word < 0)
            continue;
        uint64_t *bits = &self->stale->words[word];
        for (uint64_t ahead = ~UINT64_C(0); *bits & ahead;) {
            const int bit = __builtin_ctzll(*bits & ahead);
            ahead = ~UINT64_C(1) << bit;
            *bits &= ~(UINT64_C(1) << bit);
            mend_node(self, word * 64 + bit);
        }
        if (*bits == 0)
            set_remove(self->stale_words, word);
    }
    return false;
}

/* Adds the owner of a node to a list, unless it has been on this walk. */
static void note_owner(struct evaluation *self, const struct node *node, int_list *agents)
{
    struct account *account = &self->accounts[node->owner];
    if (node->owner >= self->graph->agent_count || account->walk == self->walk)
        return;
    account->walk = self->walk;
    LIST_PUSH(*agents, node->owner);
}

/* Walks the nodes that every winner must win. It lists the unpaid owners there who could lose at
 * once, and takes the dearest node that leaves a choice as the fork. */
static void walk_obligations(struct evaluation *self)
{
    int64_t dearest = 0;
    self->forced.count = self->landmarks.choices.count = self->landmarks.hired_at.count = 0;
    self->landmarks.fork = NONE;
    begin_walk(self);
    for (int i = 0; i < self->queue.count; i++) {
        const struct node *node = &self->nodes[self->queue.items[i]];
        const int64_t unpaid = self->accounts[node->owner].unpaid;
        if (unpaid == 0 && node->owner < self->graph->agent_count)
            LIST_PUSH(self->landmarks.hired_at, self->queue.items[i]);
        if (node->cost == 0)
            continue;
        int hopeful = 0;
        EACH_SUCCESSOR(edge, node)
        hopeful += successor(self, edge)->cost < HITTING_INFINITY;
        charge(self, node);
        if (unpaid > 0 && (node->is_narrowed || hopeful < node->span.end - node->span.first))
            note_owner(self, node, &self->forced);
        if (hopeful == 1 || unpaid == HITTING_INFINITY) {
            EACH_SUCCESSOR(edge, node)
            if (successor(self, edge)->cost < HITTING_INFINITY)
                visit(self, self->graph->successors.items[edge]);
            continue;
        }
        LIST_PUSH(self->landmarks.choices, self->queue.items[i]);
        if (node->cost > dearest) {
            dearest = node->cost;
            self->landmarks.fork = self->queue.items[i];
            self->landmarks.is_fork_hired = unpaid == 0;
            self->landmarks.is_fork_narrowed = node->is_narrowed;
        }
    }
}

static void raise_bound(struct evaluation *self, int64_t bound)
{
    if (bound > self->landmarks.bound)
        self->landmarks.bound = bound;
}

static void pay_core(struct evaluation *self)
{
    const int_list *core = &self->landmarks.agents;
    assert(core->count > 0);
    int64_t least = HITTING_INFINITY;
    for (int i = 0; i < core->count; i++)
        if (self->accounts[core->items[i]].unpaid < least)
            least = self->accounts[core->items[i]].unpaid;
    self->core_count++;
    for (int i = 0; i < core->count; i++) {
        struct account *account = &self->accounts[core->items[i]];
        account->unpaid -= least;
        account->paid_off_at = self->core_count;
        for (int node = account->first_owned; node != NONE; node = self->nodes[node].next_owned)
            mark_stale(self, node);
    }
    self->landmarks.amount = least;
    self->packed += least;
    raise_bound(self, self->packed);
}

/* The owners whom the choices rely on. Costs do not show that the branches of a strategy add up, so
 * the one that hires every owner who can be, and has few branches, is worth a look too. */
static void follow_choices(struct evaluation *self, bool hires_all)
{
    self->landmarks.agents.count = 0;
    begin_walk(self);
    for (int i = 0; i < self->queue.count; i++) {
        const struct node *node = &self->nodes[self->queue.items[i]];
        const bool may_hire =
            hires_all && node->cost > 0 && self->accounts[node->owner].unpaid < HITTING_INFINITY;
        if (!node->needs_owner && !may_hire) {
            EACH_SUCCESSOR(edge, node)
            visit(self, self->graph->successors.items[edge]);
        } else {
            note_owner(self, node, &self->landmarks.agents);
            visit(self, self->graph->successors.items[node->choice]);
        }
        charge(self, node);
    }
}

/* A successor that is on the walk already serves better still, since it keeps the core small. */
static int dearest_successor(const struct evaluation *self, const struct node *node)
{
    int dearest = node->span.first;
    EACH_SUCCESSOR(edge, node)
    {
        if (successor(self, edge)->walk == self->walk)
            return self->graph->successors.items[edge];
        if (successor(self, edge)->cost > successor(self, dearest)->cost)
            dearest = edge;
    }
    return self->graph->successors.items[dearest];
}

static void find_core(struct evaluation *self)
{
    begin_walk(self);
    for (int i = 0; i < self->queue.count; i++) {
        const struct node *node = &self->nodes[self->queue.items[i]];
        if (node->cost == HITTING_INFINITY)
            continue;
        if (self->accounts[node->owner].unpaid > 0)
            visit(self, dearest_successor(self, node));
        else
            EACH_SUCCESSOR(edge, node)
        visit(self, self->graph->successors.items[edge]);
        charge(self, node);
    }
    self->landmarks.agents.count = 0;
    for (int i = 0; i < self->queue.count; i++) {
        const struct node *node = &self->nodes[self->queue.items[i]];
        const int64_t unpaid = self->accounts[node->owner].unpaid;
        if (node->cost == HITTING_INFINITY || unpaid == 0 || unpaid == HITTING_INFINITY)
            continue;
        EACH_SUCCESSOR(edge, node)
        if (successor(self, edge)->walk != self->walk &&
            successor(self, edge)->cost < HITTING_INFINITY)
            note_owner(self, node, &self->landmarks.agents);
        charge(self, node);
    }
}

/* Sorts a list of nodes by number, or one of agents by when they were paid off. */
static void sort(struct evaluation *self, int_list *list, bool of_agents)
{
    LIST_RESERVE(self->ranking, list->count);
    for (int i = 0; i < list->count; i++)
        self->ranking.items[i] =
            (struct ranked){.key = of_agents ? self->accounts[list->items[i]].paid_off_at : 0,
                            .item = list->items[i]};
    ranking_sort(self->ranking.items, list->count);
    for (int i = 0; i < list->count; i++)
        list->items[i] = self->ranking.items[i].item;
    self->landmarks.work += 8L * WORK_PER_NODE * list->count;
}

/* Only the nodes that cost nothing can be of use to those paid off. They are left in the queue. */
static void begin_pruning(struct evaluation *self)
{
    const long before = self->landmarks.work;
    for (int i = 0; i < self->members.count; i++)
        set_remove(self->coalition, self->members.items[i]);
    self->members.count = 0;
    begin_walk(self);
    for (int i = 0; i < self->queue.count; i++) {
        const struct node *node = &self->nodes[self->queue.items[i]];
        if (self->accounts[node->owner].unpaid == 0)
            note_owner(self, node, &self->members);
        EACH_SUCCESSOR(edge, node)
        if (successor(self, edge)->cost == 0)
            visit(self, self->graph->successors.items[edge]);
        charge(self, node);
    }
    sort(self, &self->queue, false);
    sort(self, &self->members, true);
    self->deletion.candidates.count = self->deletion.stride = 0;
    for (int i = 0; i < self->members.count; i++) {
        set_add(self->coalition, self->members.items[i]);
        LIST_PUSH(self->deletion.candidates, self->members.items[i]);
    }
    self->pruning_work += self->landmarks.work - before;
}

static bool is_won(struct evaluation *self, const struct node *node)
{
    int won = 0;
    EACH_SUCCESSOR(edge, node)
    won += successor(self, edge)->walk == self->walk && successor(self, edge)->is_won;
    charge(self, node);
    return (won == node->span.end - node->span.first && !node->is_narrowed) ||
           (won > 0 && set_has(self->coalition, node->owner));
}

/* One pass in order decides a graph without cycles, and in another a win is passed back. */
static bool coalition_wins(struct evaluation *self)
{
    const struct adjacency *predecessors = &self->graph->predecessors;
    int_list *waiting = &self->forced;
    waiting->count = 0;
    for (int i = 0; i < self->queue.count; i++)
        self->nodes[self->queue.items[i]].is_won = false;
    for (int i = 0; i < self->queue.count; i++) {
        const int latest = self->queue.items[i];
        LIST_PUSH(*waiting, latest);
        while (waiting->count > 0) {
            const int number = waiting->items[--waiting->count];
            struct node *node = &self->nodes[number];
            if (node->walk != self->walk || node->is_won || !is_won(self, node))
                continue;
            node->is_won = true;
            if (!self->graph->has_cycles || number < AND_OR_SINKS)
                continue;
            for (int j = predecessors->first[number]; j < predecessors->first[number + 1]; j++)
                if (predecessors->items[j] < latest)
                    LIST_PUSH(*waiting, predecessors->items[j]);
        }
    }
    return self->nodes[self->graph->root].is_won;
}

/* Reverse deletion: those who were paid off last are the first to be done without. */
static enum landmark_event prune(struct evaluation *self)
{
    const long before = self->landmarks.work;
    const bool wins = coalition_wins(self);
    self->pruning_work += self->landmarks.work - before;
    if (deletion_advance(&self->deletion, self->coalition, wins, NULL))
        return LANDMARK_NONE;
    self->landmarks.agents.count = 0;
    for (int i = 0; i < self->members.count; i++)
        if (set_has(self->coalition, self->members.items[i]))
            LIST_PUSH(self->landmarks.agents, self->members.items[i]);
    self->phase = OVER;
    return LANDMARK_WINNER;
}

static enum landmark_event pay_forced(struct evaluation *self)
{
    if (self->forced.count == 0) {
        self->phase = ESTIMATE;
        return LANDMARK_NONE;
    }
    self->landmarks.agents.count = 0;
    LIST_PUSH(self->landmarks.agents, self->forced.items[--self->forced.count]);
    pay_core(self);
    return LANDMARK_FORCED;
}

/* On a long graph it takes very many cuts to pass the first cost. If the fork's owner is open, the
 * two cases for that are then quicker. */
static bool is_stalled(const struct evaluation *self)
{
    const struct landmarks *landmarks = &self->landmarks;
    return landmarks->work > self->patience && !landmarks->is_fork_hired &&
           self->packed < landmarks->bound / 2;
}

enum landmark_event landmarks_step(struct landmarks *landmarks)
{
    struct evaluation *self = (struct evaluation *)landmarks;
    if (self->phase == OVER)
        return LANDMARK_END;
    if (self->phase == PRUNE)
        return prune(self);
    if (self->phase == PAY_FORCED)
        return pay_forced(self);
    if (!mend(self))
        return LANDMARK_NONE;
    const int64_t cost = self->nodes[self->graph->root].cost;
    if (cost == HITTING_INFINITY) {
        landmarks->bound = HITTING_INFINITY;
        self->phase = OVER;
    } else if (self->phase == FIND_FORCED) {
        walk_obligations(self);
        self->phase = PAY_FORCED;
    } else if (self->phase == ESTIMATE) {
        walk_obligations(self);
        if (!self->landmarks.has_shared_owner && !landmarks->needs_cores)
            raise_bound(self, self->packed + cost);
        self->phase = FOLLOW_CHOICES;
        return LANDMARK_OBLIGATIONS;
    } else if (self->phase == FOLLOW_CHOICES) {
        follow_choices(self, false);
        self->phase = FOLLOW_ONE_PLAY;
        return LANDMARK_WINNER;
    } else if (self->phase == FOLLOW_ONE_PLAY) {
        follow_choices(self, true);
        self->phase = CUT;
        return LANDMARK_WINNER;
    } else if (cost > 0 ? is_stalled(self) : self->pruning_work > landmarks->work / PRUNING_SHARE) {
        self->phase = OVER;
    } else if (cost > 0) {
        find_core(self);
        pay_core(self);
        return LANDMARK_CUT;
    } else {
        begin_pruning(self);
        self->phase = PRUNE;
    }
    return LANDMARK_NONE;
}

int landmarks_list_too_dear(const struct landmarks *landmarks, int64_t ceiling, int_list *agents)
{
    const struct evaluation *self = (const struct evaluation *)landmarks;
    for (int i = 0; i < self->open.count; i++)
        if (self->packed + self->accounts[self->open.items[i]].unpaid >= ceiling)
            LIST_PUSH(*agents, self->open.items[i]);
    return self->open.count;
}

struct span *landmarks_span(struct landmarks *landmarks, int node)
{
    return &((struct evaluation *)landmarks)->nodes[node].span;
}

bool landmarks_is_hopeful(const struct landmarks *landmarks, int node)
{
    return ((const struct evaluation *)landmarks)->nodes[node].cost < HITTING_INFINITY;
}

struct landmarks *landmarks_new(struct and_or *graph, bool in_dual, const int64_t *wages)
{
    assert(!in_dual || !graph->has_cycles);
    const int owner_count = graph->agent_count + 2;
    struct evaluation *self = memory_new(1, sizeof(*self));
    *self = (struct evaluation){.wages = wages,
                                .nodes = memory_new(graph->count, sizeof(struct node)),
                                .accounts = memory_new(owner_count, sizeof(struct account)),
                                .stale = set_new(graph->count),
                                .stale_words = set_new(graph->count / 64 + 1),
                                .coalition = set_new(owner_count)};
    LIST_RESERVE(self->queue, graph->count);
    self->graph = and_or_keep(graph);
    const int *first = graph->successors.first;
    for (int node = 0; node < graph->count; node++)
        self->nodes[node] = (struct node){.span = {.first = first[node], .end = first[node + 1]},
                                          .owner = graph->owners[node]};
    self->nodes[and_or_goal(!in_dual)].cost = HITTING_INFINITY;
    self->accounts[and_or_foe(graph, in_dual)].unpaid = HITTING_INFINITY;
    set_add(self->coalition, and_or_ally(graph, in_dual));
    return &self->landmarks;
}

void landmarks_free(struct landmarks *landmarks)
{
    struct evaluation *self = (struct evaluation *)landmarks;
    and_or_release(self->graph);
    void *const blocks[] = {landmarks->agents.items,
                            landmarks->choices.items,
                            landmarks->hired_at.items,
                            self->nodes,
                            self->accounts,
                            self->stale,
                            self->stale_words,
                            self->queue.items,
                            self->forced.items,
                            self->open.items,
                            self->ranking.items,
                            self->coalition,
                            self->members.items,
                            self->deletion.candidates.items,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}
