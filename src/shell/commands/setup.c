/* Commands that say what a game's agents cost, who may be hired, and what is to be won. */
#include <string.h>
#include <strings.h>

#include "../render/render.h"
#include "../session/chance_object.h"
#include "../session/setup.h"
#include "commands.h"
#include "cost.h"

const char *reset_word(int index)
{
    return index == 0 ? "reset" : NULL;
}

/* Arithmetic without any name is constant, so its numerals were surely meant as names. */
static bool is_misread(const struct formula *formula)
{
    for (int i = 0; i < formula->terms.count; i++)
        if (formula->terms.items[i].connective == TERM_NAME ||
            formula->terms.items[i].connective == TERM_GOAL)
            return false;
    return formula->warning && formula->terms.count > 1;
}

char *call_formula_text(const struct call *call, int index, struct grammar grammar)
{
    const struct argument *argument = &call->arguments.items[index];
    struct formula *formula =
        formula_read(&call->place, argument->offset, argument->end, &grammar, call->error);
    if (!formula)
        return NULL;
    char *text = is_misread(formula) ? NULL : text_copy(formula->text);
    if (!text)
        error_at(call->error, &call->place, argument->offset, "this speaks of no %s: %s",
                 grammar.noun, formula->warning);
    else if (formula->warning)
        result_put_text(call->result, "warning", formula->warning);
    formula_free(formula);
    return text;
}

bool call_asks_reset(const struct call *call)
{
    return call_argument(call, 0) && !call->arguments.items[0].quoted &&
           strcasecmp(call_argument(call, 0), "reset") == 0;
}

static const char *require_word(int index)
{
    static const char *const words[] = {"reset", "block", NULL};
    return words[index];
}

/* The text of a formula from a byte of the line on, or NULL without an error. */
static char *try_formula(const struct call *call, int offset, struct grammar grammar)
{
    struct error ignored = {0};
    struct call rest = *call;
    rest.arguments.items =
        &(struct argument){.offset = offset, .end = call->arguments.items[0].end};
    rest.error = &ignored;
    char *text = call_formula_text(&rest, 0, grammar);
    error_clear(&ignored);
    return text;
}

/* A new text of the requirement, or NULL. An agent may be called `block`, so that word begins a
 * requirement on blocks only if the whole is no formula. */
static char *read_requirement(const struct call *call, const struct hiring *hiring, bool *on_blocks)
{
    static const char word[] = "block ";
    struct argument argument = call->arguments.items[0];
    char *text = try_formula(call, argument.offset, hiring_grammar(hiring, false));
    *on_blocks = !text && strncasecmp(call->place.text + argument.offset, word, strlen(word)) == 0;
    if (*on_blocks) {
        argument.offset += (int)strlen(word);
        text = try_formula(call, argument.offset, hiring_moves_grammar(hiring));
    }
    struct call rest = *call;
    rest.arguments.items = &argument;
    return text ? text : call_formula_text(&rest, 0, hiring_grammar(hiring, false));
}

static bool change_requirements(const struct call *call, struct object *subject)
{
    const struct hiring hiring = object_hiring(subject);
    bool on_blocks = false;
    char *text = call_asks_reset(call) ? NULL : read_requirement(call, &hiring, &on_blocks);
    if (!text && !call_asks_reset(call))
        return false;
    struct setup *setup = setup_copy(hiring.setup);
    if (text) {
        text_list *list = on_blocks ? &setup->block_requirements : &setup->requirements;
        LIST_PUSH(*list, text);
    } else {
        text_list_clear(&setup->requirements);
        text_list_clear(&setup->block_requirements);
    }
    return subject->kind->apply(subject, setup, call->error) || call_blame(call, 0);
}

static bool require(struct call *call)
{
    struct object *subject = session_for_hire(call->session, call->error);
    if (!subject)
        return false;
    if (call_argument(call, 0) && !change_requirements(call, subject))
        return false;
    const struct setup *setup = object_hiring(subject).setup;
    result_put(call->result, "requirements", result_texts(&setup->requirements));
    result_put(call->result, "block_requirements", result_texts(&setup->block_requirements));
    return true;
}

struct goal_source call_goal_source(const struct call *call, int index)
{
    const struct argument *text = &call->arguments.items[index];
    return (struct goal_source){.place = call->place, .offset = text->offset, .end = text->end};
}

static struct goal_source typed_goal(const struct call *call)
{
    return call_asks_reset(call) ? goal_source_of(NULL) : call_goal_source(call, 0);
}

