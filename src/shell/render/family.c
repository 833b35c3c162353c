/* The text of `winners` and `power`. */
#include <math.h>
#include <string.h>

#include "entente/ui/canvas.h"
#include "render.h"

enum { BAR_WIDTH = 16, NAME_WIDTH = 24, MOST_DIGITS = 11 };

void render_fixed(FILE *out, const json_t *result)
{
    if (result_has(result, "demanded"))
        render_field(out, "Always there: ", result, "demanded", ".\n");
    if (result_has(result, "barred"))
        render_field(out, "Barred: ", result, "barred", ".\n");
    if (result_has(result, "other_requirements"))
        fputs("Requirements that tie agents together bear only on which winner is cheapest.\n",
              out);
}

static void render_coalitions(FILE *out, const json_t *list, const json_t *count)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        fputs("  ", out);
        result_write_value(out, json_array_get(list, i));
        fputc('\n', out);
    }
    if (!json_is_string(count) ||
        strtod(json_string_value(count), NULL) > (double)json_array_size(list))
        fputs("  and more; limit= lists them\n", out);
}

void render_winners(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    const bool blocking = result_get_flag(result, "blocking");
    render_fixed(out, blocking ? json_object_get(result, "attackers") : result);
    render_field(out, blocking ? "Blocks: " : "Winning coalitions: ", result, "winning_count",
                 ". ");
    render_field(out, blocking ? "Maximal sets that fail: " : "Maximal losers: ", result,
                 "maximal_losing_count", ". ");
    render_field(out, blocking ? "Minimal blocks: " : "Minimal winners: ", result,
                 "minimal_winning_count", ".\n");
    if (text_equal(result_get_text(result, "winning_count"), "0"))
        return;
    render_coalitions(out, json_object_get(result, "minimal"),
                      json_object_get(result, "minimal_winning_count"));
    render_field(out, blocking ? "In every block: " : "In every winner: ", result, "essential",
                 ". ");
    render_field(out, "In no minimal one: ", result, "dummies", ".\n");
    if (!result_has(result, "cost")) {
        fprintf(out, "No %s meets the requirements.\n", blocking ? "block" : "winner");
        return;
    }
    render_field(out, "Cheapest, at cost ", result, "cost", ": ");
    if (result_has(result, "cheapest_count"))
        render_field(out, "", result, "cheapest_count", ".");
    fputc('\n', out);
    render_coalitions(out, json_object_get(result, "cheapest"),
                      json_object_get(result, "cheapest_count"));
}

static void render_swings(FILE *out, const char *swings)
{
    if (strlen(swings) <= MOST_DIGITS) {
        fprintf(out, "%*s", MOST_DIGITS, swings);
        return;
    }
    /* Such a count may be too large for a double. */
    char *rounded = text_format("%c.%.4se%zu", *swings, swings + 1, strlen(swings) - 1);
    fprintf(out, "%*s", MOST_DIGITS, rounded);
    free(rounded);
}

static void render_index(FILE *out, double index)
{
    fprintf(out, index > 0 && index < 0.00005 ? " %8.1e" : " %8.4f", index);
}

/* A name too long for its column comes last, so that the numbers stay in line. */
void render_power(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    render_fixed(out, result);
    json_t *banzhaf = json_object_get(result, "banzhaf");
    const char *agent = NULL;
    const json_t *index = NULL;
    int width = 0;
    double most = 0;
    json_object_foreach(banzhaf, agent, index) {
        width = text_width(agent) > width ? text_width(agent) : width;
        most = fmax(most, json_number_value(index));
    }
    const bool names_lead = width <= NAME_WIDTH;
    fprintf(out, "%*s %8s %8s %8s %*s\n", names_lead ? width : 0, "", "Banzhaf", "Shapley",
            "Absolute", MOST_DIGITS, "Swings");
    json_object_foreach(banzhaf, agent, index) {
        if (names_lead)
            fprintf(out, "%s%*s", agent, width - text_width(agent), "");
        render_index(out, json_number_value(index));
        render_index(out, result_get_number(json_object_get(result, "shapley"), agent));
        render_index(out, result_get_number(json_object_get(result, "absolute_banzhaf"), agent));
        fputc(' ', out);
        render_swings(out, result_get_text(json_object_get(result, "swings"), agent));
        const int bar =
            most > 0 ? (int)ceil(json_number_value(index) / most * BAR_WIDTH - 1e-9) : 0;
        if (!names_lead)
            fprintf(out, "  %s", agent);
        else if (bar > 0)
            fprintf(out, " %.*s", bar, "################");
        fputc('\n', out);
    }
    if (most == 0)
        fputs("Nobody has any power: either all coalitions win, or none does.\n", out);
}

json_t *power_rows(const json_t *result)
{
    static const char *const fields[] = {"banzhaf", "shapley", "absolute_banzhaf", "swings"};
    json_t *rows = json_array();
    const char *agent = NULL;
    const json_t *unused = NULL;
    json_object_foreach(json_object_get(result, "banzhaf"), agent, unused) {
        json_t *row = json_pack("{ss}", "agent", agent);
        for (int i = 0; i < COUNT_OF(fields); i++)
            json_object_set(row, fields[i],
                            json_object_get(json_object_get(result, fields[i]), agent));
        json_array_append_new(rows, row);
    }
    return rows;
}
