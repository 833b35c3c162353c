/* A PRISM model as it is run: variables, guarded commands and rewards, over compiled expressions.
 * Whatever returns false or NO_CODE here has set an error. */
#ifndef ENTENTE_FORMATS_PRISM_PROGRAM_H
#define ENTENTE_FORMATS_PRISM_PROGRAM_H

#include "code.h"
#include "entente/base/map.h"
#include "entente/formats/prism.h"
#include "source.h"

enum {
    PRISM_MAX_VARIABLES = 10000,
    PRISM_MAX_OPERATIONS = 2000000, /* of all expressions; and of one, with formulas expanded */
    PRISM_MAX_EXPANDED = 50000000,  /* of all expressions, with formulas expanded */
    PRISM_MAX_STARTS = 1000000,
    PRISM_MAX_OUTCOMES = 1000000, /* of one state */
    PRISM_MAX_WORDS = 1 << 24,    /* of all the starts, or of the outcomes of one state */
};

enum { NO_ACTION = -1, NO_MODULE = -1, STATE_REWARD = -2, MIXED_ACTIONS = -3 };

struct typed_code {
    int code;
    enum value_type type;
};

struct symbol {
    struct definition definition;
    struct typed_code meaning; /* NO_CODE until it is worked out */
    int variable;
    bool is_open; /* it is being worked out */
};

struct symbols {
    struct names names;
    LIST(struct symbol) list;
};

struct variable {
    int symbol, module;
    struct field field;
};

struct assignment {
    int variable, value;
    const struct node *source;
};

struct branch {
    int chance;
    int first, end; /* among the assignments */
};

struct guarded_command {
    int guard, action;
    int party;      /* with an action: its module's place among those that have it */
    int move;       /* the kind of move that it is, or is a part of */
    int first, end; /* among the branches */
    const struct node *source;
};

/* An action, or the commands without one on a line of a module. */
struct move_kind {
    int action, owner;
    int party_count;
    int_list labels; /* of its first choice in a state, its second, and so on */
};

/* A decision tree over variables, whose leaves have the commands that may be enabled. */
struct index_node {
    bool is_leaf;
    struct field field;
    int first, end; /* among the entries: a leaf's commands, or else a node for each value */
};

struct reward_item {
    int action, guard, value;
    const struct node *source;
};

typedef LIST(struct reward_item) reward_list;

struct prism_game {
    struct game game;
    enum prism_type type;
    LIST(struct prism_text *) texts;
    op_list code;
    double expanded; /* the sizes of all expressions so far */
    struct symbols symbols, labels;
    json_t *parameters;

    struct names players, modules, actions, structures;
    LIST(struct variable) variables;
    LIST(struct assignment) assignments;
    LIST(struct branch) branches;
    LIST(struct guarded_command) commands;
    int_list first_command;       /* of each module, and the end */
    LIST(struct move_kind) kinds; /* the actions come first */
    LIST(reward_list) rewards;    /* of each structure */
    LIST(uint64_t) starts;
    int is_start; /* a condition */

    LIST(struct index_node) index;
    int_list entries;
    int_list roots; /* of each module */

    chance_query_list properties;
    struct names conditions; /* those that were typed */
    int_list condition_codes;

    struct prism_stepper *stepper;
};

/* compile.c */

/* How the names in an expression are read. */
struct scope {
    struct prism_game *game;
    struct error *error;
    enum { LABELS_NONE, LABELS_QUOTED, LABELS_BARE } labels;

    const struct node *renaming; /* a copied module's base, or NULL */
    struct names renamed;        /* its old names */
    struct map formulas;         /* the code of each that the copy has used, by its symbol */
    struct map types;            /* likewise */
    int depth;
};

bool prism_declare(struct symbols *symbols, const struct definition *definition, const char *name,
                   struct error *error);
const char *prism_rename(const struct scope *scope, const char *name);

/* An integer will do for a double. */
int prism_compile(struct scope *scope, const struct node *node, enum value_type type);
bool prism_evaluate(struct scope *scope, const struct node *node, enum value_type type,
                    double *value);

/* Works out the meaning of every symbol of a kind. */
bool prism_define(struct prism_game *self, enum definition_kind kind, struct error *error);

/* constants.c */
bool prism_set_constants(struct prism_game *self, const json_t *given, struct error *error);
json_t *prism_value(double value, enum value_type type);

/* modules.c: everything but the constants, the labels and the properties. */
bool prism_build(struct prism_game *self, const struct prism_source *source, struct error *error);

/* starts.c: the states that satisfy `is_start`. */
bool prism_list_starts(struct prism_game *self, const struct node *source, struct error *error);

/* index.c */
void prism_index_commands(struct prism_game *self);

/* properties.c */
bool prism_read_properties(struct prism_game *self, const struct prism_source *source,
                           struct parser *parser, struct error *error);

/* stepper.c. The stepper is scratch space, and holds the names of the moves that have been met. */
struct prism_stepper *prism_stepper_new(struct prism_game *game);
void prism_stepper_free(struct prism_stepper *self);
int prism_mover(const struct game *game, const uint64_t *state);
int prism_owner(const struct game *game, int label);
void prism_moves(const struct game *game, const uint64_t *state, struct moves *moves);
int prism_satisfies(const struct game *game, const uint64_t *state, int condition,
                    struct error *error);
double prism_reward(const struct game *game, const uint64_t *state, int label, int reward,
                    struct error *error);

/* game.c: adds a state to an error as its note, and returns false. */
bool prism_note_state(const struct prism_game *self, const uint64_t *state, struct error *error);

static inline const struct prism_game *prism_of(const struct game *game)
{
    return (const struct prism_game *)game;
}

static inline const char *prism_variable_name(const struct prism_game *self, int variable)
{
    return names_at(&self->symbols.names, self->variables.items[variable].symbol);
}

#endif
