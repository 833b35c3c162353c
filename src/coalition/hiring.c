/* From what the user has said of costs and requirements to the terms of a coalition problem. */
#include "entente/coalition/setup.h"

struct grammar hiring_grammar(const struct hiring *hiring, bool numeric)
{
    return (struct grammar){
        .vocabulary = hiring->agents, .noun = "agent", .arithmetic = true, .numeric = numeric};
}

struct grammar hiring_moves_grammar(const struct hiring *hiring)
{
    return (struct grammar){.vocabulary = hiring->actions, .noun = "move", .arithmetic = true};
}

struct names hiring_blockable(const struct hiring *hiring)
{
    struct names names = names_copy(hiring->agents);
    for (int action = 0; action < names_count(hiring->actions); action++)
        names_intern(&names, names_at(hiring->actions, action));
    return names;
}

double *hiring_wages(const struct hiring *hiring)
{
    return cost_table_list(hiring->setup->hire, hiring->agents, hiring->wages, 1);
}

double *hiring_prices(const struct hiring *hiring)
{
    if (!hiring->setup->actions && !hiring->prices)
        return NULL;
    return cost_table_list(hiring->setup->actions, hiring->actions, hiring->prices, 0);
}

double *hiring_odds(const struct hiring *hiring)
{
    return cost_table_list(hiring->setup->odds, hiring->agents, hiring->odds, COST_UNSTATED);
}

json_t *hiring_unknown_names(const struct hiring *hiring)
{
    json_t *unknown = json_array();
    cost_table_list_unknown(hiring->setup->hire, hiring->agents, unknown);
    cost_table_list_unknown(hiring->setup->actions, hiring->actions, unknown);
    cost_table_list_unknown(hiring->setup->odds, hiring->agents, unknown);
    if (hiring->setup->block) {
        struct names blockable = hiring_blockable(hiring);
        cost_table_list_unknown(hiring->setup->block, &blockable, unknown);
        names_free(&blockable);
    }
    return unknown;
}

static bool parse_formulas(const struct hiring *hiring, struct tariff *tariff, struct error *error)
{
    const struct setup *setup = hiring->setup;
    if (setup->formula) {
        const struct grammar grammar = hiring_grammar(hiring, true);
        tariff->cost = formula_parse(setup->formula, &grammar, error);
        if (!tariff->cost)
            return false;
    }
    const struct grammar grammar = hiring_grammar(hiring, false);
    for (int i = 0; i < setup->requirements.count; i++) {
        struct formula *requirement = formula_parse(setup->requirements.items[i], &grammar, error);
        if (!requirement)
            return false;
        LIST_PUSH(tariff->requirements, requirement);
    }
    return true;
}

struct terms *hiring_terms(const struct hiring *hiring, struct error *error)
{
    struct tariff tariff = {.agent_count = names_count(hiring->agents),
                            .action_count = names_count(hiring->actions)};
    if (!parse_formulas(hiring, &tariff, error)) {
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

struct terms *hiring_block_terms(const struct hiring *hiring, bool of_moves, struct error *error)
{
    const struct grammar grammars[] = {hiring_grammar(hiring, false), hiring_moves_grammar(hiring)};
    const struct names *names = of_moves ? hiring->actions : hiring->agents;
    struct tariff tariff = {.agent_count = names_count(names)};
    const text_list *texts = &hiring->setup->block_requirements;
    for (int i = 0; i < texts->count; i++) {
        struct error ignored = {0};
        struct formula *requirement = formula_parse(texts->items[i], &grammars[of_moves], &ignored);
        error_clear(&ignored);
        if (requirement) {
            LIST_PUSH(tariff.requirements, requirement);
            continue;
        }
        requirement = formula_parse(texts->items[i], &grammars[!of_moves], error);
        if (!requirement) {
            formula_list_clear(&tariff.requirements);
            return NULL;
        }
        formula_free(requirement);
    }
    double *prices = cost_table_list(hiring->setup->block, names, NULL, 1);
    tariff.wages = prices;
    struct terms *terms = terms_new(&tariff);
    free(prices);
    return terms;
}

/* Takes over the terms, which may be NULL. */
static bool passes(struct terms *terms, bool must_be_exact, struct error *error)
{
    const bool is_rounded = terms && terms->rounding && must_be_exact;
    if (is_rounded)
        error_set(error, "%s", terms->rounding);
    const bool is_good = terms && !is_rounded;
    terms_release(terms);
    return is_good;
}

static bool all_terms_pass(const struct hiring *hiring, bool must_be_exact, struct error *error)
{
    if (!passes(hiring_terms(hiring, error), must_be_exact, error))
        return false;
    if (!hiring->setup->block && hiring->setup->block_requirements.count == 0)
        return true;
    return passes(hiring_block_terms(hiring, false, error), must_be_exact, error) &&
           passes(hiring_block_terms(hiring, true, error), must_be_exact, error);
}

bool hiring_accepts(struct hiring hiring, struct setup *setup, struct error *error)
{
    hiring.setup = setup;
    return all_terms_pass(&hiring, false, error);
}

bool hiring_is_exact(struct hiring hiring, struct error *error)
{
    return all_terms_pass(&hiring, true, error);
}

bool hiring_may_divide_by_zero(const struct hiring *hiring, const char *text)
{
    const struct grammar grammar = hiring_grammar(hiring, true);
    struct formula *formula = formula_parse(text, &grammar, NULL);
    struct ranges *ranges = ranges_new(formula);
    const bool may = ranges->may_divide_by_zero;
    ranges_free(ranges);
    formula_free(formula);
    return may;
}

/* Costs from an old session that are not exact may take several commands to mend. */
bool hiring_stays_exact(struct hiring hiring, struct setup *setup, struct error *error)
{
    struct hiring changed = hiring;
    changed.setup = setup;
    if (hiring_is_exact(changed, error))
        return true;
    struct error old = {0};
    if (hiring_is_exact(hiring, &old))
        return false;
    error_clear(&old);
    error_clear(error);
    return true;
}
