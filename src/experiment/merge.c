/* The files of a sweep's shards, as one. */
#include <sys/stat.h>

#include "lock.h"
#include "logbook.h"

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

/* Only a file of the same sweep is written over, and only if none of its runs would be lost. */
static bool may_replace(const char *path, const struct logbook *merged, struct error *error)
{
    struct logbook old = {0};
    bool may = logbook_begin(&old, merged->id, error) && logbook_read(&old, path, error);
    if (may && !(set_within(old.present, merged->present) && set_within(old.good, merged->good)))
        may = error_set(error, "%s has runs that these files lack; merge it along with them", path);
    logbook_free(&old);
    if (!may)
        error->note = text_copy("The file is left as it is; choose another out=.\n");
    return may;
}

static bool write_merged(struct logbook *merged, const char *path, struct error *error)
{
    struct stat status;
    struct lock lock = {0};
    const bool is_new = stat(path, &status) != 0 || !S_ISREG(status.st_mode);
    const bool written =
        (is_new || (lock_take(&lock, path, error) && may_replace(path, merged, error))) &&
        logbook_write(merged, path, error);
    lock_release(&lock);
    return written;
}

bool sweep_merge(const text_list *paths, const char *out, json_t *result, struct error *error)
{
    struct logbook logbook = {0};
    bool valid = true;
    for (int i = 0; valid && i < paths->count; i++)
        valid = logbook_read(&logbook, paths->items[i], error);
    if (valid && !logbook.id)
        valid = error_set(error, "there are no rows to merge");
    valid = valid && write_merged(&logbook, out, error);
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
