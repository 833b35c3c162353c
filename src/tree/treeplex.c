/* The strategy space of the sequence form (von Stengel 1996). Sets are in topological order, so
 * best responses and counts are each one pass of backward induction over an array. */
#include "entente/tree/treeplex.h"

#include <assert.h>
#include <math.h>
#include <string.h>

struct treeplex treeplex_new(int set_count, const int *parents, const int *action_counts)
{
    struct treeplex treeplex = {.set_count = set_count,
                                .sequence_count = 1,
                                .parent = memory_copy(parents, set_count, sizeof(int)),
                                .first = memory_new(set_count + 1, sizeof(int))};
    for (int set = 0; set < set_count; set++) {
        assert(parents[set] < treeplex.sequence_count &&
               (set == 0 || parents[set - 1] <= parents[set]));
        treeplex.first[set] = treeplex.sequence_count;
        treeplex.sequence_count += action_counts[set];
    }
    treeplex.first[set_count] = treeplex.sequence_count;
    treeplex.owner = memory_new(treeplex.sequence_count, sizeof(int));
    treeplex.below = memory_new(treeplex.sequence_count + 1, sizeof(int));
    treeplex.owner[0] = -1;
    for (int set = 0; set < set_count; set++) {
        TREEPLEX_SEQUENCES(sequence, &treeplex, set)
            treeplex.owner[sequence] = set;
        treeplex.below[parents[set] + 1]++;
    }
    for (int sequence = 0; sequence < treeplex.sequence_count; sequence++)
        treeplex.below[sequence + 1] += treeplex.below[sequence];
    return treeplex;
}

void treeplex_free(struct treeplex *treeplex)
{
    free(treeplex->parent);
    free(treeplex->first);
    free(treeplex->owner);
    free(treeplex->below);
}

double *treeplex_vector(const struct treeplex *treeplex)
{
    return memory_new(treeplex->sequence_count, sizeof(double));
}

static int greatest(const struct treeplex *treeplex, const double *values, int set)
{
    int best = treeplex->first[set];
    TREEPLEX_SEQUENCES(sequence, treeplex, set)
        best = values[sequence] > values[best] ? sequence : best;
    return best;
}

double treeplex_best(const struct treeplex *treeplex, double *values, int *choices)
{
    for (int set = treeplex->set_count - 1; set >= 0; set--) {
        const int best = greatest(treeplex, values, set);
        values[treeplex->parent[set]] += values[best];
        if (choices)
            choices[set] = best;
    }
    return values[0];
}

void treeplex_follow(const struct treeplex *treeplex, const int *choices, int_list *pure)
{
    pure->count = 0;
    LIST_PUSH(*pure, 0);
    for (int i = 0; i < pure->count; i++)
        TREEPLEX_BELOW(set, treeplex, pure->items[i])
            LIST_PUSH(*pure, choices[set]);
}

void treeplex_plan(const struct treeplex *treeplex, const int_list *pure, double *plan)
{
    memset(plan, 0, treeplex->sequence_count * sizeof(*plan));
    for (int i = 0; i < pure->count; i++)
        plan[pure->items[i]] = 1;
}

double treeplex_sum(const int_list *pure, const double *values)
{
    double sum = 0;
    for (int i = 0; i < pure->count; i++)
        sum += values[pure->items[i]];
    return sum;
}

void treeplex_round(const struct treeplex *treeplex, const double *plan, int *choices)
{
    for (int set = 0; set < treeplex->set_count; set++)
        choices[set] = greatest(treeplex, plan, set);
}

/* The ways to go on add up over a set's actions, and multiply over the sets below a sequence. */
void treeplex_count(const struct treeplex *treeplex, mpz_t count)
{
    mpz_t *ways = memory_new(treeplex->sequence_count, sizeof(mpz_t));
    for (int sequence = 0; sequence < treeplex->sequence_count; sequence++)
        mpz_init_set_ui(ways[sequence], 1);
    for (int set = treeplex->set_count - 1; set >= 0; set--) {
        mpz_set_ui(count, 0);
        TREEPLEX_SEQUENCES(sequence, treeplex, set) {
            mpz_add(count, count, ways[sequence]);
            mpz_clear(ways[sequence]);
        }
        mpz_mul(ways[treeplex->parent[set]], ways[treeplex->parent[set]], count);
    }
    mpz_set(count, ways[0]);
    mpz_clear(ways[0]);
    free(ways);
}

/* The same in logarithms. The largest term is factored out of each sum, which would else
 * overflow. */
double *treeplex_log_counts(const struct treeplex *treeplex)
{
    double *logs = treeplex_vector(treeplex);
    for (int set = treeplex->set_count - 1; set >= 0; set--) {
        const double most = logs[greatest(treeplex, logs, set)];
        double sum = 0;
        TREEPLEX_SEQUENCES(sequence, treeplex, set)
            sum += exp(logs[sequence] - most);
        logs[treeplex->parent[set]] += most + log(sum);
    }
    return logs;
}
