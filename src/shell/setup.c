#include "setup.h"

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
    return list_costs(json_object_get(self->setup, "hire"), self->game->agents, NULL, 1);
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

static struct arena *arena_for(const struct game_object *self, const json_t *text,
                               struct error *error)
{
    const json_t *before = json_object_get(self->setup, "goal");
    if (text == before || json_equal(text, before))
        return arena_keep(self->arena);
    if (self->game->model)
        return arena_with_sentence(self->arena, json_string_value(text), error);
    struct formula *goal = text ? parse(self->game, "goal", text, error) : NULL;
    struct arena *arena = goal || !text ? arena_with_goal(self->game, goal, error) : NULL;
    formula_free(goal);
    return arena;
}

bool setup_apply(struct game_object *self, json_t *setup, struct error *error)
{
    struct terms *terms =
        setup_terms(&(struct game_object){.game = self->game, .setup = setup}, error);
    struct arena *arena = terms ? arena_for(self, json_object_get(setup, "goal"), error) : NULL;
    terms_release(terms);
    if (!arena) {
        json_decref(setup);
        return false;
    }
    arena_release(self->arena);
    json_decref(self->setup);
    self->arena = arena;
    self->setup = setup;
    return true;
}
