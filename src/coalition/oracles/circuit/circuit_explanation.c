/* The run behind `why` on a circuit. For a winner it gives the derivation of the goal. For a loser
 * it seeks the cheapest agents that would complete it, and gives the derivation with those missing.
 *
 * A derivation is a list of rows, each with its depth in the tree. A gate that several need is
 * unfolded once, and one that lies too deep to read is unfolded as a tree of its own further down.
 */
#include <math.h>

#include "circuit_oracle.h"
#include "derivation.h"
#include "entente/base/ranking.h"

enum { MOST_DEPTH = 12, NAMES_IN_A_SENTENCE = 12 };

struct explanation {
    struct run run;
    struct circuit *circuit;
    struct set *coalition;
    struct oracle *oracle;
    struct run *completion; /* a search in which the members cost nothing */
    enum { JUDGE, COMPLETE, WITNESS } phase;
    struct set *completed;
    json_t *findings;
};

struct unfolding {
    const struct circuit *circuit;
    const struct set *coalition;
    struct derivation derivation;
    struct set *unfolded; /* literals */
    struct set *lacks;    /* those of them that rest on a missing agent */
    struct set *missing;  /* agents */
    int_list roots;
    json_t *rows;
};

/* The inputs that account for a gate: the first that were derived, as far as it needs them; or all
 * that fail it. Leaves come first, so that a chain of gates runs down without a break. */
static int_list premises(const struct unfolding *self, int gate, int64_t *weight)
{
    const struct circuit *circuit = self->circuit;
    const int *times = self->derivation.times;
    const int count = circuit_at(circuit, gate)->inputs.count;
    struct ranked *ranking = memory_new(count, sizeof(*ranking));
    for (int i = 0; i < count; i++) {
        const int literal = circuit_input(circuit, gate, i).literal;
        ranking[i] = (struct ranked){times[literal], i};
    }
    ranking_sort(ranking, count);
    struct set *chosen = set_new(count);
    *weight = 0;
    for (int i = 0; i < count; i++) {
        const struct wire input = circuit_input(circuit, gate, ranking[i].item);
        const bool holds = times[input.literal] >= 0;
        const bool counts = holds && *weight < circuit_threshold(circuit, gate);
        *weight += counts ? input.weight : 0;
        if (times[gate] >= 0 ? counts : !holds)
            set_add(chosen, ranking[i].item);
    }
    int_list inputs = {0};
    for (int gates = 0; gates <= 1; gates++)
        SET_EACH(i, chosen)
            if (circuit_at(circuit, circuit_input(circuit, gate, i).literal)->is_agent != gates)
                LIST_PUSH(inputs, i);
    free(chosen);
    free(ranking);
    return inputs;
}

static json_t *weight_value(const struct circuit_node *gate, int64_t weight)
{
    return result_number((double)weight / pow(10, gate->decimals));
}

static bool is_weighted(const struct circuit_node *gate)
{
    return gate->total != gate->inputs.count || gate->decimals > 0;
}

static json_t *add_row(struct unfolding *self, int literal, int depth)
{
    const struct circuit_node *node = circuit_at(self->circuit, literal);
    json_t *row = json_pack("{sisosb}", "depth", depth, "name", result_text(node->name), "holds",
                            derivation_has(&self->derivation, literal));
    json_array_append_new(self->rows, row);
    if (node->label)
        result_put_text(row, "label", node->label);
    if (literal_is_negated(literal))
        result_put_flag(row, "negated", true);
    return row;
}

static json_t *unfold(struct unfolding *self, int literal, int depth);

static void unfold_inputs(struct unfolding *self, json_t *row, int gate, int depth)
{
    const struct circuit_node *node = circuit_at(self->circuit, gate);
    int64_t weight = 0;
    const int_list inputs = premises(self, gate, &weight);
    result_put(row, "needs", weight_value(node, circuit_threshold(self->circuit, gate)));
    result_put(row, "of", weight_value(node, node->total));
    if (is_weighted(node))
        result_put(row, "reaches", weight_value(node, weight));
    for (int i = 0; i < inputs.count; i++) {
        const struct wire input = circuit_input(self->circuit, gate, inputs.items[i]);
        json_t *below = unfold(self, input.literal, depth + 1);
        if (is_weighted(node))
            result_put(below, "weight", weight_value(node, input.weight));
    }
    free(inputs.items);
}

