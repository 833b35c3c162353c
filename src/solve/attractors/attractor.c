/* What all kinds of attractor do alike. */
#include "entente/solve/attractor.h"

#include "entente/base/watchdog.h"

void attractor_charge(struct attractor *attractor, long work)
{
    *attractor->work += work;
    watchdog_count(attractor->effort_per_work * work);
}

void attractor_reset(struct attractor *attractor, const struct set *coalition)
{
    set_assign(attractor->coalition, coalition);
    attractor->layers = 0;
    attractor->ops->reset(attractor);
}

void attractor_hire(struct attractor *attractor, int agent)
{
    set_add(attractor->coalition, agent);
    attractor->ops->hire(attractor, agent);
}

void attractor_free(struct attractor *attractor)
{
    if (!attractor)
        return;
    free(attractor->coalition);
    attractor->ops->free(attractor);
}
