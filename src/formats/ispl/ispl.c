/* The sections of an ISPL file. */
#include "entente/formats/ispl.h"

#include <assert.h>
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

/* Moves past an agent's section, from its name on, if it has the very words of the earlier one. */
static bool skip_repetition(struct words *words, const struct word *earlier)
{
    for (const struct word *word = words->next;
         word->kind != WORD_END && text_equal(word->text, earlier->text); word++, earlier++) {
        if (word_is(word, "Agent") && word_is(word - 1, "end")) {
            words->next = word + 1;
            return true;
        }
    }
    return false;
}

/* `heads` gets the place of each agent's name among the words. */
static bool declare_agents(struct scope scope, int_list *public_variables, int_list *heads)
{
    struct words *words = scope.words;
    if (!word_is(words->next, "Agent"))
        return words_expected(words, "'Agent'");
    while (words_accept(words, "Agent")) {
        const int earlier = names_find(&scope.model->agent_names, words->next->text);
        assert(earlier < heads->count);
        if (earlier >= 0 && skip_repetition(words, &words->all.items[heads->items[earlier]]))
            continue;
        const struct word *name = ispl_name(words, "the agent's name");
        if (!name)
            return false;
        if (earlier >= 0)
            return error_set(words->error, "there is already another agent '%s'", name->text) ||
                   words_blame(words, name);
        LIST_PUSH(*heads, (int)(name - words->all.items));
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
    int_list heads = {0};
    bool valid = declare_agents(scope, &public_variables, &heads) &&
                 (model_check_size(scope.model, words->error) || words_blame(words, first));
    const struct word *end = words->next;
    for (scope.agent = 0; valid && scope.agent < heads.count; scope.agent++) {
        for (int i = 0; i < public_variables.count; i++)
            LIST_PUSH(scope.model->agents.items[scope.agent].seen, public_variables.items[i]);
        words->next = &words->all.items[heads.items[scope.agent] + 1];
        valid = ispl_define_agent(&scope, single);
    }
    if (valid)
        words->next = end;
    free(heads.items);
    free(public_variables.items);
    return valid;
}

static void warn_of_redefinition(const struct scope *scope, const struct word *name)
{
    scope_warn(scope, name,
               "'%s' is defined twice, in different ways; as in MCMAS, the last stands",
               name->text);
}

static bool read_fact(const struct scope *scope)
{
    struct words *words = scope->words;
    const struct word *name = ispl_name(words, "a proposition");
    const int condition = name && words_expect(words, "if") ? condition_read(scope) : -1;
    if (condition < 0)
        return false;
    struct model *model = scope->model;
    const int fact = names_intern(&model->fact_names, name->text);
    if (fact == model->facts.count)
        LIST_PUSH(model->facts, condition);
    if (model->facts.items[fact] != condition)
        warn_of_redefinition(scope, name);
    model->facts.items[fact] = condition;
    if (text_equal(name->text, "goal"))
        model->goal = condition;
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
                       ispl_members(words, &model->agent_names, "agent", &members);
    struct set *agents = set_new(model->agents.count);
    for (int i = 0; valid && i < members.count; i++)
        set_add(agents, members.items[i]);
    free(members.items);
    if (!valid) {
        free(agents);
        return false;
    }
    const int group = names_intern(&model->group_names, name->text);
    if (group == model->groups.count)
        LIST_PUSH(model->groups, set_copy(agents));
    if (!set_equal(model->groups.items[group], agents))
        warn_of_redefinition(scope, name);
    set_assign(model->groups.items[group], agents);
    free(agents);
    return true;
}

/* MCMAS-SL[1G] marks a formula with `#PR` for perfect recall and perfect information. */
static bool asks_for_recall(const struct word *word)
{
    return word_is(word, "#") && text_equal(word[1].text, "PR");
}

/* A formula may begin with the name of its logic. */
static struct sentence *read_sentence(struct model *model, struct words *words)
{
    const struct word *first = words->next;
    const bool is_fact = names_find(&model->fact_names, first->text) >= 0;
    if (!is_fact && (word_is(first, "LDL") || word_is(first, "CDL"))) {
        error_set(words->error, "dynamic logic (LDL and CDL*) is not supported");
        words_refuse(words, first);
        return NULL;
    }
    enum logic logic = LOGIC_CTL;
    if (word_is(first, "CTL") && word_is(first + 1, "*")) {
        logic = LOGIC_CTL_STAR;
        words->next += 2;
    } else if (!is_fact && words_accept(words, "LTL")) {
        logic = LOGIC_LTL;
    } else if (asks_for_recall(first)) {
        logic = LOGIC_SLK;
        words->next += 2;
    } else if (sentence_is_slk(first)) {
        logic = LOGIC_SLK;
    }
    return sentence_read_words(model, words, logic, first);
}

static bool add_sentence(const struct scope *scope, const struct word *first,
                         struct sentence *sentence, sentence_list *list)
{
    if (!sentence)
        return false;
    if (sentence->warning)
        scope_warn(scope, first, "%s", sentence->warning);
    LIST_PUSH(*list, sentence);
    return words_expect(scope->words, ";");
}

static bool read_fairness(const struct scope *scope)
{
    const struct word *first = scope->words->next;
    return add_sentence(scope, first, read_sentence(scope->model, scope->words),
                        &scope->model->fairness);
}

/* Moves to the semicolon that ends a formula. Dynamic logic has others, within its brackets. */
static bool skip_formula(struct words *words)
{
    const bool is_dynamic = word_is(words->next, "LDL") || word_is(words->next, "CDL");
    int open = 0;
    for (; words->next->kind != WORD_END; words->next++) {
        const struct word *word = words->next;
        if (open <= 0 && word_is(word, ";"))
            return true;
        if (is_dynamic)
            open +=
                word_is(word, "[") + word_is(word, "<") - word_is(word, "]") - word_is(word, ">");
        if (word_is(word, "end") && word_is(word + 1, "Formulae"))
            break;
    }
    return false;
}

static bool read_formula(const struct scope *scope)
{
    struct words *words = scope->words;
    const struct word *first = words->next;
    struct sentence *sentence = read_sentence(scope->model, words);
    if (!sentence && words->is_refusal) {
        words->next = first;
        if (!skip_formula(words))
            return false;
        sentence = sentence_of_refusal(scope->model, words, first);
        sentence->is_mcmas = true;
    }
    if (!add_sentence(scope, first, sentence, &scope->model->sentences))
        return false;
    sentence->is_slk = !asks_for_recall(first) && sentence_is_slk(first);
    return true;
}

static const struct {
    const char *name;
    bool (*read_entry)(const struct scope *scope);
    bool is_needed;
} SECTIONS[] = {{.name = "Evaluation", .read_entry = read_fact},
                {"InitStates", read_start, true},
                {.name = "Groups", .read_entry = read_group},
                {.name = "Fairness", .read_entry = read_fairness},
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

static struct model *read_model(const char *text, const char *file, bool strictly,
                                struct error *error)
{
    struct model *model = model_new();
    model->states_observations = true;
    struct words words = {.origin = {.file = file, .line = 1, .text = text}, .error = error};
    bool valid = words_scan(&words, 0, (int)strlen(text), &(struct lexis){.comment = "--"});
    if (valid && strictly)
        ispl_take_strictly(&words);
    valid = valid && read_file(&(struct scope){.model = model, .words = &words, .agent = -1});
    words_free(&words);
    if (valid)
        return model;
    game_release(&model->game);
    return NULL;
}

/* A file is first read with MCMAS's words, where `End` and `not` are names, and then with ours. If
 * both fail, the reading that came further is the one that was meant. */
struct model *ispl_read(const char *text, const char *file, struct error *error)
{
    struct error strict = {0};
    struct model *model = read_model(text, file, true, &strict);
    if (!model)
        model = read_model(text, file, false, error);
    if (!model && (strict.line > error->line ||
                   (strict.line == error->line && strict.column > error->column)))
        error_assign(error, &strict);
    error_clear(&strict);
    if (model)
        model_finish(model, error); /* which cannot fail, since the size has been checked */
    return model;
}
