/* The run behind `why` in a game of chance. It gives the verdict and the value, the likeliest play
 * if both sides do their best, and what the value would be with each outsider or without each
 * member. */
#include <math.h>

#include "chance_play.h"
#include "entente/solve/chance.h"

enum { MOST_MOVES = 30 };

struct explanation {
    struct run run;
    struct appraiser *appraiser;
    struct set *asked;
    enum { DECIDE, APPRAISE, VARY } phase;
    int agent; /* who has joined or left */
    json_t *findings;
};

/* The likeliest outcome that is new to the play, or -1. */
static int likeliest(const struct chance_graph *graph, int choice, const struct set *seen)
{
    int best = -1;
    for (int i = graph->first_outcome.items[choice]; i < graph->first_outcome.items[choice + 1];
         i++)
        if (!set_has(seen, graph->targets.items[i]) &&
            (best < 0 || graph->chances.items[i] > graph->chances.items[best]))
            best = i;
    return best;
}

static void put_play(const struct appraiser *appraiser, json_t *findings)
{
    const struct chance_graph *graph = appraiser->cache->graph;
    struct set *seen = set_new(graph->states.count);
    json_t *moves = json_array();
    int state = appraiser_start(appraiser);
    long left = appraiser->query.steps;
    while (json_array_size(moves) < MOST_MOVES && !appraiser_is_over(appraiser, state, left)) {
        const int choice = valuation_choice(appraiser->valuation, state, left);
        set_add(seen, state);
        const int outcome = likeliest(graph, choice, seen);
        if (outcome < 0)
            break;
        json_array_append_new(moves, chance_describe_move(graph, state, choice, outcome));
        state = graph->targets.items[outcome];
        left -= left > 0;
    }
    const bool is_on_path = set_has(appraiser->target, state) != appraiser->query.is_safety;
    const char *ending = is_on_path != appraiser->query.minimizes ? "won" : "lost";
    result_put_text(findings, "state",
                    appraiser_is_over(appraiser, state, left) ? ending : "going");
    result_put(findings, "moves", moves);
    free(seen);
}

static void note_variation(struct explanation *self)
{
    const char *name = names_at(self->appraiser->cache->game->agents, self->agent);
    const char *field = set_has(self->asked, self->agent) ? "with" : "without";
    json_t *value = appraiser_value(self->appraiser);
    result_put(json_object_get(self->findings, field), name, value);
    run_tell(
        &self->run, "check",
        json_pack("{sOso}", "value", value, "text",
                  json_sprintf("%s %s the value is %.7g", field, name, json_number_value(value))));
}

/* Returns whether every agent has had its turn. */
static bool vary_next(struct explanation *self)
{
    const struct set *coalition = self->appraiser->query.coalition;
    if (++self->agent == coalition->size)
        return true;
    set_assign(self->asked, coalition);
    (set_has(coalition, self->agent) ? set_remove : set_add)(self->asked, self->agent);
    appraiser_ask(self->appraiser, (struct appraisal){.coalition = self->asked, .threshold = NAN});
    return false;
}

static bool step(struct run *run)
{
    struct explanation *self = (struct explanation *)run;
    struct appraiser *appraiser = self->appraiser;
    if (!appraiser_step(appraiser))
        return false;
    if (appraiser->failure.message)
        return true;
    if (self->phase == DECIDE) {
        result_put_flag(self->findings, "winning",
                        appraiser_meets(appraiser, appraiser->query.sign));
        appraiser_ask(appraiser, (struct appraisal){.coalition = self->asked,
                                                    .threshold = NAN,
                                                    .keeps_strategies = true});
        self->phase = APPRAISE;
        return false;
    }
    if (self->phase == APPRAISE) {
        appraiser_report(appraiser, true, self->findings);
        put_play(appraiser, self->findings);
        self->phase = VARY;
    } else {
        note_variation(self);
    }
    return vary_next(self);
}

static void report(const struct run *run, json_t *result)
{
    const struct explanation *self = (const struct explanation *)run;
    const struct appraiser *appraiser = self->appraiser;
    result_put(result, "coalition",
               result_members(appraiser->cache->game->agents, appraiser->query.coalition));
    result_put(result, "winning", json_null());
    result_put_text(result, "formula", appraiser->query.text);
    result_put_number(result, "threshold", appraiser->query.threshold);
    result_put_flag(result, "minimize", appraiser->query.minimizes);
    json_t *findings = json_deep_copy(self->findings);
    json_object_update(result, findings);
    json_decref(findings);
    if (appraiser->failure.message)
        result_put(result, "fault", result_error(&appraiser->failure));
}

static void free_run(struct run *run)
{
    struct explanation *self = (struct explanation *)run;
    appraiser_release(self->appraiser);
    json_decref(self->findings);
    free(self->asked);
    free(self);
}

struct run *chance_explanation_start(struct chance_cache *cache, const struct chance_query *query)
{
    static const char *const kinds[] = {"check", NULL};
    static const struct run_type type = {
        .event_kinds = kinds, .step = step, .report = report, .free = free_run};
    struct explanation *self = memory_new(1, sizeof(*self));
    *self = (struct explanation){.run.type = &type,
                                 .asked = set_copy(query->coalition),
                                 .agent = -1,
                                 .findings = json_pack("{s{}s{}}", "with", "without")};
    self->appraiser = appraiser_new(cache, query);
    appraiser_ask(self->appraiser,
                  (struct appraisal){.coalition = self->asked, .threshold = query->threshold});
    return &self->run;
}
