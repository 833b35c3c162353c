/* Quantifiers over objects in sentences. One whose body speaks of a single state is left to the
 * lexicon. Any other is spelt out, by reading its body once for each value. */
#include "clauses.h"

enum { MOST_CLAUSES = 100000 };

int clause_by_lexicon(const struct parser *parser, bool whole)
{
    struct clause atom = {.form = FORM_ATOM, .left = -1, .right = -1};
    return parser->model->lexicon->ops->read(parser->model, parser->words, whole, &atom)
               ? clause_push(parser, atom)
               : -1;
}

static bool is_quantifier(const struct word *word)
{
    return word_is(word, "exists") || word_is(word, "forall");
}

/* Strategies have bare names, and then a dot. */
static bool introduces_strategies(const struct word *word)
{
    if (!is_quantifier(word))
        return false;
    while (word_is_name(word + 1) && word_is(word + 2, ","))
        word += 2;
    return word_is_name(word + 1) && word_is(word + 2, ".");
}

bool quantifies_objects(const struct parser *parser)
{
    const struct word *word = parser->words->next;
    return parser->model->lexicon && is_quantifier(word) && !introduces_strategies(word);
}

static bool is_modal(const struct word *word)
{
    return word_modality(word) >= 0 || word_is_temporal(word) || word_is_exactly(word, "U") ||
           word_is_exactly(word, "R") || word_is(word, "[") || introduces_strategies(word) ||
           (word_is(word, "<") && (word_is(word + 1, "<") || word_is(word + 1, "<>")));
}

/* A quantifier reaches to the end, or to the parenthesis that closes one before it. */
static bool speaks_of_one_state(const struct word *word)
{
    for (int open = 0; word->kind != WORD_END && open >= 0; word++) {
        if (is_modal(word))
            return false;
        open += word_is(word, "(") - word_is(word, ")");
    }
    return true;
}

struct expansion {
    struct parser *parser;
    int (*body)(struct parser *parser);
    enum form form;
};

static int expand(const struct expansion *self);

/* The values from one place to before another, as a balanced tree. */
static int expand_range(const struct expansion *self, const struct word *first, int from, int end)
{
    struct parser *parser = self->parser;
    if (end - from > 1) {
        const int left = expand_range(self, first, from, (from + end) / 2);
        const int right = left < 0 ? -1 : expand_range(self, first, (from + end) / 2, end);
        return clause_apply(parser, self->form, left, right);
    }
    parser->words->next = first;
    if (parser->sentence->clauses.count > MOST_CLAUSES) {
        error_set(parser->words->error, "spelt out for each object, this has more than %d parts",
                  MOST_CLAUSES);
        words_refuse(parser->words, first);
        return -1;
    }
    parser->model->lexicon->ops->choose(parser->model->lexicon, from);
    if (words_accept(parser->words, ","))
        return expand(self);
    return words_accept(parser->words, ":") || words_expect(parser->words, ".") ? self->body(parser)
                                                                                : -1;
}

static int expand(const struct expansion *self)
{
    struct model *model = self->parser->model;
    struct words *words = self->parser->words;
    const int count = words_descend(words) ? model->lexicon->ops->bind(model, words) : -1;
    if (count < 0)
        return -1;
    const int clause = expand_range(self, words->next, 0, count);
    model->lexicon->ops->unbind(model->lexicon);
    words->depth--;
    return clause;
}

int clause_over_objects(struct parser *parser, int (*body)(struct parser *parser))
{
    if (speaks_of_one_state(parser->words->next))
        return clause_by_lexicon(parser, true);
    return expand(&(struct expansion){
        parser, body, word_is(parser->words->next++, "exists") ? FORM_OR : FORM_AND});
}
