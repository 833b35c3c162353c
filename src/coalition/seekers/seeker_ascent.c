/* Dual ascent as a seeker. One pass gives a bound and a winner. If those do not meet, the
 * hitting-set search goes on from them. */
#include "dual_ascent.h"
#include "entente/base/guard.h"
#include "seeker.h"

struct ascent_seeker {
    struct ascent *ascent; /* while that is under way */
    void *hitting;
};

/* Its cores are large and would slow the hitting sets, so they are kept only if they suffice. */
bool seek_work_ascent(struct seek *seek, struct ascent *ascent)
{
    const long checks = ascent->checks;
    const int cores = ascent->cores.count;
    const bool is_over = ascent_step(ascent);
    seek->checks += ascent->checks - checks;
    if (ascent->cores.count > cores)
        seek_emit(seek, "core", ascent->cores.items[cores],
                  "the frontier of those paid off so far");
    seek_raise_bound(seek, ascent->bound);
    if (!is_over)
        return false;
    for (int i = 0; ascent_is_exact(ascent) && i < ascent->cores.count; i++)
        knowledge_add_core(seek->knowledge, ascent->cores.items[i]);
    if (ascent->bound < HITTING_INFINITY)
        seek_take_found(seek, ascent->coalition, "those paid off, less the ones not needed");
    return true;
}

static bool suits(struct oracle *oracle)
{
    return oracle->has_frontiers;
}

/* The ascent knows of no clauses, so it would only find an excluded winner again. */
static void *new_seeker(struct seek *seek)
{
    struct ascent_seeker *self = memory_new(1, sizeof(*self));
    if (seek->exclusions == 0)
        self->ascent = ascent_new(seek->oracle, seek->terms);
    return self;
}

static void step(struct seek *seek, void *state)
{
    struct ascent_seeker *self = state;
    if (self->ascent) {
        if (seek_work_ascent(seek, self->ascent))
            DISCARD(ascent_free, self->ascent);
        return;
    }
    if (!self->hitting)
        self->hitting = seeker_hitting.new(seek);
    seeker_hitting.step(seek, self->hitting);
}

static void free_seeker(void *state)
{
    struct ascent_seeker *self = state;
    ascent_free(self->ascent);
    if (self->hitting)
        seeker_hitting.free(self->hitting);
    free(self);
}

const struct seeker seeker_ascent = {
    .name = "ascent",
    .suits = suits,
    .needs = "the winners of a graph, or of a circuit without weights or negation",
    .new = new_seeker,
    .step = step,
    .free = free_seeker};
