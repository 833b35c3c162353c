/* Finds where a table begins: below any titles, with a header or without. A row is never dropped
 * as a header, nor a header read as data, on a guess. */
#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "entente/base/names.h"
#include "parts.h"

enum { MOST_TITLES = 50, FIRST_YEAR = 1900, LAST_YEAR = 2100 };

struct search {
    struct sheet *sheet;
    enum sheet_verdict verdicts[MOST_TITLES + 1];
    int judged; /* the rows with a verdict: up to the first that is header or data */
};

static enum sheet_verdict verdict_of(const struct search *search, int row)
{
    return row < search->judged ? search->verdicts[row] : SHEET_UNSURE;
}

static int first_filled(const struct sheet *sheet, int row)
{
    int column = 0;
    while (!*sheet_cell(sheet, row, column))
        column++;
    return column;
}

static bool are_alike(const struct sheet *sheet, int row, int other)
{
    for (int column = 0; column < sheet->rows.items[row].cell_count; column++)
        if (!text_equal(sheet_cell(sheet, row, column), sheet_cell(sheet, other, column)))
            return false;
    return true;
}

/* Whether the cells below a row pass a test, where they are not missing, and there is one. */
static bool all_below(const struct sheet *sheet, int row, int column, bool (*test)(const char *))
{
    bool any = false;
    for (int below = row + 1; below < sheet->rows.count; below++) {
        if (sheet_is_missing(sheet, below, column))
            continue;
        if (test(sheet_cell(sheet, below, column)))
            any = true;
        else if (!are_alike(sheet, row, below))
            return false;
    }
    return any;
}

static bool is_year(const char *text)
{
    const long year = sheet_is_digits(text) ? strtol(text, NULL, 10) : 0;
    return year >= FIRST_YEAR && year <= LAST_YEAR;
}

static bool is_text(const char *text)
{
    return !sheet_is_number(text);
}

static bool is_no_year(const char *text)
{
    return !is_year(text);
}

/* R's write.table quotes the headings and the row names, which are distinct, and has no heading for
 * the latter. If the last column is empty, a separator may just end each row. */
static bool is_above_row_names(const struct sheet *sheet, int header)
{
    const int width = sheet->rows.items[header].cell_count;
    struct names seen = {0};
    bool fits = sheet_is_quoted(sheet, header, 0) && *sheet_cell(sheet, header, 0);
    bool is_last_filled = false;
    for (int row = header + 1; fits && row < sheet->rows.count; row++) {
        fits = sheet->rows.items[row].cell_count == width + 1 && sheet_is_quoted(sheet, row, 0) &&
               names_intern(&seen, sheet_cell(sheet, row, 0)) == row - header - 1;
        is_last_filled |= *sheet_cell(sheet, row, width) != 0;
    }
    names_free(&seen);
    return fits && (is_last_filled || all_below(sheet, header, 0, sheet_is_digits));
}

bool sheet_has_corner(const struct sheet *sheet, int row)
{
    if (*sheet_cell(sheet, row, 0) || row + 1 == sheet->rows.count ||
        sheet_filled(sheet, row) != sheet->rows.items[row + 1].cell_count - 1)
        return false;
    for (int below = row + 1; below < sheet->rows.count; below++)
        if (!*sheet_cell(sheet, below, 0) && !are_alike(sheet, row, below))
            return false;
    return true;
}

/* What the cells of a row say of it. `doubt` is then the column that is most in doubt. */
static enum sheet_verdict weigh_cells(const struct sheet *sheet, int row, int *doubt)
{
    *doubt = first_filled(sheet, row);
    if (sheet_has_corner(sheet, row) ||
        (sheet->rows.items[row].cell_count > 1 && is_above_row_names(sheet, row)))
        return SHEET_IS_HEADER;
    bool has_number = false;
    bool has_doubt = false;
    for (int column = 0; column < sheet->rows.items[row].cell_count; column++) {
        const char *cell = sheet_cell(sheet, row, column);
        if (sheet_is_missing(sheet, row, column))
            continue;
        const bool is_number = sheet_is_number(cell);
        const bool heads_numbers = all_below(sheet, row, column, sheet_is_number);
        /* What begins with a digit may be a mistyped number. */
        if (!is_number && heads_numbers && !isdigit((unsigned char)cell[strspn(cell, "+-.,~<>$")]))
            return SHEET_IS_HEADER;
        /* A number may be a heading if it is the only one in its column, or the only year. */
        const bool stands_out =
            is_number && all_below(sheet, row, column, is_year(cell) ? is_no_year : is_text);
        if (stands_out || (!is_number && heads_numbers)) {
            has_doubt = true;
            *doubt = column;
        }
        has_number |= is_number && (row + 1 == sheet->rows.count ||
                                    sheet_is_number(sheet_cell(sheet, row + 1, column)));
    }
    return has_number && !has_doubt ? SHEET_IS_DATA : SHEET_UNSURE;
}

