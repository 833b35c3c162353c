/* Reading a table into groups. */
#include <math.h>
#include <string.h>

#include "entente/map.h"
#include "entente/statistics.h"
#include "entente/sweep.h"
#include "table.h"

enum { MOST_GROUPS = 100000, MOST_FILTER_VALUES = 1000000 };

struct measure {
    int column;
    long numbers, texts;
    struct error first_text; /* why that is no number */
};

struct filter {
    int column;
    struct names allowed;
};

struct gatherer {
    struct table table;
    const struct selection *selection;
    struct samples *samples;
    int_list by;
    LIST(struct measure) measures;
    LIST(struct filter) filters;
    int outcome; /* the column by which rows are left out, or -1 */
    struct map group_numbers;
    text_list keys;
};

void selection_free(struct selection *selection)
{
    text_list_clear(&selection->by);
    text_list_clear(&selection->measures);
    grid_free(&selection->filters);
}

/* Takes over a text. Equal numbers get one spelling, unless they are too long to be exact. */
static char *as_key(char *text)
{
    double number = 0;
    if (strlen(text) > 15 || !text_to_number(text, &number))
        return text;
    free(text);
    return text_format("%.15g", number + 0.0);
}

static bool add_filter(struct gatherer *self, const char *name, const struct values *values,
                       struct error *error)
{
    struct filter filter = {table_require(&self->table, name, error)};
    if (filter.column < 0 || values->count > MOST_FILTER_VALUES)
        return filter.column >= 0 && error_set(error, "a filter has at most 1,000,000 values");
    for (long long i = 0; i < values->count; i++) {
        char *key = as_key(values_at(values, i));
        names_intern(&filter.allowed, key);
        free(key);
    }
    LIST_PUSH(self->filters, filter);
    return true;
}

static bool is_listed(const int_list *columns, int column)
{
    for (int i = 0; i < columns->count; i++)
        if (columns->items[i] == column)
            return true;
    return false;
}

static bool find_columns(struct table *table, struct error *error)
{
    struct gatherer *self = (struct gatherer *)table;
    const struct selection *selection = self->selection;
    self->outcome = table_find(table, SWEEP_OUTCOME);
    for (int i = 0; i < selection->by.count + selection->measures.count; i++) {
        const bool groups = i < selection->by.count;
        const int column = table_require(
            table,
            groups ? selection->by.items[i] : selection->measures.items[i - selection->by.count],
            error);
        if (column < 0)
            return false;
        if (groups)
            LIST_PUSH(self->by, column);
        else
            LIST_PUSH(self->measures, (struct measure){column});
    }
    for (int i = 0; selection->measures.count == 0 && i < table->places.count; i++)
        if (!is_listed(&self->by, i) && !text_starts_with(names_at(&table->columns, i), "sweep.") &&
            i != table_find(table, "seed"))
            LIST_PUSH(self->measures, (struct measure){i});
    for (int i = 0; i < selection->filters.values.count; i++) {
        if (!add_filter(self, names_at(&selection->filters.names, i),
                        &selection->filters.values.items[i], error))
            return false;
        self->outcome = self->filters.items[i].column == self->outcome ? -1 : self->outcome;
    }
    self->outcome = is_listed(&self->by, self->outcome) ? -1 : self->outcome;
    return true;
}

static bool passes_filters(const struct gatherer *self)
{
    bool passes = true;
    for (int i = 0; passes && i < self->filters.count; i++) {
        char *key = as_key(table_plain_cell(&self->table, self->filters.items[i].column));
        passes = names_find(&self->filters.items[i].allowed, key) >= 0;
        free(key);
    }
    return passes;
}

static const struct group *group_of_row(struct gatherer *self)
{
    struct samples *samples = self->samples;
    uint64_t digest = 0;
    for (int i = 0; i < self->by.count; i++) {
        LIST_PUSH(self->keys, as_key(table_plain_cell(&self->table, self->by.items[i])));
        digest = fingerprint_add(digest, self->keys.items[i]);
    }
    const int number = map_intern(&self->group_numbers, digest, samples->groups.count);
    if (number == samples->groups.count) {
        LIST_PUSH(samples->groups, (struct group){self->keys, memory_new(self->measures.count,
                                                                         sizeof(number_list))});
        self->keys = (text_list){0};
    }
    text_list_clear(&self->keys);
    return &samples->groups.items[number];
}

