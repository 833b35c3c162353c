/* Costs by name and by pattern. A name's cost is its own, else that of the last pattern that
 * matches it, else that of the others. A new pattern therefore evicts the old names it matches. */
#include "cost_table.h"

#include <string.h>

#include "entente/coalition/problem.h"

static bool matches_any(const char *pattern, const struct names *names)
{
    for (int i = 0; i < names_count(names); i++)
        if (text_matches(names_at(names, i), pattern))
            return true;
    return false;
}

const char *cost_key(const struct names *names, const char *text, const char *noun,
                     struct error *error)
{
    if (names_find(names, text) >= 0 || !strchr(text, '*'))
        return names_require(names, text, noun, error) < 0 ? NULL : text;
    if (text_equal(text, "*"))
        return COST_OF_OTHERS;
    if (matches_any(text, names))
        return text;
    error_set(error, "the pattern '%s' matches no %s", text, noun);
    return NULL;
}

void cost_state(json_t *stated, const char *key, double cost)
{
    /* A pattern that is said again becomes the latest. */
    json_object_del(stated, key);
    result_put_number(stated, key, cost);
}

static const char *pattern_of(const json_t *entry)
{
    const char *pattern = json_string_value(json_array_get(entry, 0));
    return pattern ? pattern : "";
}

/* The cost of the last of the patterns that matches a name, or NULL. */
static const json_t *cost_by_pattern(const json_t *patterns, const char *name)
{
    for (size_t i = json_array_size(patterns); i-- > 0;)
        if (text_matches(name, pattern_of(json_array_get(patterns, i))))
            return json_array_get(json_array_get(patterns, i), 1);
    return NULL;
}

/* Adds what the old table says and the new statement has not overruled. */
static void keep_old(const json_t *old, json_t *named, json_t *patterns)
{
    const char *name = NULL;
    json_t *cost = NULL;
    json_object_foreach(json_object_get(old, "named"), name, cost)
        if (!json_object_get(named, name) && !cost_by_pattern(patterns, name))
            json_object_set(named, name, cost);
    const json_t *earlier = json_object_get(old, "patterns");
    for (size_t i = json_array_size(earlier); i-- > 0;) {
        json_t *entry = json_array_get(earlier, i);
        /* A pattern that matches another's text, stars and all, matches all that the other does. */
        if (!cost_by_pattern(patterns, pattern_of(entry)))
            json_array_insert(patterns, 0, entry);
    }
}

json_t *cost_table_with(const json_t *old, json_t *stated, const struct names *names)
{
    json_t *named = json_object();
    json_t *patterns = json_array();
    const char *key = NULL;
    json_t *cost = NULL;
    json_object_foreach(stated, key, cost) {
        if (names_find(names, key) >= 0)
            json_object_set(named, key, cost);
        else if (!text_equal(key, COST_OF_OTHERS))
            json_array_append_new(patterns, json_pack("[sO]", key, cost));
    }
    json_t *others = json_object_get(stated, COST_OF_OTHERS);
    if (!others) {
        others = json_object_get(old, "others");
        keep_old(old, named, patterns);
    }
    return json_pack("{sO*soso}", "others", others, "named", named, "patterns", patterns);
}

/* A table may come from a damaged session file. */
static double cost_or(const json_t *value, double fallback)
{
    const double cost = json_number_value(value);
    return json_is_number(value) && cost >= 0 && cost <= TERMS_MOST_COST ? cost : fallback;
}

double *cost_table_list(const json_t *table, const struct names *names, const double *given,
                        double usual)
{
    const json_t *named = json_object_get(table, "named");
    const json_t *patterns = json_object_get(table, "patterns");
    const json_t *others = json_object_get(table, "others");
    double *costs = memory_new(names_count(names), sizeof(double));
    for (int i = 0; i < names_count(names); i++) {
        const json_t *cost = json_object_get(named, names_at(names, i));
        if (!cost)
            cost = cost_by_pattern(patterns, names_at(names, i));
        costs[i] = cost_or(cost, cost_or(others, given ? given[i] : usual));
    }
    return costs;
}

void cost_table_list_unknown(const json_t *table, const struct names *names, json_t *unknown)
{
    const char *name = NULL;
    const json_t *cost = NULL;
    json_object_foreach(json_object_get(table, "named"), name, cost)
        if (names_find(names, name) < 0)
            json_array_append_new(unknown, json_string(name));
    const json_t *patterns = json_object_get(table, "patterns");
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        const char *pattern = pattern_of(json_array_get(patterns, i));
        if (!matches_any(pattern, names))
            json_array_append_new(unknown, json_string(pattern));
    }
}
