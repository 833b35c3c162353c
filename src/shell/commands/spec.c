/* Writing specifications of strategies, reading them, and holding agents to them. */
#include <string.h>

#include "../render/render.h"
#include "../session/commitments.h"
#include "../session/information.h"
#include "../session/run_object.h"
#include "../session/setup.h"
#include "commands.h"
#include "entente/base/guard.h"

static bool define(struct call *call, struct game_object *game)
{
    const int offset = call->arguments.items[0].offset;
    char *name = specification_check(game->base, &call->place, offset, call->end, call->error);
    if (!name)
        return false;
    char *text = text_format("strategy %.*s\n", call->end - offset, call->place.text + offset);
    json_t *typed = json_object();
    json_object_update(typed, game->setup->specs);
    result_put_text(typed, name, text);
    /* Only following it finds the names that it lacks, and the rules that refer to themselves. */
    char *form = specification_standard_form(game->base, typed, name, call->error);
    const bool valid = form != NULL;
    if (valid) {
        setup_put_spec(game, name, result_text(text));
        result_put_text(call->result, "name", name);
    }
    json_decref(typed);
    free(form);
    free(text);
    free(name);
    return valid;
}

static bool show_spec(struct call *call, json_t *specs)
{
    struct near_miss miss = {.word = call_argument(call, 0)};
    const char *name = NULL;
    json_t *text = NULL;
    json_object_foreach(specs, name, text)
        near_miss_consider(&miss, name);
    if (json_object_set(call->result, "text", json_object_get(specs, miss.word)) == 0)
        return true;
    error_set(call->error, "unknown strategy '%s'", miss.word);
    error_suggest(call->error, &miss);
    return call_blame(call, 0);
}

static bool spec(struct call *call)
{
    struct game_object *game = session_game(call->session, call->error);
    if (!game)
        return false;
    if (call_argument(call, 1)) {
        if (!define(call, game))
            return false;
    } else if (call_asks_reset(call)) {
        struct setup *setup = setup_copy(game->setup);
        DISCARD(json_decref, setup->specs);
        if (!setup_apply(game, setup, call->error))
            return false;
    }
    json_t *specs = setup_specs(game);
    json_t *names = json_array();
    const char *name = NULL;
    const json_t *text = NULL;
    json_object_foreach(specs, name, text)
        json_array_append_new(names, json_string(name));
    result_put(call->result, "strategies", names);
    const bool valid =
        call->arguments.count != 1 || call_asks_reset(call) || show_spec(call, specs);
    json_decref(specs);
    return valid;
}

static bool standard(struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    if (!game)
        return call_blame(call, 0);
    char *form = specification_standard_form(game->base, game->setup->specs, call_argument(call, 0),
                                             call->error);
    if (!form)
        return call_blame(call, 0);
    result_put_text(call->result, "text", form);
    free(form);
    return true;
}

static bool compare(struct call *call, struct game *base, struct comparison *request)
{
    struct run *run = comparison_start(base, request, call->error);
    if (!run)
        return request->at_fault >= 0 && call_blame(call, request->at_fault);
    const enum stop stop = run_advance(run, 0, NULL);
    call_report_stop(call, stop, stop ? "paused" : "done");
    comparison_report(request, run, call->result);
    run_free(run);
    return conclude_or_fail(call, NULL);
}

bool compare_specifications(struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    if (!game)
        return false;
    struct comparison request = {.of_equivalence = text_equal(call->command->name, "equivalent")};
    struct commitment *strategies[2] = {0};
    bool valid = true;
    for (int i = 0; valid && i < call->arguments.count; i++) {
        const text_list name = {.items = &call->arguments.items[i].text, .count = 1};
        request.strategies[i] = strategies[i] = call_commitment(call, game, &name);
        if (!strategies[i])
            valid = call_blame(call, i);
    }
    if (valid)
        valid = compare(call, game->base, &request);
    commitment_release(strategies[0]);
    commitment_release(strategies[1]);
    return valid;
}

static bool change_commitments(const struct call *call, struct game_object *game)
{
    if (call_asks_reset(call)) {
        struct setup *setup = setup_copy(game->setup);
        commitments_clear(&setup->commitments);
        return setup_apply(game, setup, call->error);
    }
    text_list names = arguments_split(call_argument(call, 0), NULL);
    struct commitment *commitment = call_commitment(call, game, &names);
    text_list_clear(&names);
    return commitment &&
           setup_commit(game, commitment, game_information(game, call->options).is_observed,
                        call->error);
}

static bool commit(struct call *call)
{
    struct game_object *game = session_game(call->session, call->error);
    if (!game)
        return false;
    if (call_argument(call, 0) && !change_commitments(call, game))
        return call_blame(call, 0);
    result_put(call->result, "committed", commitments_names(&game->setup->commitments));
    return true;
}

static const struct option_spec commit_options[] = {INFORMATION_OPTION, {0}};

const struct command spec_commands[] = {
    {.name = "spec",
     .parameters = {{.name = "NAME", .type = PARAMETER_SPEC, .optional = true, .words = reset_word},
                    {.name = "for AGENTS: RULES", .type = PARAMETER_FACTS, .optional = true}},
     .summary = "write a specification of a strategy, print one, or list them",
     .details =
         "Rules are divided by `|`. One is an action, `if CONDITION do RULE`, `ACTION ensuring "
         "CONDITION`, `pick x, y: RULE`, or the name of another strategy. It hides one of the "
         "file's that has its name; `spec reset` drops all that were typed.",
     .example = "spec greedy for one: pick r, c: eat(r, c) ensuring wins(one)",
     .execute = spec,
     .render = render_spec},
    {.name = "standard",
     .parameters = {{.name = "SPEC", .type = PARAMETER_SPEC}},
     .summary = "print an equivalent specification that is one choice among flat rules",
     .example = "standard square",
     .execute = standard,
     .render = render_text},
    {.name = "disjoint",
     .parameters = {{.name = "SPEC", .type = PARAMETER_SPEC},
                    {.name = "OTHER", .type = PARAMETER_SPEC, .optional = true}},
     .summary = "check that two specifications, or the rules of one, never apply together",
     .details = "That is, in no state that can be reached. If they do, a play leads there.",
     .example = "disjoint square",
     .execute = compare_specifications,
     .render = render_comparison},
    {.name = "commit",
     .parameters = {{.name = "SPEC[,SPEC...]",
                     .type = PARAMETER_SPECS,
                     .optional = true,
                     .words = reset_word}},
     .options = commit_options,
     .summary = "hold agents to strategies in all that is asked of this game",
     .details = "So `holds`, `seek` and the rest tell what the others can do then. Commitments add "
                "up: a later one, or `verify`, chooses among what the earlier permit. `commit "
                "reset` ends them. "
                "Knowledge starts afresh.",
     .example = "commit square",
     .execute = commit,
     .render = render_commit},
    {0},
};
