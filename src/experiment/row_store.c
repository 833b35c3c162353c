/* A sweep's rows in two temporary files, a log of rows and an index by run; and the reading and
 * writing of its CSV file. */
#include "row_store.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "entente/base/file.h"
#include "entente/base/random.h"
#include "provenance.h"
#include "table.h"

enum { MOST_COLUMNS = 1000 };

struct entry {
    long offset;
    int size;
    uint64_t digest; /* the same for the same cells in any order */
};

uint64_t fingerprint_add(uint64_t fingerprint, const char *text)
{
    do
        fingerprint = random_mix(fingerprint + (unsigned char)*text + 1);
    while (*text++);
    return fingerprint;
}

/* It begins with a letter, so that no spreadsheet takes it for a number or a date. */
char *row_store_id(uint64_t fingerprint, long runs)
{
    return text_format("s%012" PRIx64 "-%ld-runs", fingerprint >> 16, runs);
}

static bool refuse_scratch(struct error *error)
{
    return error_set(error, "cannot write a temporary file: %s", strerror(errno));
}

long row_store_runs_of(const char *id)
{
    char *end = NULL;
    const long runs = strchr(id, '-') ? strtol(strchr(id, '-') + 1, &end, 10) : 0;
    return runs >= 1 && runs <= SWEEP_MAX_RUNS && text_equal(end, "-runs") ? runs : 0;
}

bool row_store_begin(struct row_store *self, const char *id, struct error *error)
{
    const long runs = row_store_runs_of(id);
    if (runs == 0)
        return error_set(error, "this row is no run of a sweep: its %s is '%s'", SWEEP_ID, id);
    self->id = text_copy(id);
    self->present = set_new((int)runs);
    self->good = set_new((int)runs);
    self->rows = tmpfile();
    self->index = tmpfile();
    if (!self->rows || !self->index)
        return refuse_scratch(error);
    return true;
}

void row_store_free(struct row_store *self)
{
    if (self->rows)
        fclose(self->rows);
    if (self->index)
        fclose(self->index);
    names_free(&self->columns);
    json_decref(self->inputs);
    void *const blocks[] = {self->id,          self->present,     self->good,
                            self->order.items, self->bytes.items, self->cells};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    *self = (struct row_store){0};
}

int row_store_column(struct row_store *self, const char *name, int before, struct error *error)
{
    if (names_find(&self->columns, name) < 0 && self->order.count == MOST_COLUMNS) {
        error_set(error, "a sweep has at most 1,000 columns");
        return -1;
    }
    const int column = names_intern(&self->columns, name);
    if (column < self->order.count)
        return column;
    LIST_PUSH(self->order, column);
    /* It sinks from the end to its place. */
    int *order = self->order.items;
    for (int i = self->order.count - 1; i > 0 && order[i - 1] != before; i--) {
        order[i] = order[i - 1];
        order[i - 1] = column;
    }
    self->cells = memory_resize(self->cells, self->order.count, sizeof(*self->cells));
    return column;
}

void row_store_put(struct row_store *self, int column, const char *text)
{
    const int size = (int)strlen(text) + 1;
    if (size == 1)
        return;
    LIST_RESERVE(self->bytes, self->bytes.count + (int)sizeof(column) + size);
    memcpy(self->bytes.items + self->bytes.count, &column, sizeof(column));
    memcpy(self->bytes.items + self->bytes.count + sizeof(column), text, size);
    self->bytes.count += (int)sizeof(column) + size;
}

/* Sets the cells from the bytes, which stay valid until the next row is begun. */
static uint64_t unpack(struct row_store *self, int size)
{
    uint64_t digest = 0;
    memset(self->cells, 0, self->order.count * sizeof(*self->cells));
    for (const char *at = self->bytes.items; at < self->bytes.items + size; at += strlen(at) + 1) {
        int column = 0;
        memcpy(&column, at, sizeof(column));
        at += sizeof(column);
        self->cells[column] = at;
        digest += fingerprint_add((uint64_t)column << 32, at);
    }
    return digest;
}

static bool find_entry(const struct row_store *self, long run, struct entry *entry)
{
    return pread(fileno(self->index), entry, sizeof(*entry), run * (long)sizeof(*entry)) ==
           sizeof(*entry);
}

bool row_store_keep(struct row_store *self, long run, bool is_good, struct error *error)
{
    const struct entry entry = {self->size, self->bytes.count, unpack(self, self->bytes.count)};
    struct entry earlier = {0};
    self->bytes.count = 0;
    if (set_has(self->present, (int)run)) {
        self->repeated++;
        self->differing += !find_entry(self, run, &earlier) || earlier.digest != entry.digest;
        if (!is_good || set_has(self->good, (int)run))
            return true;
    }
    errno = ENOSPC; /* a short write sets none */
    if (pwrite(fileno(self->rows), self->bytes.items, entry.size, entry.offset) != entry.size ||
        pwrite(fileno(self->index), &entry, sizeof(entry), run * (long)sizeof(entry)) !=
            sizeof(entry))
        return refuse_scratch(error);
    self->size += entry.size;
    set_add(self->present, (int)run);
    if (is_good)
        set_add(self->good, (int)run);
    return true;
}

bool row_store_fetch(struct row_store *self, long run, struct error *error)
{
    struct entry entry;
    if (!find_entry(self, run, &entry))
        return refuse_scratch(error);
    LIST_RESERVE(self->bytes, entry.size);
    if (pread(fileno(self->rows), self->bytes.items, entry.size, entry.offset) != entry.size)
        return refuse_scratch(error);
    unpack(self, entry.size);
    return true;
}

const char *row_store_cell(const struct row_store *self, const char *column)
{
    const int number = names_find(&self->columns, column);
    return number >= 0 && self->cells[number] ? self->cells[number] : "";
}

