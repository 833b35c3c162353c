/* The logit path and CFR for any number of players, against the best responses of profile.h, on
 * random tables and trees with ties, symmetries and payoffs of all sizes. */
#include <math.h>
#include <string.h>

#include "../src/tree/equilibria/finder.h"
#include "../src/tree/equilibria/logit_path.h"
#include "entente/base/interner.h"
#include "entente/base/random.h"
#include "entente/tree/profile.h"
#include "support/tap.h"

enum { MOST_PLAYERS = 6 };

/* Far more than any of these games needs. */
static const long RATION = 2000000000;

struct recipe {
    struct random random;
    int players;
    int sizes[MOST_PLAYERS]; /* of a table */
    int depth;               /* of a tree */
    int top; /* payoffs are whole numbers within this, before `factor` and `shift` */
    double factor, shift;
    double penalty; /* one payoff in ten is less by this */
    bool symmetric; /* in a table, a payoff depends on one's own action and how many play each */
    bool zero_sum;

    struct tree *tree;
    struct interner sets;
};

static void begin_tree(struct recipe *recipe)
{
    recipe->tree = tree_new("");
    recipe->factor = recipe->factor > 0 ? recipe->factor : 1;
    for (int player = 0; player < recipe->players; player++)
        tree_add_player(recipe->tree, "");
}

static struct tree *end_tree(struct recipe *recipe)
{
    interner_free(&recipe->sets);
    tree_finish(recipe->tree);
    EXPECT(recipe->tree->forgetful_set < 0);
    return recipe->tree;
}

/* `actions` are those of a table's cell, or NULL. */
static int add_outcome(struct recipe *recipe, const int *actions)
{
    struct amount payoffs[MOST_PLAYERS] = {0};
    uint64_t census = 0;
    for (int player = 0; actions && player < recipe->players; player++)
        census += UINT64_C(16) << 3 * actions[player];
    for (int player = 0; player < recipe->players; player++) {
        struct random alike = {recipe->random.state + census + (actions ? actions[player] : 0)};
        struct random *random = recipe->symmetric ? &alike : &recipe->random;
        const double drawn = random_between(random, -recipe->top, recipe->top) -
                             (random_chance(random, 0.1) ? recipe->penalty : 0);
        payoffs[player].value = drawn * recipe->factor + recipe->shift;
    }
    if (recipe->zero_sum)
        payoffs[1].value = -payoffs[0].value;
    return tree_add_outcome(recipe->tree, "", payoffs);
}

/* The set with this key, which is new if the key is. Chance's probabilities rise from zero. */
static int set_of(struct recipe *recipe, int player, int last_action, int signal, int size)
{
    const int key[] = {player, last_action, signal};
    const int set = interner_add(&recipe->sets, key, sizeof(key));
    if (set < recipe->tree->sets.count)
        return set;
    tree_add_set(recipe->tree, player, set + 1, "");
    const int least = size > 2 ? signal % 2 : 1;
    for (int i = 0; i < size; i++) {
        const double chance = (least + i) / (size * (least + (size - 1) / 2.0));
        tree_add_action(recipe->tree, "",
                        (struct amount){.value = player == TREE_CHANCE ? chance : 0});
    }
    return set;
}

static void add_cells(struct recipe *recipe, int player, int *actions)
{
    if (player == recipe->players) {
        tree_add_node(recipe->tree, -1, add_outcome(recipe, actions), 0);
        return;
    }
    tree_add_node(recipe->tree, set_of(recipe, player, -1, 0, recipe->sizes[player]), -1, 0);
    for (actions[player] = 0; actions[player] < recipe->sizes[player]; actions[player]++)
        add_cells(recipe, player + 1, actions);
}

static struct tree *new_table(struct recipe recipe)
{
    begin_tree(&recipe);
    add_cells(&recipe, 0, (int[MOST_PLAYERS]){0});
    return end_tree(&recipe);
}

/* A player knows its own last action and one of two signals, which gives perfect recall. */
static void add_subtree(struct recipe *recipe, int depth, int *last_actions)
{
    struct random *random = &recipe->random;
    if (depth == recipe->depth || (depth > 1 && random_chance(random, 0.1))) {
        tree_add_node(recipe->tree, -1, add_outcome(recipe, NULL), 0);
        return;
    }
    const int player = random_between(random, TREE_CHANCE, recipe->players - 1);
    const int before = last_actions[player];
    const int size = random_chance(random, 0.1) ? 1 : random_between(random, 2, 3);
    const int set = set_of(recipe, player, before, random_below(random, 2), size);
    tree_add_node(recipe->tree, set, random_chance(random, 0.1) ? add_outcome(recipe, NULL) : -1,
                  0);
    for (int i = 0; i < recipe->tree->sets.items[set].action_count; i++) {
        last_actions[player] = recipe->tree->sets.items[set].first_action + i;
        add_subtree(recipe, depth + 1, last_actions);
    }
    last_actions[player] = before;
}

