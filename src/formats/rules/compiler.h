/* From a checked theory to the steps of its model. */
#ifndef ENTENTE_RULES_COMPILER_H
#define ENTENTE_RULES_COMPILER_H

#include "ground.h"

enum { JOINT = -1, NO_DRAW = -1 };

/* An instance of `chance` or `weights`. Until the lotteries are made, its outcome is an input. */
struct draw {
    const struct node *node;
    int guard;               /* where it is made */
    int agent, action;       /* or JOINT */
    int outer;               /* the draw in one of whose outcomes it is, or NO_DRAW */
    int first_chance, count; /* of its outcomes, among the compiler's */
};

/* One reason for a variable to change. */
struct effect {
    struct choice change;
    int agent, action; /* or JOINT */
    const struct node *node;
    int draw, outcome; /* the innermost that it is in, or NO_DRAW */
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
    int draw, outcome; /* and the innermost that those are in, or NO_DRAW */
    LIST(struct draw) draws;
    fraction_list chances;
};

/* Gives the agents their actions and says where each is allowed. */
void compile_actions(struct compiler *self);

/* Visits each agent of a declaration, as `self`. */
void for_each_agent(struct compiler *self, const struct declaration *declaration,
                    void (*visit)(struct compiler *self, const struct declaration *declaration));

/* These add effects, under the guards. */
void add_effect(struct compiler *self, int variable, int value, const struct node *node);
void compile_effects(struct compiler *self, const struct node *statement);
void compile_draw(struct compiler *self, const struct node *node);
void compile_states(struct compiler *self);

/* A variable's next value, unless the step is forbidden. Its first argument is the compiler. */
int compile_successor(void *context, int variable);

/* The rest of the step, once the actions are there. */
void compile_dynamics(struct compiler *self);
void compile_bounds(struct compiler *self);
void compile_observations(struct compiler *self);

/* Takes the draws out of the blocks and the hazards. It comes last. */
void compile_lotteries(struct compiler *self);

/* The value of a cost, which is no more than the largest that a search takes. */
double compile_cost(struct grounder *grounder, const struct node *cost);

/* Where any of the declarations of a keyword holds, or all. */
int compile_conditions(struct grounder *grounder, enum keyword keyword, enum operation join);

extern const struct lexicon_ops rules_lexicon;

#endif
