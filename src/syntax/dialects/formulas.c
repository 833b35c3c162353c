/* The dialect of costs, requirements, guards and other formulas over a list of names.
 *
 * A name may hold blanks and signs and still be typed without quotes. So before parsing, each run
 * of words that spells a name, and makes no sense otherwise, is joined into one word. */
#include "formulas.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "entente/base/spelling.h"
#include "entente/syntax/dialects.h"
#include "operators.h"

static const char LETTERS[] = ".'@$%";

static const struct notation TENSES[] = {
    {"X", NODE_TEMPORAL, PRECEDENCE_NOT, PREFIX},
    {"F", NODE_TEMPORAL, PRECEDENCE_NOT, PREFIX},
    {"G", NODE_TEMPORAL, PRECEDENCE_NOT, PREFIX},
    {0},
};

static const struct grammar *grammar_of(const struct parser *self)
{
    return self->context;
}

static int number_of_name(const struct parser *self, const struct word *word)
{
    const struct names *vocabulary = grammar_of(self)->vocabulary;
    return vocabulary ? names_find(vocabulary, word->text) : -1;
}

static bool is_sign(const struct word *word)
{
    return word->kind == WORD_SIGN || word->kind == WORD_END;
}

static bool is_function(const struct parser *self, const struct word *word)
{
    return grammar_of(self)->arithmetic && (word_is(word, "min") || word_is(word, "max"));
}

/* What a word is as an operand. NODE_FACT is for any name, known or not. */
static enum node_kind kind_of_word(const struct parser *self, const struct word *word)
{
    double number = 0;
    if (word_is(word, "true") || word_is(word, "false"))
        return NODE_TRUTH;
    if (grammar_of(self)->temporal && word_is(word, "goal") &&
        (number_of_name(self, word) < 0 || word_is_exactly(word, "goal")))
        return NODE_GOAL;
    if (grammar_of(self)->arithmetic && word->kind != WORD_QUOTED &&
        text_to_number(word->text, &number))
        return NODE_DECIMAL;
    return NODE_FACT;
}

static struct node *parse_word(struct parser *self)
{
    const struct grammar *grammar = grammar_of(self);
    const struct word *word = self->words->next++;
    struct node *node = node_new(self, kind_of_word(self, word), word);
    node->value = number_of_name(self, word);
    if (node->kind != NODE_FACT || node->value >= 0)
        return node;
    if (!grammar->vocabulary) {
        node->value = names_intern(grammar->open_vocabulary, word->text);
        return node;
    }
    if (grammar->temporal && probability_end(word)) {
        words_fail(self->words, word, "%s", MISPLACED_PROBABILITY);
        return NULL;
    }
    const struct token token = {.text = text_copy(word->text),
                                .offset = word->offset,
                                .end = word->end,
                                .quoted = word->kind == WORD_QUOTED};
    spelling_require(grammar->vocabulary, &token, &self->words->origin, grammar->noun,
                     self->words->error);
    free(token.text);
    return NULL;
}

static struct node *parse_function(struct parser *self)
{
    struct node *call = node_new(self, NODE_REDUCE, self->words->next);
    call->value = word_is(call->first, "min") ? FOLD_MIN : FOLD_MAX;
    self->words->next += 2;
    if (!parse_list(self, call, parse_term))
        return NULL;
    if (!word_is(self->words->next, ")"))
        return parser_expected(self, "',' or ')'");
    return parse_closing(self, call, ")");
}

static struct node *parse_operand(struct parser *self)
{
    const struct word *word = self->words->next;
    if (is_function(self, word) && word_is(word + 1, "("))
        return parse_function(self);
    if (word_is(word, "("))
        return parse_parenthesised(self);
    if (is_sign(word) || (parser_infix(self, word) && number_of_name(self, word) < 0))
        return parser_expected(self, grammar_of(self)->numeric ? "a name or a number" : "a name");
    return parse_word(self);
}

/* A letter such as G is a name if the game has it and no operand follows. */
static bool spells_name(const struct parser *self)
{
    const struct word *after = self->words->next + 1;
    const bool operand_follows = word_is(after, "(") || parser_prefix(self, after) ||
                                 (!is_sign(after) && !parser_infix(self, after));
    return !operand_follows && number_of_name(self, self->words->next) >= 0;
}

