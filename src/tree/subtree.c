/* The path to a node and the top of its subtree, as a result for a view to draw. */
#include "entente/tree/subtree.h"

enum { MOST_ROWS = 400 };

double tree_action_probability(const struct tree *tree, const json_t *strategies, int action)
{
    const int set = tree->actions.items[action].set;
    const int player = tree->sets.items[set].player;
    if (player == TREE_CHANCE)
        return tree->actions.items[action].chance.value;
    const json_t *mixture = json_object_get(
        json_object_get(strategies, names_at(&tree->agents, player)), tree_set_name(tree, set));
    return mixture ? result_get_number(mixture, tree_action_name(tree, action)) : NAN;
}

static json_t *payoffs_at(const struct tree *tree, int leaf)
{
    json_t *payoffs = json_object();
    for (int player = 0; player < tree->players.count; player++) {
        double sum = 0;
        for (int node = leaf; node >= 0; node = tree->nodes.items[node].parent)
            if (tree->nodes.items[node].outcome >= 0)
                sum += tree->payoffs
                           .items[tree->nodes.items[node].outcome * tree->players.count + player]
                           .value;
        result_put_number(payoffs, names_at(&tree->agents, player), sum);
    }
    return payoffs;
}

static const char *mover_name(const struct tree *tree, int set)
{
    const int player = tree->sets.items[set].player;
    return player == TREE_CHANCE ? "chance" : names_at(&tree->agents, player);
}

static json_t *describe_node(const struct tree *tree, const json_t *strategies, int number,
                             int depth)
{
    const struct tree_node *node = &tree->nodes.items[number];
    json_t *row = json_pack("{si}", "depth", depth);
    if (node->parent >= 0) {
        result_put_text(row, "move", tree_action_name(tree, node->branch));
        result_put_number(row, "probability",
                          tree_action_probability(tree, strategies, node->branch));
    }
    if (node->set < 0) {
        result_put(row, "payoffs", payoffs_at(tree, number));
        return row;
    }
    result_put_text(row, "mover", mover_name(tree, node->set));
    result_put_number(row, "below", node->end - number - 1);
    if (tree->sets.items[node->set].player != TREE_CHANCE)
        result_put_text(row, "set", tree_set_name(tree, node->set));
    return row;
}

/* The most levels below a node that fit into the rows, and at least one. */
static int levels_that_fit(const struct tree *tree, int top)
{
    int_list queue = {0};
    int levels = 0;
    LIST_PUSH(queue, top);
    for (int from = 0; from < queue.count; levels++) {
        for (const int to = queue.count; from < to; from++) {
            const int end = tree->nodes.items[queue.items[from]].end;
            for (int child = queue.items[from] + 1; child < end;
                 child = tree->nodes.items[child].end)
                LIST_PUSH(queue, child);
        }
        if (queue.count > MOST_ROWS)
            break;
    }
    free(queue.items);
    return levels ? levels : 1;
}

int_list tree_path(const struct tree *tree, int node)
{
    int_list path = {0};
    for (; tree->nodes.items[node].parent >= 0; node = tree->nodes.items[node].parent)
        LIST_PUSH(path, tree->nodes.items[node].branch);
    for (int i = 0, j = path.count - 1; i < j; i++, j--) {
        const int action = path.items[i];
        path.items[i] = path.items[j];
        path.items[j] = action;
    }
    return path;
}

static json_t *describe_path(const struct tree *tree, int node)
{
    json_t *moves = json_array();
    const int_list path = tree_path(tree, node);
    for (int i = 0; i < path.count; i++)
        json_array_append_new(
            moves, json_pack("{soso}", "agent",
                             result_text(mover_name(tree, tree->actions.items[path.items[i]].set)),
                             "move", result_text(tree_action_name(tree, path.items[i]))));
    free(path.items);
    return moves;
}

json_t *subtree_describe(const struct tree *tree, const json_t *strategies, int top)
{
    const int levels = levels_that_fit(tree, top);
    json_t *rows = json_array();
    for (int node = top; node < tree->nodes.items[top].end && json_array_size(rows) < MOST_ROWS;) {
        int depth = 0;
        for (int above = node; above != top; above = tree->nodes.items[above].parent)
            depth++;
        json_array_append_new(rows, describe_node(tree, strategies, node, depth));
        node = depth < levels ? node + 1 : tree->nodes.items[node].end;
    }
    return json_pack("{sssoso}", "shows", "tree", "moves", describe_path(tree, top), "rows", rows);
}
