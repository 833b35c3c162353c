/* `check`, `seek` and `knowledge`: whether a coalition wins, and which is the cheapest that does.
 */
#include "../render/render.h"
#include "../session/models.h"
#include "../session/setup.h"
#include "../session/worlds.h"
#include "commands.h"
#include "seek.h"

struct checker_options call_checker_options(const struct call *call)
{
    const json_t *options = call->options;
    enum choice iterate = CHOICE_AUTO;
    if (result_has(options, "iterate"))
        iterate = result_get_flag(options, "iterate") ? CHOICE_YES : CHOICE_NO;
    return (struct checker_options){
        .engine = result_get_text(options, "engine"),
        .cache = result_get_flag(options, "cache"),
        .barricades = result_get_flag(options, "barricades"),
        .iterate = iterate,
        .relaxation = text_equal(result_get_text(options, "heuristic"), "relaxation"),
        .cache_megabytes = result_get_number(options, "cache-size")};
}

struct problem *call_problem_of_coalitions(const struct call *call)
{
    const char *aim = result_get_text(call->options, "for");
    if (!session_tileworld_if_any(call->session) ||
        option_choice_index(aim_name, aim) > AIM_WINNING)
        return session_problem(call->session, call->options, call->error);
    error_set(
        call->error,
        "on a Tileworld, `plan COALITION` says whether a team can clear the board, and how soon");
    return NULL;
}

static struct set *read_members(const struct call *call, const struct problem *problem)
{
    const bool of_moves = text_equal(result_get_text(call->options, "for"), aim_name(AIM_MOVES));
    return call_read_set(call, &call->arguments.items[0], problem->agents,
                         of_moves ? "move" : "agent");
}

static struct run *begin_check(struct call *call)
{
    struct problem *problem = call_problem_of_coalitions(call);
    struct set *coalition = problem ? read_members(call, problem) : NULL;
    const struct checker_options options = call_checker_options(call);
    struct run *run =
        coalition ? problem->ops->check(problem, coalition, &options, call->watched, call->error)
                  : NULL;
    free(coalition);
    problem_free(problem);
    return run;
}

/* The check of a model is a question in logic, which knows nothing of coalitions' knowledge. */
static bool note_verdict(struct call *call, struct run_object *self)
{
    if (self->subject->kind != &game_kind || result_get_flag(call->result, "blocking"))
        return conclude_informed(call, self);
    const struct game_object *game = (const struct game_object *)self->subject;
    struct arena *arena = game_arena(game, self->options);
    if (json_is_false(json_object_get(call->result, "final")))
        arena_note_bounded_loss(arena);
    struct set *coalition =
        game->game->model && result_has(call->result, "winning")
            ? result_to_set(game->game->agents, json_object_get(call->result, "coalition"))
            : NULL;
    struct set *others = coalition ? set_complement(coalition) : NULL;
    if (coalition && result_get_flag(call->result, "winning"))
        knowledge_add_winner(arena_knowledge(arena), coalition);
    else if (coalition)
        knowledge_add_core(arena_knowledge(arena), others);
    free(others);
    free(coalition);
    return conclude_informed(call, self);
}

struct set *call_coalition_or_cheapest(struct call *call, const struct problem *problem)
{
    const struct names *agents = problem->agents;
    if (call_argument(call, 0))
        return read_members(call, problem);
    struct run *run = problem_seek(problem, (struct seek_options){.method = "auto"},
                                   default_checking, call->error);
    if (!run)
        return NULL;
    const enum stop stop = run_advance(run, 0, NULL);
    json_t *result = json_object();
    run_report(run, result);
    struct set *cheapest = result_to_set(agents, json_object_get(result, "coalition"));
    const bool constrained = result_get_flag(result, "constrained");
    json_decref(result);
    run_free(run);
    if (stop) {
        free(cheapest);
        call->outcome = stop == STOP_INTERRUPT ? OUTCOME_INTERRUPTED : OUTCOME_LIMIT;
        error_set(call->error, "the cheapest coalition is not known yet (%s); name one",
                  watchdog_reason());
        return NULL;
    }
    if (cheapest)
        return cheapest;
    if (!constrained)
        return set_new_full(names_count(agents));
    error_set(call->error, "no %s; name one, such as `all`",
              problem->primal ? "block that is allowed stops everyone"
                              : "coalition that is allowed wins");
    return NULL;
}

