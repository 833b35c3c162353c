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
    int steps_left;  /* 0 when none is under way */
    double last_gap; /* scaled, after the last step; infinite before the first */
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

/* Makes evaluated strategies the finder's profile, if they are the best so far, and says so. */
bool newton_offer(struct newton *self, const struct behaviour *behaviour);

/* Begins to polish, which goes on by steps while `steps_left`. It offers each iterate, and has an
 * event of this kind for each that is taken. It ends at a step that would take too much work. */
void newton_begin(struct newton *self, const double *shares);
void newton_step(struct newton *self, struct run *run, const char *kind, double most_work);

/* Ends a step of the finder: updates its work, and says whether it has a new candidate. */
enum finder_news newton_news(struct newton *self);

/* Records an event with the finder's iterations. It takes over the text. */
void newton_tell(struct newton *self, struct run *run, const char *kind, double gap, json_t *text);

#endif
