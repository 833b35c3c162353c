/* Distinct packed states, numbered as they are added. */
#ifndef ENTENTE_GAME_STATES_H
#define ENTENTE_GAME_STATES_H

#include <stdbool.h>
#include <stdint.h>

#include "entente/base/interner.h"
#include "entente/base/memory.h"

enum { STATES_MAX = 50000000 };

/* Set `words`, and zero the rest. */
struct states {
    int words, count;
    struct interner packed;
};

/* The state's number, after adding it if it is new. That may move the states. */
int states_intern(struct states *states, const uint64_t *state);

/* The state's number, or -1. */
int states_find(const struct states *states, const uint64_t *state);

/* Whether so many more fit within the limits. If not, the watchdog has been told. */
bool states_have_room(const struct states *states, int more);

/* Leaves the table empty. */
void states_clear(struct states *states);

static inline const uint64_t *states_at(const struct states *states, int number)
{
    return interner_key(&states->packed, number);
}

#endif
