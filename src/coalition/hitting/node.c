/* Reductions at a node of the search for hitting sets: unit propagation, a bound from a greedy
 * solution of the dual (a packing of rows), and the removal of dominated elements. */
#include "node.h"

#include <assert.h>
#include <string.h>

enum { SIZE_CLASSES = 24, DOMINANCE_DEGREE = 3 };

bool hitting_exceeds(struct hitting_problem *problem, int64_t bound)
{
    if (bound <= problem->limit)
        return false;
    if (bound < problem->least_excess)
        problem->least_excess = bound;
    return true;
}

void hitting_choose(const struct hitting_problem *problem, struct hitting_node *node, int element)
{
    assert(set_has(node->free, element));
    set_add(node->chosen, element);
    set_remove(node->free, element);
    node->cost += problem->weights[element];
}

/* The number of a core's free members, or -1 if it is hit. */
static inline int free_members(const struct hitting_node *node, const uint64_t *core,
                               int word_count)
{
    int count = 0;
    for (int i = 0; i < word_count; i++) {
        if (core[i] & node->chosen->words[i])
            return -1;
        count += __builtin_popcountll(core[i] & node->free->words[i]);
    }
    return count;
}

static int first_free_member(const struct hitting_node *node, const uint64_t *core)
{
    int word = 0;
    while (!(core[word] & node->free->words[word]))
        word++;
    return word * 64 + __builtin_ctzll(core[word] & node->free->words[word]);
}

/* Unit propagation: a row with one free member forces it, and one with none is a conflict. */
static enum deduction filter_rows(struct hitting_problem *problem, struct hitting_node *node)
{
    enum deduction outcome = DEDUCED_NOTHING;
    int kept = 0;
    problem->work += (long)node->rows.count * problem->word_count;
    for (int i = 0; i < node->rows.count; i++) {
        struct row row = node->rows.items[i];
        row.size = free_members(node, hitting_core(problem, row.core), problem->word_count);
        if (row.size == 0)
            return DEDUCED_FAILURE;
        if (row.size > 1) {
            node->rows.items[kept++] = row;
        } else if (row.size == 1) {
            hitting_choose(problem, node, first_free_member(node, hitting_core(problem, row.core)));
            if (hitting_exceeds(problem, node->cost))
                return DEDUCED_FAILURE;
            outcome = DEDUCED_SOME;
        }
    }
    node->rows.count = kept;
    return outcome;
}

/* A core whose condition holds becomes a row. One that cannot be hit bans the last of its
 * condition. */
static enum deduction filter_waiting(struct hitting_problem *problem, struct hitting_node *node)
{
    enum deduction outcome = DEDUCED_NOTHING;
    struct set *missing = problem->common;
    int kept = 0;
    problem->work += 4L * node->waiting.count * problem->word_count;
    for (int i = 0; i < node->waiting.count; i++) {
        const int core = node->waiting.items[i];
        const int size = free_members(node, hitting_core(problem, core), problem->word_count);
        set_assign(missing, problem->conditions.items[core]);
        set_subtract(missing, node->chosen);
        if (size < 0 || !set_within(missing, node->free))
            continue;
        if (set_is_empty(missing)) {
            LIST_PUSH(node->rows, (struct row){.core = core});
            outcome = DEDUCED_SOME;
        } else if (size == 0 && set_count(missing) == 1) {
            set_subtract(node->free, missing);
            outcome = DEDUCED_SOME;
        } else {
            node->waiting.items[kept++] = core;
        }
    }
    node->waiting.count = kept;
    return outcome;
}

static int size_class(const struct row *row)
{
    return row->size < SIZE_CLASSES ? row->size : SIZE_CLASSES - 1;
}

/* A counting sort. Small rows come first, since they add most to both bounds. */
static void sort_rows(struct hitting_problem *problem, struct hitting_node *node)
{
    int next[SIZE_CLASSES + 1] = {0};
    for (int i = 0; i < node->rows.count; i++)
        next[size_class(&node->rows.items[i]) + 1]++;
    for (int i = 0; i < SIZE_CLASSES; i++)
        next[i + 1] += next[i];
    LIST_RESERVE(problem->sorted, node->rows.count);
    for (int i = 0; i < node->rows.count; i++)
        problem->sorted.items[next[size_class(&node->rows.items[i])]++] = node->rows.items[i];
    const row_list unsorted = node->rows;
    node->rows = problem->sorted;
    node->rows.count = unsorted.count;
    problem->sorted = unsorted;
}

bool hitting_propagate(struct hitting_problem *problem, struct hitting_node *node)
{
    if (hitting_exceeds(problem, node->cost))
        return false;
    for (; node->cores_seen < problem->core_count; node->cores_seen++) {
        if (problem->conditions.items[node->cores_seen])
            LIST_PUSH(node->waiting, node->cores_seen);
        else
            LIST_PUSH(node->rows, (struct row){.core = node->cores_seen});
    }
    enum deduction outcome = DEDUCED_SOME;
    while (outcome == DEDUCED_SOME) {
        outcome = filter_rows(problem, node);
        if (outcome == DEDUCED_NOTHING)
            outcome = filter_waiting(problem, node);
    }
    if (outcome == DEDUCED_FAILURE)
        return false;
    sort_rows(problem, node);
    return true;
}

