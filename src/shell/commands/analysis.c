/* Commands about all the winners, and about how one coalition wins or loses. */
#include "../render/information.h"
#include "../render/render.h"
#include "../session/information.h"
#include "../session/machine_object.h"
#include "../session/models.h"
#include "../session/setup.h"
#include "../session/worlds.h"
#include "chance.h"
#include "commands.h"
#include "entente/coalition/seek.h"
#include "entente/solve/synthesis.h"

static struct checker_options family_checking(const struct call *call)
{
    return (struct checker_options){.engine = result_get_text(call->options, "engine"),
                                    .barricades = true};
}

static struct run *begin_winners(struct call *call)
{
    const int limit = (int)result_get_number(call->options, "limit");
    struct problem *problem = session_problem(call->session, call->options, call->error);
    struct run *run =
        problem ? problem_winners(problem, limit, family_checking(call), call->error) : NULL;
    problem_free(problem);
    return run;
}

static struct run *begin_power(struct call *call)
{
    struct problem *problem = session_problem(call->session, call->options, call->error);
    struct run *run = problem ? problem_power(problem, family_checking(call), call->error) : NULL;
    problem_free(problem);
    return run;
}

static struct run *begin_why(struct call *call)
{
    struct problem *problem = call_problem_of_coalitions(call);
    struct set *coalition = problem ? call_coalition_or_cheapest(call, problem) : NULL;
    struct run *run = coalition ? problem->ops->explain(problem, coalition, call->error) : NULL;
    free(coalition);
    problem_free(problem);
    return run;
}

static struct run *begin_strategy(struct call *call)
{
    if (object_has_chance_goal(call->session->work.current[ROLE_SUBJECT]))
        return begin_chance_strategy(call);
    const struct game_object *game = session_game(call->session, call->error);
    if (!game || !call_note_name(call, &machine_kind))
        return NULL;
    struct problem *problem = object_problem(&game->object, call->options, call->error);
    struct set *coalition = problem ? call_coalition_or_cheapest(call, problem) : NULL;
    struct run *run = NULL;
    if (coalition) {
        const struct synthesis_options options = {
            .engine = result_get_text(call->options, "engine"),
            .prices = {.units = problem->terms->prices, .scale = problem->terms->scale},
            .must_be_followable = game_reading(game, call->options) == READING_ASSUMED};
        run = synthesis_start(game_arena(game, call->options), coalition, &options, call->error);
    }
    free(coalition);
    problem_free(problem);
    return run;
}

static bool keep_machine(struct call *call, struct run_object *self)
{
    report_information(self->subject, self->options, call->result);
    if (!self->run->product)
        return conclude_or_fail(call, self);
    return call_keep_strategy(call, self->run, call_memo_name(call, self->memo, &machine_kind),
                              "strategy");
}

static void render_machine_made(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    if (!result_get_flag(result, "winning")) {
        render_field(out, "", result, "coalition",
                     " loses, so it has no winning strategy; `why` explains.\n");
        return;
    }
    if (result_has(result, "no_machine")) {
        render_field(out, "It wins, but there is no machine: ", result, "no_machine", ".\n");
        return;
    }
    render_strategy_size(out, result);
    if (result_get_number(result, "play_cost") > 0)
        render_field(out, ", whose plays cost at most ", result, "play_cost", "");
    if (!result_has(result, "text"))
        render_field(out, "; `show ", result, "name", "` prints it.");
    fputc('\n', out);
    render_text(out, result);
}

static void render_strategy(FILE *out, const json_t *result)
{
    render_machine_made(out, result);
    render_information(out, result);
}

static void render_winners_informed(FILE *out, const json_t *result)
{
    render_winners(out, result);
    render_information(out, result);
}

static void render_power_informed(FILE *out, const json_t *result)
{
    render_power(out, result);
    render_information(out, result);
}

static const struct option_spec strategy_options[] = {
    ENGINE_OPTION, INFORMATION_OPTION, MEMORY_OPTION, {0}};

static const struct option_spec why_options[] = {
    AIM_OPTION, DEADLINE_OPTION, INFORMATION_OPTION, MEMORY_OPTION, {0}};

static const struct option_spec power_options[] = {
    DEADLINE_OPTION, ENGINE_OPTION, INFORMATION_OPTION, MEMORY_OPTION, {0}};

static const struct option_spec winners_options[] = {
    {.name = "limit",
     .type = OPTION_INTEGER,
     .fallback = "10",
     .help = "the most coalitions in each list",
     .most = 100000},
    AIM_OPTION,
    DEADLINE_OPTION,
    ENGINE_OPTION,
    INFORMATION_OPTION,
    MEMORY_OPTION,
    {0},
};

const struct command analysis_commands[] = {
    {.name = "winners",
     .options = winners_options,
     .summary = "count all winners, and list the minimal and the cheapest",
     .details =
         "It also names the agents that are in every winner, and those that are in no minimal one. "
         "Agents that `require` bars or demands leave the count. Costs and other requirements bear "
         "only on the cheapest.",
     .example = "winners limit=3",
     .begin = begin_winners,
     .conclude = conclude_informed,
     .render = render_winners_informed},
    {.name = "power",
     .options = power_options,
     .summary = "give each agent's Banzhaf and Shapley-Shubik index",
     .details =
         "Banzhaf's is an agent's share of all the cases in which one agent turns a loser into a "
         "winner. Shapley and Shubik's is the chance that it does so when agents join in random "
         "order. Those cases are its swings, and its absolute Banzhaf value is their share of all "
         "the coalitions of the others. Agents that `require` bars or demands are left out.",
     .example = "power",
     .begin = begin_power,
     .conclude = conclude_informed,
     .render = render_power_informed,
     .rows = power_rows},
    {.name = "why",
     .parameters = {{.name = "COALITION", .type = PARAMETER_COALITION, .optional = true}},
     .options = why_options,
     .summary = "explain a verdict, with a play or a derivation that shows it",
     .details = "For a loser it says who blocks it and where, or in a circuit what is missing. "
                "In a planning problem it gives a plan, or the goal that is out of reach. For a "
                "block it gives the attack that only each member stops. Without a coalition, "
                "it takes the cheapest.",
     .example = "why {port, depot}",
     .shows_subject = true,
     .begin = begin_why,
     .conclude = conclude_informed,
     .render = render_why},
    {.name = "strategy",
     .parameters = {{.name = "COALITION", .type = PARAMETER_COALITION, .optional = true}},
     .options = strategy_options,
     .summary = "make a coalition's cheapest winning strategy into a machine",
     .details =
         "`show` prints the machine, `play machine=` plays against it, and `export` writes it as "
         ".machine, .svg or .dot. Without a coalition, it takes the cheapest.",
     .example = "strategy all as plan",
     .makes_object = true,
     .begin = begin_strategy,
     .conclude = keep_machine,
     .render = render_strategy},
    {0},
};
