/* Forked workers, which exchange JSON messages with their parent. A worker has no terminal, leaves
 * Ctrl-C to its parent, and does not outlive it. */
#ifndef ENTENTE_BASE_PROCESS_H
#define ENTENTE_BASE_PROCESS_H

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

/* The other end of a socket: a worker, or in a worker its parent. */
struct process {
    pid_t id; /* 0 if there is no worker, and for the parent */
    int socket;
};

/* Starts a worker, whose exit status is what `serve` returns. Sets errno if it fails. */
bool process_start(struct process *worker,
                   int (*serve)(void *context, const struct process *parent), void *context);

/* Ends a worker, and returns its status as waitpid gives it. One that has ended by itself is not
 * changed by that. It allocates nothing. */
int process_end(struct process *worker);

/* Returns false if the other has gone. A parent also gives up waiting for room once the watchdog
 * objects, and must then end the worker. */
bool process_send(const struct process *other, const json_t *message);

/* Waits for a message. Returns NULL if the other has gone. */
json_t *process_receive(const struct process *other);

/* Whether `process_receive` has something to begin on. */
bool process_has_spoken(const struct process *other);

/* The processor seconds of all the workers that have been ended. */
double process_ended_seconds(void);

#endif
