/* The `cost` command: what agents and actions cost, by name or by formula. */
#include "cost.h"

#include "../render/render.h"
#include "../session/setup.h"
#include "commands.h"
#include "entente/base/guard.h"

enum { MOST_AGENTS_LISTED = 10000, MOST_ACTIONS_LISTED = 10000 };
enum { HIRE, ACTIONS, BLOCK, FORMULA, RESET };

const char *cost_word(int index)
{
    static const char *const words[] = {"hire", "actions", "block", "formula", "reset", NULL};
    return words[index];
}

/* Makes the call's change in a copy of the subject's setup. */
static bool change_costs(const struct call *call, const struct hiring *hiring, struct setup *setup)
{
    const int what = option_choice_index(cost_word, call_argument(call, 0));
    if (what < 0 || (what == RESET) != (call->arguments.count == 1))
        return call_fail(call, 0,
                         "expected `hire NAME=COST...`, `actions NAME=COST...`, `block "
                         "NAME=COST...`, `formula EXPRESSION` or `reset`");
    if (what == ACTIONS)
        return call_change_table(call, 1, hiring->actions, "action", &setup->actions);
    if (what == BLOCK) {
        struct names names = hiring_blockable(hiring);
        const bool is_changed = call_change_table(
            call, 1, &names, names_count(hiring->actions) > 0 ? "agent or move" : "agent",
            &setup->block);
        names_free(&names);
        return is_changed;
    }
    DISCARD(free, setup->formula);
    if (what == RESET) {
        DISCARD(cost_table_free, setup->hire);
        DISCARD(cost_table_free, setup->actions);
        DISCARD(cost_table_free, setup->block);
        return true;
    }
    if (what == HIRE) {
        if (!call_change_table(call, 1, hiring->agents, "agent", &setup->hire))
            return false;
        if (hiring->setup->formula)
            result_put_text(call->result, "warning", "these wages replace the cost formula");
        return true;
    }
    setup->formula = call_formula_text(call, 1, hiring_grammar(hiring, true));
    if (!setup->formula)
        return false;
    if (!result_has(call->result, "warning") && hiring_may_divide_by_zero(hiring, setup->formula))
        result_put_text(call->result, "warning",
                        "a coalition for which this divides by zero is not allowed");
    return true;
}

/* Every agent, and the moves whose price is not the usual one. */
static void report_block_prices(const struct call *call, const struct hiring *hiring)
{
    struct names names = hiring_blockable(hiring);
    double *prices = cost_table_list(hiring->setup->block, &names, NULL, 1);
    const int agents = names_count(hiring->agents);
    const int most =
        (agents < MOST_AGENTS_LISTED ? agents : MOST_AGENTS_LISTED) + MOST_ACTIONS_LISTED;
    json_t *block = json_object();
    int priced = 0;
    for (int i = 0; i < names_count(&names); i++)
        if ((i < agents || prices[i] != 1) && priced++ < most)
            result_put_number(block, names_at(&names, i), prices[i]);
    result_put(call->result, "block", block);
    result_put_number(call->result, "priced_for_block", priced);
    free(prices);
    names_free(&names);
}

static void report_costs(const struct call *call, const struct hiring *hiring)
{
    double *wages = hiring_wages(hiring);
    double *prices = hiring_prices(hiring);
    json_t *hire = json_object();
    json_t *actions = json_object();
    int priced = 0;
    for (int agent = 0; agent < names_count(hiring->agents) && agent < MOST_AGENTS_LISTED; agent++)
        result_put_number(hire, names_at(hiring->agents, agent), wages[agent]);
    for (int action = 0; prices && action < names_count(hiring->actions); action++)
        if (prices[action] > 0 && priced++ < MOST_ACTIONS_LISTED)
            result_put_number(actions, names_at(hiring->actions, action), prices[action]);
    result_put(call->result, "hire", hire);
    result_put_number(call->result, "priced_agents", names_count(hiring->agents));
    result_put_text(call->result, "formula", hiring->setup->formula);
    result_put(call->result, "actions", actions);
    result_put_number(call->result, "priced_actions", priced);
    free(prices);
    free(wages);
}

void report_changes(json_t *result, const char *table, const struct names *names, double *old,
                    double *new)
{
    json_t *changed = json_object();
    long count = 0;
    for (int i = 0; i < names_count(names); i++) {
        const double value = new ? new[i] : 0;
        if (value != (old ? old[i] : 0) && count++ < MOST_AGENTS_LISTED)
            result_put(changed, names_at(names, i), value < 0 ? json_null() : result_number(value));
    }
    free(old);
    free(new);
    if (!result_has(result, "changes"))
        result_put(result, "changes", json_object());
    result_put(json_object_get(result, "changes"), table,
               json_pack("{sIso}", "count", (json_int_t)count, "values", changed));
}

/* Wages that take the place of a formula are all new. */
static void report_cost_changes(json_t *result, const struct hiring *old, const struct hiring *new)
{
    double *wages = hiring_wages(old);
    for (int i = 0; old->setup->formula && !new->setup->formula &&i < names_count(old->agents); i++)
        wages[i] = COST_UNSTATED;
    report_changes(result, "hire", new->agents, wages, hiring_wages(new));
    report_changes(result, "actions", new->actions, hiring_prices(old), hiring_prices(new));
    if (!old->setup->block && !new->setup->block)
        return;
    struct names names = hiring_blockable(new);
    report_changes(result, "block", &names, cost_table_list(old->setup->block, &names, NULL, 1),
                   cost_table_list(new->setup->block, &names, NULL, 1));
    names_free(&names);
}

static bool apply_costs(const struct call *call, struct object *subject)
{
    const struct hiring old = object_hiring(subject);
    struct hiring new = old;
    new.setup = setup_copy(old.setup);
    if (!change_costs(call, &old, new.setup) || !hiring_stays_exact(old, new.setup, call->error)) {
        setup_release(new.setup);
        return false;
    }
    report_cost_changes(call->result, &old, &new);
    return subject->kind->apply(subject, new.setup, call->error);
}

bool execute_cost(struct call *call)
{
    struct object *subject = session_for_hire(call->session, call->error);
    if (!subject || (call_argument(call, 0) && !apply_costs(call, subject)))
        return false;
    const struct hiring hiring = object_hiring(subject);
    report_costs(call, &hiring);
    if (hiring.setup->block)
        report_block_prices(call, &hiring);
    const int what =
        call_argument(call, 0) ? option_choice_index(cost_word, call_argument(call, 0)) : -1;
    result_put_text(call->result, "changed", what < 0 ? NULL : cost_word(what));
    return true;
}
