/* Goldberg and Tarjan's push-relabel method, highest label first, with gaps and global relabelling.
 *
 * A vertex may hold an excess, which it pushes along arcs that lead one label down. A label is
 * never more than the distance to the sink over arcs with room. So if no vertex has some label,
 * those above it are cut off, and their excess stays where it is. */
#include "preflow.h"

#include <limits.h>

enum { NONE = -1, CUT_OFF = INT_MAX, WORK_PER_STEP = 200000, WORK_PER_RELABEL = 12 };

struct vertex {
    int64_t excess;
    int label, next_arc;
    int previous, next; /* with the same label */
    int next_active;    /* the same, among those with an excess */
};

struct layer {
    int first, first_active;
};

struct preflow {
    const struct arc_network *network;
    int64_t *room;
    struct vertex *vertices;
    struct layer *layers;
    int *queue;
    int highest, highest_active; /* no layer above these has any */
    long work, relabelled_at;
};

static void activate(struct preflow *self, int number)
{
    struct vertex *vertex = &self->vertices[number];
    vertex->next_active = self->layers[vertex->label].first_active;
    self->layers[vertex->label].first_active = number;
    if (vertex->label > self->highest_active)
        self->highest_active = vertex->label;
}

static void join_layer(struct preflow *self, int number, int label)
{
    if (label > self->highest)
        self->layers[++self->highest] = (struct layer){.first = NONE, .first_active = NONE};
    struct vertex *vertex = &self->vertices[number];
    vertex->label = label;
    vertex->next_arc = self->network->arcs_from.first[number];
    vertex->previous = NONE;
    vertex->next = self->layers[label].first;
    if (vertex->next != NONE)
        self->vertices[vertex->next].previous = number;
    self->layers[label].first = number;
}

static void leave_layer(struct preflow *self, const struct vertex *vertex)
{
    if (vertex->previous == NONE)
        self->layers[vertex->label].first = vertex->next;
    else
        self->vertices[vertex->previous].next = vertex->next;
    if (vertex->next != NONE)
        self->vertices[vertex->next].previous = vertex->previous;
}

/* A breadth-first search back from the sink makes every label exact. */
static void relabel_all(struct preflow *self)
{
    const struct arc_network *network = self->network;
    const struct adjacency *arcs = &network->arcs_from;
    for (int number = 0; number < network->vertex_count; number++)
        self->vertices[number].label = CUT_OFF;
    self->highest = self->highest_active = NONE;
    int count = 0;
    join_layer(self, self->queue[count++] = network->sink, 0);
    for (int next = 0; next < count; next++) {
        const int number = self->queue[next];
        for (int i = arcs->first[number]; i < arcs->first[number + 1]; i++) {
            const int tail = network->heads.items[arcs->items[i]];
            if (self->room[arcs->items[i] ^ 1] == 0 || self->vertices[tail].label != CUT_OFF)
                continue;
            join_layer(self, self->queue[count++] = tail, self->vertices[number].label + 1);
            if (self->vertices[tail].excess > 0)
                activate(self, tail);
        }
    }
    self->relabelled_at = self->work;
}

static void relabel(struct preflow *self, int number)
{
    const struct adjacency *arcs = &self->network->arcs_from;
    struct vertex *vertex = &self->vertices[number];
    const int label = vertex->label;
    leave_layer(self, vertex);
    vertex->label = CUT_OFF;
    if (self->layers[label].first == NONE) {
        for (; self->highest >= label; self->highest--)
            for (int at = self->layers[self->highest].first; at != NONE;
                 at = self->vertices[at].next)
                self->vertices[at].label = CUT_OFF;
        self->highest_active = self->highest;
        return;
    }
    int least = CUT_OFF;
    for (int i = arcs->first[number]; i < arcs->first[number + 1]; i++) {
        const int next = self->vertices[self->network->heads.items[arcs->items[i]]].label;
        least = self->room[arcs->items[i]] > 0 && next < least ? next : least;
    }
    self->work += WORK_PER_RELABEL + arcs->first[number + 1] - arcs->first[number];
    if (least == CUT_OFF)
        return;
    join_layer(self, number, least + 1);
    activate(self, number);
}

static void discharge(struct preflow *self, int number)
{
    const struct arc_network *network = self->network;
    struct vertex *vertex = &self->vertices[number];
    for (; vertex->next_arc < network->arcs_from.first[number + 1]; vertex->next_arc++) {
        const int arc = network->arcs_from.items[vertex->next_arc];
        const int head = network->heads.items[arc];
        if (self->room[arc] == 0 || self->vertices[head].label != vertex->label - 1)
            continue;
        const int64_t amount = self->room[arc] < vertex->excess ? self->room[arc] : vertex->excess;
        if (self->vertices[head].excess == 0 && head != network->sink)
            activate(self, head);
        self->room[arc] -= amount;
        self->room[arc ^ 1] += amount;
        self->vertices[head].excess += amount;
        vertex->excess -= amount;
        if (vertex->excess == 0)
            return;
    }
    relabel(self, number);
}

bool preflow_step(struct preflow *self, int64_t *arrived)
{
    const struct arc_network *network = self->network;
    if (self->work - self->relabelled_at > 2L * (network->vertex_count + network->heads.count))
        relabel_all(self);
    for (int turns = 0; turns < WORK_PER_STEP / WORK_PER_RELABEL && self->highest_active > 0;
         turns++) {
        struct layer *layer = &self->layers[self->highest_active];
        const int number = layer->first_active;
        if (number == NONE) {
            self->highest_active--;
            continue;
        }
        layer->first_active = self->vertices[number].next_active;
        discharge(self, number);
    }
    *arrived += self->vertices[network->sink].excess;
    self->vertices[network->sink].excess = 0;
    if (self->highest_active > 0)
        return false;
    relabel_all(self);
    return true;
}

bool preflow_reaches_sink(const struct preflow *self, int vertex)
{
    return self->vertices[vertex].label != CUT_OFF;
}

struct preflow *preflow_new(const struct arc_network *network, int64_t *room, int64_t supply)
{
    struct preflow *self = memory_new(1, sizeof(*self));
    *self = (struct preflow){.network = network,
                             .vertices = memory_new(network->vertex_count, sizeof(struct vertex)),
                             .layers = memory_new(network->vertex_count + 1, sizeof(struct layer)),
                             .queue = memory_new(network->vertex_count, sizeof(int))};
    self->room = room;
    self->vertices[network->source].excess = supply;
    relabel_all(self);
    return self;
}

void preflow_free(struct preflow *self)
{
    if (!self)
        return;
    free(self->vertices);
    free(self->layers);
    free(self->queue);
    free(self);
}