static struct run *begin_knowledge(struct call *call)
{
    struct problem *problem = session_problem(call->session, call->options, call->error);
    if (!problem)
        return NULL;
    struct run *run = NULL;
    if (problem->own_knowledge)
        error_set(call->error,
                  "a Tileworld keeps no knowledge, since each search has its deadline");
    else if (knowledge_require_diagrams(problem->knowledge, "counting", call->error))
        run = knowledge_count(problem->knowledge);
    problem_free(problem);
    return run;
}

static bool forget(struct call *call)
{
    struct object *subject = session_for_hire(call->session, call->error);
    if (!subject)
        return false;
    if (subject->kind->forget)
        subject->kind->forget(subject);
    struct run *count = begin_knowledge(call);
    if (!count)
        return false;
    run_advance(count, 0, NULL);
    count->type->report(count, call->result);
    run_free(count);
    return true;
}

static const struct option_spec check_options[] = {
    ENGINE_OPTION,
    {.name = "cache",
     .type = OPTION_FLAG,
     .fallback = "yes",
     .help = "start from the positions that a subset was found to win"},
    CACHE_SIZE_OPTION,
    BARRICADES_OPTION,
    AIM_OPTION,
    DEADLINE_OPTION,
    INFORMATION_OPTION,
    MEMORY_OPTION,
    {0},
};

static const struct option_spec knowledge_options[] = {INFORMATION_OPTION, MEMORY_OPTION, {0}};

const struct command coalition_commands[] = {
    {.name = "check",
     .parameters = {{.name = "COALITION", .type = PARAMETER_COALITION}},
     .options = check_options,
     .summary = "decide whether a coalition can force the goal",
     .details =
         "A coalition is `{a, b}`, `{}` or `all`. Everyone else plays against it. A verdict that "
         "is already known is reused, unless an engine is named or the check is stepped.",
     .example = "check {port, depot}",
     .begin = begin_check,
     .conclude = note_verdict,
     .render = render_check},
    {.name = "seek",
     .options = search_options + BLOCK_OPTION_COUNT,
     .summary = "find the cheapest winning coalition, and prove it so",
     .details = "`hitting` checks the cheapest coalition that has a member of every known core. "
                "`coalition` comes down from the grand coalition. `dichotomy` does so too, and "
                "halves its way to minimal winners and cores. `position` works out every "
                "winner at once. `maxsat` solves the clauses of a circuit, a graph or an "
                "abstraction of the game. `auto` "
                "chooses by the shape of the game, and lets several share the work. A search that "
                "is stopped gives the best coalition so far and a lower bound.",
     .example = "seek method=hitting",
     .begin = begin_seek,
     .conclude = conclude_seek,
     .render = render_seek,
     .rows = ranking_rows},
    {.name = "block",
     .options = search_options,
     .summary = "find the cheapest agents or moves without which nobody wins",
     .details = "It is `seek` on the dual problem, in which a set wins if all the others together "
                "lose. Its prices are those of `cost block`, and `require block` rules blocks out. "
                "Where the question is a cut, `auto` finds a maximum flow. With `for=block` or "
                "`for=moves`, `check`, `why`, `winners` and `certify` speak of blocks too. "
                "With `budget=`, it finds the fix that makes the cheapest attack dearest, and "
                "plots that cost against the budget.",
     .example = "block top=3",
     .begin = begin_block,
     .conclude = conclude_block,
     .render = render_block,
     .rows = block_rows},
    {.name = "knowledge",
     .options = knowledge_options,
     .summary = "count the coalitions known to win and to lose",
     .details = "Every check and search adds to the knowledge, and later ones reuse it. The counts "
                "are exact.",
     .example = "knowledge",
     .begin = begin_knowledge,
     .render = render_knowledge},
    {.name = "forget",
     .summary = "clear the current game's knowledge and caches",
     .example = "forget",
     .execute = forget},
    {0},
};
