/* Questions of probability and of expected reward. */
#include "chance.h"

#include "../render/chance.h"
#include "../session/commitments.h"
#include "../session/hiring.h"
#include "../session/information.h"
#include "../session/machine_object.h"
#include "../session/run_object.h"
#include "entente/base/guard.h"
#include "entente/coalition/chance.h"
#include "entente/formats/prism.h"
#include "entente/game/sentence.h"

bool call_asks_of_chance(const struct call *call)
{
    return object_prism_game(call->session->work.current[ROLE_SUBJECT]) ||
           (call_argument(call, 0) && formula_is_of_chance(call_goal_source(call, 0)));
}

static struct chance_cache *current_cache(const struct call *call)
{
    const struct object *subject = session_current(call->session, NULL, call->error);
    struct chance_cache *cache =
        subject ? object_chance(subject, call->options, call->error) : NULL;
    if (!cache || !text_equal(result_get_text(call->options, "engine"), "symbolic"))
        return cache;
    error_set(call->error,
              "questions of chance are answered on a list of the states; use engine=explicit");
    return NULL;
}

/* A path may speak of a last action, which only a fork of the model can begin to keep. */
static struct chance_cache *cache_of_fork(const struct call *call, struct model *model,
                                          struct goal_source source, enum query_use use)
{
    struct model *fork = model_fork(model);
    struct chance_query query = {0};
    const bool is_read = chance_query_read(&query, &fork->game, source, use, call->error) &&
                         model_finish(fork, call->error);
    chance_query_clear(&query);
    const struct game_object *game = session_game(call->session, NULL);
    struct chance_cache *cache = NULL;
    if (is_read && game_information(game, call->options).is_observed && model_hides(fork))
        error_set(call->error,
                  "probabilities need agents who see the last actions in the path, and "
                  "these do not; information=perfect assumes that they do");
    else if (is_read)
        cache = chance_cache_new(&fork->game);
    game_release(&fork->game);
    return cache;
}

/* Returns a new reference to the cache that the query is for, or NULL. The caller clears the query
 * in any case. */
static struct chance_cache *read_query(const struct call *call, struct chance_cache *own,
                                       struct goal_source source, enum query_use use,
                                       struct chance_query *query)
{
    if (chance_query_read(query, own->game, source, use, call->error))
        return chance_cache_keep(own);
    struct model *model = own->game->model;
    if (!model || !model->lexicon)
        return NULL;
    chance_query_clear(query);
    error_clear(call->error);
    struct chance_cache *cache = cache_of_fork(call, model, source, use);
    if (cache && !chance_query_read(query, cache->game, source, use, call->error))
        DISCARD(chance_cache_release, cache);
    return cache;
}

struct run *begin_chance_reachable(struct call *call)
{
    struct chance_cache *cache = current_cache(call);
    return cache ? chance_reachable_start(cache) : NULL;
}

static struct run *begin_properties(const struct call *call, struct chance_cache *cache)
{
    const chance_query_list *queries = prism_properties(cache->game);
    const int number = (int)result_get_number(call->options, "number");
    if (queries->count == 0)
        error_set(call->error, "there are no properties; give a formula, or load with props=FILE");
    else if (number > queries->count)
        error_set(call->error, "the file has only %d", queries->count);
    else if (number == 0)
        return properties_start(cache, queries);
    else if (queries->items[number - 1].refusal)
        error_set(call->error, "%s", queries->items[number - 1].refusal);
    else
        return value_start(cache, &queries->items[number - 1],
                           (struct value_options){.field = "holds"});
    return NULL;
}

struct run *begin_chance_holds(struct call *call)
{
    struct chance_cache *cache = current_cache(call);
    if (!cache)
        return NULL;
    if (!call_argument(call, 0))
        return begin_properties(call, cache);
    if (result_has(call->options, "number")) {
        error_set(call->error, "give a formula or number=, not both");
        return NULL;
    }
    struct chance_query query = {0};
    cache = read_query(call, cache, call_goal_source(call, 0), QUERY_VERDICT, &query);
    struct run *run =
        cache ? value_start(cache, &query, (struct value_options){.field = "holds"}) : NULL;
    chance_query_clear(&query);
    chance_cache_release(cache);
    return run;
}

struct run *begin_chance_strategy(struct call *call)
{
    const struct object *subject = call->session->work.current[ROLE_SUBJECT];
    struct chance_cache *cache = current_cache(call);
    if (!cache || !call_note_name(call, &machine_kind))
        return NULL;
    if (!object_hiring(subject).setup->goal) {
        error_set(call->error, "%s", CHANCE_HAS_NO_GOAL);
        return NULL;
    }
    struct problem *problem = object_problem(subject, call->options, call->error);
    struct set *coalition = problem ? call_coalition_or_cheapest(call, problem) : NULL;
    struct chance_query query = {0};
    struct run *run = NULL;
    if (coalition && object_chance_goal(subject, cache, coalition, &query, call->error))
        run = value_start(cache, &query,
                          (struct value_options){.field = "winning", .makes_machine = true});
    chance_query_clear(&query);
    free(coalition);
    problem_free(problem);
    return run;
}

static bool read_reward(const struct call *call, const struct game *game,
                        struct chance_query *query)
{
    if (!result_has(call->options, "reward"))
        return true;
    if (!game->rewards || names_count(game->rewards) == 0)
        return error_set(call->error, "the game has no rewards");
    if (query->is_safety || query->safe != CONDITION_TRUE || query->steps != NO_STEP_BOUND)
        return call_fail(call, 0, "a reward is counted until something is reached, as in F p");
    query->reward = names_require(game->rewards, result_get_text(call->options, "reward"), "reward",
                                  call->error);
    return query->reward >= 0;
}

