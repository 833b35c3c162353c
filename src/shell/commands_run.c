/* Beginning runs and stepping through them. */
#include "command.h"

enum { STEPPED_TRACE_BYTES = 16 << 20 };

static struct run_object *as_run(struct object *object)
{
    return object && object->kind == &run_kind ? (struct run_object *)object : NULL;
}

/* A run that has ended stays for `trace` until another begins, unless the user named it. */
static void drop_ended_runs(struct session *session)
{
    for (int i = session->objects.count - 1; i >= 0; i--) {
        struct run_object *old = as_run(session->objects.items[i]);
        if (old && !old->kept && run_at_end(old->run))
            session_drop(session, &old->object);
    }
}

static struct run_object *add_run(const struct call *call, struct run *run, const char *line,
                                  const char *name)
{
    struct session *session = call->session;
    struct run_object *self = memory_new(1, sizeof(*self));
    *self = (struct run_object){
        {.kind = &run_kind}, run, call->command, text_copy(line), text_copy(session->current->name),
        name != NULL};
    run->trace_limit = (size_t)(result_get_number(session->settings, "trace") * 0x1p20);
    if (run->type->event_kinds[0])
        drop_ended_runs(session);
    char *hint = text_format("run%d", ++session->runs_made);
    session_add(session, &self->object, name, hint);
    free(hint);
    return self;
}

/* Puts the run's state in the result. A run that ran out of room cannot go on, and is dropped. */
static void report_run(struct call *call, struct run_object *self, enum stop stop)
{
    const bool limited = stop != STOP_NONE && stop != STOP_INTERRUPT;
    result_put_text(call->result, "status", limited ? "limit" : run_object_status(self));
    if (stop)
        result_put_text(call->result, "reason", watchdog_reason());
    self->run->type->report(self->run, call->result);
    if (limited)
        call->outcome = OUTCOME_LIMIT;
    if (stop == STOP_MEMORY || stop == STOP_SIZE) {
        session_drop(call->session, &self->object);
        session_shed(call->session);
    } else if (run_at_end(self->run) && !self->kept && !self->run->type->event_kinds[0]) {
        session_drop(call->session, &self->object);
    } else if (!run_at_end(self->run)) {
        result_put_text(call->result, "run", self->object.name);
    }
}

bool call_run(struct call *call)
{
    struct run *run = call->command->begin(call);
    if (!run)
        return false;
    struct run_object *self = add_run(call, run, call->place.text + call->offset, NULL);
    report_run(call, self, run_advance(run, 0, NULL));
    return true;
}

static struct run *begin_watched(struct call *inner, int offset)
{
    if (!call_parse(inner, offset))
        return NULL;
    if (inner->command->begin)
        return inner->command->begin(inner);
    error_at(inner->error, &inner->place, offset, "`%s` is over at once, so it cannot be stepped",
             inner->command->name);
    return NULL;
}

static bool start(struct call *call)
{
    if (!session_may_name(call->session, call->name, &run_kind, call->error))
        return false;
    struct call inner = {.session = call->session,
                         .place = call->place,
                         .typed = call->typed,
                         .watched = true,
                         .error = call->error};
    struct run *run = begin_watched(&inner, call->arguments.items[0].offset);
    if (run) {
        struct run_object *self = add_run(&inner, run, call_argument(call, 0), call->name);
        result_put_text(call->result, "status", "paused");
        result_put_text(call->result, "run", self->object.name);
        result_put_text(call->result, "started", inner.command->name);
        call->session->repeat = "step";
    }
    call_free(&inner);
    return run != NULL;
}

static struct run_object *current_run(const struct call *call)
{
    if (!call->session->current_run)
        error_set(call->error, "there is no run; `start seek` begins one");
    return as_run(call->session->current_run);
}

/* The current run or, if that has ended, the latest one that has not. */
static struct run_object *run_to_advance(const struct call *call)
{
    struct run_object *chosen = current_run(call);
    for (int i = call->session->objects.count - 1; chosen && run_at_end(chosen->run) && i >= 0;
         i--) {
        struct run_object *other = as_run(call->session->objects.items[i]);
        if (other && !run_at_end(other->run))
            chosen = other;
    }
    return chosen;
}

/* Sets `kind` to that of `until=`, or to NULL. */
static bool read_kind(const struct call *call, const struct run_object *self, const char **kind)
{
    *kind = NULL;
    if (!result_has(call->options, "until"))
        return true;
    struct near_miss miss = {.word = result_get_text(call->options, "until")};
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (const char *const *known = self->run->type->event_kinds; *known; known++) {
        near_miss_consider(&miss, *known);
        fprintf(out, " %s", *known);
    }
    char *kinds = text_end(&builder);
    if (miss.best && miss.distance == 0)
        *kind = miss.best;
    else
        error_set(call->error, "this run has no events of kind '%s'; its kinds are:%s", miss.word,
                  *kinds ? kinds : " none");
    free(kinds);
    return *kind != NULL;
}

static bool advance(struct call *call, long count, bool lists_events)
{
    struct run_object *self = run_to_advance(call);
    const char *kind = NULL;
    if (!self || !read_kind(call, self, &kind))
        return false;
    struct run *run = self->run;
    session_select(call->session, &self->object);
    if (run->trace_limit == 0 && (count || kind))
        run->trace_limit = STEPPED_TRACE_BYTES;
    const long from = run->position;
    const enum stop stop = run_advance(run, kind && !count ? 1 : count, kind);
    result_put_text(call->result, "started", self->command->name);
    result_put_number(call->result, "position", (double)run->position);
    if (lists_events || kind)
        result_put(call->result, "events",
                   run_events(run, lists_events || run->position == from ? from + 1 : run->position,
                              run->position));
    report_run(call, self, stop);
    return true;
}

