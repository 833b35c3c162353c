/* What a coalition command works on: a simple game, in which each coalition wins or loses, with
 * what its agents cost, who may be hired, and what is known so far. Games on states, circuits,
 * planning tasks and Tileworlds each supply one. A problem is made for one command; its runs may
 * outlive it. */
#ifndef ENTENTE_COALITION_PROBLEM_H
#define ENTENTE_COALITION_PROBLEM_H

#include "entente/coalition/seek.h"
#include "entente/solve/arena.h"

struct board;
struct circuit;
struct claim;
struct problem;
struct task;

/* These may refuse, and then return NULL or false. A Tileworld has only `oracle` and `free`. */
struct problem_ops {
    struct oracle *(*oracle)(const struct problem *problem, const struct checker_options *options,
                             struct error *error);

    /* A run that decides one coalition, in small steps if it is `watched`. */
    struct run *(*check)(const struct problem *problem, const struct set *coalition,
                         const struct checker_options *options, bool watched, struct error *error);

    /* A run that shows how a coalition wins, or what stops it. */
    struct run *(*explain)(const struct problem *problem, const struct set *coalition,
                           struct error *error);

    /* Adds to a claim what an audit is to check it against. */
    bool (*state_claim)(const struct problem *problem, struct claim *claim, struct error *error);

    void (*free)(struct problem *problem);

    /* A run for the power indices that needs no winning family, or NULL. Optional. */
    struct run *(*count_swings)(const struct problem *problem);
};

/* The first member of each kind of problem. It holds references to the terms and the knowledge. */
struct problem {
    const struct problem_ops *ops;
    const struct names *agents;
    struct terms *terms;
    struct knowledge *knowledge;
    bool own_knowledge;     /* no object in the session keeps the knowledge */
    struct problem *primal; /* of a dual problem, which owns it; else NULL */
};

/* These take over the reference to the terms. */
struct problem *arena_problem(struct arena *arena, struct terms *terms);
struct problem *circuit_problem(struct circuit *circuit, struct knowledge *knowledge,
                                struct terms *terms);
struct problem *task_problem(struct task *task, struct knowledge *knowledge, struct terms *terms);

/* A team wins if it, or a part of it, clears the board within the deadline. */
struct problem *deadline_problem(struct board *board, int deadline, struct terms *terms);

/* A set wins if all the others together lose the primal problem, which this takes over as well.
 * There, the agents that its requirements demand or bar stay as they are. */
struct problem *dual_problem(struct problem *primal, struct terms *terms);

/* The agents are the game's moves, at a wage of one each. A set of them wins if everyone together
 * can win by those alone. Returns NULL for a goal that to forbid a move might help. */
struct problem *moves_problem(struct arena *arena, struct error *error);
struct problem *task_moves_problem(const struct task *task);

void problem_free(struct problem *problem);

/* The usual options of an oracle. */
extern const struct checker_options default_checking;

/* Refuses the options that only the checkers of games can follow. `nature` says what this is. */
bool checking_is_plain(const struct checker_options *options, const char *nature,
                       struct error *error);

/* These runs use the problem's terms and knowledge. They return NULL if the options do not suit. */
struct run *problem_seek(const struct problem *problem, struct seek_options options,
                         struct checker_options checking, struct error *error);

/* Reports whether a set is `winning`, and if not its `core`. With `of_members`, `needs` gives each
 * member of a winner a core that no other member is in, or null if it is not needed. */
struct run *necessity_start(const struct problem *problem, const struct set *coalition,
                            const struct checker_options *options, bool of_members,
                            struct error *error);
struct run *problem_winners(const struct problem *problem, int limit,
                            struct checker_options checking, struct error *error);
struct run *problem_power(const struct problem *problem, struct checker_options checking,
                          struct error *error);

#endif
