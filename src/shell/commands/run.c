/* The commands that step through a run. A run keeps its events, so going back only moves the view.
 */
#include "../render/render.h"
#include "../session/run_object.h"
#include "commands.h"

enum { STEPPED_TRACE_BYTES = 16 << 20 };

static struct run_object *as_run(struct object *object)
{
    return object && object->kind == &run_kind ? (struct run_object *)object : NULL;
}

static struct run_object *begin_inner(struct call *inner, int offset)
{
    if (!call_parse(inner, offset))
        return NULL;
    if (inner->command->begin)
        return run_object_begin(inner, NULL);
    error_at(inner->error, &inner->place, offset, "`%s` is not a run, so it cannot be stepped",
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
                         .error = call->error,
                         .paths = json_incref(call->paths)};
    struct run_object *self = begin_inner(&inner, call->arguments.items[0].offset);
    call_free(&inner);
    if (!self)
        return false;
    self->kept = call->name != NULL;
    call_add_run(call, self);
    result_put_text(call->result, "status", "paused");
    result_put_text(call->result, "run", self->object.name);
    result_put_text(call->result, "started", self->command->name);
    call->session->repeat = "step";
    return true;
}

static struct run_object *current_run(const struct call *call)
{
    if (!call->session->work.current[ROLE_RUN])
        error_set(call->error, "there is no run; `start seek` begins one");
    return as_run(call->session->work.current[ROLE_RUN]);
}

