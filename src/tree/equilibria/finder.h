/* A method of finding one Nash equilibrium of a tree with perfect recall, whatever its payoffs. It
 * only proposes: `profile.h` judges each candidate, and the run goes on if that refuses it. */
#ifndef ENTENTE_EQUILIBRIA_FINDER_H
#define ENTENTE_EQUILIBRIA_FINDER_H

#include "entente/base/run.h"
#include "entente/tree/tree.h"

#define FINDER_EVENTS "pivot", "point", "tick", "restart"

enum finder_news { FINDER_BUSY, FINDER_HAS_CANDIDATE, FINDER_GAVE_UP };

struct finder;

struct finder_type {
    const char *name; /* as `method=` has it */

    /* The tree must outlive it. It is to reach the gap, which is a sum over the players. */
    struct finder *(*new)(const struct tree *tree, double gap, uint64_t seed);

    /* Does a little work, and tells the run of it by `run_tell`. Each event has a `text` and the
     * `iterations`, and the `gap` where that is known. They grow rarer in a long run. A step after
     * a candidate looks for a better one. */
    enum finder_news (*step)(struct finder *self, struct run *run);

    /* After a candidate: a new array with each action's probability at its set, in exact numbers
     * that make it an equilibrium of the exact payoffs; or NULL. It may round `profile`
     * to those. Optional. */
    mpq_t *(*make_exact)(struct finder *self);

    void (*free)(struct finder *self);
};

/* The first member of each method's state. */
struct finder {
    const struct finder_type *type;
    double *profile; /* the latest candidate, for every set; at first uniform */
    long iterations; /* pivots, points of a path, or rounds */
    long work;       /* so far, in units of about a nanosecond; it is counted, and never timed */
};

/* Lemke's algorithm is for two players, and the others for any number. */
extern const struct finder_type finder_lemke, finder_logit, finder_cfr;

#endif
