/* Makes a machine that is given by examples smaller, by merging states that they do not tell apart.
 */
#ifndef ENTENTE_SYNTHESIS_STATE_MERGING_H
#define ENTENTE_SYNTHESIS_STATE_MERGING_H

#include <stdbool.h>

#include "entente/base/memory.h"

/* In a state, an input leads to another state, or else to an output. */
struct behaviour {
    int state, input, answer;
    bool is_transition;
};

typedef LIST(struct behaviour) behaviour_list;

/* A new array of each state's new number. The start keeps 0, and no number is left out. */
int *merge_states(const behaviour_list *behaviours, int state_count);

#endif
