/* Expected payoffs and best responses in rational arithmetic, and fractions from decimals by their
 * continued fractions. A guess may be wrong, and only the exact check makes it an answer. */
#include "entente/tree/exact_profile.h"

#include <math.h>

#include "entente/base/guard.h"

static const double MOST_DENOMINATOR = 1e7, CLOSE_ENOUGH = 1e-13, ROUGHLY = 1e-7;

static mpq_t *new_numbers(int count)
{
    mpq_t *numbers = memory_new(count, sizeof(mpq_t));
    for (int i = 0; i < count; i++)
        mpq_init(numbers[i]);
    return numbers;
}

static void free_numbers(mpq_t *numbers, int count)
{
    for (int i = 0; i < count; i++)
        mpq_clear(numbers[i]);
    free(numbers);
}

void exact_profile_free(const struct tree *tree, mpq_t *profile)
{
    if (profile)
        free_numbers(profile, tree->actions.count);
}

/* The first convergent that is closer than its denominator makes likely. */
static bool guess_fraction(mpq_t fraction, double number)
{
    double numerators[] = {0, 1};
    double denominators[] = {1, 0};
    for (double rest = number;; rest = 1 / (rest - floor(rest))) {
        const double numerator = floor(rest) * numerators[1] + numerators[0];
        const double denominator = floor(rest) * denominators[1] + denominators[0];
        if (!(denominator <= MOST_DENOMINATOR))
            return false;
        if (fabs(number - numerator / denominator) <=
            CLOSE_ENOUGH + ROUGHLY / (denominator * denominator)) {
            mpq_set_ui(fraction, (unsigned long)numerator, (unsigned long)denominator);
            return true;
        }
        numerators[0] = numerators[1];
        numerators[1] = numerator;
        denominators[0] = denominators[1];
        denominators[1] = denominator;
    }
}

mpq_t *exact_profile_guess(const struct tree *tree, const double *profile)
{
    mpq_t *exact = new_numbers(tree->actions.count);
    for (int action = 0; action < tree->actions.count; action++) {
        if (tree->sets.items[tree->actions.items[action].set].player == TREE_CHANCE ||
            guess_fraction(exact[action], profile[action]))
            continue;
        exact_profile_free(tree, exact);
        return NULL;
    }
    return exact;
}

static bool are_distributions(const struct tree *tree, mpq_t *profile)
{
    mpq_t sum;
    mpq_init(sum);
    bool are_all = true;
    for (int i = 0; are_all && i < tree->sets.count; i++) {
        const struct tree_set *set = &tree->sets.items[i];
        mpq_set_ui(sum, set->player == TREE_CHANCE, 1);
        for (int j = 0; set->player != TREE_CHANCE && j < set->action_count; j++) {
            are_all &= mpq_sgn(profile[set->first_action + j]) >= 0;
            mpq_add(sum, sum, profile[set->first_action + j]);
        }
        are_all &= mpq_cmp_ui(sum, 1, 1) == 0;
    }
    mpq_clear(sum);
    return are_all;
}

/* A node on the way down, with the chance that the others and chance lead there. */
struct stage {
    int node, sequence;
    mpq_t weight;
};

