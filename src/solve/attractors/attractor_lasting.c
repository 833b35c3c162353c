/* A check of a lasting goal, behind the interface of an attractor. */
#include "entente/solve/fixpoint.h"

#include "entente/base/guard.h"

enum { WORK_PER_STEP = 20000 };

struct lasting_attractor {
    struct attractor base;
    const struct arena *arena;
    enum engine engine;
    struct fixpoint *fixpoint;
};

static void reset(struct attractor *attractor)
{
    struct lasting_attractor *self = (struct lasting_attractor *)attractor;
    DISCARD(fixpoint_free, self->fixpoint);
    self->fixpoint = fixpoint_new(self->arena, self->engine, attractor->coalition, false);
}

static enum progress advance(struct attractor *attractor)
{
    const struct lasting_attractor *self = (const struct lasting_attractor *)attractor;
    const bool done = fixpoint_step(self->fixpoint, INT64_MAX) == FIXPOINT_DONE;
    dd won = DD_FALSE;
    attractor->layers = fixpoint_phases(self->fixpoint) - !done;
    *attractor->work += done ? 0 : WORK_PER_STEP;
    if (!done || !fixpoint_start(self->fixpoint, &won))
        return PROGRESS_GROWING;
    return won == DD_TRUE ? PROGRESS_WON : PROGRESS_FIXED;
}

static void free_attractor(struct attractor *attractor)
{
    fixpoint_free(((struct lasting_attractor *)attractor)->fixpoint);
    free(attractor);
}

struct attractor *lasting_attractor_new(const struct arena *arena, enum engine engine, long *work)
{
    static const struct attractor_ops ops[] = {
        [ENGINE_SYMBOLIC] = {.name = "symbolic",
                             .on_diagrams = true,
                             .reset = reset,
                             .advance = advance,
                             .free = free_attractor},
        [ENGINE_EXPLICIT] = {.name = "explicit",
                             .on_diagrams = false,
                             .reset = reset,
                             .advance = advance,
                             .free = free_attractor},
    };
    struct lasting_attractor *self = memory_new(1, sizeof(*self));
    *self = (struct lasting_attractor){
        .base = {.ops = &ops[engine], .coalition = set_new(game_agent_count(arena->game))},
        .arena = arena,
        .engine = engine};
    self->base.work = work;
    return &self->base;
}
