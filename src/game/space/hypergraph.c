/* Reads the edges, the hubs and the partners off a model's lines, protocols, facts and start. */
#include "hypergraph.h"

#include "entente/base/random.h"

enum { MANY_TERMS = 4, LARGEST_TIGHT_EDGE = 12, MOST_LOOSE_MEMBERS = 100000 };

/* Replaces `items` with those that an expression reads. */
static void find_inputs(const struct model *model, int expression, int_list *items)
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

int hypergraph_partner(const struct hypergraph *self, int item)
{
    while (self->partners[item] != item)
        item = self->partners[item];
    return item;
}

static bool is_wide_variable(const struct model *model, int item)
{
    return item < model->variables.count && item_width(model, item) > NARROW;
}

/* Side by side, numbers need a diagram to remember a whole value. Interleaved, each needs it to
 * remember a carry. So many numbers of few bits are better left apart. */
static void join_wide(const struct hypergraph *self, const int_list *items)
{
    int count = 0;
    int widest = 0;
    for (int i = 0; i < items->count; i++) {
        if (!is_wide_variable(self->model, items->items[i]))
            continue;
        count++;
        if (item_width(self->model, items->items[i]) > widest)
            widest = item_width(self->model, items->items[i]);
    }
    if (count > (widest + 1) / 2)
        return;
    for (int i = 0, first = -1; i < items->count; i++) {
        if (!is_wide_variable(self->model, items->items[i]))
            continue;
        first = first < 0 ? hypergraph_partner(self, items->items[i]) : first;
        self->partners[hypergraph_partner(self, items->items[i])] = first;
    }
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
static bool binds_loosely(const struct hypergraph *self, int expression)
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
static bool is_new_edge(struct hypergraph *self, const int *items, int count)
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
static bool add_edge(struct hypergraph *self, int owner, bool loosely)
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
static void add_terms(struct hypergraph *self, int expression)
{
    const struct pool *pool = &self->model->pool;
    int_list parts = {0};
    pool_parts(pool, expression, &parts);
    for (int i = 0; i < parts.count; i++) {
        const struct expression *part = pool_at(pool, parts.items[i]);
        for (int j = 0; is_sum(part) && j < 2; j++) {
            if (is_sum(pool_at(pool, part->operands[j])))
                continue;
            find_inputs(self->model, part->operands[j], &self->inputs);
            if (!binds_loosely(self, part->operands[j]))
                add_edge(self, -1, false);
        }
    }
    free(parts.items);
}

/* Each comparison in a condition makes an edge with the item that the condition decides, if any. */
static void add_condition(struct hypergraph *self, int owner, int condition)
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
    find_inputs(self->model, condition, &self->inputs);
    const bool loosely = binds_loosely(self, condition);
    if (add_edge(self, owner, loosely) && loosely)
        add_terms(self, condition);
}

static void add_line(struct hypergraph *self, const struct line *line)
{
    for (int i = 0; i < line->assignments.count; i++) {
        const struct assignment *assignment = &line->assignments.items[i];
        add_condition(self, assignment->variable, line->guard);
        find_inputs(self->model, assignment->value, &self->inputs);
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

static void find_edges(struct hypergraph *self)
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
            find_inputs(model, i, &self->inputs);
            join_wide(self, &self->inputs);
        }
    }
}

static void add_tight_inputs(struct hypergraph *self, int condition, struct set *seen,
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
    find_inputs(self->model, condition, &self->inputs);
    if (binds_loosely(self, condition))
        return;
    for (int i = 0; i < self->inputs.count; i++)
        set_add(read, self->inputs.items[i]);
}

/* A variable that most of the protocols with any condition read says whose turn it is; but not if
 * they read it only as one term of a long sum. */
static void read_protocols(struct hypergraph *self)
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
static void find_hubs(const struct hypergraph *self)
{
    int *neighbours = memory_new(self->count, sizeof(int));
    struct map pairs = {0};
    for (int edge = 0, first = 0; edge < self->ends.count; first = self->ends.items[edge++]) {
        for (int i = first; !self->loose.items[edge] && i < self->ends.items[edge]; i++) {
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

struct hypergraph hypergraph_new(const struct model *model)
{
    const int count = model->variables.count + model->agents.count;
    struct hypergraph self = {.model = model,
                              .count = count,
                              .is_hub = memory_new(count, sizeof(bool)),
                              .only_readers = memory_new(count, sizeof(int)),
                              .partners = random_urn(count)};
    find_edges(&self);
    find_hubs(&self);
    read_protocols(&self);
    return self;
}

void hypergraph_free(struct hypergraph *self)
{
    void *blocks[] = {self->members.items, self->ends.items,  self->loose.items,
                      self->totals.items,  self->is_hub,      self->only_readers,
                      self->partners,      self->inputs.items};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    interner_free(&self->edges_seen);
    map_free(&self->parts_seen);
}
