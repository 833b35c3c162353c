/* The text of simulations, and of the programs and plans of a Tileworld. */
#include "render.h"

enum { STEPS_SHOWN = 60 };

static void render_outcome(FILE *out, const json_t *result)
{
    const long steps = (long)result_get_number(result, "steps");
    const long left = (long)result_get_number(result, "tiles_left");
    if (left == 0)
        fprintf(out, "The board is clear after %ld step%s", steps, text_plural(steps));
    else
        fprintf(out, "%ld tile%s left after %ld step%s", left, left == 1 ? " is" : "s are", steps,
                text_plural(steps));
    fprintf(out, "; fitness %.6g.\n", result_get_number(result, "fitness"));
    if (result_has(result, "optimum"))
        render_field(out, "The optimum is ", result, "optimum", "");
    else if (json_object_get(result, "optimum"))
        fputs("It cannot be cleared", out);
    if (result_has(result, "performance"))
        fprintf(out, ", and this has %.1f%% of its fitness",
                100 * result_get_number(result, "performance"));
    fputs(json_object_get(result, "optimum") ? ".\n" : "", out);
}

void render_episode(FILE *out, const json_t *result)
{
    render_outcome(out, result);
    render_status(out, result);
}

void render_evolve(FILE *out, const json_t *result)
{
    render_outcome(out, result);
    fprintf(out, "That is the best of %.0f trials, in %.0f generation%s.",
            result_get_number(result, "evaluations"), result_get_number(result, "generations"),
            text_plural((long)result_get_number(result, "generations")));
    if (result_has(result, "name"))
        fprintf(out, " `show %s` prints it, and `simulate program=%s` runs it.",
                result_get_text(result, "name"), result_get_text(result, "name"));
    fputc('\n', out);
    render_status(out, result);
}

static void render_ways(FILE *out, const json_t *result)
{
    const json_t *coalition = json_object_get(result, "coalition");
    const json_t *moves = json_object_get(result, "moves");
    for (size_t agent = 0; json_array_size(moves) > 0 && agent < json_array_size(coalition);
         agent++) {
        fprintf(out, "  %s:", json_string_value(json_array_get(coalition, agent)));
        for (size_t step = 0; step < json_array_size(moves) && step < STEPS_SHOWN; step++)
            fprintf(out, " %s",
                    json_string_value(json_array_get(json_array_get(moves, step), agent)));
        fputs(json_array_size(moves) > STEPS_SHOWN ? " ...\n" : "\n", out);
    }
}

void render_plan(FILE *out, const json_t *result)
{
    const bool done = render_status(out, result);
    const long steps = (long)result_get_number(result, "steps");
    render_field(out, "", result, "coalition", "");
    if (result_has(result, "steps"))
        fprintf(out, " can clear the board in %ld step%s, and ", steps, text_plural(steps));
    else
        fputs(done ? " cannot clear the board.\n" : " has no plan yet, and ", out);
    if (!done)
        render_field(out, "needs at least ", result, "lower_bound", ".\n");
    else if (result_has(result, "steps"))
        fputs("in no fewer.\n", out);
    render_ways(out, result);
}

void render_simulate(FILE *out, const json_t *result)
{
    const long steps = (long)result_get_number(result, "steps");
    if (result_has(result, "fitness")) {
        render_episode(out, result);
        return;
    }
    fprintf(out, "After %ld step%s of %s: coverage %.1f%%, quality %.1f, density %.2f.\n", steps,
            text_plural(steps), result_get_text(result, "strategy"),
            100 * result_get_number(result, "coverage"), result_get_number(result, "quality"),
            result_get_number(result, "density"));
    fprintf(out, "%.0f of %.0f alive, %.0f pixels travelled",
            result_get_number(result, "survivors"),
            result_get_number(result, "survivors") + result_get_number(result, "deaths"),
            result_get_number(result, "distance"));
    if (result_get_number(result, "auctions") > 0)
        render_field(out, ", ", result, "auctions", " auctions");
    fputs(".\n", out);
    render_status(out, result);
}
