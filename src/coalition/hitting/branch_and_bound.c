/* Depth-first branch and bound for weighted hitting sets, with iterative deepening on the cost as
 * in IDA* (Korf, 1985): each pass has a limit, and the least bound that it cuts off is proven. A
 * node takes an element in its child, and bans it once that child is refuted.
 *
 * A new core can only remove solutions, so whatever a pass has refuted stays refuted, and the pass
 * goes on where it was. The exception is an element banned because another could stand in for it:
 * a core that contains it may undo that, and the search returns to where it was banned. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "entente/base/guard.h"
#include "word_search.h"

enum {
    WORK_PER_STEP = 50000,
    SPARSE_DEGREE = 6, /* mean rows for each element, up to which dominance is worth looking for */
    RELAXATION_PICKS = 12, /* with fewer picks left, branching is cheaper than relaxing */
    ROOT_ITERATIONS = 200,
    NODE_ITERATIONS = 10,
    BY_DOMINANCE = -1,
};

struct frame {
    struct hitting_node node;
    int branch;            /* the element that the child took, or BY_DOMINANCE */
    struct set *dominated; /* in the latter case, what the child was denied */
    bool has_branched;
};

struct hitting_search {
    struct hitting_problem problem;
    LIST(struct frame *) frames; /* those past the depth are spare */
    int depth;                   /* 0 between passes */
    int64_t bound;
    int64_t stride; /* how far the limit reaches above the bound */
    long pass_began, last_pass_work;
    struct set *dominated;
    struct word_search below; /* below the deepest node, unless it is idle */
    struct set *found;        /* by that */
};

struct hitting_search *hitting_search_new(int size, const int64_t *weights)
{
    struct hitting_search *search = memory_new(1, sizeof(*search));
    search->dominated = set_new(size);
    search->found = set_new(size);
    search->problem = (struct hitting_problem){
        .size = size,
        .word_count = search->dominated->word_count,
        .weights = weights,
        .in_conditions = set_new(size),
        .in_conditional_cores = set_new(size),
        .marked = set_new(size),
        .common = set_new(size),
        .residual = memory_new(size, sizeof(int64_t)),
        .score = memory_new(size, sizeof(double)),
        .reduced = memory_new(size, sizeof(double)),
        .degree = memory_new(size, sizeof(int)),
    };
    double total = 0;
    for (int element = 0; element < size; element++)
        total += (double)weights[element];
    search->problem.mean_weight = fmax(1, total / size);
    return search;
}

void hitting_search_free(struct hitting_search *search)
{
    for (int i = 0; i < search->frames.count; i++) {
        struct frame *frame = search->frames.items[i];
        free(frame->node.chosen);
        free(frame->node.free);
        free(frame->node.rows.items);
        free(frame->node.waiting.items);
        free(frame->dominated);
        free(frame);
    }
    struct hitting_problem *problem = &search->problem;
    set_list_clear(&problem->conditions);
    word_search_clear(&search->below);
    free(search->found);
    void *const blocks[] = {problem->in_conditions,  problem->in_conditional_cores,
                            problem->cores.items,    problem->sorted.items,
                            problem->marked,         problem->common,
                            problem->residual,       problem->score,
                            problem->reduced,        problem->degree,
                            problem->members.items,  problem->first_member.items,
                            problem->gradient.items, problem->trial.items,
                            search->frames.items,    search->dominated};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    free(search);
}

int64_t hitting_search_bound(const struct hitting_search *search)
{
    return search->bound;
}

void hitting_search_aim(struct hitting_search *search, int64_t limit)
{
    assert(search->depth == 0 && limit >= search->bound);
    search->stride = limit - search->bound;
}

