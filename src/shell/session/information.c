/* The reading of a game that a command works under, and what its result says of that. */
#include "information.h"

#include "entente/base/option.h"
#include "run_object.h"

const char *information_name(int index)
{
    static const char *const names[] = {
        [READING_OBSERVED] = "observed", [READING_PERFECT] = "perfect", [READING_ASSUMED] = NULL};
    return names[index];
}

static enum reading stated_reading(const json_t *options)
{
    const int index =
        option_choice_index(information_name, result_get_text(options, "information"));
    return index < 0 ? READING_ASSUMED : index;
}

static bool states_observations(const struct game_object *game)
{
    return game->base->model && game->base->model->states_observations;
}

/* An ISPL file's verdicts are those of MCMAS, unless others are asked for. */
enum reading game_own_reading(const struct game_object *game)
{
    const enum reading stated = stated_reading(game->source->options);
    const bool is_observed = game->source->format->has_parameters && states_observations(game);
    return stated == READING_ASSUMED && is_observed ? READING_OBSERVED : stated;
}

json_t *source_parameters(const struct source *source)
{
    json_t *parameters = json_object();
    json_object_update(parameters, source->options);
    if (stated_reading(parameters) != READING_ASSUMED)
        json_object_del(parameters, "information");
    return parameters;
}

void game_set_reading(struct game_object *game, enum reading reading)
{
    struct arena *arena = arena_keep(
        arena_under(game->arena, (struct information){.is_observed = reading == READING_OBSERVED &&
                                                                     states_observations(game)}));
    arena_release(game->arena);
    game->arena = arena;
    game->reading = reading;
}

enum reading game_reading(const struct game_object *game, const json_t *options)
{
    const enum reading stated = stated_reading(options);
    return stated == READING_ASSUMED ? game->reading : stated;
}

struct information game_information(const struct game_object *game, const json_t *options)
{
    return (struct information){.is_observed = game_reading(game, options) == READING_OBSERVED &&
                                               states_observations(game),
                                .is_bounded = result_has(options, "memory"),
                                .memory = (int)result_get_number(options, "memory")};
}

static const struct game_object *as_game(const struct object *object)
{
    return object->kind == &game_kind ? (const struct game_object *)object : NULL;
}

bool object_allows_memory(const struct object *object, const json_t *options, struct error *error)
{
    if (!result_has(options, "memory") || (as_game(object) && as_game(object)->base->model))
        return true;
    return error_set(error, "here memory= is for a game of rules or an MCMAS model");
}

struct arena *game_arena(const struct game_object *game, const json_t *options)
{
    return arena_under(game->arena, game_information(game, options));
}

bool is_own_reading(const struct object *subject, const json_t *options, const json_t *result)
{
    const struct game_object *game = as_game(subject);
    if (!game)
        return true;
    /* A run keeps the reading that its game had when it began. */
    const struct information own = game_information(game, NULL);
    return information_equal(own, game_information(game, options)) &&
           (!result_has(result, "information") ||
            own.is_observed == (stated_reading(result) == READING_OBSERVED));
}

/* Whether an answer could depend on what some agent observes. */
static bool depends_on_sight(const struct game_object *game, const json_t *result)
{
    if (!states_observations(game) || result_get_flag(result, "strategic"))
        return states_observations(game);
    const char *command = result_get_text(result, "command");
    if (text_equal(command, "holds"))
        return false;
    const bool is_of_one =
        (result_has(result, "winning") && !result_get_flag(result, "blocking")) ||
        text_equal(command, "verify");
    struct set *agents =
        is_of_one ? result_to_set(game->game->agents, json_object_get(result, "coalition")) : NULL;
    if (!agents)
        agents = set_new_full(game_agent_count(game->game));
    const bool depends = model_hides_from(game->game->model, agents);
    free(agents);
    return depends;
}

/* A search rests on all that is known of its arena. */
static bool is_final(const struct game_object *game, const json_t *options, const json_t *result)
{
    const json_t *formulas = json_object_get(result, "formulas");
    for (size_t i = 0; i < json_array_size(formulas); i++)
        if (json_is_false(json_object_get(json_array_get(formulas, i), "final")))
            return false;
    if (result_has(result, "final"))
        return result_get_flag(result, "final");
    return formulas || !arena_rests_on_memory(game_arena(game, options));
}

void report_information(const struct object *subject, const json_t *options, json_t *result)
{
    const struct game_object *game = as_game(subject);
    const bool depends = game && depends_on_sight(game, result);
    json_object_del(result, "strategic");
    if (!game || !game->base->model)
        return;
    const struct information information = game_information(game, options);
    /* With perfect information, `holds` bounds the memory of all strategies and not a search. */
    const bool is_searched =
        information.is_observed ||
        (information.is_bounded && !text_equal(result_get_text(result, "command"), "holds"));
    if (is_searched)
        result_put_flag(result, "final", is_final(game, options, result));
    if (is_searched && information.is_bounded)
        result_put_number(result, "memory", information.memory);
    if (!depends && !json_is_false(json_object_get(result, "final")))
        return;
    result_put_text(result, "information",
                    information_name(information.is_observed ? READING_OBSERVED : READING_PERFECT));
    if (depends && game_reading(game, options) == READING_ASSUMED)
        result_put_flag(result, "assumed", true);
}

bool conclude_informed(struct call *call, struct run_object *self)
{
    report_information(self->subject, self->options, call->result);
    return conclude_or_fail(call, self);
}
