/* The text of a session's objects, files and settings. */
#include "entente/shell.h"
#include "entente/solve/logic.h"
#include "render.h"

enum { AGENTS_SHOWN = 40, MOST_SHOWN_NAMES = 4 };

void render_objects(FILE *out, const json_t *objects, const char *if_none)
{
    if (json_array_size(objects) == 0)
        fprintf(out, "%s\n", if_none);
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const json_t *object = json_array_get(objects, i);
        fprintf(out, "%c %-16s %-7s %s\n", result_get_flag(object, "current") ? '*' : ' ',
                result_get_text(object, "name"), result_get_text(object, "kind"),
                result_get_text(object, "summary"));
    }
}

void render_summary(FILE *out, const json_t *result)
{
    fprintf(out, "%s: %s\n", result_get_text(result, "name"), result_get_text(result, "summary"));
}

void render_info(FILE *out, const json_t *result)
{
    render_summary(out, result);
    const json_t *agents = json_object_get(result, "agents");
    for (size_t i = 0; i < json_array_size(agents) && i < AGENTS_SHOWN; i++) {
        fputs(i ? ", " : "Agents: ", out);
        text_write_name(out, json_string_value(json_array_get(agents, i)));
    }
    if (agents)
        fputs(json_array_size(agents) > AGENTS_SHOWN ? " and more; `show` lists them all\n" : "\n",
              out);
    if (json_object_size(json_object_get(result, "parameters")) > 0) {
        fputs("Parameters: ", out);
        write_values(out, json_object_get(result, "parameters"));
        fputc('\n', out);
    }
    if (result_has(result, "committed"))
        render_field(out, "Committed to: ", result, "committed", "\n");
    if (result_has(result, "goal"))
        render_field(out, "Goal: ", result, "goal", "\n");
    if (result_has(result, "file"))
        render_field(out, "File: ", result, "file", "\n");
    if (result_has(result, "domain"))
        render_field(out, "Domain: ", result, "domain", "\n");
}

void render_list(FILE *out, const json_t *result)
{
    render_objects(out, json_object_get(result, "objects"), "The session is empty.");
}

void render_tree(FILE *out, const json_t *result)
{
    if (render_status(out, result))
        render_summary(out, result);
}

void render_export(FILE *out, const json_t *result)
{
    render_field(out, "Wrote ", result, "file", ".\n");
}

void render_saved(FILE *out, const json_t *result)
{
    render_field(out, "Saved ", result, "file", ".\n");
}

void render_examples(FILE *out, const json_t *result)
{
    const json_t *list = json_object_get(result, "examples");
    for (size_t i = 0; i < json_array_size(list); i++)
        fprintf(out, "%-13s %s\n", result_get_text(json_array_get(list, i), "name"),
                result_get_text(json_array_get(list, i), "summary"));
    if (list)
        fputs("`examples NAME` loads one.\n", out);
    else if (result_has(result, "name"))
        render_summary(out, result);
}

static void render_sitting(FILE *out, const json_t *sitting)
{
    fprintf(out, "%3ld  %s  %-7s  ", result_get_index(sitting, "number"),
            result_get_text(sitting, "time"),
            result_get_flag(sitting, "cut_off") ? "cut off" : "ended");
    const json_t *names = json_object_get(sitting, "objects");
    const size_t count = json_array_size(names);
    for (size_t i = 0; i < count && i < MOST_SHOWN_NAMES; i++) {
        fputs(i ? ", " : "", out);
        result_write_value(out, json_array_get(names, i));
    }
    if (count > MOST_SHOWN_NAMES)
        fprintf(out, " and %zu more", count - MOST_SHOWN_NAMES);
    fputs(count ? "\n" : "no objects\n", out);
}

void render_recovered(FILE *out, const json_t *result)
{
    const json_t *sittings = json_object_get(result, "sittings");
    for (size_t i = 0; i < json_array_size(sittings); i++)
        render_sitting(out, json_array_get(sittings, i));
    if (sittings)
        fputs(json_array_size(sittings) ? "`recover NUMBER` brings one back.\n"
                                        : "There is no earlier sitting.\n",
              out);
    else if (!result_get_flag(result, "discarded"))
        render_list(out, result);
}

void render_echo(FILE *out, const json_t *result)
{
    render_field(out, "", result, "text", "\n");
}

void render_settings(FILE *out, const json_t *result)
{
    for (const struct option_spec *setting = session_settings;
         setting->name && !result_get_flag(result, "changed"); setting++) {
        fprintf(out, "%-11s ", setting->name);
        render_field(out, "", json_object_get(result, "settings"), setting->name, "\t");
        fprintf(out, "%s\n", setting->help);
    }
}

void render_words(FILE *out, const json_t *result)
{
    const json_t *words = json_object_get(result, "words");
    for (size_t i = 0; i < json_array_size(words); i++)
        fprintf(out, "%s\n", json_string_value(json_array_get(words, i)));
}
