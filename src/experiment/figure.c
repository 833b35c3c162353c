/* From groups of numbers to the points of a figure. */
#include <math.h>

#include "entente/base/ranking.h"
#include "entente/experiment/figure.h"
#include "entente/ui/axis.h"

enum { MOST_SERIES = 16, MOST_POINTS = 20000, MOST_CATEGORIES = 200, MOST_CHOSEN_BINS = 40 };

const char *error_bars_name(int index)
{
    static const char *const names[] = {"ci", "se", "sd", "none", NULL};
    return names[index];
}

struct figure_builder {
    struct samples *samples;
    struct figure_options options;
    int series_keys, measure_count;
    json_t *figure;
    struct names series, categories;
    double least, bin_width; /* of a histogram */
    int point_count, hidden;
};

static json_t *points_of(struct figure_builder *self, const struct group *group, int measure)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    double number = 0;
    if (self->measure_count > 1 || self->series_keys == 0)
        fputs(self->samples->measures.items[measure], out);
    for (int i = 0; i < self->series_keys; i++) {
        const char *key = group->keys.items[i];
        const bool is_obscure = text_to_number(key, &number) || text_equal(key, "yes") ||
                                text_equal(key, "no") || text_equal(key, "true") ||
                                text_equal(key, "false");
        fprintf(out, "%s%s%s%s", ftell(out) ? ", " : "",
                is_obscure ? self->samples->by.items[i] : "", is_obscure ? "=" : "", key);
    }
    char *name = text_end(&builder);
    json_t *all = json_object_get(self->figure, "series");
    const size_t series = names_intern(&self->series, name);
    if (series == json_array_size(all))
        json_array_append_new(all, json_pack("{sos[]}", "name", result_text(name), "points"));
    free(name);
    return json_object_get(json_array_get(all, series), "points");
}

static void add_point(struct figure_builder *self, json_t *points, double x, double y, double reach,
                      int count)
{
    if (!isfinite(x) || !isfinite(y))
        return;
    if ((self->options.log_x && x <= 0) || (self->options.log_y && y <= 0)) {
        self->hidden += self->options.kind != FIGURE_HISTOGRAM;
        return;
    }
    reach = self->options.errors == BARS_NONE ? NAN : reach;
    if (self->point_count++ < MOST_POINTS)
        json_array_append_new(points, json_pack("{sosososo si}", "x", result_number(x), "y",
                                                result_number(y), "low", result_number(y - reach),
                                                "high", result_number(y + reach), "count", count));
}

/* In the order of their keys, even if the first series lacks some. */
static void list_categories(struct figure_builder *self)
{
    const struct group *groups = self->samples->groups.items;
    const int count = self->samples->groups.count;
    struct ranked *order = memory_new(count, sizeof(*order));
    for (int i = 0; i < count; i++)
        order[i] = (struct ranked){groups[i].rank, i};
    ranking_sort(order, count);
    for (int i = 0; i < count; i++)
        names_intern(&self->categories, groups[order[i].item].keys.items[self->series_keys]);
    free(order);
}

static void add_mean(struct figure_builder *self, const struct group *group, int measure)
{
    const struct summary summary = summary_of(&group->samples[measure], self->options.level);
    const double reaches[] = {summary.margin, summary.standard_error, summary.deviation, NAN};
    const char *key = group->keys.items[self->series_keys];
    double x = NAN;
    if (self->options.has_x_measure)
        x = summary_of(&group->samples[self->measure_count], self->options.level).mean;
    else if (self->options.kind == FIGURE_BARS)
        x = names_find(&self->categories, key);
    else
        text_to_number(key, &x);
    add_point(self, points_of(self, group, measure), x, summary.mean, reaches[self->options.errors],
              summary.count);
}

/* Unless their number is given, bins have a round width, by Rice's rule. If that is one,
 * whole values are in the middles of theirs. */
static void choose_bins(struct figure_builder *self)
{
    double most = -INFINITY;
    bool is_whole = true;
    self->least = INFINITY;
    for (int i = 0; i < self->samples->groups.count * self->measure_count; i++) {
        const number_list *values =
            &self->samples->groups.items[i / self->measure_count].samples[i % self->measure_count];
        for (int j = 0; j < values->count; j++) {
            self->least = fmin(self->least, values->items[j]);
            most = fmax(most, values->items[j]);
            is_whole &= values->items[j] == floor(values->items[j]);
        }
    }
    const double span = most > self->least ? most - self->least : 1;
    const double rule =
        fmin(MOST_CHOSEN_BINS, 2 * cbrt((double)self->samples->rows / self->samples->groups.count));
    self->bin_width =
        self->options.bins ? span / self->options.bins : fmax(is_whole, round_step(span / rule));
    if (!self->options.bins) {
        self->least = floor(self->least / self->bin_width) * self->bin_width -
                      (is_whole && self->bin_width == 1 ? 0.5 : 0);
        self->options.bins = (int)fmin(2 * MOST_CHOSEN_BINS,
                                       fmax(0, (most - self->least) / self->bin_width + 1e-9)) +
                             1;
    }
    result_put_number(self->figure, "bin_width", self->bin_width);
}

