/* A game's setup: its goal, commitments and strategies, and the arena that follows from them. */
#include "setup.h"

#include "entente/base/guard.h"
#include "entente/formats/rules.h"
#include "information.h"

struct terms *setup_terms(const struct game_object *self, struct error *error)
{
    const struct hiring hiring = game_kind.hiring(&self->object);
    return hiring_terms(&hiring, error);
}

void setup_put_spec(struct game_object *self, const char *name, json_t *text)
{
    json_t *specs = json_object();
    json_object_update(specs, self->setup->specs);
    json_object_del(specs, name);
    result_put(specs, name, text);
    struct setup *setup = setup_copy(self->setup);
    json_decref(setup->specs);
    setup->specs = specs;
    setup_release(self->setup);
    self->setup = setup;
}

json_t *setup_specs(const struct game_object *self)
{
    json_t *specs = self->base->model ? rules_strategies(self->base->model) : json_object();
    json_object_update(specs, self->setup->specs);
    return specs;
}

static struct arena *arena_for(const struct game_object *self, const struct setup *setup,
                               struct goal_source goal, struct error *error)
{
    struct model *fork = NULL;
    if (setup->commitments.count > 0 &&
        !(fork = fork_committed(self->base, &setup->commitments, NULL, error)))
        return NULL;
    struct arena *arena = arena_pursuing(self->base, fork, goal, self->arena, error);
    if (arena)
        arena_inform(arena, game_information(self, NULL));
    return arena;
}

/* Takes over a setup and its arena, which is NULL if it could not be made. */
static bool install(struct game_object *self, struct setup *setup, struct arena *arena,
                    struct error *error)
{
    struct game *game = arena ? arena_whole(arena) : NULL;
    if (!game || !hiring_accepts((struct hiring){.agents = game->agents,
                                                 .actions = game->actions,
                                                 .wages = game->wages,
                                                 .prices = game->prices},
                                 setup, error)) {
        arena_release(arena);
        setup_release(setup);
        return false;
    }
    arena_release(self->arena);
    setup_release(self->setup);
    self->arena = arena;
    self->game = game;
    self->setup = setup;
    return true;
}

bool setup_apply(struct game_object *self, struct setup *setup, struct error *error)
{
    struct arena *arena = setup_has_same_winners(setup, self->setup)
                              ? arena_keep(self->arena)
                              : arena_for(self, setup, goal_source_of(setup->goal), error);
    return install(self, setup, arena, error);
}

bool setup_pursue(struct game_object *self, struct goal_source goal, struct error *error)
{
    struct arena *arena = arena_for(self, self->setup, goal, error);
    if (!arena)
        return false;
    const char *text = arena_stated_goal(arena)->text;
    /* To say the same again loses no knowledge. */
    if (text_equal_or_null(text, self->setup->goal)) {
        arena_release(arena);
        return true;
    }
    struct setup *setup = setup_copy(self->setup);
    free(setup->goal);
    setup->goal = text ? text_copy(text) : NULL;
    return install(self, setup, arena, error);
}

bool setup_commit(struct game_object *self, struct commitment *commitment, bool must_be_followable,
                  struct error *error)
{
    struct setup *setup = setup_copy(self->setup);
    LIST_PUSH(setup->commitments, commitment);
    struct arena *arena = arena_for(self, setup, goal_source_of(setup->goal), error);
    if (arena && must_be_followable &&
        !space_cache_is_followable(arena_spaces(arena, error), error))
        DISCARD(arena_release, arena);
    return install(self, setup, arena, error);
}
