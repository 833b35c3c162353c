/* A tiny random concurrent game as a table, loaded into a bench's session as ISPL. The agents are
 * a0, a1 and a2, the actions m0 and m1, the facts p0 and p1, and the start is state 0. */
#ifndef ENTENTE_STRUCTURE_H
#define ENTENTE_STRUCTURE_H

#include "bench.h"

enum { AGENTS = 3, JOINTS = 1 << AGENTS, MOST_STATES = 5, MOST_NODES = 64, MOST_CONSTRAINTS = 6 };

struct shape {
    bool branches;        /* a joint action may have two outcomes */
    bool ends;            /* each step leads to a later state, and the last two are never left */
    bool turns;           /* one agent has a choice in each state */
    bool fair;            /* p1 must hold again and again */
    bool stops;           /* in the last state an agent has no action */
    bool overflows;       /* a joint action may have no outcome */
    int constraints;      /* so many sets of states must each be met again and again */
    const char *formulas; /* of the file, or NULL; the group gN has the first N agents */
};

/* Sets of states, agents and actions are bits. */
struct structure {
    struct bench bench;
    struct shape shape;
    int count;
    unsigned allowed[MOST_STATES][AGENTS], outcomes[MOST_STATES][JOINTS];
    unsigned facts[2], constraints[MOST_CONSTRAINTS];
    unsigned views[AGENTS]; /* an agent sees whether the state is one of these */
};

struct structure structure_new(uint64_t seed, struct shape shape);
bool structure_allows(const struct structure *structure, int state, int joint);

/* Asks `holds` of both engines, which must agree. */
bool structure_holds(struct structure *structure, const char *format, ...) PRINTF_LIKE(2);

/* A formula of paths, whose last node is the whole. */
struct path {
    struct {
        char operation;  /* one of p ! & | X F G U R */
        int left, right; /* of p, the fact */
    } nodes[MOST_NODES];
    int count;
    char text[1024];
};

struct path path_sample(struct random *random, int size, const char *operations);

/* On the states of a play that goes back from its last to the one at `loop`. */
bool path_holds(const struct path *path, const struct structure *structure, const int *states,
                int length, int loop);

#endif
