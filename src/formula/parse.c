/* Precedence climbing over a table of operators. Each function returns the term that it read, or
 * -1. */
#include <string.h>

#include "lexer.h"

enum level { IFF = 1, IMPLIES, OR, AND, UNTIL, PREFIX, COMPARISON, SUM, PRODUCT, SIGN };

struct spelling {
    const char *text;
    enum connective connective;
    enum level level;
};

static const struct spelling INFIXES[] = {
    {"<->", TERM_IFF, IFF},
    {"->", TERM_IMPLIES, IMPLIES},
    {"or", TERM_OR, OR},
    {"|", TERM_OR, OR},
    {"||", TERM_OR, OR},
    {"and", TERM_AND, AND},
    {"&", TERM_AND, AND},
    {"&&", TERM_AND, AND},
    {"U", TERM_UNTIL, UNTIL},
    {"R", TERM_RELEASE, UNTIL},
    {"<", TERM_LESS, COMPARISON},
    {"<=", TERM_AT_MOST, COMPARISON},
    {"==", TERM_EQUAL, COMPARISON},
    {"=", TERM_EQUAL, COMPARISON},
    {"!=", TERM_UNEQUAL, COMPARISON},
    {">=", TERM_AT_LEAST, COMPARISON},
    {">", TERM_GREATER, COMPARISON},
    {"+", TERM_ADD, SUM},
    {"-", TERM_SUBTRACT, SUM},
    {"*", TERM_MULTIPLY, PRODUCT},
    {"/", TERM_DIVIDE, PRODUCT},
    {0},
};

static const struct spelling PREFIXES[] = {
    {"not", TERM_NOT, PREFIX},
    {"!", TERM_NOT, PREFIX},
    {"X", TERM_NEXT, PREFIX},
    {"F", TERM_EVENTUALLY, PREFIX},
    {"G", TERM_ALWAYS, PREFIX},
    {"-", TERM_NEGATE, SIGN},
    {0},
};

static const struct spelling FUNCTIONS[] = {{"min", TERM_MIN, SIGN}, {"max", TERM_MAX, SIGN}, {0}};

struct parser {
    const struct place *place;
    const struct grammar *grammar;
    struct error *error;
    const struct token *next;
    int origin, depth;
    struct formula *formula;
};

static int parse(struct parser *parser, enum level level);

static bool is_arithmetic(enum connective connective)
{
    return connective >= TERM_NEGATE && connective < TERM_NEXT;
}

static bool takes_numbers(enum connective connective)
{
    return connective >= TERM_LESS && connective < TERM_NEXT;
}

/* Temporal operators are capitals, so that small letters are free for names. */
static const struct spelling *spelt(const struct parser *parser, const struct token *token,
                                    const struct spelling *table)
{
    for (; table->text; table++) {
        const bool temporal = table->connective >= TERM_NEXT;
        if (token_is(token, table->text) &&
            (temporal ? parser->grammar->temporal && text_equal(token->text, table->text)
                      : parser->grammar->arithmetic || !takes_numbers(table->connective)))
            return table;
    }
    return NULL;
}

static int expected(const struct parser *parser, const char *what)
{
    const struct token *token = parser->next;
    if (token->symbol && !*token->text)
        error_at(parser->error, parser->place, token->offset, "expected %s before the end", what);
    else
        error_at(parser->error, parser->place, token->offset, "expected %s, not '%s'", what,
                 token->text);
    return -1;
}

static bool accept(struct parser *parser, const char *sign)
{
    const bool found = token_is(parser->next, sign);
    parser->next += found;
    return found;
}

/* Where a truth value is needed, a numeral may still be a name. */
static bool require_truth(const struct parser *parser, int index)
{
    struct term *term = &parser->formula->terms.items[index];
    if (term->connective == TERM_NUMBER && term->name >= 0)
        term->connective = TERM_NAME;
    return (term->connective != TERM_NUMBER && !is_arithmetic(term->connective)) ||
           error_at(
               parser->error, parser->place, parser->origin + term->offset,
               "this is a number where true or false is needed; compare it, as in `a + b <= 1`");
}

static int add(struct parser *parser, struct term term, const struct token *token)
{
    const bool logical = !takes_numbers(term.connective);
    if (logical && ((term.left >= 0 && !require_truth(parser, term.left)) ||
                    (term.right >= 0 && !require_truth(parser, term.right))))
        return -1;
    term.offset = token->offset - parser->origin;
    LIST_PUSH(parser->formula->terms, term);
    return formula_root(parser->formula);
}

