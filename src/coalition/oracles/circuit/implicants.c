/* A circuit as clauses, by Plaisted and Greenbaum's encoding: a gate's variable implies that enough
 * of its inputs hold. A k-of-n gate becomes a sequential counter. */
#include "implicants.h"

#include <assert.h>

#include "entente/sat.h"

enum { CONFLICTS_PER_STEP = 500 };

struct implicants {
    struct sat *sat;
    int *variables; /* the solver's literal for each of the circuit's */
    int_list assumptions;
};

static void add_implication(struct sat *sat, int premise, int conclusion)
{
    sat_add_clause(sat, (int[]){-premise, conclusion}, 2);
}

/* After each input, counts[j] implies that j of the inputs so far hold. Only those counts are made
 * that can still reach the threshold. */
static void encode_counter(struct sat *sat, int gate, const int_list *inputs, int threshold)
{
    int *counts = memory_new(threshold + 1, sizeof(int));
    for (int i = 0; i < inputs->count; i++) {
        const int least = threshold - (inputs->count - 1 - i);
        for (int j = i + 1 < threshold ? i + 1 : threshold; j >= 1 && j >= least; j--) {
            const int count = sat_new_variable(sat);
            const int length = counts[j] ? 3 : 2;
            sat_add_clause(sat, (int[]){-count, inputs->items[i], counts[j]}, length);
            if (j > 1)
                add_implication(sat, count, counts[j - 1]);
            counts[j] = count;
        }
    }
    add_implication(sat, gate, counts[threshold]);
    free(counts);
}

static void encode_gate(struct implicants *self, const struct circuit *circuit, int gate)
{
    const int64_t threshold = circuit_threshold(circuit, gate);
    const int variable = self->variables[gate];
    int_list inputs = {0};
    for (int i = 0; i < circuit_at(circuit, gate)->inputs.count; i++)
        LIST_PUSH(inputs, self->variables[circuit_input(circuit, gate, i).literal]);
    if (threshold > inputs.count) {
        sat_add_clause(self->sat, (int[]){-variable}, 1);
    } else if (threshold == inputs.count) {
        for (int i = 0; i < inputs.count; i++)
            add_implication(self->sat, variable, inputs.items[i]);
    } else if (threshold == 1) {
        LIST_PUSH(inputs, -variable);
        sat_add_clause(self->sat, inputs.items, inputs.count);
    } else if (threshold > 1) {
        encode_counter(self->sat, variable, &inputs, (int)threshold);
    }
    free(inputs.items);
}

struct implicants *implicants_new(const struct derivation *derivation)
{
    const struct circuit *circuit = derivation->circuit;
    assert(!circuit->has_cycles && !circuit->has_weights);
    struct implicants *self = memory_new(1, sizeof(*self));
    self->sat = sat_new();
    self->variables = memory_new(literal_of(circuit->nodes.count), sizeof(int));
    for (int node = 0; node < circuit->nodes.count; node++) {
        self->variables[literal_of(node)] = sat_new_variable(self->sat);
        self->variables[literal_not(literal_of(node))] = -self->variables[literal_of(node)];
    }
    for (int i = 0; i < derivation->gates.count; i++)
        encode_gate(self, circuit, derivation->gates.items[i]);
    sat_add_clause(self->sat, &self->variables[circuit->goal], 1);
    return self;
}

void implicants_free(struct implicants *self)
{
    if (!self)
        return;
    sat_free(self->sat);
    free(self->variables);
    free(self->assumptions.items);
    free(self);
}

enum verdict implicants_search(struct implicants *self, const struct set *coalition,
                               struct set *agents)
{
    self->assumptions.count = 0;
    for (int agent = 0; agent < coalition->size; agent++)
        if (!set_has(coalition, agent))
            LIST_PUSH(self->assumptions, -self->variables[literal_of(agent)]);
    const enum sat_outcome outcome = sat_solve(self->sat, &self->assumptions, CONFLICTS_PER_STEP);
    if (outcome == SAT_UNDECIDED)
        return VERDICT_PENDING;
    set_clear(agents);
    for (int agent = 0; agent < coalition->size; agent++) {
        const int variable = self->variables[literal_of(agent)];
        const bool is_member = set_has(coalition, agent);
        if (outcome == SAT_SATISFIABLE ? is_member && sat_holds(self->sat, variable)
                                       : !is_member && sat_needed(self->sat, -variable))
            set_add(agents, agent);
    }
    return outcome == SAT_SATISFIABLE ? VERDICT_WINS : VERDICT_LOSES;
}
