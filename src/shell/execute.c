/* Carries out lines and scripts, and reports their results. */
#include <string.h>

#include "command.h"
#include "entente/file.h"
#include "entente/scanner.h"

enum { MOST_SCRIPT_DEPTH = 100 };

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

static void print_result(struct session *session, const json_t *result)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    if (result_get_flag(session->settings, "json"))
        result_write_json(out, result);
    else if (result_get_flag(result, "ok"))
        render_result(out, result);
    send(session, CHANNEL_RESULT, &builder);
}

static void print_failure(struct session *session, const char *command, const struct error *error)
{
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

static bool perform(struct call *call)
{
    struct session *session = call->session;
    const struct command *command = call->command;
    const bool keeps_result = call->name && !command->makes_object;
    if (keeps_result && !session_may_name(session, call->name, &result_kind, call->error))
        return false;
    call->result = json_pack("{sssb}", "command", command->name, "ok", true);
    watchdog_arm(result_get_number(session->settings, "timeout"),
                 result_get_number(session->settings, "max-memory"));
    if (!(command->begin ? call_run(call) : command->execute(call)))
        return false;
    if (keeps_result)
        session_add(session, result_object_new(call->result), call->name, NULL);
    if (!command->transparent) {
        json_decref(session->work.last_result);
        session->work.last_result = json_incref(call->result);
    }
    if (!command->unrecorded) {
        journal_record(call);
        session->changed = true;
    }
    print_result(session, call->result);
    return true;
}

static void report_failure(const struct call *call)
{
    const char *line = call->place.text + call->offset;
    char *word = text_slice(line, strcspn(line, " \t"));
    error_locate(call->error, &call->place, -1);
    print_failure(call->session, call->command ? call->command->name : word, call->error);
    free(word);
}

static void repeat_line(const struct call *call)
{
    struct text_builder builder;
    fprintf(text_begin(&builder), "> %s\n", call->place.text);
    send(call->session, call->place.file ? CHANNEL_SCRIPTED : CHANNEL_GIVEN, &builder);
}

static enum outcome execute_at(struct session *session, const struct place *place, bool typed)
{
    struct error error = {0};
    struct call call = {.session = session,
                        .place = *place,
                        .typed = typed,
                        .error = &error,
                        .paths = json_array()};
    const bool parsed = call_parse(&call, 0);
    if (!parsed || (call.command && !(place->file && call.command->quiet)))
        repeat_line(&call);
    if (!parsed || (call.command && !perform(&call))) {
        report_failure(&call);
        call.outcome = call.outcome ? call.outcome : OUTCOME_FAILURE;
    }
    if (watchdog_take_interrupt())
        call.outcome = OUTCOME_INTERRUPTED;
    json_decref(call.result);
    call_free(&call);
    error_clear(&error);
    return call.outcome;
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
    return latest != OUTCOME_FAILURE || result_get_flag(session->settings, "keep-going");
}

static bool run_lines(struct session *session, struct line_reader *lines, enum outcome *outcome)
{
    while (line_reader_next(lines))
        if (!shell_goes_on(session, outcome, execute_at(session, &lines->place, false)))
            return false;
    return true;
}

/* Each line runs as soon as it arrives, so that another program can hold a dialogue. */
enum outcome shell_run_stream(struct session *session, FILE *stream, const char *name)
{
    enum outcome outcome = OUTCOME_SUCCESS;
    struct line_reader lines = {.place.file = name};
    char *text = NULL;
    size_t size = 0;
    for (bool going = true; going && getline(&text, &size, stream) >= 0;) {
        lines.rest = file_skip_byte_order_mark(text);
        going = run_lines(session, &lines, &outcome);
    }
    free(text);
    line_reader_free(&lines);
    return watchdog_take_interrupt() ? OUTCOME_INTERRUPTED : outcome;
}

static bool script_run(struct session *session, const char *path, enum outcome *outcome,
                       struct error *error)
{
    if (session->script_depth >= MOST_SCRIPT_DEPTH) {
        /* Going on would let a script that sources itself twice run 2^100 times. */
        session->runaway = true;
        return error_set(error, "scripts nest more than %d deep; does one source itself?",
                         MOST_SCRIPT_DEPTH);
    }
    char *text = file_read(path, error);
    if (!text)
        return false;
    struct line_reader lines = {.rest = text, .place.file = path};
    session->script_depth++;
    run_lines(session, &lines, outcome);
    session->runaway &= --session->script_depth > 0;
    line_reader_free(&lines);
    free(text);
    return true;
}

bool call_source(struct call *call, const char *path)
{
    const bool begun = script_run(call->session, path, &call->outcome, call->error);
    result_put_text(call->result, "file", path);
    if (call->outcome == OUTCOME_FAILURE) {
        /* The command at fault has printed its own error. */
        result_put_flag(call->result, "ok", false);
        result_put(call->result, "error",
                   json_pack("{ss}", "message", "a command of the script failed"));
    }
    return begun;
}

enum outcome shell_take_file(struct session *session, const char *path)
{
    enum outcome outcome = OUTCOME_SUCCESS;
    if (file_has_extension(path, "ent")) {
        struct error error = {0};
        if (!script_run(session, path, &outcome, &error)) {
            print_failure(session, "source", &error);
            outcome = OUTCOME_FAILURE;
        }
        error_clear(&error);
        return outcome;
    }
    struct text_builder builder;
    fputs(file_has_extension(path, "session") ? "open " : "load ", text_begin(&builder));
    text_write_name(builder.stream, path);
    char *line = text_end(&builder);
    outcome = shell_execute(session, line, false);
    free(line);
    return outcome;
}
