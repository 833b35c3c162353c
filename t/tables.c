/* Random tables, written in random dialects. The reader must give the values that were written, or
 * refuse with an option, and under that option give them. */
#include <string.h>
#include <unistd.h>

#include "entente/base/random.h"
#include "entente/base/sheet.h"
#include "support/tap.h"

enum { MOST_ROWS = 6, MOST_COLUMNS = 4 };
enum row_names { NO_ROW_NAMES, WITH_CORNER, WITHOUT_CORNER, ROW_NAME_STYLES };

static const char *const NAMES[] = {"ann",  "New York", "f(a,b)",   "Smith, J",   "22;80",
                                    "x|y",  "NA",       "Jörg",     "say \"hi\"", "=sum",
                                    "a\tb", "v1.2",     "two\nrows"};
static const char *const HEADINGS[] = {"who", "Cost (EUR)", "size, net", "t"};

/* The first column has names, and the others have numbers, in thousandths. */
struct table {
    int rows, columns;
    const char *names[MOST_ROWS];
    long values[MOST_ROWS][MOST_COLUMNS];
};

struct dialect {
    char separator, decimal;
    const char *thousands, *currency, *line_end;
    bool has_header, has_title, quotes_text, has_gaps;
    enum row_names row_names;
};

static int read_at_once, refused;

static bool one_in(struct random *random, int odds)
{
    return random_below(random, odds) == 0;
}

static struct table sample_table(struct random *random)
{
    static const long steps[] = {1, 10, 100, 1000};
    struct table table = {.rows = 2 + (int)random_below(random, MOST_ROWS - 1),
                          .columns = 2 + (int)random_below(random, MOST_COLUMNS - 1)};
    for (int row = 0; row < table.rows; row++)
        table.names[row] = NAMES[random_below(random, COUNT_OF(NAMES))];
    for (int column = 1; column < table.columns; column++) {
        const long step = steps[random_below(random, COUNT_OF(steps))];
        const int bound = one_in(random, 2) ? 5000 : 5000000;
        for (int row = 0; row < table.rows; row++)
            table.values[row][column] = step * (long)random_below(random, bound);
    }
    return table;
}

static struct dialect sample_dialect(struct random *random)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    struct dialect dialect = {.separator = ",;\t|"[random_below(random, 4)]};
    dialect.decimal = one_in(random, 2) ? ',' : '.';
    const char *const thousands[] = {"", "", dialect.decimal == '.' ? "," : ".", " ", "'"};
    dialect.thousands = thousands[random_below(random, COUNT_OF(thousands))];
    /* Among commas, a point that could be either is a decimal point. */
    if (dialect.separator == ',' && *dialect.thousands == '.')
        dialect.thousands = "";
    dialect.currency = one_in(random, 5) ? "€" : "";
    dialect.line_end = line_ends[random_below(random, COUNT_OF(line_ends))];
    dialect.has_header = !one_in(random, 3);
    dialect.has_title = one_in(random, 3);
    dialect.has_gaps = one_in(random, 4);
    dialect.row_names = dialect.has_header ? random_below(random, ROW_NAME_STYLES) : NO_ROW_NAMES;
    dialect.quotes_text = dialect.row_names == WITHOUT_CORNER || one_in(random, 2);
    return dialect;
}

static void write_text(FILE *out, const struct dialect *dialect, const char *text)
{
    if (dialect->quotes_text || strchr(text, dialect->separator) || strpbrk(text, "\"\n") ||
        text_equal(text, "NA"))
        sheet_write_text(out, text);
    else
        fputs(text, out);
}

static void write_whole(FILE *out, long number, const char *thousands)
{
    long unit = 1;
    while (number / unit >= 1000)
        unit *= 1000;
    fprintf(out, "%ld", number / unit);
    for (unit /= 1000; unit > 0; unit /= 1000)
        fprintf(out, "%s%03ld", thousands, number / unit % 1000);
}

static void write_number(FILE *out, const struct dialect *dialect, long thousandths)
{
    struct text_builder builder;
    FILE *cell = text_begin(&builder);
    fputs(dialect->currency, cell);
    write_whole(cell, thousandths / 1000, dialect->thousands);
    int digits = 3;
    long fraction = thousandths % 1000;
    for (; fraction > 0 && fraction % 10 == 0; fraction /= 10)
        digits--;
    if (fraction > 0)
        fprintf(cell, "%c%0*ld", dialect->decimal, digits, fraction);
    char *text = text_end(&builder);
    const char *quote = strchr(text, dialect->separator) ? "\"" : "";
    fprintf(out, "%c%s%s%s", dialect->separator, quote, text, quote);
    free(text);
}

static char *write_table(const struct table *table, const struct dialect *dialect)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    if (dialect->has_title)
        fprintf(out, "Figures of the year%s%s", dialect->line_end, dialect->line_end);
    for (int column = 0; dialect->has_header && column < table->columns; column++) {
        if (column > 0 || dialect->row_names == WITH_CORNER)
            fputc(dialect->separator, out);
        write_text(out, dialect, HEADINGS[column]);
        fputs(column + 1 == table->columns ? dialect->line_end : "", out);
    }
    for (int row = 0; row < table->rows; row++) {
        if (dialect->row_names != NO_ROW_NAMES)
            fprintf(out, dialect->quotes_text ? "\"%d\"%c" : "%d%c", row + 1, dialect->separator);
        write_text(out, dialect, table->names[row]);
        for (int column = 1; column < table->columns; column++)
            write_number(out, dialect, table->values[row][column]);
        fprintf(out, "%s%s", dialect->line_end, dialect->has_gaps ? dialect->line_end : "");
    }
    return text_end(&builder);
}

