/* The text of `why` on a planning problem: a plan, a policy, or the goal that is out of reach. */
#include "render.h"

enum { STEPS_SHOWN = 60 };

static void render_target(FILE *out, const json_t *branch)
{
    if (result_has(branch, "step"))
        render_field(out, "go to ", branch, "step", "\n");
    else
        fputs("the goal is met\n", out);
}

static bool go_on_alike(const json_t *branches)
{
    for (size_t i = 1; i < json_array_size(branches); i++)
        if (!json_equal(json_object_get(json_array_get(branches, 0), "step"),
                        json_object_get(json_array_get(branches, i), "step")))
            return false;
    return true;
}

static void render_steps_of_policy(FILE *out, const json_t *steps)
{
    for (size_t i = 0; i < json_array_size(steps) && i < STEPS_SHOWN; i++) {
        const json_t *step = json_array_get(steps, i);
        const json_t *branches = json_object_get(step, "next");
        fprintf(out, "%4zu %s", i + 1, result_get_text(step, "move"));
        if (go_on_alike(branches)) {
            fputs(", then ", out);
            render_target(out, json_array_get(branches, 0));
            continue;
        }
        fputc('\n', out);
        for (size_t j = 0; j < json_array_size(branches); j++) {
            const json_t *branch = json_array_get(branches, j);
            fprintf(out, "       with %s, ", result_get_text(branch, "outcome"));
            render_target(out, branch);
        }
    }
}

static void render_way(FILE *out, const json_t *result)
{
    const bool branches = result_has(result, "policy");
    const json_t *steps = json_object_get(result, branches ? "policy" : "moves");
    const long within = (long)result_get_number(result, "within");
    render_field(out, "", result, "coalition", " wins");
    if (within == 0)
        fputs(", since the goal holds at the start.\n", out);
    else
        fprintf(out,
                branches ? " whatever the outcomes, within %ld action%s:\n"
                         : " by a plan of %ld action%s:\n",
                within, text_plural(within));
    if (branches)
        render_steps_of_policy(out, steps);
    for (size_t i = 0; !branches && i < json_array_size(steps) && i < STEPS_SHOWN; i++)
        fprintf(out, "%4zu %s\n", i + 1, result_get_text(json_array_get(steps, i), "move"));
    if (json_array_size(steps) > STEPS_SHOWN)
        fprintf(out, "     and %zu more; `export result FILE.%s` has them all\n",
                json_array_size(steps) - STEPS_SHOWN, branches ? "json" : "plan");
    if (!json_equal(json_object_get(result, "used"), json_object_get(result, "coalition")))
        render_field(out, "That needs only ", result, "used", ".\n");
}

void render_why_of_task(FILE *out, const json_t *result)
{
    if (result_get_flag(result, "winning")) {
        render_way(out, result);
        return;
    }
    const bool is_relaxed = text_equal(result_get_text(result, "decided_by"), "relaxation");
    const bool are_several = json_array_size(json_object_get(result, "unreached")) > 1;
    render_field(out, "", result, "coalition", " loses. ");
    if (is_relaxed)
        render_field(out, are_several ? "It can reach none of " : "It cannot reach ", result,
                     "unreached", ".\n");
    else
        render_field(out, "An exhaustive search shows that it cannot make sure of ", result,
                     "unreached", are_several ? " together.\n" : ".\n");
    if (json_array_size(json_object_get(result, "blockers")) > 0)
        render_field(out, "Every winner needs one of ", result, "blockers", ".\n");
    else
        fputs("Nobody can change that: everyone together loses too.\n", out);
}

bool export_plan(FILE *out, const json_t *moves, struct error *error)
{
    for (size_t i = 0; i < json_array_size(moves); i++) {
        const json_t *move = json_array_get(moves, i);
        if (!result_has(move, "call"))
            return error_set(error, "only the moves of a planning problem can be written as .plan");
        if (result_has(move, "outcome"))
            return error_set(error, "a .plan cannot depend on outcomes; write this as .json");
    }
    for (size_t i = 0; i < json_array_size(moves); i++)
        fprintf(out, "%s\n", result_get_text(json_array_get(moves, i), "call"));
    fprintf(out, "; cost = %zu (unit cost)\n", json_array_size(moves));
    return true;
}
