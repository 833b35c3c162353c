/* One computation for every combination of a grid, in worker processes, with a row of a CSV file
 * for each. The last columns of the file say which run a row is, of which sweep, what it read and
 * how it ended, so the file alone is enough to resume or to merge. */
#ifndef ENTENTE_EXPERIMENT_SWEEP_H
#define ENTENTE_EXPERIMENT_SWEEP_H

#include "entente/base/values.h"

#define SWEEP_OUTCOME "sweep.outcome"
#define SWEEP_ERROR "sweep.error"
#define SWEEP_INPUTS "sweep.inputs"
#define SWEEP_RUN "sweep.run"
#define SWEEP_ID "sweep.id"

enum { SWEEP_MAX_RUNS = 100000000 };

/* Which rows of the file are made again. */
enum again { AGAIN_NONE, AGAIN_FAILED, AGAIN_ALL };

struct sweep {
    const struct grid *grid;
    uint64_t fingerprint; /* of all else that decides the rows */
    const char *path;
    const char *script; /* the files that runs read are named relative to this */
    int jobs;
    long shard, shard_count; /* from 0 */
    enum again again;
    bool replace; /* what is not of this sweep, or out of date, is dropped and not refused */

    /* In a worker: adds to a row that has the parameters. It must set the outcome, to `ok`,
     * `failed` or `limit`, and leave nothing behind that a later run could notice. A SIGALRM is a
     * limit. */
    void (*run)(void *context, json_t *row);

    /* A fingerprint of a .ent file's commands, which its comments do not change. */
    uint64_t (*fingerprint_script)(const char *path);

    /* The paths that a run may read, for a row that does not say. Some may be no files at all. */
    text_list (*guess_inputs)(void *context, json_t *parameters);

    /* Asked before the file is changed. */
    bool (*may_write)(void *context, struct error *error);

    /* Shows a line, or takes it away if that is NULL. */
    void (*show_progress)(void *context, const char *line);
    void *context;
};

/* Makes the runs that the file lacks, until the watchdog objects, and adds counts to a result. */
bool sweep_run(const struct sweep *sweep, json_t *result, struct error *error);

/* Writes the rows of some files of one sweep to another, and adds counts to a result. Without
 * `replace`, it loses no row of that file. */
bool sweep_merge(const text_list *paths, const char *out, bool replace, json_t *result,
                 struct error *error);

/* Whether a file has the columns of a sweep. */
bool sweep_is_file(const char *path);

/* Folds a text into a fingerprint. */
uint64_t fingerprint_add(uint64_t fingerprint, const char *text);

#endif
