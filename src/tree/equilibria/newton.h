/* What the finders that only approach an equilibrium have in common: they keep the best profile so
 * far, and polish a near one by Newton's method on its support. */
#ifndef ENTENTE_EQUILIBRIA_NEWTON_H
#define ENTENTE_EQUILIBRIA_NEWTON_H

#include "finder.h"
#include "newton_chart.h"

/* The first member of such a finder's state. */
struct newton {
    struct finder finder;
    struct multilinear *form;
    double best_gap;   /* of the finder's profile */
    double wanted_gap; /* of the next candidate */

    /* Of the polishing. */
    int steps_left; /* 0 when none is under way */
    double last_gap;
    struct behaviour iterate;
    struct chart chart;
    bool *support;
    double *advantages;
    LIST(double) jacobian, equations;
};

/* Sets up a zeroed one. Clearing frees what it holds, and takes a zeroed one too. */
void newton_init(struct newton *self, const struct finder_type *type, const struct tree *tree,
                 double gap);
void newton_clear(struct newton *self);

/* Makes evaluated strategies the finder's profile, if they are the best so far. */
void newton_offer(struct newton *self, const struct behaviour *behaviour);

/* Begins to polish, which goes on by steps while `steps_left`. It offers each iterate. It ends at
 * once if a step would take more than so much work. */
void newton_begin(struct newton *self, const double *shares);
void newton_step(struct newton *self, double most_work);

/* Ends a step of the finder: brings its work up to date, and says whether it has a new candidate.
 */
enum finder_news newton_news(struct newton *self);

/* Records an event with the finder's iterations. It takes over the text. */
void newton_tell(struct newton *self, struct run *run, const char *kind, double gap, json_t *text);

#endif
