/* Chooses what a figure shows of a tree. A small tree is whole. A large one is opened breadth
 * first, along the paths of play before any others, until it has as many ends as fit on a page.
 * The nodes of an information set are then put on one level, if the order of moves allows it. */
#include "outline.h"

#include "entente/base/exact.h"
#include "entente/tree/profile.h"

enum { MOST_WHOLE_LEAVES = 100, MOST_CUT_ENDS = 48, MOST_CUT_BRANCHES = 12, MOST_DEPTH = 24 };

static void add_payoffs(struct vertex *leaf, const struct tree *tree)
{
    mpq_t sum;
    mpq_t part;
    mpq_inits(sum, part, NULL);
    for (int player = 0; player < tree->players.count; player++) {
        mpq_set_ui(sum, 0, 1);
        for (int node = leaf->node; node >= 0; node = tree->nodes.items[node].parent) {
            const int outcome = tree->nodes.items[node].outcome;
            if (outcome < 0)
                continue;
            tree_exact_amount(tree, tree->payoffs.items[outcome * tree->players.count + player],
                              part);
            mpq_add(sum, sum, part);
        }
        char *payoff = text_copy(label_payoff(exact_to_double(sum)).text);
        LIST_PUSH(leaf->payoffs, payoff);
    }
    mpq_clears(sum, part, NULL);
}

static struct label size_label(int nodes)
{
    struct label label;
    snprintf(label.text, sizeof(label.text), "%d node%s", nodes, text_plural(nodes));
    return label;
}

/* It is cut until it is opened. */
static struct vertex vertex_new(const struct tree *tree, int node, int parent)
{
    struct vertex vertex = {.kind = VERTEX_LEAF, .node = node, .parent = parent, .linked = -1};
    if (tree->nodes.items[node].set < 0) {
        add_payoffs(&vertex, tree);
        return vertex;
    }
    vertex.kind = VERTEX_CUT;
    vertex.name = size_label(tree->nodes.items[node].end - node);
    return vertex;
}

/* A strategy leaves out the sets that its own moves rule out, and it plans nothing there. */
static enum branch_use use_of(const struct outline *self, const json_t *strategies,
                              const struct vertex *above, int action)
{
    if (!strategies)
        return BRANCH_PLAIN;
    if (self->profile[action] == 0)
        return BRANCH_UNPLAYED;
    if (above->use == BRANCH_PLAYED)
        return BRANCH_PLAYED;
    if (above->player == TREE_CHANCE)
        return BRANCH_UNPLAYED;
    const json_t *own = json_object_get(strategies, names_at(&self->tree->agents, above->player));
    const char *set = tree_set_name(self->tree, self->tree->actions.items[action].set);
    return json_object_get(own, set) ? BRANCH_PLANNED : BRANCH_UNPLAYED;
}

static void add_child(struct outline *self, const json_t *strategies, int parent, int node)
{
    const struct vertex *above = &self->vertices.items[parent];
    const int action = self->tree->nodes.items[node].branch;
    const struct tree_action *move = &self->tree->actions.items[action];
    struct vertex child = vertex_new(self->tree, node, parent);
    child.level = above->level + 1;
    child.use = use_of(self, strategies, above, action);
    child.action = label_name(tree_text(self->tree, move->label));
    if (above->player == TREE_CHANCE)
        child.probability = label_probability(move->chance.value);
    else
        child.action = label_name(tree_action_name(self->tree, action));
    const bool is_chosen = child.use == BRANCH_PLAYED || child.use == BRANCH_PLANNED;
    if (above->player != TREE_CHANCE && is_chosen && profile_tidy(self->profile[action]) < 1)
        child.probability = label_probability(self->profile[action]);
    self->shown_nodes += child.kind == VERTEX_LEAF;
    LIST_PUSH(self->vertices, child);
}

/* Gives a vertex at most `most` children. If it has more, the last stands for the rest, and those
 * that are played are shown before others. */
