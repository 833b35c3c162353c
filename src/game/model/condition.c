/* Precedence climbing, with types. A number is a fraction, since ISPL's division is exact. */
#include "entente/game/condition.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum { LONGEST_WARNINGS = 600 };

enum sort { SORT_BAD, SORT_TRUTH, SORT_NUMBER, SORT_ENUM, SORT_ACTION, SORT_WORD };

struct value {
    enum sort sort;
    int expression, denominator;
    int owner;               /* the variable of an enumeration, or the agent of an action */
    const struct word *word; /* its first */
    bool is_bare;            /* it is one word, which may also name a value of something else */
    bool is_variable;        /* it is the `owner` itself */
};

enum level { OR = 1, AND, NOT, COMPARISON, BIT_OR, BIT_AND, SUM, PRODUCT, SIGN };

static const struct infix {
    const char *text;
    enum level level;
} INFIXES[] = {{"or", OR},         {"and", AND},       {"=", COMPARISON}, {"==", COMPARISON},
               {"<>", COMPARISON}, {"!=", COMPARISON}, {"<", COMPARISON}, {"<=", COMPARISON},
               {">", COMPARISON},  {">=", COMPARISON}, {"|", BIT_OR},     {"^", BIT_OR},
               {"&", BIT_AND},     {"+", SUM},         {"-", SUM},        {"*", PRODUCT},
               {"/", PRODUCT}};

static const struct value BAD = {.sort = SORT_BAD};

static struct value parse(const struct scope *scope, enum level level);

static struct value refuse(const struct scope *scope, const struct word *word)
{
    words_blame(scope->words, word);
    return BAD;
}

int scope_variable(const struct model *model, int agent, const char *name)
{
    char *whole = text_format("%s.%s", names_at(&model->agent_names, agent), name);
    const int variable = names_find(&model->variable_names, whole);
    free(whole);
    return variable;
}

static const char *short_name(const struct model *model, int variable)
{
    const char *name = names_at(&model->variable_names, variable);
    return strchr(name, '.') ? strchr(name, '.') + 1 : name;
}

static int only_variable(const struct model *model, const char *name)
{
    int found = -1;
    int count = 0;
    for (int i = 0; i < model->variables.count; i++) {
        found = text_equal(short_name(model, i), name) ? i : found;
        count += found == i;
    }
    return count == 1 ? found : -1;
}

void scope_warn(const struct scope *scope, const struct word *word, const char *format, ...)
{
    static const char more[] = "; and more";
    char **warning = scope->warning ? scope->warning : &scope->model->warning;
    if (*warning && strstr(*warning, more))
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    if (!*warning || !strstr(*warning, text)) {
        struct text_builder builder;
        FILE *out = text_begin(&builder);
        const bool is_full = *warning && strlen(*warning) > LONGEST_WARNINGS;
        if (*warning)
            fprintf(out, "%s%s", *warning, is_full ? more : "; ");
        if (!is_full && !scope->warning)
            fprintf(out, "on line %d, ", word->line + 1);
        fputs(is_full ? "" : text, out);
        free(*warning);
        *warning = text_end(&builder);
    }
    free(text);
}

static void warn_if_unseen(const struct scope *scope, int variable, const struct word *word)
{
    struct model *model = scope->model;
    const int_list *seen = &model->agents.items[scope->agent].seen;
    for (int i = 0; i < seen->count; i++)
        if (seen->items[i] == variable)
            return;
    scope_warn(scope, word, "%s reads %s, which it does not observe",
               names_at(&model->agent_names, scope->agent),
               names_at(&model->variable_names, variable));
}

static struct value value_of_variable(const struct scope *scope, int variable,
                                      const struct word *word)
{
    const struct variable *self = &scope->model->variables.items[variable];
    return (struct value){.sort = self->is_truth               ? SORT_TRUTH
                                  : names_count(&self->values) ? SORT_ENUM
                                                               : SORT_NUMBER,
                          .expression = model_variable(scope->model, variable),
                          .denominator = 1,
                          .owner = variable,
                          .word = word,
                          .is_bare = scope->words->next == word + 1,
                          .is_variable = true};
}

