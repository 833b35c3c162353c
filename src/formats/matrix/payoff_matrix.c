/* Reads a payoff matrix as textbooks print it: with a pair in each cell, with two cells under each
 * heading, as one matrix for each player, or as the one matrix of a zero-sum game. Where a table
 * could be two different games, it is refused with the option that settles it. */
#include "entente/formats/payoff_matrix.h"

#include <string.h>
#include <strings.h>

#include "cell.h"
#include "layout.h"

enum reading { AS_SEEN = -1, PAIRS, ZERO_SUM, SYMMETRIC, COMMON };
enum { BYTES_TO_CLAIM_BY = 20000 };

static const char *reading_name(int index)
{
    static const char *const names[] = {[PAIRS] = "pairs",
                                        [ZERO_SUM] = "zero-sum",
                                        [SYMMETRIC] = "symmetric",
                                        [COMMON] = "common",
                                        NULL};
    return names[index];
}

const struct option_spec payoff_matrix_options[] = {
    {.name = "payoffs",
     .type = OPTION_CHOICE,
     .choice = reading_name,
     .help =
         "whether the cells are pairs, or the row player's payoffs in a zero-sum or a symmetric "
         "game, or common to both"},
    SHEET_SEPARATOR_OPTION,
    SHEET_DECIMAL_OPTION,
    {0},
};

struct matrix {
    struct sheet sheet;
    struct error *error;
    struct tree *tree;
    struct matrix_block blocks[2];
    int block_count;
    label_list labels; /* of the columns, if they have any */
    int columns;       /* strategies */
    enum reading reading;
    bool is_split;          /* each pair is in two cells */
    struct amount *payoffs; /* by row, column and player */
};

static int count_cells(const struct sheet *sheet, const struct matrix_block *block,
                       bool (*fits)(const char *text))
{
    int count = 0;
    for (int row = block->top; row < block->top + block->height; row++)
        for (int column = block->left; column < block->left + block->width; column++)
            count += fits(sheet_cell(sheet, row, column));
    return count;
}

static bool is_plain_pair(const char *text)
{
    return cell_is_pair(text) && !cell_is_single(text);
}

static bool is_fraction(const char *text)
{
    return strchr(text, '/') != NULL;
}

static bool fail(const struct matrix *self, int row, const char *message)
{
    return sheet_fail(&self->sheet, row, self->error, "%s", message);
}

static bool find_blocks(struct matrix *self)
{
    const struct sheet *sheet = &self->sheet;
    struct matrix_block *first = &self->blocks[0];
    struct matrix_block *second = &self->blocks[1];
    if (!matrix_block_find(sheet, 0, first))
        return error_at(self->error, &(struct place){.file = sheet->file}, -1,
                        "the table has no payoffs");
    self->block_count = 1 + matrix_block_find(sheet, first->top + first->height, second);
    self->labels = matrix_column_labels(sheet, first);
    self->is_split = self->labels.count * 2 == first->width;
    self->columns = self->is_split ? self->labels.count : first->width;
    if (self->labels.count > 0 && self->labels.count != self->columns)
        return sheet_fail(sheet, first->top, self->error,
                          "this row has %d payoff%s under %d heading%s", first->width,
                          text_plural(first->width), self->labels.count,
                          text_plural(self->labels.count));
    const struct matrix_block *last = &self->blocks[self->block_count - 1];
    for (int row = last->top + last->height; row < sheet->rows.count; row++)
        if (sheet_filled(sheet, row) > 1)
            return fail(self, row, "expected a row of payoffs; only a note may follow the matrix");
    if (self->block_count == 2 &&
        (second->height != first->height || second->width != first->width))
        return fail(self, first->top + first->height,
                    "expected a row of payoffs, or a second matrix of the same size");
    return true;
}

/* The second matrix must be the same way round as the first. */
static bool have_same_labels(const struct matrix *self)
{
    const struct sheet *sheet = &self->sheet;
    const struct matrix_block *blocks = self->blocks;
    label_list labels = matrix_column_labels(sheet, &blocks[1]);
    bool are_same = labels.count == self->labels.count;
    for (int i = 0; are_same && i < labels.count; i++)
        are_same = strcasecmp(labels.items[i], self->labels.items[i]) == 0;
    for (int i = 0; are_same && i < blocks[0].height; i++)
        are_same = strcasecmp(sheet_cell(sheet, blocks[0].top + i, blocks[0].label_column),
                              sheet_cell(sheet, blocks[1].top + i, blocks[1].label_column)) == 0;
    free(labels.items);
    return are_same;
}

