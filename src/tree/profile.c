/* Profiles of behavioural strategies: their realisation plans, expected payoffs, and best responses
 * by backward induction over information sets. */
#include "entente/tree/profile.h"

#include <math.h>
#include <string.h>

#include "entente/base/exact.h"
#include "forgetful.h"

/* What a solver leaves below this, as a share of its set, is its rounding error. */
static const double NOISE = 1e-13;
/* How far from 1 the probabilities that a user gives for a set may add up. */
static const double ROUNDING = 0.025;

static int end_of(const struct tree_set *set)
{
    return set->first_action + set->action_count;
}

double *profile_new(const struct tree *tree)
{
    double *profile = memory_new(tree->actions.count, sizeof(double));
    for (int i = 0; i < tree->actions.count; i++) {
        const struct tree_set *set = &tree->sets.items[tree->actions.items[i].set];
        profile[i] = set->player == TREE_CHANCE ? tree->actions.items[i].chance.value
                                                : 1.0 / set->action_count;
    }
    return profile;
}

void profile_set_plan(const struct tree *tree, double *profile, int player, const double *plan)
{
    const struct tree_player *self = &tree->players.items[player];
    for (int index = 0; index < self->treeplex.set_count; index++) {
        double whole = 0;
        double kept = 0;
        TREEPLEX_SEQUENCES(sequence, &self->treeplex, index)
            whole += fmax(plan[sequence], 0);
        TREEPLEX_SEQUENCES(sequence, &self->treeplex, index)
            kept += plan[sequence] > NOISE * whole ? plan[sequence] : 0;
        TREEPLEX_SEQUENCES(sequence, &self->treeplex, index)
            if (kept > 0)
                profile[tree_action_of(tree, player, sequence)] =
                    plan[sequence] > NOISE * whole ? plan[sequence] / kept : 0;
    }
}

static void choose(const struct tree *tree, double *profile, int action)
{
    const struct tree_set *set = &tree->sets.items[tree->actions.items[action].set];
    for (int other = set->first_action; other < end_of(set); other++)
        profile[other] = other == action;
}

void profile_set_pure(const struct tree *tree, double *profile, int player, const int_list *pure)
{
    for (int i = 1; i < pure->count; i++)
        choose(tree, profile, tree_action_of(tree, player, pure->items[i]));
}

int profile_get_pure(const struct tree *tree, const double *profile, int player, int_list *pure)
{
    const struct tree_player *self = &tree->players.items[player];
    pure->count = 0;
    LIST_PUSH(*pure, 0);
    for (int i = 0; i < pure->count; i++) {
        TREEPLEX_BELOW(index, &self->treeplex, pure->items[i]) {
            const int before = pure->count;
            TREEPLEX_SEQUENCES(sequence, &self->treeplex, index)
                if (profile[tree_action_of(tree, player, sequence)] > 0)
                    LIST_PUSH(*pure, sequence);
            if (pure->count != before + 1)
                return self->sets.items[index];
        }
    }
    return -1;
}

/* For each action, the probability that its player plays it and all its own before. The array has
 * a first entry for no action, so it is indexed from -1. */
static double *own_reaches(const struct tree *tree, const double *profile)
{
    double *reaches = (double *)memory_new(tree->actions.count + 1, sizeof(double)) + 1;
    reaches[-1] = 1;
    for (int i = 0; i < tree->actions.count; i++)
        reaches[i] = reaches[tree->sets.items[tree->actions.items[i].set].last_action] * profile[i];
    return reaches;
}

double profile_tidy(double probability)
{
    return probability < 1e-3 ? probability : round(probability * 1e14) / 1e14;
}

