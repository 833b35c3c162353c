/* Splits CSV text into rows and cells with libcsv, all at once or a block of a file at a time. */
#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

#include "entente/base/file.h"
#include "entente/base/guard.h"
#include "parts.h"

enum { BLOCK_SIZE = 1 << 16, BLOCK_LINES = 100 };

struct parser {
    struct sheet *sheet;
    struct csv_parser csv;
    struct sheet_row row; /* the one being read */
    int line;
    bool is_in_cell, is_quoted, is_filled;
};

struct sheet_stream {
    FILE *file;
    struct parser parser;
    enum sheet_progress progress; /* what comes after the rows in hand */
    struct error fault;
};

/* The bytes of a blank, which may be a no-break space, at the start or end of a text. */
static size_t blank_at(const char *text, size_t length, bool at_end)
{
    if (length >= 2 && memcmp(text + (at_end ? length - 2 : 0), "\xc2\xa0", 2) == 0)
        return 2;
    return length > 0 && isspace((unsigned char)text[at_end ? length - 1 : 0]);
}

static void on_cell(void *bytes, size_t length, void *context)
{
    struct parser *parser = context;
    struct sheet *sheet = parser->sheet;
    const char *text = bytes;
    for (size_t blank = 0; (blank = blank_at(text, length, false)); length -= blank)
        text += blank;
    while (blank_at(text, length, true))
        length -= blank_at(text, length, true);
    if (length > 1 && text[0] == '\'' && sheet_needs_guard(text, length)) {
        text++;
        length--;
    }
    LIST_PUSH(sheet->cells,
              (struct sheet_cell){.start = sheet->bytes.count, .is_quoted = parser->is_quoted});
    LIST_RESERVE(sheet->bytes, sheet->bytes.count + (int)length + 1);
    if (length > 0)
        memcpy(sheet->bytes.items + sheet->bytes.count, text, length);
    sheet->bytes.count += (int)length;
    sheet->bytes.items[sheet->bytes.count++] = 0;
    parser->row.cell_count++;
    parser->is_filled |= length > 0;
    parser->is_in_cell = parser->is_quoted = false;
}

static void on_row(int terminator, void *context)
{
    struct parser *parser = context;
    struct sheet *sheet = parser->sheet;
    if (parser->is_filled) {
        LIST_PUSH(sheet->rows, parser->row);
        sheet->is_unfinished = terminator < 0;
    }
    parser->row = (struct sheet_row){.first_cell = sheet->cells.count};
    parser->is_filled = false;
}

static int is_blank(unsigned char character)
{
    return character == ' ';
}

/* Left alone, libcsv would report a lack of memory as it does a misplaced quote. */
static void *resize(void *block, size_t bytes)
{
    return memory_resize(block, bytes, 1);
}

static void begin_parsing(struct parser *parser, struct sheet *sheet)
{
    *parser = (struct parser){.sheet = sheet};
    csv_init(&parser->csv, CSV_STRICT_FINI | CSV_STRICT | CSV_REPALL_NL);
    csv_set_realloc_func(&parser->csv, resize);
    csv_set_free_func(&parser->csv, free);
    csv_set_delim(&parser->csv, sheet->separator);
    csv_set_space_func(&parser->csv, is_blank);
}

static bool is_between_rows(const struct parser *parser)
{
    return parser->row.cell_count == 0 && !parser->is_in_cell;
}

/* Excel takes a first line such as `sep=;` for the separator. Returns that, or 0. */
static char declared_separator(const char *text)
{
    if (strncasecmp(text, "sep=", 4) != 0 || !text[4] || !strchr("\r\n", text[5]))
        return 0;
    return text[4];
}

/* libcsv tells neither a cell's line nor whether it had quotes, so it is fed at most a cell at a
 * time. Returns false at a misplaced quote. */
static bool feed(struct parser *parser, const char *text, int last_line)
{
    const char stops[] = {'\r', '\n', parser->sheet->separator, 0};
    if (parser->line == 0 && declared_separator(text))
        text += 5;
    for (bool begins_line = true; *text && !(begins_line && parser->line == last_line);) {
        guard_check();
        size_t length = strcspn(text, stops);
        parser->line += begins_line;
        begins_line = text[length] == '\r' || text[length] == '\n';
        length += text[length] == '\r' && text[length + 1] == '\n';
        length += text[length] != 0;
        if (is_between_rows(parser))
            parser->row.line = parser->line;
        if (!parser->is_in_cell)
            parser->is_quoted = text[stops[2] == ' ' ? 0 : strspn(text, " ")] == '"';
        const int cells = parser->sheet->cells.count;
        if (csv_parse(&parser->csv, text, length, on_cell, on_row, parser) != length)
            return false;
        if (parser->sheet->cells.count == cells)
            parser->is_in_cell = parser->is_quoted || !begins_line;
        text += length;
    }
    return true;
}

static bool finish_parsing(struct parser *parser)
{
    return csv_fini(&parser->csv, on_cell, on_row, parser) == 0;
}

static bool refuse_quote(const struct parser *parser, struct error *error)
{
    return error_at(error, &(struct place){.file = parser->sheet->file, .line = parser->row.line},
                    -1, "a quotation mark is out of place or never closed");
}

