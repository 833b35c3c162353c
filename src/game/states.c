#include "entente/states.h"

#include <limits.h>
#include <string.h>

#include "entente/random.h"
#include "entente/watchdog.h"

enum { ASK_ABOVE_SLOTS = 1 << 20 };

static int *slot_of(const struct states *states, const uint64_t *state)
{
    uint64_t hash = 0;
    for (int i = 0; i < states->words; i++)
        hash = random_mix(hash ^ state[i]);
    for (;; hash++) {
        int *slot = &states->slots[hash & (states->slot_count - 1)];
        if (!*slot)
            return slot;
        const uint64_t *other = states_at(states, *slot - 1);
        if (other[0] == state[0] &&
            (states->words == 1 || memcmp(other, state, states->words * sizeof(*state)) == 0))
            return slot;
    }
}

static void rehash(struct states *states, size_t slot_count)
{
    free(states->slots);
    states->slots = memory_new(slot_count, sizeof(int));
    states->slot_count = slot_count;
    for (int number = 0; number < states->count; number++)
        *slot_of(states, states_at(states, number)) = number + 1;
}

int states_intern(struct states *states, const uint64_t *state)
{
    if (2 * (size_t)states->count >= states->slot_count)
        rehash(states, states->slot_count ? 2 * states->slot_count : 256);
    int *slot = slot_of(states, state);
    if (!*slot) {
        for (int i = 0; i < states->words; i++)
            LIST_PUSH(states->packed, state[i]);
        *slot = ++states->count;
    }
    return *slot - 1;
}

int states_find(const struct states *states, const uint64_t *state)
{
    return states->slots ? *slot_of(states, state) - 1 : -1;
}

bool states_have_room(const struct states *states, int more)
{
    const long count = (long)states->count + more;
    if (count > STATES_MAX || count * states->words > INT_MAX / 2) {
        watchdog_refuse("the game has too many positions to list");
        return false;
    }
    return 2 * (size_t)count < states->slot_count || states->slot_count < ASK_ABOVE_SLOTS ||
           watchdog_allows(states->slot_count * sizeof(int));
}

void states_clear(struct states *states)
{
    free(states->packed.items);
    free(states->slots);
    *states = (struct states){.words = states->words};
}
