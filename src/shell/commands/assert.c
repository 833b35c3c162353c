/* `assert FIELD OPERATOR VALUE`, and finding a field of a result by its path. */
#include <math.h>
#include <string.h>

#include "../script.h"
#include "../session/vocabulary.h"
#include "commands.h"
#include "entente/base/spelling.h"

enum { MOST_SIGNS_IN_FIELD = 16 };

/* How the field stands to the value. Each is a bit, so an operator is the set that it accepts. */
enum relation { BELOW = 1, EQUAL = 2, ABOVE = 4, DIFFERENT = 8 };

/* One that begins with another comes before it. */
static const struct {
    const char *text;
    int accepts;
} operators[] = {
    {.text = "==", .accepts = EQUAL},         {.text = "!=", .accepts = BELOW | ABOVE | DIFFERENT},
    {.text = "<=", .accepts = BELOW | EQUAL}, {.text = ">=", .accepts = ABOVE | EQUAL},
    {.text = "<", .accepts = BELOW},          {.text = ">", .accepts = ABOVE},
    {.text = "=", .accepts = EQUAL},
};

struct assertion {
    const struct call *call;
    token_list tokens;
    int at;
    int end; /* of the line */
};

static const struct token *peek(const struct assertion *assertion)
{
    return assertion->at < assertion->tokens.count ? &assertion->tokens.items[assertion->at] : NULL;
}

static bool expected(const struct assertion *assertion, const char *what)
{
    const struct call *call = assertion->call;
    return error_at(call->error, &call->place,
                    peek(assertion) ? peek(assertion)->offset : assertion->end, "expected %s",
                    what);
}

static json_t *field_at(json_t *value, const char *path, size_t length)
{
    char *key = text_slice(path, length);
    const bool is_position = *key && !key[strspn(key, "0123456789")];
    json_t *inner = json_is_array(value) && is_position
                        ? json_array_get(value, strtoul(key, NULL, 10))
                        : json_object_get(value, key);
    free(key);
    return inner;
}

/* A key may itself contain dots, so each dot is tried as its end, the last first. */
json_t *result_follow(json_t *value, const char *path, struct near_miss *miss)
{
    json_t *inner = field_at(value, path, strlen(path));
    if (inner)
        return inner;
    bool descended = false;
    for (size_t length = strlen(path); length-- > 0;) {
        json_t *outer = path[length] == '.' ? field_at(value, path, length) : NULL;
        inner = outer ? result_follow(outer, path + length + 1, miss) : NULL;
        if (inner)
            return inner;
        descended |= outer != NULL;
    }
    if (descended)
        return NULL;
    miss->best = NULL;
    miss->word = path;
    const char *field = NULL;
    json_object_foreach(value, field, inner)
        near_miss_consider(miss, field);
    return NULL;
}

bool call_refuse_field(const struct call *call, const char *path, const struct near_miss *miss)
{
    error_set(call->error, "the result of %s has no field '%s'",
              result_get_text(call->session->work.last_result, "command"), path);
    return error_suggest(call->error, miss);
}

/* A new text of the first so many tokens, with what lies between them and without quotes. */
static char *join_path(const struct assertion *assertion, int count)
{
    const struct token *tokens = assertion->tokens.items;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < count; i++) {
        const int from = i > 0 ? tokens[i - 1].end : tokens[i].offset;
        fprintf(out, "%.*s%s", tokens[i].offset - from, assertion->call->place.text + from,
                tokens[i].text);
    }
    return text_end(&builder);
}

static const json_t *find_field(const struct assertion *assertion, int count, bool reports)
{
    const struct call *call = assertion->call;
    char *path = join_path(assertion, count);
    struct near_miss miss = {0};
    const json_t *value = result_follow(call->session->work.last_result, path, &miss);
    if (!value && reports) {
        call_refuse_field(call, path, &miss);
        call_blame(call, 0);
    }
    free(path);
    return value;
}

/* A key may hold blanks and signs, so the field ends at the first sign before which it exists. */
static const json_t *read_field(struct assertion *assertion)
{
    const token_list *tokens = &assertion->tokens;
    int first_sign = 0;
    for (int count = 1, tries = 0; count <= tokens->count && tries < MOST_SIGNS_IN_FIELD; count++) {
        if (count < tokens->count && !tokens->items[count].symbol)
            continue;
        if (tries++ == 0)
            first_sign = count;
        assertion->at = count;
        const json_t *value = find_field(assertion, count, false);
        if (value)
            return value;
    }
    /* Without an operator, the first word may be a field, and the rest what is wrong. */
    assertion->at = 1;
    const json_t *value = find_field(assertion, 1, false);
    return value && first_sign > 1 && tokens->items[1].offset > tokens->items[0].end
               ? value
               : find_field(assertion, first_sign, true);
}

