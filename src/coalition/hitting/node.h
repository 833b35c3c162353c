/* One node of the search for hitting sets, and what can be deduced there. */
#ifndef ENTENTE_HITTING_NODE_H
#define ENTENTE_HITTING_NODE_H

#include "entente/coalition/hitting.h"

/* A core that the node has yet to hit. */
struct row {
    int core;
    int size;         /* its free members */
    float multiplier; /* Lagrangian, kept to start the next relaxation from */
};

typedef LIST(struct row) row_list;

struct hitting_node {
    struct set *chosen, *free; /* the other elements are banned */
    int64_t cost;
    row_list rows;
    int_list waiting; /* cores whose condition may yet come to hold */
    int cores_seen;
};

/* The instance, and scratch space that all nodes share. */
struct hitting_problem {
    int size, word_count;
    const int64_t *weights;
    double mean_weight;
    LIST(uint64_t) cores; /* word_count words each */
    int core_count;
    set_list conditions; /* of each core, or NULL */
    struct set *in_conditions, *in_conditional_cores;

    int64_t limit;        /* only sets that cost at most this are wanted */
    int64_t least_excess; /* the least bound for which something was cut off */
    long work;

    row_list sorted;
    struct set *marked, *common;
    int64_t *residual;
    double *score, *reduced;
    int *degree;
    int_list members, first_member; /* the free members of each row */
    LIST(float) gradient, trial;
};

enum deduction { DEDUCED_NOTHING, DEDUCED_SOME, DEDUCED_FAILURE };

static inline const uint64_t *hitting_core(const struct hitting_problem *problem, int core)
{
    return problem->cores.items + (size_t)core * problem->word_count;
}

/* Whether a bound is above the limit. If it is, the caller must cut off what it bounds. */
bool hitting_exceeds(struct hitting_problem *problem, int64_t bound);

void hitting_choose(const struct hitting_problem *problem, struct hitting_node *node, int element);

/* Drops the rows that are hit, takes the last free member of any row, and sorts the rows by size.
 * Returns false if the node has no solution. The other functions need this done. */
bool hitting_propagate(struct hitting_problem *problem, struct hitting_node *node);

/* A quick bound from rows that share no weight. Bans the elements that would overshoot it. */
enum deduction hitting_pack(struct hitting_problem *problem, struct hitting_node *node);

/* Lists the rows' members, and sets each element's degree and score. Those below need this done. */
void hitting_index(struct hitting_problem *problem, const struct hitting_node *node);

/* Adds to `dominated` elements that another, no dearer, can stand in for. Returns if there are any.
 */
bool hitting_find_dominated(struct hitting_problem *problem, const struct hitting_node *node,
                            struct set *dominated);

/* A bound near that of the linear program. Bans and takes elements by their reduced costs. */
enum deduction hitting_relax(struct hitting_problem *problem, struct hitting_node *node,
                             int iterations);

#endif
