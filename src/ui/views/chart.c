/* The frame of a plot, and the course of a run within one. */
#include "chart.h"

#include <assert.h>
#include <math.h>
#include <sys/param.h>

enum { SAMPLES_PER_COLUMN = 2, LEAST_WIDTH = 24, LEAST_HEIGHT = 3, MOST_COURSES = 2 };

int chart_column(const struct axis *axis, double value, int columns)
{
    return (int)lround(axis_place(axis, value) * (columns - 1));
}

void chart_put_scale(struct area area, int left, int width, const struct axis *axis)
{
    area_rule(area, left, 0, STYLE_FAINT, width);
    for (int i = 0, free_from = 0; i < axis->tick_count; i++) {
        const int x = left + chart_column(axis, axis->ticks[i], width);
        const int size = text_width(axis->labels[i]);
        const int from = MIN(x - size / 2, area.width - size);
        area_join(area, x, 0, STYLE_FAINT, JOIN_DOWN);
        if (from >= free_from)
            free_from = area_put(area, from, 1, STYLE_PLAIN, axis->labels[i]) + 1;
    }
}

struct chart chart_frame(struct area area, const struct axis *x, const struct axis *y)
{
    int left = 0;
    for (int i = 0; i < y->tick_count; i++)
        left = MAX(left, text_width(y->labels[i]) + 2);
    const int rows = area.height - CHART_SCALE_ROWS;
    const struct chart chart = {
        .plot = area_part(area, left, 0, area.width - left - 2, rows), .x = *x, .y = *y};
    area_post(area, left - 1, 0, STYLE_FAINT, rows);
    area_join(area, left - 1, rows, STYLE_FAINT, JOIN_UP | JOIN_RIGHT);
    for (int i = 0; i < y->tick_count; i++) {
        const int row = (int)chart_spot(&chart, x->least, y->ticks[i]).y;
        area_print(area, 0, row, STYLE_PLAIN, "%*s", left - 2, y->labels[i]);
        area_join(area, left - 1, row, STYLE_FAINT, JOIN_LEFT);
    }
    chart_put_scale(area_part(area, 0, rows, area.width, CHART_SCALE_ROWS), left, chart.plot.width,
                    x);
    return chart;
}

struct spot chart_spot(const struct chart *chart, double x, double y)
{
    return (struct spot){.x = 0.5 + axis_place(&chart->x, x) * (chart->plot.width - 1),
                         .y = 0.5 + (1 - axis_place(&chart->y, y)) * (chart->plot.height - 1)};
}

void chart_mark(const struct chart *chart, double x, double y, enum style style, const char *mark)
{
    const struct spot at = chart_spot(chart, x, y);
    area_put(chart->plot, (int)at.x, (int)at.y, style, mark);
}

struct sample {
    double event, values[MOST_COURSES]; /* NAN where the event has none */
};

typedef LIST(struct sample) sample_list;

/* Evenly spread events, of which the last is the run's position. */
static sample_list take_samples(const struct run *run, const struct course *courses, int count,
                                long most)
{
    sample_list samples = {0};
    const long span = run->position - run->forgotten;
    const long wanted = MIN(span, most);
    for (long i = 0; i < wanted; i++) {
        const long number = run->forgotten + 1 + (wanted > 1 ? i * (span - 1) / (wanted - 1) : 0);
        json_t *event = run_event(run, number);
        struct sample sample = {.event = (double)number};
        for (int j = 0; j < count; j++) {
            const json_t *value = json_object_get(event, courses[j].field);
            sample.values[j] = json_is_number(value) ? json_number_value(value) : NAN;
        }
        LIST_PUSH(samples, sample);
        json_decref(event);
    }
    return samples;
}

static double last_value(const sample_list *samples, int course)
{
    for (int i = samples->count - 1; i >= 0; i--)
        if (!isnan(samples->items[i].values[course]))
            return samples->items[i].values[course];
    return NAN;
}

static void put_course(const struct chart *chart, const sample_list *samples,
                       const struct course *course, int number)
{
    struct spot from = {.x = NAN};
    for (int i = 0; i < samples->count; i++) {
        if (isnan(samples->items[i].values[number]))
            continue;
        const struct spot to =
            chart_spot(chart, samples->items[i].event, samples->items[i].values[number]);
        if (isnan(from.x))
            from = to;
        const struct spot corner = course->is_stepped ? (struct spot){to.x, from.y} : from;
        area_stroke(chart->plot, from, corner, course->style, course->plain);
        area_stroke(chart->plot, corner, to, course->style, course->plain);
        from = to;
    }
}

/* Beside the plot, each as high as its course ends, or as near to that as the other allows. */
static void put_names(struct area margin, const struct chart *chart, char *const *names,
                      const double *ends, const struct course *courses, int count)
{
    int rows[MOST_COURSES] = {0};
    for (int i = 0; i < count; i++)
        rows[i] = (int)chart_spot(chart, chart->x.least, ends[i]).y;
    if (count > 1 && *names[0] && *names[1] && rows[0] == rows[1]) {
        if (rows[0] > 0)
            rows[0]--;
        else
            rows[1]++;
    }
    for (int i = 0; i < count; i++)
        area_put(margin, 0, rows[i], courses[i].style, names[i]);
}

void chart_run(struct area area, const struct run *run, struct axis y, const char *x_label,
               const struct course *courses, int count)
{
    assert(count <= MOST_COURSES);
    if (area.width < LEAST_WIDTH || area.height < LEAST_HEIGHT) {
        area_put(area, 0, 0, STYLE_FAINT, "There is no room for the chart.");
        return;
    }
    const sample_list samples =
        take_samples(run, courses, count, (long)SAMPLES_PER_COLUMN * area.width);
    char *names[MOST_COURSES] = {0};
    double ends[MOST_COURSES] = {0};
    int margin = text_width(x_label);
    bool is_whole = true;
    for (int course = 0; course < count; course++) {
        for (int i = 0; i < samples.count; i++) {
            const double value = samples.items[i].values[course];
            if (isnan(value) || (y.is_log && value <= 0))
                continue;
            y.least = fmin(y.least, value);
            y.most = fmax(y.most, value);
            is_whole &= value == floor(value);
        }
        ends[course] = last_value(&samples, course);
        names[course] = isnan(ends[course])
                            ? text_copy("")
                            : text_format("%s%s%s %.*g", sign_of("", courses[course].plain),
                                          sign_of("", " "), courses[course].name,
                                          y.is_log                   ? 3
                                          : fabs(ends[course]) < 1e6 ? 6
                                                                     : 12,
                                          ends[course]);
        margin = MAX(margin, text_width(names[course]));
    }
    margin = MIN(margin, area.width / 3);

    const struct axis events = {.least = (double)run->forgotten, .most = (double)run->position};
    const struct axis x = axis_with_ticks(events, area.width / CHART_COLUMNS_PER_TICK, true);
    y = axis_with_ticks(y, (area.height - CHART_SCALE_ROWS) / CHART_ROWS_PER_TICK, is_whole);
    const struct chart chart =
        chart_frame(area_part(area, 0, 0, area.width - margin, area.height), &x, &y);
    const struct area beside = area_part(area, area.width - margin, 0, margin, area.height);
    for (int course = 0; course < count; course++)
        put_course(&chart, &samples, &courses[course], course);
    put_names(beside, &chart, names, ends, courses, count);
    area_put(beside, 0, chart.plot.height, STYLE_FAINT, x_label);
    for (int course = 0; course < count; course++)
        free(names[course]);
    free(samples.items);
}
