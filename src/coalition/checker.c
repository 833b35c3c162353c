/* A game as an oracle. A question goes through these phases, as far as it needs to:
 *
 *   prepare   get an engine, and try to refute the coalition on a pattern
 *   solve     grow the attractor to the start, or to its fixpoint
 *   explain   read the barricade
 *   shrink    grow the loser, for a smaller core
 *   pierce    concede one barricade after another, for more cores */
#include "entente/option.h"
#include "family.h"
#include "growth.h"
#include "pattern.h"

enum {
    WORK_PER_STEP = 100000,
    GROWTH_PATIENCE = 100000, /* on diagrams, where one more agent can cost more than all before */
};

enum phase { PREPARE, SOLVE, EXPLAIN, SHRINK, PIERCE, ANSWERED };

struct checker {
    struct oracle oracle;
    struct arena *arena;
    enum engine engine;
    bool use_cache, use_barricades;

    struct attractor *exact;
    struct pattern_pool *patterns; /* only beside the symbolic engine */
    struct growth growth;
    struct family *family;

    struct question question;
    enum phase phase;
    long work_when_asked;
    struct attractor *witness; /* the attractor that decides the question */
    struct answer answer;
};

static void ask(struct oracle *oracle, const struct question *question)
{
    struct checker *checker = (struct checker *)oracle;
    checker->question = *question;
    checker->phase = PREPARE;
    checker->work_when_asked = oracle->work;
}

static enum phase conclude(struct checker *checker, enum verdict verdict)
{
    checker->answer.verdict = verdict;
    checker->answer.source = checker->witness->ops->name;
    const bool explains = checker->use_barricades && checker->question.insight != INSIGHT_NONE;
    return verdict == VERDICT_LOSES && explains ? EXPLAIN : ANSWERED;
}

static bool wants_patterns(const struct checker *checker)
{
    return checker->question.insight == INSIGHT_SMALL_CORES && checker->use_barricades &&
           checker->engine == ENGINE_AUTO && checker->arena->game->bits &&
           checker->exact->ops->on_diagrams;
}

static enum phase prepare(struct checker *checker)
{
    if (!checker->exact)
        checker->exact = arena_attractor(checker->arena, checker->engine, &checker->oracle.work);
    if (!checker->exact)
        return PREPARE;
    if (wants_patterns(checker)) {
        if (!checker->patterns)
            checker->patterns = pattern_pool_new(checker->arena->game->bits, &checker->oracle.work);
        checker->witness = pattern_pool_refute(checker->patterns, checker->question.coalition);
        if (checker->witness)
            return conclude(checker, VERDICT_LOSES);
    }
    checker->witness = checker->exact;
    attractor_reset(checker->exact, checker->question.coalition);
    if (checker->use_cache)
        cache_seed(&checker->arena->cache, checker->exact);
    return SOLVE;
}

static enum phase solve(struct checker *checker)
{
    const enum progress progress = checker->exact->ops->advance(checker->exact);
    if (progress == PROGRESS_WON)
        return conclude(checker, VERDICT_WINS);
    if (progress == PROGRESS_FIXED) {
        if (checker->use_cache)
            cache_store(&checker->arena->cache, checker->exact);
        return conclude(checker, VERDICT_LOSES);
    }
    const long effort = checker->question.effort;
    return effort && checker->oracle.work - checker->work_when_asked > effort
               ? conclude(checker, VERDICT_GAVE_UP)
               : SOLVE;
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

static enum phase explain(struct checker *checker)
{
    if (checker->question.insight == INSIGHT_CHEAP)
        return add_barricade(checker) ? ANSWERED : EXPLAIN;
    growth_begin(&checker->growth, checker->witness,
                 checker->witness->ops->on_diagrams ? GROWTH_PATIENCE : 0);
    return SHRINK;
}

static enum phase shrink(struct checker *checker)
{
    struct set *core = growth_step(&checker->growth);
    if (!core)
        return SHRINK;
    LIST_PUSH(checker->answer.cores, core);
    checker->answer.cores_shrunk = true;
    if (!checker->witness->ops->concede || set_is_empty(core))
        return ANSWERED;
    attractor_reset(checker->witness, checker->question.coalition);
    return PIERCE;
}

/* A coalition that loses even with a barricade conceded to it is stopped by the next one, which is
 * therefore a core too. These cost one pass in all, but are not shrunk, so only the small are kept.
 */
static enum phase pierce(struct checker *checker)
{
    struct attractor *attractor = checker->witness;
    const enum progress progress = attractor->ops->advance(attractor);
    if (progress != PROGRESS_FIXED)
        return progress == PROGRESS_WON ? ANSWERED : PIERCE;
    set_list *cores = &checker->answer.cores;
    if (!add_barricade(checker))
        return PIERCE;
    const int size = set_count(cores->items[cores->count - 1]);
    if (size > set_count(cores->items[0]) + 1)
        free(cores->items[--cores->count]);
    attractor->ops->concede(attractor);
    return size == 0 ? ANSWERED : PIERCE;
}

static void work(struct oracle *oracle, struct answer *answer)
{
    static enum phase (*const phases[])(struct checker *) = {prepare, solve, explain, shrink,
                                                             pierce};
    struct checker *checker = (struct checker *)oracle;
    const long enough = oracle->work + WORK_PER_STEP;
    bool moving = true;
    while (checker->phase != ANSWERED && moving && oracle->work < enough) {
        const long before = oracle->work;
        const enum phase phase = checker->phase;
        checker->phase = phases[phase](checker);
        moving = checker->phase != phase || oracle->work != before;
    }
    if (checker->phase == ANSWERED) {
        *answer = checker->answer;
        checker->answer = (struct answer){0};
    }
}

static void ask_family(struct oracle *oracle, long size)
{
    struct checker *checker = (struct checker *)oracle;
    family_free(checker->family);
    checker->family = family_new(checker->arena, checker->engine, size);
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

static bool has_cached(const struct oracle *oracle, const struct set *coalition)
{
    return cache_has(&((const struct checker *)oracle)->arena->cache, coalition);
}

static void free_checker(struct oracle *oracle)
{
    struct checker *checker = (struct checker *)oracle;
    attractor_free(checker->exact);
    pattern_pool_free(checker->patterns);
    growth_free(&checker->growth);
    family_free(checker->family);
    set_list_clear(&checker->answer.cores);
    arena_release(checker->arena);
    free(checker);
}

struct oracle *checker_new(struct arena *arena, const struct checker_options *options,
                           struct error *error)
{
    static const struct oracle_ops with_family = {ask,         work,         ask_family,
                                                  work_family, free_checker, has_cached};
    static const struct oracle_ops without_family = {ask,  work,         NULL,
                                                     NULL, free_checker, has_cached};
    const struct game *game = arena->game;
    const enum engine engine = option_choice_index(checker_engine_name, options->engine);
    if (!arena_supports(arena, engine, error))
        return NULL;
    struct checker *checker = memory_new(1, sizeof(*checker));
    *checker = (struct checker){
        .oracle = {.ops = game->turn_based || game->ops->symbolic ? &with_family : &without_family,
                   .agents = game->agents},
        .arena = arena_keep(arena),
        .engine = engine,
        .use_cache = options->cache,
        .use_barricades = options->barricades && game->turn_based,
    };
    growth_init(&checker->growth, game_agent_count(game));
    return &checker->oracle;
}
