/* Winners to show early. Everyone is checked, which ends the search if they lose, and they are then
 * made minimal by deletion. Each later round adds a few outsiders to the last winner and makes that
 * minimal, as in iterated greedy search. */
#ifndef ENTENTE_SEEKERS_SHRINKING_H
#define ENTENTE_SEEKERS_SHRINKING_H

#include "../deletion.h"
#include "seeker.h"

/* A zeroed one is ready. */
struct shrinking {
    enum { SHRINKING_IDLE, SHRINKING_ASKED_EVERYONE, SHRINKING_UNDER_WAY } stage;
    long effort;        /* with which everyone was last checked */
    struct set *winner; /* that the next round begins from, or NULL */
    struct set *trial;
    struct deletion deletion;
};

/* Asks at most one question, of about so much effort. Returns false if it has nothing to do. */
bool shrinking_step(struct shrinking *self, struct seek *seek, long effort);
void shrinking_clear(struct shrinking *self);

#endif
