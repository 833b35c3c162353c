/* Summaries, tests and plots of a CSV file. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "../render/render.h"
#include "../script.h"
#include "../session/overwrite.h"
#include "commands.h"
#include "entente/experiment/figure.h"

enum { MOST_TESTS = 10000, FAILURES_SHOWN = 5 };
enum t_test { TEST_AUTO, TEST_PAIRED, TEST_WELCH };

static const char *test_name(int index)
{
    static const char *const names[] = {
        [TEST_AUTO] = "auto", [TEST_PAIRED] = "paired", [TEST_WELCH] = "welch", NULL};
    return names[index];
}

/* One in quotes may have commas in it. */
static void add_columns(const struct call *call, const char *option, text_list *columns)
{
    char *text = result_has(call->options, option) ? call_option_as_typed(call, option) : NULL;
    text_list names = arguments_split(text ? text : "", NULL);
    for (int i = 0; i < names.count; i++)
        LIST_PUSH(*columns, names.items[i]);
    free(names.items);
    free(text);
}

static void write_failure(FILE *out, const struct samples *samples, const struct group *group)
{
    fputs("every run with", out);
    for (int i = 0; i < samples->by.count; i++)
        fprintf(out, " %s=%s", samples->by.items[i], group->keys.items[i]);
    fprintf(out, " failed (%ld of %ld); the first: %s", group->failed, group->failed, group->cause);
}

static void add_warning(json_t *result, const char *separator, const char *text)
{
    const char *earlier = result_get_text(result, "warning");
    char *joined = text_format("%s%s%s", earlier, *earlier ? separator : "", text);
    result_put_text(result, "warning", joined);
    free(joined);
}

static void report_failures(json_t *result, const struct samples *samples)
{
    json_t *failures = json_array();
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    if (samples->left_out > 0)
        fprintf(out, "%ld run%s did not end well, and %s left out", samples->left_out,
                text_plural(samples->left_out), samples->left_out == 1 ? "is" : "are");
    for (int i = 0; i < samples->failures.count; i++) {
        const struct group *group = &samples->failures.items[i];
        json_t *keys = json_object();
        for (int key = 0; key < samples->by.count; key++)
            result_put_text(keys, samples->by.items[key], group->keys.items[key]);
        json_array_append_new(failures,
                              json_pack("{sosIso}", "by", keys, "runs", (json_int_t)group->failed,
                                        "cause", result_text(group->cause)));
        if (i < FAILURES_SHOWN) {
            fputs("\n  ", out);
            write_failure(out, samples, group);
        }
    }
    if (samples->failures.count > FAILURES_SHOWN)
        fprintf(out, "\n  and so in %d more", samples->failures.count - FAILURES_SHOWN);
    result_put(result, "failed_groups", failures);
    char *text = text_end(&builder);
    if (*text)
        add_warning(result, "; ", text);
    free(text);
}

/* For an error that comes of groups that are not there. Returns false. */
static bool blame_failures(const struct samples *samples, struct error *error)
{
    if (samples->failures.count == 0)
        return false;
    struct text_builder builder;
    fprintf(text_begin(&builder), "%s: ", error->message);
    write_failure(builder.stream, samples, &samples->failures.items[0]);
    char *message = text_end(&builder);
    error_set(error, "%s", message);
    free(message);
    return false;
}

static bool read_samples(const struct call *call, struct selection *selection,
                         struct samples *samples)
{
    char *path = call_path(call, 0);
    bool valid = true;
    selection->path = path;
    selection->options = sheet_options_of(call->options);
    for (int i = 0; valid && i < call->pairs.count; i++)
        valid = call_add_to_grid(call, &call->pairs.items[i], &selection->filters);
    valid = valid && samples_read(samples, selection, call->error);
    result_put_number(call->result, "rows", (double)samples->rows);
    result_put_number(call->result, "left_out", (double)samples->left_out);
    if (samples->warning)
        result_put_text(call->result, "warning", samples->warning);
    if (valid)
        report_failures(call->result, samples);
    selection_free(selection);
    free(path);
    return valid;
}

