/* A game in extensive form: building it in preorder, walking it without recursion, and finding its
 * parts by name. */
#include "entente/tree/tree.h"

#include <assert.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "entente/base/exact.h"
#include "entente/base/watchdog.h"

/* A walk keeps a payoff for each player at each depth. */
static const double MOST_NODES_TIMES_PLAYERS = 1e8;
enum { BYTES_PER_NODE = 64 };

struct tree *tree_new(const char *title)
{
    struct tree *tree = memory_new(1, sizeof(*tree));
    tree->references = 1;
    tree->open_node = tree->open_branch = tree->forgetful_set = -1;
    names_intern(&tree->texts, "");
    tree->title = names_intern(&tree->texts, title);
    return tree;
}

struct tree *tree_keep(struct tree *tree)
{
    tree->references++;
    return tree;
}

void tree_release(struct tree *tree)
{
    if (!tree || --tree->references > 0)
        return;
    for (int player = 0; player < tree->players.count; player++) {
        free(tree->players.items[player].sets.items);
        names_free(&tree->players.items[player].names);
        treeplex_free(&tree->players.items[player].treeplex);
    }
    names_free(&tree->texts);
    names_free(&tree->agents);
    free(tree->players.items);
    free(tree->nodes.items);
    free(tree->sets.items);
    free(tree->actions.items);
    free(tree->outcome_labels.items);
    free(tree->payoffs.items);
    free(tree->warning);
    free(tree);
}

bool tree_may_have(const struct tree *tree, double nodes, struct error *error)
{
    if (nodes > TREE_MAX_NODES)
        return error_set(error, "a tree has at most %d nodes", TREE_MAX_NODES);
    if (nodes * tree->players.count > MOST_NODES_TIMES_PLAYERS)
        return error_set(error, "a tree of %d players has at most %.0f nodes", tree->players.count,
                         MOST_NODES_TIMES_PLAYERS / tree->players.count);
    if (watchdog_poll() || !watchdog_allows((size_t)(nodes - tree->nodes.count) * BYTES_PER_NODE))
        return error_set(error, "the tree was not finished: %s", watchdog_reason());
    return true;
}

void tree_add_player(struct tree *tree, const char *label)
{
    LIST_PUSH(tree->players, (struct tree_player){.label = names_intern(&tree->texts, label)});
}

int tree_add_set(struct tree *tree, int player, int number, const char *label)
{
    LIST_PUSH(tree->sets, (struct tree_set){.player = player,
                                            .number = number,
                                            .label = names_intern(&tree->texts, label),
                                            .first_action = tree->actions.count,
                                            .first_node = -1});
    return tree->sets.count - 1;
}

void tree_add_action(struct tree *tree, const char *label, struct amount chance)
{
    const int set = tree->sets.count - 1;
    LIST_PUSH(tree->actions, (struct tree_action){.set = set,
                                                  .label = names_intern(&tree->texts, label),
                                                  .chance = chance});
    tree->sets.items[set].action_count++;
}

int tree_add_outcome(struct tree *tree, const char *label, const struct amount *payoffs)
{
    for (int player = 0; player < tree->players.count; player++)
        LIST_PUSH(tree->payoffs, payoffs[player]);
    LIST_PUSH(tree->outcome_labels, names_intern(&tree->texts, label));
    return tree->outcome_labels.count - 1;
}

static bool is_last_branch(const struct tree *tree, int action)
{
    const struct tree_set *set = &tree->sets.items[tree->actions.items[action].set];
    return action + 1 == set->first_action + set->action_count;
}

void tree_add_node(struct tree *tree, int set, int outcome, int label)
{
    assert(!tree_is_complete(tree));
    int node = tree->nodes.count;
    LIST_PUSH(tree->nodes, (struct tree_node){.set = set,
                                              .outcome = outcome,
                                              .label = label,
                                              .parent = tree->open_node,
                                              .branch = tree->open_branch,
                                              .end = node + 1});
    if (set >= 0) {
        tree->open_node = node;
        tree->open_branch = tree->sets.items[set].first_action;
        return;
    }
    /* A leaf closes each subtree that it is the last of, and the next branch is then open. */
    tree->leaf_count++;
    struct tree_node *nodes = tree->nodes.items;
    while (node > 0 && is_last_branch(tree, nodes[node].branch)) {
        node = nodes[node].parent;
        nodes[node].end = tree->nodes.count;
    }
    tree->open_node = nodes[node].parent;
    tree->open_branch = nodes[node].branch + 1;
}

bool tree_is_complete(const struct tree *tree)
{
    return tree->nodes.count > 0 && tree->open_node < 0;
}

