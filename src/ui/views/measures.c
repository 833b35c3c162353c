/* Results that measure each agent, as a table with a bar for each; and the figure of a result. */
#include <assert.h>
#include <math.h>

#include "entente/ui/figure.h"
#include "views.h"

enum { WIDEST_NAME = 60, LEAST_BAR = 6, WIDEST_BAR = 40, GUTTER = 3 };

/* The agents are in the order of the column that the bars show. */
struct column {
    const char *field, *heading;
    int width;
    bool is_share, has_bar;
};

struct measures {
    const json_t *result;
    const struct column *columns;
    int column_count;
    const struct column *barred;
    int name_width, number_width, bar_width;
    double most;
};

/* A count is a decimal text, which may be beyond any double. */
static int put_count(struct area area, int x, int y, int width, const char *digits)
{
    if (text_width(digits) <= width)
        return area_print(area, x, y, STYLE_PLAIN, " %*s", width, digits);
    return area_print(area, x, y, STYLE_PLAIN, " %*.2Le", width, strtold(digits, NULL));
}

/* Without an agent, the headings. */
static void put_row(struct area area, int x, int y, const struct measures *self, const char *agent)
{
    area_put(area_part(area, x, y, self->name_width, 1), 0, 0, STYLE_PLAIN, agent ? agent : "");
    x += self->name_width;
    for (const struct column *column = self->columns; column < self->columns + self->column_count;
         column++) {
        const json_t *value =
            json_object_get(json_object_get(self->result, column->field), agent ? agent : "");
        const double number = json_number_value(value);
        if (!result_has(self->result, column->field))
            continue;
        if (!agent)
            x = area_print(area, x, y, column->has_bar ? STYLE_ACCENT : STYLE_FAINT, " %*s",
                           column->width, column->heading);
        else if (json_is_string(value))
            x = put_count(area, x, y, column->width, json_string_value(value));
        else if (!json_is_number(value))
            x = area_print(area, x, y, STYLE_FAINT, " %*s", column->width, "none");
        else if (column->is_share && (number == 0 || number >= 1e-4))
            x = area_print(area, x, y, STYLE_PLAIN, " %*.4f", column->width, number);
        else
            x = area_print(area, x, y, STYLE_PLAIN, " %*.*g", column->width,
                           column->is_share ? 2 : 4, number);
    }
    if (agent && self->most > 0)
        area_bar(
            area, x + 1, y, STYLE_ACCENT,
            fabs(result_get_number(json_object_get(self->result, self->barred->field), agent)) /
                self->most * self->bar_width);
}

static int put_fixed(struct area area, const json_t *result)
{
    int x = 0;
    if (result_has(result, "demanded"))
        x = put_value(area, area_put(area, x, 0, STYLE_PLAIN, "Always there: "), 0, STYLE_STRONG,
                      json_object_get(result, "demanded")) +
            2;
    if (result_has(result, "barred"))
        x = put_value(area, area_put(area, x, 0, STYLE_PLAIN, "Barred: "), 0, STYLE_STRONG,
                      json_object_get(result, "barred"));
    return x > 0;
}

/* Agents that are too many for the height go on in a second table beside the first, and so on. */
static void put_measures(struct area area, const struct scene *scene, struct measures self)
{
    area = rows_from(area, put_fixed(area, self.result));
    for (int i = 0; i < self.column_count; i++) {
        self.barred = self.columns[i].has_bar ? &self.columns[i] : self.barred;
        self.number_width +=
            result_has(self.result, self.columns[i].field) ? self.columns[i].width + 1 : 0;
    }
    assert(self.barred);
    json_t *values = json_object_get(self.result, self.barred->field);
    const char *agent = NULL;
    const json_t *value = NULL;
    json_object_foreach(values, agent, value) {
        self.name_width = MAX(self.name_width, text_width(agent));
        self.most = fmax(self.most, fabs(json_number_value(value)));
    }
    self.name_width =
        MIN(self.name_width,
            MIN(WIDEST_NAME, MAX(LEAST_BAR, area.width - self.number_width - LEAST_BAR - 1)));

    const int count = (int)json_object_size(values);
    const int least = self.name_width + self.number_width + 1 + LEAST_BAR + GUTTER;
    const int tables =
        MAX(1, MIN((area.width + GUTTER) / least, (count - 1) / MAX(1, area.height - 1) + 1));
    const int pitch = (area.width + GUTTER) / tables;
    const int rows = (count + tables - 1) / tables;
    self.bar_width = MIN(WIDEST_BAR, pitch - least + LEAST_BAR);
    const struct window window = window_open(rows_from(area, 1), scene->viewport, rows, 0);
    for (int table = 0; table < tables; table++)
        put_row(area_scrolled(area, scene->viewport->left, 0, window.area.width, 1), table * pitch,
                0, &self, NULL);
    int place = 0;
    json_object_foreach(values, agent, value) {
        if (place % rows >= window.first && place % rows < window.end)
            put_row(window.area, place / rows * pitch, place % rows, &self, agent);
        place++;
    }
}

void draw_power(struct area area, const struct scene *scene)
{
    static const struct column columns[] = {
        {.field = "banzhaf", .heading = "Banzhaf", .width = 8, .is_share = true, .has_bar = true},
        {.field = "shapley", .heading = "Shapley", .width = 8, .is_share = true},
        {.field = "absolute_banzhaf", .heading = "Absolute", .width = 8, .is_share = true},
        {.field = "swings", .heading = "Swings", .width = 10},
    };
    put_measures(area, scene,
                 (struct measures){.result = scene->result,
                                   .columns = columns,
                                   .column_count = COUNT_OF(columns)});
}

void draw_importance(struct area area, const struct scene *scene)
{
    static const struct column columns[] = {
        {.field = "odds", .heading = "Odds", .width = 9},
        {.field = "importance", .heading = "Birnbaum", .width = 10, .has_bar = true},
        {.field = "criticality", .heading = "Criticality", .width = 11},
        {.field = "fussell_vesely", .heading = "Fussell-Vesely", .width = 14},
    };
    const double complement = result_get_number(scene->result, "complement");
    const bool is_near_one = complement > 0 && complement < 1e-4;
    area_print(area, area_put(area, 0, 0, STYLE_PLAIN, "The goal is met with probability "), 0,
               STYLE_STRONG, "%s%.6g", is_near_one ? "1 - " : "",
               is_near_one ? complement : result_get_number(scene->result, "probability"));
    put_measures(rows_from(area, 1), scene,
                 (struct measures){.result = scene->result,
                                   .columns = columns,
                                   .column_count = COUNT_OF(columns)});
}

void draw_plot(struct area area, const struct scene *scene)
{
    enum { LEAST_PLOT_ROWS = 4, MOST_PLOT_ROWS = 24, LEAST_WIDTH = 60, MOST_WIDTH = 120 };
    const json_t *figure = json_object_get(scene->result, "figure");
    const int spare = area.height - figure_height(figure, 0);
    const int rows = figure_height(figure, MAX(LEAST_PLOT_ROWS, MIN(MOST_PLOT_ROWS, spare)));
    const struct window window = window_open(area, scene->viewport, rows, 0);
    figure_draw(area_part(window.area, 0, 0, MAX(LEAST_WIDTH, MIN(MOST_WIDTH, area.width)), rows),
                figure);
}
