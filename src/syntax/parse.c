/* Precedence climbing over a table of operators. Each function returns the term that it read, or
 * -1. */
#include <string.h>

#include "entente/base/spelling.h"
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
    struct term term = {.connective = TERM_NAME,
                        .left = -1,
                        .right = -1,
                        .name = grammar->vocabulary ? names_find(grammar->vocabulary, token->text)
                                                    : -1};
    if (token_is(token, "true") || token_is(token, "false")) {
        term.connective = TERM_TRUTH;
        term.value = token_is(token, "true");
    } else if (grammar->temporal && token_is(token, "goal") &&
               (term.name < 0 || text_equal(token->text, "goal"))) {
        term.connective = TERM_GOAL;
    } else if (grammar->arithmetic && !token->quoted && text_to_number(token->text, &term.value)) {
        term.connective = TERM_NUMBER;
    } else {
        term.name = grammar->vocabulary
                        ? spelling_require(grammar->vocabulary, token, parser->place, grammar->noun,
                                           parser->error)
                        : names_intern(grammar->open_vocabulary, token->text);
    }
    return term.connective == TERM_NAME && term.name < 0 ? -1 : add(parser, term, token);
}

static int parse_call(struct parser *parser, enum connective connective)
{
    const struct token *token = parser->next;
    parser->next += 2;
    int left = parse(parser, IFF);
    while (left >= 0 && accept(parser, ",")) {
        const int right = parse(parser, IFF);
        left =
            right < 0
                ? -1
                : add(parser, (struct term){.connective = connective, .left = left, .right = right},
                      token);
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
        return operand < 0
                   ? -1
                   : add(parser,
                         (struct term){
                             .connective = prefix->connective, .left = operand, .right = -1},
                         token);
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
        left =
            right < 0
                ? -1
                : add(parser,
                      (struct term){.connective = infix->connective, .left = left, .right = right},
                      token);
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
        return expected(parser,
                        parser->grammar->vocabulary
                            ? "an operator"
                            : "an operator, or quotes around a name with blanks or brackets") >= 0;
    return parser->grammar->numeric || require_truth(parser, root);
}

static bool is_operator(const struct parser *parser, const struct token *token)
{
    return spelt(parser, token, INFIXES) || spelt(parser, token, PREFIXES) ||
           spelt(parser, token, FUNCTIONS) || (parser->grammar->arithmetic && token_is(token, ","));
}

static bool is_atom(const struct parser *parser, const struct token *token)
{
    double number = 0;
    if (token->symbol || is_operator(parser, token))
        return false;
    return is_known(parser, token) || token_is(token, "true") || token_is(token, "false") ||
           (parser->grammar->temporal && token_is(token, "goal")) ||
           (parser->grammar->arithmetic && text_to_number(token->text, &number));
}

/* Tokens may be part of a formula if each has a meaning and no operand follows another. */
static bool reads_apart(const struct token *first, const struct token *last, const void *context)
{
    const struct parser *parser = context;
    bool after_operand = false;
    for (const struct token *token = first; token <= last; token++) {
        const bool opens = is_atom(parser, token) || token_is(token, "(");
        const bool closes = is_atom(parser, token) || token_is(token, ")");
        if (opens ? after_operand : !closes && !is_operator(parser, token))
            return false;
        after_operand = closes;
    }
    return true;
}

/* A numeral that was read as a number but is a name too, unless the writer quotes such names. */
static const char *doubtful_numeral(const struct parser *parser, const token_list *tokens)
{
    double number = 0;
    for (int i = 0; i < tokens->count; i++)
        if (tokens->items[i].quoted && text_to_number(tokens->items[i].text, &number))
            return NULL;
    for (int i = 0; i < parser->formula->terms.count; i++) {
        const struct term *term = &parser->formula->terms.items[i];
        if (term->connective == TERM_NUMBER && term->name >= 0)
            return names_at(parser->grammar->vocabulary, term->name);
    }
    return NULL;
}

static bool parse_tokens(struct parser *parser, token_list *tokens)
{
    const struct grammar *grammar = parser->grammar;
    const struct spelling_rules rules = {
        .names = grammar->vocabulary, .reads_apart = reads_apart, .context = parser};
    const char *split = rules.names ? spelling_join(tokens, parser->place->text, &rules) : NULL;
    for (int i = 0; i < tokens->count; i++)
        if (formula_is_stray(&tokens->items[i]))
            return error_at(parser->error, parser->place, tokens->items[i].offset,
                            "unexpected '%s'; a name with that in it needs quotes",
                            tokens->items[i].text);

    parser->next = tokens->items;
    const bool valid = parse_whole(parser);
    const char *doubtful = split ? split : doubtful_numeral(parser, tokens);
    if (doubtful)
        parser->formula->warning =
            spelling_warning(doubtful, split ? "a formula" : "a number", grammar->noun);
    if (!valid && split && parser->error) {
        char *message = text_format("%s; %s", parser->error->message, parser->formula->warning);
        free(parser->error->message);
        parser->error->message = message;
    }
    return valid;
}

struct formula *formula_read(const struct place *place, int offset, int end,
                             const struct grammar *grammar, struct error *error)
{
    token_list tokens = {0};
    struct formula *formula = memory_new(1, sizeof(*formula));
    formula->text = text_slice(place->text + offset, end - offset);
    struct parser parser = {
        .place = place, .grammar = grammar, .error = error, .origin = offset, .formula = formula};
    const bool valid =
        formula_scan(&tokens, place, offset, end, grammar, error) && parse_tokens(&parser, &tokens);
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
    free(formula->warning);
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
