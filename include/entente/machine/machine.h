/* A strategy as a machine: a few states of memory, each with guarded outputs.
 *
 * At each position it first takes the first `goto` whose guard holds, if any. Then the agent to
 * move takes the first of its outputs whose guard holds and whose action is legal. A machine knows
 * its game only by names, so it can be tried on another. */
#ifndef ENTENTE_MACHINE_H
#define ENTENTE_MACHINE_H

#include "entente/base/result.h"
#include "entente/syntax/formula.h"

struct machine_output {
    int agent, action;
    struct formula *guard; /* NULL if it always holds */
};

struct machine_transition {
    int next;
    struct formula *guard;
};

struct machine_state {
    LIST(struct machine_transition) transitions;
    LIST(struct machine_output) outputs;
};

/* The first state is the start. */
struct machine {
    struct names agents, actions, facts, state_names;
    LIST(struct machine_state) states;
};

/* A new machine, or NULL. `file` names the text in errors. */
struct machine *machine_read(const char *text, const char *file, struct error *error);
void machine_free(struct machine *machine);

/* States that have an output, and transitions that the text spells out. */
int machine_acting_states(const struct machine *machine);
int machine_transitions(const struct machine *machine);

/* `facts` is a set of the machine's own. */
int machine_next(const struct machine *machine, int state, const struct set *facts);

/* The agent's action, or -1 if no output applies. `legal` is a set of the machine's actions. */
int machine_output(const struct machine *machine, int state, const struct set *facts, int agent,
                   const struct set *legal);

/* Writes a name so that `machine_read` takes it for one. */
void machine_write_name(FILE *out, const char *name);
void machine_write_dot(FILE *out, const struct machine *machine);

/* A new text of an output, as a diagram shows it. */
char *machine_output_text(const struct machine *machine, const struct machine_output *output,
                          bool names_agent);

/* A new list of the first states, each with its `name`, `outputs` and `transitions`. */
json_t *machine_describe(const struct machine *machine);

#endif
