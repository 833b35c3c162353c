/* Makes the runs of a sweep. Each row is appended as its run ends, so a sweep that is killed loses
 * only the runs in hand. The file is written anew, and atomically, when it needs another column,
 * and at the end to put it in order. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "entente/base/watchdog.h"
#include "lock.h"
#include "provenance.h"
#include "resumption.h"
#include "worker_pool.h"

enum { BAR_WIDTH = 20 };
static const double PROGRESS_INTERVAL = 0.1;

struct sweeper {
    const struct sweep *sweep;
    struct row_store store;
    struct resumption resumption;
    FILE *out; /* NULL until the file has been brought into shape */
    long next, highest;
    bool is_in_order;
    long wanted, made, failed, limited, crashed;
    json_t *first_error;
    double began, shown;
};

static bool add_columns(struct sweeper *self, struct error *error)
{
    static const char *const own[] = {SWEEP_OUTCOME, SWEEP_ERROR, SWEEP_INPUTS, SWEEP_RUN,
                                      SWEEP_ID};
    const struct names *parameters = &self->sweep->grid->names;
    const int count = names_count(parameters);
    int column = -1;
    for (int i = 0; i < count + COUNT_OF(own); i++) {
        column = row_store_column(
            &self->store, i < count ? names_at(parameters, i) : own[i - count], column, error);
        if (column < 0)
            return false;
    }
    return true;
}

static bool rewrite(struct sweeper *self, struct error *error)
{
    if (self->out)
        fclose(self->out);
    self->out = NULL;
    self->is_in_order = true;
    return row_store_write(&self->store, self->sweep->path, &self->out, error);
}

/* A worker that died has not told what it read. */
static bool check_inputs(struct sweeper *self, long run, json_t *row, struct error *error)
{
    if (!result_has(row, SWEEP_INPUTS)) {
        char *guess = provenance_guess(self->sweep, run, NULL);
        result_put_text(row, SWEEP_INPUTS, guess);
        free(guess);
    }
    char *changed =
        provenance_find_change(result_get_text(row, SWEEP_INPUTS), self->store.inputs, self->sweep);
    if (!changed)
        return true;
    error_set(error, "%s changed while the sweep ran, so it stopped", changed);
    error->note = text_copy("The same command with replace=yes makes its rows again.\n");
    free(changed);
    return false;
}

static bool add_row(struct sweeper *self, long run, json_t *row, struct error *error)
{
    struct row_store *store = &self->store;
    const int columns = store->order.count;
    const char *name = NULL;
    const json_t *text = NULL;
    int column = -1;
    if (!check_inputs(self, run, row, error))
        return false;
    result_put(row, SWEEP_RUN, json_sprintf("%ld", run + 1));
    result_put_text(row, SWEEP_ID, store->id);
    json_object_foreach(row, name, text) {
        column = row_store_column(store, name, column, error);
        if (column < 0)
            return false;
        row_store_put(store, column, json_string_value(text));
    }
    const char *outcome = result_get_text(row, SWEEP_OUTCOME);
    if (!row_store_keep(store, run, text_equal(outcome, "ok"), error))
        return false;
    self->made++;
    self->failed += !text_equal(outcome, "ok");
    self->limited += text_equal(outcome, "limit");
    self->crashed += text_equal(outcome, "crashed");
    if (!self->first_error)
        self->first_error = json_incref(json_object_get(row, SWEEP_ERROR));
    self->is_in_order &= run > self->highest;
    self->highest = run > self->highest ? run : self->highest;
    if (store->order.count > columns)
        return rewrite(self, error);
    row_store_append(store, self->out);
    if (fflush(self->out) != 0)
        return error_set(error, "cannot write %s: %s", self->sweep->path, strerror(errno));
    return true;
}

