/* A conjunctively partitioned transition relation (Burch, Clarke and Long, 1991). Each protocol and
 * each block is a part. Parts are joined into clusters while those stay small, and a product
 * quantifies each variable after the last cluster that reads it. */
#include "relation.h"

#include <string.h>

#include "entente/base/ranking.h"

/* A cluster is closed once it has more nodes than this. */
enum { LARGEST_CLUSTER = 20000, LARGEST_CONFINED = 200000, ROOMY_TABLE = 200000 };

static int top_of(const struct layout *layout, int item)
{
    return layout->bits[item].count ? layout->bits[item].items[0] : 0;
}

/* Protocols come first, since they rule out most joint actions. Each kind goes from the bottom up.
 */
static void order_parts(struct relation *self)
{
    const struct model *model = self->encoder.model;
    const struct layout *layout = &self->encoder.layout;
    const int count = model->agents.count + model->blocks.count;
    struct ranked *order = memory_new(count, sizeof(*order));
    for (int agent = 0; agent < model->agents.count; agent++)
        order[agent] = (struct ranked){
            -layout->end - 1 - top_of(layout, model->variables.count + agent), -1 - agent};
    for (int number = 0; number < model->blocks.count; number++) {
        const struct block *block = &model->blocks.items[number];
        int top = 0;
        for (int i = 0; i < block->lines.count; i++) {
            for (int j = 0; j < block->lines.items[i].assignments.count; j++) {
                set_add(self->changing, block->lines.items[i].assignments.items[j].variable);
                top = top_of(layout, block->lines.items[i].assignments.items[j].variable);
            }
        }
        order[model->agents.count + number] = (struct ranked){-top, number};
    }
    ranking_sort(order, count);
    for (int i = 0; i < count; i++)
        LIST_PUSH(self->parts, order[i].item);
    free(order);
}

void relation_add_bits(const struct relation *self, int item, struct set *bits)
{
    const int_list *own = &self->encoder.layout.bits[item];
    for (int i = 0; i < own->count; i++)
        set_add(bits, own->items[i]);
}

static void sort_bits(struct relation *self)
{
    const struct layout *layout = &self->encoder.layout;
    for (int item = 0; item < layout->item_count; item++) {
        const bool is_action = item >= self->changing->size;
        for (int i = 0; i < layout->bits[item].count; i++) {
            const int bit = layout->bits[item].items[i];
            set_add(is_action ? self->bits_of_actions : self->bits_now, bit);
            dd_renaming_add(self->backwards, bit + 1, bit);
            if (is_action || !set_has(self->changing, item))
                continue;
            set_add(self->bits_changing, bit);
            set_add(self->bits_next, bit + 1);
            dd_renaming_add(self->forwards, bit, bit + 1);
        }
    }
    for (int rank = 0; rank < layout->agent_order.count; rank++)
        dd_renaming_add(self->to_ranks, layout->hired[layout->agent_order.items[rank]], rank);
}

struct relation *relation_new(struct model *model)
{
    struct relation *self = memory_new(1, sizeof(*self));
    const struct layout layout = layout_new(model);
    dd_reserve(layout.end);
    dd_want_room(ROOMY_TABLE);
    *self = (struct relation){.encoder = {.model = model, .layout = layout},
                              .allowed = memory_new(model->agents.count, sizeof(dd)),
                              .last_cluster = memory_new(layout.end, sizeof(int)),
                              .changing = set_new(model->variables.count),
                              .bits_now = set_new(layout.end),
                              .bits_changing = set_new(layout.end),
                              .bits_next = set_new(layout.end),
                              .bits_of_actions = set_new(layout.end),
                              .assigned = set_new(layout.end),
                              .scratch = set_new(layout.end),
                              .forwards = dd_renaming_new(),
                              .backwards = dd_renaming_new(),
                              .to_ranks = dd_renaming_new()};
    order_parts(self);
    sort_bits(self);
    LIST_PUSH(self->clusters, DD_TRUE);
    self->surprises = memory_new(self->parts.count, sizeof(dd));
    return self;
}

