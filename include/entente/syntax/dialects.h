/* The dialects of models: the terms of the rule language, ISPL's conditions, and sentences.
 * formula.h has the one that needs no model. */
#ifndef ENTENTE_SYNTAX_DIALECTS_H
#define ENTENTE_SYNTAX_DIALECTS_H

#include "entente/syntax/parser.h"

enum { MOST_DIGITS = 15, MOST_BOUNDED_STEPS = 1000 };

/* In a file, `|` parts the rules of a strategy. At the prompt it is `or`. */
extern const struct dialect TERMS_IN_A_FILE, TERMS_AT_THE_PROMPT;

/* In a probability, `%` follows a percentage and is no remainder. */
extern const struct dialect TERMS_OF_CHANCE;

/* Parts of terms. `what` is for an error. */
struct node *parse_name(struct parser *self, const char *what);
struct node *parse_call(struct parser *self, const char *what);
struct node *parse_sort(struct parser *self);

/* Adds binders to a node, and moves past the sign that ends them. */
struct node *parse_binders(struct parser *self, struct node *whole);

/* Gives each bare name the sort of the next that has one. */
void share_sorts(const struct node *whole);

/* The fold that a function's name stands for, or -1. */
int fold_named(const char *name);

extern const struct dialect ISPL_CONDITIONS;

/* The PRISM language. `c ? a : b` is a NODE_IF of `c` and a pair, a function's call is a
 * NODE_REDUCE, and a label in quotes is a NODE_FACT. In a property, an operator such as `P>0 [ F p
 * ]` is a NODE_MODAL whose words are left unread. The prompt also has the connectives of other
 * dialects. */
extern const struct lexis PRISM_LEXIS;
extern const struct dialect PRISM_IN_A_MODEL, PRISM_IN_A_PROPERTY, PRISM_AT_THE_PROMPT;

bool prism_is_keyword(const struct word *word);

/* Whether a word begins an operator of a property. */
bool prism_is_operator(const struct word *word);

/* The bracket of any shape that closes this one, or else the end of the words. */
const struct word *prism_closing(const struct word *opening);

/* The prompt's logic, and the four of an ISPL file. CTL includes ATL, and SLK includes both. */
enum logic { LOGIC_PROMPT, LOGIC_CTL, LOGIC_LTL, LOGIC_CTL_STAR, LOGIC_SLK };

/* Whether the formula that begins at this word of an ISPL file quantifies as MCMAS-SLK does. */
bool sentence_is_slk(const struct word *word);

/* The word after what is spelt like `P>=0.9` or `Pmax=?`, which no dialect reads; or NULL. */
const struct word *probability_end(const struct word *word);
extern const char MISPLACED_PROBABILITY[];

struct sentence_grammar {
    enum logic logic;
    const struct names *facts, *agents, *groups;
    bool has_terms;               /* its comparisons are terms, and not ISPL's conditions */
    bool has_goal, reserves_goal; /* `goal` has a meaning; and that hides a fact of the name */

    /* Gets the operators that fell under a temporal one before them. The caller frees the list. */
    LIST(const struct word *) captured;
};

/* Sets the parser's dialect, and reads as far as it can. */
struct node *parse_sentence(struct parser *self, struct sentence_grammar *grammar);

#endif
