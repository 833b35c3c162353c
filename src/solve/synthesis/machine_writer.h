/* Writes a table of positions as the text of a machine, with short guards. */
#ifndef ENTENTE_SYNTHESIS_MACHINE_WRITER_H
#define ENTENTE_SYNTHESIS_MACHINE_WRITER_H

#include "decision_list.h"

/* A label is an agent's action. */
struct naming {
    const struct names *agents, *facts;
    int label_count;
    const char *(*action)(const void *context, int label, int *agent);
    const void *context;
};

/* The coalition must outlive it. */
struct machine_writer *machine_writer_new(struct naming naming, const struct set *coalition);
void machine_writer_free(struct machine_writer *self);

/* For comments, before the first step. */
FILE *machine_writer_preamble(struct machine_writer *self);

/* A copy of a list, which lasts as long as the machine writer. The lists below must be such. */
const int_list *machine_writer_keep(struct machine_writer *self, const int_list *list);

/* States are numbered from 0, which is the start. */
void machine_writer_add_transition(struct machine_writer *self, int before, const int_list *facts,
                                   int after);
void machine_writer_add_output(struct machine_writer *self, int state, const int_list *facts,
                               const int_list *labels, int label);

/* Writes one more rule, and says whether it is done. */
bool machine_writer_step(struct machine_writer *self);

/* A new text of the rule that the last step wrote, and its state; or NULL if it wrote none. */
char *machine_writer_latest_rule(struct machine_writer *self, int *state);

/* Once it is done. The text is NULL if two positions that differ have the same facts. */
const char *machine_writer_text(struct machine_writer *self);
int machine_writer_state_count(const struct machine_writer *self);
int machine_writer_rule_count(const struct machine_writer *self);

/* A new decision list for the outputs of the start, whose rules are right in any order. */
struct decision_list *machine_writer_unordered(const struct machine_writer *self);

#endif
