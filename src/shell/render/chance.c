/* The text of values, of the curve of their costs, and of plays whose outcomes are drawn. */
#include "chance.h"

#include <math.h>

#include "entente/experiment/figure.h"
#include "information.h"

enum { MOVES_SHOWN = 30, CHOICES_SHOWN = 30, AGENTS_SHOWN = 20 };

static void write_number(FILE *out, const json_t *number)
{
    if (json_is_number(number))
        fprintf(out, "%.9g", json_number_value(number));
    else
        fputs("infinity", out);
}

/* Whether the bounds agree in all the digits that are shown. */
static bool is_tight(const json_t *result)
{
    const json_t *lower = json_object_get(result, "lower_bound");
    const json_t *upper = json_object_get(result, "upper_bound");
    return json_equal(lower, upper) ||
           (json_is_number(upper) &&
            json_number_value(upper) - json_number_value(lower) < 1e-10 * json_number_value(upper));
}

static void write_bounds(FILE *out, const json_t *result)
{
    fputs("from ", out);
    write_number(out, json_object_get(result, "lower_bound"));
    fputs(" to ", out);
    write_number(out, json_object_get(result, "upper_bound"));
}

static void write_quantity(FILE *out, const json_t *result)
{
    if (result_has(result, "reward"))
        render_field(out, "expected ", result, "reward", "");
    else
        fputs("probability", out);
}

static void write_value(FILE *out, const json_t *result)
{
    const bool minimizes = result_get_flag(result, "minimize");
    if (result_get_flag(result, "chain")) {
        fputs("The ", out);
        write_quantity(out, result);
        fputs(" is ", out);
    } else if (json_array_size(json_object_get(result, "coalition")) == 0) {
        fputs("Whatever the agents do, the ", out);
        write_quantity(out, result);
        fputs(minimizes ? " is at most " : " is at least ", out);
    } else {
        render_field(out, "", result, "coalition",
                     minimizes ? " can hold the " : " can raise the ");
        write_quantity(out, result);
        fputs(" to ", out);
    }
    write_number(out, json_object_get(result, "value"));
    fputs(".\n", out);
}

void render_value(FILE *out, const json_t *result)
{
    const bool is_done = render_status(out, result);
    if (is_done)
        write_value(out, result);
    if (!is_done || !is_tight(result)) {
        fputs("The proven bounds are ", out);
        write_bounds(out, result);
        fputs(".\n", out);
    }
    if (result_has(result, "no_machine")) {
        render_field(out, "There is no machine: ", result, "no_machine", ".\n");
    } else if (result_has(result, "rules")) {
        render_strategy_size(out, result);
        render_field(out, "; `show ", result, "name", "` prints it.\n");
    }
    render_information(out, result);
}

void render_side(FILE *out, const json_t *result)
{
    if (!result_has(result, "side"))
        return;
    fprintf(out, "The value is %s %.15g", result_get_text(result, "side"),
            result_get_number(result, "threshold"));
    const bool is_on = text_equal(result_get_text(result, "side"), "exactly");
    if (!is_on && is_tight(result)) {
        fputs(": it is ", out);
        write_number(out, json_object_get(result, "lower_bound"));
    } else if (!is_on) {
        fputs(": it lies ", out);
        write_bounds(out, result);
    }
    fputs(".\n", out);
}

void render_properties(FILE *out, const json_t *result)
{
    const json_t *rows = json_object_get(result, "properties");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const json_t *verdict = json_object_get(row, "verdict");
        struct text_builder builder;
        FILE *cell = text_begin(&builder);
        if (result_has(row, "refusal"))
            fputs("refused", cell);
        else if (json_is_boolean(verdict))
            fputs(json_is_true(verdict) ? "holds" : "fails", cell);
        else
            write_number(cell, verdict);
        char *shown = text_end(&builder);
        fprintf(out, "%4zu %-12s %s\n", i + 1, shown, result_get_text(row, "formula"));
        free(shown);
        if (result_has(row, "refusal"))
            render_field(out, "     (", row, "refusal", ")\n");
    }
    if (!rows && !result_has(result, "threshold")) {
        render_value(out, result);
    } else if (render_status(out, result) && !rows) {
        fputs(result_get_flag(result, "holds") ? "It holds. " : "It fails. ", out);
        render_side(out, result);
        render_information(out, result);
    }
}

