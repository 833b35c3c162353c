/* Resuming a sweep. It keeps the rows of its file that are of its own script and seed, whose
 * parameters are in its grid, and whose inputs have not changed. */
#include "resumption.h"

#include <sys/stat.h>

#include "entente/base/watchdog.h"
#include "provenance.h"

struct resumer {
    const struct sweep *sweep;
    struct row_store old, *store;
    struct timespec modified; /* of the file */
    bool has_same_grid;
    bool has_own_script; /* if its rows have no keys to show that */
    int_list columns;    /* the store's for the old ones, once a row is kept */
};

char *resumption_id(const struct sweep *sweep)
{
    uint64_t fingerprint = sweep->fingerprint;
    for (int i = 0; i < sweep->grid->values.count; i++) {
        const struct values *values = &sweep->grid->values.items[i];
        fingerprint = fingerprint_add(fingerprint + 1, names_at(&sweep->grid->names, i));
        for (long long j = 0; j < values->count; j++) {
            char *text = values_at(values, j);
            fingerprint = fingerprint_add(fingerprint, text);
            free(text);
        }
    }
    return row_store_id(fingerprint, (long)grid_size(sweep->grid));
}

/* Whether the file's id is that of this script, on the grid that the file's rows span. */
static bool spans_own_grid(struct resumer *self, struct error *error)
{
    const struct names *parameters = &self->sweep->grid->names;
    uint64_t fingerprint = self->sweep->fingerprint;
    for (int i = 0; i < names_count(parameters); i++) {
        struct names values = {0};
        SET_EACH(run, self->old.present)
            if (row_store_fetch(&self->old, run, error))
                names_intern(&values, row_store_cell(&self->old, names_at(parameters, i)));
        fingerprint = fingerprint_add(fingerprint + 1, names_at(parameters, i));
        for (int j = 0; j < names_count(&values); j++)
            fingerprint = fingerprint_add(fingerprint, names_at(&values, j));
        names_free(&values);
    }
    char *id = row_store_id(fingerprint, self->old.present->size);
    const bool is_own = text_equal(id, self->old.id);
    free(id);
    return is_own;
}

/* The run of this sweep that the row in hand stands for, or -1. */
static long find_run(const struct resumer *self, long old_run)
{
    if (self->has_same_grid)
        return old_run;
    const struct grid *grid = self->sweep->grid;
    long run = 0;
    for (int i = 0; i < grid->values.count; i++) {
        const struct values *values = &grid->values.items[i];
        const long long index =
            values_find(values, row_store_cell(&self->old, names_at(&grid->names, i)));
        if (index < 0)
            return -1;
        run = (long)(run * values->count + index);
    }
    const uint64_t key = provenance_key_in(row_store_cell(&self->old, SWEEP_INPUTS));
    return (key ? key == provenance_key(self->sweep, run) : self->has_own_script) ? run : -1;
}

/* The parameters stay in front, in the order in which they are given now. */
static bool add_columns(struct resumer *self, struct error *error)
{
    const int last_parameter = names_count(&self->sweep->grid->names) - 1;
    int column = -1;
    for (int i = 0; i < self->old.order.count; i++) {
        column =
            row_store_column(self->store, names_at(&self->old.columns, self->old.order.items[i]),
                             column > last_parameter ? column : last_parameter, error);
        if (column < 0)
            return false;
        LIST_PUSH(self->columns, column);
    }
    return true;
}

static bool keep_row(struct resumer *self, long run, bool is_good, const char *inputs,
                     struct error *error)
{
    struct row_store *store = self->store;
    if (self->columns.count == 0 && !add_columns(self, error))
        return false;
    for (int i = 0; i < self->columns.count; i++) {
        const char *name = names_at(&store->columns, self->columns.items[i]);
        if (!text_equal(name, SWEEP_INPUTS) && !text_equal(name, SWEEP_RUN) &&
            !text_equal(name, SWEEP_ID))
            row_store_put(store, self->columns.items[i], row_store_cell(&self->old, name));
    }
    char *number = text_format("%ld", run + 1);
    row_store_put(store, names_find(&store->columns, SWEEP_INPUTS), inputs);
    row_store_put(store, names_find(&store->columns, SWEEP_RUN), number);
    row_store_put(store, names_find(&store->columns, SWEEP_ID), store->id);
    free(number);
    return row_store_keep(store, run, is_good, error);
}

