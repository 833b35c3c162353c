/* The part of a tree that a figure shows, with its labels and levels but no positions. */
#ifndef ENTENTE_FIGURES_OUTLINE_H
#define ENTENTE_FIGURES_OUTLINE_H

#include "entente/tree/tree.h"
#include "label.h"

/* What the current strategies make of a branch. */
enum branch_use { BRANCH_PLAIN, BRANCH_PLAYED, BRANCH_PLANNED, BRANCH_UNPLAYED, BRANCH_USES };

/* A vertex that is *cut* stands for a subtree, or for several side by side. */
enum vertex_kind { VERTEX_MOVE, VERTEX_LEAF, VERTEX_CUT };

struct vertex {
    enum vertex_kind kind;
    int node;
    int parent, first_child, child_count; /* children are adjacent, and come after their parent */
    int level;
    int linked; /* the one before it in its information set, or -1 */
    int player;
    enum branch_use use;
    struct label action, probability; /* of the branch that leads here */
    struct label name, set_name;      /* a cut one's name is its size */
    text_list payoffs;                /* of a leaf */
};

struct outline {
    const struct tree *tree;
    LIST(struct vertex) vertices;
    int level_count;
    int shown_nodes;
    double *profile; /* NULL without strategies */
};

struct outline outline_new(const struct tree *tree, const json_t *strategies);
void outline_free(struct outline *self);

#endif