static json_t *describe(const struct tree *tree, const double *profile, int player, bool is_whole)
{
    const int_list *sets = &tree->players.items[player].sets;
    double *reaches = own_reaches(tree, profile);
    json_t *strategy = json_object();
    for (int index = 0; index < sets->count; index++) {
        const struct tree_set *set = &tree->sets.items[sets->items[index]];
        if (!is_whole && tree->forgetful_set < 0 && reaches[set->last_action] == 0)
            continue;
        json_t *mixture = json_object();
        for (int action = set->first_action; action < end_of(set); action++)
            if (profile[action] > 0)
                result_put_number(mixture, tree_action_name(tree, action),
                                  profile_tidy(profile[action]));
        result_put(strategy, tree_set_name(tree, sets->items[index]), mixture);
    }
    free(reaches - 1);
    return strategy;
}

json_t *profile_describe(const struct tree *tree, const double *profile, int player)
{
    return describe(tree, profile, player, false);
}

static json_t *describe_each(const struct tree *tree, const double *profile, bool is_whole)
{
    json_t *strategies = json_object();
    for (int player = 0; player < tree->players.count; player++)
        result_put(strategies, names_at(&tree->agents, player),
                   describe(tree, profile, player, is_whole));
    return strategies;
}

json_t *profile_describe_all(const struct tree *tree, const double *profile)
{
    return describe_each(tree, profile, false);
}

json_t *profile_describe_whole(const struct tree *tree, const double *profile)
{
    return describe_each(tree, profile, true);
}

/* Gives a simple fraction back the digits that `profile_tidy` took, which would show in payoffs. */
static double untidied(double probability)
{
    const int denominator = probability < 1e-3 ? 0 : exact_denominator(probability, 10000, 6e-15);
    return denominator ? round(probability * denominator) / denominator : probability;
}

static bool read_mixture(const struct tree *tree, double *profile, int number, json_t *mixture,
                         struct error *error)
{
    const struct tree_set *set = &tree->sets.items[number];
    const char *name = NULL;
    const json_t *share = NULL;
    double sum = 0;
    memset(profile + set->first_action, 0, set->action_count * sizeof(double));
    json_object_foreach(mixture, name, share) {
        const int position = tree_find_action(tree, number, name, error);
        if (position < 0)
            return false;
        profile[set->first_action + position] = untidied(fmax(json_number_value(share), 0));
        sum += profile[set->first_action + position];
    }
    if (fabs(sum - 1) > ROUNDING)
        return error_set(error,
                         "the probabilities at the information set \"%s\" add up to %g, not 1",
                         tree_set_name(tree, number), sum);
    for (int action = set->first_action; action < end_of(set); action++)
        profile[action] /= sum;
    return true;
}

bool profile_read(const struct tree *tree, double *profile, int player, json_t *strategy,
                  struct error *error)
{
    const char *name = NULL;
    json_t *mixture = NULL;
    json_object_foreach(strategy, name, mixture) {
        const int set = tree_find_set(tree, player, name);
        if (set < 0)
            return error_set(error, "%s has no information set \"%s\" in this tree",
                             names_at(&tree->agents, player), name);
        if (!read_mixture(tree, profile, set, mixture, error))
            return false;
    }
    return true;
}

void profile_read_all(const struct tree *tree, double *profile, const json_t *strategies)
{
    struct error ignored = {0};
    for (int player = 0; player < tree->players.count; player++)
        profile_read(tree, profile, player,
                     json_object_get(strategies, names_at(&tree->agents, player)), &ignored);
    error_clear(&ignored);
}

/* What the leaves give to two players, filed under the first one's last action. */
struct leaf_sums {
    const struct tree *tree;
    double *reaches; /* of the actions; or without perfect recall, of the nodes */
    int player, friend;
    double *own, *friends; /* indexed from -1 */
};

static void weigh_moves(struct leaf_sums *sums, const double *profile)
{
    sums->reaches = sums->tree->forgetful_set < 0
                        ? own_reaches(sums->tree, profile)
                        : forgetful_reaches(sums->tree, profile, sums->player);
}

static void free_reaches(struct leaf_sums *sums)
{
    free(sums->tree->forgetful_set < 0 ? sums->reaches - 1 : sums->reaches);
    sums->reaches = NULL;
}

