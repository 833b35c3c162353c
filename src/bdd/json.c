/* Diagrams in files. */
#include "entente/bdd.h"

enum { NUMBERS_PER_NODE = 3 };

json_t *dd_to_json(dd f)
{
    const struct dd_table table = dd_flatten(f, 0);
    json_t *list = json_pack("[i]", table.root);
    for (int i = DD_TRUE + 1; i < table.nodes.count; i++) {
        json_array_append_new(list, json_integer(table.nodes.items[i].variable));
        json_array_append_new(list, json_integer(table.nodes.items[i].low));
        json_array_append_new(list, json_integer(table.nodes.items[i].high));
    }
    free(table.nodes.items);
    return list;
}

struct building {
    const json_t *list;
    int first, end;
    dd *nodes, *slot;
    long count;
    bool valid;
};

static void build(void *context)
{
    struct building *building = context;
    building->nodes[DD_TRUE] = DD_TRUE;
    for (long i = DD_TRUE + 1, at = 1; i < building->count; i++, at += NUMBERS_PER_NODE) {
        const long variable = result_index(json_array_get(building->list, at));
        const long low = result_index(json_array_get(building->list, at + 1));
        const long high = result_index(json_array_get(building->list, at + 2));
        if (variable < building->first || variable >= building->end || low < 0 || low >= i ||
            high < 0 || high >= i)
            return;
        building->nodes[i] =
            dd_choose(dd_literal((int)variable, true), building->nodes[high], building->nodes[low]);
    }
    const long root = result_index(json_array_get(building->list, 0));
    building->valid = root >= 0 && root < building->count;
    if (building->valid)
        dd_store(building->slot, building->nodes[root]);
}

bool dd_from_json(dd *slot, const json_t *list, int first, int end)
{
    if (json_array_size(list) % NUMBERS_PER_NODE != 1)
        return false;
    const long count = (long)json_array_size(list) / NUMBERS_PER_NODE + 2;
    struct building building = {.list = list,
                                .first = first,
                                .end = end,
                                .nodes = memory_new(count, sizeof(dd)),
                                .slot = NULL,
                                .count = count};
    building.slot = slot;
    dd_guard(build, &building);
    free(building.nodes);
    return building.valid;
}
