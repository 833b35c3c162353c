/* Power indices from the diagram of the winners.
 *
 * Let each agent join with probability p. An agent's influence is the chance that it then makes the
 * difference, which one pass up the diagram and one down give for all agents at once. Banzhaf's
 * index is the influence at one half, done here in whole numbers. The Shapley-Shubik index is its
 * integral over p: a polynomial, for which Gauss-Legendre quadrature has no error but rounding. */
#include <math.h>

#include "analysis.h"
#include "entente/base/guard.h"
#include "entente/base/watchdog.h"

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

/* By variable. Chances are scaled by 2^n, so that halving is exact. */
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
    /* Of the two factors 2^n, the count of the others' coalitions keeps 2^(n - 1). */
    for (int variable = 0; variable < nodes[DD_TRUE].variable; variable++)
        mpz_tdiv_q_2exp(swings[variable], swings[variable], agent_count + 1);
    free_numbers(reach, table->nodes.count);
    free_numbers(wins, table->nodes.count);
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

/* The degree of the polynomial is below the number of agents that the diagram tests. Returns false
 * if the watchdog cut in. */
static bool integrate_influence(long double *sums, const struct dd_table *table, int agent_count)
{
    const int degree =
        (agent_count < table->nodes.count ? agent_count : table->nodes.count) / 2 + 1;
    for (int i = 0; i < degree; i++) {
        if (watchdog_poll())
            return false;
        add_influence(sums, table, gauss_sample(i, degree));
    }
    return true;
}

struct swing_count {
    const struct dd_table *table;
    int variables, agent_count;
    mpz_t *swings;
};

static void count_all_swings(void *context)
{
    struct swing_count *self = context;
    self->swings = new_numbers(self->variables);
    count_swings(self->swings, self->table, self->agent_count);
}

bool analyse_power(json_t *result, const struct winning_family *family)
{
    const int variables = family->open->size;
    const int count = set_count(family->open);
    long double *sums = memory_new(variables, sizeof(*sums));
    struct swing_count exact = {
        .table = family->table, .variables = variables, .agent_count = count};
    if (!integrate_influence(sums, family->table, count) ||
        !guard_isolate(count_all_swings, &exact)) {
        free(sums);
        return false;
    }
    mpz_t *swings = exact.swings;
    struct power *powers = memory_new(count, sizeof(*powers));
    for (int variable = 0, next = 0; variable < variables; variable++) {
        if (!set_has(family->open, family->order[variable]))
            continue;
        powers[next].agent = family->order[variable];
        powers[next].shapley = rounded(sums[variable]);
        mpz_init_set(powers[next++].swings, swings[variable]);
    }
    power_report(result, powers, count, family->agents);
    free_numbers(swings, variables);
    free(sums);
    return true;
}

static int most_powerful_first(const void *a, const void *b)
{
    const struct power *first = a;
    const struct power *second = b;
    const int by_swings = mpz_cmp(second->swings, first->swings);
    if (by_swings != 0)
        return by_swings;
    if (first->shapley != second->shapley)
        return first->shapley > second->shapley ? -1 : 1;
    return first->agent - second->agent;
}

double power_ratio(const mpz_t part, const mpz_t whole)
{
    if (mpz_sgn(part) == 0)
        return 0;
    mpq_t ratio;
    mpq_t error;
    mpq_inits(ratio, error, NULL);
    mpq_set_num(ratio, part);
    mpq_set_den(ratio, whole);
    mpq_canonicalize(ratio);
    /* GMP rounds towards zero, which would make a tenth 0.09999999999999999. */
    const double below = mpq_get_d(ratio);
    mpq_set_d(error, below);
    mpq_sub(error, ratio, error);
    const double nearest = below + mpq_get_d(error);
    mpq_clears(ratio, error, NULL);
    return nearest;
}

void power_report(json_t *result, struct power *powers, int count, const struct names *agents)
{
    qsort(powers, count, sizeof(*powers), most_powerful_first);
    mpz_t all_swings;
    mpz_t coalitions_of_others;
    mpz_inits(all_swings, coalitions_of_others, NULL);
    for (int i = 0; i < count; i++)
        mpz_add(all_swings, all_swings, powers[i].swings);
    mpz_setbit(coalitions_of_others, count > 0 ? count - 1 : 0);

    json_t *banzhaf = json_object();
    json_t *shapley = json_object();
    json_t *absolute = json_object();
    json_t *swings = json_object();
    for (int i = 0; i < count; i++) {
        const char *name = names_at(agents, powers[i].agent);
        result_put_number(banzhaf, name, power_ratio(powers[i].swings, all_swings));
        result_put_number(shapley, name, powers[i].shapley);
        result_put_number(absolute, name, power_ratio(powers[i].swings, coalitions_of_others));
        result_put(swings, name, result_count(powers[i].swings));
        mpz_clear(powers[i].swings);
    }
    result_put(result, "banzhaf", banzhaf);
    result_put(result, "shapley", shapley);
    result_put(result, "absolute_banzhaf", absolute);
    result_put(result, "swings", swings);
    mpz_clears(all_swings, coalitions_of_others, NULL);
    free(powers);
}
