/* The order of the variables, by the FORCE heuristic (Aloul, Markov and Sakallah, 2003).
 *
 * Each round moves every item towards the centres of gravity of its edges in the hypergraph. Hubs
 * go on top instead, and loose edges yield to tight ones. Partners have their bits interleaved. */
#include "entente/game/layout.h"

#include <math.h>
#include <string.h>

#include "entente/base/adjacency.h"
#include "entente/base/ranking.h"
#include "hypergraph.h"

enum { ROUNDS = 30, FEW_LOCALS = 6 };

struct arranger {
    const struct model *model;
    const struct hypergraph *graph;
    int count;
    double *places;
};

/* Sorts the items by their places, which become their ranks. The caller frees the order. */
static struct ranked *rank(const struct arranger *self)
{
    struct ranked *order = memory_new(self->count, sizeof(*order));
    for (int item = 0; item < self->count; item++)
        order[item] = (struct ranked){self->places[item], item};
    ranking_sort(order, self->count);
    for (int i = 0; i < self->count; i++)
        self->places[order[i].item] = i;
    return order;
}

/* One round of FORCE. Returns the total span of the edges before it. */
static double force_round(const struct arranger *self)
{
    double *sums = memory_new(2 * (size_t)self->count, sizeof(double));
    double *weights = sums + self->count;
    double length = 0;
    for (int edge = 0, first = 0; edge < self->graph->ends.count;
         first = self->graph->ends.items[edge++]) {
        double range[] = {INFINITY, -INFINITY};
        double middle = 0;
        int size = 0;
        for (int i = first; i < self->graph->ends.items[edge]; i++) {
            if (self->graph->is_hub[self->graph->members.items[i]])
                continue;
            range[0] = fmin(range[0], self->places[self->graph->members.items[i]]);
            range[1] = fmax(range[1], self->places[self->graph->members.items[i]]);
            middle += self->places[self->graph->members.items[i]];
            size++;
        }
        for (int i = first; size > 1 && i < self->graph->ends.items[edge]; i++) {
            sums[self->graph->members.items[i]] += middle / size / (size - 1);
            weights[self->graph->members.items[i]] += 1.0 / (size - 1);
        }
        length += size > 1 ? (range[1] - range[0]) / (size - 1) : 0;
    }
    for (int item = 0; item < self->count; item++)
        if (weights[item] > 0 && !self->graph->is_hub[item])
            self->places[item] = sums[item] / weights[item];
    free(sums);
    free(rank(self));
    return length;
}

/* An action goes just before the first variable that it shares a tight edge with. */
static void raise_actions(const struct arranger *self)
{
    const int variables = self->model->variables.count;
    for (int edge = 0, first = 0; edge < self->graph->ends.count;
         first = self->graph->ends.items[edge++]) {
        const int owner = self->graph->members.items[first];
        if (owner >= variables || self->graph->is_hub[owner] || self->graph->loose.items[edge])
            continue;
        for (int i = first + 1; i < self->graph->ends.items[edge]; i++)
            if (self->graph->members.items[i] >= variables)
                self->places[self->graph->members.items[i]] =
                    fmin(self->places[self->graph->members.items[i]], self->places[owner] - 0.5);
    }
    free(rank(self));
}

struct search {
    struct adjacency edges; /* by item */
    struct set *followed;   /* edges */
    int_list queue;
    int_list deferred; /* the members of loose edges */
};

static void enqueue(const struct arranger *self, struct search *search, int item)
{
    if (self->places[item] >= 0)
        return;
    self->places[item] = search->queue.count;
    LIST_PUSH(search->queue, item);
}

static void follow_edges(const struct arranger *self, struct search *search, int item)
{
    for (int i = search->edges.first[item]; i < search->edges.first[item + 1]; i++) {
        const int edge = search->edges.items[i];
        if (set_has(search->followed, edge))
            continue;
        set_add(search->followed, edge);
        for (int j = hypergraph_start(self->graph, edge); j < self->graph->ends.items[edge]; j++) {
            if (self->graph->loose.items[edge])
                LIST_PUSH(search->deferred, self->graph->members.items[j]);
            else
                enqueue(self, search, self->graph->members.items[j]);
        }
    }
}

/* Places the items in the order in which a breadth-first search along the edges finds them. It
 * takes a member of a loose edge only when the tight ones lead no further. */
