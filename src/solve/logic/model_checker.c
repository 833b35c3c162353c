/* The model checker's steps. It explores the states, finds the dead ends, decides the fairness
 * constraints and so the states that begin a fair play, and only then labels sentences. */
#include "model_checker.h"

#include <assert.h>

#include "entente/base/guard.h"
#include "entente/game/diagram_space.h"
#include "observed.h"

struct logic_options logic_options_for(const char *engine, struct information information)
{
    return (struct logic_options){.engine = engine,
                                  .memory =
                                      information.is_bounded ? information.memory : MEMORY_PERFECT,
                                  .is_uniform = !information_is_plain(information),
                                  .is_observed = information.is_observed,
                                  .sees_states = information.is_observed};
}

struct model_checker *model_checker_new(struct space_cache *spaces,
                                        const struct logic_options *options)
{
    struct model_checker *self = memory_new(1, sizeof(*self));
    *self = (struct model_checker){.spaces = space_cache_keep(spaces),
                                   .model = space_cache_model(spaces),
                                   .options = *options,
                                   .restricted = -1,
                                   .warnings = json_array()};
    self->options.engine = text_equal(options->engine, "symbolic")   ? "symbolic"
                           : text_equal(options->engine, "explicit") ? "explicit"
                                                                     : "auto";
    self->fairness.constraints = memory_new(self->model->fairness.count, sizeof(region));
    if (text_equal(self->options.engine, "auto"))
        self->race = model_checker_race_new(spaces, self->options);
    return self;
}

static void drop_unfinished(struct model_checker *self)
{
    parity_solver_free(self->unfinished.parity);
    objective_free(self->unfinished.objective);
    self->unfinished = (struct unfinished){0};
}

region model_checker_win(struct model_checker *self, int purpose, struct objective *objective,
                         struct parity_player player, bool remembers)
{
    if (!objective || watchdog_poll()) {
        objective_free(objective);
        return parity_solver_region(NULL, player);
    }
    struct unfinished *game = &self->unfinished;
    if (game->parity && game->purpose == purpose) {
        objective_free(objective);
        parity_solver_go_on(game->parity, player);
    } else {
        drop_unfinished(self);
        *game = (struct unfinished){.purpose = purpose,
                                    .objective = objective,
                                    .parity = parity_solver_new(objective, player, remembers)};
    }
    if (watchdog_poll())
        return REGION_EMPTY;
    /* The union is a temporary that outlives the solver. */
    const region won = region_or(self->space, game->parity->won[0], REGION_EMPTY);
    if (remembers) {
        const struct unfinished older = {.objective = self->objective, .parity = self->parity};
        self->objective = game->objective;
        self->parity = game->parity;
        *game = older;
    }
    drop_unfinished(self);
    return won;
}

static void begin_sentence(struct model_checker *self, const struct sentence *sentence)
{
    drop_unfinished(self);
    model_checker_drop_uniform(self);
    region_free_slots(self->space, self->values, self->clause_count);
    DISCARD(free, self->labelled);
    DISCARD(json_decref, self->strategies);
    self->sentence = sentence;
    self->clause_count = sentence ? sentence->clauses.count : 0;
    self->values = sentence ? memory_new(self->clause_count, sizeof(region)) : NULL;
    self->labelled = sentence ? memory_new(self->clause_count, sizeof(bool)) : NULL;
    self->strategies = NULL;
    self->vacuity_checked = self->restricted = -1;
    self->rests_on_memory = self->drops_history = false;
    self->method = BY_FIXPOINTS;
    self->failure = NULL;
}

void model_checker_free(struct model_checker *self)
{
    if (!self)
        return;
    model_checker_race_free(self->race);
    begin_sentence(self, NULL);
    region_free_slots(self->space, self->fairness.constraints, self->model->fairness.count);
    for (int i = 0; i < self->unfair_wins.count; i++) {
        region_store(self->space, &self->unfair_wins.items[i].states, REGION_EMPTY);
        free(self->unfair_wins.items[i].coalition);
    }
    free(self->unfair_wins.items);
    region_store(self->space, &self->universe, REGION_EMPTY);
    region_store(self->space, &self->starts, REGION_EMPTY);
    region_store(self->space, &self->picked, REGION_EMPTY);
    region_store(self->space, &self->stopped, REGION_EMPTY);
    region_store(self->space, &self->dead, REGION_EMPTY);
    region_store(self->space, &self->voids, REGION_EMPTY);
    json_decref(self->warnings);
    json_decref(self->news);
    view_graph_free(self->views);
    fault_search_free(self->fault_search);
    parity_solver_free(self->parity);
    objective_free(self->objective);
    error_clear(&self->fault);
    space_cache_release(self->spaces);
    free(self);
}