static bool step(struct call *call)
{
    long count = 0;
    if (!call_count(call, 0, 1, &count) || !advance(call, count, true))
        return false;
    call->session->repeat = "step";
    return true;
}

static bool resume(struct call *call)
{
    return advance(call, 0, false);
}

static bool report_position(struct call *call, const struct run_object *self)
{
    result_put_text(call->result, "status", run_object_status(self));
    result_put_number(call->result, "position", (double)self->run->position);
    result_put(call->result, "event", run_event(self->run, self->run->position));
    return true;
}

static bool back(struct call *call)
{
    const struct run_object *self = current_run(call);
    const char *kind = NULL;
    long count = 0;
    if (!self || !call_count(call, 0, 1, &count) || !read_kind(call, self, &kind))
        return false;
    run_rewind(self->run, count, kind);
    call->session->repeat = "back";
    return report_position(call, self);
}

static bool go_to(struct call *call)
{
    const struct run_object *self = current_run(call);
    long position = 0;
    if (!self || !call_count(call, 0, 0, &position))
        return false;
    if (position < self->run->forgotten || position > run_event_count(self->run)) {
        error_set(call->error, "the recorded positions are %ld to %ld", self->run->forgotten,
                  run_event_count(self->run));
        return call_blame(call, 0);
    }
    self->run->position = position;
    return report_position(call, self);
}

static bool trace(struct call *call)
{
    const struct run_object *self = current_run(call);
    if (!self)
        return false;
    result_put_text(call->result, "run", self->object.name);
    result_put_number(call->result, "position", (double)self->run->position);
    result_put_number(call->result, "forgotten", (double)self->run->forgotten);
    result_put(call->result, "events", run_events(self->run, 1, run_event_count(self->run)));
    return true;
}

static bool runs(struct call *call)
{
    result_put(call->result, "runs", session_describe(call->session, &run_kind));
    return true;
}

static void render_start(FILE *out, const json_t *result)
{
    fprintf(out,
            "%s is paused before its first event; `step` advances it and `continue` finishes it.\n",
            result_get_text(result, "run"));
}

static void render_advance(FILE *out, const json_t *result)
{
    render_events(out, json_object_get(result, "events"));
    if (text_equal(result_get_text(result, "status"), "paused") && !result_has(result, "reason"))
        return;
    json_t *as_started = json_deep_copy(result);
    result_put_text(as_started, "command", result_get_text(result, "started"));
    render_result(out, as_started);
    json_decref(as_started);
}

static void render_position(FILE *out, const json_t *result)
{
    json_t *events = json_pack("[O]", json_object_get(result, "event"));
    if (result_has(result, "event"))
        render_events(out, events);
    else
        fputs("Before the first recorded event.\n", out);
    json_decref(events);
}

static void render_trace(FILE *out, const json_t *result)
{
    if (result_get_number(result, "forgotten") > 0)
        render_field(out, "The first ", result, "forgotten",
                     " events were dropped; `set trace MEGABYTES` keeps more.\n");
    else if (json_array_size(json_object_get(result, "events")) == 0)
        fputs("No events are recorded.\n", out);
    render_events(out, json_object_get(result, "events"));
}

static void render_runs(FILE *out, const json_t *result)
{
    render_objects(out, json_object_get(result, "runs"), "There are no runs.");
}

static const struct option_spec until_option[] = {
    {"until", OPTION_TEXT, NULL,
     .help = "count only events of this kind, such as check, core, improvement or bound"},
    {0},
};

const struct command run_commands[] = {
    {"start",
     {{"COMMAND", PARAMETER_COMMAND}},
     .summary = "prepare a computation, paused",
     .details = "The run keeps the game as it is now. A stepped run gives the same answer as an "
                "unbroken one.",
     .example = "start seek method=coalition",
     .makes_object = true,
     .execute = start,
     .render = render_start},
    {"step",
     {{"N", .optional = true}},
     until_option,
     .summary = "advance the run by N events",
     .details =
         "After `back`, it replays what is recorded before it computes more. If the current run "
         "has ended, it takes up the latest paused one. At the prompt, an empty line steps again.",
     .example = "step 2 until=core",
     .execute = step,
     .render = render_advance},
    {"back",
     {{"N", .optional = true}},
     until_option,
     .summary = "look N events earlier",
     .details = "Only the view moves: nothing that was learned is lost. At the prompt, an empty "
                "line goes back again.",
     .example = "back",
     .execute = back,
     .render = render_position},
    {"goto",
     {{.name = "N"}},
     .summary = "look at recorded event N",
     .example = "goto 1",
     .execute = go_to,
     .render = render_position},
    {"continue", .options = until_option,
     .summary = "run to the end, or to the next event of a kind",
     .details = "It also resumes a run that Ctrl-C or the time limit stopped. At the end it gives "
                "the result of the command that was started.",
     .example = "continue until=improvement", .execute = resume, .render = render_advance},
    {"trace", .summary = "list the events of the current run",
     .details = "Every run is recorded, stepped or not. Past the size that `set trace` allows, the "
                "oldest events are dropped.",
     .example = "trace", .execute = trace, .render = render_trace},
    {"runs", .summary = "list the runs",
     .details = "`use` selects one and `drop` frees it. A run that has ended goes when the next "
                "begins, unless it was named with `start ... as NAME`.",
     .example = "runs", .execute = runs, .render = render_runs},
    {0},
};
