#include "setup.h"

#include "commitments.h"

json_t *setup_with(const json_t *setup, const char *field, json_t *value)
{
    json_t *copy = json_deep_copy(setup);
    json_object_del(copy, field);
    result_put(copy, field, value);
    return copy;
}

struct grammar setup_grammar(const struct game *game, const char *field)
{
    if (text_equal(field, "goal"))
        return (struct grammar){game->facts, .noun = "fact", .temporal = true};
    return (struct grammar){game->agents, .noun = "agent", .arithmetic = true,
                            .numeric = text_equal(field, "formula")};
}

static struct formula *parse(const struct game *game, const char *field, const json_t *text,
                             struct error *error)
{
    const struct grammar grammar = setup_grammar(game, field);
    return formula_parse(json_is_string(text) ? json_string_value(text) : "", &grammar, error);
}

static double cost_or(const json_t *value, double fallback)
{
    const double cost = json_number_value(value);
    return json_is_number(value) && cost >= 0 && cost <= TERMS_MOST_COST ? cost : fallback;
}

static double *list_costs(const json_t *table, const struct names *names, const double *stated,
                          double usual)
{
    const json_t *named = json_object_get(table, "named");
    const json_t *others = json_object_get(table, "others");
    double *costs = memory_new(names_count(names), sizeof(double));
    for (int i = 0; i < names_count(names); i++)
        costs[i] = cost_or(json_object_get(named, names_at(names, i)),
                           cost_or(others, stated ? stated[i] : usual));
    return costs;
}

double *setup_wages(const struct game_object *self)
{
    return list_costs(json_object_get(self->setup, "hire"), self->game->agents, self->game->wages,
                      1);
}

double *setup_prices(const struct game_object *self)
{
    const json_t *table = json_object_get(self->setup, "actions");
    return table || self->game->prices
               ? list_costs(table, self->game->actions, self->game->prices, 0)
               : NULL;
}

static void add_unknown(json_t *unknown, const json_t *table, const struct names *names)
{
    const char *name = NULL;
    const json_t *cost = NULL;
    json_object_foreach(json_object_get(table, "named"), name, cost)
        if (names_find(names, name) < 0)
            json_array_append_new(unknown, json_string(name));
}

json_t *setup_unknown_names(const struct game_object *self)
{
    json_t *unknown = json_array();
    add_unknown(unknown, json_object_get(self->setup, "hire"), self->game->agents);
    add_unknown(unknown, json_object_get(self->setup, "actions"), self->game->actions);
    return unknown;
}

struct formula *setup_goal(const struct game_object *self)
{
    const json_t *text = json_object_get(self->setup, "goal");
    return text && !self->game->model ? parse(self->game, "goal", text, NULL) : NULL;
}

struct terms *setup_terms(const struct game_object *self, struct error *error)
{
    const struct game *game = self->game;
    const json_t *cost = json_object_get(self->setup, "formula");
    const json_t *requirements = json_object_get(self->setup, "require");
    struct tariff tariff = {game_agent_count(game), names_count(game->actions)};
    bool valid = !cost || (tariff.cost = parse(game, "formula", cost, error));
    for (size_t i = 0; valid && i < json_array_size(requirements); i++) {
        LIST_PUSH(tariff.requirements,
                  parse(game, "require", json_array_get(requirements, i), error));
        valid = tariff.requirements.items[i] != NULL;
    }
    if (!valid) {
        formula_free(tariff.cost);
        formula_list_clear(&tariff.requirements);
        return NULL;
    }
    double *wages = setup_wages(self);
    double *prices = setup_prices(self);
    tariff.wages = wages;
    tariff.prices = prices;
    struct terms *terms = terms_new(&tariff, error);
    free(prices);
    free(wages);
    return terms;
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
                                      atlas_inspect(arena_atlas(plain, error), error)
                                  ? arena_with_sentence(plain, json_string_value(text), error)
                                  : NULL;
        arena_release(plain);
        return arena;
    }
    struct formula *goal = text ? parse(game, "goal", text, error) : NULL;
    struct arena *arena = goal || !text ? arena_with_goal(game, goal, error) : NULL;
    formula_free(goal);
    return arena;
}

static bool apply_to_roster(struct game_object *self, json_t *setup, struct error *error)
{
    struct terms *terms =
        setup_terms(&(struct game_object){.game = self->game, .setup = setup}, error);
    const bool valid = terms != NULL;
    terms_release(terms);
    json_decref(valid ? self->setup : setup);
    self->setup = valid ? setup : self->setup;
    return valid;
}

bool setup_apply(struct game_object *self, json_t *setup, struct error *error)
{
    if (!self->base)
        return apply_to_roster(self, setup, error);

    struct game *game = game_for(self, setup, error);
    struct terms *terms =
        game ? setup_terms(&(struct game_object){.game = game, .setup = setup}, error) : NULL;
    struct arena *arena = terms ? arena_for(self, game, setup, error) : NULL;
    terms_release(terms);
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
