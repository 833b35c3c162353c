/* A strategy as a machine with guarded rules: making, running and freeing one. */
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

static void write_state(FILE *out, const struct machine *machine, int number)
{
    const struct machine_state *state = &machine->states.items[number];
    fprintf(out, "  s%d [label=\"", number);
    text_write_label(out, names_at(&machine->state_names, number));
    fputs("\\n", out);
    for (int i = 0; i < state->outputs.count; i++) {
        const struct machine_output *output = &state->outputs.items[i];
        char *line =
            text_format("%s: %s%s%s", names_at(&machine->agents, output->agent),
                        names_at(&machine->actions, output->action), output->guard ? " if " : "",
                        output->guard ? output->guard->text : "");
        text_write_label(out, line);
        fputs("\\l", out);
        free(line);
    }
    fputs("\"];\n", out);
    for (int i = 0; i < state->transitions.count; i++) {
        const struct machine_transition *transition = &state->transitions.items[i];
        fprintf(out, "  s%d -> s%d [label=\"", number, transition->next);
        if (state->transitions.count > 1)
            fprintf(out, "%d. ", i + 1);
        text_write_label(out, transition->guard ? transition->guard->text : "true");
        fputs("\"];\n", out);
    }
}

void machine_write_dot(FILE *out, const struct machine *machine)
{
    fputs("digraph machine {\n  node [shape=box, style=rounded];\n  start [shape=point];\n  start "
          "-> s0;\n",
          out);
    for (int i = 0; i < machine->states.count; i++)
        write_state(out, machine, i);
    fputs("}\n", out);
}
