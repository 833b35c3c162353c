/* Building the clauses of a sentence. Each function returns the new clause, or -1 if an operand is
 * -1. */
#ifndef ENTENTE_MODEL_CLAUSES_H
#define ENTENTE_MODEL_CLAUSES_H

#include "entente/game/lexicon.h"

struct lowering {
    struct model *model;
    struct sentence *sentence;
    int_list scope; /* the strategies that are introduced here, by slot */
    struct object_scope objects;
};

int clause_lower(struct lowering *self, const struct node *node);

int clause_push(const struct lowering *self, struct clause clause);
int clause_atom(const struct lowering *self, int expression);

/* A Boolean combination of atoms is an atom. */
int clause_apply(const struct lowering *self, enum form form, int left, int right);
int clause_negate(const struct lowering *self, int operand);

/* An until or a release that looks only so many steps ahead: `p U<=k q` is `q or p and X (p U<=k-1
 * q)`. For F and G, `left` is -1. */
int clause_within(const struct lowering *self, enum form form, int left, int right, int steps);

/* Gives a clause its place in the text, unless it has one or is -1. */
void clause_span(const struct lowering *self, int clause, const struct word *first,
                 const struct word *end);
int clause_on_all_paths(const struct lowering *self, int operand);

/* A formula of paths, where one of states is needed, speaks of all paths or of all outcomes. */
int clause_as_state(const struct lowering *self, int operand, bool under_bindings,
                    const struct word *first, const struct word *end);
int clause_add_strategy(const struct lowering *self, const char *name);

/* Takes over the coalition. */
int clause_can(const struct lowering *self, struct set *coalition, int operand);

#endif
