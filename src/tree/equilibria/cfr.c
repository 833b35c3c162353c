/* CFR+ (Tammelin 2014): regret matching+ at every information set, with alternating updates and
 * linear averaging. Its variants here are predictive CFR+ with quadratic averaging (Farina, Kroer
 * and Sandholm 2021), and CFR-BR (Johanson, Bard, Burch and Bowling 2012).
 *
 * Counterfactual values are averaged along with the plans that they answer, so the bounds need no
 * further pass over the payoffs. A set without regrets plays its first action and not all of them,
 * so that most of a large tree is never looked at. */
#include "cfr.h"

#include <assert.h>

static const double INHERITED_SHARE = 0.8;

struct cfr *cfr_new(const struct sequence_form *form, const int_list *target, double penalty)
{
    struct cfr *cfr = memory_new(1, sizeof(*cfr));
    *cfr = (struct cfr){
        .form = form, .penalty = penalty, .bias = sparse_new(form->sides[LEADER].treeplex)};
    for (int side = 0; side < 2; side++) {
        const struct treeplex *treeplex = form->sides[side].treeplex;
        cfr->sides[side] = (struct cfr_side){.regrets = treeplex_vector(treeplex),
                                             .plan = treeplex_vector(treeplex),
                                             .plan_sum = treeplex_vector(treeplex),
                                             .values = sparse_new(treeplex),
                                             .value_sum = sparse_new(treeplex)};
    }
    /* The follower begins with the target, and the bias is (u_l + penalty u_f) / penalty against
     * it. */
    const struct payoff_matrix *matrix = &form->sides[FOLLOWER].matrix;
    for (int i = 0; target && i < target->count; i++) {
        cfr->sides[FOLLOWER].plan[target->items[i]] = 1;
        SEQUENCE_FORM_ENTRIES(entry, matrix, target->items[i])
            sparse_add(&cfr->bias, matrix->others[entry],
                       matrix->layers[LEADER][entry] / penalty + matrix->layers[FOLLOWER][entry]);
    }
    return cfr;
}

void cfr_inherit(struct cfr *cfr, const struct cfr *previous)
{
    assert(previous->form == cfr->form);
    for (int side = 0; side < 2; side++) {
        const struct cfr_side *from = &previous->sides[side];
        for (int i = 0; i < cfr->form->sides[side].treeplex->sequence_count; i++) {
            cfr->sides[side].regrets[i] = INHERITED_SHARE * from->regrets[i];
            cfr->sides[side].plan[i] = from->plan[i];
        }
    }
}

void cfr_free(struct cfr *cfr)
{
    if (!cfr)
        return;
    for (int side = 0; side < 2; side++) {
        struct cfr_side *self = &cfr->sides[side];
        free(self->regrets);
        free(self->plan);
        free(self->plan_sum);
        sparse_free(&self->values);
        sparse_free(&self->value_sum);
    }
    sparse_free(&cfr->bias);
    free(cfr->reached.items);
    free(cfr);
}

/* Regret matching+ at the set with these sequences. Returns its value under the old strategy. */
static double match_regrets(const struct cfr_side *self, int first, int end, bool predictive)
{
    const double *values = self->values.values;
    double expected = 0;
    double played = 0;
    for (int sequence = first; sequence < end; sequence++) {
        expected += self->plan[sequence] * values[sequence];
        played += self->plan[sequence];
    }
    expected = played > 0 ? expected : values[first];

    /* A cumulative regret never falls below zero: that is the plus. */
    double total = 0;
    for (int sequence = first; sequence < end; sequence++) {
        const double regret = values[sequence] - expected;
        const double sum = self->regrets[sequence] + regret;
        self->regrets[sequence] = sum > 0 ? sum : 0;
        const double weight = self->regrets[sequence] + (predictive ? regret : 0);
        total += weight > 0 ? weight : 0;
    }
    /* Play in proportion to the regrets, or as before if there are none. */
    for (int sequence = first; total > 0 && sequence < end; sequence++) {
        const double weight =
            self->regrets[sequence] + (predictive ? values[sequence] - expected : 0);
        self->plan[sequence] = weight > 0 ? weight / total : 0;
    }
    return expected;
}

static double best_respond(const struct cfr_side *self, int first, int end)
{
    const double *values = self->values.values;
    int best = first;
    for (int sequence = first; sequence < end; sequence++) {
        best = values[sequence] > values[best] ? sequence : best;
        self->plan[sequence] = 0;
    }
    self->plan[best] = 1;
    return values[best];
}

