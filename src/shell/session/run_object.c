/* A run in the session. It works on a snapshot of its subject, and is saved as its line, its memo
 * and its events: opening a session begins the command again, and restores the run into that. */
#include "run_object.h"

#include <assert.h>

#include "../render/render.h"
#include "archive.h"
#include "entente/base/file.h"
#include "entente/coalition/seek.h"
#include "hiring.h"

const char *run_object_status(const struct run_object *self)
{
    return run_at_end(self->run) ? "done" : "paused";
}

bool run_object_is_outdated(const struct run_object *self, const struct session *session)
{
    const struct object *namesake = session_find(session, self->subject->name);
    if (!namesake || namesake->kind != self->subject->kind)
        return false;
    return namesake->kind->source(namesake) != namesake->kind->source(self->subject) ||
           (namesake->kind->hiring && !setup_has_same_answers(object_hiring(namesake).setup,
                                                              object_hiring(self->subject).setup));
}

static void describe(const struct object *object, json_t *result)
{
    const struct run_object *self = (const struct run_object *)object;
    result_put_text(result, "status", run_object_status(self));
    result_put_text(result, "line", self->line);
    result_put_text(result, "subject", self->subject->name);
    result_put_number(result, "position", (double)self->run->position);
    result_put_number(result, "recorded", (double)run_event_count(self->run));
    char *summary = text_format("%s on %s, %s at event %ld", self->line, self->subject->name,
                                run_object_status(self), self->run->position);
    result_put_text(result, "summary", summary);
    free(summary);
}

json_t *run_object_trace(const struct run_object *self)
{
    json_t *events = run_events(self->run, 1, run_event_count(self->run));
    seek_mark_useless(events, json_object_get(self->run->scene, "agents"));
    return events;
}

static void show(FILE *out, const struct object *object)
{
    json_t *events = run_object_trace((const struct run_object *)object);
    render_events(out, events);
    json_decref(events);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    json_t *events = run_object_trace((const struct run_object *)object);
    const bool written = export_value(out, events, path, error);
    json_decref(events);
    return written;
}

static void free_object(struct object *object)
{
    struct run_object *self = (struct run_object *)object;
    run_free(self->run);
    free(self->line);
    free(self->origin);
    json_decref(self->memo);
    json_decref(self->options);
    object_free(self->subject);
    free(self);
}

static void add_notes(const struct object *object, json_t *notes)
{
    const struct run_object *self = (const struct run_object *)object;
    json_array_append_new(notes, result_text(self->line));
    json_array_append_new(notes, json_sprintf("on %s", self->subject->name));
    json_array_append_new(notes,
                          json_sprintf("%s event %ld", run_at_end(self->run) ? "ended with" : "at",
                                       self->run->position));
}

static void shed(struct object *object)
{
    struct object *subject = ((struct run_object *)object)->subject;
    if (subject->kind->shed)
        subject->kind->shed(subject);
}

static json_t *scene(const struct object *object, const struct run **run)
{
    *run = ((const struct run_object *)object)->run;
    json_t *facts = json_copy((*run)->scene);
    result_put_flag(facts, "watched", ((const struct run_object *)object)->watched);
    if ((*run)->type->set_frame)
        (*run)->type->set_frame(*run, facts);
    return facts;
}

static json_t *save(const struct object *object, struct archive *archive)
{
    const struct run_object *self = (const struct run_object *)object;
    return json_pack("{sO*sososIsbsbsIsoso}", "memo", self->memo, "line", result_bytes(self->line),
                     "origin", result_bytes(self->origin), "seed", self->seed, "kept", self->kept,
                     "watched", self->watched, "trace", (json_int_t)self->run->trace_limit,
                     "subject", archive_save_object(archive, self->subject), "run",
                     run_save(self->run));
}

/* Begins the command again, in a session that has only its subject and its seed. */
static struct run_object *begin_again(struct object *subject, const json_t *saved,
                                      struct error *error)
{
    struct session *scratch = session_new();
    scratch->work.current[ROLE_SUBJECT] = subject;
    result_put_number(scratch->settings, "seed", (double)labs(result_get_index(saved, "seed")));
    char *line = result_to_bytes(json_object_get(saved, "line"));
    char *origin = result_to_bytes(json_object_get(saved, "origin"));
    struct call call = {.session = scratch,
                        .place = {.file = origin, .text = line},
                        .watched = result_get_flag(saved, "watched"),
                        .memo = json_incref(json_object_get(saved, "memo")),
                        .error = error};
    struct run_object *self = line && call_parse(&call, 0) && call.command && call.command->begin
                                  ? run_object_begin(&call, subject)
                                  : NULL;
    call_free(&call);
    free(origin);
    free(line);
    session_free(scratch);
    return self;
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    struct object *subject =
        archive_restore_object(archive, json_object_get(saved, "subject"), error);
    struct run_object *self =
        subject && subject->kind->role == ROLE_SUBJECT ? begin_again(subject, saved, error) : NULL;
    if (!self) {
        object_free(subject);
        return NULL;
    }
    self->kept = result_get_flag(saved, "kept");
    self->run->trace_limit = labs(result_get_index(saved, "trace"));
    if (archive_discards(archive, subject, self->command->name) ||
        run_restore(self->run, json_object_get(saved, "run")))
        return &self->object;
    object_free(&self->object);
    return NULL;
}

const struct kind run_kind = {.name = "run",
                              .group = "Runs",
                              .role = ROLE_RUN,
                              .save = save,
                              .restore = restore,
                              .describe = describe,
                              .add_notes = add_notes,
                              .show = show,
                              .export = export,
                              .free = free_object,
                              .shed = shed,
                              .scene = scene};

struct run_object *run_object_begin(struct call *call, struct object *snapshot)
{
    struct run *run = call->command->begin(call);
    if (!run)
        return NULL;
    const struct session *session = call->session;
    const struct object *subject = session->work.current[ROLE_SUBJECT];
    assert(subject); /* no command begins a run without one */
    run_prepare(run, (size_t)(result_get_number(session->settings, "trace") * 0x1p20));
    struct run_object *self = memory_new(1, sizeof(*self));
    *self = (struct run_object){
        .object.kind = &run_kind,
        .run = run,
        .command = call->command,
        .line = text_format("%s%.*s", call->command->name, call->end - call->verb_end,
                            call->place.text + call->verb_end),
        .origin = file_absolute(call->place.file ? call->place.file : "prompt"),
        .subject = snapshot ? snapshot : subject->kind->snapshot(subject),
        .seed = (json_int_t)result_get_number(session->settings, "seed"),
        .memo = json_incref(call->memo),
        .options = json_incref(call->options),
        .watched = call->watched,
    };
    return self;
}
