/* The text of costs, odds, offers and bargains. */
#include "render.h"

enum { COSTS_SHOWN = 24 };

static void render_table(FILE *out, const char *title, json_t *costs, double count)
{
    const char *name = NULL;
    const json_t *cost = NULL;
    int shown = 0;
    fputs(title, out);
    json_object_foreach(costs, name, cost) {
        if (shown++ == COSTS_SHOWN) {
            fprintf(out, " and %.0f more", count - COSTS_SHOWN);
            break;
        }
        fputc(' ', out);
        text_write_name(out, name);
        fprintf(out, "=%.15g", json_number_value(cost));
    }
    fputc('\n', out);
}

/* Which columns of a file were taken, if it had others. */
static void render_columns(FILE *out, const json_t *result, const char *role, const char *plural)
{
    const json_t *used = json_object_get(result, "used");
    const json_t *ignored = json_object_get(result, "ignored");
    if (json_array_size(ignored) == 0)
        return;
    fprintf(out, "Read names from '%s' and %s from '%s'; ignored", result_get_text(used, "name"),
            plural, result_get_text(used, role));
    for (size_t i = 0; i < json_array_size(ignored); i++)
        fprintf(out, "%s '%s'", i ? "," : "", json_string_value(json_array_get(ignored, i)));
    fputs(".\n", out);
}

static void render_attack_costs(FILE *out, const json_t *result)
{
    json_t *hire = json_object_get(result, "hire");
    if (result_has(result, "formula"))
        render_field(out, "Hiring: ", result, "formula", "\n");
    else
        render_table(out, "Hiring:", hire, result_get_number(result, "priced_agents"));
    if (result_get_number(result, "priced_actions") > 0)
        render_table(out, "Actions:", json_object_get(result, "actions"),
                     result_get_number(result, "priced_actions"));
}

void render_cost(FILE *out, const json_t *result)
{
    render_columns(out, result, "cost", "costs");
    const bool is_for_block = text_equal(result_get_text(result, "changed"), "block");
    if (!is_for_block)
        render_attack_costs(out, result);
    if (result_has(result, "block") && (is_for_block || !result_has(result, "changed")))
        render_table(out, "Blocking:", json_object_get(result, "block"),
                     result_get_number(result, "priced_for_block"));
}

void render_odds(FILE *out, const json_t *result)
{
    render_columns(out, result, "probability", "probabilities");
    json_t *odds = json_object_get(result, "odds");
    const json_t *lacking = json_object_get(result, "lacking");
    if (json_object_size(odds) == 0) {
        fputs("No agent has odds yet.\n", out);
        return;
    }
    render_table(out, "Odds:", odds, (double)json_object_size(odds));
    if (json_array_size(lacking) > COSTS_SHOWN)
        fprintf(out, "None yet for %zu agents.\n", json_array_size(lacking));
    else if (json_array_size(lacking) > 0)
        render_field(out, "None yet for ", result, "lacking", ".\n");
}

void render_offers(FILE *out, const json_t *result)
{
    json_t *offers = json_object_get(result, "offers");
    const char *name = NULL;
    const json_t *terms = NULL;
    if (json_object_size(offers) == 0)
        fputs("There are no offers.\n", out);
    json_object_foreach(offers, name, terms) {
        fputs(name, out);
        render_field(out, result_get_flag(terms, "allows") ? " allows " : " forbids ", terms,
                     "moves", "");
        render_field(out, " for ", terms, "cost", ".\n");
    }
}

void render_bargain(FILE *out, const json_t *result)
{
    const bool done = render_status(out, result);
    if (result_has(result, "offers")) {
        render_field(out, done ? "Cheapest offers with which " : "Best offers so far with which ",
                     result, "coalition", " wins: ");
        render_field(out, "", result, "offers", "\n");
    } else if (done) {
        render_field(out, "", result, "coalition", " loses even with every offer.\n");
        return;
    }
    if (json_array_size(json_object_get(result, "forbidden")) > 0)
        render_field(out, "They forbid ", result, "forbidden", ".\n");
    if (json_array_size(json_object_get(result, "allowed")) > 0)
        render_field(out, "They allow ", result, "allowed", ".\n");
    render_bounds(out, result);
}
