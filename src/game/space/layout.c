/* The order of the variables, by the FORCE heuristic (Aloul, Markov and Sakallah, 2003).
 *
 * Items that one assignment or one condition speaks of make a hyperedge, and should be close. Each
 * round moves every item towards the centres of gravity of its edges. *Hubs*, which most others
 * depend on, such as the turn or the only mover's action, go on top instead. Wide numbers that meet
 * have their bits interleaved. */
#include "entente/game/layout.h"

#include <math.h>
#include <string.h>

#include "entente/base/adjacency.h"
#include "entente/base/random.h"
#include "entente/base/ranking.h"

enum { ROUNDS = 30, LARGEST_EDGE = 12, NARROW = 5, FEW_LOCALS = 6 };

struct arranger {
    const struct model *model;
    int count;
    int_list members, ends; /* of the edges, one after another */
    struct interner edges_seen;
    struct map parts_seen;
    int_list edge, scratch;
    int *partners; /* a forest of the wide numbers that meet */
    bool *is_hub;
    double *places;
};

/* Replaces `items` with those that an expression reads. */
static void layout_inputs(const struct model *model, int expression, int_list *items)
{
    pool_parts(&model->pool, expression, items);
    int count = 0;
    for (int i = 0; i < items->count; i++) {
        const struct expression *part = pool_at(&model->pool, items->items[i]);
        if (part->operation == OP_VARIABLE || part->operation == OP_ACTION)
            items->items[count++] =
                part->operands[0] + (part->operation == OP_ACTION ? model->variables.count : 0);
    }
    items->count = count;
}

static int width_of(const struct model *model, int item)
{
    return item < model->variables.count
               ? model->variables.items[item].width
               : model_width(model_action_count(model, item - model->variables.count) - 1);
}

static int root_of(const struct arranger *self, int item)
{
    while (self->partners[item] != item)
        item = self->partners[item];
    return item;
}

static void join_wide(const struct arranger *self, const int_list *items)
{
    for (int i = 0, first = -1; i < items->count; i++) {
        if (items->items[i] >= self->model->variables.count ||
            width_of(self->model, items->items[i]) <= NARROW)
            continue;
        first = first < 0 ? root_of(self, items->items[i]) : first;
        self->partners[root_of(self, items->items[i])] = first;
    }
}

static void extend_edge(struct arranger *self, const int *items, int count)
{
    for (int i = 0; i < count && self->edge.count <= LARGEST_EDGE; i++) {
        int at = 0;
        while (at < self->edge.count && self->edge.items[at] != items[i])
            at++;
        if (at == self->edge.count)
            LIST_PUSH(self->edge, items[i]);
    }
}

/* An edge is a set, so its key has its members in rising order. */
static bool is_new_edge(struct arranger *self)
{
    int key[LARGEST_EDGE];
    for (int i = 0; i < self->edge.count; i++) {
        int at = i;
        for (; at > 0 && key[at - 1] > self->edge.items[i]; at--)
            key[at] = key[at - 1];
        key[at] = self->edge.items[i];
    }
    return interner_add(&self->edges_seen, key, self->edge.count * sizeof(*key)) ==
           self->ends.count;
}

static void end_edge(struct arranger *self)
{
    if (self->edge.count > 1 && self->edge.count <= LARGEST_EDGE && is_new_edge(self)) {
        for (int i = 0; i < self->edge.count; i++)
            LIST_PUSH(self->members, self->edge.items[i]);
        LIST_PUSH(self->ends, self->members.count);
    }
    self->edge.count = 0;
}

/* Each comparison in a condition makes an edge with the item that the condition decides, if any. */
static void add_condition(struct arranger *self, int owner, int condition)
{
    const struct expression *whole = pool_at(&self->model->pool, condition);
    const int seen = self->parts_seen.count;
    /* These guard nearly every line, and would make every action a neighbour of every variable. */
    if (condition == self->model->still || condition == self->model->forbidden)
        owner = -1;
    if (map_intern(&self->parts_seen, map_pair(owner, condition), seen) < seen)
        return;
    if (whole->operation >= OP_NOT && whole->operation <= OP_OR) {
        for (int i = 0; i < operation_arity(whole->operation); i++)
            add_condition(self, owner, whole->operands[i]);
        return;
    }
    layout_inputs(self->model, condition, &self->scratch);
    extend_edge(self, &owner, owner >= 0);
    extend_edge(self, self->scratch.items, self->scratch.count);
    end_edge(self);
}

