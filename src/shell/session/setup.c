/* A game's setup: its goal, commitments and strategies, and the arena that follows from them. */
#include "setup.h"

#include "commitments.h"

json_t *setup_with(const json_t *setup, const char *field, json_t *value)
{
    json_t *copy = json_deep_copy(setup);
    json_object_del(copy, field);
    result_put(copy, field, value);
    return copy;
}

struct grammar setup_goal_grammar(const struct game *game)
{
    return (struct grammar){.vocabulary = game->facts, .noun = "fact", .temporal = true};
}

static struct formula *parse_goal(const struct game *game, const json_t *text, struct error *error)
{
    const struct grammar grammar = setup_goal_grammar(game);
    return formula_parse(json_is_string(text) ? json_string_value(text) : "", &grammar, error);
}

struct formula *setup_goal(const struct game_object *self)
{
    const json_t *text = json_object_get(self->setup, "goal");
    return text && !self->game->model ? parse_goal(self->game, text, NULL) : NULL;
}

struct terms *setup_terms(const struct game_object *self, struct error *error)
{
    const struct hiring hiring = game_kind.hiring(&self->object);
    return hiring_terms(&hiring, error);
}

bool setup_same_in(const json_t *setup, const json_t *other, const char *field)
{
    const json_t *value = json_object_get(setup, field);
    return value == json_object_get(other, field) ||
           json_equal(value, json_object_get(other, field));
}

void setup_put_spec(struct game_object *self, const char *name, json_t *text)
{
    json_t *specs = json_object();
    json_object_update(specs, json_object_get(self->setup, "specs"));
    json_object_del(specs, name);
    result_put(specs, name, text);
    json_t *setup = setup_with(self->setup, "specs", specs);
    json_decref(self->setup);
    self->setup = setup;
}

json_t *setup_specs(const struct game_object *self)
{
    json_t *specs = self->base->model ? rules_strategies(self->base->model) : json_object();
    json_object_update(specs, json_object_get(self->setup, "specs"));
    return specs;
}

json_t *setup_committed_names(const struct game_object *self)
{
    const json_t *commitments = json_object_get(self->setup, "commit");
    json_t *names = json_array();
    for (size_t i = 0; i < json_array_size(commitments); i++)
        json_array_extend(names, json_object_get(json_array_get(commitments, i), "names"));
    return names;
}

static bool reads_as_goal(struct model *model, const char *text, struct error *error)
{
    struct sentence *goal = text ? model_read_goal(model, text, error) : NULL;
    sentence_free(goal);
    return goal || !text;
}

/* A fork, if there are commitments or the goal needs last actions that the game does not keep. */
static struct game *game_for(const struct game_object *self, const json_t *setup,
                             struct error *error)
{
    const char *goal = json_string_value(json_object_get(setup, "goal"));
    struct model *model = self->base->model;
    if (setup_same_in(setup, self->setup, "goal") && setup_same_in(setup, self->setup, "commit"))
        return game_keep(self->game);
    if (!result_has(setup, "commit") && (!model || reads_as_goal(model, goal, error)))
        return game_keep(self->base);
    error_clear(error);
    struct model *fork = fork_committed(self->base, json_object_get(setup, "commit"), NULL, error);
    if (fork && reads_as_goal(fork, goal, error) && model_finish(fork, error))
        return &fork->game;
    game_release(fork ? &fork->game : NULL);
    return NULL;
}

static struct arena *arena_for(const struct game_object *self, struct game *game,
                               const json_t *setup, struct error *error)
{
    const json_t *text = json_object_get(setup, "goal");
    if (game == self->game && setup_same_in(setup, self->setup, "goal"))
        return arena_keep(self->arena);
    if (game->model) {
        struct arena *plain = game == self->game ? arena_keep(self->arena) : arena_new(game);
        struct arena *arena = game == self->game || game == self->base ||
                                      space_cache_inspect(arena_spaces(plain, error), error)
                                  ? arena_with_sentence(plain, json_string_value(text), error)
                                  : NULL;
        arena_release(plain);
        return arena;
    }
    struct formula *goal = text ? parse_goal(game, text, error) : NULL;
    struct arena *arena = goal || !text ? arena_with_goal(game, goal, error) : NULL;
    formula_free(goal);
    return arena;
}

bool setup_apply(struct game_object *self, json_t *setup, struct error *error)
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
        json_decref(setup);
        return false;
    }
    arena_release(self->arena);
    game_release(self->game);
    json_decref(self->setup);
    self->arena = arena;
    self->game = game;
    self->setup = setup;
    return true;
}
