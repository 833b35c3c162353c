/* Backward induction over subgames. Nodes are in preorder, so a subtree is a range of them, and it
 * is a subgame if the ranges of all its information sets lie within it. */
#include "subgames.h"

#include <assert.h>

#include "entente/tree/profile.h"

static void find_roots(struct subgames *self)
{
    const struct tree *tree = self->tree;
    int *last_nodes = memory_new(tree->sets.count, sizeof(int));
    int *firsts = memory_new(tree->nodes.count, sizeof(int));
    int *lasts = memory_new(tree->nodes.count, sizeof(int));
    for (int node = 0; node < tree->nodes.count; node++)
        if (tree->nodes.items[node].set >= 0)
            last_nodes[tree->nodes.items[node].set] = node;
    for (int node = 0; node < tree->nodes.count; node++) {
        const int set = tree->nodes.items[node].set;
        const bool binds = set >= 0 && tree->sets.items[set].player != TREE_CHANCE;
        firsts[node] = binds ? tree->sets.items[set].first_node : node;
        lasts[node] = binds ? last_nodes[set] : node;
    }
    for (int node = tree->nodes.count - 1; node > 0; node--) {
        const int parent = tree->nodes.items[node].parent;
        firsts[parent] = firsts[node] < firsts[parent] ? firsts[node] : firsts[parent];
        lasts[parent] = lasts[node] > lasts[parent] ? lasts[node] : lasts[parent];
    }
    for (int node = 0; node < tree->nodes.count; node++) {
        const struct tree_node *top = &tree->nodes.items[node];
        const bool is_root = top->set >= 0 && firsts[node] >= node && lasts[node] < top->end;
        self->places[node] = is_root ? self->roots.count : -1;
        if (is_root)
            LIST_PUSH(self->roots, node);
    }
    free(last_nodes);
    free(firsts);
    free(lasts);
}

struct subgames *subgames_new(const struct tree *tree)
{
    struct subgames *self = memory_new(1, sizeof(*self));
    *self = (struct subgames){.tree = tree,
                              .profile = profile_new(tree),
                              .places = memory_new(tree->nodes.count, sizeof(int)),
                              .reaches = memory_new(tree->nodes.count, sizeof(double)),
                              .copies = memory_new(tree->sets.count, sizeof(int))};
    find_roots(self);
    self->left = self->roots.count;
    self->payoffs = memory_new((size_t)self->roots.count * tree->players.count, sizeof(double));
    return self;
}

