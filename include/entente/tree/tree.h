/* A game in extensive form, in flat arrays. Nodes are in preorder, so a node's first child follows
 * it, and the next child follows the subtree of the one before. A finished tree never changes. */
#ifndef ENTENTE_TREE_H
#define ENTENTE_TREE_H

#include "entente/base/result.h"
#include "entente/tree/treeplex.h"

enum { TREE_CHANCE = -1, TREE_MAX_PLAYERS = 100, TREE_MAX_NODES = 20000000 };

/* Labels and spellings are numbers in the tree's table of texts, where 0 is the empty text. */
struct amount {
    double value;
    int spelling; /* 0 if fifteen digits of the value say it exactly */
};

struct tree_node {
    int set; /* -1 at a leaf */
    int outcome, label;
    int parent, branch; /* the node above, and the action that leads here; -1 at the root */
    int end;            /* the first node after its subtree */
};

/* An information set. Sets are in the order of their first nodes. */
struct tree_set {
    int player, number, label;
    int first_action, action_count;
    int signal; /* its coarse observation, as a text, or 0 */
    int first_node;
    int last_action; /* of its player before its first node, or -1 */
    int index;       /* among its player's sets */
};

struct tree_action {
    int set, label;
    int name; /* the label, made distinct within the set */
    struct amount chance;
};

struct tree_player {
    int label;
    int_list sets;            /* by index, which is the order of the treeplex */
    struct names names;       /* of the sets, by index: a label that is unique, or else `#NUMBER` */
    struct treeplex treeplex; /* empty without perfect recall */
};

struct tree {
    int references;
    struct names texts;
    int title, comment;
    struct names agents; /* the players' labels, made distinct */
    LIST(struct tree_player) players;
    LIST(struct tree_node) nodes;
    LIST(struct tree_set) sets;
    LIST(struct tree_action) actions;
    int_list outcome_labels;
    LIST(struct amount) payoffs; /* of each outcome, for each player */
    int open_node;               /* while it is built: the parent of the next node, or -1 */
    int open_branch;
    int leaf_count;
    int forgetful_set; /* the first that shows imperfect recall, or -1 */
    bool constant_sum;
    char *warning; /* of its reader, or NULL */
};

struct tree *tree_new(const char *title);
struct tree *tree_keep(struct tree *tree);
void tree_release(struct tree *tree);

/* Building: the players, and then the nodes in preorder. A set's actions follow it at once. */
void tree_add_player(struct tree *tree, const char *label);
int tree_add_set(struct tree *tree, int player, int number, const char *label);
void tree_add_action(struct tree *tree, const char *label, struct amount chance);
int tree_add_outcome(struct tree *tree, const char *label, const struct amount *payoffs);
void tree_add_node(struct tree *tree, int set, int outcome, int label);
bool tree_is_complete(const struct tree *tree);
void tree_finish(struct tree *tree);

/* Whether a tree of this many nodes is within the limits, and memory allows it. */
bool tree_may_have(const struct tree *tree, double nodes, struct error *error);

/* What holds on arrival at a node. The payoffs include the node's own outcome. */
struct tree_place {
    int node;
    double chance;
    const int *last_actions; /* of each player, or -1 */
    const double *payoffs;
};

/* Calls `visit` on every node, in order. */
void tree_visit(const struct tree *tree,
                void (*visit)(void *context, const struct tree_place *place), void *context);

/* The number that an amount stands for: its spelling, or else the decimal of its value. */
void tree_exact_amount(const struct tree *tree, struct amount amount, mpq_t exact);

/* The child that one of a node's actions leads to. */
int tree_child(const struct tree *tree, int node, int position);

/* The player with this name or number, or -1. */
int tree_find_player(const struct tree *tree, const char *word, struct error *error);

/* The set of a player with this name or `#NUMBER`, or -1. */
int tree_find_set(const struct tree *tree, int player, const char *name);

/* The position of the action with this name in a set, or -1. */
int tree_find_action(const struct tree *tree, int set, const char *name, struct error *error);

bool tree_require_recall(const struct tree *tree, struct error *error);
void tree_describe(const struct tree *tree, json_t *result);

/* Writes it for Graphviz, unless it is too large. */
bool tree_write_dot(FILE *out, const struct tree *tree, struct error *error);

static inline const char *tree_text(const struct tree *tree, int text)
{
    return names_at(&tree->texts, text);
}

static inline const char *tree_set_name(const struct tree *tree, int set)
{
    const struct tree_set *self = &tree->sets.items[set];
    return names_at(&tree->players.items[self->player].names, self->index);
}

static inline const char *tree_action_name(const struct tree *tree, int action)
{
    return tree_text(tree, tree->actions.items[action].name);
}

/* The sequence that ends in an action, or the empty one for -1. It needs perfect recall. */
static inline int tree_sequence(const struct tree *tree, int action)
{
    if (action < 0)
        return 0;
    const struct tree_set *set = &tree->sets.items[tree->actions.items[action].set];
    return tree->players.items[set->player].treeplex.first[set->index] + action - set->first_action;
}

/* The last action of a sequence that is not empty. */
static inline int tree_action_of(const struct tree *tree, int player, int sequence)
{
    const struct tree_player *self = &tree->players.items[player];
    const int index = self->treeplex.owner[sequence];
    return tree->sets.items[self->sets.items[index]].first_action + sequence -
           self->treeplex.first[index];
}

#endif
