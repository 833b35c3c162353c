/* An agent's section of an ISPL file. It is read twice, since it may speak of later agents: first
 * for what it declares, and then for what it does. */
#include "entente/formats/ispl.h"

static const int64_t WIDEST = INT64_C(1) << 31;

bool ispl_ends(struct words *words, const char *section)
{
    const bool ends = word_is(words->next, "end") && word_is(words->next + 1, section);
    words->next += ends ? 2 : 0;
    return ends;
}

const struct word *ispl_name(struct words *words, const char *what)
{
    const bool is_name =
        word_is_name(words->next) && words->origin.text[words->next->offset] != '"';
    return is_name || words_expected(words, what) ? words->next++ : NULL;
}

static bool read_list(struct words *words, struct names *names)
{
    if (!words_expect(words, "{"))
        return false;
    for (bool is_first = true; !words_accept(words, "}"); is_first = false) {
        const struct word *word =
            is_first || words_accept(words, ",") || words_expected(words, "',' or '}'")
                ? ispl_name(words, "a name")
                : NULL;
        if (!word)
            return false;
        names_intern(names, word->text);
    }
    return true;
}

bool ispl_members(struct words *words, const struct names *known, const char *noun,
                  int_list *members)
{
    const struct word *first = words->next;
    struct names given = {0};
    bool valid = read_list(words, &given);
    for (const struct word *word = first + 1; valid && word + 1 < words->next; word += 2) {
        LIST_PUSH(*members, names_require(known, word->text, noun, words->error));
        valid = members->items[members->count - 1] >= 0 || words_blame(words, word);
    }
    names_free(&given);
    return valid && words_expect(words, ";");
}

static bool read_integer(struct words *words, int64_t *number)
{
    const int sign = words_accept(words, "-") ? -1 : 1;
    if (words->next->kind != WORD_NUMBER)
        return words_expected(words, "boolean, a range such as 0..3, or values in braces");
    if (strtod(words->next->text, NULL) > (double)WIDEST)
        return error_set(words->error, "a range may reach at most 2^31") ||
               words_blame(words, words->next);
    *number = sign * strtoll(words->next++->text, NULL, 10);
    return true;
}

static bool read_type(struct words *words, struct variable *type)
{
    const struct word *first = words->next;
    type->is_truth = words_accept(words, "boolean");
    if (type->is_truth || word_is(first, "{")) {
        if (!type->is_truth && !read_list(words, &type->values))
            return false;
        type->range.most = type->is_truth ? 1 : names_count(&type->values) - 1;
    } else if (!read_integer(words, &type->range.least) || !words_expect(words, "..") ||
               !read_integer(words, &type->range.most)) {
        return false;
    }
    return type->range.least <= type->range.most || error_set(words->error, "this has no values") ||
           words_blame(words, first);
}

/* The order of an enumeration's values means nothing. */
static bool is_same_type(const struct variable *type, const struct variable *other)
{
    bool same = type->is_truth == other->is_truth && type->range.least == other->range.least &&
                type->range.most == other->range.most &&
                names_count(&type->values) == names_count(&other->values);
    for (int i = 0; same && i < names_count(&type->values); i++)
        same = names_find(&other->values, names_at(&type->values, i)) >= 0;
    return same;
}

/* Takes over the type's values. As in MCMAS, the first declaration of a name stands. */
static int declare_variable(const struct scope *scope, const struct word *name,
                            struct variable *type)
{
    struct model *model = scope->model;
    int variable = scope_variable(model, scope->agent, name->text);
    if (variable >= 0) {
        if (!is_same_type(type, &model->variables.items[variable]))
            scope_warn(
                scope, name,
                "'%s' is declared twice, with different types; as in MCMAS, the first stands",
                name->text);
        names_free(&type->values);
        return variable;
    }
    char *whole = text_format("%s.%s", names_at(&model->agent_names, scope->agent), name->text);
    variable = model_add_variable(model, whole, type->range);
    model->variables.items[variable].values = type->values;
    model->variables.items[variable].is_truth = type->is_truth;
    LIST_PUSH(model->agents.items[scope->agent].seen, variable);
    free(whole);
    return variable;
}

