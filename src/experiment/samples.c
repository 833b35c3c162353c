/* A group-by over a table, in one pass: rows that pass the filters are grouped by their keys, and
 * each group gets a sample of each measure. */
#include <math.h>
#include <string.h>

#include "entente/base/interner.h"
#include "entente/experiment/statistics.h"
#include "entente/experiment/sweep.h"
#include "group_keys.h"
#include "pairing.h"
#include "table.h"

enum { MOST_GROUPS = 100000, MOST_FILTER_VALUES = 1000000 };

struct measure {
    int column;
    long numbers, texts;
    double sum;
    struct error first_text; /* why that is no number */
};

struct filter {
    int column;
    bool is_literal; /* equal numbers match only if they are spelt alike */
    struct names allowed;
    struct names spellings, values; /* of the cells that matched */
};

struct grouping {
    struct table table;
    const struct selection *selection;
    struct samples *samples;
    const struct set *literal_filters;
    int_list by;
    LIST(struct measure) measures;
    LIST(struct filter) filters;
    int outcome; /* the column by which rows are left out, or -1 */
    struct interner group_numbers;
    text_list keys;
    char *first_cause; /* of any failure */
    struct row_pairing pairing;
};

void selection_free(struct selection *selection)
{
    text_list_clear(&selection->by);
    text_list_clear(&selection->measures);
    text_list_clear(&selection->pair_by);
    grid_free(&selection->filters);
}

static bool add_filter(struct grouping *self, const char *name, const struct values *values,
                       struct error *error)
{
    struct filter filter = {.column = table_require(&self->table, name, error),
                            .is_literal = set_has(self->literal_filters, self->filters.count)};
    if (filter.column < 0)
        return false;
    if (values->count > MOST_FILTER_VALUES)
        return error_set(error, "a filter has at most 1,000,000 values");
    for (long long i = 0; i < values->count; i++) {
        char *key = group_key_trim(values_at(values, i));
        char *value = group_key_value(key);
        names_intern(&filter.allowed, filter.is_literal ? key : value);
        free(value);
        free(key);
    }
    LIST_PUSH(self->filters, filter);
    return true;
}

/* When every column is tried, one of lists such as "1,2" must not settle the decimal sign of a file
 * that has plain decimal points. */
static void prefer_points(struct sheet *sheet)
{
    struct error ignored = {0};
    for (int column = 0; sheet->separator == ',' && column < sheet->columns.count; column++) {
        if (sheet->decimal || !sheet_is_numeric(sheet, column))
            continue;
        double number = 0;
        for (int row = sheet->first_row; !sheet->decimal && row < sheet->rows.count; row++)
            if (!strchr(sheet_cell(sheet, row, column), ','))
                sheet_number(sheet, row, column, "value", &number, &ignored);
    }
    error_clear(&ignored);
}

static bool find_columns(struct table *table, struct error *error)
{
    struct grouping *self = (struct grouping *)table;
    const struct selection *selection = self->selection;
    self->outcome = table_find(table, SWEEP_OUTCOME);
    for (int i = 0; i < selection->by.count; i++) {
        const int column = table_require(table, selection->by.items[i], error);
        if (column < 0)
            return false;
        LIST_PUSH(self->by, column);
    }
    for (int i = 0; i < selection->measures.count; i++) {
        const int column = table_require(table, selection->measures.items[i], error);
        if (column < 0)
            return false;
        LIST_PUSH(self->measures, (struct measure){.column = column});
    }
    /* If none is named, every column is tried but the keys, the seed and the sweep's own. */
    if (selection->measures.count == 0)
        prefer_points(&table->sheet);
    for (int i = 0; selection->measures.count == 0 && i < table->places.count; i++)
        if (!table_is_among(&self->by, i) &&
            !text_starts_with(names_at(&table->columns, i), "sweep.") &&
            i != table_find(table, "seed"))
            LIST_PUSH(self->measures, (struct measure){.column = i});
    for (int i = 0; i < selection->filters.values.count; i++) {
        if (!add_filter(self, names_at(&selection->filters.names, i),
                        &selection->filters.values.items[i], error))
            return false;
        self->outcome = self->filters.items[i].column == self->outcome ? -1 : self->outcome;
    }
    /* Failed runs are left out, unless the user groups or filters by the outcome. */
    self->outcome = table_is_among(&self->by, self->outcome) ? -1 : self->outcome;
    return !selection->pairs ||
           pairing_begin(&self->pairing, table, &selection->pair_by, &self->by, error);
}

static bool apply_filters(struct grouping *self, bool *passes, struct error *error)
{
    *passes = true;
    for (int i = 0; i < self->filters.count; i++) {
        struct filter *filter = &self->filters.items[i];
        char *key = table_plain_cell(&self->table, filter->column, error);
        if (!key)
            return false;
        char *value = group_key_value(group_key_trim(key));
        if (names_find(&filter->allowed, filter->is_literal ? key : value) >= 0) {
            names_intern(&filter->spellings, key);
            names_intern(&filter->values, value);
        } else {
            *passes = false;
        }
        free(value);
        free(key);
    }
    return true;
}

