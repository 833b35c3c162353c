/* From a checked theory to the steps of its model. */
#ifndef ENTENTE_RULES_COMPILER_H
#define ENTENTE_RULES_COMPILER_H

#include "ground.h"

enum { JOINT = -1 };

/* One reason for a variable to change. */
struct effect {
    struct choice change;
    int agent, action; /* or JOINT */
    const struct node *node;
};

struct update {
    LIST(struct effect) effects;
    const struct symbol *fluent; /* if it has an axiom */
    enum resolution resolution;
    struct choice change; /* once it is resolved */
};

struct compiler {
    struct grounder grounder;
    struct update *updates; /* of the declared variables */
    int update_count;
    int agent, action; /* whose effects are being ground */
};

/* Gives the agents their actions and says where each is allowed. */
void compile_actions(struct compiler *self);

/* Visits each agent of a declaration, as `self`. */
void for_each_agent(struct compiler *self, const struct declaration *declaration,
                    void (*visit)(struct compiler *self, const struct declaration *declaration));

/* These add effects, under the guards. */
void add_effect(struct compiler *self, int variable, int value, const struct node *node);
void compile_effects(struct compiler *self, const struct node *statement);
void compile_states(struct compiler *self);

/* A variable's next value, unless the step is forbidden. Its first argument is the compiler. */
int compile_successor(void *context, int variable);

/* The rest of the step, once the actions are there. */
void compile_dynamics(struct compiler *self);
void compile_bounds(struct compiler *self);
void compile_observations(struct compiler *self);

/* The value of a cost, which is no more than the largest that a search takes. */
double compile_cost(struct grounder *grounder, const struct node *cost);

/* Where any of the declarations of a keyword holds, or all. */
int compile_conditions(struct grounder *grounder, enum keyword keyword, enum operation join);

extern const struct lexicon_ops rules_lexicon;

#endif