/* The spread of a count is the binomial's. */
static void add_counts(struct figure_builder *self, const struct group *group, int measure)
{
    const number_list *values = &group->samples[measure];
    const int bins = self->options.bins;
    int *counts = memory_new(bins, sizeof(int));
    json_t *points = points_of(self, group, measure);
    for (int i = 0; i < values->count; i++)
        counts[(int)fmin(bins - 1,
                         fmax(0, (values->items[i] - self->least) / self->bin_width + 1e-9))]++;
    for (int bin = 0; values->count > 0 && bin < bins; bin++) {
        const double spread = sqrt(counts[bin] * (1 - (double)counts[bin] / values->count));
        const double reach =
            spread * (self->options.errors == BARS_CI ? normal_reach(self->options.level) : 1);
        add_point(self, points, self->least + (bin + 0.5) * self->bin_width, counts[bin],
                  fmin(reach, counts[bin]), counts[bin]);
    }
    free(counts);
}

static bool choose_kind(struct figure_builder *self, struct error *error)
{
    const char *text = NULL;
    double number = 0;
    for (int i = 0; self->options.kind != FIGURE_HISTOGRAM && !self->options.has_x_measure &&
                    i < self->samples->groups.count;
         i++)
        if (self->samples->has_labels ||
            !text_to_number(self->samples->groups.items[i].keys.items[self->series_keys], &number))
            text = self->samples->groups.items[i].keys.items[self->series_keys];
    if (self->options.kind == FIGURE_AUTO)
        self->options.kind = text ? FIGURE_BARS : FIGURE_LINES;
    if (self->options.kind == FIGURE_LINES && text)
        return error_set(error, "lines need numbers for x, and it has '%s'; try kind=bars", text);
    if (self->options.kind != FIGURE_LINES && (self->options.log_x || self->options.has_x_measure))
        return error_set(error, "log=x and along= are for lines");
    return true;
}

static json_t *label_of(const struct figure_builder *self)
{
    return result_text(self->measure_count == 1 ? self->samples->measures.items[0] : "");
}

static void describe(const struct figure_builder *self)
{
    const struct figure_options *options = &self->options;
    const bool counts = options->kind == FIGURE_HISTOGRAM;
    result_put_text(self->figure, "kind", figure_kind_name(options->kind));
    result_put(self->figure, "x_label",
               counts ? label_of(self)
                      : result_text(options->has_x_measure
                                        ? self->samples->measures.items[self->measure_count]
                                        : self->samples->by.items[self->series_keys]));
    result_put(self->figure, "y_label", counts ? json_string("count") : label_of(self));
    result_put(
        self->figure, "errors",
        options->errors == BARS_NONE ? json_null()
        : options->errors == BARS_CI
            ? json_sprintf("%g%% confidence interval", 100 * options->level)
            : json_string(options->errors == BARS_SE ? "standard error" : "standard deviation"));
    result_put_flag(self->figure, "log_x", options->log_x);
    result_put_flag(self->figure, "log_y", options->log_y);
    result_put(self->figure, "categories", result_names(&self->categories));
    result_put_number(self->figure, "hidden", self->hidden);
}

static bool is_drawable(const struct figure_builder *self, struct error *error)
{
    if (names_count(&self->series) > MOST_SERIES ||
        names_count(&self->categories) > MOST_CATEGORIES || self->point_count > MOST_POINTS)
        return error_set(error, "a plot has at most 16 series, 200 categories and 20,000 points; "
                                "choose rows with COLUMN=VALUES");
    if (self->point_count == 0)
        return error_set(error, self->hidden ? "a logarithmic axis needs values above zero"
                                             : "there are no numbers to plot");
    return true;
}

json_t *figure_new(struct samples *samples, const struct figure_options *options,
                   struct error *error)
{
    const bool counts = options->kind == FIGURE_HISTOGRAM;
    struct figure_builder self = {.samples = samples,
                                  .options = *options,
                                  .series_keys = samples->by.count - !counts,
                                  .measure_count = samples->measures.count - options->has_x_measure,
                                  .figure = json_pack("{s[]}", "series")};
    bool valid = choose_kind(&self, error);
    if (counts)
        choose_bins(&self);
    if (self.options.kind == FIGURE_BARS)
        list_categories(&self);
    for (int i = 0; valid && i < samples->groups.count * self.measure_count &&
                    names_count(&self.series) <= MOST_SERIES;
         i++) {
        const struct group *group = &samples->groups.items[i / self.measure_count];
        if (counts)
            add_counts(&self, group, i % self.measure_count);
        else
            add_mean(&self, group, i % self.measure_count);
    }
    valid = valid && is_drawable(&self, error);
    describe(&self);
    names_free(&self.series);
    names_free(&self.categories);
    if (valid)
        return self.figure;
    json_decref(self.figure);
    return NULL;
}

json_t *figure_of_steps(json_t *points, const char *x_label, const char *y_label, double until,
                        const char *ending)
{
    json_t *figure =
        json_pack("{s[{ssso}]s[]}", "series", "name", y_label, "points", points, "categories");
    result_put_text(figure, "kind", figure_kind_name(FIGURE_LINES));
    result_put_text(figure, "x_label", x_label);
    result_put_text(figure, "y_label", y_label);
    result_put_number(figure, "until", until);
    result_put_text(figure, "ending", ending);
    return figure;
}