static struct value value_of_action(const struct scope *scope, int agent, const struct word *word)
{
    if (scope->may_act)
        return (struct value){.sort = SORT_ACTION, .owner = agent, .word = word};
    error_set(scope->words->error, "only the conditions of Evolution can test an action");
    return refuse(scope, word);
}

static struct value parse_member(const struct scope *scope)
{
    struct words *words = scope->words;
    const struct word *first = words->next;
    const int agent = names_require(&scope->model->agent_names, first->text, "agent", words->error);
    if (agent < 0)
        return refuse(scope, first);
    const struct word *member = first + 2;
    const int variable = scope_variable(scope->model, agent, member->text);
    words->next += 3;
    if (variable >= 0 && scope->agent >= 0)
        warn_if_unseen(scope, variable, first);
    if (variable >= 0)
        return value_of_variable(scope, variable, first);
    if (word_is(member, "Action"))
        return value_of_action(scope, agent, first);
    char *whole = text_format("%s.%s", first->text, member->text);
    names_require(&scope->model->variable_names, whole, "variable", words->error);
    free(whole);
    return refuse(scope, member);
}

static struct value parse_name(const struct scope *scope)
{
    const struct word *word = scope->words->next;
    if (word_is(word + 1, ".") && word_is_name(word + 2))
        return parse_member(scope);
    scope->words->next++;
    const int variable = scope->agent >= 0  ? scope_variable(scope->model, scope->agent, word->text)
                         : scope->at_prompt ? only_variable(scope->model, word->text)
                                            : -1;
    if (variable >= 0)
        return value_of_variable(scope, variable, word);
    if (word_is(word, "true") || word_is(word, "false"))
        return (struct value){.sort = SORT_TRUTH,
                              .expression = word_is(word, "true"),
                              .denominator = 1,
                              .word = word,
                              .is_bare = true};
    if (word_is_exactly(word, "Action") ||
        (word_is(word, "Action") && scope->may_act && word_is(word + 1, "=") &&
         scope_variable(scope->model, scope->agent, word[2].text) < 0))
        return value_of_action(scope, scope->agent, word);
    return (struct value){.sort = SORT_WORD, .word = word, .is_bare = true};
}

static bool refuse_sort(const struct scope *scope, const struct value *value, const char *wanted)
{
    return error_set(scope->words->error, "%s is needed here", wanted) ||
           words_blame(scope->words, value->word);
}

static bool require(const struct scope *scope, const struct value *value, enum sort sort)
{
    struct near_miss miss = {.word = value->word ? value->word->text : ""};
    if (value->sort == sort || value->sort == SORT_BAD)
        return value->sort == sort;
    int namesake = -1;
    for (int i = 0; value->sort == SORT_WORD && i < scope->model->variables.count; i++) {
        near_miss_consider(&miss, short_name(scope->model, i));
        namesake = text_equal(miss.word, short_name(scope->model, i)) ? i : namesake;
    }
    if (value->sort != SORT_WORD)
        return refuse_sort(scope, value,
                           sort == SORT_TRUTH    ? "a condition"
                           : sort == SORT_NUMBER ? "a number"
                                                 : "one of its named values");
    if (namesake >= 0) {
        error_set(scope->words->error, "say whose '%s' is meant, as in %s", miss.word,
                  names_at(&scope->model->variable_names, namesake));
    } else {
        error_set(scope->words->error, "unknown variable '%s'", miss.word);
        error_suggest(scope->words->error, &miss);
    }
    return words_blame(scope->words, value->word);
}

static struct value parse_prefixed(const struct scope *scope)
{
    struct pool *pool = &scope->model->pool;
    const struct word *word = scope->words->next++;
    const bool negates = word_is(word, "-");
    const struct value operand = parse(scope, negates || word_is(word, "~") ? SIGN : NOT);
    if (!require(scope, &operand, negates ? SORT_NUMBER : SORT_TRUTH))
        return BAD;
    return (struct value){.sort = operand.sort,
                          .expression = negates
                                            ? pool_apply(pool, OP_SUBTRACT, 0, operand.expression)
                                            : pool_not(pool, operand.expression),
                          .denominator = operand.denominator,
                          .word = word};
}

