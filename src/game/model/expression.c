/* The pool of expressions: hash-consed, with constants folded and a range for each. */
#include "entente/game/expression.h"

#include <math.h>

static const int64_t LARGEST = INT64_C(1) << 60;

struct pool pool_new(void)
{
    struct pool pool = {0};
    pool_constant(&pool, 0);
    pool_constant(&pool, 1);
    return pool;
}

void pool_free(struct pool *pool)
{
    free(pool->all.items);
    interner_free(&pool->numbers);
}

static int intern(struct pool *pool, struct expression expression)
{
    const int *operands = expression.operands;
    const uint64_t key[] = {map_pair(expression.operation, operands[0]),
                            map_pair(operands[1], operands[2]), (uint64_t)expression.range.least,
                            (uint64_t)expression.range.most};
    /* The room comes first, so that abandoned work leaves no number without its expression. */
    LIST_RESERVE(pool->all, pool->all.count + 1);
    const int number = interner_add(&pool->numbers, key, sizeof(key));
    if (number == pool->all.count)
        LIST_PUSH(pool->all, expression);
    return number;
}

int pool_constant(struct pool *pool, int64_t value)
{
    return intern(pool, (struct expression){.operation = OP_CONSTANT, .range = {value, value}});
}

int pool_input(struct pool *pool, enum operation operation, int number, struct interval range)
{
    return range.least == range.most
               ? pool_constant(pool, range.least)
               : intern(pool, (struct expression){.operation = operation,
                                                  .operands = {number},
                                                  .range = range,
                                                  .acts = operation != OP_VARIABLE});
}

int operation_arity(enum operation operation)
{
    return operation < OP_NOT ? 0 : operation == OP_NOT ? 1 : operation == OP_IF ? 3 : 2;
}

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t size_of(struct interval range)
{
    return larger(llabs(range.least), llabs(range.most));
}

static struct interval product_range(struct interval a, struct interval b)
{
    if ((double)size_of(a) * (double)size_of(b) > (double)LARGEST)
        return (struct interval){0, 2 * LARGEST};
    const int64_t corners[] = {a.least * b.least, a.least * b.most, a.most * b.least,
                               a.most * b.most};
    return (struct interval){
        smaller(smaller(corners[0], corners[1]), smaller(corners[2], corners[3])),
        larger(larger(corners[0], corners[1]), larger(corners[2], corners[3]))};
}

static struct interval division_range(bool is_quotient, struct interval a, struct interval b)
{
    if (a.least == a.most && b.least == b.most) {
        const int64_t quotient = b.least ? a.least / b.least : 0;
        const int64_t value = is_quotient ? quotient : a.least - quotient * b.least;
        return (struct interval){value, value};
    }
    const int64_t size = !is_quotient && b.least > 0 ? smaller(size_of(a), b.most - 1) : size_of(a);
    return (struct interval){a.least >= 0 && b.least >= 0 ? 0 : -size, size};
}

struct interval operation_range(enum operation operation, const struct interval *operands)
{
    const struct interval a = operands[0];
    const struct interval b = operands[1];
    switch (operation) {
    case OP_NOT:
        return (struct interval){!a.most, !a.least};
    case OP_AND:
        return (struct interval){a.least && b.least, a.most && b.most};
    case OP_OR:
        return (struct interval){a.least || b.least, a.most || b.most};
    case OP_EQUAL:
        return (struct interval){a.least == b.most && a.most == b.least,
                                 a.least <= b.most && b.least <= a.most};
    case OP_LESS:
        return (struct interval){a.most < b.least, a.least < b.most};
    case OP_ADD:
        return (struct interval){a.least + b.least, a.most + b.most};
    case OP_SUBTRACT:
        return (struct interval){a.least - b.most, a.most - b.least};
    case OP_MULTIPLY:
        return product_range(a, b);
    case OP_IF:
        return a.least == a.most ? operands[a.least ? 1 : 2]
                                 : (struct interval){smaller(b.least, operands[2].least),
                                                     larger(b.most, operands[2].most)};
    default:
        return division_range(operation == OP_DIVIDE, a, b);
    }
}

