/* Scripts: their lines, loops and parameters. A parameter is put into a line as text just before
 * the line is read, so errors show the line as it was run. */
#include "script.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "entente/base/file.h"
#include "entente/base/scanner.h"

enum { MOST_SCRIPT_DEPTH = 100 };

static int name_length(const char *text)
{
    int length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] == '_' ||
           (length > 0 && isdigit((unsigned char)text[length])))
        length++;
    return length;
}

bool shell_is_parameter(const char *text)
{
    return name_length(text) > 0 && text[name_length(text)] == '=';
}

static bool put_value(FILE *out, json_t *parameters, const char *name, bool in_quotes,
                      struct error *error)
{
    const char *value = json_string_value(json_object_get(parameters, name));
    if (!value) {
        struct near_miss miss = {.word = name};
        const char *other = NULL;
        const json_t *unused = NULL;
        json_object_foreach(parameters, other, unused)
            near_miss_consider(&miss, other);
        error_set(error, "$%s has no value; give it as %s=VALUE, or write $$ for a dollar sign",
                  name, name);
        return error_suggest(error, &miss);
    }
    for (const char *at = value; *at; at++)
        fprintf(out, "%s%c", in_quotes && (*at == '"' || *at == '\\') ? "\\" : "", *at);
    return true;
}

char *script_substitute(json_t *parameters, const struct place *place, int end, struct error *error)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const char *at = place->text;
    bool valid = true;
    for (bool in_quotes = false; valid && at < place->text + end && (in_quotes || *at != '#');) {
        const int braced = at[0] == '$' && at[1] == '{';
        const int length = *at == '$' ? name_length(at + 1 + braced) : 0;
        if (length > 0 && (!braced || at[2 + length] == '}')) {
            char *name = text_slice(at + 1 + braced, length);
            valid = put_value(out, parameters, name, in_quotes, error);
            if (!valid)
                error_locate(error, place, (int)(at - place->text));
            at += 1 + length + 2 * braced;
            free(name);
            continue;
        }
        in_quotes ^= *at == '"';
        if (in_quotes && at[0] == '\\' && (at[1] == '"' || at[1] == '\\'))
            fputc(*at++, out);
        at += at[0] == '$' && at[1] == '$'; /* which stands for one */
        fputc(*at++, out);
    }
    fputs(at, out);
    char *line = text_end(&builder);
    if (valid)
        return line;
    free(line);
    return NULL;
}

/* Where a word ends, with the blanks after it. */
static const char *skip_word(const char *text)
{
    bool in_quotes = false;
    for (int braces = 0; *text && (in_quotes || braces > 0 || !strchr(" \t#", *text)); text++) {
        if (in_quotes && *text == '\\' && text[1])
            text++;
        else if (*text == '"')
            in_quotes = !in_quotes;
        else if (!in_quotes)
            braces += (*text == '{') - (*text == '}');
    }
    return text + strspn(text, " \t");
}

static bool is_line_end(const char *text)
{
    return !*text || *text == '#';
}

/* What follows a command of this name, or NULL if the line is another. */
static const char *after_verb(const char *line, const char *verb)
{
    line += strspn(line, " \t");
    return strncasecmp(line, verb, strlen(verb)) == 0 && strchr(" \t#", line[strlen(verb)])
               ? skip_word(line)
               : NULL;
}

/* 1 for a `for` without a command of its own, and -1 for an `end`. */
static int nesting_of(const char *line)
{
    const char *values = after_verb(line, "for");
    if (values)
        return is_line_end(skip_word(values));
    return after_verb(line, "end") ? -1 : 0;
}

/* In a loop on one line, the command keeps its `$name`s until it is run. */
static enum outcome run_line(struct session *session, struct place place)
{
    if (!strchr(place.text, '$'))
        return execute_at(session, &place, false);
    const char *values = after_verb(place.text, "for");
    const char *end = values ? skip_word(values) : place.text + strlen(place.text);
    struct error error = {0};
    char *line = script_substitute(session->parameters, &place, (int)(end - place.text), &error);
    if (!line) {
        const char *verb = place.text + strspn(place.text, " \t");
        char *name = text_slice(verb, strcspn(verb, " \t"));
        print_failure(session, name, &error);
        error_clear(&error);
        free(name);
        return OUTCOME_FAILURE;
    }
    place.text = line;
    const enum outcome outcome = execute_at(session, &place, false);
    free(line);
    return outcome;
}

