/* `sweep`, which runs a script over a grid with a fresh session for each row, and `merge`, which
 * joins the shards of that. A script's fingerprint tells whether the rows of a file are still its.
 */
#include <glob.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "../render/render.h"
#include "../script.h"
#include "../session/journal.h"
#include "../session/overwrite.h"
#include "../session/run_object.h"
#include "../session/sittings.h"
#include "commands.h"
#include "entente/base/file.h"
#include "entente/bdd.h"
#include "entente/experiment/sweep.h"

enum { MOST_SOURCE_DEPTH = 8 };

/* A word of a script that may name a file, once its parameters are put in. */
struct mention {
    char *script, *word;
};

struct experiment {
    struct call *call;
    char *path, *out;
    text_list lines;
    struct text_builder text; /* of the script and those that it sources */
    LIST(struct mention) mentions;
};

/* Writes a line without its comment, and returns its words. */
static argument_list write_command(FILE *out, const char *line)
{
    struct error ignored = {0};
    argument_list words = {0};
    arguments_scan(&words, &(struct place){.text = line}, 0, &ignored);
    error_clear(&ignored);
    if (words.count > 0)
        fprintf(out, "%.*s\n", words.items[words.count - 1].end - words.items[0].offset,
                line + words.items[0].offset);
    return words;
}

/* There are none if the file cannot be read, which a run will report. */
static text_list read_lines(const char *path)
{
    struct error ignored = {0};
    char *text = file_read(path, &ignored);
    const text_list lines = script_lines(text ? text : "");
    error_clear(&ignored);
    free(text);
    return lines;
}

static uint64_t fingerprint_script(const char *path)
{
    text_list lines = read_lines(path);
    struct text_builder builder;
    text_begin(&builder);
    for (int i = 0; i < lines.count; i++) {
        argument_list words = write_command(builder.stream, lines.items[i]);
        arguments_free(&words);
    }
    char *commands = text_end(&builder);
    const uint64_t fingerprint = fingerprint_add(0, commands);
    free(commands);
    text_list_clear(&lines);
    return fingerprint;
}

/* Only a word with a dot or a parameter can name a file that has a format. */
static void note_mentions(struct experiment *self, const char *path, const argument_list *words,
                          int first)
{
    const struct command *command = command_named(words->items[0].text);
    if (command && command->takes_no_input)
        return;
    for (int i = first; i < words->count; i++)
        if (strpbrk(words->items[i].text, ".$"))
            LIST_PUSH(self->mentions, (struct mention){.script = text_copy(path),
                                                       .word = text_copy(words->items[i].text)});
}

/* Blank lines and comments do not count, and the scripts that it names in `source` do. */
static void gather_commands(struct experiment *self, const char *path, const text_list *lines,
                            int depth)
{
    for (int i = 0; i < lines->count; i++) {
        argument_list words = write_command(self->text.stream, lines->items[i]);
        text_list more = {0};
        if (words.count > 1 && strcasecmp(words.items[0].text, "source") == 0 &&
            depth < MOST_SOURCE_DEPTH) {
            char *inner = file_resolve(path, words.items[1].text);
            more = read_lines(inner);
            gather_commands(self, inner, &more, depth + 1);
            free(inner);
        }
        if (words.count > 1)
            note_mentions(self, path, &words, more.count > 0 ? 2 : 1);
        text_list_clear(&more);
        arguments_free(&words);
    }
}

static text_list guess_inputs(void *context, json_t *parameters)
{
    const struct experiment *self = context;
    text_list paths = {0};
    struct error ignored = {0};
    for (int i = 0; i < self->mentions.count; i++) {
        const struct mention *mention = &self->mentions.items[i];
        char *word = script_substitute(parameters, &(struct place){.text = mention->word},
                                       (int)strlen(mention->word), &ignored);
        if (word && *file_extension(word))
            LIST_PUSH(paths, file_resolve(mention->script, word));
        free(word);
    }
    error_clear(&ignored);
    return paths;
}

static bool may_write(void *context, struct error *error)
{
    const struct experiment *self = context;
    return output_is_allowed(self->call->session, call_output(self->call, self->out, CONTENT_SWEEP),
                             error);
}

