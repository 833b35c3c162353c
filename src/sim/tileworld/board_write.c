/* A board as text, as facts and as a picture. */
#include <ctype.h>

#include "entente/base/svg.h"
#include "entente/sim/board.h"

enum { SIDE = 40 };

static char sign_at(const struct board *self, const struct placement *placement, int cell)
{
    for (int agent = 0; agent < self->agent_count; agent++)
        if (placement->agents[agent] == cell)
            return *names_at(&self->agents, agent);
    return (char)(board_tile_at(self, placement, cell) >= 0 ? 'T' : "#.V"[self->ground[cell]]);
}

void board_write(FILE *out, const struct board *self, const struct placement *placement)
{
    for (int row = 0; row < self->rows; row++) {
        for (int column = 0; column < self->columns; column++)
            fputc(sign_at(self, placement, cell_at(row, column)), out);
        fputc('\n', out);
    }
}

void board_sketch(const struct board *self, const struct placement *placement, json_t *facts)
{
    json_t *rows = json_array();
    for (int row = 0; row < self->rows; row++) {
        char text[BOARD_MAX_SIDE + 1] = {0};
        for (int column = 0; column < self->columns; column++)
            text[column] = sign_at(self, placement, cell_at(row, column));
        json_array_append_new(rows, json_string(text));
    }
    result_put(facts, "board", rows);
    result_put_number(facts, "tiles_left", board_tiles_left(self, placement));
}

void board_describe(const struct board *self, json_t *result)
{
    result_put(result, "agents", result_names(&self->agents));
    result_put_number(result, "width", self->columns);
    result_put_number(result, "height", self->rows);
    result_put_number(result, "tiles", self->tile_count);
    result_put_number(result, "holes", self->hole_count);
    result_put(result, "summary",
               json_sprintf("%d by %d cells, %d agent%s, %d tile%s, %d hole%s", self->columns,
                            self->rows, self->agent_count, text_plural(self->agent_count),
                            self->tile_count, text_plural(self->tile_count), self->hole_count,
                            text_plural(self->hole_count)));
}

static void draw_cell(FILE *out, char sign, int x, int y)
{
    fprintf(out,
            "<g transform=\"translate(%d %d)\"><rect width=\"%d\" height=\"%d\" stroke=\"#aaa\" "
            "fill=\"%s\"/>",
            x, y, SIDE, SIDE, sign == '#' ? "#555" : "#fff");
    if (sign == 'T')
        fputs("<rect x=\"6\" y=\"6\" width=\"28\" height=\"28\" fill=\"#e69f00\"/>", out);
    else if (sign == 'V')
        fputs("<circle cx=\"20\" cy=\"20\" r=\"16\"/>", out);
    else if (isdigit((unsigned char)sign))
        fprintf(out,
                "<circle cx=\"20\" cy=\"20\" r=\"14\" fill=\"#56b4e9\"/><text x=\"20\" "
                "y=\"26\">%c</text>",
                sign);
    fputs("</g>\n", out);
}

void board_write_svg(FILE *out, const struct board *self, const struct placement *placement)
{
    svg_open(out, (struct svg_box){.width = self->columns * SIDE, .height = self->rows * SIDE}, 1,
             "font-family=\"sans-serif\" font-size=\"18\" text-anchor=\"middle\"");
    for (int row = 0; row < self->rows; row++)
        for (int column = 0; column < self->columns; column++)
            draw_cell(out, sign_at(self, placement, cell_at(row, column)), column * SIDE,
                      row * SIDE);
    svg_close(out);
}
