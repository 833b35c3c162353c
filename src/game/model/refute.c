/* Refutes a condition by interval arithmetic, with branch and prune on the ranges of its inputs. */
#include "entente/game/expression.h"

struct refutation {
    const struct pool *pool;
    int_list parts;
    int *operands;           /* three for each part, as places among the parts */
    struct interval *ranges; /* by place */
    long budget;
};

/* The widest input is halved. */
static bool refute(struct refutation *self)
{
    int widest = -1;
    int64_t width = 0;
    for (int i = 0; i < self->parts.count; i++) {
        const enum operation operation = pool_at(self->pool, self->parts.items[i])->operation;
        const int *places = self->operands + 3 * i;
        if (operation >= OP_NOT) {
            self->ranges[i] = operation_range(
                operation, (struct interval[]){self->ranges[places[0]], self->ranges[places[1]],
                                               self->ranges[places[2]]});
        } else if (self->ranges[i].most - self->ranges[i].least > width) {
            width = self->ranges[i].most - self->ranges[i].least;
            widest = i;
        }
    }
    const struct interval truth = self->ranges[self->parts.count - 1];
    if (truth.least == truth.most || (self->budget -= self->parts.count) < 0)
        return !truth.most;
    const struct interval whole = self->ranges[widest];
    self->ranges[widest].most = whole.least + width / 2;
    bool refuted = refute(self);
    self->ranges[widest] = (struct interval){whole.least + width / 2 + 1, whole.most};
    refuted = refuted && refute(self);
    self->ranges[widest] = whole;
    return refuted;
}

bool pool_refutes(const struct pool *pool, int condition, long budget)
{
    struct refutation self = {.pool = pool, .budget = budget};
    struct map places = {0};
    pool_parts(pool, condition, &self.parts);
    self.operands = memory_new(3 * (size_t)self.parts.count, sizeof(int));
    self.ranges = memory_new(self.parts.count, sizeof(struct interval));
    for (int i = 0; i < self.parts.count; i++) {
        const struct expression *part = pool_at(pool, self.parts.items[i]);
        map_intern(&places, (uint64_t)self.parts.items[i], i);
        self.ranges[i] = part->range;
        for (int j = 0; j < operation_arity(part->operation); j++)
            self.operands[3 * i + j] = map_find(&places, (uint64_t)part->operands[j]);
    }
    const bool refuted = refute(&self);
    map_free(&places);
    free(self.parts.items);
    free(self.operands);
    free(self.ranges);
    return refuted;
}
