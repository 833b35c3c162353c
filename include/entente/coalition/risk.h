/* The chance that those who join win, when each agent joins independently of the others. */
#ifndef ENTENTE_COALITION_RISK_H
#define ENTENTE_COALITION_RISK_H

#include "entente/coalition/problem.h"

struct risk_options {
    const double *odds; /* of each agent, or negative where none are stated; the run copies them */

    /* Whether to work out Fussell and Vesely's measure. By default it gets a ration of effort. */
    enum choice fussell_vesely;
};

/* The run fails if an agent that matters has no odds. NULL if the options do not suit. */
struct run *problem_risk(const struct problem *problem, const struct risk_options *options,
                         struct checker_options checking, struct error *error);

/* Works out every winner first. It takes over the oracle. */
struct run *risk_start(struct oracle *oracle, struct knowledge *knowledge, struct terms *terms,
                       const struct risk_options *options);

/* With negation, it is the chance of the goal itself. The terms are those of the circuit's agents.
 */
struct run *circuit_risk_start(struct circuit *circuit, struct terms *terms,
                               const struct risk_options *options);

#endif