static bool read_variables(const struct scope *scope, const char *section, int_list *list)
{
    struct words *words = scope->words;
    bool valid = words_expect(words, ":");
    while (valid && !ispl_ends(words, section)) {
        const struct word *name = ispl_name(words, "a variable");
        struct variable type = {0};
        valid =
            name && words_expect(words, ":") && read_type(words, &type) && words_expect(words, ";");
        if (!valid) {
            names_free(&type.values);
            break;
        }
        const int variable = declare_variable(scope, name, &type);
        if (list)
            LIST_PUSH(*list, variable);
    }
    return valid;
}

static bool skip_section(struct words *words)
{
    const struct word *head = words->next++;
    while (words->next->kind != WORD_END &&
           !(word_is(words->next, "end") && word_is(words->next + 1, "Agent"))) {
        if (ispl_ends(words, head->text))
            return true;
        words->next++;
    }
    return error_set(words->error, "this section lacks its `end %s`", head->text) ||
           words_blame(words, head);
}

static bool skip_list(struct words *words)
{
    struct names names = {0};
    words->next++;
    const bool valid =
        words_expect(words, "=") && read_list(words, &names) && words_expect(words, ";");
    names_free(&names);
    return valid;
}

bool ispl_declare_agent(const struct scope *scope, int_list *public_variables)
{
    struct words *words = scope->words;
    struct names *actions = &scope->model->agents.items[scope->agent].actions;
    bool valid = true;
    while (valid && !ispl_ends(words, "Agent")) {
        if (words_accept(words, "Obsvars"))
            valid = read_variables(scope, "Obsvars", public_variables);
        else if (words_accept(words, "Vars"))
            valid = read_variables(scope, "Vars", NULL);
        else if (words_accept(words, "Actions"))
            valid =
                words_expect(words, "=") && read_list(words, actions) && words_expect(words, ";");
        else if (word_is(words->next, "Lobsvars"))
            valid = skip_list(words);
        else if (word_is(words->next, "RedStates") || word_is(words->next, "Protocol") ||
                 word_is(words->next, "Evolution"))
            valid = skip_section(words);
        else
            valid = words_expected(words, "Vars, Actions, Protocol, Evolution or `end Agent`");
    }
    if (names_count(actions) == 0)
        names_intern(actions, "none");
    return valid;
}

static bool read_observed(const struct scope *scope)
{
    struct words *words = scope->words;
    struct model *model = scope->model;
    const int environment = names_find(&model->agent_names, "Environment");
    for (words->next += 2; !word_is(words->next, ";"); words->next++) {
        if (!word_is_name(words->next))
            continue;
        const int variable =
            environment < 0 ? -1 : scope_variable(model, environment, words->next->text);
        if (variable < 0)
            return error_set(words->error, "Environment has no variable '%s'", words->next->text) ||
                   words_blame(words, words->next);
        LIST_PUSH(model->agents.items[scope->agent].seen, variable);
    }
    return words_expect(words, ";");
}

static bool read_red_states(const struct scope *scope)
{
    struct words *words = scope->words;
    if (!words_expect(words, ":"))
        return false;
    if (ispl_ends(words, "RedStates"))
        return true;
    const int red = condition_read(scope);
    if (red >= 0)
        scope->model->agents.items[scope->agent].green = pool_not(&scope->model->pool, red);
    return red >= 0 && words_expect(words, ";") &&
           (ispl_ends(words, "RedStates") || words_expected(words, "`end RedStates`"));
}

/* `cases` has a list of conditions for each action, and then the list of them all. */
static bool read_protocol_line(const struct scope *scope, int_list *cases)
{
    struct words *words = scope->words;
    struct pool *pool = &scope->model->pool;
    const struct names *actions = &scope->model->agents.items[scope->agent].actions;
    int_list *all = &cases[names_count(actions)];
    const bool is_other = word_is(words->next + 1, ":") && words_accept(words, "Other");
    const int condition = is_other ? pool_not(pool, pool_join(pool, OP_OR, all->items, all->count))
                                   : condition_read(scope);
    int_list members = {0};
    const bool valid = condition >= 0 && words_expect(words, ":") &&
                       ispl_members(words, actions, "action", &members);
    for (int i = 0; valid && i < members.count; i++)
        LIST_PUSH(cases[members.items[i]], condition);
    LIST_PUSH(*all, condition);
    free(members.items);
    return valid && (!is_other || word_is(words->next, "end") ||
                     words_expected(words, "`end Protocol` after Other"));
}

