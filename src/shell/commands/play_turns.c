/* Playing a game on states, whose agents take turns. */
#include "play_turns.h"

#include "../render/render.h"
#include "../session/setup.h"
#include "commands.h"

enum { MOST_MOVES_AT_ONCE = 200 };

/* Solves the game unless that is done. */
static bool solve(struct call *call, struct play_object *self)
{
    enum stop stop = STOP_NONE;
    while (!self->solved && !(stop = watchdog_poll()))
        self->solved = play_prepare(self->play);
    return call_settle_play(call, &self->object, stop);
}

/* The machine's move for one of its agents, which is -1 if it has none; else the best move. */
static int advice(const struct play_object *self)
{
    const struct game *game = self->subject->game;
    if (self->machine && names_find(&self->machine->machine->agents,
                                    names_at(game->agents, play_mover(self->play))) >= 0)
        return play_machine_choice(self->play, self->machine->machine, game);
    return play_advice(self->play);
}

static bool is_others_turn(const struct play_object *self)
{
    return play_choices(self->play)->count > 0 && !set_has(self->control, play_mover(self->play));
}

/* The others move until it is the user's turn, or the play ends or comes round in a circle. */
static void reply(struct play_object *self)
{
    const int from = play_length(self->play);
    while (is_others_turn(self) && play_length(self->play) - from < MOST_MOVES_AT_ONCE &&
           !play_repeats_since(self->play, from) && play_move(self->play, advice(self)))
        continue;
}

static bool report(struct call *call, const struct play_object *self, int told)
{
    play_report(self->play, call->result);
    result_put_text(call->result, "name", self->object.name);
    result_put(call->result, "control", result_members(self->subject->game->agents, self->control));
    result_put_number(call->result, "earlier", told);
    result_put_flag(call->result, "machine_stuck", is_others_turn(self) && advice(self) < 0);
    return true;
}

static const struct machine_object *named_machine(const struct call *call, const struct game *game)
{
    const struct machine_object *machine =
        call_machine(call, result_get_text(call->options, "machine"));
    return machine && machine_suits(machine->machine, game, call->error) ? machine : NULL;
}

static struct play_object *begin_play(struct call *call, const struct game_object *game,
                                      const struct machine_object *machine)
{
    struct set *coalition = call_play_coalition(call, game, machine);
    struct play_object *self = play_object_new(
        game_kind.snapshot(&game->object), coalition,
        coalition ? call_play_control(call, game->game->agents, coalition) : NULL, call->error);
    if (self && machine)
        play_object_use(self, machine_object_read(machine->source, NULL, call->error), call->error);
    return self;
}

static struct play_object *current_play(const struct call *call)
{
    struct object *object = call->session->work.current[ROLE_PLAY];
    if (!object)
        error_set(call->error, "there is no play; `play` begins one");
    return (struct play_object *)object;
}

/* The turn of the user's `count`th last move, or of the first if there are fewer; -1 if none. */
static int users_turn(const struct play_object *self, long count)
{
    int found = -1;
    for (int turn = play_length(self->play) - 1; turn >= 0 && count > 0; turn--) {
        if (set_is_empty(self->control) ||
            set_has(self->control, play_mover_at(self->play, turn))) {
            found = turn;
            count--;
        }
    }
    return found;
}

bool turns_begin(struct call *call, const struct game_object *game)
{
    const bool has_machine = result_has(call->options, "machine");
    const struct machine_object *machine = has_machine ? named_machine(call, game->game) : NULL;
    struct play_object *self = has_machine && !machine ? NULL : begin_play(call, game, machine);
    if (!self)
        return false;
    session_add_or_replace(call->session, &self->object, call->name, "play");
    if (!solve(call, self))
        return true;
    reply(self);
    return report(call, self, 0);
}

bool turns_move(struct call *call)
{
    struct play_object *self = current_play(call);
    if (!self)
        return false;
    if (play_choices(self->play)->count == 0)
        return error_set(call->error, "the play is over; `undo` takes a move back");
    const int label = call_argument(call, 0)
                          ? call_move(call, self->subject->game->actions, play_choices(self->play),
                                      names_at(self->subject->game->agents, play_mover(self->play)))
                          : 0;
    if (label < 0)
        return false;
    if (!solve(call, self))
        return true;
    const int told = play_length(self->play);
    play_move(self->play, call_argument(call, 0) ? label : play_advice(self->play));
    reply(self);
    return report(call, self, told);
}

bool turns_undo(struct call *call)
{
    struct play_object *self = current_play(call);
    long count = 0;
    if (!self || !call_count(call, 0, 1, &count))
        return false;
    const int turn = users_turn(self, count);
    if (turn < 0)
        return error_set(call->error, "you have made no move yet");
    if (!solve(call, self))
        return true;
    while (play_length(self->play) > turn)
        play_undo(self->play);
    return report(call, self, turn);
}

void render_moves(FILE *out, const json_t *moves, size_t first)
{
    for (size_t i = first; i < json_array_size(moves); i++) {
        const json_t *move = json_array_get(moves, i);
        fprintf(out, "%4zu %s: %s", i + 1, result_get_text(move, "agent"),
                result_get_text(move, "move"));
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

static void render_choices(FILE *out, const json_t *result)
{
    const json_t *choices = json_object_get(result, "choices");
    fputs(result_get_text(result, "mover"), out);
    render_field(out, " to move, with ", result, "facts", " true:");
    for (size_t i = 0; i < json_array_size(choices); i++) {
        const json_t *choice = json_array_get(choices, i);
        fprintf(out, "%s %zu %s (%s)", i ? "," : "", i + 1, result_get_text(choice, "move"),
                result_get_flag(choice, "winning") ? "wins" : "loses");
    }
    fputc('\n', out);
}

void render_turns(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    if (text_equal(result_get_text(result, "command"), "play") &&
        json_array_size(json_object_get(result, "control")) > 0) {
        render_field(out, "Moves are marked as they are for ", result, "coalition", ". ");
        render_field(out, "You control ", result, "control",
                     "; `move` plays and `undo` takes back.\n");
    }
    render_moves(out, json_object_get(result, "moves"),
                 (size_t)result_get_number(result, "earlier"));
    const char *state = result_get_text(result, "state");
    if (text_equal(state, "looped"))
        render_field(out, "This is the position before move ", result, "repeats", " again.\n");
    if (result_get_flag(result, "machine_stuck"))
        fputs("The machine has no move here, so it is up to you.\n", out);
    if (text_equal(state, "won") || text_equal(state, "lost"))
        render_ending(out, result);
    else
        render_choices(out, result);
}
