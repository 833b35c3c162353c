/* Building and evaluating compiled expressions. An operation on constants is done at once, and a
 * variable's comparison with a constant becomes a test of its bits, by which guards are indexed. */
#include "code.h"

#include <assert.h>
#include <math.h>

static const double LARGEST_EXACT = 9007199254740991.0;

static double fail(struct evaluation *self, const struct op *op)
{
    if (!self->failure)
        self->failure = op;
    return 0;
}

static double apply(struct evaluation *self, const struct op *op, double a, double b)
{
    switch (op->kind) {
    case OP_NEGATE:
        return 0 - a;
    case OP_FLOOR:
        return floor(a);
    case OP_CEIL:
        return ceil(a) + 0.0; /* an integer has no negative zero */
    case OP_ROUND:
        return floor(a) + (a - floor(a) >= 0.5);
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b + 0.0;
    case OP_DIVIDE:
        return a / b;
    case OP_MIN:
        return a < b || isnan(a) ? a : b;
    case OP_MAX:
        return a > b || isnan(a) ? a : b;
    case OP_POWER:
        return op->is_whole && b < 0 ? fail(self, op) : pow(a, b);
    case OP_MODULO: {
        if (b <= 0)
            return fail(self, op);
        const int64_t rest = (int64_t)a % (int64_t)b;
        return (double)rest + (rest < 0 ? b : 0);
    }
    default:
        assert(op->kind == OP_LOG);
        return log(a) / log(b);
    }
}

/* Most operands are leaves, which are read without a call. */
static inline double operand_value(struct evaluation *self, int expression)
{
    const struct op *op = &self->code[expression];
    if (op->kind == OP_CONSTANT)
        return op->value;
    if (op->kind == OP_VARIABLE)
        return (double)op->field.low + field_get(&op->field, self->state);
    return code_value(self, expression);
}

static inline bool is_within(const struct op *op, const uint64_t *state)
{
    return field_get(&op->field, state) - op->from <= op->to - op->from;
}

static inline bool operand_holds(struct evaluation *self, int condition)
{
    const struct op *op = &self->code[condition];
    return op->kind == OP_WITHIN ? is_within(op, self->state) : code_holds(self, condition);
}

bool code_holds(struct evaluation *self, int condition)
{
    const struct op *op = &self->code[condition];
    switch (op->kind) {
    case OP_CONSTANT:
        return op->value != 0;
    case OP_WITHIN:
        return is_within(op, self->state);
    case OP_DEADLOCK:
        return self->is_deadlock;
    case OP_AND:
        return operand_holds(self, op->parts[0]) && operand_holds(self, op->parts[1]);
    case OP_OR:
        return operand_holds(self, op->parts[0]) || operand_holds(self, op->parts[1]);
    case OP_IF:
        return code_holds(self, op->parts[operand_holds(self, op->parts[0]) ? 1 : 2]);
    case OP_NOT:
        return !operand_holds(self, op->parts[0]);
    default:
        break;
    }
    assert(op->kind == OP_EQUAL || op->kind == OP_LESS || op->kind == OP_AT_MOST);
    const double a = operand_value(self, op->parts[0]);
    const double b = operand_value(self, op->parts[1]);
    return op->kind == OP_EQUAL ? a == b : op->kind == OP_LESS ? a < b : a <= b;
}

double code_value(struct evaluation *self, int expression)
{
    const struct op *op = &self->code[expression];
    switch (op->kind) {
    case OP_CONSTANT:
    case OP_VARIABLE:
        return operand_value(self, expression);
    case OP_IF:
        return operand_value(self, op->parts[operand_holds(self, op->parts[0]) ? 1 : 2]);
    case OP_WITHIN:
    case OP_DEADLOCK:
    case OP_AND:
    case OP_OR:
    case OP_NOT:
    case OP_EQUAL:
    case OP_LESS:
    case OP_AT_MOST:
        return code_holds(self, expression);
    default:
        break;
    }
    const double a = operand_value(self, op->parts[0]);
    const double value =
        apply(self, op, a, op->part_count > 1 ? operand_value(self, op->parts[1]) : 0);
    return !op->is_whole || fabs(value) <= LARGEST_EXACT ? value : fail(self, op);
}

bool code_explain(const struct op *failure, struct error *error)
{
    const char *reason = "this integer is past 2^53";
    if (failure->kind == OP_MODULO)
        reason = "the divisor of `mod` is not positive";
    else if (failure->kind == OP_POWER)
        reason = "this power of integers has a negative exponent, or is past 2^53";
    else if (failure->kind >= OP_FLOOR && failure->kind <= OP_ROUND)
        reason = "what is rounded here is not a number, or is past 2^53";
    return node_fail(failure->source, error, "%s", reason);
}

static int push(op_list *code, struct op op)
{
    LIST_PUSH(*code, op);
    return code->count - 1;
}

