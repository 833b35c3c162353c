/* A game whose fluents range over a grid, as a board. game/grid.h says what the facts hold. */
#include <ctype.h>
#include <string.h>

#include "views.h"

enum { MARGIN = 4, WIDEST_SQUARE = 8, BESIDE_FROM = 30, GUTTER = 3 };

struct square {
    char *text; /* or NULL */
    bool has_changed, has_piece;
};

struct board {
    long first_row, first_column;
    int rows, columns, pitch;
    bool rises;
    struct square *squares;
    struct names layers;
    text_list key; /* signs, each followed by its meaning */
    json_t *rest;  /* the values that it does not show */
};

static long end_of(const json_t *grid, const char *axis, size_t end)
{
    return (long)json_integer_value(json_array_get(json_object_get(grid, axis), end));
}

static void add_sign(struct board *self, long row, long column, const char *sign, bool has_changed,
                     bool is_piece)
{
    row -= self->first_row;
    column -= self->first_column;
    if (row < 0 || row >= self->rows || column < 0 || column >= self->columns)
        return;
    struct square *square = &self->squares[row * self->columns + column];
    square->has_changed |= has_changed;
    if (!*sign)
        return;
    char *text = text_format("%s%s", square->text ? square->text : "", sign);
    free(square->text);
    square->text = text;
    square->has_piece |= is_piece;
    self->pitch = MAX(self->pitch, MIN(WIDEST_SQUARE, text_width(text)) + 1);
}

static void add_to_key(struct board *self, const char *sign, const char *meaning)
{
    LIST_PUSH(self->key, text_copy(sign));
    LIST_PUSH(self->key, text_copy(meaning));
}

/* A fluent that is true or false has a sign, and any other shows its value. */
static void add_cell(struct board *self, const json_t *cell, const json_t *values,
                     const json_t *changes)
{
    static const char *const fine[] = {"●", "○", "■", "□", "▲", "△", "◆", "◇"};
    static const char *const plain[] = {"#", "o", "x", "+", "@", "%", "&", "$"};
    const char *variable = result_get_text(cell, "variable");
    const json_t *value = json_object_get(values, variable);
    char *text = NULL;
    if (json_is_boolean(value)) {
        const int known = names_count(&self->layers);
        const int layer = names_intern(&self->layers, result_get_text(cell, "layer"));
        const char *sign = sign_of(fine[layer % COUNT_OF(fine)], plain[layer % COUNT_OF(plain)]);
        if (layer == known)
            add_to_key(self, sign, result_get_text(cell, "layer"));
        text = text_copy(json_is_true(value) ? sign : "");
    } else {
        text = result_format_value(value);
    }
    const bool is_blank =
        text_equal(text, "empty") || text_equal(text, "blank") || text_equal(text, "none");
    add_sign(self, (long)result_get_number(cell, "row"), (long)result_get_number(cell, "column"),
             is_blank ? "" : text, json_object_get(changes, variable) != NULL, false);
    json_object_del(self->rest, variable);
    free(text);
}

/* A new text: a name's first character and its last digits, or else as much as is not yet taken. */
static char *abbreviate(const struct board *self, const char *name)
{
    const char *digits = name + strlen(name);
    while (digits > name + 1 && isdigit((unsigned char)digits[-1]))
        digits--;
    for (const char *end = name;;) {
        end += text_character_size(end);
        char *sign = text_format("%.*s%s", (int)(end - name), name, digits);
        bool is_taken = false;
        for (int i = 0; i < self->key.count; i += 2)
            is_taken |= text_equal(self->key.items[i], sign);
        if (!is_taken || end >= digits)
            return sign;
        free(sign);
    }
}

static void add_piece(struct board *self, const json_t *piece, const json_t *values,
                      const json_t *changes)
{
    const char *row = result_get_text(piece, "row");
    const char *column = result_get_text(piece, "column");
    const char *name = result_get_text(piece, "name");
    char *sign = *name ? abbreviate(self, name) : text_copy("@");
    add_to_key(self, sign, *name ? name : "the position");
    add_sign(self, (long)result_get_number(values, row), (long)result_get_number(values, column),
             sign, json_object_get(changes, row) || json_object_get(changes, column), true);
    json_object_del(self->rest, row);
    json_object_del(self->rest, column);
    free(sign);
}

static struct board board_new(const json_t *grid, json_t *values, const json_t *changes)
{
    struct board self = {.first_row = end_of(grid, "rows", 0),
                         .first_column = end_of(grid, "columns", 0),
                         .rises = result_get_flag(grid, "rises"),
                         .rest = json_copy(values)};
    self.rows = (int)(end_of(grid, "rows", 1) - self.first_row + 1);
    self.columns = (int)(end_of(grid, "columns", 1) - self.first_column + 1);
    self.pitch = 1 + MAX(snprintf(NULL, 0, "%ld", self.first_column),
                         snprintf(NULL, 0, "%ld", self.first_column + self.columns - 1));
    self.squares = memory_new((size_t)self.rows * self.columns, sizeof(*self.squares));
    const json_t *cells = json_object_get(grid, "cells");
    const json_t *pieces = json_object_get(grid, "pieces");
    for (size_t i = 0; i < json_array_size(cells); i++)
        add_cell(&self, json_array_get(cells, i), values, changes);
    for (size_t i = 0; i < json_array_size(pieces); i++)
        add_piece(&self, json_array_get(pieces, i), values, changes);
    bool has_emptied = false;
    for (int i = 0; i < self.rows * self.columns; i++)
        has_emptied |= self.squares[i].has_changed && !self.squares[i].text;
    if (has_emptied)
        add_to_key(&self, sign_of("×", "-"), "just emptied");
    return self;
}

