/* Advances and rewinds a run, and keeps its latest events. */
#include "entente/base/run.h"

#include <stdarg.h>
#include <string.h>

#include "entente/base/guard.h"

void run_prepare(struct run *run, size_t trace_limit)
{
    run->trace_limit = trace_limit;
    run->scene = json_object();
    if (run->type->set_scene)
        run->type->set_scene(run, run->scene);
}

void run_report(const struct run *run, json_t *result)
{
    if (run->ending)
        json_object_update(result, run->ending);
    else
        run->type->report(run, result);
}

static void free_event(struct event *event)
{
    json_decref(event->fields);
    free(event);
}

long run_event_count(const struct run *run)
{
    return run->forgotten + run->events.count;
}

bool run_at_end(const struct run *run)
{
    return run->finished && run->position == run_event_count(run);
}

void *run_emit(struct run *run, const char *kind, size_t size)
{
    if (run->repeats > 0) {
        run->repeats--;
        return NULL;
    }
    if (run->trace_limit == 0)
        return NULL;
    LIST_RESERVE(run->events, run->events.count + 1);
    struct event *event = memory_new(1, sizeof(*event) + size);
    event->kind = kind;
    event->size = sizeof(*event) + size;
    run->trace_bytes += event->size;
    LIST_PUSH(run->events, event);
    return event->payload;
}

void run_tell(struct run *run, const char *kind, json_t *fields)
{
    if (run_emit(run, kind, 0)) {
        json_t *whole =
            json_pack("{sIss}", "number", (json_int_t)run_event_count(run), "kind", kind);
        json_object_update_missing(whole, fields);
        run->events.items[run->events.count - 1]->fields = whole;
    }
    json_decref(fields);
}

void run_say(struct run *run, const char *kind, json_t *fields, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    if (!fields)
        fields = json_object();
    result_put_text(fields, "text", text);
    free(text);
    run_tell(run, kind, fields);
}

bool run_is_milestone(long number)
{
    enum { ALL_TOLD = 64, PER_DOUBLING = 8 };
    if (number <= ALL_TOLD)
        return true;
    while (number >= 2L * PER_DOUBLING && number % 2 == 0)
        number /= 2;
    return number < 2L * PER_DOUBLING;
}

/* Drops the older half at once, which keeps the cost for each event constant. Events that the user
 * has yet to see stay. */
static void trim_trace(struct run *run)
{
    if (run->trace_bytes <= run->trace_limit)
        return;
    int dropped = 0;
    while (run->trace_bytes > run->trace_limit / 2 &&
           run->forgotten + dropped + 1 < run->position) {
        run->trace_bytes -= run->events.items[dropped]->size;
        free_event(run->events.items[dropped++]);
    }
    run->events.count -= dropped;
    run->forgotten += dropped;
    memmove(run->events.items, run->events.items + dropped,
            run->events.count * sizeof(struct event *));
}

static const struct event *event_at(const struct run *run, long number)
{
    return run->events.items[number - run->forgotten - 1];
}

const char *run_event_kind(const struct run *run, long number)
{
    return event_at(run, number)->kind;
}

static bool has_kind(const struct run *run, long number, const char *kind)
{
    return !kind || text_equal(event_at(run, number)->kind, kind);
}

static enum stop advance(struct run *run, long count, const char *kind)
{
    for (;;) {
        while (run->position < run_event_count(run))
            if (has_kind(run, ++run->position, kind) && --count == 0)
                return STOP_NONE;
        if (run->finished)
            return STOP_NONE;
        const enum stop stop = watchdog_poll();
        if (stop)
            return stop;
        trim_trace(run);
        run->finished = run->type->step(run);
    }
}

static void end_advance(struct run *run)
{
    run->jobs = 0;
    if (run->type->pause)
        run->type->pause(run);
}

/* A step that was abandoned may have left the state half changed, so there is no answer. */
static void mark_abandoned(void *resource)
{
    struct run *run = resource;
    run->finished = true;
    run->ending = json_null();
    end_advance(run);
}

enum stop run_advance(struct run *run, long count, const char *kind)
{
    guard_hold(mark_abandoned, run);
    const enum stop stop = advance(run, count, kind);
    guard_let_go(run);
    end_advance(run);
    return stop;
}

enum stop run_finish(struct run *run, int jobs)
{
    run->jobs = jobs;
    return run_advance(run, 0, NULL);
}

void run_rewind(struct run *run, long count, const char *kind)
{
    while (count > 0 && run->position > run->forgotten) {
        run->position--;
        count -= run->position > run->forgotten && has_kind(run, run->position, kind);
    }
}

json_t *run_event(const struct run *run, long number)
{
    if (number <= run->forgotten || number > run_event_count(run))
        return json_null();
    const struct event *event = event_at(run, number);
    if (event->fields)
        return json_copy(event->fields);
    json_t *fields = json_object();
    result_put_number(fields, "number", (double)number);
    result_put_text(fields, "kind", event->kind);
    run->type->describe(run, event, fields);
    return fields;
}

json_t *run_events(const struct run *run, long first, long last)
{
    json_t *events = json_array();
    for (long number = first > run->forgotten ? first : run->forgotten + 1; number <= last;
         number++)
        json_array_append_new(events, run_event(run, number));
    return events;
}

void run_free(struct run *run)
{
    if (!run)
        return;
    for (int i = 0; i < run->events.count; i++)
        free_event(run->events.items[i]);
    free(run->events.items);
    json_decref(run->scene);
    json_decref(run->product);
    json_decref(run->ending);
    run->type->free(run);
}