/* Adds a literal's row and those below it, and returns the first. */
static json_t *unfold(struct unfolding *self, int literal, int depth)
{
    const struct circuit_node *node = circuit_at(self->circuit, literal);
    json_t *row = add_row(self, literal, depth);
    if (set_has(self->lacks, literal))
        result_put_flag(row, "holds", false);
    if (node->is_agent) {
        result_put_flag(row, "agent", true);
        if (set_has(self->lacks, literal))
            set_add(self->missing, literal_variable(literal));
    } else if (set_has(self->unfolded, literal)) {
        result_put_text(row, "see", "elsewhere");
    } else if (depth == MOST_DEPTH) {
        result_put_text(row, "see", "below");
        set_add(self->unfolded, literal);
        LIST_PUSH(self->roots, literal);
    } else {
        set_add(self->unfolded, literal);
        unfold_inputs(self, row, literal, depth);
    }
    return row;
}

/* Marks the derived literals that rest on an agent from outside the coalition. The trail has each
 * after its premises. */
static void mark_lacking(struct unfolding *self)
{
    const int_list *trail = &self->derivation.trail;
    for (int time = 0; time < trail->count; time++) {
        const int literal = trail->items[time];
        if (circuit_at(self->circuit, literal)->is_agent) {
            if (!literal_is_negated(literal) &&
                !set_has(self->coalition, literal_variable(literal)))
                set_add(self->lacks, literal);
            continue;
        }
        int64_t weight = 0;
        const int_list inputs = premises(self, literal, &weight);
        for (int i = 0; i < inputs.count; i++)
            if (set_has(self->lacks,
                        circuit_input(self->circuit, literal, inputs.items[i]).literal))
                set_add(self->lacks, literal);
        free(inputs.items);
    }
}

/* Derives all that the members can by themselves before the others join, so that no agent is called
 * missing where they would do. With negation nobody can join later. */
static void derive_all(struct unfolding *self, const struct set *acting)
{
    struct set *members = set_copy(acting);
    if (!self->circuit->has_negation)
        set_intersect(members, self->coalition);
    derivation_begin(&self->derivation, members, true);
    derivation_reaches_goal(&self->derivation);
    SET_EACH(agent, acting)
        if (!set_has(members, agent))
            derivation_hire(&self->derivation, agent);
    derivation_reaches_goal(&self->derivation);
    free(members);
}

/* Tells of a set of agents, whose name comes between two pieces of text. */
static void tell_set(struct explanation *self, const char *kind, json_t *fields, const char *before,
                     const struct set *set, const char *after)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs(before, out);
    names_write_set(out, &self->circuit->agents, set, NAMES_IN_A_SENTENCE);
    fputs(after, out);
    result_put(fields, text_equal(kind, "core") ? "core" : "coalition",
               result_members(&self->circuit->agents, set));
    result_put_built(fields, "text", &builder);
    run_tell(&self->run, kind, fields);
}

/* Tells of the gates that the rows unfold, from the goal down. */
static void tell_gates(struct run *run, const json_t *rows)
{
    long gates = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        if (!result_has(row, "needs") || !run_is_milestone(++gates))
            continue;
        const char *name = result_get_text(row, "name");
        run_say(run, "gate", json_copy(row), "%s%s needs %.15g of %.15g %s, and %s",
                result_get_flag(row, "negated") ? "not " : "", *name ? name : "a gate",
                result_get_number(row, "needs"), result_get_number(row, "of"),
                result_has(row, "reaches") ? "in weight" : "among its inputs",
                result_get_flag(row, "holds") ? "the coalition makes it hold"
                                              : "the coalition falls short");
    }
}

static void tell_derivation(struct explanation *explanation, const struct set *acting)
{
    const struct circuit *circuit = explanation->circuit;
    struct unfolding self = {.circuit = circuit,
                             .coalition = explanation->coalition,
                             .unfolded = set_new(literal_of(circuit->nodes.count)),
                             .lacks = set_new(literal_of(circuit->nodes.count)),
                             .missing = set_new(acting->size),
                             .rows = json_array()};
    derivation_init(&self.derivation, circuit);
    derive_all(&self, acting);
    mark_lacking(&self);
    LIST_PUSH(self.roots, circuit->goal);
    for (int i = 0; i < self.roots.count; i++) {
        set_remove(self.unfolded, self.roots.items[i]);
        unfold(&self, self.roots.items[i], 0);
    }
    const bool can_win = derivation_has(&self.derivation, circuit->goal);
    result_put(explanation->findings, "missing",
               result_members(&circuit->agents, can_win ? self.missing : NULL));
    result_put(explanation->findings, "derivation", self.rows);
    tell_gates(&explanation->run, self.rows);
    derivation_clear(&self.derivation);
    free(self.roots.items);
    free(self.unfolded);
    free(self.lacks);
    free(self.missing);
}