void render_draws(FILE *out, const json_t *moves, size_t first)
{
    const size_t count = json_array_size(moves);
    if (count > first + MOVES_SHOWN) {
        fprintf(out, "     (%zu more moves)\n", count - first - MOVES_SHOWN);
        first = count - MOVES_SHOWN;
    }
    for (size_t i = first; i < count; i++) {
        const json_t *move = json_array_get(moves, i);
        fprintf(out, "%4zu ", i + 1);
        if (result_has(move, "agent"))
            render_field(out, "", move, "agent", ": ");
        fprintf(out, "%s -> %s", result_get_text(move, "move"), result_get_text(move, "outcome"));
        if (result_get_number(move, "chance") < 1)
            fprintf(out, " (chance %.9g)", result_get_number(move, "chance"));
        fputc('\n', out);
    }
}

static void render_variations(FILE *out, const json_t *result, const char *field, const char *word)
{
    const char *agent = NULL;
    json_t *value = NULL;
    int count = 0;
    json_object_foreach(json_object_get(result, field), agent, value)
        if (count++ < AGENTS_SHOWN)
            fprintf(out, "%s %s it is %.9g.\n", word, agent, json_number_value(value));
    if (count > AGENTS_SHOWN)
        fprintf(out, "`export result` has %d more.\n", count - AGENTS_SHOWN);
}

static void render_ending_by_chance(FILE *out, const json_t *result)
{
    const char *state = result_get_text(result, "state");
    if (!text_equal(state, "going"))
        fprintf(out, "The play is %s.\n", state);
}

void render_why_by_chance(FILE *out, const json_t *result)
{
    render_field(out, "", result, "coalition",
                 result_get_flag(result, "winning") ? " wins: " : " loses: ");
    fprintf(out, "its value is %.9g, and the goal is %s.\n", result_get_number(result, "value"),
            result_get_text(result, "formula"));
    render_variations(out, result, "without", "Without");
    render_variations(out, result, "with", "With");
    if (json_array_size(json_object_get(result, "moves")) > 0) {
        fputs("If both sides do their best, and the likeliest new outcomes come up:\n", out);
        render_draws(out, json_object_get(result, "moves"), 0);
        render_ending_by_chance(out, result);
    }
    render_information(out, result);
}

static void render_choices_by_chance(FILE *out, const json_t *result)
{
    const json_t *choices = json_object_get(result, "choices");
    if (result_has(result, "picking"))
        render_field(out, "Pick the ", result, "picking", ":\n");
    else if (json_array_size(choices) > 0)
        render_field(out, "", result, "mover", " moves:\n");
    for (size_t i = 0; i < json_array_size(choices) && i < CHOICES_SHOWN; i++) {
        const json_t *choice = json_array_get(choices, i);
        fprintf(out, "%4zu %s", i + 1, result_get_text(choice, "move"));
        if (result_has(choice, "chance"))
            fprintf(out, "  chance %.6g", result_get_number(choice, "chance"));
        if (result_has(choice, "value"))
            fprintf(out, "  value %.6g", result_get_number(choice, "value"));
        fputc('\n', out);
    }
    if (json_array_size(choices) > CHOICES_SHOWN)
        fprintf(out, "     and %zu more\n", json_array_size(choices) - CHOICES_SHOWN);
}

void render_play_by_chance(FILE *out, const json_t *result)
{
    render_draws(out, json_object_get(result, "moves"),
                 (size_t)result_get_number(result, "earlier"));
    if (result_get_flag(result, "machine_stuck"))
        fputs("The machine has no move here.\n", out);
    render_ending_by_chance(out, result);
    render_choices_by_chance(out, result);
}

json_t *curve_figure(const json_t *result)
{
    const json_t *curve = json_object_get(result, "curve");
    const size_t count = json_array_size(curve);
    if (count == 0)
        return json_null();
    json_t *points = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(
            points, json_pack("{sOsO}", "x", json_object_get(json_array_get(curve, i), "cost"), "y",
                              json_object_get(json_array_get(curve, i), "value")));
    const double last = result_get_number(json_array_get(curve, count - 1), "cost");
    return figure_of_steps(points, "budget", "probability", last + fmax(1, fabs(last) / 8), NULL);
}

json_t *curve_rows(const json_t *result)
{
    return json_deep_copy(json_object_get(result, "curve"));
}

void render_curve(FILE *out, const json_t *result)
{
    const json_t *curve = json_object_get(result, "curve");
    if (json_array_size(curve) > 0)
        fprintf(out, "%10s  %-12s coalition\n", "cost", "probability");
    for (size_t i = 0; i < json_array_size(curve); i++) {
        const json_t *point = json_array_get(curve, i);
        fprintf(out, "%10.15g  %-12.9g ", result_get_number(point, "cost"),
                result_get_number(point, "value"));
        render_field(out, "", point, "coalition", "\n");
    }
    if (render_status(out, result) && json_array_size(curve) == 0)
        fputs("No coalition meets the requirements.\n", out);
    render_information(out, result);
    render_figure(out, result);
}