/* The current run or, if that has ended, the latest one that has not. */
static struct run_object *run_to_advance(const struct call *call)
{
    struct run_object *chosen = current_run(call);
    for (int i = call->session->work.objects.count - 1; chosen && run_at_end(chosen->run) && i >= 0;
         i--) {
        struct run_object *other = as_run(call->session->work.objects.items[i]);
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

/* The run that a call is to move on, ready to record, and the kind of event that it counts. */
static struct run_object *resume_run(const struct call *call, bool stepping, const char **kind)
{
    struct run_object *self = run_to_advance(call);
    if (!self || !read_kind(call, self, kind))
        return NULL;
    session_select(call->session, &self->object);
    if (self->run->trace_limit == 0 && (stepping || *kind))
        self->run->trace_limit = STEPPED_TRACE_BYTES;
    return self;
}

/* Lists the events from `first` on, if that is positive. */
static bool report_advance(struct call *call, struct run_object *self, long first, enum stop stop)
{
    result_put_text(call->result, "started", self->command->name);
    result_put_number(call->result, "position", (double)self->run->position);
    if (first > 0)
        result_put(call->result, "events", run_events(self->run, first, self->run->position));
    return call_report_run(call, self, stop);
}

/* By so many events, or to the end for 0. */
static bool advance(struct call *call, long count)
{
    const char *kind = NULL;
    struct run_object *self = resume_run(call, count > 0, &kind);
    if (!self)
        return false;
    const long from = self->run->position;
    const enum stop stop = call_advance(call, self->run, kind && !count ? 1 : count, kind);
    /* `step` lists all its events, and `continue until=` only the one that it came to. */
    long first = 0;
    if (count > 0 || (kind && !call->steps))
        first = from + 1;
    else if (kind)
        first = self->run->position;
    return report_advance(call, self, first, stop);
}

/* Where someone is watching, each event is told as it comes. Returns whether to go on. */
static bool show_frame(struct call *call, const struct run *run)
{
    struct session *session = call->session;
    if (!session->console.linger || result_get_flag(session->settings, "json"))
        return true;
    json_t *events = run_events(run, run->position, run->position);
    struct text_builder builder;
    render_events(text_begin(&builder), events);
    char *text = text_end(&builder);
    shell_say(session, CHANNEL_RESULT, text);
    free(text);
    json_decref(events);
    result_put_flag(call->result, "shown", true);
    if (session->console.has_panes)
        shell_renew_view(session);
    return session->console.linger(1 / result_get_number(call->options, "pace"));
}

static bool watch(struct call *call)
{
    const char *kind = NULL;
    struct run_object *self = resume_run(call, true, &kind);
    if (!self)
        return false;
    struct run *run = self->run;
    const long from = run->position;
    enum stop stop = STOP_NONE;
    for (;;) {
        const long before = run->position;
        stop = run_advance(run, 1, NULL);
        if (stop || run->position == before)
            break;
        call->cut_short = !show_frame(call, run);
        if (call->cut_short || (kind && text_equal(run_event_kind(run, run->position), kind)))
            break;
    }
    call->steps = run->position - from;
    return report_advance(call, self, from + 1, stop);
}

static bool step(struct call *call)
{
    long count = 0;
    if (!call_count(call, 0, 1, &count) || !advance(call, count))
        return false;
    call->session->repeat = "step";
    return true;
}

static bool resume(struct call *call)
{
    return advance(call, 0);
}

static bool report_position(struct call *call, const struct run_object *self)
{
    session_select(call->session, call->session->work.current[ROLE_RUN]);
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
    if (position < self->run->forgotten || position > run_event_count(self->run))
        return call_fail(call, 0, "the recorded positions are %ld to %ld", self->run->forgotten,
                         run_event_count(self->run));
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
    result_put(call->result, "events", run_object_trace(self));
    return true;
}

static bool runs(struct call *call)
{
    result_put(call->result, "runs", session_describe(call->session, &run_kind));
    return true;
}

static const struct option_spec until_option[] = {
    {.name = "until",
     .type = OPTION_TEXT,
     .help = "count only events of this kind, such as check, core, improvement or bound"},
    {0},
};

static const struct option_spec watch_options[] = {
    {.name = "pace",
     .type = OPTION_NUMBER,
     .fallback = "4",
     .help = "events a second",
     .least = 0.1,
     .most = 1000},
    {.name = "until", .type = OPTION_TEXT, .help = "stop at the next event of this kind"},
    {0},
};

static const struct option_spec replay_options[] = {
    {.name = "limit",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "report the stop as that of the time limit"},
    {0},
};

const struct command run_commands[] = {
    {.name = "start",
     .parameters = {{.name = "COMMAND", .type = PARAMETER_COMMAND}},
     .summary = "prepare a computation, paused",
     .details = "The run keeps the game as it is now. A stepped run gives the same answer as an "
                "unbroken one.",
     .example = "start seek method=coalition",
     .makes_object = true,
     .execute = start,
     .render = render_start},
    {.name = "step",
     .parameters = {{.name = "N", .optional = true}},
     .options = until_option,
     .summary = "advance the run by N events",
     .details =
         "After `back`, it replays what is recorded before it computes more. If the current run "
         "has ended, it takes up the latest paused one. At the prompt, an empty line steps again.",
     .example = "step 2 until=core",
     .execute = step,
     .render = render_advance},
    {.name = "back",
     .parameters = {{.name = "N", .optional = true}},
     .options = until_option,
     .summary = "look N events earlier",
     .details = "Only the view moves: nothing that was learned is lost. At the prompt, an empty "
                "line goes back again.",
     .example = "back",
     .execute = back,
     .render = render_position},
    {.name = "goto",
     .parameters = {{.name = "N"}},
     .summary = "look at recorded event N",
     .example = "goto 1",
     .execute = go_to,
     .render = render_position},
    {.name = "continue",
     .options = until_option,
     .summary = "run to the end, or to the next event of a kind",
     .details = "It also resumes a run that Ctrl-C or the time limit stopped. At the end it gives "
                "the result of the command that was started.",
     .example = "continue until=improvement",
     .execute = resume,
     .render = render_advance},
    {.name = "watch",
     .options = watch_options,
     .summary = "animate the run, event by event",
     .details = "Any key stops it. Without a terminal, it does not wait.",
     .example = "watch pace=10 until=bound",
     .execute = watch,
     .render = render_advance},
    {.name = "replay",
     .parameters = {{.name = "N"}, {.name = "COMMAND", .type = PARAMETER_COMMAND}},
     .options = replay_options,
     .summary = "carry out a computation, or `continue`, and stop it after N events",
     .details = "`export script` writes this for a command that Ctrl-C or the clock stopped. The "
                "count takes the place of the time limit, and `as NAME` means what it does without "
                "`replay`.",
     .example = "replay 2 seek method=coalition as early",
     .transparent = true,
     .unrecorded = true,
     .quiet = true,
     .execute = execute_replay},
    {.name = "trace",
     .summary = "list the events of the current run",
     .details = "A check that a later one made needless is marked as useless. Every run is "
                "recorded, stepped or not. Past the size that `set trace` allows, the "
                "oldest events are dropped.",
     .example = "trace",
     .execute = trace,
     .render = render_trace},
    {.name = "runs",
     .summary = "list the runs",
     .details = "`use` selects one and `drop` frees it. A run that has ended goes when the next "
                "begins, unless it was named with `start ... as NAME`.",
     .example = "runs",
     .execute = runs,
     .render = render_runs},
    {0},
};
