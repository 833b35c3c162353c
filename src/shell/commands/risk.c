/* Commands about chance: how likely each agent is to join, and how likely the goal is then. */
#include "entente/coalition/risk.h"

#include "../render/information.h"
#include "../render/render.h"
#include "../session/information.h"
#include "../session/setup.h"
#include "../session/worlds.h"
#include "commands.h"
#include "cost.h"
#include "entente/base/guard.h"

static void report_odds(const struct call *call, const struct hiring *hiring)
{
    double *odds = hiring_odds(hiring);
    json_t *stated = json_object();
    json_t *lacking = json_array();
    for (int agent = 0; agent < names_count(hiring->agents); agent++) {
        const char *name = names_at(hiring->agents, agent);
        if (odds[agent] >= 0)
            result_put_number(stated, name, odds[agent]);
        else
            json_array_append_new(lacking, result_text(name));
    }
    result_put(call->result, "odds", stated);
    result_put(call->result, "lacking", lacking);
    free(odds);
}

static bool execute_odds(struct call *call)
{
    struct object *subject = session_for_hire(call->session, call->error);
    if (!subject)
        return false;
    struct hiring hiring = object_hiring(subject);
    if (call_argument(call, 0)) {
        struct setup *setup = setup_copy(hiring.setup);
        if (call_asks_reset(call)) {
            DISCARD(cost_table_free, setup->odds);
        } else if (!call_change_odds(call, 0, hiring.agents, &setup->odds)) {
            setup_release(setup);
            return false;
        }
        struct hiring changed = hiring;
        changed.setup = setup;
        report_changes(call->result, "odds", hiring.agents, hiring_odds(&hiring),
                       hiring_odds(&changed));
        if (!subject->kind->apply(subject, setup, call->error))
            return false;
        hiring = object_hiring(subject);
    }
    report_odds(call, &hiring);
    return true;
}

static struct run *begin_risk(struct call *call)
{
    const struct object *subject = session_for_hire(call->session, call->error);
    struct problem *problem = subject ? object_problem(subject, call->options, call->error) : NULL;
    if (!problem)
        return NULL;
    const struct hiring hiring = object_hiring(subject);
    double *odds = hiring_odds(&hiring);
    struct risk_options options = {.odds = odds, .fussell_vesely = CHOICE_AUTO};
    if (result_has(call->options, "fussell-vesely"))
        options.fussell_vesely =
            result_get_flag(call->options, "fussell-vesely") ? CHOICE_YES : CHOICE_NO;
    struct checker_options checking = default_checking;
    checking.engine = result_get_text(call->options, "engine");
    struct run *run = problem_risk(problem, &options, checking, call->error);
    free(odds);
    problem_free(problem);
    return run;
}

static void render_risk_informed(FILE *out, const json_t *result)
{
    render_risk(out, result);
    render_information(out, result);
}

static const struct option_spec risk_option_specs[] = {
    {.name = "fussell-vesely",
     .type = OPTION_FLAG,
     .help = "whether to work out that measure; by default, only if it is quick"},
    DEADLINE_OPTION,
    ENGINE_OPTION,
    INFORMATION_OPTION,
    MEMORY_OPTION,
    {0},
};

const struct command risk_commands[] = {
    {.name = "odds",
     .parameters =
         {{.name = "CHANCES", .type = PARAMETER_COSTS, .optional = true, .words = reset_word}},
     .summary = "set each agent's chance of joining, or show it",
     .details = "`odds a=0.1 b=5% c=1/3 *=0.01` changes only those named; `*` is all the others. "
                "Patterns and .csv files work as for `cost hire`. A fault tree or a .circuit file "
                "may bring its own odds, and other agents have none until they are stated. `odds "
                "reset` goes back to the file's.",
     .example = "odds port=0.5 *=0.9",
     .execute = execute_odds,
     .render = render_odds},
    {.name = "risk",
     .options = risk_option_specs,
     .summary = "give the probability that the goal is met, and each agent's importance",
     .details =
         "Agents join independently, by their `odds`. Birnbaum's measure is how much likelier the "
         "goal is with an agent than without. Criticality is the share of the probability that "
         "goes if the agent never joins. Fussell-Vesely is the chance, when the goal is met, that "
         "a minimal winner with the agent has joined. Agents that `require` bars never join, and "
         "those that it demands always do.",
     .example = "risk",
     .begin = begin_risk,
     .conclude = conclude_informed,
     .render = render_risk_informed,
     .rows = risk_rows},
    {0},
};