static void show_progress(struct sweeper *self)
{
    const double now = watchdog_clock();
    if (now < self->shown + PROGRESS_INTERVAL)
        return;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputc('[', out);
    for (int i = 0; i < BAR_WIDTH; i++)
        fputc(i < self->made * BAR_WIDTH / self->wanted ? '#' : '.', out);
    fprintf(out, "] %ld of %ld", self->made, self->wanted);
    if (self->failed)
        fprintf(out, ", %ld failed", self->failed);
    if (self->made > 0) {
        const long left = lround(
            ceil((now - self->began) / (double)self->made * (double)(self->wanted - self->made)));
        fprintf(out, ", %ld:%02ld:%02ld left", left / 3600, left / 60 % 60, left % 60);
    }
    char *line = text_end(&builder);
    self->sweep->show_progress(self->sweep->context, line);
    self->shown = now;
    free(line);
}

/* Moves to the next run of the shard that has no row, and says whether there is one. */
static bool find_next(struct sweeper *self)
{
    while (self->next < self->store.present->size && set_has(self->store.present, (int)self->next))
        self->next += self->sweep->shard_count;
    return self->next < self->store.present->size;
}

static bool work(struct sweeper *self, struct error *error)
{
    struct worker_pool *pool = worker_pool_new(self->sweep);
    bool valid = true;
    self->began = self->shown = watchdog_clock();
    while (valid && self->made < self->wanted && !watchdog_poll()) {
        for (; valid && worker_pool_busy_count(pool) < self->sweep->jobs && find_next(self);
             self->next += self->sweep->shard_count)
            valid = worker_pool_assign(pool, self->next, error);
        long run = 0;
        json_t *row = valid ? worker_pool_collect(pool, &run) : NULL;
        if (row)
            valid = add_row(self, run, row, error);
        json_decref(row);
        show_progress(self);
    }
    worker_pool_free(pool);
    self->sweep->show_progress(self->sweep->context, NULL);
    if (!valid || self->is_in_order)
        return valid;
    return rewrite(self, error);
}

/* A file that lacks nothing stays just as it is. */
static bool resume(struct sweeper *self, json_t *result, struct error *error)
{
    const struct sweep *sweep = self->sweep;
    const struct row_store *store = &self->store;
    long kept = 0;
    long kept_failures = 0;
    for (long run = sweep->shard; run < store->present->size; run += sweep->shard_count) {
        kept += set_has(store->present, (int)run);
        kept_failures += set_has(store->present, (int)run) && !set_has(store->good, (int)run);
        self->wanted += !set_has(store->present, (int)run);
    }
    SET_EACH(run, store->present)
        self->highest = run;
    const bool is_complete = self->wanted == 0 && kept > 0 && self->resumption.dropped == 0 &&
                             !self->resumption.is_renumbered;
    bool valid = true;
    if (!is_complete)
        valid =
            sweep->may_write(sweep->context, error) && rewrite(self, error) && work(self, error);
    result_put_number(result, "runs", (double)self->made);
    result_put_number(result, "failed", (double)self->failed);
    result_put_number(result, "limited", (double)self->limited);
    result_put_number(result, "crashed", (double)self->crashed);
    result_put_number(result, "kept", (double)kept);
    result_put_number(result, "kept_failures", (double)kept_failures);
    result_put_number(result, "dropped", (double)self->resumption.dropped);
    result_put_number(result, "left", (double)(self->wanted - self->made));
    result_put_number(result, "total", store->present->size);
    json_object_set(result, "first_error", self->first_error);
    return valid;
}

bool sweep_run(const struct sweep *sweep, json_t *result, struct error *error)
{
    if (grid_size(sweep->grid) > SWEEP_MAX_RUNS)
        return error_set(error, "this grid has %.15g runs, and the limit is 100,000,000",
                         grid_size(sweep->grid));
    struct sweeper self = {
        .sweep = sweep, .store.inputs = json_object(), .next = sweep->shard, .highest = -1};
    char *id = resumption_id(sweep);
    struct lock lock = {0};
    const bool valid = lock_take(&lock, sweep->path, error) &&
                       row_store_begin(&self.store, id, error) && add_columns(&self, error) &&
                       resumption_read(&self.resumption, &self.store, sweep, error) &&
                       resume(&self, result, error);
    lock_release(&lock);
    if (self.out)
        fclose(self.out);
    row_store_free(&self.store);
    json_decref(self.first_error);
    free(id);
    return valid;
}