static void add_line(struct arranger *self, const struct line *line)
{
    for (int i = 0; i < line->assignments.count; i++) {
        const struct assignment *assignment = &line->assignments.items[i];
        add_condition(self, assignment->variable, line->guard);
        layout_inputs(self->model, assignment->value, &self->scratch);
        LIST_PUSH(self->scratch, assignment->variable);
        join_wide(self, &self->scratch);
        extend_edge(self, self->scratch.items, self->scratch.count);
        end_edge(self);
    }
}

static bool is_wide(const struct expression *expression)
{
    return model_width(expression->range.most - expression->range.least) > NARROW;
}

static void find_edges(struct arranger *self)
{
    const struct model *model = self->model;
    for (int i = 0; i < model->blocks.count; i++)
        for (int j = 0; j < model->blocks.items[i].lines.count; j++)
            add_line(self, &model->blocks.items[i].lines.items[j]);
    for (int agent = 0; agent < model->agents.count; agent++)
        for (int i = 0; i < model->agents.items[agent].allowed.count; i++)
            add_condition(self, model->variables.count + agent,
                          model->agents.items[agent].allowed.items[i]);
    for (int fact = 0; fact < model->facts.count; fact++)
        add_condition(self, -1, model->facts.items[fact]);
    add_condition(self, -1, model->start);
    for (int i = 0; i < model->pool.all.count; i++) {
        const struct expression *part = pool_at(&model->pool, i);
        if ((part->operation == OP_EQUAL || part->operation == OP_LESS) &&
            (is_wide(pool_at(&model->pool, part->operands[0])) ||
             is_wide(pool_at(&model->pool, part->operands[1])))) {
            layout_inputs(model, i, &self->scratch);
            join_wide(self, &self->scratch);
        }
    }
}

/* A variable that most of the protocols with any condition read says whose turn it is. */
static void find_turns(struct arranger *self)
{
    const struct model *model = self->model;
    int *readers = memory_new(self->count, sizeof(int));
    int protocols = 0;
    for (int agent = 0; agent < model->agents.count; agent++) {
        struct set *read = set_new(self->count);
        for (int i = 0; i < model->agents.items[agent].allowed.count; i++) {
            layout_inputs(model, model->agents.items[agent].allowed.items[i], &self->scratch);
            for (int j = 0; j < self->scratch.count; j++)
                set_add(read, self->scratch.items[j]);
        }
        protocols += !set_is_empty(read);
        SET_EACH(item, read)
            readers[item]++;
        free(read);
    }
    for (int item = 0; item < self->count; item++)
        self->is_hub[item] |= readers[item] > 2 && 2 * readers[item] > protocols;
    free(readers);
}

/* A hub is a neighbour of most items, or of over three times as many as is usual. */
static void find_hubs(const struct arranger *self)
{
    int *neighbours = memory_new(self->count, sizeof(int));
    struct map pairs = {0};
    for (int edge = 0, first = 0; edge < self->ends.count; first = self->ends.items[edge++]) {
        for (int i = first; i < self->ends.items[edge]; i++) {
            for (int j = first; j < self->ends.items[edge]; j++) {
                const uint64_t pair = map_pair(self->members.items[i], self->members.items[j]);
                if (i == j || map_find(&pairs, pair) >= 0)
                    continue;
                map_intern(&pairs, pair, 0);
                neighbours[self->members.items[i]]++;
            }
        }
    }
    int connected = 0;
    long total = 0;
    for (int item = 0; item < self->count; item++) {
        connected += neighbours[item] > 0;
        total += neighbours[item];
    }
    for (int item = 0; item < self->count; item++)
        self->is_hub[item] = neighbours[item] > 2 &&
                             (2 * neighbours[item] > connected ||
                              (neighbours[item] > 5 && neighbours[item] * connected > 3 * total));
    map_free(&pairs);
    free(neighbours);
}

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
    for (int edge = 0, first = 0; edge < self->ends.count; first = self->ends.items[edge++]) {
        double range[] = {INFINITY, -INFINITY};
        double middle = 0;
        int size = 0;
        for (int i = first; i < self->ends.items[edge]; i++) {
            if (self->is_hub[self->members.items[i]])
                continue;
            range[0] = fmin(range[0], self->places[self->members.items[i]]);
            range[1] = fmax(range[1], self->places[self->members.items[i]]);
            middle += self->places[self->members.items[i]];
            size++;
        }
        for (int i = first; size > 1 && i < self->ends.items[edge]; i++) {
            sums[self->members.items[i]] += middle / size / (size - 1);
            weights[self->members.items[i]] += 1.0 / (size - 1);
        }
        length += size > 1 ? (range[1] - range[0]) / (size - 1) : 0;
    }
    for (int item = 0; item < self->count; item++)
        if (weights[item] > 0 && !self->is_hub[item])
            self->places[item] = sums[item] / weights[item];
    free(sums);
    free(rank(self));
    return length;
}

