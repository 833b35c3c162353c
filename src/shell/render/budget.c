/* The text, the rows and the figure of `block budget=`. */
#include <math.h>

#include "entente/experiment/figure.h"
#include "render.h"

enum { STEPS_SHOWN = 40, NAMES_IN_A_ROW = 12, PLOT_WIDTH = 60, PLOT_ROWS = 9 };

json_t *block_rows(const json_t *result)
{
    const json_t *curve = json_object_get(result, "curve");
    return json_array_size(curve) > 0 ? json_deep_copy(curve) : ranking_rows(result);
}

/* A budget far beyond the last step would leave no room for the steps. */
json_t *budget_figure(const json_t *result)
{
    const json_t *curve = json_object_get(result, "curve");
    if (!result_has(json_array_get(curve, 0), "attack_cost"))
        return json_null();
    json_t *points = json_array();
    for (size_t i = 0; result_has(json_array_get(curve, i), "attack_cost"); i++)
        json_array_append_new(
            points, json_pack("{sOsO}", "x", json_object_get(json_array_get(curve, i), "cost"), "y",
                              json_object_get(json_array_get(curve, i), "attack_cost")));
    const bool blocks = json_array_size(points) < json_array_size(curve);
    const double last = result_get_number(result, "cost");
    const double until =
        blocks ? last : fmin(result_get_number(result, "budget"), last > 0 ? 4 * last : INFINITY);
    return figure_of_steps(points, "budget", "cost of the cheapest attack", until,
                           blocks ? "no attack is left" : NULL);
}

static int widest(const json_t *curve, const char *field, int width)
{
    for (size_t i = 0; i < json_array_size(curve); i++) {
        char *text = result_format_value(json_object_get(json_array_get(curve, i), field));
        width = text_width(text) > width ? text_width(text) : width;
        free(text);
    }
    return width;
}

static void render_fix(FILE *out, const json_t *members)
{
    text_list texts = result_to_texts(members);
    struct names names = {0};
    for (int i = 0; i < texts.count; i++)
        names_intern(&names, texts.items[i]);
    struct set *all = set_new_full(names_count(&names));
    names_write_set(out, &names, all, NAMES_IN_A_ROW);
    free(all);
    names_free(&names);
    text_list_clear(&texts);
}

static void render_curve(FILE *out, const json_t *curve)
{
    const int widths[] = {widest(curve, "cost", 5), widest(curve, "attack_cost", 6)};
    fprintf(out, "%*s  %*s  Fix\n", widths[0], "Price", widths[1], "Attack");
    for (size_t i = 0; i < json_array_size(curve) && i < STEPS_SHOWN; i++) {
        const json_t *step = json_array_get(curve, i);
        char *price = result_format_value(json_object_get(step, "cost"));
        char *attack = result_format_value(json_object_get(step, "attack_cost"));
        fprintf(out, "%*s  %*s  ", widths[0], price, widths[1], attack);
        render_fix(out, json_object_get(step, "coalition"));
        fputs(result_get_flag(step, "proven") ? "\n" : " (not proven)\n", out);
        free(price);
        free(attack);
    }
    if (json_array_size(curve) > STEPS_SHOWN)
        fprintf(out, "and %zu more; `export result` has them all\n",
                json_array_size(curve) - STEPS_SHOWN);
}

int render_figure_rows(const json_t *result)
{
    if (json_array_size(json_object_get(result, "curve")) < 2 || !result_has(result, "figure"))
        return 0;
    return figure_height(json_object_get(result, "figure"), PLOT_ROWS);
}

void render_figure(FILE *out, const json_t *result)
{
    const int rows = render_figure_rows(result);
    if (rows == 0)
        return;
    struct canvas canvas = canvas_new(PLOT_WIDTH, rows);
    figure_draw(canvas_area(&canvas), json_object_get(result, "figure"));
    canvas_write(out, &canvas);
    canvas_free(&canvas);
}

static void render_answer(FILE *out, const json_t *result)
{
    const bool proven = !result_has(result, "proven_below");
    if (!result_has(result, "coalition")) {
        render_field(out, "No fix within ", result, "budget",
                     proven ? " is allowed.\n" : " has been found so far.\n");
    } else if (json_array_size(json_object_get(result, "coalition")) == 0) {
        render_field(out, "No fix within ", result, "budget",
                     proven ? " makes the attack dearer.\n" : " has helped so far.\n");
    } else {
        render_field(out, proven ? "Best fix within " : "Best fix so far within ", result, "budget",
                     ": ");
        render_field(out, "", result, "coalition", ", for ");
        render_field(out, "", result, "cost", ".\n");
    }
    if (!result_has(result, "attack")) {
        fputs("No attack is left.\n", out);
        return;
    }
    render_field(out, "Cheapest attack left: ", result, "attack", ", at cost ");
    render_field(out, "", result, "attack_cost", ".\n");
    if (result_has(result, "attack_moves"))
        render_field(out, "It takes ", result, "attack_moves", ".\n");
}

void render_budget(FILE *out, const json_t *result)
{
    const json_t *curve = json_object_get(result, "curve");
    const long tried = (long)result_get_number(result, "fixes_tried");
    render_status(out, result);
    render_fixed(out, json_object_get(result, "attackers"));
    if (json_array_size(curve) == 0) {
        fputs("The cheapest attack is not known yet.\n", out);
        return;
    }
    if (json_array_size(curve) == 1 && !result_has(result, "attack")) {
        fputs("Nobody wins as it is, so nothing need be fixed.\n", out);
        return;
    }
    render_answer(out, result);
    if (result_has(result, "proven_below"))
        render_field(out, "Proven only for budgets below ", result, "proven_below", "");
    else
        render_field(out, "Proven for every budget up to ", result, "budget", "");
    fprintf(out, " (%ld fix%s tried).\n", tried, tried == 1 ? "" : "es");
    if (json_array_size(curve) > 1)
        render_curve(out, curve);
    render_figure(out, result);
}
