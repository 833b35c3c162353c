/* The parts of an audit. They work from the game's model as it was read, and trust nothing in a
 * proof. */
#ifndef ENTENTE_AUDIT_H
#define ENTENTE_AUDIT_H

#include "entente/base/adjacency.h"
#include "entente/coalition/proof.h"
#include "entente/game/strips.h"
#include "entente/lp.h"

#define WINNER_LACKS_START "the winner's region does not have the start"
#define WINNER_CANNOT_FORCE "the winner's region has a position from which it cannot force progress"
#define CORE_LACKS_START "a core's region does not have the start"
#define CORE_CANNOT_HOLD "a core's region has a position where its agents cannot hold out"

/* A cost, in whole units of the audit's own. */
__extension__ typedef __int128 amount;

#define AMOUNT_INFINITY ((amount)1 << 120)

struct audit {
    struct run run;
    struct claim claim;
    const struct strips *strips; /* NULL for an edge list */
    json_t *proof;
    const char *flaw; /* a constant, or NULL while there is none */

    amount *wages;  /* NULL if they have too many digits; once it has begun, 0 unless one is open */
    amount cost;    /* of the answer, beyond those who are demanded */
    int_list facts; /* the game's number of each of the proof's */
    struct set *answer;  /* the coalition or the block, or NULL */
    struct set *players; /* of the region in hand */
    set_list cores;
    set_list rows; /* of the hitting set that bounds the cost */

    const struct inspector *inspector;
    void *inspection;
    int next_region; /* of the cores; -1 for the answer */
    struct rival_search *rivals;
    struct case_checker *cases;
    int case_cores; /* that have been checked */
};

/* A checker of one form of regions. Each function may set the flaw. Those that return false have
 * more to do, or were cut short by the watchdog, and are called again. A circuit has no `begin` or
 * `end`. */
struct inspector {
    void *(*begin)(struct audit *audit);
    bool (*check_winner)(struct audit *audit, const struct set *players, const json_t *region);
    bool (*check_loser)(struct audit *audit, const struct set *players, const json_t *region);
    bool (*check_bound)(struct audit *audit, amount cost); /* that no answer is cheaper */
    void (*end)(void *inspection);
};

extern const struct inspector position_inspector, diagram_inspector, circuit_inspector,
    model_inspector;

/* Whether an agent plays for the goal, and whether a move may be made. */
static inline bool audit_is_member(const struct audit *audit, const struct set *players, int agent)
{
    return audit->claim.of_moves || set_has(players, agent);
}

static inline bool audit_permits(const struct audit *audit, const struct set *players, int label)
{
    return !audit->claim.of_moves || set_has(players, label);
}

/* Where the goal is met, and where a play may go on towards it. `atom` gives the truth of a fact,
 * or of the game's own goal for -1. With diagrams these are temporaries, and constants serve as
 * truth values. */
struct goal_status {
    dd met, safe;
};

struct goal_status audit_goal_status(const struct audit *audit,
                                     dd (*atom)(const void *context, int fact), const void *context,
                                     dd *scratch);

struct adjacency audit_rules_by_owner(const struct strips *strips);

/* New sets: those who play for the goal under every allowed answer, and under some. */
struct set *audit_fewest_players(const struct audit *audit);
struct set *audit_most_players(const struct audit *audit);

/* Looks for a set that hits every row and costs less. Returns whether it is over. */
bool audit_bound(struct audit *audit, amount cost);

/* The same by the proof's cases, for the agents of a game that is given as its graph. */
bool audit_cases(struct audit *audit);
void case_checker_free(struct case_checker *self);

/* Whether the proof leaves the bound to a programme over all of a circuit's winners. */
bool audit_is_by_program(const struct audit *audit);

/* A 0-1 programme without costs, whose first columns are the agents. */
struct program {
    struct lp *(*build)(const struct audit *audit);

    /* An exact test of a solution; NULL if rounding one to whole numbers is always safe. */
    bool (*accepts)(const struct audit *audit, const struct set *agents);
};

/* Sets the flaw if a solution costs less. Returns whether it is over. */
bool audit_find_rival(struct audit *audit, const struct program *program, amount cost,
                      const char *flaw);

/* Adds a row that only this set of agents breaks. */
void audit_exclude(struct lp *lp, const struct set *agents);

amount audit_wages(const struct audit *audit, const struct set *coalition);
void rival_search_free(struct rival_search *search);

#endif