static bool meets(const uint64_t *core, const struct set *set)
{
    for (int i = 0; i < set->word_count; i++)
        if (core[i] & set->words[i])
            return true;
    return false;
}

static void keep_members(struct set *set, const uint64_t *core)
{
    for (int i = 0; i < set->word_count; i++)
        set->words[i] &= core[i];
}

enum deduction hitting_pack(struct hitting_problem *problem, struct hitting_node *node)
{
    memcpy(problem->residual, problem->weights, problem->size * sizeof(int64_t));
    set_clear(problem->marked);
    problem->work += problem->size + (long)node->rows.count * problem->word_count;
    int64_t bound = node->cost;
    for (int i = 0; i < node->rows.count; i++) {
        const uint64_t *core = hitting_core(problem, node->rows.items[i].core);
        if (meets(core, problem->marked))
            continue;
        /* Each free member is charged what the poorest has left. Those left with nothing are
         * marked, since no row of theirs can add more. */
        struct set *members = problem->common;
        set_assign(members, node->free);
        keep_members(members, core);
        int64_t charge = HITTING_INFINITY;
        SET_EACH(element, members)
            charge = problem->residual[element] < charge ? problem->residual[element] : charge;
        SET_EACH(element, members) {
            problem->residual[element] -= charge;
            if (problem->residual[element] == 0)
                set_add(problem->marked, element);
        }
        bound += charge;
    }
    if (hitting_exceeds(problem, bound))
        return DEDUCED_FAILURE;
    /* What is left of a weight is a reduced cost: taking the element adds that to the bound. */
    enum deduction outcome = DEDUCED_NOTHING;
    SET_EACH(element, node->free) {
        if (hitting_exceeds(problem, bound + problem->residual[element])) {
            set_remove(node->free, element);
            outcome = DEDUCED_SOME;
        }
    }
    return outcome;
}

void hitting_index(struct hitting_problem *problem, const struct hitting_node *node)
{
    memset(problem->score, 0, problem->size * sizeof(double));
    memset(problem->degree, 0, problem->size * sizeof(int));
    LIST_RESERVE(problem->first_member, node->rows.count + 1);
    int count = 0;
    for (int i = 0; i < node->rows.count; i++) {
        const struct row *row = &node->rows.items[i];
        const uint64_t *core = hitting_core(problem, row->core);
        /* The Jeroslow-Wang score: a row counts half as much for each further member. */
        const double urgency = 1.0 / (double)(1 << size_class(row));
        problem->first_member.items[i] = count;
        LIST_RESERVE(problem->members, count + row->size);
        for (int word = 0; word < problem->word_count; word++) {
            for (uint64_t left = core[word] & node->free->words[word]; left; left &= left - 1) {
                const int element = word * 64 + __builtin_ctzll(left);
                problem->members.items[count++] = element;
                problem->score[element] += urgency;
                problem->degree[element]++;
            }
        }
    }
    problem->first_member.items[node->rows.count] = count;
    problem->members.count = count;
    problem->work += count;
}

/* Whether another element, free and not yet dominated, is in all of an element's rows. It must be
 * in no condition, as taking it could then add a row. */
static bool has_stand_in(struct hitting_problem *problem, const struct hitting_node *node,
                         const struct set *dominated, const int *cores, int element)
{
    set_assign(problem->common, node->free);
    set_subtract(problem->common, dominated);
    set_subtract(problem->common, problem->in_conditions);
    for (int i = 0; i < problem->degree[element]; i++)
        keep_members(problem->common, hitting_core(problem, cores[i]));
    SET_EACH(other, problem->common)
        if (other != element && problem->weights[other] <= problem->weights[element])
            return true;
    return false;
}

/* Only elements in few rows are tried, since the others are rarely dominated. */
bool hitting_find_dominated(struct hitting_problem *problem, const struct hitting_node *node,
                            struct set *dominated)
{
    struct {
        int count, cores[DOMINANCE_DEGREE];
    } *seen = memory_new(problem->size, sizeof(*seen));
    bool found = false;
    for (int i = 0; i < node->rows.count; i++) {
        for (int j = problem->first_member.items[i]; j < problem->first_member.items[i + 1]; j++) {
            const int element = problem->members.items[j];
            if (problem->degree[element] > DOMINANCE_DEGREE ||
                set_has(problem->in_conditional_cores, element))
                continue;
            seen[element].cores[seen[element].count++] = node->rows.items[i].core;
            if (seen[element].count == problem->degree[element] &&
                has_stand_in(problem, node, dominated, seen[element].cores, element)) {
                set_add(dominated, element);
                found = true;
            }
        }
    }
    problem->work += problem->members.count;
    free(seen);
    return found;
}