static void experiment_free(struct experiment *self)
{
    for (int i = 0; i < self->mentions.count; i++) {
        free(self->mentions.items[i].script);
        free(self->mentions.items[i].word);
    }
    free(self->mentions.items);
    text_list_clear(&self->lines);
    free(text_end(&self->text));
    free(self->path);
    free(self->out);
}

static void add_cell(json_t *row, const char *column, const json_t *value)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    if (!json_is_null(value))
        result_write_literal(out, value);
    result_put_built(row, column, &builder);
}

/* `merge` compares the costs of shards, so no digit of them may be rounded away. */
static void add_exact_cell(json_t *row, const char *column, const json_t *value)
{
    add_cell(row, column, value);
    if (json_is_number(value) &&
        strtod(result_get_text(row, column), NULL) != json_number_value(value))
        result_put(row, column, json_sprintf("%.17g", json_number_value(value)));
}

static bool fits_a_cell(const json_t *value)
{
    return json_is_string(value) ? !strchr(json_string_value(value), '\n')
                                 : !json_is_array(value) && !json_is_object(value);
}

/* The fields of a run that failed would be those of an earlier command. */
static void fill_row(json_t *row, const struct session *session, enum outcome outcome)
{
    json_t *result =
        outcome == OUTCOME_FAILURE || session->has_failed ? NULL : session->work.last_result;
    const char *field = NULL;
    const json_t *value = NULL;
    const bool is_shard = result_has(result, "shard_of");
    json_object_foreach(result, field, value) {
        const bool is_wanted = fits_a_cell(value) || (is_shard && text_equal(field, "coalition"));
        if (!is_wanted || text_equal(field, "command") || text_equal(field, "ok"))
            continue;
        /* A parameter or a recorded column keeps its name. */
        const bool is_taken =
            json_object_get(session->swept, field) || json_object_get(session->recorded, field);
        char *column = text_format("%s%s", is_taken ? "result." : "", field);
        (is_shard ? add_exact_cell : add_cell)(row, column, value);
        free(column);
    }
    json_object_foreach(session->recorded, field, value)
        add_cell(row, field, value);
    result_put_text(row, SWEEP_OUTCOME,
                    outcome == OUTCOME_SUCCESS ? "ok"
                    : outcome == OUTCOME_LIMIT ? "limit"
                                               : "failed");
    if (outcome != OUTCOME_SUCCESS && session->first_trouble)
        result_put_text(row, SWEEP_ERROR, session->first_trouble);
}

/* A run may no more write over the files of the session that began the sweep than that may. */
static void inherit_files(struct session *session, const struct experiment *self)
{
    struct session *outer = self->call->session;
    journal_note_inputs(outer);
    session->inputs = names_copy(&outer->inputs);
    for (int i = 0; i < outer->scripts.count; i++)
        LIST_PUSH(session->scripts, text_copy(outer->scripts.items[i]));
    LIST_PUSH(session->scripts, text_copy(self->path));
}

/* Even the work that a diagram takes depends on what the library has seen, so it starts afresh. */
static void make_run(void *context, json_t *row)
{
    static const char *const inherited[] = {"seed", "timeout", "max-memory"};
    const struct experiment *self = context;
    struct session *session = session_new();
    struct error ignored = {0};
    enum outcome outcome = OUTCOME_SUCCESS;
    dd_shut_down();
    inherit_files(session, self);
    for (int i = 0; i < COUNT_OF(inherited); i++)
        json_object_set(session->settings, inherited[i],
                        json_object_get(self->call->session->settings, inherited[i]));
    if (result_has(row, "seed"))
        session_set(session, "seed", result_get_text(row, "seed"), &ignored);
    session->swept = json_copy(row);
    json_object_update(session->parameters, row);
    const struct script_block script = {.file = self->path,
                                        .lines = self->lines.items,
                                        .count = self->lines.count,
                                        .first_number = 1};
    script_run_block(session, script, &outcome);
    alarm(0);
    fill_row(row, session, outcome);
    session_free(session);
    error_clear(&ignored);
}