void relation_free(struct relation *self)
{
    void *blocks[] = {self->last_cluster,  self->changing,    self->bits_now,
                      self->bits_changing, self->bits_next,   self->bits_of_actions,
                      self->scratch,       self->parts.items, self->assigned};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    dd_free_slots(self->allowed, self->encoder.model->agents.count);
    dd_free_slots(self->clusters.items, self->clusters.count);
    dd_free_slots(self->surprises, self->parts.count);
    dd_renaming_free(self->forwards);
    dd_renaming_free(self->backwards);
    dd_renaming_free(self->to_ranks);
    encoder_clear(&self->encoder);
    layout_free(&self->encoder.layout);
    free(self);
}

static dd encode_allowed(struct relation *self, int agent, int first, int end)
{
    const struct model *model = self->encoder.model;
    if (end - first == 1)
        return dd_and(
            encode_value(&self->encoder, model->variables.count + agent, first),
            encode_condition(&self->encoder, model->agents.items[agent].allowed.items[first]));
    const dd lower = encode_allowed(self, agent, first, (first + end) / 2);
    return dd_or(lower, encode_allowed(self, agent, (first + end) / 2, end));
}

/* That the block's variables stay, but for those that a line assigns. */
static dd encode_frame(const struct relation *self, const struct line *line)
{
    dd frame = DD_TRUE;
    set_assign(self->scratch, self->assigned);
    for (int i = 0; line && i < line->assignments.count; i++) {
        const int_list *bits = &self->encoder.layout.bits[line->assignments.items[i].variable];
        for (int bit = 0; bit < bits->count; bit++)
            set_remove(self->scratch, bits->items[bit]);
    }
    for (int bit = self->scratch->size - 1; bit >= 0; bit--)
        if (set_has(self->scratch, bit))
            frame = dd_choose(dd_xor(dd_literal(bit, true), dd_literal(bit + 1, true)), DD_FALSE,
                              frame);
    return frame;
}

int line_overflow(struct model *model, const struct line *line)
{
    int_list each = {0};
    for (int i = 0; i < line->assignments.count; i++)
        LIST_PUSH(each, model_fits(model, &line->assignments.items[i]));
    const int fits = pool_join(&model->pool, OP_AND, each.items, each.count);
    free(each.items);
    return pool_apply(&model->pool, OP_AND, line->guard, pool_not(&model->pool, fits));
}

struct firing {
    dd enabled, steps, surprises;
};

/* By halves, which keeps the operands of each union of like size. */
static struct firing encode_lines(struct relation *self, const struct line *lines, int count)
{
    if (count > 1) {
        const struct firing first = encode_lines(self, lines, count / 2);
        const struct firing second = encode_lines(self, lines + count / 2, count - count / 2);
        return (struct firing){
            dd_or(first.enabled, second.enabled), dd_or(first.steps, second.steps),
            dd_or(dd_or(first.surprises, second.surprises), dd_and(first.enabled, second.enabled))};
    }
    if (count == 0)
        return (struct firing){.enabled = DD_FALSE, .steps = DD_FALSE};
    const int mark = dd_mark();
    const dd guard = encode_condition(&self->encoder, lines->guard);
    dd steps = guard;
    for (int i = 0; i < lines->assignments.count; i++)
        steps = dd_and(steps, encode_assignment(&self->encoder, &lines->assignments.items[i]));
    steps = dd_release_but(mark, dd_and(steps, encode_frame(self, lines)));
    return (struct firing){
        guard, steps, encode_condition(&self->encoder, line_overflow(self->encoder.model, lines))};
}

static dd encode_block(struct relation *self, const struct block *block)
{
    set_clear(self->assigned);
    for (int i = 0; i < block->lines.count; i++)
        for (int j = 0; j < block->lines.items[i].assignments.count; j++)
            relation_add_bits(self, block->lines.items[i].assignments.items[j].variable,
                              self->assigned);
    const struct firing firing = encode_lines(self, block->lines.items, block->lines.count);
    dd_store(&self->surprises[self->parts_done], firing.surprises);
    return dd_choose(firing.enabled, firing.steps, encode_frame(self, NULL));
}

