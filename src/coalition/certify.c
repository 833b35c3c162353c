/* The run behind `certify`. It finishes the search, picks cores that together prove the bound, and
 * works out a region for each. Cores are taken from the knowledge only as the bound needs them. */
#include "arena_state.h"
#include "entente/proof.h"
#include "entente/seek.h"
#include "regions.h"

enum { MOST_CORES = 10000, MOST_NEW_CORES = 1000, MOST_NUMBERS = 10000000 };

struct certifier {
    struct run run;
    struct arena *arena;
    struct claim claim;
    struct terms *terms;
    json_t *proof;

    struct run *seek; /* NULL once it has ended */
    struct set *winner;

    struct cover_search *cover;
    struct oracle *oracle;
    struct set *asked; /* NULL unless the oracle is at work */
    set_list cores;
    int new_cores;
    bool bound_proven;

    struct regions *regions;
};

static const struct checker_options CHECKING = {.engine = "auto", .barricades = true};

static void finish_search(struct certifier *self)
{
    if (!self->seek->type->step(self->seek))
        return;
    json_t *result = json_object();
    run_report(self->seek, result);
    json_object_set(self->proof, "cost", json_object_get(result, "cost"));
    json_object_set(self->proof, "coalition", json_object_get(result, "coalition"));
    self->winner = result_to_set(self->claim.game->agents, json_object_get(result, "coalition"));
    json_decref(result);
    run_free(self->seek);
    self->seek = NULL;
}

static void add_core(struct certifier *self, const struct set *core)
{
    LIST_PUSH(self->cores, set_copy(core));
    self->bound_proven = set_is_empty(core);
    if (!self->bound_proven)
        cover_search_add(self->cover, core, NULL);
    if (self->cores.count > MOST_CORES || self->new_cores > MOST_NEW_CORES)
        watchdog_refuse(self->cores.count > MOST_CORES
                            ? "the proof needs more than 10,000 cores"
                            : "the proof needs more than 1,000 cores beyond the search's");
}

static const struct set *smallest_missed(const struct knowledge *knowledge,
                                         const struct set *coalition)
{
    const struct set *smallest = NULL;
    for (int i = 0; i < knowledge->cores.count; i++) {
        const struct set *core = knowledge->cores.items[i];
        if (!set_meets(core, coalition) && (!smallest || set_count(core) < set_count(smallest)))
            smallest = core;
    }
    return smallest;
}

/* Whatever is asked about is cheaper than the cheapest winner, and so loses. */
static void await_core(struct certifier *self)
{
    struct answer answer = {0};
    self->oracle->ops->work(self->oracle, &answer);
    if (answer.verdict == VERDICT_PENDING)
        return;
    if (answer.cores.count == 0)
        watchdog_refuse("the knowledge is at odds with the game; use `forget`");
    for (int i = 0; i < answer.cores.count; i++, self->new_cores++)
        add_core(self, answer.cores.items[i]);
    set_list_clear(&answer.cores);
    free(self->asked);
    self->asked = NULL;
}

static void prove_bound(struct certifier *self)
{
    const int64_t ceiling = self->winner ? terms_wages(self->terms, self->winner) : COVER_INFINITY;
    long work = 0;
    const struct set *candidate =
        self->winner ? cover_search_step(self->cover, ceiling, &work) : NULL;
    self->bound_proven = cover_search_bound(self->cover) >= ceiling;
    if (!self->winner) {
        struct set *nobody = set_new(self->terms->agent_count);
        add_core(self, nobody);
        free(nobody);
    } else if (candidate && smallest_missed(self->arena->knowledge, candidate)) {
        add_core(self, smallest_missed(self->arena->knowledge, candidate));
    } else if (candidate) {
        self->asked = set_copy(candidate);
        self->oracle->ops->ask(self->oracle,
                               &(struct question){self->asked, INSIGHT_SMALL_CORES, 0});
    }
}

static void add_loser(struct certifier *self, json_t *entries)
{
    const struct set *core = self->cores.items[json_array_size(entries)];
    struct set *loser = set_complement(core);
    json_t *region = regions_of_loser(self->regions, loser);
    if (region)
        json_array_append_new(entries, json_pack("{soso}", "agents",
                                                 result_members(self->claim.game->agents, core),
                                                 "region", region));
    free(loser);
}

static bool step(struct run *run)
{
    struct certifier *self = (struct certifier *)run;
    json_t *entries = json_object_get(self->proof, "cores");
    if (self->seek) {
        finish_search(self);
    } else if (!self->bound_proven) {
        (self->asked ? await_core : prove_bound)(self);
    } else if (regions_size(self->regions) > MOST_NUMBERS) {
        watchdog_refuse("the proof's regions need more than 10,000,000 numbers");
    } else if (self->winner && !result_has(self->proof, "winner")) {
        result_put(self->proof, "winner", regions_of_winner(self->regions, self->winner));
    } else if ((int)json_array_size(entries) < self->cores.count) {
        add_loser(self, entries);
    } else {
        regions_describe(self->regions, self->proof);
        run->product = json_incref(self->proof);
    }
    return run->product != NULL;
}

static void report(const struct run *run, json_t *result)
{
    const struct certifier *self = (const struct certifier *)run;
    json_object_set(result, "coalition", json_object_get(self->proof, "coalition"));
    json_object_set(result, "cost", json_object_get(self->proof, "cost"));
    result_put_number(result, "cores", self->cores.count);
}

static void free_certifier(struct run *run)
{
    struct certifier *self = (struct certifier *)run;
    run_free(self->seek);
    cover_search_free(self->cover);
    self->oracle->ops->free(self->oracle);
    regions_free(self->regions);
    set_list_clear(&self->cores);
    terms_release(self->terms);
    arena_release(self->arena);
    json_decref(self->proof);
    game_release(self->claim.game);
    formula_free(self->claim.goal);
    free(self->claim.wages);
    free(self->winner);
    free(self->asked);
    free(self);
}

static json_t *begin_proof(const struct claim *claim)
{
    json_t *wages = json_object();
    for (int agent = 0; agent < game_agent_count(claim->game); agent++)
        result_put_number(wages, names_at(claim->game->agents, agent), claim->wages[agent]);
    return json_pack("{sssisnsnsososns[]}", "format", PROOF_FORMAT, "version", PROOF_VERSION,
                     "cost", "coalition", "goal",
                     result_text(claim->goal ? claim->goal->text : NULL), "wages", wages, "winner",
                     "cores");
}

struct run *certify_start(struct arena *arena, struct claim claim, struct error *error)
{
    static const char *const no_events[] = {NULL};
    static const struct run_type type = {no_events, step, report, NULL, free_certifier};
    const int count = game_agent_count(claim.game);
    struct terms *terms =
        terms_new(&(struct tariff){.agent_count = count, .wages = claim.wages}, error);
    if (!terms) {
        game_release(claim.game);
        formula_free(claim.goal);
        free(claim.wages);
        return NULL;
    }
    struct certifier *self = memory_new(1, sizeof(*self));
    *self = (struct certifier){
        .run.type = &type,
        .arena = arena_keep(arena),
        .claim = claim,
        .terms = terms,
        .proof = begin_proof(&claim),
        .seek = seek_start(checker_new(arena, &CHECKING, error), arena->knowledge,
                           &(struct seek_options){.method = "auto", .terms = terms}, error),
        .cover = cover_search_new(count, terms->wages),
        .oracle = checker_new(arena, &CHECKING, error),
        .regions = regions_new(claim.game, claim.goal),
    };
    return &self->run;
}
