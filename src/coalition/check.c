/* The run behind `check`: one attractor, with an event for each layer. */
#include "arena_state.h"
#include "entente/logic.h"
#include "entente/option.h"

enum { NAMES_IN_A_SENTENCE = 12 };

struct check {
    struct run run;
    struct arena *arena;
    struct set *coalition;
    struct checker_options options;
    enum engine engine;
    bool watched;
    struct attractor *attractor;
    long work;
    int layers_told;
    enum verdict verdict;
    const char *source;
    bool seeded;
    struct set *blockers;
};

/* Counting a diagram costs as much as making it, so only a watched check counts its positions. */
struct layer_event {
    int layer;
    double positions; /* negative if not counted */
};

static void tell_layer(struct check *check)
{
    struct layer_event *event = run_emit(&check->run, "layer", sizeof(*event));
    check->layers_told = check->attractor->layers;
    if (!event)
        return;
    *event = (struct layer_event){check->layers_told, -1};
    if (check->attractor->ops->count && (check->watched || !check->attractor->ops->on_diagrams)) {
        mpz_t positions;
        mpz_init(positions);
        check->attractor->ops->count(check->attractor, positions);
        event->positions = mpz_get_d(positions);
        mpz_clear(positions);
    }
}

static bool decide(struct check *check, enum verdict verdict, const char *source)
{
    check->verdict = verdict;
    check->source = source;
    run_emit(&check->run, "check", 0);
    return true;
}

static bool begin(struct check *check)
{
    const struct knowledge *knowledge = check->arena->knowledge;
    const bool may_recall = !check->watched && check->engine == ENGINE_AUTO;
    if (may_recall && knowledge_wins(knowledge, check->coalition))
        return decide(check, VERDICT_WINS, "knowledge");
    if (may_recall && knowledge_loses(knowledge, check->coalition))
        return decide(check, VERDICT_LOSES, "knowledge");
    check->attractor = arena_attractor(check->arena, check->engine, &check->work);
    if (!check->attractor)
        return false;
    check->attractor->layered = check->watched || !check->attractor->ops->on_diagrams;
    attractor_reset(check->attractor, check->coalition);
    check->seeded = check->options.cache && !check->watched &&
                    cache_seed(&check->arena->cache, check->attractor);
    tell_layer(check);
    return false;
}

static bool lose(struct check *check)
{
    struct attractor *attractor = check->attractor;
    const bool has_barricade = check->options.barricades && arena_is_plain(check->arena);
    struct set *core =
        has_barricade ? set_new(check->coalition->size) : set_complement(check->coalition);
    if (has_barricade && !attractor->ops->barricade(attractor, core)) {
        free(core);
        return false;
    }
    knowledge_add_core(check->arena->knowledge, core);
    if (check->options.cache)
        cache_store(&check->arena->cache, attractor, check->arena->knowledge);
    if (has_barricade) {
        check->blockers = core;
        run_emit(&check->run, "barricade", 0);
    } else {
        free(core);
    }
    return decide(check, VERDICT_LOSES, attractor->ops->name);
}

static bool step(struct run *run)
{
    struct check *check = (struct check *)run;
    if (!check->attractor)
        return begin(check);
    const enum progress progress = check->attractor->ops->advance(check->attractor);
    if (check->attractor->layers > check->layers_told)
        tell_layer(check);
    if (progress == PROGRESS_GROWING)
        return false;
    if (progress == PROGRESS_FIXED)
        return lose(check);
    knowledge_add_winner(check->arena->knowledge, check->coalition);
    return decide(check, VERDICT_WINS, check->attractor->ops->name);
}

static void report(const struct run *run, json_t *result)
{
    const struct check *check = (const struct check *)run;
    const struct names *agents = check->arena->game->agents;
    result_put(result, "coalition", result_members(agents, check->coalition));
    result_put(result, "winning",
               check->verdict == VERDICT_PENDING ? json_null()
                                                 : json_boolean(check->verdict == VERDICT_WINS));
    result_put(result, "barricade", result_members(agents, check->blockers));
    result_put_text(result, "decided_by", check->source);
    result_put_flag(result, "cached", check->seeded);
}

static void describe_layer(FILE *out, const struct check *check, const struct layer_event *event,
                           json_t *fields)
{
    result_put_number(fields, "layer", event->layer);
    result_put(fields, "positions",
               event->positions < 0 ? json_null() : result_number(event->positions));
    if (event->positions < 0) {
        fprintf(out, "round %d of working out the won positions", event->layer);
        return;
    }
    fprintf(out, "%.15g position%s ", event->positions, event->positions == 1 ? " is" : "s are");
    if (check->seeded)
        fprintf(out, "won, %d move%s beyond the cached ones", event->layer,
                text_plural(event->layer));
    else if (event->layer == 0)
        fputs("in the goal", out);
    else
        fprintf(out, "won within %d move%s", event->layer, text_plural(event->layer));
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    const struct check *check = (const struct check *)run;
    const struct names *agents = check->arena->game->agents;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    if (text_equal(event->kind, "layer")) {
        describe_layer(out, check, (const struct layer_event *)event->payload, fields);
    } else if (text_equal(event->kind, "barricade")) {
        result_put(fields, "core", result_members(agents, check->blockers));
        fputs("the won positions stop growing; those next to them belong to ", out);
        names_write_set(out, agents, check->blockers, NAMES_IN_A_SENTENCE);
    } else {
        report(run, fields);
        names_write_set(out, agents, check->coalition, NAMES_IN_A_SENTENCE);
        fputs(check->verdict == VERDICT_WINS ? " wins" : " loses", out);
    }
    char *sentence = text_end(&builder);
    result_put_text(fields, "text", sentence);
    free(sentence);
}

static void set_scene(const struct run *run, json_t *scene)
{
    const struct check *check = (const struct check *)run;
    result_put_text(scene, "shows", "check");
    result_put(scene, "coalition", result_members(check->arena->game->agents, check->coalition));
}

static void free_check(struct run *run)
{
    struct check *check = (struct check *)run;
    attractor_free(check->attractor);
    arena_release(check->arena);
    free(check->coalition);
    free(check->blockers);
    free(check);
}

struct run *check_start(struct arena *arena, const struct set *coalition,
                        const struct checker_options *options, bool watched, struct error *error)
{
    static const char *const kinds[] = {"layer", "barricade", "check", NULL};
    static const struct run_type type = {kinds, step, report, describe, free_check, set_scene};
    const enum engine engine = option_choice_index(checker_engine_name, options->engine);
    arena = arena_for_engine(arena, engine);
    if (!arena_supports(arena, engine, error))
        return NULL;
    if (arena->game->model) {
        struct sentence *goal = arena_goal(arena, error);
        return goal ? goal_start(arena->atlas, goal, coalition, options->engine, false) : NULL;
    }
    if (options->cache_megabytes > 0)
        arena->cache.megabytes = options->cache_megabytes;
    struct check *check = memory_new(1, sizeof(*check));
    *check = (struct check){
        .run.type = &type,
        .arena = arena_keep(arena),
        .coalition = set_copy(coalition),
        .options = {.cache = options->cache, .barricades = options->barricades},
        .engine = engine,
        .watched = watched,
    };
    return &check->run;
}
