/* A population of programs, or of teams of them, and its next generation. */
#ifndef ENTENTE_TILEWORLD_POPULATION_H
#define ENTENTE_TILEWORLD_POPULATION_H

#include "entente/sim/tiles.h"
#include "variation.h"

enum { WHOLE_TEAM = -1 };

struct population {
    int agent; /* whom its programs are for, or WHOLE_TEAM */
    int count, branches;
    struct program *programs, *offspring; /* `branches` for each member */
    double *fitness, *offspring_fitness;  /* NAN for a member that has to be tried */
};

struct population population_new(int agent, int count, int branches, struct breeder *breeder);
void population_free(struct population *self);

static inline struct program *population_member(const struct population *self, int member)
{
    return &self->programs[(size_t)member * self->branches];
}

/* Replaces all members but the best, who becomes the first. */
void population_breed(struct population *self, struct breeder *breeder,
                      const struct evolution_options *options);

/* Puts some good programs of one in the place of the last members of the other. */
void population_migrate(struct population *to, const struct population *from,
                        struct breeder *breeder, const struct evolution_options *options);

#endif
