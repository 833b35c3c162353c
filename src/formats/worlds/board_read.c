/* The .tiles format: a row on each line. A line that begins with ; is a comment. */
#include <ctype.h>
#include <string.h>

#include "entente/base/scanner.h"
#include "entente/sim/board.h"

struct reader {
    struct board *board;
    struct line_reader lines;
    struct error *error;
    int places[BOARD_MAX_AGENTS]; /* by digit */
};

static bool read_cell(struct reader *self, char sign, int cell)
{
    struct board *board = self->board;
    board->ground[cell] = sign == '#' ? GROUND_WALL : sign == 'V' ? GROUND_HOLE : GROUND_FLOOR;
    if (sign == 'T') {
        if (board->tile_count == BOARD_MAX_TILES)
            return error_set(self->error, "a Tileworld has at most %d tiles", BOARD_MAX_TILES);
        board->start.tiles[board->tile_count++] = (uint16_t)cell;
    }
    if (strchr("#VT.", sign))
        return true;
    if (!isdigit((unsigned char)sign))
        return error_set(self->error, "a cell is . if empty, # for a wall, T for a tile, V for a "
                                      "hole, or an agent's digit");
    if (self->places[sign - '0'])
        return error_set(self->error, "agent %c is on the board already", sign);
    self->places[sign - '0'] = cell;
    return true;
}

/* One sign between every two cells is a separator. Any other blank might be meant as a cell. */
static int stride_of(const char *row, int length)
{
    bool is_spaced = length > 2 && strchr(" \t,;", row[1]);
    for (int i = 3; is_spaced && i < length; i += 2)
        is_spaced = row[i] == row[1];
    return is_spaced ? 2 : 1;
}

static bool read_row(struct reader *self)
{
    struct board *board = self->board;
    const struct place *place = &self->lines.place;
    const int first = (int)strspn(place->text, " \t");
    int end = (int)strlen(place->text);
    while (end > first && isspace((unsigned char)place->text[end - 1]))
        end--;
    if (end == first || place->text[first] == ';')
        return true;
    const int stride = stride_of(place->text + first, end - first);
    int column = 0;
    for (int at = first; at < end; at += stride, column++) {
        if (board->rows == BOARD_MAX_SIDE || column == BOARD_MAX_SIDE)
            return error_at(self->error, place, at, "a Tileworld has at most %d rows and columns",
                            BOARD_MAX_SIDE);
        if (!read_cell(self, (char)toupper((unsigned char)place->text[at]),
                       cell_at(board->rows, column)))
            return error_locate(self->error, place, at);
    }
    if (board->rows++ > 0 && column != board->columns)
        return error_at(self->error, place,
                        column < board->columns ? end : first + stride * board->columns,
                        "this row has %d cell%s, and the first has %d", column, text_plural(column),
                        board->columns);
    board->columns = column;
    return true;
}

struct board *board_read(const char *text, const char *file, struct error *error)
{
    struct board *board = memory_new(1, sizeof(*board));
    struct reader self = {
        .board = board, .lines = {.rest = text, .place = {file, 0, ""}}, .error = error};
    bool valid = true;
    board->references = 1;
    while (valid && line_reader_next(&self.lines))
        valid = read_row(&self);
    for (int digit = 0; digit < BOARD_MAX_AGENTS; digit++) {
        if (!self.places[digit])
            continue;
        board->start.agents[board->agent_count++] = (uint16_t)self.places[digit];
        names_intern(&board->agents, (char[]){(char)('0' + digit), 0});
    }
    if (valid && board->agent_count == 0)
        valid =
            error_at(error, &self.lines.place, -1, "a Tileworld needs an agent, which is a digit");
    line_reader_free(&self.lines);
    if (valid) {
        board_precompute(board);
        return board;
    }
    board_release(board);
    return NULL;
}
