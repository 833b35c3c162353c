/* A player's treeplex: realisation plans and pure strategies in sequence form. */
#include "entente/tree/treeplex.h"

#include <math.h>
#include <string.h>

struct plex plex_new(int set_count, const int *parents, const int *action_counts)
{
    struct plex plex = {set_count, 1, memory_copy(parents, set_count, sizeof(int)),
                        memory_new(set_count + 1, sizeof(int))};
    for (int set = 0; set < set_count; set++) {
        plex.first[set] = plex.sequence_count;
        plex.sequence_count += action_counts[set];
    }
    plex.first[set_count] = plex.sequence_count;
    plex.owner = memory_new(plex.sequence_count, sizeof(int));
    plex.below = memory_new(plex.sequence_count + 1, sizeof(int));
    plex.owner[0] = -1;
    for (int set = 0; set < set_count; set++) {
        PLEX_SEQUENCES(sequence, &plex, set)
            plex.owner[sequence] = set;
        plex.below[parents[set] + 1]++;
    }
    for (int sequence = 0; sequence < plex.sequence_count; sequence++)
        plex.below[sequence + 1] += plex.below[sequence];
    return plex;
}

void plex_free(struct plex *plex)
{
    free(plex->parent);
    free(plex->first);
    free(plex->owner);
    free(plex->below);
}

double *plex_vector(const struct plex *plex)
{
    return memory_new(plex->sequence_count, sizeof(double));
}

static int greatest(const struct plex *plex, const double *values, int set)
{
    int best = plex->first[set];
    PLEX_SEQUENCES(sequence, plex, set)
        best = values[sequence] > values[best] ? sequence : best;
    return best;
}

double plex_best(const struct plex *plex, double *values, int *choices)
{
    for (int set = plex->set_count - 1; set >= 0; set--) {
        const int best = greatest(plex, values, set);
        values[plex->parent[set]] += values[best];
        if (choices)
            choices[set] = best;
    }
    return values[0];
}

void plex_follow(const struct plex *plex, const int *choices, int_list *pure)
{
    pure->count = 0;
    LIST_PUSH(*pure, 0);
    for (int i = 0; i < pure->count; i++)
        PLEX_BELOW(set, plex, pure->items[i])
            LIST_PUSH(*pure, choices[set]);
}

void plex_plan(const struct plex *plex, const int_list *pure, double *plan)
{
    memset(plan, 0, plex->sequence_count * sizeof(*plan));
    for (int i = 0; i < pure->count; i++)
        plan[pure->items[i]] = 1;
}

double plex_sum(const int_list *pure, const double *values)
{
    double sum = 0;
    for (int i = 0; i < pure->count; i++)
        sum += values[pure->items[i]];
    return sum;
}

void plex_round(const struct plex *plex, const double *plan, int *choices)
{
    for (int set = 0; set < plex->set_count; set++)
        choices[set] = greatest(plex, plan, set);
}

void plex_count(const struct plex *plex, mpz_t count)
{
    mpz_t *ways = memory_new(plex->sequence_count, sizeof(mpz_t));
    for (int sequence = 0; sequence < plex->sequence_count; sequence++)
        mpz_init_set_ui(ways[sequence], 1);
    for (int set = plex->set_count - 1; set >= 0; set--) {
        mpz_set_ui(count, 0);
        PLEX_SEQUENCES(sequence, plex, set) {
            mpz_add(count, count, ways[sequence]);
            mpz_clear(ways[sequence]);
        }
        mpz_mul(ways[plex->parent[set]], ways[plex->parent[set]], count);
    }
    mpz_set(count, ways[0]);
    mpz_clear(ways[0]);
    free(ways);
}

double *plex_log_counts(const struct plex *plex)
{
    double *logs = plex_vector(plex);
    for (int set = plex->set_count - 1; set >= 0; set--) {
        const double most = logs[greatest(plex, logs, set)];
        double sum = 0;
        PLEX_SEQUENCES(sequence, plex, set)
            sum += exp(logs[sequence] - most);
        logs[plex->parent[set]] += most + log(sum);
    }
    return logs;
}