/* Says how the strategies in use differ from those that the sentence was written for. */
static void warn_of_slk(struct model_checker *self, const struct sentence *sentence)
{
    if (self->options.memory != 0)
        model_checker_warn(self, result_text("MCMAS-SLK's strategies are memoryless, but these "
                                             "remember unless memory=0 is given"));
    if (!self->options.is_observed &&
        clause_hides_from_strategies(self->model, sentence, sentence->root))
        model_checker_warn(self, result_text("MCMAS-SLK's strategies see only local states, but "
                                             "these see the whole state"));
}

void model_checker_ask(struct model_checker *self, const struct sentence *sentence)
{
    const bool as_mcmas = sentence && sentence->is_mcmas;
    assert(!self->is_ready || as_mcmas == self->as_mcmas);
    self->as_mcmas = as_mcmas;
    self->asked = sentence;
    if (sentence && sentence->warning)
        model_checker_warn(self, result_text(sentence->warning));
    if (sentence && sentence->is_slk)
        warn_of_slk(self, sentence);
    if (self->is_ready)
        begin_sentence(self, sentence);
    if (self->race)
        model_checker_ask(model_checker_race_reopen(self->race), sentence);
}

void model_checker_ask_goal(struct model_checker *self, struct sentence *goal,
                            const struct set *coalition)
{
    set_assign(goal->clauses.items[goal->root].agents, coalition);
    if (self->asked != goal) {
        model_checker_ask(self, goal);
        return;
    }
    if (self->is_ready) {
        self->labelled[goal->root] = false;
        self->restricted = -1;
        drop_unfinished(self);
        model_checker_drop_uniform(self);
    }
    if (self->race)
        model_checker_ask_goal(model_checker_race_reopen(self->race), goal, coalition);
}

/* Every operation on regions works coalition by coalition, and so do the fixpoints. */
void model_checker_ask_family(struct model_checker *self, const struct sentence *goal)
{
    assert(text_equal(self->options.engine, "symbolic") && !self->asked);
    self->is_for_family = true;
    model_checker_ask(self, goal);
}

const int *model_checker_family(const struct model_checker *self, dd *winners)
{
    assert(self->is_for_family && self->labelled[self->sentence->root]);
    const int mark = space_mark(self->space);
    const dd found =
        diagram_space_coalitions(self->space, self->starts, self->values[self->sentence->root]);
    const bool is_whole = !watchdog_poll();
    if (is_whole)
        dd_store(winners, found);
    space_release(self->space, mark);
    return is_whole ? diagram_space_layout(self->space)->agent_order.items : NULL;
}

void model_checker_warn(struct model_checker *self, json_t *warning)
{
    bool is_new = !watchdog_poll();
    for (size_t i = 0; i < json_array_size(self->warnings); i++)
        is_new &= !json_equal(json_array_get(self->warnings, i), warning);
    if (is_new)
        json_array_append(self->warnings, warning);
    json_decref(warning);
}

static void warn_of_deadlocks(struct model_checker *self, region dead)
{
    json_t *count = region_count(self->space, dead);
    uint64_t *state = region_pick(self->space, dead);
    json_t *values = model_describe_state(self->model, state, NULL);
    struct text_builder builder;
    write_values(text_begin(&builder), values);
    char *example = text_end(&builder);
    const bool is_one = text_equal(json_string_value(count), "1");
    model_checker_warn(self, json_sprintf("deadlock: %s reachable state%s no successor%s %s",
                                          json_string_value(count), is_one ? " has" : "s have",
                                          is_one ? ":" : ", such as", example));
    free(example);
    json_decref(values);
    free(state);
    json_decref(count);
}

/* The states from which some play goes on for ever and is fair, if it may stay at the `ends`. */
static region find_plays(struct model_checker *self, const struct fairness *fairness, region ends)
{
    struct space *space = self->space;
    move_order anyone = move_order_of(space->model, NULL);
    struct objective *any_play = objective_new(space, space->all);
    objective_add_edge(any_play, space->all, fairness->count ? TARGET_WON : 0, 0);
    objective_end_state(any_play);
    const region found = model_checker_win(
        self, fairness->count ? FAIR_PLAYS : ANY_PLAYS,
        objective_simplify(objective_with_fairness(any_play, fairness, false)),
        (struct parity_player){.order = &anyone, .spoils = true, .ends = ends}, false);
    move_order_free(&anyone);
    return found;
}

