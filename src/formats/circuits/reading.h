/* What the readers of circuits have in common. */
#ifndef ENTENTE_CIRCUITS_READING_H
#define ENTENTE_CIRCUITS_READING_H

#include "entente/game/circuit.h"

/* A new set of the nodes that are some gate's input. */
struct set *circuit_find_inputs(const struct circuit *circuit);

/* A new list of the named gates that are no other gate's input. */
int_list circuit_find_tops(const struct circuit *circuit);

/* The only one of some such gates, or -1 with an error that lists them and ends with the advice. */
int circuit_require_top(const struct circuit *circuit, const int_list *tops, const char *file,
                        const char *advice, struct error *error);

/* Refuses a cycle at the line of one of its gates, spelling it out and adding the advice. */
bool circuit_refuse_cycle(const struct circuit *circuit, const char *file, const char *advice,
                          struct error *error);

/* Notes `ignored`, and the `summary` of a finished circuit: its agents, the text, and those names.
 */
void circuit_summarize(struct circuit *circuit, const struct names *ignored, const char *format,
                       ...) PRINTF_LIKE(3);

/* The same with the number of named gates, which it notes as `gates`, and the `goal`. The remark
 * follows that. */
void circuit_summarize_gates(struct circuit *circuit, const struct names *ignored, const char *goal,
                             const char *remark);

/* The name of a node that is among the literals twice with the same sign, or NULL. A gate that
 * counts its inputs would count it twice, which turns a slip into a smaller winner. */
const char *circuit_find_repeat(const struct circuit *circuit, const int *literals, int count);

#endif
