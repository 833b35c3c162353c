/* The runs behind `reachable`, `value`, `holds` and `check` in a game of chance. Their events are
 * the states as they add up, and then the bounds as they close. */
#include <assert.h>
#include <math.h>

#include "chance_machine.h"
#include "entente/base/guard.h"

struct value_run {
    struct run run;
    struct appraiser *appraiser;
    struct value_options options;
    enum { LIST, DECIDE, APPRAISE, WRITE } phase;
    int next_count; /* of states, at which the next event is due */
    long next_sweep;
    const char *stage;
    struct chance_machine *machine;
    json_t *findings;
};

static const char *const KINDS[] = {"states", "bound", "verdict", NULL};

static void tell_states(struct run *run, const struct chance_graph *graph, int *next_count)
{
    const int count = graph ? graph->states.count : 0;
    if (!graph || graph->failure.message || *next_count < 0 ||
        (count < *next_count && !graph->complete))
        return;
    *next_count = graph->complete ? -1 : 2 * count;
    run_tell(run, "states",
             json_pack("{siso}", "states", count, "text",
                       graph->complete ? json_sprintf("%d state%s, with %d choices and %d outcomes",
                                                      count, text_plural(count),
                                                      graph->labels.count, graph->targets.count)
                                       : json_sprintf("%d states so far", count)));
}

/* Sweeps are told more and more rarely, but each new stage is. */
static void tell_bounds(struct value_run *self, bool is_last)
{
    const struct appraiser *appraiser = self->appraiser;
    const struct valuation *valuation = appraiser->valuation;
    if (!valuation || !valuation->stage ||
        (!is_last && valuation->stage == self->stage && valuation->sweeps < self->next_sweep))
        return;
    if (!is_last && valuation->sweeps < self->next_sweep && run_event_count(&self->run) > 100)
        return;
    self->stage = valuation->stage;
    self->next_sweep = valuation->sweeps + 1 + valuation->sweeps / 16;
    run_tell(
        &self->run, "bound",
        json_pack("{sososIsiso}", "lower_bound", result_number(appraiser->lower), "upper_bound",
                  result_number(appraiser->upper), "sweeps", (json_int_t)valuation->sweeps,
                  "settled", valuation->settled, "text",
                  json_sprintf("from %.9g to %.9g, with %d states settled: %s", appraiser->lower,
                               appraiser->upper, valuation->settled, valuation->stage)));
}

static void ask(struct value_run *self, double threshold)
{
    appraiser_ask(
        self->appraiser,
        (struct appraisal){.coalition = self->appraiser->query.coalition,
                           .threshold = threshold,
                           .keeps_strategies = self->options.makes_machine && isnan(threshold)});
    self->phase = isnan(threshold) ? APPRAISE : DECIDE;
}

/* Returns whether the run is over. */
static bool take_verdict(struct value_run *self)
{
    const struct appraiser *appraiser = self->appraiser;
    const bool holds = appraiser_meets(appraiser, appraiser->query.sign);
    const char *side = appraiser->side == SIDE_ON      ? "exactly"
                       : appraiser->side == SIDE_ABOVE ? "above"
                                                       : "below";
    result_put_flag(self->findings, self->options.field, holds);
    result_put_text(self->findings, "side", side);
    run_tell(&self->run, "verdict",
             json_pack("{sbsososo}", self->options.field, holds, "lower_bound",
                       result_number(appraiser->lower), "upper_bound",
                       result_number(appraiser->upper), "text",
                       json_sprintf("the value is %s %.15g", side, appraiser->query.threshold)));
    if (holds && self->options.makes_machine)
        ask(self, NAN);
    return self->phase != APPRAISE;
}

static bool step(struct run *run)
{
    struct value_run *self = (struct value_run *)run;
    struct appraiser *appraiser = self->appraiser;
    if (self->phase == LIST) {
        if (appraiser_prepare(appraiser))
            ask(self, appraiser->query.sign == SIGN_NONE ? NAN : appraiser->query.threshold);
        tell_states(run, appraiser->cache->graph, &self->next_count);
        return false;
    }
    if (self->phase == WRITE) {
        if (!chance_machine_step(self->machine))
            return false;
        run->product = chance_machine_finish(self->machine, self->findings);
        return true;
    }
    const bool is_over = appraiser_step(appraiser);
    tell_bounds(self, is_over);
    if (!is_over || appraiser->failure.message)
        return is_over;
    if (self->phase == DECIDE)
        return take_verdict(self);
    result_put(self->findings, "value", appraiser_value(appraiser));
    if (!self->options.makes_machine)
        return true;
    self->machine = chance_machine_new(appraiser, appraiser->query.coalition);
    self->phase = WRITE;
    return false;
}

static void report(const struct run *run, json_t *result)
{
    const struct value_run *self = (const struct value_run *)run;
    const struct chance_query *query = &self->appraiser->query;
    const struct game *game = self->appraiser->cache->game;
    result_put_text(result, "formula", query->text);
    result_put(result, "coalition", result_members(game->agents, query->coalition));
    if (query->sign != SIGN_NONE) {
        result_put(result, self->options.field, json_null());
        result_put_number(result, "threshold", query->threshold);
    }
    result_put_flag(result, "minimize", query->minimizes);
    if (game_agent_count(game) == 0)
        result_put_flag(result, "chain", true);
    if (query->reward != NO_REWARD)
        result_put_text(result, "reward", names_at(game->rewards, query->reward));
    appraiser_report(self->appraiser, false, result);
    if (self->phase != LIST && !self->options.makes_machine && self->appraiser->target)
        result_put(result, "states", json_sprintf("%d", self->appraiser->target->size));
    json_object_update(result, self->findings);
}