static bool take_row(struct table *table, struct error *error)
{
    struct gatherer *self = (struct gatherer *)table;
    if (!passes_filters(self))
        return true;
    if (self->outcome >= 0 && !text_equal(table_cell(table, self->outcome), "ok")) {
        self->samples->left_out++;
        return true;
    }
    const struct group *group = group_of_row(self);
    self->samples->rows++;
    for (int i = 0; i < self->measures.count; i++) {
        struct measure *measure = &self->measures.items[i];
        double number = NAN;
        if (measure->texts > measure->numbers + 100)
            continue;
        if (!table_number(table, measure->column, &number, error)) {
            if (self->selection->measures.count > 0)
                return false;
            if (measure->texts++ == 0)
                error_assign(&measure->first_text, error);
            error_clear(error);
        } else if (!isnan(number)) {
            measure->numbers++;
            LIST_PUSH(group->samples[i], number);
        }
    }
    return self->samples->groups.count <= MOST_GROUPS ||
           error_set(error, "there are more than 100,000 groups");
}

/* Of columns that were not asked for, those with text or with nothing go. */
static void choose_measures(struct gatherer *self)
{
    struct samples *samples = self->samples;
    for (int i = 0; i < self->measures.count; i++) {
        const struct measure *measure = &self->measures.items[i];
        const char *name = names_at(&self->table.columns, measure->column);
        const bool stays =
            self->selection->measures.count > 0 || (measure->numbers > 0 && measure->texts == 0);
        if (!stays && measure->texts > 0 && !samples->warning &&
            (measure->numbers > 0 || strstr(measure->first_text.message, "ambiguous")))
            samples->warning = text_format("the column '%s' is left out, for line %d: %s", name,
                                           measure->first_text.line, measure->first_text.message);
        for (int j = 0; j < samples->groups.count; j++) {
            number_list *lists = samples->groups.items[j].samples;
            if (stays)
                lists[samples->measures.count] = lists[i];
            else
                free(lists[i].items);
        }
        if (stays)
            LIST_PUSH(samples->measures, text_copy(name));
    }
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

static void sort_groups(struct samples *samples)
{
    const int count = samples->groups.count;
    const int width = samples->by.count;
    double *ranks = memory_new((size_t)count * width, sizeof(double));
    struct ranked_group *order = memory_new(count, sizeof(*order));
    for (int key = 0; key < width; key++) {
        struct names seen = {0};
        bool are_numbers = true;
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

bool samples_read(struct samples *samples, const struct selection *selection, struct error *error)
{
    struct gatherer self = {{selection->path, .begin = find_columns, take_row}, selection, samples};
    const text_list *named = selection->by.count ? &selection->by : &selection->measures;
    const bool valid = table_read(&self.table, named->count ? named->items[0] : NULL, error);
    for (int i = 0; i < self.by.count; i++)
        LIST_PUSH(samples->by, text_copy(names_at(&self.table.columns, self.by.items[i])));
    choose_measures(&self);
    sort_groups(samples);
    for (int i = 0; i < self.measures.count; i++)
        error_clear(&self.measures.items[i].first_text);
    for (int i = 0; i < self.filters.count; i++)
        names_free(&self.filters.items[i].allowed);
    map_free(&self.group_numbers);
    table_free(&self.table);
    free(self.by.items);
    free(self.measures.items);
    free(self.filters.items);
    return valid && (samples->rows > 0 ||
                     error_set(error,
                               samples->left_out
                                   ? "no run in %s ended well; its column " SWEEP_ERROR " says why"
                               : selection->filters.values.count ? "no row of %s has those values"
                                                                 : "%s has no rows",
                               selection->path));
}

void samples_free(struct samples *samples)
{
    for (int i = 0; i < samples->groups.count; i++) {
        for (int j = 0; j < samples->measures.count; j++)
            free(samples->groups.items[i].samples[j].items);
        free(samples->groups.items[i].samples);
        text_list_clear(&samples->groups.items[i].keys);
    }
    text_list_clear(&samples->by);
    text_list_clear(&samples->measures);
    free(samples->groups.items);
    free(samples->warning);
}
