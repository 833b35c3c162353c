/* A turn-based game as an oracle. A question goes through these phases, as far as it needs to:
 *
 *   relax     see if it loses even when each opponent has one move
 *   prepare   get an engine, and try to refute the coalition on a known pattern
 *   regress   try briefly to show that it wins, by regression
 *   discover  look for a new pattern that refutes it
 *   solve     grow the attractor to the start, or to its fixpoint, while the regression goes on
 *   explain   read the barricade
 *   shrink    grow the loser, for a smaller core
 *   concede   pass one barricade after another, for more cores */
#include <limits.h>

#include "entente/base/guard.h"
#include "entente/base/option.h"
#include "entente/solve/forward.h"
#include "entente/solve/pattern.h"
#include "entente/solve/solution.h"
#include "family.h"
#include "growth.h"
#include "price_levels.h"

enum {
    REGRESSION_HEAD_START = 200000,  /* in which it decides most coalitions of a random game */
    MOST_REGRESSION_WORK = 30000000, /* for one question; this bounds its memory too */
    WORK_PER_STEP = 100000,
    GROWTH_PATIENCE = 100000, /* on diagrams, where one more agent can cost more than all before */
};

enum phase { RELAX, PREPARE, REGRESS, DISCOVER, SOLVE, EXPLAIN, SHRINK, CONCEDE, ANSWERED };

struct checker {
    struct oracle oracle;
    struct oracle_ops ops;
    struct arena *arena;
    enum engine engine;
    bool use_cache, use_barricades, use_relaxation, use_patterns;
    enum choice iterate;

    struct attractor *exact;
    struct pattern_pool *patterns;        /* only beside the symbolic engine */
    struct attractor *regression;         /* likewise */
    enum progress regressed;              /* how far it has come with this question */
    long regression_work;                 /* on this question */
    long regression_wins, attractor_wins; /* where the two competed */
    struct growth growth;
    struct family *family;
    struct path_search *path;

    int64_t *prices;
    struct solution pricing;
    int64_t enough;

    struct question question;
    enum phase phase;
    long work_when_asked;
    struct attractor *witness; /* the attractor that decides the question */
    struct answer answer;
    struct set *support; /* of the last win, if the oracle offers that */
};

static void ask(struct oracle *oracle, const struct question *question)
{
    struct checker *checker = (struct checker *)oracle;
    /* In a race, the last question may have been answered by the rival. */
    set_list_clear(&checker->answer.cores);
    checker->answer = (struct answer){0};
    checker->question = *question;
    checker->phase = checker->use_relaxation ? RELAX : PREPARE;
    checker->work_when_asked = oracle->work;
}

static enum phase conclude(struct checker *checker, enum verdict verdict)
{
    checker->answer.verdict = verdict;
    checker->answer.source = checker->witness->ops->name;
    const bool explains = checker->use_barricades && checker->question.insight != INSIGHT_NONE;
    return verdict == VERDICT_LOSES && explains ? EXPLAIN : ANSWERED;
}

static enum phase relax(struct checker *checker)
{
    struct set *core = refute_by_relaxation(checker->arena->game, checker->question.coalition,
                                            &checker->oracle.work);
    if (!core)
        return PREPARE;
    checker->answer.verdict = VERDICT_LOSES;
    checker->answer.source = "relaxation";
    LIST_PUSH(checker->answer.cores, core);
    return ANSWERED;
}

static bool wants_patterns(const struct checker *checker)
{
    return checker->question.insight != INSIGHT_CHEAP && checker->use_barricades &&
           checker->use_patterns && checker->arena->game->bits && checker->exact->ops->on_diagrams;
}

static enum phase begin_solving(struct checker *checker)
{
    checker->witness = checker->exact;
    attractor_reset(checker->exact, checker->question.coalition);
    if (checker->use_cache)
        cache_seed(&checker->arena->cache, checker->exact);
    return SOLVE;
}

static enum phase prepare(struct checker *checker)
{
    if (!checker->exact)
        checker->exact = arena_attractor(checker->arena, checker->engine, &checker->oracle.work);
    if (!checker->exact)
        return PREPARE;
    if (!wants_patterns(checker))
        return begin_solving(checker);
    const struct bit_game *bits = checker->arena->game->bits;
    if (!checker->patterns)
        checker->patterns = pattern_pool_new(bits, &checker->oracle.work);
    checker->witness = pattern_pool_recall(checker->patterns, checker->question.coalition);
    if (checker->witness)
        return conclude(checker, VERDICT_LOSES);
    if (!checker->regression)
        checker->regression = cube_attractor_new(bits, &checker->oracle.work);
    attractor_reset(checker->regression, checker->question.coalition);
    checker->regressed = PROGRESS_GROWING;
    checker->regression_work = 0;
    return REGRESS;
}

