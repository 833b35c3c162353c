/* The value of a turn-based stochastic game, between proven bounds. */
#ifndef ENTENTE_SOLVE_VALUATION_H
#define ENTENTE_SOLVE_VALUATION_H

#include "entente/game/chance_graph.h"

/* The value is the probability of `safe U target`. With `rewards`, it is instead the expected sum
 * of those until the target, which is infinite if that is missed with any probability. Everything
 * here is borrowed for as long as the valuation lasts. */
struct valuation_question {
    const struct set *maximizers; /* agents; all the others minimise */
    bool start_maximizes;         /* who picks among several starts */
    const struct set *safe;       /* states; NULL for all */
    const struct set *target;
    long steps;            /* the most that may be taken, or -1; there is no bound with rewards */
    bool is_next;          /* there is one step, and the target counts only after it */
    const double *rewards; /* of each choice, none negative; or NULL */

    double precision; /* the bounds are to be so close; above 1, as a share of the value too */

    /* If it is not NAN, work ends as soon as the value's side of it is known, and not before. */
    double threshold;

    /* Bounds on each state's value that are known already, as from fewer or more maximizers; or
     * NULL. They come without strategies, so one that `keeps_strategies` does not use them. */
    const double *known_lower, *known_upper;

    bool keeps_strategies;
};

/* Where the value lies. It is ON only if that has been shown exactly, and TOO_CLOSE if the bounds
 * hold the threshold between them, or all but do, and can be brought no closer. */
enum side_of_threshold { SIDE_UNKNOWN, SIDE_BELOW, SIDE_ON, SIDE_ABOVE, SIDE_TOO_CLOSE };

/* The first member of the solver's state. The bounds are true at all times, and may be infinite. */
struct valuation {
    double lower, upper; /* at the start */
    double *state_lower, *state_upper;
    enum side_of_threshold side;
    bool is_exact; /* the start's value was decided on the graph: 0, 1 or infinite */

    /* For those who watch: a constant phrase for what the last step did, and how far all has got.
     */
    const char *stage;
    long sweeps;
    int settled; /* states whose bounds are close enough */
    long work;   /* in the units of an oracle's */

    const char *failure; /* a constant that says why the bounds cannot be closed, or NULL */
};

/* The graph must be complete, and outlive it. */
struct valuation *valuation_new(struct chance_graph *graph,
                                const struct valuation_question *question);
void valuation_free(struct valuation *self);

/* Does a little work, and says whether it is over. */
bool valuation_step(struct valuation *self);

/* After the end of one that `keeps_strategies`: the choice in a state of strategies by which each
 * side makes sure of its bound, up to the precision. With a bound on steps, it depends on how many
 * are left. Choices are numbered as in the graph, through all states. */
int valuation_choice(const struct valuation *self, int state, long steps_left);

/* Likewise the value of a state with so many steps left. */
double valuation_value(const struct valuation *self, int state, long steps_left);

#endif
