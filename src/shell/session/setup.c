/* A game's setup: its goal, commitments and strategies, and the arena that follows from them. */
#include "setup.h"

#include "entente/formats/rules.h"

struct grammar setup_goal_grammar(const struct game *game)
{
    return (struct grammar){.vocabulary = game->facts, .noun = "fact", .temporal = true};
}

static struct formula *parse_goal(const struct game *game, const char *text, struct error *error)
{
    const struct grammar grammar = setup_goal_grammar(game);
    return formula_parse(text, &grammar, error);
}

struct formula *setup_goal(const struct game_object *self)
{
    const char *text = self->setup->goal;
    return text && !self->game->model ? parse_goal(self->game, text, NULL) : NULL;
}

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

static bool reads_as_goal(struct model *model, const char *text, struct error *error)
{
    struct sentence *goal = text ? model_read_goal(model, text, error) : NULL;
    sentence_free(goal);
    return goal || !text;
}

/* A fork, if there are commitments or the goal needs last actions that the game does not keep. */
static struct game *game_for(const struct game_object *self, const struct setup *setup,
                             struct error *error)
{
    const char *goal = setup->goal;
    struct model *model = self->base->model;
    if (setup_has_same_winners(setup, self->setup))
        return game_keep(self->game);
    if (setup->commitments.count == 0 && (!model || reads_as_goal(model, goal, error)))
        return game_keep(self->base);
    error_clear(error);
    struct model *fork = fork_committed(self->base, &setup->commitments, NULL, error);
    if (fork && reads_as_goal(fork, goal, error) && model_finish(fork, error))
        return &fork->game;
    game_release(fork ? &fork->game : NULL);
    return NULL;
}

static struct arena *arena_for(const struct game_object *self, struct game *game,
                               const struct setup *setup, struct error *error)
{
    const char *text = setup->goal;
    if (game == self->game && text_equal_or_null(text, self->setup->goal))
        return arena_keep(self->arena);
    if (game->model) {
        struct arena *plain = game == self->game ? arena_keep(self->arena) : arena_new(game);
        struct arena *arena = game == self->game || game == self->base ||
                                      space_cache_inspect(arena_spaces(plain, error), error)
                                  ? arena_with_sentence(plain, text, error)
                                  : NULL;
        arena_release(plain);
        return arena;
    }
    struct formula *goal = text ? parse_goal(game, text, error) : NULL;
    struct arena *arena = goal || !text ? arena_with_goal(game, goal, error) : NULL;
    formula_free(goal);
    return arena;
}

bool setup_apply(struct game_object *self, struct setup *setup, struct error *error)
{
    struct game *game = game_for(self, setup, error);
    const bool suits = game && hiring_accepts((struct hiring){.agents = game->agents,
                                                              .actions = game->actions,
                                                              .wages = game->wages,
                                                              .prices = game->prices},
                                              setup, error);
    struct arena *arena = suits ? arena_for(self, game, setup, error) : NULL;
    if (!arena) {
        game_release(game);
        setup_release(setup);
        return false;
    }
    arena_release(self->arena);
    game_release(self->game);
    setup_release(self->setup);
    self->arena = arena;
    self->game = game;
    self->setup = setup;
    return true;
}

bool setup_commit(struct game_object *self, struct commitment *commitment, struct error *error)
{
    struct setup *setup = setup_copy(self->setup);
    LIST_PUSH(setup->commitments, commitment);
    return setup_apply(self, setup, error);
}
