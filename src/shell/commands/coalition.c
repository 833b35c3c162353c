/* `check`, `seek` and `knowledge`: whether a coalition wins, and which is the cheapest that does.
 */
#include <math.h>

#include "../render/render.h"
#include "../session/models.h"
#include "../session/setup.h"
#include "../session/worlds.h"
#include "commands.h"
#include "cost.h"
#include "entente/coalition/seek.h"

static struct checker_options checker_options(const struct call *call)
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
    if (!session_tileworld_if_any(call->session))
        return session_problem(call->session, call->options, call->error);
    error_set(
        call->error,
        "on a Tileworld, `plan COALITION` says whether a team can clear the board, and how soon");
    return NULL;
}

static struct run *begin_check(struct call *call)
{
    struct problem *problem = call_problem_of_coalitions(call);
    struct set *coalition = problem ? call_coalition(call, 0, problem->agents) : NULL;
    const struct checker_options options = checker_options(call);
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
    if (self->subject->kind != &game_kind)
        return true;
    const struct game_object *game = (const struct game_object *)self->subject;
    struct set *coalition =
        game->game->model && result_has(call->result, "winning")
            ? result_to_set(game->game->agents, json_object_get(call->result, "coalition"))
            : NULL;
    struct set *others = coalition ? set_complement(coalition) : NULL;
    if (coalition && result_get_flag(call->result, "winning"))
        knowledge_add_winner(arena_knowledge(game->arena), coalition);
    else if (coalition)
        knowledge_add_core(arena_knowledge(game->arena), others);
    free(others);
    free(coalition);
    return conclude_or_fail(call, self);
}

static struct run *begin_seek(struct call *call)
{
    const json_t *given = call->options;
    /* A gap with more digits than a double has must not be rounded up. */
    const double gap = result_get_number(given, "gap");
    const struct seek_options options = {
        .method = result_get_text(given, "method"),
        .seed = call_seed(call, given),
        .heuristic = option_choice_index(seek_heuristic_name, result_get_text(given, "heuristic")),
        .gap = call_option_is_exact(call, "gap", NULL) ? gap : nextafter(gap, 0),
        .shuffled = text_equal(result_get_text(given, "order"), "random"),
        .lazy = text_equal(result_get_text(given, "growth"), "lazy"),
        .single = result_get_flag(given, "single"),
        .timing = result_get_flag(given, "timing")};
    struct checker_options checking = checker_options(call);
    /* Only where a loser is grown by further checks do those ask about supersets of earlier ones.
     */
    if (!result_has(given, "cache"))
        checking.cache = text_equal(options.method, "coalition") || !checking.barricades;
    struct problem *problem = session_problem(call->session, given, call->error);
    struct run *run = problem ? problem_seek(problem, options, checking, call->error) : NULL;
    problem_free(problem);
    return run;
}

struct set *call_coalition_or_cheapest(struct call *call, const struct problem *problem)
{
    const struct names *agents = problem->agents;
    if (call_argument(call, 0))
        return call_coalition(call, 0, agents);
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
    error_set(call->error, "no coalition that is allowed wins; name one, such as `all`");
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
    else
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

// clang-format off
#define BARRICADES_OPTION                                                                          \
    {.name = "barricades", .type = OPTION_FLAG, .fallback = "yes",                                 \
     .help = "learn from who blocks a losing coalition"}

#define CACHE_SIZE_OPTION                                                                          \
    {.name = "cache-size", .type = OPTION_NUMBER,                                                  \
     .help = "megabytes for the game's cache, which starts with 16", .least = 1e-6, .most = 1e6}
// clang-format on

static const char *order_name(int index)
{
    static const char *const names[] = {"declared", "random", NULL};
    return names[index];
}

static const char *growth_name(int index)
{
    static const char *const names[] = {"full", "lazy", NULL};
    return names[index];
}

static const struct option_spec check_options[] = {
    ENGINE_OPTION,
    {.name = "cache",
     .type = OPTION_FLAG,
     .fallback = "yes",
     .help = "start from the positions that a subset was found to win"},
    CACHE_SIZE_OPTION,
    BARRICADES_OPTION,
    {0},
};

static const struct option_spec seek_options[] = {
    {.name = "method",
     .type = OPTION_CHOICE,
     .fallback = "auto",
     .help = "how to search",
     .choice = seek_method_name},
    {.name = "gap",
     .type = OPTION_NUMBER,
     .fallback = "0",
     .help = "stop once no winner can be cheaper by more than this",
     .most = 1e15},
    ENGINE_OPTION,
    {.name = "cache",
     .type = OPTION_FLAG,
     .help = "start each check from what a subset wins; on for method=coalition"},
    CACHE_SIZE_OPTION,
    BARRICADES_OPTION,
    {.name = "iterate",
     .type = OPTION_FLAG,
     .help = "pass each barricade to find the next; on where that is cheap"},
    {.name = "single",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "first test whether there is only one minimal winner"},
    {.name = "heuristic",
     .type = OPTION_CHOICE,
     .fallback = "none",
     .help = "a guide to what to check",
     .choice = seek_heuristic_name},
    {.name = "order",
     .type = OPTION_CHOICE,
     .fallback = "declared",
     .help = "in which method=coalition adds agents",
     .choice = order_name},
    {.name = "growth",
     .type = OPTION_CHOICE,
     .fallback = "full",
     .help = "whether method=coalition makes every loser maximal",
     .choice = growth_name},
    DEADLINE_OPTION,
    {.name = "timing",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "report the CPU time of the checks and of the heuristic"},
    GENERATOR_SEED_OPTION,
    {0},
};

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
     .options = seek_options,
     .summary = "find the cheapest winning coalition, and prove it so",
     .details = "`hitting` checks the cheapest coalition that has a member of every known core. "
                "`coalition` comes down from the grand coalition. `position` works out every "
                "winner at once. `auto` uses `hitting`, and tries `position` if that goes on for "
                "long. A search that is stopped gives the best coalition so far and a lower bound.",
     .example = "seek method=hitting",
     .begin = begin_seek,
     .render = render_seek},
    {.name = "knowledge",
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
