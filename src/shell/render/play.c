/* Plays as text. */
#include "chance.h"
#include "entente/solve/logic.h"
#include "entente/ui/view.h"
#include "render.h"

enum { PICKS_SHOWN = 40 };

void render_moves(FILE *out, const json_t *moves, size_t first)
{
    for (size_t i = first; i < json_array_size(moves); i++) {
        const json_t *move = json_array_get(moves, i);
        char *text = describe_move(move);
        fprintf(out, "%4zu %s", i + 1, text);
        free(text);
        if (result_has(move, "instead"))
            fprintf(out, " (%s; %s would win)",
                    result_get_flag(move, "member") ? "a mistake" : "blocks",
                    result_get_text(move, "instead"));
        fputc('\n', out);
    }
}

void render_ending(FILE *out, const json_t *result)
{
    const bool won = text_equal(result_get_text(result, "state"), "won");
    if (result_get_flag(result, "broken"))
        render_field(out, "The goal can no longer be met, with ", result, "facts", " true.\n");
    else if (won && !result_get_flag(result, "stays"))
        render_field(out, "The goal is met, with ", result, "facts", " true.\n");
    else
        render_field(out, "There is no move left, with ", result, "facts",
                     won ? " true for ever, so the play is won.\n"
                         : " true, so the play is lost.\n");
}

static const char *mark_of(const json_t *choice)
{
    if (!result_has(choice, "winning"))
        return "not known";
    return result_get_flag(choice, "winning") ? "wins" : "loses";
}

static void render_choices(FILE *out, const json_t *result)
{
    const json_t *choices = json_object_get(result, "choices");
    for (size_t i = 0; i < json_array_size(choices); i++) {
        const json_t *choice = json_array_get(choices, i);
        fprintf(out, "%s %zu %s (%s)", i ? "," : "", i + 1, result_get_text(choice, "move"),
                mark_of(choice));
    }
    fputc('\n', out);
}

static void render_choice_lines(FILE *out, const json_t *result)
{
    const json_t *choices = json_object_get(result, "choices");
    for (size_t i = 0; i < json_array_size(choices) && i < PICKS_SHOWN; i++) {
        const json_t *choice = json_array_get(choices, i);
        fprintf(out, "%6zu %s (%s)\n", i + 1, result_get_text(choice, "move"), mark_of(choice));
    }
    if (json_array_size(choices) > PICKS_SHOWN)
        fprintf(out, "       and %zu more; `export result` has them all\n",
                json_array_size(choices) - PICKS_SHOWN);
}

/* Starts and outcomes have long names, and so a line each. */
static void render_picks(FILE *out, const json_t *result)
{
    fprintf(out, "%s the %s:\n",
            json_object_size(json_object_get(result, "chosen")) ? "pick" : "Pick",
            result_get_text(result, "picking"));
    render_choice_lines(out, result);
}

static bool is_new(const json_t *result)
{
    return text_equal(result_get_text(result, "command"), "play");
}

static bool has_control(const json_t *result)
{
    return json_array_size(json_object_get(result, "control")) > 0;
}

static void render_turn_play(FILE *out, const json_t *result)
{
    if (is_new(result) && (has_control(result) || result_has(result, "picking"))) {
        render_field(out, "Moves are marked as they are for ", result, "coalition", ". ");
        render_field(out, "You control ", result, "control",
                     "; `move` plays and `undo` takes back.\n");
    }
    if (result_has(result, "picking")) {
        render_picks(out, result);
        return;
    }
    render_moves(out, json_object_get(result, "moves"),
                 (size_t)result_get_number(result, "earlier"));
    const char *state = result_get_text(result, "state");
    if (text_equal(state, "looped"))
        render_field(out, "This is the position before move ", result, "repeats", " again.\n");
    if (result_get_flag(result, "machine_stuck"))
        fputs("The machine has no move here, so it is up to you.\n", out);
    if (text_equal(state, "won") || text_equal(state, "lost")) {
        render_ending(out, result);
        return;
    }
    fputs(result_get_text(result, "mover"), out);
    render_field(out, " to move, with ", result, "facts", " true:");
    render_choices(out, result);
}

