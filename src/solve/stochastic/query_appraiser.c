/* Puts a query in the solver's terms, which are those of reaching something. To keep safe is to
 * keep the others from reaching what is not, and by determinacy a coalition that minimises is the
 * same as the others maximising.
 *
 * More maximisers never lower a value. So each valuation leaves its bounds for later coalitions: at
 * the start always, and in every state for as many as there is room for. */
#include <assert.h>
#include <math.h>

#include "entente/base/guard.h"
#include "entente/base/watchdog.h"
#include "entente/solve/chance.h"

enum { MOST_KEPT_STATES = 8000000, MOST_KEPT_VECTORS = 32 };

/* Finer than what is promised, so that a short decimal between the bounds is as good as any. */
static const double PRECISION = 1e-7, REWARD_PRECISION = 1e-9, PROMISED = 1e-6;

/* Covers the rounding of a threshold. */
static const double MARGIN = 1e-15;

static const char TOO_CLOSE[] = "the value is too close to the threshold to tell on which side it "
                                "lies; move the threshold a little";

struct record {
    struct set *maximizers;
    double lower, upper;
    double *state_lower, *state_upper; /* NULL once they have been dropped */
};

struct appraisal_state {
    double *rewards;
    struct appraiser *inner; /* of a verdict within the query, until that is known in every state */
    LIST(struct record) records;
    int oldest_vectors; /* the first record that has some */
    struct set *maximizers;
    double threshold; /* in the solver's terms */
    bool keeps_strategies, is_over;
    double *known_lower, *known_upper;
};

struct chance_cache *chance_cache_new(struct game *game)
{
    struct chance_cache *self = memory_new(1, sizeof(*self));
    *self = (struct chance_cache){.references = 1, .game = game_keep(game)};
    return self;
}

struct chance_cache *chance_cache_keep(struct chance_cache *self)
{
    self->references++;
    return self;
}

void chance_cache_shed(struct chance_cache *self)
{
    if (self && self->graph && self->users == 0)
        DISCARD(chance_graph_free, self->graph);
}

void chance_cache_release(struct chance_cache *self)
{
    if (!self || --self->references > 0)
        return;
    if (self->graph)
        chance_graph_free(self->graph);
    game_release(self->game);
    free(self);
}

struct appraiser *appraiser_new(struct chance_cache *cache, const struct chance_query *query)
{
    struct appraiser *self = memory_new(1, sizeof(*self));
    *self = (struct appraiser){.references = 1,
                               .query = chance_query_copy(query),
                               .upper = query->reward == NO_REWARD ? 1 : INFINITY,
                               .state = memory_new(1, sizeof(struct appraisal_state))};
    self->cache = chance_cache_keep(cache);
    cache->users++;
    return self;
}

struct appraiser *appraiser_keep(struct appraiser *self)
{
    self->references++;
    return self;
}

static void end_valuation(struct appraiser *self)
{
    if (self->valuation)
        DISCARD(valuation_free, self->valuation);
}

