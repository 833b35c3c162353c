/* A small random coalition problem of each kind, loaded into a bench's session, with its winners.
 * The agents are a0, a1 and so on, and sets of them are bit masks. */
#ifndef ENTENTE_SAMPLE_H
#define ENTENTE_SAMPLE_H

#include "bench.h"

enum { MOST = 8, SETS = 1 << MOST, NODES = 8, IDLERS = 70, NONE = 1000000 };
enum kind { STRIPS, NETWORK, LARGE_NETWORK, OWNED, CIRCUIT, NEGATED, VOTE, SIMULTANEOUS, KINDS };

struct sample {
    struct bench bench;
    enum kind kind;
    int count;
    bool wins[SETS];
    int prices[MOST];
    unsigned ends[NODES]; /* of a graph, whose play goes from node 0 to the last */
    int owners[NODES];
};

/* Each agent's price is its wage too. The caller frees the bench. */
void sample_begin(struct sample *self, uint64_t seed, enum kind kind);
int sample_price(const struct sample *self, unsigned set);

static inline int below(struct sample *self, int bound)
{
    return random_below(&self->bench.random, bound);
}

#endif
