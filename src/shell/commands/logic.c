/* Questions in logic, on any game. */
#include <string.h>

#include "../render/render.h"
#include "../session/commitments.h"
#include "../session/models.h"
#include "commands.h"

enum { STEPS_SHOWN = 30, ROWS_SHOWN = 12 };

static struct space_cache *current_spaces(const struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    return game ? arena_spaces(game->arena, call->error) : NULL;
}

static struct run *begin_reachable(struct call *call)
{
    struct space_cache *spaces = current_spaces(call);
    return spaces ? reachable_start(spaces, result_get_text(call->options, "engine")) : NULL;
}

static struct run *begin_holds(struct call *call)
{
    struct space_cache *spaces = current_spaces(call);
    if (!spaces)
        return NULL;
    struct model *model = space_cache_model(spaces);
    const struct logic_options options = {
        .engine = result_get_text(call->options, "engine"),
        .memory = result_has(call->options, "memory")
                      ? (int)result_get_number(call->options, "memory")
                      : MEMORY_PERFECT,
        .sees_states = text_equal(result_get_text(call->options, "sees"), "states")};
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
    if (agent < 0 || goals->items[agent])
        return (agent >= 0 && error_set(call->error, "%s has a goal already", pair->key)) ||
               error_locate(call->error, &call->place, pair->offset);
    struct error inner = {0};
    goals->items[agent] = sentence_read_goal(model, &(struct place){.text = pair->text}, 0,
                                             (int)strlen(pair->text), &inner);
    if (!goals->items[agent])
        error_at(call->error, &call->place, pair->value_offset + pair->quoted + inner.column - 1,
                 "%s", inner.message);
    error_clear(&inner);
    return goals->items[agent] != NULL;
}

static struct run *begin_pure_nash(struct call *call)
{
    struct space_cache *spaces = current_spaces(call);
    sentence_list goals = {0};
    bool valid =
        spaces && (call->pairs.count > 0 ||
                   error_set(call->error, "give some agents goals, as in a=\"F p\" b=\"G q\""));
    goals.count = valid ? space_cache_model(spaces)->agents.count : 0;
    goals.items = memory_new(goals.count, sizeof(struct sentence *));
    for (int i = 0; valid && i < call->pairs.count; i++)
        valid = read_goal(call, space_cache_model(spaces), &call->pairs.items[i], &goals);
    if (valid)
        return pure_nash_start(spaces, goals);
    for (int i = 0; i < goals.count; i++)
        sentence_free(goals.items[i]);
    free(goals.items);
    return NULL;
}

static void render_ending_of_steps(FILE *out, const json_t *play)
{
    static const char *const endings[][2] = {
        {"won", "The goal is met."},
        {"lost", "The goal can no longer be met."},
        {"stuck", "Someone has no action, so the play is lost."},
        {"ended", "There is no move left, so it stays like this."},
        {"overflow", "Every step from here overflows, so the play is lost."},
        {"void", "Those actions have no outcome, so nothing can go wrong."},
        {"unfair", "No fair path goes on from here, so the play does not count."}};
    for (int i = 0; i < COUNT_OF(endings); i++)
        if (text_equal(result_get_text(play, "state"), endings[i][0]))
            fprintf(out, "%s\n", endings[i][1]);
    if (result_has(play, "payoffs") && !result_has(play, "choices")) {
        fputs("Payoffs: ", out);
        write_values(out, json_object_get(play, "payoffs"));
        fputc('\n', out);
    }
    if (result_has(play, "repeats"))
        render_field(out, "From step ", play, "repeats", " on, this can repeat for ever.\n");
    else if (text_equal(result_get_text(play, "state"), "going") && !result_has(play, "choices"))
        fprintf(out, "The play goes on, but is followed only for these %zu steps.\n",
                json_array_size(json_object_get(play, "moves")));
}

void render_steps(FILE *out, const json_t *play, size_t first)
{
    const json_t *moves = json_object_get(play, "moves");
    const size_t count = json_array_size(moves);
    const bool jumps = result_has(play, "differences");
    if (first == 0 &&
        (!result_has(play, "earlier") || text_equal(result_get_text(play, "command"), "play"))) {
        fputs(!jumps                                                ? "   from "
              : text_equal(result_get_text(play, "state"), "green") ? "   as a green state has "
                                                                    : "   as it could be that ",
              out);
        if (jumps && json_object_size(json_object_get(play, "differences")) > 0)
            write_values(out, json_object_get(play, "differences"));
        else
            write_state(out, json_object_get(play, "start"));
        if (json_array_size(json_object_get(play, "start_facts")) > 0)
            render_field(out, " ", play, "start_facts", "");
        fputc('\n', out);
    }
    if (count > first + STEPS_SHOWN) {
        fprintf(out, "     (%zu more steps; `export result` has them all)\n",
                count - first - STEPS_SHOWN);
        first = count - STEPS_SHOWN;
    }
    for (size_t i = first; i < count; i++) {
        fprintf(out, "%4zu ", i + 1);
        write_move(out, json_array_get(moves, i));
        fputc('\n', out);
    }
    render_ending_of_steps(out, play);
}

static const char *states_noun(const json_t *result)
{
    return text_equal(result_get_text(result, "states"), "1") ? "state" : "states";
}

