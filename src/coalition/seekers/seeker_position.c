/* The position-based seeker (section 5.3, Algorithm 5). It makes no checks: the oracle computes the
 * whole winning family, as a fixpoint that gives each position the coalitions that win from it. */
#include "seeker.h"

static bool suits(struct oracle *oracle)
{
    return oracle->ops->ask_family != NULL;
}

static void *begin(struct seek *seek)
{
    seek->oracle->ops->ask_family(seek->oracle, 0, false);
    return memory_new(1, sizeof(dd));
}

static void step(struct seek *seek, void *winners)
{
    seek_work_family(seek, winners);
}

static void end(void *winners)
{
    dd_free_slots(winners, 1);
}

const struct seeker seeker_position = {.name = "position",
                                       .suits = suits,
                                       .needs = "the whole winning family",
                                       .new = begin,
                                       .step = step,
                                       .free = end};