static void place_breadth_first(const struct arranger *self)
{
    int *owners = memory_new(self->graph->members.count, sizeof(int));
    for (int edge = 0, i = 0; edge < self->graph->ends.count; edge++)
        for (; i < self->graph->ends.items[edge]; i++)
            owners[i] = edge;
    struct search search = {.edges = adjacency_group(self->count, self->graph->members.items,
                                                     owners, self->graph->members.count),
                            .followed = set_new(self->graph->ends.count)};
    for (int item = 0; item < self->count; item++)
        self->places[item] = -1;
    for (int root = 0, done = 0, taken = 0; done < self->count;) {
        if (done == search.queue.count) {
            enqueue(self, &search,
                    taken < search.deferred.count ? search.deferred.items[taken++] : root++);
            continue;
        }
        const int item = search.queue.items[done++];
        if (!self->graph->is_hub[item])
            follow_edges(self, &search, item);
    }
    adjacency_free(&search.edges);
    free(search.followed);
    free(search.queue.items);
    free(search.deferred.items);
    free(owners);
}

/* An item that meets only hubs is drawn by no edge, and belongs just below them. */
static void raise_satellites(const struct arranger *self)
{
    struct set *satellites = set_new(self->count);
    struct set *drawn = set_new(self->count);
    for (int edge = 0; edge < self->graph->ends.count; edge++) {
        int others = 0;
        for (int i = hypergraph_start(self->graph, edge); i < self->graph->ends.items[edge]; i++)
            others += !self->graph->is_hub[self->graph->members.items[i]];
        for (int i = hypergraph_start(self->graph, edge); i < self->graph->ends.items[edge]; i++)
            set_add(others > 1 ? drawn : satellites, self->graph->members.items[i]);
    }
    set_subtract(satellites, drawn);
    SET_EACH(item, satellites)
        self->places[item] = (item + 1.0) / (self->count + 1) - 1;
    free(rank(self));
    free(drawn);
    free(satellites);
}

/* Above some of its terms, a total would have to be remembered beside the sum so far. */
static void lower_totals(const struct arranger *self)
{
    for (int i = 0; i < self->graph->totals.count; i++) {
        const struct total *total = &self->graph->totals.items[i];
        double *place = &self->places[total->variable];
        for (int j = hypergraph_start(self->graph, total->edge);
             j < self->graph->ends.items[total->edge]; j++)
            if (self->graph->members.items[j] != total->variable)
                *place = fmax(*place, self->places[self->graph->members.items[j]] + 0.5);
    }
    free(rank(self));
}

/* It begins once from the order of the file, which wins a tie, and once from a search. */
static void arrange(struct arranger *self)
{
    for (int item = 0; item < self->count; item++)
        self->places[item] = item;
    raise_actions(self);
    double *best = memory_copy(self->places, self->count, sizeof(double));
    double shortest = INFINITY;
    for (int round = 0; round < 2 * ROUNDS; round++) {
        if (round == ROUNDS)
            place_breadth_first(self);
        double *before = memory_copy(self->places, self->count, sizeof(double));
        const double length = force_round(self);
        if (length < shortest)
            memcpy(best, before, self->count * sizeof(double));
        free(before);
        shortest = fmin(shortest, length);
    }
    free(self->places);
    self->places = best;
    raise_actions(self);
    raise_satellites(self);
    lower_totals(self);
    for (int item = 0; item < self->count; item++)
        if (self->graph->is_hub[item])
            self->places[item] =
                item - (item < self->model->variables.count ? 1.0 : 2.0) * self->count;
}

/* For each expression, the only agent whose action it reads. */
static int *find_actors(const struct model *model)
{
    int *actors = memory_new(model->pool.all.count, sizeof(int));
    for (int i = 0; i < model->pool.all.count; i++) {
        const struct expression *part = pool_at(&model->pool, i);
        actors[i] = part->operation == OP_ACTION ? part->operands[0] : NOBODY;
        for (int j = 0;
             i != model->still && i != model->forbidden && j < operation_arity(part->operation);
             j++)
            actors[i] = join_owners(actors[i], actors[part->operands[j]]);
    }
    return actors;
}

/* Where all move at once, an agent's action goes with the few variables that it alone changes. */
static void group_local_variables(const struct arranger *self)
{
    const struct model *model = self->model;
    int *actors = find_actors(model);
    int_list *owned = memory_new(model->agents.count, sizeof(int_list));
    for (int i = 0; i < model->blocks.count; i++) {
        const struct line *line = model->blocks.items[i].lines.items;
        if (line->assignments.count == 0)
            continue;
        const int owner =
            join_owners(actors[line->guard], actors[line->assignments.items[0].value]);
        if (owner >= 0)
            LIST_PUSH(owned[owner], line->assignments.items[0].variable);
    }
    for (int agent = 0; agent < model->agents.count; agent++) {
        double top = INFINITY;
        for (int i = 0; i < owned[agent].count && owned[agent].count <= FEW_LOCALS; i++)
            top = fmin(top, self->places[owned[agent].items[i]]);
        for (int i = 0; top < INFINITY && i <= owned[agent].count; i++)
            self->places[i ? owned[agent].items[i - 1] : model->variables.count + agent] =
                top + i / (FEW_LOCALS + 1.0);
        free(owned[agent].items);
    }
    free(owned);
    free(actors);
}

