/* What the processes of one search tell each other: cores, winners, clauses and the best so far.
 * All of that holds for the whole search, in whichever cube it was learnt. */
#ifndef ENTENTE_NEWS_H
#define ENTENTE_NEWS_H

#include "../seekers/seeker.h"

/* How much of what a search knows another process has, or will have from a message. */
struct told {
    int cores, winners, clauses;
    int64_t upper;
};

/* All that the search knows now. */
struct told news_all(const struct seek *seek);

/* Adds to a message what is not yet told, and counts it as told. */
void news_gather(const struct seek *seek, struct told *told, json_t *message);

/* Takes in the news of a message. */
void news_absorb(struct seek *seek, const json_t *message);

#endif