/* A title has one cell, in a table that has more. */
static int pass_titles(const struct search *search)
{
    const struct sheet *sheet = search->sheet;
    for (int row = 0; row < sheet->rows.count && row <= MOST_TITLES; row++) {
        const enum sheet_verdict verdict = verdict_of(search, row);
        if (verdict == SHEET_IS_TITLE)
            continue;
        if (verdict != SHEET_UNSURE || sheet_filled(sheet, row) > 1 || sheet_has_corner(sheet, row))
            return row;
    }
    int row = 0;
    while (verdict_of(search, row) == SHEET_IS_TITLE)
        row++;
    return row;
}

/* Without a header, a lone cell that has empty ones beside it and touches the data may be a row
 * that lacks its values. It stays, so that the reader complains of it. */
static int first_of_data(const struct search *search, int top)
{
    const struct sheet_row *rows = search->sheet->rows.items;
    while (top > 0 && top < search->sheet->rows.count &&
           verdict_of(search, top - 1) == SHEET_UNSURE && rows[top - 1].cell_count > 1 &&
           rows[top - 1].line + 1 == rows[top].line)
        top--;
    return top;
}

/* The row that the judge or the cells show to be the header, or -1. In the second case, what is
 * above it must be narrower. */
static int evident_header(const struct search *search, int top)
{
    const struct sheet *sheet = search->sheet;
    if (search->judged > 0 && search->verdicts[search->judged - 1] == SHEET_IS_HEADER)
        return search->judged - 1;
    int widest = 0;
    for (int row = top; row < sheet->rows.count && row <= MOST_TITLES; row++) {
        int doubt = 0;
        if (verdict_of(search, row) == SHEET_IS_DATA)
            break;
        if (sheet_filled(sheet, row) <= widest)
            continue;
        if (weigh_cells(sheet, row, &doubt) == SHEET_IS_HEADER)
            return row;
        widest = sheet_filled(sheet, row);
    }
    return -1;
}

void sheet_widen(struct sheet *sheet, int width)
{
    while (sheet->columns.count < width)
        LIST_PUSH(sheet->columns, (struct sheet_column){.heading = text_copy(""), .role = -1});
}

static bool repeats_header(const struct sheet *sheet, int row)
{
    for (int column = sheet->has_row_names; column < sheet->columns.count; column++)
        if (!text_equal(sheet_cell(sheet, row, column - sheet->has_row_names),
                        sheet_heading(sheet, column)))
            return false;
    return true;
}

void sheet_drop_headers(struct sheet *sheet)
{
    if (!sheet->header_line)
        return;
    int kept = sheet->first_row;
    for (int row = sheet->first_row; row < sheet->rows.count; row++) {
        if (!repeats_header(sheet, row))
            sheet->rows.items[kept++] = sheet->rows.items[row];
        else if (row + 1 == sheet->rows.count)
            sheet->is_unfinished = false;
    }
    sheet->rows.count = kept;
}

static void measure_data(struct sheet *sheet)
{
    sheet->fewest_cells = sheet->first_column = sheet->first_row < sheet->rows.count ? INT_MAX : 0;
    for (int row = sheet->first_row; row < sheet->rows.count; row++) {
        if (sheet->rows.items[row].cell_count < sheet->fewest_cells)
            sheet->fewest_cells = sheet->rows.items[row].cell_count;
        if (first_filled(sheet, row) < sheet->first_column)
            sheet->first_column = first_filled(sheet, row);
    }
}

