/* The union of the minimal solutions that have one variable, for Fussell and Vesely's measure.
 *
 * A set contains the rest of such a solution just if it has a subset that the variable turns from
 * false to true. So the union is the upward closure of where the variable is critical, and no
 * solution need be listed. Its diagram can be far larger than that of the function. */
#include "entente/base/map.h"
#include "entente/base/watchdog.h"
#include "probability.h"

enum { EFFORT_PER_NODE = 100 };

/* A guard may be left at any moment, so its memory is held here. */
struct closure {
    const struct dd_table *table;
    int variable;
    dd *slot;
    dd *of_nodes;
    struct map of_pairs;
};

/* A variable that is true may also be left out of the subset. */
static dd close_over(int variable, dd with, dd without)
{
    watchdog_count(EFFORT_PER_NODE);
    if (with == without || with == DD_FALSE)
        return without;
    return dd_choose(dd_literal(variable, true), dd_or(with, without), without);
}

/* The closure of where one node is true and another, which implies it, is not. */
static dd close_gap(struct closure *self, int upper, int lower)
{
    const struct dd_node *first = &self->table->nodes.items[upper];
    const struct dd_node *second = &self->table->nodes.items[lower];
    if (upper == lower)
        return DD_FALSE;
    if (upper == DD_TRUE || lower == DD_FALSE)
        return first->diagram;
    const int known = map_find(&self->of_pairs, map_pair(upper, lower));
    if (known >= 0)
        return known;
    const bool splits_upper = first->variable <= second->variable;
    const bool splits_lower = second->variable <= first->variable;
    const dd without =
        close_gap(self, splits_upper ? first->low : upper, splits_lower ? second->low : lower);
    /* Unless the upper function gains by this variable, a subset with it adds nothing. */
    const dd with =
        splits_upper ? close_gap(self, first->high, splits_lower ? second->high : lower) : DD_FALSE;
    return map_intern(&self->of_pairs, map_pair(upper, lower),
                      close_over(first->variable, with, without));
}

static void close_all(void *context)
{
    struct closure *self = context;
    for (int i = DD_TRUE + 1; i < self->table->nodes.count; i++) {
        const struct dd_node *node = &self->table->nodes.items[i];
        if (node->variable == self->variable)
            self->of_nodes[i] = close_gap(self, node->high, node->low);
        else if (node->variable < self->variable)
            self->of_nodes[i] =
                close_over(node->variable, self->of_nodes[node->high], self->of_nodes[node->low]);
    }
    dd_store(self->slot, self->of_nodes[self->table->root]);
}

bool diagram_partners(dd *slot, const struct dd_table *table, int variable)
{
    struct closure self = {.table = table,
                           .variable = variable,
                           .of_nodes = memory_new(table->nodes.count, sizeof(dd))};
    self.slot = slot;
    watchdog_count(table->nodes.count);
    const bool finished = dd_guard(close_all, &self);
    map_free(&self.of_pairs);
    free(self.of_nodes);
    return finished;
}