bool script_run_block(struct session *session, struct script_block block, enum outcome *outcome)
{
    for (int first = 0, end = 0; first < block.count; first = end) {
        /* A loop is taken whole: its `for` is the line to run, and finds its body in the session.
         */
        int open = 0;
        do
            open += nesting_of(block.lines[end++]);
        while (open > 0 && end < block.count);
        const struct script_block body = {.file = block.file,
                                          .lines = block.lines + first + 1,
                                          .count = end - first - 2,
                                          .first_number = block.first_number + first + 1};
        session->loop_body = open == 0 && body.count >= 0 ? &body : NULL;
        const enum outcome latest =
            run_line(session, (struct place){.file = block.file,
                                             .line = block.first_number + first,
                                             .text = block.lines[first]});
        session->loop_body = NULL;
        if (!shell_goes_on(session, outcome, latest))
            return false;
    }
    return true;
}

text_list script_lines(const char *text)
{
    struct line_reader reader = {.rest = text};
    text_list lines = {0};
    while (line_reader_next(&reader))
        LIST_PUSH(lines, text_copy(reader.place.text));
    line_reader_free(&reader);
    return lines;
}

/* Each line runs as soon as it arrives, or a loop once it is whole, so that another program can
 * hold a dialogue. */
enum outcome shell_run_stream(struct session *session, FILE *stream, const char *name)
{
    enum outcome outcome = OUTCOME_SUCCESS;
    text_list pending = {0};
    char *text = NULL;
    size_t size = 0;
    bool going = true;
    for (int number = 1, open = 0; going;) {
        const bool has_more = getline(&text, &size, stream) >= 0;
        text_list lines = script_lines(has_more ? file_skip_byte_order_mark(text) : "");
        for (int i = 0; i < lines.count; i++) {
            open += nesting_of(lines.items[i]);
            LIST_PUSH(pending, lines.items[i]);
        }
        free(lines.items);
        if (open > 0 && has_more)
            continue;
        const struct script_block block = {
            .file = name, .lines = pending.items, .count = pending.count, .first_number = number};
        /* If nobody hears the answers, an endless input must not be read on. */
        going = script_run_block(session, block, &outcome) && has_more && !ferror(stdout);
        number += pending.count;
        open = 0;
        text_list_clear(&pending);
    }
    free(text);
    return watchdog_take_interrupt() ? OUTCOME_INTERRUPTED : outcome;
}

/* Returns the outer parameters, or NULL if scripts nest too deep. */
static json_t *enter_scope(struct session *session, struct error *error)
{
    if (session->script_depth >= MOST_SCRIPT_DEPTH) {
        /* Going on would let a script that sources itself twice run 2^100 times. */
        session->runaway = true;
        error_set(error, "scripts nest more than %d deep; does one source itself?",
                  MOST_SCRIPT_DEPTH);
        return NULL;
    }
    json_t *outer = session->parameters;
    session->parameters = json_copy(outer);
    session->script_depth++;
    return outer;
}

static void leave_scope(struct session *session, json_t *outer)
{
    json_decref(session->parameters);
    session->parameters = outer;
    assert(session->script_depth > 0);
    if (--session->script_depth == 0)
        session->runaway = false;
}

/* Runs a file with some more parameters, which may be NULL. Fails only if it cannot be begun. */
static bool script_run(struct session *session, const char *path, json_t *parameters,
                       enum outcome *outcome, struct error *error)
{
    char *text = file_read(path, error);
    if (!text)
        return false;
    text_list lines = script_lines(text);
    free(text);
    json_t *outer = enter_scope(session, error);
    if (outer) {
        const struct script_block whole = {
            .file = path, .lines = lines.items, .count = lines.count, .first_number = 1};
        json_object_update(session->parameters, parameters);
        LIST_PUSH(session->scripts, text_copy(path));
        script_run_block(session, whole, outcome);
        free(session->scripts.items[--session->scripts.count]);
        leave_scope(session, outer);
    }
    text_list_clear(&lines);
    return outer != NULL;
}

