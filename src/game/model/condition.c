/* Checks the sorts in one of ISPL's conditions or values, and lowers its tree to an expression.
 *
 * A number is a fraction of two expressions, since ISPL's division is exact. A bare word has no
 * sort until it meets what it is compared with, whose values it may name. */
#include "entente/game/condition.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "entente/syntax/dialects.h"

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

static const struct value BAD = {.sort = SORT_BAD};

static struct value lower(const struct scope *scope, const struct node *node);

/* The value of a condition, or BAD for -1. */
static struct value truth(int expression, const struct word *word)
{
    if (expression < 0)
        return BAD;
    return (struct value){
        .sort = SORT_TRUTH, .expression = expression, .denominator = 1, .word = word};
}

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
                                      const struct word *word, bool is_bare)
{
    const struct variable *self = &scope->model->variables.items[variable];
    return (struct value){.sort = self->is_truth               ? SORT_TRUTH
                                  : names_count(&self->values) ? SORT_ENUM
                                                               : SORT_NUMBER,
                          .expression = model_variable(scope->model, variable),
                          .denominator = 1,
                          .owner = variable,
                          .word = word,
                          .is_bare = is_bare,
                          .is_variable = true};
}

static struct value value_of_action(const struct scope *scope, int agent, const struct word *word)
{
    if (scope->may_act)
        return (struct value){.sort = SORT_ACTION, .owner = agent, .word = word};
    error_set(scope->words->error, "only the conditions of Evolution can test an action");
    return refuse(scope, word);
}

static struct value lower_member(const struct scope *scope, const struct word *first)
{
    struct words *words = scope->words;
    const int agent = names_require(&scope->model->agent_names, first->text, "agent", words->error);
    if (agent < 0)
        return refuse(scope, first);
    const struct word *member = first + 2;
    const int variable = scope_variable(scope->model, agent, member->text);
    if (variable >= 0 && scope->agent >= 0)
        warn_if_unseen(scope, variable, first);
    if (variable >= 0)
        return value_of_variable(scope, variable, first, false);
    if (word_is(member, "Action"))
        return value_of_action(scope, agent, first);
    char *whole = text_format("%s.%s", first->text, member->text);
    names_require(&scope->model->variable_names, whole, "variable", words->error);
    free(whole);
    return refuse(scope, member);
}

static struct value lower_name(const struct scope *scope, const struct word *word)
{
    const int variable = scope->agent >= 0  ? scope_variable(scope->model, scope->agent, word->text)
                         : scope->at_prompt ? only_variable(scope->model, word->text)
                                            : -1;
    if (variable >= 0)
        return value_of_variable(scope, variable, word, true);
    if (word_is(word, "true") || word_is(word, "false"))
        return (struct value){.sort = SORT_TRUTH,
                              .expression = word_is(word, "true"),
                              .denominator = 1,
                              .word = word,
                              .is_bare = true};

    /* In another letter case it is the keyword only where it can be nothing else. */
    if (word_is_exactly(word, "Action") ||
        (word_is(word, "Action") && scope->may_act && word_is(word + 1, "=") &&
         scope_variable(scope->model, scope->agent, word[2].text) < 0))
        return value_of_action(scope, scope->agent, word);
    return (struct value){.sort = SORT_WORD, .word = word, .is_bare = true};
}

static bool require(const struct scope *scope, const struct value *value, enum sort sort)
{
    if (value->sort == sort || value->sort == SORT_BAD)
        return value->sort == sort;
    if (value->sort != SORT_WORD)
        return words_fail(scope->words, value->word, "%s is needed here",
                          sort == SORT_TRUTH    ? "a condition"
                          : sort == SORT_NUMBER ? "a number"
                                                : "one of its named values");
    struct near_miss miss = {.word = value->word->text};
    int namesake = -1;
    for (int i = 0; i < scope->model->variables.count; i++) {
        near_miss_consider(&miss, short_name(scope->model, i));
        namesake = text_equal(miss.word, short_name(scope->model, i)) ? i : namesake;
    }
    if (namesake >= 0)
        return words_fail(scope->words, value->word, "say whose '%s' is meant, as in %s", miss.word,
                          names_at(&scope->model->variable_names, namesake));
    for (int i = 0; sort == SORT_TRUTH && i < scope->model->variables.count; i++)
        if (names_find(&scope->model->variables.items[i].values, miss.word) >= 0)
            return words_fail(scope->words, value->word,
                              "'%s' is a value, and no condition; `&` and `|` bind more tightly "
                              "than `=`, so join comparisons with `and` or `or`",
                              miss.word);
    error_set(scope->words->error, "unknown variable '%s'", miss.word);
    error_suggest(scope->words->error, &miss);
    return words_blame(scope->words, value->word);
}

