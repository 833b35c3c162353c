/* The syntax tree of formulas, expressions and statements, in every dialect. */
#ifndef ENTENTE_SYNTAX_TREE_H
#define ENTENTE_SYNTAX_TREE_H

#include "entente/base/interval.h"
#include "entente/syntax/words.h"

enum node_kind {
    NODE_NUMBER,
    NODE_DECIMAL,
    NODE_PERCENT, /* of its one part */
    NODE_TRUTH,
    NODE_SELF,
    NODE_ANY,
    NODE_NAME, /* with its arguments. The rules' checker gives it a kind of the next eight */
    NODE_LOCAL,
    NODE_SYMBOL,
    NODE_ACTION,
    NODE_LAST,
    NODE_NEXT,
    NODE_INDEX,
    NODE_ABS,
    NODE_PAYOFF,
    NODE_REDUCE, /* a fold of its arguments */
    NODE_FOLD,   /* binders, and then a body */
    NODE_BINDER,
    NODE_TUPLE, /* with one part, a pair of parentheses */
    NODE_SET,
    NODE_RANGE,
    NODE_IF,
    NODE_NOT,
    NODE_NEGATE,

    /* Infix operators. The sign of each stands just before its later parts. */
    NODE_IFF,
    NODE_IMPLIES,
    NODE_OR, /* these two have any number of parts */
    NODE_AND,
    NODE_EQUAL,
    NODE_UNEQUAL,
    NODE_LESS,
    NODE_AT_MOST,
    NODE_GREATER,
    NODE_AT_LEAST,
    NODE_IN,
    NODE_DOES,
    NODE_ADD,
    NODE_SUBTRACT,
    NODE_MULTIPLY,
    NODE_DIVIDE,
    NODE_MODULO,
    NODE_POWER,
    NODE_XOR,
    NODE_UNTIL,
    NODE_RELEASE,

    /* Names that the parser has looked up. The value is the number. An agent, a group or `all` may
       have a term as its part, which comes first if it is an agent. */
    NODE_FACT,
    NODE_AGENT,
    NODE_GROUP,
    NODE_GREEN, /* an agent's GreenStates */
    NODE_GOAL,

    /* The logics. */
    NODE_MEMBER,    /* Agent.variable */
    NODE_ATOM,      /* a condition or a term, within a sentence */
    NODE_TEMPORAL,  /* its name has letters of AEXFG, which apply from the right */
    NODE_BOUND,     /* `<=k` and the last operand of an F, G, U or R, with k as the value */
    NODE_COALITION, /* members, and then a formula. The value says that it is the dual */
    NODE_MODAL,     /* the same, with a modality as the value */
    NODE_STRATEGY,  /* a quantifier over the strategy of its name, with a fold as the value */
    NODE_BIND,      /* an agent, a local and a formula */
    NODE_SAME,      /* two locals. The value says that they are to differ */

    /* Statements: effects, or the rules of a strategy. */
    NODE_ALL,
    NODE_EACH,   /* binders, and then a statement */
    NODE_WHEN,   /* a condition, a statement, and perhaps another for otherwise */
    NODE_ASSIGN, /* a fluent and a value */
    NODE_MOVE,   /* an action, and perhaps what it must ensure */
    NODE_ROW,    /* an action for each agent, and then a state */
    NODE_DRAW,   /* outcomes, each perhaps within a NODE_EACH. The value says that they have weights
                  */
    NODE_OUTCOME, /* a probability or a weight, or NODE_ANY for the rest; and then a statement */
};

enum fold { FOLD_FORALL, FOLD_EXISTS, FOLD_COUNT, FOLD_SUM, FOLD_XOR, FOLD_MIN, FOLD_MAX };
enum modality { MODALITY_K, MODALITY_GK, MODALITY_DK, MODALITY_GCK, MODALITY_O };

/* Some values of one type. */
struct domain {
    int type;
    struct interval range;
    const int64_t *members; /* in rising order, if they are not the whole range */
    int member_count;
    bool is_open; /* there are unboundedly many more */
};

typedef LIST(struct node *) node_list;

struct node {
    enum node_kind kind;
    int depth;
    const struct words *words;
    const struct word *first, *end;
    const char *name;
    struct node *parent;
    node_list parts;
    int64_t value; /* also a fold, a local's slot, a symbol, a verb, or that a set is open */
    struct node *sort, *filter; /* of a binder; either may be NULL */

    /* From a type checker. A binder has a domain unless its range is worked out anew each time. */
    int type;
    bool is_checked, has_domain;
    struct domain domain;
    int64_t *members;
};

/* A negative index counts from the end. */
static inline struct node *node_part(const struct node *node, int index)
{
    return node->parts.items[index < 0 ? node->parts.count + index : index];
}

static inline bool node_is_infix(const struct node *node)
{
    return node->kind >= NODE_IFF && node->kind <= NODE_RELEASE;
}

/* The first operand of a chain such as `a + b - c`. A chain is as deep as it is long, so a reader
 * climbs from here by `parent` and recurses only into the later parts. */
const struct node *node_leftmost(const struct node *node);

/* These set or place an error at a node, and return false. */
bool node_fail(const struct node *node, struct error *error, const char *format, ...)
    PRINTF_LIKE(3);
bool node_blame(const struct node *node, struct error *error);

#endif