void hitting_search_add(struct hitting_search *search, const struct set *core,
                        const struct set *condition)
{
    struct hitting_problem *problem = &search->problem;
    assert(core->word_count == problem->word_count);
    for (int i = 0; i < core->word_count; i++)
        LIST_PUSH(problem->cores, core->words[i]);
    problem->core_count++;
    const bool is_conditional = condition && !set_is_empty(condition);
    LIST_PUSH(problem->conditions, is_conditional ? set_copy(condition) : NULL);

    /* Dominance leaves alone the elements of conditional cores, so a new one voids all its bans. */
    const bool undoes_all = is_conditional && !(set_within(condition, problem->in_conditions) &&
                                                set_within(core, problem->in_conditional_cores));
    if (undoes_all) {
        set_unite(problem->in_conditions, condition);
        set_unite(problem->in_conditional_cores, core);
    }
    const int depth = search->depth;
    for (int level = 0; level + 1 < search->depth; level++) {
        const struct frame *frame = search->frames.items[level];
        if (frame->branch == BY_DOMINANCE && (undoes_all || (set_meets(core, frame->dominated) &&
                                                             !set_meets(core, frame->node.chosen))))
            search->depth = level + 1;
    }
    if (is_conditional || search->depth < depth)
        search->below.depth = 0;
    else if (search->below.depth > 0)
        word_search_add(&search->below, core);
}

static struct frame *push_frame(struct hitting_search *search)
{
    if (search->depth == search->frames.count) {
        struct frame *frame = memory_new(1, sizeof(*frame));
        frame->node.chosen = set_new(search->problem.size);
        frame->node.free = set_new(search->problem.size);
        frame->dominated = set_new(search->problem.size);
        LIST_PUSH(search->frames, frame);
    }
    struct frame *frame = search->frames.items[search->depth++];
    frame->has_branched = false;
    return frame;
}

static struct hitting_node *push_child(struct hitting_search *search, int branch)
{
    struct frame *frame = search->frames.items[search->depth - 1];
    const struct hitting_node *parent = &frame->node;
    struct hitting_node *child = &push_frame(search)->node;
    frame->branch = branch;
    frame->has_branched = true;
    set_assign(child->chosen, parent->chosen);
    set_assign(child->free, parent->free);
    child->cost = parent->cost;
    child->cores_seen = parent->cores_seen;
    LIST_RESERVE(child->rows, parent->rows.count);
    memcpy(child->rows.items, parent->rows.items, parent->rows.count * sizeof(struct row));
    child->rows.count = parent->rows.count;
    child->waiting.count = 0;
    for (int i = 0; i < parent->waiting.count; i++)
        LIST_PUSH(child->waiting, parent->waiting.items[i]);
    return child;
}

static void begin_pass(struct hitting_search *search)
{
    struct hitting_node *root = &push_frame(search)->node;
    set_clear(root->chosen);
    DISCARD(free, root->free);
    root->free = set_new_full(search->problem.size);
    root->cost = 0;
    root->rows.count = root->waiting.count = 0;
    root->cores_seen = 0;
    search->problem.limit = search->bound + search->stride;
    search->problem.least_excess = HITTING_INFINITY;
    search->pass_began = search->problem.work;
}

/* With finely graded weights, a pass for each cost would repeat the same work many times. The
 * stride widens until each pass is clearly harder than the last, but stays below the weight of an
 * element. */
static void end_pass(struct hitting_search *search)
{
    const long work = search->problem.work - search->pass_began;
    if (work > 4 * search->last_pass_work)
        search->stride /= 2;
    else if (work < 2 * search->last_pass_work &&
             (double)(2 * search->stride + 1) < search->problem.mean_weight)
        search->stride = 2 * search->stride + 1;
    search->last_pass_work = work;
    if (search->problem.least_excess > search->bound)
        search->bound = search->problem.least_excess;
}

/* Leaves a refuted node. A parent that branched goes on without that element; one that only banned
 * dominated elements has no other child, and is refuted too. */
static void backtrack(struct hitting_search *search)
{
    while (--search->depth > 0) {
        struct frame *parent = search->frames.items[search->depth - 1];
        if (parent->branch != BY_DOMINANCE) {
            set_remove(parent->node.free, parent->branch);
            return;
        }
    }
    end_pass(search);
}

bool hitting_is_sparse(long members, int elements)
{
    return members <= (long)SPARSE_DEGREE * elements;
}

static bool is_sparse(const struct hitting_problem *problem, const struct hitting_node *node)
{
    return hitting_is_sparse(problem->members.count, set_count(node->free));
}

/* On words, branching is faster than relaxing. Dominance is lacking there, which sparse rows need.
 */
static bool suits_words(const struct hitting_problem *problem, const struct hitting_node *node)
{
    return set_count(node->free) <= WORD_ELEMENTS && node->waiting.count == 0 &&
           !is_sparse(problem, node);
}

