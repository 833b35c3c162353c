/* The Pareto front of cost and probability, by the epsilon-constraint method: find the cheapest
 * coalition that does better than the last, work out its value, and repeat. One that costs no more
 * than the last replaces it. A loser stays one as the threshold rises, so each search keeps the
 * cores of the one before, and all share their bounds. */
#include <math.h>

#include "entente/base/guard.h"
#include "entente/coalition/chance.h"

/* Smaller gains than this are not told apart. */
static const double LEAST_GAIN = 1e-6;

enum { NAMES_IN_A_SENTENCE = 12 };

struct curve {
    struct run run;
    struct appraiser *appraiser;
    struct terms *terms;
    uint64_t seed;
    struct knowledge *knowledge;
    double threshold; /* for the next search */

    struct run *seek; /* NULL between searches */
    json_t *found;    /* its result, while the winner's value is worked out */
    struct set *winner;
    json_t *points;
    long checks;
};

static void begin_search(struct curve *self)
{
    struct knowledge *knowledge = knowledge_new(self->terms->agent_count);
    for (int i = 0; self->knowledge && i < self->knowledge->cores.count; i++)
        knowledge_add_core(knowledge, self->knowledge->cores.items[i]);
    if (self->knowledge)
        knowledge_release(self->knowledge);
    self->knowledge = knowledge;
    const enum comparison_sign sign =
        self->appraiser->query.minimizes ? SIGN_AT_MOST : SIGN_AT_LEAST;
    self->seek = seek_start(
        chance_oracle_new(self->appraiser, sign, self->threshold), knowledge,
        &(struct seek_options){.method = "auto", .terms = self->terms, .seed = self->seed}, NULL);
}

/* Returns whether nobody does better. */
static bool end_search(struct curve *self)
{
    DISCARD(json_decref, self->found);
    self->found = json_object();
    run_report(self->seek, self->found);
    self->checks += result_get_index(self->found, "checks");
    self->winner = result_to_set(self->appraiser->cache->game->agents,
                                 json_object_get(self->found, "coalition"));
    DISCARD(run_free, self->seek);
    if (self->winner)
        appraiser_ask(self->appraiser,
                      (struct appraisal){.coalition = self->winner, .threshold = NAN});
    return !self->winner;
}

/* Returns whether nothing better is possible. */
static bool add_point(struct curve *self)
{
    const struct appraiser *appraiser = self->appraiser;
    json_t *point = json_pack("{sOsO}", "cost", json_object_get(self->found, "cost"), "coalition",
                              json_object_get(self->found, "coalition"));
    appraiser_report(appraiser, true, point);
    const size_t count = json_array_size(self->points);
    if (json_equal(json_object_get(json_array_get(self->points, count - 1), "cost"),
                   json_object_get(point, "cost")))
        json_array_remove(self->points, count - 1);
    json_array_append_new(self->points, point);

    json_t *fields = json_copy(point);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "for %.15g, ", result_get_number(point, "cost"));
    names_write_set(out, appraiser->cache->game->agents, self->winner, NAMES_IN_A_SENTENCE);
    fprintf(out, " makes sure of %.7g", result_get_number(point, "value"));
    result_put_built(fields, "text", &builder);
    run_tell(&self->run, "point", fields);
    DISCARD(free, self->winner);

    /* Certainty is a step of its own, however little it adds. */
    const bool minimizes = appraiser->query.minimizes;
    const bool is_certain = minimizes ? appraiser->upper == 0 || self->threshold == 0
                                      : appraiser->lower == 1 || self->threshold == 1;
    self->threshold =
        minimizes ? fmax(0, appraiser->lower - LEAST_GAIN) : fmin(1, appraiser->upper + LEAST_GAIN);
    return is_certain;
}

static bool step(struct run *run)
{
    struct curve *self = (struct curve *)run;
    if (self->appraiser->failure.message)
        return true;
    if (self->winner)
        return appraiser_step(self->appraiser) && !self->appraiser->failure.message &&
               add_point(self);
    if (!self->seek)
        begin_search(self);
    return self->seek->type->step(self->seek) && end_search(self);
}

static void report(const struct run *run, json_t *result)
{
    const struct curve *self = (const struct curve *)run;
    const struct appraiser *appraiser = self->appraiser;
    result_put_text(result, "formula", appraiser->query.text);
    result_put_flag(result, "minimize", appraiser->query.minimizes);
    result_put(result, "curve", json_copy(self->points));
    result_put_number(result, "checks", (double)self->checks);
    if (!appraiser->failure.message)
        return;
    result_put_text(result, "failure", appraiser->failure.message);
    result_put(result, "fault", result_error(&appraiser->failure));
}

static void free_run(struct run *run)
{
    struct curve *self = (struct curve *)run;
    run_free(self->seek);
    if (self->knowledge)
        knowledge_release(self->knowledge);
    appraiser_release(self->appraiser);
    terms_release(self->terms);
    json_decref(self->found);
    json_decref(self->points);
    free(self->winner);
    free(self);
}

struct run *chance_curve_start(struct chance_cache *cache, const struct chance_query *path,
                               struct terms *terms, uint64_t seed)
{
    static const char *const kinds[] = {"point", NULL};
    static const struct run_type type = {
        .event_kinds = kinds, .step = step, .report = report, .free = free_run};
    struct curve *self = memory_new(1, sizeof(*self));
    *self = (struct curve){.run.type = &type,
                           .terms = terms_keep(terms),
                           .seed = seed,
                           .threshold = path->minimizes,
                           .points = json_array()};
    self->appraiser = appraiser_new(cache, path);
    return &self->run;
}
