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

struct scribe *scribe_new(struct naming naming, const struct set *coalition);
void scribe_free(struct scribe *self);

/* A copy of a list, which lasts as long as the scribe. The lists below must be such. */
const int_list *scribe_keep(struct scribe *self, const int_list *list);

/* States are numbered from 0, which is the start. */
void scribe_add_transition(struct scribe *self, int before, const int_list *facts, int after);
void scribe_add_output(struct scribe *self, int state, const int_list *facts,
                       const int_list *labels, int label);

/* Writes one more rule, and says whether it is done. */
bool scribe_step(struct scribe *self);

/* Once it is done. The text is NULL if two positions that differ have the same facts. */
const char *scribe_text(struct scribe *self);
int scribe_state_count(const struct scribe *self);
int scribe_rule_count(const struct scribe *self);

/* A new guesser for the outputs of the start, whose rules are right in any order. */
struct guesser *scribe_unordered(const struct scribe *self);

#endif
