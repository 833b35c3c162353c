/* The files of a sweep's shards, as one. */
#include <sys/stat.h>

#include "entente/base/map.h"
#include "lock.h"
#include "logbook.h"
#include "provenance.h"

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

static uint64_t key_of(struct logbook *logbook, int run, struct error *error)
{
    return logbook_fetch(logbook, run, error)
               ? provenance_key_in(logbook_cell(logbook, SWEEP_INPUTS))
               : 0;
}

/* Whether each old row has one in its place, which is good if it was. The grid may have grown. */
static bool covers(struct logbook *merged, struct logbook *old, struct error *error)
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
static bool may_replace(const char *path, struct logbook *merged, struct error *error)
{
    struct logbook old = {.inputs = json_copy(merged->inputs)};
    bool may = logbook_read(&old, path, error);
    if (may && old.id && !covers(merged, &old, error))
        may = error_set(error, "%s has runs that these files lack%s", path,
                        text_equal(old.id, merged->id) ? "; merge it along with them"
                                                       : ", of another sweep");
    logbook_free(&old);
    if (!may)
        error->note =
            text_copy("The file is left as it is; choose another out=, or say replace=yes.\n");
    return may;
}

static bool write_merged(struct logbook *merged, const char *path, bool replace,
                         struct error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return logbook_write(merged, path, NULL, error);
    struct lock lock = {0};
    if (!lock_take(&lock, path, error))
        return false;
    const bool written =
        (replace || stat(path, &status) != 0 || may_replace(path, merged, error)) &&
        logbook_write(merged, path, NULL, error);
    lock_release(&lock);
    return written;
}

/* A run that failed on another version of a file counts as missing. */
static bool drop_outdated_failures(struct logbook *logbook, struct error *error)
{
    SET_EACH(run, logbook->present) {
        if (set_has(logbook->good, run))
            continue;
        if (!logbook_fetch(logbook, run, error))
            return false;
        char *changed =
            provenance_find_change(logbook_cell(logbook, SWEEP_INPUTS), logbook->inputs, NULL);
        if (changed)
            set_remove(logbook->present, run);
        free(changed);
    }
    return true;
}

bool sweep_merge(const text_list *paths, const char *out, bool replace, json_t *result,
                 struct error *error)
{
    struct logbook logbook = {.inputs = json_object()};
    bool valid = true;
    for (int i = 0; valid && i < paths->count; i++)
        valid = logbook_read(&logbook, paths->items[i], error);
    if (valid && !logbook.present) {
        error_set(error, "there are no rows to merge");
        valid = false;
    }
    valid = valid && drop_outdated_failures(&logbook, error) &&
            write_merged(&logbook, out, replace, error);
    if (valid) {
        const int rows = set_count(logbook.present);
        result_put_number(result, "files", paths->count);
        result_put_number(result, "rows", rows);
        result_put_number(result, "failed", rows - set_count(logbook.good));
        result_put_number(result, "missing", logbook.present->size - rows);
        result_put(result, "missing_runs", describe_missing(logbook.present));
        result_put_number(result, "repeated", (double)logbook.repeated);
        result_put_number(result, "differing", (double)logbook.differing);
    }
    logbook_free(&logbook);
    return valid;
}
