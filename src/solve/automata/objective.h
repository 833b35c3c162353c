/* What a play must do, as a parity automaton whose guards are regions. It reads a state as the play
 * leaves it. A play is won if the highest priority that comes again and again is even. */
#ifndef ENTENTE_AUTOMATA_OBJECTIVE_H
#define ENTENTE_AUTOMATA_OBJECTIVE_H

#include "entente/game/sentence.h"
#include "entente/game/space.h"

enum { OBJECTIVE_MAX_STATES = 4096 };

/* Targets that end the play at once, with no further step. */
enum { TARGET_WON = -1, TARGET_LOST = -2 };

struct edge {
    region guard;
    int source, target, priority;
    bool awaits;    /* fairness: a play that takes only such edges from some point on is unfair */
    bool is_silent; /* its target reads the same state again; no cycle has only such edges */
};

/* State 0 is the start. */
struct objective {
    struct space *space;
    region universe;
    int_list first; /* a state's edges are from its own `first` up to the next state's */
    LIST(struct edge) edges;
    int hope_priority; /* below those of all the edges, if some await fairness */
};

#define OBJECTIVE_EDGES(edge, objective, state)                                                    \
    for (const struct edge *edge = (objective)->edges.items + (objective)->first.items[state];     \
         (edge) < (objective)->edges.items + (objective)->first.items[(state) + 1]; (edge)++)

struct objective *objective_new(struct space *space, region universe);
void objective_free(struct objective *self);

/* Building: a state's edges, and then its end. Like edges become one. */
void objective_add_edge(struct objective *self, region guard, int target, int priority);
void objective_end_state(struct objective *self);

static inline int objective_state_count(const struct objective *objective)
{
    return objective->first.count - 1;
}

/* Where the formulas of states within a formula of paths hold. */
struct reading {
    struct space *space;
    region universe;
    const struct sentence *sentence;
    const region *values; /* by clause */
};

/* Those that return an objective take over the one that they are given, and pass on NULL, which
 * means that it would be too large or that the watchdog has stopped them. */

/* A nondeterministic one, with the priorities 1 and 2. */
struct objective *objective_of_path(const struct reading *reading, int clause, bool negated);

/* From that, one with exactly one edge for each state of the universe. */
struct objective *objective_determinize(struct objective *buchi);

/* The opposite of a deterministic one. */
struct objective *objective_negate(struct objective *self);

struct fairness {
    region *constraints;
    int count;

    /* If it is known where fairness alone decides a play, an objective need not find that out again
     * after its own end. Its plays then stop short of a fair loop, so they are not fit to be shown.
     */
    bool is_settled;
    region decided;
};

/* One that an unfair play wins, if fairness is `assumed`, and else loses. */
struct objective *objective_with_fairness(struct objective *self, const struct fairness *fairness,
                                          bool assumed);

/* The same, but a play that has won goes on, in a state of its own, until one of the `ends`. */
struct objective *objective_going_on(struct objective *self, region ends);

/* The same as when fairness is assumed, and simplified; but our side must always leave the play a
 * way to be fair. */
struct objective *objective_keeping_fairness(struct objective *self,
                                             const struct fairness *fairness);

/* Makes the priorities as few as they can be. */
struct objective *objective_simplify(struct objective *self);

/* The edge of a deterministic one for a state of the model, after any silent ones; or NULL outside
 * the universe. */
const struct edge *objective_follow(const struct objective *self, int from, const uint64_t *state);

/* A new array of each edge's target. */
int *objective_targets(const struct objective *self);

extern const char OBJECTIVE_TOO_LARGE[];

#endif
