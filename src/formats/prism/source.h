/* The declarations of a PRISM model and of its property file, as they are written. */
#ifndef ENTENTE_FORMATS_PRISM_SOURCE_H
#define ENTENTE_FORMATS_PRISM_SOURCE_H

#include "entente/syntax/dialects.h"

/* A file, or a line of the prompt. Nodes point into it, so it must not move. */
struct prism_text {
    char *text, *file;
    struct words words;
    struct parser parser;
};

enum prism_type { PRISM_UNSTATED, PRISM_SMG, PRISM_MDP, PRISM_DTMC };
enum value_type { VALUE_BOOL, VALUE_INT, VALUE_DOUBLE };
enum definition_kind { DEFINES_CONSTANT, DEFINES_FORMULA, DEFINES_LABEL, DEFINES_VARIABLE };

/* Every name is a node, so that it can be blamed. What is left out is NULL. */
struct definition {
    enum definition_kind kind;
    enum value_type type; /* of a constant or a variable */
    const struct node *name;
    const struct node *value; /* of a variable, the first */
    const struct node *low, *high;
};

typedef LIST(struct definition) definition_list;

struct written_command {
    const struct node *whole; /* its parts are the branches: a chance, then NODE_ASSIGNs */
    const struct node *action, *guard;
};

struct written_module {
    const struct node *name;
    const struct node *base; /* that it is a copy of; its parts are old and new names by turns */
    definition_list variables;
    LIST(struct written_command) commands;
};

struct written_reward {
    int structure;
    bool is_for_moves;
    const struct node *action, *guard, *value;
};

struct written_property {
    const struct node *name, *body;
};

struct prism_source {
    enum prism_type type;
    definition_list definitions; /* its variables are the global ones */
    LIST(struct written_module) modules;
    node_list players;    /* the parts of each are modules, and NODE_ACTIONs */
    node_list structures; /* of rewards; the name of one may be empty */
    LIST(struct written_reward) rewards;
    const struct node *starts;
    LIST(struct written_property) properties;
};

/* As `words_accept`, but letter case counts, since `Init` is a name. */
static inline bool take(struct words *words, const char *keyword)
{
    const bool found = word_is_exactly(words->next, keyword);
    words->next += found;
    return found;
}

/* These add to a source, which the caller frees in any case. Errors are left in the words. */
bool prism_parse_model(struct prism_source *source, struct parser *parser);
bool prism_parse_properties(struct prism_source *source, struct parser *parser);
void prism_source_free(struct prism_source *source);

#endif