static void step_regression(struct checker *checker)
{
    const long before = checker->oracle.work;
    checker->regressed = checker->regression->ops->advance(checker->regression);
    checker->regression_work += checker->oracle.work - before;
}

static enum phase conclude_regression(struct checker *checker)
{
    checker->witness = checker->regression;
    if (checker->regressed == PROGRESS_FIXED)
        return conclude(checker, VERDICT_LOSES);
    checker->regression_wins++;
    checker->answer.enough = cube_attractor_choosers(checker->regression);
    return conclude(checker, VERDICT_WINS);
}

/* Its share of the work is the share of the wins that it was the first to show. */
static bool is_regression_due(const struct checker *checker, long other_work)
{
    const double share = (double)(checker->regression_wins + 1) /
                         (double)(checker->regression_wins + checker->attractor_wins + 1);
    return checker->regression_work < MOST_REGRESSION_WORK &&
           (double)checker->regression_work < share * (double)(REGRESSION_HEAD_START + other_work);
}

static enum phase regress(struct checker *checker)
{
    if (!is_regression_due(checker, 0))
        return DISCOVER;
    step_regression(checker);
    if (checker->regressed == PROGRESS_GROWING)
        return REGRESS;
    /* A pattern gives a core sooner, and will refute others too. */
    return checker->regressed == PROGRESS_FIXED && checker->question.insight != INSIGHT_NONE
               ? DISCOVER
               : conclude_regression(checker);
}

static long effort_left(const struct checker *checker)
{
    const long effort = checker->question.effort;
    return effort ? effort - (checker->oracle.work - checker->work_when_asked) : LONG_MAX;
}

static enum phase discover(struct checker *checker)
{
    const long left = effort_left(checker);
    checker->witness =
        left > 0 ? pattern_pool_discover(checker->patterns, checker->question.coalition, left)
                 : NULL;
    if (checker->witness)
        return conclude(checker, VERDICT_LOSES);
    return checker->regressed == PROGRESS_GROWING ? begin_solving(checker)
                                                  : conclude_regression(checker);
}

static enum phase solve(struct checker *checker)
{
    const long work = checker->oracle.work - checker->work_when_asked;
    if (effort_left(checker) < 0)
        return conclude(checker, VERDICT_GAVE_UP);
    if (wants_patterns(checker) && is_regression_due(checker, work - checker->regression_work)) {
        step_regression(checker);
        return checker->regressed == PROGRESS_GROWING ? SOLVE : conclude_regression(checker);
    }
    const enum progress progress = checker->exact->ops->advance(checker->exact);
    if (progress == PROGRESS_WON) {
        checker->attractor_wins += checker->regression != NULL;
        return conclude(checker, VERDICT_WINS);
    }
    if (progress == PROGRESS_FIXED) {
        if (checker->use_cache)
            cache_store(&checker->arena->cache, checker->exact, checker->arena->knowledge);
        return conclude(checker, VERDICT_LOSES);
    }
    return SOLVE;
}

static bool add_barricade(struct checker *checker)
{
    struct set *owners = set_new(checker->witness->coalition->size);
    if (!checker->witness->ops->barricade(checker->witness, owners)) {
        free(owners);
        return false;
    }
    LIST_PUSH(checker->answer.cores, owners);
    return true;
}

/* Further barricades are cheap on an explicit graph, and on diagrams cost as much as a check. */
static enum phase begin_conceding(struct checker *checker)
{
    const struct attractor_ops *engine = checker->witness->ops;
    const bool by_default =
        checker->question.insight == INSIGHT_SMALL_CORES && !engine->on_diagrams;
    if (!engine->concede || set_is_empty(checker->answer.cores.items[0]) ||
        !(checker->iterate == CHOICE_AUTO ? by_default : checker->iterate == CHOICE_YES))
        return ANSWERED;
    attractor_reset(checker->witness, checker->question.coalition);
    return CONCEDE;
}

static enum phase explain(struct checker *checker)
{
    if (checker->question.insight == INSIGHT_CHEAP || !checker->witness->ops->hire)
        return add_barricade(checker) ? begin_conceding(checker) : EXPLAIN;
    growth_begin(&checker->growth, checker->witness,
                 checker->exact->ops->on_diagrams ? GROWTH_PATIENCE : 0);
    return SHRINK;
}

