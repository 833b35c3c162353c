/* Reading a sentence: its text is scanned, parsed in one of the logics, and lowered to clauses. */
#include <string.h>

#include "clauses.h"
#include "entente/game/condition.h"

/* How a text is to be read. */
struct reading {
    struct model *model;
    struct words *words;
    enum logic logic;
    bool as_goal;
    bool is_own_goal; /* of a file, in which `goal` may be any name */
};

static struct node *parse(const struct reading *self, struct parser *parser)
{
    struct model *model = self->model;
    struct sentence_grammar grammar = {.logic = self->logic,
                                       .facts = &model->fact_names,
                                       .agents = &model->agent_names,
                                       .groups = &model->group_names,
                                       .has_terms = model->lexicon != NULL,
                                       .has_goal = model->goal >= 0,
                                       .reserves_goal = model->goal >= 0 && !self->is_own_goal};
    struct node *tree = parse_sentence(parser, &grammar);
    for (int i = 0; i < grammar.captured.count; i++)
        scope_warn(&(struct scope){.model = model}, grammar.captured.items[i],
                   "`%s` falls under the temporal operator before it, as in MCMAS's CTL*; "
                   "parentheses would make the meaning plain",
                   grammar.captured.items[i]->text);
    free(grammar.captured.items);
    return tree;
}

/* A strategy that is compared with another, and that no agent is bound to; or NULL. */
static const struct strategy *find_unplayed(const struct sentence *sentence)
{
    const struct strategy *strategies = sentence->strategies.items;
    for (int i = 0; i < sentence->clauses.count; i++) {
        const struct clause *clause = sentence_at(sentence, i);
        if (clause->form != FORM_SAME)
            continue;
        if (set_is_empty(strategies[clause->strategy].agents))
            return &strategies[clause->strategy];
        if (set_is_empty(strategies[clause->other].agents))
            return &strategies[clause->other];
    }
    return NULL;
}

static bool is_known(const struct model *model, const char *name)
{
    for (int i = 0; i < model->variables.count; i++) {
        const char *variable = names_at(&model->variable_names, i);
        const char *dot = strrchr(variable, '.');
        if (text_equal(dot ? dot + 1 : variable, name))
            return true;
    }
    return names_find(&model->fact_names, name) >= 0;
}

/* Whether the error is at a word from `first` to `last`. */
static bool is_blamed(const struct words *words, const struct word *first, const struct word *last)
{
    bool found = false;
    for (const struct word *word = first; word <= last && !found; word++) {
        struct error place = {0};
        words_blame(&(struct words){.origin = words->origin, .error = &place}, word);
        found = place.line == words->error->line && place.column == words->error->column;
        error_clear(&place);
    }
    return found;
}

/* A sentence has no probabilities, so reading one fails at it in one way or another. */
static void explain_probability(const struct reading *self, const struct word *word)
{
    const struct words *words = self->words;
    for (; word->kind != WORD_END && word <= words->next && !words->is_refusal; word++) {
        const struct word *end = probability_end(word);
        if (end && !is_known(self->model, word->text) && is_blamed(words, word, end)) {
            words_fail(words, word, "%s", MISPLACED_PROBABILITY);
            return;
        }
    }
}

/* A new text of the words from `first` up to here, with blanks in place of comments. */
static char *text_from(const struct words *words, const struct word *first)
{
    char *text =
        text_slice(words->origin.text + first->offset, words->next[-1].end - first->offset);
    for (const struct word *word = first; word + 1 < words->next; word++)
        memset(text + word->end - first->offset, ' ', word[1].offset - word->end);
    return text;
}

/* Reads as far as a sentence goes. Its text begins at `first`, and spans count from there. */
static struct sentence *read_sentence(const struct reading *self, const struct word *first)
{
    struct words *words = self->words;
    struct parser parser = {.words = words};
    struct sentence *sentence = memory_new(1, sizeof(*sentence));
    struct lowering lowering = {
        .model = self->model, .sentence = sentence, .objects = {.parser = &parser}};
    self->model->pool.overflowed = false;
    const struct node *tree = parse(self, &parser);
    const int whole = tree ? clause_lower(&lowering, tree) : -1;
    if (self->as_goal) {
        sentence->root = clause_can(&lowering, set_new(self->model->agents.count), whole);
        clause_span(&lowering, sentence->root, first, words->next);
    } else {
        sentence->root = clause_as_state(&lowering, whole, false, first, words->next);
    }
    free(lowering.scope.items);
    free(lowering.objects.bound.items);
    parser_clear(&parser);

    const struct strategy *unplayed = sentence->root < 0 ? NULL : find_unplayed(sentence);
    if (unplayed)
        words_fail(words, first, "no agent is bound to '%s', so it has no actions to compare",
                   unplayed->name);
    if (sentence->root < 0 || unplayed) {
        explain_probability(self, first);
        sentence_free(sentence);
        return NULL;
    }
    sentence->is_mcmas = self->logic != LOGIC_PROMPT;
    sentence->endless = self->logic == LOGIC_LTL || self->logic == LOGIC_CTL_STAR;
    sentence->text = text_from(words, first);
    for (int i = 0; i < sentence->clauses.count; i++) {
        struct clause *clause = &sentence->clauses.items[i];
        clause->begin = clause->end ? clause->begin - first->offset : 0;
        clause->end = clause->end ? clause->end - first->offset : 0;
    }
    return sentence;
}

