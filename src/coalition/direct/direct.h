/* Direct methods, which find the least wages from the structure of a problem and make no checks. */
#ifndef ENTENTE_DIRECT_H
#define ENTENTE_DIRECT_H

#include "entente/coalition/oracle.h"
#include "entente/coalition/terms.h"
#include "network.h"

/* With fewer, the hitting-set search is quick on any graph, and shows more on the way. */
enum { DIRECT_LEAST_AGENTS = 65 };

struct direct;

struct direct_ops {
    const char *method; /* a phrase for the trace */

    /* Begins a search among the coalitions that have all of `in` and none of `out`. The two do not
     * meet, and stay valid until the verdict. */
    void (*begin)(struct direct *self, const struct set *in, const struct set *out);

    /* After a win, `winner` is the cheapest. A loss says that there is none. A method that
     * only relaxes the problem may give up, and its bound still holds. */
    enum verdict (*step)(struct direct *self, struct set *winner);
    void (*free)(struct direct *self);

    /* After a win, each call tells one more core of a packing and returns its amount, or 0 at
     * the end. They add up to the bound, and no agent's to more than its wage. Optional. */
    int64_t (*unpack)(struct direct *self);
};

enum direct_news { DIRECT_NOTHING, DIRECT_CORE, DIRECT_WINNER, DIRECT_SPLIT };

/* The first member of each method's state, which borrows the terms. */
struct direct {
    const struct direct_ops *ops;
    int64_t bound; /* so far, on the wages of a winner's members beyond `in` */
    long work;     /* in nanoseconds, roughly, of a method that takes turns with others */

    /* What a step that is pending has come upon. */
    enum direct_news news;
    const struct set *agents;
    const char *why;
};

static inline void direct_tell(struct direct *self, enum direct_news news, const struct set *agents,
                               const char *why)
{
    self->news = news;
    self->agents = agents;
    self->why = why;
}

/* The method that suits an oracle and takes polynomial time, or NULL. */
struct direct *direct_new(struct oracle *oracle, const struct terms *terms);

/* NULL unless the circuit is a vote. */
struct direct *knapsack_new(struct circuit *circuit, const struct terms *terms);

/* These take over the network. The second solves its dual. */
struct direct *shortest_path_new(struct arc_network network, const struct terms *terms);
struct direct *max_flow_new(struct arc_network network, const struct terms *terms);

/* Of the graph or, if that has no cycle, of its dual. */
struct direct *case_search_new(struct and_or *graph, bool in_dual, const struct terms *terms);

#endif
