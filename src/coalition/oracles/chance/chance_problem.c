/* A game of chance and a threshold, as an oracle and as a problem. A check ends as soon as a bound
 * passes the threshold. It gives no core of its own, so the search grows its losers. */
#include "entente/coalition/chance.h"

struct chance_oracle {
    struct oracle oracle;
    struct appraiser *appraiser;
    enum comparison_sign sign;
    double threshold;
    long effort, asked_at;
};

static void ask(struct oracle *oracle, const struct question *question)
{
    struct chance_oracle *self = (struct chance_oracle *)oracle;
    self->effort = question->effort;
    self->asked_at = self->appraiser->work;
    appraiser_ask(self->appraiser, (struct appraisal){.coalition = question->coalition,
                                                      .threshold = self->threshold});
}

static void work(struct oracle *oracle, struct answer *answer)
{
    struct chance_oracle *self = (struct chance_oracle *)oracle;
    struct appraiser *appraiser = self->appraiser;
    const long before = appraiser->work;
    const bool is_over = appraiser_step(appraiser);
    oracle->work += appraiser->work - before;
    answer->source = appraiser->valuation ? "bounds" : "earlier bounds";
    if (appraiser->failure.message)
        watchdog_refuse("the value cannot be found");
    else if (is_over)
        answer->verdict = appraiser_meets(appraiser, self->sign) ? VERDICT_WINS : VERDICT_LOSES;
    else if (self->effort > 0 && appraiser->work - self->asked_at > self->effort)
        answer->verdict = VERDICT_GAVE_UP;
}

/* The states are listed here, once, before any worker is started. */
static bool find_idle(struct oracle *oracle, struct set *idle)
{
    struct appraiser *appraiser = ((struct chance_oracle *)oracle)->appraiser;
    if (!appraiser_prepare(appraiser))
        return false;
    if (appraiser->failure.message)
        return true;
    const int_list *owners = &appraiser->cache->graph->owners;
    struct set *others = set_new_full(idle->size);
    for (int state = 0; state < owners->count; state++)
        if (owners->items[state] >= 0)
            set_remove(others, owners->items[state]);
    set_unite(idle, others);
    free(others);
    return true;
}

static void warn(const struct oracle *oracle, json_t *result)
{
    const struct appraiser *appraiser = ((const struct chance_oracle *)oracle)->appraiser;
    if (!appraiser->failure.message)
        return;
    result_put_text(result, "failure", appraiser->failure.message);
    result_put(result, "fault", result_error(&appraiser->failure));
}

static void free_oracle(struct oracle *oracle)
{
    appraiser_release(((struct chance_oracle *)oracle)->appraiser);
    free(oracle);
}

struct oracle *chance_oracle_new(struct appraiser *appraiser, enum comparison_sign sign,
                                 double threshold)
{
    static const struct oracle_ops ops = {
        .ask = ask, .work = work, .find_idle = find_idle, .warn = warn, .free = free_oracle};
    struct chance_oracle *self = memory_new(1, sizeof(*self));
    *self =
        (struct chance_oracle){.oracle = {.ops = &ops, .agents = appraiser->cache->game->agents},
                               .appraiser = appraiser_keep(appraiser),
                               .sign = sign,
                               .threshold = threshold};
    return &self->oracle;
}

struct chance_problem {
    struct problem problem;
    struct chance_cache *cache;
    char *goal;
};

bool chance_allows_terms(const struct terms *terms, struct error *error)
{
    return !terms->prices ||
           error_set(error,
                     "action costs need a goal that is won for sure; `cost actions *=0` removes "
                     "them, and `value reward=cost` gives what they are expected to be");
}

/* The coalition may be NULL. The caller clears the query in any case. */
static bool read_goal(const struct problem *problem, const struct checker_options *options,
                      const struct set *coalition, struct chance_query *query, struct error *error)
{
    const struct chance_problem *self = (const struct chance_problem *)problem;
    *query = (struct chance_query){0};
    if (!self->goal)
        return error_set(error, CHANCE_HAS_NO_GOAL);
    if (!chance_allows_terms(problem->terms, error) ||
        !checking_is_plain(options, "a game of chance", error) ||
        !chance_query_read(query, self->cache->game, goal_source_of(self->goal), QUERY_GOAL, error))
        return false;
    if (coalition)
        set_assign(query->coalition, coalition);
    return true;
}

static struct oracle *new_oracle(const struct problem *problem,
                                 const struct checker_options *options, struct error *error)
{
    struct chance_query query;
    struct oracle *oracle = NULL;
    if (read_goal(problem, options, NULL, &query, error)) {
        struct appraiser *appraiser =
            appraiser_new(((const struct chance_problem *)problem)->cache, &query);
        oracle = chance_oracle_new(appraiser, query.sign, query.threshold);
        appraiser_release(appraiser);
    }
    chance_query_clear(&query);
    return oracle;
}

static struct run *check(const struct problem *problem, const struct set *coalition,
                         const struct checker_options *options, bool watched, struct error *error)
{
    (void)watched;
    struct chance_query query;
    struct run *run = read_goal(problem, options, coalition, &query, error)
                          ? value_start(((const struct chance_problem *)problem)->cache, &query,
                                        (struct value_options){.field = "winning"})
                          : NULL;
    chance_query_clear(&query);
    return run;
}

static struct run *explain(const struct problem *problem, const struct set *coalition,
                           struct error *error)
{
    struct chance_query query;
    struct run *run =
        read_goal(problem, &default_checking, coalition, &query, error)
            ? chance_explanation_start(((const struct chance_problem *)problem)->cache, &query)
            : NULL;
    chance_query_clear(&query);
    return run;
}

static bool state_claim(const struct problem *problem, struct claim *claim, struct error *error)
{
    (void)problem, (void)claim;
    return error_set(error, "a probability has no proofs; `why` gives its bounds");
}

static void free_problem(struct problem *problem)
{
    struct chance_problem *self = (struct chance_problem *)problem;
    chance_cache_release(self->cache);
    free(self->goal);
    free(self);
}

struct problem *chance_problem(struct chance_cache *cache, const char *goal,
                               struct knowledge *knowledge, struct terms *terms)
{
    static const struct problem_ops ops = {.oracle = new_oracle,
                                           .check = check,
                                           .explain = explain,
                                           .state_claim = state_claim,
                                           .free = free_problem};
    struct chance_problem *self = memory_new(1, sizeof(*self));
    *self = (struct chance_problem){.problem = {.ops = &ops,
                                                .agents = cache->game->agents,
                                                .terms = terms,
                                                .knowledge = knowledge_keep(knowledge)},
                                    .cache = chance_cache_keep(cache),
                                    .goal = goal ? text_copy(goal) : NULL};
    return &self->problem;
}
