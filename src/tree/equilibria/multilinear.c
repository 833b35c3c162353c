/* The sequence form for any number of players: its values, their derivatives, and the gap. */
#include "multilinear.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "payoff_scale.h"

struct builder {
    const struct tree *tree;
    struct multilinear *form;
    int *sequences; /* of each action of the tree, from -1 for none */
    struct payoff_scale scales[TREE_MAX_PLAYERS];
};

static void add_sets(struct builder *builder, int player)
{
    struct multilinear *form = builder->form;
    const int_list *sets = &builder->tree->players.items[player].sets;
    for (int index = 0; index < sets->count; index++) {
        const struct tree_set *set = &builder->tree->sets.items[sets->items[index]];
        const int parent = builder->sequences[set->last_action];
        if (set->action_count == 1) {
            builder->sequences[set->first_action] = parent;
            continue;
        }
        for (int i = 0; i < set->action_count; i++) {
            builder->sequences[set->first_action + i] = form->sequence_count;
            form->action[form->sequence_count++] = set->first_action + i;
        }
        form->parent[form->set_count++] = parent;
        form->first[form->set_count] = form->sequence_count;
    }
    form->first_set[player + 1] = form->set_count;
}

static void add_leaf(void *context, const struct tree_place *place)
{
    const struct builder *builder = context;
    struct multilinear *form = builder->form;
    if (builder->tree->nodes.items[place->node].set >= 0 || place->chance == 0)
        return;
    const size_t at = (size_t)form->leaf_count++ * form->player_count;
    for (int player = 0; player < form->player_count; player++) {
        form->factors[at + player] = builder->sequences[place->last_actions[player]];
        form->payoffs[at + player] =
            place->chance * payoff_scale_in(&builder->scales[player], place->payoffs[player]);
    }
}

struct multilinear *multilinear_new(const struct tree *tree)
{
    assert(tree->forgetful_set < 0);
    const int players = tree->players.count;
    struct multilinear *form = memory_new(1, sizeof(*form));
    *form = (struct multilinear){
        .player_count = players,
        .sequence_count = 1,
        .first_set = memory_new(players + 1, sizeof(int)),
        .parent = memory_new(tree->sets.count, sizeof(int)),
        .first = memory_new(tree->sets.count + 1, sizeof(int)),
        .action = memory_new(tree->actions.count + 1, sizeof(int)),
        .factors = memory_new((size_t)tree->leaf_count * players, sizeof(int)),
        .payoffs = memory_new((size_t)tree->leaf_count * players, sizeof(double)),
        .units = memory_new(players, sizeof(double)),
        .widest = 1};
    form->first[0] = 1;
    int *sequences = memory_new(tree->actions.count + 1, sizeof(int));
    struct builder builder = {.tree = tree, .form = form, .sequences = sequences + 1};
    for (int player = 0; player < players; player++) {
        const struct payoff_scale scale = builder.scales[player] = payoff_scale_of(tree, player);
        form->units[player] = scale.most > scale.least ? scale.unit : 0;
        form->widest = fmax(form->widest, scale.most - scale.least);
        add_sets(&builder, player);
    }
    tree_visit(tree, add_leaf, &builder);
    free(sequences);
    return form;
}

void multilinear_free(struct multilinear *form)
{
    if (!form)
        return;
    free(form->first_set);
    free(form->parent);
    free(form->first);
    free(form->action);
    free(form->factors);
    free(form->payoffs);
    free(form->units);
    free(form);
}

double *multilinear_vector(const struct multilinear *form)
{
    return memory_new(form->sequence_count, sizeof(double));
}

void multilinear_plan(struct multilinear *form, int player, struct behaviour *behaviour)
{
    /* Products of less than this would be subnormal, and so very slow. */
    static const double NEGLIGIBLE = 1e-40;
    double *plan = behaviour->plan;
    plan[0] = 1;
    for (int set = form->first_set[player]; set < form->first_set[player + 1]; set++) {
        TREEPLEX_SEQUENCES(sequence, form, set) {
            const double probability = plan[form->parent[set]] * behaviour->shares[sequence];
            plan[sequence] = probability < NEGLIGIBLE ? 0 : probability;
        }
    }
    form->work += 10 + 2L * form->sequence_count / form->player_count;
}

