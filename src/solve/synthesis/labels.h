/* Numbers for the actions of all of a model's agents, which are the labels of its strategy tables.
 */
#ifndef ENTENTE_SYNTHESIS_LABELS_H
#define ENTENTE_SYNTHESIS_LABELS_H

#include "entente/game/model.h"
#include "machine_writer.h"

struct labels {
    const struct model *model;
    int_list owners, firsts; /* of each label, and of each agent */
};

/* Fills zeroed labels. They and the facts must outlive the naming. */
struct naming labels_naming(struct labels *self, const struct model *model,
                            const struct names *facts);
void labels_clear(struct labels *self);

#endif
