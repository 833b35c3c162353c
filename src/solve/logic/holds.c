/* The runs of `holds` and `reachable`, and of `check` and `why` on a model. Each drives a model
 * checker through its sentences, tells of each subformula, and may go on to the evidence. */
#include "observed.h"

struct holds_run {
    struct run run;
    struct model_checker *checker;
    struct sentence *own;
    LIST(const struct sentence *) sentences;
    bool is_table, wants_evidence, hides_witness;
    struct set *barricade;
    json_t *coalition; /* of a goal */
    json_t *states;
    json_t *verdicts; /* with each one's formula and method */
    struct evidence evidence;
};

static const char *const EVENT_KINDS[] = {MODEL_CHECKER_EVENTS, "verdict", "state", "move", NULL};

static void tell_leg(struct holds_run *self, const json_t *leg)
{
    json_t *values = json_deep_copy(json_object_get(leg, "start"));
    const json_t *moves = json_object_get(leg, "moves");
    const bool jumps = result_has(leg, "differences");
    run_tell(
        &self->run, "state",
        json_pack("{sOsOsoso}", "claim", json_object_get(leg, "claim"), "facts",
                  json_object_get(leg, "start_facts"), "values", json_copy(values), "text",
                  json_sprintf("%s, %s", result_get_text(leg, "claim"),
                               jumps ? "because of another state" : "as a play from here shows")));
    for (size_t i = 0; i < json_array_size(moves); i++) {
        json_t *move = json_copy(json_array_get(moves, i));
        struct text_builder builder;
        fprintf(text_begin(&builder), "step %zu: ", i + 1);
        write_move(builder.stream, move);
        char *text = text_end(&builder);
        json_object_update(values, json_object_get(move, "changes"));
        json_object_del(move, "number");
        json_object_set(move, "claim", json_object_get(leg, "claim"));
        result_put_number(move, "step", (double)i + 1);
        result_put(move, "values", json_copy(values));
        result_put_text(move, "text", text);
        run_tell(&self->run, "move", move);
        free(text);
    }
    json_decref(values);
}

static void give_verdict(struct holds_run *self)
{
    const struct model_checker *checker = self->checker;
    json_t *verdict = json_pack("{sosbss}", "formula", result_text(checker->sentence->text),
                                "holds", checker->holds, "method", model_checker_method(checker));
    model_checker_report_memory(checker, verdict);
    json_array_append_new(self->verdicts, json_copy(verdict));
    result_put(verdict, "text",
               json_sprintf("%s %s at the start", result_get_text(verdict, "formula"),
                            checker->holds ? "holds" : "fails"));
    run_tell(&self->run, "verdict", verdict);
}

/* Why the formula in hand gets no verdict, or NULL. What is wrong with the game is no such reason,
 * and nor is a limit that the user set. */
static const char *refusal_of(const struct model_checker *checker)
{
    if (!checker->is_ready || (!checker->starts && !checker->as_mcmas))
        return NULL;
    if (checker->sentence->refusal)
        return checker->sentence->refusal;
    return watchdog_poll() == STOP_SIZE ? watchdog_reason() : checker->failure;
}

/* Returns whether that was the last formula. */
static bool refuse_formula(struct holds_run *self, const char *refusal)
{
    const int next = (int)json_array_size(self->verdicts) + 1;
    json_t *verdict = json_pack("{sosnsnso}", "formula", result_text(self->checker->sentence->text),
                                "holds", "method", "reason", result_text(refusal));
    json_array_append_new(self->verdicts, json_copy(verdict));
    result_put(verdict, "text",
               json_sprintf("%s is refused: %s", result_get_text(verdict, "formula"),
                            result_get_text(verdict, "reason")));
    run_tell(&self->run, "verdict", verdict);
    if (watchdog_poll() == STOP_SIZE)
        watchdog_pardon();
    self->checker->failure = NULL;
    if (next < self->sentences.count)
        model_checker_ask(self->checker, self->sentences.items[next]);
    return next == self->sentences.count;
}

static bool show(struct holds_run *self)
{
    const size_t legs = json_array_size(self->evidence.legs);
    const bool done = evidence_step(&self->evidence);
    if (json_array_size(self->evidence.legs) > legs)
        tell_leg(self, json_array_get(self->evidence.legs, legs));
    return done;
}

static bool step(struct run *run)
{
    struct holds_run *self = (struct holds_run *)run;
    struct model_checker *checker = self->checker;
    if (self->evidence.checker)
        return show(self);
    const bool done = model_checker_step(checker);
    const char *refusal = self->is_table ? refusal_of(checker) : NULL;
    if (refusal)
        return refuse_formula(self, refusal);
    model_checker_tell_step(checker, run, &self->states);
    if (!done || checker->failure || self->sentences.count == 0)
        return done;
    const bool shows = self->wants_evidence && !(self->hides_witness && checker->holds);
    if (self->coalition && !checker->holds && !self->barricade)
        self->barricade = model_checker_barricade(checker);
    const struct evidence evidence = shows ? evidence_new(checker) : self->evidence;
    /* What was cut short may be wrong, so the verdict waits for the next step. */
    if (watchdog_poll()) {
        evidence_free(&(struct evidence){.state = evidence.state, .legs = evidence.legs});
        return false;
    }
    self->evidence = evidence;
    give_verdict(self);
    const int next = (int)json_array_size(self->verdicts);
    if (next < self->sentences.count)
        model_checker_ask(checker, self->sentences.items[next]);
    return next == self->sentences.count && !shows;
}

