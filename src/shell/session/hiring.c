/* From what the user has said of costs and requirements to the terms of a coalition problem. */
#include "hiring.h"

#include "cost_table.h"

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

struct grammar hiring_grammar(const struct hiring *hiring, bool numeric)
{
    return (struct grammar){
        .vocabulary = hiring->agents, .noun = "agent", .arithmetic = true, .numeric = numeric};
}

static struct formula *parse(const struct hiring *hiring, bool numeric, const json_t *text,
                             struct error *error)
{
    const struct grammar grammar = hiring_grammar(hiring, numeric);
    return formula_parse(json_is_string(text) ? json_string_value(text) : "", &grammar, error);
}

double *hiring_wages(const struct hiring *hiring)
{
    return cost_table_list(json_object_get(hiring->setup, "hire"), hiring->agents, hiring->wages,
                           1);
}

double *hiring_prices(const struct hiring *hiring)
{
    const json_t *table = json_object_get(hiring->setup, "actions");
    return table || hiring->prices ? cost_table_list(table, hiring->actions, hiring->prices, 0)
                                   : NULL;
}

json_t *hiring_unknown_names(const struct hiring *hiring)
{
    json_t *unknown = json_array();
    cost_table_list_unknown(json_object_get(hiring->setup, "hire"), hiring->agents, unknown);
    cost_table_list_unknown(json_object_get(hiring->setup, "actions"), hiring->actions, unknown);
    return unknown;
}

struct terms *hiring_terms(const struct hiring *hiring, struct error *error)
{
    const json_t *cost = json_object_get(hiring->setup, "formula");
    const json_t *requirements = json_object_get(hiring->setup, "require");
    struct tariff tariff = {.agent_count = names_count(hiring->agents),
                            .action_count = names_count(hiring->actions)};
    bool valid = !cost || (tariff.cost = parse(hiring, true, cost, error));
    for (size_t i = 0; valid && i < json_array_size(requirements); i++) {
        LIST_PUSH(tariff.requirements,
                  parse(hiring, false, json_array_get(requirements, i), error));
        valid = tariff.requirements.items[i] != NULL;
    }
    if (!valid) {
        formula_free(tariff.cost);
        formula_list_clear(&tariff.requirements);
        return NULL;
    }
    double *wages = hiring_wages(hiring);
    double *prices = hiring_prices(hiring);
    tariff.wages = wages;
    tariff.prices = prices;
    struct terms *terms = terms_new(&tariff);
    free(prices);
    free(wages);
    return terms;
}

bool hiring_accepts(struct hiring hiring, json_t *setup, struct error *error)
{
    hiring.setup = setup;
    struct terms *terms = hiring_terms(&hiring, error);
    const bool accepts = terms != NULL;
    terms_release(terms);
    return accepts;
}

bool hiring_is_exact(struct hiring hiring, struct error *error)
{
    struct terms *terms = hiring_terms(&hiring, error);
    if (terms && terms->rounding)
        error_set(error, "%s", terms->rounding);
    const bool is_exact = terms && !terms->rounding;
    terms_release(terms);
    return is_exact;
}

bool hiring_replace(struct hiring hiring, json_t **slot, json_t *setup, struct error *error)
{
    if (!hiring_accepts(hiring, setup, error)) {
        json_decref(setup);
        return false;
    }
    json_decref(*slot);
    *slot = setup;
    return true;
}