/* Returns whether the explanation is complete, as it is if nobody wins. */
static bool complete(struct explanation *self)
{
    if (!self->completion->type->step(self->completion))
        return false;
    json_t *result = json_object();
    run_report(self->completion, result);
    self->completed = result_to_set(&self->circuit->agents, json_object_get(result, "coalition"));
    json_object_set(self->findings, "missing_cost", json_object_get(result, "cost"));
    json_decref(result);
    if (!self->completed) {
        self->completed = set_new_full(self->coalition->size);
        tell_derivation(self, self->completed);
        return true;
    }
    set_subtract(self->completed, self->coalition);
    tell_set(self, "completion", json_object(), "the cheapest way to complete it is with ",
             self->completed, "");
    set_unite(self->completed, self->coalition);
    self->oracle->ops->ask(self->oracle, &(struct question){self->completed, INSIGHT_NONE, 0});
    self->phase = WITNESS;
    return false;
}

static bool step(struct run *run)
{
    struct explanation *self = (struct explanation *)run;
    if (self->phase == COMPLETE)
        return complete(self);
    struct answer answer = {0};
    self->oracle->ops->work(self->oracle, &answer);
    if (answer.verdict == VERDICT_PENDING)
        return false;
    const bool wins = answer.verdict == VERDICT_WINS;
    if (self->phase == JUDGE) {
        result_put_flag(self->findings, "winning", wins);
        tell_set(self, "check", json_pack("{sb}", "winning", wins), "", self->coalition,
                 wins ? " wins" : " loses");
    }
    if (wins) {
        const struct set *witness = circuit_oracle_witness(self->oracle);
        if (!set_within(self->coalition, witness))
            result_put(self->findings, "part", result_members(&self->circuit->agents, witness));
        tell_derivation(self, witness);
        return true;
    }
    result_put(self->findings, "blockers",
               result_members(&self->circuit->agents, answer.cores.items[0]));
    if (!set_is_empty(answer.cores.items[0]))
        tell_set(self, "core", json_object(), "every winner needs one of ", answer.cores.items[0],
                 "");
    set_list_clear(&answer.cores);
    self->phase = COMPLETE;
    return false;
}

static void report(const struct run *run, json_t *result)
{
    const struct explanation *self = (const struct explanation *)run;
    result_put(result, "coalition", result_members(&self->circuit->agents, self->coalition));
    result_put(result, "winning", json_null());
    json_object_update(result, self->findings);
}

static void free_explanation(struct run *run)
{
    struct explanation *self = (struct explanation *)run;
    run_free(self->completion);
    self->oracle->ops->free(self->oracle);
    circuit_release(self->circuit);
    json_decref(self->findings);
    free(self->coalition);
    free(self->completed);
    free(self);
}

/* A cost formula says nothing of what one more agent adds, so with one each counts alike. */
static struct run *start_completion(struct circuit *circuit, const struct problem *problem,
                                    const struct set *coalition)
{
    const struct terms *terms = problem->terms;
    double *wages = memory_new(terms->agent_count, sizeof(double));
    for (int agent = 0; agent < terms->agent_count; agent++)
        wages[agent] = set_has(coalition, agent) ? 0 : terms->cost ? 1 : terms->stated_wages[agent];
    struct terms *cheaper =
        terms_new(&(struct tariff){.agent_count = terms->agent_count, .wages = wages});
    struct run *run = seek_start(circuit_oracle_new(circuit, cheaper), problem->knowledge,
                                 &(struct seek_options){.method = "auto", .terms = cheaper}, NULL);
    terms_release(cheaper);
    free(wages);
    return run;
}

struct run *circuit_explanation_start(struct circuit *circuit, const struct problem *problem,
                                      const struct set *coalition)
{
    static const char *const kinds[] = {"check", "core", "completion", "gate", NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .is_aside = true,
                                         .step = step,
                                         .report = report,
                                         .free = free_explanation};
    struct explanation *self = memory_new(1, sizeof(*self));
    *self = (struct explanation){.run.type = &type,
                                 .circuit = circuit_keep(circuit),
                                 .coalition = set_copy(coalition),
                                 .oracle = circuit_oracle_new(circuit, problem->terms),
                                 .completion = start_completion(circuit, problem, coalition),
                                 .findings = json_object()};
    self->oracle->ops->ask(self->oracle,
                           &(struct question){self->coalition, INSIGHT_SMALL_CORES, 0});
    return &self->run;
}
