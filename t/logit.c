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

enum { MOST_PLAYERS = TREE_MAX_PLAYERS };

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
    bool zero_sum, first_is_indifferent;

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
    for (int player = 0; recipe->symmetric && actions && player < recipe->players; player++)
        census += UINT64_C(16) << 3 * actions[player];
    for (int player = 0; player < recipe->players; player++) {
        struct random alike = {recipe->random.state + census + (actions ? actions[player] : 0)};
        struct random *random = recipe->symmetric ? &alike : &recipe->random;
        const double drawn = random_between(random, -recipe->top, recipe->top) -
                             (random_chance(random, 0.1) ? recipe->penalty : 0);
        payoffs[player].value = drawn * recipe->factor + recipe->shift;
    }
    if (recipe->first_is_indifferent)
        payoffs[0].value = 0;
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

static int penalties_survived;

/* The regrets of the first rounds are as large as the penalties. */
static void cfr_meets_penalties(uint64_t seed)
{
    struct recipe recipe = small_recipe(seed);
    recipe.penalty = 1e6;
    struct tree *tree = seed % 2 ? new_tree(recipe) : new_table(recipe);
    struct finder *finder = finder_cfr.new(tree, 1e-7, seed);
    if (advance(finder, RATION / 100) == FINDER_HAS_CANDIDATE)
        penalties_survived += EXPECT(plain_gap(tree, finder->profile) <= 1.1e-7);
    finder_cfr.free(finder);
    tree_release(tree);
}

static void both_take_many_players(uint64_t seed)
{
    struct recipe recipe = small_recipe(seed);
    recipe.players = seed % 2 ? MOST_PLAYERS : 8;
    for (int player = 0; player < recipe.players; player++)
        recipe.sizes[player] = 2;
    expect_solved(&finder_logit, seed % 2 ? new_tree(recipe) : new_table(recipe), 1e-9);
    expect_solved(&finder_cfr, new_tree(recipe), 1e-9);
}

/* A player whose payoffs are all alike has no unit to say what gap is rounding error. */
static void indifference_sets_no_scale(uint64_t seed)
{
    struct recipe recipe = small_recipe(8 * seed + 1);
    recipe.factor = 1e-30;
    recipe.first_is_indifferent = true;
    expect_solved(&finder_logit, new_table(recipe), 1e-39);
}

static double *profile_of(const struct tree *tree, const struct multilinear *form,
                          const double *shares)
{
    double *profile = profile_new(tree);
    for (int sequence = 1; sequence < form->sequence_count; sequence++)
        profile[form->action[sequence]] = shares[sequence];
    return profile;
}

/* By backward induction, with the logarithm of a sum of exponentials in place of a maximum. */
static void expect_logit_response(const struct tree *tree, const struct logit_path *path,
                                  int player)
{
    const struct multilinear *form = path->form;
    const struct treeplex *treeplex = &tree->players.items[player].treeplex;
    double *profile = profile_of(tree, form, path->behaviour.shares);
    double *priors = profile_of(tree, form, path->prior);
    double *values = profile_counterfactual_values(tree, profile, player);
    for (int sequence = 1; sequence < treeplex->sequence_count; sequence++) {
        values[sequence] *= form->units[player] > 0 ? path->point.lambda / form->units[player] : 0;
        if (treeplex_action_count(treeplex, treeplex->owner[sequence]) > 1)
            values[sequence] += priors[tree_action_of(tree, player, sequence)];
    }
    for (int set = treeplex->set_count - 1; set >= 0; set--) {
        double sum = 0;
        TREEPLEX_SEQUENCES(sequence, treeplex, set)
            sum += exp(values[sequence]);
        TREEPLEX_SEQUENCES(sequence, treeplex, set)
            EXPECT(fabs(profile[tree_action_of(tree, player, sequence)] -
                        exp(values[sequence]) / sum) < 1e-5);
        values[treeplex->parent[set]] += log(sum);
    }
    free(values);
    free(priors);
    free(profile);
}

static void points_are_logit_equilibria(uint64_t seed)
{
    struct random random = {seed};
    struct tree *tree = seed % 2 ? new_tree(small_recipe(seed)) : new_table(small_recipe(seed));
    struct multilinear *form = multilinear_new(tree);
    struct logit_path *path = logit_path_new(form);
    for (int sequence = 1; seed % 3 && sequence < form->sequence_count; sequence++)
        path->prior[sequence] = random_between(&random, -999, 999) / 1000.0;
    logit_path_start(path);
    for (int steps = 0; path->point.lambda < 10 && EXPECT(steps < 10000); steps++) {
        if (logit_path_step(path) != LOGIT_AT_POINT)
            continue;
        for (int player = 0; player < tree->players.count; player++)
            expect_logit_response(tree, path, player);
    }
    logit_path_free(path);
    multilinear_free(form);
    tree_release(tree);
}