static void note_supports(const struct relation *self)
{
    memset(self->last_cluster, 0, self->encoder.layout.end * sizeof(int));
    for (int cluster = 1; cluster < self->clusters.count; cluster++) {
        const struct dd_table table =
            dd_flatten(self->clusters.items[cluster], self->encoder.layout.end);
        for (int node = DD_TRUE + 1; node < table.nodes.count; node++)
            self->last_cluster[table.nodes.items[node].variable] = cluster;
        free(table.nodes.items);
    }
}

bool relation_build(struct relation *self)
{
    const struct model *model = self->encoder.model;
    if (self->parts_done == self->parts.count) {
        note_supports(self);
        return true;
    }
    const int part = self->parts.items[self->parts_done];
    const dd own = part < 0
                       ? encode_allowed(self, -1 - part, 0, model_action_count(model, -1 - part))
                       : encode_block(self, &model->blocks.items[part]);
    if (part < 0)
        dd_store(&self->allowed[-1 - part], own);
    const dd last = self->clusters.items[self->clusters.count - 1];
    /* A conjunction can be as large as the product of the sizes, so a hopeless one is not tried. */
    const dd joined =
        (double)dd_size(last) * dd_size(own) > 1e3 * LARGEST_CLUSTER ? DD_FALSE : dd_and(last, own);
    const bool joins = joined != DD_FALSE && dd_size(joined) <= LARGEST_CLUSTER;
    if (!joins)
        LIST_PUSH(self->clusters, DD_FALSE);
    dd_store(&self->clusters.items[self->clusters.count - 1], joins ? joined : own);
    self->parts_done++;
    return false;
}

/* Where the step is in pieces, a step backwards would pass through all kinds of states that never
 * occur. */
bool relation_confine(struct relation *self, dd reached)
{
    if (self->clusters.count == 1)
        return true;
    dd *clusters = self->clusters.items;
    if (!self->is_confined) {
        dd_store(&clusters[0], dd_and(clusters[0], reached));
        self->is_confined = true;
    } else {
        /* Among the reachable states, the first cluster may have room for the next. */
        const dd joined = dd_and(clusters[0], clusters[1]);
        if (dd_size(joined) > LARGEST_CONFINED)
            return true;
        dd_store(&clusters[0], joined);
        dd_store(&clusters[1], DD_FALSE);
        self->clusters.count--;
        memmove(clusters + 1, clusters + 2, (self->clusters.count - 1) * sizeof(dd));
    }
    note_supports(self);
    return false;
}

dd relation_product(const struct relation *self, dd f, const struct set *quantified, dd cube)
{
    const int mark = dd_mark();
    for (int cluster = 0; cluster < self->clusters.count; cluster++) {
        set_clear(self->scratch);
        SET_EACH(bit, quantified)
            if (self->last_cluster[bit] == cluster)
                set_add(self->scratch, bit);
        const dd step = dd_restrict(self->clusters.items[cluster], cube);
        f = dd_release_but(mark, dd_and_exists(f, step, dd_cube(self->scratch, true)));
    }
    return f;
}

dd relation_can_happen(const struct relation *self, dd states, dd condition)
{
    const struct model *model = self->encoder.model;
    const int mark = dd_mark();
    condition = dd_and(condition, states);
    for (int agent = 0; condition != DD_FALSE && agent < model->agents.count; agent++) {
        set_clear(self->scratch);
        relation_add_bits(self, model->variables.count + agent, self->scratch);
        condition = dd_and_exists(condition, self->allowed[agent], dd_cube(self->scratch, true));
    }
    return dd_release_but(mark, condition);
}

/* The expression takes a value past its range for the pattern of bits that it is, so those go. */
dd relation_starts(struct relation *self)
{
    const struct model *model = self->encoder.model;
    dd starts = encode_condition(&self->encoder, model->start);
    for (int variable = 0; variable < model->variables.count; variable++) {
        const struct interval range = model->variables.items[variable].range;
        const int_list *bits = &self->encoder.layout.bits[variable];
        dd above = DD_FALSE;
        for (int bit = 0; bit < bits->count; bit++)
            above = ((range.most - range.least) >> bit & 1 ? dd_and : dd_or)(
                dd_literal(bits->items[bit], true), above);
        starts = dd_minus(starts, above);
    }
    return starts;
}
