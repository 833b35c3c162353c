/* Costs and odds as they are typed: `NAME=COST`, `PATTERN=COST` and `*=COST`. */
#include <string.h>
#include <strings.h>

#include "cost.h"
#include "entente/base/exact.h"
#include "entente/base/spelling.h"
#include "entente/coalition/problem.h"

/* Counts the stars of a pair's key that stand outside quotes, and those within. */
static void count_stars(const struct call *call, const struct argument *pair, int *bare,
                        int *quoted)
{
    static const struct token_syntax syntax = {.separators = "", .symbols = "*="};
    char *key = text_slice(call->place.text + pair->offset, pair->value_offset - pair->offset);
    token_list tokens = {0};
    tokens_scan(&tokens, &(struct place){.text = key}, 0, &syntax, call->error);
    for (int i = 0; i < tokens.count; i++)
        *(tokens.items[i].quoted ? quoted : bare) += strchr(tokens.items[i].text, '*') != NULL;
    tokens_free(&tokens);
    free(key);
}

static const char *read_key(const struct call *call, const struct argument *pair,
                            const struct names *names, const char *noun)
{
    int bare = 0;
    int quoted = 0;
    count_stars(call, pair, &bare, &quoted);
    const struct token key = {
        .text = pair->key, .offset = pair->offset, .end = pair->value_offset - 1, .quoted = true};
    if (!bare)
        return spelling_require(names, &key, &call->place, noun, call->error) < 0 ? NULL
                                                                                  : pair->key;
    if (text_equal(pair->key, "*"))
        return COST_OF_OTHERS;
    if (quoted && names_find(names, pair->key) < 0) {
        error_set(call->error, "a pattern cannot have a `*` within quotes too");
        return NULL;
    }
    return cost_key(names, pair->key, noun, call->error);
}

static bool read_cost(const char *text, double *cost, struct error *error)
{
    if (!text_to_number(text, cost) || *cost < 0 || *cost > TERMS_MOST_COST)
        return error_set(error,
                         "a cost is a number from 0 to %g, with a dot for decimals, not '%s'",
                         TERMS_MOST_COST, text);
    return exact_fits(text, "cost", error);
}

static bool read_odds(const char *text, double *odds, struct error *error)
{
    if (!text_to_probability(text, odds))
        return error_set(error, "a chance is from 0 to 1, such as 0.05, 5%% or 1/20, not '%s'",
                         text);
    return true;
}

static bool read_pair(const struct call *call, const struct argument *pair,
                      const struct statement *stated)
{
    const char *key = read_key(call, pair, stated->names, stated->noun);
    if (!key)
        return error_locate(call->error, &call->place, pair->offset);
    /* A comma may stand between pairs. */
    const size_t length = strlen(pair->text);
    char *number = text_slice(pair->text, length - (length > 0 && pair->text[length - 1] == ','));
    double cost = 0;
    const bool valid = (stated->has_odds ? read_odds : read_cost)(number, &cost, call->error);
    if (valid)
        cost_table_put(stated->table, stated->names, key, cost);
    else
        error_locate(call->error, &call->place, pair->value_offset);
    free(number);
    return valid;
}

/* A new key of all the words up to a pair, with the blanks between them. */
static char *join_key(const struct call *call, const struct argument *first,
                      const struct argument *pair)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (const struct argument *word = first; word < pair; word++)
        fprintf(out, "%s%.*s", word->text, word[1].offset - word->end,
                call->place.text + word->end);
    fputs(pair->key, out);
    return text_end(&builder);
}

static bool expected_pair(const struct call *call, const struct argument *word,
                          const struct statement *stated)
{
    return error_at(call->error, &call->place, word->offset,
                    "expected NAME=%s, or only a .csv file", stated->has_odds ? "CHANCE" : "COST");
}

bool read_cost_pairs(const struct call *call, const argument_list *words,
                     const struct statement *stated)
{
    for (int i = 0; i < words->count && words->items[i].offset < call->end; i++) {
        const struct argument *first = &words->items[i];
        while (i < words->count && !words->items[i].key)
            i++;
        if (i == words->count)
            return expected_pair(call, first, stated);
        struct argument pair = words->items[i];
        pair.key = join_key(call, first, &words->items[i]);
        pair.offset = first->offset;

        /* In `a *=1` a cost was forgotten, even if some name begins with "a ". */
        const bool lacks_cost = !first->key && names_find(stated->names, first->text) >= 0 &&
                                names_find(stated->names, pair.key) < 0;
        const bool valid =
            lacks_cost ? expected_pair(call, first, stated) : read_pair(call, &pair, stated);
        free(pair.key);
        if (!valid)
            return false;
    }
    return true;
}

bool call_option_is_exact(const struct call *call, const char *option, struct error *error)
{
    argument_list words = {0};
    bool is_exact = true;
    arguments_scan(&words, &call->place, call->verb_end, call->error);
    for (int i = 0; is_exact && i < words.count && words.items[i].offset < call->end; i++)
        if (words.items[i].key && strcasecmp(words.items[i].key, option) == 0)
            is_exact = exact_fits(words.items[i].text, option, error);
    arguments_free(&words);
    return is_exact;
}