static void show_progress(void *context, const char *line)
{
    struct session *session = ((const struct experiment *)context)->call->session;
    const int shown = session->progress ? (int)strlen(session->progress) : 0;
    free(session->progress);
    session->progress = line ? text_copy(line) : NULL;
    if (!session->console.has_panes && isatty(STDERR_FILENO))
        fprintf(stderr, "\r%-*s%s", shown, line ? line : "", line ? "" : "\r");
}

/* A new path, or NULL. */
static char *output_path(const struct call *call)
{
    if (!result_has(call->options, "out") ||
        !file_has_extension(result_get_text(call->options, "out"), "csv")) {
        error_set(call->error, "say where the rows go, as in out=results.csv");
        return NULL;
    }
    return call_option_path(call, "out");
}

static void warn_of_unused(const struct call *call, const struct grid *grid, const char *script)
{
    for (int i = 0; i < names_count(&grid->names); i++) {
        const char *name = names_at(&grid->names, i);
        char *forms[] = {text_format("$%s", name), text_format("${%s}", name)};
        if (!text_equal(name, "seed") && !strstr(script, forms[0]) && !strstr(script, forms[1]))
            result_put(call->result, "warning", json_sprintf("the script has no %s", forms[0]));
        free(forms[0]);
        free(forms[1]);
    }
}

static const char *again_name(int index)
{
    static const char *const names[] = {"none", "failed", "all", NULL};
    return names[index];
}

/* The limits are those of each command in a run, and not the sweep's. */
static bool carry_out(struct call *call, struct sweep *sweep, struct experiment *self)
{
    if (names_find(&sweep->grid->names, "seed") < 0)
        fprintf(self->text.stream, "seed %.0f", result_get_number(call->session->settings, "seed"));
    gather_commands(self, self->path, &self->lines, 0);
    fflush(self->text.stream);
    sweep->fingerprint = fingerprint_add(0, self->text.text);
    warn_of_unused(call, sweep->grid, self->text.text);
    watchdog_arm(0, 0);
    if (!sweep_run(sweep, call->result, call->error))
        return false;
    if (result_get_number(call->result, "left") > 0)
        call_report_stop(call, watchdog_poll(), "paused");
    else
        call_report_stop(call, STOP_NONE, "done");
    result_put_text(call->result, "file", sweep->path);
    return true;
}

static bool sweep(struct call *call)
{
    if (call->session->swept)
        return error_set(call->error, "a sweep cannot be within another; `for` loops within a run");
    struct grid grid = {0};
    struct experiment self = {.call = call, .path = call_path(call, 0)};
    self.out = output_path(call);
    char *text = self.out ? file_read(self.path, call->error) : NULL;
    struct sweep plan = {
        .grid = &grid,
        .path = self.out,
        .script = self.path,
        .jobs = call_job_count(call),
        .again = option_choice_index(again_name, result_get_text(call->options, "again")),
        .replace = result_get_flag(call->options, "replace"),
        .run = make_run,
        .fingerprint_script = fingerprint_script,
        .guess_inputs = guess_inputs,
        .may_write = may_write,
        .show_progress = show_progress,
        .context = &self};
    bool valid = text && call_shard(call, SWEEP_MAX_RUNS, &plan.shard, &plan.shard_count);
    for (int i = 0; valid && i < call->pairs.count; i++)
        valid = call_may_name_parameter(call, &call->pairs.items[i]) &&
                call_add_to_grid(call, &call->pairs.items[i], &grid);
    self.lines = script_lines(text ? text : "");
    text_begin(&self.text);
    valid = valid && carry_out(call, &plan, &self);
    experiment_free(&self);
    grid_free(&grid);
    free(text);
    return valid;
}

