/* What the Stackelberg methods share: the best commitment so far, and the check that each must
 * pass. Values are in the units of the leader's payoff scale. */
#ifndef ENTENTE_EQUILIBRIA_CONTEST_H
#define ENTENTE_EQUILIBRIA_CONTEST_H

#include "bound_cache.h"
#include "sequence_form.h"

struct contest {
    struct run run;
    struct tree *tree;
    struct bound_cache *bound_cache;
    struct stackelberg_options options;
    struct sequence_form *form;
    const struct contest_method *method;
    void *state; /* of the method */

    double best, upper;
    double *profile;                   /* of the best commitment and the response to it, or NULL */
    int member;                        /* the response's number in the class, or -1 */
    double payoffs[2], exploitability; /* in the game's units */
    int solved, reused;
    const char *failure;
};

/* `step` says whether the best is proven. */
struct contest_method {
    const char *name;
    void *(*begin)(struct contest *contest);
    bool (*step)(struct contest *contest, void *state);
    void (*free)(void *state);
};

extern const struct contest_method by_bounds, by_programs, by_milp, by_correlation;

struct contest_news {
    int member;
    double value, best, upper;
};

void contest_tell(struct contest *contest, const char *kind, int member, double value);

/* Whether a commitment of this value would be better than the best. */
bool contest_is_open(const struct contest *contest, double value);

/* Lowers the upper bound. */
void contest_limit(struct contest *contest, double upper);

/* Replaces `target` with a member of a class, in the sequence form's terms. */
void contest_target(const struct contest *contest, const struct strategy_class *strategy_class,
                    int member, int_list *target);

/* Puts a plan of the leader forward, with a target that a program found to be a best response to
 * it. The contest fails if the tree says otherwise. `member` is its number in the contest's class.
 */
void contest_offer(struct contest *contest, const double *plan, const int_list *target, int member);

/* The same with the follower's best response, whatever that is. */
void contest_offer_plan(struct contest *contest, const double *plan);

/* The bound-driven search of any class, which may be one that only seeds the contest. */
struct sieve *sieve_new(struct contest *contest, const struct strategy_class *strategy_class);
bool sieve_step(struct contest *contest, struct sieve *sieve);
void sieve_free(struct sieve *self);

#endif
