/* The text of answers in logic, and of the plays that are their evidence. */
#include "entente/solve/logic.h"
#include "chance.h"
#include "information.h"
#include "render.h"

enum { STEPS_SHOWN = 30, ROWS_SHOWN = 12 };

static void render_ending_of_steps(FILE *out, const json_t *play)
{
    static const char *const endings[][2] = {
        {"won", "The goal is met."},
        {"lost", "The goal can no longer be met."},
        {"stuck", "Someone has no action, so the play is lost."},
        {"ended", "There is no move left, so it stays like this."},
        {"overflow", "Every step from here overflows, so the play is lost."},
        {"void", "Those actions have no outcome, so nothing can go wrong."},
        {"unfair", "No fair path goes on from here, so the play does not count."}};
    for (int i = 0; i < COUNT_OF(endings); i++)
        if (text_equal(result_get_text(play, "state"), endings[i][0]))
            fprintf(out, "%s\n", endings[i][1]);
    if (result_has(play, "payoffs") && !result_has(play, "choices")) {
        fputs("Payoffs: ", out);
        write_values(out, json_object_get(play, "payoffs"));
        fputc('\n', out);
    }
    if (result_has(play, "repeats"))
        render_field(out, "From step ", play, "repeats", " on, this can repeat for ever.\n");
    else if (text_equal(result_get_text(play, "state"), "going") && !result_has(play, "choices"))
        fprintf(out, "The play goes on, but is followed only for these %zu steps.\n",
                json_array_size(json_object_get(play, "moves")));
}

void render_steps(FILE *out, const json_t *play, size_t first)
{
    const json_t *moves = json_object_get(play, "moves");
    const size_t count = json_array_size(moves);
    const bool jumps = result_has(play, "differences");
    if (first == 0 &&
        (!result_has(play, "earlier") || text_equal(result_get_text(play, "command"), "play"))) {
        fputs(!jumps                                                ? "   from "
              : text_equal(result_get_text(play, "state"), "green") ? "   as a green state has "
                                                                    : "   as it could be that ",
              out);
        if (jumps && json_object_size(json_object_get(play, "differences")) > 0)
            write_values(out, json_object_get(play, "differences"));
        else
            write_state(out, json_object_get(play, "start"));
        if (json_array_size(json_object_get(play, "start_facts")) > 0)
            render_field(out, " ", play, "start_facts", "");
        fputc('\n', out);
    }
    if (count > first + STEPS_SHOWN) {
        fprintf(out, "     (%zu more steps; `export result` has them all)\n",
                count - first - STEPS_SHOWN);
        first = count - STEPS_SHOWN;
    }
    for (size_t i = first; i < count; i++) {
        fprintf(out, "%4zu ", i + 1);
        write_move(out, json_array_get(moves, i));
        fputc('\n', out);
    }
    render_ending_of_steps(out, play);
}

static const char *states_noun(const json_t *result)
{
    return text_equal(result_get_text(result, "states"), "1") ? "state" : "states";
}

void render_reachable(FILE *out, const json_t *result)
{
    if (render_status(out, result))
        fprintf(out, "%s %s can be reached (%s engine).\n", result_get_text(result, "states"),
                states_noun(result), result_get_text(result, "engine"));
}

void render_strategies(FILE *out, const json_t *result)
{
    const json_t *rows = json_object_get(result, "strategies");
    for (size_t i = 0; i < json_array_size(rows) && i < ROWS_SHOWN; i++) {
        const json_t *row = json_array_get(rows, i);
        const json_t *past = json_object_get(row, "past");
        fprintf(out, "  %s plays %s%s", result_get_text(row, "strategy"),
                result_get_text(row, "action"),
                json_object_size(json_object_get(row, "state")) > 0 ? " at " : "");
        write_values(out, json_object_get(row, "state"));
        for (size_t j = 0; j < json_array_size(past); j++) {
            const json_t *step = json_array_get(past, j);
            fputs(j ? ", then " : " after ", out);
            write_values(out,
                         json_object_get(step, result_has(step, "actions") ? "actions" : "state"));
        }
        fputc('\n', out);
    }
    if (json_array_size(rows) > ROWS_SHOWN)
        fputs("  and more; `export result FILE.json` writes them\n", out);
}

static void render_unfinished(FILE *out, const json_t *result)
{
    if (!text_equal(result_get_text(result, "status"), "limit") || !result_has(result, "states"))
        return;
    if (result_has(result, "formulas"))
        fprintf(out, "That was at formula %zu; `holds number=N` checks any other.\n",
                json_array_size(json_object_get(result, "formulas")) + 1);
    if (result_has(result, "run"))
        fputs("The subformula in hand begins again, so it may need a longer `set timeout`.\n", out);
}

void render_holds(FILE *out, const json_t *result)
{
    if (result_has(result, "properties") || result_has(result, "minimize")) {
        render_properties(out, result);
        return;
    }
    const json_t *formulas = json_object_get(result, "formulas");
    const json_t *legs =
        json_object_get(result, result_get_flag(result, "holds") ? "witness" : "counterexample");
    for (size_t i = 0; i < json_array_size(formulas); i++) {
        const json_t *row = json_array_get(formulas, i);
        if (result_has(row, "reason")) {
            fprintf(out, "%4zu %-19s %s\n     (%s)\n", i + 1, "refused",
                    result_get_text(row, "formula"), result_get_text(row, "reason"));
            continue;
        }
        fprintf(out, "%4zu %-5s %-13s %s\n", i + 1,
                result_get_flag(row, "holds") ? "holds" : "fails", result_get_text(row, "method"),
                result_get_text(row, "formula"));
    }
    if (result_has(result, "holds"))
        fprintf(out, "It %s (%s, on %s %s).\n",
                result_get_flag(result, "holds") ? "holds" : "fails",
                result_get_text(result, "method"), result_get_text(result, "states"),
                states_noun(result));
    for (size_t i = 0; i < json_array_size(legs); i++) {
        fprintf(out, "%s%s\n", i ? "There, " : "",
                result_get_text(json_array_get(legs, i), "claim"));
        render_steps(out, json_array_get(legs, i), 0);
    }
    render_strategies(out, result);
    if (!render_status(out, result))
        render_unfinished(out, result);
    else if (formulas)
        fprintf(out, "On %s %s; `holds number=N` shows why.\n", result_get_text(result, "states"),
                states_noun(result));
    render_information(out, result);
}

void render_pure_nash(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    if (!result_get_flag(result, "found")) {
        fputs("There is no equilibrium in pure strategies.\n", out);
        render_information(out, result);
        return;
    }
    render_field(out, "There is an equilibrium whose winners are ", result, "winners",
                 ". Everyone keeps to this play:\n");
    render_steps(out, result, 0);
    if (json_array_size(json_object_get(result, "losers")) > 0)
        render_field(
            out, "If one of ", result, "losers",
            " leaves it, the others keep it from its goal; `export result FILE.json` says how.\n");
    render_information(out, result);
}
