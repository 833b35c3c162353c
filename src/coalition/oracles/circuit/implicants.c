/* The implicants of a circuit with negation, as the models of its clauses. */
#include "implicants.h"

#include <assert.h>

#include "../../maxsat/encoding.h"

enum { CONFLICTS_PER_STEP = 500 };

struct implicants {
    struct sat *sat;
    int *variables; /* the solver's literal for each of the circuit's */
    int_list assumptions;
};

struct implicants *implicants_new(const struct circuit *circuit)
{
    assert(!circuit->has_cycles && !circuit->has_weights);
    struct implicants *self = memory_new(1, sizeof(*self));
    self->sat = sat_new();
    self->variables = circuit_encode(self->sat, circuit, circuit->goal, NULL);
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
