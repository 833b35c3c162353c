/* The candidates for the word that is being typed, each written so that it parses there. */
#ifndef ENTENTE_CANDIDATES_H
#define ENTENTE_CANDIDATES_H

#include "../session/session.h"

/* What may begin at a place. Only a name can hold a blank, and only in a formula can one follow a
 * sign. */
enum admits { ADMITS_FORMULA_NAMES, ADMITS_NAMES, ADMITS_ANYTHING };

struct completion {
    const struct session *session;
    const char *line;
    int start;    /* of the word being typed, with its opening quote if it has one */
    char *prefix; /* that word without the quote */
    enum admits admits;
    bool in_braces, in_formula;
    bool writes_terms; /* its facts are terms of a language, as `at(p)` is in a game of rules */
    text_list words;
    char *common; /* the beginning that all the names among them share */
};

/* Calls `gather` for each place where the last word may begin, from the earliest, until it has
 * offered something. Leaves that place in `start`, and the distinct words in order. */
void candidates_collect(struct completion *completion, void (*gather)(struct completion *));

/* Each offers what begins with the prefix: a word, one that quotes would disarm, or a name from the
 * subject. The suffix follows any closing quote. */
void offer(struct completion *completion, const char *word, const char *suffix);
void offer_keyword(struct completion *completion, const char *word, const char *suffix);
void offer_name(struct completion *completion, const char *name, const char *suffix);
void offer_names(struct completion *completion, const struct names *names, const char *suffix);

/* Offers words that may have blanks between them, as they are, to a prefix in any letter case. */
void offer_phrase(struct completion *completion, const char *phrase);

#endif
