/* Questions in logic, on any game. */
#include <string.h>

#include "../render/render.h"
#include "../session/commitments.h"
#include "../session/information.h"
#include "../session/models.h"
#include "../session/run_object.h"
#include "chance.h"
#include "commands.h"

static struct space_cache *current_spaces(const struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    return game ? arena_spaces(game->arena, call->error) : NULL;
}

static struct run *begin_reachable(struct call *call)
{
    if (call_asks_of_chance(call))
        return begin_chance_reachable(call);
    struct space_cache *spaces = current_spaces(call);
    return spaces ? reachable_start(spaces, result_get_text(call->options, "engine")) : NULL;
}

static struct run *begin_holds(struct call *call)
{
    if (call_asks_of_chance(call))
        return begin_chance_holds(call);
    struct space_cache *spaces = current_spaces(call);
    if (!spaces)
        return NULL;
    struct model *model = space_cache_model(spaces);
    struct logic_options options =
        logic_options_for(result_get_text(call->options, "engine"),
                          game_information(session_game(call->session, NULL), call->options));
    options.is_uniform = options.is_observed;
    options.sees_states |= text_equal(result_get_text(call->options, "sees"), "states");
    const int number = (int)result_get_number(call->options, "number");
    const struct argument *text = call_argument(call, 0) ? &call->arguments.items[0] : NULL;
    const enum showing showing =
        result_get_flag(call->options, "evidence") ? SHOW_EVIDENCE : SHOW_NOTHING;
    if (text && number) {
        error_set(call->error, "give a formula or number=, not both");
        return NULL;
    }
    if (text) {
        struct sentence *sentence = call_sentence(call, text, false, &spaces);
        struct run *run = sentence ? holds_start(spaces, sentence, 0, &options, showing) : NULL;
        space_cache_release(spaces);
        return run;
    }
    if (number && number <= model->sentences.count && model->sentences.items[number - 1]->refusal) {
        error_set(call->error, "%s", model->sentences.items[number - 1]->refusal);
        return NULL;
    }
    if (model->sentences.count >= (number ? number : 1))
        return holds_start(spaces, NULL, number, &options, showing);
    error_set(call->error,
              model->sentences.count ? "the file has only %d"
                                     : "the file has no formulas of its own; give one",
              model->sentences.count);
    return NULL;
}

static bool read_goal(const struct call *call, struct model *model, const struct argument *pair,
                      sentence_list *goals)
{
    const int agent = names_require(&model->agent_names, pair->key, "agent", call->error);
    if (agent < 0)
        return error_locate(call->error, &call->place, pair->offset);
    if (goals->items[agent])
        return error_at(call->error, &call->place, pair->offset, "%s has a goal already",
                        pair->key);
    struct error inner = {0};
    goals->items[agent] = sentence_read_goal(model, &(struct place){.text = pair->text}, 0,
                                             (int)strlen(pair->text), &inner);
    if (!goals->items[agent])
        error_at(call->error, &call->place, pair->value_offset + pair->quoted + inner.column - 1,
                 "%s", inner.message);
    error_clear(&inner);
    return goals->items[agent] != NULL;
}

static bool allows_punishments(const struct call *call, const struct model *model)
{
    const struct game_object *game = session_game(call->session, NULL);
    if (!arena_require_perfect(game_arena(game, call->options),
                               "equilibria in pure strategies need", call->error))
        return false;
    if (!game_information(game, call->options).is_observed || model_shows_deviators(model))
        return true;
    return error_set(call->error,
                     "equilibria in pure strategies need agents who see each other's actions, and "
                     "these do not; information=perfect assumes that they do");
}

static struct run *begin_pure_nash(struct call *call)
{
    struct space_cache *spaces = current_spaces(call);
    if (!spaces)
        return NULL;
    if (call->pairs.count == 0) {
        error_set(call->error, "give some agents goals, as in a=\"F p\" b=\"G q\"");
        return NULL;
    }
    if (!allows_punishments(call, space_cache_model(spaces)))
        return NULL;
    sentence_list goals = {.count = space_cache_model(spaces)->agents.count};
    goals.items = memory_new(goals.count, sizeof(struct sentence *));
    bool valid = true;
    for (int i = 0; valid && i < call->pairs.count; i++)
        valid = read_goal(call, space_cache_model(spaces), &call->pairs.items[i], &goals);
    if (valid)
        return pure_nash_start(spaces, goals);
    for (int i = 0; i < goals.count; i++)
        sentence_free(goals.items[i]);
    free(goals.items);
    return NULL;
}

const char *logic_engine(int index)
{
    static const char *const names[] = {"auto", "symbolic", "explicit", NULL};
    return names[index];
}

static const char *sight_name(int index)
{
    static const char *const names[] = {"actions", "states", NULL};
    return names[index];
}

static const struct option_spec reachable_options[] = {LOGIC_ENGINE_OPTION, {0}};

static const struct option_spec pure_nash_options[] = {INFORMATION_OPTION, {0}};

static const struct option_spec holds_options[] = {
    INFORMATION_OPTION,
    MEMORY_OPTION,
    {.name = "sees",
     .type = OPTION_CHOICE,
     .fallback = "actions",
     .help = "whether strategies with perfect information see past actions too, or only states",
     .choice = sight_name},
    {.name = "number",
     .type = OPTION_INTEGER,
     .help = "check this one of the file's formulas",
     .least = 1,
     .most = 1e6},
    {.name = "evidence",
     .type = OPTION_FLAG,
     .fallback = "yes",
     .help = "find a witness or a counterexample for a single formula"},
    LOGIC_ENGINE_OPTION,
    {0},
};

const struct command logic_commands[] = {
    {.name = "reachable",
     .options = reachable_options,
     .summary = "count the reachable states",
     .example = "reachable",
     .begin = begin_reachable,
     .conclude = conclude_or_fail,
     .render = render_reachable},
    {.name = "holds",
     .parameters = {{.name = "FORMULA", .type = PARAMETER_FACTS, .optional = true}},
     .options = holds_options,
     .summary = "decide a formula at every start; without one, those of the game's file",
     .details = "The formula may have X F G U R, A and E, <<a, b>> and "
                "[[a, b]], K(a, p), GK, DK, GCK and O, "
                "and `exists x.`, `forall x.`, bindings `(a, x)` and `x = y` for strategies. "
                "`back` and `step` move through the witness "
                "or counterexample.",
     .example = "holds <<factory, port, courier>> F goal",
     .begin = begin_holds,
     .conclude = conclude_informed,
     .render = render_holds},
    {.name = "pure-nash",
     .options = pure_nash_options,
     .pairs = "AGENT=GOAL",
     .summary = "find a pure Nash equilibrium for temporal goals",
     .details = "The game must be deterministic, with one start. An agent without a goal is "
                "content with any play. As many win as can.",
     .example = "pure-nash Ann=\"G F ann_crosses\" Bob=\"G F bob_crosses\"",
     .begin = begin_pure_nash,
     .conclude = conclude_informed,
     .render = render_pure_nash},
    {0},
};
