/* Branch and bound on rows of one word, with the same deductions as in node.c: unit propagation,
 * a greedy packing, and bans by reduced cost. Rows are never sorted. Each pass over them drops some
 * and finds the smallest of the rest. */
#include "word_search.h"

#include <assert.h>
#include <string.h>

enum { SCORED_SIZES = 5, WORK_PER_NODE = 60 };

static inline uint64_t only(int element)
{
    return UINT64_C(1) << element;
}

static uint64_t compress(const struct word_search *self, const uint64_t *words)
{
    uint64_t row = 0;
    for (int i = 0; i < self->count; i++)
        row |= (words[self->elements[i] >> 6] >> (self->elements[i] & 63) & 1) << i;
    return row;
}

void word_search_begin(struct word_search *self, struct hitting_problem *problem,
                       const struct hitting_node *root)
{
    assert(root->waiting.count == 0);
    self->root = root;
    self->passes = fastest_row_passes();
    self->count = 0;
    SET_EACH(element, root->free) {
        assert(self->count < WORD_ELEMENTS);
        int place = self->count++;
        for (; place > 0 && self->weights[place - 1] > problem->weights[element]; place--) {
            self->elements[place] = self->elements[place - 1];
            self->weights[place] = self->weights[place - 1];
        }
        self->elements[place] = element;
        self->weights[place] = problem->weights[element];
    }
    assert(self->count > 0);
    struct word_frame *frame = &self->frames[0];
    frame->chosen = 0;
    frame->free = ~UINT64_C(0) >> (WORD_ELEMENTS - self->count);
    frame->cost = root->cost;
    frame->rows.count = 0;
    for (int i = 0; i < root->rows.count; i++)
        LIST_PUSH(frame->rows, compress(self, hitting_core(problem, root->rows.items[i].core)));
    problem->work += (long)root->rows.count * self->count / 4;
    self->depth = 1;
}

void word_search_clear(struct word_search *self)
{
    for (int i = 0; i < COUNT_OF(self->frames); i++)
        free(self->frames[i].rows.items);
    free(self->scratch.items);
}

void word_search_add(struct word_search *self, const struct set *core)
{
    if (set_meets(core, self->root->chosen))
        return;
    const uint64_t row = compress(self, core->words);
    for (int level = 0; level < self->depth && !(row & self->frames[level].chosen); level++)
        LIST_PUSH(self->frames[level].rows, row);
}

static void choose(const struct word_search *self, struct word_frame *frame, uint64_t element)
{
    frame->chosen |= element;
    frame->free &= ~element;
    frame->cost += self->weights[__builtin_ctzll(element)];
}

/* As hitting_pack, from the smallest row on. */
static enum deduction pack(struct word_search *self, struct hitting_problem *problem,
                           struct word_frame *frame, struct remainder left)
{
    int64_t residual[WORD_ELEMENTS];
    memcpy(residual, self->weights, sizeof(residual));
    int64_t bound = frame->cost;
    for (const uint64_t *rows = frame->rows.items; left.count > 0; rows = self->scratch.items) {
        int64_t charge = HITTING_INFINITY;
        for (uint64_t rest = left.smallest; rest; rest &= rest - 1) {
            const int64_t own = residual[__builtin_ctzll(rest)];
            charge = own < charge ? own : charge;
        }
        bound += charge;
        if (hitting_exceeds(problem, bound))
            return DEDUCED_FAILURE;
        uint64_t spent = 0;
        for (uint64_t rest = left.smallest; rest; rest &= rest - 1) {
            const int element = __builtin_ctzll(rest);
            residual[element] -= charge;
            spent |= (uint64_t)(residual[element] == 0) << element;
        }
        problem->work += left.count / 4;
        left = self->passes->filter(self->scratch.items, rows, left.count, spent, frame->free);
    }
    const int64_t slack = problem->limit - bound;
    uint64_t banned = 0;
    int64_t least = HITTING_INFINITY;
    for (uint64_t rest = frame->free; rest; rest &= ~only(63 - __builtin_clzll(rest))) {
        const int element = 63 - __builtin_clzll(rest);
        if (self->weights[element] <= slack)
            break;
        const bool is_dear = residual[element] > slack;
        banned |= (uint64_t)is_dear << element;
        least = is_dear && residual[element] < least ? residual[element] : least;
    }
    if (!banned)
        return DEDUCED_NOTHING;
    hitting_exceeds(problem, bound + least);
    frame->free &= ~banned;
    return DEDUCED_SOME;
}

