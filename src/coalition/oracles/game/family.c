/* Algorithm 5 of the thesis: the whole winning family, as a fixpoint in which each cell is a
 * function of who is hired. */
#include "family.h"

#include "entente/solve/fixpoint.h"

enum {
    /* A trial goes on only while the diagrams stay in proportion to the graph. */
    TRIAL_NODES = 4000,
    TRIAL_NODES_PER_CELL = 16,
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
    *family = (struct family){
        .arena = arena, .wanted = engine, .trial_size = trial_size, .patient = patient};
    return family;
}

void family_free(struct family *family)
{
    if (family)
        fixpoint_free(family->fixpoint);
    free(family);
}

static bool is_beyond_trial(const struct family *family)
{
    const struct arena *arena = family->arena;
    return family->wanted == ENGINE_SYMBOLIC ||
           (arena->graph && graph_positions_foreseen(arena->graph) > (double)family->trial_size);
}

static enum family_state prepare(struct family *family)
{
    struct arena *arena = family->arena;
    if (family->trial_size && is_beyond_trial(family))
        return FAMILY_GAVE_UP;
    const enum engine engine = arena_prepare(arena, family->wanted);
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
        return prepare(family);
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
