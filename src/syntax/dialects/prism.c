/* The dialect of the PRISM language's expressions, with PRISM's precedences. It looks up no names,
 * since a file may declare them in any order. */
#include <ctype.h>
#include <string.h>

#include "entente/syntax/dialects.h"
#include "operators.h"

static const char *const SIGNS[] = {"<=>", "=>", "<<", ">>", NULL};

const struct lexis PRISM_LEXIS = {.comment = "//", .signs = SIGNS, .has_decimals = true};

/* Unlike in other dialects, `<=>` binds tighter than `=>`, and `<` tighter than `=`. */
static const struct notation OWN[] = {
    {"&", NODE_AND, PRECEDENCE_AND, INFIX_FLAT},
    {"=", NODE_EQUAL, PRECEDENCE_COMPARISON, INFIX_LEFT},
    {"!=", NODE_UNEQUAL, PRECEDENCE_COMPARISON, INFIX_LEFT},
    {"<", NODE_LESS, PRECEDENCE_ORDER, INFIX_LEFT},
    {"<=", NODE_AT_MOST, PRECEDENCE_ORDER, INFIX_LEFT},
    {">", NODE_GREATER, PRECEDENCE_ORDER, INFIX_LEFT},
    {">=", NODE_AT_LEAST, PRECEDENCE_ORDER, INFIX_LEFT},
    {"!", NODE_NOT, PRECEDENCE_NOT, PREFIX},
    {"=>", NODE_IMPLIES, PRECEDENCE_IMPLIES, INFIX_RIGHT},
    {"<=>", NODE_IFF, PRECEDENCE_TIGHT_IFF, INFIX_LEFT},
    {"?", NODE_IF, PRECEDENCE_LOOSEST, INFIX_RIGHT},
    {"^", NODE_POWER, PRECEDENCE_POWER, INFIX_RIGHT},
    {0},
};

static bool is_among(const struct word *word, const char *const *texts, int count)
{
    for (int i = 0; i < count; i++)
        if (*word->text == *texts[i] && word_is_exactly(word, texts[i]))
            return true;
    return false;
}

bool prism_is_keyword(const struct word *word)
{
    static const char *const keywords[] = {
        "bool",       "const",     "double", "endinit", "endmodule", "endplayer",
        "endrewards", "endsystem", "false",  "formula", "global",    "init",
        "int",        "label",     "module", "player",  "rewards",   "true"};
    return is_among(word, keywords, COUNT_OF(keywords));
}

bool prism_is_operator(const struct word *word)
{
    static const char *const operators[] = {"P",       "Pmin",    "Pmax",    "Pminmin", "Pminmax",
                                            "Pmaxmin", "Pmaxmax", "R",       "Rmin",    "Rmax",
                                            "Rminmin", "Rminmax", "Rmaxmin", "Rmaxmax", "S",
                                            "E",       "A",       "<<",      "filter"};
    return is_among(word, operators, COUNT_OF(operators)) ||
           (word_is(word, "[") && word_is(word + 1, "[")) ||
           (word_is_exactly(word, "multi") && word_is(word + 1, "("));
}

static bool is_sign_of(const struct word *word, const char *signs)
{
    return word->kind == WORD_SIGN && strchr(signs, *word->text);
}

const struct word *prism_closing(const struct word *opening)
{
    const struct word *word = opening;
    for (int open = 0; word->kind != WORD_END; word++) {
        open += is_sign_of(word, "([{") - is_sign_of(word, ")]}");
        if (open <= 0)
            break;
    }
    return word;
}

/* The lexer leaves the point of `.5` apart, and takes 1.5 for a name. */
static struct node *parse_number(struct parser *self)
{
    struct words *words = self->words;
    const struct word *first = words->next;
    const struct word *last = first + word_is(first, ".");
    const char *text = words->origin.text + first->offset;
    char *end = NULL;
    strtod(text, &end);
    if (end < words->origin.text + last->end || last->text[strspn(last->text, "0123456789.eE+-")]) {
        words_fail(words, first, "'%.*s' is not a number", last->end - first->offset, text);
        return NULL;
    }
    words->next = last + 1;
    return node_new(self, first->kind == WORD_NUMBER ? NODE_NUMBER : NODE_DECIMAL, first);
}