static void board_free(struct board *self)
{
    for (int i = 0; i < self->rows * self->columns; i++)
        free(self->squares[i].text);
    free(self->squares);
    names_free(&self->layers);
    text_list_clear(&self->key);
    json_decref(self->rest);
}

static void put_square(struct area area, const struct square *square)
{
    if (!square->text)
        area_put(area, 0, 0, square->has_changed ? STYLE_LOSING : STYLE_FAINT,
                 square->has_changed ? sign_of("×", "-") : sign_of("·", "."));
    else
        area_put(area, 0, 0,
                 square->has_changed ? STYLE_BEST
                 : square->has_piece ? STYLE_STRONG
                                     : STYLE_ACCENT,
                 square->text);
}

/* With its coordinates, in a frame. Returns the rows. */
static int put_board(struct area area, const struct board *self)
{
    const int right = MARGIN + 2 + self->columns * self->pitch;
    for (int y = 1; y <= self->rows + 2; y += self->rows + 1) {
        area_rule(area, MARGIN + 1, y, STYLE_FAINT, right - MARGIN - 1);
        area_join(area, MARGIN, y, STYLE_FAINT, JOIN_RIGHT | (y == 1 ? JOIN_DOWN : JOIN_UP));
        area_join(area, right, y, STYLE_FAINT, JOIN_LEFT | (y == 1 ? JOIN_DOWN : JOIN_UP));
    }
    area_post(area, MARGIN, 2, STYLE_FAINT, self->rows);
    area_post(area, right, 2, STYLE_FAINT, self->rows);

    for (int i = 0; i < self->rows * self->columns; i++) {
        const int row = i / self->columns;
        const int column = i % self->columns;
        const int x = MARGIN + 2 + column * self->pitch;
        const int y = 2 + (self->rises ? self->rows - 1 - row : row);
        if (row == 0)
            area_print(area, x, 0, STYLE_FAINT, "%ld", self->first_column + column);
        if (column == 0)
            area_print(area, 0, y, STYLE_FAINT, "%*ld", MARGIN - 1, self->first_row + row);
        put_square(area_part(area, x, y, self->pitch - 1, 1), &self->squares[i]);
    }
    return self->rows + 3;
}

static int put_key(struct area area, const struct board *self)
{
    int y = 0;
    for (int i = 0, x = 0; i < self->key.count; i += 2) {
        const char *sign = self->key.items[i];
        const char *meaning = self->key.items[i + 1];
        if (x > 0 && x + text_width(sign) + 1 + text_width(meaning) > area.width) {
            x = 0;
            y++;
        }
        x = put_legend(area, x, y, STYLE_STRONG, sign, meaning);
    }
    return y + 1;
}

/* What else there is to say goes beside the board if there is room, and else below. Returns the
 * rows. */
static int put_page(struct area page, int width, const struct scene *scene,
                    const struct board *board, const json_t *changes)
{
    const int left = MARGIN + 3 + board->columns * board->pitch + GUTTER;
    const bool is_beside = width - left >= BESIDE_FROM;
    const int rows = put_board(page, board);
    const int top =
        rows + put_key(area_part(window_for_measuring(page), 0, 0, width, page.height), board);
    const struct area notes = is_beside ? area_part(page, left, 0, width - left, page.height)
                                        : area_part(page, 0, top, width, page.height);
    int y = put_situation(notes, scene);
    y += put_values(rows_from(notes, y), board->rest, changes);
    /* The key stays with the board, even where that leaves it little width. */
    const int key = put_key(
        area_part(page, 0, rows, is_beside && y > rows ? left - 1 : width, page.height), board);
    return is_beside ? MAX(rows + key, y) : top + y;
}

void draw_grid(struct area area, const struct scene *scene)
{
    json_t *state = scene->start ? json_pack("{sO}", "values", scene->start) : scene_state(scene);
    if (!result_has(state, "values")) {
        draw_state(area, scene);
        json_decref(state);
        return;
    }
    const json_t *changes = json_object_get(state, "changes");
    struct board board =
        board_new(json_object_get(scene->facts, "grid"), json_object_get(state, "values"), changes);
    const int rows = put_page(window_for_measuring(area), area.width, scene, &board, changes);
    put_page(window_open(area, scene->viewport, rows, 0).area, area.width, scene, &board, changes);
    board_free(&board);
    json_decref(state);
}
