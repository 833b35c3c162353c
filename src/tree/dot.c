/* Writes a tree for Graphviz. */
#include "entente/tree/tree.h"

enum { MOST_DRAWN_NODES = 5000 };

struct drawing {
    FILE *out;
    const struct tree *tree;
};

static void draw_branch(FILE *out, const struct tree *tree, int number)
{
    const struct tree_node *node = &tree->nodes.items[number];
    const struct tree_action *action = &tree->actions.items[node->branch];
    fprintf(out, "  n%d -> n%d [label=\"", node->parent, number);
    text_write_label(out, tree_text(tree, action->name));
    if (tree->sets.items[action->set].player == TREE_CHANCE)
        fprintf(out, " (%.3g)", action->chance.value);
    fputs("\"];\n", out);
}

static void draw_node(void *context, const struct tree_place *place)
{
    FILE *out = ((struct drawing *)context)->out;
    const struct tree *tree = ((struct drawing *)context)->tree;
    const struct tree_node *node = &tree->nodes.items[place->node];
    const struct tree_set *set = node->set < 0 ? NULL : &tree->sets.items[node->set];
    fprintf(out, "  n%d [label=\"", place->node);
    for (int player = 0; node->set < 0 && player < tree->players.count; player++)
        fprintf(out, "%s%g", player ? ", " : "", place->payoffs[player]);
    if (node->set >= 0 && set->player != TREE_CHANCE) {
        text_write_label(out, names_at(&tree->agents, set->player));
        fputs("\\n", out);
        text_write_label(out, tree_set_name(tree, node->set));
    }
    fputs(node->set < 0                ? "\", shape=plain];\n"
          : set->player == TREE_CHANCE ? "chance\"];\n"
                                       : "\"];\n",
          out);
    if (node->set >= 0 && set->player != TREE_CHANCE && set->first_node != place->node)
        fprintf(out, "  n%d -> n%d [style=dashed, dir=none, constraint=false];\n", set->first_node,
                place->node);
    if (node->parent >= 0)
        draw_branch(out, tree, place->node);
}

bool tree_write_dot(FILE *out, const struct tree *tree, struct error *error)
{
    if (tree->nodes.count > MOST_DRAWN_NODES)
        return error_set(error, "a drawing has at most %d nodes; `play` browses any tree",
                         MOST_DRAWN_NODES);
    fputs("digraph tree {\n", out);
    tree_visit(tree, draw_node, &(struct drawing){out, tree});
    fputs("}\n", out);
    return true;
}