void multilinear_values(struct multilinear *form, int player, struct behaviour *behaviour)
{
    const int players = form->player_count;
    const int first = form->first[form->first_set[player]];
    const int end = form->first[form->first_set[player + 1]];
    const double *plan = behaviour->plan;
    double *values = behaviour->values;
    if (first == end)
        return;
    values[0] = 0;
    memset(values + first, 0, (end - first) * sizeof(double));
    const int *factors = form->factors;
    const double *payoffs = form->payoffs + player;
    for (int leaf = 0; leaf < form->leaf_count; leaf++, factors += players) {
        double value = payoffs[(size_t)leaf * players];
        for (int other = 0; other < player; other++)
            value *= plan[factors[other]];
        for (int other = player + 1; other < players; other++)
            value *= plan[factors[other]];
        values[factors[player]] += value;
    }
    form->work += (long)form->leaf_count * (players + 1);
}

/* Fills a player's losses, and returns what a best response gains. That is the expected sum of the
 * losses, whose terms cannot cancel, as those of a difference of two payoffs would. */
static double find_losses(const struct multilinear *form, int player, struct behaviour *behaviour)
{
    double *losses = behaviour->losses;
    double gain = 0;
    for (int set = form->first_set[player + 1] - 1; set >= form->first_set[player]; set--) {
        double best = -INFINITY;
        TREEPLEX_SEQUENCES(sequence, form, set)
            best = losses[sequence] > best ? losses[sequence] : best;
        TREEPLEX_SEQUENCES(sequence, form, set) {
            losses[sequence] = best - losses[sequence];
            gain += behaviour->plan[sequence] * losses[sequence];
        }
        losses[form->parent[set]] += best;
    }
    return gain;
}

void multilinear_evaluate(struct multilinear *form, struct behaviour *behaviour)
{
    for (int player = 0; player < form->player_count; player++)
        multilinear_plan(form, player, behaviour);
    for (int player = 0; player < form->player_count; player++)
        multilinear_values(form, player, behaviour);
    memcpy(behaviour->losses, behaviour->values, form->sequence_count * sizeof(double));
    behaviour->gap = behaviour->scaled_gap = 0;
    for (int player = 0; player < form->player_count; player++) {
        const double gain = find_losses(form, player, behaviour);
        behaviour->scaled_gap += gain;
        behaviour->gap += gain * form->units[player];
    }
    form->work += 4L * form->sequence_count;
}

void multilinear_normalise(const struct multilinear *form, int set, double *weights)
{
    double sum = 0;
    TREEPLEX_SEQUENCES(sequence, form, set)
        sum += weights[sequence];
    TREEPLEX_SEQUENCES(sequence, form, set)
        weights[sequence] =
            sum > 0 ? weights[sequence] / sum : 1.0 / (form->first[set + 1] - form->first[set]);
}

void multilinear_derive(struct multilinear *form, const double *plan, const int *slots, int size,
                        double *matrix)
{
    const int players = form->player_count;
    double after[TREE_MAX_PLAYERS]; /* the product of the later players' factors */
    for (int leaf = 0; leaf < form->leaf_count; leaf++) {
        const int *factors = form->factors + (size_t)leaf * players;
        const double *payoffs = form->payoffs + (size_t)leaf * players;
        after[players - 1] = 1;
        for (int player = players - 1; player > 0; player--)
            after[player - 1] = after[player] * plan[factors[player]];

        /* Each pair needs the product of all other factors. Dividing would fail at a zero. */
        double before = 1;
        for (int one = 0; one < players - 1 && before > 0; one++) {
            const int row = slots[factors[one]];
            double between = before;
            for (int other = one + 1; row >= 0 && other < players; other++) {
                const int column = slots[factors[other]];
                if (column >= 0) {
                    const double weight = between * after[other];
                    matrix[row * size + column] += weight * payoffs[one];
                    matrix[column * size + row] += weight * payoffs[other];
                }
                between *= plan[factors[other]];
            }
            before *= plan[factors[one]];
        }
    }
    form->work += (long)multilinear_derive_work(form->leaf_count, players);
}

double multilinear_derive_work(int leaf_count, int player_count)
{
    return (double)leaf_count * player_count * (player_count + 1);
}

struct behaviour behaviour_new(const struct multilinear *form)
{
    const struct behaviour behaviour = {.shares = multilinear_vector(form),
                                        .plan = multilinear_vector(form),
                                        .values = multilinear_vector(form),
                                        .losses = multilinear_vector(form)};
    for (int set = 0; set < form->set_count; set++)
        multilinear_normalise(form, set, behaviour.shares);
    return behaviour;
}

void behaviour_free(struct behaviour *behaviour)
{
    free(behaviour->shares);
    free(behaviour->plan);
    free(behaviour->values);
    free(behaviour->losses);
}
