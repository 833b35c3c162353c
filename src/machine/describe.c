/* A machine as facts for a view. */
#include "entente/machine/machine.h"

enum { MOST_STATES = 200, MOST_LINES = 50 };

static json_t *describe_outputs(const struct machine *machine, const struct machine_state *state)
{
    json_t *outputs = json_array();
    const bool names_agents = names_count(&machine->agents) > 1;
    for (int i = 0; i < state->outputs.count && i < MOST_LINES; i++) {
        const struct machine_output *output = &state->outputs.items[i];
        char *text =
            text_format("%s%s%s%s%s", names_agents ? names_at(&machine->agents, output->agent) : "",
                        names_agents ? ": " : "", names_at(&machine->actions, output->action),
                        output->guard ? " if " : "", output->guard ? output->guard->text : "");
        json_array_append_new(outputs, result_text(text));
        free(text);
    }
    return outputs;
}

json_t *machine_describe(const struct machine *machine)
{
    json_t *states = json_array();
    for (int number = 0; number < machine->states.count && number < MOST_STATES; number++) {
        const struct machine_state *state = &machine->states.items[number];
        json_t *transitions = json_array();
        for (int i = 0; i < state->transitions.count && i < MOST_LINES; i++) {
            const struct machine_transition *move = &state->transitions.items[i];
            json_array_append_new(
                transitions,
                json_pack("{sosiso}", "guard", result_text(move->guard ? move->guard->text : NULL),
                          "next", move->next, "name",
                          result_text(names_at(&machine->state_names, move->next))));
        }
        json_array_append_new(
            states,
            json_pack("{sososo}", "name", result_text(names_at(&machine->state_names, number)),
                      "outputs", describe_outputs(machine, state), "transitions", transitions));
    }
    return states;
}
