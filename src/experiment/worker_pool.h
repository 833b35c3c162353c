/* Worker processes, each with one run at a time. So when one dies, it is known of which run. */
#ifndef ENTENTE_EXPERIMENT_WORKER_POOL_H
#define ENTENTE_EXPERIMENT_WORKER_POOL_H

#include "entente/experiment/sweep.h"

struct crew *crew_new(const struct sweep *sweep);

/* Ends the workers, busy or not. */
void crew_free(struct crew *self);

int crew_busy_count(const struct crew *self);

/* Gives a run to a worker that is not busy, of which there must be one. */
bool crew_assign(struct crew *self, long run, struct error *error);

/* Waits a little for a run to end. Returns its row, or NULL. */
json_t *crew_collect(struct crew *self, long *run);

#endif