struct sentence *sentence_read_words(struct model *model, struct words *words, enum logic logic,
                                     const struct word *first)
{
    return read_sentence(&(struct reading){.model = model, .words = words, .logic = logic}, first);
}

struct sentence *sentence_of_refusal(struct model *model, struct words *words,
                                     const struct word *first)
{
    struct sentence *sentence = sentence_of_condition(EXPRESSION_TRUE);
    free(sentence->text);
    sentence->text = text_from(words, first);
    sentence->refusal = text_copy(words->error->message);
    scope_warn(&(struct scope){.model = model},
               &(struct word){.line = words->origin.line - 1 + first->line},
               "formula %d will get no verdict: %s", model->sentences.count + 1, sentence->refusal);
    error_clear(words->error);
    model->pool.overflowed = words->is_refusal = false;
    words->depth = 0;
    return sentence;
}

/* Scans the words, and reads all of them. */
static struct sentence *read_all(const struct reading *self, int offset, int end)
{
    struct words *words = self->words;
    if (!words_scan(words, offset, end, &PLAIN_LEXIS))
        return NULL;
    struct sentence *sentence = read_sentence(self, words->next);
    if (!sentence || words->next->kind == WORD_END)
        return sentence;
    words_expected(words, "an operator");
    sentence_free(sentence);
    return NULL;
}

static struct sentence *read_line(struct reading reading, const struct place *place, int offset,
                                  int end, struct error *error)
{
    struct words words = {.origin = *place, .error = error};
    reading.words = &words;
    struct sentence *sentence = read_all(&reading, offset, end);
    words_free(&words);
    return sentence;
}

struct sentence *sentence_read(struct model *model, const struct place *place, int offset, int end,
                               struct error *error)
{
    return read_line((struct reading){.model = model}, place, offset, end, error);
}

/* A name at the start of a line is more likely a misspelt declaration than part of a formula. */
static bool may_hide_declaration(const struct words *words)
{
    for (const struct word *word = words->all.items + 1; word->kind != WORD_END; word++)
        if (word->kind == WORD_NAME && words->origin.text[word->offset - 1] == '\n' &&
            !word_is_reserved(word))
            return true;
    return false;
}

struct sentence *sentence_read_own(struct model *model, const struct place *place, int offset,
                                   int end, struct error *error)
{
    struct words words = {.origin = *place, .error = error};
    struct sentence *sentence =
        read_all(&(struct reading){.model = model, .words = &words}, offset, end);
    if (!sentence && words.is_refusal && !may_hide_declaration(&words)) {
        for (words.next = words.all.items; words.next->kind != WORD_END;)
            words.next++;
        sentence = sentence_of_refusal(model, &words, words.all.items);
    }
    words_free(&words);
    return sentence;
}

struct sentence *sentence_read_goal(struct model *model, const struct place *place, int offset,
                                    int end, struct error *error)
{
    return read_line((struct reading){.model = model, .as_goal = true}, place, offset, end, error);
}

struct sentence *model_read_goal(struct model *model, const char *text, struct error *error)
{
    const struct reading reading = {
        .model = model, .as_goal = true, .is_own_goal = !text && model->goal_text};
    if (!text && !model->goal_text && model->goal < 0) {
        error_set(error, "this game has no goal yet; give one, as in `goal F done`");
        return NULL;
    }
    if (!text)
        text = model->goal_text ? model->goal_text : "F goal";
    return read_line(reading, &(struct place){.text = text}, 0, (int)strlen(text), error);
}

static const char *kind_of_operator(enum form form)
{
    if (form >= FORM_NEXT && form <= FORM_SOME)
        return "a temporal operator";
    if (form == FORM_OUGHT)
        return "a deontic operator";
    return form >= FORM_EVERYBODY_KNOWS ? "an epistemic operator" : "a strategic operator";
}

int sentence_state_formula(struct pool *pool, const struct sentence *sentence, int number,
                           struct state_formula *found)
{
    const struct clause *clause = sentence_at(sentence, number);
    if (clause->form == FORM_ATOM) {
        found->hazard = pool_apply(pool, OP_OR, found->hazard, clause->hazard);
        return clause->expression;
    }
    if (clause->form < FORM_NOT || clause->form > FORM_IFF) {
        found->obstacle = kind_of_operator(clause->form);
        return -1;
    }
    const int left = sentence_state_formula(pool, sentence, clause->left, found);
    if (left < 0)
        return -1;
    if (clause->form == FORM_NOT)
        return pool_not(pool, left);
    const int right = sentence_state_formula(pool, sentence, clause->right, found);
    if (right < 0)
        return -1;
    if (clause->form == FORM_IFF)
        return pool_if(pool, left, right, pool_not(pool, right));
    return pool_apply(pool, clause->form == FORM_AND ? OP_AND : OP_OR, left, right);
}
