/* Making programs at random, and from others. */
#ifndef ENTENTE_TILEWORLD_VARIATION_H
#define ENTENTE_TILEWORLD_VARIATION_H

#include "entente/sim/program.h"

struct breeder {
    struct random random;
    int terminals; /* that mean something in the world */
    int most;      /* symbols in a program */
};

void program_copy(struct program *to, const struct program *from);

/* Koza's ramped half and half. */
void breed_at_random(struct breeder *self, struct program *child);

/* The mother with a subtree of the father's, or a new one, in place of one of hers. */
void breed_by_crossover(struct breeder *self, struct program *child, const struct program *mother,
                        const struct program *father);
void breed_by_mutation(struct breeder *self, struct program *child, const struct program *mother);

#endif