static struct group *group_of_row(struct grouping *self, struct error *error)
{
    struct samples *samples = self->samples;
    for (int i = 0; i < self->by.count; i++) {
        char *key = table_plain_cell(&self->table, self->by.items[i], error);
        if (!key)
            return NULL;
        LIST_PUSH(self->keys, group_key_trim(key));
    }
    for (int i = 0; i < self->keys.count; i++)
        interner_draft(&self->group_numbers, self->keys.items[i], strlen(self->keys.items[i]) + 1);
    const int number = interner_close(&self->group_numbers);
    if (number >= MOST_GROUPS) {
        error_set(error, "there are more than 100,000 groups");
        return NULL;
    }
    if (number == samples->groups.count) {
        LIST_PUSH(samples->groups,
                  (struct group){.keys = self->keys,
                                 .samples = memory_new(self->measures.count, sizeof(number_list)),
                                 .units = memory_new(self->measures.count, sizeof(int_list))});
        self->keys = (text_list){0};
    }
    text_list_clear(&self->keys);
    return &samples->groups.items[number];
}

/* Returns the row's unit, or -1 if rows are not paired. */
static int add_trial(struct grouping *self, struct group *group)
{
    if (!self->selection->pairs)
        return -1;
    const struct trial trial = pairing_trial(&self->pairing, &self->table);
    LIST_PUSH(group->trials, trial);
    return trial.unit;
}

/* A run that failed has no results, so it belongs to no group that is told by one of those. */
static bool take_failure(struct grouping *self, struct error *error)
{
    const int column = table_find(&self->table, SWEEP_ERROR);
    const char *cause = column >= 0 ? table_cell(&self->table, column) : "";
    cause = *cause ? cause : table_cell(&self->table, self->outcome);
    if (self->samples->left_out++ == 0)
        self->first_cause = text_copy(cause);
    for (int i = 0; i < self->by.count; i++)
        if (!*table_cell(&self->table, self->by.items[i]))
            return true;
    struct group *group = group_of_row(self, error);
    if (!group)
        return false;
    if (group->failed++ == 0)
        group->cause = text_copy(cause);
    add_trial(self, group);
    return true;
}

/* A spreadsheet's row of sums is no observation. It comes last, says so, and has the sum of a
 * column. */
static bool is_total(struct grouping *self)
{
    if (!sheet_is_last(&self->table.sheet, self->table.row) ||
        !sheet_says_total(&self->table.sheet, self->table.row))
        return false;
    struct error ignored = {0};
    bool has_sum = false;
    for (int i = 0; i < self->measures.count; i++) {
        const struct measure *measure = &self->measures.items[i];
        double number = NAN;
        has_sum |= measure->numbers > 1 && measure->sum != 0 &&
                   table_number(&self->table, measure->column, &number, &ignored) &&
                   fabs(number - measure->sum) <= 1e-6 * fabs(measure->sum);
    }
    error_clear(&ignored);
    return has_sum;
}

static bool take_row(struct table *table, struct error *error)
{
    struct grouping *self = (struct grouping *)table;
    bool passes = false;
    pairing_note_row(&self->pairing, table);
    if (!apply_filters(self, &passes, error))
        return false;
    if (!passes)
        return true;
    if (self->outcome >= 0 && !text_equal(table_cell(table, self->outcome), "ok"))
        return take_failure(self, error);
    if (is_total(self)) {
        self->samples->warning =
            text_format("line %d has the totals of the rows above it, and is left out",
                        table->sheet.rows.items[table->row].line);
        return true;
    }
    struct group *group = group_of_row(self, error);
    if (!group)
        return false;
    if (group->rows++ == 0)
        group->first_row = self->samples->rows;
    self->samples->rows++;
    const int unit = add_trial(self, group);
    for (int i = 0; i < self->measures.count; i++) {
        struct measure *measure = &self->measures.items[i];
        double number = NAN;
        /* A column of text is soon given up, since an error for each cell is slow. */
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
            measure->sum += number;
            LIST_PUSH(group->samples[i], number);
            if (unit >= 0)
                LIST_PUSH(group->units[i], unit);
        }
    }
    return true;
}

/* Of columns that were not asked for, those with text or with nothing go. */
static void choose_measures(struct grouping *self)
{
    struct samples *samples = self->samples;
    for (int i = 0; i < self->measures.count; i++) {
        const struct measure *measure = &self->measures.items[i];
        const char *name = names_at(&self->table.columns, measure->column);
        const bool stays =
            self->selection->measures.count > 0 || (measure->numbers > 0 && measure->texts == 0);
        if (!stays && measure->texts > 0 && !samples->warning &&
            (measure->numbers > 0 || strstr(measure->first_text.message, "decimal")))
            samples->warning = text_format("the column '%s' is left out, for line %d: %s", name,
                                           measure->first_text.line, measure->first_text.message);
        for (int j = 0; j < samples->groups.count; j++) {
            number_list *lists = samples->groups.items[j].samples;
            int_list *units = samples->groups.items[j].units;
            if (stays) {
                lists[samples->measures.count] = lists[i];
                units[samples->measures.count] = units[i];
            } else {
                free(lists[i].items);
                free(units[i].items);
            }
        }
        if (stays)
            LIST_PUSH(samples->measures, text_copy(name));
    }
}

