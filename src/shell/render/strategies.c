/* The text of the commands that write, compare, verify and find strategies. */
#include <string.h>

#include "entente/solve/logic.h"
#include "information.h"
#include "render.h"

enum { CASES_SHOWN = 40, OPENINGS_SHOWN = 12, REASONS_SHOWN = 4 };

void render_spec(FILE *out, const json_t *result)
{
    if (result_has(result, "text"))
        render_text(out, result);
    else if (result_has(result, "name"))
        render_field(out, "`verify ", result, "name", "` checks it.\n");
    else if (json_array_size(json_object_get(result, "strategies")) > 0)
        render_field(out, "Strategies: ", result, "strategies", "\n");
    else
        fputs("There are no strategies yet; `help spec` shows how to write one.\n", out);
}

void render_commit(FILE *out, const json_t *result)
{
    if (json_array_size(json_object_get(result, "committed")) > 0)
        render_field(out, "Committed to ", result, "committed", ", until `commit reset`.\n");
    else
        fputs("Every agent is free.\n", out);
}

void render_comparison(FILE *out, const json_t *result)
{
    const bool of_overlap = text_equal(result_get_text(result, "command"), "disjoint");
    const json_t *reasons = json_object_get(result, "reasons");
    if (!render_status(out, result))
        return;
    if (!reasons) {
        render_field(out,
                     of_overlap ? "Disjoint: no two apply together in any of the "
                                : "Equivalent: they permit the same actions in all ",
                     result, "states", " states that can be reached.\n");
        return;
    }
    fputs(of_overlap ? "Not disjoint. After this play, " : "Not equivalent. After this play, ",
          out);
    for (size_t i = 0; i < json_array_size(reasons) && i < REASONS_SHOWN; i++)
        fprintf(out, "%s%s",
                i == 0       ? ""
                : of_overlap ? " and "
                             : ", ",
                json_string_value(json_array_get(reasons, i)));
    fprintf(out, "%s%s:\n", json_array_size(reasons) > REASONS_SHOWN ? " and more" : "",
            of_overlap ? " apply" : "");
    render_steps(out, json_object_get(result, "counterexample"), 0);
}

static void render_cases(FILE *out, const json_t *result)
{
    const json_t *cases = json_object_get(result, "cases");
    for (size_t i = 0; i < json_array_size(cases) && i < CASES_SHOWN; i++) {
        fprintf(out, "  %s  ",
                result_get_flag(json_array_get(cases, i), "holds") ? "holds" : "fails");
        write_values(out, json_object_get(json_array_get(cases, i), "parameters"));
        fputc('\n', out);
    }
    if (json_array_size(cases) > CASES_SHOWN)
        fputs("  and more; `export result FILE.json` has them all\n", out);
    fprintf(out, "It holds in %.0f of %zu case%s. ",
            result_get_number(result, "checked") - result_get_number(result, "failed"),
            json_array_size(cases), text_plural((long)json_array_size(cases)));
    fprintf(out, "O%s.\n", result_get_text(result, "scope") + 1);
    if (!result_has(result, "counterexample"))
        return;
    fputs("With ", out);
    write_values(out, json_object_get(result, "parameters"));
    fputs(", this play keeps to the strategy:\n", out);
}

void render_verify(FILE *out, const json_t *result)
{
    const json_t *legs = json_object_get(result, "counterexample");
    if (result_has(result, "cases")) {
        render_cases(out, result);
    } else if (result_has(result, "holds")) {
        render_field(out,
                     result_get_flag(result, "holds") ? "It holds: however " : "It fails: ", result,
                     "coalition", "");
        fprintf(out,
                result_get_flag(result, "holds")
                    ? " keep%s to the strategy, %s is sure (%s state%s).\n"
                    : " can keep%.0s to the strategy and miss %s (%s state%s).\n",
                json_array_size(json_object_get(result, "coalition")) == 1 ? "s" : "",
                result_get_text(result, "formula"), result_get_text(result, "states"),
                text_equal(result_get_text(result, "states"), "1") ? "" : "s");
    }
    if (result_has(result, "committed"))
        render_field(out, "That is within the commitment to ", result, "committed", ".\n");
    for (size_t i = 0; i < json_array_size(legs); i++) {
        if (i > 0)
            fprintf(out, "There, %s\n", result_get_text(json_array_get(legs, i), "claim"));
        render_steps(out, json_array_get(legs, i), 0);
    }
    render_status(out, result);
    render_information(out, result);
}

static void render_opening(FILE *out, const json_t *opening)
{
    for (size_t i = 0; i < json_array_size(opening) && i < OPENINGS_SHOWN; i++) {
        const char *move = json_string_value(json_array_get(opening, i));
        fprintf(out, "%s%s",
                i == 0              ? " It can open with "
                : strchr(move, '=') ? ", or "
                                    : " or ",
                move);
    }
    if (json_array_size(opening) > OPENINGS_SHOWN)
        fprintf(out, ", or in %zu more ways", json_array_size(opening) - OPENINGS_SHOWN);
    fputs(json_array_size(opening) ? ".\n" : "\n", out);
}

static void render_synthesis(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    render_field(out, "", result, "coalition",
                 result_get_flag(result, "holds") ? " can force " : " cannot force ");
    fprintf(out, "%s.", result_get_text(result, "goal"));
    render_opening(out, json_object_get(result, "opening"));
    if (result_has(result, "no_machine"))
        render_field(out, "There is no machine: ", result, "no_machine", ".\n");
    if (!result_has(result, "name"))
        return;
    const bool is_short = render_strategy_size(out, result);
    if (result_get_number(result, "play_cost") > 0)
        render_field(out, ", whose plays cost at most ", result, "play_cost", "");
    render_field(out, "; `show ", result, "name", "` prints it.\n");
    if (result_has(result, "no_cost"))
        render_field(out, "It need not be the cheapest: ", result, "no_cost", ".\n");
    if (result_has(result, "no_spec"))
        render_field(out, "There are no guarded rules: ", result, "no_spec", ".\n");
    else if (is_short)
        fputs(result_get_text(result, "specification"), out);
    else if (result_has(result, "spec"))
        render_field(out, "`spec ", result, "spec", "` prints it as guarded rules.\n");
}

void render_synthesize(FILE *out, const json_t *result)
{
    render_synthesis(out, result);
    render_information(out, result);
}
