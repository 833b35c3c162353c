/* What the reader of a model's file shares with the reader of sentences. */
#ifndef ENTENTE_GAME_LEXICON_H
#define ENTENTE_GAME_LEXICON_H

#include "entente/game/sentence.h"
#include "entente/syntax/dialects.h"

/* The quantifiers over objects around a part of a sentence, outermost first. */
struct bound_object {
    struct node *binder;
    int place; /* of its value, in its domain */
};

struct object_scope {
    struct parser *parser; /* owns the tree. Errors go to its words */
    LIST(struct bound_object) bound;
};

/* Gives the terms in a sentence their meaning, in a model whose language has them. */
struct lexicon {
    const struct lexicon_ops *ops;
};

struct lexicon_ops {
    /* Sets an atom's expression and hazard. */
    bool (*lower)(struct model *model, const struct object_scope *scope, struct node *term,
                  struct clause *atom);

    /* Gives a binder its domain, and returns how many values that has, or -1. */
    int (*count)(struct model *model, const struct object_scope *scope, struct node *binder);

    /* The agent that a term stands for, or -1, which is no error. */
    int (*agent)(struct model *model, const struct object_scope *scope, struct node *term);
    void (*free)(struct lexicon *lexicon);
};

/* Reads as far as a sentence goes among the words of a file. Its text begins at `first`. */
struct sentence *sentence_read_words(struct model *model, struct words *words, enum logic logic,
                                     const struct word *first);

/* Turns the error of a refusal into a formula of the file, of the words from `first` up to here. */
struct sentence *sentence_of_refusal(struct model *model, struct words *words,
                                     const struct word *first);

#endif