static struct tree *new_tree(struct recipe recipe)
{
    int last_actions[1 + MOST_PLAYERS]; /* from chance on */
    memset(last_actions, -1, sizeof(last_actions));
    begin_tree(&recipe);
    add_subtree(&recipe, 0, last_actions + 1);
    return end_tree(&recipe);
}

/* Of one to four players, and mostly full of ties. */
static struct recipe small_recipe(uint64_t seed)
{
    static const int tops[] = {1, 1, 2, 100};
    struct recipe recipe = {.random = {random_mix(seed)}};
    recipe.players = random_between(&recipe.random, seed % 8 ? 3 : 1, 4);
    recipe.top = tops[random_below(&recipe.random, COUNT_OF(tops))];
    recipe.depth = random_between(&recipe.random, seed % 8 ? 3 : 0, 5);
    for (int player = 0; player < recipe.players; player++)
        recipe.sizes[player] = random_between(&recipe.random, seed % 4 ? 2 : 1, 4);
    return recipe;
}

static double plain_gap(const struct tree *tree, const double *profile)
{
    for (int i = 0; i < tree->sets.count; i++) {
        const struct tree_set *set = &tree->sets.items[i];
        double sum = 0;
        for (int action = 0; action < set->action_count; action++) {
            EXPECT(profile[set->first_action + action] >= 0);
            sum += profile[set->first_action + action];
        }
        EXPECT(fabs(sum - 1) < 1e-12);
    }
    double payoffs[MOST_PLAYERS];
    profile_payoffs(tree, profile, payoffs);
    double gap = 0;
    for (int player = 0; player < tree->players.count; player++)
        gap += profile_best_payoff(tree, profile, player) - payoffs[player];
    return gap;
}

static enum finder_news advance(struct finder *finder, long ration)
{
    struct run silent = {0};
    enum finder_news news = FINDER_BUSY;
    while (news == FINDER_BUSY && finder->work < ration)
        news = finder->type->step(finder, &silent);
    return news;
}

/* The first candidate must do. Takes over the tree. */
static void expect_solved(const struct finder_type *type, struct tree *tree, double gap)
{
    struct finder *finder = type->new (tree, gap, 1);
    EXPECT(advance(finder, RATION) == FINDER_HAS_CANDIDATE);
    EXPECT(plain_gap(tree, finder->profile) <= gap * 1.01);
    type->free(finder);
    tree_release(tree);
}

static void logit_solves_tables(uint64_t seed)
{
    expect_solved(&finder_logit, new_table(small_recipe(seed)), 1e-9);
}

static void logit_solves_trees(uint64_t seed)
{
    expect_solved(&finder_logit, new_tree(small_recipe(seed)), 1e-9);
}

static struct recipe symmetric_recipe(uint64_t seed)
{
    struct recipe recipe = small_recipe(seed);
    recipe.symmetric = true;
    for (int player = 1; player < recipe.players; player++)
        recipe.sizes[player] = recipe.sizes[0];
    return recipe;
}

static void logit_passes_bifurcations(uint64_t seed)
{
    expect_solved(&finder_logit, new_table(symmetric_recipe(seed)), 1e-9);
}

static void logit_takes_any_size(uint64_t seed)
{
    static const double factors[] = {1e-200, 1e-9, 1, 1e12, 1e200};
    struct recipe recipe = small_recipe(seed);
    recipe.factor = factors[seed % COUNT_OF(factors)];
    recipe.shift = seed % 3 == 1 ? 1e6 * recipe.factor : 0;
    recipe.penalty = seed % 3 == 2 ? 1e6 : 0;
    expect_solved(&finder_logit, seed % 2 ? new_tree(recipe) : new_table(recipe),
                  1e-7 * recipe.factor);
}

static void cfr_solves_zero_sum(uint64_t seed)
{
    struct recipe recipe = small_recipe(seed);
    recipe.players = 2;
    recipe.sizes[1] = 7;
    recipe.zero_sum = true;
    expect_solved(&finder_cfr, seed % 2 ? new_tree(recipe) : new_table(recipe),
                  seed % 3 ? 1e-9 : 1e-2);
}

int main(void)
{
    tap_property("logit solves tables with ties", logit_solves_tables, 1000);
    tap_property("logit solves trees with chance and inner outcomes", logit_solves_trees, 500);
    tap_property("logit solves symmetric tables", logit_passes_bifurcations, 500);
    tap_property("logit takes payoffs of any size", logit_takes_any_size, 300);
    tap_property("CFR solves zero-sum games to a loose or a tight gap", cfr_solves_zero_sum, 300);
    return tap_done();
}