void sheet_sample(struct sheet *sample, const char *text, char separator, int lines)
{
    struct parser parser;
    *sample = (struct sheet){.separator = separator};
    begin_parsing(&parser, sample);
    if (feed(&parser, text, lines))
        finish_parsing(&parser);
    csv_free(&parser.csv);
}

static void begin_sheet(struct sheet *sheet, const char *file, const struct sheet_options *options)
{
    *sheet = (struct sheet){.file = file, .index_column = -1};
    if (options)
        sheet->options = *options;
    sheet->decimal = sheet->options.decimal;
}

static bool choose_separator(struct sheet *sheet, const char *text, struct error *error)
{
    sheet->separator =
        sheet->options.separator ? sheet->options.separator : declared_separator(text);
    return sheet->separator || sheet_find_separator(sheet, text, error);
}

bool sheet_read(struct sheet *sheet, const char *text, const char *file,
                const struct sheet_options *options, struct error *error)
{
    begin_sheet(sheet, file, options);
    if (!choose_separator(sheet, text, error))
        return false;
    struct parser parser;
    begin_parsing(&parser, sheet);
    const bool is_whole = feed(&parser, text, INT_MAX) && finish_parsing(&parser);
    csv_free(&parser.csv);
    return is_whole || refuse_quote(&parser, error);
}

/* Whole lines, at least a block's worth unless the file ends. Returns NULL if they are no text. */
static char *read_block(FILE *file, const char *path, struct error *error)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    char *line = NULL;
    size_t room = 0;
    for (size_t total = 0, lines = 0; total < BLOCK_SIZE || lines < BLOCK_LINES; lines++) {
        const ssize_t size = getline(&line, &room, file);
        if (size <= 0)
            break;
        total += fwrite(line, 1, size, out);
    }
    char *text = text_end(&builder);
    free(line);
    if (ferror(file))
        error_set(error, "cannot read %s: %s", path, strerror(errno));
    else if (strlen(text) < builder.size)
        error_set(error, "%s is binary or UTF-16; save it as UTF-8 text", path);
    else
        return text;
    free(text);
    return NULL;
}

/* A fault is kept until the rows before it have been used. */
static void feed_block(struct sheet_stream *stream, const char *text)
{
    if (!feed(&stream->parser, text, INT_MAX))
        stream->progress = SHEET_FAILED;
    else if (ungetc(getc(stream->file), stream->file) == EOF && feof(stream->file))
        stream->progress = finish_parsing(&stream->parser) ? SHEET_DONE : SHEET_CUT;
    if (stream->progress == SHEET_FAILED || stream->progress == SHEET_CUT)
        refuse_quote(&stream->parser, &stream->fault);
}

/* Reads on until there are rows and the last of them is whole. */
static void fill(struct sheet *sheet)
{
    struct sheet_stream *stream = sheet->stream;
    while (stream->progress == SHEET_MORE &&
           (sheet->rows.count == 0 || !is_between_rows(&stream->parser))) {
        char *text = read_block(stream->file, sheet->file, &stream->fault);
        if (text)
            feed_block(stream, text);
        else
            stream->progress = SHEET_FAILED;
        free(text);
    }
}

bool sheet_open(struct sheet *sheet, const char *path, const struct sheet_options *options,
                struct error *error)
{
    begin_sheet(sheet, path, options);
    FILE *file = file_open(path, error);
    if (!file)
        return false;
    char *text = read_block(file, path, error);
    if (!text || !choose_separator(sheet, file_skip_byte_order_mark(text), error)) {
        free(text);
        fclose(file);
        return false;
    }
    sheet->stream = memory_new(1, sizeof(*sheet->stream));
    sheet->stream->file = file;
    begin_parsing(&sheet->stream->parser, sheet);
    feed_block(sheet->stream, file_skip_byte_order_mark(text));
    free(text);
    fill(sheet);
    return true;
}

enum sheet_progress sheet_read_on(struct sheet *sheet, struct error *error)
{
    struct sheet_stream *stream = sheet->stream;
    if (stream->progress != SHEET_MORE) {
        if (stream->progress != SHEET_DONE)
            error_assign(error, &stream->fault);
        return stream->progress;
    }
    sheet->rows.count = sheet->cells.count = sheet->bytes.count = 0;
    sheet->first_row = stream->parser.row.first_cell = 0;
    fill(sheet);
    sheet_drop_headers(sheet);
    return SHEET_MORE;
}

bool sheet_is_last(const struct sheet *sheet, int row)
{
    return row + 1 == sheet->rows.count &&
           (!sheet->stream || sheet->stream->progress != SHEET_MORE);
}

void sheet_free(struct sheet *sheet)
{
    if (sheet->stream) {
        fclose(sheet->stream->file);
        csv_free(&sheet->stream->parser.csv);
        error_clear(&sheet->stream->fault);
        free(sheet->stream);
    }
    for (int i = 0; i < sheet->columns.count; i++)
        free(sheet->columns.items[i].heading);
    free(sheet->columns.items);
    free(sheet->bytes.items);
    free(sheet->cells.items);
    free(sheet->rows.items);
    free(sheet->precedent);
}
