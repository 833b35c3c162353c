#include "family.h"

#include "fixpoint.h"

enum {
    EXPLICIT_UP_TO = 200000, /* positions; this suffers more from diagrams than a check does */

    /* A trial goes on only while the diagrams stay in proportion to the graph. */
    TRIAL_NODES = 4000,
    TRIAL_NODES_PER_CELL = 16,
    TRIAL_DENSITY = 64, /* how many times its size the bound on positions may be */
};

struct family {
    struct arena *arena;
    enum engine wanted;
    long trial_size;
    bool patient;
    struct fixpoint *fixpoint;
    enum fixpoint_state state; /* while its winners are yet to be collected */
};

struct family *family_new(struct arena *arena, enum engine engine, long trial_size, bool patient)
{
    struct family *family = memory_new(1, sizeof(*family));
    *family = (struct family){arena, engine, trial_size, patient};
    return family;
}

void family_free(struct family *family)
{
    if (family)
        fixpoint_free(family->fixpoint);
    free(family);
}

static enum family_state choose_engine(struct family *family)
{
    struct arena *arena = family->arena;
    long small = EXPLICIT_UP_TO;
    if (family->trial_size) {
        const bool explored = arena->graph && arena->graph->complete;
        if (!arena->game->turn_based ||
            (!explored && arena->game->position_bound > TRIAL_DENSITY * (double)family->trial_size))
            return FAMILY_GAVE_UP;
        small = family->trial_size;
    }
    const enum engine engine =
        arena_prepare(arena, arena->game->turn_based ? family->wanted : ENGINE_SYMBOLIC, small);
    if (family->trial_size && (engine == ENGINE_SYMBOLIC || arena->graph->states.count > small))
        return FAMILY_GAVE_UP;
    if (engine != ENGINE_AUTO)
        family->fixpoint = fixpoint_new(arena, engine, NULL, false);
    return FAMILY_WORKING;
}

static long node_allowance(const struct family *family)
{
    return family->trial_size && !family->patient
               ? TRIAL_NODES + TRIAL_NODES_PER_CELL * fixpoint_cells_reached(family->fixpoint)
               : INT64_MAX;
}

enum family_state family_step(struct family *family, dd *winners)
{
    if (!family->fixpoint)
        return choose_engine(family);
    if (family->state == FIXPOINT_WORKING) {
        family->state = fixpoint_step(family->fixpoint, node_allowance(family));
        return fixpoint_nodes_made(family->fixpoint) > node_allowance(family) ? FAMILY_GAVE_UP
                                                                              : FAMILY_WORKING;
    }
    if (!fixpoint_start(family->fixpoint, winners))
        return FAMILY_WORKING;
    if (family->state == FIXPOINT_DONE)
        return FAMILY_COMPLETE;
    family->state = FIXPOINT_WORKING;
    return FAMILY_ROUND;
}
