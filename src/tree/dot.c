/* Writes a tree in Graphviz's DOT language. Dashed lines join the nodes of an information set. */
#include "entente/tree/tree.h"

enum { MOST_DRAWN_NODES = 5000 };

struct drawing {
    FILE *out;
    const struct tree *tree;
};

static void draw_node(void *context, const struct tree_place *place)
{
    FILE *out = ((struct drawing *)context)->out;
    const struct tree *tree = ((struct drawing *)context)->tree;
    const struct tree_node *node = &tree->nodes.items[place->node];
    fprintf(out, "  n%d [label=\"", place->node);
    if (node->set < 0) {
        for (int player = 0; player < tree->players.count; player++)
            fprintf(out, "%s%g", player ? ", " : "", place->payoffs[player]);
        fputs("\", shape=plain];\n", out);
    } else if (tree->sets.items[node->set].player == TREE_CHANCE) {
        fputs("chance\"];\n", out);
    } else {
        const struct tree_set *set = &tree->sets.items[node->set];
        text_write_label(out, names_at(&tree->agents, set->player));
        fputs("\\n", out);
        text_write_label(out, tree_set_name(tree, node->set));
        fputs("\"];\n", out);
        if (set->first_node != place->node)
            fprintf(out, "  n%d -> n%d [style=dashed, dir=none, constraint=false];\n",
                    set->first_node, place->node);
    }
    if (node->parent < 0)
        return;
    const struct tree_action *action = &tree->actions.items[node->branch];
    fprintf(out, "  n%d -> n%d [label=\"", node->parent, place->node);
    text_write_label(out, tree_text(tree, action->name));
    if (tree->sets.items[action->set].player == TREE_CHANCE)
        fprintf(out, " (%.3g)", action->chance.value);
    fputs("\"];\n", out);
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