/* The same where all weights are equal, so that the packing is of disjoint rows. */
static enum deduction pack_disjoint(struct word_search *self, struct hitting_problem *problem,
                                    struct word_frame *frame, struct remainder left)
{
    const int64_t weight = self->weights[0];
    int64_t bound = frame->cost;
    uint64_t spent = 0;
    for (const uint64_t *rows = frame->rows.items; left.count > 0; rows = self->scratch.items) {
        bound += weight;
        if (hitting_exceeds(problem, bound))
            return DEDUCED_FAILURE;
        spent |= left.smallest;
        problem->work += left.count / 4;
        left = self->passes->filter(self->scratch.items, rows, left.count, spent, frame->free);
    }
    if (frame->free == spent || !hitting_exceeds(problem, bound + weight))
        return DEDUCED_NOTHING;
    frame->free = spent;
    return DEDUCED_SOME;
}

/* The element with the highest Jeroslow-Wang score, to which only small rows add much. Among equals
 * it is the heaviest, but one that costs nothing comes before all. */
static uint64_t most_urgent(struct word_search *self, const struct word_frame *frame,
                            int least_size)
{
    uint16_t scores[WORD_ELEMENTS];
    uint64_t scored = self->passes->score(scores, frame->rows.items, frame->rows.count,
                                          least_size + SCORED_SIZES, self->scratch.items);
    if (self->weights[__builtin_ctzll(scored)] == 0)
        return scored & -scored;
    uint64_t best = 0;
    for (; scored; scored &= scored - 1) {
        const uint64_t key =
            (uint64_t)scores[__builtin_ctzll(scored)] * WORD_ELEMENTS + __builtin_ctzll(scored);
        best = key > best ? key : best;
    }
    return only((int)(best % WORD_ELEMENTS));
}

/* Deduces what it can at a frame, whose rows are taken from those of `source`. Returns false if it
 * has no solution, and else gives its smallest row. */
static bool reduce(struct word_search *self, struct hitting_problem *problem,
                   struct word_frame *frame, const struct word_frame *source, uint64_t *smallest)
{
    const bool is_uniform = self->weights[0] == self->weights[self->count - 1];
    LIST_RESERVE(frame->rows, source->rows.count);
    LIST_RESERVE(self->scratch, source->rows.count);
    for (; !hitting_exceeds(problem, frame->cost); source = frame) {
        problem->work += WORK_PER_NODE + source->rows.count / 2;
        const struct remainder left = self->passes->filter(
            frame->rows.items, source->rows.items, source->rows.count, frame->chosen, frame->free);
        frame->rows.count = left.count;
        *smallest = left.smallest;
        if (left.count == 0 || left.smallest == 0)
            return left.count == 0;
        if (!(left.smallest & (left.smallest - 1))) {
            choose(self, frame, left.smallest);
            continue;
        }
        const enum deduction outcome =
            (is_uniform ? pack_disjoint : pack)(self, problem, frame, left);
        if (outcome != DEDUCED_SOME)
            return outcome == DEDUCED_NOTHING;
    }
    return false;
}

/* A parent goes on without the element that its child took. If that cost nothing, it is refuted. */
static void backtrack(struct word_search *self)
{
    while (--self->depth > 0) {
        struct word_frame *parent = &self->frames[self->depth - 1];
        parent->free &= ~parent->branch;
        if (self->weights[__builtin_ctzll(parent->branch)] > 0)
            return;
    }
}

static void expand(const struct word_search *self, uint64_t chosen, struct set *found)
{
    set_assign(found, self->root->chosen);
    for (; chosen; chosen &= chosen - 1)
        set_add(found, self->elements[__builtin_ctzll(chosen)]);
}

bool word_search_run(struct word_search *self, struct hitting_problem *problem, long enough,
                     struct set *found)
{
    /* A new child reads its parent's rows, so the search does not pause before it has. */
    for (bool is_new = false; self->depth > 0 && (is_new || problem->work < enough);) {
        struct word_frame *frame = &self->frames[self->depth - 1];
        uint64_t smallest = 0;
        is_new = reduce(self, problem, frame, is_new ? frame - 1 : frame, &smallest);
        if (!is_new) {
            backtrack(self);
            continue;
        }
        if (frame->rows.count == 0) {
            expand(self, frame->chosen, found);
            return true;
        }
        frame->branch = most_urgent(self, frame, __builtin_popcountll(smallest));
        struct word_frame *child = &self->frames[self->depth++];
        child->chosen = frame->chosen;
        child->free = frame->free;
        child->cost = frame->cost;
        choose(self, child, frame->branch);
    }
    return false;
}
