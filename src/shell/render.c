/* Pieces of text output that commands share. */
#include "command.h"

void render_result(FILE *out, const json_t *result)
{
    struct error unused = {0};
    const struct command *command =
        command_find(result_get_text(result, "command"), false, &unused);
    if (command && command->render)
        command->render(out, result);
    if (result_has(result, "warning") && !result_has(result, "started"))
        render_field(out, "warning: ", result, "warning", "\n");
    error_clear(&unused);
}

void render_events(FILE *out, const json_t *events)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        fprintf(out, "%4.0f %-11s %s", result_get_number(event, "number"),
                result_get_text(event, "kind"), result_get_text(event, "text"));
        if (result_has(event, "useless_after"))
            render_field(out, " [useless after ", event, "useless_after", "]");
        fputc('\n', out);
    }
}

void render_text(FILE *out, const json_t *result)
{
    fputs(result_get_text(result, "text"), out);
}

bool render_status(FILE *out, const json_t *result)
{
    const char *status = result_get_text(result, "status");
    const char *advice = result_has(result, "run") ? "; `continue` resumes" : "";
    if (result_has(result, "reason"))
        fprintf(out, "%s: %s%s.\n", text_equal(status, "limit") ? "Stopped" : "Paused",
                result_get_text(result, "reason"), advice);
    return text_equal(status, "done");
}

void render_field(FILE *out, const char *before, const json_t *result, const char *field,
                  const char *after)
{
    fputs(before, out);
    result_write_value(out, json_object_get(result, field));
    fputs(after, out);
}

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