static void open_vertex(struct outline *self, const json_t *strategies, int number, int most)
{
    const struct tree *tree = self->tree;
    struct vertex *vertex = &self->vertices.items[number];
    const struct tree_node *nodes = tree->nodes.items;
    const int node = vertex->node;
    const struct tree_set *set = &tree->sets.items[nodes[node].set];
    vertex->kind = VERTEX_MOVE;
    vertex->player = set->player;
    vertex->name = label_player(&tree->agents, set->player);
    vertex->set_name = label_name(set->player == TREE_CHANCE ? "" : tree_text(tree, set->label));
    vertex->first_child = self->vertices.count;
    vertex->child_count = set->action_count < most ? set->action_count : most;
    self->shown_nodes++;

    int room = set->action_count <= most ? most : most - 1;
    int spare = room;
    for (int i = 0; strategies && i < set->action_count; i++)
        spare -= self->profile[set->first_action + i] > 0;
    struct vertex rest = {.kind = VERTEX_CUT,
                          .node = -1,
                          .parent = number,
                          .level = vertex->level + 1,
                          .linked = -1,
                          .use = strategies ? BRANCH_UNPLAYED : BRANCH_PLAIN};
    int hidden = 0;
    for (int child = node + 1; child < nodes[node].end; child = nodes[child].end) {
        const bool is_played = strategies && self->profile[nodes[child].branch] > 0;
        if (room > 0 && (is_played || spare-- > 0)) {
            add_child(self, strategies, number, child);
            room--;
            continue;
        }
        hidden += nodes[child].end - child;
        if (is_played)
            rest.use = use_of(self, strategies, &self->vertices.items[number], nodes[child].branch);
    }
    if (hidden == 0)
        return;
    snprintf(rest.action.text, sizeof(rest.action.text), "%d more", set->action_count - most + 1);
    rest.name = size_label(hidden);
    LIST_PUSH(self->vertices, rest);
}

static void open_all(struct outline *self, const json_t *strategies)
{
    const struct tree *tree = self->tree;
    const bool is_small = tree->leaf_count <= MOST_WHOLE_LEAVES;
    const int most = is_small ? MOST_WHOLE_LEAVES : MOST_CUT_BRANCHES;
    int ends = 1;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < self->vertices.count; i++) {
            const struct vertex *vertex = &self->vertices.items[i];
            if (vertex->kind != VERTEX_CUT || vertex->node < 0 || vertex->level >= MOST_DEPTH ||
                (pass == 0 && vertex->use != BRANCH_PLAYED))
                continue;
            const int actions = tree->sets.items[tree->nodes.items[vertex->node].set].action_count;
            const int added = (actions < most ? actions : most) - 1;
            if (!is_small && ends + added > MOST_CUT_ENDS)
                break;
            ends += added;
            open_vertex(self, strategies, i, most);
        }
    }
}

/* Nodes are in preorder, which is also their order across the figure. */
static void link_sets(struct outline *self)
{
    struct vertex *vertices = self->vertices.items;
    const struct tree_node *nodes = self->tree->nodes.items;
    for (int i = 0; i < self->vertices.count; i++) {
        struct vertex *own = &vertices[i];
        if (own->kind != VERTEX_MOVE || own->player == TREE_CHANCE)
            continue;
        for (int j = 0; j < self->vertices.count; j++) {
            const int node = vertices[j].node;
            if (vertices[j].kind == VERTEX_MOVE && node < own->node &&
                nodes[node].set == nodes[own->node].set &&
                (own->linked < 0 || node > vertices[own->linked].node))
                own->linked = j;
        }
    }
}

static bool lower_to(struct vertex *vertex, int level)
{
    if (vertex->level >= level)
        return false;
    vertex->level = level;
    return true;
}

/* Returns false if sets follow one another in a cycle, when levels would grow for ever. */
static bool align_sets(struct outline *self)
{
    struct vertex *vertices = self->vertices.items;
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (int i = 1; i < self->vertices.count; i++) {
            struct vertex *own = &vertices[i];
            has_moved |= lower_to(own, vertices[own->parent].level + 1);
            if (own->linked >= 0) {
                has_moved |= lower_to(own, vertices[own->linked].level);
                has_moved |= lower_to(&vertices[own->linked], own->level);
            }
            if (own->level > 2 * MOST_DEPTH)
                return false;
        }
    }
    return true;
}

struct outline outline_new(const struct tree *tree, const json_t *strategies)
{
    struct outline self = {.tree = tree, .profile = strategies ? profile_new(tree) : NULL};
    if (strategies)
        profile_read_all(tree, self.profile, strategies);
    struct vertex root = vertex_new(tree, 0, -1);
    root.use = strategies ? BRANCH_PLAYED : BRANCH_PLAIN;
    self.shown_nodes = root.kind == VERTEX_LEAF;
    LIST_PUSH(self.vertices, root);
    open_all(&self, strategies);
    link_sets(&self);
    const bool are_aligned = align_sets(&self);
    for (int i = 0; i < self.vertices.count; i++) {
        struct vertex *vertex = &self.vertices.items[i];
        if (!are_aligned)
            vertex->level = i == 0 ? 0 : self.vertices.items[vertex->parent].level + 1;
        if (vertex->level >= self.level_count)
            self.level_count = vertex->level + 1;
    }
    return self;
}

void outline_free(struct outline *self)
{
    for (int i = 0; i < self->vertices.count; i++)
        text_list_clear(&self->vertices.items[i].payoffs);
    free(self->vertices.items);
    free(self->profile);
}
