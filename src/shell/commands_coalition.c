/* Commands about who can win. */
#include "command.h"
#include "entente/seek.h"

static struct checker_options checker_options(const struct call *call)
{
    return (struct checker_options){result_get_text(call->options, "engine"),
                                    result_get_flag(call->options, "cache"),
                                    result_get_flag(call->options, "barricades")};
}

static struct run *begin_check(struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    struct set *coalition = game ? call_coalition(call, 0, game->game->agents) : NULL;
    if (!coalition)
        return NULL;
    const struct checker_options options = checker_options(call);
    struct run *run = check_start(game->arena, coalition, &options, call->watched, call->error);
    free(coalition);
    return run;
}

static struct run *begin_seek(struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    const struct seek_options options = {.method = result_get_text(call->options, "method"),
                                         .seed = call_seed(call, call->options)};
    struct checker_options checking = checker_options(call);
    /* Core-guided search seldom asks about a superset of an earlier coalition. */
    if (!result_has(call->options, "cache"))
        checking.cache = text_equal(options.method, "coalition");
    struct oracle *oracle = game ? checker_new(game->arena, &checking, call->error) : NULL;
    return oracle ? seek_start(oracle, arena_knowledge(game->arena), &options, call->error) : NULL;
}

struct set *call_coalition_or_cheapest(struct call *call, const struct game_object *game)
{
    const struct names *agents = game->game->agents;
    if (call_argument(call, 0))
        return call_coalition(call, 0, agents);
    const struct checker_options checking = {.engine = "auto", .barricades = true};
    struct run *run =
        seek_start(checker_new(game->arena, &checking, call->error), arena_knowledge(game->arena),
                   &(struct seek_options){.method = "auto"}, call->error);
    const enum stop stop = run_advance(run, 0, NULL);
    json_t *result = json_object();
    run_report(run, result);
    struct set *cheapest =
        stop ? NULL : result_to_set(agents, json_object_get(result, "coalition"));
    json_decref(result);
    run_free(run);
    if (!stop)
        return cheapest ? cheapest : set_new_full(names_count(agents));
    call->outcome = stop == STOP_INTERRUPT ? OUTCOME_INTERRUPTED : OUTCOME_LIMIT;
    error_set(call->error, "the cheapest coalition is not known yet (%s); name one",
              watchdog_reason());
    return NULL;
}

static struct run *begin_knowledge(struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    return game ? knowledge_count(arena_knowledge(game->arena)) : NULL;
}

static bool forget(struct call *call)
{
    struct game_object *game = session_game(call->session, call->error);
    if (!game)
        return false;
    game_object_forget(game);
    struct run *count = knowledge_count(arena_knowledge(game->arena));
    run_advance(count, 0, NULL);
    count->type->report(count, call->result);
    run_free(count);
    return true;
}

static void render_check(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    render_field(out, "", result, "coalition",
                 result_get_flag(result, "winning") ? " wins.\n" : " loses.\n");
    if (json_array_size(json_object_get(result, "barricade")) > 0)
        render_field(out, "Every winner needs one of ", result, "barricade", ".\n");
}

static void render_seek(FILE *out, const json_t *result)
{
    const bool done = render_status(out, result);
    if (result_has(result, "coalition")) {
        render_field(out, done ? "Cheapest winning coalition: " : "Best so far: ", result,
                     "coalition", "\n");
        render_field(out, "Cost ", result, "cost", "");
        render_field(out, ", lower bound ", result, "lower_bound",
                     done ? ": proven" : ": not proven");
    } else if (done) {
        fputs("No coalition wins, not even everyone together", out);
    } else {
        render_field(out, "No winner found so far; lower bound ", result, "lower_bound", "");
    }
    const long checks = (long)result_get_number(result, "checks");
    fprintf(out, " (%ld check%s).\n", checks, text_plural(checks));
}

static void render_knowledge(FILE *out, const json_t *result)
{
    if (render_status(out, result)) {
        render_field(out, "Coalitions: ", result, "winning_count", " known to win, ");
        render_field(out, "", result, "losing_count", " known to lose, ");
        render_field(out, "", result, "unknown_count", " unknown.\n");
    } else {
        render_field(out, "Known winners: ", result, "winners", "; ");
        render_field(out, "cores: ", result, "cores", ".\n");
    }
}

#define ENGINE_OPTION                                                                              \
    {                                                                                              \
        "engine", OPTION_CHOICE, "auto",                                                           \
            "list the positions, or use decision diagrams; auto lists up to 20,000",               \
            .choice = checker_engine_name                                                          \
    }
#define BARRICADES_OPTION                                                                          \
    {                                                                                              \
        "barricades", OPTION_FLAG, "yes", .help = "learn from who blocks a losing coalition"       \
    }

static const struct option_spec check_options[] = {
    ENGINE_OPTION,
    {"cache", OPTION_FLAG, "yes",
     .help = "start from the positions that a subset was found to win"},
    BARRICADES_OPTION,
    {0},
};

static const struct option_spec seek_options[] = {
    {"method", OPTION_CHOICE, "auto", "how to search", .choice = seek_method_name},
    ENGINE_OPTION,
    {"cache", OPTION_FLAG, NULL,
     .help = "start each check from what a subset wins; on for method=coalition"},
    BARRICADES_OPTION,
    GENERATOR_SEED_OPTION,
    {0},
};

const struct command coalition_commands[] = {
    {"check",
     {{.name = "COALITION", PARAMETER_COALITION}},
     check_options,
     .summary = "decide whether a coalition can force the goal",
     .details =
         "A coalition is `{a, b}`, `{}` or `all`. Everyone else plays against it. A verdict that "
         "is already known is reused, unless an engine is named or the check is stepped.",
     .example = "check {port, depot}",
     .begin = begin_check,
     .render = render_check},
    {"seek", .options = seek_options,
     .summary = "find the cheapest winning coalition, and prove it so",
     .details = "`hitting` checks the cheapest coalition that has a member of every known core. "
                "`coalition` comes down from the grand coalition. `position` works out every "
                "winner at once. `auto` uses `hitting`, and tries `position` if that goes on for "
                "long. A search that is stopped gives the best coalition so far and a lower bound.",
     .example = "seek method=hitting", .begin = begin_seek, .render = render_seek},
    {"knowledge", .summary = "count the coalitions known to win and to lose",
     .details = "Every check and search adds to the knowledge, and later ones reuse it. The counts "
                "are exact.",
     .example = "knowledge", .begin = begin_knowledge, .render = render_knowledge},
    {"forget", .summary = "clear the current game's knowledge and caches", .example = "forget",
     .execute = forget},
    {0},
};
