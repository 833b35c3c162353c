/* Lawler's partition of a space of solutions, as best-first branch and bound. A part is the
 * coalitions with some agents in and others out, and a direct method finds its cheapest winner.
 * If that breaks a clause, the part is split by the first literal of the clause that holds, so no
 * coalition is in two parts, and none that keeps the clause is lost. */
#include "branching.h"

#include "entente/base/heap.h"

enum { ROOT = 0, UNSOLVED = -1 };

/* Its parent, with one more agent decided. */
struct part {
    int parent, agent;
    bool is_in;
    int winner; /* its place among the winners, or UNSOLVED */
};

struct branching {
    struct direct *direct;
    LIST(struct part) parts;
    LIST(int_list) winners;
    heap queue;   /* of the parts, by a bound on their wages; among equals, the solved come first */
    bool is_busy; /* the direct method is at work on the first of those */
    int64_t wages_in;
    struct set *in, *out, *winner;
    struct set *seen_in, *seen_out; /* as the direct method is to see the two */
};

struct branching *branching_new(struct seek *seek, struct direct *direct)
{
    if (!direct)
        return NULL;
    const int count = seek->agent_count;
    struct branching *self = memory_new(1, sizeof(*self));
    *self = (struct branching){.direct = direct,
                               .in = set_new(count),
                               .out = set_new(count),
                               .winner = set_new(count),
                               .seen_in = set_new(count),
                               .seen_out = set_new(count)};
    LIST_PUSH(self->parts, (struct part){.winner = UNSOLVED});
    heap_push(&self->queue, (struct heap_entry){.item = ROOT});
    return self;
}

void branching_free(struct branching *self)
{
    if (!self)
        return;
    self->direct->ops->free(self->direct);
    for (int i = 0; i < self->winners.count; i++)
        free(self->winners.items[i].items);
    void *const blocks[] = {self->parts.items, self->winners.items, self->queue.items,
                            self->in,          self->out,           self->winner,
                            self->seen_in,     self->seen_out,      self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

bool branching_is_at_root(const struct branching *self)
{
    return self->parts.count == 1 && self->queue.count > 0;
}

static void recall_part(const struct seek *seek, struct branching *self, int number)
{
    set_assign(self->in, seek->terms->demanded);
    set_assign(self->out, seek->terms->barred);
    for (; number != ROOT; number = self->parts.items[number].parent)
        set_add(self->parts.items[number].is_in ? self->in : self->out,
                self->parts.items[number].agent);
}

/* An agent who is barred from the primal problem is as good as blocked, and one who is demanded
 * there cannot be. */
static void begin_solving(const struct seek *seek, struct branching *self)
{
    const struct oracle *oracle = seek->oracle;
    set_assign(self->seen_in, self->in);
    set_assign(self->seen_out, self->out);
    if (oracle->is_dual) {
        set_unite(self->seen_in, oracle->barred);
        set_subtract(self->seen_in, oracle->demanded);
        set_unite(self->seen_out, oracle->demanded);
        set_subtract(self->seen_out, oracle->barred);
    }
    self->direct->ops->begin(self->direct, self->seen_in, self->seen_out);
    self->is_busy = true;
    self->wages_in = terms_wages(seek->terms, self->in);
}

/* Turns what the method has found into a coalition of the part. */
static void translate_winner(struct branching *self)
{
    set_subtract(self->winner, self->seen_in);
    set_unite(self->winner, self->in);
}

/* A core of a part need not hold outside it. */
static void pass_on_news(struct seek *seek, struct branching *self, int number)
{
    const struct direct *direct = self->direct;
    if (direct->news == DIRECT_WINNER) {
        set_assign(self->winner, direct->agents);
        translate_winner(self);
        if (terms_wages(seek->terms, self->winner) < seek_ceiling(seek) &&
            !seek_broken_clause(seek, self->winner))
            seek_take_found(seek, self->winner, direct->why);
    } else if (direct->news && number == ROOT) {
        seek_emit(seek, direct->news == DIRECT_CORE ? "core" : "split", direct->agents,
                  direct->why);
    }
}

/* Returns false if the method has given up. */
static bool solve(struct seek *seek, struct branching *self, int number)
{
    struct direct *direct = self->direct;
    if (!self->is_busy) {
        recall_part(seek, self, number);
        begin_solving(seek, self);
    }
    const enum verdict verdict = direct->ops->step(direct, self->winner);
    if (verdict == VERDICT_GAVE_UP)
        return false;
    if (verdict == VERDICT_PENDING) {
        const int64_t bound = self->wages_in + direct->bound;
        pass_on_news(seek, self, number);
        if (number == ROOT)
            seek_raise_bound(seek, bound < HITTING_INFINITY ? bound : HITTING_INFINITY);
        /* A part that proves far dearer than it seemed waits, and is seldom begun again. */
        const int64_t key = self->queue.items[0].key;
        if (number != ROOT && bound > key + key / 4 && bound < HITTING_INFINITY) {
            self->is_busy = false;
            heap_pop(&self->queue);
            heap_push(&self->queue, (struct heap_entry){.key = bound, .tie = 1, .item = number});
        }
        return true;
    }
    self->is_busy = false;
    heap_pop(&self->queue);
    if (verdict == VERDICT_LOSES && number == ROOT && !seek->cube)
        knowledge_add_core(seek->knowledge, seek->terms->barred);
    if (verdict == VERDICT_LOSES)
        return true;
    translate_winner(self);
    LIST_PUSH(self->winners, (int_list){0});
    SET_EACH(agent, self->winner)
        LIST_PUSH(self->winners.items[self->winners.count - 1], agent);
    self->parts.items[number].winner = self->winners.count - 1;
    heap_push(&self->queue,
              (struct heap_entry){.key = terms_wages(seek->terms, self->winner), .item = number});
    return true;
}

/* Queues the part in which a literal holds, and returns the one in which it does not. */
static int split_off(struct branching *self, int parent, int agent, bool is_in, int64_t bound)
{
    LIST_PUSH(self->parts, (struct part){parent, agent, is_in, UNSOLVED});
    heap_push(&self->queue,
              (struct heap_entry){.key = bound, .tie = 1, .item = self->parts.count - 1});
    LIST_PUSH(self->parts, (struct part){parent, agent, !is_in, UNSOLVED});
    return self->parts.count - 1;
}

static void split(const struct seek *seek, struct branching *self, const struct clause *clause)
{
    const struct heap_entry whole = heap_pop(&self->queue);
    recall_part(seek, self, whole.item);
    int rest = whole.item;
    SET_EACH(agent, clause->members)
        if (!set_has(self->in, agent))
            rest = split_off(self, rest, agent, false, whole.key);
    SET_EACH(agent, clause->core)
        if (!set_has(self->out, agent))
            rest = split_off(self, rest, agent, true, whole.key);
}

bool branching_step(struct seek *seek, struct branching *self)
{
    if (self->queue.count == 0) {
        seek_raise_bound(seek, HITTING_INFINITY);
        return true;
    }
    const struct heap_entry first = self->queue.items[0];
    const int solution = self->parts.items[first.item].winner;
    if (solution == UNSOLVED) {
        seek_raise_bound(seek, first.key);
        return solve(seek, self, first.item);
    }
    set_clear(self->winner);
    for (int i = 0; i < self->winners.items[solution].count; i++)
        set_add(self->winner, self->winners.items[solution].items[i]);
    const struct clause *broken = seek_broken_clause(seek, self->winner);
    if (broken)
        split(seek, self, broken);
    else
        seek_take_found(seek, self->winner, self->direct->ops->method);
    seek_raise_bound(seek, first.key);
    return true;
}
