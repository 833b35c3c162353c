/* Best responses in a tree without perfect recall. A player who forgets cannot decide set by set,
 * so all its pure strategies are tried. One of those is best unless a play can pass a set twice:
 * such an absent-minded player may gain by mixing, and its best is then not known. */
#include "forgetful.h"

#include <math.h>

#include "entente/base/guard.h"

static const double MOST_VISITS = 2e8;

double *forgetful_reaches(const struct tree *tree, const double *profile, int absentee)
{
    double *reaches = memory_new(tree->nodes.count, sizeof(double));
    reaches[0] = 1;
    for (int number = 1; number < tree->nodes.count; number++) {
        const struct tree_node *node = &tree->nodes.items[number];
        const int mover = tree->sets.items[tree->nodes.items[node->parent].set].player;
        reaches[number] = reaches[node->parent] *
                          (mover == absentee && absentee >= 0 ? 1 : profile[node->branch]);
    }
    return reaches;
}

struct recall {
    const struct tree *tree;
    int player;
    int *ends; /* of each set: where the subtrees of its nodes so far end */
    bool forgets, is_absent_minded;
};

static void test_recall(void *context, const struct tree_place *place)
{
    struct recall *recall = context;
    const struct tree_node *node = &recall->tree->nodes.items[place->node];
    if (node->set < 0 || recall->tree->sets.items[node->set].player != recall->player)
        return;
    recall->forgets |=
        recall->tree->sets.items[node->set].last_action != place->last_actions[recall->player];
    if (place->node < recall->ends[node->set])
        recall->is_absent_minded = true;
    else
        recall->ends[node->set] = node->end;
}

static struct recall recall_of(const struct tree *tree, int player)
{
    struct recall recall = {
        .tree = tree, .player = player, .ends = memory_new(tree->sets.count, sizeof(int))};
    tree_visit(tree, test_recall, &recall);
    DISCARD(free, recall.ends);
    return recall;
}

bool player_forgets(const struct tree *tree, int player)
{
    return tree->forgetful_set >= 0 && recall_of(tree, player).forgets;
}

/* `choices` has the position of the action that the player takes at each of its sets. */
static double payoff_of(const struct tree *tree, int player, const int *choices,
                        const double *reaches)
{
    double payoff = 0;
    for (int number = 0; number < tree->nodes.count; number++) {
        const struct tree_node *node = &tree->nodes.items[number];
        const struct tree_set *set =
            number > 0 ? &tree->sets.items[tree->actions.items[node->branch].set] : NULL;
        if (set && set->player == player && set->first_action + choices[set->index] != node->branch)
            number = node->end - 1;
        else if (node->outcome >= 0)
            payoff += reaches[number] *
                      tree->payoffs.items[node->outcome * tree->players.count + player].value;
    }
    return payoff;
}

static bool next_choices(const struct tree *tree, const int_list *sets, int *choices)
{
    for (int i = 0; i < sets->count; i++) {
        if (++choices[i] < tree->sets.items[sets->items[i]].action_count)
            return true;
        choices[i] = 0;
    }
    return false;
}

double forgetful_respond(const struct tree *tree, double *profile, int player)
{
    const int_list *sets = &tree->players.items[player].sets;
    double visits = tree->nodes.count;
    for (int i = 0; i < sets->count; i++)
        visits *= tree->sets.items[sets->items[i]].action_count;
    if (visits > MOST_VISITS || recall_of(tree, player).is_absent_minded)
        return NAN;
    double *reaches = forgetful_reaches(tree, profile, player);
    int *choices = memory_new(sets->count, sizeof(int));
    double best = -INFINITY;
    do {
        guard_check();
        const double payoff = payoff_of(tree, player, choices, reaches);
        for (int i = 0; payoff > best && i < sets->count; i++) {
            const struct tree_set *set = &tree->sets.items[sets->items[i]];
            for (int j = 0; j < set->action_count; j++)
                profile[set->first_action + j] = j == choices[i];
        }
        best = fmax(best, payoff);
    } while (next_choices(tree, sets, choices));
    free(choices);
    free(reaches);
    return best;
}
