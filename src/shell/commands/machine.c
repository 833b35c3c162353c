/* Making, checking and comparing the machines that play trees. */
#include "../render/render.h"
#include "../session/commitments.h"
#include "../session/trees.h"
#include "commands.h"
#include "entente/base/file.h"
#include "entente/tree/profile.h"

void warn_of_unknown_names(json_t *result, const struct machine_player *machine_player)
{
    json_t *unknown = machine_player_unknown_names(machine_player);
    if (result && json_array_size(unknown) > 0)
        result_put(result, "warning",
                   json_sprintf("the machine waits for \"%s\", which this tree never shows",
                                json_string_value(json_array_get(unknown, 0))));
    json_decref(unknown);
}

struct machine_player *call_machine_player(const struct call *call,
                                           const struct machine_object *machine,
                                           const struct tree *tree, int_list *pure)
{
    if (!machine)
        return NULL;
    struct machine_player *player = machine_player_new(machine->machine, tree, call->error);
    if (!player)
        return NULL;
    warn_of_unknown_names(call->result, player);
    if (machine_player_strategy(player, pure, NULL, call->error))
        return player;
    machine_player_free(player);
    return NULL;
}

bool call_begin_memo(struct call *call, const struct kind *kind)
{
    if (!call_note_name(call, kind))
        return false;
    if (!result_has(call->options, "observe"))
        return true;
    char *path = call_option_path(call, "observe");
    char *text = file_read(path, call->error);
    result_put(call->memo, "file", result_text(path));
    result_put(call->memo, "observe", result_bytes(text));
    free(path);
    free(text);
    return result_has(call->memo, "observe");
}

bool call_read_abstraction(const struct call *call, struct abstraction *abstraction,
                           const struct observations *observations)
{
    char *text = result_to_bytes(json_object_get(call->memo, "observe"));
    const struct sheet_options options = sheet_options_of(call->options);
    const bool valid = abstraction_read(abstraction, observations, text,
                                        result_get_text(call->memo, "file"), &options, call->error);
    free(text);
    return valid;
}

bool call_show_machine(struct call *call, char *text, const char *name, const char *hint)
{
    struct object *machine = call_keep_machine(call, text, name, hint);
    if (!machine)
        return false;
    session_focus(call->session, machine);
    object_describe(machine, call->result);
    result_put_text(call->result, "machine",
                    ((const struct machine_object *)machine)->source->text);
    return true;
}

static bool canonical(struct call *call)
{
    const struct tree_object *subject = call_solvable_tree(call);
    if (!subject || !session_may_name(call->session, call->name, &machine_kind, call->error))
        return false;
    const struct tree *tree = subject->tree;
    const int player = tree_find_player(tree, call_argument(call, 0), call->error);
    if (player < 0)
        return call_blame(call, 0);
    double *profile = tree_object_profile(subject);
    if (call_argument(call, 1) &&
        !call_read_strategy(call, &call->arguments.items[1], tree, player, profile)) {
        free(profile);
        return false;
    }
    int_list pure = {0};
    const int mixed = profile_get_pure(tree, profile, player, &pure);
    char *text = mixed < 0 ? strategy_machine(tree, player, &pure, false) : NULL;
    free(pure.items);
    free(profile);
    if (mixed >= 0)
        return error_set(
            call->error,
            "a machine plays a pure strategy, and this one mixes at the information set \"%s\"; "
            "`evaluate %d=best` gives a pure one",
            tree_set_name(tree, mixed), player + 1);
    return call_show_machine(call, text, call->name, "canonical");
}

static bool consistent(struct call *call)
{
    const struct tree_object *subject = call_solvable_tree(call);
    if (!subject)
        return false;
    const struct machine_object *machine = call_machine(call, call_argument(call, 0));
    if (!machine)
        return false;
    struct machine_player *machine_player =
        machine_player_new(machine->machine, subject->tree, call->error);
    if (!machine_player)
        return false;
    struct error flaw = {0};
    int_list pure = {0};
    result_put_flag(call->result, "consistent",
                    machine_player_strategy(machine_player, &pure, NULL, &flaw));
    result_put_text(call->result, "flaw", flaw.message);
    result_put(call->result, "unknown", machine_player_unknown_names(machine_player));
    error_clear(&flaw);
    free(pure.items);
    machine_player_free(machine_player);
    return true;
}

