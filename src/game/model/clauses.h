/* Building a sentence as it is read. Each function returns the new clause, or -1 if an operand is
 * -1. */
#ifndef ENTENTE_MODEL_CLAUSES_H
#define ENTENTE_MODEL_CLAUSES_H

#include "entente/game/sentence.h"

enum dialect { AT_PROMPT, ISPL_CTL, ISPL_LTL, ISPL_STAR };
struct parser {
    struct model *model;
    struct words *words;
    enum dialect dialect;
    struct sentence *sentence;
    int_list scope;             /* the strategies that are introduced here */
    const struct word *misused; /* the name of one of those in a formula of objects, or NULL */
    bool reads_own_goal;        /* of a file, in which `goal` may be any name */
};

int clause_push(const struct parser *parser, struct clause clause);
int clause_atom(const struct parser *parser, int expression);

/* A Boolean combination of atoms is an atom. */
int clause_apply(const struct parser *parser, enum form form, int left, int right);
int clause_negate(const struct parser *parser, int operand);

/* Marks a clause as having been read from a word up to here. */
int clause_spanning(const struct parser *parser, int clause, const struct word *first);
int clause_on_all_paths(const struct parser *parser, int operand);

/* A formula of paths, where one of states is needed, speaks of all paths or of all outcomes. */
int clause_as_state(const struct parser *parser, int operand, bool under_bindings,
                    const struct word *first);
int parser_add_strategy(const struct parser *parser, const char *name);

/* Takes over the coalition. */
int clause_can(const struct parser *parser, struct set *coalition, int operand);

/* The syntax that a model's lexicon adds. `body` reads the rest of a formula. */
int clause_by_lexicon(const struct parser *parser, bool whole);
bool quantifies_objects(const struct parser *parser);
int clause_over_objects(struct parser *parser, int (*body)(struct parser *parser));

/* Whether a word is a temporal operator with an operand after it. */
bool word_is_temporal(const struct word *word);

/* The form of an operator of knowledge or obligation with its parenthesis after it, or -1. */
int word_modality(const struct word *word);

#endif
