/* Direct methods, which find the least wages from the structure of a circuit and make no checks. */
#ifndef ENTENTE_DIRECT_H
#define ENTENTE_DIRECT_H

#include "entente/coalition/oracle.h"
#include "entente/coalition/terms.h"
#include "entente/game/circuit.h"

struct direct;

struct direct_ops {
    const char *method; /* a phrase for the trace */

    /* Begins a search among the coalitions that have all of `in` and none of `out`. The two do not
     * meet, and stay valid until the verdict. */
    void (*begin)(struct direct *self, const struct set *in, const struct set *out);

    /* After a win, `winner` is the cheapest. A loss says that there is none. */
    enum verdict (*step)(struct direct *self, struct set *winner);
    void (*free)(struct direct *self);

    /* After a win, each call sets `core` to one more of a packing and returns its amount, or 0 at
     * the end. They add up to the bound, and no agent's to more than its wage. Optional. */
    int64_t (*unpack)(struct direct *self);
};

/* The first member of each method's state, which borrows the terms. */
struct direct {
    const struct direct_ops *ops;
    int64_t bound;          /* so far, on the wages of a winner's members beyond `in` */
    const struct set *core; /* that the last step has come upon, or NULL */
};

/* The method that suits an oracle, or NULL. */
struct direct *direct_new(struct oracle *oracle, const struct terms *terms);

/* Each of these is NULL unless the circuit has its shape. */
struct direct *knapsack_new(struct circuit *circuit, const struct terms *terms);
struct direct *shortest_path_new(const struct circuit *circuit, const struct terms *terms);

/* This one solves the dual of the circuit. */
struct direct *max_flow_new(const struct circuit *circuit, const struct terms *terms);

#endif
