/* Costs as they are typed: `NAME=COST`, `PATTERN=COST` and `*=COST`. */
#include <string.h>

#include "cost.h"
#include "entente/coalition/problem.h"
#include "entente/scanner.h"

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
    if (!bare)
        return names_require(names, pair->key, noun, call->error) < 0 ? NULL : pair->key;
    if (text_equal(pair->key, "*"))
        return COST_OF_OTHERS;
    if (quoted && names_find(names, pair->key) < 0) {
        error_set(call->error, "a pattern cannot have a `*` within quotes too");
        return NULL;
    }
    return cost_key(names, pair->key, noun, call->error);
}

static bool read_pair(const struct call *call, const struct argument *pair,
                      const struct names *names, const char *noun, json_t *stated)
{
    if (!pair->key)
        return error_at(call->error, &call->place, pair->offset,
                        "expected NAME=COST, or only a .csv file");
    const char *key = read_key(call, pair, names, noun);
    if (!key)
        return error_locate(call->error, &call->place, pair->offset);
    const size_t length = strlen(pair->text);
    char *number = text_slice(pair->text, length - (length > 0 && pair->text[length - 1] == ','));
    double cost = 0;
    const bool valid = text_to_number(number, &cost) && cost >= 0 && cost <= TERMS_MOST_COST;
    if (valid)
        cost_state(stated, key, cost);
    else
        error_at(call->error, &call->place, pair->value_offset,
                 "a cost is a number from 0 to %g, with a dot for decimals, not '%s'",
                 TERMS_MOST_COST, number);
    free(number);
    return valid;
}

bool read_cost_pairs(const struct call *call, const argument_list *words, const struct names *names,
                     const char *noun, json_t *stated)
{
    for (int i = 0; i < words->count && words->items[i].offset < call->end; i++)
        if (!read_pair(call, &words->items[i], names, noun, stated))
            return false;
    return true;
}
