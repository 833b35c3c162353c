/* The cheapest winner of a network, by Dijkstra's algorithm. A step settles the vertices at one
 * distance, which is then a lower bound. */
#include "direct.h"
#include "entente/base/heap.h"

struct shortest_path {
    struct direct direct;
    struct arc_network network;
    const int64_t *wages;
    const struct set *in, *out;
    int64_t *distances;
    int *arrivals; /* the last arc of the best path to each vertex */
    heap queue;
};

static void begin(struct direct *direct, const struct set *in, const struct set *out)
{
    struct shortest_path *self = (struct shortest_path *)direct;
    self->in = in;
    self->out = out;
    for (int vertex = 0; vertex < self->network.vertex_count; vertex++)
        self->distances[vertex] = HITTING_INFINITY;
    direct->bound = self->distances[self->network.source] = 0;
    self->queue.count = 0;
    heap_push(&self->queue, (struct heap_entry){.item = self->network.source});
}

static void relax_arcs(struct shortest_path *self, int vertex)
{
    const struct arc_network *network = &self->network;
    for (int i = network->arcs_from.first[vertex]; i < network->arcs_from.first[vertex + 1]; i++) {
        const int arc = network->arcs_from.items[i];
        const int agent = arc_agent(network, arc);
        if (arc_is_reverse(arc) || (agent != ARC_OF_NOBODY && set_has(self->out, agent)))
            continue;
        const bool is_free = agent == ARC_OF_NOBODY || set_has(self->in, agent);
        const int64_t distance = self->distances[vertex] + (is_free ? 0 : self->wages[agent]);
        const int head = network->heads.items[arc];
        if (distance >= self->distances[head])
            continue;
        self->distances[head] = distance;
        self->arrivals[head] = arc;
        heap_push(&self->queue, (struct heap_entry){.key = distance, .item = head});
    }
}

static void read_path(const struct shortest_path *self, struct set *winner)
{
    const struct arc_network *network = &self->network;
    set_assign(winner, self->in);
    for (int at = network->sink; at != network->source; at = arc_tail(network, self->arrivals[at]))
        if (arc_agent(network, self->arrivals[at]) != ARC_OF_NOBODY)
            set_add(winner, arc_agent(network, self->arrivals[at]));
}

static enum verdict step(struct direct *direct, struct set *winner)
{
    struct shortest_path *self = (struct shortest_path *)direct;
    while (self->queue.count > 0 && self->queue.items[0].key == direct->bound) {
        const struct heap_entry nearest = heap_pop(&self->queue);
        if (nearest.item == self->network.sink) {
            read_path(self, winner);
            return VERDICT_WINS;
        }
        if (nearest.key == self->distances[nearest.item])
            relax_arcs(self, nearest.item);
    }
    if (self->queue.count == 0)
        return VERDICT_LOSES;
    direct->bound = self->queue.items[0].key;
    return VERDICT_PENDING;
}

static void free_search(struct direct *direct)
{
    struct shortest_path *self = (struct shortest_path *)direct;
    arc_network_clear(&self->network);
    free(self->distances);
    free(self->arrivals);
    free(self->queue.items);
    free(self);
}

struct direct *shortest_path_new(struct arc_network network, const struct terms *terms)
{
    static const struct direct_ops ops = {
        .method = "a shortest path", .begin = begin, .step = step, .free = free_search};
    struct shortest_path *self = memory_new(1, sizeof(*self));
    *self = (struct shortest_path){.direct.ops = &ops,
                                   .network = network,
                                   .wages = terms->wages,
                                   .distances = memory_new(network.vertex_count, sizeof(int64_t)),
                                   .arrivals = memory_new(network.vertex_count, sizeof(int))};
    return &self->direct;
}
