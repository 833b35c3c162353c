/* A population of programs, or of teams of them, and its next generation. */
#ifndef ENTENTE_TILEWORLD_COLONY_H
#define ENTENTE_TILEWORLD_COLONY_H

#include "breeding.h"
#include "entente/sim/tiles.h"

enum { WHOLE_TEAM = -1 };

struct colony {
    int agent; /* whom its programs are for, or WHOLE_TEAM */
    int count, branches;
    struct program *programs, *offspring; /* `branches` for each member */
    double *fitness, *offspring_fitness;  /* NAN for a member that has to be tried */
};

struct colony colony_new(int agent, int count, int branches, struct breeder *breeder);
void colony_free(struct colony *self);

static inline struct program *colony_member(const struct colony *self, int member)
{
    return &self->programs[(size_t)member * self->branches];
}

/* Replaces all members but the best, who becomes the first. */
void colony_breed(struct colony *self, struct breeder *breeder,
                  const struct evolution_options *options);

/* Puts some good programs of one in the place of the last members of the other. */
void colony_migrate(struct colony *to, const struct colony *from, struct breeder *breeder,
                    const struct evolution_options *options);

#endif