static void set_scene(const struct run *run, json_t *scene)
{
    (void)run;
    result_put_text(scene, "shows", "value");
    result_put_text(scene, "measure", "value");
}

static void free_run(struct run *run)
{
    struct value_run *self = (struct value_run *)run;
    chance_machine_free(self->machine);
    appraiser_release(self->appraiser);
    json_decref(self->findings);
    free(self);
}

struct run *value_start(struct chance_cache *cache, const struct chance_query *query,
                        struct value_options options)
{
    static const struct run_type type = {.event_kinds = KINDS,
                                         .step = step,
                                         .report = report,
                                         .free = free_run,
                                         .set_scene = set_scene};
    struct value_run *self = memory_new(1, sizeof(*self));
    *self = (struct value_run){.run.type = &type, .options = options, .findings = json_object()};
    self->appraiser = appraiser_new(cache, query);
    return &self->run;
}

/* A count of the states is a list of no properties. */
struct properties_run {
    struct run run;
    struct appraiser *lister; /* of a query about nothing */
    const chance_query_list *queries;
    struct appraiser *appraiser; /* of the next property */
    int next_count;
    json_t *formulas;
};

static void close_property(struct properties_run *self, const struct chance_query *query)
{
    const struct appraiser *appraiser = self->appraiser;
    assert(appraiser || query->refusal);
    const char *refusal = appraiser ? appraiser->failure.message : query->refusal;
    json_t *row =
        json_pack("{soso}", "formula", result_text(query->text), "refusal", result_text(refusal));
    json_t *verdict = refusal ? json_null()
                      : query->sign == SIGN_NONE
                          ? appraiser_value(appraiser)
                          : json_boolean(appraiser_meets(appraiser, query->sign));
    result_put(row, "verdict", verdict);
    if (!refusal) {
        result_put(row, "lower_bound", chance_number(appraiser->lower));
        result_put(row, "upper_bound", chance_number(appraiser->upper));
    }
    json_array_append_new(self->formulas, row);
    char *shown = refusal ? text_copy("refused") : result_format_value(verdict);
    run_tell(&self->run, "verdict",
             json_pack("{sOso}", "verdict", verdict, "text",
                       json_sprintf("property %zu: %s", json_array_size(self->formulas), shown)));
    free(shown);
    DISCARD(appraiser_release, self->appraiser);
}

static bool step_properties(struct run *run)
{
    struct properties_run *self = (struct properties_run *)run;
    const bool is_listed = appraiser_prepare(self->lister);
    tell_states(run, self->lister->cache->graph, &self->next_count);
    if (!is_listed)
        return false;
    const int done = (int)json_array_size(self->formulas);
    if (self->lister->failure.message || !self->queries || done == self->queries->count)
        return true;
    const struct chance_query *query = &self->queries->items[done];
    if (!query->refusal && !self->appraiser) {
        self->appraiser = appraiser_new(self->lister->cache, query);
        appraiser_ask(
            self->appraiser,
            (struct appraisal){.coalition = query->coalition,
                               .threshold = query->sign == SIGN_NONE ? NAN : query->threshold});
    }
    if (query->refusal || appraiser_step(self->appraiser))
        close_property(self, query);
    return false;
}

static void report_properties(const struct run *run, json_t *result)
{
    const struct properties_run *self = (const struct properties_run *)run;
    const struct chance_graph *graph = self->lister->cache->graph;
    const bool is_whole = graph && graph->complete;
    result_put(result, "states", is_whole ? json_sprintf("%d", graph->states.count) : json_null());
    result_put_text(result, "engine", "explicit");
    if (self->lister->failure.message)
        result_put(result, "fault", result_error(&self->lister->failure));
    if (is_whole && !self->queries) {
        result_put_number(result, "choices", graph->labels.count);
        result_put_number(result, "outcomes", graph->targets.count);
    }
    if (!self->queries)
        return;
    json_t *verdicts = json_array();
    for (size_t i = 0; i < json_array_size(self->formulas); i++)
        json_array_append(verdicts, json_object_get(json_array_get(self->formulas, i), "verdict"));
    result_put(result, "verdicts", verdicts);
    result_put(result, "properties", json_copy(self->formulas));
}

static void free_properties(struct run *run)
{
    struct properties_run *self = (struct properties_run *)run;
    appraiser_release(self->appraiser);
    appraiser_release(self->lister);
    json_decref(self->formulas);
    free(self);
}

struct run *properties_start(struct chance_cache *cache, const chance_query_list *queries)
{
    static const struct run_type type = {.event_kinds = KINDS,
                                         .step = step_properties,
                                         .report = report_properties,
                                         .free = free_properties};
    static const struct chance_query nothing = {.safe = CONDITION_TRUE,
                                                .target = CONDITION_TRUE,
                                                .steps = NO_STEP_BOUND,
                                                .reward = NO_REWARD};
    struct properties_run *self = memory_new(1, sizeof(*self));
    *self =
        (struct properties_run){.run.type = &type, .queries = queries, .formulas = json_array()};
    self->lister = appraiser_new(cache, &nothing);
    return &self->run;
}

struct run *chance_reachable_start(struct chance_cache *cache)
{
    return properties_start(cache, NULL);
}
