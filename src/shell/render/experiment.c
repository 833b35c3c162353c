/* The text of sweeps and of their statistics. */
#include "render.h"

enum { ROWS_SHOWN = 200 };

void render_sweep(FILE *out, const json_t *result)
{
    const long runs = (long)result_get_number(result, "runs");
    fprintf(out, "%s: %ld run%s made", result_get_text(result, "file"), runs, text_plural(runs));
    if (result_get_number(result, "kept") > 0)
        render_field(out, ", ", result, "kept", " there already");
    if (result_get_number(result, "dropped") > 0)
        render_field(out, ", ", result, "dropped", " out of date and dropped");
    if (result_get_number(result, "left") > 0)
        render_field(out, ", ", result, "left", " left; the same command makes those");
    fputs(".\n", out);
    if (result_get_number(result, "failed") > 0) {
        fprintf(out, "%.0f did not end well (%.0f at a limit, %.0f crashed). ",
                result_get_number(result, "failed"), result_get_number(result, "limited"),
                result_get_number(result, "crashed"));
        render_field(out, "The first: ", result, "first_error", "\n");
    }
    if (result_get_number(result, "kept_failures") > 0)
        render_field(out, "Of the earlier runs, ", result, "kept_failures",
                     " did not end well; again=failed repeats those.\n");
}

static void render_search(FILE *out, const json_t *search, bool is_alone)
{
    if (!is_alone)
        render_field(out, "From run ", search, "first_run", ":\n");
    if (result_has(search, "cost")) {
        render_field(out, "Best of ", search, "shards", " shards: ");
        render_field(out, "", search, "coalition", "\n");
        render_field(out, "Cost ", search, "cost", ", ");
    } else {
        render_field(out, "No answer in ", search, "shards", " shards, ");
    }
    if (result_get_number(search, "missing_shards") > 0)
        render_field(out, "missing shards ", search, "missing_shards", "");
    else if (result_has(search, "lower_bound"))
        render_field(out, "lower bound ", search, "lower_bound", "");
    else
        fputs("and there is none", out);
    fputs(result_get_flag(search, "proven") ? ": proven.\n" : ": not proven.\n", out);
}

void render_merge(FILE *out, const json_t *result)
{
    const long rows = (long)result_get_number(result, "rows");
    fprintf(out, "%s: %ld row%s, %.0f missing, %.0f repeated", result_get_text(result, "file"),
            rows, text_plural(rows), result_get_number(result, "missing"),
            result_get_number(result, "repeated"));
    if (result_get_number(result, "differing") > 0)
        render_field(out, " (", result, "differing",
                     " with other values; the first good one is kept)");
    if (result_get_number(result, "failed") > 0)
        render_field(out, "; ", result, "failed", " did not end well");
    fputs(".\n", out);
    if (result_has(result, "missing_runs"))
        render_field(out, "Missing runs: ", result, "missing_runs",
                     ". The sweep with this file as its out= makes them.\n");
    const json_t *searches = json_object_get(result, "searches");
    const size_t count = json_array_size(searches);
    for (size_t i = 0; i < count && i < ROWS_SHOWN; i++)
        render_search(out, json_array_get(searches, i), count == 1);
    if (count > ROWS_SHOWN)
        fprintf(out, "and %zu more; `export result` has them all\n", count - ROWS_SHOWN);
}

void render_record(FILE *out, const json_t *result)
{
    const char *column = NULL;
    const json_t *unused = NULL;
    json_object_foreach(json_object_get(result, "recorded"), column, unused) {
        fputs(column, out);
        render_field(out, " = ", json_object_get(result, "recorded"), column, "\n");
    }
}

/* Its figures take the place of Welch's. */
static void render_paired_tests(FILE *out, const json_t *result)
{
    static const char *const welch[] = {"difference", "t", "df", "p"};
    const json_t *columns = json_object_get(result, "paired_by");
    fputs("The paired t-test, on both sides, of rows with the same ", out);
    for (size_t i = 0; i < json_array_size(columns); i++) {
        fputs(i == 0 ? "" : i + 1 < json_array_size(columns) ? ", " : " and ", out);
        result_write_value(out, json_array_get(columns, i));
    }
    fputs(":\n", out);
    json_t *rows = json_deep_copy(json_object_get(result, "tests"));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_t *paired = json_incref(json_object_get(row, "paired"));
        json_object_del(row, "paired");
        for (int j = 0; j < COUNT_OF(welch); j++)
            json_object_del(row, welch[j]);
        /* The degrees of freedom are one less than the pairs, and the line is short of room. */
        json_object_del(paired, "df");
        json_object_update(row, paired);
        json_decref(paired);
    }
    render_rows(out, rows, ROWS_SHOWN);
    json_decref(rows);
}

void render_summarize(FILE *out, const json_t *result)
{
    render_rows(out, json_object_get(result, "groups"), ROWS_SHOWN);
    fprintf(out, "From low to high is the %g%% confidence interval of the mean.\n",
            100 * result_get_number(result, "level"));
    if (text_equal(result_get_text(result, "test"), "paired")) {
        render_paired_tests(out, result);
    } else if (json_array_size(json_object_get(result, "tests")) > 0) {
        fputs("Welch's test, on both sides:\n", out);
        render_rows(out, json_object_get(result, "tests"), ROWS_SHOWN);
    }
    if (result_has(result, "file"))
        render_export(out, result);
}

void render_plot(FILE *out, const json_t *result)
{
    render_text(out, result);
    if (result_has(result, "file"))
        render_export(out, result);
}