void subgames_free(struct subgames *self)
{
    if (!self)
        return;
    void *const blocks[] = {self->roots.items,   self->profile,       self->places,
                            self->payoffs,       self->reaches,       self->copies,
                            self->players.items, self->actions.items, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* Whether a node ends the subgame in hand, as a leaf or as one that is solved. */
static bool is_end(const struct subgames *self, int node)
{
    return self->tree->nodes.items[node].set < 0 || self->places[node] >= self->left;
}

static int next_node(const struct subgames *self, int node)
{
    return is_end(self, node) ? self->tree->nodes.items[node].end : node + 1;
}

/* What a player gets on coming to a node: all that follows if it is solved, and else its outcome.
 */
static struct amount amount_at(const struct subgames *self, int node, int player)
{
    const struct tree *tree = self->tree;
    const int outcome = tree->nodes.items[node].outcome;
    if (self->places[node] >= self->left)
        return (struct amount){
            .value = self->payoffs[(size_t)self->places[node] * tree->players.count + player]};
    return (struct amount){
        .value =
            outcome < 0 ? 0 : tree->payoffs.items[outcome * tree->players.count + player].value};
}

bool subgames_choose(struct subgames *self)
{
    const struct tree *tree = self->tree;
    const int root = subgames_root(self);
    const struct tree_set *set = &tree->sets.items[tree->nodes.items[root].set];
    int best = root + 1;
    for (int child = root + 1; child < tree->nodes.items[root].end;
         child = tree->nodes.items[child].end) {
        if (!is_end(self, child))
            return false;
        if (set->player != TREE_CHANCE &&
            amount_at(self, child, set->player).value > amount_at(self, best, set->player).value)
            best = child;
    }
    for (int i = 0; set->player != TREE_CHANCE && i < set->action_count; i++)
        self->profile[set->first_action + i] =
            set->first_action + i == tree->nodes.items[best].branch;
    return true;
}

/* The position of a player among the subgame's, after adding it if it is new. */
static int seat(struct subgames *self, int player)
{
    for (int i = 0; i < self->players.count; i++)
        if (self->players.items[i] == player)
            return i;
    LIST_PUSH(self->players, player);
    return self->players.count - 1;
}

static int copy_set(struct subgames *self, struct tree *subgame, int number)
{
    const struct tree *tree = self->tree;
    const struct tree_set *set = &tree->sets.items[number];
    const bool is_chance = set->player == TREE_CHANCE;
    if (self->copies[number] > 0)
        return self->copies[number] - 1;
    const int copy = tree_add_set(subgame, is_chance ? TREE_CHANCE : seat(self, set->player),
                                  set->number, tree_text(tree, set->label));
    for (int action = set->first_action; action < set->first_action + set->action_count; action++) {
        tree_add_action(subgame, tree_action_name(tree, action),
                        (struct amount){.value = tree->actions.items[action].chance.value});
        LIST_PUSH(self->actions, action);
    }
    self->copies[number] = copy + 1;
    return copy;
}

struct tree *subgames_extract(struct subgames *self)
{
    const struct tree *tree = self->tree;
    const int root = subgames_root(self);
    const int end = tree->nodes.items[root].end;
    struct tree *subgame = tree_new("");
    self->players.count = self->actions.count = 0;
    for (int node = root; node < end; node = next_node(self, node))
        if (!is_end(self, node) &&
            tree->sets.items[tree->nodes.items[node].set].player != TREE_CHANCE)
            seat(self, tree->sets.items[tree->nodes.items[node].set].player);
    assert(self->players.count >
           0); /* a move of chance alone has been taken by `subgames_choose` */
    for (int i = 0; i < self->players.count; i++)
        tree_add_player(subgame, names_at(&tree->agents, self->players.items[i]));
    for (int node = root; node < end; node = next_node(self, node)) {
        const bool pays = is_end(self, node) || tree->nodes.items[node].outcome >= 0;
        struct amount payoffs[TREE_MAX_PLAYERS];
        for (int i = 0; i < self->players.count; i++)
            payoffs[i] = amount_at(self, node, self->players.items[i]);
        const int set =
            is_end(self, node) ? -1 : copy_set(self, subgame, tree->nodes.items[node].set);
        tree_add_node(subgame, set, pays ? tree_add_outcome(subgame, "", payoffs) : -1, 0);
    }
    for (int i = 0; i < self->actions.count; i++)
        self->copies[tree->actions.items[self->actions.items[i]].set] = 0;
    tree_finish(subgame);
    return subgame;
}

void subgames_adopt(struct subgames *self, const struct tree *subgame, const double *profile)
{
    for (int action = 0; action < subgame->actions.count; action++)
        self->profile[self->actions.items[action]] = profile[action];
}

const double *subgames_close(struct subgames *self)
{
    const struct tree *tree = self->tree;
    const int root = subgames_root(self);
    double *payoffs = self->payoffs + (size_t)(self->left - 1) * tree->players.count;
    for (int number = root; number < tree->nodes.items[root].end;
         number = next_node(self, number)) {
        const struct tree_node *node = &tree->nodes.items[number];
        self->reaches[number] =
            number == root ? 1 : self->reaches[node->parent] * self->profile[node->branch];
        for (int player = 0; player < tree->players.count; player++)
            payoffs[player] += self->reaches[number] * amount_at(self, number, player).value;
    }
    self->left--;
    return payoffs;
}
