/* The search for a cheapest winning coalition, and the enumeration of all winners, over any oracle.
 */
#ifndef ENTENTE_COALITION_SEEK_H
#define ENTENTE_COALITION_SEEK_H

#include "entente/base/run.h"
#include "entente/coalition/oracle.h"
#include "entente/coalition/terms.h"
#include "entente/solve/knowledge.h"

/* Of section 11.5. The relaxation is the oracle's business. */
enum heuristic {
    HEURISTIC_NONE,
    HEURISTIC_PATH,
    HEURISTIC_RELAXATION,
    HEURISTIC_WINNERS,
    HEURISTIC_COUPLING
};

enum { SEEK_MOST_SHARDS = 4096 };

struct seek_options {
    const char *method;
    struct terms *terms; /* NULL for a wage of one each; the run takes a reference */
    uint64_t seed;
    enum heuristic heuristic;
    double gap;         /* how much dearer than the cheapest the answer may be */
    int top;            /* how many of the cheapest minimal answers to rank, or 0 */
    bool without;       /* find the best answer without each member of the first */
    bool shuffled;      /* take agents in random order */
    bool lazy;          /* grow losers only as far as candidates need, as in section 11.9 */
    bool single;        /* first test for a single minimal winner, by Proposition 17 */
    bool timing;        /* measure the share of the oracle, which is not the same in every run */
    bool own_knowledge; /* nobody else will save the knowledge */

    bool may_fork;          /* it uses the workers that `run_finish` allows */
    long solo_work;         /* after which it is divided, for workers or into a shard */
    int shard, shard_count; /* from 0; with a count above 1, the bound is only the shard's */
};

/* The names of the methods and of the heuristics, each followed by NULL. */
const char *seek_method_name(int index);
const char *seek_heuristic_name(int index);

/* These take over the oracle, even if they are refused. They read and add to the knowledge. */
struct run *seek_start(struct oracle *oracle, struct knowledge *knowledge,
                       const struct seek_options *options, struct error *error);

/* Works out every winner. It then counts them and lists up to `limit`, or gives the power indices.
 */
struct run *winners_start(struct oracle *oracle, struct knowledge *knowledge, struct terms *terms,
                          int limit);
struct run *power_start(struct oracle *oracle, struct knowledge *knowledge, struct terms *terms);

/* Marks each check that a later one made useless, by Definition 10. */
void seek_mark_useless(json_t *events, const json_t *agents);

#endif