/* What the outcomes pay a player, filed under its sequences. Subtrees of no weight are skipped. */
static void collect(const struct tree *tree, mpq_t *profile, int player, mpq_t *values)
{
    LIST(struct stage) path = {0};
    mpq_t amount;
    mpq_init(amount);
    for (int number = 0, depth = 0; number < tree->nodes.count; number++, depth++) {
        const struct tree_node *node = &tree->nodes.items[number];
        guard_check();
        while (depth > 0 && path.items[depth - 1].node != node->parent)
            depth--;
        if (depth == path.count) {
            LIST_PUSH(path, (struct stage){0});
            mpq_init(path.items[depth].weight);
        }
        struct stage *stage = &path.items[depth];
        const struct tree_action *actions = tree->actions.items;
        const int mover = depth > 0 ? tree->sets.items[actions[node->branch].set].player : player;
        stage->node = number;
        stage->sequence = mover == player ? tree_sequence(tree, node->branch) : stage[-1].sequence;
        if (mover == TREE_CHANCE)
            tree_exact_amount(tree, actions[node->branch].chance, amount);
        if (depth == 0)
            mpq_set_ui(stage->weight, 1, 1);
        else if (mover == player)
            mpq_set(stage->weight, stage[-1].weight);
        else
            mpq_mul(stage->weight, stage[-1].weight,
                    mover == TREE_CHANCE ? amount : profile[node->branch]);
        if (mpq_sgn(stage->weight) == 0) {
            number = node->end - 1;
        } else if (node->outcome >= 0) {
            tree_exact_amount(
                tree, tree->payoffs.items[node->outcome * tree->players.count + player], amount);
            mpq_mul(amount, amount, stage->weight);
            mpq_add(values[stage->sequence], values[stage->sequence], amount);
        }
    }
    for (int i = 0; i < path.count; i++)
        mpq_clear(path.items[i].weight);
    free(path.items);
    mpq_clear(amount);
}

static json_t *fraction_text(const mpq_t number)
{
    char *digits = memory_new(
        mpz_sizeinbase(mpq_numref(number), 10) + mpz_sizeinbase(mpq_denref(number), 10) + 3, 1);
    json_t *text = json_string(mpq_get_str(digits, 10, number));
    free(digits);
    return text;
}

/* A new text of the player's payoff, or NULL if a best response would get more. */
static json_t *stable_payoff(const struct tree *tree, mpq_t *profile, int player)
{
    const struct treeplex *treeplex = &tree->players.items[player].treeplex;
    const int count = treeplex->sequence_count;
    mpq_t *own = new_numbers(2 * count + 1);
    mpq_t *best = own + count;
    mpq_ptr term = own[2 * count];
    collect(tree, profile, player, own);
    for (int sequence = 0; sequence < count; sequence++)
        mpq_set(best[sequence], own[sequence]);
    for (int set = treeplex->set_count - 1; set >= 0; set--) {
        const int parent = treeplex->parent[set];
        int top = treeplex->first[set];
        TREEPLEX_SEQUENCES(sequence, treeplex, set) {
            top = mpq_cmp(best[sequence], best[top]) > 0 ? sequence : top;
            mpq_mul(term, own[sequence], profile[tree_action_of(tree, player, sequence)]);
            mpq_add(own[parent], own[parent], term);
        }
        mpq_add(best[parent], best[parent], best[top]);
    }
    json_t *payoff = mpq_equal(own[0], best[0]) ? fraction_text(own[0]) : NULL;
    free_numbers(own, 2 * count + 1);
    return payoff;
}

static json_t *describe(const struct tree *tree, mpq_t *profile, int player, const json_t *listed)
{
    const int_list *sets = &tree->players.items[player].sets;
    json_t *strategy = json_object();
    for (int index = 0; index < sets->count; index++) {
        const struct tree_set *set = &tree->sets.items[sets->items[index]];
        const char *name = tree_set_name(tree, sets->items[index]);
        if (!result_has(listed, name))
            continue;
        json_t *mixture = json_object();
        for (int action = set->first_action; action < set->first_action + set->action_count;
             action++)
            if (mpq_sgn(profile[action]) > 0)
                result_put(mixture, tree_action_name(tree, action), fraction_text(profile[action]));
        result_put(strategy, name, mixture);
    }
    return strategy;
}

json_t *exact_profile_confirm(const struct tree *tree, mpq_t *profile, json_t *strategies)
{
    if (!are_distributions(tree, profile))
        return NULL;
    json_t *exact = json_pack("{s{}s{}}", "payoffs", "strategy");
    for (int player = 0; player < tree->players.count; player++) {
        const char *name = names_at(&tree->agents, player);
        json_t *payoff = stable_payoff(tree, profile, player);
        if (!payoff) {
            json_decref(exact);
            return NULL;
        }
        result_put(json_object_get(exact, "payoffs"), name, payoff);
        result_put(json_object_get(exact, "strategy"), name,
                   describe(tree, profile, player, json_object_get(strategies, name)));
    }
    return exact;
}
