/* Whether a strategy wins, and finding one that does. */
#include <string.h>
#include <strings.h>

#include "../render/render.h"
#include "../script.h"
#include "../session/commitments.h"
#include "../session/information.h"
#include "../session/machine_object.h"
#include "../session/models.h"
#include "../session/setup.h"
#include "../trailing.h"
#include "commands.h"
#include "entente/formats/rules.h"
#include "entente/solve/chance.h"
#include "entente/solve/synthesis.h"

/* A name in quotes may have commas in it. */
static void add_names(text_list *names, const struct argument *word)
{
    if (word->quoted) {
        LIST_PUSH(*names, text_copy(word->text));
        return;
    }
    text_list more = arguments_split(word->text, NULL);
    for (int i = 0; i < more.count; i++)
        LIST_PUSH(*names, more.items[i]);
    free(more.items);
}

static bool add_range(const struct call *call, const struct argument *word,
                      const struct names *parameters, struct grid *ranges)
{
    if (names_require(parameters, word->key, "parameter", call->error) < 0)
        return error_locate(call->error, &call->place, word->offset);
    return call_add_to_grid(call, word, ranges);
}

/* A game may have a parameter that is called `information`. */
static bool is_option(const struct call *call, const struct argument *word,
                      const struct names *parameters)
{
    return command_option(call->command, word->key) &&
           (names_find(parameters, word->key) < 0 || strcasecmp(word->key, "engine") == 0 ||
            option_choice_index(information_name, word->text) >= 0);
}

static bool set_option(const struct call *call, const struct argument *word)
{
    if (option_parse(command_option(call->command, word->key), word->text, call->options,
                     call->error))
        return true;
    return error_locate(call->error, &call->place, word->value_offset);
}

/* Notes the goal that begins at a word, and returns how many words it has. */
static int take_goal(const struct call *call, const argument_list *words, int first,
                     const struct names *parameters, struct verification *request)
{
    struct remainder rest = {.session = call->session,
                             .command = call->command,
                             .line = call->place.text,
                             .words = &words->items[first],
                             .keys = parameters};
    while (first + rest.count < words->count && rest.words[rest.count].offset < call->end)
        rest.count++;
    const int length = remainder_formula_length(&rest);
    request->offset = rest.words[0].offset;
    request->end = rest.words[length - 1].end;
    return length;
}

/* Ranges and options may come before the strategies, after them, or after the goal. */
static bool read_request(const struct call *call, struct verification *request, text_list *names)
{
    json_t *values = request->base->model ? rules_parameters(request->base->model) : NULL;
    struct names parameters = {0};
    const char *name = NULL;
    const json_t *unused = NULL;
    json_object_foreach(values, name, unused)
        names_intern(&parameters, name);
    json_decref(values);

    argument_list words = {0};
    bool valid = arguments_scan(&words, &call->place, call->verb_end, call->error);
    bool wants_name = true;
    for (int i = 0; valid && i < words.count && words.items[i].offset < call->end; i++) {
        const struct argument *word = &words.items[i];
        /* After the strategies, a pair may also be a comparison that begins the goal. */
        const bool is_range =
            word->key && (wants_name || request->offset >= 0 ||
                          names_find(&parameters, word->key) >= 0 || strstr(word->text, ".."));
        if (is_option(call, word, &parameters)) {
            valid = set_option(call, word);
        } else if (is_range) {
            valid = add_range(call, word, &parameters, &request->ranges);
        } else if (wants_name) {
            add_names(names, word);
            wants_name = call->place.text[word->end - 1] == ',';
        } else {
            i += take_goal(call, &words, i, &parameters, request) - 1;
        }
    }
    arguments_free(&words);
    names_free(&parameters);
    return valid;
}

static bool has_sure_goal(const struct call *call, const struct verification *request)
{
    const struct goal_source given = {
        .place = request->place, .offset = request->offset, .end = request->end};
    if (!formula_is_of_chance(request->offset < 0 ? goal_source_of(request->goal) : given))
        return true;
    error_set(call->error, "`verify` needs a goal that is won for sure, and this is a probability; "
                           "give it another, or `commit` to the strategy and `check {}`");
    if (request->offset >= 0)
        error_locate(call->error, &call->place, request->offset);
    return false;
}

static struct run *begin_verify(struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    if (!game)
        return NULL;
    struct verification request = {.base = game->base,
                                   .text = game->source->text,
                                   .path = game->source->path,
                                   .place = call->place,
                                   .offset = -1,
                                   .end = call->end,
                                   .goal = game->setup->goal};
    text_list names = {0};
    struct commitment *commitment = NULL;
    /* A saved run has its strategies in the memo, since they may have changed or gone. */
    if (read_request(call, &request, &names) && has_sure_goal(call, &request))
        commitment =
            call->memo ? commitment_restore(call->memo) : call_commitment(call, game, &names);
    text_list_clear(&names);
    if (!commitment) {
        grid_free(&request.ranges);
        return NULL;
    }
    if (!call->memo)
        call->memo = commitment_save(commitment);
    request.information = game_information(game, call->options);
    request.engine = result_get_text(call->options, "engine");
    request.commitments = commitments_copy(&game->setup->commitments);
    LIST_PUSH(request.commitments, commitment);
    request.parameters = source_parameters(game->source);
    struct run *run = verification_start(request, call->error);
    json_decref(request.parameters);
    return run;
}

