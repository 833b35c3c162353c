/* A run is a computation cut into short steps. Stepping, replay, Ctrl-C and limits are written
 * here, once; an algorithm only supplies its step. */
#ifndef ENTENTE_BASE_RUN_H
#define ENTENTE_BASE_RUN_H

#include "entente/base/result.h"
#include "entente/base/watchdog.h"

struct run;

/* Events are stored compactly and turned into results only when someone looks. */
struct event {
    const char *kind;
    size_t size;
    json_t *fields; /* in place of a payload, for an event that was told or restored */
    max_align_t payload[];
};

struct run_type {
    const char *const *event_kinds; /* ends with NULL */

    /* It explains or checks an answer, so it leaves the run that found that as the current one. */
    bool is_aside;

    /* Does a little work and says whether the run is finished. A step that the watchdog cuts short
     * leaves the run as it was. */
    bool (*step)(struct run *run);

    /* Adds the answer so far. It may be called in the middle of a step, so it only reads. */
    void (*report)(const struct run *run, json_t *result);

    /* Adds an event's fields, among them a sentence as `text`. */
    void (*describe)(const struct run *run, const struct event *event, json_t *fields);

    void (*free)(struct run *run);

    /* Ends or idles any workers when an advance is over or abandoned. It must not allocate.
     * Optional. */
    void (*pause)(struct run *run);

    /* Adds what views need beside the events, as it is before the first step. Optional. */
    void (*set_scene)(const struct run *run, json_t *scene);

    /* What lets a new run of the same command carry on from this one. Without these, the new run
     * repeats the work, in silence as far as this one had got. */
    void (*save)(const struct run *run, json_t *saved);
    bool (*restore)(struct run *run, const json_t *saved);

    /* For a run of agents that move, as it was at its position: adds to the scene, and writes where
     * they have been in the format of a path. Optional. */
    void (*set_frame)(const struct run *run, json_t *facts);
    bool (*write_trajectory)(const struct run *run, FILE *out, const char *path,
                             struct error *error);
};

/* The first member of each algorithm's state, which sets `type` and leaves the rest zero. */
struct run {
    const struct run_type *type;
    bool finished;
    int jobs; /* the worker processes that it may use in the present advance */
    size_t trace_limit, trace_bytes; /* past the limit the oldest events go; 0 records nothing */
    LIST(struct event *) events;
    long forgotten; /* events that have gone */
    long position;  /* events that the user has seen */
    long repeats;   /* events to come that were recorded before the run was saved */
    json_t *scene;
    json_t *product; /* what a finished run has made beside its answer, until that is taken */
    json_t *ending;  /* the answer of a run that was saved finished; JSON null if abandoned */
};

/* Records an event, and returns `size` zeroed bytes for its payload. NULL if recording is off. */
void *run_emit(struct run *run, const char *kind, size_t size);

/* Records an event that is described already, for a run with few. It takes over the fields. */
void run_tell(struct run *run, const char *kind, json_t *fields);

/* The same with a sentence as its `text`. The fields may be NULL. */
void run_say(struct run *run, const char *kind, json_t *fields, const char *format, ...)
    PRINTF_LIKE(4);

/* Whether to tell the `number`th of a series that may be long: each of the first 64, and then eight
 * for each doubling. */
bool run_is_milestone(long number);

/* Moves on past `count` events of a kind (any, if NULL), replaying before it computes more. A
 * count of zero goes to the end. Returns what stopped it early, if anything did. */
enum stop run_advance(struct run *run, long count, const char *kind);

/* The same to the end. A run that uses workers for that need not repeat its events. */
enum stop run_finish(struct run *run, int jobs);

/* Moves the view back past `count` events, or to the `count`th earlier one of a kind. */
void run_rewind(struct run *run, long count, const char *kind);

/* Readies a new run for recording and for views. */
void run_prepare(struct run *run, size_t trace_limit);

/* Adds the answer so far. */
void run_report(const struct run *run, json_t *result);

long run_event_count(const struct run *run);

/* Whether the run is finished and its last event has been seen. */
bool run_at_end(const struct run *run);

/* Events are numbered from 1. These return new references, and skip forgotten events. */
json_t *run_event(const struct run *run, long number);
json_t *run_events(const struct run *run, long first, long last);

/* The kind of a recorded event, without the cost of describing it. */
const char *run_event_kind(const struct run *run, long number);

/* A run with its latest events, and the same put into a new run of the same command. */
json_t *run_save(const struct run *run);
bool run_restore(struct run *run, const json_t *saved);

void run_free(struct run *run);

#endif
