/* A model's step as one diagram, built from its lines, in the variables that a proof has chosen. Of
 * the engines it shares only the encoding of expressions. */
#ifndef ENTENTE_AUDIT_MODEL_STEP_H
#define ENTENTE_AUDIT_MODEL_STEP_H

#include "entente/game/encoder.h"

struct model_step {
    struct encoder encoder;
    struct set *scratch;
    struct dd_renaming *forwards;

    dd state_bits, next_bits, action_bits; /* as cubes */
    dd starts;
    dd moves;    /* the states in question, each with its allowed joint actions */
    dd outcomes; /* the same, each with its next states */
};

/* NULL unless the layout gives each bit of the model, and each agent, variables of its own. */
struct model_step *model_step_new(struct model *model, const json_t *layout);
void model_step_free(struct model_step *self);

/* The rest must be guarded. This builds the step from some states. */
void model_step_build(struct model_step *self, dd states);

/* The states, with their joint actions, that have an outcome in a region. */
dd model_step_into(const struct model_step *self, dd target);

/* Where a coalition has a choice after which there is an outcome, and none outside the target.
 * Without a coalition it is for each, as a function of who is hired. */
dd model_step_force(struct model_step *self, const struct set *coalition, dd target);

#endif
