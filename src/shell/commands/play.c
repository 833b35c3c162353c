/* `play`, `move` and `undo`, and what they share between games, models, trees and Tileworlds. */
#include <strings.h>

#include "../session/commitments.h"
#include "../session/models.h"
#include "../session/setup.h"
#include "../session/trees.h"
#include "../session/worlds.h"
#include "commands.h"
#include "play_turns.h"

bool call_settle_play(struct call *call, struct object *play, enum stop stop)
{
    session_select(call->session, play);
    call_report_stop(call, stop, stop ? "paused" : "done");
    if (stop == STOP_MEMORY || stop == STOP_SIZE) {
        session_drop(call->session, play);
        session_shed(call->session);
    }
    return !stop;
}

struct set *call_play_control(const struct call *call, const struct names *agents,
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

struct set *call_play_coalition(struct call *call, const struct game_object *game,
                                const struct machine_object *machine)
{
    if (!machine || call_argument(call, 0)) {
        struct problem *problem = object_problem(&game->object, call->options, call->error);
        struct set *coalition = problem ? call_coalition_or_cheapest(call, problem) : NULL;
        problem_free(problem);
        return coalition;
    }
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
    struct commitment *commitment = machine ? commitment_new(NULL) : NULL;
    if (machine)
        commitment_add(commitment, name, machine->source->text);
    struct set *coalition =
        !commitment || setup_commit((struct game_object *)subject, commitment, call->error)
            ? call_play_coalition(call, game, machine)
            : NULL;
    return match_begin(call, subject, coalition,
                       coalition ? call_play_control(call, game->game->agents, coalition) : NULL);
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
    return game->game->model ? begin_match(call, game) : turns_begin(call, game);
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
    return turns_move(call);
}

static bool undo(struct call *call)
{
    if (is_current(call, &walk_kind))
        return walk_undo(call);
    if (is_current(call, &outing_kind))
        return outing_undo(call);
    if (is_current(call, &match_kind))
        return match_undo(call);
    return turns_undo(call);
}

static void render_play(FILE *out, const json_t *result)
{
    if (result_has(result, "node"))
        render_walk(out, result);
    else if (result_has(result, "board"))
        render_outing(out, result);
    else if (result_has(result, "start"))
        render_match(out, result);
    else
        render_turns(out, result);
}

static const struct option_spec play_options[] = {
    {.name = "control",
     .type = OPTION_TEXT,

     .help = "whom you move: members (the default), opponents, all, or agents as `{a, b}`"},
    {.name = "machine",
     .type = OPTION_TEXT,

     .help = "a machine to play against; its agents are the coalition"},
    {0},
};

const struct command play_commands[] = {
    {.name = "play",
     .parameters = {{.name = "COALITION", .type = PARAMETER_COALITION, .optional = true}},
     .options = play_options,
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
    {.name = "move",
     .parameters = {{.name = "MOVE", .type = PARAMETER_MOVE, .optional = true}},
     .summary = "make a move, by name or number; without one, the best, or in a tree a drawn one",
     .example = "move 1",
     .execute = move,
     .render = render_play},
    {.name = "undo",
     .parameters = {{.name = "N", .optional = true}},
     .summary = "take back your last N moves, with the replies",
     .example = "undo",
     .execute = undo,
     .render = render_play},
    {0},
};
