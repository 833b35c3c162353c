/* Diagrams as plain tables, and what is computed on those. BuDDy's own counts are inexact. */
#include "entente/dd.h"

#include <bdd.h>

#include "entente/random.h"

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
    for (const size_t size = dd_size(f); flat.mask < 2 * size;)
        flat.mask = 2 * flat.mask + 1;
    flat.seen = memory_new(flat.mask + 1, sizeof(*flat.seen));
    LIST_PUSH(flat.table.nodes, (struct dd_node){end, DD_FALSE, DD_FALSE, DD_FALSE});
    LIST_PUSH(flat.table.nodes, (struct dd_node){end, DD_TRUE, DD_TRUE, DD_TRUE});
    flat.table.root = add_node(&flat, f);
    free(flat.seen);
    return flat.table;
}

void dd_count(mpz_t count, dd f, int first, int end)
{
    const struct dd_table table = dd_flatten(f, end);
    /* Each node counts assignments to all the variables: half of each child's. */
    mpz_t *counts = memory_new(table.nodes.count, sizeof(mpz_t));
    mpz_inits(counts[DD_FALSE], counts[DD_TRUE], NULL);
    mpz_setbit(counts[DD_TRUE], end - first);
    for (int i = DD_TRUE + 1; i < table.nodes.count; i++) {
        mpz_init(counts[i]);
        mpz_add(counts[i], counts[table.nodes.items[i].low], counts[table.nodes.items[i].high]);
        mpz_tdiv_q_2exp(counts[i], counts[i], 1);
    }
    mpz_set(count, counts[table.root]);
    for (int i = 0; i < table.nodes.count; i++)
        mpz_clear(counts[i]);
    free(counts);
    free(table.nodes.items);
}

int64_t dd_cheapest(dd f, const int64_t *weights, struct set *chosen)
{
    if (f == DD_FALSE)
        return -1;
    const struct dd_table table = dd_flatten(f, chosen->size);
    const struct dd_node *nodes = table.nodes.items;
    int64_t *cost = memory_new(table.nodes.count, sizeof(*cost));
    cost[DD_FALSE] = INT64_MAX / 2;
    for (int i = DD_TRUE + 1; i < table.nodes.count; i++) {
        const int64_t with = cost[nodes[i].high] + weights[nodes[i].variable];
        cost[i] = with < cost[nodes[i].low] ? with : cost[nodes[i].low];
    }
    set_clear(chosen);
    for (int at = table.root; at > DD_TRUE;) {
        const bool needed = cost[at] < cost[nodes[at].low];
        if (needed)
            set_add(chosen, nodes[at].variable);
        at = needed ? nodes[at].high : nodes[at].low;
    }
    const int64_t least = cost[table.root];
    free(cost);
    free(table.nodes.items);
    return least;
}
