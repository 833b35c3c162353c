/* Where one side can win an objective, and how. */
#ifndef ENTENTE_LOGIC_PARITY_SOLVER_H
#define ENTENTE_LOGIC_PARITY_SOLVER_H

#include "../automata/objective.h"

/* The side is ours, or else it `spoils`: it is the other choosers, with the outcomes, and it wins
 * where someone is stuck. Only a side that spoils all by itself may have a nondeterministic
 * objective. */
struct parity_player {
    const move_order *order;
    bool spoils;
    region stuck;
    region ends;     /* dead ends that count as repeating for ever */
    bool needs_hope; /* we must choose so that some reply has an outcome in the universe */
};

/* One pass of a fixpoint: what was assumed of its priority, what came of that, and the passes
 * within. */
typedef LIST(struct pass) pass_list;

struct pass {
    region *assumed, *found; /* by place, from the component's first */
    pass_list *inner;        /* by part */
    int solved;              /* so many of the parts */
    bool is_done;
};

/* States of the objective that are strongly connected, by the edges below the highest priority of
 * the component that they are a part of. Each state has a *place*, and a component's are adjacent.
 */
struct component {
    int first, count;
    int highest;                  /* of the priorities within it; -1 if it has no cycle */
    struct set *read;             /* the targets of that priority, from the first place */
    LIST(struct component) parts; /* none if it has only one priority; edges lead to earlier ones */
};

struct parity_solver {
    const struct objective *objective;
    struct parity_player player;
    bool remembers;
    region *won;            /* by the objective's state */
    int *places, *states;   /* by state, and by place */
    struct component whole; /* above all priorities, and so solved in one pass */
    pass_list passes;
};

/* The objective must outlive it. If it `remembers`, it can give targets. */
struct parity_solver *parity_solver_new(const struct objective *objective,
                                        struct parity_player player, bool remembers);

/* Goes on from where the watchdog stopped it. The player must be the same, if made anew. */
void parity_solver_go_on(struct parity_solver *self, struct parity_player player);
void parity_solver_free(struct parity_solver *self);

/* The states that are won from the objective's start, as a temporary. It takes over the objective,
 * and if that is NULL tells the watchdog. */
region parity_solver_region(struct objective *objective, struct parity_player player);

/* Where a side steps to. Ours keeps every outcome `within`, and leaves one in `hope`. The side that
 * spoils needs an outcome `within`, or else all of them in `hope`. */
struct aim {
    region within, hope;
};

/* The aim along an edge that gets the side nearer to winning from a state that is won. */
struct aim parity_solver_aim(const struct parity_solver *self, const struct edge *edge,
                             const uint64_t *state);

/* The aim along an edge that only keeps the win. */
struct aim parity_solver_safe_aim(const struct parity_solver *self, const struct edge *edge);

/* What the others must do to defeat an aim of ours, or to achieve theirs. It has temporaries. */
struct threat parity_solver_threat(const struct parity_solver *self, struct aim aim);

#endif
