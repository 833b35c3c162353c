/* The `cost` command: what agents and actions cost, by name or by formula. */
#include "cost.h"

#include "../render/render.h"
#include "../session/setup.h"
#include "commands.h"
#include "entente/formats/cost_sheet.h"

enum { MOST_ACTIONS_LISTED = 10000 };
enum { HIRE, ACTIONS, FORMULA, RESET };

const char *cost_word(int index)
{
    static const char *const words[] = {"hire", "actions", "formula", "reset", NULL};
    return words[index];
}

/* Whether all that follows `hire` or `actions` is a file's name, and perhaps options for it. */
static bool names_file(const struct call *call, const argument_list *words,
                       const struct names *names)
{
    const struct argument *first = &words->items[0];
    if (first->key || names_find(names, first->text) >= 0)
        return false;
    if (first->end == call->end)
        return true;
    struct error ignored = {0};
    const char *key = words->items[1].key;
    const bool has_option = key && options_find(cost_sheet_options, key, &ignored);
    error_clear(&ignored);
    return has_option;
}

static bool read_costs(const struct call *call, const struct names *names, const char *noun,
                       json_t *stated)
{
    argument_list words = {0};
    bool valid = arguments_scan(&words, &call->place, call->arguments.items[1].offset, call->error);
    if (valid && names_file(call, &words, names))
        valid = read_cost_file(call, &words.items[0], names, noun, stated);
    else if (valid)
        valid = read_cost_pairs(call, &words, names, noun, stated);
    arguments_free(&words);
    return valid;
}

static json_t *with_costs(const struct call *call, const struct hiring *hiring, int what)
{
    const struct names *names = what == HIRE ? hiring->agents : hiring->actions;
    json_t *stated = json_object();
    json_t *setup = NULL;
    if (read_costs(call, names, what == HIRE ? "agent" : "action", stated)) {
        const json_t *old = json_object_get(hiring->setup, cost_word(what));
        setup = setup_with(hiring->setup, cost_word(what), cost_table_with(old, stated, names));
        if (what == HIRE)
            json_object_del(setup, "formula");
    }
    json_decref(stated);
    return setup;
}

static json_t *changed_costs(struct call *call, const struct hiring *hiring)
{
    const int what = option_choice_index(cost_word, call_argument(call, 0));
    if (what < 0 || (what == RESET) != (call->arguments.count == 1)) {
        error_set(call->error, "expected `hire NAME=COST...`, `actions NAME=COST...`, `formula "
                               "EXPRESSION` or `reset`");
        call_blame(call, 0);
        return NULL;
    }
    if (what == HIRE || what == ACTIONS)
        return with_costs(call, hiring, what);
    json_t *text =
        what == FORMULA ? call_formula_text(call, 1, hiring_grammar(hiring, true)) : NULL;
    json_t *setup = text || what == RESET ? setup_with(hiring->setup, "formula", text) : NULL;
    for (int table = HIRE; what == RESET && table <= ACTIONS; table++)
        json_object_del(setup, cost_word(table));
    return setup;
}

static void report_costs(const struct call *call, const struct hiring *hiring)
{
    double *wages = hiring_wages(hiring);
    double *prices = hiring_prices(hiring);
    json_t *hire = json_object();
    json_t *actions = json_object();
    int priced = 0;
    for (int agent = 0; agent < names_count(hiring->agents); agent++)
        result_put_number(hire, names_at(hiring->agents, agent), wages[agent]);
    for (int action = 0; prices && action < names_count(hiring->actions); action++)
        if (prices[action] > 0 && priced++ < MOST_ACTIONS_LISTED)
            result_put_number(actions, names_at(hiring->actions, action), prices[action]);
    result_put(call->result, "hire", hire);
    result_put(call->result, "formula", json_null());
    json_object_set(call->result, "formula", json_object_get(hiring->setup, "formula"));
    result_put(call->result, "actions", actions);
    result_put_number(call->result, "priced_actions", priced);
    free(prices);
    free(wages);
}

static bool may_divide_by_zero(const struct hiring *hiring, const char *text)
{
    const struct grammar grammar = hiring_grammar(hiring, true);
    struct formula *formula = formula_parse(text, &grammar, NULL);
    struct ranges *ranges = ranges_new(formula);
    const bool may = ranges->may_divide_by_zero;
    ranges_free(ranges);
    formula_free(formula);
    return may;
}

static void warn_of_formula(const struct call *call, const struct hiring *hiring,
                            const json_t *after)
{
    const int what = option_choice_index(cost_word, call_argument(call, 0));
    if (what == HIRE && result_has(hiring->setup, "formula"))
        result_put_text(call->result, "warning", "these wages replace the cost formula");
    if (what == FORMULA && !result_has(call->result, "warning") &&
        may_divide_by_zero(hiring, result_get_text(after, "formula")))
        result_put_text(call->result, "warning",
                        "a coalition for which this divides by zero is not allowed");
}

/* Costs from an old session that are not exact may take several commands to mend. */
static bool stays_exact(struct hiring hiring, json_t *setup, struct error *error)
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

bool execute_cost(struct call *call)
{
    struct object *subject = session_for_hire(call->session, call->error);
    if (!subject)
        return false;
    struct hiring hiring = object_hiring(subject);
    if (call_argument(call, 0)) {
        json_t *setup = changed_costs(call, &hiring);
        if (!setup)
            return false;
        if (!stays_exact(hiring, setup, call->error)) {
            json_decref(setup);
            return false;
        }
        warn_of_formula(call, &hiring, setup);
        if (!subject->kind->apply(subject, setup, call->error))
            return false;
        hiring = object_hiring(subject);
    }
    report_costs(call, &hiring);
    return true;
}
