/* The search for all small machines that can play a game, or one given strategy.
 *
 * Their specification is a graph without cycles, in which like situations are one node. A node
 * offers actions, and each action leads by symbols to further nodes. */
#ifndef ENTENTE_MACHINE_SEARCH_H
#define ENTENTE_MACHINE_SEARCH_H

#include "entente/base/interner.h"
#include "entente/base/random.h"
#include "entente/machine/moore.h"

/* A zeroed specification is empty. */
struct machine_spec {
    struct moore options; /* each with its action as output, and edges to nodes */
    int_list node_ends;   /* a node's options end here, and begin where the last node's end */
    struct interner nodes;
    int symbol_count;
    int start; /* a node with one silent option */
};

/* Makes a node of the options added since the last, or finds its like. Children come first. */
int machine_spec_close_node(struct machine_spec *spec);
void machine_spec_free(struct machine_spec *spec);

enum machine_search_outcome { MACHINE_SEARCH_BUSY, MACHINE_SEARCH_FOUND, MACHINE_SEARCH_EXHAUSTED };

/* Machines have a silent start and at most so many other states. `spec` must outlive it. */
struct machine_search *machine_search_new(const struct machine_spec *spec, int state_limit);
size_t machine_search_bytes(const struct machine_spec *spec, int state_limit);
void machine_search_free(struct machine_search *self);

/* Goes on to the next machine, while there is `work` left. No two differ only in the numbers of
 * their states or in edges that are never taken. */
enum machine_search_outcome machine_search_next(struct machine_search *self, long *work);

/* Of the machine just found: its table, and the number of its states. */
struct moore machine_search_table(const struct machine_search *self);
int machine_search_states(const struct machine_search *self);

/* Adds what it plays, from each node on, to `behaviours`. Returns whether the whole is new. */
bool machine_search_add_behaviour(const struct machine_search *self, struct interner *behaviours);

/* The decimal logarithm of the size of a new search, estimated by random descents. */
double machine_search_estimate(struct machine_search *self, struct random *random);

/* The search for a smallest machine that plays as a tree of states does. */
struct smallest_machine {
    struct machine_spec spec;
    struct moore best;
    int lower_bound;                                /* on the acting states */
    struct machine_search *from_below, *from_above; /* at that bound, and just under the best */
};

/* Each state of `tree` comes after its parent. The caller frees the result with
 * `smallest_machine_free`. */
struct smallest_machine *smallest_machine_new(const struct moore *tree);
void smallest_machine_free(struct smallest_machine *self);

/* Does a little work, and says whether the best is proven smallest. */
bool smallest_machine_step(struct smallest_machine *self);

#endif
