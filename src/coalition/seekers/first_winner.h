/* A winner to show early. Everyone is checked, which ends the search if they lose, and they are
 * then made minimal by deletion, the dearest first. */
#ifndef ENTENTE_SEEKERS_FIRST_WINNER_H
#define ENTENTE_SEEKERS_FIRST_WINNER_H

#include "../deletion.h"
#include "seeker.h"

/* A zeroed one is ready. */
struct first_winner {
    enum { FIRST_UNKNOWN, FIRST_ASKED, FIRST_SHRINKING, FIRST_DONE } stage;
    long effort; /* with which everyone was last checked */
    struct set *trial;
    struct deletion deletion;
};

/* Asks at most one question, of about so much effort. Returns false if it has nothing to do. */
bool first_winner_step(struct first_winner *self, struct seek *seek, long effort);
void first_winner_clear(struct first_winner *self);

#endif