static void render_reachable(FILE *out, const json_t *result)
{
    if (render_status(out, result))
        fprintf(out, "%s %s can be reached (%s engine).\n", result_get_text(result, "states"),
                states_noun(result), result_get_text(result, "engine"));
}

static void render_strategies(FILE *out, const json_t *rows)
{
    for (size_t i = 0; i < json_array_size(rows) && i < ROWS_SHOWN; i++) {
        const json_t *row = json_array_get(rows, i);
        const json_t *past = json_object_get(row, "past");
        fprintf(out, "  %s plays %s at ", result_get_text(row, "strategy"),
                result_get_text(row, "action"));
        write_values(out, json_object_get(row, "state"));
        for (size_t j = 0; j < json_array_size(past); j++) {
            const json_t *step = json_array_get(past, j);
            fputs(j ? ", then " : " after ", out);
            write_values(out,
                         json_object_get(step, result_has(step, "actions") ? "actions" : "state"));
        }
        fputc('\n', out);
    }
    if (json_array_size(rows) > ROWS_SHOWN)
        fputs("  and more; `export result FILE.json` writes them\n", out);
}

static void render_unfinished(FILE *out, const json_t *result)
{
    if (!text_equal(result_get_text(result, "status"), "limit") || !result_has(result, "states"))
        return;
    if (result_has(result, "formulas"))
        fprintf(out, "That was at formula %zu; `holds number=N` checks any other.\n",
                json_array_size(json_object_get(result, "formulas")) + 1);
    if (result_has(result, "run"))
        fputs("The subformula in hand begins again, so it may need a longer `set timeout`.\n", out);
}

static void render_holds(FILE *out, const json_t *result)
{
    const json_t *formulas = json_object_get(result, "formulas");
    const json_t *legs =
        json_object_get(result, result_get_flag(result, "holds") ? "witness" : "counterexample");
    for (size_t i = 0; i < json_array_size(formulas); i++) {
        const json_t *row = json_array_get(formulas, i);
        if (result_has(row, "reason")) {
            fprintf(out, "%4zu %-19s %s\n     (%s)\n", i + 1, "refused",
                    result_get_text(row, "formula"), result_get_text(row, "reason"));
            continue;
        }
        fprintf(out, "%4zu %-5s %-13s %s\n", i + 1,
                result_get_flag(row, "holds") ? "holds" : "fails", result_get_text(row, "method"),
                result_get_text(row, "formula"));
    }
    if (result_has(result, "holds"))
        fprintf(out, "It %s (%s, on %s %s).\n",
                result_get_flag(result, "holds") ? "holds" : "fails",
                result_get_text(result, "method"), result_get_text(result, "states"),
                states_noun(result));
    for (size_t i = 0; i < json_array_size(legs); i++) {
        fprintf(out, "%s%s\n", i ? "There, " : "",
                result_get_text(json_array_get(legs, i), "claim"));
        render_steps(out, json_array_get(legs, i), 0);
    }
    render_strategies(out, json_object_get(result, "strategies"));
    if (!render_status(out, result))
        render_unfinished(out, result);
    else if (formulas)
        fprintf(out, "On %s %s; `holds number=N` shows why.\n", result_get_text(result, "states"),
                states_noun(result));
}

static void render_pure_nash(FILE *out, const json_t *result)
{
    if (!render_status(out, result))
        return;
    if (!result_get_flag(result, "found")) {
        fputs("There is no equilibrium in pure strategies.\n", out);
        return;
    }
    render_field(out, "There is an equilibrium whose winners are ", result, "winners",
                 ". Everyone keeps to this play:\n");
    render_steps(out, result, 0);
    if (json_array_size(json_object_get(result, "losers")) > 0)
        render_field(
            out, "If one of ", result, "losers",
            " leaves it, the others keep it from its goal; `export result FILE.json` says how.\n");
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

static const struct option_spec holds_options[] = {
    {.name = "memory",
     .type = OPTION_INTEGER,

     .help = "strategies see only the present state and so many before it",
     .most = 100},
    {.name = "sees",
     .type = OPTION_CHOICE,
     .fallback = "actions",
     .help = "whether strategies see past actions too, or only states",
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
     .render = render_reachable},
    {.name = "holds",
     .parameters = {{.name = "FORMULA", .type = PARAMETER_FACTS, .optional = true}},
     .options = holds_options,
     .summary = "decide a formula at every start; without one, those of the game's file",
     .details = "Options come before the formula. It may have X F G U R, A and E, <<a, b>> and "
                "[[a, b]], K(a, p), GK, DK, GCK and O, "
                "and `exists x.`, `forall x.`, bindings `(a, x)` and `x = y` for strategies. "
                "`back` and `step` move through the witness "
                "or counterexample.",
     .example = "holds <<factory, port, courier>> F goal",
     .begin = begin_holds,
     .render = render_holds},
    {.name = "pure-nash",
     .pairs = "AGENT=GOAL",
     .summary = "find a pure Nash equilibrium for temporal goals",
     .details = "The game must be deterministic, with one start. An agent without a goal is "
                "content with any play. As many win as can.",
     .example = "pure-nash Ann=\"G F ann_crosses\" Bob=\"G F bob_crosses\"",
     .begin = begin_pure_nash,
     .render = render_pure_nash},
    {0},
};
