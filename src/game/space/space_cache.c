/* An atlas: a model with the state space of each engine, as far as that has been explored. */
#include "engines.h"

#include "entente/base/guard.h"

enum { EXPLICIT, SYMBOLIC };

struct atlas {
    int references;
    struct model *model;
    struct space *spaces[2];
    bool explored[2];
};

struct atlas *atlas_new(struct model *model)
{
    game_keep(&model->game);
    return memory_copy(&(struct atlas){.references = 1, .model = model}, 1, sizeof(struct atlas));
}

struct atlas *atlas_keep(struct atlas *atlas)
{
    atlas->references++;
    return atlas;
}

static void free_space(struct space *space)
{
    if (!space)
        return;
    space_release(space, 0);
    region_store(space, &space->all, REGION_EMPTY);
    region_store(space, &space->starts, REGION_EMPTY);
    free(space->temporaries.items);
    space->ops->free(space);
}

void atlas_release(struct atlas *atlas)
{
    if (!atlas || --atlas->references > 0)
        return;
    free_space(atlas->spaces[EXPLICIT]);
    free_space(atlas->spaces[SYMBOLIC]);
    game_release(&atlas->model->game);
    free(atlas);
}

struct model *atlas_model(const struct atlas *atlas)
{
    return atlas->model;
}

/* A space that was abandoned in mid-step may lack states, and a paused run may still have it. */
static void condemn(void *resource)
{
    struct space *space = resource;
    space->obstacle = "the search for the states was abandoned at a limit; give the command again";
}

struct space *atlas_prepare(struct atlas *atlas, const char *engine)
{
    const int chosen = text_equal(engine, "symbolic") ? SYMBOLIC : EXPLICIT;
    if (!atlas->spaces[chosen])
        atlas->spaces[chosen] =
            (chosen == EXPLICIT ? listed_space_new : diagram_space_new)(atlas->model);
    struct space *space = atlas->spaces[chosen];
    if (atlas->explored[chosen])
        return space;
    guard_hold(condemn, space);
    if (!space->obstacle && !(text_equal(engine, "auto") && listed_take_census(space)))
        atlas->explored[chosen] = space->ops->explore(space);
    guard_let_go(space);
    if (space->obstacle)
        watchdog_refuse(space->obstacle);
    return atlas->explored[chosen] ? space : NULL;
}

bool atlas_is_listed(const struct atlas *atlas)
{
    return atlas->explored[EXPLICIT];
}

double atlas_effort_left(const struct atlas *atlas)
{
    const struct space *space = atlas->spaces[EXPLICIT];
    const struct space *diagrams = atlas->spaces[SYMBOLIC];
    if (!space || atlas_is_listed(atlas))
        return 0;
    return listed_effort_left(space, diagrams ? diagrams->states_known : 0);
}

void atlas_drop_listing(struct atlas *atlas)
{
    if (atlas_is_listed(atlas))
        return;
    free_space(atlas->spaces[EXPLICIT]);
    atlas->spaces[EXPLICIT] = NULL;
}
