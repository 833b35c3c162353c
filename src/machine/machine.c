/* Runs a machine whose transitions and outputs are decision lists: the first rule that applies
 * wins. It is the extensive-form machine of Definition 3.4 of the machines paper, with guards in
 * place of a table. */
#include "entente/machine/machine.h"

void machine_free(struct machine *machine)
{
    if (!machine)
        return;
    for (int i = 0; i < machine->states.count; i++) {
        const struct machine_state *state = &machine->states.items[i];
        for (int j = 0; j < state->transitions.count; j++)
            formula_free(state->transitions.items[j].guard);
        for (int j = 0; j < state->outputs.count; j++)
            formula_free(state->outputs.items[j].guard);
        free(state->transitions.items);
        free(state->outputs.items);
    }
    free(machine->states.items);
    names_free(&machine->agents);
    names_free(&machine->actions);
    names_free(&machine->facts);
    names_free(&machine->state_names);
    free(machine);
}

int machine_acting_states(const struct machine *machine)
{
    int count = 0;
    for (int i = 0; i < machine->states.count; i++)
        count += machine->states.items[i].outputs.count > 0;
    return count;
}

int machine_transitions(const struct machine *machine)
{
    int count = 0;
    for (int i = 0; i < machine->states.count; i++)
        count += machine->states.items[i].transitions.count;
    return count;
}

static bool holds(const struct formula *guard, const struct set *facts)
{
    return !guard || formula_holds(guard, facts);
}

int machine_next(const struct machine *machine, int state, const struct set *facts)
{
    const struct machine_state *here = &machine->states.items[state];
    for (int i = 0; i < here->transitions.count; i++)
        if (holds(here->transitions.items[i].guard, facts))
            return here->transitions.items[i].next;
    return state;
}

int machine_output(const struct machine *machine, int state, const struct set *facts, int agent,
                   const struct set *legal)
{
    const struct machine_state *here = &machine->states.items[state];
    for (int i = 0; i < here->outputs.count; i++) {
        const struct machine_output *output = &here->outputs.items[i];
        if (output->agent == agent && set_has(legal, output->action) && holds(output->guard, facts))
            return output->action;
    }
    return -1;
}
