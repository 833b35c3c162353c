/* A small random game in the rule language, as trees and as text, with an interpreter that takes
 * the trees at their word, one state at a time.
 *
 * The agents a0 and a1 have the actions u(0..2) and v(0..2). The fluents are p(0..2), n in 0..3,
 * f(0..1) in 0..2, and q, which has an axiom. */
#ifndef ENTENTE_RULEBOOK_H
#define ENTENTE_RULEBOOK_H

#include "entente/base/memory.h"
#include "entente/base/random.h"
#include "entente/base/text.h"

enum {
    PLAYERS = 2,
    VERBS = 2,
    ARGUMENTS = 3,
    DEEDS = 1 + VERBS * ARGUMENTS,
    EFFECTS = 2,
    MOST_LOCALS = 8
};
enum {
    CELL_P = 0,
    CELL_N = 3,
    CELL_F = 4,
    CELL_Q = 6,
    CELL_TURN,
    CELL_LAST,
    CELLS = CELL_LAST + PLAYERS
};

enum piece {
    CONSTANT,
    LOCAL,
    READ_N,
    READ_F,
    PLUS,
    MINUS,
    TIMES,
    QUOTIENT,
    MODULO,
    LEAST,
    ABSOLUTE,
    CHOOSE,
    EXCLUSIVE,
    COUNT,
    SUM,
    READ_P,
    READ_Q,
    LESS,
    AT_LEAST,
    SAME,
    BETWEEN,
    NOT,
    AND,
    OR,
    IMPLIES,
    ALL,
    SOME,
    LAST,
    DOES,
    NEXT,
    PIECES
};

struct phrase {
    enum piece piece;
    int number; /* a constant, a local's depth, or an agent and a verb */
    const struct phrase *parts[3];
    char *text;
};

/* For each value of a new local, if it has a `loop`: where the guard holds, the cell gets the
 * value. */
struct change {
    bool loops;
    int cell; /* the first of a fluent's */
    const struct phrase *guard, *index, *value;
};

struct rulebook {
    struct random *random;
    LIST(struct phrase *) phrases;
    bool is_in_axiom, alternates, recalls, is_unknown; /* the last: so is n at the start */
    const struct phrase *possible[PLAYERS][VERBS], *axiom, *forbidden, *end, *trigger;
    struct change effects[PLAYERS][VERBS][EFFECTS], joint;
    char *text;
};

enum { MAY_FAIL = 1, MAY_RECALL = 2, MAY_ACT = 4, MAY_FORESEE = 8 };

struct rulebook rulebook_new(struct random *random);
void rulebook_free(struct rulebook *self);

/* These have so many locals in scope. */
const struct phrase *sample_number(struct rulebook *self, int size, int locals, int may);
const struct phrase *sample_truth(struct rulebook *self, int size, int locals, int may);

struct situation {
    int cells[CELLS];
};

/* Deed 0 is to wait. */
struct scene_of_play {
    const struct situation *now, *next;
    int deeds[PLAYERS];
    int locals[MOST_LOCALS], depth;
    bool *has_failed;
};

int phrase_value(const struct phrase *phrase, struct scene_of_play scene);

/* The deeds that an agent may do, as bits. */
unsigned rulebook_options(const struct rulebook *self, const struct situation *now, int agent,
                          bool *has_failed);

struct situation rulebook_step(const struct rulebook *self, const struct situation *now,
                               const int *deeds, bool *has_failed);

#endif