/* A play stops where some agent has no action. If instead all steps overflow, nobody may win by
 * having led it there; unless every play of the model ends so, as with a clock that runs out. */
static void find_dead_ends(struct model_checker *self)
{
    struct space *space = self->space;
    const region dead =
        region_minus(space, space->all, region_before(space, space->all, space->all));
    region stopped = dead;
    if (dead && space->lost_line) {
        move_order anyone = move_order_of(self->model, NULL);
        stopped =
            region_minus(space, dead, region_where(space, move_order_able(self->model, &anyone)));
        move_order_free(&anyone);
    }
    region_store(space, &self->stopped, stopped);
    if (dead && !self->model->may_end && !watchdog_poll())
        warn_of_deadlocks(self, dead);
    if (space->lost_line)
        model_checker_warn(self,
                           json_sprintf("overflow: line %d can give a variable a value outside its "
                                        "range, and then that successor is lost",
                                        space->lost_line));
    if (self->as_mcmas)
        return;
    region voids = region_minus(space, dead, stopped);
    /* No play from a start goes on for ever or stops: it is the clock that runs out. */
    if (voids && !self->model->is_committed &&
        !region_and(space, space->starts, find_plays(self, &(struct fairness){0}, stopped)))
        voids = REGION_EMPTY;
    region_store(space, &self->dead, dead);
    region_store(space, &self->voids, voids);
}

static void find_universe(struct model_checker *self)
{
    struct space *space = self->space;
    const struct fairness fairness = {.constraints = self->fairness.constraints,
                                      .count = self->constraints_found};
    const region fair = fairness.count ? find_plays(self, &fairness, self->dead) : space->all;
    region_store(space, &self->starts, region_and(space, space->starts, fair));
    if (watchdog_poll())
        return;
    if (!self->starts && (self->as_mcmas || !self->asked))
        model_checker_warn(
            self,
            json_string(space->starts
                            ? "no start begins a fair path, so every formula of the file holds"
                            : "there is no start, so every formula of the file holds"));
    region_store(space, &self->universe, fair);
    self->fairness = fairness;
    self->is_ready = true;
    begin_sentence(self, self->asked);
}

/* The constraints themselves are decided without fairness. */
static void prepare(struct model_checker *self)
{
    if (!self->universe) {
        find_dead_ends(self);
        if (watchdog_poll())
            return;
        region_store(self->space, &self->universe, self->space->all);
    }
    if (self->constraints_found == self->model->fairness.count) {
        find_universe(self);
        return;
    }
    const struct sentence *constraint = self->model->fairness.items[self->constraints_found];
    if (self->sentence != constraint)
        begin_sentence(self, constraint);
    if (model_checker_label(self, constraint->root, true))
        region_store(self->space, &self->fairness.constraints[self->constraints_found++],
                     self->values[constraint->root]);
}

bool model_checker_needs_hope(const struct model_checker *self)
{
    return !self->as_mcmas && (self->fairness.count > 0 || self->space->lost_line);
}

static const char *why_no_start(const struct model_checker *self)
{
    if (!self->space->starts)
        return "the game has no start: no state meets its conditions for one";
    return self->model->is_committed ? "no start begins a fair play that keeps to the strategy"
                                     : "no start of the game begins a fair play";
}

/* Where the start may be picked, a claim that someone can do something needs only one start. Any
 * other claim, and so any denial of such a one, is about them all. */
static void decide_at_starts(struct model_checker *self)
{
    const region value = self->values[self->sentence->root];
    const enum form form = sentence_at(self->sentence, self->sentence->root)->form;
    const bool picks =
        self->model->picks_start && (form == FORM_CAN || form == FORM_SOME || form == FORM_EXISTS);
    const region good = picks ? region_and(self->space, self->starts, value) : REGION_EMPTY;
    region_store(self->space, &self->picked, good ? good : self->starts);
    self->holds = !region_minus(self->space, self->picked, value);
}

bool model_checker_step(struct model_checker *self)
{
    DISCARD(json_decref, self->news);
    return (self->race ? model_checker_race_step : model_checker_step_alone)(self);
}

