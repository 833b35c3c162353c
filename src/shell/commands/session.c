/* Saving and opening sessions, and a newcomer's first commands. */
#include <string.h>

#include "../render/render.h"
#include "../script.h"
#include "../session/archive.h"
#include "../session/autosave.h"
#include "../session/overwrite.h"
#include "../session/source.h"
#include "commands.h"
#include "recover.h"

static bool save(struct call *call)
{
    char *path = call_path(call, 0);
    const struct output output = call_output(call, path, CONTENT_SESSION);
    /* `save game.strips` is a slip even if there is no such file yet. */
    const bool is_slip = !output.replace && (format_find(file_extension(path), NULL, NULL) ||
                                             file_has_extension(path, "ent"));
    bool saved = false;
    if (is_slip)
        error_set(call->error,
                  "`save` writes a .session file, not %s; `export` writes other formats", path);
    else if (output_is_allowed(call->session, output, call->error))
        saved = session_save(call->session, path, call->error);
    if (saved)
        autosave_note_saved(call->session);
    result_put_text(call->result, "file", path);
    free(path);
    return saved || call_blame(call, 0);
}

static bool open_session(struct call *call)
{
    char *path = call_path(call, 0);
    bool is_copied = false;
    const bool opened = autosave_open(call, path, &is_copied);
    free(path);
    return opened || call_blame(call, 0);
}

/* An example's first line is a comment that says what it is. */
static json_t *describe_example(const char *name, struct error *error)
{
    char *path = example_path(name, error);
    char *text = path ? file_read(path, error) : NULL;
    const char *comment = text ? text + strspn(text, "#; ") : "";
    char *summary = text_slice(comment, strcspn(comment, "\r\n"));
    json_t *entry = json_pack("{soso}", "name", result_text(name), "summary", result_text(summary));
    free(summary);
    free(text);
    free(path);
    return entry;
}

static bool list_examples(struct call *call)
{
    text_list names = example_names();
    if (names.count == 0)
        return error_set(call->error, EXAMPLES_MISSING);
    json_t *list = json_array();
    for (int i = 0; i < names.count; i++)
        json_array_append_new(list, describe_example(names.items[i], call->error));
    result_put(call->result, "examples", list);
    text_list_clear(&names);
    return true;
}

static bool take_example(struct call *call, const char *name)
{
    char *path = example_path(name, call->error);
    if (!path)
        return call_blame(call, 0);
    /* A script's own commands go into the journal. */
    call->cut_short = file_has_extension(path, "ent");
    const bool taken = call->cut_short ? call_source(call, path) : call_load(call, path);
    free(path);
    return taken;
}

static bool examples(struct call *call)
{
    return call_argument(call, 0) ? take_example(call, call_argument(call, 0))
                                  : list_examples(call);
}

static bool tour(struct call *call)
{
    return take_example(call, "tour");
}

static const struct option_spec save_options[] = {REPLACE_OPTION, {0}};

static const struct option_spec recover_options[] = {
    {.name = "list",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "list the earlier sittings with their numbers instead"},
    {.name = "discard",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "delete that sitting, or the last that was cut off, instead"},
    {0},
};

const struct command session_commands[] = {
    {.name = "tour",
     .summary = "walk through the main job, step by step",
     .example = "tour",
     .transparent = true,
     .execute = tour},
    {.name = "examples",
     .parameters = {{.name = "NAME", .type = PARAMETER_EXAMPLE, .optional = true}},
     .summary = "list the bundled examples, or load one",
     .example = "examples supply-chain",
     .makes_object = true,
     .execute = examples,
     .render = render_examples},
    {.name = "save",
     .parameters = {{.name = "FILE", .type = PARAMETER_FILE}},
     .options = save_options,
     .summary = "save the whole session, paused runs included",
     .details = "The file holds the text of each game, so it needs no other. It is replaced only "
                "once it is complete.",
     .example = "save audit.session",
     .transparent = true,
     .takes_no_input = true,
     .execute = save,
     .render = render_saved},
    {.name = "open",
     .parameters = {{.name = "FILE", .type = PARAMETER_FILE}},
     .summary = "replace the session with a saved one",
     .details = "A damaged or newer file is refused, and nothing changes. In a sitting, `recover` "
                "undoes it.",
     .example = "open audit.session",
     .unrecorded = true,
     .execute = open_session,
     .render = render_list},
    {.name = "recover",
     .parameters = {{.name = "NUMBER", .type = PARAMETER_WORD, .optional = true}},
     .options = recover_options,
     .summary = "bring back an earlier sitting",
     .details = "Every sitting at a prompt is saved automatically. Without a number, this takes "
                "what the last `open` or `recover` replaced, or else the last sitting that was cut "
                "off, or else the last of all.",
     .example = "recover",
     .unrecorded = true,
     .execute = execute_recover,
     .render = render_recovered},
    {0},
};
