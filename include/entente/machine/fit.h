/* The search for all small machines that can play a game, or one given strategy.
 *
 * What is asked of them is a graph without cycles, in which like situations are one node. A node
 * offers actions, and each action leads by symbols to further nodes. */
#ifndef ENTENTE_MACHINE_FIT_H
#define ENTENTE_MACHINE_FIT_H

#include "entente/base/interner.h"
#include "entente/base/map.h"
#include "entente/base/random.h"
#include "entente/machine/moore.h"

/* A zeroed demand is empty. */
struct demand {
    struct moore options; /* each with its action as output, and edges to nodes */
    int_list node_ends;   /* a node's options end here, and begin where the last node's end */
    struct interner nodes;
    int symbol_count;
    int start; /* a node with one silent option */
};

/* Makes a node of the options added since the last, or finds its like. Children come first. */
int demand_close_node(struct demand *demand);
void demand_free(struct demand *demand);

enum fit_outcome { FIT_BUSY, FIT_FOUND, FIT_EXHAUSTED };

/* Machines have a silent start and at most so many other states. The demand must outlive it. */
struct fit *fit_new(const struct demand *demand, int state_limit);
size_t fit_bytes(const struct demand *demand, int state_limit);
void fit_free(struct fit *fit);

/* Goes on to the next machine, while there is `work` left. No two differ only in the numbers of
 * their states or in edges that are never taken. */
enum fit_outcome fit_next(struct fit *fit, long *work);

/* Of the machine just found: its table, and the number of its states. */
struct moore fit_machine(const struct fit *fit);
int fit_states(const struct fit *fit);

/* Adds what it plays, from each node on, to `behaviours`. Returns whether the whole is new. */
bool fit_behaves_anew(const struct fit *fit, struct interner *behaviours);

/* The decimal logarithm of the size of a new search, estimated by random descents. */
double fit_estimate(struct fit *fit, struct random *random);

/* The search for a smallest machine that plays as a tree of states does. */
struct shrink {
    struct demand demand;
    struct moore best;
    int lower_bound; /* on the acting states */
    struct fit *proof, *dive;
};

/* Each state of `tree` comes after its parent. The caller frees the result with `shrink_free`. */
struct shrink *shrink_new(const struct moore *tree);
void shrink_free(struct shrink *shrink);

/* Does a little work, and says whether the best is proven smallest. */
bool shrink_step(struct shrink *shrink);

#endif