/* Returns whether it banned any. The bans go into a child, so that a new core can undo them; a
 * chain of such children shares one frame. */
static bool ban_dominated(struct hitting_search *search, struct frame *frame)
{
    struct hitting_problem *problem = &search->problem;
    set_clear(search->dominated);
    if (!is_sparse(problem, &frame->node) ||
        !hitting_find_dominated(problem, &frame->node, search->dominated))
        return false;
    struct frame *parent = search->depth > 1 ? search->frames.items[search->depth - 2] : NULL;
    if (parent && parent->branch == BY_DOMINANCE && !frame->has_branched) {
        set_unite(parent->dominated, search->dominated);
        set_subtract(frame->node.free, search->dominated);
    } else {
        set_assign(frame->dominated, search->dominated);
        set_subtract(push_child(search, BY_DOMINANCE)->free, search->dominated);
    }
    return true;
}

/* The element to branch on: the one with the highest score. Among sparse rows that is for its
 * weight, which soon leads to a solution. Dense ones are mostly refuted, and there a light element
 * is a poor choice, since taking it brings the limit hardly nearer. */
static int most_urgent(const struct hitting_problem *problem, const struct hitting_node *node)
{
    const bool by_weight = is_sparse(problem, node);
    int best = -1;
    double best_value = 0;
    SET_EACH(element, node->free) {
        const double weight = by_weight ? (double)problem->weights[element] + 1e-9 : 1;
        const double value = problem->score[element] / weight;
        if (value > best_value) {
            best = element;
            best_value = value;
        }
    }
    return best;
}

/* Reduces a node whose rows are propagated, by the cheapest means that achieves anything. */
static enum deduction reduce(struct hitting_search *search, struct frame *frame)
{
    struct hitting_problem *problem = &search->problem;
    struct hitting_node *node = &frame->node;
    const enum deduction packed = hitting_pack(problem, node);
    if (packed != DEDUCED_NOTHING)
        return packed;
    hitting_index(problem, node);
    if (ban_dominated(search, frame))
        return DEDUCED_SOME;
    /* The relaxation costs as much as dozens of nodes, which pays only above a large subtree. */
    const double picks_left = (double)(problem->limit - node->cost) / problem->mean_weight;
    if (picks_left < RELAXATION_PICKS || suits_words(problem, node))
        return DEDUCED_NOTHING;
    return hitting_relax(problem, node, search->depth <= 2 ? ROOT_ITERATIONS : NODE_ITERATIONS);
}

/* Works on the deepest node. Returns its chosen elements if they hit every core. A node at which
 * something is deduced stays the deepest, and is visited again. */
static const struct set *visit(struct hitting_search *search)
{
    struct hitting_problem *problem = &search->problem;
    struct frame *frame = search->frames.items[search->depth - 1];
    if (!hitting_propagate(problem, &frame->node)) {
        backtrack(search);
        return NULL;
    }
    if (frame->node.rows.count == 0)
        return frame->node.chosen;
    const enum deduction outcome = reduce(search, frame);
    if (outcome == DEDUCED_FAILURE) {
        backtrack(search);
    } else if (outcome == DEDUCED_NOTHING && suits_words(problem, &frame->node)) {
        word_search_begin(&search->below, problem, &frame->node);
    } else if (outcome == DEDUCED_NOTHING) {
        const int element = most_urgent(problem, &frame->node);
        assert(element >= 0);
        hitting_choose(problem, push_child(search, element), element);
    }
    return NULL;
}

static const struct set *search_below(struct hitting_search *search, long enough)
{
    if (word_search_run(&search->below, &search->problem, enough, search->found))
        return search->found;
    if (search->below.depth == 0)
        backtrack(search);
    return NULL;
}

const struct set *hitting_search_step(struct hitting_search *search, int64_t ceiling, long *work)
{
    struct hitting_problem *problem = &search->problem;
    if (search->bound >= ceiling)
        return NULL;
    if (search->depth == 0)
        begin_pass(search);
    if (problem->limit >= ceiling)
        problem->limit = ceiling - 1;
    const long began = problem->work;
    const struct set *found = NULL;
    while (!found && search->depth > 0 && problem->work++ - began < WORK_PER_STEP)
        found =
            search->below.depth > 0 ? search_below(search, began + WORK_PER_STEP) : visit(search);
    *work += problem->work - began;
    return found;
}
