/* What the Stackelberg methods share: the incumbent, which is the best commitment so far, and the
 * check that each candidate must pass. Values are in the units of the leader's payoff scale. */
#ifndef ENTENTE_EQUILIBRIA_STACKELBERG_H
#define ENTENTE_EQUILIBRIA_STACKELBERG_H

#include "bound_cache.h"
#include "sequence_form.h"

struct stackelberg {
    struct run run;
    struct tree *tree;
    struct bound_cache *cache;
    struct stackelberg_options options;
    struct sequence_form *form;
    const struct stackelberg_ops *method;
    void *state; /* of the method */

    double best, upper;                /* the incumbent's value, and a bound on any other */
    double *profile;                   /* of the best commitment and the response to it, or NULL */
    int member;                        /* the response's number in the class, or -1 */
    double payoffs[2], exploitability; /* in the game's units */
    int solved, reused;
    const char *failure;
};

/* `step` says whether the best is proven. */
struct stackelberg_ops {
    const char *name;
    void *(*begin)(struct stackelberg *solver);
    bool (*step)(struct stackelberg *solver, void *state);
    void (*free)(void *state);
};

extern const struct stackelberg_ops stackelberg_by_bounds, stackelberg_by_programs,
    stackelberg_by_milp, stackelberg_by_correlation;

struct stackelberg_event {
    int member;
    double value, best, upper;
};

void stackelberg_emit(struct stackelberg *solver, const char *kind, int member, double value);

/* Whether a commitment of this value would be better than the best. */
bool stackelberg_improves(const struct stackelberg *solver, double value);

/* Lowers the upper bound. */
void stackelberg_bound(struct stackelberg *solver, double upper);

/* Replaces `target` with a member of a class, in the sequence form's terms. */
void stackelberg_target(const struct stackelberg *solver, const struct strategy_class *strategies,
                        int member, int_list *target);

/* Puts a plan of the leader forward, with a target that a program found to be a best response to
 * it. The run fails if the tree says otherwise. `member` is its number in the follower's class. */
void stackelberg_offer(struct stackelberg *solver, const double *plan, const int_list *target,
                       int member);

/* The same with the follower's best response, whatever that is. */
void stackelberg_offer_plan(struct stackelberg *solver, const double *plan);

/* The best-first search of any class, which may be one that only gives a first incumbent. */
struct best_first *best_first_new(struct stackelberg *solver,
                                  const struct strategy_class *strategies);
bool best_first_step(struct stackelberg *solver, void *state);
void best_first_free(void *state);

#endif
