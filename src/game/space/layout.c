/* The order of the variables, by the FORCE heuristic (Aloul, Markov and Sakallah, 2003).
 *
 * Items that one assignment or one condition speaks of make a hyperedge, and should be close. Each
 * round moves every item towards the centres of gravity of its edges. *Hubs*, which most others
 * depend on, such as the turn or the only mover's action, go on top instead. Wide numbers that meet
 * have their bits interleaved.
 *
 * A sum of many terms binds them only *loosely*: a diagram carries the sum so far past whatever
 * lies between them. So its edge makes no hubs, and yields to the tight ones. */
#include "entente/game/layout.h"

#include <math.h>
#include <string.h>

#include "entente/base/adjacency.h"
#include "entente/base/random.h"
#include "entente/base/ranking.h"

enum {
    ROUNDS = 30,
    MANY_TERMS = 4,
    LARGEST_TIGHT_EDGE = 12,
    MOST_LOOSE_MEMBERS = 100000,
    NARROW = 5,
    FEW_LOCALS = 6
};

/* A wide variable that is assigned from a loose edge. */
struct total {
    int variable, edge;
};

struct arranger {
    const struct model *model;
    int count;
    int_list members, ends; /* of the edges, one after another */
    struct interner edges_seen;
    struct map parts_seen;
    int_list inputs;
    LIST(bool) loose; /* by edge */
    int loose_members;
    LIST(struct total) totals;
    int *partners;     /* a forest of the wide numbers that meet */
    int *only_readers; /* by item: the one agent whose protocol reads it */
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

static bool is_wide_variable(const struct model *model, int item)
{
    return item < model->variables.count && width_of(model, item) > NARROW;
}

/* Side by side, numbers need a diagram to remember a whole value. Interleaved, each needs it to
 * remember a carry. So many numbers of few bits are better left apart. */
static void join_wide(const struct arranger *self, const int_list *items)
{
    int count = 0;
    int widest = 0;
    for (int i = 0; i < items->count; i++) {
        if (!is_wide_variable(self->model, items->items[i]))
            continue;
        count++;
        if (width_of(self->model, items->items[i]) > widest)
            widest = width_of(self->model, items->items[i]);
    }
    if (count > (widest + 1) / 2)
        return;
    for (int i = 0, first = -1; i < items->count; i++) {
        if (!is_wide_variable(self->model, items->items[i]))
            continue;
        first = first < 0 ? root_of(self, items->items[i]) : first;
        self->partners[root_of(self, items->items[i])] = first;
    }
}

static int edge_start(const struct arranger *self, int edge)
{
    return edge ? self->ends.items[edge - 1] : 0;
}

static bool is_loose(const struct arranger *self, int edge)
{
    return self->loose.items[edge];
}

/* The operands of its arithmetic and comparisons that are no constants, up to a limit. */
static int count_terms(const struct pool *pool, int expression, int limit)
{
    const struct expression *whole = pool_at(pool, expression);
    const bool is_logical = whole->operation >= OP_NOT && whole->operation <= OP_OR;
    if (operation_arity(whole->operation) != 2 || is_logical)
        return whole->operation != OP_CONSTANT;
    const int first = count_terms(pool, whole->operands[0], limit);
    return first >= limit ? first : first + count_terms(pool, whole->operands[1], limit - first);
}

/* Whether an expression binds the items in `inputs` loosely. */
static bool binds_loosely(const struct arranger *self, int expression)
{
    return self->inputs.count > LARGEST_TIGHT_EDGE ||
           (self->inputs.count >= MANY_TERMS &&
            count_terms(&self->model->pool, expression, MANY_TERMS) >= MANY_TERMS);
}

static int rising(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* An edge is a set, so its key has its members in rising order. */
static bool is_new_edge(struct arranger *self, const int *items, int count)
{
    int *key = memory_copy(items, count, sizeof(int));
    qsort(key, count, sizeof(int), rising);
    const bool is_new =
        interner_add(&self->edges_seen, key, count * sizeof(*key)) == self->ends.count;
    free(key);
    return is_new;
}

/* Adds an edge of the inputs, after the item that they decide, if any; and says whether it is new.
 * A loose one is made only for the first such item, since many may hang on one sum. */
static bool add_edge(struct arranger *self, int owner, bool loosely)
{
    const int first = self->members.count;
    if (owner >= 0)
        LIST_PUSH(self->members, owner);
    for (int i = 0; i < self->inputs.count; i++)
        if (self->inputs.items[i] != owner)
            LIST_PUSH(self->members, self->inputs.items[i]);
    const int size = self->members.count - first;
    const bool is_kept = loosely ? self->loose_members < MOST_LOOSE_MEMBERS &&
                                       is_new_edge(self, self->inputs.items, self->inputs.count)
                                 : size > 1 && is_new_edge(self, self->members.items + first, size);
    if (!is_kept) {
        self->members.count = first;
        return false;
    }
    LIST_PUSH(self->ends, self->members.count);
    LIST_PUSH(self->loose, loosely);
    self->loose_members += loosely ? size : 0;
    return true;
}

static bool is_sum(const struct expression *expression)
{
    return expression->operation == OP_ADD || expression->operation == OP_SUBTRACT;
}

/* Within one term of a sum, the items are bound tightly. */
static void add_terms(struct arranger *self, int expression)
{
    const struct pool *pool = &self->model->pool;
    int_list parts = {0};
    pool_parts(pool, expression, &parts);
    for (int i = 0; i < parts.count; i++) {
        const struct expression *part = pool_at(pool, parts.items[i]);
        for (int j = 0; is_sum(part) && j < 2; j++) {
            if (is_sum(pool_at(pool, part->operands[j])))
                continue;
            layout_inputs(self->model, part->operands[j], &self->inputs);
            if (!binds_loosely(self, part->operands[j]))
                add_edge(self, -1, false);
        }
    }
    free(parts.items);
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
    layout_inputs(self->model, condition, &self->inputs);
    const bool loosely = binds_loosely(self, condition);
    if (add_edge(self, owner, loosely) && loosely)
        add_terms(self, condition);
}

static void add_line(struct arranger *self, const struct line *line)
{
    for (int i = 0; i < line->assignments.count; i++) {
        const struct assignment *assignment = &line->assignments.items[i];
        add_condition(self, assignment->variable, line->guard);
        layout_inputs(self->model, assignment->value, &self->inputs);
        int at = 0;
        while (at < self->inputs.count && self->inputs.items[at] != assignment->variable)
            at++;
        if (at == self->inputs.count)
            LIST_PUSH(self->inputs, assignment->variable);
        join_wide(self, &self->inputs);
        const bool loosely = binds_loosely(self, assignment->value);
        if (!add_edge(self, -1, loosely) || !loosely)
            continue;
        if (is_wide_variable(self->model, assignment->variable))
            LIST_PUSH(self->totals, (struct total){.variable = assignment->variable,
                                                   .edge = self->ends.count - 1});
        add_terms(self, assignment->value);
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
            layout_inputs(model, i, &self->inputs);
            join_wide(self, &self->inputs);
        }
    }
}

enum { NOBODY = -1, SEVERAL = -2 };

static int join_owners(int owner, int other)
{
    if (owner == NOBODY || owner == other)
        return other;
    return other == NOBODY ? owner : SEVERAL;
}

static void add_tight_inputs(struct arranger *self, int condition, struct set *seen,
                             struct set *read)
{
    const struct expression *whole = pool_at(&self->model->pool, condition);
    if (set_has(seen, condition))
        return;
    set_add(seen, condition);
    if (whole->operation >= OP_NOT && whole->operation <= OP_OR) {
        for (int i = 0; i < operation_arity(whole->operation); i++)
            add_tight_inputs(self, whole->operands[i], seen, read);
        return;
    }
    layout_inputs(self->model, condition, &self->inputs);
    if (binds_loosely(self, condition))
        return;
    for (int i = 0; i < self->inputs.count; i++)
        set_add(read, self->inputs.items[i]);
}

/* A variable that most of the protocols with any condition read says whose turn it is; but not if
 * they read it only as one term of a long sum. */
static void read_protocols(struct arranger *self)
{
    const struct model *model = self->model;
    int *readers = memory_new(self->count, sizeof(int));
    int protocols = 0;
    for (int agent = 0; agent < model->agents.count; agent++) {
        struct set *read = set_new(self->count);
        struct set *seen = set_new(model->pool.all.count);
        for (int i = 0; i < model->agents.items[agent].allowed.count; i++)
            add_tight_inputs(self, model->agents.items[agent].allowed.items[i], seen, read);
        protocols += !set_is_empty(read);
        SET_EACH(item, read) {
            self->only_readers[item] = readers[item] ? SEVERAL : agent;
            readers[item]++;
        }
        free(seen);
        free(read);
    }
    for (int item = 0; item < self->count; item++) {
        self->is_hub[item] |= readers[item] > 2 && 2 * readers[item] > protocols;
        if (readers[item] == 0)
            self->only_readers[item] = NOBODY;
    }
    free(readers);
}

/* A hub is a neighbour of most items, or of over three times as many as is usual. */
static void find_hubs(const struct arranger *self)
{
    int *neighbours = memory_new(self->count, sizeof(int));
    struct map pairs = {0};
    for (int edge = 0, first = 0; edge < self->ends.count; first = self->ends.items[edge++]) {
        for (int i = first; !is_loose(self, edge) && i < self->ends.items[edge]; i++) {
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

/* An action goes just before the first variable that it shares a tight edge with. */
static void raise_actions(const struct arranger *self)
{
    const int variables = self->model->variables.count;
    for (int edge = 0, first = 0; edge < self->ends.count; first = self->ends.items[edge++]) {
        const int owner = self->members.items[first];
        if (owner >= variables || self->is_hub[owner] || is_loose(self, edge))
            continue;
        for (int i = first + 1; i < self->ends.items[edge]; i++)
            if (self->members.items[i] >= variables)
                self->places[self->members.items[i]] =
                    fmin(self->places[self->members.items[i]], self->places[owner] - 0.5);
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
        for (int j = edge_start(self, edge); j < self->ends.items[edge]; j++) {
            if (is_loose(self, edge))
                LIST_PUSH(search->deferred, self->members.items[j]);
            else
                enqueue(self, search, self->members.items[j]);
        }
    }
}

/* Places the items in the order in which a breadth-first search along the edges finds them. It
 * takes a member of a loose edge only when the tight ones lead no further. */
static void place_breadth_first(const struct arranger *self)
{
    int *owners = memory_new(self->members.count, sizeof(int));
    for (int edge = 0, i = 0; edge < self->ends.count; edge++)
        for (; i < self->ends.items[edge]; i++)
            owners[i] = edge;
    struct search search = {
        .edges = adjacency_group(self->count, self->members.items, owners, self->members.count),
        .followed = set_new(self->ends.count)};
    for (int item = 0; item < self->count; item++)
        self->places[item] = -1;
    for (int root = 0, done = 0, taken = 0; done < self->count;) {
        if (done == search.queue.count) {
            enqueue(self, &search,
                    taken < search.deferred.count ? search.deferred.items[taken++] : root++);
            continue;
        }
        const int item = search.queue.items[done++];
        if (!self->is_hub[item])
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
    for (int edge = 0; edge < self->ends.count; edge++) {
        int others = 0;
        for (int i = edge_start(self, edge); i < self->ends.items[edge]; i++)
            others += !self->is_hub[self->members.items[i]];
        for (int i = edge_start(self, edge); i < self->ends.items[edge]; i++)
            set_add(others > 1 ? drawn : satellites, self->members.items[i]);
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
    for (int i = 0; i < self->totals.count; i++) {
        const struct total *total = &self->totals.items[i];
        double *place = &self->places[total->variable];
        for (int j = edge_start(self, total->edge); j < self->ends.items[total->edge]; j++)
            if (self->members.items[j] != total->variable)
                *place = fmax(*place, self->places[self->members.items[j]] + 0.5);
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
        if (self->is_hub[item])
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
        owner = join_owners(owner, self->only_readers[variable]);
        if (self->is_hub[variable])
            continue;
        LIST_PUSH(*variables, variable);
        if (width_of(self->model, variable) > width_of(self->model, variables->items[0])) {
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
        const int wider =
            former.count ? width_of(model, variables.items[0]) - width_of(model, former.items[0])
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
        if (own->count > 0 && !self->is_hub[action]) {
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
                            .only_readers = memory_new(count, sizeof(int)),
                            .is_hub = memory_new(count, sizeof(bool)),
                            .places = memory_new(count, sizeof(double))};
    struct layout layout = {.bits = memory_new(count, sizeof(int_list)),
                            .hired = memory_new(model->agents.count, sizeof(int)),
                            .item_count = count};
    LIST_RESERVE(layout.agent_order, 1);
    find_edges(&self);
    find_hubs(&self);
    read_protocols(&self);
    arrange(&self);
    if (model->idles && !model->takes_turns)
        group_local_variables(&self);
    else if (!model->idles)
        group_own_variables(&self);
    struct ranked *order = rank(&self);
    for (int i = 0; i < count; i++)
        if (layout.bits[order[i].item].count == 0)
            give_bits(&self, &layout, order[i].item);
    free(order);
    free(self.members.items);
    free(self.ends.items);
    free(self.inputs.items);
    interner_free(&self.edges_seen);
    map_free(&self.parts_seen);
    free(self.partners);
    free(self.totals.items);
    free(self.loose.items);
    free(self.only_readers);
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
