/* The run behind `check` on a circuit, with an event for each layer of forward chaining. */
#include "circuit_oracle.h"
#include "derivation.h"

enum { NAMES_IN_A_SENTENCE = 12, GATES_IN_A_SENTENCE = 3 };

struct check {
    struct run run;
    struct circuit *circuit;
    struct knowledge *knowledge;
    struct oracle *oracle;
    struct set *coalition;
    struct derivation derivation;
    int layer, gates_held;
    bool has_asked;
    struct answer answer;
};

/* The gates that a layer has derived are a stretch of the trail. */
struct layer_event {
    int layer, gates_held, first, end;
};

/* Returns false once nothing more follows. */
static bool advance_layer(struct check *self)
{
    struct derivation *derivation = &self->derivation;
    const int first = derivation->trail.count;
    if (derivation_has(derivation, self->circuit->goal))
        return false;
    derivation_advance_layer(derivation);
    if (derivation->trail.count == first)
        return false;
    self->layer++;
    self->gates_held += derivation->trail.count - first;
    struct layer_event *event = run_emit(&self->run, "layer", sizeof(*event));
    if (event)
        *event =
            (struct layer_event){self->layer, self->gates_held, first, derivation->trail.count};
    return true;
}

static bool step(struct run *run)
{
    struct check *self = (struct check *)run;
    if (!self->has_asked && advance_layer(self))
        return false;
    if (!self->has_asked)
        self->oracle->ops->ask(self->oracle,
                               &(struct question){self->coalition, INSIGHT_SMALL_CORES, 0});
    self->has_asked = true;
    self->oracle->ops->work(self->oracle, &self->answer);
    if (self->answer.verdict == VERDICT_PENDING)
        return false;
    if (self->answer.verdict == VERDICT_WINS) {
        knowledge_add_winner(self->knowledge, self->coalition);
    } else {
        knowledge_add_core(self->knowledge, self->answer.cores.items[0]);
        run_emit(run, "barricade", 0);
    }
    run_emit(run, "check", 0);
    return true;
}

static const struct set *core_of(const struct check *self)
{
    return self->answer.cores.count > 0 ? self->answer.cores.items[0] : NULL;
}

static void report(const struct run *run, json_t *result)
{
    const struct check *self = (const struct check *)run;
    const enum verdict verdict = self->answer.verdict;
    result_put(result, "coalition", result_members(&self->circuit->agents, self->coalition));
    result_put(result, "winning",
               verdict == VERDICT_PENDING ? json_null() : json_boolean(verdict == VERDICT_WINS));
    result_put(result, "barricade", result_members(&self->circuit->agents, core_of(self)));
    result_put_text(result, "decided_by", self->answer.source);
    result_put_flag(result, "cached", false);
}

static void describe_layer(FILE *out, const struct check *self, const struct layer_event *event,
                           json_t *fields)
{
    result_put_number(fields, "layer", event->layer);
    result_put_number(fields, "positions", event->gates_held);
    fprintf(out, "%d %s within %d step%s", event->gates_held,
            event->gates_held == 1 ? "gate holds" : "gates hold", event->layer,
            text_plural(event->layer));
    json_t *newest = json_array();
    for (int i = event->first; i < event->end && json_array_size(newest) < GATES_IN_A_SENTENCE;
         i++) {
        const int literal = self->derivation.trail.items[i];
        const char *name = circuit_at(self->circuit, literal)->name;
        if (!name)
            continue;
        char *text = text_format("%s%s", literal_is_negated(literal) ? "not " : "", name);
        fprintf(out, "%s%s", json_array_size(newest) ? ", " : ", now also ", text);
        json_array_append_new(newest, result_text(text));
        free(text);
    }
    result_put(fields, "newest", newest);
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    const struct check *self = (const struct check *)run;
    const struct names *agents = &self->circuit->agents;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    if (text_equal(event->kind, "layer")) {
        describe_layer(out, self, (const struct layer_event *)event->payload, fields);
    } else if (text_equal(event->kind, "barricade")) {
        result_put(fields, "core", result_members(agents, core_of(self)));
        fputs("nothing more follows; every winner needs one of ", out);
        names_write_set(out, agents, core_of(self), NAMES_IN_A_SENTENCE);
    } else {
        report(run, fields);
        names_write_set(out, agents, self->coalition, NAMES_IN_A_SENTENCE);
        fputs(self->answer.verdict == VERDICT_WINS ? " wins" : " loses", out);
    }
    char *sentence = text_end(&builder);
    result_put_text(fields, "text", sentence);
    free(sentence);
}

static void set_scene(const struct run *run, json_t *scene)
{
    const struct check *self = (const struct check *)run;
    result_put_text(scene, "shows", "check");
    result_put_text(scene, "counts", "gates");
    result_put(scene, "coalition", result_members(&self->circuit->agents, self->coalition));
}

static void free_check(struct run *run)
{
    struct check *self = (struct check *)run;
    self->oracle->ops->free(self->oracle);
    derivation_clear(&self->derivation);
    set_list_clear(&self->answer.cores);
    knowledge_release(self->knowledge);
    circuit_release(self->circuit);
    free(self->coalition);
    free(self);
}

struct run *circuit_check_start(struct circuit *circuit, const struct problem *problem,
                                const struct set *coalition)
{
    static const char *const kinds[] = {"layer", "barricade", "check", NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .step = step,
                                         .report = report,
                                         .describe = describe,
                                         .free = free_check,
                                         .set_scene = set_scene};
    struct check *self = memory_new(1, sizeof(*self));
    *self = (struct check){.run.type = &type,
                           .circuit = circuit_keep(circuit),
                           .knowledge = knowledge_keep(problem->knowledge),
                           .oracle = circuit_oracle_new(circuit, problem->terms),
                           .coalition = set_copy(coalition)};
    derivation_init(&self->derivation, circuit);
    derivation_begin(&self->derivation, coalition, true);
    return &self->run;
}