static struct value parse_operand(const struct scope *scope)
{
    struct words *words = scope->words;
    const struct word *word = words->next;
    if (word_is(word, "!") || word_is(word, "~") || word_is(word, "-"))
        return parse_prefixed(scope);
    if (words_accept(words, "(")) {
        const struct value inner = parse(scope, OR);
        return inner.sort == SORT_BAD || words_expect(words, ")") ? inner : BAD;
    }
    if (word_is_name(word))
        return parse_name(scope);
    if (word->kind != WORD_NUMBER) {
        words_expected(words, "a variable or a value");
        return BAD;
    }
    words->next++;
    if (strtod(word->text, NULL) <= 1e15)
        return (struct value){.sort = SORT_NUMBER,
                              .expression =
                                  pool_constant(&scope->model->pool, strtoll(word->text, NULL, 10)),
                              .denominator = 1,
                              .word = word};
    error_set(words->error, "a number may be at most 10^15");
    words->is_refusal = true;
    return refuse(scope, word);
}

/* Whether an enumeration or an action has the value that a word names. */
static int test_name(const struct scope *scope, const struct value *value, const struct word *word)
{
    struct model *model = scope->model;
    const bool is_action = value->sort == SORT_ACTION;
    const int number =
        names_require(is_action ? &model->agents.items[value->owner].actions
                                : &model->variables.items[value->owner].values,
                      word->text, is_action ? "action" : "value", scope->words->error);
    if (number < 0) {
        words_blame(scope->words, word);
        return -1;
    }
    return is_action ? model_does(model, value->owner, number)
                     : pool_equals(&model->pool, value->expression, number);
}

/* An enumeration in the numbers of another, where a value that the other lacks is -1. */
static int translate(struct model *model, const struct value *value, int variable)
{
    const struct names *own = &model->variables.items[value->owner].values;
    const struct names *other = &model->variables.items[variable].values;
    struct pool *pool = &model->pool;
    int_list terms = {0};
    for (int i = 0; i < names_count(own); i++)
        LIST_PUSH(terms, pool_apply(pool, OP_MULTIPLY, pool_equals(pool, value->expression, i),
                                    pool_constant(pool, names_find(other, names_at(own, i)) - i)));
    LIST_PUSH(terms, value->expression);
    const int translated = pool_join(pool, OP_ADD, terms.items, terms.count);
    free(terms.items);
    return translated;
}

/* A bare word that is both a variable and a value is the value: the variable has a longer name. */
static bool names_value(const struct scope *scope, const struct value *value,
                        const struct value *other)
{
    if (other->sort == SORT_ACTION || (other->sort == SORT_ENUM && value->sort != SORT_ENUM))
        return value->is_bare;
    return other->sort == SORT_ENUM && value->is_bare &&
           names_find(&scope->model->variables.items[other->owner].values, value->word->text) >= 0;
}

/* Both sides are multiplied by both denominators, and for an order by their signs too. A comparison
 * with a division by zero is false. */
static int compare_numbers(struct pool *pool, const struct value *left, const struct value *right,
                           const char *sign)
{
    const int scale = pool_apply(pool, OP_MULTIPLY, left->denominator, right->denominator);
    const int first = pool_apply(pool, OP_MULTIPLY, left->expression, right->denominator);
    const int second = pool_apply(pool, OP_MULTIPLY, right->expression, left->denominator);
    const int flips = pool_apply(pool, OP_LESS, scale, 0);
    const int below = pool_apply(pool, OP_LESS, first, second);
    const int above = pool_apply(pool, OP_LESS, second, first);
    const bool is_order = (*sign == '<' || *sign == '>') && sign[1] != '>';
    const bool asks_less = (*sign == '<') != (sign[1] == '=');
    const int test =
        is_order ? pool_if(pool, flips, asks_less ? above : below, asks_less ? below : above)
                 : pool_apply(pool, OP_EQUAL, first, second);
    const bool negated = is_order ? sign[1] == '=' : *sign != '=';
    return pool_apply(pool, OP_AND, negated ? pool_not(pool, test) : test,
                      pool_not(pool, pool_equals(pool, scale, 0)));
}

