/* Writes a strategy without memory as a specification: guarded rules, of which any that applies may
 * be taken. */
#ifndef ENTENTE_SYNTHESIS_SPECIFICATION_H
#define ENTENTE_SYNTHESIS_SPECIFICATION_H

#include "entente/game/model.h"
#include "machine_writer.h"

/* Set the first three, and zero the rest. The naming's facts must be features of the model. */
struct specification {
    const struct model *model;
    const struct naming *naming;
    const struct set *coalition;
    text_list rules;
    int_list owners; /* of the rules */
};

/* Fails if the rule tests what the language cannot: which actions are possible. */
bool specification_add(struct specification *self, const struct guarded_rule *rule);

/* A new text, with a strategy of this name for each member. */
char *specification_text(const struct specification *self, const char *name);
void specification_clear(struct specification *self);

#endif
