/* The sides take turns. Values are summed along with the plans that they answer, so the bounds need
 * no further pass over the payoffs. A set without regrets plays one action and not all, so that
 * most of a large tree is never looked at. */
#include "cfr.h"

static const double INHERITED_SHARE = 0.8;

static void add_bias(struct learner *learner, const int_list *target)
{
    const struct table *table = &learner->duel->sides[FOLLOWER].table;
    for (int i = 0; i < target->count; i++) {
        learner->sides[FOLLOWER].plan[target->items[i]] = 1;
        DUEL_ENTRIES(entry, table, target->items[i])
            sparse_add(&learner->bias, table->others[entry],
                       table->layers[LEADER][entry] / learner->penalty +
                           table->layers[FOLLOWER][entry]);
    }
}

struct learner *learner_new(const struct duel *duel, const int_list *target, double penalty)
{
    struct learner *learner = memory_new(1, sizeof(*learner));
    *learner = (struct learner){duel, penalty, sparse_new(duel->sides[0].plex)};
    for (int side = 0; side < 2; side++) {
        const struct plex *plex = duel->sides[side].plex;
        learner->sides[side] =
            (struct learner_side){plex_vector(plex), plex_vector(plex), plex_vector(plex),
                                  sparse_new(plex), sparse_new(plex)};
    }
    if (target)
        add_bias(learner, target);
    return learner;
}

void learner_inherit(struct learner *learner, const struct learner *elder)
{
    for (int side = 0; side < 2; side++) {
        for (int sequence = 0; sequence < learner->duel->sides[side].plex->sequence_count;
             sequence++) {
            learner->sides[side].regrets[sequence] =
                INHERITED_SHARE * elder->sides[side].regrets[sequence];
            learner->sides[side].plan[sequence] = elder->sides[side].plan[sequence];
        }
    }
}

void learner_free(struct learner *learner)
{
    if (!learner)
        return;
    for (int side = 0; side < 2; side++) {
        struct learner_side *self = &learner->sides[side];
        free(self->regrets);
        free(self->plan);
        free(self->plan_sum);
        sparse_free(&self->values);
        sparse_free(&self->value_sum);
    }
    sparse_free(&learner->bias);
    free(learner->reached.items);
    free(learner);
}

/* Returns what the set gave. */
static double learn(const struct learner_side *self, int first, int end, bool predicts)
{
    const double *values = self->values.values;
    double expected = 0;
    double played = 0;
    for (int sequence = first; sequence < end; sequence++) {
        expected += self->plan[sequence] * values[sequence];
        played += self->plan[sequence];
    }
    expected = played > 0 ? expected : values[first];
    double total = 0;
    for (int sequence = first; sequence < end; sequence++) {
        const double regret = values[sequence] - expected;
        const double sum = self->regrets[sequence] + regret;
        self->regrets[sequence] = sum > 0 ? sum : 0;
        const double urge = self->regrets[sequence] + (predicts ? regret : 0);
        total += urge > 0 ? urge : 0;
    }
    for (int sequence = first; total > 0 && sequence < end; sequence++) {
        const double urge = self->regrets[sequence] + (predicts ? values[sequence] - expected : 0);
        self->plan[sequence] = urge > 0 ? urge / total : 0;
    }
    return expected;
}

static double respond(const struct learner_side *self, int first, int end)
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

static void adapt(struct learner_side *self, bool predicts)
{
    const struct plex *plex = self->values.plex;
    SPARSE_SETS(set, &self->values) {
        const int first = plex->first[set];
        const int end = plex->first[set + 1];
        const double value =
            self->responds ? respond(self, first, end) : learn(self, first, end, predicts);
        for (int sequence = first; sequence < end; sequence++)
            self->values.values[sequence] = 0;
        sparse_add(&self->values, plex->parent[set], value);
    }
    sparse_reset(&self->values);
}

/* Lists the sequences that a side plays, with their probabilities. */
static void find_reached(struct learner *learner, int side)
{
    const struct plex *plex = learner->duel->sides[side].plex;
    const double *plan = learner->sides[side].plan;
    LIST_RESERVE(learner->reached, plex->sequence_count + 1);
    struct reach *reached = learner->reached.items;
    int count = 1;
    reached[0] = (struct reach){0, 1};
    for (int i = 0; i < count; i++) {
        PLEX_BELOW(set, plex, reached[i].sequence) {
            const int before = count;
            PLEX_SEQUENCES(sequence, plex, set) {
                reached[count] = (struct reach){sequence, reached[i].probability * plan[sequence]};
                count += plan[sequence] > 0;
            }
            if (count == before)
                reached[count++] = (struct reach){plex->first[set], reached[i].probability};
        }
    }
    learner->reached.count = count;
}

/* Sets a side's values from the other side's present strategy, and adds both to their sums. */
static void face(struct learner *learner, int side, double weight)
{
    struct learner_side *self = &learner->sides[side];
    const struct table *table = &learner->duel->sides[1 - side].table;
    find_reached(learner, 1 - side);
    for (int i = 0; i < learner->reached.count; i++) {
        const struct reach reach = learner->reached.items[i];
        const double factor = side ? reach.probability : -reach.probability;
        learner->sides[1 - side].plan_sum[reach.sequence] += weight * reach.probability;
        learner->bias_sum +=
            side ? weight * reach.probability * learner->bias.values[reach.sequence] : 0;
        DUEL_ENTRIES(entry, table, reach.sequence)
            sparse_add(&self->values, table->others[entry],
                       factor * table->layers[FOLLOWER][entry]);
    }
    sparse_add_all(&self->value_sum, &self->values, weight);
    if (side == 0)
        sparse_add_all(&self->values, &learner->bias, 1);
}

void learner_iterate(struct learner *learner)
{
    const double count = (double)++learner->iterations;
    const double weight = learner->predicts ? count * count : count;
    learner->weight_sum += weight;
    for (int turn = 0; turn < 2; turn++) {
        const int side = learner->sides[1].responds ? 1 - turn : turn;
        face(learner, side, weight);
        adapt(&learner->sides[side], learner->predicts);
    }
}

double learner_best(struct learner *learner, int side)
{
    struct learner_side *self = &learner->sides[side];
    sparse_add_all(&self->values, &self->value_sum, 1 / learner->weight_sum);
    if (side == 0)
        sparse_add_all(&self->values, &learner->bias, 1);
    return sparse_take_best(&self->values) - (side ? learner->bias_sum / learner->weight_sum : 0);
}

double *learner_average(const struct learner *learner, int side)
{
    const struct plex *plex = learner->duel->sides[side].plex;
    double *plan = plex_vector(plex);
    for (int sequence = 0; sequence < plex->sequence_count; sequence++)
        plan[sequence] = learner->sides[side].plan_sum[sequence] / learner->weight_sum;
    return plan;
}
