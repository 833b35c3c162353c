/* The subjects whose agents can be hired, and the coalition problems that they pose. */
#include "hiring.h"

#include "chance_object.h"
#include "entente/base/option.h"
#include "information.h"
#include "task_object.h"

struct hiring object_hiring(const struct object *object)
{
    return object && object->kind->hiring ? object->kind->hiring(object) : (struct hiring){0};
}

struct object *session_for_hire(const struct session *session, struct error *error)
{
    struct object *current = session->work.current[ROLE_SUBJECT];
    return object_hiring(current).agents ? current : session_current(session, &game_kind, error);
}

const char *aim_name(int index)
{
    static const char *const names[] = {
        [AIM_WINNING] = "winning", [AIM_BLOCK] = "block", [AIM_MOVES] = "moves", NULL};
    return names[index];
}

static struct problem *problem_of_agents(const struct object *object, const json_t *options,
                                         struct error *error)
{
    if (object_has_chance_goal(object) && !object_chance(object, options, error))
        return NULL;
    const struct hiring hiring = object_hiring(object);
    struct terms *terms = hiring_terms(&hiring, error);
    return terms ? object->kind->problem(object, terms, options) : NULL;
}

static struct problem *problem_of_moves(const struct object *object, const json_t *options,
                                        struct error *error)
{
    if (object_has_chance_goal(object)) {
        error_set(error, "against a probability, only agents can be blocked, and not moves");
        return NULL;
    }
    if (object->kind == &game_kind)
        return moves_problem(game_arena((const struct game_object *)object, options), error);
    if (object->kind == &task_kind)
        return task_object_moves_problem(object, error);
    error_set(error, "%s has no moves that could be forbidden, only agents",
              object->kind == &world_kind ? "a Tileworld" : object->kind->nature);
    return NULL;
}

struct problem *object_problem_for(const struct object *object, enum aim aim, const json_t *options,
                                   struct error *error)
{
    if (result_has(options, "deadline") && object->kind != &world_kind) {
        error_set(error, "deadline= is for a Tileworld");
        return NULL;
    }
    if (!object_allows_memory(object, options, error))
        return NULL;
    struct problem *primal = aim == AIM_MOVES ? problem_of_moves(object, options, error)
                                              : problem_of_agents(object, options, error);
    if (!primal || aim == AIM_WINNING)
        return primal;
    const struct hiring hiring = object_hiring(object);
    struct terms *terms = hiring_block_terms(&hiring, aim == AIM_MOVES, error);
    if (terms)
        return dual_problem(primal, terms);
    problem_free(primal);
    return NULL;
}

struct problem *object_problem(const struct object *object, const json_t *options,
                               struct error *error)
{
    const int aim = option_choice_index(aim_name, result_get_text(options, "for"));
    return object_problem_for(object, aim < 0 ? AIM_WINNING : aim, options, error);
}

struct problem *session_problem(const struct session *session, const json_t *options,
                                struct error *error)
{
    const struct object *object = session_for_hire(session, error);
    return object ? object_problem(object, options, error) : NULL;
}

bool hiring_replace(struct hiring hiring, struct setup **slot, struct setup *setup,
                    struct error *error)
{
    if (!setup || !hiring_accepts(hiring, setup, error)) {
        setup_release(setup);
        return false;
    }
    setup_release(*slot);
    *slot = setup;
    return true;
}