/* MCMAS rejects such a comparison. It has a plain meaning, but most likely not the one intended. */
static void warn_if_out_of_range(const struct scope *scope, const struct value *variable,
                                 const struct value *constant)
{
    const struct expression *left = pool_at(&scope->model->pool, variable->expression);
    const struct expression *right = pool_at(&scope->model->pool, constant->expression);
    if (!variable->is_variable || constant->is_variable || right->operation != OP_CONSTANT ||
        constant->denominator != 1)
        return;
    if (right->range.least < left->range.least || right->range.least > left->range.most)
        scope_warn(scope, constant->word,
                   "%s is compared with %" PRId64 ", which is outside its range %" PRId64
                   "..%" PRId64,
                   names_at(&scope->model->variable_names, variable->owner), right->range.least,
                   left->range.least, left->range.most);
}

static int compare(const struct scope *scope, const struct value *left, const struct value *right,
                   const char *sign)
{
    struct pool *pool = &scope->model->pool;
    const bool is_order = (*sign == '<' || *sign == '>') && sign[1] != '>';
    int equal = -1;
    if (is_order || left->sort == SORT_NUMBER ||
        (right->sort == SORT_NUMBER && left->sort == SORT_WORD)) {
        if (!require(scope, left, SORT_NUMBER) || !require(scope, right, SORT_NUMBER))
            return -1;
        warn_if_out_of_range(scope, left, right);
        warn_if_out_of_range(scope, right, left);
        return compare_numbers(pool, left, right, sign);
    }
    if (names_value(scope, right, left))
        equal = test_name(scope, left, right->word);
    else if (names_value(scope, left, right))
        equal = test_name(scope, right, left->word);
    else if (left->sort == SORT_ENUM && right->sort == SORT_ENUM)
        equal = pool_apply(pool, OP_EQUAL, left->expression,
                           translate(scope->model, right, left->owner));
    else if (left->sort == SORT_ENUM || left->sort == SORT_ACTION)
        refuse_sort(scope, right, "one of its named values");
    else if (require(scope, left, SORT_TRUTH) && require(scope, right, SORT_TRUTH))
        equal = pool_apply(pool, OP_EQUAL, left->expression, right->expression);
    return equal < 0 || *sign == '=' ? equal : pool_not(pool, equal);
}

static struct value calculate(struct pool *pool, struct value left, const struct value *right,
                              char sign)
{
    const bool divides = sign == '/';
    const int denominator = pool_apply(
        pool, OP_MULTIPLY, left.denominator,
        divides ? pool_if(pool, pool_equals(pool, right->denominator, 0), 0, right->expression)
                : right->denominator);
    left.expression = pool_apply(pool, OP_MULTIPLY, left.expression,
                                 sign == '*' ? right->expression : right->denominator);
    if (sign == '+' || sign == '-')
        left.expression =
            pool_apply(pool, sign == '+' ? OP_ADD : OP_SUBTRACT, left.expression,
                       pool_apply(pool, OP_MULTIPLY, right->expression, left.denominator));
    left.denominator = denominator;
    left.is_bare = left.is_variable = false;
    return left;
}

static struct value combine(const struct scope *scope, const struct value *left,
                            const struct infix *infix, const struct value *right)
{
    struct pool *pool = &scope->model->pool;
    const enum sort sort = infix->level >= SUM ? SORT_NUMBER : SORT_TRUTH;
    int truth = -1;
    if (infix->level == COMPARISON)
        truth = compare(scope, left, right, infix->text);
    else if (!require(scope, left, sort) || !require(scope, right, sort))
        return BAD;
    else if (sort == SORT_NUMBER)
        return calculate(pool, *left, right, *infix->text);
    else if (*infix->text == '^')
        truth = pool_not(pool, pool_apply(pool, OP_EQUAL, left->expression, right->expression));
    else
        truth = pool_apply(pool, *infix->text == '&' ? OP_AND : OP_OR, left->expression,
                           right->expression);
    return truth < 0
               ? BAD
               : (struct value){
                     .sort = SORT_TRUTH, .expression = truth, .denominator = 1, .word = left->word};
}