/* Writes to the file of `out=`, if there is one. */
static bool write_out(const struct call *call, const json_t *value)
{
    if (!result_has(call->options, "out"))
        return true;
    char *path = call_option_path(call, "out");
    char *input = call_path_unrecorded(call, 0);
    const struct output output = call_output(call, path, CONTENT_BY_EXTENSION);
    struct file_draft draft = {0};
    bool written = false;
    if (!output.replace && file_is_same(path, input))
        error_set(call->error,
                  "%s is the file that is read; choose another name, or say replace=yes", path);
    else if (output_open(&draft, call->session, output, call->error))
        written = export_value(draft.stream, value, path, call->error) &&
                  file_draft_commit(&draft, call->error);
    file_draft_discard(&draft);
    result_put_text(call->result, "file", path);
    free(input);
    free(path);
    return written;
}

/* A column with the name of a statistic gets a prefix. */
static json_t *begin_row(const struct samples *samples, const struct group *group, int keys,
                         int measure)
{
    static const char *const own[] = {"of",   "count", "mean", "sd",    "median", "low",
                                      "high", "min",   "max",  "first", "second", "difference",
                                      "t",    "df",    "p",    "pairs"};
    json_t *row = json_object();
    for (int i = 0; i < keys; i++) {
        bool is_taken = false;
        for (int j = 0; j < COUNT_OF(own); j++)
            is_taken |= text_equal(samples->by.items[i], own[j]);
        char *column = text_format("%s%s", is_taken ? "by." : "", samples->by.items[i]);
        result_put_text(row, column, group->keys.items[i]);
        free(column);
    }
    result_put_text(row, "of", samples->measures.items[measure]);
    return row;
}

static void put_numbers(json_t *row, const char *const *fields, const double *numbers, int count)
{
    for (int i = 0; i < count; i++)
        result_put_number(row, fields[i], numbers[i]);
}

/* `summaries` has those of one measure, by group. */
static void add_summaries(json_t *rows, const struct samples *samples, int measure,
                          const struct summary *summaries)
{
    static const char *const fields[] = {"count", "mean", "sd",  "median",
                                         "low",   "high", "min", "max"};
    for (int i = 0; i < samples->groups.count; i++) {
        const struct summary *own = &summaries[i];
        json_t *row = begin_row(samples, &samples->groups.items[i], samples->by.count, measure);
        put_numbers(row, fields,
                    (double[]){own->count, own->mean, own->deviation, own->median,
                               own->mean - own->margin, own->mean + own->margin, own->least,
                               own->most},
                    COUNT_OF(fields));
        json_array_append_new(rows, row);
    }
}

static bool differ_only_in_last(const struct group *group, const struct group *other)
{
    for (int i = 0; i < group->keys.count - 1; i++)
        if (!text_equal(group->keys.items[i], other->keys.items[i]))
            return false;
    return true;
}

/* Two groups to be tested against each other. */
struct group_pair {
    int first, second;
};

typedef LIST(struct group_pair) group_pair_list;

/* The groups to compare are side by side. `against` may be NULL. */
static group_pair_list list_comparisons(const struct samples *samples, const char *against)
{
    group_pair_list list = {0};
    const struct group *groups = samples->groups.items;
    const int last = samples->by.count - 1;
    for (int i = 0; i < samples->groups.count && list.count <= MOST_TESTS; i++) {
        for (int j = i + 1;
             j < samples->groups.count && differ_only_in_last(&groups[i], &groups[j]); j++) {
            /* The group that all are tested against comes second. */
            const bool swaps = against && text_equal(groups[i].keys.items[last], against);
            if (!against || swaps || text_equal(groups[j].keys.items[last], against))
                LIST_PUSH(list,
                          (struct group_pair){.first = swaps ? j : i, .second = swaps ? i : j});
        }
    }
    return list;
}

/* Unasked, the paired test is taken only if every row has its partner. One that is asked for takes
 * the pairs that there are. */
static bool choose_test(const struct call *call, const struct samples *samples,
                        const group_pair_list *comparisons, bool *is_paired)
{
    const int asked = option_choice_index(test_name, result_get_text(call->options, "t-test"));
    const bool insists = asked == TEST_PAIRED || result_has(call->options, "pair-by");
    enum pairing worst = samples->has_units ? PAIRING_ALL : PAIRING_NONE;
    for (int i = 0; worst != PAIRING_NONE && i < comparisons->count; i++) {
        const enum pairing own = pairing_of(&samples->groups.items[comparisons->items[i].first],
                                            &samples->groups.items[comparisons->items[i].second]);
        worst = own < worst ? own : worst;
    }
    *is_paired = insists ? worst != PAIRING_NONE : worst == PAIRING_ALL && !samples->is_partial;
    result_put_text(call->result, "test", test_name(*is_paired ? TEST_PAIRED : TEST_WELCH));
    result_put(call->result, "paired_by",
               *is_paired ? result_texts(&samples->paired_by) : json_null());
    if (insists && !*is_paired)
        return error_set(call->error, "the rows do not pair up one to one; pair-by= names the "
                                      "columns that each pair, and no other row, shares");
    return true;
}

