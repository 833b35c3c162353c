/* The answers of searches whose shards are rows of a sweep. */
#ifndef ENTENTE_EXPERIMENT_SHARDS_H
#define ENTENTE_EXPERIMENT_SHARDS_H

#include "row_store.h"

/* Adds `searches` to a result, if any row is of a shard. The fields of an only search go into the
 * result itself too. */
bool shards_join(struct row_store *store, json_t *result, struct error *error);

#endif
