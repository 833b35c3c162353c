/* A space cache: a model with the state space of each engine, as far as that has been explored. */
#include "engines.h"

#include "entente/base/guard.h"

enum { EXPLICIT, SYMBOLIC };

struct space_cache {
    int references;
    struct model *model;
    struct space *spaces[2];
    bool explored[2];
};

struct space_cache *space_cache_new(struct model *model)
{
    game_keep(&model->game);
    return memory_copy(&(struct space_cache){.references = 1, .model = model}, 1,
                       sizeof(struct space_cache));
}

struct space_cache *space_cache_keep(struct space_cache *spaces)
{
    spaces->references++;
    return spaces;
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

void space_cache_release(struct space_cache *spaces)
{
    if (!spaces || --spaces->references > 0)
        return;
    free_space(spaces->spaces[EXPLICIT]);
    free_space(spaces->spaces[SYMBOLIC]);
    game_release(&spaces->model->game);
    free(spaces);
}

struct model *space_cache_model(const struct space_cache *spaces)
{
    return spaces->model;
}

/* A space that was abandoned in mid-step may lack states, and a paused run may still have it. */
static void condemn(void *resource)
{
    struct space *space = resource;
    space->obstacle = "the search for the states was abandoned at a limit; give the command again";
}

struct space *space_cache_prepare(struct space_cache *spaces, const char *engine)
{
    const int chosen = text_equal(engine, "symbolic") ? SYMBOLIC : EXPLICIT;
    if (!spaces->spaces[chosen])
        spaces->spaces[chosen] =
            (chosen == EXPLICIT ? listed_space_new : diagram_space_new)(spaces->model);
    struct space *space = spaces->spaces[chosen];
    if (spaces->explored[chosen])
        return space;
    guard_hold(condemn, space);
    if (!space->obstacle && !(text_equal(engine, "auto") && listed_take_census(space)))
        spaces->explored[chosen] = space->ops->explore(space);
    guard_let_go(space);
    if (space->obstacle)
        watchdog_refuse(space->obstacle);
    return spaces->explored[chosen] ? space : NULL;
}

bool space_cache_is_listed(const struct space_cache *spaces)
{
    return spaces->explored[EXPLICIT];
}

double space_cache_effort_left(const struct space_cache *spaces)
{
    const struct space *space = spaces->spaces[EXPLICIT];
    const struct space *diagrams = spaces->spaces[SYMBOLIC];
    if (!space || space_cache_is_listed(spaces))
        return 0;
    return listed_effort_left(space, diagrams ? diagrams->states_known : 0);
}

void space_cache_drop_listing(struct space_cache *spaces)
{
    if (space_cache_is_listed(spaces))
        return;
    free_space(spaces->spaces[EXPLICIT]);
    spaces->spaces[EXPLICIT] = NULL;
}
