/* What the methods of seeking share. A method proposes coalitions and raises the lower bound. The
 * search around it asks the oracle, keeps the knowledge and the best winner, and reports. */
#ifndef ENTENTE_SEEKER_H
#define ENTENTE_SEEKER_H

#include "entente/cover.h"
#include "entente/seek.h"

struct seek;

struct seeker {
    const char *name;
    bool needs_family;
    void *(*new)(struct seek *seek);

    /* Called whenever no question is open. It asks at most one. */
    void (*step)(struct seek *seek, void *state);
    void (*free)(void *state);
};

extern const struct seeker seeker_auto, seeker_hitting, seeker_coalition, seeker_position;

struct seek {
    struct run run;
    struct oracle *oracle;
    struct knowledge *knowledge;
    int agent_count;
    int64_t *wages;
    uint64_t seed;

    const struct seeker *seeker;
    void *state; /* the seeker's, from the first step on */

    struct set *best;     /* NULL until a winner is known */
    int64_t lower, upper; /* on the least cost; COVER_INFINITY if nobody wins */
    long checks;

    struct set *asked;
    struct question question; /* open if it has a coalition */
    const char *why;

    struct set *loser; /* being grown to a maximal one, or NULL */
    int next_recruit;
};

/* Has a coalition checked. If it loses, it is grown to a maximal loser before the seeker's next
 * step, unless the oracle has done as much. `why` is a constant phrase for the trace. */
void seek_ask(struct seek *seek, const struct question *question, const char *why);

void seek_raise_bound(struct seek *seek, int64_t bound);
int64_t seek_cost(const struct seek *seek, const struct set *coalition);

/* Takes one step of the oracle's work on the winning family, and learns from it. */
enum family_state seek_work_family(struct seek *seek, dd *winners);

/* Events. Each holds the bounds as they are when it is emitted. */
extern const char *const seek_event_kinds[];
void seek_emit(struct seek *seek, const char *kind, const struct set *agents, const char *why);
void seek_emit_check(struct seek *seek, const struct answer *answer);
void seek_set_scene(const struct run *run, json_t *scene);
void seek_describe(const struct run *run, const struct event *recorded, json_t *fields);

/* A cost as results show it: null for infinity. */
json_t *seek_cost_value(int64_t cost);

#endif
