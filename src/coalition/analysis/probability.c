/* Probability and Birnbaum's importance on a decision diagram, by one pass up and one down.
 *
 * A variable's measure is the sum, over its nodes, of the chance of reaching the node times the
 * difference that its branches make. That subtraction is the only place where digits can be lost.
 * Where too many would be, the two branches are followed down together until they are far apart.
 * For a monotone function all the terms are then positive, so any measure keeps its precision. */
#include "probability.h"

#include <assert.h>
#include <math.h>

#include "entente/base/exact.h"
#include "entente/base/map.h"
#include "entente/base/watchdog.h"

/* A difference may be so many times smaller than its terms, which leaves 48 of 64 bits. */
enum { MOST_CANCELLATION = 1 << 16, PAIRS_BETWEEN_POLLS = 1 << 12 };

struct chance chance_of(double odds)
{
    int64_t digits = 0;
    const int places = exact_places(odds, &digits);
    if (places < 0)
        return (struct chance){.yes = odds, .no = 1.0L - odds};
    long double whole = 1;
    for (int i = 0; i < places; i++)
        whole *= 10;
    return (struct chance){.yes = digits / whole, .no = (whole - digits) / whole};
}

static struct chance *new_values(const struct dd_table *table, const struct chance *chances)
{
    struct chance *values = memory_new(table->nodes.count, sizeof(*values));
    values[DD_FALSE].no = values[DD_TRUE].yes = 1;
    for (int i = DD_TRUE + 1; i < table->nodes.count; i++) {
        const struct dd_node *node = &table->nodes.items[i];
        const struct chance own = chances[node->variable];
        values[i].yes = own.yes * values[node->high].yes + own.no * values[node->low].yes;
        values[i].no = own.yes * values[node->high].no + own.no * values[node->low].no;
    }
    return values;
}

struct chance diagram_probability(const struct dd_table *table, const struct chance *chances)
{
    struct chance *values = new_values(table, chances);
    const struct chance whole = values[table->root];
    free(values);
    return whole;
}

/* A difference, and the size of the terms that it came from. */
struct difference {
    long double value, terms;
};

static struct difference subtract(struct chance left, struct chance right)
{
    if (left.yes + right.yes < left.no + right.no)
        return (struct difference){.value = left.yes - right.yes, .terms = left.yes + right.yes};
    return (struct difference){.value = right.no - left.no, .terms = left.no + right.no};
}

static bool is_precise(struct difference difference)
{
    return fabsl(difference.value) * MOST_CANCELLATION >= difference.terms;
}

struct descent {
    const struct dd_node *nodes;
    const struct chance *chances, *values;
    struct map places; /* of each pair of nodes among the known differences */
    LIST(long double) known;
    bool is_stopped;
};

static long double descend(struct descent *self, int left, int right)
{
    if (left == right || self->is_stopped)
        return 0;
    const struct difference plain = subtract(self->values[left], self->values[right]);
    if (is_precise(plain))
        return plain.value;
    const int place = map_find(&self->places, map_pair(left, right));
    assert(place < self->known.count);
    if (place >= 0)
        return self->known.items[place];

    const struct dd_node *first = &self->nodes[left];
    const struct dd_node *second = &self->nodes[right];
    const bool splits_left = first->variable <= second->variable;
    const bool splits_right = second->variable <= first->variable;
    const struct chance own = self->chances[splits_left ? first->variable : second->variable];
    long double value = 0;
    if (own.yes > 0)
        value += own.yes * descend(self, splits_left ? first->high : left,
                                   splits_right ? second->high : right);
    if (own.no > 0)
        value += own.no *
                 descend(self, splits_left ? first->low : left, splits_right ? second->low : right);
    map_intern(&self->places, map_pair(left, right), self->known.count);
    LIST_PUSH(self->known, value);
    if (self->known.count % PAIRS_BETWEEN_POLLS == 0 && watchdog_poll())
        self->is_stopped = true;
    return value;
}

bool diagram_birnbaum(const struct dd_table *table, const struct chance *chances,
                      long double *measures)
{
    const struct dd_node *nodes = table->nodes.items;
    const int variables = nodes[DD_TRUE].variable;
    struct chance *values = new_values(table, chances);
    long double *reach = memory_new(table->nodes.count, sizeof(*reach));
    struct difference *sums = memory_new(variables, sizeof(*sums));
    reach[table->root] = 1;
    for (int i = table->nodes.count - 1; i > DD_TRUE; i--) {
        const struct dd_node *node = &nodes[i];
        const struct difference own = subtract(values[node->high], values[node->low]);
        sums[node->variable].value += reach[i] * own.value;
        sums[node->variable].terms += reach[i] * own.terms;
        reach[node->high] += reach[i] * chances[node->variable].yes;
        reach[node->low] += reach[i] * chances[node->variable].no;
    }

    for (int variable = 0; variable < variables; variable++)
        measures[variable] = is_precise(sums[variable]) ? sums[variable].value : 0;
    struct descent descent = {.nodes = nodes, .chances = chances, .values = values};
    LIST_RESERVE(descent.known, 1);
    for (int i = DD_TRUE + 1; i < table->nodes.count; i++)
        if (reach[i] > 0 && !is_precise(sums[nodes[i].variable]))
            measures[nodes[i].variable] +=
                reach[i] * descend(&descent, nodes[i].high, nodes[i].low);
    map_free(&descent.places);
    free(descent.known.items);
    free(sums);
    free(reach);
    free(values);
    return !descent.is_stopped;
}