/* A new pattern, in which the folder of the script stands for itself. */
static char *pattern_of(const char *path, const char *typed)
{
    const size_t own = strlen(typed) - text_starts_with(typed, "~/");
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (const char *at = path; *at; at++)
        fprintf(out, strlen(at) > own && strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    return text_end(&builder);
}

/* A pattern leaves out the file that is to be written. */
static bool add_paths(const struct call *call, int index, const char *out, text_list *paths)
{
    char *path = call_path(call, index);
    if (access(path, F_OK) == 0 || !strpbrk(call_argument(call, index), "*?[")) {
        LIST_PUSH(*paths, path);
        return true;
    }
    char *pattern = pattern_of(path, call_argument(call, index));
    glob_t found = {0};
    const bool matches = glob(pattern, 0, NULL, &found) == 0;
    for (size_t i = 0; matches && i < found.gl_pathc; i++)
        if (!file_is_same(found.gl_pathv[i], out))
            LIST_PUSH(*paths, text_copy(found.gl_pathv[i]));
    globfree(&found);
    free(pattern);
    free(path);
    return matches || call_fail(call, index, "no file matches this");
}

static bool merge(struct call *call)
{
    char *out = output_path(call);
    text_list paths = {0};
    const struct output output = call_output(call, out, CONTENT_SWEEP);
    bool valid = out && output_is_allowed(call->session, output, call->error);
    for (int i = 0; valid && i < call->arguments.count; i++)
        valid = add_paths(call, i, out, &paths);
    valid = valid && sweep_merge(&paths, out, output.replace, call->result, call->error);
    result_put_text(call->result, "file", out);
    text_list_clear(&paths);
    free(out);
    return valid;
}

static const struct option_spec sweep_options[] = {
    {.name = "out", .type = OPTION_TEXT, .help = "the CSV file of the rows"},
    {.name = "jobs",
     .type = OPTION_INTEGER,
     .help = "worker processes, in place of the setting",
     .most = 4096},
    {.name = "shard",
     .type = OPTION_TEXT,
     .fallback = "1/1",
     .help = "I/N makes every Nth run, from the Ith on"},
    {.name = "again",
     .type = OPTION_CHOICE,
     .fallback = "none",
     .help = "which rows of the file to make again",
     .choice = again_name},
    REPLACE_OPTION,
    {0},
};

static const struct option_spec merge_options[] = {
    {.name = "out", .type = OPTION_TEXT, .help = "the CSV file of all the rows"},
    REPLACE_OPTION,
    {0},
};

const struct command sweep_commands[] = {
    {.name = "sweep",
     .parameters = {{.name = "SCRIPT", .type = PARAMETER_FILE}},
     .options = sweep_options,
     .pairs = "name=VALUES",
     .summary = "run a script for every combination of some parameters, with a row for each",
     .details = "VALUES are as in `a,b,c`, `1..100` or `0..1:0.25`, and replace `$name`. The same "
                "command resumes a sweep that was stopped, and one with more values extends it. "
                "Rows whose files have changed are refused, or with replace=yes made again. The "
                "limits of time and memory are those "
                "of each command in a run.",
     .example = "sweep examples/experiments/runs/seek.ent agents=6,8 seed=1..5 out=seeks.csv",
     .takes_no_input = true,
     .execute = sweep,
     .render = render_sweep},
    {.name = "record",
     .parameters = {{.name = "COLUMN=FIELD...", .type = PARAMETER_FIELD}},
     .summary = "add fields of results to a sweep's row",
     .details =
         "A field is one of the last result, `NAME.field` of one kept with `as NAME`, an earlier "
         "column, or `seconds` for the last command's CPU time. In quotes it may be arithmetic on "
         "those. Without `COLUMN=`, the column has the field's name.",
     .example = "record time=seconds",
     .transparent = true,
     .execute = execute_record,
     .render = render_record},
    {.name = "merge",
     .parameters = {{.name = "FILE...", .type = PARAMETER_FILE, .repeats = true}},
     .options = merge_options,
     .summary = "join the files of a sweep's shards, and report missing and repeated runs",
     .details = "A FILE may be a pattern, such as `shards/*.csv`. If the rows are of `seek shard=` "
                "or `block shard=`, it also gives the answer of the whole search.",
     .example = "merge seeks.csv out=merged.csv",
     .takes_no_input = true,
     .execute = merge,
     .render = render_merge},
    {0},
};
