#include "entente/sheet.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "entente/file.h"

enum { LINES_TO_SAMPLE = 50, BLOCK_SIZE = 1 << 16 };

static const char FORMULA_SIGNS[] = "=+-@\t\r";
static const char SEPARATORS[] = ";\t|,";

struct reading {
    struct sheet *sheet;
    struct sheet_row row;
    int first_filled; /* in the row, or -1 */
    struct csv_parser parser;
    int line;
    bool skips_line, is_stopped;
    bool (*visit)(const struct sheet *sheet, void *context); /* NULL if the rows are kept */
    void *context;
};

/* The separator that is in the most lines. A comma between digits may be a decimal sign, so it does
 * not count, and a comma is what is left when nothing else is found. */
static char guess_separator(const char *text)
{
    int lines[sizeof(SEPARATORS)] = {0};
    unsigned seen = 0;
    bool quoted = false;
    char previous = 0;
    for (int sampled = 0; *text && sampled < LINES_TO_SAMPLE; previous = *text++) {
        const bool in_number =
            *text == ',' && isdigit((unsigned char)previous) && isdigit((unsigned char)text[1]);
        const char *found = in_number ? NULL : strchr(SEPARATORS, *text);
        quoted ^= *text == '"';
        if (found && !quoted && !(seen >> (found - SEPARATORS) & 1)) {
            seen |= 1U << (found - SEPARATORS);
            lines[found - SEPARATORS]++;
        } else if (*text == '\n' || *text == '\r') {
            sampled += previous != '\n' && previous != '\r';
            seen = 0;
        }
    }
    int most = 0;
    for (int i = 1; SEPARATORS[i]; i++)
        most = lines[i] > lines[most] ? i : most;
    return lines[most] > 0 ? SEPARATORS[most] : ',';
}

/* The bytes of a blank, which may be a no-break space, at the start or end of a text. */
static size_t blank_at(const char *text, size_t length, bool at_end)
{
    if (length >= 2 && memcmp(text + (at_end ? length - 2 : 0), "\xc2\xa0", 2) == 0)
        return 2;
    return length > 0 && isspace((unsigned char)text[at_end ? length - 1 : 0]);
}

/* Whether text begins like a formula, after any apostrophes. */
static bool needs_guard(const char *text, size_t length)
{
    size_t first = 0;
    while (first < length && text[first] == '\'')
        first++;
    return first < length && text[first] && strchr(FORMULA_SIGNS, text[first]);
}

static void on_cell(void *bytes, size_t length, void *context)
{
    struct reading *reading = context;
    struct sheet *sheet = reading->sheet;
    const char *text = bytes;
    for (size_t blank = 0; (blank = blank_at(text, length, false)); length -= blank)
        text += blank;
    while (blank_at(text, length, true))
        length -= blank_at(text, length, true);
    if (length > 1 && text[0] == '\'' && needs_guard(text, length)) {
        text++;
        length--;
    }
    if (length > 0 && reading->first_filled < 0)
        reading->first_filled = reading->row.cell_count;
    LIST_PUSH(sheet->cells, sheet->bytes.count);
    LIST_RESERVE(sheet->bytes, sheet->bytes.count + (int)length + 1);
    if (length > 0)
        memcpy(sheet->bytes.items + sheet->bytes.count, text, length);
    sheet->bytes.count += (int)length;
    sheet->bytes.items[sheet->bytes.count++] = 0;
    reading->row.cell_count++;
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    struct reading *reading = context;
    struct sheet *sheet = reading->sheet;
    if (reading->first_filled >= 0) {
        if (!reading->visit &&
            (sheet->rows.count == 0 || reading->first_filled < sheet->first_column))
            sheet->first_column = reading->first_filled;
        LIST_PUSH(sheet->rows, reading->row);
    }
    if (reading->visit) {
        reading->is_stopped = reading->is_stopped ||
                              (sheet->rows.count > 0 && !reading->visit(sheet, reading->context));
        sheet->rows.count = sheet->cells.count = sheet->bytes.count = 0;
    }
    reading->row = (struct sheet_row){.first_cell = sheet->cells.count};
    reading->first_filled = -1;
}

static int is_blank(unsigned char character)
{
    return character == ' ';
}

static void begin_reading(struct reading *reading, const char *sample, const char *file)
{
    reading->skips_line =
        strncasecmp(sample, "sep=", 4) == 0 && sample[4] && strchr("\r\n", sample[5]);
    reading->first_filled = -1;
    *reading->sheet = (struct sheet){
        .file = file, .separator = reading->skips_line ? sample[4] : guess_separator(sample)};
    csv_init(&reading->parser, CSV_STRICT_FINI | CSV_STRICT);
    csv_set_delim(&reading->parser, reading->sheet->separator);
    csv_set_space_func(&reading->parser, is_blank);
}

/* The parser is fed a line at a time, so that each row knows its line. */
static bool feed(struct reading *reading, const char *text)
{
    for (size_t length = 0; *text && !reading->is_stopped; text += length) {
        length = strcspn(text, "\r\n");
        length += text[length] == '\r';
        length += text[length] == '\n';
        reading->line++;
        if (!reading->row.line || reading->row.cell_count == 0)
            reading->row.line = reading->line;
        if (!reading->skips_line &&
            csv_parse(&reading->parser, text, length, on_cell, on_row, reading) != length)
            return false;
        reading->skips_line = false;
    }
    return true;
}

