/* Diagrams as plain tables, and what is computed on those. BuDDy's own counts are inexact. */
#include "entente/bdd.h"

#include <bdd.h>

#include "entente/base/guard.h"
#include "entente/base/random.h"

struct flattening {
    struct dd_table table;
    struct {
        dd node;
        int index;
    } * seen;
    size_t mask;
};

static int add_node(struct flattening *flat, dd f)
{
    if (f <= DD_TRUE)
        return f;
    guard_check();
    size_t slot = random_mix(f) & flat->mask;
    while (flat->seen[slot].node && flat->seen[slot].node != f)
        slot = (slot + 1) & flat->mask;
    if (!flat->seen[slot].node) {
        flat->seen[slot].node = f;
        const int low = add_node(flat, bdd_low(f));
        const int high = add_node(flat, bdd_high(f));
        flat->seen[slot].index = flat->table.nodes.count;
        LIST_PUSH(flat->table.nodes, (struct dd_node){bdd_var(f), low, high, f});
    }
    return flat->seen[slot].index;
}

struct dd_table dd_flatten(dd f, int end)
{
    struct flattening flat = {.mask = 1};
    const int size = dd_size(f);
    while (flat.mask < 2 * (size_t)size)
        flat.mask = 2 * flat.mask + 1;
    flat.seen = memory_new(flat.mask + 1, sizeof(*flat.seen));
    guard_hold(free, flat.seen);
    LIST_RESERVE(flat.table.nodes, size + 2);
    guard_hold(free, flat.table.nodes.items);
    LIST_PUSH(flat.table.nodes, (struct dd_node){end, DD_FALSE, DD_FALSE, DD_FALSE});
    LIST_PUSH(flat.table.nodes, (struct dd_node){end, DD_TRUE, DD_TRUE, DD_TRUE});
    flat.table.root = add_node(&flat, f);
    guard_let_go(flat.table.nodes.items);
    guard_let_go(flat.seen);
    free(flat.seen);
    return flat.table;
}

/* Each node counts assignments to all the variables: half of each child's. */
void dd_table_count(mpz_t count, const struct dd_table *table, int variables)
{
    const size_t width = (variables + 1) / GMP_NUMB_BITS + 1;
    mp_limb_t *counts = memory_new(table->nodes.count, width * sizeof(mp_limb_t));
    guard_hold(free, counts);
    counts[DD_TRUE * width + variables / GMP_NUMB_BITS] = (mp_limb_t)1 << variables % GMP_NUMB_BITS;
    for (int i = DD_TRUE + 1; i < table->nodes.count; i++) {
        guard_check();
        const struct dd_node *node = &table->nodes.items[i];
        mp_limb_t *sum = counts + i * width;
        mpn_add_n(sum, counts + node->low * width, counts + node->high * width, width);
        mpn_rshift(sum, sum, width, 1);
    }
    mpz_import(count, width, -1, sizeof(mp_limb_t), 0, 0, counts + table->root * width);
    guard_let_go(counts);
    free(counts);
}

void dd_count(mpz_t count, dd f, int first, int end)
{
    const struct dd_table table = dd_flatten(f, end);
    dd_table_count(count, &table, end - first);
    free(table.nodes.items);
}

int64_t dd_table_cheapest(const struct dd_table *table, const int64_t *weights, struct set *chosen)
{
    if (table->root == DD_FALSE)
        return -1;
    const struct dd_node *nodes = table->nodes.items;
    int64_t *cost = memory_new(table->nodes.count, sizeof(*cost));
    cost[DD_FALSE] = INT64_MAX / 2;
    for (int i = DD_TRUE + 1; i < table->nodes.count; i++) {
        const int64_t with = cost[nodes[i].high] + weights[nodes[i].variable];
        cost[i] = with < cost[nodes[i].low] ? with : cost[nodes[i].low];
    }
    set_clear(chosen);
    for (int at = table->root; at > DD_TRUE;) {
        const bool needed = cost[at] < cost[nodes[at].low];
        if (needed)
            set_add(chosen, nodes[at].variable);
        at = needed ? nodes[at].high : nodes[at].low;
    }
    const int64_t least = cost[table->root];
    free(cost);
    return least;
}
