/* The grid maps of the Moving AI benchmarks (Sturtevant, 2012). Each cell becomes a square of
 * pixels. */
#include <ctype.h>
#include <string.h>

#include "entente/base/scanner.h"
#include "entente/sim/terrain.h"

static const char OPEN_CELLS[] = ".GSgs", BLOCKED_CELLS[] = "@OTWotw";

struct reader {
    struct terrain *terrain;
    struct line_reader lines;
    struct error *error;
    double width, height; /* in cells */
    int scale, rows;
    bool *is_open; /* by rows, until the search for a base has been there */
};

static bool read_header_line(struct reader *self, const token_list *tokens)
{
    double *side = token_is(tokens->items, "width")    ? &self->width
                   : token_is(tokens->items, "height") ? &self->height
                                                       : NULL;
    if (token_is(tokens->items, "type"))
        return true;
    if (!side)
        return error_set(self->error, "expected `type`, `height`, `width` or `map`");
    if (tokens->count == 2 && text_to_number(tokens->items[1].text, side) && *side >= 1 &&
        *side == floor(*side))
        return true;
    error_set(self->error, "expected a whole number of cells, from 1");
    return tokens_blame(tokens, 1, &self->lines.place, self->error);
}

static bool read_header(struct reader *self)
{
    token_list tokens = {0};
    bool valid = true;
    bool has_ended = false;
    while (valid && !has_ended && line_reader_next(&self->lines)) {
        valid = tokens_scan(&tokens, &self->lines.place, 0, &(struct token_syntax){",;", ""},
                            self->error);
        if (!valid || tokens.count == 0)
            continue;
        has_ended = token_is(tokens.items, "map");
        if (!has_ended)
            valid = read_header_line(self, &tokens);
    }
    tokens_free(&tokens);
    if (!valid)
        return false;
    if (!has_ended || self->width == 0 || self->height == 0)
        return error_set(self->error, "a map begins with `height N`, `width N` and `map`");
    if (!terrain_set_size(self->terrain, self->width * self->scale, self->height * self->scale,
                          self->error))
        return error_set(self->error, "%s; a smaller scale= may do", self->error->message);
    return true;
}

/* Adds the obstacles of a row, a run of cells at a time. */
static void add_runs(struct reader *self, const char *cells, int length)
{
    for (int x = (int)strspn(cells, OPEN_CELLS); x < length;
         x += (int)strspn(cells + x, OPEN_CELLS)) {
        const int first = x;
        x += (int)strspn(cells + x, BLOCKED_CELLS);
        terrain_add_obstacle(self->terrain,
                             (struct box){first * self->scale, self->rows * self->scale,
                                          x * self->scale, (self->rows + 1) * self->scale});
    }
}

static bool read_row(struct reader *self)
{
    const char *line = self->lines.place.text;
    const char *cells = line + strspn(line, " \t");
    int length = (int)strlen(cells);
    while (length > 0 && isspace((unsigned char)cells[length - 1]))
        length--;
    if (length == 0)
        return true;
    if (self->rows == self->height)
        return error_set(self->error, "this row is past the height of %d", self->rows);
    for (int x = 0; x < length; x++) {
        if (!strchr(OPEN_CELLS, cells[x]) && !strchr(BLOCKED_CELLS, cells[x]))
            return error_at(self->error, &self->lines.place, (int)(cells - line) + x,
                            "a cell is one of . G S, which are open, or @ O T W");
        if (x < self->width)
            self->is_open[self->rows * (int)self->width + x] = strchr(OPEN_CELLS, cells[x]);
    }
    if (length != self->width)
        return error_at(self->error, &self->lines.place,
                        (int)(cells - line) + (int)fmin(length, self->width),
                        "this row has %d cell%s, and the width is %.0f", length,
                        text_plural(length), self->width);
    add_runs(self, cells, length);
    self->rows++;
    return true;
}

static bool read_rows(struct reader *self)
{
    self->is_open = memory_new((size_t)(self->width * self->height), sizeof(bool));
    while (line_reader_next(&self->lines))
        if (!read_row(self))
            return false;
    if (self->rows != self->height)
        return error_set(self->error, "the map ends after %d row%s, and its height is %.0f",
                         self->rows, text_plural(self->rows), self->height);
    return true;
}

/* Lists the open cells that are joined to one, and closes them. */
static void flood(struct reader *self, int first, int_list *region)
{
    const int width = (int)self->width;
    region->count = 0;
    LIST_PUSH(*region, first);
    self->is_open[first] = false;
    for (int i = 0; i < region->count; i++) {
        const int cell = region->items[i];
        const int neighbours[] = {cell % width ? cell - 1 : -1, (cell + 1) % width ? cell + 1 : -1,
                                  cell - width, cell / width + 1 < self->rows ? cell + width : -1};
        for (int j = 0; j < COUNT_OF(neighbours); j++) {
            if (neighbours[j] >= 0 && self->is_open[neighbours[j]]) {
                self->is_open[neighbours[j]] = false;
                LIST_PUSH(*region, neighbours[j]);
            }
        }
    }
}

/* The cell of the largest open region that is nearest to the middle. */
static void choose_base(struct reader *self)
{
    const int width = (int)self->width;
    const struct point middle = {self->width * self->scale / 2, self->height * self->scale / 2};
    int_list region = {0};
    int largest = 0;
    for (int cell = 0; cell < width * self->rows; cell++) {
        if (!self->is_open[cell])
            continue;
        flood(self, cell, &region);
        for (int i = 0; region.count > largest && i < region.count; i++) {
            const div_t place = div(region.items[i], width);
            const struct point at = {floor((place.rem + 0.5) * self->scale),
                                     floor((place.quot + 0.5) * self->scale)};
            if (i == 0 || point_distance(at, middle) < point_distance(self->terrain->base, middle))
                self->terrain->base = at;
        }
        largest = region.count > largest ? region.count : largest;
    }
    free(region.items);
}

struct terrain *terrain_read_map(const char *text, const char *file, const json_t *options,
                                 struct error *error)
{
    struct reader self = {
        .terrain = terrain_new(),
        .lines = {.rest = text, .place = {file, 0, ""}},
        .error = error,
        .scale = (int)fmin(fmax(result_get_number(options, "scale"), 1), TERRAIN_MAX_SIDE)};
    struct random random = {(uint64_t)result_get_index(options, "seed")};
    self.terrain->counts_open = true;
    self.terrain->agent_count =
        (int)fmin(fmax(result_get_number(options, "agents"), 1), TERRAIN_MAX_AGENTS);
    bool valid = read_header(&self) && read_rows(&self) && terrain_count_open(self.terrain, error);
    if (valid) {
        const int enemies = (int)fmin(result_get_number(options, "enemies"), TERRAIN_MAX_ENEMIES);
        choose_base(&self);
        valid = terrain_scatter_enemies(self.terrain, enemies, &random, &self.terrain->base, error);
    } else {
        error_locate(error, &self.lines.place, -1);
    }
    line_reader_free(&self.lines);
    free(self.is_open);
    if (valid)
        return self.terrain;
    terrain_release(self.terrain);
    return NULL;
}
