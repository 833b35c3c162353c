/* Best-first branch and bound over the strategies of an AND-OR graph: the A* of section 11.5 of
 * Vanhée's thesis, with landmark cuts as a bound that is admissible.
 *
 * A case has some agents in and others out, and leaves some nodes only a part of their moves. It is
 * split at a node that must be won: by whether the owner is hired, and then by the move. That loses
 * no winner, since a winner needs only one move at each node. A node with many moves is split into
 * groups, so that one bound may dismiss a whole group. */
#include "case_search.h"

#include <assert.h>
#include <math.h>

#include "dominance.h"
#include "entente/base/guard.h"
#include "entente/base/heap.h"

enum {
    FIRST_CASE = 0,
    NO_CASE = -1,
    WORK_PER_STEP = 200000,
    WORK_PER_CASE = 200,
    MOST_SINGLE_MOVES = 8,
    OPEN_PER_TRIMMED = 8,
    MOST_TOO_DEAR = 20000000,
    MOST_CORES_TOLD = 1000,
};

struct case_search {
    struct direct direct;
    const struct and_or *graph;
    struct landmarks *landmarks;
    const int64_t *wages;
    const struct set *given; /* the agents who are in from the beginning, and cost nothing */
    struct case_observer *observer;
    struct dominance *dominance; /* if the graph allows that */

    LIST(struct search_case) cases;
    int_list too_dear; /* the agents whom trimmed cases do without */
    heap queue;        /* by the parent's bound, and among equals the latest first */
    int64_t best;      /* the wages of the best winner so far, or the ceiling */
    struct set *winner;
    bool has_winner;
    int cores_told;
    struct set *told;

    /* Of the case in hand. */
    int current;
    struct set *in, *out;
    int64_t hired, forced; /* the wages of those who are in, and of those who have to be */
    int64_t bound;
};

static void queue_case(struct case_search *self, struct search_case added)
{
    LIST_PUSH(self->cases, added);
    const int number = self->cases.count - 1;
    heap_push(&self->queue,
              (struct heap_entry){.key = self->bound, .tie = -number, .item = number});
}

static void enter_case(struct case_search *self)
{
    const struct heap_entry first = heap_pop(&self->queue);
    self->current = first.item;
    self->bound = first.key;
    self->hired = self->forced = 0;
    for (int at = self->current; at != FIRST_CASE; at = self->cases.items[at].parent) {
        const struct search_case *decision = &self->cases.items[at];
        if (decision->kind == CASE_MOVES) {
            struct span *span = landmarks_span(self->landmarks, decision->subject);
            if (decision->span.end - decision->span.first < span->end - span->first)
                *span = decision->span;
        } else if (decision->kind == CASE_TRIMMED) {
            for (int i = decision->span.first; i < decision->span.end; i++)
                set_add(self->out, self->too_dear.items[i]);
        } else {
            set_add(decision->kind == CASE_WITH ? self->in : self->out, decision->subject);
            self->hired += decision->kind == CASE_WITH ? self->wages[decision->subject] : 0;
        }
    }
    self->landmarks->work += WORK_PER_CASE;
    landmarks_begin(self->landmarks, self->in, self->out);
}

static void leave_case(struct case_search *self)
{
    const int *first = self->graph->successors.first;
    for (int at = self->current; at > FIRST_CASE; at = self->cases.items[at].parent) {
        const struct search_case *decision = &self->cases.items[at];
        if (decision->kind == CASE_MOVES)
            *landmarks_span(self->landmarks, decision->subject) = (struct span){
                .first = first[decision->subject], .end = first[decision->subject + 1]};
        else if (decision->kind == CASE_TRIMMED)
            for (int i = decision->span.first; i < decision->span.end; i++)
                set_remove(self->out, self->too_dear.items[i]);
        else
            set_remove(decision->kind == CASE_WITH ? self->in : self->out, decision->subject);
    }
    self->current = NO_CASE;
}

static void begin(struct direct *direct, const struct set *in, const struct set *out)
{
    struct case_search *self = (struct case_search *)direct;
    leave_case(self);
    DISCARD(dominance_free, self->dominance);
    self->given = in;
    set_assign(self->in, in);
    set_assign(self->out, out);
    self->cases.count = self->too_dear.count = self->queue.count = self->cores_told = 0;
    self->best = HITTING_INFINITY;
    self->has_winner = false;
    direct->bound = self->bound = 0;
    queue_case(self, (struct search_case){.parent = NO_CASE});
}

