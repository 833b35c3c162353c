/* A worker of a parallel search, as it runs in its own process.
 *
 * It and its parent speak in turn, so neither waits for room while the other does. An order has the
 * parent's news, its `wage_bound`, and the `cube` with its `target` and whether it `is_new`. A
 * report has the worker's news, the cube's `bound` and whether it `is_done`, and the `work`,
 * `oracle_work`, `checks` and `check_seconds` since the last. The parent speaks first, and leaves a
 * worker that is done unanswered until there is a cube for it. */
#ifndef ENTENTE_WORKER_H
#define ENTENTE_WORKER_H

#include "../seekers/seeker.h"
#include "entente/base/process.h"

/* The exit status of a worker that has met a limit. */
enum { WORKER_STOPPED = 3 };

struct assignment {
    struct seek *seek;
    const struct seeker *seeker;
    void *state;     /* the seeker's */
    int hand, hands; /* its number, and that of all the workers */
    double megabytes;
};

/* For `process_start`, with an assignment. Nothing may be under way in the search. */
int worker_serve(void *assignment, const struct process *parent);

#endif