static struct run *begin_value(struct call *call)
{
    struct chance_cache *cache = current_cache(call);
    const bool makes_machine = result_has(call->options, "strategy");
    if (!cache || (makes_machine &&
                   !session_may_name(call->session, result_get_text(call->options, "strategy"),
                                     &machine_kind, call->error)))
        return NULL;
    struct chance_query query = {0};
    struct run *run = NULL;
    cache = read_query(call, cache, call_goal_source(call, 0), QUERY_VALUE, &query);
    if (cache && read_reward(call, cache->game, &query)) {
        query.minimizes = result_get_flag(call->options, "minimize");
        run = value_start(cache, &query, (struct value_options){.makes_machine = makes_machine});
    }
    chance_query_clear(&query);
    chance_cache_release(cache);
    return run;
}

static bool conclude_value(struct call *call, struct run_object *self)
{
    report_information(self->subject, self->options, call->result);
    if (!self->run->product)
        return conclude_or_fail(call, self);
    const char *name = result_get_text(self->options, "strategy");
    const bool is_free = session_may_name(call->session, name, &machine_kind, NULL);
    return call_keep_strategy(call, self->run, is_free ? name : NULL, "strategy");
}

/* The goal's text, if it can stand for a path. `F p and q` cannot: as a goal that is won for sure
 * it is a conjunction, while in a path the condition reaches to the end. */
static const char *path_of_goal(const struct call *call)
{
    const struct object *subject = call->session->work.current[ROLE_SUBJECT];
    const char *text = object_hiring(subject).setup->goal;
    if (object_has_chance_goal(subject))
        return text;
    const struct game_object *game = session_game(call->session, NULL);
    struct error ignored = {0};
    struct sentence *goal = arena_goal(game->arena, &ignored);
    error_clear(&ignored);
    if (!goal)
        return NULL;
    const struct clause *path = sentence_at(goal, sentence_at(goal, goal->root)->left);
    const bool is_one_path = path->form == FORM_UNTIL || path->form == FORM_RELEASE;
    sentence_free(goal);
    if (!is_one_path)
        return NULL;
    return text ? text : game->game->model->goal_text;
}

/* As `read_query`. */
static struct chance_cache *read_curve_path(const struct call *call, struct chance_cache *own,
                                            struct chance_query *query)
{
    if (call_argument(call, 0))
        return read_query(call, own, call_goal_source(call, 0), QUERY_PATH, query);
    const char *goal = path_of_goal(call);
    if (goal && chance_query_read(query, own->game, goal_source_of(goal), QUERY_PATH, call->error))
        return chance_cache_keep(own);
    error_set(call->error, "give a path, as in `curve F done`");
    return NULL;
}

static struct run *begin_curve(struct call *call)
{
    struct chance_cache *cache = current_cache(call);
    if (!cache)
        return NULL;
    const struct hiring hiring = object_hiring(call->session->work.current[ROLE_SUBJECT]);
    struct chance_query query = {0};
    cache = read_curve_path(call, cache, &query);
    query.minimizes |= result_get_flag(call->options, "minimize");
    struct terms *terms = cache ? hiring_terms(&hiring, call->error) : NULL;
    struct run *run = terms && chance_allows_terms(terms, call->error)
                          ? chance_curve_start(cache, &query, terms, call_seed(call, call->options))
                          : NULL;
    if (terms)
        terms_release(terms);
    chance_query_clear(&query);
    chance_cache_release(cache);
    return run;
}

static bool conclude_curve(struct call *call, struct run_object *self)
{
    result_put(call->result, "figure", curve_figure(call->result));
    return conclude_informed(call, self);
}

static const struct option_spec value_options[] = {
    {.name = "minimize",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "the coalition wants the least, and the others the most"},
    {.name = "reward",
     .type = OPTION_TEXT,
     .help = "give the expected sum of this reward, and not a probability"},
    {.name = "strategy",
     .type = OPTION_TEXT,
     .help = "keep the coalition's strategy as a machine of this name"},
    INFORMATION_OPTION,
    {0},
};

static const struct option_spec curve_options[] = {
    {.name = "minimize",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "the coalition wants the path to be unlikely"},
    INFORMATION_OPTION,
    {0},
};

const struct command chance_commands[] = {
    {.name = "value",
     .parameters = {{.name = "FORMULA", .type = PARAMETER_FACTS}},
     .options = value_options,
     .summary = "find the probability that a coalition can make sure of, between proven bounds",
     .details =
         "The formula is a coalition and a path: `X p`, or `F p`, `G p` "
         "or `p U q`, each perhaps with a bound on steps as in `F<=10 p`. A reward is counted "
         "along `F p`, and is infinite if p may be missed.",
     .example = "value <<sender, repeater>> F delivered",
     .begin = begin_value,
     .conclude = conclude_value,
     .render = render_value},
    {.name = "curve",
     .parameters = {{.name = "PATH", .type = PARAMETER_FACTS, .optional = true}},
     .options = curve_options,
     .summary = "find the probability that each budget buys",
     .details = "The path is by default that of the goal. Each row is a cheapest coalition that "
                "does better than the row before. `export result FILE.svg` writes the plot.",
     .example = "curve F delivered",
     .begin = begin_curve,
     .conclude = conclude_curve,
     .render = render_curve,
     .rows = curve_rows},
    {0},
};
