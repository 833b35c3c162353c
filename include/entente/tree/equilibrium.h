/* Equilibria of trees. Each solver is a run, and checks its answer on the tree before it reports
 * it. A run that meets a numerical failure ends with a `failure` in its result.
 *
 * The tree must have perfect recall. A run keeps a reference to it, and takes over its classes. */
#ifndef ENTENTE_TREE_EQUILIBRIUM_H
#define ENTENTE_TREE_EQUILIBRIUM_H

#include "entente/tree/strategy_class.h"

/* What is known of the commitments in one tree. It is shared by counting. */
struct bound_cache *bound_cache_new(void);
struct bound_cache *bound_cache_keep(struct bound_cache *cache);
void bound_cache_release(struct bound_cache *cache);

/* Only the exact values are saved. */
json_t *bound_cache_save(const struct bound_cache *cache);
void bound_cache_restore(struct bound_cache *cache, const json_t *saved);

enum stackelberg_method {
    STACKELBERG_AUTO,
    STACKELBERG_BOUND,
    STACKELBERG_LP,
    STACKELBERG_MILP,
    STACKELBERG_CORRELATION,
};

struct stackelberg_options {
    int leader;
    enum stackelberg_method method;
    struct strategy_class
        *followers;    /* NULL for the exact equilibrium, which bound and lp cannot give */
    bool within_class; /* a machine need only be the best of its class */
};

/* For two players. */
struct run *stackelberg_begin(struct tree *tree, struct bound_cache *cache,
                              const struct stackelberg_options *options);

enum nash_method { NASH_LP, NASH_CFR, NASH_CFR_BR, NASH_MACHINES };

struct nash_options {
    enum nash_method method;
    double gap; /* negative for a thousandth of a typical payoff */
    long most_iterations;
    struct strategy_class *classes[2]; /* by player; either may be NULL */
};

/* For two players whose payoffs have a constant sum. */
struct run *nash_begin(struct tree *tree, const struct nash_options *options);

struct efce_options {
    double weights[TREE_MAX_PLAYERS];
    struct strategy_class *classes[TREE_MAX_PLAYERS]; /* NULL for all of a player's strategies */
    int leader;                                       /* who is bound to obey, or -1 */
    bool within_class; /* a player may deviate only as its class can */
};

/* Fails if there are too many profiles to search. */
struct run *efce_begin(struct tree *tree, const struct efce_options *options, struct error *error);

#endif
