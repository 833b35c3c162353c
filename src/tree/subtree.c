/* A node of a tree in words: the path to it, and who moves there or what it pays. */
#include "entente/tree/subtree.h"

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

double tree_payoff_at(const struct tree *tree, int leaf, int player)
{
    double sum = 0;
    for (int node = leaf; node >= 0; node = tree->nodes.items[node].parent)
        if (tree->nodes.items[node].outcome >= 0)
            sum +=
                tree->payoffs.items[tree->nodes.items[node].outcome * tree->players.count + player]
                    .value;
    return sum;
}

const char *tree_mover_name(const struct tree *tree, int set)
{
    const int player = tree->sets.items[set].player;
    return player == TREE_CHANCE ? "chance" : names_at(&tree->agents, player);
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
            moves,
            json_pack("{soso}", "agent",
                      result_text(tree_mover_name(tree, tree->actions.items[path.items[i]].set)),
                      "move", result_text(tree_action_name(tree, path.items[i]))));
    free(path.items);
    return moves;
}

json_t *subtree_describe(const struct tree *tree, int top)
{
    json_t *facts =
        json_pack("{sssiso}", "shows", "tree", "top", top, "moves", describe_path(tree, top));
    const int set = tree->nodes.items[top].set;
    if (set >= 0) {
        result_put_text(facts, "mover", tree_mover_name(tree, set));
        if (tree->sets.items[set].player != TREE_CHANCE)
            result_put_text(facts, "set", tree_set_name(tree, set));
        return facts;
    }
    json_t *payoffs = json_object();
    for (int player = 0; player < tree->players.count; player++)
        result_put_number(payoffs, names_at(&tree->agents, player),
                          tree_payoff_at(tree, top, player));
    result_put(facts, "payoffs", payoffs);
    return facts;
}
