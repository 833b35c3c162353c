/* `evaluate`, and reading a profile of strategies from machines, kept results and files. */
#include <math.h>
#include <strings.h>

#include "../session/result_object.h"
#include "../session/trees.h"
#include "entente/base/file.h"
#include "entente/tree/profile.h"

const struct option_spec strategy_sheet_options[] = {
    SHEET_COLUMNS_OPTION("player,set,action,probability"),
    SHEET_OPTIONS,
    {0},
};

static void make_uniform(const struct tree *tree, int player, double *profile)
{
    for (int action = 0; action < tree->actions.count; action++) {
        const struct tree_set *set = &tree->sets.items[tree->actions.items[action].set];
        if (set->player != TREE_CHANCE && (player < 0 || set->player == player))
            profile[action] = 1.0 / set->action_count;
    }
}

static bool read_machine(const struct call *call, const struct machine_object *machine,
                         const struct tree *tree, int player, double *profile)
{
    int_list pure = {0};
    struct machine_player *machine_player = call_machine_player(call, machine, tree, &pure);
    const int own = machine_player ? machine_player->observations.player : -1;
    const bool valid = machine_player && (player < 0 || player == own);
    if (valid) {
        make_uniform(tree, own, profile);
        profile_set_pure(tree, profile, own, &pure);
    } else if (machine_player) {
        error_set(call->error, "'%s' is a machine for %s", machine->object.name,
                  names_at(&tree->agents, own));
    }
    machine_player_free(machine_player);
    free(pure.items);
    return valid;
}

static void warn_of_gaps(const struct call *call, const struct tree *tree, int player,
                         const double *profile, const json_t *given)
{
    json_t *reached = profile_describe(tree, profile, player);
    const char *set = NULL;
    json_t *mixture = NULL;
    json_object_foreach(reached, set, mixture) {
        if (!json_object_get(given, set) && json_object_size(mixture) > 1 && call->result &&
            !result_has(call->result, "warning"))
            result_put(
                call->result, "warning",
                json_sprintf(
                    "%s plays uniformly where nothing is given, as at the information set \"%s\"",
                    names_at(&tree->agents, player), set));
    }
    json_decref(reached);
}

static bool read_strategies(const struct call *call, const json_t *strategies,
                            const struct tree *tree, int wanted, double *profile)
{
    int found = 0;
    for (int player = 0; player < tree->players.count; player++) {
        json_t *strategy = json_object_get(strategies, names_at(&tree->agents, player));
        if (!strategy || (wanted >= 0 && player != wanted))
            continue;
        make_uniform(tree, player, profile);
        if (!profile_read(tree, profile, player, strategy, call->error))
            return false;
        warn_of_gaps(call, tree, player, profile, strategy);
        found++;
    }
    if (found == 0)
        return error_set(call->error, "this holds no strategy for %s",
                         wanted < 0 ? "a player of the tree" : names_at(&tree->agents, wanted));
    return true;
}

static bool read_file(const struct call *call, const struct argument *source,
                      const struct tree *tree, int player, double *profile)
{
    char *path = call_value_path(call, source);
    char *text = file_read(path, call->error);
    const struct sheet_options options = sheet_options_of(call->options);
    json_t *strategies = text ? profile_read_sheet(tree, text, path, &options, call->error) : NULL;
    const bool valid = strategies && read_strategies(call, strategies, tree, player, profile);
    json_decref(strategies);
    free(text);
    free(path);
    return valid;
}

static bool is_word(const struct argument *source, const char *word)
{
    return !source->quoted && strcasecmp(source->text, word) == 0;
}

bool call_read_strategy(const struct call *call, const struct argument *source,
                        const struct tree *tree, int player, double *profile)
{
    const struct object *object = session_find(call->session, source->text);
    bool valid = true;
    if (is_word(source, "uniform"))
        make_uniform(tree, player, profile);
    else if (!object && file_has_extension(source->text, "csv"))
        valid = read_file(call, source, tree, player, profile);
    else if (!object)
        valid = session_require(call->session, source->text, call->error);
    else if (object->kind == &machine_kind)
        valid = read_machine(call, (const struct machine_object *)object, tree, player, profile);
    else if (object->kind == &result_kind)
        valid = read_strategies(call, json_object_get(result_object_fields(object), "strategy"),
                                tree, player, profile);
    else
        valid =
            error_set(call->error,
                      "'%s' is a %s; a strategy comes from a machine, a kept result or a .csv file",
                      object->name, kind_noun(object->kind));
    return valid || error_locate(call->error, &call->place, source->value_offset);
}

/* Sources are read in the order of the line, and best responses come after them all. */
static bool read_sources(const struct call *call, const struct tree *tree, double *profile)
{
    int_list responders = {0};
    bool valid = true;
    for (int plain = 0, paired = 0;
         valid && plain + paired < call->arguments.count + call->pairs.count;) {
        const bool is_plain = plain < call->arguments.count &&
                              (paired == call->pairs.count || call->arguments.items[plain].offset <
                                                                  call->pairs.items[paired].offset);
        const struct argument *source =
            is_plain ? &call->arguments.items[plain++] : &call->pairs.items[paired++];
        const int player = is_plain ? -1 : tree_find_player(tree, source->key, call->error);
        if (!is_plain && player < 0)
            valid = error_locate(call->error, &call->place, source->offset);
        else if (!is_plain && is_word(source, "best"))
            LIST_PUSH(responders, player);
        else
            valid = call_read_strategy(call, source, tree, player, profile);
    }
    for (int i = 0; valid && i < responders.count; i++)
        if (isnan(profile_respond(tree, profile, responders.items[i],
                                  (struct tie_break){.friend = -1})))
            valid = error_set(call->error, "%s forgets, and its best response cannot be found",
                              names_at(&tree->agents, responders.items[i]));
    free(responders.items);
    return valid;
}

bool execute_evaluate(struct call *call)
{
    const struct tree_object *subject = session_tree(call->session, call->error);
    if (!subject)
        return false;
    double *profile = tree_object_profile(subject);
    const bool valid = read_sources(call, subject->tree, profile);
    if (valid)
        profile_evaluate(subject->tree, profile, call->result);
    /* Just to look must not drop what a subgame-perfect equilibrium does off its path. */
    if (valid && (!subject->strategy || call->arguments.count + call->pairs.count > 0))
        session_set_strategy(call->session, &subject->object,
                             json_object_get(call->result, "strategy"));
    free(profile);
    return valid;
}
