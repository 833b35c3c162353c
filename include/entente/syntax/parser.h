/* The operator-precedence parser. A dialect gives it tables of operators and a way to read an
 * operand. Whatever returns a node returns NULL after an error, which it leaves in the words. */
#ifndef ENTENTE_SYNTAX_PARSER_H
#define ENTENTE_SYNTAX_PARSER_H

#include "entente/syntax/tree.h"

/* From the loosest to the tightest. */
enum precedence {
    PRECEDENCE_LOOSEST,
    PRECEDENCE_IFF,
    PRECEDENCE_IMPLIES,
    PRECEDENCE_TIGHT_IFF,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_UNTIL,
    PRECEDENCE_NOT,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_ORDER, /* where `<` binds tighter than `=` */
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_POWER,
    PRECEDENCE_SIGN,
};

enum fixity {
    PREFIX,
    INFIX_LEFT,
    INFIX_RIGHT,
    INFIX_FLAT,  /* a chain of it is one node */
    INFIX_ALONE, /* a chain of it is an error */
};

/* A row of a table of operators, which ends with an empty one. A capital must be typed as one, so
 * that small letters are free for names. Any other text is matched in any letter case. */
struct notation {
    const char *text;
    enum node_kind kind;
    enum precedence precedence;
    enum fixity fixity;
};

struct parser;

struct dialect {
    const struct notation *tables[7];
    struct node *(*operand)(struct parser *self);

    /* Optional. Whether the prefix operator that comes next is really a name, or begins one. */
    bool (*spells_name)(const struct parser *self);

    /* Optional. Reads what follows an infix operator, in place of `parse_at`. */
    struct node *(*right_side)(struct parser *self, enum node_kind kind, enum precedence least);

    bool
        is_shallow; /* its trees are walked by plain recursion, so even a chain counts as nesting */
};

/* Zero what is not set. The nodes point into the words, which must outlive them. */
struct parser {
    struct words *words;
    const struct dialect *dialect;
    void *context;                    /* the dialect's own */
    const struct names *spellings[2]; /* for terms: names that may have signs in them, or NULL */
    node_list nodes;
};

/* Frees the nodes, and leaves the parser ready for more. */
void parser_clear(struct parser *self);

/* It begins at `first`, and ends before the next word. */
struct node *node_new(struct parser *self, enum node_kind kind, const struct word *first);

/* Adds a part and moves the end. Returns the whole, or NULL if either is or it gets too deep. */
struct node *node_add(const struct parser *self, struct node *whole, struct node *part);

/* The dialect's operator that a word spells, or NULL. */
const struct notation *parser_prefix(const struct parser *self, const struct word *word);
const struct notation *parser_infix(const struct parser *self, const struct word *word);

/* Reads as far as the operators bind at least so tightly. The second goes on from an operand. */
struct node *parse_at(struct parser *self, enum precedence least);
struct node *parse_infixes(struct parser *self, struct node *left, enum precedence least);

/* Reads as far as it can. */
struct node *parse_term(struct parser *self);

/* Reads one term in parentheses, as a NODE_TUPLE. */
struct node *parse_parenthesised(struct parser *self);

/* Adds the items of a list with commas to a node. */
struct node *parse_list(struct parser *self, struct node *whole,
                        struct node *(*item)(struct parser *self));

/* Ends a node with a sign, which must come next. */
struct node *parse_closing(const struct parser *self, struct node *node, const char *sign);

/* Says what was expected in place of the next word, and returns NULL. */
struct node *parser_expected(const struct parser *self, const char *what);

#endif
