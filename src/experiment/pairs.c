/* Matches the rows of two groups by their units, for a paired test. */
#include <assert.h>

#include "entente/base/interner.h"
#include "entente/experiment/statistics.h"

/* Numbers a group's units by their trials. Fails if one comes twice. */
static bool index_trials(const struct group *group, struct interner *units)
{
    for (int i = 0; i < group->trials.count; i++)
        if (interner_add(units, &group->trials.items[i].unit, sizeof(int)) != i)
            return false;
    return true;
}

/* Runs that differ in one parameter alone are all the same distance apart in a sweep's grid. In a
 * part of a grid, others may seem to be partners too. */
static enum pairing match_trials(const struct group *first, const struct group *second,
                                 const struct interner *partners)
{
    int matched = 0;
    long distance = 0;
    for (int i = 0; i < first->trials.count; i++) {
        const struct trial *trial = &first->trials.items[i];
        const int partner = interner_find(partners, &trial->unit, sizeof(int));
        if (partner < 0)
            continue;
        const long own_distance = second->trials.items[partner].run - trial->run;
        if (matched++ > 0 && own_distance != distance)
            return PAIRING_NONE;
        distance = own_distance;
    }
    if (matched == 0)
        return PAIRING_NONE;
    return matched == first->trials.count && matched == second->trials.count ? PAIRING_ALL
                                                                             : PAIRING_SOME;
}

enum pairing pairing_of(const struct group *first, const struct group *second)
{
    struct interner own = {0};
    struct interner partners = {0};
    const bool are_distinct = index_trials(first, &own) && index_trials(second, &partners);
    const enum pairing pairing =
        are_distinct ? match_trials(first, second, &partners) : PAIRING_NONE;
    interner_free(&own);
    interner_free(&partners);
    return pairing;
}

number_list paired_differences(const struct group *first, const struct group *second, int measure)
{
    struct interner partners = {0};
    for (int i = 0; i < second->units[measure].count; i++)
        interner_add(&partners, &second->units[measure].items[i], sizeof(int));
    assert(partners.count == second->samples[measure].count);
    number_list differences = {0};
    for (int i = 0; i < first->units[measure].count; i++) {
        const int partner = interner_find(&partners, &first->units[measure].items[i], sizeof(int));
        if (partner >= 0)
            LIST_PUSH(differences,
                      first->samples[measure].items[i] - second->samples[measure].items[partner]);
    }
    interner_free(&partners);
    return differences;
}