bool model_checker_step_alone(struct model_checker *self)
{
    self->latest = -1;
    if (!self->space) {
        self->space = space_cache_prepare(self->spaces, self->options.engine);
        return false;
    }
    if (self->space->lost_line == HAZARD_LINE) {
        model_checker_trace_fault(self);
        return self->failure;
    }
    if (self->is_ready && self->sentence && !self->starts && !self->as_mcmas) {
        self->failure = why_no_start(self);
        return true;
    }
    if (self->is_ready && !model_checker_trusts_commitments(self))
        return self->failure;
    const int mark = space_mark(self->space);
    bool done = false;
    if (self->is_ready)
        done = !self->sentence || model_checker_label(self, self->sentence->root, false);
    else
        prepare(self);
    if (done && self->sentence)
        decide_at_starts(self);
    space_release(self->space, mark);
    return (done && !watchdog_poll()) || self->failure;
}

bool model_checker_holds(const struct model_checker *self)
{
    return self->holds;
}

const char *model_checker_failure(const struct model_checker *self)
{
    return self->failure;
}

const struct error *model_checker_fault(const struct model_checker *self)
{
    return self->fault.message ? &self->fault : NULL;
}

/* Barricades are sound only for this. */
static bool is_plain_reachability(const struct model_checker *self)
{
    const struct clause *path =
        sentence_at(self->sentence, sentence_at(self->sentence, self->sentence->root)->left);
    return self->model->takes_turns && self->fairness.count == 0 && path->form == FORM_UNTIL &&
           !sentence_at(self->sentence, path->left)->is_path &&
           !sentence_at(self->sentence, path->right)->is_path;
}

struct set *model_checker_barricade(const struct model_checker *self)
{
    if (!is_plain_reachability(self) || self->restricted == self->sentence->root)
        return NULL;
    struct space *space = self->space;
    const int root = self->sentence->root;
    const region safe =
        self->values[sentence_at(self->sentence, sentence_at(self->sentence, root)->left)->left];
    const int mark = space_mark(space);
    const region border =
        region_before(space, self->values[root], region_minus(space, safe, self->values[root]));
    /* Action 0 is to wait, which the mover may not. */
    struct set *owners = set_new(self->model->agents.count);
    for (int agent = 0; border && agent < owners->size; agent++)
        if (region_minus(space, border,
                         region_where(space, self->model->agents.items[agent].allowed.items[0])))
            set_add(owners, agent);
    space_release(space, mark);
    if (!watchdog_poll())
        return owners;
    free(owners);
    return NULL;
}

struct space *model_checker_space(const struct model_checker *self)
{
    return self->space;
}

region model_checker_can_force(const struct model_checker *self, const move_order *order,
                               region target)
{
    assert(self->is_ready && !self->as_mcmas && self->fairness.count == 0);
    struct space *space = self->space;
    const struct threat threat = {.target = region_minus(space, space->all, target),
                                  .needs_hope = model_checker_needs_hope(self),
                                  .hope = target,
                                  .possible = space->all};
    const region live = region_minus(space, space->all, self->dead);
    const region ends = region_minus(space, self->dead, self->voids);
    return region_or(space, region_and(space, ends, target),
                     region_minus(space, live, region_spoil(space, order, threat, live)));
}

const char *model_checker_engine(const struct model_checker *self)
{
    return self->space ? self->space->ops->name : NULL;
}

const char *model_checker_method(const struct model_checker *self)
{
    static const char *const names[] = {
        [BY_FIXPOINTS] = "fixpoints",          [BY_AUTOMATA] = "automata",
        [BY_PARITY_GAME] = "parity game",      [BY_ONE_GOAL] = "one-goal game",
        [BY_HISTORY_TREE] = "history tree",    [BY_KNOWLEDGE_SETS] = "knowledge sets",
        [BY_BOUNDED_MEMORY] = "bounded memory"};
    return names[self->method];
}

bool model_checker_rests_on_memory(const struct model_checker *self)
{
    return self->rests_on_memory;
}

void model_checker_report_memory(const struct model_checker *self, json_t *result)
{
    if (!self->options.is_uniform)
        return;
    result_put_flag(result, "final", !self->rests_on_memory);
    result_put_flag(result, "seeing_all", self->restricted < 0);
    if (self->drops_history)
        result_put_flag(result, "without_history", true);
}

void model_checker_report_warnings(const struct model_checker *self, json_t *result)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (size_t i = 0; i < json_array_size(self->warnings); i++)
        fprintf(out, "%s%s", i ? "; " : "", json_string_value(json_array_get(self->warnings, i)));
    char *text = text_end(&builder);
    result_put(result, "warnings", json_deep_copy(self->warnings));
    if (*text)
        result_put_text(result, "warning", text);
    free(text);
}
