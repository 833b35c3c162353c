/* Finds a table's separator by trying each on the first lines. The right one divides the longest
 * stretch of rows, and divides them alike. Counting signs would not do, since `22;80` may be a cell
 * among commas, and `1,5` one among semicolons. */
#include <string.h>

#include "parts.h"

enum { LINES_TO_SAMPLE = 200 };
enum { COMMA, SEMICOLON, TAB, BAR, SPACE };

/* Consecutive rows that a separator divides. */
struct stretch {
    int line; /* of the first */
    int rows;
    int changes; /* of the number of cells, from one row to the next */
    int strays;  /* rows with another separator left in a cell */
};

/* Whether a cell has a separator that neither quotes, brackets nor a number account for. */
static bool has_stray(const struct sheet *sample, int row, int column)
{
    const char *text = sheet_cell(sample, row, column);
    char *number = text_slice(text, strcspn(text, "%"));
    const bool is_number = strlen(text) <= strlen(number) + 1 && sheet_is_number(number);
    free(number);
    if (is_number || sheet_is_quoted(sample, row, column))
        return false;
    for (int depth = 0; *text; text++) {
        depth += (*text == '(' || *text == '{') - (*text == ')' || *text == '}');
        if (depth <= 0 && strchr(",;\t|", *text))
            return true;
    }
    return false;
}

static bool row_has_stray(const struct sheet *sample, int row)
{
    for (int column = 0; column < sample->rows.items[row].cell_count; column++)
        if (has_stray(sample, row, column))
            return true;
    return false;
}

static struct stretch longest_stretch(const char *text, char separator)
{
    struct sheet sample;
    sheet_sample(&sample, text, separator, LINES_TO_SAMPLE);
    struct stretch longest = {0};
    struct stretch current = {0};
    for (int row = 0; row < sample.rows.count; row++) {
        const struct sheet_row *own = &sample.rows.items[row];
        if (own->cell_count < 2) {
            current = (struct stretch){0};
            continue;
        }
        if (current.rows++ == 0)
            current.line = own->line;
        else if (own->cell_count != own[-1].cell_count)
            /* R leaves the header a cell short. */
            current.changes += current.rows > 2 || !sheet_is_quoted(&sample, row - 1, 0);
        current.strays += row_has_stray(&sample, row);
        if (current.rows > longest.rows)
            longest = current;
    }
    /* Blanks are in any title and in many names, so they must divide every row alike. */
    const bool has_lone_heading = sample.rows.count > 0 && sample.rows.items[0].cell_count == 1 &&
                                  sheet_is_quoted(&sample, 0, 0);
    if (separator == ' ' &&
        (longest.rows + has_lone_heading < sample.rows.count || longest.changes > 0))
        longest = (struct stretch){0};
    sheet_free(&sample);
    return longest;
}

/* Positive if the first makes the better table, and 0 if neither does. */
static int compare(const struct stretch *first, const struct stretch *second)
{
    if (first->rows != second->rows)
        return first->rows - second->rows;
    if (first->changes != second->changes)
        return second->changes - first->changes;
    return (2 * first->strays < second->strays) - (2 * second->strays < first->strays);
}

bool sheet_find_separator(struct sheet *sheet, const char *text, struct error *error)
{
    int best = COMMA;
    int rival = -1;
    struct stretch longest = longest_stretch(text, SHEET_SEPARATORS[COMMA]);
    for (int i = SEMICOLON; i <= SPACE; i++) {
        const struct stretch stretch = longest_stretch(text, SHEET_SEPARATORS[i]);
        const int order = compare(&stretch, &longest);
        /* Blanks are a last resort. */
        if (stretch.rows == 0 || (i == SPACE && longest.rows > 0))
            continue;
        if (order > 0) {
            best = i;
            rival = -1;
            longest = stretch;
        } else if (order == 0) {
            rival = i;
        }
    }
    sheet->separator = SHEET_SEPARATORS[best];
    if (rival < 0)
        return true;
    return error_at(error, &(struct place){.file = sheet->file, .line = longest.line}, -1,
                    "these rows can be divided into a table in two ways; say separator=%s or "
                    "separator=%s",
                    sheet_separator_name(best), sheet_separator_name(rival));
}
