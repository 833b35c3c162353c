/* `seek` and `block`: the cheapest winner of a problem, and of its dual. */
#include "seek.h"

#include <math.h>

#include "../session/run_object.h"
#include "../session/worlds.h"
#include "cost.h"

static struct run *begin_search(struct call *call, enum aim aim)
{
    const json_t *given = call->options;
    /* A gap with more digits than a double has must not be rounded up. */
    const double gap = result_get_number(given, "gap");
    const struct seek_options options = {
        .method = result_get_text(given, "method"),
        .seed = call_seed(call, given),
        .heuristic = option_choice_index(seek_heuristic_name, result_get_text(given, "heuristic")),
        .gap = call_option_is_exact(call, "gap", NULL) ? gap : nextafter(gap, 0),
        .top = (int)result_get_number(given, "top"),
        .without = result_get_flag(given, "without"),
        .shuffled = text_equal(result_get_text(given, "order"), "random"),
        .lazy = text_equal(result_get_text(given, "growth"), "lazy"),
        .single = result_get_flag(given, "single"),
        .timing = result_get_flag(given, "timing")};
    struct checker_options checking = call_checker_options(call);
    /* Only where a loser is grown by further checks do those ask about supersets of earlier ones.
     */
    if (!result_has(given, "cache"))
        checking.cache = text_equal(options.method, "coalition") || !checking.barricades;
    const struct object *subject = session_for_hire(call->session, call->error);
    struct problem *problem = subject ? object_problem_for(subject, aim, given, call->error) : NULL;
    struct run *run = problem ? problem_seek(problem, options, checking, call->error) : NULL;
    problem_free(problem);
    return run;
}

struct run *begin_seek(struct call *call)
{
    return begin_search(call, AIM_WINNING);
}

struct run *begin_block(struct call *call)
{
    if (!call->memo)
        call->memo = result_text(result_get_text(call->options, "what"));
    const bool of_moves = text_equal(result_get_text(call->options, "what"), "moves");
    return begin_search(call, of_moves ? AIM_MOVES : AIM_BLOCK);
}

bool conclude_block(struct call *call, struct run_object *self)
{
    json_object_set(call->result, "what", self->memo);
    if (text_equal(result_get_text(call->result, "what"), "moves"))
        json_object_set(call->result, "moves", json_object_get(call->result, "coalition"));
    return true;
}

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

static const char *what_name(int index)
{
    static const char *const names[] = {"agents", "moves", NULL};
    return names[index];
}

/* `block` has all the options of `seek`, after its own. */
const struct option_spec search_options[] = {
    {.name = "what",
     .type = OPTION_CHOICE,
     .fallback = "agents",
     .help = "whether to take away agents, or to forbid moves",
     .choice = what_name},
    {.name = "top",
     .type = OPTION_INTEGER,
     .help = "rank so many of the cheapest minimal answers",
     .least = 1,
     .most = 10000},
    {.name = "without",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "also find the best answer without each member of the first"},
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
