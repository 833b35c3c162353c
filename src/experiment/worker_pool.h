/* Worker processes, each with one run at a time. So when one dies, it is known of which run. */
#ifndef ENTENTE_EXPERIMENT_WORKER_POOL_H
#define ENTENTE_EXPERIMENT_WORKER_POOL_H

#include "entente/experiment/sweep.h"

struct worker_pool *worker_pool_new(const struct sweep *sweep);

/* Ends the workers, busy or not. */
void worker_pool_free(struct worker_pool *self);

int worker_pool_busy_count(const struct worker_pool *self);

/* Gives a run to a worker that is not busy, of which there must be one. */
bool worker_pool_assign(struct worker_pool *self, long run, struct error *error);

/* Waits a little for a run to end. Returns its row, or NULL. */
json_t *worker_pool_collect(struct worker_pool *self, long *run);

#endif