static int add(struct pool *pool, struct expression expression)
{
    struct interval ranges[3] = {0};
    for (int i = 0; i < operation_arity(expression.operation); i++) {
        const struct expression *operand = pool_at(pool, expression.operands[i]);
        ranges[i] = operand->range;
        expression.acts |= operand->acts;
        expression.depth = (int)larger(expression.depth, operand->depth + 1);
    }
    expression.range = operation_range(expression.operation, ranges);
    const bool is_too_large = size_of(expression.range) > LARGEST;
    pool->overflowed |= is_too_large || expression.depth > EXPRESSION_MAX_DEPTH;
    if (is_too_large || expression.depth > 2 * EXPRESSION_MAX_DEPTH)
        return EXPRESSION_FALSE;
    if (expression.range.least == expression.range.most)
        return (uint64_t)expression.range.least <= 1 ? (int)expression.range.least
                                                     : pool_constant(pool, expression.range.least);
    return intern(pool, expression);
}

int pool_not(struct pool *pool, int operand)
{
    const struct expression *inner = pool_at(pool, operand);
    return inner->operation == OP_NOT
               ? inner->operands[0]
               : add(pool, (struct expression){.operation = OP_NOT, .operands = {operand}});
}

static bool is_truth(const struct pool *pool, int expression)
{
    return pool_at(pool, expression)->range.least >= 0 &&
           pool_at(pool, expression)->range.most <= 1;
}

int pool_apply(struct pool *pool, enum operation operation, int left, int right)
{
    const bool commutes = operation == OP_AND || operation == OP_OR || operation == OP_EQUAL ||
                          operation == OP_ADD || operation == OP_MULTIPLY;
    if (commutes && left < right)
        return pool_apply(pool, operation, right, left);
    const bool one_is_neutral = operation == OP_AND || operation == OP_MULTIPLY ||
                                operation == OP_DIVIDE ||
                                (operation == OP_EQUAL && is_truth(pool, left));
    const bool zero_is_neutral =
        operation == OP_OR || operation == OP_ADD || operation == OP_SUBTRACT;
    if ((one_is_neutral && right == 1) || (zero_is_neutral && right == 0) ||
        (left == right && (operation == OP_AND || operation == OP_OR)))
        return left;
    if (operation == OP_EQUAL && left == right)
        return EXPRESSION_TRUE;
    if (operation == OP_EQUAL && right == 0 && is_truth(pool, left))
        return pool_not(pool, left);
    return add(pool, (struct expression){.operation = operation, .operands = {left, right}});
}

int pool_if(struct pool *pool, int condition, int then, int otherwise)
{
    if (condition <= EXPRESSION_TRUE || then == otherwise)
        return condition ? then : otherwise;
    return add(pool,
               (struct expression){.operation = OP_IF, .operands = {condition, then, otherwise}});
}

int pool_equals(struct pool *pool, int operand, int64_t value)
{
    return pool_apply(pool, OP_EQUAL, operand, pool_constant(pool, value));
}

int pool_join(struct pool *pool, enum operation operation, const int *operands, int count)
{
    if (count <= 1)
        return count ? operands[0] : operation == OP_AND;
    const int left = pool_join(pool, operation, operands, count / 2);
    return pool_apply(pool, operation, left,
                      pool_join(pool, operation, operands + count / 2, count - count / 2));
}

static int rising(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

void pool_parts(const struct pool *pool, int expression, int_list *parts)
{
    struct map seen = {0};
    parts->count = 0;
    LIST_PUSH(*parts, expression);
    for (int i = 0; i < parts->count; i++) {
        const struct expression *part = pool_at(pool, parts->items[i]);
        for (int j = 0; j < operation_arity(part->operation); j++)
            if (map_intern(&seen, (uint64_t)part->operands[j], parts->count) == parts->count)
                LIST_PUSH(*parts, part->operands[j]);
    }
    qsort(parts->items, parts->count, sizeof(int), rising);
    map_free(&seen);
}
