/* All that a seeker knows of a problem: whether a coalition wins and, if not, who could change
 * that. Winning is monotone: whoever contains a winner wins.
 *
 * A core is a set of agents such that everyone outside it, together, loses. So every winner has a
 * member of every core, and an empty core says that nobody wins. */
#ifndef ENTENTE_COALITION_ORACLE_H
#define ENTENTE_COALITION_ORACLE_H

#include <jansson.h>

#include "entente/base/names.h"
#include "entente/bdd.h"

/* How hard to look for cores after a loss. */
enum insight { INSIGHT_NONE, INSIGHT_CHEAP, INSIGHT_SMALL_CORES };

struct question {
    const struct set *coalition; /* stays valid until the answer */
    enum insight insight;
    long effort; /* work after which the oracle may give up; 0 for never */
};

enum verdict { VERDICT_PENDING, VERDICT_WINS, VERDICT_LOSES, VERDICT_GAVE_UP };

struct answer {
    enum verdict verdict;
    const char *source; /* what decided it; a constant */
    set_list cores;     /* may be empty; the first, if any, avoids the coalition */
    bool cores_shrunk;  /* asking about larger coalitions would gain little */

    /* A part of a winner that was seen to win too, or NULL. It lasts until the next question. */
    const struct set *enough;
};

enum family_state { FAMILY_WORKING, FAMILY_ROUND, FAMILY_COMPLETE, FAMILY_GAVE_UP };

struct and_or;
struct circuit;
struct game;
struct oracle;
struct price_levels;

/* The functions named "work" are steps: short, and repeated until they report an end. */
struct oracle_ops {
    void (*ask)(struct oracle *oracle, const struct question *question);
    void (*work)(struct oracle *oracle, struct answer *answer);

    /* The whole winning family as a diagram; optional. With a positive `size` this is a trial,
     * which gives up if the problem is larger than that or, unless it is patient, if the diagrams
     * grow fast. After each round, and at the end, `winners` receives the coalitions found so far.
     */
    void (*ask_family)(struct oracle *oracle, long size, bool patient);
    enum family_state (*work_family)(struct oracle *oracle, dd *winners);

    void (*free)(struct oracle *oracle);

    /* Whether the work on this loser is kept for its supersets. Optional, and only for display. */
    bool (*has_cached)(const struct oracle *oracle, const struct set *coalition);

    /* The most that a play can cost a coalition under its cheapest strategy, or `enough` if it is
     * no less, as for a loser. Offered only if plays have costs. */
    void (*ask_price)(struct oracle *oracle, const struct set *coalition, int64_t enough);
    bool (*work_price)(struct oracle *oracle, int64_t *price);

    /* A new search for the winners at each price of a play, or NULL. The oracle must outlive it.
     * Optional. */
    struct price_levels *(*price_levels)(struct oracle *oracle);

    /* Looks for one path to the goal, and adds to `turns` how often each agent has a choice on it.
     * Those agents are a winner. The verdict is a win, pending, or that it gave up. One whose
     * wage is negative may have no choice, and without wages the search is dropped. Optional. */
    enum verdict (*work_path)(struct oracle *oracle, const int64_t *wages, int *turns);

    /* Adds to a result what the checks so far have shown to be amiss with the game. Optional. */
    void (*warn)(const struct oracle *oracle, json_t *result);

    /* After a win: a part of the coalition that wins too, until the next question. Optional. */
    const struct set *(*witness)(struct oracle *oracle);

    /* Asks for cores without the cheap agents, which raise a bound by more. The wages are copied.
     * Optional. */
    void (*weigh)(struct oracle *oracle, const int64_t *wages);

    /* Adds agents who make no difference to any coalition, and says whether it is done. Optional.
     */
    bool (*find_idle)(struct oracle *oracle, struct set *idle);

    /* A circuit with the same winners, for methods that go by structure; or NULL. It is borrowed,
     * and a dual oracle gives that of its primal. Optional. */
    struct circuit *(*as_circuit)(struct oracle *oracle);

    /* The same as an AND-OR graph. A game that is given by rules has one only if it `may_list` its
     * positions. Optional. */
    struct and_or *(*as_and_or)(struct oracle *oracle, bool may_list);

    /* The game, if it is one of turn-based reachability; it is borrowed too. Optional. */
    struct game *(*as_game)(struct oracle *oracle);

    /* Whether each open agent in this order can stand in for any later one. Optional. */
    bool (*is_regular)(const struct oracle *oracle, const int *order);
};

struct oracle {
    const struct oracle_ops *ops;
    const struct names *agents;
    long work; /* done so far, in units of a few machine operations */

    /* A cheap core takes linear time, and lies right beyond what the coalition can reach. */
    bool has_frontiers;

    /* A question that was given up goes on where it was, when it is asked again. */
    bool resumes;

    /* A core may take a check for each agent, and a trial of the family goes on from the last. */
    bool prefers_family;

    /* The family is built directly, so that checks add nothing to it. Once it is complete, variable
     * v stands for agent family_order[v]. */
    bool builds_family;
    const int *family_order;

    /* Its agents are offers, and none of the game's. */
    bool hires_offers;

    /* A set wins if all the others together lose a primal problem. It is then called a block. In
     * that problem the `demanded` are always there and the `barred` never, whatever is asked. */
    bool is_dual;
    const struct set *demanded, *barred;
};

static inline struct and_or *oracle_and_or(struct oracle *oracle, bool may_list)
{
    return oracle->ops->as_and_or ? oracle->ops->as_and_or(oracle, may_list) : NULL;
}

#endif
