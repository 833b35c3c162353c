/* Finds the payoffs in a table, and the names around them. A row of payoffs ends in one. Strategies
 * may be named by numbers, and then it is the corner that tells the names from the payoffs. */
#include "layout.h"

#include <string.h>

#include "cell.h"

static bool is_payoff(const char *text)
{
    return cell_is_single(text) || cell_is_pair(text);
}

static int end_of(const struct sheet *sheet, int row)
{
    int end = sheet->rows.items[row].cell_count;
    while (end > 0 && !*sheet_cell(sheet, row, end - 1))
        end--;
    return end;
}

/* The column at which the payoffs that end a row begin; its end if there are none. */
static int first_payoff(const struct sheet *sheet, int row)
{
    int first = end_of(sheet, row);
    while (first > 0 && is_payoff(sheet_cell(sheet, row, first - 1)))
        first--;
    return first;
}

static bool has_payoffs(const struct sheet *sheet, int row)
{
    return row < sheet->rows.count && first_payoff(sheet, row) < end_of(sheet, row);
}

static bool has_pair(const struct sheet *sheet, int row)
{
    for (int column = first_payoff(sheet, row); column < end_of(sheet, row); column++)
        if (cell_is_pair(sheet_cell(sheet, row, column)) &&
            !cell_is_single(sheet_cell(sheet, row, column)))
            return true;
    return false;
}

/* Whether a row of numbers names the columns of the row below. */
static bool is_numbered_header(const struct sheet *sheet, int row)
{
    if (!has_payoffs(sheet, row + 1) || has_pair(sheet, row))
        return false;
    const int corner = first_payoff(sheet, row) - 1;
    const char *text = sheet_cell(sheet, row, corner);
    const char *below = sheet_cell(sheet, row + 1, corner);
    return (corner >= 0 && *below && (!*text || strchr(text, '\\') || is_payoff(below))) ||
           (has_pair(sheet, row + 1) &&
            !cell_is_pair(sheet_cell(sheet, row, end_of(sheet, row) - 1)));
}

bool matrix_block_find(const struct sheet *sheet, int from, struct matrix_block *block)
{
    int top = from;
    while (top < sheet->rows.count && !has_payoffs(sheet, top))
        top++;
    if (top >= sheet->rows.count)
        return false;
    const bool is_numbered = is_numbered_header(sheet, top);
    int left = first_payoff(sheet, top);
    top += is_numbered;
    *block = (struct matrix_block){.top = top, .header = top > from ? top - 1 : -1};

    /* A title has one cell, and the names of several columns have more. */
    const int end = end_of(sheet, top);
    if (!is_numbered && block->header >= 0 && end - left > 1 && sheet_filled(sheet, top - 1) == 1)
        block->header = -1;
    /* Where the rows are named by numbers, the header has a corner above those. */
    const char *above = block->header >= 0 ? sheet_cell(sheet, block->header, left) : "?";
    const bool names_by_number =
        !*above || strchr(above, '\\') ||
        (has_pair(sheet, top) && !cell_is_pair(sheet_cell(sheet, top, left)));
    left += !is_numbered && end - left > 1 && names_by_number;
    block->left = left;
    block->width = end - left;
    block->label_column = *sheet_cell(sheet, top, left - 1) ? left - 1 : -1;
    while (has_payoffs(sheet, top + block->height) &&
           (block->height == 0 || block->label_column < 0 ||
            !is_numbered_header(sheet, top + block->height)))
        block->height++;
    return true;
}

label_list matrix_column_labels(const struct sheet *sheet, const struct matrix_block *block)
{
    label_list labels = {0};
    for (int column = block->left; block->header >= 0 && column < end_of(sheet, block->header);
         column++)
        if (*sheet_cell(sheet, block->header, column))
            LIST_PUSH(labels, sheet_cell(sheet, block->header, column));
    return labels;
}

const char *matrix_corner(const struct sheet *sheet, const struct matrix_block *block)
{
    return block->header < 0 ? "" : sheet_cell(sheet, block->header, block->label_column);
}

static char *trimmed(const char *text, const char *end)
{
    text += strspn(text, " ");
    while (end > text && end[-1] == ' ')
        end--;
    return text_slice(text, end - text);
}

char *matrix_player(const struct sheet *sheet, const struct matrix_block *block, int player)
{
    const char *corner = matrix_corner(sheet, block);
    const char *slash = strpbrk(corner, "\\/");
    if (slash && slash > corner && slash[1])
        return player == 0 ? trimmed(corner, slash) : trimmed(slash + 1, strchr(slash, 0));
    const char *name = "";
    for (int row = block->top + block->height - 1; player == 0 && row >= block->top; row--)
        if (*sheet_cell(sheet, row, block->label_column - 1))
            name = sheet_cell(sheet, row, block->label_column - 1);
    const bool has_caption = block->header > 0 && sheet_filled(sheet, block->header - 1) == 1;
    for (int i = 0; player == 1 && has_caption && block->left > 0 && i < block->width && !*name;
         i++)
        name = sheet_cell(sheet, block->header - 1, block->left + i);
    return text_copy(*name ? name : player == 0 ? "Row" : "Column");
}