void tree_visit(const struct tree *tree,
                void (*visit)(void *context, const struct tree_place *place), void *context)
{
    /* The path from above the root, with a row of last actions and one of payoffs for each depth.
     */
    const int players = tree->players.count;
    LIST(struct tree_place) path = {0};
    int_list action_rows = {0};
    LIST(double) payoff_rows = {0};
    LIST_PUSH(path, (struct tree_place){.node = -1, .chance = 1});
    for (int player = 0; player < players; player++) {
        LIST_PUSH(action_rows, -1);
        LIST_PUSH(payoff_rows, 0);
    }
    for (int number = 0; number < tree->nodes.count; number++) {
        const struct tree_node *node = &tree->nodes.items[number];
        while (path.items[path.count - 1].node != node->parent)
            path.count--;
        const int depth = path.count;
        int *actions = LIST_RESERVE(action_rows, (depth + 1) * players) + depth * players;
        double *payoffs = LIST_RESERVE(payoff_rows, (depth + 1) * players) + depth * players;
        for (int player = 0; player < players; player++) {
            actions[player] = actions[player - players];
            payoffs[player] = payoffs[player - players];
            if (node->outcome >= 0)
                payoffs[player] += tree->payoffs.items[node->outcome * players + player].value;
        }
        double chance = path.items[depth - 1].chance;
        const struct tree_action *action = number > 0 ? &tree->actions.items[node->branch] : NULL;
        if (action && tree->sets.items[action->set].player == TREE_CHANCE)
            chance *= action->chance.value;
        else if (action)
            actions[tree->sets.items[action->set].player] = node->branch;
        LIST_PUSH(path, (struct tree_place){number, chance, actions, payoffs});
        visit(context, &path.items[depth]);
    }
    free(path.items);
    free(action_rows.items);
    free(payoff_rows.items);
}

void tree_exact_amount(const struct tree *tree, struct amount amount, mpq_t exact)
{
    const char *spelling = tree_text(tree, amount.spelling);
    const char *slash = strchr(spelling, '/');
    if (*spelling)
        exact_read(exact, spelling + strspn(spelling, "+-"));
    else
        exact_of_double(exact, fabs(amount.value));
    if (slash) {
        mpq_t divisor;
        mpq_init(divisor);
        exact_read(divisor, slash + 1);
        mpq_div(exact, exact, divisor);
        mpq_clear(divisor);
    }
    if (signbit(amount.value))
        mpq_neg(exact, exact);
}

int tree_child(const struct tree *tree, int node, int position)
{
    int child = node + 1;
    while (position-- > 0)
        child = tree->nodes.items[child].end;
    return child;
}

int tree_find_player(const struct tree *tree, const char *word, struct error *error)
{
    double number = 0;
    if (text_to_number(word, &number) && number >= 1 && number <= tree->players.count &&
        number == (int)number)
        return (int)number - 1;
    if (names_find(&tree->agents, word) >= 0)
        return names_find(&tree->agents, word);
    struct near_miss miss = {.word = word};
    for (int player = 0; player < tree->players.count; player++) {
        if (strcasecmp(word, names_at(&tree->agents, player)) == 0)
            return player;
        near_miss_consider(&miss, names_at(&tree->agents, player));
    }
    error_set(error, "unknown player '%s'; give a name, or a number from 1 to %d", word,
              tree->players.count);
    error_suggest(error, &miss);
    return -1;
}

int tree_find_set(const struct tree *tree, int player, const char *name)
{
    const struct tree_player *self = &tree->players.items[player];
    const int index = names_find(&self->names, name);
    if (index >= 0)
        return self->sets.items[index];
    double number = 0;
    if (name[0] != '#' || !text_to_number(name + 1, &number))
        return -1;
    for (int i = 0; i < self->sets.count; i++)
        if (tree->sets.items[self->sets.items[i]].number == number)
            return self->sets.items[i];
    return -1;
}

int tree_find_action(const struct tree *tree, int set, const char *name, struct error *error)
{
    const struct tree_set *self = &tree->sets.items[set];
    struct near_miss miss = {.word = name};
    for (int i = 0; i < self->action_count; i++)
        if (text_equal(name, tree_action_name(tree, self->first_action + i)))
            return i;
    for (int i = 0; i < self->action_count; i++)
        near_miss_consider(&miss, tree_action_name(tree, self->first_action + i));
    error_set(error, "there is no action '%s' at %s", name,
              self->player == TREE_CHANCE ? "this chance node" : tree_set_name(tree, set));
    error_suggest(error, &miss);
    return -1;
}

bool tree_require_recall(const struct tree *tree, struct error *error)
{
    const int set = tree->forgetful_set;
    if (set < 0)
        return true;
    return error_set(error,
                     "this needs perfect recall, but %s reaches the information set \"%s\" (number "
                     "%d) after different moves of its own",
                     names_at(&tree->agents, tree->sets.items[set].player),
                     tree_set_name(tree, set), tree->sets.items[set].number);
}

void tree_describe(const struct tree *tree, json_t *result)
{
    json_t *counts = json_array();
    int sets = 0;
    for (int player = 0; player < tree->players.count; player++) {
        json_array_append_new(counts, json_integer(tree->players.items[player].sets.count));
        sets += tree->players.items[player].sets.count;
    }
    result_put(result, "agents", result_names(&tree->agents));
    result_put_text(result, "title", tree_text(tree, tree->title));
    result_put_number(result, "nodes", tree->nodes.count);
    result_put_number(result, "leaves", tree->leaf_count);
    result_put(result, "infosets", counts);
    result_put_flag(result, "perfect_recall", tree->forgetful_set < 0);
    result_put_flag(result, "constant_sum", tree->constant_sum);
    result_put(result, "summary",
               json_sprintf("%d player%s, %d node%s, %d information set%s%s%s", tree->players.count,
                            text_plural(tree->players.count), tree->nodes.count,
                            text_plural(tree->nodes.count), sets, text_plural(sets),
                            tree->constant_sum ? ", constant sum" : "",
                            tree->forgetful_set < 0 ? "" : ", imperfect recall"));
}
