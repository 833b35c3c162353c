/* The state of a search within a budget. Prices of fixes are in grains, and the costs of attacks in
 * the attackers' units. A *level* is such a cost, which a fix *beats* if no attack is left at it.
 */
#ifndef ENTENTE_BUDGET_STAIRCASE_H
#define ENTENTE_BUDGET_STAIRCASE_H

#include "attacker.h"

/* Every attack costs more than this. */
#define LOWEST_LEVEL (-HITTING_INFINITY)

/* A fix with the cheapest attack that it leaves. */
struct point {
    struct set *fix;
    int64_t price;
    struct attack attack;
    int tried; /* the last of its free members that it was tried without, or -1 */
};

/* A fix that has all of the condition and none of the core does not beat the level. */
struct cut {
    int64_t level;
    struct set *condition, *core;
};

/* A hitting set has been given those of the first `count` cuts that are at most at `level`. */
struct progress_of_cuts {
    int count;
    int64_t level;
};

enum source { SOURCE_NOTHING, SOURCE_EXACT, SOURCE_WIDER, SOURCE_GUESS, SOURCE_FEWER };

struct staircase {
    struct run run;
    struct attacker *attacker;
    const struct names *fixables;
    struct terms *prices;
    double budget;
    int64_t ceiling; /* the least price beyond the budget */

    struct point baseline;    /* of the empty fix, which is NULL until its attack is known */
    LIST(struct point) front; /* allowed fixes, along which both price and attack rise */
    int64_t lower;            /* no cheaper fix does better than the front */
    LIST(struct cut) cuts;
    int given_cuts; /* the first, which come with the problem */

    struct hitting_search *exact;
    int64_t exact_ceiling; /* the last by which it has pruned */
    struct local_search *local;
    bool is_local_stuck;
    struct progress_of_cuts exact_cuts, local_cuts;
    long exact_work, local_work;

    struct point trial; /* its fix is NULL unless the attacker is at work on it */
    int64_t to_beat;    /* the level up to which any attack on it will do */
    enum source source;
    long trials;
};

void point_clear(struct point *point);

/* Adds a cut, with copies of the sets. */
void staircase_add_cut(struct staircase *self, int64_t level, const struct set *condition,
                       const struct set *core);

/* The cuts that hold at every level: for those whom the requirements demand or bar; for a fix that
 * they do not allow; and for the members of a vote who are better fixes than others. */
void staircase_cut_fixed(struct staircase *self);
void staircase_cut_disallowed(struct staircase *self, const struct set *fix);
void staircase_cut_dominated(struct staircase *self, const struct circuit *circuit);

/* As results show it. */
json_t *staircase_price(const struct staircase *self, int64_t grains);

/* The parts of its run. An event has a point, or else for a bound the level that it is about. */
extern const char *const staircase_event_kinds[];
void staircase_emit(struct staircase *self, const char *kind, const struct point *point);
void staircase_emit_bound(struct staircase *self, int64_t level);
void staircase_describe(const struct run *run, const struct event *recorded, json_t *fields);
void staircase_set_scene(const struct run *run, json_t *scene);
void staircase_report(const struct run *run, json_t *result);
void staircase_save(const struct run *run, json_t *saved);
bool staircase_restore(struct run *run, const json_t *saved);

#endif
