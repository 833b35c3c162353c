/* Strongly connected components by Tarjan's algorithm (1972), without recursion. A node's number is
 * its place on the stack, which orders the nodes that are on it as their discovery does. */
#include "entente/base/components.h"

#include "entente/base/memory.h"

struct visit {
    int node, edge, lowest;
};

struct search {
    int *numbers, *components; /* a node's place on the stack, from 1; and its component, from 1 */
    int_list stack;
    LIST(struct visit) path;
    int component_count;
};

static void enter(struct search *search, int node, int edge)
{
    LIST_PUSH(search->stack, node);
    search->numbers[node] = search->stack.count;
    LIST_PUSH(search->path, (struct visit){node, edge, search->stack.count});
}

static void leave(struct search *search)
{
    const struct visit visit = search->path.items[--search->path.count];
    if (visit.lowest < search->numbers[visit.node]) {
        struct visit *parent = &search->path.items[search->path.count - 1];
        parent->lowest = visit.lowest < parent->lowest ? visit.lowest : parent->lowest;
        return;
    }
    search->component_count++;
    while (search->stack.count >= visit.lowest)
        search->components[search->stack.items[--search->stack.count]] = search->component_count;
}

int *components_find(int count, const int *first, const int *targets)
{
    struct search search = {.numbers = memory_new(count, sizeof(int)),
                            .components = memory_new(count, sizeof(int))};
    for (int root = 0; root < count; root++) {
        if (!search.numbers[root])
            enter(&search, root, first[root]);
        while (search.path.count > 0) {
            struct visit *visit = &search.path.items[search.path.count - 1];
            if (visit->edge == first[visit->node + 1]) {
                leave(&search);
                continue;
            }
            const int target = targets[visit->edge++];
            if (target < 0)
                continue;
            if (!search.numbers[target])
                enter(&search, target, first[target]);
            else if (!search.components[target] && search.numbers[target] < visit->lowest)
                visit->lowest = search.numbers[target];
        }
    }
    for (int node = 0; node < count; node++)
        search.components[node]--;
    free(search.numbers);
    free(search.stack.items);
    free(search.path.items);
    return search.components;
}
