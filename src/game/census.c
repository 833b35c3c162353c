/* Chao's estimator, on the states that random walks have seen. */
#include "entente/game/census.h"

#include <math.h>

enum {
    LISTING_SHARE = 8,  /* walks cost at most one part in so many of what listing would */
    ENOUGH_REPEATS = 32 /* walks' worth of states seen twice, after which the estimate is steady */
};

struct sighting {
    int walks, last_walk;
    double effort;
};

void census_free(struct census *census)
{
    states_clear(&census->states);
    free(census->sightings.items);
}

static void add_sighting(struct tally *tally, int walks, double weight)
{
    tally->sightings += weight;
    tally->seen += walks == 1 ? weight : 0;
    tally->once += walks == 1 ? weight : walks == 2 ? -weight : 0;
    tally->twice += walks == 2 ? weight : walks == 3 ? -weight : 0;
}

void census_note(struct census *census, const uint64_t *state, double effort)
{
    const int number = states_intern(&census->states, state);
    if (number == census->sightings.count)
        LIST_PUSH(census->sightings, (struct sighting){.last_walk = -1, .effort = effort});
    struct sighting *sighting = &census->sightings.items[number];
    if (sighting->last_walk == census->walks)
        return;
    sighting->last_walk = census->walks;
    sighting->walks++;
    add_sighting(&census->count, sighting->walks, 1);
    add_sighting(&census->effort, sighting->walks, sighting->effort);
}

void census_end_walk(struct census *census, long spent)
{
    census->walks++;
    census->spent += spent;
}

/* Walks that meet tend to go on together, so one whole walk is added to the repeats. */
static double estimate(const struct tally *tally, int walks)
{
    if (tally->sightings == 0)
        return 0;
    return tally->seen + tally->once * tally->once * (walks - 1) / walks /
                             (2 * (tally->twice + tally->sightings / walks));
}

double census_states(const struct census *census)
{
    return estimate(&census->count, census->walks);
}

double census_effort(const struct census *census)
{
    return estimate(&census->effort, census->walks);
}

bool census_is_due(const struct census *census, long listing_effort)
{
    if (census->count.twice * census->walks > ENOUGH_REPEATS * census->count.sightings)
        return false;
    return LISTING_SHARE * (double)census->spent <
           fmax((double)listing_effort, census_effort(census));
}
