/* The dual of any oracle. */
#ifndef ENTENTE_DUAL_ORACLE_H
#define ENTENTE_DUAL_ORACLE_H

#include "entente/coalition/problem.h"

/* Takes over an oracle of the primal problem. Its cores hold the dearer agents by the dual's terms.
 */
struct oracle *dual_oracle_new(struct oracle *inner, const struct problem *primal,
                               const struct terms *terms);

#endif