/* The old spelling of `f(x)` is `func(f, x)`. */
static struct node *parse_function(struct parser *self)
{
    struct words *words = self->words;
    struct node *node = node_new(self, NODE_REDUCE, words->next);
    words->next += 2;
    if (text_equal(node->name, "func")) {
        if (words->next->kind != WORD_NAME)
            return parser_expected(self, "the name of a function");
        node->name = words->next++->text;
        if (!words_expect(words, ","))
            return NULL;
    }
    return parse_closing(self, parse_list(self, node, parse_term), ")");
}

static struct node *parse_operand(struct parser *self)
{
    struct words *words = self->words;
    const struct word *word = words->next;
    if (word_is(word, "("))
        return parse_parenthesised(self);
    if (word->kind == WORD_QUOTED)
        return node_new(self, NODE_FACT, words->next++);
    if (isdigit((unsigned char)*word->text) || (word_is(word, ".") && word[1].offset == word->end &&
                                                isdigit((unsigned char)*word[1].text)))
        return parse_number(self);
    if (word_is_exactly(word, "true") || word_is_exactly(word, "false")) {
        struct node *node = node_new(self, NODE_TRUTH, words->next++);
        node->value = *word->text == 't';
        return node;
    }
    const bool in_file = self->dialect != &PRISM_AT_THE_PROMPT;
    if (word->kind != WORD_NAME || (in_file && prism_is_keyword(word)))
        return parser_expected(self, "an expression");
    if (word_is(word + 1, "("))
        return parse_function(self);
    return node_new(self, NODE_NAME, words->next++);
}

/* Moves past the brackets that open next. */
static bool skip_brackets(struct words *words)
{
    const struct word *closing = prism_closing(words->next);
    if (closing->kind == WORD_END)
        return words_fail(words, words->next, "this bracket is never closed");
    words->next = closing + 1;
    return true;
}

/* Moves on to a sign of the same property, over whatever is in brackets. */
static bool skip_to(struct words *words, const char *sign)
{
    while (!word_is(words->next, sign)) {
        if (words->next->kind == WORD_END || is_sign_of(words->next, ";)]}"))
            return words_expect(words, sign);
        if (!is_sign_of(words->next, "([{"))
            words->next++;
        else if (!skip_brackets(words))
            return false;
    }
    return true;
}

/* It is enough to find where an operator ends, so one that is not known hides no other. */
static bool skip_operator(struct words *words)
{
    const struct word *first = words->next;
    if (word_is(first, "filter") || word_is(first, "multi"))
        return skip_to(words, "(") && skip_brackets(words);
    if (first->kind == WORD_NAME)
        return skip_to(words, "[") && skip_brackets(words);
    if (word_is(first, "<<") ? !skip_to(words, ">>") : !skip_brackets(words))
        return false;
    words_accept(words, ">>");
    const bool is_single = words->next->kind == WORD_NAME && prism_is_operator(words->next) &&
                           !word_is(words->next, "multi");
    return skip_to(words, is_single ? "[" : "(") && skip_brackets(words);
}

static struct node *parse_property_operand(struct parser *self)
{
    const struct word *first = self->words->next;
    if (!prism_is_operator(first))
        return parse_operand(self);
    return skip_operator(self->words) ? node_new(self, NODE_MODAL, first) : NULL;
}

static struct node *parse_right_side(struct parser *self, enum node_kind kind,
                                     enum precedence least)
{
    if (kind != NODE_IF)
        return parse_at(self, least);
    struct node *pair = node_new(self, NODE_TUPLE, self->words->next);
    if (!node_add(self, pair, parse_term(self)) || !words_expect(self->words, ":"))
        return NULL;
    return node_add(self, pair, parse_at(self, least));
}

const struct dialect PRISM_IN_A_MODEL = {.tables = {OWN, BAR, ARITHMETIC},
                                         .operand = parse_operand,
                                         .right_side = parse_right_side,
                                         .is_shallow = true};

const struct dialect PRISM_IN_A_PROPERTY = {.tables = {OWN, BAR, ARITHMETIC},
                                            .operand = parse_property_operand,
                                            .right_side = parse_right_side,
                                            .is_shallow = true};

const struct dialect PRISM_AT_THE_PROMPT = {
    .tables = {OWN, BAR, ARITHMETIC, CONNECTIVES, NEGATION, COMPARISONS},
    .operand = parse_operand,
    .right_side = parse_right_side,
    .is_shallow = true};
