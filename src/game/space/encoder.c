/* Bit blasting: ripple-carry addition, long multiplication and long division on vectors of
 * diagrams. Each result is as wide as its expression's range needs, so nothing can overflow. */
#include "entente/game/encoder.h"

enum { WIDEST = 64 };

/* In two's complement, from the lowest bit. The highest stands for all above it. */
struct vector {
    int width;
    dd bits[WIDEST];
};

static int width_for(struct interval range)
{
    const int positive = model_width(range.most);
    const int negative = model_width(-range.least - 1);
    return 1 + (positive > negative ? positive : negative);
}

static dd bit_of(const struct vector *vector, int bit)
{
    return vector->bits[bit < vector->width ? bit : vector->width - 1];
}

static int wider(const struct vector *a, const struct vector *b)
{
    return a->width > b->width ? a->width : b->width;
}

static struct vector constant(int64_t value, int width)
{
    struct vector vector = {.width = width};
    for (int bit = 0; bit < width; bit++)
        vector.bits[bit] = (dd)((uint64_t)value >> bit & 1);
    return vector;
}

static struct vector sum(const struct vector *a, const struct vector *b, bool subtracts, int width)
{
    struct vector result = {.width = width};
    dd carry = subtracts;
    for (int bit = 0; bit < width; bit++) {
        const dd other = subtracts ? dd_not(bit_of(b, bit)) : bit_of(b, bit);
        const dd differ = dd_xor(bit_of(a, bit), other);
        result.bits[bit] = dd_xor(differ, carry);
        carry = dd_choose(differ, carry, other);
    }
    return result;
}

static struct vector choice(dd condition, const struct vector *then, const struct vector *otherwise,
                            int width)
{
    struct vector result = {.width = width};
    for (int bit = 0; bit < width; bit++)
        result.bits[bit] = dd_choose(condition, bit_of(then, bit), bit_of(otherwise, bit));
    return result;
}

static struct vector product(const struct vector *a, const struct vector *b, int width)
{
    struct vector result = constant(0, width);
    for (int shift = 0; shift < width; shift++) {
        struct vector row = constant(0, width);
        for (int bit = shift; bit < width; bit++)
            row.bits[bit] = dd_and(bit_of(a, bit - shift), bit_of(b, shift));
        if (bit_of(b, shift) != DD_FALSE)
            result = sum(&result, &row, false, width);
    }
    return result;
}

static dd equal(const struct vector *a, const struct vector *b)
{
    dd same = DD_TRUE;
    for (int bit = 0; bit < wider(a, b); bit++)
        same = dd_minus(same, dd_xor(bit_of(a, bit), bit_of(b, bit)));
    return same;
}

/* The highest bit that differs decides, and the sign bit does so the other way round. */
static dd less(const struct vector *a, const struct vector *b)
{
    dd below = DD_FALSE;
    for (int bit = 0; bit < wider(a, b); bit++)
        below = dd_choose(dd_xor(bit_of(a, bit), bit_of(b, bit)),
                          bit_of(bit + 1 < wider(a, b) ? b : a, bit), below);
    return below;
}

static struct vector negated_if(dd condition, const struct vector *vector, int width)
{
    const struct vector zero = constant(0, 1);
    const struct vector negative = sum(&zero, vector, true, width);
    return choice(condition, &negative, vector, width);
}

/* Long division of the sizes. */
static struct vector divide(const struct vector *a, const struct vector *b, bool wants_quotient,
                            int width)
{
    const int room = wider(a, b) + 2;
    const struct vector zero = constant(0, 1);
    const struct vector dividend = negated_if(bit_of(a, WIDEST), a, room);
    const struct vector divisor = negated_if(bit_of(b, WIDEST), b, room);
    const dd divisible = dd_not(equal(b, &zero));
    struct vector quotient = constant(0, room);
    struct vector rest = constant(0, room);
    for (int bit = room - 2; bit >= 0; bit--) {
        for (int i = room - 1; i >= 0; i--)
            rest.bits[i] = i ? rest.bits[i - 1] : dividend.bits[bit];
        const struct vector reduced = sum(&rest, &divisor, true, room);
        quotient.bits[bit] = dd_minus(divisible, less(&rest, &divisor));
        rest = choice(quotient.bits[bit], &reduced, &rest, room);
    }
    return wants_quotient
               ? negated_if(dd_xor(bit_of(a, WIDEST), bit_of(b, WIDEST)), &quotient, width)
               : negated_if(bit_of(a, WIDEST), &rest, width);
}

static struct vector input(const struct encoder *self, const struct expression *expression,
                           int width)
{
    const int item = expression->operands[0] +
                     (expression->operation == OP_ACTION ? self->model->variables.count : 0);
    const int_list *bits = &self->layout.bits[item];
    struct vector distance = constant(0, bits->count + 1);
    for (int bit = 0; bit < bits->count; bit++)
        distance.bits[bit] = dd_literal(bits->items[bit], true);
    const struct vector least = constant(expression->range.least, width);
    return expression->range.least ? sum(&distance, &least, false, width) : distance;
}

