/* Algorithm 5 of the thesis: no checks, but the whole winning family from the oracle. */
#include "seeker.h"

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

const struct seeker seeker_position = {
    .name = "position", .needs_family = true, .new = begin, .step = step, .free = end};
