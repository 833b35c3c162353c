/* The follower in interdiction: it answers a fix with the cheapest attack that is left. */
#ifndef ENTENTE_BUDGET_ATTACKER_H
#define ENTENTE_BUDGET_ATTACKER_H

#include "entente/coalition/problem.h"

/* It owns its sets, which are all NULL if the total is infinite. */
struct attack {
    int64_t total; /* in the attackers' units */
    struct set *agents;
    struct set *moves; /* that its plays take, if moves are what is fixed */

    /* It costs no more under any fix that has all of the condition and none of the core. */
    struct set *condition, *core;
};

struct attacker;

struct attacker_ops {
    /* The fix stays valid until the answer. An attack that costs no more than the level will do,
     * even if it is not the cheapest. */
    void (*begin)(struct attacker *self, const struct set *fix, int64_t level);

    /* Does a little work, and returns whether it has filled in the attack, which was zeroed. */
    bool (*step)(struct attacker *self, struct attack *attack);

    /* Adds to a result what the searches have shown to be amiss with the game. Optional. */
    void (*warn)(const struct attacker *self, json_t *result);
    void (*free)(struct attacker *self);
};

/* The first member of each kind of attacker, which keeps all that this points to. */
struct attacker {
    const struct attacker_ops *ops;
    const struct names *agents;
    const struct names *moves; /* NULL if agents are what is fixed */
    const struct terms *terms;
    long work; /* so far, as an oracle counts it */
};

/* Takes over a new run of `seek_start`, which is to have no alternatives. */
struct attacker *agent_attacker_new(struct run *search);

/* The circuit of that search, if it is a vote; or else NULL. */
struct circuit *agent_attacker_vote(const struct attacker *attacker);

/* NULL unless the game is one of turns. */
struct attacker *move_attacker_new(struct arena *arena, struct terms *terms, uint64_t seed,
                                   struct error *error);

/* It answers fixes of agents. NULL unless the game is a network whose moves have costs. */
struct attacker *network_attacker_new(struct arena *arena, struct terms *terms);

/* A game whose graph is complete, less some of the graph's moves. It borrows the sets and prices.
 */
struct oracle *closed_oracle_new(struct arena *arena, const struct set *closed,
                                 const int64_t *prices);

void attack_clear(struct attack *attack);

#endif
