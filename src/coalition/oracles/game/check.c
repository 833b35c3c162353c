/* The run behind `check`: an attractor, or one of each engine in a race, with an event for each
 * layer, or for each pass of MinMax. */
#include "entente/base/option.h"
#include "entente/solve/arena_state.h"
#include "entente/solve/logic.h"

enum { NAMES_IN_A_SENTENCE = 12, POSITIONS_NAMED = 4 };

struct check {
    struct run run;
    struct arena *arena;
    struct set *coalition;
    struct checker_options options;
    enum engine engine;
    bool watched;
    bool races;
    struct race race;
    struct attractor *attractors[LANE_COUNT];
    struct attractor *attractor; /* the one whose turn it is */
    struct oracle *rival;        /* for a model, this takes the place of the symbolic attractor */
    long work;
    int layers_told;
    long searches; /* steps of MinMax */
    int won;       /* the positions that it had won before this pass */
    enum verdict verdict;
    const char *source;
    bool seeded[LANE_COUNT];
    struct set *blockers;
};

/* Counting a diagram costs as much as making it, so only a watched check counts its positions. */
struct layer_event {
    int layer;
    double positions; /* negative if not counted */
    bool is_seeded;
    int length;
    int facts[]; /* of a few new positions, each followed by -1 */
};

static int_list sample_positions(const struct check *check)
{
    const struct attractor *attractor = check->attractor;
    int_list all = {0};
    int_list facts = {0};
    for (int i = 0; i < POSITIONS_NAMED && attractor->ops->sample &&
                    attractor->ops->sample(attractor, check->arena->game, i, &facts);
         i++) {
        for (int j = 0; j < facts.count; j++)
            LIST_PUSH(all, facts.items[j]);
        LIST_PUSH(all, -1);
    }
    free(facts.items);
    return all;
}

static void tell_layer(struct check *check)
{
    const bool counts =
        check->attractor->ops->count && (check->watched || !check->attractor->ops->on_diagrams);
    const bool is_seeded = check->seeded[check->race.lane];
    const int_list facts = counts && !is_seeded && check->run.trace_limit > 0
                               ? sample_positions(check)
                               : (int_list){0};
    struct layer_event *event =
        run_emit(&check->run, "layer", sizeof(*event) + facts.count * sizeof(int));
    check->layers_told = check->attractor->layers;
    if (event)
        *event = (struct layer_event){.layer = check->layers_told,
                                      .positions = -1,
                                      .is_seeded = is_seeded,
                                      .length = facts.count};
    for (int i = 0; event && i < facts.count; i++)
        event->facts[i] = facts.items[i];
    free(facts.items);
    if (event && counts) {
        mpz_t positions;
        mpz_init(positions);
        check->attractor->ops->count(check->attractor, positions);
        event->positions = mpz_get_d(positions);
        mpz_clear(positions);
    }
}

static json_t *describe_extent(struct search_extent extent, int pass)
{
    return json_pack("{sisisi}", "pass", pass, "met", extent.met, "won", extent.won);
}

/* Tells what a step of MinMax has done. The passes are numbered from 1. */
static void tell_pass(struct check *check, enum progress progress)
{
    const struct attractor *attractor = check->attractor;
    const struct search_extent extent = attractor->ops->extent(attractor);
    const int pass = check->layers_told + 1;
    if (progress == PROGRESS_GROWING && attractor->layers < pass) {
        if (!watchdog_poll() && run_is_milestone(++check->searches))
            run_say(&check->run, "visit", describe_extent(extent, pass),
                    "pass %d is at depth %d, and has won %d of the %d positions met", pass,
                    extent.depth, extent.won, extent.met);
        return;
    }
    static const char *const sequels[] = {
        [PROGRESS_GROWING] = "the start is lost for now, so the losses are tried again",
        [PROGRESS_WON] = "the start is won",
        [PROGRESS_FIXED] = "it found no win outside the goal, so the losses are final"};
    const int gained = extent.won - check->won;
    check->layers_told = attractor->layers;
    check->won = extent.won;
    json_t *fields = describe_extent(extent, pass);
    result_put_number(fields, "layer", pass);
    result_put(fields, "positions", json_null());
    result_put_number(fields, "gained", gained);
    run_say(&check->run, "layer", fields,
            "pass %d ends with %d of %d position%s won, %d of them new; %s", pass, extent.won,
            extent.met, text_plural(extent.met), gained, sequels[progress]);
}

