/* Walking a game move by move. */
#include <strings.h>

#include "commitments.h"
#include "models.h"
#include "setup.h"
#include "trees.h"
#include "worlds.h"

enum { MOST_MOVES_AT_ONCE = 200 };

/* Solves the game unless that is done. A play that cannot be solved for lack of room is dropped. */
static bool solve(struct call *call, struct play_object *self)
{
    enum stop stop = STOP_NONE;
    session_select(call->session, &self->object);
    while (!self->solved && !(stop = watchdog_poll()))
        self->solved = play_prepare(self->play);
    call_report_stop(call, stop, stop ? "paused" : "done");
    if (stop == STOP_MEMORY || stop == STOP_SIZE) {
        session_drop(call->session, &self->object);
        session_shed(call->session);
    }
    return !stop;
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

static struct set *read_control(const struct call *call, const struct names *agents,
                                const struct set *coalition)
{
    const char *control = result_has(call->options, "control")
                              ? result_get_text(call->options, "control")
                          : result_has(call->options, "machine") ? "opponents"
                                                                 : "members";
    if (strcasecmp(control, "members") == 0)
        return set_copy(coalition);
    if (strcasecmp(control, "opponents") == 0)
        return set_complement(coalition);
    return call_option_set(call, "control", agents, "agent");
}

static const struct machine_object *named_machine(const struct call *call, const struct game *game)
{
    const struct machine_object *machine =
        call_machine(call, result_get_text(call->options, "machine"));
    return machine && machine_suits(machine->machine, game, call->error) ? machine : NULL;
}

static struct set *read_players(struct call *call, const struct game_object *game,
                                const struct machine_object *machine)
{
    if (!machine || call_argument(call, 0))
        return call_coalition_or_cheapest(call, game);
    json_t *players = result_names(&machine->machine->agents);
    struct set *coalition = result_to_set(game->game->agents, players);
    json_decref(players);
    return coalition;
}

/* A machine plays in a model as a commitment of the match's own copy. */
static bool begin_match(struct call *call, const struct game_object *game)
{
    const char *name = json_string_value(json_object_get(call->options, "machine"));
    const struct machine_object *machine = name ? call_machine(call, name) : NULL;
    if (name && !machine)
        return false;
    struct object *subject = game_kind.snapshot(&game->object);
    json_t *commitment = machine ? json_pack("{s[s]s{so}}", "names", name, "machines", name,
                                             result_bytes(machine->source->text))
                                 : NULL;
    struct set *coalition =
        !commitment ||
                setup_apply((struct game_object *)subject,
                            setup_with(game->setup, "commit", commitments_with(game, commitment)),
                            call->error)
            ? read_players(call, game, machine)
            : NULL;
    return match_begin(call, subject, coalition,
                       coalition ? read_control(call, game->game->agents, coalition) : NULL);
}

static struct play_object *begin_play(struct call *call, const struct game_object *game,
                                      const struct machine_object *machine)
{
    struct set *coalition = read_players(call, game, machine);
    struct play_object *self = play_object_new(
        game_kind.snapshot(&game->object), coalition,
        coalition ? read_control(call, game->game->agents, coalition) : NULL, call->error);
    if (self && machine)
        play_object_use(self, machine_object_read(machine->source, NULL, call->error), call->error);
    return self;
}

static bool is_current(const struct call *call, const struct kind *kind)
{
    const struct object *object = call->session->work.current[kind->role];
    return object && object->kind == kind;
}

static bool play(struct call *call)
{
    if (is_current(call, &tree_kind))
        return walk_begin(call);
    if (session_tileworld_if_any(call->session))
        return outing_begin(call);
    const struct game_object *game = session_game(call->session, call->error);
    if (!game || !session_may_name(call->session, call->name,
                                   game->game->model ? &match_kind : &play_kind, call->error))
        return false;
    const bool has_machine = result_has(call->options, "machine");
    if (game->game->model)
        return begin_match(call, game);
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

static struct play_object *current_play(const struct call *call)
{
    struct object *object = call->session->work.current[ROLE_PLAY];
    if (!object)
        error_set(call->error, "there is no play; `play` begins one");
    return (struct play_object *)object;
}

int call_move(const struct call *call, const struct names *actions, const int_list *choices,
              const char *mover)
{
    struct near_miss miss = {.word = call_argument(call, 0)};
    for (int i = 0; i < choices->count; i++) {
        if (text_equal(miss.word, names_at(actions, choices->items[i])))
            return choices->items[i];
        near_miss_consider(&miss, names_at(actions, choices->items[i]));
    }
    double number = 0;
    if (text_to_number(miss.word, &number) && number >= 1 && number <= choices->count &&
        number == (int)number)
        return choices->items[(int)number - 1];
    error_set(call->error, "'%s' is not a legal move of %s; there %s %d", miss.word, mover,
              choices->count == 1 ? "is" : "are", choices->count);
    error_suggest(call->error, &miss);
    call_blame(call, 0);
    return -1;
}

static bool move(struct call *call)
{
    if (is_current(call, &walk_kind))
        return walk_move(call);
    if (is_current(call, &outing_kind))
        return outing_move(call);
    if (is_current(call, &match_kind))
        return match_move(call);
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

static bool undo(struct call *call)
{
    if (is_current(call, &walk_kind))
        return walk_undo(call);
    if (is_current(call, &outing_kind))
        return outing_undo(call);
    if (is_current(call, &match_kind))
        return match_undo(call);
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
    const bool broken = result_get_flag(result, "broken");
    render_field(out,
                 won      ? "The goal is met, with "
                 : broken ? "The goal can no longer be met, with "
                          : "There is no move left, with ",
                 result, "facts", won || broken ? " true.\n" : " true, so the play is lost.\n");
    if (!won && !broken && result_get_flag(result, "lasting"))
        fputs(
            "G and R need a play that goes on for ever. To stay safe only until the end, use U.\n",
            out);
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

static void render_play(FILE *out, const json_t *result)
{
    if (result_has(result, "node") || result_has(result, "start") || result_has(result, "board")) {
        (result_has(result, "node")    ? render_walk
         : result_has(result, "board") ? render_outing
                                       : render_match)(out, result);
        return;
    }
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

static const struct option_spec play_options[] = {
    {"control", OPTION_TEXT, NULL,
     .help = "whom you move: members (the default), opponents, all, or agents as `{a, b}`"},
    {"machine", OPTION_TEXT, NULL,
     .help = "a machine to play against; its agents are the coalition"},
    {0},
};

const struct command play_commands[] = {
    {"play",
     {{"COALITION", PARAMETER_COALITION, .optional = true}},
     play_options,
     .summary = "walk the game move by move",
     .details =
         "Each legal move is marked as winning or losing for the coalition, which is the "
         "cheapest if none is given. Of the agents that you do not control, members follow "
         "the winning strategy and opponents the blocking one. In a tree you move everyone "
         "but a machine, or whom you list, with `chance` as a name; the others draw from "
         "the current strategies. In a Tileworld you move the coalition, by default everyone.",
     .example = "play {port, depot} control=opponents",
     .makes_object = true,
     .execute = play,
     .render = render_play},
    {"move",
     {{"MOVE", PARAMETER_MOVE, .optional = true}},
     .summary = "make a move, by name or number; without one, the best, or in a tree a drawn one",
     .example = "move 1",
     .execute = move,
     .render = render_play},
    {"undo",
     {{"N", .optional = true}},
     .summary = "take back your last N moves, with the replies",
     .example = "undo",
     .execute = undo,
     .render = render_play},
    {0},
};
