/* One computation for every combination of a grid, in worker processes, with a row of a CSV file
 * for each. The last columns of the file say which run a row is, of which sweep, and how it ended,
 * so the file alone is enough to resume or to merge. */
#ifndef ENTENTE_SWEEP_H
#define ENTENTE_SWEEP_H

#include "entente/values.h"

#define SWEEP_OUTCOME "sweep.outcome"
#define SWEEP_ERROR "sweep.error"
#define SWEEP_RUN "sweep.run"
#define SWEEP_ID "sweep.id"

enum { SWEEP_MAX_RUNS = 100000000 };

/* Which rows of the file are made again. */
enum again { AGAIN_NONE, AGAIN_FAILED, AGAIN_ALL };

struct sweep {
    const struct grid *grid;
    uint64_t fingerprint; /* of all else that decides the rows */
    const char *path;
    int jobs;
    long shard, shard_count; /* from 0 */
    enum again again;

    /* In a worker: adds to a row that has the parameters. It must set the outcome, to `ok`,
     * `failed` or `limit`, and leave nothing behind that a later run could notice. A SIGALRM is a
     * limit. */
    void (*run)(void *context, json_t *row);

    /* Shows a line, or takes it away if that is NULL. */
    void (*show_progress)(void *context, const char *line);
    void *context;
};

/* Makes the runs that the file lacks, until the watchdog objects, and adds counts to a result. */
bool sweep_run(const struct sweep *sweep, json_t *result, struct error *error);

/* Writes the rows of some files of one sweep to another, and adds counts to a result. */
bool sweep_merge(const text_list *paths, const char *out, json_t *result, struct error *error);

/* Folds a text into a fingerprint. */
uint64_t fingerprint_add(uint64_t fingerprint, const char *text);

#endif
