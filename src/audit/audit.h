/* The parts of an audit. They work from the game's model as it was read, and trust nothing in a
 * proof. */
#ifndef ENTENTE_AUDIT_H
#define ENTENTE_AUDIT_H

#include "entente/adjacency.h"
#include "entente/proof.h"
#include "entente/strips.h"

#define WINNER_LACKS_START "the winner's region does not have the start"
#define WINNER_CANNOT_FORCE "the winner's region has a position from which it cannot force progress"
#define CORE_LACKS_START "a core's region does not have the start"
#define CORE_CANNOT_HOLD "a core's region has a position where its agents cannot hold out"

struct audit {
    struct run run;
    struct claim claim;
    const struct strips *strips; /* NULL for an edge list */
    json_t *proof;
    const char *flaw; /* a constant, or NULL while there is none */

    int_list facts; /* the game's number of each of the proof's */
    struct set *winner;
    set_list cores;
    set_list rows; /* of the hitting set that bounds the cost */

    const struct inspector *inspector;
    void *inspection;
    int next_region; /* of the cores; -1 for the winner */
    struct rival_search *rivals;
};

/* A checker of one form of regions. Each function may set the flaw. Those that return false have
 * more to do, or were cut short by the watchdog, and are called again. A circuit has no `begin` or
 * `end`. */
struct inspector {
    void *(*begin)(struct audit *audit);
    bool (*check_winner)(struct audit *audit, const json_t *region);
    bool (*check_core)(struct audit *audit, const struct set *core, const json_t *region);
    void (*end)(void *inspection);
};

extern const struct inspector position_inspector, diagram_inspector, circuit_inspector;

/* Where the goal is met, and where a play may go on towards it. `atom` gives the truth of a fact,
 * or of the game's own goal for -1. With diagrams these are temporaries, and constants serve as
 * truth values. */
struct standing {
    dd met, safe;
};

struct standing audit_standing(const struct audit *audit, dd (*atom)(const void *context, int fact),
                               const void *context, dd *scratch);

struct adjacency audit_rules_by_owner(const struct strips *strips);

/* Looks for a set that hits every row and costs less than the winner. Returns whether it is over.
 */
bool audit_bound(struct audit *audit, double cost);

/* The same for a circuit whose proof has no cores, over all its winners. */
bool audit_program(struct audit *audit, double cost);

/* A rival must cost less than this share of the claim: sums of decimals differ in their last bits.
 */
#define AUDIT_ROUNDING (1 - 1e-13)

double audit_wages(const struct audit *audit, const struct set *coalition);
void rival_search_free(struct rival_search *search);

#endif
