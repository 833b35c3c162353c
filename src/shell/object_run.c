/* A run in the session. */
#include "command.h"

const char *run_object_status(const struct run_object *self)
{
    return run_at_end(self->run) ? "done" : "paused";
}

static void describe(const struct object *object, json_t *result)
{
    const struct run_object *self = (const struct run_object *)object;
    result_put_text(result, "status", run_object_status(self));
    result_put_text(result, "line", self->line);
    result_put_text(result, "subject", self->subject);
    result_put_number(result, "position", (double)self->run->position);
    result_put_number(result, "recorded", (double)run_event_count(self->run));
    char *summary = text_format("%s on %s, %s at event %ld", self->line, self->subject,
                                run_object_status(self), self->run->position);
    result_put_text(result, "summary", summary);
    free(summary);
}

static json_t *events_of(const struct object *object)
{
    const struct run *run = ((const struct run_object *)object)->run;
    return run_events(run, 1, run_event_count(run));
}

static void show(FILE *out, const struct object *object)
{
    json_t *events = events_of(object);
    render_events(out, events);
    json_decref(events);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    json_t *events = events_of(object);
    const bool written = export_value(out, events, path, error);
    json_decref(events);
    return written;
}

static void free_object(struct object *object)
{
    struct run_object *self = (struct run_object *)object;
    run_free(self->run);
    free(self->line);
    free(self->subject);
    free(self);
}

const struct kind run_kind = {"run", describe, show, export, .free = free_object};