/* Makes one token of each name on the right side: those in the value, and the subject's. */
static void join_names(struct assertion *assertion, const json_t *value)
{
    const struct call *call = assertion->call;
    struct names names = {0};
    for (int kind = NAMES_OF_AGENTS; kind <= NAMES_OF_ACTIONS; kind++) {
        const struct names *known = session_vocabulary(call->session, kind);
        for (int i = assertion->at; i < assertion->tokens.count; i++) {
            const struct token *token = &assertion->tokens.items[i];
            const char *longer =
                spelling_beyond(known, call->place.text, token->offset, token->end);
            if (longer)
                names_intern(&names, longer);
            if (names_find(known, token->text) >= 0)
                names_intern(&names, token->text);
        }
    }
    if (json_is_string(value))
        names_intern(&names, json_string_value(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_is_string(json_array_get(value, i)))
            names_intern(&names, json_string_value(json_array_get(value, i)));

    token_list right = {.items = assertion->tokens.items + assertion->at,
                        .count = assertion->tokens.count - assertion->at};
    spelling_join(&right, call->place.text, &names);
    assertion->tokens.count = assertion->at + right.count;
    names_free(&names);
}

/* Returns the relations that it accepts, or 0. Each of its signs is a token. */
static int read_operator(struct assertion *assertion)
{
    for (int i = 0; peek(assertion) && i < COUNT_OF(operators); i++) {
        if (text_starts_with(assertion->call->place.text + peek(assertion)->offset,
                             operators[i].text)) {
            assertion->at += (int)strlen(operators[i].text);
            return operators[i].accepts;
        }
    }
    return expected(assertion, "one of == != < <= > >=");
}

static enum relation by_sign(int sign)
{
    return sign < 0 ? BELOW : sign > 0 ? ABOVE : EQUAL;
}

/* Whole numbers are compared exactly, and others to nine digits. */
static enum relation compare_numbers(double a, double b)
{
    const bool whole = a == floor(a) && b == floor(b);
    return !whole && fabs(a - b) <= 1e-9 * fmax(1, fmax(fabs(a), fabs(b)))
               ? EQUAL
               : by_sign((a > b) - (a < b));
}

/* Counts are strings of digits, and may be too long for a double. */
static enum relation compare_text(const char *text, const struct token *token)
{
    mpz_t a;
    mpz_t b;
    mpz_inits(a, b, NULL);
    double number = 0;
    enum relation relation = text_equal(text, token->text) ? EQUAL : DIFFERENT;
    if (mpz_set_str(a, text, 10) == 0 && mpz_set_str(b, token->text, 10) == 0)
        relation = by_sign(mpz_cmp(a, b));
    else if (mpz_set_str(a, text, 10) == 0 && text_to_number(token->text, &number))
        relation = by_sign(mpz_cmp_d(a, number));
    mpz_clears(a, b, NULL);
    return relation;
}

static enum relation compare_word(const json_t *value, const struct token *token)
{
    double number = 0;
    if (json_is_string(value) && !token_is(token, "null"))
        return compare_text(json_string_value(value), token);
    if (json_is_number(value) && text_to_number(token->text, &number))
        return compare_numbers(json_number_value(value), number);
    const bool same =
        (json_is_null(value) && (token_is(token, "null") || token_is(token, "none"))) ||
        (json_is_true(value) && (token_is(token, "true") || token_is(token, "yes"))) ||
        (json_is_false(value) && (token_is(token, "false") || token_is(token, "no")));
    return same ? EQUAL : DIFFERENT;
}

/* Reads the members up to the closing brace. */
static enum relation compare_members(struct assertion *assertion, const json_t *list)
{
    struct names wanted = {0};
    struct names found = {0};
    for (; peek(assertion) && !token_is(peek(assertion), "}"); assertion->at++)
        names_intern(&wanted, peek(assertion)->text);
    bool same = json_is_array(list) && (int)json_array_size(list) == names_count(&wanted);
    for (size_t i = 0; same && i < json_array_size(list); i++) {
        char *member = result_format_value(json_array_get(list, i));
        same = names_find(&wanted, member) >= 0 && names_intern(&found, member) == (int)i;
        free(member);
    }
    names_free(&found);
    names_free(&wanted);
    return same ? EQUAL : DIFFERENT;
}

static bool refuse(const struct call *call, const json_t *value)
{
    char *actual = result_format_value(value);
    call_fail(call, 0, "assertion failed: %s, but it is %s", call_argument(call, 0),
              json_is_null(value) ? "null" : actual);
    free(actual);
    return false;
}

static bool evaluate(struct assertion *assertion)
{
    if (!peek(assertion))
        return expected(assertion, "a field");
    const json_t *value = read_field(assertion);
    if (!value)
        return false;
    const int accepts = read_operator(assertion);
    if (!accepts)
        return false;
    join_names(assertion, value);
    const struct token *first = peek(assertion);
    if (!first || (first->symbol && !token_is(first, "{")))
        return expected(assertion, "a value");
    assertion->at += first->symbol;
    const enum relation relation =
        first->symbol ? compare_members(assertion, value) : compare_word(value, first);
    assertion->at++;
    if (peek(assertion))
        return expected(assertion, "the end of the line");
    if (!(accepts & (int)relation))
        return refuse(assertion->call, value);
    return true;
}

bool execute_assert(struct call *call)
{
    static const struct token_syntax syntax = {.separators = ",", .symbols = "{}=!<>"};
    if (!call->session->work.last_result)
        return error_set(call->error, "there is no result to test yet");
    struct assertion assertion = {.call = call, .end = (int)strlen(call->place.text)};
    const bool holds = tokens_scan(&assertion.tokens, &call->place, call->arguments.items[0].offset,
                                   &syntax, call->error) &&
                       evaluate(&assertion);
    tokens_free(&assertion.tokens);
    return holds;
}
