/* What is worked out once a tree has all its nodes: whether it has perfect recall and a constant
 * sum, each player's treeplex, and distinct names for players, sets and actions. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "entente/base/adjacency.h"
#include "entente/tree/tree.h"

/* Sums of decimals differ by their rounding. */
static const double SUM_TOLERANCE = 1e-14;

struct scan {
    struct tree *tree;
    double least_sum, most_sum, largest;
};

/* If all nodes of each set follow the same last action of its player, then by induction they follow
 * the same sequence, which is perfect recall. */
static void scan_node(void *context, const struct tree_place *place)
{
    struct scan *scan = context;
    struct tree *tree = scan->tree;
    const int number = tree->nodes.items[place->node].set;
    if (number < 0) {
        double sum = 0;
        for (int player = 0; player < tree->players.count; player++) {
            sum += place->payoffs[player];
            if (fabs(place->payoffs[player]) > scan->largest)
                scan->largest = fabs(place->payoffs[player]);
        }
        scan->least_sum = sum < scan->least_sum ? sum : scan->least_sum;
        scan->most_sum = sum > scan->most_sum ? sum : scan->most_sum;
        return;
    }
    struct tree_set *set = &tree->sets.items[number];
    const int last = set->player == TREE_CHANCE ? -1 : place->last_actions[set->player];
    if (set->first_node < 0) {
        set->first_node = place->node;
        set->last_action = last;
    } else if (set->last_action != last && tree->forgetful_set < 0) {
        tree->forgetful_set = number;
    }
}

/* Numbers a player's sets and sequences breadth first, as a treeplex needs them. */
static void order_sets(struct tree *tree, int player, const struct adjacency *followers)
{
    struct tree_player *self = &tree->players.items[player];
    int_list queue = {0};
    int_list parents = {0};
    int_list sizes = {0};
    LIST_PUSH(queue, tree->actions.count + player);
    for (int sequence = 0; sequence < queue.count; sequence++) {
        const int key = queue.items[sequence];
        for (int i = followers->first[key]; i < followers->first[key + 1]; i++) {
            struct tree_set *set = &tree->sets.items[followers->items[i]];
            set->index = self->sets.count;
            LIST_PUSH(self->sets, followers->items[i]);
            LIST_PUSH(parents, sequence);
            LIST_PUSH(sizes, set->action_count);
            for (int action = 0; action < set->action_count; action++)
                LIST_PUSH(queue, set->first_action + action);
        }
    }
    if (tree->forgetful_set < 0)
        self->treeplex = treeplex_new(parents.count, parents.items, sizes.items);
    free(queue.items);
    free(parents.items);
    free(sizes.items);
}

static const char BLANKS[] = " \t\r\n";

/* Whether a label can be written in a machine and in a spreadsheet's cell, and read back. */
static bool is_tidy(const char *label)
{
    return *label && !strchr(BLANKS, *label) && !strchr(BLANKS, label[strlen(label) - 1]) &&
           !strpbrk(label, "\r\n") && text_is_utf8(label);
}

/* Takes over the label. */
static char *tidied(char *label)
{
    const char *first = label + strspn(label, BLANKS);
    size_t length = strlen(first);
    while (length > 0 && strchr(BLANKS, first[length - 1]))
        length--;
    char *name = length ? text_slice(first, length) : text_copy("_");
    for (char *at = name; (at = strpbrk(at, "\r\n"));)
        *at = ' ';
    free(label);
    return name;
}

/* Adds a name that is tidy and not yet in the table. Takes over `wanted`. */
static const char *add_distinct(struct names *names, char *wanted)
{
    wanted = tidied(wanted);
    json_t *valid = result_text(wanted);
    char *name = text_copy(json_string_value(valid));
    for (int repeat = names_count(names) + 1; names_find(names, name) >= 0; repeat++) {
        free(name);
        name = text_format("%s#%d", json_string_value(valid), repeat);
    }
    const int number = names_intern(names, name);
    json_decref(valid);
    free(name);
    free(wanted);
    return names_at(names, number);
}

static char *label_or_position(const struct tree *tree, int label, int position)
{
    return label ? text_copy(tree_text(tree, label)) : text_format("%d", position + 1);
}

/* `uses` has a zero for each label, before and after. */
static void name_sets(struct tree *tree, struct tree_player *player, int *uses)
{
    const int *sets = player->sets.items;
    for (int i = 0; i < player->sets.count; i++)
        uses[tree->sets.items[sets[i]].label]++;
    for (int i = 0; i < player->sets.count; i++) {
        const struct tree_set *set = &tree->sets.items[sets[i]];
        const char *label = tree_text(tree, set->label);
        add_distinct(&player->names,
                     *label && label[strspn(label, BLANKS)] != '#' && uses[set->label] == 1
                         ? text_copy(label)
                         : text_format("#%d", set->number));
    }
    for (int i = 0; i < player->sets.count; i++)
        uses[tree->sets.items[sets[i]].label] = 0;
}

/* `last_set` notes, for each label, one more than the last set that used it. */
static void name_actions(struct tree *tree, int set, int *last_set)
{
    struct tree_action *actions = &tree->actions.items[tree->sets.items[set].first_action];
    const int count = tree->sets.items[set].action_count;
    bool suitable = true;
    for (int i = 0; i < count; i++) {
        const int label = actions[i].name = actions[i].label;
        suitable &= last_set[label] != set + 1 && is_tidy(tree_text(tree, label));
        last_set[label] = set + 1;
    }
    struct names taken = {0};
    for (int i = 0; !suitable && i < count; i++)
        actions[i].name = names_intern(
            &tree->texts, add_distinct(&taken, label_or_position(tree, actions[i].label, i)));
    names_free(&taken);
}

/* A number always means the player in that position. */
static void name_player(struct tree *tree, int player)
{
    char *name = tidied(label_or_position(tree, tree->players.items[player].label, player));
    double number = 0;
    const bool misleads = text_to_number(name, &number) && number != player + 1 && number >= 1 &&
                          number <= tree->players.count;
    add_distinct(&tree->agents,
                 misleads ? text_format("%s#%d", name, player + 1) : text_copy(name));
    free(name);
}

void tree_finish(struct tree *tree)
{
    assert(tree_is_complete(tree));
    struct scan scan = {.tree = tree, .least_sum = INFINITY, .most_sum = -INFINITY};
    tree_visit(tree, scan_node, &scan);
    tree->constant_sum = scan.most_sum - scan.least_sum <= SUM_TOLERANCE * scan.largest;
    /* The sets that follow each action; those of a player's start come after all the actions. */
    int *keys = memory_new(tree->sets.count, sizeof(int));
    for (int i = 0; i < tree->sets.count; i++) {
        const struct tree_set *set = &tree->sets.items[i];
        keys[i] = set->last_action;
        if (set->player != TREE_CHANCE && set->last_action < 0)
            keys[i] = tree->actions.count + set->player;
    }
    struct adjacency followers =
        adjacency_group(tree->actions.count + tree->players.count, keys, NULL, tree->sets.count);
    free(keys);

    int *marks = memory_new(names_count(&tree->texts), sizeof(int));
    for (int player = 0; player < tree->players.count; player++) {
        name_player(tree, player);
        order_sets(tree, player, &followers);
        name_sets(tree, &tree->players.items[player], marks);
    }
    for (int set = 0; set < tree->sets.count; set++)
        name_actions(tree, set, marks);
    free(marks);
    adjacency_free(&followers);
}
