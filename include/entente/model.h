/* A concurrent game on variables with finite ranges. In each step every agent takes an allowed
 * action, and then each block of variables changes by one of its enabled lines, or stays if it has
 * none. A value outside its variable's range removes that successor. */
#ifndef ENTENTE_MODEL_H
#define ENTENTE_MODEL_H

#include "entente/expression.h"
#include "entente/game.h"

enum { MODEL_MAX_BITS = 8000 }; /* of variables and actions together */

struct variable {
    struct interval range;
    struct names values; /* of an enumeration or a truth value, from 0; else empty */
    bool is_truth;
    int word, shift, width; /* where its distance from the least value is in a packed state */
};

struct assignment {
    int variable, value;
};

struct line {
    int guard;
    LIST(struct assignment) assignments;
    int number; /* in the file */
};

/* No two blocks assign the same variable. */
struct block {
    LIST(struct line) lines;
};

struct model_agent {
    struct names actions;
    int_list allowed; /* for each action, a condition on the state */
    int_list seen;    /* the variables that it observes */
    int green;        /* where it behaves as it should */
};

struct sentence;
typedef LIST(struct sentence *) sentence_list;

/* Only its pool changes once it is finished, and that only grows. */
struct model {
    struct game game;
    struct pool pool;
    struct names agent_names, variable_names, fact_names, group_names, no_names;
    LIST(struct model_agent) agents;
    LIST(struct variable) variables;
    LIST(struct block) blocks;
    int start;
    int_list facts;
    int goal; /* the condition that the file's own goal is to reach, or -1 */
    set_list groups;
    sentence_list fairness, sentences;
    bool may_end; /* it was turn-based: a dead end is no mistake, and action 0 is to wait */
    int bit_count;
    char *warning; /* of its reader, or NULL */
};

/* It is shared and freed as its game. */
struct model *model_new(void);

/* These return the new number. The name must be new. */
int model_add_agent(struct model *model, const char *name);
int model_add_variable(struct model *model, const char *name, struct interval range);

/* Adds a line to the last block, and returns it for its assignments. */
struct line *model_add_line(struct model *model, int guard, int number);

/* Fails if the model is too large. */
bool model_finish(struct model *model, struct error *error);

/* Expressions. */
int model_variable(struct model *model, int variable);
int model_does(struct model *model, int agent, int action);
int model_fits(struct model *model, const struct assignment *assignment);

/* A new model with the same plays as a turn-based game, or NULL. Who is not to move, waits. */
struct model *model_of_game(struct game *game, struct error *error);

/* Reads an MCMAS model. `file` names the text in errors. */
struct model *ispl_read(const char *text, const char *file, struct error *error);

/* A new object of a state's values by name; or of those that differ from an earlier state's. */
json_t *model_describe_state(const struct model *model, const uint64_t *state,
                             const uint64_t *earlier);

static inline int model_width(int64_t largest)
{
    return largest > 0 ? 64 - __builtin_clzll((uint64_t)largest) : 0;
}

static inline int model_action_count(const struct model *model, int agent)
{
    return names_count(&model->agents.items[agent].actions);
}

static inline int64_t variable_get(const struct variable *variable, const uint64_t *state)
{
    return variable->range.least + (int64_t)(state[variable->word] >> variable->shift &
                                             ((UINT64_C(1) << variable->width) - 1));
}

static inline void variable_put(const struct variable *variable, uint64_t *state, int64_t value)
{
    state[variable->word] ^= (uint64_t)((variable_get(variable, state) - variable->range.least) ^
                                        (value - variable->range.least))
                             << variable->shift;
}

#endif
