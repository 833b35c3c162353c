/* The text of costs, odds, offers and bargains. */
#include "entente/ui/canvas.h"
#include "render.h"

enum { CHANGES_SHOWN = 24, MARGIN = 78 };

/* Writes the first `most` of so many pairs, on as many lines as they need. */
static void render_pairs(FILE *out, const char *title, json_t *costs, double count, double most)
{
    const char *name = NULL;
    const json_t *cost = NULL;
    int shown = 0;
    int column = text_width(title);
    fputs(title, out);
    json_object_foreach(costs, name, cost) {
        if (shown >= most)
            break;
        struct text_builder builder;
        text_write_name(text_begin(&builder), name);
        fputc('=', builder.stream);
        result_write_value(builder.stream, cost);
        char *pair = text_end(&builder);
        const bool wraps = shown++ > 0 && column + 1 + text_width(pair) > MARGIN;
        fprintf(out, wraps ? "\n  %s" : " %s", pair);
        column = (wraps ? 2 : column + 1) + text_width(pair);
        free(pair);
    }
    if (shown < count)
        fprintf(out, "\n  and %.0f more", count - shown);
    fputc('\n', out);
}

static void render_table(FILE *out, const char *title, json_t *costs, double count)
{
    render_pairs(out, title, costs, count, count);
}

/* Returns whether anything in that table has changed. */
static bool render_changes(FILE *out, const char *title, const json_t *result, const char *table)
{
    const json_t *changes = json_object_get(json_object_get(result, "changes"), table);
    const double count = result_get_number(changes, "count");
    if (count > 0)
        render_pairs(out, title, json_object_get(changes, "values"), count, CHANGES_SHOWN);
    return count > 0;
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
    if (result_has(result, "changes") &&
        !text_equal(result_get_text(result, "changed"), "formula")) {
        bool has_changed = render_changes(out, "Hiring:", result, "hire");
        has_changed |= render_changes(out, "Actions:", result, "actions");
        has_changed |= render_changes(out, "Blocking:", result, "block");
        fputs(has_changed ? "" : "No cost has changed.\n", out);
        return;
    }
    if (result_has(result, "changes")) {
        render_field(out, "Hiring: ", result, "formula", "\n");
        return;
    }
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
    if (result_has(result, "changes")) {
        if (!render_changes(out, "Odds:", result, "odds"))
            fputs("No odds have changed.\n", out);
        return;
    }
    json_t *odds = json_object_get(result, "odds");
    const json_t *lacking = json_object_get(result, "lacking");
    if (json_object_size(odds) == 0) {
        fputs("No agent has odds yet.\n", out);
        return;
    }
    render_table(out, "Odds:", odds, (double)json_object_size(odds));
    if (json_array_size(lacking) > 0)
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