static bool choose_reading(struct matrix *self)
{
    const struct sheet *sheet = &self->sheet;
    const struct matrix_block *block = &self->blocks[0];
    const int cells = block->height * block->width;
    if (self->block_count == 2 && !have_same_labels(self))
        return fail(self, self->blocks[1].top,
                    "the two matrices must have the same rows and columns");
    if (self->is_split || self->block_count == 2) {
        if (self->reading > PAIRS || (self->is_split && self->block_count == 2))
            return fail(self, block->top, "this table has the payoffs of both players already");
        self->reading = PAIRS;
    }
    if (self->reading != AS_SEEN)
        return true;
    const bool may_be_pairs = count_cells(sheet, block, cell_is_pair) == cells;
    if (count_cells(sheet, block, is_plain_pair) > 0 || (may_be_pairs && sheet->separator == ','))
        self->reading = PAIRS;
    else if (may_be_pairs && !sheet->options.decimal)
        return fail(self, block->top,
                    "these cells could be pairs or decimals; say payoffs=pairs or decimal=comma");
    else if (count_cells(sheet, block, is_fraction) == cells)
        return fail(self, block->top,
                    "these cells could be pairs or fractions; divide a pair by a comma, or say "
                    "payoffs=zero-sum");
    return true;
}

static struct amount *payoffs_at(const struct matrix *self, int row, int column)
{
    return self->payoffs + 2 * ((size_t)row * self->columns + column);
}

static bool read_cell(struct matrix *self, int row, int column)
{
    struct amount *amounts = payoffs_at(self, row, column);
    const struct matrix_block *first = &self->blocks[0];
    if (self->reading == PAIRS && !self->is_split && self->block_count == 1)
        return cell_read_pair(&self->sheet, first->top + row, first->left + column, self->tree,
                              amounts, self->error);
    for (int player = 0; player < (self->reading == PAIRS ? 2 : 1); player++) {
        const struct matrix_block *block = &self->blocks[self->is_split ? 0 : player];
        if (!cell_read_single(&self->sheet, block->top + row,
                              block->left + (self->is_split ? 2 * column + player : column),
                              self->tree, &amounts[player], self->error))
            return false;
    }
    return true;
}

static bool read_rows(struct matrix *self)
{
    const struct sheet *sheet = &self->sheet;
    for (int row = 0; row < self->blocks[0].height; row++) {
        for (const struct matrix_block *block = self->blocks;
             block < self->blocks + self->block_count; block++)
            for (int column = block->left + block->width;
                 column < sheet->rows.items[block->top + row].cell_count; column++)
                if (*sheet_cell(sheet, block->top + row, column))
                    return fail(self, block->top + row, "this row has more payoffs than the first");
        for (int column = 0; column < self->columns; column++)
            if (!read_cell(self, row, column))
                return false;
    }
    return true;
}

/* Whether the symmetric reading is as likely as the zero-sum one, and gives another game. */
static bool may_be_symmetric(const struct matrix *self)
{
    const struct matrix_block *block = &self->blocks[0];
    bool is_skew = true;
    if (self->labels.count != block->height)
        return false;
    for (int row = 0; row < block->height; row++) {
        if (strcasecmp(self->labels.items[row],
                       sheet_cell(&self->sheet, block->top + row, block->label_column)) != 0)
            return false;
        for (int column = 0; column < self->columns; column++)
            is_skew &=
                payoffs_at(self, row, column)->value == -payoffs_at(self, column, row)->value;
    }
    return !is_skew;
}

static struct amount negated(struct tree *tree, struct amount amount)
{
    const char *spelling = tree_text(tree, amount.spelling);
    char *opposite =
        text_format("%s%s", *spelling == '-' ? "" : "-", spelling + strspn(spelling, "+-"));
    amount =
        (struct amount){.value = 0 - amount.value,
                        .spelling = amount.spelling ? names_intern(&tree->texts, opposite) : 0};
    free(opposite);
    return amount;
}