/* The probability of a place, without the moves of the player, if there is one. */
static double weight_of(const struct leaf_sums *sums, const struct tree_place *place)
{
    if (sums->tree->forgetful_set >= 0)
        return sums->reaches[place->node];
    double weight = place->chance;
    for (int other = 0; other < sums->tree->players.count; other++)
        weight *= other == sums->player ? 1 : sums->reaches[place->last_actions[other]];
    return weight;
}

static void collect_response(void *context, const struct tree_place *place)
{
    const struct leaf_sums *sums = context;
    if (sums->tree->nodes.items[place->node].set >= 0)
        return;
    const double weight = weight_of(sums, place);
    sums->own[place->last_actions[sums->player]] += weight * place->payoffs[sums->player];
    sums->friends[place->last_actions[sums->player]] += weight * place->payoffs[sums->friend];
}

static void collect_payoffs(void *context, const struct tree_place *place)
{
    const struct leaf_sums *sums = context;
    if (sums->tree->nodes.items[place->node].set >= 0)
        return;
    const double weight = weight_of(sums, place);
    for (int player = 0; player < sums->tree->players.count; player++)
        sums->own[player] += weight * place->payoffs[player];
}

void profile_payoffs(const struct tree *tree, const double *profile, double *payoffs)
{
    struct leaf_sums sums = {.tree = tree, .player = -1, .own = payoffs};
    memset(payoffs, 0, tree->players.count * sizeof(double));
    weigh_moves(&sums, profile);
    tree_visit(tree, collect_payoffs, &sums);
    free_reaches(&sums);
}

/* The caller frees `own - 1`, which holds both arrays. */
static struct leaf_sums sum_leaves(const struct tree *tree, const double *profile, int player,
                                   int friend)
{
    double *values = memory_new(2 * ((size_t)tree->actions.count + 1), sizeof(double));
    struct leaf_sums sums = {.tree = tree,
                             .player = player,
                             .friend = friend,
                             .own = values + 1,
                             .friends = values + tree->actions.count + 2};
    weigh_moves(&sums, profile);
    tree_visit(tree, collect_response, &sums);
    free_reaches(&sums);
    return sums;
}

double *profile_counterfactual_values(const struct tree *tree, const double *profile, int player)
{
    const struct treeplex *treeplex = &tree->players.items[player].treeplex;
    const struct leaf_sums sums = sum_leaves(tree, profile, player, player);
    double *by_sequence = treeplex_vector(treeplex);
    for (int sequence = 0; sequence < treeplex->sequence_count; sequence++)
        by_sequence[sequence] = sums.own[sequence ? tree_action_of(tree, player, sequence) : -1];
    free(sums.own - 1);
    return by_sequence;
}

double profile_respond(const struct tree *tree, double *profile, int player, struct tie_break ties)
{
    if (player_forgets(tree, player))
        return forgetful_respond(tree, profile, player);
    const struct leaf_sums sums =
        sum_leaves(tree, profile, player, ties.friend < 0 ? player : ties.friend);
    /* With perfect recall, each of a player's sets comes after the one that leads to it. */
    for (int i = tree->sets.count - 1; i >= 0; i--) {
        const struct tree_set *set = &tree->sets.items[i];
        if (set->player != player)
            continue;
        int best = set->first_action;
        for (int action = best; action < end_of(set); action++)
            best = sums.own[action] > sums.own[best] ? action : best;
        const double most = sums.own[best];
        for (int action = set->first_action; action < end_of(set); action++)
            if (sums.own[action] >= most - ties.tolerance &&
                sums.friends[action] > sums.friends[best])
                best = action;
        choose(tree, profile, best);
        /* The best value is passed up, and not the chosen one, so that tolerances do not add up. */
        sums.own[set->last_action] += most;
        sums.friends[set->last_action] += sums.friends[best];
    }
    const double value = sums.own[-1];
    free(sums.own - 1);
    return value;
}

double profile_best_payoff(const struct tree *tree, const double *profile, int player)
{
    double *scratch = memory_copy(profile, tree->actions.count, sizeof(double));
    const double value = profile_respond(tree, scratch, player, (struct tie_break){-1, 0});
    free(scratch);
    return value;
}
