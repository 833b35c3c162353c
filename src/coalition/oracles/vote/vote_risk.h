/* The probability that a weighted vote passes, and each member's chance of deciding it. */
#ifndef ENTENTE_VOTE_RISK_H
#define ENTENTE_VOTE_RISK_H

#include "../../analysis/probability.h"
#include "vote.h"

/* Whether its tables fit, and are smaller than its diagram can be. */
bool vote_risk_suits(const struct vote *vote);

/* It borrows the vote and the chances, which are by agent. */
struct vote_risk *vote_risk_new(const struct vote *vote, const struct chance *chances,
                                int agent_count);
void vote_risk_free(struct vote_risk *self);

/* Returns the agent whose measure this step has found, or -1. */
int vote_risk_step(struct vote_risk *self);

/* NULL until the end. Then it gives Birnbaum's measures by agent, and the chance of passing. */
const long double *vote_risk_result(const struct vote_risk *self, struct chance *passing);

#endif