static bool goal_of_prism(struct call *call, struct object *subject)
{
    if (call_argument(call, 0) && !chance_object_pursue(subject, typed_goal(call), call->error))
        return call_blame(call, 0);
    const char *text = object_hiring(subject).setup->goal;
    result_put_text(call->result, "goal", text);
    result_put_flag(call->result, "temporal", true);
    result_put_flag(call->result, "none", !text);
    return true;
}

static bool goal(struct call *call)
{
    if (object_prism_game(call->session->work.current[ROLE_SUBJECT]))
        return goal_of_prism(call, call->session->work.current[ROLE_SUBJECT]);
    struct game_object *game = session_game(call->session, call->error);
    if (!game)
        return false;
    if (call_argument(call, 0) && !setup_pursue(game, typed_goal(call), call->error))
        return call_blame(call, 0);
    const struct goal *stated = arena_stated_goal(game->arena);
    if (call_argument(call, 0) && stated->warning)
        result_put_text(call->result, "warning", stated->warning);
    result_put_text(call->result, "goal", stated->text);
    result_put_flag(call->result, "temporal", stated->is_temporal);
    result_put_flag(call->result, "lasting", stated->is_lasting);
    return true;
}

static void render_formulas(FILE *out, const char *title, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        fputs(i ? "; " : title, out);
        result_write_value(out, json_array_get(list, i));
    }
    if (json_array_size(list) > 0)
        fputc('\n', out);
}

static void render_require(FILE *out, const json_t *result)
{
    const json_t *list = json_object_get(result, "requirements");
    const json_t *on_blocks = json_object_get(result, "block_requirements");
    if (json_array_size(list) + json_array_size(on_blocks) == 0)
        fputs("Any coalition may be formed.\n", out);
    render_formulas(out, "Required: ", list);
    render_formulas(out, "Required of a block: ", on_blocks);
}

static void render_goal(FILE *out, const json_t *result)
{
    const char *otherwise = result_get_flag(result, "none") ? "none" : "the file's";
    fprintf(out, "Goal: %s\n",
            result_has(result, "goal") ? result_get_text(result, "goal") : otherwise);
    if (!result_get_flag(result, "temporal"))
        fputs("That speaks only of the first position. To reach it, put F before it.\n", out);
}

const struct command setup_commands[] = {
    {.name = "cost",
     .parameters = {{.name = "hire|actions|block|formula|reset",
                     .type = PARAMETER_WORD,
                     .optional = true,
                     .words = cost_word},
                    {.name = "COSTS", .type = PARAMETER_COSTS, .optional = true}},
     .summary = "set what agents and actions cost, or show it",
     .details =
         "`cost hire a=3 *=1` and `cost actions r1=2` change only those named; `*` is all the "
         "others. Within a name, `*` matches any text, as in `vul*=3`; an exact name beats such a "
         "pattern, and a later pattern an earlier one. "
         "Either also takes a .csv file of names and costs, which `columns=name,cost`, "
         "`separator=`, "
         "`decimal=` and `header=` may follow. Hiring starts at 1 each and "
         "actions at 0. `cost block` likewise sets what `block` pays for an agent or a move, which "
         "starts at 1. `cost formula` replaces the hiring cost by an expression in which an "
         "agent counts 1 if hired, with + - * / min max. `cost reset` undoes all of these. "
         "Knowledge is kept.",
     .example = "cost hire port=5 *=1",
     .execute = execute_cost,
     .render = render_cost},
    {.name = "require",
     .parameters =
         {{.name = "FORMULA", .type = PARAMETER_AGENTS, .optional = true, .words = require_word}},
     .summary = "allow only the coalitions that satisfy a formula",
     .details =
         "The formula is over agents' names: `a` must be hired, `not a` cannot be, `not (a and b)` "
         "will not team up, and `a + b + c <= 2` counts. Requirements add up until `require "
         "reset`. "
         "A name that is a numeral needs quotes in a sum. "
         "They bear on which winner is cheapest, and agents that they bar or demand leave the "
         "counts of `winners` and `power`. `require block FORMULA` says the same of the agents, or "
         "the moves, that `block` takes away.",
     .example = "require not (port and courier)",
     .execute = require,
     .render = render_require},
    {.name = "goal",
     .parameters =
         {{.name = "FORMULA", .type = PARAMETER_FACTS, .optional = true, .words = reset_word}},
     .summary = "say what a coalition must enforce",
     .details =
         "`F p` reaches p, `G p` keeps it true, `p U q` keeps p until q, and `X` and `R` are as "
         "usual. Any other formula of `holds` will do too, in any game, and `P>=0.9 F p` asks for "
         "a probability. The word `goal` is the "
         "file's goal, to which `goal reset` returns. A new goal "
         "starts with no knowledge.",
     .example = "goal F (landed and F delivered)",
     .execute = goal,
     .render = render_goal},
    {0},
};
