/* Whole-number expressions over a state's variables and the agents' actions. They live in a pool,
 * where equal ones are one, and each comes after its operands. False is 0 and true is 1, as values
 * and as numbers in the pool. */
#ifndef ENTENTE_GAME_EXPRESSION_H
#define ENTENTE_GAME_EXPRESSION_H

#include <stdbool.h>

#include "entente/base/interner.h"
#include "entente/base/interval.h"
#include "entente/base/map.h"
#include "entente/base/memory.h"

enum { EXPRESSION_FALSE, EXPRESSION_TRUE, EXPRESSION_MAX_DEPTH = 4000 };

/* Division is as in C, except that dividing by zero gives zero and leaves all as the remainder. */
enum operation {
    OP_CONSTANT,
    OP_VARIABLE,
    OP_ACTION,
    OP_DRAW, /* the outcome of a random draw, which a reader must replace before any model uses it
              */
    OP_NOT,
    OP_AND,
    OP_OR,
    OP_EQUAL,
    OP_LESS,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_IF,
};

struct expression {
    enum operation operation;
    int operands[3]; /* or the number of the variable, the agent or the draw */
    struct interval range;
    int depth;
    bool acts; /* it depends on an action or a draw */
};

struct pool {
    LIST(struct expression) all;
    struct interner numbers;

    /* Something was too deep or too large, which a reader refuses and resets. What is too large, or
     * twice too deep, became zero; so there is room to build on all that a reader accepts. */
    bool overflowed;
};

struct pool pool_new(void);
void pool_free(struct pool *pool);

/* These return an expression's number. What its operands decide is worked out at once. */
int pool_constant(struct pool *pool, int64_t value);
int pool_input(struct pool *pool, enum operation operation, int number, struct interval range);
int pool_not(struct pool *pool, int operand);
int pool_apply(struct pool *pool, enum operation operation, int left, int right);
int pool_if(struct pool *pool, int condition, int then, int otherwise);
int pool_equals(struct pool *pool, int operand, int64_t value);

/* One operation between all of a list, in a balanced tree. It must be OP_AND, OP_OR or OP_ADD. */
int pool_join(struct pool *pool, enum operation operation, const int *operands, int count);

/* Puts other expressions in the place of variables and actions. Zero what is not set, and free
 * `done` afterwards. */
struct rewriting {
    struct pool *pool;
    const int *actions;  /* by agent, with -1 for one that stays open; or NULL */
    const int *outcomes; /* by draw, or NULL */

    /* The replacement of a variable, or -1. Optional, and it may use the pool. */
    int (*variable)(void *context, int variable);
    void *context;
    struct map done;
};

int pool_rewrite(struct rewriting *rewriting, int expression);

/* The same for actions alone, once. */
int pool_given(struct pool *pool, const int *actions, int expression);

/* The values that an operation can give. For single values it is exact. */
struct interval operation_range(enum operation operation, const struct interval *operands);
int operation_arity(enum operation operation);

/* Whether a condition is false for all values of its inputs. It halves their ranges, and says no
 * once it has looked at `budget` expressions. */
bool pool_refutes(const struct pool *pool, int condition, long budget);

/* Replaces `parts` with the expressions that one is made of, in rising order. */
void pool_parts(const struct pool *pool, int expression, int_list *parts);

static inline const struct expression *pool_at(const struct pool *pool, int expression)
{
    return &pool->all.items[expression];
}

#endif
