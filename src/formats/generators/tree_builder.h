/* What the generators of trees share. */
#ifndef ENTENTE_GENERATORS_TREE_BUILDER_H
#define ENTENTE_GENERATORS_TREE_BUILDER_H

#include "entente/base/interner.h"
#include "entente/formats/generator.h"
#include "entente/tree/tree.h"

/* Sets and outcomes are made when they are first needed. */
struct builder {
    struct tree *tree;
    struct interner keys[TREE_MAX_PLAYERS], outcomes;
    int_list sets[TREE_MAX_PLAYERS]; /* of each key */
    int set_counts[TREE_MAX_PLAYERS + 1];
};

/* `players` ends with NULL. */
struct builder builder_new(const char *title, const char *const *players);

/* Finishes the tree and returns it, or frees it and returns NULL. */
struct tree *builder_end(struct builder *builder, bool complete);

/* The player's set with a key, or -1. */
int builder_find(const struct builder *builder, int player, const void *key, size_t size);

/* Adds a set under a key. `signal` may be NULL, and `actions` ends with NULL. */
int builder_add(struct builder *builder, int player, const void *key, size_t size,
                const char *label, const char *signal, const char *const *actions);

/* Adds a chance node, whose actions are as likely as their weights. */
void builder_chance(struct builder *builder, const char *const *actions, const int *weights);

/* Payoffs are rounded to fifteen digits, which is what a file would hold. */
void builder_leaf(struct builder *builder, const double *payoffs);

/* Reads an option that is a list of numbers with commas between. Returns their count, or -1. */
int builder_numbers(const json_t *options, const char *name, double *numbers, int most,
                    struct error *error);

#endif
