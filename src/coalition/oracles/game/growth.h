/* Shrinks a core by growing the loser from its fixpoint, one agent at a time. An agent whose hiring
 * wins is taken back and stays in the core. For turn-based reachability only. */
#ifndef ENTENTE_GAME_GROWTH_H
#define ENTENTE_GAME_GROWTH_H

#include "entente/base/ranking.h"
#include "entente/solve/attractor.h"

struct growth {
    struct attractor *attractor;
    int agent_count;
    LIST(struct ranked) order;
    int next; /* in `order`: the agent on trial, or the one to come */
    bool on_trial;
    long patience; /* work for one trial, after which the agent stays in the core; 0 for any */
    long trial_began;
    long *popularity; /* for each agent, the cores that it has been in */
    int64_t *wages;   /* NULL until they are given */
};

void growth_init(struct growth *growth, int agent_count);
void growth_free(struct growth *growth);

/* As `weigh` in oracle.h. */
void growth_weigh(struct growth *growth, const int64_t *wages);

/* Begins from an attractor that is at a losing fixpoint. */
void growth_begin(struct growth *growth, struct attractor *attractor, long patience);

/* Does some work. At the end, returns the core as a new set; the attractor is then at a fixpoint.
 */
struct set *growth_step(struct growth *growth);

#endif