static json_t *paired_test(const struct group *first, const struct group *second, int measure,
                           double level)
{
    static const char *const fields[] = {"pairs", "difference", "low", "high", "t", "df", "p"};
    number_list differences = paired_differences(first, second, measure);
    const struct summary summary = summary_of(&differences, level);
    const struct contrast contrast = paired_contrast_of(&summary);
    json_t *test = json_object();
    put_numbers(test, fields,
                (double[]){summary.count, summary.mean, summary.mean - summary.margin,
                           summary.mean + summary.margin, contrast.t, contrast.freedom, contrast.p},
                COUNT_OF(fields));
    free(differences.items);
    return test;
}

static json_t *welch_test(const struct samples *samples, struct group_pair pair, int measure,
                          const struct summary *summaries)
{
    static const char *const fields[] = {"difference", "t", "df", "p"};
    const struct group *groups = samples->groups.items;
    const int last = samples->by.count - 1;
    const struct contrast contrast = contrast_of(&summaries[pair.first], &summaries[pair.second]);
    json_t *row = begin_row(samples, &groups[pair.first], last, measure);
    result_put_text(row, "first", groups[pair.first].keys.items[last]);
    result_put_text(row, "second", groups[pair.second].keys.items[last]);
    put_numbers(row, fields,
                (double[]){contrast.difference, contrast.t, contrast.freedom, contrast.p},
                COUNT_OF(fields));
    return row;
}

/* A summary reorders its values, so it is made of a copy: the pairs need them as they were read. */
static void add_measure(const struct call *call, const struct samples *samples, int measure,
                        const group_pair_list *comparisons, bool is_paired)
{
    const double level = result_get_number(call->options, "level");
    const struct group *groups = samples->groups.items;
    struct summary *summaries = memory_new(samples->groups.count, sizeof(*summaries));
    for (int i = 0; i < samples->groups.count; i++) {
        number_list values = groups[i].samples[measure];
        LIST_DETACH(values);
        summaries[i] = summary_of(&values, level);
        free(values.items);
    }
    add_summaries(json_object_get(call->result, "groups"), samples, measure, summaries);
    for (int i = 0; i < comparisons->count; i++) {
        const struct group_pair pair = comparisons->items[i];
        json_t *row = welch_test(samples, pair, measure, summaries);
        if (is_paired)
            result_put(row, "paired",
                       paired_test(&groups[pair.first], &groups[pair.second], measure, level));
        json_array_append_new(json_object_get(call->result, "tests"), row);
    }
    free(summaries);
}

static bool check_comparisons(const struct samples *samples, const group_pair_list *comparisons,
                              const char *against, struct error *error)
{
    if ((long)comparisons->count * samples->measures.count > MOST_TESTS)
        return error_set(error, "those are more than 10,000 tests; choose one group with against=");
    if (comparisons->count > 0)
        return true;
    if (against)
        error_set(error, "no group can be compared against '%s'", against);
    else
        error_set(error, "there are no two groups to compare");
    return blame_failures(samples, error);
}

static bool report_summaries(const struct call *call, const struct samples *samples)
{
    if (samples->measures.count == 0)
        return error_set(call->error, "no column has only numbers%s%s",
                         samples->warning ? ": " : "", samples->warning ? samples->warning : "");
    const char *against = json_string_value(json_object_get(call->options, "against"));
    const bool compares = result_has(call->options, "compare");
    group_pair_list comparisons =
        compares ? list_comparisons(samples, against) : (group_pair_list){0};
    bool is_paired = false;
    const bool valid =
        !compares || (check_comparisons(samples, &comparisons, against, call->error) &&
                      choose_test(call, samples, &comparisons, &is_paired));
    json_object_set(call->result, "level", json_object_get(call->options, "level"));
    result_put(call->result, "groups", json_array());
    result_put(call->result, "tests", json_array());
    for (int measure = 0; valid && measure < samples->measures.count; measure++)
        add_measure(call, samples, measure, &comparisons, is_paired);
    free(comparisons.items);
    return valid && write_out(call, json_object_get(call->result, compares ? "tests" : "groups"));
}

