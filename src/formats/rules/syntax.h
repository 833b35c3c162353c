/* The rule language as trees. Parsing knows no names; checking gives each its meaning. */
#ifndef ENTENTE_RULES_SYNTAX_H
#define ENTENTE_RULES_SYNTAX_H

#include "entente/game/expression.h"
#include "entente/syntax/words.h"

enum { MOST_ARITY = 8, MOST_DIGITS = 15 };

enum node_kind {
    NODE_NUMBER,
    NODE_DECIMAL, /* only as a cost */
    NODE_TRUTH,
    NODE_SELF,
    NODE_ANY,
    NODE_NAME, /* with its arguments. Checking gives it another kind, mostly of the next ten */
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
    NODE_TUPLE,
    NODE_SET,
    NODE_RANGE,
    NODE_IF,
    NODE_NOT,
    NODE_NEGATE,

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

    /* Statements: effects, or the rules of a strategy. */
    NODE_ALL,
    NODE_EACH,   /* binders, and then a statement */
    NODE_WHEN,   /* a condition, a statement, and perhaps another for otherwise */
    NODE_ASSIGN, /* a fluent and a value */
    NODE_MOVE,   /* an action, and perhaps what it must ensure */
    NODE_ROW,    /* an action for each agent, and then a state */
};

enum fold { FOLD_FORALL, FOLD_EXISTS, FOLD_COUNT, FOLD_SUM, FOLD_XOR, FOLD_MIN, FOLD_MAX };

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
    const struct words *words;
    const struct word *first, *end;
    const char *name;
    node_list parts;
    int64_t
        value; /* also the fold, the local's slot, the symbol, the verb, or that a set is open */
    int depth;
    struct node *sort, *filter; /* of a binder; either may be NULL */

    /* From checking. A binder has a domain unless its range is worked out anew each time. */
    int type;
    bool has_domain;
    struct domain domain;
    int64_t *members;
};

enum keyword {
    KEY_PARAMETER,
    KEY_AGENT,
    KEY_SORT,
    KEY_FLUENT,
    KEY_DEFINE,
    KEY_STATE,
    KEY_ACTION,
    KEY_ON,
    KEY_NEXT,
    KEY_FORBID,
    KEY_END,
    KEY_START,
    KEY_FAIR,
    KEY_OBSERVE,
    KEY_HIRE,
    KEY_PAYOFF,
    KEY_GOAL,
    KEY_HOLDS,
    KEY_STRATEGY,
};

struct declaration {
    enum keyword keyword;
    struct node *head;   /* the name, with the parameters or a state's labels as its parts */
    struct node *agents; /* a tuple, or NULL for everyone */
    struct node *sort;   /* of a sort, a fluent's values, or a family's numbers */
    struct node *body;   /* a condition, a value, a bound, or what is observed */
    struct node *statement;
    struct node *cost;
    const struct word *first, *end;
    int uses; /* of the body */
};

/* A text with all that was parsed from it. */
struct syntax {
    struct words *words;
    const struct names *spellings[2]; /* names that may have signs in them, or NULL */
    bool at_prompt;                   /* where `|` is `or` */
    node_list nodes;
    LIST(struct declaration) declarations;
    struct names targets; /* of assignments */
    const struct word *alternate;
};

void syntax_free(struct syntax *self);

/* The first with a keyword after one, or after none; or NULL. */
struct declaration *next_declaration(const struct syntax *self, const struct declaration *after,
                                     enum keyword keyword);

/* It begins at `first`, and ends before the next word. */
struct node *node_new(struct syntax *self, enum node_kind kind, const struct word *first);

/* Adds a part and moves the end. Returns the whole, or NULL if either is or it gets too deep. */
struct node *node_add(const struct syntax *self, struct node *whole, struct node *part);

/* Sets an error at a node, and returns false. */
bool node_fail(const struct node *node, struct error *error, const char *format, ...)
    PRINTF_LIKE(3);
bool node_blame(const struct node *node, struct error *error);

/* Writes some words on one line, without their comments. */
void words_write(FILE *out, const struct words *words, const struct word *first,
                 const struct word *end);

static inline struct node *node_part(const struct node *node, int index)
{
    return node->parts.items[index < 0 ? node->parts.count + index : index];
}

/* These return NULL after an error. */
struct node *parse_term(struct syntax *self);
struct node *parse_comparison(struct syntax *self);
struct node *parse_name(struct syntax *self, const char *what);
struct node *parse_call(struct syntax *self, const char *what);
struct node *parse_sort(struct syntax *self);
struct node *parse_binder(struct syntax *self);
struct node *parse_effects(struct syntax *self);
struct node *parse_rules(struct syntax *self);

/* Adds the items of a list with commas to a node. */
struct node *parse_list(struct syntax *self, struct node *whole,
                        struct node *(*item)(struct syntax *self));

/* Adds binders to a node, and moves past the sign that ends them. */
struct node *parse_binders(struct syntax *self, struct node *whole);

/* Gives each bare name the sort of the next that has one. */
void share_sorts(const struct node *whole);

/* The fold that a function's name stands for, or -1. */
int fold_named(const char *name);

/* These read to the end of the words. In the second, the first keyword may be left out. */
bool parse_file(struct syntax *self);
bool parse_strategies(struct syntax *self);

#endif
