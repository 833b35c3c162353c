/* The cheapest cut of a network, by a maximum flow: Dinic's, and if that is slow a preflow. An
 * agent's arc carries as much as its wage, and an arc that cannot be cut carries any amount. Every
 * cut must stop all of a flow, so the flow so far is a lower bound; once no path has room, the full
 * arcs next to the source meet it. If the network overstates one of their agents, the flow is only
 * a bound. */
#include <assert.h>
#include <string.h>

#include "direct.h"
#include "entente/base/guard.h"
#include "preflow.h"

enum { UNREACHED = -1 };

/* Paths are easier to follow than a preflow, but a long network needs very many phases. */
enum { MOST_ARCS_SEARCHED = 1000000 };

struct max_flow {
    struct direct direct;
    struct arc_network network;
    const int64_t *wages;
    const struct set *in;
    int64_t *room;     /* of each arc */
    bool is_unpacking; /* an arc's room is then the flow on it that is in no path yet */

    /* A phase uses only arcs that lead from one level to the next, and tries each of them once. */
    bool is_in_phase;
    int *levels, *next_arc, *queue;
    int_list path;
    struct set *path_agents;
    long arcs_searched;
    int64_t supply;          /* of the source, in all */
    struct preflow *preflow; /* once that has taken over */
};

static void begin(struct direct *direct, const struct set *in, const struct set *out)
{
    struct max_flow *self = (struct max_flow *)direct;
    self->in = in;
    self->is_in_phase = self->is_unpacking = false;
    direct->bound = self->arcs_searched = 0;
    DISCARD(preflow_free, self->preflow);
    for (int arc = 0; arc < self->network.heads.count; arc += 2) {
        const int agent = arc_agent(&self->network, arc);
        if (agent == ARC_OF_NOBODY || set_has(out, agent))
            self->room[arc] = HITTING_INFINITY;
        else
            self->room[arc] = set_has(in, agent) ? 0 : self->wages[agent];
        self->room[arc + 1] = 0;
    }
}

/* A breadth-first search over the arcs that have room. Returns whether it reaches the sink. */
static bool find_levels(struct max_flow *self)
{
    const struct arc_network *network = &self->network;
    const struct adjacency *arcs = &network->arcs_from;
    memset(self->levels, UNREACHED, network->vertex_count * sizeof(int));
    memcpy(self->next_arc, arcs->first, network->vertex_count * sizeof(int));
    self->arcs_searched += network->heads.count;
    int count = 0;
    self->levels[self->queue[count++] = network->source] = 0;
    for (int next = 0; next < count && self->levels[network->sink] == UNREACHED; next++) {
        const int vertex = self->queue[next];
        for (int i = arcs->first[vertex]; i < arcs->first[vertex + 1]; i++) {
            const int head = network->heads.items[arcs->items[i]];
            if (self->room[arcs->items[i]] > 0 && self->levels[head] == UNREACHED)
                self->levels[self->queue[count++] = head] = self->levels[vertex] + 1;
        }
    }
    return self->levels[network->sink] != UNREACHED;
}

/* A depth-first search through the levels, which leaves a dead end for the rest of the phase. */
static bool find_path(struct max_flow *self)
{
    const struct arc_network *network = &self->network;
    self->path.count = 0;
    for (int vertex = network->source; vertex != network->sink;) {
        if (self->next_arc[vertex] == network->arcs_from.first[vertex + 1]) {
            if (vertex == network->source)
                return false;
            vertex = arc_tail(network, self->path.items[--self->path.count]);
            self->next_arc[vertex]++;
            continue;
        }
        const int arc = network->arcs_from.items[self->next_arc[vertex]];
        const int head = network->heads.items[arc];
        if (self->room[arc] > 0 && self->levels[head] == self->levels[vertex] + 1) {
            LIST_PUSH(self->path, arc);
            vertex = head;
        } else {
            self->next_arc[vertex]++;
        }
    }
    return true;
}

/* Fills the path. Returns false if nothing on it can be cut. */
static bool augment(struct max_flow *self)
{
    int64_t amount = HITTING_INFINITY;
    bool is_forward = true;
    set_clear(self->path_agents);
    for (int i = 0; i < self->path.count; i++) {
        const int arc = self->path.items[i];
        amount = self->room[arc] < amount ? self->room[arc] : amount;
        is_forward &= !arc_is_reverse(arc);
        if (arc_agent(&self->network, arc) != ARC_OF_NOBODY)
            set_add(self->path_agents, arc_agent(&self->network, arc));
    }
    /* All the wages together are far less than this. */
    if (amount > HITTING_INFINITY / 2 - self->direct.bound)
        return false;
    for (int i = 0; i < self->path.count; i++) {
        self->room[self->path.items[i]] -= amount;
        self->room[self->path.items[i] ^ 1] += amount;
    }
    self->direct.bound += amount;
    if (is_forward)
        direct_tell(&self->direct, DIRECT_CORE, self->path_agents,
                    "a path that can take more flow");
    return true;
}

/* Only arcs that lead on to the sink need be cut. Others leave the source's side if they are free.
 */