/* The column to compare goes last among the keys. */
static bool summarize(struct call *call)
{
    struct selection selection = {0};
    struct samples samples = {0};
    const int test = option_choice_index(test_name, result_get_text(call->options, "t-test"));
    const char *dependent = result_has(call->options, "against")   ? "against"
                            : result_has(call->options, "pair-by") ? "pair-by"
                            : test != TEST_AUTO                    ? "t-test"
                                                                   : NULL;
    if (dependent && !result_has(call->options, "compare"))
        return error_set(call->error, "%s= needs compare=COLUMN", dependent);
    if (test == TEST_WELCH && result_has(call->options, "pair-by"))
        return error_set(call->error, "Welch's test has no pairs; leave out pair-by=");
    selection.pairs = result_has(call->options, "compare") && test != TEST_WELCH;
    add_columns(call, "pair-by", &selection.pair_by);
    add_columns(call, "by", &selection.by);
    int kept = 0;
    for (int i = 0; i < selection.by.count; i++) {
        if (strcasecmp(selection.by.items[i], result_get_text(call->options, "compare")) != 0)
            selection.by.items[kept++] = selection.by.items[i];
        else
            free(selection.by.items[i]);
    }
    selection.by.count = kept;
    if (result_has(call->options, "compare"))
        LIST_PUSH(selection.by, text_copy(result_get_text(call->options, "compare")));
    add_columns(call, "of", &selection.measures);
    const bool valid = read_samples(call, &selection, &samples) && report_summaries(call, &samples);
    samples_free(&samples);
    return valid;
}

static const char *log_name(int index)
{
    static const char *const names[] = {"none", "x", "y", "xy", NULL};
    return names[index];
}

static bool select_for_plot(const struct call *call, struct selection *selection,
                            struct figure_options *options)
{
    const json_t *given = call->options;
    const char *logs = result_get_text(given, "log");
    *options = (struct figure_options){
        .kind = option_choice_index(figure_kind_name, result_get_text(given, "kind")),
        .errors = option_choice_index(error_bars_name, result_get_text(given, "error")),
        .level = result_get_number(given, "level"),
        .has_x_measure = result_has(given, "along"),
        .log_x = strchr(logs, 'x'),
        .log_y = strchr(logs, 'y'),
        .bins = (int)result_get_number(given, "bins")};
    if (options->kind == FIGURE_AUTO && !result_has(given, "y"))
        options->kind = FIGURE_HISTOGRAM;
    if (!*result_get_text(given, "x") ||
        (options->kind == FIGURE_HISTOGRAM) == (*result_get_text(given, "y") != 0))
        return error_set(call->error,
                         "lines and bars need x=COLUMN and y=COLUMN, and a histogram only x=");
    add_columns(call, "by", &selection->by);
    add_columns(call, options->kind == FIGURE_HISTOGRAM ? "x" : "y", &selection->measures);
    if (options->kind != FIGURE_HISTOGRAM)
        LIST_PUSH(selection->by,
                  text_copy(result_get_text(given, options->has_x_measure ? "along" : "x")));
    if (options->has_x_measure)
        LIST_PUSH(selection->measures, text_copy(result_get_text(given, "x")));
    return true;
}

static void draw(const struct call *call, json_t *figure)
{
    json_object_set(figure, "title", json_object_get(call->options, "title"));
    json_object_set(figure, "x_label", json_object_get(call->options, "xlabel"));
    json_object_set(figure, "y_label", json_object_get(call->options, "ylabel"));
    struct canvas canvas =
        canvas_new((int)result_get_number(call->options, "width"),
                   figure_height(figure, (int)result_get_number(call->options, "height")));
    struct text_builder builder;
    figure_draw(canvas_area(&canvas), figure);
    canvas_write(text_begin(&builder), &canvas);
    result_put_built(call->result, "text", &builder);
    result_put(call->result, "figure", figure);
    if (result_get_number(figure, "hidden") > 0) {
        char *text = text_format("a logarithmic axis has no place for %.0f of the points",
                                 result_get_number(figure, "hidden"));
        add_warning(call->result, "\n  ", text);
        free(text);
    }
    canvas_free(&canvas);
}

static bool plot(struct call *call)
{
    struct selection selection = {0};
    struct samples samples = {0};
    struct figure_options options;
    if (!select_for_plot(call, &selection, &options))
        return false;
    json_t *figure = NULL;
    if (read_samples(call, &selection, &samples))
        figure = figure_new(&samples, &options, call->error);
    samples_free(&samples);
    if (!figure)
        return false;
    draw(call, figure);
    return write_out(call, call->result);
}

