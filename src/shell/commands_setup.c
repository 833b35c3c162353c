/* Commands that say what a game's agents cost, who may be hired, and what is to be won. */
#include <string.h>
#include <strings.h>

#include "commitments.h"
#include "entente/file.h"

#include "setup.h"

enum { COSTS_SHOWN = 24, MOST_ACTIONS_LISTED = 10000 };
enum { HIRE, ACTIONS, FORMULA, RESET };

static const char *cost_word(int index)
{
    static const char *const words[] = {"hire", "actions", "formula", "reset", NULL};
    return words[index];
}

const char *reset_word(int index)
{
    return index == 0 ? "reset" : NULL;
}

/* The text of the formula in an argument, if it is valid. */
static json_t *read_formula(const struct call *call, int index, struct grammar grammar)
{
    const struct argument *argument = &call->arguments.items[index];
    struct formula *formula =
        formula_read(&call->place, argument->offset, argument->end, &grammar, call->error);
    json_t *text = formula ? result_text(formula->text) : NULL;
    formula_free(formula);
    return text;
}

static json_t *read_goal(const struct call *call, const struct game *game)
{
    if (!game->model)
        return read_formula(call, 0, setup_goal_grammar(game));
    struct atlas *atlas = NULL;
    struct sentence *goal = call_sentence(call, &call->arguments.items[0], true, &atlas);
    json_t *text = goal ? result_text(goal->text) : NULL;
    sentence_free(goal);
    atlas_release(atlas);
    return text;
}

/* Names are never empty, so "" stands for `*`. */
static bool read_cost_pair(const struct call *call, struct argument *pair,
                           const struct names *names, const char *noun, json_t *named)
{
    const bool is_others =
        call->place.text[pair->offset] == '*' && pair->key && text_equal(pair->key, "*");
    if (!pair->key)
        return error_at(call->error, &call->place, pair->offset,
                        "expected NAME=COST, or only a .csv file");
    if (!is_others && names_require(names, pair->key, noun, call->error) < 0)
        return error_locate(call->error, &call->place, pair->offset);
    char *last = pair->text + strlen(pair->text) - 1;
    if (*pair->text && *last == ',')
        *last = 0;
    double cost = 0;
    if (!text_to_number(pair->text, &cost) || cost < 0 || cost > TERMS_MOST_COST)
        return error_at(call->error, &call->place, pair->value_offset,
                        "a cost is a number from 0 to %g, with a dot for decimals, not '%s'",
                        TERMS_MOST_COST, pair->text);
    result_put_number(named, is_others ? "" : pair->key, cost);
    return true;
}

static bool read_costs(struct call *call, const struct names *names, const char *noun,
                       json_t *named)
{
    argument_list words = {0};
    bool valid = arguments_scan(&words, &call->place, call->arguments.items[1].offset, call->error);
    if (valid && !words.items[0].key && words.items[0].end == call->end &&
        names_find(names, words.items[0].text) < 0) {
        free(call->arguments.items[1].text);
        call->arguments.items[1].text = text_copy(words.items[0].text);
        char *path = call_path(call, 1);
        char *text = file_read(path, call->error);
        valid = text ? read_cost_sheet(named, text, path, names, noun, call->error)
                     : call_blame(call, 1);
        free(text);
        free(path);
    } else {
        for (int i = 0; valid && i < words.count && words.items[i].offset < call->end; i++)
            valid = read_cost_pair(call, &words.items[i], names, noun, named);
    }
    arguments_free(&words);
    return valid;
}

