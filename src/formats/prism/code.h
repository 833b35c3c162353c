/* Compiled expressions of the PRISM language, which read a packed state. Every value is a double: a
 * truth value is 0 or 1, and an integer is exact. An expression is the number of its last
 * operation.
 */
#ifndef ENTENTE_FORMATS_PRISM_CODE_H
#define ENTENTE_FORMATS_PRISM_CODE_H

#include "entente/syntax/tree.h"

enum { NO_CODE = -1 };

enum op_kind {
    OP_CONSTANT,
    OP_VARIABLE,
    OP_WITHIN, /* whether a variable lies in an interval */
    OP_DEADLOCK,

    /* These do not always read all their parts. */
    OP_AND,
    OP_OR,
    OP_IF,

    OP_NOT,
    OP_NEGATE,
    OP_FLOOR,
    OP_CEIL,
    OP_ROUND,

    OP_EQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MIN,
    OP_MAX,
    OP_POWER,
    OP_MODULO,
    OP_LOG,
};

/* Where a variable is kept, as its distance from the least value. */
struct field {
    int word, shift;
    uint32_t mask, span; /* the greatest distance that fits, and that is allowed */
    int low;
};

struct op {
    enum op_kind kind;
    int part_count, parts[3];
    struct field field;
    uint32_t from, to; /* of OP_WITHIN, as distances */
    double value;      /* of OP_CONSTANT */
    bool is_whole;     /* its value must be an integer */
    const struct node *source;

    /* Of the whole expression, with shared parts counted each time. */
    int last_variable; /* or -1 */
    int depth;
    double size;
    bool reads_deadlock;
};

typedef LIST(struct op) op_list;

static inline uint32_t field_get(const struct field *field, const uint64_t *state)
{
    return (uint32_t)(state[field->word] >> field->shift) & field->mask;
}

static inline void field_set(const struct field *field, uint64_t *state, uint32_t distance)
{
    state[field->word] ^= (uint64_t)(field_get(field, state) ^ distance) << field->shift;
}

/* These add an expression, with its constants folded. */
int code_constant(op_list *code, double value);
int code_variable(op_list *code, int variable, const struct field *field);
int code_add(op_list *code, struct op op);

/* Joins some conditions by OP_AND or OP_OR, in their order, into a shallow expression. */
int code_join(op_list *code, enum op_kind kind, const int *parts, int count);

/* Adds the OP_WITHIN that are conjuncts of a condition. */
void code_list_bounds(const op_list *code, int condition, int_list *bounds);

struct evaluation {
    const struct op *code;
    const uint64_t *state;
    bool is_deadlock;
    const struct op *failure; /* the first operation that had no value, or NULL */
};

double code_value(struct evaluation *self, int expression);
bool code_holds(struct evaluation *self, int condition);

/* Says why an operation had no value, at its place, and returns false. */
bool code_explain(const struct op *failure, struct error *error);

#endif