/* Words may be part of a formula if each has a meaning and no operand follows another. */
static bool reads_apart(const struct parser *self, const struct word *first,
                        const struct word *last)
{
    bool after_operand = false;
    for (const struct word *word = first; word <= last; word++) {
        const bool is_operator = parser_infix(self, word) || parser_prefix(self, word) ||
                                 is_function(self, word) ||
                                 (grammar_of(self)->arithmetic && word_is(word, ","));
        const bool is_atom =
            !is_sign(word) && !is_operator &&
            (number_of_name(self, word) >= 0 || kind_of_word(self, word) != NODE_FACT);
        const bool opens = is_atom || word_is(word, "(");
        const bool closes = is_atom || word_is(word, ")");
        if (opens ? after_operand : !closes && !is_operator)
            return false;
        after_operand = closes;
    }
    return true;
}

/* Returns the first name whose words were left apart, or NULL. */
static const char *join_names(const struct parser *self, const struct names *names)
{
    struct words *words = self->words;
    const char *passed_over = NULL;
    int kept = 0;
    for (int i = 0; i < words->all.count; i++) {
        const struct word *first = &words->all.items[i];
        struct word word = *first;
        int name = -1;
        const struct word *last = words_spell(words, first, names, names->longest, &name);
        if (last && !reads_apart(self, first, last)) {
            word.kind = WORD_QUOTED;
            word.text = names_at(names, name);
            word.end = last->end;
            i += (int)(last - first);
        } else if (last && last != first && !passed_over) {
            passed_over = names_at(names, name);
        }
        words->all.items[kept++] = word;
    }
    words->all.count = kept;
    return passed_over;
}

struct node *parse_formula(struct parser *self, int offset, int end, const struct grammar *grammar,
                           const char **passed_over)
{
    struct words *words = self->words;
    const struct lexis lexis = {.comment = "#",
                                .letters = LETTERS,
                                .has_decimals = grammar->arithmetic,
                                .has_hyphens = !grammar->arithmetic,
                                .hyphenated = grammar->vocabulary};
    if (!words_scan(words, offset, end, &lexis))
        return NULL;

    /* What is missing at the end is missing just before whatever follows on the line. */
    for (int i = words->all.count - 1; i >= 0 && words->all.items[i].kind == WORD_END; i--)
        words->all.items[i].offset = words->all.items[i].end = end;

    struct grammar context = *grammar;
    const struct dialect dialect = {
        .tables = {CONNECTIVES, BAR, NEGATION, grammar->temporal ? TENSES : NULL,
                   grammar->temporal ? UNTIL : NULL, grammar->arithmetic ? COMPARISONS : NULL,
                   grammar->arithmetic ? ARITHMETIC : NULL},
        .operand = parse_operand,
        .spells_name = spells_name};
    self->dialect = &dialect;
    self->context = &context;
    *passed_over = grammar->vocabulary ? join_names(self, grammar->vocabulary) : NULL;

    const struct word *stray = words->next;
    while (stray->kind != WORD_END &&
           (stray->kind != WORD_SIGN || strchr("<>=!&|(),+-*/", *stray->text)))
        stray++;
    struct node *root = NULL;
    if (stray->kind == WORD_END) {
        root = parse_term(self);
    } else {
        words_fail(words, stray, "unexpected '%s'; a name with that in it needs quotes",
                   stray->text);
        *passed_over = NULL;
    }
    self->dialect = NULL;
    self->context = NULL;
    if (!root || words->next->kind == WORD_END)
        return root;
    return parser_expected(
        self, grammar->vocabulary ? "an operator"
                                  : "an operator, or quotes around a name with blanks or brackets");
}

void formula_write_name(FILE *out, const char *name)
{
    static const char *const keywords[] = {"not",   "and", "or",  "true",
                                           "false", "min", "max", "goal"};
    bool plain = words_is_one(name, &(struct lexis){.letters = LETTERS}) &&
                 !isdigit((unsigned char)*name) && *name != '.' &&
                 !(isupper((unsigned char)*name) && !name[1]);
    for (int i = 0; i < COUNT_OF(keywords); i++)
        plain &= strcasecmp(name, keywords[i]) != 0;
    (plain ? text_write_name : text_write_quoted)(out, name);
}
