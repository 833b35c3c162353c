/* What a commitment prescribes, for those who impose or compare that. */
#ifndef ENTENTE_COMMITMENTS_FOLLOW_H
#define ENTENTE_COMMITMENTS_FOLLOW_H

#include "entente/formats/rules.h"
#include "entente/solve/commitment.h"

/* Adds what a commitment says to what has been gathered on a fork. */
bool commitment_follow(const struct commitment *self, struct model *fork,
                       struct prescription *prescription, struct error *error);

#endif