static enum phase shrink(struct checker *checker)
{
    struct set *core = growth_step(&checker->growth);
    if (!core)
        return SHRINK;
    LIST_PUSH(checker->answer.cores, core);
    checker->answer.cores_shrunk = true;
    return begin_conceding(checker);
}

/* A coalition that loses even with a barricade conceded to it is stopped by the next one, which is
 * therefore a core too. These cost one pass in all, but are not shrunk, so by default only the
 * small are kept. */
static enum phase concede(struct checker *checker)
{
    struct attractor *attractor = checker->witness;
    const enum progress progress = attractor->ops->advance(attractor);
    if (progress != PROGRESS_FIXED)
        return progress == PROGRESS_WON ? ANSWERED : CONCEDE;
    set_list *cores = &checker->answer.cores;
    if (!add_barricade(checker))
        return CONCEDE;
    const int size = set_count(cores->items[cores->count - 1]);
    if (!attractor->ops->concede(attractor) ||
        (checker->iterate == CHOICE_AUTO && size > set_count(cores->items[0]) + 1))
        free(cores->items[--cores->count]);
    return size == 0 ? ANSWERED : CONCEDE;
}

static void work(struct oracle *oracle, struct answer *answer)
{
    static enum phase (*const phases[])(struct checker *) = {
        [RELAX] = relax, [PREPARE] = prepare, [REGRESS] = regress, [DISCOVER] = discover,
        [SOLVE] = solve, [EXPLAIN] = explain, [SHRINK] = shrink,   [CONCEDE] = concede};
    struct checker *checker = (struct checker *)oracle;
    const long enough = oracle->work + WORK_PER_STEP;
    bool moving = true;
    while (checker->phase != ANSWERED && moving && oracle->work < enough) {
        const long before = oracle->work;
        const enum phase phase = checker->phase;
        checker->phase = phases[phase](checker);
        /* A phase that neither ends nor works has been stopped by the watchdog. */
        moving = checker->phase != phase || oracle->work != before;
    }
    if (checker->phase == ANSWERED) {
        *answer = checker->answer;
        checker->answer = (struct answer){0};
    }
}

static void ask_family(struct oracle *oracle, long size, bool patient)
{
    struct checker *checker = (struct checker *)oracle;
    DISCARD(family_free, checker->family);
    checker->family = family_new(checker->arena, checker->engine, size, patient);
}

static enum family_state work_family(struct oracle *oracle, dd *winners)
{
    struct checker *checker = (struct checker *)oracle;
    const enum family_state state = family_step(checker->family, winners);
    if (state == FAMILY_GAVE_UP) {
        family_free(checker->family);
        checker->family = NULL;
    }
    return state;
}

static void ask_price(struct oracle *oracle, const struct set *coalition, int64_t enough)
{
    struct checker *checker = (struct checker *)oracle;
    solution_begin_alone(&checker->pricing, checker->arena, coalition, checker->prices,
                         checker->engine);
    checker->enough = enough;
}

static bool work_price(struct oracle *oracle, int64_t *price)
{
    struct checker *checker = (struct checker *)oracle;
    const bool complete = solution_step(&checker->pricing);
    const struct rank rank = solution_start_rank(&checker->pricing);
    *price = rank.won && rank.cost < checker->enough ? rank.cost : checker->enough;
    if (!rank.won && !complete && checker->pricing.reached < checker->enough)
        return false;
    oracle->work += checker->pricing.work;
    return true;
}

static struct price_levels *price_levels(struct oracle *oracle)
{
    const struct checker *checker = (const struct checker *)oracle;
    return checker->prices && checker->engine != ENGINE_SYMBOLIC
               ? price_levels_new(checker->arena, checker->prices)
               : NULL;
}

static enum verdict work_path(struct oracle *oracle, const int64_t *wages, int *turns)
{
    struct checker *checker = (struct checker *)oracle;
    return path_search_serve(&checker->path, checker->arena->game, false, wages, turns);
}

static void weigh(struct oracle *oracle, const int64_t *wages)
{
    growth_weigh(&((struct checker *)oracle)->growth, wages);
}

static const struct set *name_winner(struct oracle *oracle)
{
    struct checker *checker = (struct checker *)oracle;
    checker->exact->ops->support(checker->exact, checker->support);
    return checker->support;
}

static bool has_cached(const struct oracle *oracle, const struct set *coalition)
{
    return cache_has(&((const struct checker *)oracle)->arena->cache, coalition);
}

