/* The text of `why` on a circuit: the verdict, and the derivation as an indented tree. */
#include "render.h"

static void render_verdict(FILE *out, const json_t *result)
{
    if (result_get_flag(result, "winning")) {
        render_field(out, "", result, "coalition", " wins");
        if (result_has(result, "part"))
            render_field(out, ", since ", result, "part", " does when it occurs alone");
        fputs(":\n", out);
    } else if (!result_has(result, "missing")) {
        render_field(out, "", result, "coalition",
                     " loses, and so does every coalition. Even with everyone, these fail:\n");
    } else {
        render_field(out, "", result, "coalition", " loses. ");
        render_field(out, "Every winner needs one of ", result, "blockers", ".\n");
        render_field(out, "The cheapest way to win adds ", result, "missing", "");
        render_field(out, ", for ", result, "missing_cost", ":\n");
    }
}

/* What a gate needs of its inputs. */
static void render_rule(FILE *out, const json_t *row)
{
    const double needs = result_get_number(row, "needs");
    const double of = result_get_number(row, "of");
    if (result_has(row, "reaches"))
        fprintf(out, "weighs %.15g, needs %.15g of %.15g", result_get_number(row, "reaches"), needs,
                of);
    else if (of == 0)
        fputs(needs <= 0 ? "always" : "never", out);
    else if (needs == of)
        fputs(of == 1 ? "from" : "all of", out);
    else if (needs == 1)
        fprintf(out, "one of %.0f", of);
    else
        fprintf(out, "%.0f of %.0f", needs, of);
}

static void render_row(FILE *out, const json_t *row, bool can_win)
{
    const bool is_named = result_has(row, "name");
    fprintf(out, "%*s", 2 + 2 * (int)result_get_number(row, "depth"), "");
    if (is_named)
        fprintf(out, "%s%s", result_get_flag(row, "negated") ? "not " : "",
                result_get_text(row, "name"));
    if (result_has(row, "weight"))
        render_field(out, is_named ? " (" : "(", row, "weight", ")");
    if (result_has(row, "label"))
        fprintf(out, " [%s]", result_get_text(row, "label"));
    if (result_has(row, "needs")) {
        fputs(is_named ? ": " : "", out);
        render_rule(out, row);
    }
    if (result_has(row, "see"))
        fprintf(out, "%s (see %s)", is_named ? "" : "a gate", result_get_text(row, "see"));
    if (can_win && result_get_flag(row, "agent") && !result_get_flag(row, "holds"))
        fputs("  <- missing", out);
    fputc('\n', out);
}

void render_derivation(FILE *out, const json_t *result)
{
    render_verdict(out, result);
    const json_t *rows = json_object_get(result, "derivation");
    for (size_t i = 0; i < json_array_size(rows); i++)
        render_row(out, json_array_get(rows, i), result_has(result, "missing"));
}
