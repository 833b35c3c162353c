/* Carries out a line: parses it, performs its command under the limits, records it and prints its
 * result. Every step is under a guard, so a lack of memory fails only that line. */
#include <assert.h>
#include <malloc.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "commands/commands.h"
#include "entente/base/file.h"
#include "entente/base/guard.h"
#include "entente/base/process.h"
#include "entente/base/pulse.h"
#include "render/render.h"
#include "script.h"
#include "session/autosave.h"
#include "session/journal.h"
#include "session/pane.h"
#include "session/result_object.h"
#include "session/run_object.h"
#include "trailing.h"

/* A sweep's worker is ended if a command takes twice its limit and this much more. */
enum { GRACE_SECONDS = 5 };

struct attempt {
    struct call *call;
    bool succeeded;
};

/* Ends the builder. JSON goes out as it is, since a program reads it. */
static void send(struct session *session, enum channel channel, struct text_builder *builder)
{
    char *text = text_end(builder);
    if (channel == CHANNEL_RESULT && result_get_flag(session->settings, "json") &&
        !session->console.has_panes)
        session->console.write(channel, text);
    else
        shell_say(session, channel, text);
    free(text);
}

/* A run of a sweep prints nothing, and only notes its first trouble for its row. */
static void print_result(struct session *session, const json_t *result)
{
    if (session->swept) {
        if (!session->first_trouble && result_has(result, "reason"))
            session->first_trouble = text_format("%s: %s", result_get_text(result, "command"),
                                                 result_get_text(result, "reason"));
        return;
    }
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    if (result_get_flag(session->settings, "json"))
        result_write_json(out, result);
    else if (result_get_flag(result, "ok"))
        render_result(out, result);
    send(session, CHANNEL_RESULT, &builder);
}

void print_failure(struct session *session, const char *command, const struct error *error)
{
    if (session->swept) {
        if (!session->first_trouble)
            session->first_trouble = text_format("%s: %s", command, error->message);
        return;
    }
    json_t *fields = result_error(error);
    json_object_del(fields, "excerpt");
    json_t *result =
        json_pack("{sosbso}", "command", result_text(command), "ok", false, "error", fields);
    print_result(session, result);
    json_decref(result);
    struct text_builder builder;
    error_write(text_begin(&builder), error);
    send(session, CHANNEL_ERROR, &builder);
}

static void dispatch(void *context)
{
    struct attempt *attempt = context;
    struct call *call = attempt->call;
    assert(!call->command->begin != !call->command->execute);
    attempt->succeeded = call->command->begin ? call_run(call) : call->command->execute(call);
}

/* Whatever the command was building in the session may be half made: its run, or a cache. */
static void drop_half_made(struct session *session)
{
    for (int i = session->work.objects.count - 1; i >= 0; i--) {
        struct object *object = session->work.objects.items[i];
        if (object->kind == &run_kind && json_is_null(((struct run_object *)object)->run->ending))
            session_drop(session, object);
    }
    session_shed(session);
}

/* Runs `work` under a guard, and says whether the call succeeded. */
static bool attempt(bool (*guard)(void (*work)(void *context), void *context),
                    void (*work)(void *context), struct call *call)
{
    struct session *session = call->session;
    const struct session before = *session;
    struct attempt attempt = {.call = call};
    if (guard(work, &attempt))
        return attempt.succeeded;
    /* The jump has passed over any scripts that the command had entered. */
    session->script_depth = before.script_depth;
    session->parameters = before.parameters;
    session->loop_body = before.loop_body;
    while (session->scripts.count > before.scripts.count)
        free(session->scripts.items[--session->scripts.count]);
    drop_half_made(session);
    return error_set(call->error, "%s", watchdog_reason());
}

/* A command that fails for want of time or memory has met a limit, as one that stops has. */
static bool fail(struct call *call)
{
    const enum stop stop = watchdog_noticed();
    if ((stop == STOP_TIME || stop == STOP_MEMORY) && !call->outcome)
        call->outcome = OUTCOME_LIMIT;
    if (stop)
        malloc_trim(0);
    return false;
}

/* A line that could be read in two ways says which was taken, whatever came of it. */
static void voice_doubt(const struct call *call, bool succeeded)
{
    char *doubt = call_doubt(call);
    if (!doubt)
        return;
    const char *earlier = result_get_text(call->result, "warning");
    if (succeeded)
        result_put(call->result, "warning",
                   json_sprintf("%s%s%s", earlier, *earlier ? "; " : "", doubt));
    else if (!call->error->note)
        call->error->note = text_format("%s\n", doubt);
    free(doubt);
}