static struct value lower_prefixed(const struct scope *scope, const struct node *node)
{
    struct pool *pool = &scope->model->pool;
    const struct value operand = lower(scope, node_part(node, 0));
    if (!require(scope, &operand, node->kind == NODE_NOT ? SORT_TRUTH : SORT_NUMBER))
        return BAD;
    if (node->kind == NODE_NOT)
        return truth(pool_not(pool, operand.expression), node->first);
    return (struct value){.sort = SORT_NUMBER,
                          .expression = pool_apply(pool, OP_SUBTRACT, 0, operand.expression),
                          .denominator = operand.denominator,
                          .word = node->first};
}

static struct value lower_number(const struct scope *scope, const struct word *word)
{
    if (strtod(word->text, NULL) > 1e15) {
        error_set(scope->words->error, "a number may be at most 10^15");
        words_refuse(scope->words, word);
        return BAD;
    }
    return (struct value){.sort = SORT_NUMBER,
                          .expression =
                              pool_constant(&scope->model->pool, strtoll(word->text, NULL, 10)),
                          .denominator = 1,
                          .word = word};
}

static struct value lower_operand(const struct scope *scope, const struct node *node)
{
    switch (node->kind) {
    case NODE_NUMBER:
        return lower_number(scope, node->first);
    case NODE_NAME:
        return lower_name(scope, node->first);
    case NODE_MEMBER:
        return lower_member(scope, node->first);
    case NODE_TUPLE:
        return lower(scope, node_part(node, 0));
    default:
        assert(node->kind == NODE_NOT || node->kind == NODE_NEGATE);
        return lower_prefixed(scope, node);
    }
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

static bool is_order(enum node_kind kind)
{
    return kind >= NODE_LESS && kind <= NODE_AT_LEAST;
}

/* Both sides are multiplied by both denominators, and for an order by their signs too. A comparison
 * with a division by zero is false. */
static int compare_numbers(struct pool *pool, const struct value *left, const struct value *right,
                           enum node_kind kind)
{
    const int scale = pool_apply(pool, OP_MULTIPLY, left->denominator, right->denominator);
    const int first = pool_apply(pool, OP_MULTIPLY, left->expression, right->denominator);
    const int second = pool_apply(pool, OP_MULTIPLY, right->expression, left->denominator);
    const int flips = pool_apply(pool, OP_LESS, scale, 0);
    const int below = pool_apply(pool, OP_LESS, first, second);
    const int above = pool_apply(pool, OP_LESS, second, first);
    const bool asks_less = kind == NODE_LESS || kind == NODE_AT_LEAST;
    const int test =
        is_order(kind) ? pool_if(pool, flips, asks_less ? above : below, asks_less ? below : above)
                       : pool_apply(pool, OP_EQUAL, first, second);
    const bool negated = kind == NODE_AT_MOST || kind == NODE_AT_LEAST || kind == NODE_UNEQUAL;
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
                   enum node_kind kind)
{
    struct pool *pool = &scope->model->pool;
    int equal = -1;
    if (is_order(kind) || left->sort == SORT_NUMBER ||
        (right->sort == SORT_NUMBER && left->sort == SORT_WORD)) {
        if (!require(scope, left, SORT_NUMBER) || !require(scope, right, SORT_NUMBER))
            return -1;
        warn_if_out_of_range(scope, left, right);
        warn_if_out_of_range(scope, right, left);
        return compare_numbers(pool, left, right, kind);
    }
    if (names_value(scope, right, left))
        equal = test_name(scope, left, right->word);
    else if (names_value(scope, left, right))
        equal = test_name(scope, right, left->word);
    else if (left->sort == SORT_ENUM && right->sort == SORT_ENUM)
        equal = pool_apply(pool, OP_EQUAL, left->expression,
                           translate(scope->model, right, left->owner));
    else if (left->sort == SORT_ENUM || left->sort == SORT_ACTION)
        words_fail(scope->words, right->word, "one of its named values is needed here");
    else if (require(scope, left, SORT_TRUTH) && require(scope, right, SORT_TRUTH))
        equal = pool_apply(pool, OP_EQUAL, left->expression, right->expression);
    return equal < 0 || kind == NODE_EQUAL ? equal : pool_not(pool, equal);
}

/* By the rules for fractions. A denominator of zero, once there, stays. */
static struct value calculate(struct pool *pool, struct value left, const struct value *right,
                              enum node_kind kind)
{
    const bool divides = kind == NODE_DIVIDE;
    const int denominator = pool_apply(
        pool, OP_MULTIPLY, left.denominator,
        divides ? pool_if(pool, pool_equals(pool, right->denominator, 0), 0, right->expression)
                : right->denominator);
    left.expression = pool_apply(pool, OP_MULTIPLY, left.expression,
                                 kind == NODE_MULTIPLY ? right->expression : right->denominator);
    if (kind == NODE_ADD || kind == NODE_SUBTRACT)
        left.expression =
            pool_apply(pool, kind == NODE_ADD ? OP_ADD : OP_SUBTRACT, left.expression,
                       pool_apply(pool, OP_MULTIPLY, right->expression, left.denominator));
    left.denominator = denominator;
    left.is_bare = left.is_variable = false;
    return left;
}

/* Generated files have chains of thousands, which must not become as deep. */
static struct value lower_junction(const struct scope *scope, const struct node *node,
                                   const struct value *first)
{
    int *operands = memory_new(node->parts.count, sizeof(int));
    for (int i = 0; i < node->parts.count; i++) {
        const struct value operand = i == 0 ? *first : lower(scope, node_part(node, i));
        if (!require(scope, &operand, SORT_TRUTH)) {
            free(operands);
            return BAD;
        }
        operands[i] = operand.expression;
    }
    const int whole = pool_join(&scope->model->pool, node->kind == NODE_OR ? OP_OR : OP_AND,
                                operands, node->parts.count);
    free(operands);
    return truth(whole, first->word);
}

static struct value lower_infix(const struct scope *scope, const struct node *node,
                                const struct value *left)
{
    struct pool *pool = &scope->model->pool;
    if (node->kind == NODE_OR || node->kind == NODE_AND)
        return lower_junction(scope, node, left);
    const struct value right = lower(scope, node_part(node, 1));
    if (right.sort == SORT_BAD)
        return BAD;
    if (node->kind >= NODE_EQUAL && node->kind <= NODE_AT_LEAST)
        return truth(compare(scope, left, &right, node->kind), left->word);
    const enum sort sort = node->kind == NODE_XOR ? SORT_TRUTH : SORT_NUMBER;
    if (!require(scope, left, sort) || !require(scope, &right, sort))
        return BAD;
    if (sort == SORT_NUMBER)
        return calculate(pool, *left, &right, node->kind);
    return truth(pool_not(pool, pool_apply(pool, OP_EQUAL, left->expression, right.expression)),
                 left->word);
}

bool scope_within_limits(const struct scope *scope, const struct word *culprit)
{
    if (!scope->model->pool.overflowed)
        return true;
    scope->model->pool.overflowed = false;
    error_set(scope->words->error, "this is too long, or its numbers can pass 10^18");
    return words_refuse(scope->words, culprit);
}

static struct value lower(const struct scope *scope, const struct node *node)
{
    const struct node *at = node_leftmost(node);
    struct value value = lower_operand(scope, at);
    while (value.sort != SORT_BAD && at != node) {
        at = at->parent;
        value = lower_infix(scope, at, &value);
    }
    return scope_within_limits(scope, value.word ? value.word : node->first) ? value : BAD;
}

int condition_lower(const struct scope *scope, const struct node *tree)
{
    const struct value value = lower(scope, tree);
    return require(scope, &value, SORT_TRUTH) ? value.expression : -1;
}

static struct value read_value(const struct scope *scope, enum precedence least)
{
    struct parser parser = {.words = scope->words, .dialect = &ISPL_CONDITIONS};
    const struct node *tree = parse_at(&parser, least);
    const struct value value = tree ? lower(scope, tree) : BAD;
    parser_clear(&parser);
    return value;
}

int condition_read(const struct scope *scope)
{
    const struct value value = read_value(scope, PRECEDENCE_LOOSEST);
    return require(scope, &value, SORT_TRUTH) ? value.expression : -1;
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

    /* As in MCMAS, a number that is written out must be in the range. */
    const bool is_literal =
        scope->words->next[-1].kind == WORD_NUMBER && scope->words->next - value->word <= 2;
    if (!is_literal || model_fits(scope->model, &(struct assignment){variable, value->expression}))
        return value->expression;
    words_fail(scope->words, value->word, "%s is only from %ld to %ld",
               names_at(&scope->model->variable_names, variable), (long)range.least,
               (long)range.most);
    return -1;
}

int value_read(const struct scope *scope, int variable)
{
    const struct value target = value_of_variable(scope, variable, scope->words->next, false);
    const struct value value = read_value(scope, PRECEDENCE_BIT_OR);
    if (value.sort == SORT_BAD)
        return -1;
    if (names_value(scope, &value, &target)) {
        if (test_name(scope, &target, value.word) < 0)
            return -1;
        const struct names *values = &scope->model->variables.items[variable].values;
        return pool_constant(&scope->model->pool, names_find(values, value.word->text));
    }
    if (!require(scope, &value, target.sort))
        return -1;
    if (target.sort == SORT_ENUM)
        return translate(scope->model, &value, variable);
    return target.sort == SORT_NUMBER ? whole_number(scope, &value, variable) : value.expression;
}