/* An action goes just before the first variable that it shares an edge with. */
static void raise_actions(const struct arranger *self)
{
    const int variables = self->model->variables.count;
    for (int edge = 0, first = 0; edge < self->ends.count; first = self->ends.items[edge++]) {
        const int owner = self->members.items[first];
        for (int i = first + 1;
             owner < variables && !self->is_hub[owner] && i < self->ends.items[edge]; i++)
            if (self->members.items[i] >= variables)
                self->places[self->members.items[i]] =
                    fmin(self->places[self->members.items[i]], self->places[owner] - 0.5);
    }
    free(rank(self));
}

/* Places the items in the order in which a breadth-first search along the edges finds them. */
static void place_breadth_first(const struct arranger *self)
{
    int *owners = memory_new(self->members.count, sizeof(int));
    for (int edge = 0, i = 0; edge < self->ends.count; edge++)
        for (; i < self->ends.items[edge]; i++)
            owners[i] = edge;
    struct adjacency edges =
        adjacency_group(self->count, self->members.items, owners, self->members.count);
    int *queue = memory_new(self->count, sizeof(int));
    for (int item = 0; item < self->count; item++)
        self->places[item] = -1;
    for (int root = 0, placed = 0, done = 0; root < self->count; root++) {
        if (self->places[root] < 0) {
            queue[placed] = root;
            self->places[root] = placed++;
        }
        for (; done < placed; done++) {
            for (int i = edges.first[queue[done]];
                 !self->is_hub[queue[done]] && i < edges.first[queue[done] + 1]; i++) {
                for (int j = edges.items[i] ? self->ends.items[edges.items[i] - 1] : 0;
                     j < self->ends.items[edges.items[i]]; j++) {
                    if (self->places[self->members.items[j]] >= 0)
                        continue;
                    queue[placed] = self->members.items[j];
                    self->places[self->members.items[j]] = placed++;
                }
            }
        }
    }
    adjacency_free(&edges);
    free(queue);
    free(owners);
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
    for (int item = 0; item < self->count; item++)
        if (self->is_hub[item])
            self->places[item] =
                item - (item < self->model->variables.count ? 1.0 : 2.0) * self->count;
}

enum { NOBODY = -1, SEVERAL = -2 };

static int join_owners(int owner, int other)
{
    if (owner == NOBODY || owner == other)
        return other;
    return other == NOBODY ? owner : SEVERAL;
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
    for (int other = 0; width_of(self->model, item) > NARROW && other < variables; other++)
        if (other != item && root_of(self, other) == root_of(self, item))
            LIST_PUSH(group, other);
    LIST_PUSH(group, item);
    for (int bit = 63; bit >= 0; bit--) {
        for (int i = 0; i < group.count; i++) {
            int_list *bits = &layout->bits[group.items[i]];
            if (bit >= width_of(self->model, group.items[i]))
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
    const int count = model->variables.count + model->agents.count;
    struct arranger self = {.model = model,
                            .count = count,
                            .partners = random_urn(count),
                            .is_hub = memory_new(count, sizeof(bool)),
                            .places = memory_new(count, sizeof(double))};
    struct layout layout = {.bits = memory_new(count, sizeof(int_list)),
                            .hired = memory_new(model->agents.count, sizeof(int)),
                            .item_count = count};
    LIST_RESERVE(layout.agent_order, 1);
    find_edges(&self);
    find_hubs(&self);
    find_turns(&self);
    arrange(&self);
    if (model->idles && !model->takes_turns)
        group_local_variables(&self);
    struct ranked *order = rank(&self);
    for (int i = 0; i < count; i++)
        if (layout.bits[order[i].item].count == 0)
            give_bits(&self, &layout, order[i].item);
    free(order);
    free(self.members.items);
    free(self.ends.items);
    free(self.edge.items);
    free(self.scratch.items);
    interner_free(&self.edges_seen);
    map_free(&self.parts_seen);
    free(self.partners);
    free(self.is_hub);
    free(self.places);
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