static char *name_of_rules(const json_t *memo)
{
    return text_format("%s_rules",
                       result_has(memo, "name") ? result_get_text(memo, "name") : "plan");
}

/* A goal that is given holds only for the snapshot. */
static struct run *synthesize_in(const struct call *call, struct game_object *snapshot,
                                 const struct set *coalition)
{
    if (call_argument(call, 1)) {
        const struct goal_source goal = call_goal_source(call, 1);
        if (!setup_pursue(snapshot, goal, call->error))
            return NULL;
    }
    struct terms *terms = setup_terms(snapshot, call->error);
    if (!terms)
        return NULL;
    char *spec = name_of_rules(call->memo);
    const struct synthesis_options options = {
        .engine = result_get_text(call->options, "engine"),
        .prices = {.units = terms->prices, .scale = terms->scale},
        .spec_name = spec,
        .most_rules = (int)result_get_number(call->options, "limit"),
        .must_be_followable = game_reading(snapshot, call->options) == READING_ASSUMED};
    struct run *run =
        synthesis_start(game_arena(snapshot, call->options), coalition, &options, call->error);
    free(spec);
    terms_release(terms);
    return run;
}

static struct run *begin_synthesize(struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    if (!game || !object_allows_memory(&game->object, call->options, call->error) ||
        !call_note_name(call, &machine_kind))
        return NULL;
    struct set *coalition = call_coalition(call, 0, game->game->agents);
    if (!coalition)
        return NULL;
    struct object *snapshot = game_kind.snapshot(&game->object);
    struct run *run = synthesize_in(call, (struct game_object *)snapshot, coalition);
    object_free(snapshot);
    free(coalition);
    return run;
}

/* The rules of an earlier strategy of this name go in any case. */
static void keep_rules(const struct call *call, const struct run_object *self)
{
    struct object *subject = session_find(call->session, self->subject->name);
    if (!subject || subject->kind != &game_kind ||
        game_kind.source(subject) != game_kind.source(self->subject))
        return;
    char *spec = name_of_rules(self->memo);
    setup_put_spec((struct game_object *)subject, spec,
                   json_incref(json_object_get(call->result, "specification")));
    if (result_has(call->result, "specification"))
        result_put_text(call->result, "spec", spec);
    free(spec);
}

static bool keep_synthesis(struct call *call, struct run_object *self)
{
    report_information(self->subject, self->options, call->result);
    if (!self->run->product)
        return conclude_or_fail(call, self);
    if (!call_keep_strategy(call, self->run, call_memo_name(call, self->memo, &machine_kind),
                            "plan"))
        return false;
    keep_rules(call, self);
    return true;
}

static const struct option_spec verify_options[] = {LOGIC_ENGINE_OPTION, INFORMATION_OPTION, {0}};

static const struct option_spec synthesize_options[] = {
    {.name = "limit",
     .type = OPTION_INTEGER,
     .fallback = "200",
     .help = "the most guarded rules",
     .most = 100000},
    LOGIC_ENGINE_OPTION,
    INFORMATION_OPTION,
    MEMORY_OPTION,
    {0},
};

const struct command verify_commands[] = {
    {.name = "verify",
     .parameters = {{.name = "SPEC[,SPEC...]", .type = PARAMETER_SPEC},
                    {.name = "GOAL", .type = PARAMETER_FACTS, .optional = true}},
     .options = verify_options,
     .pairs = "parameter=RANGE",
     .summary = "check that a goal is sure when agents keep to their strategies",
     .details =
         "A strategy is a specification or a machine. Where it prescribes nothing, its agent "
         "may do anything. A range is as in `rows=2..6`, `rows=2,4,8` or `cols=rows`; "
         "only those cases are checked. `back` and `step` move through the "
         "counterexample.",
     .example = "verify rows=2..4 cols=rows square F wins(one)",
     .begin = begin_verify,
     .conclude = conclude_informed,
     .render = render_verify},
    {.name = "synthesize",
     .parameters = {{.name = "COALITION", .type = PARAMETER_COALITION},
                    {.name = "GOAL", .type = PARAMETER_FACTS, .optional = true}},
     .options = synthesize_options,
     .summary = "find a winning strategy, as a machine and as guarded rules",
     .details = "The machine is `plan`, or as you name it. If it needs no memory, it is also the "
                "specification `plan_rules`. `verify` and `commit` take either. With action costs "
                "it is the cheapest.",
     .example = "synthesize {one} F wins(one) as perfect",
     .makes_object = true,
     .begin = begin_synthesize,
     .conclude = keep_synthesis,
     .render = render_synthesize},
    {0},
};
