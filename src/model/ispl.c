/* The sections of an ISPL file. */
#include "ispl.h"

#include <string.h>

static bool read_semantics(struct words *words, bool *single)
{
    if (!words_accept(words, "Semantics"))
        return true;
    if (!words_expect(words, "="))
        return false;
    *single = words_accept(words, "SingleAssignment") || words_accept(words, "SA");
    return (*single || words_accept(words, "MultiAssignment") || words_accept(words, "MA") ||
            words_expected(words, "SingleAssignment or MultiAssignment")) &&
           words_expect(words, ";");
}

static bool declare_agents(struct scope scope, int_list *public_variables)
{
    struct words *words = scope.words;
    if (!word_is(words->next, "Agent"))
        return words_expected(words, "'Agent'");
    while (words_accept(words, "Agent")) {
        const struct word *name = ispl_name(words, "the agent's name");
        if (!name)
            return false;
        if (names_find(&scope.model->agent_names, name->text) >= 0)
            return error_set(words->error, "there is already an agent '%s'", name->text) ||
                   words_blame(words, name);
        scope.agent = model_add_agent(scope.model, name->text);
        if (!ispl_declare_agent(&scope, public_variables))
            return false;
    }
    return true;
}

static bool read_agents(struct scope scope, bool single)
{
    struct words *words = scope.words;
    const struct word *first = words->next;
    int_list public_variables = {0};
    bool valid = declare_agents(scope, &public_variables) &&
                 (model_finish(scope.model, words->error) || words_blame(words, first));
    words->next = first;
    for (scope.agent = 0; valid && words_accept(words, "Agent"); scope.agent++) {
        for (int i = 0; i < public_variables.count; i++)
            LIST_PUSH(scope.model->agents.items[scope.agent].seen, public_variables.items[i]);
        words->next++;
        valid = ispl_define_agent(&scope, single);
    }
    free(public_variables.items);
    return valid;
}

static bool is_new(const struct words *words, struct names *names, const struct word *name)
{
    const int count = names_count(names);
    return names_intern(names, name->text) == count ||
           error_set(words->error, "'%s' is defined twice", name->text) || words_blame(words, name);
}

static bool read_fact(const struct scope *scope)
{
    struct words *words = scope->words;
    const struct word *name = ispl_name(words, "a proposition");
    const int condition = name && words_expect(words, "if") ? condition_read(scope) : -1;
    if (condition < 0 || !is_new(words, &scope->model->fact_names, name))
        return false;
    LIST_PUSH(scope->model->facts, condition);
    scope->model->goal = word_is_exactly(name, "goal") ? condition : scope->model->goal;
    return words_expect(words, ";");
}

static bool read_start(const struct scope *scope)
{
    const struct word *first = scope->words->next;
    const int condition = condition_read(scope);
    if (condition >= 0)
        scope->model->start =
            pool_apply(&scope->model->pool, OP_AND, scope->model->start, condition);
    return condition >= 0 && scope_within_limits(scope, first) && words_expect(scope->words, ";");
}

static bool read_group(const struct scope *scope)
{
    struct words *words = scope->words;
    struct model *model = scope->model;
    const struct word *name = ispl_name(words, "a group");
    int_list members = {0};
    const bool valid = name && words_expect(words, "=") &&
                       ispl_members(words, &model->agent_names, "agent", &members) &&
                       is_new(words, &model->group_names, name);
    LIST_PUSH(model->groups, set_new(model->agents.count));
    for (int i = 0; valid && i < members.count; i++)
        set_add(model->groups.items[model->groups.count - 1], members.items[i]);
    free(members.items);
    return valid;
}

static bool read_sentence(const struct scope *scope, sentence_list *list)
{
    struct sentence *sentence = ispl_sentence(scope->model, scope->words);
    if (sentence)
        LIST_PUSH(*list, sentence);
    return sentence && words_expect(scope->words, ";");
}

static bool read_fairness(const struct scope *scope)
{
    return read_sentence(scope, &scope->model->fairness);
}

static bool read_formula(const struct scope *scope)
{
    return read_sentence(scope, &scope->model->sentences);
}

static const struct {
    const char *name;
    bool (*read_entry)(const struct scope *scope);
    bool is_needed;
} SECTIONS[] = {{"Evaluation", read_fact},
                {"InitStates", read_start, true},
                {"Groups", read_group},
                {"Fairness", read_fairness},
                {"Formulae", read_formula, true}};

static bool read_file(const struct scope *scope)
{
    struct words *words = scope->words;
    bool single = false;
    if (!read_semantics(words, &single) || !read_agents(*scope, single))
        return false;
    for (int i = 0; i < COUNT_OF(SECTIONS); i++) {
        const bool present =
            (SECTIONS[i].is_needed ? words_expect : words_accept)(words, SECTIONS[i].name);
        if (!present && SECTIONS[i].is_needed)
            return false;
        while (present && !ispl_ends(words, SECTIONS[i].name))
            if (!SECTIONS[i].read_entry(scope))
                return false;
    }
    return words->next->kind == WORD_END || words_expected(words, "nothing after `end Formulae`");
}

struct model *ispl_read(const char *text, const char *file, struct error *error)
{
    struct model *model = model_new();
    struct words words = {{file, 1, text}, .error = error};
    const bool valid = words_scan(&words, 0, (int)strlen(text), "--") &&
                       read_file(&(struct scope){model, &words, -1});
    words_free(&words);
    if (valid)
        return model;
    game_release(&model->game);
    return NULL;
}
