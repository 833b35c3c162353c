/* `risk` on a circuit. It needs the goal's own function, which negation sets apart from the winning
 * family, and gains by leaving the reduction's groups whole. So it builds a diagram of its own. A
 * vote whose diagram turns out large is tabulated instead. */
#include <assert.h>

#include "../../analysis/assessment.h"
#include "../vote/vote_risk.h"
#include "compilation.h"
#include "entente/base/guard.h"

enum { MOST_NODES_OF_A_VOTE = 20000 };

struct circuit_risk {
    struct run run;
    enum { BEGIN, COMPILE, TABULATE, ASSESS } phase;
    struct circuit *circuit;
    struct terms *terms;
    struct assessment *assessment;
    struct compilation *compilation;
    struct vote *vote; /* if tables would serve */
    struct vote_risk *tables;
    dd diagram;
};

/* A new circuit that reads constants in place of the agents that are demanded or barred. */
static struct circuit *restrict_circuit(const struct circuit *whole, const struct terms *terms)
{
    struct circuit *circuit = circuit_new();
    int *places = memory_new(whole->nodes.count, sizeof(int));
    for (int node = 0; node < whole->nodes.count; node++)
        places[node] = node < circuit_agent_count(whole)
                           ? circuit_add_agent(circuit, names_at(&whole->agents, node), 0)
                           : circuit_add_gate(circuit, NULL, 0);
    const int always = circuit_add_gate(circuit, NULL, 0);
    const int never = circuit_add_gate(circuit, NULL, 0);
    circuit->nodes.items[never].threshold = 1;
    SET_EACH(agent, terms->demanded)
        places[agent] = always;
    SET_EACH(agent, terms->barred)
        places[agent] = never;
    for (int node = circuit_agent_count(whole); node < whole->nodes.count; node++) {
        const struct circuit_node *gate = &whole->nodes.items[node];
        circuit->nodes.items[node].threshold = gate->threshold;
        for (int i = 0; i < gate->inputs.count; i++) {
            const int literal = gate->inputs.items[i].literal;
            circuit_connect(circuit, node,
                            literal_of(places[literal_variable(literal)]) +
                                literal_is_negated(literal),
                            gate->inputs.items[i].weight);
        }
    }
    const int goal =
        literal_of(places[literal_variable(whole->goal)]) + literal_is_negated(whole->goal);
    free(places);
    circuit_finish_derived(circuit, goal);
    return circuit;
}

static bool begin(struct circuit_risk *self)
{
    if (!assessment_can_begin(self->assessment))
        return true;
    const bool is_whole = set_is_empty(self->terms->demanded) && set_is_empty(self->terms->barred);
    struct circuit *circuit =
        is_whole ? circuit_keep(self->circuit) : restrict_circuit(self->circuit, self->terms);
    self->compilation = compilation_of_goal(circuit);
    circuit_release(circuit);
    self->phase = COMPILE;
    return false;
}

/* Without a diagram, a member is known not to matter only if nothing counts it. */
static bool begin_tables(struct circuit_risk *self)
{
    const struct vote *vote = self->vote;
    assert(vote); /* nothing else has a limit on its nodes */
    const int count = circuit_agent_count(self->circuit);
    DISCARD(compilation_free, self->compilation);
    struct set *counted = set_new(count);
    for (int member = 0; member < vote->count; member++)
        if (vote->weights[member] > 0 || vote->quotas[0] != vote->quotas[vote->count])
            set_add(counted, vote->agents[member]);
    const bool has_odds = assessment_require_odds(self->assessment, counted);
    free(counted);
    if (!has_odds)
        return true;
    self->tables = vote_risk_new(vote, assessment_chances(self->assessment), count);
    self->phase = TABULATE;
    return false;
}

static bool compile(struct circuit_risk *self)
{
    const enum family_state state =
        compilation_step(self->compilation, self->vote ? MOST_NODES_OF_A_VOTE : 0);
    if (state == FAMILY_GAVE_UP)
        return begin_tables(self);
    if (state == FAMILY_WORKING)
        return false;
    if (state == FAMILY_COMPLETE) {
        const struct reduction *reduction = compilation_reduction(self->compilation);
        const int *order = compilation_result(self->compilation, &self->diagram);
        assessment_take(self->assessment,
                        &(struct structure_function){.diagram = self->diagram,
                                                     .variable_count = reduction->leaves.count,
                                                     .order = order,
                                                     .reduction = reduction,
                                                     .is_monotone = !self->circuit->has_negation});
        self->phase = ASSESS;
    }
    const int percent = compilation_percent(self->compilation);
    json_t *fields = json_pack("{si}", "percent", percent);
    if (state == FAMILY_ROUND)
        run_say(&self->run, "round", fields, "about %d%% of the gates have their diagrams",
                percent);
    else
        run_say(&self->run, "round", fields, "the goal has its diagram");
    return false;
}

static bool tabulate(struct circuit_risk *self)
{
    const int agent = vote_risk_step(self->tables);
    if (agent < 0)
        return false;
    const char *name = names_at(&self->circuit->agents, agent);
    run_tell(&self->run, "importance",
             json_pack("{s[s]so}", "agents", name, "text",
                       json_sprintf("found the chance that %s decides the vote", name)));
    struct chance passing;
    const long double *measures = vote_risk_result(self->tables, &passing);
    if (measures)
        assessment_conclude(self->assessment, &self->run, passing, measures);
    return measures != NULL;
}

static bool step(struct run *run)
{
    struct circuit_risk *self = (struct circuit_risk *)run;
    switch (self->phase) {
    case BEGIN:
        return begin(self);
    case COMPILE:
        return compile(self);
    case TABULATE:
        return tabulate(self);
    case ASSESS:
        break;
    }
    return assessment_step(self->assessment, run);
}

static void report(const struct run *run, json_t *result)
{
    const struct circuit_risk *self = (const struct circuit_risk *)run;
    assessment_report(self->assessment, result);
    result_put_number(result, "checks", 0);
    const int culprit = assessment_culprit(self->assessment);
    const char *reason = culprit < 0 ? NULL : self->circuit->nodes.items[culprit].no_odds;
    if (reason)
        result_put(result, "failure",
                   json_sprintf("%s, so %s", reason, result_get_text(result, "failure")));
}

static void free_run(struct run *run)
{
    struct circuit_risk *self = (struct circuit_risk *)run;
    vote_risk_free(self->tables);
    vote_free(self->vote);
    assessment_free(self->assessment);
    compilation_free(self->compilation);
    dd_store(&self->diagram, DD_FALSE);
    terms_release(self->terms);
    circuit_release(self->circuit);
    free(self);
}

struct run *circuit_risk_start(struct circuit *circuit, struct terms *terms,
                               const struct risk_options *options)
{
    static const char *const kinds[] = {"round", ASSESSMENT_EVENTS, NULL};
    static const struct run_type type = {
        .event_kinds = kinds, .step = step, .report = report, .free = free_run};
    struct circuit_risk *self = memory_new(1, sizeof(*self));
    *self = (struct circuit_risk){.run.type = &type,
                                  .circuit = circuit_keep(circuit),
                                  .terms = terms_keep(terms),
                                  .assessment = assessment_new(&circuit->agents, terms, options)};
    if (options->fussell_vesely != CHOICE_YES)
        self->vote = vote_of_circuit(circuit, terms);
    if (self->vote && !vote_risk_suits(self->vote))
        DISCARD(vote_free, self->vote);
    return &self->run;
}