static void tell(struct case_search *self, enum direct_news news, const int_list *agents,
                 const char *why)
{
    set_clear(self->told);
    for (int i = 0; i < agents->count; i++)
        set_add(self->told, agents->items[i]);
    direct_tell(&self->direct, news, self->told, why);
}

/* A hopeless move goes with a neighbour, so that the groups leave out none. */
static void split_by_moves(struct case_search *self, int fork)
{
    const int *successors = self->graph->successors.items;
    const struct span whole = *landmarks_span(self->landmarks, fork);
    int left = 0;
    for (int edge = whole.first; edge < whole.end; edge++)
        left += landmarks_is_hopeful(self->landmarks, successors[edge]);
    assert(left > 1);
    const int size = left <= MOST_SINGLE_MOVES ? 1 : (int)sqrt(left);
    struct search_case group = {
        .parent = self->current, .kind = CASE_MOVES, .subject = fork, .span.first = whole.first};
    for (int edge = whole.first, taken = 0; left > 0; edge++) {
        if (!landmarks_is_hopeful(self->landmarks, successors[edge]))
            continue;
        if (--left > 0 && ++taken % size != 0)
            continue;
        group.span.end = left > 0 ? edge + 1 : whole.end;
        queue_case(self, group);
        group.span.first = group.span.end;
    }
}

/* Reduced-cost fixing. If it rules out enough agents, the case is evaluated again without them. */
static bool trim(struct case_search *self)
{
    const int first = self->too_dear.count;
    if (self->observer || first > MOST_TOO_DEAR)
        return false;
    const int open =
        landmarks_list_too_dear(self->landmarks, self->best - self->hired, &self->too_dear);
    if (self->too_dear.count - first <= open / OPEN_PER_TRIMMED) {
        self->too_dear.count = first;
        return false;
    }
    queue_case(self, (struct search_case){.parent = self->current,
                                          .kind = CASE_TRIMMED,
                                          .span = {.first = first, .end = self->too_dear.count}});
    return true;
}

static void split(struct case_search *self)
{
    const int fork = self->landmarks->fork;
    assert(fork >= AND_OR_SINKS);
    int owner = self->graph->owners[fork];
    const int_list agents = {.items = &owner, .count = owner < self->graph->agent_count};
    const int first = self->cases.count;
    if (self->landmarks->is_fork_hired) {
        split_by_moves(self, fork);
        tell(self, DIRECT_SPLIT, &agents, "by the move at a position that must be won");
    } else {
        struct search_case half = {.parent = self->current, .kind = CASE_WITHOUT, .subject = owner};
        queue_case(self, half);
        half.kind = CASE_WITH;
        queue_case(self, half);
        tell(self, DIRECT_SPLIT, &agents, "hired or not, at a position that must be won");
    }
    if (self->observer)
        self->observer->take_split(self->observer, self->current, self->cases.items, first,
                                   self->cases.count - first);
}

static void take_winner(struct case_search *self)
{
    const int_list *agents = &self->landmarks->agents;
    int64_t wages = 0;
    for (int i = 0; i < agents->count; i++)
        wages += set_has(self->given, agents->items[i]) ? 0 : self->wages[agents->items[i]];
    if (wages >= self->best)
        return;
    set_assign(self->winner, self->given);
    for (int i = 0; i < agents->count; i++)
        set_add(self->winner, agents->items[i]);
    self->best = wages;
    self->has_winner = true;
    direct_tell(&self->direct, DIRECT_WINNER, self->winner, "those whom one strategy needs");
}

/* Only the cores of the first case hold for every winner. */
static void take_core(struct case_search *self, const char *why)
{
    const struct landmarks *landmarks = self->landmarks;
    if (self->observer)
        self->observer->take_core(self->observer, self->current, &landmarks->agents,
                                  landmarks->amount);
    if (self->current == FIRST_CASE && self->cores_told++ < MOST_CORES_TOLD)
        tell(self, DIRECT_CORE, &landmarks->agents, why);
}

/* A proof has no way to say that one case gives way to another. */
static bool is_dominated(struct case_search *self)
{
    if (self->current == FIRST_CASE && !self->observer && !self->graph->has_cycles &&
        !self->landmarks->has_shared_owner)
        self->dominance = dominance_new(self->graph, self->wages);
    return self->dominance &&
           dominance_dismisses(self->dominance,
                               &(struct progress_report){.cases = self->cases.items,
                                                         .number = self->current,
                                                         .landmarks = self->landmarks,
                                                         .given = self->given,
                                                         .spent = self->hired + self->forced});
}

