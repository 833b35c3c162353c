/* Enumerates the states that satisfy a model's start condition: depth first, halving one range at a
 * time, and pruning by interval arithmetic. */
#include "entente/game/stepper.h"

/* A variable whose range has been cut to its lower half, or on the second visit to the upper. */
struct cut {
    int variable;
    struct interval whole;
    bool is_upper;
};

struct starts {
    const struct model *model;
    int_list parts;
    struct interval *box, *ranges; /* by variable, and by expression */
    LIST(struct cut) cuts;
    uint64_t *state;
};

struct starts *starts_new(const struct model *model)
{
    struct starts *self = memory_new(1, sizeof(*self));
    *self = (struct starts){.model = model,
                            .box = memory_new(model->variables.count, sizeof(struct interval)),
                            .ranges = memory_new(model->start + 1, sizeof(struct interval)),
                            .state = memory_new(model->game.state_words, sizeof(uint64_t))};
    pool_parts(&model->pool, model->start, &self->parts);
    for (int i = 0; i < model->variables.count; i++)
        self->box[i] = model->variables.items[i].range;
    return self;
}

void starts_free(struct starts *self)
{
    if (!self)
        return;
    free(self->parts.items);
    free(self->box);
    free(self->ranges);
    free(self->cuts.items);
    free(self->state);
    free(self);
}

static bool may_hold(const struct starts *self)
{
    for (int i = 0; i < self->parts.count; i++) {
        const struct expression *part = pool_at(&self->model->pool, self->parts.items[i]);
        struct interval operands[3] = {0};
        for (int j = 0; j < operation_arity(part->operation); j++)
            operands[j] = self->ranges[part->operands[j]];
        self->ranges[self->parts.items[i]] = part->operation == OP_CONSTANT ? part->range
                                             : part->operation == OP_VARIABLE
                                                 ? self->box[part->operands[0]]
                                                 : operation_range(part->operation, operands);
    }
    return self->ranges[self->model->start].most;
}

static int64_t middle_of(struct interval range)
{
    return range.least + (range.most - range.least) / 2;
}

static bool backtrack(struct starts *self)
{
    for (; self->cuts.count > 0; self->cuts.count--) {
        struct cut *cut = &self->cuts.items[self->cuts.count - 1];
        self->box[cut->variable] = cut->whole;
        if (!cut->is_upper) {
            self->box[cut->variable].least = middle_of(cut->whole) + 1;
            cut->is_upper = true;
            return true;
        }
    }
    return false;
}

bool starts_step(struct starts *self, const uint64_t **found, long *work)
{
    const int count = self->model->variables.count;
    *found = NULL;
    *work += self->parts.count;
    if (!may_hold(self))
        return backtrack(self);
    int open = self->cuts.count ? self->cuts.items[self->cuts.count - 1].variable : 0;
    while (open < count && self->box[open].least == self->box[open].most)
        open++;
    if (open < count) {
        LIST_PUSH(self->cuts, (struct cut){.variable = open, .whole = self->box[open]});
        self->box[open].most = middle_of(self->box[open]);
        return true;
    }
    for (int i = 0; i < count; i++)
        variable_put(&self->model->variables.items[i], self->state, self->box[i].least);
    *found = self->state;
    return backtrack(self);
}
