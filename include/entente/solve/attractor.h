/* The positions from which a coalition can force the goal, grown backwards from it.
 *
 * Invariant: every position in the region is won. The region only grows, and it may do so further
 * when an agent is hired, so a fixpoint for a loser is a head start for its supersets.
 *
 * At a fixpoint, the barricade is the positions outside the region that have a move into it. In a
 * turn-based game, hiring anyone but their owners changes nothing: those owners are a core. */
#ifndef ENTENTE_SOLVE_ATTRACTOR_H
#define ENTENTE_SOLVE_ATTRACTOR_H

#include "entente/game/graph.h"
#include "entente/game/symbolic.h"

enum progress { PROGRESS_GROWING, PROGRESS_WON, PROGRESS_FIXED };

/* A copy of a region, which only the kind of attractor that made it can read. */
struct region {
    struct set *positions;
    dd *parts;
    int part_count;
    size_t bytes;
};

/* How far a search from the start has come. */
struct search_extent {
    int met, won; /* positions */
    int depth;    /* of the present branch */
};

struct attractor;

struct attractor_ops {
    const char *name;
    bool on_diagrams; /* then the cost of a step is hard to foresee */

    /* Starts again from the goal, for the present coalition. */
    void (*reset)(struct attractor *attractor);

    /* Grows the region a little, or not at all if the watchdog cuts in. */
    enum progress (*advance)(struct attractor *attractor);

    /* Takes note that an agent has joined the coalition. Optional, with `save` and `restore`. */
    void (*hire)(struct attractor *attractor, int agent);

    /* A fixpoint is saved, and later restored, at a cost in proportion to what changed between. */
    void (*save)(struct attractor *attractor);
    void (*restore)(struct attractor *attractor);

    /* Adds the barricade's owners to a set. Returns false if the watchdog cut in. Only for
     * turn-based reachability. */
    bool (*barricade)(struct attractor *attractor, struct set *owners);

    /* After a win that began with no seed: replaces a set by the members whom one strategy needs.
     * Optional, and only for turn-based reachability. */
    void (*support)(struct attractor *attractor, struct set *members);

    /* Treats the barricade as won, which gives up the invariant until the next reset. Optional, and
     * may be cut short like `barricade`. */
    bool (*concede)(struct attractor *attractor);

    /* The rest serves the cache and the display, and is optional too. */
    void (*copy)(const struct attractor *attractor, struct region *region);
    bool (*seed)(struct attractor *attractor, const struct region *region);
    void (*count)(const struct attractor *attractor, mpz_t positions);

    /* Gives the facts of one of the positions that the last layer added, or fails if it has no more
     * to give. `game` is the one that is being solved. */
    bool (*sample)(const struct attractor *attractor, const struct game *game, int index,
                   int_list *facts);
    struct search_extent (*extent)(const struct attractor *attractor); /* its layers are passes */

    void (*free)(struct attractor *attractor);

    /* The states of a part that are won, as a temporary. Only where there is a symbolic form. */
    dd (*diagram)(const struct attractor *attractor, int part);
};

struct attractor {
    const struct attractor_ops *ops;
    struct set *coalition;
    long *work; /* the account that is charged */
    long effort_per_work;
    bool layered; /* grow by true layers, even where another order is faster */
    int layers;   /* completed since the reset; without `layered`, these may be mere rounds */
};

/* These keep pointers to their arguments. The graph must be complete. */
struct attractor *explicit_attractor_new(const struct graph *graph, long *work);
struct attractor *symbolic_attractor_new(const struct symbolic_game *form, int agent_count,
                                         long *work);

struct attractor *minmax_attractor_new(const struct game *game, long *work);

/* Adds to the account, and to the effort of the process. Diagrams count their own effort. */
void attractor_charge(struct attractor *attractor, long work);

void attractor_reset(struct attractor *attractor, const struct set *coalition);
void attractor_hire(struct attractor *attractor, int agent);
void attractor_free(struct attractor *attractor);

#endif
