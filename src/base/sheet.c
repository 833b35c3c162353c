#include "entente/sheet.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LINES_TO_SAMPLE = 50 };

static const char FORMULA_SIGNS[] = "=+-@\t\r";
static const char SEPARATORS[] = ";\t|,";

struct reading {
    struct sheet *sheet;
    struct sheet_row row;
    int first_filled; /* in the row, or -1 */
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
        if (sheet->rows.count == 0 || reading->first_filled < sheet->first_column)
            sheet->first_column = reading->first_filled;
        LIST_PUSH(sheet->rows, reading->row);
    }
    reading->row = (struct sheet_row){.first_cell = sheet->cells.count};
    reading->first_filled = -1;
}

static int is_blank(unsigned char character)
{
    return character == ' ';
}

/* The parser is fed a line at a time, so that each row knows its line. */
bool sheet_read(struct sheet *sheet, const char *text, const char *file, struct error *error)
{
    const bool declared = strncasecmp(text, "sep=", 4) == 0 && text[4] && strchr("\r\n", text[5]);
    *sheet = (struct sheet){.file = file, .separator = declared ? text[4] : guess_separator(text)};
    struct reading reading = {.sheet = sheet, .first_filled = -1};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT_FINI | CSV_STRICT);
    csv_set_delim(&parser, sheet->separator);
    csv_set_space_func(&parser, is_blank);
    bool valid = true;
    for (int line = 1; valid && *text; line++) {
        size_t length = strcspn(text, "\r\n");
        length += text[length] == '\r';
        length += text[length] == '\n';
        if (!reading.row.line || reading.row.cell_count == 0)
            reading.row.line = line;
        if (line > 1 || !declared)
            valid = csv_parse(&parser, text, length, on_cell, on_row, &reading) == length;
        text += length;
    }
    valid = valid && csv_fini(&parser, on_cell, on_row, &reading) == 0;
    csv_free(&parser);
    return valid || error_at(error, &(struct place){file, reading.row.line, NULL}, -1,
                             "a quotation mark is out of place or never closed");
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

/* Whether `sign` stands where only a thousands separator could also stand, as in 1,234. */
static bool could_group(const char *text, const char *sign)
{
    return sign > text && sign - text <= 3 && *text != '0' && strspn(sign + 1, "0123456789") == 3 &&
           !sign[4];
}

/* Drops thousands separators, if each has three digits after it, and makes the decimal sign a dot.
 */
static bool read_number(const char *text, const char *decimal, double *number)
{
    char *plain = memory_new(strlen(text) + 1, 1);
    bool valid = true;
    for (size_t length = 0; *text; text++) {
        const bool groups = text != decimal && strchr(".,' \xc2\xa0\xe2\x80\xaf", *text);
        valid &= !groups || (length > 0 && (!decimal || text < decimal) &&
                             ((text[1] & 0x80) || strspn(text + 1, "0123456789") == 3));
        if (!groups)
            plain[length++] = text == decimal ? '.' : *text;
    }
    valid = valid && text_to_number(plain, number);
    free(plain);
    return valid;
}

bool sheet_cost(const struct sheet *sheet, int row, int column, double *cost, struct error *error)
{
    const char *text = sheet_cell(sheet, row, column);
    const char *first = strpbrk(text, ".,");
    const char *last = first;
    for (const char *at = text; *at; at++)
        last = *at == '.' || *at == ',' ? at : last;
    const bool has_several = first && last != first;
    /* Semicolons go with decimal commas, and other separators with decimal points. */
    if (first && !has_several && (*first == ',') != (sheet->separator == ';') &&
        could_group(text, first))
        error_set(
            error,
            "'%s' is ambiguous: write it without the thousands separator, or with a fourth decimal",
            text);
    else if (!read_number(text, has_several && *last == *first ? NULL : last, cost))
        error_set(error, *text ? "the cost '%s' is not a plain number" : "the cost is missing%s",
                  text);
    else if (*cost < 0)
        error_set(error, "a cost cannot be negative, as %s is", text);
    else
        return true;
    return sheet_blame(sheet, row, error);
}

bool sheet_share(const struct sheet *sheet, int row, int column, double *share, struct error *error)
{
    const char *text = sheet_cell(sheet, row, column);
    char *top = text_slice(text, strcspn(text, "/%"));
    const char *rest = text + strlen(top);
    double bottom = *rest == '%' ? 100 : 1;
    const bool valid = read_number(top, strpbrk(top, ".,"), share) &&
                       (*rest == '/' ? text_to_number(rest + 1, &bottom) : strlen(rest) <= 1) &&
                       bottom > 0 && *share >= 0 && *share <= bottom;
    free(top);
    *share /= valid ? bottom : 1;
    return valid || error_set(error, "'%s' is not a probability, such as 0.25 or 1/4", text);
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