/* Generated files have chains of thousands, which must not become as deep. */
static struct value parse_chain(const struct scope *scope, struct value operand,
                                const struct infix *infix)
{
    const struct word *first = operand.word;
    int_list operands = {0};
    bool valid = false;
    while ((valid = require(scope, &operand, SORT_TRUTH))) {
        LIST_PUSH(operands, operand.expression);
        if (!words_accept(scope->words, infix->text))
            break;
        operand = parse(scope, infix->level + 1);
    }
    const int whole = pool_join(&scope->model->pool, infix->level == OR ? OP_OR : OP_AND,
                                operands.items, operands.count);
    free(operands.items);
    return valid ? (struct value){.sort = SORT_TRUTH,
                                  .expression = whole,
                                  .denominator = 1,
                                  .word = first}
                 : BAD;
}

static const struct infix *infix_at(const struct word *word)
{
    for (int i = 0; i < COUNT_OF(INFIXES); i++)
        if (word_is(word, INFIXES[i].text))
            return &INFIXES[i];
    return NULL;
}

bool scope_within_limits(const struct scope *scope, const struct word *culprit)
{
    if (!scope->model->pool.overflowed)
        return true;
    scope->model->pool.overflowed = false;
    return error_set(scope->words->error, "this is too long, or its numbers can pass 10^18") ||
           words_refuse(scope->words, culprit);
}

static struct value parse(const struct scope *scope, enum level level)
{
    struct words *words = scope->words;
    struct value left = words_descend(words) ? parse_operand(scope) : BAD;
    for (const struct infix *infix = NULL;
         left.sort != SORT_BAD && (infix = infix_at(words->next)) && infix->level >= level;) {
        if (infix->level <= AND) {
            left = parse_chain(scope, left, infix);
            continue;
        }
        words->next++;
        const struct value right = parse(scope, infix->level + 1);
        left = right.sort == SORT_BAD ? BAD : combine(scope, &left, infix, &right);
    }
    words->depth--;
    return scope_within_limits(scope, left.word ? left.word : words->next) ? left : BAD;
}

static int read_truth(const struct scope *scope, enum level level)
{
    const struct value value = parse(scope, level);
    return require(scope, &value, SORT_TRUTH) ? value.expression : -1;
}

int condition_read(const struct scope *scope)
{
    return read_truth(scope, OR);
}

int comparison_read(const struct scope *scope)
{
    return read_truth(scope, COMPARISON);
}

/* A fraction that is not whole becomes a value outside the range. */
static int whole_number(const struct scope *scope, const struct value *value, int variable)
{
    struct pool *pool = &scope->model->pool;
    const struct interval range = scope->model->variables.items[variable].range;
    if (value->denominator != 1) {
        const int divides = pool_apply(
            pool, OP_AND, pool_not(pool, pool_equals(pool, value->denominator, 0)),
            pool_equals(pool, pool_apply(pool, OP_REMAINDER, value->expression, value->denominator),
                        0));
        return pool_if(pool, divides,
                       pool_apply(pool, OP_DIVIDE, value->expression, value->denominator),
                       pool_constant(pool, range.least - 1));
    }
    const bool is_literal =
        scope->words->next[-1].kind == WORD_NUMBER && scope->words->next - value->word <= 2;
    if (!is_literal || model_fits(scope->model, &(struct assignment){variable, value->expression}))
        return value->expression;
    error_set(scope->words->error, "%s is only from %ld to %ld",
              names_at(&scope->model->variable_names, variable), (long)range.least,
              (long)range.most);
    words_blame(scope->words, value->word);
    return -1;
}

int value_read(const struct scope *scope, int variable)
{
    const struct value target = value_of_variable(scope, variable, scope->words->next);
    const struct value value = parse(scope, BIT_OR);
    if (value.sort == SORT_BAD)
        return -1;
    if (names_value(scope, &value, &target))
        return test_name(scope, &target, value.word) < 0
                   ? -1
                   : pool_constant(&scope->model->pool,
                                   names_find(&scope->model->variables.items[variable].values,
                                              value.word->text));
    if (!require(scope, &value, target.sort))
        return -1;
    return target.sort == SORT_ENUM     ? translate(scope->model, &value, variable)
           : target.sort == SORT_NUMBER ? whole_number(scope, &value, variable)
                                        : value.expression;
}
