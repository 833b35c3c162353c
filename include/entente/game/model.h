/* A concurrent game on variables with finite ranges. In each step every agent takes an allowed
 * action, and then each block of variables changes by one of its enabled lines, or stays if it has
 * none. A value outside its variable's range removes that successor.
 *
 * In a model with chance, every block of several lines is a lottery: the probabilities of its
 * enabled lines are positive and add up to 1, and blocks are drawn independently. So whatever
 * ignores the probabilities still sees exactly the outcomes that can happen. */
#ifndef ENTENTE_GAME_MODEL_H
#define ENTENTE_GAME_MODEL_H

#include "entente/game/expression.h"
#include "entente/game/game.h"

enum { MODEL_MAX_BITS = 8000 }; /* of variables and actions together */

struct variable {
    struct interval range;
    struct names values; /* of an enumeration or a truth value, from 0; else empty */
    bool is_truth;
    bool is_derived;        /* the other variables decide it */
    int word, shift, width; /* where its distance from the least value is in a packed state */
};

struct assignment {
    int variable, value;
};

/* Two expressions. The denominator is positive wherever the value is used. */
struct fraction {
    int numerator, denominator;
};

typedef LIST(struct fraction) fraction_list;

struct line {
    int guard;
    LIST(struct assignment) assignments;
    int number;                     /* in the file */
    int first_factor, factor_count; /* among the model's; their product is its probability */
};

/* No two blocks assign the same variable. */
struct block {
    LIST(struct line) lines;
};

struct model_agent {
    struct names actions;
    int_list allowed;       /* for each action, a condition on the state */
    int_list seen;          /* the variables that it observes */
    int green;              /* where it behaves as it should */
    LIST(double) prices;    /* of its first actions; the others are free */
    struct fraction payoff; /* if the play stops in a state */
    int first_label;        /* among the game's `actions` */
    int wait;               /* an action without effect that is never a choice, or -1 */
    struct set *tested;     /* while the model is read: the actions that it speaks of, or NULL */
};

/* What a model's author holds to be impossible. A step in which it is true has no successor. */
struct hazard {
    int condition;
    struct error error; /* the first part of the message, and the place */
    int shown;          /* an expression whose value follows that part, or -1 */
    char *ending;
};

enum { HAZARD_LINE = -1 };

#define COST_REWARD "cost" /* the last reward of a model whose actions have prices */

/* Sets an error to a hazard's, given the value that it shows. Returns false. */
bool hazard_explain(const struct hazard *hazard, int64_t shown, struct error *error);

struct lexicon;
struct sentence;
struct stepper;
typedef LIST(struct sentence *) sentence_list;

/* Once it is finished only its pool changes, which grows, and what model_game.h works out. */
struct model {
    struct game game;
    struct game_ops ops;
    struct pool pool;
    struct names agent_names, variable_names, fact_names, group_names, labels;
    LIST(struct model_agent) agents;
    LIST(struct variable) variables;
    LIST(struct block) blocks;
    fraction_list factors;
    struct names reward_names;
    fraction_list rewards; /* of a state and a joint action; the costs may be one more name */
    int start;
    int_list facts;
    int goal;        /* the condition that the file's own goal is to reach, or -1 */
    char *goal_text; /* the file's own goal, if it is not just that; or NULL */
    set_list groups;
    sentence_list fairness, sentences;
    LIST(struct hazard) hazards;
    int forbidden; /* the joint actions that are not carried out */
    int still;     /* `model_stands_still`, once it is finished */
    LIST(double) wages, prices;

    bool idles;        /* action 0 is to wait, and is allowed only where no other is */
    bool has_turns;    /* at most one agent does not wait */
    bool takes_turns;  /* that, and each step has one outcome */
    bool may_end;      /* a dead end is no mistake */
    bool picks_start;  /* as in game.h */
    bool is_committed; /* strategies have taken some of its actions away */
    bool has_payoffs;
    bool states_observations; /* its file says what agents see; otherwise they see all that happens
                               */
    bool abstracts;           /* some of its values stand in for unboundedly many */

    bool is_finished;
    int bit_count;
    char *warning;           /* of its reader, or NULL */
    struct lexicon *lexicon; /* of its language, or NULL for ISPL's */
    LIST(uint64_t) starts;   /* packed, once they are listed */
    struct stepper *stepper; /* of its game operations, or NULL */
    struct model *parent;    /* of a fork, which borrows its sentences, lexicon and first hazards */
};

/* It is shared and freed as its game. */
struct model *model_new(void);

/* These return the new number. The name must be new. */
int model_add_agent(struct model *model, const char *name);
int model_add_variable(struct model *model, const char *name, struct interval range);

/* Takes over a name, and returns it with as many primes as keep it out of a table. */
char *model_unused_name(const struct names *taken, char *name);

/* Adds a line to the last block, and returns it for its assignments. */
struct line *model_add_line(struct model *model, int guard, int number);

/* These fail if the model is too large. The first comes after all its lines. */
bool model_finish(struct model *model, struct error *error);
bool model_check_size(struct model *model, struct error *error);

/* Expressions. */
int model_variable(struct model *model, int variable);
int model_does(struct model *model, int agent, int action);
int model_fits(struct model *model, const struct assignment *assignment);

/* Of a state and a joint action. */
int model_count_bits(const struct model *model);

/* That nothing is carried out in a step: it is forbidden, or everyone waits. */
int model_stands_still(struct model *model);

/* An unfinished copy, to be added to. Expressions and variables keep their numbers. */
struct model *model_fork(struct model *model);

/* The number of an agent's action in the step before; at the start, that of waiting or else of no
 * action. Only an unfinished model can begin to keep it, so this may be -1. */
int model_last_action(struct model *model, int agent);
bool model_keeps_last_action(const struct model *model, int agent);

/* That a condition holds after an agent's action, whatever the others may do in the model that this
 * was forked from. Returns -1 once it has used up the budget, which counts expressions. */
int model_ensures(struct model *model, int agent, int action, int condition, long *budget);

/* A new fork in which a hazard makes a new last fact true, and changes nothing else. */
struct model *model_exposing_hazards(struct model *model);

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

/* The label of an action other than the agent's `wait`. */
static inline int model_label(const struct model *model, int agent, int action)
{
    const struct model_agent *own = &model->agents.items[agent];
    return own->first_label + action - (own->wait >= 0 && action > own->wait);
}

/* The label of a step in which all wait. */
static inline int model_waiting_label(const struct model *model)
{
    return names_count(&model->labels) - 1;
}

/* Another agent's action with the same name, or -1. */
static inline int model_twin_action(const struct model *model, int agent, int action, int other)
{
    return names_find(&model->agents.items[other].actions,
                      names_at(&model->agents.items[agent].actions, action));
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