/* The row's inputs may show which of the scripts has changed. */
static bool refuse_sweep(const struct resumer *self, struct error *error)
{
    const struct sweep *sweep = self->sweep;
    char *changed = provenance_find_change(row_store_cell(&self->old, SWEEP_INPUTS),
                                           self->store->inputs, sweep);
    error_set(
        error,
        "%s has rows of another sweep: %s or the seed differs, or the grid lacks their values",
        sweep->path, changed ? changed : sweep->script);
    error->note = text_copy("Choose another out=, or drop those rows with replace=yes.\n");
    free(changed);
    return false;
}

static bool refuse_change(const struct sweep *sweep, const char *name, bool is_guess,
                          struct error *error)
{
    error_set(error, "%s has changed since rows of %s were made from it", name, sweep->path);
    error->note = text_format(
        "Choose another out=, or make those rows again with replace=yes.\n%s",
        is_guess ? "Only its date shows this. If it is the same, `touch` the sweep's file.\n" : "");
    return false;
}

/* A row that did not end well is no loss, so it is made again if its files have changed. */
static bool resume_row(struct resumer *self, long old_run, struct resumption *resumption,
                       struct error *error)
{
    const struct sweep *sweep = self->sweep;
    const bool is_good = set_has(self->old.good, (int)old_run);
    const long run = find_run(self, old_run);
    if (run < 0) {
        resumption->dropped++;
        if (!sweep->replace)
            return refuse_sweep(self, error);
        return true;
    }
    /* A row that is not kept is made again. */
    if (!is_good && sweep->again == AGAIN_FAILED && run % sweep->shard_count == sweep->shard)
        return true;
    const char *stated = row_store_cell(&self->old, SWEEP_INPUTS);
    char *inputs = *stated ? text_copy(stated) : provenance_guess(sweep, run, &self->modified);
    char *changed = provenance_find_change(inputs, self->store->inputs, sweep);
    bool valid = true;
    if (!changed)
        valid = keep_row(self, run, is_good, inputs, error);
    else if (is_good && !sweep->replace)
        valid = refuse_change(sweep, changed, !*stated, error);
    else
        resumption->dropped++;
    free(changed);
    free(inputs);
    return valid;
}

static bool resume_rows(struct resumer *self, struct resumption *resumption, struct error *error)
{
    self->has_same_grid = text_equal(self->old.id, self->store->id);
    self->has_own_script = self->has_same_grid || spans_own_grid(self, error);
    resumption->is_renumbered = !self->has_same_grid;
    SET_EACH(run, self->old.present) {
        if (watchdog_poll())
            return error_set(error, "%s", watchdog_reason());
        if (!row_store_fetch(&self->old, run, error) || !resume_row(self, run, resumption, error))
            return false;
    }
    return true;
}

/* With again=all the file is read only to make sure that it is a sweep's. */
bool resumption_read(struct resumption *self, struct row_store *store, const struct sweep *sweep,
                     struct error *error)
{
    *self = (struct resumption){0};
    struct stat status;
    if (stat(sweep->path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return error_set(error, "%s is not a plain file", sweep->path);
    if (sweep->replace && (sweep->again == AGAIN_ALL || !sweep_is_file(sweep->path)))
        return true;
    struct resumer resumer = {.sweep = sweep, .store = store, .modified = status.st_mtim};
    bool valid = row_store_read(&resumer.old, sweep->path, error);
    if (!valid && !watchdog_poll())
        error->note =
            text_copy("The file is left as it is; again=all replace=yes writes over it.\n");
    if (valid && resumer.old.id && sweep->again != AGAIN_ALL)
        valid = resume_rows(&resumer, self, error);
    row_store_free(&resumer.old);
    free(resumer.columns.items);
    return valid;
}