/* What a pass over the file has learnt for the next. */
struct reading {
    struct set *literal_filters; /* those that matched one number in two spellings */
    int parameters;
    bool must_repeat;
    char *first_cause;
};

static bool gather(struct samples *samples, const struct selection *selection,
                   struct reading *reading, struct error *error)
{
    struct grouping self = {.table = {.path = selection->path,
                                      .options = selection->options,
                                      .begin = find_columns,
                                      .take_row = take_row},
                            .selection = selection,
                            .samples = samples,
                            .literal_filters = reading->literal_filters,
                            .pairing = {.parameters = reading->parameters, .run = -1}};
    const text_list *named = selection->by.count ? &selection->by : &selection->measures;
    const bool valid = table_read(&self.table, named->count ? named->items[0] : NULL, error);
    for (int i = 0; i < self.by.count; i++)
        LIST_PUSH(samples->by, text_copy(names_at(&self.table.columns, self.by.items[i])));
    choose_measures(&self);
    pairing_report(&self.pairing, &self.table, samples);
    group_keys_sort(samples);
    free(reading->first_cause);
    reading->first_cause = self.first_cause;
    reading->must_repeat = self.pairing.needs_more_parameters;
    reading->parameters = self.pairing.parameters + self.pairing.needs_more_parameters;
    for (int i = 0; i < self.measures.count; i++)
        error_clear(&self.measures.items[i].first_text);
    for (int i = 0; i < self.filters.count; i++) {
        struct filter *filter = &self.filters.items[i];
        if (!filter->is_literal && names_count(&filter->spellings) > names_count(&filter->values)) {
            set_add(reading->literal_filters, i);
            reading->must_repeat = true;
        }
        names_free(&filter->allowed);
        names_free(&filter->spellings);
        names_free(&filter->values);
    }
    text_list_clear(&self.keys);
    interner_free(&self.group_numbers);
    pairing_free(&self.pairing);
    table_free(&self.table);
    free(self.by.items);
    free(self.measures.items);
    free(self.filters.items);
    return valid;
}

static bool refuse_empty(const struct samples *samples, const struct selection *selection,
                         const char *cause, struct error *error)
{
    const bool is_filtered = selection->filters.values.count > 0;
    if (samples->left_out > 0)
        return error_set(error, "every run in %s%s failed (%ld of %ld); the first: %s",
                         selection->path, is_filtered ? " with those values" : "",
                         samples->left_out, samples->left_out, cause);
    if (is_filtered)
        return error_set(error, "no row of %s has those values", selection->path);
    return error_set(error, "%s has no rows", selection->path);
}

/* A column that is asked for is missing if no run got as far as to make it. */
static void blame_failed_runs(const struct selection *selection, struct error *error)
{
    const struct selection all = {.path = selection->path, .options = selection->options};
    struct reading reading = {.literal_filters = set_new(0)};
    struct samples samples = {0};
    struct error ignored = {0};
    if (gather(&samples, &all, &reading, &ignored) && samples.rows == 0 && samples.left_out > 0) {
        error_clear(error);
        refuse_empty(&samples, &all, reading.first_cause, error);
    }
    error_clear(&ignored);
    samples_free(&samples);
    free(reading.literal_filters);
    free(reading.first_cause);
}

bool samples_read(struct samples *samples, const struct selection *selection, struct error *error)
{
    /* `size=0.5` finds 0.50. But where 3.1 finds both 3.1 and 3.10, only the first was meant. */
    struct reading reading = {.literal_filters = set_new(selection->filters.values.count)};
    bool valid = gather(samples, selection, &reading, error);
    while (valid && reading.must_repeat) {
        samples_free(samples);
        *samples = (struct samples){0};
        valid = gather(samples, selection, &reading, error);
    }
    if (!valid && samples->rows == 0 && sweep_is_file(selection->path))
        blame_failed_runs(selection, error);
    if (valid && samples->rows == 0)
        valid = refuse_empty(samples, selection, reading.first_cause, error);
    free(reading.literal_filters);
    free(reading.first_cause);
    return valid;
}

static void group_free(struct group *group, int measures)
{
    for (int i = 0; i < measures; i++) {
        free(group->samples[i].items);
        free(group->units[i].items);
    }
    free(group->samples);
    free(group->units);
    free(group->trials.items);
    free(group->cause);
    text_list_clear(&group->keys);
}

void samples_free(struct samples *samples)
{
    for (int i = 0; i < samples->groups.count; i++)
        group_free(&samples->groups.items[i], samples->measures.count);
    for (int i = 0; i < samples->failures.count; i++)
        group_free(&samples->failures.items[i], samples->measures.count);
    text_list_clear(&samples->by);
    text_list_clear(&samples->measures);
    text_list_clear(&samples->paired_by);
    free(samples->groups.items);
    free(samples->failures.items);
    free(samples->warning);
}
