/* Facts that tell a model's states apart, for the guards of machines: the model's own, each truth
 * value that is true, and each other variable with its value. They are numbered as they are met. */
#ifndef ENTENTE_GAME_FEATURES_H
#define ENTENTE_GAME_FEATURES_H

#include "entente/game/stepper.h"

struct feature {
    int variable; /* -1 for one of the model's facts */
    int64_t value;
};

/* Set the model, and zero the rest. */
struct features {
    struct model *model;
    struct names names;
    LIST(struct feature) all;
    struct interner keys;
    int_list numbers; /* of each key; features with one name are one */
};

/* Adds those that hold in the stepper's state. */
void features_list(struct features *self, struct stepper *stepper, int_list *list);
void features_free(struct features *self);

/* The feature that `features_list` gives this name. Fails if there is none. */
bool feature_find(const struct model *model, const char *name, struct feature *feature);

/* A name may also deny a feature with `not`, say that an agent `can` take an action, or join
 * several of those. */
#define FEATURE_JOINT " & "

void feature_write_value(FILE *out, const struct model *model, int variable, int64_t value);
void feature_write_option(FILE *out, const struct model *model, int agent, int action,
                          bool possible);

/* The condition with such a name, or -1. */
int feature_condition(struct model *model, const char *name);

#endif
