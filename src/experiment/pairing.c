/* Finds the units of a paired test. A sweep's file begins with its parameters, and does not say how
 * many they are. So they are the fewest first columns that have the seed among them and tell all
 * the runs apart. */
#include "pairing.h"

#include <string.h>

#include "entente/experiment/sweep.h"
#include "group_keys.h"
#include "row_store.h"

bool pairing_begin(struct row_pairing *self, const struct table *table, const text_list *named,
                   const int_list *by, struct error *error)
{
    for (int i = 0; i < named->count; i++) {
        const int column = table_require(table, named->items[i], error);
        if (column < 0)
            return false;
        LIST_PUSH(self->columns, column);
    }
    const int seed = table_find(table, "seed");
    self->run = named->count == 0 ? table_find(table, SWEEP_RUN) : -1;
    if (self->run >= 0 && self->parameters <= seed)
        self->parameters = seed + 1;
    for (int i = 0; self->run >= 0 && i < self->parameters; i++)
        if (!table_is_among(by, i))
            LIST_PUSH(self->columns, i);
    if (named->count == 0 && self->run < 0 && seed >= 0 && !table_is_among(by, seed))
        LIST_PUSH(self->columns, seed);
    return true;
}

static void draft_cell(struct interner *interner, const struct table *table, int column)
{
    char *key = group_key_trim(text_copy(table_cell(table, column)));
    interner_draft(interner, key, strlen(key) + 1);
    free(key);
}

static long run_of_row(const struct row_pairing *self, const struct table *table)
{
    return self->run >= 0 ? strtol(table_cell(table, self->run), NULL, 10) : 0;
}

void pairing_note_row(struct row_pairing *self, const struct table *table)
{
    if (self->run < 0)
        return;
    interner_draft_int(&self->settings, 0);
    for (int i = 0; i < self->parameters; i++)
        draft_cell(&self->settings, table, i);
    const int setting = interner_close(&self->settings);
    if (setting == self->runs.count)
        LIST_PUSH(self->runs, run_of_row(self, table));
    self->needs_more_parameters |=
        self->runs.items[setting] != run_of_row(self, table) &&
        self->parameters < names_count(&table->columns) &&
        !text_starts_with(names_at(&table->columns, self->parameters), "sweep.");
    const int id = table_find(table, SWEEP_ID);
    self->is_partial = id < 0 || self->runs.count != row_store_runs_of(table_cell(table, id));
}

struct trial pairing_trial(struct row_pairing *self, const struct table *table)
{
    interner_draft_int(&self->units, 0);
    for (int i = 0; i < self->columns.count; i++)
        draft_cell(&self->units, table, self->columns.items[i]);
    return (struct trial){.run = run_of_row(self, table), .unit = interner_close(&self->units)};
}

void pairing_report(const struct row_pairing *self, const struct table *table,
                    struct samples *samples)
{
    for (int i = 0; i < self->columns.count; i++)
        LIST_PUSH(samples->paired_by, text_copy(names_at(&table->columns, self->columns.items[i])));
    samples->has_units = self->columns.count > 0;
    samples->is_partial = self->is_partial;
}

void pairing_free(struct row_pairing *self)
{
    interner_free(&self->units);
    interner_free(&self->settings);
    free(self->columns.items);
    free(self->runs.items);
}
