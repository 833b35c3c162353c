/* The spelling of the keys by which rows are grouped, and the order of the groups. */
#include "group_keys.h"

#include <string.h>

char *group_key_trim(char *text)
{
    const size_t whole = strspn(text, "-0123456789");
    if (whole > 0 && text[whole] == '.' && text[whole + 1] == '0' &&
        !text[whole + 1 + strspn(text + whole + 1, "0")])
        text[whole] = 0;
    return text;
}

char *group_key_value(const char *key)
{
    double number = 0;
    if (strlen(key) > 15 || !text_to_number(key, &number))
        return text_copy(key);
    return text_format("%.15g", number + 0.0);
}

static int by_first_rows(const void *a, const void *b)
{
    const struct group *first = a;
    const struct group *second = b;
    return (first->first_row > second->first_row) - (first->first_row < second->first_row);
}

/* The other groups stay in the order of their first good rows. */
static void set_failures_aside(struct samples *samples)
{
    int kept = 0;
    for (int i = 0; i < samples->groups.count; i++) {
        if (samples->groups.items[i].rows > 0)
            samples->groups.items[kept++] = samples->groups.items[i];
        else
            LIST_PUSH(samples->failures, samples->groups.items[i]);
    }
    samples->groups.count = kept;
    if (kept > 1)
        qsort(samples->groups.items, kept, sizeof(struct group), by_first_rows);
}

struct ranked_group {
    struct group group;
    const double *ranks;
};

static int by_ranks(const void *a, const void *b)
{
    const struct ranked_group *first = a;
    const struct ranked_group *second = b;
    for (int i = 0; i < first->group.keys.count; i++)
        if (first->ranks[i] != second->ranks[i])
            return first->ranks[i] < second->ranks[i] ? -1 : 1;
    return 0;
}

/* Gives the numbers among one column's keys their shortest spelling. If two would then be alike,
 * they are labels: all stay as they are, and the result is false. */
static bool respell_keys(struct samples *samples, int key)
{
    struct names spellings = {0};
    struct names values = {0};
    bool are_distinct = true;
    for (int i = 0; are_distinct && i < samples->groups.count; i++) {
        const char *spelling = samples->groups.items[i].keys.items[key];
        char *value = group_key_value(spelling);
        const int twin = names_intern(&values, value);
        are_distinct = names_intern(&spellings, spelling) == twin;
        if (!are_distinct && !samples->warning)
            samples->warning =
                text_format("'%s' and '%s' are equal as numbers, and are taken as two",
                            names_at(&spellings, twin), spelling);
        free(value);
    }
    for (int i = 0; are_distinct && i < samples->groups.count; i++) {
        char **spelling = &samples->groups.items[i].keys.items[key];
        char *value = group_key_value(*spelling);
        free(*spelling);
        *spelling = value;
    }
    names_free(&spellings);
    names_free(&values);
    return are_distinct;
}

void group_keys_sort(struct samples *samples)
{
    set_failures_aside(samples);
    const int count = samples->groups.count;
    const int width = samples->by.count;
    double *ranks = memory_new((size_t)count * width, sizeof(double));
    struct ranked_group *order = memory_new(count, sizeof(*order));
    for (int key = 0; key < width; key++) {
        struct names seen = {0};
        bool are_numbers = respell_keys(samples, key);
        samples->has_labels = !are_numbers;
        for (int i = 0; i < count; i++)
            are_numbers &=
                text_to_number(samples->groups.items[i].keys.items[key], &ranks[i * width + key]);
        for (int i = 0; !are_numbers && i < count; i++)
            ranks[i * width + key] = names_intern(&seen, samples->groups.items[i].keys.items[key]);
        names_free(&seen);
    }
    for (int i = 0; i < count; i++)
        order[i] = (struct ranked_group){samples->groups.items[i], ranks + (size_t)i * width};
    qsort(order, count, sizeof(*order), by_ranks);
    for (int i = 0; i < count; i++) {
        samples->groups.items[i] = order[i].group;
        samples->groups.items[i].rank = width ? order[i].ranks[width - 1] : 0;
    }
    free(order);
    free(ranks);
}
