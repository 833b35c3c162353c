/* A case *arrives* at a node if winning that is all that it has left to do. Any other that must win
 * the node, and has spent as much on nodes that cannot lie beyond it, is no better. The winner that
 * it is given up for may be dismissed in its turn, but only at a lower node or a lower price. */
#include "dominance.h"

#include <assert.h>

struct arrival {
    int height; /* of the node: the longest way to a sink */
    int by;     /* the case */
    int64_t price;
};

struct dominance {
    const struct and_or *graph;
    const int64_t *wages;
    struct arrival *arrivals;
};

struct dominance *dominance_new(const struct and_or *graph, const int64_t *wages)
{
    assert(!graph->has_cycles);
    struct dominance *self = memory_new(1, sizeof(*self));
    *self = (struct dominance){.graph = graph,
                               .wages = wages,
                               .arrivals = memory_new(graph->count, sizeof(struct arrival))};
    for (int node = 0; node < graph->count; node++) {
        struct arrival *arrival = &self->arrivals[node];
        arrival->price = HITTING_INFINITY;
        for (int i = graph->successors.first[node]; i < graph->successors.first[node + 1]; i++)
            if (self->arrivals[graph->successors.items[i]].height >= arrival->height)
                arrival->height = self->arrivals[graph->successors.items[i]].height + 1;
    }
    return self;
}

void dominance_free(struct dominance *self)
{
    if (self)
        free(self->arrivals);
    free(self);
}

static bool descends_from(const struct progress_report *report, int ancestor)
{
    int at = report->number;
    while (at > ancestor)
        at = report->cases[at].parent;
    return at == ancestor;
}

static int64_t wage_at(const struct dominance *self, const struct progress_report *report, int node)
{
    const int owner = self->graph->owners[node];
    return set_has(report->given, owner) ? 0 : self->wages[owner];
}

static bool is_too_late(const struct dominance *self, const struct progress_report *report,
                        int node)
{
    const struct arrival *arrival = &self->arrivals[node];
    if (arrival->price > report->spent)
        return false;
    const int_list *hired = &report->landmarks->hired_at;
    int64_t above = 0;
    for (int i = 0; i < hired->count; i++)
        if (hired->items[i] != node && self->arrivals[hired->items[i]].height >= arrival->height)
            above += wage_at(self, report, hired->items[i]);
    return above >= arrival->price && !descends_from(report, arrival->by);
}

bool dominance_dismisses(struct dominance *self, const struct progress_report *report)
{
    const struct landmarks *landmarks = report->landmarks;
    for (int i = 0; i < landmarks->choices.count; i++)
        if (is_too_late(self, report, landmarks->choices.items[i]))
            return true;
    if (landmarks->choices.count != 1 || landmarks->is_fork_narrowed)
        return false;
    /* If the owner could lose at once, its wage is a part of what any winner of the node pays. */
    const int node = landmarks->fork;
    int64_t price = report->spent;
    for (int i = self->graph->successors.first[node]; i < self->graph->successors.first[node + 1];
         i++)
        if (landmarks->is_fork_hired && self->graph->successors.items[i] < AND_OR_SINKS &&
            self->graph->owners[node] < self->graph->agent_count)
            price = report->spent - wage_at(self, report, node);
    if (price < self->arrivals[node].price) {
        self->arrivals[node].price = price;
        self->arrivals[node].by = report->number;
    }
    return false;
}
