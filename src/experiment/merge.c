/* Merges the files of a sweep's shards into one. It writes over a file only if no run would be
 * lost. */
#include <sys/stat.h>

#include "entente/base/map.h"
#include "lock.h"
#include "provenance.h"
#include "shards.h"

enum { STRETCHES_SHOWN = 20 };

/* As in `2..4,9`. */
static json_t *describe_missing(const struct set *present)
{
    struct set *missing = set_complement(present);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    int first = set_next(missing, 0);
    for (int shown = 0; first >= 0 && shown < STRETCHES_SHOWN; shown++) {
        const int next = set_next(present, first);
        const int end = next < 0 ? present->size : next;
        fprintf(out, end - first > 1 ? "%s%d..%d" : "%s%d", shown ? "," : "", first + 1, end);
        first = next < 0 ? -1 : set_next(missing, next);
    }
    fputs(first >= 0 ? " and more" : "", out);
    char *text = text_end(&builder);
    json_t *described = *text ? json_string(text) : json_null();
    free(text);
    free(missing);
    return described;
}

static uint64_t key_of(struct row_store *store, int run, struct error *error)
{
    return row_store_fetch(store, run, error)
               ? provenance_key_in(row_store_cell(store, SWEEP_INPUTS))
               : 0;
}

/* Whether each old row has one in its place, which is good if it was. The grid may have grown. */
static bool covers(struct row_store *merged, struct row_store *old, struct error *error)
{
    if (text_equal(old->id, merged->id))
        return set_within(old->present, merged->present) && set_within(old->good, merged->good);
    struct map runs = {0};
    SET_EACH(run, merged->present)
        map_intern(&runs, key_of(merged, run, error), run);
    bool is_covered = true;
    for (int run = set_next(old->present, 0); is_covered && run >= 0;
         run = set_next(old->present, run + 1)) {
        const uint64_t key = key_of(old, run, error);
        const int same = key ? map_find(&runs, key) : -1;
        is_covered = same >= 0 && (set_has(merged->good, same) || !set_has(old->good, run));
    }
    map_free(&runs);
    return is_covered;
}

/* Only a file of the same sweep is written over, and only if none of its runs would be lost. */
static bool may_replace(const char *path, struct row_store *merged, struct error *error)
{
    struct row_store old = {.inputs = json_copy(merged->inputs)};
    bool may = row_store_read(&old, path, error);
    if (may && old.id && !covers(merged, &old, error))
        may = error_set(error, "%s has runs that these files lack%s", path,
                        text_equal(old.id, merged->id) ? "; merge it along with them"
                                                       : ", of another sweep");
    row_store_free(&old);
    if (!may)
        error->note =
            text_copy("The file is left as it is; choose another out=, or say replace=yes.\n");
    return may;
}

static bool write_merged(struct row_store *merged, const char *path, bool replace,
                         struct error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return row_store_write(merged, path, NULL, error);
    struct lock lock = {0};
    if (!lock_take(&lock, path, error))
        return false;
    const bool is_free = replace || stat(path, &status) != 0;
    bool written = false;
    if (is_free || may_replace(path, merged, error))
        written = row_store_write(merged, path, NULL, error);
    lock_release(&lock);
    return written;
}

/* A run that failed on another version of a file counts as missing. */
static bool drop_outdated_failures(struct row_store *store, struct error *error)
{
    SET_EACH(run, store->present) {
        if (set_has(store->good, run))
            continue;
        if (!row_store_fetch(store, run, error))
            return false;
        char *changed =
            provenance_find_change(row_store_cell(store, SWEEP_INPUTS), store->inputs, NULL);
        if (changed)
            set_remove(store->present, run);
        free(changed);
    }
    return true;
}

bool sweep_merge(const text_list *paths, const char *out, bool replace, json_t *result,
                 struct error *error)
{
    struct row_store store = {.inputs = json_object()};
    bool valid = true;
    for (int i = 0; valid && i < paths->count; i++)
        valid = row_store_read(&store, paths->items[i], error);
    if (valid && !store.present) {
        error_set(error, "there are no rows to merge");
        valid = false;
    }
    valid =
        valid && drop_outdated_failures(&store, error) && write_merged(&store, out, replace, error);
    if (valid) {
        const int rows = set_count(store.present);
        result_put_number(result, "files", paths->count);
        result_put_number(result, "rows", rows);
        result_put_number(result, "failed", rows - set_count(store.good));
        result_put_number(result, "missing", store.present->size - rows);
        result_put(result, "missing_runs", describe_missing(store.present));
        result_put_number(result, "repeated", (double)store.repeated);
        result_put_number(result, "differing", (double)store.differing);
        valid = shards_join(&store, result, error);
    }
    row_store_free(&store);
    return valid;
}
