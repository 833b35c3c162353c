/* The part of a run of `risk` that is the same for every problem: from a diagram to the result. */
#ifndef ENTENTE_ASSESSMENT_H
#define ENTENTE_ASSESSMENT_H

#include "../oracles/circuit/reduction.h"
#include "entente/coalition/risk.h"
#include "probability.h"

/* The kinds of event that it tells. */
#define ASSESSMENT_EVENTS "probability", "importance"

/* Where the goal is met, once the demanded agents have joined and the barred have left. */
struct structure_function {
    dd diagram;
    int variable_count;
    const int *order; /* the agent of each variable, or the leaf of the reduction */
    const struct reduction *reduction; /* or NULL; it must outlive the assessment */
    bool is_monotone;
};

/* It borrows the names and the terms. */
struct assessment *assessment_new(const struct names *agents, const struct terms *terms,
                                  const struct risk_options *options);
void assessment_free(struct assessment *self);

/* Fails the assessment, and returns false, if any of these agents is open and has no odds. */
bool assessment_require_odds(struct assessment *self, const struct set *agents);

/* The same if no open agent has any, so that nobody waits for a diagram to hear it. */
bool assessment_can_begin(struct assessment *self);

/* The first agent for whose lack of odds it has failed, or -1. */
int assessment_culprit(const struct assessment *self);

/* By agent. */
const struct chance *assessment_chances(const struct assessment *self);

/* It is given the function once, and then takes steps until one returns true. */
void assessment_take(struct assessment *self, const struct structure_function *function);
bool assessment_step(struct assessment *self, struct run *run);

/* Ends it with figures that were found without a diagram. The measures are by agent. */
void assessment_conclude(struct assessment *self, struct run *run, struct chance goal,
                         const long double *birnbaum);

void assessment_report(const struct assessment *self, json_t *result);

#endif
