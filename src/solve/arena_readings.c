/* The readings of an arena: one game and goal, under different information. Each is an arena of its
 * own, so that what is known of one is never taken for another's. They share the model's states. */
#include <assert.h>

#include "entente/game/sentence.h"
#include "entente/game/space.h"
#include "entente/solve/arena_state.h"

/* The strategies of Strategy Logic could answer actions that leave no trace in the state. */
static bool goal_binds_strategies(const struct arena *arena)
{
    struct error ignored = {0};
    struct sentence *goal = arena->goal.is_chance ? NULL : arena_goal(arena, &ignored);
    bool binds = false;
    for (int i = 0; goal && i < goal->clauses.count; i++)
        binds |= sentence_at(goal, i)->form == FORM_BIND;
    sentence_free(goal);
    error_clear(&ignored);
    return binds;
}

/* Agents who see the whole state have perfect information about a goal on states, since a winning
 * strategy needs no more than their history. Then all solvers and caches apply. */
static struct information in_effect(const struct arena *arena, struct information information)
{
    const struct model *model = arena->whole->model;
    information.is_observed =
        information.is_observed && model && (model_hides(model) || goal_binds_strategies(arena));
    return information;
}

void arena_inform(struct arena *arena, struct information information)
{
    information = in_effect(arena, information);
    assert(!arena->turns && (arena->whole->model || information_is_plain(information)));
    arena->information = information;
    /* The solvers of turn-based games let every strategy see everything. */
    arena->obstacle = information_is_plain(information) ? NULL : "its strategies are restricted";
}

struct arena *arena_under(struct arena *arena, struct information information)
{
    information = in_effect(arena, information);
    if (information_equal(arena->information, information))
        return arena;
    for (int i = 0; i < arena->readings.count; i++)
        if (information_equal(arena->readings.items[i]->information, information))
            return arena->readings.items[i];
    LIST_RESERVE(arena->readings, arena->readings.count + 1);
    struct arena *reading = arena_renew(arena);
    arena_inform(reading, information);
    if (arena->spaces) {
        space_cache_release(reading->spaces);
        reading->spaces = space_cache_keep(arena->spaces);
    }
    LIST_PUSH(arena->readings, reading);
    return reading;
}

struct information arena_information(const struct arena *arena)
{
    return arena->information;
}

bool arena_rests_on_memory(const struct arena *arena)
{
    return arena->rests_on_memory;
}

void arena_note_bounded_loss(struct arena *arena)
{
    arena->rests_on_memory = true;
}

bool arena_require_perfect(const struct arena *arena, const char *subject, struct error *error)
{
    if (arena->information.is_observed)
        return error_set(error,
                         "%s agents who see the whole state, and these do not; "
                         "information=perfect assumes that they do",
                         subject);
    if (arena->information.is_bounded)
        return error_set(error, "%s strategies with perfect recall; leave out memory=", subject);
    return true;
}

static json_t *save_own(const struct arena *arena)
{
    json_t *saved = knowledge_save(arena->knowledge);
    if (arena->rests_on_memory)
        result_put_flag(saved, "rests_on_memory", true);
    return saved;
}

json_t *arena_save_knowledge(const struct arena *arena)
{
    json_t *saved = save_own(arena);
    if (arena->readings.count == 0)
        return saved;
    json_t *readings = json_array();
    result_put(saved, "readings", readings);
    for (int i = 0; i < arena->readings.count; i++) {
        const struct information information = arena->readings.items[i]->information;
        json_array_append_new(readings,
                              json_pack("{sbsiso}", "observed", information.is_observed, "memory",
                                        information.is_bounded ? information.memory : -1,
                                        "knowledge", save_own(arena->readings.items[i])));
    }
    return saved;
}

static bool restore_own(struct arena *arena, const json_t *saved)
{
    arena->rests_on_memory = result_get_flag(saved, "rests_on_memory");
    return knowledge_restore(arena->knowledge, saved);
}

bool arena_restore_knowledge(struct arena *arena, const json_t *saved)
{
    const json_t *readings = json_object_get(saved, "readings");
    if (!restore_own(arena, saved) || (readings && !arena->whole->model))
        return false;
    for (size_t i = 0; i < json_array_size(readings); i++) {
        const json_t *reading = json_array_get(readings, i);
        const long memory = result_get_index(reading, "memory");
        if (memory > MOST_MEMORY)
            return false;
        const struct information information = {.is_observed = result_get_flag(reading, "observed"),
                                                .is_bounded = memory >= 0,
                                                .memory = memory >= 0 ? (int)memory : 0};
        const int known = arena->readings.count;
        struct arena *other = arena_under(arena, information);
        if (arena->readings.count == known ||
            !restore_own(other, json_object_get(reading, "knowledge")))
            return false;
    }
    return true;
}
