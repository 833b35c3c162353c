/* Getting objects and records out of the session, to be read or as files. */
#include "../render/render.h"
#include "../session/hiring.h"
#include "../session/journal.h"
#include "../session/overwrite.h"
#include "../session/result_object.h"
#include "../session/run_object.h"
#include "../session/source.h"
#include "../session/trees.h"
#include "commands.h"

static const char *special_subject(int index)
{
    static const char *const words[] = {"result",  "trace",      "script", "transcript",
                                        "lattice", "trajectory", NULL};
    return words[index];
}

static bool is_word(const struct call *call, const char *word)
{
    return call_argument(call, 0) && !call->arguments.items[0].quoted &&
           text_equal(call_argument(call, 0), word);
}

static bool is_special(const struct call *call)
{
    for (int i = 0; special_subject(i); i++)
        if (is_word(call, special_subject(i)))
            return true;
    return false;
}

/* The object that the first argument names, or NULL. A special word hides one of that name. */
static const struct object *named_object(const struct call *call)
{
    return is_special(call) ? NULL : session_find(call->session, call_argument(call, 0));
}

/* The object that `show` or `export` acts on. If it had to be made, it is also put in `temporary`.
 */
static const struct object *subject(const struct call *call, struct object **temporary)
{
    const struct workspace *work = &call->session->work;
    if (is_word(call, "result") && work->last_result)
        return *temporary = result_object_new(work->last_result);
    if (is_word(call, "trace") && work->current[ROLE_RUN])
        return work->current[ROLE_RUN];
    if (!is_word(call, "result") && !is_word(call, "trace"))
        return call_object(call);
    error_set(call->error, "there is no %s yet", call_argument(call, 0));
    return NULL;
}

static bool write_lattice(FILE *out, const struct call *call, const char *path)
{
    if (!path || !file_has_extension(path, "dot"))
        return error_set(call->error,
                         "a lattice is written as .dot; `view lattice` draws a search's");
    struct problem *problem = call_problem_of_coalitions(call);
    const bool written =
        problem && knowledge_write_dot(out, problem->knowledge, problem->agents, call->error);
    problem_free(problem);
    return written;
}

static bool write_trajectory(FILE *out, const struct call *call, const char *path)
{
    const struct run_object *current =
        (const struct run_object *)call->session->work.current[ROLE_RUN];
    if (!current || !current->run->type->write_trajectory)
        return error_set(call->error, "the current run has no trajectory; `simulate` makes one");
    return current->run->type->write_trajectory(current->run, out, path ? path : "shown.csv",
                                                call->error);
}

static bool write_form(FILE *out, const struct call *call, const char *path)
{
    const struct object *object = is_special(call) ? NULL : call_object(call);
    if (!object && !is_special(call))
        return false;
    if (!object || object->kind != &tree_kind || !file_has_extension(path, "svg"))
        return error_set(call->error, "form= is for a tree or a table that is written as .svg");
    return tree_object_write_figure(
        out, object, text_equal(result_get_text(call->options, "form"), "table"), call->error);
}

/* Writes what the first argument names: to be read, or in the format of a path. */
static bool write_subject(FILE *out, const struct call *call, const char *path)
{
    if (path && result_has(call->options, "form"))
        return write_form(out, call, path);
    if (is_word(call, "script")) {
        if (path && !journal_is_whole(&call->session->work.journal, call->error))
            return false;
        journal_write(out, &call->session->work.journal, path);
        return true;
    }
    if (is_word(call, "transcript")) {
        transcript_write(out, call->session);
        return true;
    }
    if (is_word(call, "lattice"))
        return write_lattice(out, call, path);
    if (is_word(call, "trajectory"))
        return write_trajectory(out, call, path);
    struct object *temporary = NULL;
    const struct object *object = subject(call, &temporary);
    if (!object)
        return false;
    bool written = true;
    if (path)
        written = object->kind->export(out, object, path, call->error);
    else
        object->kind->show(out, object);
    object_free(temporary);
    return written || call_blame(call, 1);
}

static bool show(struct call *call)
{
    struct text_builder builder;
    const bool written = write_subject(text_begin(&builder), call, NULL);
    result_put_built(call->result, "text", &builder);
    return written;
}

/* A .dot file is only a picture, unless the object was read from one. */
static bool is_drawing(const struct object *object, const char *path)
{
    return file_has_extension(path, "dot") &&
           !text_equal(object->kind->source(object)->format->extension, "dot");
}

static bool export(struct call *call)
{
    char *path = call_path(call, 1);
    struct file_draft draft = {0};
    const struct object *named = named_object(call);
    enum content content = CONTENT_BY_EXTENSION;
    if (is_word(call, "script"))
        content = CONTENT_SCRIPT;
    else if (is_word(call, "transcript"))
        content = CONTENT_TRANSCRIPT;
    const bool written =
        output_open(&draft, call->session, call_output(call, path, content), call->error) &&
        write_subject(draft.stream, call, path) && file_draft_commit(&draft, call->error);
    file_draft_discard(&draft);
    result_put_text(call->result, "file", path);
    if (object_hiring(named).setup && !setup_is_empty(object_hiring(named).setup) &&
        format_find(file_extension(path), NULL, NULL) && !is_drawing(named, path))
        result_put_text(
            call->result, "warning",
            "the costs, goal and requirements given here are not in the file; `save` keeps them");
    free(path);
    /* A script that exported itself would overwrite itself on each replay. */
    call->cut_short = is_word(call, "script");
    return written || call_blame(call, 1);
}

static const char *form_at(int index)
{
    static const char *const forms[] = {"tree", "table", NULL};
    return forms[index];
}

static const struct option_spec export_options[] = {
    {.name = "form",
     .type = OPTION_CHOICE,
     .choice = form_at,
     .help = "how a .svg draws a tree or a table, if not as it was read"},
    REPLACE_OPTION,
    {0}};

const struct command export_commands[] = {
    {.name = "show",
     .parameters =
         {{.name = "WHAT", .type = PARAMETER_OBJECT, .optional = true, .words = special_subject}},
     .summary = "print an object in full",
     .details = "WHAT is a name, `result`, `trace`, `script` or `transcript`.",
     .example = "show",
     .transparent = true,
     .execute = show,
     .render = render_text},
    {.name = "export",
     .parameters = {{.name = "WHAT", .type = PARAMETER_OBJECT, .words = special_subject},
                    {.name = "FILE", .type = PARAMETER_FILE}},
     .options = export_options,
     .summary = "write an object, a result, a trace or the sitting to a file",
     .details =
         "WHAT is a name, `result`, `trace`, `trajectory`, `lattice`, `script` or `transcript`; "
         "`as NAME` after any command keeps its result. The extension gives the format: .json or "
         ".csv for results, traces, plays and classes; .dot for games, trees, machines and the "
         "lattice of what is known; the format that a game, tree, world or machine is read in; "
         ".circuit for a fault tree, an attack graph or a vote; .csv for a network, as an edge "
         "list; .svg for a figure of a tree or a table with its current strategies, of a machine "
         "or of a world, and that or .csv for a trajectory up to the run's position; .csv "
         "for a tree's current strategies; .plan for the plan that `why` gives in a planning "
         "problem, or a play of it; or .lp for a game's smallest coalition as a problem for "
         "clingo. `script` is the commands so far, less those that failed, ready to be replayed. "
         "The file is replaced only once it is complete.",
     .example = "export trace events.csv",
     .transparent = true,
     .takes_no_input = true,
     .execute = export,
     .render = render_export},
    {0},
};
