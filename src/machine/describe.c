/* A machine's state diagram: as a result for a view to draw, and in Graphviz's DOT language. */
#include "entente/machine/machine.h"

enum { MOST_STATES = 200, MOST_LINES = 50 };

char *machine_output_text(const struct machine *machine, const struct machine_output *output,
                          bool names_agent)
{
    return text_format("%s%s%s%s%s", names_agent ? names_at(&machine->agents, output->agent) : "",
                       names_agent ? ": " : "", names_at(&machine->actions, output->action),
                       output->guard ? " if " : "", output->guard ? output->guard->text : "");
}

json_t *machine_describe(const struct machine *machine)
{
    json_t *states = json_array();
    for (int number = 0; number < machine->states.count && number < MOST_STATES; number++) {
        const struct machine_state *state = &machine->states.items[number];
        json_t *outputs = json_array();
        for (int i = 0; i < state->outputs.count && i < MOST_LINES; i++) {
            char *text = machine_output_text(machine, &state->outputs.items[i],
                                             names_count(&machine->agents) > 1);
            json_array_append_new(outputs, result_text(text));
            free(text);
        }
        json_t *transitions = json_array();
        for (int i = 0; i < state->transitions.count && i < MOST_LINES; i++) {
            const struct machine_transition *move = &state->transitions.items[i];
            json_array_append_new(
                transitions,
                json_pack("{sosiso}", "guard", result_text(move->guard ? move->guard->text : NULL),
                          "next", move->next, "name",
                          result_text(names_at(&machine->state_names, move->next))));
        }
        json_t *described =
            json_pack("{sososo}", "name", result_text(names_at(&machine->state_names, number)),
                      "outputs", outputs, "transitions", transitions);
        const size_t lines = json_array_size(outputs) + json_array_size(transitions);
        const int omitted = state->outputs.count + state->transitions.count - (int)lines;
        if (omitted > 0)
            result_put_number(described, "omitted", omitted);
        if (number + 1 == MOST_STATES && machine->states.count > MOST_STATES)
            result_put_number(described, "states_after", machine->states.count - MOST_STATES);
        json_array_append_new(states, described);
    }
    return states;
}

void machine_write_dot(FILE *out, const struct machine *machine)
{
    fputs("digraph machine {\n  node [shape=box, style=rounded];\n", out);
    fputs("  start [shape=point];\n  start -> s0;\n", out);
    for (int number = 0; number < machine->states.count; number++) {
        const struct machine_state *state = &machine->states.items[number];
        fprintf(out, "  s%d [label=\"", number);
        text_write_label(out, names_at(&machine->state_names, number));
        fputs("\\n", out);
        for (int i = 0; i < state->outputs.count; i++) {
            char *text = machine_output_text(machine, &state->outputs.items[i], true);
            text_write_label(out, text);
            fputs("\\l", out);
            free(text);
        }
        fputs("\"];\n", out);
        for (int i = 0; i < state->transitions.count; i++) {
            const struct machine_transition *transition = &state->transitions.items[i];
            fprintf(out, "  s%d -> s%d [label=\"", number, transition->next);
            /* Guards are tried in order, which a drawing would not show. */
            if (state->transitions.count > 1)
                fprintf(out, "%d. ", i + 1);
            text_write_label(out, transition->guard ? transition->guard->text : "true");
            fputs("\"];\n", out);
        }
    }
    fputs("}\n", out);
}
