/* Formulas and arithmetic expressions over a list of names, lowered from their syntax tree to a
 * flat list of terms. Operands come before their operator, so nothing that reads one needs to
 * recurse. */
#ifndef ENTENTE_SYNTAX_FORMULA_H
#define ENTENTE_SYNTAX_FORMULA_H

#include "entente/base/names.h"

enum connective {
    /* Without operands. */
    TERM_NAME,
    TERM_GOAL, /* the goal that the game's file states */
    TERM_TRUTH,
    TERM_NUMBER,

    TERM_NOT,
    TERM_AND,
    TERM_OR,
    TERM_IMPLIES,
    TERM_IFF,

    TERM_LESS,
    TERM_AT_MOST,
    TERM_EQUAL,
    TERM_UNEQUAL,
    TERM_AT_LEAST,
    TERM_GREATER,

    TERM_NEGATE,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_MIN,
    TERM_MAX,

    TERM_NEXT,
    TERM_EVENTUALLY,
    TERM_ALWAYS,
    TERM_UNTIL,
    TERM_RELEASE,
};

struct term {
    enum connective connective;
    int left, right; /* terms, or -1; the only operand is the left one */
    int name;        /* in the vocabulary */
    double value;    /* of a number or a truth value */
    int offset;      /* in the formula's text */
};

struct formula {
    char *text;
    LIST(struct term) terms; /* the last is the whole */
    char *warning;           /* if what spells a name was read in another way */
};

/* What a formula may say. */
struct grammar {
    const struct names *vocabulary;
    struct names *open_vocabulary; /* in its place: any name is taken, and added */
    const char *noun;              /* for a name, in errors */
    bool temporal, arithmetic;
    bool numeric; /* the whole may be a number; a truth value counts as 0 or 1 anywhere */
};

/* Reads a line from byte `offset` to byte `end`. Returns a new formula, or NULL. */
struct formula *formula_read(const struct place *place, int offset, int end,
                             const struct grammar *grammar, struct error *error);
struct formula *formula_parse(const char *text, const struct grammar *grammar, struct error *error);
void formula_free(struct formula *formula);

typedef LIST(struct formula *) formula_list;

/* Frees the formulas too, and leaves the list empty. */
void formula_list_clear(formula_list *list);

/* Writes a name so that it reads back as one, in any grammar. */
void formula_write_name(FILE *out, const char *name);

static inline int formula_root(const struct formula *formula)
{
    return formula->terms.count - 1;
}

static inline bool term_is_temporal(const struct term *term)
{
    return term->connective >= TERM_NEXT;
}

/* An operator on two numbers, of which a unary one ignores the second. NAN for a division by zero.
 */
double formula_apply(enum connective connective, double left, double right);

/* Whether a formula without arithmetic or temporal terms holds, if these names are true. */
bool formula_holds(const struct formula *formula, const struct set *facts);

/* Whether the formula is `F target` or `safe U target`, with no other temporal term. If so, sets
 * the terms; `safe` is -1 for the former. */
bool formula_is_reachability(const struct formula *formula, int *safe, int *target);

#endif
