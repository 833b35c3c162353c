/* The text of `check`, `seek` and `knowledge`. */
#include "render.h"

void render_check(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    render_field(out, "", result, "coalition",
                 result_get_flag(result, "winning") ? " wins.\n" : " loses.\n");
    if (json_array_size(json_object_get(result, "barricade")) > 0)
        render_field(out, "Every winner needs one of ", result, "barricade", ".\n");
}

void render_bounds(FILE *out, const json_t *result)
{
    const long checks = (long)result_get_number(result, "checks");
    const bool proven =
        json_equal(json_object_get(result, "cost"), json_object_get(result, "lower_bound"));
    if (result_has(result, "cost"))
        render_field(out, "Cost ", result, "cost", "");
    else
        fputs("No winner found so far", out);
    if (result_has(result, "play_cost"))
        render_field(out, " (of which the play ", result, "play_cost", ")");
    render_field(out, ", lower bound ", result, "lower_bound", "");
    if (result_has(result, "cost"))
        fputs(proven                                                  ? ": proven"
              : text_equal(result_get_text(result, "status"), "done") ? ": within the gap"
                                                                      : ": not proven",
              out);
    fprintf(out, " (%ld check%s).\n", checks, text_plural(checks));
}

void render_seek(FILE *out, const json_t *result)
{
    const bool done = render_status(out, result);
    const bool proven =
        json_equal(json_object_get(result, "cost"), json_object_get(result, "lower_bound"));
    if (result_has(result, "coalition"))
        render_field(out,
                     !done    ? "Best so far: "
                     : proven ? "Cheapest winning coalition: "
                              : "Winning coalition: ",
                     result, "coalition", "\n");
    if (result_has(result, "coalition") || !done)
        render_bounds(out, result);
    else if (result_get_flag(result, "constrained"))
        fputs("No coalition that is allowed wins.\n", out);
    else
        fputs("No coalition wins, not even everyone together.\n", out);
}

void render_knowledge(FILE *out, const json_t *result)
{
    if (render_status(out, result)) {
        render_field(out, "Coalitions: ", result, "winning_count", " known to win, ");
        render_field(out, "", result, "losing_count", " known to lose, ");
        render_field(out, "", result, "unknown_count", " unknown.\n");
    } else {
        render_field(out, "Known winners: ", result, "winners", "; ");
        render_field(out, "cores: ", result, "cores", ".\n");
    }
}
