/* ISPL's conditions and assignments. */
#ifndef ENTENTE_GAME_CONDITION_H
#define ENTENTE_GAME_CONDITION_H

#include "entente/game/model.h"
#include "entente/syntax/tree.h"

struct scope {
    struct model *model;
    struct words *words;
    int agent;      /* whose variables need no prefix, or -1 */
    bool may_act;   /* actions can be tested */
    bool at_prompt; /* a variable needs no prefix if no other has its name */
    char **warning; /* where warnings go; NULL for the model's own */
};

/* These return an expression, or -1. */
int condition_read(const struct scope *scope);
int condition_lower(const struct scope *scope, const struct node *tree);

/* Reads the value that a variable is to get. */
int value_read(const struct scope *scope, int variable);

/* Fails, and blames a word, if the pool has overflowed. */
bool scope_within_limits(const struct scope *scope, const struct word *culprit);

/* Adds a warning about a word. Only the first few are kept. */
void scope_warn(const struct scope *scope, const struct word *word, const char *format, ...)
    PRINTF_LIKE(3);

/* The variable of an agent with this name, or -1. */
int scope_variable(const struct model *model, int agent, const char *name);

#endif