static void report_blockers(json_t *result)
{
    const json_t *moves = json_object_get(result, "moves");
    struct names blockers = {0};
    for (size_t i = 0; i < json_array_size(moves); i++) {
        const char *agent = NULL;
        const json_t *action = NULL;
        json_object_foreach(json_object_get(json_array_get(moves, i), "instead"), agent, action)
            names_intern(&blockers, agent);
    }
    result_put(result, "blockers", result_names(&blockers));
    names_free(&blockers);
}

static void report_single(const struct holds_run *self, json_t *result)
{
    json_t *verdict = json_array_get(self->verdicts, 0);
    json_t *holds = verdict ? json_object_get(verdict, "holds") : json_null();
    if (self->coalition) {
        json_object_update(result, json_array_get(self->evidence.legs, 0));
        json_object_set(result, "coalition", self->coalition);
        json_object_set(result, "winning", holds);
        result_put_text(result, "decided_by", model_checker_engine(self->checker));
        if (self->barricade)
            result_put(result, "barricade",
                       result_members(&self->checker->model->agent_names, self->barricade));
        if (verdict)
            model_checker_report_memory(self->checker, result);
        if (self->wants_evidence) {
            report_blockers(result);
            json_object_set(result, "strategies", self->checker->strategies);
        }
        return;
    }
    result_put_text(result, "formula", self->sentences.items[0]->text);
    json_object_set(result, "holds", holds);
    json_object_update(result, verdict);
    if (json_array_size(self->evidence.legs) > 0)
        result_put(result, json_is_true(holds) ? "witness" : "counterexample",
                   json_deep_copy(self->evidence.legs));
    if (verdict && self->wants_evidence)
        json_object_set(result, "strategies", self->checker->strategies);
}

/* Whether a formula gives a strategy to an agent who observes only a part of the state. */
static bool speaks_of_strategies(const struct holds_run *self)
{
    for (int i = 0; i < self->sentences.count; i++) {
        const struct sentence *sentence = self->sentences.items[i];
        if (!sentence->refusal &&
            clause_hides_from_strategies(self->checker->model, sentence, sentence->root))
            return true;
    }
    return false;
}

static void report(const struct run *run, json_t *result)
{
    const struct holds_run *self = (const struct holds_run *)run;
    json_t *verdicts = json_array();
    for (size_t i = 0; i < json_array_size(self->verdicts); i++)
        json_array_append(verdicts, json_object_get(json_array_get(self->verdicts, i), "holds"));
    if (self->is_table) {
        json_object_set(result, "verdicts", verdicts);
        result_put(result, "formulas", json_deep_copy(self->verdicts));
    } else if (self->sentences.count > 0) {
        report_single(self, result);
    }
    json_decref(verdicts);
    if (speaks_of_strategies(self))
        result_put_flag(result, "strategic", true);
    json_object_set(result, "states", self->states ? self->states : json_null());
    result_put_text(result, "engine", model_checker_engine(self->checker));
    if (self->checker->failure)
        result_put_text(result, "failure", self->checker->failure);
    if (model_checker_fault(self->checker))
        result_put(result, "fault", result_error(model_checker_fault(self->checker)));
    model_checker_report_warnings(self->checker, result);
}

static void free_run(struct run *run)
{
    struct holds_run *self = (struct holds_run *)run;
    evidence_free(&self->evidence);
    model_checker_free(self->checker);
    sentence_free(self->own);
    free(self->sentences.items);
    free(self->barricade);
    json_decref(self->coalition);
    json_decref(self->states);
    json_decref(self->verdicts);
    free(self);
}

static void set_scene(const struct run *run, json_t *scene)
{
    if (((const struct holds_run *)run)->wants_evidence)
        result_put_text(scene, "shows", "evidence");
}

static struct holds_run *holds_run_new(struct space_cache *spaces, struct sentence *own,
                                       const struct logic_options *options, bool evidence)
{
    static const struct run_type type = {.event_kinds = EVENT_KINDS,
                                         .step = step,
                                         .report = report,
                                         .free = free_run,
                                         .set_scene = set_scene};
    struct logic_options showing = *options;
    showing.shows_strategies = evidence;
    struct holds_run *self = memory_new(1, sizeof(*self));
    *self = (struct holds_run){.run = {.type = &type},
                               .checker = model_checker_new(spaces, &showing),
                               .own = own,
                               .wants_evidence = evidence,
                               .verdicts = json_array()};
    if (own)
        LIST_PUSH(self->sentences, own);
    return self;
}

struct run *reachable_start(struct space_cache *spaces, const char *engine)
{
    return &holds_run_new(spaces, NULL,
                          &(struct logic_options){.engine = engine, .memory = MEMORY_PERFECT},
                          false)
                ->run;
}

struct run *holds_start(struct space_cache *spaces, struct sentence *sentence, int number,
                        const struct logic_options *options, enum showing showing)
{
    const sentence_list *own = &space_cache_model(spaces)->sentences;
    struct holds_run *self =
        holds_run_new(spaces, sentence, options, showing && (sentence || number));
    self->hides_witness = showing == SHOW_COUNTEREXAMPLES;
    self->is_table = !sentence && !number;
    for (int i = 0; !sentence && i < own->count; i++)
        if (self->is_table || i + 1 == number)
            LIST_PUSH(self->sentences, own->items[i]);
    model_checker_ask(self->checker, self->sentences.count ? self->sentences.items[0] : NULL);
    return &self->run;
}

struct run *goal_start(struct space_cache *spaces, struct sentence *goal,
                       const struct set *coalition, const struct logic_options *options,
                       bool evidence)
{
    struct holds_run *self = holds_run_new(spaces, goal, options, evidence);
    self->coalition = result_members(&space_cache_model(spaces)->agent_names, coalition);
    model_checker_ask_goal(self->checker, goal, coalition);
    return &self->run;
}
