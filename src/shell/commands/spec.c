/* Writing specifications of strategies, reading them, and holding agents to them. */
#include <string.h>

#include "../render/render.h"
#include "../session/commitments.h"
#include "../session/setup.h"
#include "commands.h"

/* Follows a strategy with some typed ones, and writes its standard form. */
static json_t *standard_form(const struct game_object *game, json_t *typed, const char *name,
                             struct error *error)
{
    struct model *fork = fork_committed(game->base, NULL, NULL, error);
    if (!fork)
        return NULL;
    struct playbook *playbook = playbook_new(fork, typed);
    struct orders orders = orders_new(fork);
    struct text_builder builder;
    bool valid = playbook_follow(playbook, name, &orders, error);
    text_begin(&builder);
    for (int agent = 0; valid && agent < orders.agent_count; agent++)
        if (orders.does[agent].count > 0)
            valid = playbook_write_standard(builder.stream, playbook, name, agent, error);
    char *text = text_end(&builder);
    json_t *form = valid ? result_text(text) : NULL;
    free(text);
    orders_free(&orders);
    playbook_free(playbook);
    game_release(&fork->game);
    return form;
}

/* Returns the new strategy's name, or NULL. */
static char *check_line(const struct call *call, const struct game_object *game)
{
    struct model *fork = fork_committed(game->base, NULL, NULL, call->error);
    if (!fork)
        return NULL;
    struct playbook *playbook = playbook_new(fork, NULL);
    const char *name = playbook_check(playbook, &call->place, call->arguments.items[0].offset,
                                      call->end, call->error);
    char *copy = name ? text_copy(name) : NULL;
    playbook_free(playbook);
    game_release(&fork->game);
    return copy;
}

static bool define(struct call *call, struct game_object *game)
{
    char *name = check_line(call, game);
    if (!name)
        return false;
    const char *line = call->place.text + call->arguments.items[0].offset;
    char *text = text_format("strategy %.*s\n", (int)(call->place.text + call->end - line), line);
    json_t *typed = json_object();
    json_object_update(typed, json_object_get(game->setup, "specs"));
    result_put_text(typed, name, text);
    json_t *form = standard_form(game, typed, name, call->error);
    if (form) {
        setup_put_spec(game, name, result_text(text));
        result_put_text(call->result, "name", name);
    }
    json_decref(form);
    json_decref(typed);
    free(text);
    free(name);
    return form != NULL;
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
    return error_suggest(call->error, &miss) || call_blame(call, 0);
}

static bool spec(struct call *call)
{
    struct game_object *game = session_game(call->session, call->error);
    if (!game || (call_argument(call, 1) && !define(call, game)) ||
        (call_asks_reset(call) && !call_argument(call, 1) &&
         !setup_apply(game, setup_with(game->setup, "specs", NULL), call->error)))
        return false;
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
    json_t *form = game ? standard_form(game, json_object_get(game->setup, "specs"),
                                        call_argument(call, 0), call->error)
                        : NULL;
    result_put(call->result, "text", form);
    return form || call_blame(call, 0);
}

static json_t *setup_committed(const struct call *call, const struct game_object *game)
{
    if (call_asks_reset(call))
        return setup_with(game->setup, "commit", NULL);
    text_list names = arguments_split(call_argument(call, 0), NULL);
    json_t *commitment = call_commitment(call, game, &names);
    text_list_clear(&names);
    return commitment ? setup_with(game->setup, "commit", commitments_with(game, commitment))
                      : NULL;
}

static bool commit(struct call *call)
{
    struct game_object *game = session_game(call->session, call->error);
    if (!game)
        return false;
    json_t *setup = call_argument(call, 0) ? setup_committed(call, game) : NULL;
    if (call_argument(call, 0) && !(setup && setup_apply(game, setup, call->error)))
        return call_blame(call, 0);
    result_put(call->result, "committed", setup_committed_names(game));
    return true;
}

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