static bool perform(struct call *call)
{
    struct session *session = call->session;
    const struct command *command = call->command;
    if (call->replay && !command->begin && !text_equal(command->name, "continue"))
        return error_set(call->error, "`%s` is not a run, so it cannot be replayed", command->name);
    const bool keeps_result = call->name && !command->makes_object;
    if (keeps_result && !session_may_name(session, call->name, &result_kind, call->error))
        return false;
    pane_begin_command(session->pane, !command->transparent);
    call->result = json_pack("{sssb}", "command", command->name, "ok", true);
    const double timeout = call->replay ? 0 : result_get_number(session->settings, "timeout");
    const double began = watchdog_processor_clock() + process_ended_seconds();
    watchdog_arm(timeout, result_get_number(session->settings, "max-memory"));
    if (session->swept)
        alarm(timeout > 0 ? (unsigned)ceil(2 * timeout) + GRACE_SECONDS : 0);
    /* What the command makes on the way, such as its run, must not take the name after `as`. */
    const char *outer = session->promised_name;
    session->promised_name = call->name;
    const bool succeeded = attempt(guard_limit, dispatch, call);
    session->promised_name = outer;
    if (succeeded || !watchdog_noticed())
        voice_doubt(call, succeeded);
    if (!succeeded)
        return fail(call);
    if (keeps_result)
        session_add(session, result_object_new(call->result), call->name, NULL);
    if (!command->transparent) {
        json_decref(session->work.last_result);
        session->work.last_result = json_incref(call->result);
        session->last_seconds = watchdog_processor_clock() + process_ended_seconds() - began;
    }
    const struct command *answered = result_has(call->result, "started")
                                         ? command_named(result_get_text(call->result, "started"))
                                         : command;
    pane_follow(session, call->result, answered && answered->shows_subject);
    if (!command->unrecorded) {
        journal_record(call);
        autosave_record(call);
    }
    const int first_line = session->transcript.count;
    print_result(session, call->result);
    if (session->pane->result == call->result) {
        session->pane->first_line = first_line;
        session->pane->line_count = session->transcript.count - first_line;
    }
    return true;
}

static void parse_and_perform(void *context)
{
    struct attempt *attempt = context;
    struct call *call = attempt->call;
    call->paths = json_array();
    const bool parsed = call_parse(call, 0);
    /* The line is repeated unless it is blank, or a quiet command of a script. */
    if (!call->session->swept &&
        (!parsed || (call->command && !(call->place.file && call->command->quiet)))) {
        struct text_builder builder;
        fprintf(text_begin(&builder), "> %s\n", call->place.text);
        send(call->session, call->place.file ? CHANNEL_SCRIPTED : CHANNEL_GIVEN, &builder);
    }
    attempt->succeeded = parsed;
    if (parsed && call->command)
        attempt->succeeded = perform(call);
}

static enum outcome execute_line(struct session *session, const struct place *place, bool typed,
                                 const struct replay *replay)
{
    struct error error = {0};
    struct call call = {
        .session = session, .place = *place, .typed = typed, .error = &error, .replay = replay};
    session->has_failed = false;
    if (!attempt(guard_try, parse_and_perform, &call)) {
        session->has_failed = true;
        const char *verb = place->text + call.offset;
        char *word = text_slice(verb, strcspn(verb, " \t"));
        error_locate(&error, place, -1);
        print_failure(session, call.command ? call.command->name : word, &error);
        free(word);
        if (!call.outcome)
            call.outcome = OUTCOME_FAILURE;
    }
    /* A command that ended late must not bring down the script that gave it. */
    pulse_overrun = 0;
    if (watchdog_take_interrupt())
        call.outcome = OUTCOME_INTERRUPTED;
    json_decref(call.result);
    call_free(&call);
    error_clear(&error);
    return call.outcome;
}

enum outcome execute_at(struct session *session, const struct place *place, bool typed)
{
    return execute_line(session, place, typed, NULL);
}

/* The command reports for itself, as one in a loop does. */
bool execute_replay(struct call *call)
{
    struct replay replay = {.at_limit = result_get_flag(call->options, "limit")};
    if (!call_count(call, 0, 0, &replay.events))
        return false;
    struct place place = call->place;
    place.text = call_argument(call, 1);
    call->outcome = execute_line(call->session, &place, call->typed, &replay);
    call_report_inner_failure(call, "the replayed command failed");
    return true;
}

enum outcome shell_execute(struct session *session, const char *line, bool typed)
{
    if (typed && !line[strspn(line, " \t")] && session->repeat)
        line = session->repeat;
    session->repeat = NULL;
    return execute_at(session, &(struct place){.text = line}, typed);
}

bool shell_goes_on(const struct session *session, enum outcome *overall, enum outcome latest)
{
    if (latest != OUTCOME_SUCCESS && (*overall != OUTCOME_FAILURE || latest == OUTCOME_INTERRUPTED))
        *overall = latest;
    if (session->quit || session->runaway || latest == OUTCOME_INTERRUPTED)
        return false;
    const bool has_failed = latest == OUTCOME_FAILURE || (latest && session->has_failed);
    return !has_failed || result_get_flag(session->settings, "keep-going");
}

enum outcome shell_take_file(struct session *session, const char *path)
{
    if (file_has_extension(path, "ent"))
        return shell_take_script(session, path, NULL);
    struct text_builder builder;
    fputs(file_has_extension(path, "session") ? "open " : "load ", text_begin(&builder));
    text_write_name(builder.stream, path);
    char *line = text_end(&builder);
    const enum outcome outcome = shell_execute(session, line, false);
    free(line);
    return outcome;
}
