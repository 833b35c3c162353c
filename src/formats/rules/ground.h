/* Grounding: spells checked terms out as expressions of a model, with every variable given its
 * value.
 *
 * A quantifier over an unbounded sort also tries *anonymous* objects: numbers past the stand-ins,
 * for objects that no fluent or action has ever touched. It tries those that are bound already and
 * one more, which is as good as all the others. */
#ifndef ENTENTE_RULES_GROUND_H
#define ENTENTE_RULES_GROUND_H

#include "theory.h"

enum { GROUND_MAX_STEPS = 20000000, GROUND_MAX_EXPRESSIONS = 2000000 };

struct grounder {
    struct theory *theory;
    struct model *model;
    struct pool *pool;
    struct error *error;
    bool failed; /* then all results are false */

    int_list locals; /* their expressions, from `frame` on */
    int_list guards; /* under which the term in hand is worked out, from `first_guard` on */
    int frame, first_guard;
    int premise; /* what the guards are known to imply */
    int self, anonymous, depth;

    const char *noun; /* and node, of what is blamed if the budget runs out */
    const struct node *culprit;
    long budget;
    struct interner calls; /* of definitions */
    int_list memo;         /* the value of each call, or -1 */
    int hazards_met, tries;

    /* A variable's next value, where `next` is allowed. */
    int (*successor)(void *context, int variable);
    void *context;
    bool looks_ahead; /* within `next` */
};

struct grounder grounder_begin(struct theory *theory, struct model *model, struct error *error);
void grounder_end(struct grounder *self);

/* Begins a new budget. */
void ground_for(struct grounder *self, const char *noun, const struct node *culprit);

/* Returns whether work may go on. */
bool ground_spend(struct grounder *self, double steps);

/* Takes note that an error has been set, and returns false. */
bool ground_failure(struct grounder *self);

int ground_term(struct grounder *self, const struct node *term);
int ground_fold(struct grounder *self, const struct node *fold);
int ground_symbol(struct grounder *self, const struct node *call);

/* That an agent does an action, or did it last. */
int ground_does(struct grounder *self, const struct node *agent, bool is_last,
                const struct node *action);
int ground_action_is(struct grounder *self, int agent, bool is_last, const struct node *action);

/* The value of a term of constants. Any hazard is an error. */
bool ground_constant(struct grounder *self, const struct node *term, int64_t *value);

/* Within a frame the only variables are its arguments, and the guards around it count only if it
 * keeps them. Entering one returns what leaving it restores. */
struct frame {
    int frame, first_guard, count;
};

struct frame frame_enter(struct grounder *self, const int *arguments, int count, bool keeps_guards);
struct frame frame_enter_values(struct grounder *self, const int64_t *values, int count);
void frame_leave(struct grounder *self, struct frame frame);

/* The conjunction of the guards from one on. */
int ground_guards(const struct grounder *self, int first);

/* Visits the last part of a node for each value of its binders, with their filters as guards; and
 * each assignment, move or row of a statement, with its conditions as guards. */
typedef void visitor(struct grounder *self, const struct node *node, void *context);
void ground_bindings(struct grounder *self, const struct node *whole, visitor *visit,
                     void *context);
void ground_statement(struct grounder *self, const struct node *statement, visitor *visit,
                      void *context);

/* Adds a hazard, under the guards. It takes over the texts, of which the ending may be NULL. */
void ground_hazard(struct grounder *self, const struct node *node, int condition, char *message,
                   int shown, char *ending);

/* The same for a value that is not in a domain. It takes over the `subject` of the message. */
void ground_range_hazard(struct grounder *self, const struct node *node, int value,
                         const struct domain *domain, char *subject);

/* Makes an error of the first hazard from one on that always happens, if there is any. */
bool refuse_sure_hazard(struct grounder *self, int first);

/* Removes the hazards from one on, and returns where any of them happens. */
int take_hazards(struct model *model, int first);

int ground_between(struct pool *pool, int value, int least, int most);
int ground_member(struct pool *pool, int value, const struct domain *domain);
int ground_modulo(struct pool *pool, int dividend, int divisor);

/* The first of some values whose guard holds, or any if none does; and whether one does. */
struct choice {
    int guard, value;
};

typedef LIST(struct choice) choice_list;

struct choice choice_merge(struct pool *pool, const struct choice *choices, int count);

/* Adds a block that makes a change to a variable. */
void add_change(struct model *model, int variable, struct choice change);

/* The instances that some arguments may stand for. */
struct tuples {
    const struct signature *signature;
    int arguments[MOST_ARITY]; /* -1 for any */
    int64_t first[MOST_ARITY], end[MOST_ARITY], places[MOST_ARITY], values[MOST_ARITY];
    bool has_begun;
    int guard;     /* under which it is this one */
    long instance; /* -1 if it has an anonymous object */
};

/* For the parts of a call; if it has none, for all instances. */
struct tuples tuples_of(struct grounder *self, const struct signature *signature,
                        const struct node *call);
bool tuples_next(struct grounder *self, struct tuples *tuples);

/* Adds a hazard for each argument that may be outside its sort. */
void tuples_require(struct grounder *self, const struct tuples *tuples, const struct node *call);

/* An agent's number for the present instance of a schema, or -1. */
int tuples_action(struct grounder *self, const struct tuples *tuples, int agent, int schema);

/* What a fluent is at the start for some values, among them anonymous objects. */
int fluent_initial(struct grounder *self, const struct symbol *fluent, const int64_t *values);

#endif