struct reader {
    struct table table;
    struct row_store *store;
    int id, run, outcome, inputs;
    int_list columns; /* the store's, once there is a row */
};

static bool refuse_file(struct error *error)
{
    return error_set(error, "this is not the file of a sweep, which has the columns %s, %s and %s",
                     SWEEP_OUTCOME, SWEEP_RUN, SWEEP_ID);
}

static bool find_bookkeeping(struct table *table, struct error *error)
{
    struct reader *self = (struct reader *)table;
    /* A sweep marks no thousands, so a spreadsheet that saves its file back marks none. */
    table->sheet.is_ungrouped = true;
    self->id = table_find(table, SWEEP_ID);
    self->run = table_find(table, SWEEP_RUN);
    self->outcome = table_find(table, SWEEP_OUTCOME);
    self->inputs = table_find(table, SWEEP_INPUTS);
    if (self->id < 0 || self->run < 0 || self->outcome < 0)
        return refuse_file(error);
    return true;
}

/* Fails in any case, since the rows are not needed. */
static bool stop_at_header(struct table *table, struct error *error)
{
    find_bookkeeping(table, error);
    return refuse_file(error);
}

/* Looking at a file that is to be written is no reading of an input, so nobody is told of it. */
bool sweep_is_file(const char *path)
{
    if (!file_has_extension(path, "csv") && !file_has_extension(path, "tsv"))
        return false;
    struct reader reader = {
        .table = {.path = path, .options = {.header = "yes"}, .begin = stop_at_header}, .id = -1};
    struct error ignored = {0};
    const struct file_observer observer = file_observe((struct file_observer){0});
    table_read(&reader.table, SWEEP_ID, &ignored);
    file_observe(observer);
    table_free(&reader.table);
    error_clear(&ignored);
    return reader.id >= 0 && reader.run >= 0 && reader.outcome >= 0;
}

static bool is_of_the_sweep(const struct reader *self, struct error *error)
{
    const char *id = table_cell(&self->table, self->id);
    if (!self->store->id || !strstr(id, "-runs"))
        return row_store_begin(self->store, id, error);
    if (!text_equal(id, self->store->id))
        return error_set(error,
                         "this row is of another sweep: the script, the grid or the seed differs");
    return true;
}

static bool has_known_inputs(const struct reader *self, struct error *error)
{
    if (!self->store->inputs || self->inputs < 0)
        return true;
    char *changed =
        provenance_find_change(table_cell(&self->table, self->inputs), self->store->inputs, NULL);
    if (!changed)
        return true;
    error_set(error, "this row was made from another version of %s than other rows", changed);
    free(changed);
    return false;
}

static bool take_row(struct table *table, struct error *error)
{
    struct reader *self = (struct reader *)table;
    struct row_store *store = self->store;
    double run = 0;
    if (!is_of_the_sweep(self, error) || !table_number(table, self->run, &run, error))
        return false;
    if (!(run >= 1 && run <= store->present->size) || run != (double)(long)run)
        return error_set(error, "'%s' is not the number of a run", table_cell(table, self->run));
    const bool is_good = text_equal(table_cell(table, self->outcome), "ok");
    if (is_good && !has_known_inputs(self, error))
        return false;
    for (int i = 0; i < table->places.count; i++) {
        if (i == self->columns.count)
            LIST_PUSH(self->columns, row_store_column(store, names_at(&table->columns, i),
                                                      i ? self->columns.items[i - 1] : -1, error));
        if (self->columns.items[i] < 0)
            return false;
        char *text = table_plain_cell(table, i, error);
        if (!text)
            return false;
        row_store_put(store, self->columns.items[i], text);
        free(text);
    }
    return row_store_keep(store, (long)run - 1, is_good, error);
}

bool row_store_read(struct row_store *self, const char *path, struct error *error)
{
    struct reader reader = {.table = {.path = path,
                                      .options = {.header = "yes"},
                                      .begin = find_bookkeeping,
                                      .take_row = take_row},
                            .store = self};
    const bool valid = table_read(&reader.table, SWEEP_ID, error);
    /* A sweep's header leaves no doubt of the separator, so no option is needed here. */
    if (!valid && error->line && !reader.table.sheet.stream) {
        refuse_file(error);
        error_locate(error, &(struct place){.file = path, .line = 1}, -1);
    }
    table_free(&reader.table);
    free(reader.columns.items);
    return valid;
}

void row_store_append(struct row_store *self, FILE *out)
{
    for (int i = 0; i < self->order.count; i++) {
        if (self->cells[self->order.items[i]])
            sheet_write_cell(out, self->cells[self->order.items[i]]);
        fputc(i + 1 < self->order.count ? ',' : '\n', out);
    }
}

static bool write_rows(struct row_store *self, FILE *out, struct error *error)
{
    for (int i = 0; i < self->order.count; i++)
        self->cells[i] = names_at(&self->columns, i);
    row_store_append(self, out);
    SET_EACH(run, self->present) {
        if (!row_store_fetch(self, run, error))
            return false;
        row_store_append(self, out);
    }
    return true;
}

bool row_store_write(struct row_store *self, const char *path, FILE **more, struct error *error)
{
    struct file_draft draft = {0};
    bool written = file_draft_open(&draft, path, error) && write_rows(self, draft.stream, error);
    if (written && more) {
        *more = fdopen(fcntl(fileno(draft.stream), F_DUPFD_CLOEXEC, 0), "a");
        if (!*more)
            written = error_set(error, "cannot write %s: %s", path, strerror(errno));
    }
    if (written)
        written = file_draft_commit(&draft, error);
    file_draft_discard(&draft);
    return written;
}
