/* The behaviour of an agent in a Tileworld, as a tree of functions on vectors. */
#ifndef ENTENTE_SIM_PROGRAM_H
#define ENTENTE_SIM_PROGRAM_H

#include "entente/base/random.h"
#include "entente/sim/board.h"

enum { PROGRAM_MAX_SIZE = 255 };

/* The terminals come last. */
enum symbol_of_program {
    GENE_ADD,
    GENE_SUBTRACT,
    GENE_DOUBLE,
    GENE_HALF,
    GENE_ROTATE,
    GENE_INVERT,
    GENE_DOT,
    GENE_IF_DOT,
    GENE_IF_LONGER,
    GENE_TILE,
    GENE_HOLE,
    GENE_AGENT, /* the nearest, and then the others */
    GENE_SYMBOLS = GENE_AGENT + BOARD_MAX_AGENTS - 1
};

struct gene {
    uint8_t symbol;
    uint8_t size; /* of its subtree */
};

/* In prefix order. */
struct program {
    struct gene genes[PROGRAM_MAX_SIZE];
};

/* One for each agent in turn. If the agents are more, the programs are used again. */
struct programs {
    int count;
    struct program each[BOARD_MAX_AGENTS];
};

int gene_arity(int symbol);

enum way program_decide(const struct program *self, const struct board *board,
                        const struct placement *placement, int agent);

/* Runs a program for each agent from the start, for up to `limit` steps, and returns the fitness.
 */
double programs_try(const struct program *const *team, const struct board *board, int limit);

bool programs_read(struct programs *self, const char *text, const char *file, struct error *error);

/* A line of Lisp for each. */
void programs_write(FILE *out, const struct programs *self);

#endif
