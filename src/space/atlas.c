#include "engines.h"

/* Lists win wherever they are done within this much work. After that, diagrams get most of the
 * time, since they are either much faster or hopeless. */
enum { HEAD_START = 300000, DIAGRAM_SHARE = 6 };

enum { EXPLICIT, SYMBOLIC };

struct atlas {
    int references;
    struct model *model;
    struct space *spaces[2];
    bool explored[2];
    int winner; /* of the race, or -1 */
};

struct atlas *atlas_new(struct model *model)
{
    game_keep(&model->game);
    return memory_copy(&(struct atlas){1, model, .winner = -1}, 1, sizeof(struct atlas));
}

struct atlas *atlas_keep(struct atlas *atlas)
{
    atlas->references++;
    return atlas;
}

void atlas_release(struct atlas *atlas)
{
    if (!atlas || --atlas->references > 0)
        return;
    for (int engine = EXPLICIT; engine <= SYMBOLIC; engine++) {
        struct space *space = atlas->spaces[engine];
        if (!space)
            continue;
        space_release(space, 0);
        region_store(space, &space->all, REGION_EMPTY);
        region_store(space, &space->starts, REGION_EMPTY);
        free(space->temporaries.items);
        space->ops->free(space);
    }
    game_release(&atlas->model->game);
    free(atlas);
}

struct model *atlas_model(const struct atlas *atlas)
{
    return atlas->model;
}

static int next_in_race(const struct atlas *atlas)
{
    const struct space *lists = atlas->spaces[EXPLICIT];
    const long diagram_work = atlas->spaces[SYMBOLIC] ? atlas->spaces[SYMBOLIC]->work : 0;
    if (atlas->winner >= 0)
        return atlas->winner;
    return lists && (lists->obstacle || lists->work > HEAD_START + diagram_work / DIAGRAM_SHARE)
               ? SYMBOLIC
               : EXPLICIT;
}

struct space *atlas_prepare(struct atlas *atlas, const char *engine)
{
    const bool races = text_equal(engine, "auto");
    const int chosen = races ? next_in_race(atlas) : text_equal(engine, "symbolic");
    if (!atlas->spaces[chosen])
        atlas->spaces[chosen] =
            (chosen == EXPLICIT ? listed_space_new : diagram_space_new)(atlas->model);
    struct space *space = atlas->spaces[chosen];
    if (!atlas->explored[chosen] && !space->obstacle)
        atlas->explored[chosen] = space->ops->explore(space);
    if (space->obstacle && !races)
        watchdog_refuse(space->obstacle);
    if (races && atlas->explored[chosen])
        atlas->winner = chosen;
    return atlas->explored[chosen] ? space : NULL;
}