static void evaluate(struct case_search *self)
{
    const enum landmark_event event = landmarks_step(self->landmarks);
    if (event == LANDMARK_OBLIGATIONS && is_dominated(self)) {
        leave_case(self);
        return;
    }
    self->forced += event == LANDMARK_FORCED ? self->landmarks->amount : 0;
    if (event == LANDMARK_WINNER)
        take_winner(self);
    else if (event == LANDMARK_CUT)
        take_core(self, "a landmark cut");
    else if (event == LANDMARK_FORCED)
        take_core(self, "it could lose a position that must be won");
    if (self->hired + self->landmarks->bound > self->bound)
        self->bound = self->hired + self->landmarks->bound;
    if (self->bound < self->best && event == LANDMARK_END && !trim(self))
        split(self);
    if (self->bound >= self->best || event == LANDMARK_END)
        leave_case(self);
}

static int64_t least_bound(const struct case_search *self)
{
    int64_t least = self->best;
    if (self->current != NO_CASE && self->bound < least)
        least = self->bound;
    return self->queue.count > 0 && self->queue.items[0].key < least ? self->queue.items[0].key
                                                                     : least;
}

static enum verdict step(struct direct *direct, struct set *winner)
{
    struct case_search *self = (struct case_search *)direct;
    if (direct->bound >= self->best) {
        set_assign(winner, self->winner);
        return self->has_winner ? VERDICT_WINS : VERDICT_LOSES;
    }
    direct->news = DIRECT_NOTHING;
    const long enough = self->landmarks->work + WORK_PER_STEP;
    while (!direct->news && self->landmarks->work < enough && direct->bound < self->best) {
        if (self->current == NO_CASE)
            enter_case(self);
        else
            evaluate(self);
        direct->bound = least_bound(self);
    }
    direct->work = self->landmarks->work;
    return VERDICT_PENDING;
}

static void free_search(struct direct *direct)
{
    struct case_search *self = (struct case_search *)direct;
    dominance_free(self->dominance);
    landmarks_free(self->landmarks);
    void *const blocks[] = {self->cases.items, self->too_dear.items,
                            self->queue.items, self->winner,
                            self->told,        self->in,
                            self->out,         self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct direct *case_search_new(struct and_or *graph, bool in_dual, const struct terms *terms)
{
    static const struct direct_ops ops = {.method = "the cheapest strategy of all the cases",
                                          .begin = begin,
                                          .step = step,
                                          .free = free_search};
    struct case_search *self = memory_new(1, sizeof(*self));
    *self = (struct case_search){.direct.ops = &ops,
                                 .graph = graph,
                                 .wages = terms->wages,
                                 .current = NO_CASE,
                                 .winner = set_new(terms->agent_count),
                                 .told = set_new(terms->agent_count),
                                 .in = set_new(terms->agent_count),
                                 .out = set_new(terms->agent_count)};
    self->landmarks = landmarks_new(graph, in_dual, terms->wages);
    return &self->direct;
}

void case_search_observe(struct direct *direct, struct case_observer *observer, int64_t ceiling)
{
    struct case_search *self = (struct case_search *)direct;
    self->observer = observer;
    self->best = ceiling;
    self->landmarks->needs_cores = true;
}

int case_search_open_count(const struct direct *direct)
{
    return ((const struct case_search *)direct)->queue.count;
}

/* Each round begins at a random hand, since the halves of a case are neighbours and unlike. */
void case_search_deal(struct direct *direct, int hand, int hands)
{
    struct case_search *self = (struct case_search *)direct;
    struct random random = {0};
    heap all = self->queue;
    self->queue = (heap){0};
    for (int i = 0, own = 0; all.count > 0; i = (i + 1) % hands) {
        const struct heap_entry entry = heap_pop(&all);
        if (i == 0)
            own = (hand + random_below(&random, hands)) % hands;
        if (i == own)
            heap_push(&self->queue, entry);
    }
    free(all.items);
    if (hand > 0)
        leave_case(self);
    direct->bound = least_bound(self);
}

void case_search_limit(struct direct *direct, int64_t ceiling)
{
    struct case_search *self = (struct case_search *)direct;
    if (ceiling < self->best)
        self->best = ceiling;
}
