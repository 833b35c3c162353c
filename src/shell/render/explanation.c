/* The text of `why` on a game: the verdict, and a play that shows it. */
#include "chance.h"
#include "information.h"
#include "render.h"

enum { MOVES_SHOWN = 40 };

static void render_verdict(FILE *out, const json_t *result)
{
    const bool winning = result_get_flag(result, "winning");
    render_field(out, "", result, "coalition", winning ? " wins" : " loses");
    if (result_has(result, "within"))
        render_field(out, " within ", result, "within",
                     result_get_number(result, "within") == 1 ? " move" : " moves");
    if (result_has(result, "cost"))
        render_field(out, ", with actions that cost at most ", result, "cost", "");
    const json_t *moves = json_object_get(result, "moves");
    for (size_t i = 0; i < json_array_size(moves); i++) {
        const json_t *move = json_array_get(moves, i);
        if (!result_has(move, "instead"))
            continue;
        render_field(out, ": ", move, "agent", " blocks it");
        render_field(out, " where ", move, "facts", " is true");
        break;
    }
    fputs(json_array_size(moves) == 0 ? ".\n"
          : winning                   ? ". Against the most stubborn defence:\n"
                                      : ". Its best try:\n",
          out);
}

static void render_why_of_model(FILE *out, const json_t *result)
{
    render_field(out, "", result, "coalition",
                 result_get_flag(result, "winning") ? " wins" : " loses");
    if (json_array_size(json_object_get(result, "blockers")) > 0)
        render_field(out, "; it is blocked by ", result, "blockers", "");
    else if (!result_get_flag(result, "winning") &&
             json_array_size(json_object_get(result, "other_choosers")) > 0)
        render_field(out, "; the choices against it are those of ", result, "other_choosers", "");
    fputs(".\n", out);
    if (result_has(result, "moves"))
        render_steps(out, result, 0);
    render_strategies(out, result);
    render_information(out, result);
}

void render_why(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    if (result_get_flag(result, "blocking")) {
        render_necessity(out, result);
        render_information(out, result);
        return;
    }
    if (result_has(result, "threshold")) {
        render_why_by_chance(out, result);
        return;
    }
    if (result_has(result, "derivation")) {
        render_derivation(out, result);
        return;
    }
    if (result_has(result, "searched")) {
        render_why_of_task(out, result);
        return;
    }
    if (result_has(result, "engine")) {
        render_why_of_model(out, result);
        return;
    }
    render_verdict(out, result);
    const json_t *moves = json_object_get(result, "moves");
    const size_t skipped =
        json_array_size(moves) > MOVES_SHOWN ? json_array_size(moves) - MOVES_SHOWN : 0;
    if (skipped > 0)
        fprintf(out, "     (%zu earlier move%s; `export result` has them all)\n", skipped,
                text_plural((long)skipped));
    render_moves(out, moves, skipped);
    const char *state = result_get_text(result, "state");
    if (text_equal(state, "looped"))
        render_field(out, "From move ", result, "repeats", " on, this can repeat for ever.\n");
    else if (text_equal(state, "going"))
        fputs("And so on.\n", out);
    else
        render_ending(out, result);
    if (json_array_size(json_object_get(result, "other_choosers")) > 0)
        render_field(out,
                     json_array_size(json_object_get(result, "blockers")) > 0
                         ? "Before that, it also depends on the choices of "
                         : "The choices against it are those of ",
                     result, "other_choosers", ".\n");
    render_information(out, result);
}
