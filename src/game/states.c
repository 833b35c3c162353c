/* The states of a game in an interner, within the limits on their number and their memory. */
#include "entente/game/states.h"

#include <limits.h>

#include "entente/base/watchdog.h"

enum { ASK_ABOVE_SLOTS = 1 << 20 };

int states_intern(struct states *states, const uint64_t *state)
{
    const int number = interner_add(&states->packed, state, states->words * sizeof(*state));
    states->count = states->packed.count;
    return number;
}

int states_find(const struct states *states, const uint64_t *state)
{
    return interner_find(&states->packed, state, states->words * sizeof(*state));
}

bool states_have_room(const struct states *states, int more)
{
    const long count = (long)states->count + more;
    if (count > STATES_MAX || count * states->words > INT_MAX / 2) {
        watchdog_refuse("the game has too many positions to list");
        return false;
    }
    const size_t slot_count = states->packed.slot_count;
    return 2 * (size_t)count < slot_count || slot_count < ASK_ABOVE_SLOTS ||
           watchdog_allows(slot_count * sizeof(int));
}

void states_clear(struct states *states)
{
    interner_free(&states->packed);
    *states = (struct states){.words = states->words};
}