/* Gives the second player its payoffs, where the cells have only the first's. */
static bool complete_payoffs(struct matrix *self)
{
    const struct matrix_block *block = &self->blocks[0];
    if (self->reading == AS_SEEN && may_be_symmetric(self))
        return fail(self, block->top,
                    "both players have the same strategies, so say what the second gets: "
                    "payoffs=zero-sum, payoffs=symmetric or payoffs=common");
    if (self->reading == SYMMETRIC && block->height != self->columns)
        return fail(self, block->top, "a symmetric game needs as many rows as columns");
    if (self->reading == AS_SEEN)
        self->tree->warning =
            text_copy("each cell has one number, so it is read as the row player's "
                      "payoff in a zero-sum game; payoffs= says otherwise");
    for (int row = 0; self->reading != PAIRS && row < block->height; row++) {
        for (int column = 0; column < self->columns; column++) {
            struct amount *amounts = payoffs_at(self, row, column);
            amounts[1] = self->reading == SYMMETRIC ? *payoffs_at(self, column, row)
                         : self->reading == COMMON  ? amounts[0]
                                                    : negated(self->tree, amounts[0]);
        }
    }
    return true;
}

static bool build(struct matrix *self)
{
    struct tree *tree = self->tree;
    const struct matrix_block *block = &self->blocks[0];
    for (int player = 0; player < 2; player++) {
        char *name = matrix_player(&self->sheet, block, player);
        tree_add_player(tree, name);
        free(name);
    }
    if (!tree_may_have(tree, 1 + block->height * (1.0 + self->columns), self->error))
        return sheet_blame(&self->sheet, block->top, self->error);
    self->payoffs = memory_new(2 * (size_t)block->height * self->columns, sizeof(struct amount));
    if (!read_rows(self) || !complete_payoffs(self))
        return false;
    tree_add_set(tree, 0, 1, "");
    for (int row = 0; row < block->height; row++)
        tree_add_action(tree, sheet_cell(&self->sheet, block->top + row, block->label_column),
                        (struct amount){0});
    tree_add_set(tree, 1, 1, "");
    for (int column = 0; column < self->columns; column++)
        tree_add_action(tree, self->labels.count > 0 ? self->labels.items[column] : "",
                        (struct amount){0});
    tree_add_node(tree, 0, -1, 0);
    for (int row = 0; row < block->height; row++) {
        tree_add_node(tree, 1, -1, 0);
        for (int column = 0; column < self->columns; column++)
            tree_add_node(tree, -1, tree_add_outcome(tree, "", payoffs_at(self, row, column)), 0);
    }
    tree_finish(tree);
    return true;
}

struct tree *payoff_matrix_read(const char *text, const char *file, const json_t *options,
                                struct error *error)
{
    const struct sheet_options said = sheet_options_of(options);
    struct matrix self = {
        .error = error,
        .tree = tree_new(""),
        .reading = option_choice_index(reading_name, result_get_text(options, "payoffs"))};
    const bool is_valid = sheet_read(&self.sheet, text, file, &said, error) && find_blocks(&self) &&
                          choose_reading(&self) && build(&self);
    sheet_free(&self.sheet);
    free(self.labels.items);
    free(self.payoffs);
    if (is_valid)
        return self.tree;
    tree_release(self.tree);
    return NULL;
}

/* Any table of numbers could be a matrix. Without pairs, only its corner shows that it is one. */
bool payoff_matrix_claims(const char *text, const json_t *typed)
{
    if (result_has(typed, "payoffs"))
        return true;
    if (result_has(typed, "start") || result_has(typed, "goal") || result_has(typed, "columns"))
        return false;
    const size_t skipped = strnlen(text, BYTES_TO_CLAIM_BY);
    char *beginning = text_slice(text, skipped + strcspn(text + skipped, "\r\n"));
    struct sheet sheet = {0};
    struct error error = {0};
    struct matrix_block block;
    sheet_read(&sheet, beginning, NULL, NULL, &error);
    bool is_ours = matrix_block_find(&sheet, 0, &block) && block.width > 1;
    if (is_ours) {
        const char *corner = matrix_corner(&sheet, &block);
        const bool has_names = block.header >= 0 && block.label_column >= 0;
        is_ours = count_cells(&sheet, &block, is_plain_pair) > 0 ||
                  (sheet.separator == ',' &&
                   count_cells(&sheet, &block, cell_is_pair) == block.height * block.width) ||
                  (has_names && (!*corner || strchr(corner, '\\')));
    }
    error_clear(&error);
    sheet_free(&sheet);
    free(beginning);
    return is_ours;
}