/* Advantages are linear in each set's shares, so the differences of a whole move are exact. */
static void jacobian_matches_differences(uint64_t seed)
{
    struct random random = {seed};
    struct tree *tree = seed % 2 ? new_tree(small_recipe(seed)) : new_table(small_recipe(seed));
    struct multilinear *form = multilinear_new(tree);
    struct behaviour at = behaviour_new(form);
    struct behaviour moved = behaviour_new(form);
    for (int set = 0; set < form->set_count; set++) {
        TREEPLEX_SEQUENCES(sequence, form, set)
            at.shares[sequence] = random_below(&random, 4);
        multilinear_normalise(form, set, at.shares);
    }
    multilinear_evaluate(form, &at);
    struct chart chart = chart_new(form);
    chart_choose(&chart, at.shares, NULL);
    double *jacobian = memory_new((size_t)chart.size * chart.size, sizeof(double));
    double *before = multilinear_vector(form);
    double *after = multilinear_vector(form);
    chart_jacobian(&chart, &at, jacobian, chart.size);
    chart_advantages(&chart, at.shares, at.values, before);
    for (int column = 0; column < chart.size; column++) {
        memcpy(moved.shares, at.shares, form->sequence_count * sizeof(double));
        TREEPLEX_SEQUENCES(sequence, form, chart.unknowns[column].set)
            moved.shares[sequence] = sequence == chart.unknowns[column].sequence;
        multilinear_evaluate(form, &moved);
        chart_advantages(&chart, at.shares, moved.values, after);
        for (int row = 0; row < chart.size; row++)
            EXPECT(fabs(after[row] - before[row] - jacobian[row * chart.size + column]) < 1e-11);
    }
    free(after);
    free(before);
    free(jacobian);
    chart_free(&chart);
    behaviour_free(&moved);
    behaviour_free(&at);
    multilinear_free(form);
    tree_release(tree);
}

static void free_nothing(struct run *run)
{
    (void)run;
}

static struct run recording_run(void)
{
    static const struct run_type type = {.free = free_nothing};
    return (struct run){.type = &type, .trace_limit = SIZE_MAX};
}

static void refusals_end_in_giving_up(uint64_t seed)
{
    struct tree *tree = new_table(small_recipe(seed));
    struct finder *finder = finder_logit.new(tree, 1e-2, seed);
    struct run run = recording_run();
    enum finder_news news = FINDER_BUSY;
    double last = 1e-2;
    while (news != FINDER_GAVE_UP && EXPECT(finder->work < RATION)) {
        news = finder_logit.step(finder, &run);
        if (news != FINDER_HAS_CANDIDATE)
            continue;
        const double gap = plain_gap(tree, finder->profile);
        EXPECT(gap <= last + 1e-12);
        last = gap / 2;
    }
    EXPECT(last < 1e-12);
    int restarts = 0;
    for (int i = 0; i < run.events.count; i++) {
        const struct event *event = run.events.items[i];
        restarts += !strcmp(event->kind, "restart");
        EXPECT(result_has(event->fields, "text") && result_has(event->fields, "iterations"));
    }
    EXPECT(restarts > 0);
    run_free(&run);
    finder_logit.free(finder);
    tree_release(tree);
}

static void ticks_tell_the_best_gap(uint64_t seed)
{
    struct tree *tree = seed % 2 ? new_tree(small_recipe(seed)) : new_table(small_recipe(seed));
    struct finder *finder = finder_cfr.new(tree, seed % 3 ? 1e-3 : 1e-9, seed);
    struct run run = recording_run();
    double last = INFINITY;
    while (finder->iterations < 300) {
        const int seen = run.events.count;
        const long work = finder->work;
        EXPECT(finder_cfr.step(finder, &run) != FINDER_GAVE_UP && finder->work > work);
        if (run.events.count == seen)
            continue;
        const double gap = result_get_number(run.events.items[seen]->fields, "gap");
        EXPECT(gap <= last && fabs(gap - plain_gap(tree, finder->profile)) < 1e-11);
        last = gap;
    }
    EXPECT(run.events.count > 0 && run.events.count < 100);
    run_free(&run);
    finder_cfr.free(finder);
    tree_release(tree);
}

static void large_games_are_left_to_cfr(uint64_t seed)
{
    struct tree *tree = new_table(
        (struct recipe){.random = {seed}, .players = 3, .sizes = {2, 3000, 2}, .top = 100});
    struct finder *finder = finder_logit.new(tree, 1e-9, seed);
    EXPECT(advance(finder, 1) == FINDER_GAVE_UP && finder->work == 0);
    EXPECT(plain_gap(tree, finder->profile) > 0);
    finder_logit.free(finder);
    expect_solved(&finder_cfr, tree, 1e-9);
}

int main(void)
{
    tap_property("logit solves tables with ties", logit_solves_tables, 1000);
    tap_property("logit solves trees with chance and inner outcomes", logit_solves_trees, 500);
    tap_property("logit solves symmetric tables", logit_passes_bifurcations, 500);
    tap_property("logit takes payoffs of any size", logit_takes_any_size, 300);
    tap_property("CFR solves zero-sum games to a loose or a tight gap", cfr_solves_zero_sum, 300);
    tap_property("CFR is right where it answers among huge penalties", cfr_meets_penalties, 300);
    tap_tally("restarts let it answer nine times in ten", penalties_survived >= 270);
    tap_property("both take many players", both_take_many_players, 20);
    tap_property("an indifferent player sets no scale", indifference_sets_no_scale, 300);
    tap_property("the path's points are logit equilibria", points_are_logit_equilibria, 200);
    tap_property("the Jacobian matches differences", jacobian_matches_differences, 200);
    tap_property("logit betters refused candidates, and then gives up", refusals_end_in_giving_up,
                 16);
    tap_property("CFR's ticks tell the gap of its best profile", ticks_tell_the_best_gap, 100);
    tap_property("a game too large for logit is left to CFR", large_games_are_left_to_cfr, 3);
    return tap_done();
}