/* Goes up the treeplex, so that each set's value is added to its parent's before that is needed. */
static void update_strategy(struct cfr_side *self, bool predictive)
{
    const struct treeplex *treeplex = self->values.treeplex;
    SPARSE_SETS(set, &self->values) {
        const int first = treeplex->first[set];
        const int end = treeplex->first[set + 1];
        const double value = self->responds ? best_respond(self, first, end)
                                            : match_regrets(self, first, end, predictive);
        for (int sequence = first; sequence < end; sequence++)
            self->values.values[sequence] = 0;
        sparse_add(&self->values, treeplex->parent[set], value);
    }
    sparse_reset(&self->values);
}

/* The support of a side's realisation plan, breadth first. */
static void find_reached(struct cfr *cfr, int side)
{
    const struct treeplex *treeplex = cfr->form->sides[side].treeplex;
    const double *plan = cfr->sides[side].plan;
    LIST_RESERVE(cfr->reached, treeplex->sequence_count + 1);
    struct reach *reached = cfr->reached.items;
    int count = 1;
    reached[0] = (struct reach){0, 1};
    for (int i = 0; i < count; i++) {
        TREEPLEX_BELOW(set, treeplex, reached[i].sequence) {
            const int before = count;
            TREEPLEX_SEQUENCES(sequence, treeplex, set) {
                /* Written in any case and kept only if it is played, which spares a branch. */
                reached[count] = (struct reach){sequence, reached[i].probability * plan[sequence]};
                count += plan[sequence] > 0;
            }
            if (count == before)
                reached[count++] = (struct reach){treeplex->first[set], reached[i].probability};
        }
    }
    cfr->reached.count = count;
}

/* Sets a side's counterfactual values against the other's current strategy, and adds both to their
 * weighted sums. */
static void compute_values(struct cfr *cfr, int side, double weight)
{
    struct cfr_side *self = &cfr->sides[side];
    const struct payoff_matrix *matrix = &cfr->form->sides[1 - side].matrix;
    find_reached(cfr, 1 - side);
    for (int i = 0; i < cfr->reached.count; i++) {
        const struct reach reach = cfr->reached.items[i];
        const double factor = side == FOLLOWER ? reach.probability : -reach.probability;
        cfr->sides[1 - side].plan_sum[reach.sequence] += weight * reach.probability;
        if (side == FOLLOWER)
            cfr->bias_sum += weight * reach.probability * cfr->bias.values[reach.sequence];
        SEQUENCE_FORM_ENTRIES(entry, matrix, reach.sequence)
            sparse_add(&self->values, matrix->others[entry],
                       factor * matrix->layers[FOLLOWER][entry]);
    }
    sparse_add_all(&self->value_sum, &self->values, weight);
    if (side == LEADER)
        sparse_add_all(&self->values, &cfr->bias, 1);
}

void cfr_iterate(struct cfr *cfr)
{
    const double count = (double)++cfr->iterations;
    const double weight = cfr->predictive ? count * count : count;
    cfr->weight_sum += weight;
    for (int turn = 0; turn < 2; turn++) {
        /* A side that best-responds goes first, so that the other learns from its response. */
        const int side = cfr->sides[1].responds ? 1 - turn : turn;
        compute_values(cfr, side, weight);
        update_strategy(&cfr->sides[side], cfr->predictive);
    }
}

double cfr_best(struct cfr *cfr, int side)
{
    assert(cfr->iterations > 0);
    struct cfr_side *self = &cfr->sides[side];
    sparse_add_all(&self->values, &self->value_sum, 1 / cfr->weight_sum);
    if (side == LEADER)
        sparse_add_all(&self->values, &cfr->bias, 1);
    return sparse_take_best(&self->values) -
           (side == FOLLOWER ? cfr->bias_sum / cfr->weight_sum : 0);
}

double *cfr_average(const struct cfr *cfr, int side)
{
    const struct treeplex *treeplex = cfr->form->sides[side].treeplex;
    double *plan = treeplex_vector(treeplex);
    for (int sequence = 0; sequence < treeplex->sequence_count; sequence++)
        plan[sequence] = cfr->sides[side].plan_sum[sequence] / cfr->weight_sum;
    return plan;
}