// clang-format off
#define LEVEL_OPTION                                                                               \
    {.name = "level", .type = OPTION_NUMBER, .fallback = "0.95",                                   \
     .help = "of confidence intervals", .least = 0.01, .most = 0.999999}
// clang-format on

static const struct option_spec summarize_options[] = {
    {.name = "by", .type = OPTION_TEXT, .help = "the columns that tell the groups, as `a,b`"},
    {.name = "of",
     .type = OPTION_TEXT,
     .help = "the columns to summarise; by default all of numbers but `seed`"},
    {.name = "compare",
     .type = OPTION_TEXT,
     .help = "test each two values of this column, where the others of by= are alike"},
    {.name = "against", .type = OPTION_TEXT, .help = "test the others against this value only"},
    {.name = "t-test",
     .type = OPTION_CHOICE,
     .fallback = "auto",
     .help = "auto is the paired test if every row has a partner, and else Welch's",
     .choice = test_name},
    {.name = "pair-by",
     .type = OPTION_TEXT,
     .help = "the columns that partners share; by default a sweep's parameters, or `seed`"},
    LEVEL_OPTION,
    {.name = "out",
     .type = OPTION_TEXT,
     .help = "a .csv or .json file for the groups, or with compare= for the tests"},
    REPLACE_OPTION,
    SHEET_OPTIONS,
    {0},
};

static const struct option_spec plot_options[] = {
    {.name = "x", .type = OPTION_TEXT, .help = "the column along the plot"},
    {.name = "y", .type = OPTION_TEXT, .help = "the columns whose means are drawn, as `a,b`"},
    {.name = "by", .type = OPTION_TEXT, .help = "the columns that tell the series"},
    {.name = "along",
     .type = OPTION_TEXT,
     .help = "a column that tells the points, if x is measured too"},
    {.name = "kind",
     .type = OPTION_CHOICE,
     .fallback = "auto",
     .help = "auto is a histogram without y, and bars if x is text",
     .choice = figure_kind_name},
    {.name = "error",
     .type = OPTION_CHOICE,
     .fallback = "ci",
     .help = "the error bars: confidence interval, standard error or deviation",
     .choice = error_bars_name},
    LEVEL_OPTION,
    {.name = "log",
     .type = OPTION_CHOICE,
     .fallback = "none",
     .help = "which axes are logarithmic",
     .choice = log_name},
    {.name = "bins", .type = OPTION_INTEGER, .help = "of a histogram", .least = 1, .most = 1000},
    {.name = "title", .type = OPTION_TEXT, .help = "a line above the plot"},
    {.name = "xlabel", .type = OPTION_TEXT, .help = "in place of the column's name"},
    {.name = "ylabel", .type = OPTION_TEXT, .help = "in place of the column's name"},
    {.name = "out", .type = OPTION_TEXT, .help = "an .svg file for the plot"},
    REPLACE_OPTION,
    {.name = "width",
     .type = OPTION_INTEGER,
     .fallback = "72",
     .help = "columns of the text",
     .least = 60,
     .most = 500},
    {.name = "height",
     .type = OPTION_INTEGER,
     .fallback = "13",
     .help = "rows of lines in the text",
     .least = 3,
     .most = 200},
    SHEET_OPTIONS,
    {0},
};

const struct command statistics_commands[] = {
    {.name = "summarize",
     .parameters = {{.name = "FILE", .type = PARAMETER_FILE}},
     .options = summarize_options,
     .pairs = "COLUMN=VALUES",
     .summary =
         "give counts, means, spreads and medians of a CSV file by group, and test differences",
     .details =
         "COLUMN=VALUES keeps only the rows with one of those. Runs that did not end well are "
         "left out, unless `sweep.outcome` is chosen or grouped by. True is 1 and false 0.",
     .example = "summarize seeks.csv of=checks compare=agents",
     .takes_no_input = true,
     .execute = summarize,
     .render = render_summarize},
    {.name = "plot",
     .parameters = {{.name = "FILE", .type = PARAMETER_FILE}},
     .options = plot_options,
     .pairs = "COLUMN=VALUES",
     .summary = "draw lines, bars or a histogram of a CSV file, here and as SVG",
     .details = "Rows are chosen as in `summarize`.",
     .example = "plot seeks.csv x=agents y=checks out=checks.svg",
     .takes_no_input = true,
     .execute = plot,
     .render = render_plot},
    {0},
};