/* Until two strategies first differ, they list the same sets in the same order. */
static void put_difference(json_t *result, const struct tree *tree, int player,
                           const int_list *pures)
{
    int same = 0;
    while (same < pures[0].count && pures[0].items[same] == pures[1].items[same])
        same++;
    result_put_flag(result, "equivalent", same == pures[0].count);
    if (same == pures[0].count)
        return;
    const int actions[] = {tree_action_of(tree, player, pures[0].items[same]),
                           tree_action_of(tree, player, pures[1].items[same])};
    result_put_text(result, "set", tree_set_name(tree, tree->actions.items[actions[0]].set));
    result_put(result, "actions",
               json_pack("[oo]", result_text(tree_action_name(tree, actions[0])),
                         result_text(tree_action_name(tree, actions[1]))));
}

/* Reads the strategy of the machine that an argument names, and returns its player or -1. */
static int read_pure(const struct call *call, int index, const struct tree *tree, int_list *pure)
{
    struct machine_player *machine_player =
        call_machine_player(call, call_machine(call, call_argument(call, index)), tree, pure);
    if (!machine_player) {
        call_blame(call, index);
        return -1;
    }
    const int player = machine_player->observations.player;
    machine_player_free(machine_player);
    return player;
}

static bool equivalent(struct call *call)
{
    if (session_game_if_any(call->session))
        return compare_specifications(call);
    const struct tree_object *subject = call_solvable_tree(call);
    if (!subject)
        return false;
    int_list pures[2] = {0};
    const int first = read_pure(call, 0, subject->tree, &pures[0]);
    const int second = first < 0 ? -1 : read_pure(call, 1, subject->tree, &pures[1]);
    const bool valid = second >= 0 && first == second;
    if (valid)
        put_difference(call->result, subject->tree, first, pures);
    else if (second >= 0)
        error_set(call->error, "the machines are for different players");
    free(pures[0].items);
    free(pures[1].items);
    return valid;
}

static const char *minimize_method(int index)
{
    static const char *const names[] = {"auto", "exact", "refine", NULL};
    return names[index];
}

static const struct option_spec minimize_options[] = {
    {.name = "method",
     .type = OPTION_CHOICE,
     .fallback = "auto",
     .help = "refine is Algorithm 1; exact searches on, and is what auto does in a tree",
     .choice = minimize_method},
    OBSERVE_OPTIONS,
    {0},
};

const struct command machine_commands[] = {
    {.name = "canonical",
     .parameters = {{.name = "PLAYER", .type = PARAMETER_PLAYER},
                    {.name = "SOURCE", .type = PARAMETER_OBJECT, .optional = true}},
     .options = strategy_sheet_options,
     .summary = "make the canonical machine of a pure strategy",
     .details = "It has a state for each history of observations. The strategy is the current one, "
                "or else SOURCE as in `evaluate`.",
     .example = "canonical 2 mine",
     .makes_object = true,
     .execute = canonical,
     .render = render_machine},
    {.name = "minimize",
     .parameters = {{.name = "MACHINE", .type = PARAMETER_OBJECT}},
     .options = minimize_options,
     .summary = "make a smaller machine that plays the same",
     .details = "Refinement merges states that nothing tells apart, and is fast. In a tree, where "
                "plays end, a smaller machine may exist still; the exact search finds it, and "
                "gives its best so far if it is stopped.",
     .example = "minimize mine",
     .makes_object = true,
     .begin = begin_minimize,
     .conclude = keep_minimum,
     .render = render_minimum},
    {.name = "consistent",
     .parameters = {{.name = "MACHINE", .type = PARAMETER_OBJECT}},
     .summary = "check that a machine can play the current tree",
     .example = "consistent mine",
     .execute = consistent,
     .render = render_consistent},
    {.name = "equivalent",
     .parameters = {{.name = "MACHINE", .type = PARAMETER_SPEC},
                    {.name = "OTHER", .type = PARAMETER_SPEC}},
     .summary = "check whether two machines or specifications are the same strategy",
     .details = "In a game, they must permit the same actions in every state that can be reached.",
     .example = "equivalent mine mine",
     .execute = equivalent,
     .render = render_equivalent},
    {0},
};
