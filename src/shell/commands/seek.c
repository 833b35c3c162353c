/* `seek` and `block`: the cheapest winner of a problem, and of its dual. */
#include "seek.h"

#include <inttypes.h>
#include <math.h>

#include "../render/render.h"
#include "../session/game_object.h"
#include "../session/run_object.h"
#include "../session/source.h"
#include "../session/worlds.h"
#include "cost.h"
#include "entente/coalition/budget.h"
#include "entente/experiment/sweep.h"

/* The first option that is not at its default and has no meaning beside a budget, or NULL. */
static const char *option_against_budget(const json_t *given, bool of_moves)
{
    static const char *const never[] = {"top",    "without", "gap", "single",
                                        "timing", "shard",   "solo"};
    static const char *const always[] = {"what", "budget", "deadline", "seed", "information"};
    for (const struct option_spec *spec = search_options; spec->name; spec++) {
        bool is_refused = of_moves;
        for (int i = 0; i < COUNT_OF(never); i++)
            is_refused |= text_equal(spec->name, never[i]);
        for (int i = 0; i < COUNT_OF(always); i++)
            is_refused &= !text_equal(spec->name, always[i]);
        char *value = result_format_value(json_object_get(given, spec->name));
        is_refused &= result_has(given, spec->name) && !text_equal_or_null(value, spec->fallback);
        free(value);
        if (is_refused)
            return spec->name;
    }
    return NULL;
}

static struct run *begin_budget(struct call *call, const struct object *subject,
                                const struct problem *block, struct budget_options options)
{
    const bool of_moves = text_equal(result_get_text(call->options, "what"), "moves");
    const char *misfit = option_against_budget(call->options, of_moves);
    if (misfit) {
        error_set(call->error, "%s= cannot be combined with budget=%s", misfit,
                  option_against_budget(call->options, false) ? "" : " and what=moves");
        return NULL;
    }
    if (!call_option_is_exact(call, "budget", call->error))
        return NULL;
    options.budget = result_get_number(call->options, "budget");
    options.prices = block->terms;
    struct arena *arena = subject->kind == &game_kind
                              ? game_arena((const struct game_object *)subject, call->options)
                              : NULL;
    if (!of_moves)
        return budget_of_agents(block->primal, arena, &options, call->error);
    if (!arena) {
        error_set(call->error,
                  "budget= fixes the moves only of a game of turns; leave out what=moves");
        return NULL;
    }
    const struct hiring hiring = object_hiring(subject);
    struct terms *terms = hiring_terms(&hiring, call->error);
    struct run *run = terms ? budget_of_moves(arena, terms, &options, call->error) : NULL;
    terms_release(terms);
    return run;
}

/* Workers do not tell whether a loss rests on a bound on memory. */
static bool has_plain_information(const struct call *call)
{
    if (!session_game_if_any(call->session))
        return true;
    if (result_has(call->options, "memory"))
        return false;
    const struct game_object *game = session_game(call->session, NULL);
    return !arena_information(game_arena(game, call->options)).is_observed;
}

static struct run *begin_search(struct call *call, enum aim aim)
{
    const json_t *given = call->options;
    /* A gap with more digits than a double has must not be rounded up. */
    const double gap = result_get_number(given, "gap");
    long shard = 0;
    long shard_count = 0;
    if (!call_shard(call, SEEK_MOST_SHARDS, &shard, &shard_count))
        return NULL;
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
        .timing = result_get_flag(given, "timing"),
        .may_fork = !call->watched && has_plain_information(call),
        .solo_work = (long)(result_get_number(given, "solo") * 1e6),
        .shard = (int)shard,
        .shard_count = (int)shard_count};
    struct checker_options checking = call_checker_options(call);
    /* Only where a loser is grown by further checks do those ask about supersets of earlier ones.
     */
    if (!result_has(given, "cache"))
        checking.cache = text_equal(options.method, "coalition") || !checking.barricades;
    const struct object *subject = session_for_hire(call->session, call->error);
    struct problem *problem = subject ? object_problem_for(subject, aim, given, call->error) : NULL;
    if (!problem)
        return NULL;
    struct run *run =
        result_has(given, "budget")
            ? begin_budget(call, subject, problem,
                           (struct budget_options){.seeking = options, .checking = checking})
            : problem_seek(problem, options, checking, call->error);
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

static uint64_t add_value(uint64_t fingerprint, const json_t *value)
{
    struct text_builder builder;
    json_dumpf(value, text_begin(&builder), JSON_SORT_KEYS | JSON_ENCODE_ANY);
    char *text = text_end(&builder);
    fingerprint = fingerprint_add(fingerprint, text);
    free(text);
    return fingerprint;
}

/* A fingerprint of the question, by which `merge` tells the shards of one search from others. */
static json_t *shard_of(const struct run_object *self)
{
    const struct source *source = self->subject->kind->source(self->subject);
    json_t *question =
        json_pack("{sssO*sO*sO*so}", "command", self->command->name, "what", self->memo, "deadline",
                  json_object_get(self->options, "deadline"), "options", source->options, "setup",
                  setup_save(object_hiring(self->subject).setup));
    json_object_set(question, "information", json_object_get(self->options, "information"));
    json_object_set(question, "memory", json_object_get(self->options, "memory"));
    uint64_t fingerprint = fingerprint_add(add_value(0, question), source->text);
    fingerprint = fingerprint_add(fingerprint, source->companion ? source->companion : "");
    json_decref(question);
    return json_sprintf("q%016" PRIx64, fingerprint);
}

bool conclude_seek(struct call *call, struct run_object *self)
{
    if (result_has(call->result, "shard_count"))
        result_put(call->result, "shard_of", shard_of(self));
    return conclude_informed(call, self);
}

bool conclude_block(struct call *call, struct run_object *self)
{
    json_object_set(call->result, "what", self->memo);
    if (text_equal(result_get_text(call->result, "what"), "moves"))
        json_object_set(call->result, "moves", json_object_get(call->result, "coalition"));
    if (result_has(call->result, "budget"))
        result_put(call->result, "figure", budget_figure(call->result));
    return conclude_seek(call, self);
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
    {.name = "budget",
     .type = OPTION_NUMBER,
     .help = "spend at most this, on making the cheapest attack as dear as can be",
     .most = 1e15},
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
    INFORMATION_OPTION,
    MEMORY_OPTION,
    {.name = "timing",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "report the CPU time of the checks and of the heuristic"},
    {.name = "solo",
     .type = OPTION_NUMBER,
     .fallback = "50",
     .help = "millions of units of work that a method does alone, before it has workers or keeps "
             "to a shard",
     .most = 1e9},
    {.name = "shard",
     .type = OPTION_TEXT,
     .fallback = "1/1",
     .help = "I/N proves a bound only for the Ith of N parts, which `merge` joins"},
    GENERATOR_SEED_OPTION,
    {0},
};