static json_t *with_costs(struct call *call, const struct hiring *hiring, int what)
{
    json_t *named = json_object();
    if (!read_costs(call, what == HIRE ? hiring->agents : hiring->actions,
                    what == HIRE ? "agent" : "action", named)) {
        json_decref(named);
        return NULL;
    }
    json_t *old = json_object_get(hiring->setup, cost_word(what));
    json_t *others = json_object_get(named, "");
    if (!others)
        json_object_update_missing(named, json_object_get(old, "named"));
    json_t *table = json_pack("{sO*so}", "others", others ? others : json_object_get(old, "others"),
                              "named", named);
    json_object_del(named, "");
    json_t *setup = setup_with(hiring->setup, cost_word(what), table);
    if (what == HIRE)
        json_object_del(setup, "formula");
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
    json_t *text = what == FORMULA ? read_formula(call, 1, hiring_grammar(hiring, true)) : NULL;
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
    struct range *ranges = formula_widest_ranges(formula, names_count(hiring->agents));
    bool may = false;
    for (int i = 0; i < formula->terms.count; i++) {
        const struct term *term = &formula->terms.items[i];
        may |= term->connective == TERM_DIVIDE && ranges[term->right].least <= 0 &&
               ranges[term->right].most >= 0;
    }
    free(ranges);
    formula_free(formula);
    return may;
}

static void warn_of_formula(const struct call *call, const struct hiring *hiring,
                            const json_t *after)
{
    const int what = option_choice_index(cost_word, call_argument(call, 0));
    if (what == HIRE && result_has(hiring->setup, "formula"))
        result_put_text(call->result, "warning", "these wages replace the cost formula");
    if (what == FORMULA && may_divide_by_zero(hiring, result_get_text(after, "formula")))
        result_put_text(call->result, "warning",
                        "a coalition for which this divides by zero is not allowed");
}

static bool cost(struct call *call)
{
    struct object *subject = session_for_hire(call->session, call->error);
    if (!subject)
        return false;
    struct hiring hiring = object_hiring(subject);
    if (call_argument(call, 0)) {
        json_t *setup = changed_costs(call, &hiring);
        if (!setup)
            return false;
        warn_of_formula(call, &hiring, setup);
        if (!subject->kind->apply(subject, setup, call->error))
            return false;
        hiring = object_hiring(subject);
    }
    report_costs(call, &hiring);
    return true;
}

bool call_asks_reset(const struct call *call)
{
    return call_argument(call, 0) && !call->arguments.items[0].quoted &&
           strcasecmp(call_argument(call, 0), "reset") == 0;
}

/* Sets a field of a subject's setup, or removes it if the value is NULL. Takes over the value. */
static bool change_setup(const struct call *call, struct object *subject, const char *field,
                         json_t *value)
{
    json_t *setup = setup_with(object_hiring(subject).setup, field, value);
    return subject->kind->apply(subject, setup, call->error) || call_blame(call, 0);
}

static json_t *requirements_of(const struct object *subject)
{
    json_t *list = json_array();
    json_array_extend(list, json_object_get(object_hiring(subject).setup, "require"));
    return list;
}

static bool require(struct call *call)
{
    struct object *subject = session_for_hire(call->session, call->error);
    if (!subject)
        return false;
    json_t *list = NULL;
    if (call_argument(call, 0) && !call_asks_reset(call)) {
        const struct hiring hiring = object_hiring(subject);
        json_t *requirement = read_formula(call, 0, hiring_grammar(&hiring, false));
        if (!requirement)
            return false;
        list = requirements_of(subject);
        json_array_append_new(list, requirement);
    }
    if (call_argument(call, 0) && !change_setup(call, subject, "require", list))
        return false;
    result_put(call->result, "requirements", requirements_of(subject));
    return true;
}

static bool goal(struct call *call)
{
    struct game_object *game = session_game(call->session, call->error);
    if (!game)
        return false;
    if (call_argument(call, 0)) {
        json_t *text = call_asks_reset(call) ? NULL : read_goal(call, game->game);
        if (!text && !call_asks_reset(call))
            return false;
        if (!change_setup(call, &game->object, "goal", text))
            return false;
    }
    struct formula *formula = setup_goal(game);
    bool temporal = !formula;
    for (int i = 0; formula && i < formula->terms.count; i++)
        temporal |= term_is_temporal(&formula->terms.items[i]);
    struct sentence *sentence = game->game->model && result_has(game->setup, "goal")
                                    ? arena_goal(game->arena, call->error)
                                    : NULL;
    temporal &=
        !sentence ||
        sentence_at(sentence, sentence_at(sentence, sentence->root)->left)->form != FORM_ATOM;
    sentence_free(sentence);
    result_put_text(call->result, "goal", json_string_value(json_object_get(game->setup, "goal")));
    result_put_flag(call->result, "temporal", temporal);
    result_put_flag(call->result, "lasting", arena_game(game->arena)->lasting);
    formula_free(formula);
    return true;
}