static void tell_beginning(struct check *check)
{
    if (!check->attractor->ops->extent) {
        tell_layer(check);
        return;
    }
    check->layers_told = 0;
    run_say(&check->run, "layer", json_pack("{sisn}", "layer", 0, "positions"),
            "each pass goes depth first from the start, and counts a position on its own branch as "
            "lost");
}

static bool decide(struct check *check, enum verdict verdict, const char *source)
{
    check->verdict = verdict;
    check->source = source;
    run_emit(&check->run, "check", 0);
    return true;
}

static bool recall(struct check *check)
{
    const struct knowledge *knowledge = check->arena->knowledge;
    if (knowledge_wins(knowledge, check->coalition))
        return decide(check, VERDICT_WINS, "knowledge");
    if (knowledge_loses(knowledge, check->coalition))
        return decide(check, VERDICT_LOSES, "knowledge");
    return false;
}

static void begin(struct check *check, enum lane lane)
{
    const enum engine engine = check->races ? lane_engine(lane) : check->engine;
    check->attractor = check->attractors[lane] =
        arena_attractor(check->arena, engine, &check->work);
    if (!check->attractor)
        return;
    check->attractor->layered = check->watched || !check->attractor->ops->on_diagrams;
    attractor_reset(check->attractor, check->coalition);
    check->seeded[lane] = check->options.cache && !check->watched &&
                          cache_seed(&check->arena->cache, check->attractor);
    if (check->layers_told < 0)
        tell_beginning(check);
}

static bool win(struct check *check, const char *source)
{
    knowledge_add_winner(check->arena->knowledge, check->coalition);
    return decide(check, VERDICT_WINS, source);
}

/* Takes over the owners of the barricade, which may be NULL. */
static bool lose(struct check *check, struct set *blockers, const char *source)
{
    struct set *core = blockers ? set_copy(blockers) : set_complement(check->coalition);
    knowledge_add_core(check->arena->knowledge, core);
    free(core);
    check->blockers = blockers;
    if (blockers)
        run_emit(&check->run, "barricade", 0);
    return decide(check, VERDICT_LOSES, source);
}

static bool explain_loss(struct check *check)
{
    struct attractor *attractor = check->attractor;
    const bool has_barricade = check->options.barricades && arena_is_plain(check->arena);
    struct set *blockers = has_barricade ? set_new(check->coalition->size) : NULL;
    if (has_barricade && !attractor->ops->barricade(attractor, blockers)) {
        free(blockers);
        return false;
    }
    if (check->options.cache)
        cache_store(&check->arena->cache, attractor, check->arena->knowledge);
    return lose(check, blockers, attractor->ops->name);
}

static bool consult_rival(struct check *check)
{
    struct answer answer = {0};
    check->rival->ops->work(check->rival, &answer);
    if (answer.verdict == VERDICT_PENDING)
        return false;
    struct set *blockers = answer.cores.count ? set_copy(answer.cores.items[0]) : NULL;
    set_list_clear(&answer.cores);
    if (answer.verdict == VERDICT_LOSES)
        return lose(check, blockers, answer.source);
    free(blockers);
    return win(check, answer.source);
}

static bool advance(struct check *check, enum lane lane)
{
    if (lane == LANE_SYMBOLIC && check->rival)
        return consult_rival(check);
    check->attractor = check->attractors[lane];
    if (!check->attractor) {
        begin(check, lane);
        return false;
    }
    const enum progress progress = check->attractor->ops->advance(check->attractor);
    if (check->attractor->ops->extent)
        tell_pass(check, progress);
    else if (check->attractor->layers > check->layers_told)
        tell_layer(check);
    if (progress == PROGRESS_GROWING)
        return false;
    return progress == PROGRESS_FIXED ? explain_loss(check)
                                      : win(check, check->attractor->ops->name);
}