int code_constant(op_list *code, double value)
{
    return push(code,
                (struct op){.kind = OP_CONSTANT, .value = value, .last_variable = -1, .size = 1});
}

int code_variable(op_list *code, int variable, const struct field *field)
{
    return push(
        code,
        (struct op){.kind = OP_VARIABLE, .field = *field, .last_variable = variable, .size = 1});
}

/* Whether the variable that `op` reads is at a distance from `from` to `to`. */
static int within(op_list *code, struct op op, double from, double to)
{
    from = fmax(from, 0);
    to = fmin(to, op.field.span);
    if (from > to || (from == 0 && to == op.field.span))
        return code_constant(code, from <= to);
    op.kind = OP_WITHIN;
    op.from = (uint32_t)from;
    op.to = (uint32_t)to;
    return push(code, op);
}

static int simplify_comparison(op_list *code, const struct op *op)
{
    const struct op a = code->items[op->parts[0]];
    const struct op b = code->items[op->parts[1]];
    const bool is_strict = op->kind == OP_LESS;
    const bool is_equality = op->kind == OP_EQUAL;
    if (isnan(a.value) || isnan(b.value))
        return NO_CODE;
    if (a.kind == OP_VARIABLE && b.kind == OP_CONSTANT)
        return within(code, a, is_equality ? ceil(b.value) - a.field.low : 0,
                      (is_strict ? ceil(b.value) - 1 : floor(b.value)) - a.field.low);
    if (a.kind == OP_CONSTANT && b.kind == OP_VARIABLE)
        return within(code, b, (is_strict ? floor(a.value) + 1 : ceil(a.value)) - b.field.low,
                      is_equality ? floor(a.value) - b.field.low : b.field.span);
    return NO_CODE;
}

/* A shorter expression with the same value, or NO_CODE. */
static int simplify(op_list *code, const struct op *op)
{
    const struct op *first = &code->items[op->parts[0]];
    switch (op->kind) {
    case OP_AND:
    case OP_OR:
        for (int i = 0; i < 2; i++) {
            const struct op *part = &code->items[op->parts[i]];
            if (part->kind == OP_CONSTANT)
                return op->parts[(part->value != 0) == (op->kind == OP_OR) ? i : 1 - i];
        }
        return NO_CODE;
    case OP_IF:
        return first->kind == OP_CONSTANT ? op->parts[first->value != 0 ? 1 : 2] : NO_CODE;
    case OP_NOT:
        if (first->kind == OP_WITHIN && first->from == 0)
            return within(code, *first, first->to + 1.0, INFINITY);
        if (first->kind == OP_WITHIN && first->to == first->field.span)
            return within(code, *first, 0, first->from - 1.0);
        return NO_CODE;
    case OP_EQUAL:
    case OP_LESS:
    case OP_AT_MOST:
        return simplify_comparison(code, op);
    default:
        return NO_CODE;
    }
}

int code_add(op_list *code, struct op op)
{
    const int shorter = op.part_count > 0 ? simplify(code, &op) : NO_CODE;
    if (shorter != NO_CODE)
        return shorter;
    bool is_constant = op.part_count > 0;
    op.last_variable = -1;
    op.size = 1;
    op.reads_deadlock = op.kind == OP_DEADLOCK;
    for (int i = 0; i < op.part_count; i++) {
        const struct op *part = &code->items[op.parts[i]];
        is_constant &= part->kind == OP_CONSTANT;
        op.reads_deadlock |= part->reads_deadlock;
        op.size += part->size;
        if (part->last_variable > op.last_variable)
            op.last_variable = part->last_variable;
        if (part->depth >= op.depth)
            op.depth = part->depth + 1;
    }
    const int expression = push(code, op);
    if (!is_constant)
        return expression;

    /* An operation without a value stays, since it is a fault only if it is ever reached. */
    struct evaluation evaluation = {.code = code->items};
    const double value = code_value(&evaluation, expression);
    if (evaluation.failure)
        return expression;
    code->count--;
    return code_constant(code, value);
}

int code_join(op_list *code, enum op_kind kind, const int *parts, int count)
{
    if (count <= 1)
        return count ? *parts : code_constant(code, kind == OP_AND);
    const int left = code_join(code, kind, parts, count / 2);
    const int right = code_join(code, kind, parts + count / 2, count - count / 2);
    return code_add(code, (struct op){.kind = kind, .part_count = 2, .parts = {left, right}});
}

void code_list_bounds(const op_list *code, int condition, int_list *bounds)
{
    const struct op *op = &code->items[condition];
    if (op->kind == OP_WITHIN)
        LIST_PUSH(*bounds, condition);
    for (int i = 0; op->kind == OP_AND && i < 2; i++)
        code_list_bounds(code, op->parts[i], bounds);
}
