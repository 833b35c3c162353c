/* Commands that serve scripts and the sitting itself. */
#include <string.h>

#include "../render/render.h"
#include "../script.h"
#include "commands.h"
#include "entente/base/scanner.h"

static bool source(struct call *call)
{
    char *path = call_path(call, 0);
    const bool begun = call_source(call, path);
    free(path);
    return begun;
}

static bool set_defaults(struct call *call)
{
    json_t *defaults = call_parameters(call);
    json_object_update_missing(call->session->parameters, defaults);
    json_decref(defaults);
    return defaults != NULL;
}

static bool end_loop(struct call *call)
{
    return error_set(call->error, "this `end` has no `for`");
}

/* The first argument without its quotes, if it is one quoted word. The caller frees it. */
static char *unquoted_text(const struct call *call)
{
    static const struct token_syntax plain = {.separators = "", .symbols = ""};
    const struct place rest = {.text = call_argument(call, 0) ? call_argument(call, 0) : ""};
    token_list tokens = {0};
    const bool is_one = tokens_scan(&tokens, &rest, 0, &plain, call->error) && tokens.count == 1;
    char *text = text_copy(is_one ? tokens.items[0].text : rest.text);
    tokens_free(&tokens);
    return text;
}

static bool echo(struct call *call)
{
    char *text = unquoted_text(call);
    result_put_text(call->result, "text", text);
    free(text);
    return true;
}

static bool pause_script(struct call *call)
{
    const struct console *console = &call->session->console;
    if (console->pause && !console->pause(call->session))
        call->outcome = OUTCOME_INTERRUPTED;
    return true;
}

static bool set(struct call *call)
{
    json_t *settings = call->session->settings;
    /* The pairs are tried out first, so that a bad one changes nothing. */
    json_t *trial = call_read_pairs(call, session_settings);
    if (!trial)
        return false;
    json_decref(trial);
    const char *value = call_argument(call, 1);
    if (call_argument(call, 0)) {
        const struct option_spec *named =
            options_find(session_settings, call_argument(call, 0), call->error);
        if (!named)
            return call_blame(call, 0);
        if (value && !option_parse(named, value, settings, call->error))
            return call_blame(call, 1);
    }
    for (int i = 0; i < call->pairs.count; i++)
        option_parse(options_find(session_settings, call->pairs.items[i].key, call->error),
                     call->pairs.items[i].text, settings, call->error);
    result_put(call->result, "settings", json_deep_copy(settings));
    result_put_flag(call->result, "changed", value || call->pairs.count > 0);
    return true;
}

static bool complete(struct call *call)
{
    char *line = unquoted_text(call);
    int start = 0;
    text_list words = shell_complete(call->session, line, &start);
    result_put(call->result, "words", result_texts(&words));
    text_list_clear(&words);
    free(line);
    return true;
}

static bool quit(struct call *call)
{
    call->session->quit = true;
    return true;
}

const struct command script_commands[] = {
    {.name = "source",
     .parameters = {{.name = "FILE", .type = PARAMETER_FILE}},
     .pairs = "name=value",
     .summary = "run a script",
     .details = "A value replaces `$name` in it. Paths in a script are relative to it. It stops at "
                "the first command that fails, "
                "and goes on after one that meets a limit. Scripts nest at most 100 deep.",
     .example = "source examples/tour.ent",
     .transparent = true,
     .unrecorded = true,
     .execute = source},
    {.name = "default",
     .pairs = "name=value",
     .summary = "give values to those of a script's parameters that have none",
     .example = "default agents=12 seed=1",
     .transparent = true,
     .unrecorded = true,
     .quiet = true,
     .execute = set_defaults},
    {.name = "for",
     .parameters = {{.name = "name=VALUES [COMMAND]", .type = PARAMETER_TEXT}},
     .summary = "repeat a command for each value, or in a script the lines up to `end`",
     .details =
         "VALUES are as in `a,b,c`, `1..100` or `0..1:0.25`, and each in turn replaces `$name`.",
     .example = "for n=4..6 generate majority agents=$n",
     .transparent = true,
     .unrecorded = true,
     .execute = execute_for},
    {.name = "end",
     .summary = "end the lines of a `for` in a script",
     .transparent = true,
     .unrecorded = true,
     .execute = end_loop},
    {.name = "assert",
     .parameters = {{.name = "FIELD OPERATOR VALUE", .type = PARAMETER_FIELD}},
     .summary = "fail unless a field of the last result is as stated",
     .details = "The operators are `==`, `!=`, `<`, `<=`, `>` and `>=`. A value is a number, a "
                "word, `true`, `false`, `null` or a coalition, whose order does not matter. A dot "
                "reaches into a field, and a number after it into a list, from 0. Whole numbers "
                "are compared exactly, and others to nine digits.",
     .example = "assert status == paused",
     .transparent = true,
     .quiet = true,
     .execute = execute_assert},
    {.name = "echo",
     .parameters = {{.name = "TEXT", .type = PARAMETER_TEXT, .optional = true}},
     .summary = "print a line",
     .example = "echo Now the cheapest coalition.",
     .transparent = true,
     .quiet = true,
     .execute = echo,
     .render = render_echo},
    {.name = "pause",
     .summary = "wait for Enter, if there is a terminal",
     .details = "With `echo`, it makes a script a lecture. In a sitting, other commands may be "
                "typed during the pause.",
     .example = "pause",
     .transparent = true,
     .quiet = true,
     .execute = pause_script},
    {.name = "set",
     .parameters = {{.name = "SETTING", .type = PARAMETER_SETTING, .optional = true},
                    {.name = "VALUE", .type = PARAMETER_VALUE, .optional = true}},
     .pairs = "setting=value",
     .summary = "change a setting, or list them",
     .example = "set timeout 10",
     .execute = set,
     .render = render_settings},
    {.name = "help",
     .parameters =
         {{.name = "WORD...", .type = PARAMETER_TOPIC, .optional = true, .repeats = true}},
     .summary = "list the commands, explain one or a word, or search",
     .details =
         "Words that name no command or family are looked for in the commands and their options, "
         "the formats, families, views and settings, and the glossary. `help glossary` lists the "
         "words that it defines.",
     .example = "help seek",
     .transparent = true,
     .unrecorded = true,
     .execute = execute_help,
     .render = render_text},
    {.name = "complete",
     .parameters = {{.name = "TEXT", .type = PARAMETER_TEXT, .optional = true}},
     .summary = "list what Tab would offer after some text",
     .details = "Quote the text if it ends in a space.",
     .example = "complete seek method=",
     .transparent = true,
     .unrecorded = true,
     .execute = complete,
     .render = render_words},
    {.name = "quit",
     .summary = "leave the workbench",
     .example = "quit",
     .transparent = true,
     .unrecorded = true,
     .execute = quit},
    {0},
};
