/* Runs in saved sessions. Events are kept as they are described, so no algorithm has to help. */
#include "entente/base/run.h"

/* Described events are many times the size of recorded ones. */
enum { MOST_SAVED_EVENTS = 20000, MOST_SAVED_BYTES = 4 << 20 };

static int count_to_save(const struct run *run)
{
    int count = 0;
    for (size_t bytes = 0;
         count < run->events.count && count < MOST_SAVED_EVENTS && bytes < MOST_SAVED_BYTES;)
        bytes += run->events.items[run->events.count - ++count]->size;
    return count;
}

/* A sitting saves a run after each command, so the saved events keep their descriptions. Earlier
 * ones give theirs back, if they have a payload to make it from again. */
static json_t *save_events(const struct run *run, int count)
{
    json_t *events = json_array();
    for (int i = 0; i < run->events.count; i++) {
        struct event *event = run->events.items[i];
        if (i >= run->events.count - count) {
            if (!event->fields)
                event->fields = run_event(run, run->forgotten + i + 1);
            json_array_append(events, event->fields);
        } else if (event->size > sizeof(*event)) {
            json_decref(event->fields);
            event->fields = NULL;
        }
    }
    return events;
}

json_t *run_save(const struct run *run)
{
    const long count = run_event_count(run);
    const long left_out = count - count_to_save(run);
    json_t *saved =
        json_pack("{sOsIsIso}", "scene", run->scene, "forgotten", (json_int_t)left_out, "position",
                  (json_int_t)(run->position < left_out ? left_out : run->position), "events",
                  save_events(run, (int)(count - left_out)));
    json_t *state = json_object();
    if (run->finished)
        run_report(run, state);
    else if (run->type->save)
        run->type->save(run, state);
    result_put(saved, run->finished ? "ending" : "state", state);
    return saved;
}

static bool restore_event(struct run *run, json_t *fields)
{
    for (const char *const *kind = run->type->event_kinds; *kind; kind++) {
        if (!text_equal(*kind, result_get_text(fields, "kind")))
            continue;
        struct event *event = memory_new(1, sizeof(*event));
        *event =
            (struct event){.kind = *kind, .size = sizeof(*event), .fields = json_incref(fields)};
        run->trace_bytes += event->size;
        LIST_PUSH(run->events, event);
        return true;
    }
    return false;
}

bool run_restore(struct run *run, const json_t *saved)
{
    const json_t *events = json_object_get(saved, "events");
    for (size_t i = 0; i < json_array_size(events); i++)
        if (!restore_event(run, json_array_get(events, i)))
            return false;
    run->forgotten = result_get_index(saved, "forgotten");
    run->position = result_get_index(saved, "position");
    if (run->forgotten < 0 || run->position < run->forgotten ||
        run->position > run_event_count(run))
        return false;
    json_object_update(run->scene, json_object_get(saved, "scene"));
    run->ending = json_incref(json_object_get(saved, "ending"));
    run->finished = run->ending != NULL;
    if (run->finished)
        return true;
    if (run->type->restore)
        return run->type->restore(run, json_object_get(saved, "state"));
    run->repeats = run_event_count(run);
    return true;
}
