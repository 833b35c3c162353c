/* Results as JSON or CSV files. In CSV, a result is one row unless its command says otherwise. */
#include "../command.h"
#include "entente/base/file.h"
#include "entente/base/sheet.h"
#include "entente/experiment/figure.h"
#include "render.h"

static void write_cell(FILE *out, const json_t *value)
{
    if (json_is_number(value) || json_is_boolean(value)) {
        result_write_literal(out, value);
    } else if (value && !json_is_null(value)) {
        char *text = result_format_value(value);
        sheet_write_cell(out, text);
        free(text);
    }
}

/* Copies the fields of an object, with those of inner objects as `outer.inner`. */
static void flatten(json_t *row, const char *prefix, json_t *object)
{
    const char *field = NULL;
    json_t *value = NULL;
    json_object_foreach(object, field, value) {
        char *column = text_format("%s%s%s", prefix, field, json_is_object(value) ? "." : "");
        if (json_is_object(value))
            flatten(row, column, value);
        else
            json_object_set(row, column, value);
        free(column);
    }
}

/* Without a row, writes the header. */
static void write_row(FILE *out, json_t *columns, const json_t *row)
{
    const char *separator = "";
    const char *column = NULL;
    const json_t *unused = NULL;
    json_object_foreach(columns, column, unused) {
        fputs(separator, out);
        separator = ",";
        if (row)
            write_cell(out, json_object_get(row, column));
        else
            sheet_write_text(out, column);
    }
    fputc('\n', out);
}

static json_t *new_records(const json_t *value)
{
    if (json_is_array(value))
        return json_deep_copy(value);
    const struct command *command = command_named(result_get_text(value, "command"));
    json_t *rows = command && command->rows ? command->rows(value) : NULL;
    return rows ? rows : json_pack("[o]", json_deep_copy(value));
}

static void write_csv(FILE *out, const json_t *value)
{
    json_t *records = new_records(value);
    json_t *columns = json_object();
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *row = json_object();
        /* These only say how other fields are printed. */
        json_object_del(json_array_get(records, i), "listings");
        json_object_del(json_array_get(records, i), "changes");
        flatten(row, "", json_array_get(records, i));
        json_object_update_missing(columns, row);
        json_array_set_new(records, i, row);
    }
    write_row(out, columns, NULL);
    for (size_t i = 0; i < json_array_size(records); i++)
        write_row(out, columns, json_array_get(records, i));
    json_decref(columns);
    json_decref(records);
}

bool export_value(FILE *out, const json_t *value, const char *path, struct error *error)
{
    if (file_has_extension(path, "json"))
        result_write_json(out, value);
    else if (file_has_extension(path, "csv"))
        write_csv(out, value);
    else if (file_has_extension(path, "svg") && result_has(value, "figure"))
        figure_write_svg(out, json_object_get(value, "figure"));
    else if (file_has_extension(path, "plan") && result_has(value, "moves"))
        return export_plan(out, json_object_get(value, "moves"), error);
    else if (file_has_extension(path, "plan"))
        return error_set(error,
                         "this has no plan; `why` gives one for a winner of a planning problem");
    else
        return error_set(error, "this can be written as %s.json or .csv",
                         result_has(value, "figure") ? ".svg, " : "");
    return true;
}