static bool read_protocol(const struct scope *scope)
{
    const int count = model_action_count(scope->model, scope->agent);
    int_list *cases = memory_new(count + 1, sizeof(int_list));
    bool valid = words_expect(scope->words, ":");
    while (valid && !ispl_ends(scope->words, "Protocol"))
        valid = read_protocol_line(scope, cases);
    for (int action = 0; action <= count; action++) {
        if (valid && action < count && cases[count].count > 0)
            scope->model->agents.items[scope->agent].allowed.items[action] =
                pool_join(&scope->model->pool, OP_OR, cases[action].items, cases[action].count);
        free(cases[action].items);
    }
    free(cases);
    return valid;
}

static bool read_assignment(const struct scope *scope, struct line *line)
{
    struct words *words = scope->words;
    const struct word *name = ispl_name(words, "a variable");
    if (!name)
        return false;
    const int variable = scope_variable(scope->model, scope->agent, name->text);
    if (variable < 0)
        return error_set(words->error, "%s has no variable '%s' to assign",
                         names_at(&scope->model->agent_names, scope->agent), name->text) ||
               words_blame(words, name);
    const int value = words_expect(words, "=") ? value_read(scope, variable) : -1;
    for (int i = 0; value >= 0 && i < line->assignments.count; i++)
        if (line->assignments.items[i].variable == variable)
            return line->assignments.items[i].value == value ||
                   error_set(words->error, "this line gives '%s' two values", name->text) ||
                   words_blame(words, name);
    LIST_PUSH(line->assignments, (struct assignment){variable, value});
    return value >= 0;
}

static bool read_line(const struct scope *scope, struct line *line)
{
    struct words *words = scope->words;
    int open = 0;
    do {
        while (words_accept(words, "("))
            open++;
        if (!read_assignment(scope, line))
            return false;
        while (open > 0 && words_accept(words, ")"))
            open--;
    } while (words_accept(words, "and"));
    if (!words_expect(words, open > 0 ? ")" : "if"))
        return false;
    struct scope acting = *scope;
    acting.may_act = true;
    line->guard = condition_read(&acting);
    return line->guard >= 0 && words_expect(words, ";");
}

/* Each variable has a block of its own, or else the agent has one for all. */
static bool read_evolution(const struct scope *scope, bool single, struct map *blocks)
{
    struct words *words = scope->words;
    struct model *model = scope->model;
    bool valid = words_expect(words, ":");
    while (valid && !ispl_ends(words, "Evolution")) {
        const struct word *first = words->next;
        struct line line = {.number = first->line + 1};
        LIST_RESERVE(line.assignments, 1);
        valid = read_line(scope, &line) &&
                (!single || line.assignments.count == 1 ||
                 error_set(words->error, "under SingleAssignment a line assigns one variable") ||
                 words_blame(words, first));
        if (!valid) {
            free(line.assignments.items);
            break;
        }
        const int block =
            map_intern(blocks, (uint64_t)(single ? line.assignments.items[0].variable : 0),
                       model->blocks.count);
        if (block == model->blocks.count)
            LIST_PUSH(model->blocks, (struct block){0});
        LIST_PUSH(model->blocks.items[block].lines, line);
    }
    return valid;
}

bool ispl_define_agent(const struct scope *scope, bool single)
{
    struct words *words = scope->words;
    struct map blocks = {0};
    bool valid = true;
    for (int action = 0; action < model_action_count(scope->model, scope->agent); action++)
        LIST_PUSH(scope->model->agents.items[scope->agent].allowed, EXPRESSION_TRUE);
    while (valid && !ispl_ends(words, "Agent")) {
        if (words_accept(words, "Lobsvars"))
            valid = read_observed(scope);
        else if (words_accept(words, "RedStates"))
            valid = read_red_states(scope);
        else if (words_accept(words, "Protocol"))
            valid = read_protocol(scope);
        else if (words_accept(words, "Evolution"))
            valid = read_evolution(scope, single, &blocks);
        else
            valid = word_is(words->next, "Actions") ? skip_list(words) : skip_section(words);
    }
    map_free(&blocks);
    return valid;
}