static void render_table(FILE *out, const char *title, json_t *costs, double count)
{
    const char *name = NULL;
    const json_t *cost = NULL;
    int shown = 0;
    fputs(title, out);
    json_object_foreach(costs, name, cost) {
        if (shown++ == COSTS_SHOWN) {
            fprintf(out, " and %.0f more", count - COSTS_SHOWN);
            break;
        }
        fputc(' ', out);
        text_write_name(out, name);
        fprintf(out, "=%.15g", json_number_value(cost));
    }
    fputc('\n', out);
}

static void render_cost(FILE *out, const json_t *result)
{
    json_t *hire = json_object_get(result, "hire");
    if (result_has(result, "formula"))
        render_field(out, "Hiring: ", result, "formula", "\n");
    else
        render_table(out, "Hiring:", hire, (double)json_object_size(hire));
    if (result_get_number(result, "priced_actions") > 0)
        render_table(out, "Actions:", json_object_get(result, "actions"),
                     result_get_number(result, "priced_actions"));
}

static void render_require(FILE *out, const json_t *result)
{
    const json_t *list = json_object_get(result, "requirements");
    if (json_array_size(list) == 0)
        fputs("Any coalition may be formed.", out);
    for (size_t i = 0; i < json_array_size(list); i++) {
        fputs(i ? "; " : "Required: ", out);
        result_write_value(out, json_array_get(list, i));
    }
    fputc('\n', out);
}

static void render_goal(FILE *out, const json_t *result)
{
    fprintf(out, "Goal: %s\n",
            result_has(result, "goal") ? result_get_text(result, "goal") : "the file's");
    if (!result_get_flag(result, "temporal"))
        fputs("That speaks only of the first position. To reach it, put F before it.\n", out);
}

const struct command setup_commands[] = {
    {"cost",
     {{"hire|actions|formula|reset", PARAMETER_WORD, true, cost_word},
      {"COSTS", PARAMETER_COSTS, .optional = true}},
     .summary = "set what agents and actions cost, or show it",
     .details =
         "`cost hire a=3 *=1` and `cost actions r1=2` change only those named; `*` is all the "
         "others. Either also takes a .csv file of names and costs. Hiring starts at 1 each and "
         "actions at 0. `cost formula` replaces the hiring cost by an expression in which an "
         "agent counts 1 if hired, with + - * / min max. `cost reset` undoes all of these. "
         "Knowledge is kept.",
     .example = "cost hire port=5 *=1",
     .execute = cost,
     .render = render_cost},
    {"require",
     {{"FORMULA", PARAMETER_AGENTS, true, reset_word}},
     .summary = "allow only the coalitions that satisfy a formula",
     .details =
         "The formula is over agents' names: `a` must be hired, `not a` cannot be, `not (a and b)` "
         "will not team up, and `a + b + c <= 2` counts. Requirements add up until `require "
         "reset`. "
         "They bear on which winner is cheapest, not on who wins.",
     .example = "require not (port and courier)",
     .execute = require,
     .render = render_require},
    {"goal",
     {{"FORMULA", PARAMETER_FACTS, true, reset_word}},
     .summary = "say what a coalition must enforce",
     .details =
         "`F p` reaches p, `G p` keeps it true, `p U q` keeps p until q, and `X` and `R` are as "
         "usual. The word `goal` is the file's goal, to which `goal reset` returns. A new goal "
         "starts with no knowledge.",
     .example = "goal F (landed and F delivered)",
     .execute = goal,
     .render = render_goal},
    {0},
};
