/* A ground planning task: STRIPS with negative preconditions, conditional effects, and actions that
 * may have several outcomes.
 *
 * Agent number a is fact number a, which is true at the start only if the agent is hired. For an
 * object that is a token, which every action that names the object requires. No such fact does harm
 * by being true, so winning is monotone. */
#ifndef ENTENTE_GAME_TASK_H
#define ENTENTE_GAME_TASK_H

#include "entente/base/names.h"
#include "entente/game/literal.h"

/* Past this, the actions cannot be priced or forbidden by name. */
enum { TASK_MOST_MOVES = 30000 };

/* A stretch of one of the task's lists. */
struct extent {
    int first, end;
};

#define EXTENT_EACH(index, extent)                                                                 \
    for (int index = (extent).first; (index) < (extent).end; (index)++)

/* Literals that something else owns. */
struct literals {
    const int *items;
    int count;
};

/* Conditions are read in the old state. All deletions of an outcome come before its additions. */
struct task_effect {
    struct extent condition, changes;
};

struct task_action {
    struct extent precondition, outcomes;
};

/* It is shared by counting, and does not change once it is built. */
struct task {
    int references;
    int fact_count;
    struct set *start; /* with everyone hired */
    struct extent goal;
    int_list literals;
    LIST(struct task_effect) effects;
    LIST(struct extent) outcomes; /* each is some effects */
    LIST(struct task_action) actions;
    bool is_nondeterministic;

    /* Only a task that users see has names. */
    struct names agents;
    int token_count;       /* the first facts, which say nothing of the world */
    text_list facts;       /* as `at.van.depot` */
    struct names symbols;  /* of action schemas and objects */
    int_list calls;        /* for each action, the symbols of its schema and its arguments */
    int_list call_ends;    /* where those end */
    struct names moves;    /* the actions, unless they are more than TASK_MOST_MOVES */
    bool has_action_costs; /* in its file; they count for nothing */
};

/* A task is built in order: the effects of an outcome, then its end, and after the last outcome the
 * end of the action. */
struct task *task_new(int fact_count);
struct extent task_add_literals(struct task *self, struct literals literals);
void task_add_effect(struct task *self, struct literals condition, struct literals changes);
void task_end_outcome(struct task *self);
void task_end_action(struct task *self, struct literals precondition);

struct task *task_keep(struct task *self);
void task_release(struct task *self);

/* A new task with everyone hired, whose agents are the `moves` of this one. */
struct task *task_of_moves(const struct task *self);

/* A new state in which just this coalition is hired. */
struct set *task_start(const struct task *self, const struct set *coalition);

/* Makes `next` the state after an outcome. The two must be different sets. */
void task_apply(const struct task *self, int outcome, const struct set *state, struct set *next);

/* New texts: `drive.van.depot`, or as PDDL has it, `(drive van depot)`; and `not at.van.depot`. */
char *task_action_name(const struct task *self, int action);
char *task_action_call(const struct task *self, int action);
char *task_literal_name(const struct task *self, int literal);

static inline struct literals literals_of(const int_list *list)
{
    return (struct literals){.items = list->items, .count = list->count};
}

static inline struct literals task_literals(const struct task *self, struct extent extent)
{
    return (struct literals){.items = self->literals.items + extent.first,
                             .count = extent.end - extent.first};
}

static inline struct literals task_precondition(const struct task *self, int action)
{
    return task_literals(self, self->actions.items[action].precondition);
}

/* The effects of all its outcomes. */
static inline struct extent task_effects(const struct task *self, int action)
{
    const struct extent outcomes = self->actions.items[action].outcomes;
    return (struct extent){.first = self->outcomes.items[outcomes.first].first,
                           .end = self->outcomes.items[outcomes.end - 1].end};
}

static inline bool literal_holds(int literal, const struct set *state)
{
    return set_has(state, literal_variable(literal)) != literal_is_negated(literal);
}

static inline bool literals_hold(struct literals literals, const struct set *state)
{
    for (int i = 0; i < literals.count; i++)
        if (!literal_holds(literals.items[i], state))
            return false;
    return true;
}

#endif
