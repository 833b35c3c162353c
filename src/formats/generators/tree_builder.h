/* What the generators of trees share. */
#ifndef ENTENTE_GENERATORS_TREE_BUILDER_H
#define ENTENTE_GENERATORS_TREE_BUILDER_H

#include "entente/base/interner.h"
#include "entente/formats/generator.h"
#include "entente/tree/tree.h"

/* Sets and outcomes are made when they are first needed. */
struct tree_builder {
    struct tree *tree;
    struct interner keys[TREE_MAX_PLAYERS], outcomes;
    int_list sets[TREE_MAX_PLAYERS]; /* of each key */
    int chance_sets;
};

/* `players` ends with NULL. */
struct tree_builder tree_builder_new(const char *title, const char *const *players);

/* Finishes the tree and returns it, or frees it and returns NULL. */
struct tree *tree_builder_end(struct tree_builder *builder, bool complete);

/* The player's set with a key, or -1. */
int tree_builder_find(const struct tree_builder *builder, int player, const void *key, size_t size);

/* The same, after adding it if it is new. `signal` may be NULL, and `actions` ends with NULL. */
int tree_builder_set(struct tree_builder *builder, int player, const void *key, size_t size,
                     const char *label, const char *signal, const char *const *actions);

/* Adds a chance node, whose actions are as likely as their weights. */
void tree_builder_chance(struct tree_builder *builder, const char *const *actions,
                         const int *weights);

/* Payoffs are rounded to fifteen digits, which is what a file would hold. */
void tree_builder_leaf(struct tree_builder *builder, const double *payoffs);

/* Reads an option that is a list of numbers with commas between. Returns their count, or -1. */
int tree_builder_numbers(const json_t *options, const char *name, double *numbers, int most,
                         struct error *error);

#endif