void appraiser_release(struct appraiser *self)
{
    if (!self || --self->references > 0)
        return;
    struct appraisal_state *state = self->state;
    end_valuation(self);
    appraiser_release(state->inner);
    for (int i = 0; i < state->records.count; i++) {
        free(state->records.items[i].maximizers);
        free(state->records.items[i].state_lower);
        free(state->records.items[i].state_upper);
    }
    self->cache->users--;
    chance_cache_release(self->cache);
    chance_query_clear(&self->query);
    error_clear(&self->failure);
    void *const blocks[] = {state->records.items,
                            state->rewards,
                            state->maximizers,
                            state,
                            self->safe,
                            self->target,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* Bounds reach 0 or 1 only where the value does, which decides a threshold at either end. */
static enum side_of_threshold side_in_state(const struct appraiser *self, int state)
{
    const bool flips = self->query.is_safety;
    const double lower = self->valuation->state_lower[state];
    const double upper = self->valuation->state_upper[state];
    const double threshold = flips ? 1 - self->query.threshold : self->query.threshold;
    if (lower == upper && lower == threshold)
        return SIDE_ON;
    if (threshold == 0 || lower > threshold + MARGIN)
        return flips ? SIDE_BELOW : SIDE_ABOVE;
    if (threshold == 1 || upper < threshold - MARGIN)
        return flips ? SIDE_ABOVE : SIDE_BELOW;
    return SIDE_TOO_CLOSE;
}

static struct set *states_of_verdict(struct appraiser *inner, struct error *error)
{
    struct set *states = set_new(inner->target->size);
    for (int state = 0; state < states->size; state++) {
        inner->side = side_in_state(inner, state);
        if (inner->side == SIDE_TOO_CLOSE) {
            free(states);
            error_set(error, "in some state, a nested probability is too close to its threshold to "
                             "tell on which side it lies; move the threshold a little");
            return NULL;
        }
        if (appraiser_meets(inner, inner->query.sign))
            set_add(states, state);
    }
    return states;
}

/* NULL after a failure, and until an inner verdict has been worked out. */
static struct set *states_where(struct appraiser *self, int condition,
                                const struct chance_query *verdict)
{
    const struct chance_graph *graph = self->cache->graph;
    if (!verdict)
        return condition == CONDITION_TRUE ? set_new_full(graph->states.count)
                                           : chance_graph_where(graph, condition, &self->failure);
    if (!self->state->inner) {
        self->state->inner = appraiser_new(self->cache, verdict);
        appraiser_ask(self->state->inner,
                      (struct appraisal){.coalition = verdict->coalition, .threshold = NAN});
    }
    struct appraiser *inner = self->state->inner;
    if (!appraiser_step(inner))
        return NULL;
    if (inner->failure.message) {
        error_assign(&self->failure, &inner->failure);
        return NULL;
    }
    struct set *states = states_of_verdict(inner, &self->failure);
    DISCARD(appraiser_release, self->state->inner);
    return states;
}

static void mark_states(struct appraiser *self)
{
    const struct chance_query *query = &self->query;
    if (query->reward != NO_REWARD && !self->state->rewards)
        self->state->rewards =
            chance_graph_rewards(self->cache->graph, query->reward, &self->failure);
    else if (!self->safe)
        self->safe = states_where(self, query->safe, query->inner_safe);
    else if (query->is_safety)
        self->target = set_complement(self->safe);
    else
        self->target = states_where(self, query->target, query->inner_target);
}

bool appraiser_prepare(struct appraiser *self)
{
    struct chance_cache *cache = self->cache;
    if (self->target || self->failure.message)
        return true;
    if (!cache->graph)
        cache->graph = chance_graph_new(cache->game);
    if (cache->graph->failure.message) {
        error_assign(&self->failure, &cache->graph->failure);
        return true;
    }
    if (cache->graph->complete)
        mark_states(self);
    else
        chance_graph_explore(cache->graph);
    return false;
}

/* One less a decimal, without the error that would hide which fraction it is. */
static double complement_of(double probability)
{
    char digits[32];
    snprintf(digits, sizeof(digits), "%.16f", 1 - probability);
    return strtod(digits, NULL);
}

void appraiser_ask(struct appraiser *self, struct appraisal appraisal)
{
    struct appraisal_state *state = self->state;
    const struct chance_query *query = &self->query;
    end_valuation(self);
    DISCARD(free, state->maximizers);
    state->maximizers =
        (query->minimizes == query->is_safety ? set_copy : set_complement)(appraisal.coalition);
    state->threshold = query->is_safety && !isnan(appraisal.threshold)
                           ? complement_of(appraisal.threshold)
                           : appraisal.threshold;
    state->keeps_strategies = appraisal.keeps_strategies;
    state->is_over = false;
    self->side = SIDE_UNKNOWN;
    self->lower = 0;
    self->upper = query->reward == NO_REWARD ? 1 : INFINITY;
}

static void take_bounds(struct appraiser *self, double lower, double upper,
                        enum side_of_threshold side)
{
    const bool flips = self->query.is_safety;
    self->lower = flips ? 1 - upper : lower;
    self->upper = flips ? 1 - lower : upper;
    self->side = !flips               ? side
                 : side == SIDE_BELOW ? SIDE_ABOVE
                 : side == SIDE_ABOVE ? SIDE_BELOW
                                      : side;
}

static double precision_of(const struct appraiser *self)
{
    return self->query.reward == NO_REWARD ? PRECISION : REWARD_PRECISION;
}

/* Gathers what the records say of the maximisers in hand. Returns whether that answers the
 * question. */
static bool recall(struct appraiser *self)
{
    struct appraisal_state *state = self->state;
    const struct record *below = NULL;
    const struct record *above = NULL;
    double lower = 0;
    double upper = self->query.reward == NO_REWARD ? 1 : INFINITY;
    for (const struct record *record = state->records.items;
         record && record < state->records.items + state->records.count; record++) {
        if (set_within(record->maximizers, state->maximizers)) {
            lower = fmax(lower, record->lower);
            below =
                record->state_lower && (!below || record->lower >= below->lower) ? record : below;
        }
        if (set_within(state->maximizers, record->maximizers)) {
            upper = fmin(upper, record->upper);
            above =
                record->state_upper && (!above || record->upper <= above->upper) ? record : above;
        }
    }
    self->work += 10L * (1 + state->records.count);
    state->known_lower = below ? below->state_lower : NULL;
    state->known_upper = above ? above->state_upper : NULL;
    const enum side_of_threshold side = lower > state->threshold + PRECISION   ? SIDE_ABOVE
                                        : upper < state->threshold - PRECISION ? SIDE_BELOW
                                                                               : SIDE_UNKNOWN;
    take_bounds(self, lower, upper, side);
    if (state->keeps_strategies)
        return false;
    return isnan(state->threshold) ? upper - lower <= precision_of(self) : side != SIDE_UNKNOWN;
}

static void begin_valuation(struct appraiser *self)
{
    const struct appraisal_state *state = self->state;
    const struct chance_query *query = &self->query;
    const bool coalition_maximizes = query->minimizes == query->is_safety;
    self->valuation = valuation_new(
        self->cache->graph,
        &(struct valuation_question){
            .maximizers = state->maximizers,
            .start_maximizes = self->cache->game->picks_start == coalition_maximizes,
            .safe =
                query->is_safety || set_count(self->safe) == self->safe->size ? NULL : self->safe,
            .target = self->target,
            .steps = query->steps,
            .is_next = query->is_next,
            .rewards = state->rewards,
            .precision = precision_of(self),
            .threshold = state->threshold,
            .known_lower = state->known_lower,
            .known_upper = state->known_upper,
            .keeps_strategies = state->keeps_strategies});
}

/* With a bound on steps, the states' bounds are no start for another valuation. */
static void keep_record(struct appraiser *self)
{
    struct appraisal_state *state = self->state;
    const struct valuation *valuation = self->valuation;
    const int count = self->cache->graph->states.count;
    const int room =
        MOST_KEPT_STATES / count < MOST_KEPT_VECTORS ? MOST_KEPT_STATES / count : MOST_KEPT_VECTORS;
    struct record record = {.maximizers = set_copy(state->maximizers),
                            .lower = valuation->lower,
                            .upper = valuation->upper};
    if (self->query.steps == NO_STEP_BOUND && room > 0 && valuation->state_lower) {
        record.state_lower = memory_copy(valuation->state_lower, count, sizeof(double));
        record.state_upper = memory_copy(valuation->state_upper, count, sizeof(double));
    }
    LIST_PUSH(state->records, record);
    for (; state->records.count - state->oldest_vectors > room; state->oldest_vectors++) {
        DISCARD(free, state->records.items[state->oldest_vectors].state_lower);
        DISCARD(free, state->records.items[state->oldest_vectors].state_upper);
    }
}

bool appraiser_step(struct appraiser *self)
{
    struct appraisal_state *state = self->state;
    if (state->is_over || self->failure.message)
        return true;
    if (!self->target) {
        appraiser_prepare(self);
        return false;
    }
    if (!self->valuation) {
        state->is_over = recall(self);
        if (!state->is_over)
            begin_valuation(self);
        return state->is_over;
    }
    struct valuation *valuation = self->valuation;
    const long before = valuation->work;
    const bool is_over = valuation_step(valuation);
    self->work += valuation->work - before;
    take_bounds(self, valuation->lower, valuation->upper, valuation->side);
    if (!is_over)
        return false;
    const bool will_do = isnan(state->threshold) && !state->keeps_strategies &&
                         self->upper - self->lower <= PROMISED * fmax(1, self->lower);
    if (valuation->side == SIDE_TOO_CLOSE || (valuation->failure && !will_do))
        error_set(&self->failure, "%s", valuation->failure ? valuation->failure : TOO_CLOSE);
    keep_record(self);
    return state->is_over = true;
}

bool appraiser_meets(const struct appraiser *self, enum comparison_sign sign)
{
    assert(self->side == SIDE_BELOW || self->side == SIDE_ON || self->side == SIDE_ABOVE);
    if (self->side == SIDE_ON)
        return sign == SIGN_AT_LEAST || sign == SIGN_AT_MOST;
    return (self->side == SIDE_ABOVE) == (sign == SIGN_AT_LEAST || sign == SIGN_ABOVE);
}

double appraiser_value_at(const struct appraiser *self, int state, long steps_left)
{
    const double value = valuation_value(self->valuation, state, steps_left);
    return self->query.is_safety ? 1 - value : value;
}

int appraiser_start(const struct appraiser *self)
{
    const int_list *starts = &self->cache->graph->starts;
    const bool wants_most = self->cache->game->picks_start != self->query.minimizes;
    int chosen = starts->items[0];
    for (int i = 1; i < starts->count; i++) {
        const double value = appraiser_value_at(self, starts->items[i], self->query.steps);
        const double rival = appraiser_value_at(self, chosen, self->query.steps);
        chosen = (wants_most ? value > rival : value < rival) ? starts->items[i] : chosen;
    }
    return chosen;
}

bool appraiser_is_over(const struct appraiser *self, int state, long steps_left)
{
    const struct chance_graph *graph = self->cache->graph;
    const int first = graph->first_outcome.items[graph->first_choice.items[state]];
    const int end = graph->first_outcome.items[graph->first_choice.items[state + 1]];
    if (self->query.is_next)
        return steps_left == 0;
    bool can_leave = false;
    for (int outcome = first; outcome < end; outcome++)
        can_leave |= graph->targets.items[outcome] != state;
    return !can_leave || steps_left == 0 || set_has(self->target, state) ||
           !set_has(self->safe, state);
}

json_t *chance_number(double number)
{
    return isinf(number) ? json_string("inf") : result_number(number);
}

/* The shortest decimal between the bounds. Those of an exact value differ by their rounding. */
json_t *appraiser_value(const struct appraiser *self)
{
    const double middle = isinf(self->upper) ? self->lower : (self->lower + self->upper) / 2;
    const double slack = 2e-16 * middle;
    for (int digits = 1; isfinite(middle) && digits <= 15; digits++) {
        char text[32];
        snprintf(text, sizeof(text), "%.*g", digits, middle);
        const double rounded = strtod(text, NULL);
        /* A probability that is nearly 1 is not to pass for certain. */
        const bool misleads = rounded == 1 && self->lower < 1 && self->query.reward == NO_REWARD;
        if (rounded >= self->lower - slack && rounded <= self->upper + slack && !misleads)
            return result_number(rounded);
    }
    return chance_number(middle);
}

void appraiser_report(const struct appraiser *self, bool are_final, json_t *result)
{
    result_put(result, "value", are_final ? appraiser_value(self) : json_null());
    result_put(result, "lower_bound", chance_number(self->lower));
    result_put(result, "upper_bound", chance_number(self->upper));
    if (self->failure.message)
        result_put(result, "fault", result_error(&self->failure));
}