static bool find_idle(struct oracle *oracle, struct set *idle)
{
    return arena_find_idle(((struct checker *)oracle)->arena, idle);
}

static struct circuit *as_circuit(struct oracle *oracle)
{
    return arena_circuit(((struct checker *)oracle)->arena);
}

static struct and_or *as_and_or(struct oracle *oracle, bool may_list)
{
    return arena_and_or(((struct checker *)oracle)->arena, may_list);
}

static struct game *as_game(struct oracle *oracle)
{
    return ((struct checker *)oracle)->arena->game;
}

static void free_checker(struct oracle *oracle)
{
    struct checker *checker = (struct checker *)oracle;
    attractor_free(checker->exact);
    pattern_pool_free(checker->patterns);
    attractor_free(checker->regression);
    growth_free(&checker->growth);
    family_free(checker->family);
    path_search_free(checker->path);
    solution_end(&checker->pricing);
    free(checker->prices);
    free(checker->support);
    set_list_clear(&checker->answer.cores);
    arena_release(checker->arena);
    free(checker);
}

static struct oracle_ops choose_ops(const struct arena *arena, bool priced)
{
    const bool has_path = arena_is_plain(arena);
    return (struct oracle_ops){.ask = ask,
                               .work = work,
                               .ask_family = ask_family,
                               .work_family = work_family,
                               .free = free_checker,
                               .weigh = weigh,
                               .has_cached = has_cached,
                               .find_idle = find_idle,
                               .as_circuit = as_circuit,
                               .as_and_or = as_and_or,
                               .as_game = has_path ? as_game : NULL,
                               .ask_price = priced ? ask_price : NULL,
                               .work_price = work_price,
                               .price_levels = price_levels,
                               .work_path = has_path ? work_path : NULL};
}

static struct oracle *single_checker(struct arena *arena, const struct checker_options *options,
                                     enum engine engine)
{
    const struct game *game = arena->game;
    struct checker *checker = memory_new(1, sizeof(*checker));
    *checker = (struct checker){
        .oracle = {.ops = &checker->ops,
                   .agents = game->agents,
                   .has_frontiers = options->barricades && arena_is_plain(arena) &&
                                    !game->ops->symbolic && engine != ENGINE_MINMAX &&
                                    !options->relaxation},
        .ops = choose_ops(arena, options->prices),
        .arena = arena_keep(arena),
        .engine = engine,
        .use_cache = options->cache,
        .use_barricades = options->barricades && arena_is_plain(arena),
        .use_relaxation = options->relaxation,
        .use_patterns = text_equal(options->engine, "auto"),
        .iterate = options->iterate,
        .prices = options->prices
                      ? memory_copy(options->prices, names_count(game->actions), sizeof(int64_t))
                      : NULL,
    };
    if (checker->oracle.has_frontiers && !options->cache && !arena->is_of_model) {
        checker->ops.witness = name_winner;
        checker->support = set_new(game_agent_count(game));
    }
    growth_init(&checker->growth, game_agent_count(game));
    return &checker->oracle;
}

struct oracle *checker_new(struct arena *arena, const struct checker_options *options,
                           struct error *error)
{
    const enum engine engine = option_choice_index(checker_engine_name, options->engine);
    const bool needs_moves = options->prices || options->needs_cores || options->relaxation ||
                             options->iterate == CHOICE_YES;
    struct arena *own = arena;
    arena = needs_moves ? arena_of_moves(arena) : arena_for_engine(arena, engine);
    if (!arena_supports(arena, engine, error) ||
        !arena_allows_prices(arena, options->prices, error))
        return NULL;
    if (options->relaxation && !arena_require_plain(arena, "heuristic=relaxation needs", error))
        return NULL;
    if (options->iterate == CHOICE_YES && !arena_require_plain(arena, "iterate=yes needs", error))
        return NULL;
    if (arena->game->model)
        return logic_oracle_new(arena, options, error);
    if (options->cache_megabytes > 0)
        arena->cache.megabytes = options->cache_megabytes;
    struct oracle *rival = NULL;
    if (arena_races(arena, engine)) {
        rival = single_checker(arena, options, ENGINE_SYMBOLIC);
    } else if (!needs_moves && arena_races_model(own, engine)) {
        rival = model_rival_new(own, options->barricades);
    }
    struct oracle *checker = single_checker(arena, options, engine);
    return rival ? checker_race_new(arena, checker, rival) : checker;
}
