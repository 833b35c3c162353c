/* Tables of costs by name and by pattern. Of two commands the later wins, so a new pattern evicts
 * the earlier names and patterns that it matches. */
#include "entente/coalition/cost_table.h"

#include <string.h>

#include "entente/coalition/terms.h"

struct pattern_cost {
    char *pattern;
    double cost;
};

struct cost_table {
    struct names named;
    LIST(double) costs;                 /* of those names */
    LIST(struct pattern_cost) patterns; /* the latest last */
    double others;
};

struct cost_table *cost_table_new(void)
{
    struct cost_table *table = memory_new(1, sizeof(*table));
    table->others = COST_UNSTATED;
    return table;
}

void cost_table_free(struct cost_table *table)
{
    if (!table)
        return;
    for (int i = 0; i < table->patterns.count; i++)
        free(table->patterns.items[i].pattern);
    free(table->patterns.items);
    free(table->costs.items);
    names_free(&table->named);
    free(table);
}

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

static double put_name(struct cost_table *table, const char *name, double cost)
{
    const int index = names_intern(&table->named, name);
    if (index == table->costs.count)
        LIST_PUSH(table->costs, COST_UNSTATED);
    const double old = table->costs.items[index];
    table->costs.items[index] = cost;
    return old;
}

/* A pattern that is said again becomes the latest. */
static double put_pattern(struct cost_table *table, const char *pattern, double cost)
{
    double old = COST_UNSTATED;
    int kept = 0;
    for (int i = 0; i < table->patterns.count; i++) {
        const struct pattern_cost entry = table->patterns.items[i];
        if (text_equal(entry.pattern, pattern)) {
            old = entry.cost;
            free(entry.pattern);
        } else {
            table->patterns.items[kept++] = entry;
        }
    }
    table->patterns.count = kept;
    LIST_PUSH(table->patterns, (struct pattern_cost){.pattern = text_copy(pattern), .cost = cost});
    return old;
}

double cost_table_put(struct cost_table *table, const struct names *names, const char *key,
                      double cost)
{
    if (names_find(names, key) >= 0)
        return put_name(table, key, cost);
    if (!text_equal(key, COST_OF_OTHERS))
        return put_pattern(table, key, cost);
    const double old = table->others;
    table->others = cost;
    return old;
}

/* The last of the patterns that matches a name, or NULL. */
static const struct pattern_cost *find_pattern(const struct cost_table *table, const char *name)
{
    for (int i = table->patterns.count - 1; i >= 0; i--)
        if (text_matches(name, table->patterns.items[i].pattern))
            return &table->patterns.items[i];
    return NULL;
}

void cost_table_inherit(struct cost_table *table, const struct cost_table *earlier)
{
    if (!earlier || table->others >= 0)
        return;
    table->others = earlier->others;
    for (int i = 0; i < earlier->costs.count; i++) {
        const char *name = names_at(&earlier->named, i);
        if (names_find(&table->named, name) < 0 && !find_pattern(table, name))
            put_name(table, name, earlier->costs.items[i]);
    }
    for (int i = earlier->patterns.count - 1; i >= 0; i--) {
        struct pattern_cost entry = earlier->patterns.items[i];
        /* A pattern that matches another's text, stars and all, matches all that the other does. */
        if (find_pattern(table, entry.pattern))
            continue;
        entry.pattern = text_copy(entry.pattern);
        LIST_RESERVE(table->patterns, table->patterns.count + 1);
        memmove(table->patterns.items + 1, table->patterns.items,
                table->patterns.count++ * sizeof(entry));
        table->patterns.items[0] = entry;
    }
}

static double stated_cost(const struct cost_table *table, const char *name)
{
    const int index = names_find(&table->named, name);
    if (index >= 0)
        return table->costs.items[index];
    const struct pattern_cost *pattern = find_pattern(table, name);
    return pattern ? pattern->cost : table->others;
}

double *cost_table_list(const struct cost_table *table, const struct names *names,
                        const double *given, double usual)
{
    double *costs = memory_new(names_count(names), sizeof(double));
    for (int i = 0; i < names_count(names); i++) {
        costs[i] = table ? stated_cost(table, names_at(names, i)) : COST_UNSTATED;
        if (costs[i] < 0)
            costs[i] = given ? given[i] : usual;
    }
    return costs;
}

void cost_table_list_unknown(const struct cost_table *table, const struct names *names,
                             json_t *unknown)
{
    if (!table)
        return;
    for (int i = 0; i < table->costs.count; i++)
        if (names_find(names, names_at(&table->named, i)) < 0)
            json_array_append_new(unknown, result_text(names_at(&table->named, i)));
    for (int i = 0; i < table->patterns.count; i++)
        if (!matches_any(table->patterns.items[i].pattern, names))
            json_array_append_new(unknown, result_text(table->patterns.items[i].pattern));
}

struct cost_table *cost_table_copy(const struct cost_table *table)
{
    if (!table)
        return NULL;
    struct cost_table *copy = memory_copy(table, 1, sizeof(*table));
    copy->named = names_copy(&table->named);
    LIST_DETACH(copy->costs);
    LIST_DETACH(copy->patterns);
    for (int i = 0; i < copy->patterns.count; i++)
        copy->patterns.items[i].pattern = text_copy(copy->patterns.items[i].pattern);
    return copy;
}

json_t *cost_table_save(const struct cost_table *table)
{
    if (!table)
        return NULL;
    json_t *named = json_object();
    json_t *patterns = json_array();
    for (int i = 0; i < table->costs.count; i++)
        result_put_number(named, names_at(&table->named, i), table->costs.items[i]);
    for (int i = 0; i < table->patterns.count; i++)
        json_array_append_new(patterns,
                              json_pack("[oo]", result_text(table->patterns.items[i].pattern),
                                        result_number(table->patterns.items[i].cost)));
    return json_pack("{so*soso}", "others", table->others < 0 ? NULL : result_number(table->others),
                     "named", named, "patterns", patterns);
}

/* A session file may be damaged. */
static double cost_or(const json_t *value, double fallback)
{
    const double cost = json_number_value(value);
    return json_is_number(value) && cost >= 0 && cost <= TERMS_MOST_COST ? cost : fallback;
}

struct cost_table *cost_table_restore(const json_t *saved)
{
    if (!saved)
        return NULL;
    struct cost_table *table = cost_table_new();
    table->others = cost_or(json_object_get(saved, "others"), COST_UNSTATED);
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach(json_object_get(saved, "named"), name, value)
        put_name(table, name, cost_or(value, table->others));
    const json_t *patterns = json_object_get(saved, "patterns");
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        value = json_array_get(patterns, i);
        name = json_string_value(json_array_get(value, 0));
        put_pattern(table, name ? name : "", cost_or(json_array_get(value, 1), table->others));
    }
    return table;
}
