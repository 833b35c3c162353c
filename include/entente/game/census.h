/* How much there is to list, from a few random walks. The estimate errs on the low side: it is
 * Chao's lower bound on the number of species (Biometrics 43, 1987), with a walk as a sample. If
 * f1 states were seen by one walk and f2 by two, about f1 * f1 / (2 * f2) more were seen by none.
 */
#ifndef ENTENTE_GAME_CENSUS_H
#define ENTENTE_GAME_CENSUS_H

#include "entente/base/random.h"
#include "entente/game/states.h"

enum { CENSUS_WALK_LENGTH = 128 };

/* Sums over the states that were seen at all, by one walk and by two; and over every sighting. */
struct tally {
    double seen, once, twice, sightings;
};

/* Set `states.words`, and zero the rest. */
struct census {
    struct states states;
    LIST(struct sighting) sightings; /* by state */
    struct tally count, effort;
    int walks;
    long spent; /* by the walks */
    struct random random;
};

void census_free(struct census *census);

/* Whether another walk is worth its cost, beside a listing that has spent so much. */
bool census_is_due(const struct census *census, long listing_effort);

/* Notes a state of the present walk, and the effort that it would take to list its moves. */
void census_note(struct census *census, const uint64_t *state, double effort);
void census_end_walk(struct census *census, long spent);

/* The number of reachable states, and the effort of listing them all. */
double census_states(const struct census *census);
double census_effort(const struct census *census);

#endif