/* Replaces `variables` with those that a block assigns, but for hubs, the widest first. Returns the
 * only agent whose protocol reads any. */
static int owner_of(const struct arranger *self, const struct block *block, int_list *variables)
{
    struct set *assigned = set_new(self->count);
    for (int i = 0; i < block->lines.count; i++)
        for (int j = 0; j < block->lines.items[i].assignments.count; j++)
            set_add(assigned, block->lines.items[i].assignments.items[j].variable);
    int owner = NOBODY;
    variables->count = 0;
    SET_EACH(variable, assigned) {
        owner = join_owners(owner, self->graph->only_readers[variable]);
        if (self->graph->is_hub[variable])
            continue;
        LIST_PUSH(*variables, variable);
        if (item_width(self->model, variable) > item_width(self->model, variables->items[0])) {
            variables->items[variables->count - 1] = variables->items[0];
            variables->items[0] = variable;
        }
    }
    free(assigned);
    return owner;
}

/* The block of variables that an agent's protocol reads nearly decides its action, so that together
 * they cost little more than either. Where agents answer each other's actions, FORCE would pull
 * them apart. Of several blocks, that with the widest variable is taken, and then the highest. */
static void group_own_variables(const struct arranger *self)
{
    const struct model *model = self->model;
    int_list *owned = memory_new(model->agents.count, sizeof(int_list));
    int_list variables = {0};
    for (int i = 0; i < model->blocks.count; i++) {
        const int agent = owner_of(self, &model->blocks.items[i], &variables);
        if (agent < 0 || variables.count == 0 || variables.count > FEW_LOCALS)
            continue;
        const int_list former = owned[agent];
        const int wider = former.count ? item_width(model, variables.items[0]) -
                                             item_width(model, former.items[0])
                                       : 1;
        if (wider > 0 ||
            (wider == 0 && self->places[variables.items[0]] < self->places[former.items[0]])) {
            owned[agent] = variables;
            variables = former;
        }
    }
    for (int agent = 0; agent < model->agents.count; agent++) {
        const int action = model->variables.count + agent;
        const int_list *own = &owned[agent];
        if (own->count > 0 && !self->graph->is_hub[action]) {
            self->places[action] = self->places[own->items[0]];
            for (int i = 0; i < own->count; i++)
                self->places[own->items[i]] = self->places[action] + (i + 1) / (FEW_LOCALS + 1.0);
        }
        free(own->items);
    }
    free(variables.items);
    free(owned);
}

/* Gives an item its variables, from the highest bit, interleaved with its partners' if it is wide.
 */
static void give_bits(const struct arranger *self, struct layout *layout, int item)
{
    const int variables = self->model->variables.count;
    if (item >= variables) {
        /* Next to the action, so that a diagram need not remember who was hired. */
        layout->hired[item - variables] = layout->end++;
        LIST_PUSH(layout->agent_order, item - variables);
    }
    int_list group = {0};
    for (int other = 0; item_width(self->model, item) > NARROW && other < variables; other++)
        if (other != item &&
            hypergraph_partner(self->graph, other) == hypergraph_partner(self->graph, item))
            LIST_PUSH(group, other);
    LIST_PUSH(group, item);
    for (int bit = 63; bit >= 0; bit--) {
        for (int i = 0; i < group.count; i++) {
            int_list *bits = &layout->bits[group.items[i]];
            if (bit >= item_width(self->model, group.items[i]))
                continue;
            LIST_RESERVE(*bits, bit + 1);
            bits->items[bit] = layout->end;
            bits->count++;
            layout->end += 2;
        }
    }
    free(group.items);
}

struct layout layout_new(const struct model *model)
{
    struct hypergraph graph = hypergraph_new(model);
    const int count = graph.count;
    struct arranger self = {.model = model,
                            .graph = &graph,
                            .count = count,
                            .places = memory_new(count, sizeof(double))};
    struct layout layout = {.bits = memory_new(count, sizeof(int_list)),
                            .hired = memory_new(model->agents.count, sizeof(int)),
                            .item_count = count};
    LIST_RESERVE(layout.agent_order, 1);
    arrange(&self);
    if (model->idles && !model->has_turns)
        group_local_variables(&self);
    else if (!model->idles)
        group_own_variables(&self);
    struct ranked *order = rank(&self);
    for (int i = 0; i < count; i++)
        if (layout.bits[order[i].item].count == 0)
            give_bits(&self, &layout, order[i].item);
    free(order);
    free(self.places);
    hypergraph_free(&graph);
    return layout;
}

void layout_free(struct layout *layout)
{
    for (int item = 0; item < layout->item_count; item++)
        free(layout->bits[item].items);
    free(layout->bits);
    free(layout->hired);
    free(layout->agent_order.items);
}