static bool step(struct run *run)
{
    struct check *check = (struct check *)run;
    if (check->layers_told < 0 && !check->watched && check->engine == ENGINE_AUTO && recall(check))
        return true;
    if (!check->races)
        return advance(check, check->race.lane);
    const bool is_done = advance(check, arena_begin_turn(check->arena, &check->race));
    arena_end_turn(check->arena, &check->race);
    return is_done;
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
    result_put_flag(result, "cached", check->seeded[check->race.lane]);
}

/* The rounds of a Büchi game's fixpoint shrink the region and grow it again, in turn. */
static void write_lasting_round(FILE *out, int round)
{
    if (round == 0)
        fputs("the goal is to last, so at first every position counts as won", out);
    else if (round % 2 == 1)
        fprintf(out, "round %d drops the positions where the play cannot be kept among the rest",
                round);
    else
        fprintf(out, "round %d keeps those from which an accepting position can be forced", round);
}

/* A new list of texts, each once. Positions that differ only in who moves have the same facts. */
static json_t *name_positions(const struct game *game, const struct layer_event *event)
{
    struct names positions = {0};
    for (int i = 0; i < event->length; i++) {
        struct text_builder builder;
        FILE *out = text_begin(&builder);
        for (const int first = i; event->facts[i] >= 0; i++)
            fprintf(out, "%s%s", i > first ? ", " : "", names_at(game->facts, event->facts[i]));
        char *text = text_end(&builder);
        names_intern(&positions, *text ? text : "(no facts)");
        free(text);
    }
    json_t *list = result_names(&positions);
    names_free(&positions);
    return list;
}

static void describe_layer(FILE *out, const struct check *check, const struct layer_event *event,
                           json_t *fields)
{
    result_put_number(fields, "layer", event->layer);
    if (event->length > 0)
        result_put(fields, "newest", name_positions(check->arena->game, event));
    result_put(fields, "positions",
               event->positions < 0 ? json_null() : result_number(event->positions));
    if (event->positions < 0 && check->arena->game->lasting) {
        write_lasting_round(out, event->layer);
        return;
    }
    if (event->positions < 0) {
        fprintf(out, "round %d of working out the won positions", event->layer);
        return;
    }
    fprintf(out, "%.15g position%s ", event->positions, event->positions == 1 ? " is" : "s are");
    if (event->is_seeded)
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
    if (check->engine == ENGINE_MINMAX || check->arena->game->lasting)
        result_put_flag(scene, "rounds", true); /* its layers are no numbers of moves */
    result_put(scene, "coalition", result_members(check->arena->game->agents, check->coalition));
}

static void free_check(struct run *run)
{
    struct check *check = (struct check *)run;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        attractor_free(check->attractors[lane]);
    if (check->rival)
        check->rival->ops->free(check->rival);
    arena_release(check->arena);
    free(check->coalition);
    free(check->blockers);
    free(check);
}

struct run *check_start(struct arena *arena, const struct set *coalition,
                        const struct checker_options *options, bool watched, struct error *error)
{
    static const char *const kinds[] = {"layer", "visit", "barricade", "check", NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .step = step,
                                         .report = report,
                                         .describe = describe,
                                         .free = free_check,
                                         .set_scene = set_scene};
    const enum engine engine = option_choice_index(checker_engine_name, options->engine);
    struct arena *own = arena;
    arena = arena_for_engine(arena, engine);
    if (!arena_supports(arena, engine, error))
        return NULL;
    if (arena->game->model) {
        struct sentence *goal = arena_goal(arena, error);
        const struct logic_options logic = logic_options_for(options->engine, arena->information);
        return goal ? goal_start(arena->spaces, goal, coalition, &logic, false) : NULL;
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
        .race = arena_race(),
        .layers_told = -1,
    };
    if (arena_races_model(own, engine)) {
        check->rival = model_rival_new(own, options->barricades);
        check->rival->ops->ask(check->rival, &(struct question){.coalition = check->coalition,
                                                                .insight = INSIGHT_CHEAP});
    }
    check->races = check->rival || arena_races(arena, engine);
    return &check->run;
}
