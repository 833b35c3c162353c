/* From a game in the rule language to a tree. */
#include "entente/tree/unroll.h"
#include "../render/render.h"
#include "../session/game_object.h"
#include "../session/run_object.h"
#include "commands.h"
#include "entente/tree/tree.h"

static bool can_unroll(const struct model *model, struct error *error)
{
    if (!model || !model->lexicon)
        return error_set(error, "`unroll` needs a game in the rule language");
    if (!model->has_payoffs)
        return error_set(error,
                         "the game has no payoffs; give it lines such as `payoff AGENT = NUMBER`");
    if (model->abstracts)
        return error_set(error, "a tree would count the stand-ins of an unbounded sort, so nothing "
                                "would follow for the real game");
    return true;
}

static struct set *read_players(const struct call *call, const struct names *agents)
{
    struct set *players = result_has(call->options, "players")
                              ? call_option_set(call, "players", agents, "agent")
                              : set_new_full(names_count(agents));
    if (!players || (!set_is_empty(players) && set_count(players) <= TREE_MAX_PLAYERS))
        return players;
    error_set(call->error,
              "a tree has from 1 to %d players; choose them with players=", TREE_MAX_PLAYERS);
    free(players);
    return NULL;
}

/* Takes over the text, which is NULL if unrolling failed or was stopped. */
static bool keep_tree(struct call *call, char *text, const char *hint)
{
    struct object *tree = source_read((struct source){.format = format_named("efg"), .text = text},
                                      NULL, call->error);
    const enum stop stop = tree ? STOP_NONE : watchdog_poll();
    if (!tree && !stop)
        return false;
    call_report_stop(call, stop, stop ? "limit" : "done");
    return stop || call_add_object(call, tree, call->name, hint);
}

static bool execute_unroll(struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    if (!game || !can_unroll(game->base->model, call->error) ||
        !session_may_name(call->session, call->name, &tree_kind, call->error))
        return false;
    if (!result_has(call->options, "horizon"))
        return error_set(call->error, "say how many steps to unroll, as in `unroll horizon=3`");
    struct set *players = read_players(call, game->game->agents);
    if (!players)
        return false;
    const int horizon = (int)result_get_number(call->options, "horizon");
    char *title =
        text_format("%s, for %d step%s", game->object.name, horizon, text_plural(horizon));
    char *hint = text_format("%s-tree", game->object.name);
    const bool kept = keep_tree(
        call, unroll(&(struct unrolling){game->game->model, players, horizon, title}, call->error),
        hint);
    free(hint);
    free(title);
    free(players);
    return kept;
}

static const struct option_spec unroll_options[] = {
    {.name = "horizon",
     .type = OPTION_INTEGER,
     .help = "the number of steps",
     .least = 1,
     .most = UNROLL_MAX_HORIZON},
    {.name = "players",
     .type = OPTION_TEXT,
     .help = "the agents that play, as `{a, b}`; the others move at random. By default all"},
    {0},
};

const struct command unroll_commands[] = {
    {.name = "unroll",
     .options = unroll_options,
     .summary = "turn the first steps of a .game into a tree, for `stackelberg` and `nash`",
     .details = "A player knows what it has observed and done. The payoffs are those of the state "
                "at the horizon, or at the end of the game. Commitments hold, and chance draws the "
                "start and the outcomes.",
     .example = "unroll horizon=2 players={analyst, intruder} as short",
     .makes_object = true,
     .execute = execute_unroll,
     .render = render_tree},
    {0},
};