static void render_concurrent_play(FILE *out, const json_t *result)
{
    if (is_new(result)) {
        render_field(out, "Actions are marked as they are for ", result, "coalition",
                     ", whose members choose first. ");
        if (has_control(result))
            render_field(out, "You control ", result, "control", ".\n");
        else
            fputs(result_has(result, "picking") ? "You move nobody.\n" : "You only watch.\n", out);
    }
    if (result_get_flag(result, "begun")) {
        fputs("   from ", out);
        write_state(out, json_object_get(result, "start"));
        fputc('\n', out);
    }
    render_steps(out, result, (size_t)result_get_number(result, "earlier"));
    if (json_object_size(json_object_get(result, "chosen")) > 0) {
        fputs("After ", out);
        write_values(out, json_object_get(result, "chosen"));
        fputs(", ", out);
    }
    if (result_has(result, "picking")) {
        render_picks(out, result);
    } else if (result_has(result, "choices")) {
        fprintf(out, "%s to choose:", result_get_text(result, "mover"));
        render_choices(out, result);
    }
}

static void render_task_play(FILE *out, const json_t *result)
{
    const char *state = result_get_text(result, "state");
    if (is_new(result) && text_equal(state, "going"))
        render_field(out, "Actions are marked as they are for ", result, "coalition",
                     ". `move` plays and `undo` takes back.\n");
    render_moves(out, json_object_get(result, "moves"),
                 (size_t)result_get_number(result, "earlier"));
    if (text_equal(state, "won")) {
        fputs("The goal is met.\n", out);
    } else if (text_equal(state, "lost")) {
        render_field(out, "No action applies, and the goal still lacks ", result, "unmet", ".\n");
    } else {
        if (result_has(result, "picking"))
            render_field(out, "Pick the outcome of ", result, "action", ":\n");
        else
            render_field(out, "The goal still lacks ", result, "unmet", ". The actions are:\n");
        render_choice_lines(out, result);
    }
}

static void render_tree_play(FILE *out, const json_t *result)
{
    const json_t *choices = json_object_get(result, "choices");
    render_moves(out, json_object_get(result, "moves"),
                 (size_t)result_get_number(result, "earlier"));
    if (result_has(result, "machine_state"))
        fprintf(out, "The machine is in state %s%s.\n", result_get_text(result, "machine_state"),
                result_get_flag(result, "machine_stuck")
                    ? ", and has no move here, so it is up to you"
                    : "");
    if (result_has(result, "payoffs")) {
        render_payoffs(out, "The play is over", json_object_get(result, "payoffs"));
        return;
    }
    fprintf(out, "%s to move", result_get_text(result, "mover"));
    if (result_has(result, "set"))
        fprintf(out, " at [%s]", result_get_text(result, "set"));
    for (size_t i = 0; i < json_array_size(choices); i++) {
        const json_t *choice = json_array_get(choices, i);
        fprintf(out, "%s %zu %s", i ? "," : ":", i + 1, result_get_text(choice, "move"));
        if (result_has(choice, "probability"))
            fprintf(out, " (%.3g%%)", 100 * result_get_number(choice, "probability"));
    }
    fputc('\n', out);
}

static void render_board_play(FILE *out, const json_t *result)
{
    const json_t *rows = json_object_get(result, "board");
    const long step = (long)result_get_number(result, "step");
    for (size_t row = 0; row < json_array_size(rows); row++)
        fprintf(out, "  %s\n", json_string_value(json_array_get(rows, row)));
    if (result_has(result, "mover"))
        render_field(out, "", result, "mover", " to move: up, right, down, left or stay.\n");
    else
        fprintf(out, "The board is clear after %ld step%s.\n", step, text_plural(step));
}

void render_play(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    if (result_get_flag(result, "by_chance"))
        render_play_by_chance(out, result);
    else if (result_has(result, "node"))
        render_tree_play(out, result);
    else if (result_has(result, "board"))
        render_board_play(out, result);
    else if (result_has(result, "unmet"))
        render_task_play(out, result);
    else if (result_has(result, "start"))
        render_concurrent_play(out, result);
    else
        render_turn_play(out, result); /* or any play whose start is being picked */
}