void call_report_inner_failure(const struct call *call, const char *message)
{
    if (call->outcome != OUTCOME_FAILURE)
        return;
    result_put_flag(call->result, "ok", false);
    result_put(call->result, "error", json_pack("{ss}", "message", message));
}

bool call_may_name_parameter(const struct call *call, const struct argument *pair)
{
    if (!*pair->key || pair->key[name_length(pair->key)])
        return error_at(call->error, &call->place, pair->offset,
                        "a parameter's name has letters, digits and _, and begins with no digit");
    return true;
}

json_t *call_parameters(const struct call *call)
{
    json_t *parameters = json_object();
    for (int i = 0; i < call->pairs.count; i++) {
        if (!call_may_name_parameter(call, &call->pairs.items[i])) {
            json_decref(parameters);
            return NULL;
        }
        result_put_text(parameters, call->pairs.items[i].key, call->pairs.items[i].text);
    }
    return parameters;
}

bool call_source(struct call *call, const char *path)
{
    json_t *parameters = call_parameters(call);
    const bool begun =
        parameters && script_run(call->session, path, parameters, &call->outcome, call->error);
    result_put_text(call->result, "file", path);
    call_report_inner_failure(call, "a command of the script failed");
    json_decref(parameters);
    return begun;
}

bool call_add_to_grid(const struct call *call, const struct argument *pair, struct grid *grid)
{
    char *text = text_slice(call->place.text + pair->value_offset, pair->end - pair->value_offset);
    const bool valid = grid_add(grid, pair->key, text, call->error);
    free(text);
    return valid || error_locate(call->error, &call->place, pair->value_offset);
}

static bool loop(struct call *call, const struct grid *grid, struct script_block body)
{
    struct session *session = call->session;
    json_t *outer = enter_scope(session, call->error);
    if (!outer)
        return false;
    long long count = 0;
    while (count < grid->values.items[0].count) {
        json_t *value = grid_at(grid, count++);
        json_object_update(session->parameters, value);
        json_decref(value);
        if (!script_run_block(session, body, &call->outcome) || watchdog_poll() == STOP_INTERRUPT)
            break;
    }
    leave_scope(session, outer);
    result_put_number(call->result, "rounds", (double)count);
    call_report_inner_failure(call, "a command of the loop failed");
    return true;
}

bool execute_for(struct call *call)
{
    const char *line = call->place.text;
    const char *values = line + call->arguments.items[0].offset;
    const char *rest = skip_word(values);
    if (!shell_is_parameter(values))
        return call_fail(call, 0, "expected a name and its values, as in `for n=1..5`");
    if (is_line_end(rest) && !call->session->loop_body)
        return call_fail(call, 0,
                         call->place.file
                             ? "this loop has no `end`"
                             : "here, the command goes on the same line: `for n=1..3 echo $n`");
    const char *end = rest;
    while (strchr(" \t", end[-1]))
        end--;
    struct argument pair = {.key = text_slice(values, name_length(values)),
                            .value_offset = (int)(values - line) + name_length(values) + 1,
                            .end = (int)(end - line)};
    char *command = text_copy(rest);
    struct script_block body = {
        .file = call->place.file, .lines = &command, .count = 1, .first_number = call->place.line};
    if (is_line_end(rest))
        body = *call->session->loop_body;
    struct grid grid = {0};
    const bool valid = call_add_to_grid(call, &pair, &grid) && loop(call, &grid, body);
    grid_free(&grid);
    free(command);
    free(pair.key);
    return valid;
}

enum outcome shell_take_script(struct session *session, const char *path, json_t *parameters)
{
    enum outcome outcome = OUTCOME_SUCCESS;
    struct error error = {0};
    if (!script_run(session, path, parameters, &outcome, &error)) {
        print_failure(session, "source", &error);
        outcome = OUTCOME_FAILURE;
    }
    error_clear(&error);
    return outcome;
}