static int parse_word(struct parser *parser)
{
    const struct grammar *grammar = parser->grammar;
    const struct token *token = parser->next++;
    struct term term = {TERM_NAME, -1, -1,
                        grammar->vocabulary ? names_find(grammar->vocabulary, token->text) : -1};
    if (token_is(token, "true") || token_is(token, "false")) {
        term.connective = TERM_TRUTH;
        term.value = token_is(token, "true");
    } else if (grammar->temporal && term.name < 0 && token_is(token, "goal")) {
        term.connective = TERM_GOAL;
    } else if (grammar->arithmetic && !token->quoted && text_to_number(token->text, &term.value)) {
        term.connective = TERM_NUMBER;
    } else {
        term.name = grammar->vocabulary ? names_require(grammar->vocabulary, token->text,
                                                        grammar->noun, parser->error)
                                        : names_intern(grammar->open_vocabulary, token->text);
    }
    if (term.connective != TERM_NAME || term.name >= 0)
        return add(parser, term, token);
    error_locate(parser->error, parser->place, token->offset);
    return -1;
}

static int parse_call(struct parser *parser, enum connective connective)
{
    const struct token *token = parser->next;
    parser->next += 2;
    int left = parse(parser, IFF);
    while (left >= 0 && accept(parser, ",")) {
        const int right = parse(parser, IFF);
        left = right < 0 ? -1 : add(parser, (struct term){connective, left, right}, token);
    }
    return left < 0 || accept(parser, ")") ? left : expected(parser, "',' or ')'");
}

static bool begins_operand(const struct parser *parser, const struct token *token)
{
    return token_is(token, "(") || spelt(parser, token, PREFIXES) ||
           (!token->symbol && !spelt(parser, token, INFIXES));
}

static bool is_known(const struct parser *parser, const struct token *token)
{
    return parser->grammar->vocabulary && names_find(parser->grammar->vocabulary, token->text) >= 0;
}

/* A letter such as G is a name if the game has it and no operand follows. */
static int parse_operand(struct parser *parser)
{
    const struct token *token = parser->next;
    const struct spelling *prefix = spelt(parser, token, PREFIXES);
    if (prefix && (!is_known(parser, token) || begins_operand(parser, token + 1))) {
        parser->next++;
        const int operand = parse(parser, prefix->level);
        return operand < 0 ? -1
                           : add(parser, (struct term){prefix->connective, operand, -1}, token);
    }
    const struct spelling *function = spelt(parser, token, FUNCTIONS);
    if (function && token_is(token + 1, "("))
        return parse_call(parser, function->connective);
    if (accept(parser, "(")) {
        const int inner = parse(parser, IFF);
        return inner < 0 || accept(parser, ")") ? inner : expected(parser, "an operator or ')'");
    }
    if (token->symbol || (spelt(parser, token, INFIXES) && !is_known(parser, token)))
        return expected(parser, parser->grammar->numeric ? "a name or a number" : "a name");
    return parse_word(parser);
}

static int parse(struct parser *parser, enum level level)
{
    if (parser->depth++ > FORMULA_MAX_DEPTH) {
        error_at(parser->error, parser->place, parser->next->offset,
                 "a formula may nest at most %d deep", FORMULA_MAX_DEPTH);
        return -1;
    }
    int left = parse_operand(parser);
    for (const struct spelling *infix = NULL;
         left >= 0 && (infix = spelt(parser, parser->next, INFIXES)) && infix->level >= level;) {
        const struct token *token = parser->next++;
        const bool groups_right = infix->level == IMPLIES || infix->level == UNTIL;
        const int right = parse(parser, infix->level + !groups_right);
        const struct spelling *following = spelt(parser, parser->next, INFIXES);
        if (right >= 0 && infix->level == COMPARISON && following && following->level == COMPARISON)
            return expected(parser, "`and` between two comparisons");
        left = right < 0 ? -1 : add(parser, (struct term){infix->connective, left, right}, token);
    }
    parser->depth--;
    return left;
}

static bool parse_whole(struct parser *parser)
{
    const int root = parse(parser, IFF);
    if (root < 0)
        return false;
    if (!parser->next->symbol || *parser->next->text)
        return expected(parser, "an operator") >= 0;
    return parser->grammar->numeric || require_truth(parser, root);
}

struct formula *formula_read(const struct place *place, int offset, int end,
                             const struct grammar *grammar, struct error *error)
{
    token_list tokens = {0};
    struct formula *formula = memory_new(1, sizeof(*formula));
    formula->text = text_slice(place->text + offset, end - offset);
    const bool valid =
        formula_scan(&tokens, place, offset, end, grammar, error) &&
        parse_whole(&(struct parser){place, grammar, error, tokens.items, offset, 0, formula});
    tokens_free(&tokens);
    if (valid)
        return formula;
    formula_free(formula);
    return NULL;
}

struct formula *formula_parse(const char *text, const struct grammar *grammar, struct error *error)
{
    return formula_read(&(struct place){.text = text}, 0, (int)strlen(text), grammar, error);
}

void formula_free(struct formula *formula)
{
    if (!formula)
        return;
    free(formula->text);
    free(formula->terms.items);
    free(formula);
}

void formula_list_clear(formula_list *list)
{
    for (int i = 0; i < list->count; i++)
        formula_free(list->items[i]);
    free(list->items);
    *list = (formula_list){0};
}