/* Returns false if the sheet is refused. Whatever it gives must be right. */
static bool check_sheet(struct sheet *sheet, const struct table *table,
                        const struct dialect *dialect, struct error *error)
{
    if (!sheet_find_header(sheet, NULL, NULL, error))
        return false;
    if (!EXPECT(sheet->separator == dialect->separator) ||
        !EXPECT(sheet->rows.count - sheet->first_row == table->rows) ||
        !EXPECT(sheet->columns.count - sheet->first_column == table->columns))
        return true;
    for (int column = 0; column < table->columns; column++) {
        const int place = sheet->first_column + column;
        EXPECT(
            text_equal(sheet_heading(sheet, place), dialect->has_header ? HEADINGS[column] : ""));
        EXPECT(sheet_is_numeric(sheet, place) == (column > 0));
    }
    for (int i = 0; i < table->rows; i++) {
        const int row = sheet->first_row + i;
        if (!sheet_fits(sheet, row, error))
            return false;
        EXPECT(text_equal(sheet_cell(sheet, row, sheet->first_column), table->names[i]));
        EXPECT(!sheet_is_missing(sheet, row, sheet->first_column));
        for (int column = 1; column < table->columns; column++) {
            double number = 0;
            if (!sheet_number(sheet, row, sheet->first_column + column, "value", &number, error))
                return false;
            EXPECT(number == (double)table->values[i][column] / 1000);
        }
    }
    return true;
}

/* Gives the option that an error names, and returns false if it names no new one. */
static bool obey(const struct error *error, const struct dialect *dialect,
                 struct sheet_options *options)
{
    if (!options->separator && strstr(error->message, "separator="))
        options->separator = dialect->separator;
    else if (!options->decimal && strstr(error->message, "decimal="))
        options->decimal = dialect->decimal;
    else if (!options->header && strstr(error->message, "header="))
        options->header = dialect->has_header ? "yes" : "no";
    else
        return false;
    return true;
}

static void any_dialect_is_read_or_refused(uint64_t seed)
{
    struct random random = {seed};
    const struct table table = sample_table(&random);
    const struct dialect dialect = sample_dialect(&random);
    char *text = write_table(&table, &dialect);
    struct sheet_options options = {0};
    bool is_read = false;
    for (int tries = 0; !is_read; tries++) {
        struct sheet sheet;
        struct error error = {0};
        is_read = sheet_read(&sheet, text, "t.csv", &options, &error) &&
                  check_sheet(&sheet, &table, &dialect, &error);
        const bool may_go_on =
            is_read || EXPECT(error.line > 0 && obey(&error, &dialect, &options));
        read_at_once += is_read && tries == 0;
        refused += !is_read && tries == 0;
        sheet_free(&sheet);
        error_clear(&error);
        if (!may_go_on)
            break;
    }
    free(text);
}

/* Long enough for several blocks, whose ends then fall within quoted cells too. */
static char *write_long_table(struct random *random)
{
    const struct dialect dialect = sample_dialect(random);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "who%cwhat%chow%s", dialect.separator, dialect.separator, dialect.line_end);
    for (int row = 10000 + (int)random_below(random, 5000); row > 0; row--) {
        write_text(out, &dialect, NAMES[random_below(random, COUNT_OF(NAMES))]);
        write_number(out, &dialect, row);
        fprintf(out, "%c\"a\n\nb\"%s", dialect.separator, dialect.line_end);
    }
    return text_end(&builder);
}

static void a_stream_has_the_same_rows(uint64_t seed)
{
    struct random random = {seed};
    char *text = write_long_table(&random);
    char *path = text_format("%s/entente-table-XXXXXX", P_tmpdir);
    FILE *file = fdopen(mkstemp(path), "w");
    fputs(text, file);
    fclose(file);
    struct sheet whole;
    struct sheet part;
    struct error error = {0};
    EXPECT(sheet_read(&whole, text, path, NULL, &error));
    enum sheet_progress progress =
        sheet_open(&part, path, NULL, &error) ? SHEET_MORE : SHEET_FAILED;
    int seen = 0;
    for (; progress == SHEET_MORE; progress = sheet_read_on(&part, &error)) {
        for (int row = 0; row < part.rows.count && EXPECT(seen < whole.rows.count); row++, seen++) {
            EXPECT(part.rows.items[row].line == whole.rows.items[seen].line);
            EXPECT(sheet_is_last(&part, row) == sheet_is_last(&whole, seen));
            for (int column = 0; column < MOST_COLUMNS; column++)
                EXPECT(
                    text_equal(sheet_cell(&part, row, column), sheet_cell(&whole, seen, column)));
        }
    }
    EXPECT(progress == SHEET_DONE && seen == whole.rows.count);
    sheet_free(&part);
    sheet_free(&whole);
    unlink(path);
    free(path);
    free(text);
}

int main(void)
{
    tap_property("a table in any dialect is read rightly, at most after the options it asks for",
                 any_dialect_is_read_or_refused, 20000);
    tap_tally("some are refused, but few", refused > 0 && 10 * refused < read_at_once);
    tap_property("a file gives the same rows in blocks as at once", a_stream_has_the_same_rows, 12);
    return tap_done();
}