static void begin_with_data(struct sheet *sheet, int first_row)
{
    sheet->first_row = first_row;
    measure_data(sheet);
    for (int row = first_row; row < sheet->rows.count; row++)
        for (int column = sheet->columns.count; column < sheet->rows.items[row].cell_count;
             column++)
            if (*sheet_cell(sheet, row, column))
                sheet_widen(sheet, column + 1);
}

static void begin_with_header(struct sheet *sheet, int header)
{
    sheet->header_line = sheet->rows.items[header].line;
    sheet->first_row = header + 1;
    sheet->has_row_names = is_above_row_names(sheet, header);
    sheet_widen(sheet, sheet->has_row_names);
    for (int column = 0; column < sheet->rows.items[header].cell_count; column++)
        LIST_PUSH(sheet->columns,
                  (struct sheet_column){.heading = text_copy(sheet_cell(sheet, header, column)),
                                        .role = -1});
    sheet_drop_headers(sheet);
    measure_data(sheet);
    if (first_filled(sheet, header) + sheet->has_row_names < sheet->first_column)
        sheet->first_column = first_filled(sheet, header) + sheet->has_row_names;
    /* pandas calls the column so when it has read its own file back. */
    const char *corner = sheet_heading(sheet, sheet->first_column);
    if ((!*corner || text_equal(corner, "Unnamed: 0")) &&
        all_below(sheet, header, sheet->first_column, sheet_is_digits))
        sheet->index_column = sheet->first_column++;
}

static bool begin_at_line(struct sheet *sheet, const char *line, struct error *error)
{
    if (!sheet_is_digits(line))
        return error_set(error, "header is yes, no or the number of a line, not '%s'", line);
    for (int row = 0; row < sheet->rows.count; row++) {
        if (sheet->rows.items[row].line == strtol(line, NULL, 10)) {
            begin_with_header(sheet, row);
            return true;
        }
    }
    return error_set(error, "header=%s, but no row of %s begins on that line", line, sheet->file);
}

static void ask_judge(struct search *search, sheet_judge *judge, const void *context)
{
    while (judge && search->judged < search->sheet->rows.count && search->judged <= MOST_TITLES) {
        const enum sheet_verdict verdict = judge(search->sheet, search->judged, context);
        search->verdicts[search->judged++] = verdict;
        if (verdict == SHEET_IS_HEADER || verdict == SHEET_IS_DATA)
            return;
    }
}

static const char *answer_name(int index)
{
    static const char *const names[] = {"yes", "no", "true", "false", NULL};
    return names[index];
}

bool sheet_find_header(struct sheet *sheet, sheet_judge *judge, const void *context,
                       struct error *error)
{
    const char *option = sheet->options.header;
    const int answer = option ? option_choice_index(answer_name, option) : -1;
    if (option && answer < 0)
        return begin_at_line(sheet, option, error);
    const bool says_yes = option && answer % 2 == 0;
    const bool says_no = option && !says_yes;

    struct search search = {.sheet = sheet};
    ask_judge(&search, judge, context);
    const int top = pass_titles(&search);
    if (says_no || top == sheet->rows.count) {
        begin_with_data(sheet, first_of_data(&search, top));
        return true;
    }
    const int header = evident_header(&search, top);
    if (header >= 0 || says_yes) {
        begin_with_header(sheet, header >= 0 ? header : top);
        return true;
    }
    int doubt = 0;
    if (verdict_of(&search, top) != SHEET_IS_DATA &&
        weigh_cells(sheet, top, &doubt) != SHEET_IS_DATA)
        return sheet_fail(sheet, top, error,
                          "'%s' may be a heading or a value; say header=yes or header=no",
                          sheet_cell(sheet, top, doubt));
    begin_with_data(sheet, first_of_data(&search, top));
    return true;
}

const char *sheet_heading(const struct sheet *sheet, int column)
{
    return column >= 0 && column < sheet->columns.count ? sheet->columns.items[column].heading : "";
}

char *sheet_column_name(const struct sheet *sheet, int column)
{
    const char *heading = sheet_heading(sheet, column);
    return *heading ? text_copy(heading) : text_format("column %d", column + 1);
}
