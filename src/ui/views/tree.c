/* A tree as an outline. The likeliest nodes are unfolded first, and one that is folded says what
 * its player does there. */
#include "entente/tree/subtree.h"
#include "views.h"

/* Without strategies, and where chance is even, the upper levels come first. */
static const double URGENCY_PER_LEVEL = 0.999;

struct branches {
    const struct tree *tree;
    const json_t *strategies;
    int top;
};

static double probability_of(const struct branches *self, int action)
{
    return tree_action_probability(self->tree, self->strategies, action);
}

static void list_children(const void *source, int node, int_list *children)
{
    const struct tree_node *nodes = ((const struct branches *)source)->tree->nodes.items;
    for (int child = node + 1; child < nodes[node].end; child = nodes[child].end)
        LIST_PUSH(*children, child);
}

static double urgency(const void *source, int node)
{
    const struct branches *self = source;
    const struct tree *tree = self->tree;
    double reach = 1;
    if (node == self->top)
        return INFINITY;
    for (int at = node; at != self->top; at = tree->nodes.items[at].parent) {
        const int action = tree->nodes.items[at].branch;
        const double probability = probability_of(self, action);
        reach *= URGENCY_PER_LEVEL *
                 (isnan(probability)
                      ? 1.0 / tree->sets.items[tree->actions.items[action].set].action_count
                      : probability);
    }
    /* Some player's move must be in sight, so the first line of draws is always unfolded. */
    for (int at = node; tree->nodes.items[at].set >= 0 &&
                        tree->sets.items[tree->nodes.items[at].set].player == TREE_CHANCE;
         at--) {
        if (at == self->top)
            return INFINITY;
        if (tree->nodes.items[at].parent != at - 1)
            break;
    }
    return reach;
}

static void put_payoffs(struct area row, int x, enum style style, const struct tree *tree, int leaf)
{
    for (int player = 0; player < tree->players.count; player++)
        x = area_print(row, x, 0, style, "%s%.10g", player ? ", " : "(",
                       tree_payoff_at(tree, leaf, player));
    area_put(row, x, 0, style, ")");
}

/* The actions that are played. */
static int put_mixture(struct area row, int x, const struct branches *self,
                       const struct tree_set *set)
{
    const char *separator = " plays ";
    for (int action = set->first_action; action < set->first_action + set->action_count; action++) {
        if (!(probability_of(self, action) > 0))
            continue;
        x = area_put(row, x, 0, STYLE_FAINT, separator);
        x = area_print(row, x, 0, STYLE_BEST, "%s %.3g%%", tree_action_name(self->tree, action),
                       100 * probability_of(self, action));
        separator = ", ";
    }
    return x;
}

static void put_node(const void *source, struct area row, int number, bool is_folded)
{
    const struct branches *self = source;
    const struct tree_node *node = &self->tree->nodes.items[number];
    const double probability = number == self->top ? NAN : probability_of(self, node->branch);
    const bool is_played = probability != 0;
    int x = 0;
    if (number != self->top) {
        x = area_put(row, 0, 0, is_played ? STYLE_STRONG : STYLE_FAINT,
                     tree_action_name(self->tree, node->branch));
        if (!isnan(probability))
            x = area_print(row, x, 0, is_played ? STYLE_BEST : STYLE_FAINT, " %.3g%%",
                           100 * probability);
        x += 2;
    }
    if (node->set < 0) {
        put_payoffs(row, x, is_played ? STYLE_PLAIN : STYLE_FAINT, self->tree, number);
        return;
    }
    const struct tree_set *set = &self->tree->sets.items[node->set];
    x = area_put(row, x, 0, is_played ? STYLE_PLAIN : STYLE_FAINT,
                 tree_mover_name(self->tree, node->set));
    if (set->player != TREE_CHANCE)
        x = area_print(row, x, 0, is_played ? STYLE_ACCENT : STYLE_FAINT, " [%s]",
                       tree_set_name(self->tree, node->set));
    if (is_folded && set->player != TREE_CHANCE)
        x = put_mixture(row, x, self, set);
    if (is_folded)
        area_print(row, x, 0, STYLE_FAINT, " %s%d", sign_of("▸", "+"), node->end - number - 1);
}

/* The latest moves, if not all of them fit. */
static void put_path(struct area area, const json_t *moves)
{
    size_t first = json_array_size(moves);
    for (int width = 12; first > 0; first--)
        if ((width += text_width(result_get_text(json_array_get(moves, first - 1), "move")) + 2) >
            area.width)
            break;
    int x = area_put(area, 0, 0, STYLE_FAINT, first ? "After ..." : "After");
    for (size_t i = first; i < json_array_size(moves); i++)
        x = area_print(area, x, 0, STYLE_PLAIN, "%s %s", i ? "," : "",
                       result_get_text(json_array_get(moves, i), "move"));
}

void draw_tree(struct area area, const struct scene *scene)
{
    const json_t *moves = json_object_get(scene->facts, "moves");
    const struct branches branches = {.tree = scene->tree,
                                      .strategies = scene->strategies,
                                      .top = (int)result_get_number(scene->facts, "top")};
    if (json_array_size(moves) > 0)
        put_path(area, moves);
    const int heading = json_array_size(moves) > 0 ? 1 : put_expectation(area, scene);
    int top = branches.top;
    outline_draw(rows_from(area, heading), scene->viewport,
                 &(struct outline){.source = &branches,
                                   .roots = {.items = &top, .count = 1},
                                   .list_children = list_children,
                                   .urgency = urgency,
                                   .put = put_node});
}