static struct vector recall(const struct encoder *self, int expression)
{
    struct vector vector = {.width = width_for(pool_at(&self->model->pool, expression)->range)};
    for (int bit = 0; bit < vector.width; bit++)
        vector.bits[bit] = self->bits.items[self->first_bit.items[expression] - 1 + bit];
    return vector;
}

static struct vector compute(const struct encoder *self, const struct expression *expression)
{
    const int width = width_for(expression->range);
    struct vector parts[3] = {{.width = 1}, {.width = 1}, {.width = 1}};
    for (int i = 0; i < operation_arity(expression->operation); i++)
        parts[i] = recall(self, expression->operands[i]);
    switch (expression->operation) {
    case OP_CONSTANT:
        return constant(expression->range.least, width);
    case OP_VARIABLE:
    case OP_ACTION:
        return input(self, expression, width);
    case OP_NOT:
        return (struct vector){2, {dd_not(parts[0].bits[0])}};
    case OP_AND:
    case OP_OR:
        return (struct vector){2,
                               {(expression->operation == OP_AND ? dd_and : dd_or)(
                                   parts[0].bits[0], parts[1].bits[0])}};
    case OP_EQUAL:
    case OP_LESS:
        return (struct vector){
            2, {(expression->operation == OP_EQUAL ? equal : less)(&parts[0], &parts[1])}};
    case OP_ADD:
    case OP_SUBTRACT:
        return sum(&parts[0], &parts[1], expression->operation == OP_SUBTRACT, width);
    case OP_MULTIPLY:
        return product(&parts[0], &parts[1], width);
    case OP_IF:
        return choice(parts[0].bits[0], &parts[1], &parts[2], width);
    default:
        return divide(&parts[0], &parts[1], expression->operation == OP_DIVIDE, width);
    }
}

static void remember(struct encoder *self, int number)
{
    const int mark = dd_mark();
    const struct expression *expression = pool_at(&self->model->pool, number);
    const struct vector vector = compute(self, expression);
    self->first_bit.items[number] = self->bits.count + 1;
    for (int bit = 0; bit < width_for(expression->range); bit++) {
        LIST_PUSH(self->bits, DD_FALSE);
        dd_store(&self->bits.items[self->bits.count - 1], bit_of(&vector, bit));
    }
    dd_release(mark);
}

/* Operands first, with a stack of its own, since an expression may be thousands deep. */
static struct vector encode(struct encoder *self, int whole)
{
    while (self->first_bit.count <= whole)
        LIST_PUSH(self->first_bit, 0);
    self->pending.count = 0;
    LIST_PUSH(self->pending, whole);
    while (self->pending.count > 0) {
        const int waiting = self->pending.count;
        const int number = self->pending.items[waiting - 1];
        const struct expression *expression = pool_at(&self->model->pool, number);
        for (int i = 0; i < operation_arity(expression->operation); i++)
            if (!self->first_bit.items[expression->operands[i]])
                LIST_PUSH(self->pending, expression->operands[i]);
        if (self->pending.count > waiting)
            continue;
        if (!self->first_bit.items[number])
            remember(self, number);
        self->pending.count--;
    }
    return recall(self, whole);
}

dd encode_condition(struct encoder *self, int condition)
{
    return encode(self, condition).bits[0];
}

/* The distance is worked out on the bits, since in the pool it could be too large. */
dd encode_assignment(struct encoder *self, const struct assignment *assignment)
{
    const int_list *bits = &self->layout.bits[assignment->variable];
    const int64_t least = self->model->variables.items[assignment->variable].range.least;
    const struct vector offset = constant(-least, WIDEST);
    const struct vector value = encode(self, assignment->value);
    const struct vector distance = least ? sum(&value, &offset, false, bits->count) : value;
    dd relation = encode_condition(self, model_fits(self->model, assignment));
    for (int bit = 0; bit < bits->count; bit++)
        relation = dd_minus(relation,
                            dd_xor(dd_literal(bits->items[bit] + 1, true), bit_of(&distance, bit)));
    return relation;
}

dd encode_value(const struct encoder *self, int item, int64_t distance)
{
    dd cube = DD_TRUE;
    for (int bit = 0; bit < self->layout.bits[item].count; bit++)
        cube = dd_and(dd_literal(self->layout.bits[item].items[bit], distance >> bit & 1), cube);
    return cube;
}

void encoder_clear(struct encoder *self)
{
    dd_free_slots(self->bits.items, self->bits.count);
    free(self->first_bit.items);
    free(self->pending.items);
    *self = (struct encoder){.model = self->model, .layout = self->layout};
}
