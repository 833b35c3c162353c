/* Pieces of text output that commands share. */
#include <math.h>

#include "../command.h"
#include "entente/ui/canvas.h"
#include "listing.h"
#include "render.h"

static void render_answer(FILE *out, const struct command *command, const json_t *result)
{
    /* An event stays on its one line. The answer after the last is rendered on its own. */
    if (result_has(result, "started") || result_has(result, "events") ||
        result_has(result, "event")) {
        command->render(out, result);
        return;
    }
    struct text_builder builder;
    command->render(text_begin(&builder), result);
    char *text = text_end(&builder);
    render_with_lists(out, text, result);
    free(text);
}

void render_result(FILE *out, const json_t *result)
{
    const struct command *command = command_named(result_get_text(result, "command"));
    if (text_equal(result_get_text(result, "status"), "outdated"))
        fprintf(out, "This answer of `%s` is from before a rule was corrected; ask again.\n",
                result_get_text(result, "command"));
    else if (command && command->render)
        render_answer(out, command, result);
    if (result_has(result, "warning") && !result_has(result, "started"))
        render_field(out, "warning: ", result, "warning", "\n");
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

static char *cell_text(const json_t *value)
{
    const double number = json_number_value(value);
    if (json_is_integer(value) ||
        (json_is_real(value) && fabs(number) >= 1e4 && fabs(number) < 1e15))
        return text_format("%.0f", number);
    return json_is_real(value) ? text_format("%.4g", number)
                               : text_copy(json_is_string(value) ? json_string_value(value) : "-");
}

/* Without a row, writes the header. Texts keep to the left, and numbers to the right. */
static void render_row(FILE *out, json_t *first, const json_t *widths, const json_t *row)
{
    const char *column = NULL;
    const json_t *sample = NULL;
    int pending = 0;
    json_object_foreach(first, column, sample) {
        char *text = row ? cell_text(json_object_get(row, column)) : text_copy(column);
        const int spare = (int)result_get_number(widths, column) - text_width(text);
        fprintf(out, "%*s%s", pending + (json_is_string(sample) ? 0 : spare), "", text);
        pending = 2 + (json_is_string(sample) ? spare : 0);
        free(text);
    }
    fputc('\n', out);
}

void render_rows(FILE *out, const json_t *rows, size_t most)
{
    const size_t count = json_array_size(rows) < most ? json_array_size(rows) : most;
    json_t *widths = json_object();
    const char *column = NULL;
    const json_t *value = NULL;
    for (size_t i = 0; i < count; i++) {
        json_object_foreach(json_array_get(rows, i), column, value) {
            char *text = cell_text(value);
            result_put_number(widths, column,
                              fmax(result_get_number(widths, column),
                                   fmax(text_width(text), text_width(column))));
            free(text);
        }
    }
    for (size_t i = 0; count > 0 && i <= count; i++)
        render_row(out, json_array_get(rows, 0), widths, i ? json_array_get(rows, i - 1) : NULL);
    if (json_array_size(rows) > count)
        fprintf(out, "and %zu more rows; out= writes them all\n", json_array_size(rows) - count);
    json_decref(widths);
}
