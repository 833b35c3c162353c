/* The declarations of the rule language. Parsing knows no names; checking gives each its meaning.
 */
#ifndef ENTENTE_RULES_SYNTAX_H
#define ENTENTE_RULES_SYNTAX_H

#include "entente/syntax/dialects.h"

enum { MOST_ARITY = 8 };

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
    KEY_REWARD,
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
    const struct word *alternate; /* that word after an agent, or NULL */
    int uses;                     /* of the body */
};

/* A text with all that was parsed from it. */
struct syntax {
    struct words words;
    struct parser parser;
    LIST(struct declaration) declarations;
    struct names targets; /* of assignments */
    const struct word *alternate;
};

/* Scans a text from one byte to another. The syntax must be zero, and not move afterwards. */
bool syntax_scan(struct syntax *self, const struct place *place, int offset, int end,
                 struct error *error);
void syntax_free(struct syntax *self);

/* The first with a keyword after one, or after none; or NULL. */
struct declaration *next_declaration(const struct syntax *self, const struct declaration *after,
                                     enum keyword keyword);

/* These return NULL after an error. */
struct node *parse_effects(struct parser *self);
struct node *parse_rules(struct parser *self);

/* These read to the end of the words. In the second, the first keyword may be left out. */
bool parse_file(struct syntax *self);
bool parse_strategies(struct syntax *self);

#endif