static enum sheet_end end_reading(struct reading *reading, bool is_valid, struct error *error)
{
    reading->sheet->is_unfinished = true;
    const bool is_whole = is_valid && csv_fini(&reading->parser, on_cell, on_row, reading) == 0;
    csv_free(&reading->parser);
    if (is_whole || reading->is_stopped)
        return reading->is_stopped ? SHEET_STOPPED : SHEET_DONE;
    error_at(error, &(struct place){reading->sheet->file, reading->row.line, NULL}, -1,
             "a quotation mark is out of place or never closed");
    return is_valid ? SHEET_CUT : SHEET_FAILED;
}

bool sheet_read(struct sheet *sheet, const char *text, const char *file, struct error *error)
{
    struct reading reading = {sheet};
    begin_reading(&reading, text, file);
    return end_reading(&reading, feed(&reading, text), error) == SHEET_DONE;
}

/* Whole lines, at least a block's worth unless the file ends. Returns NULL if they are no text. */
static char *read_block(FILE *stream, const char *path, struct error *error)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    char *line = NULL;
    size_t room = 0;
    for (ssize_t size = 0; ftell(out) < BLOCK_SIZE && (size = getline(&line, &room, stream)) > 0;)
        fwrite(line, 1, size, out);
    char *text = text_end(&builder);
    free(line);
    if (ferror(stream))
        error_set(error, "cannot read %s: %s", path, strerror(errno));
    else if (strlen(text) < builder.size)
        error_set(error, "%s is binary or UTF-16; save it as UTF-8 text", path);
    else
        return text;
    free(text);
    return NULL;
}

enum sheet_end sheet_stream(const char *path,
                            bool (*visit)(const struct sheet *sheet, void *context), void *context,
                            struct error *error)
{
    FILE *stream = file_open(path, error);
    if (!stream)
        return SHEET_FAILED;
    struct sheet sheet;
    struct reading reading = {&sheet, .visit = visit, context};
    char *text = read_block(stream, path, error);
    bool is_valid = true;
    begin_reading(&reading, text ? file_skip_byte_order_mark(text) : "", path);
    while (text && *text && is_valid && !reading.is_stopped) {
        is_valid = feed(&reading, reading.line ? text : file_skip_byte_order_mark(text));
        free(text);
        text = is_valid && !reading.is_stopped ? read_block(stream, path, error) : text_copy("");
    }
    reading.is_stopped |= !text;
    const enum sheet_end end = end_reading(&reading, is_valid, error);
    const bool is_text = text != NULL;
    sheet_free(&sheet);
    fclose(stream);
    free(text);
    return is_text ? end : SHEET_FAILED;
}

void sheet_free(struct sheet *sheet)
{
    free(sheet->bytes.items);
    free(sheet->cells.items);
    free(sheet->rows.items);
}

const char *sheet_cell(const struct sheet *sheet, int row, int column)
{
    const struct sheet_row *cells = &sheet->rows.items[row];
    return column >= 0 && column < cells->cell_count
               ? sheet->bytes.items + sheet->cells.items[cells->first_cell + column]
               : "";
}

bool sheet_cell_is(const struct sheet *sheet, int row, int column, const char *words)
{
    const char *cell = sheet_cell(sheet, row, column);
    for (size_t length = 0; *words; words += length + (words[length] == '|')) {
        length = strcspn(words, "|");
        if (strlen(cell) == length && strncasecmp(cell, words, length) == 0)
            return true;
    }
    return false;
}

int sheet_find(const struct sheet *sheet, int row, const char *words)
{
    int found = -1;
    for (size_t length = 0; *words && found < 0; words += length + (words[length] == '|')) {
        length = strcspn(words, "|");
        char *word = text_slice(words, length);
        for (int column = sheet->rows.items[row].cell_count - 1; column >= 0; column--)
            found = sheet_cell_is(sheet, row, column, word) ? column : found;
        free(word);
    }
    return found;
}

bool sheet_fits(const struct sheet *sheet, int row, int header, int columns, struct error *error)
{
    const int width =
        header < 0 ? sheet->first_column + columns : sheet->rows.items[header].cell_count;
    for (int column = width; column < sheet->rows.items[row].cell_count; column++)
        if (*sheet_cell(sheet, row, column))
            return error_set(
                       error,
                       "this row has a cell too many, '%s'; does a number have a comma in it?",
                       sheet_cell(sheet, row, column)) ||
                   sheet_blame(sheet, row, error);
    return true;
}

bool sheet_blame(const struct sheet *sheet, int row, struct error *error)
{
    return error_locate(error, &(struct place){sheet->file, sheet->rows.items[row].line, NULL}, -1);
}

void sheet_write_text(FILE *out, const char *text)
{
    char *cell = text_format("%s%s", needs_guard(text, strlen(text)) ? "'" : "", text);
    csv_fwrite(out, cell, strlen(cell));
    free(cell);
}

void sheet_write_cell(FILE *out, const char *text)
{
    double number = 0;
    /* R takes only capitals for truth values. */
    if (text_equal(text, "true") || text_equal(text, "false"))
        fputs(*text == 't' ? "TRUE" : "FALSE", out);
    else if ((isdigit((unsigned char)*text) || *text == '-') && text_to_number(text, &number))
        fputs(text, out);
    else
        sheet_write_text(out, text);
}