static void read_cut(struct max_flow *self, struct set *cut)
{
    enum { LEADS_TO_SINK = -2 };
    const struct arc_network *network = &self->network;
    const struct adjacency *arcs = &network->arcs_from;
    set_assign(cut, self->in);
    int count = 0;
    self->levels[self->queue[count++] = network->sink] = LEADS_TO_SINK;
    for (int next = 0; next < count; next++) {
        for (int i = arcs->first[self->queue[next]]; i < arcs->first[self->queue[next] + 1]; i++) {
            const int agent = arc_agent(network, arcs->items[i]);
            const int tail = network->heads.items[arcs->items[i]];
            if (!arc_is_reverse(arcs->items[i]) ||
                (agent != ARC_OF_NOBODY && set_has(self->in, agent)))
                continue;
            if (self->levels[tail] == UNREACHED) {
                self->levels[self->queue[count++] = tail] = LEADS_TO_SINK;
            } else if (self->levels[tail] != LEADS_TO_SINK) {
                assert(agent != ARC_OF_NOBODY);
                set_add(cut, agent);
            }
        }
    }
}

/* Gives a level to what the source reaches short of the vertices that can still send to the sink.
 */
static void find_source_side(struct max_flow *self)
{
    const struct arc_network *network = &self->network;
    const struct adjacency *arcs = &network->arcs_from;
    memset(self->levels, UNREACHED, network->vertex_count * sizeof(int));
    int count = 0;
    self->levels[self->queue[count++] = network->source] = 0;
    for (int next = 0; next < count; next++) {
        for (int i = arcs->first[self->queue[next]]; i < arcs->first[self->queue[next] + 1]; i++) {
            const int arc = arcs->items[i];
            const int head = network->heads.items[arc];
            const int agent = arc_agent(network, arc);
            if (!arc_is_reverse(arc) && (agent == ARC_OF_NOBODY || !set_has(self->in, agent)) &&
                self->levels[head] == UNREACHED && !preflow_reaches_sink(self->preflow, head))
                self->levels[self->queue[count++] = head] = 0;
        }
    }
}

static enum verdict conclude(struct max_flow *self, struct set *winner)
{
    read_cut(self, winner);
    return set_meets(winner, self->network.overstated) ? VERDICT_GAVE_UP : VERDICT_WINS;
}

/* The source has more to give than any cut can stop, so if all of it arrives there is none. */
static enum verdict push(struct max_flow *self, struct set *winner)
{
    if (!self->preflow) {
        self->supply = 1;
        for (int agent = 0; agent < self->in->size; agent++)
            self->supply += self->wages[agent];
        self->preflow = preflow_new(&self->network, self->room, self->supply);
        self->supply += self->direct.bound;
    }
    const bool is_maximal = preflow_step(self->preflow, &self->direct.bound);
    if (self->direct.bound == self->supply)
        return VERDICT_LOSES;
    if (!is_maximal)
        return VERDICT_PENDING;
    find_source_side(self);
    return conclude(self, winner);
}

static enum verdict step(struct direct *direct, struct set *winner)
{
    struct max_flow *self = (struct max_flow *)direct;
    direct->news = DIRECT_NOTHING;
    if (!self->is_in_phase && self->arcs_searched > MOST_ARCS_SEARCHED)
        return push(self, winner);
    if (!self->is_in_phase && !find_levels(self))
        return conclude(self, winner);
    self->is_in_phase = find_path(self);
    return !self->is_in_phase || augment(self) ? VERDICT_PENDING : VERDICT_LOSES;
}

/* Decomposes the flow into paths, by the same search with no way back. */
static int64_t unpack(struct direct *direct)
{
    struct max_flow *self = (struct max_flow *)direct;
    for (int arc = 0; !self->is_unpacking && arc < self->network.heads.count; arc += 2) {
        self->room[arc] = self->room[arc + 1];
        self->room[arc + 1] = 0;
    }
    self->is_unpacking = true;
    while (!self->is_in_phase || !find_path(self)) {
        self->is_in_phase = find_levels(self);
        if (!self->is_in_phase)
            return 0;
    }
    direct->bound = 0;
    augment(self);
    for (int i = 0; i < self->path.count; i++)
        self->room[self->path.items[i] + 1] = 0;
    return direct->bound;
}

static void free_flow(struct direct *direct)
{
    struct max_flow *self = (struct max_flow *)direct;
    preflow_free(self->preflow);
    arc_network_clear(&self->network);
    void *const blocks[] = {self->room,  self->levels,     self->next_arc,
                            self->queue, self->path.items, self->path_agents,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct direct *max_flow_new(struct arc_network network, const struct terms *terms)
{
    static const struct direct_ops ops = {.method = "the cut of a maximum flow",
                                          .begin = begin,
                                          .step = step,
                                          .free = free_flow,
                                          .unpack = unpack};
    struct max_flow *self = memory_new(1, sizeof(*self));
    *self = (struct max_flow){.direct.ops = &ops,
                              .network = network,
                              .wages = terms->wages,
                              .room = memory_new(network.heads.count, sizeof(int64_t)),
                              .levels = memory_new(network.vertex_count, sizeof(int)),
                              .next_arc = memory_new(network.vertex_count, sizeof(int)),
                              .queue = memory_new(network.vertex_count, sizeof(int)),
                              .path_agents = set_new(terms->agent_count)};
    return &self->direct;
}
