/* What the strategies of a model's agents may depend on. */
#ifndef ENTENTE_SOLVE_INFORMATION_H
#define ENTENTE_SOLVE_INFORMATION_H

#include "entente/game/model.h"

/* Unless memory is bounded, members who see different things still remember only so many earlier
 * observations: with perfect recall their game is undecidable. */
enum { MEMORY_OF_SEVERAL = 1 };

enum { MOST_MEMORY = 100 };

/* A zeroed one is perfect information with perfect recall. */
struct information {
    bool is_observed; /* an agent acts alike wherever it has observed the same */
    bool is_bounded;
    int memory; /* if it is bounded: how many observations before the present one count */
};

static inline bool information_is_plain(struct information information)
{
    return !information.is_observed && !information.is_bounded;
}

static inline bool information_equal(struct information first, struct information second)
{
    return first.is_observed == second.is_observed && first.is_bounded == second.is_bounded &&
           first.memory == second.memory;
}

/* Whether some agent observes less than the whole state. A fork that keeps last actions may hide
 * them, where the model of the file hides nothing. */
bool model_hides(const struct model *model);

/* Of a model that hides nothing: whether its states alone tell who has left an agreed play. */
bool model_shows_deviators(const struct model *model);

/* A new set of the agents who have several actions, and do not observe the whole state. */
struct set *model_partial_observers(const struct model *model);

/* Whether some of a set's agents are among those. */
bool model_hides_from(const struct model *model, const struct set *agents);

/* The expression that a derived variable lets an agent observe, as its file has it; or else NULL.
 */
const char *model_observed_expression(const struct model *model, int agent, int variable);

#endif
