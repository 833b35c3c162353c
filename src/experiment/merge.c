/* The files of a sweep's shards, as one. */
#include <sys/stat.h>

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

/* Only an earlier merge of the same sweep is written over. */
static bool may_replace(const char *path, const char *id, struct error *error)
{
    struct stat status;
    struct logbook old = {0};
    const bool may = stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
                     (logbook_begin(&old, id, error) && logbook_read(&old, path, error));
    logbook_free(&old);
    if (!may)
        error->note = text_copy("The file is left as it is; choose another out=.\n");
    return may;
}

bool sweep_merge(const text_list *paths, const char *out, json_t *result, struct error *error)
{
    struct logbook logbook = {0};
    bool valid = true;
    for (int i = 0; valid && i < paths->count; i++)
        valid = logbook_read(&logbook, paths->items[i], error);
    if (valid && !logbook.id)
        valid = error_set(error, "there are no rows to merge");
    if (valid &&
        (valid = may_replace(out, logbook.id, error) && logbook_write(&logbook, out, error))) {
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
