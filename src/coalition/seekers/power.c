/* Power indices from the diagram of the winners.
 *
 * Let each agent join with probability p. An agent's influence is the chance that it then makes the
 * difference, which one pass up the diagram and one down give for all agents at once. Banzhaf's
 * index is the influence at one half, done here in whole numbers. The Shapley-Shubik index is its
 * integral over p: a polynomial, for which Gauss-Legendre quadrature has no error but rounding. */
#include <math.h>

#include "analysis.h"

/* Rounding errors lie beyond these digits, and would make equal agents differ. */
static double rounded(long double index)
{
    return (double)(roundl(index * 1e13L) / 1e13L) + 0.0;
}

static mpz_t *new_numbers(int count)
{
    mpz_t *numbers = memory_new(count, sizeof(mpz_t));
    for (int i = 0; i < count; i++)
        mpz_init(numbers[i]);
    return numbers;
}

static void free_numbers(mpz_t *numbers, int count)
{
    for (int i = 0; i < count; i++)
        mpz_clear(numbers[i]);
    free(numbers);
}

/* Chances are scaled by 2^n, so that halving is exact. */
static void count_swings(mpz_t *swings, const struct dd_table *table, int agent_count)
{
    const struct dd_node *nodes = table->nodes.items;
    mpz_t *wins = new_numbers(table->nodes.count);
    mpz_t *reach = new_numbers(table->nodes.count);
    mpz_setbit(wins[DD_TRUE], agent_count);
    mpz_setbit(reach[table->root], agent_count);
    for (int i = DD_TRUE + 1; i < table->nodes.count; i++) {
        mpz_add(wins[i], wins[nodes[i].low], wins[nodes[i].high]);
        mpz_tdiv_q_2exp(wins[i], wins[i], 1);
    }
    for (int i = table->nodes.count - 1; i > DD_TRUE; i--) {
        mpz_addmul(swings[nodes[i].variable], reach[i], wins[nodes[i].high]);
        mpz_submul(swings[nodes[i].variable], reach[i], wins[nodes[i].low]);
        mpz_tdiv_q_2exp(reach[i], reach[i], 1);
        mpz_add(reach[nodes[i].low], reach[nodes[i].low], reach[i]);
        mpz_add(reach[nodes[i].high], reach[nodes[i].high], reach[i]);
    }
    free_numbers(reach, table->nodes.count);
    free_numbers(wins, table->nodes.count);
}

static json_t *banzhaf(const struct dd_table *table, const struct names *agents)
{
    const int count = names_count(agents);
    mpz_t *swings = new_numbers(count);
    count_swings(swings, table, count);
    mpq_t share;
    mpq_init(share);
    mpz_set_ui(mpq_denref(share), table->root <= DD_TRUE);
    for (int agent = 0; agent < count; agent++)
        mpz_add(mpq_denref(share), mpq_denref(share), swings[agent]);
    json_t *indices = json_object();
    for (int agent = 0; agent < count; agent++) {
        mpz_set(mpq_numref(share), swings[agent]);
        result_put_number(indices, names_at(agents, agent), mpq_get_d(share));
    }
    mpq_clear(share);
    free_numbers(swings, count);
    return indices;
}

struct sample {
    long double point, weight;
};

/* A root of the Legendre polynomial of some degree, by Newton's method, moved to between 0 and 1.
 */
static struct sample gauss_sample(int index, int degree)
{
    long double x = cosl(M_PIl * (index + 0.75L) / (degree + 0.5L));
    long double slope = 1;
    for (int round = 0; round < 8; round++) {
        long double value = 1;
        long double before = 0;
        for (int k = 1; k <= degree; k++) {
            const long double next = ((2 * k - 1) * x * value - (k - 1) * before) / k;
            before = value;
            value = next;
        }
        slope = degree * (x * value - before) / (x * x - 1);
        x -= value / slope;
    }
    return (struct sample){(1 + x) / 2, 1 / ((1 - x * x) * slope * slope)};
}

static void add_influence(long double *indices, const struct dd_table *table, struct sample sample)
{
    const struct dd_node *nodes = table->nodes.items;
    const long double p = sample.point;
    long double *wins = memory_new(table->nodes.count, sizeof(*wins));
    long double *reach = memory_new(table->nodes.count, sizeof(*reach));
    wins[DD_TRUE] = 1;
    reach[table->root] = sample.weight;
    for (int i = DD_TRUE + 1; i < table->nodes.count; i++)
        wins[i] = p * wins[nodes[i].high] + (1 - p) * wins[nodes[i].low];
    for (int i = table->nodes.count - 1; i > DD_TRUE; i--) {
        indices[nodes[i].variable] += reach[i] * (wins[nodes[i].high] - wins[nodes[i].low]);
        reach[nodes[i].high] += p * reach[i];
        reach[nodes[i].low] += (1 - p) * reach[i];
    }
    free(reach);
    free(wins);
}

static json_t *shapley(const struct dd_table *table, const struct names *agents)
{
    const int count = names_count(agents);
    const int degree = (count < table->nodes.count ? count : table->nodes.count) / 2 + 1;
    long double *sums = memory_new(count, sizeof(*sums));
    for (int i = 0; i < degree; i++)
        add_influence(sums, table, gauss_sample(i, degree));
    json_t *indices = json_object();
    for (int agent = 0; agent < count; agent++)
        result_put_number(indices, names_at(agents, agent), rounded(sums[agent]));
    free(sums);
    return indices;
}

void analyse_power(json_t *result, dd winning, const struct names *agents)
{
    const struct dd_table table = dd_flatten(winning, names_count(agents));
    result_put(result, "banzhaf", banzhaf(&table, agents));
    result_put(result, "shapley", shapley(&table, agents));
    free(table.nodes.items);
}
