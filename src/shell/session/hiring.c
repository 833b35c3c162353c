/* The subjects whose agents can be hired, and the coalition problems that they pose. */
#include "hiring.h"

struct hiring object_hiring(const struct object *object)
{
    return object && object->kind->hiring ? object->kind->hiring(object) : (struct hiring){0};
}

struct object *session_for_hire(const struct session *session, struct error *error)
{
    struct object *current = session->work.current[ROLE_SUBJECT];
    return object_hiring(current).agents ? current : session_current(session, &game_kind, error);
}

struct problem *object_problem(const struct object *object, const json_t *options,
                               struct error *error)
{
    if (result_has(options, "deadline") && object->kind != &world_kind) {
        error_set(error, "deadline= is for a Tileworld");
        return NULL;
    }
    const struct hiring hiring = object_hiring(object);
    struct terms *terms = hiring_terms(&hiring, error);
    return terms ? object->kind->problem(object, terms, options) : NULL;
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
