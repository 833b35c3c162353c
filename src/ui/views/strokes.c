/* Lines, bars and curves on a canvas: in box drawing, blocks and Braille dots, or else in ASCII. */
#include <assert.h>
#include <langinfo.h>
#include <math.h>
#include <stdlib.h>

#include "entente/ui/canvas.h"

enum { BRAILLE = 0x2800, DOTS_ACROSS = 2, DOTS_DOWN = 4, MOST_DOTS = 10000 };

bool canvas_is_plain(void)
{
    const char *asked = getenv("ENTENTE_ASCII");
    return (asked && *asked) || !text_equal(nl_langinfo(CODESET), "UTF-8");
}

const char *sign_of(const char *fine, const char *plain)
{
    return canvas_is_plain() ? plain : fine;
}

void area_join(struct area area, int x, int y, enum style style, unsigned joins)
{
    static const wchar_t fine[] = L" │││─┘┐┤─└┌├─┴┬┼";
    static const wchar_t plain[] = L" |||-+++-+++-+++";
    assert(joins <= (JOIN_ACROSS | JOIN_UPRIGHT));
    struct cell *cell = area_cell(area, x, y);
    if (!cell)
        return;
    joins |= cell->joins;
    *cell = (struct cell){.character = (canvas_is_plain() ? plain : fine)[joins],
                          .style = style,
                          .joins = (unsigned char)joins};
}

void area_rule(struct area area, int x, int y, enum style style, int length)
{
    for (int i = 0; i < length; i++)
        area_join(area, x + i, y, style, JOIN_ACROSS);
}

void area_post(struct area area, int x, int y, enum style style, int length)
{
    for (int i = 0; i < length; i++)
        area_join(area, x, y + i, style, JOIN_UPRIGHT);
}

void area_bar(struct area area, int x, int y, enum style style, double length)
{
    static const char *const ends[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    if (!(length > 0))
        return;
    const int eighths = (int)ceil(8 * fmin(length, area.width) - 1e-6);
    if (canvas_is_plain())
        area_repeat(area, x, y, style, "#", (eighths + 7) / 8);
    else
        area_put(area, area_repeat(area, x, y, style, "█", eighths / 8), y, style,
                 ends[eighths % 8]);
}

static void put_dot(struct area area, struct spot at, enum style style, const char *plain)
{
    static const int bits[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    if (!(at.x >= 0 && at.x < area.width && at.y >= 0 && at.y < area.height))
        return;
    struct cell *cell = area_cell(area, (int)at.x, (int)at.y);
    if (!cell)
        return;
    const bool is_dotted = (cell->character & ~0xff) == BRAILLE;
    if (!is_dotted && cell->character != ' ')
        return;
    const int bit =
        bits[(int)(at.y * DOTS_DOWN) % DOTS_DOWN][(int)(at.x * DOTS_ACROSS) % DOTS_ACROSS];
    cell->character = canvas_is_plain() ? *plain : (is_dotted ? cell->character : BRAILLE) | bit;
    cell->style = style;
}

void area_stroke(struct area area, struct spot from, struct spot to, enum style style,
                 const char *plain)
{
    const double across = to.x - from.x;
    const double down = to.y - from.y;
    const double length = canvas_is_plain()
                              ? fmax(fabs(across), fabs(down))
                              : fmax(DOTS_ACROSS * fabs(across), DOTS_DOWN * fabs(down));
    const int steps = (int)fmin(MOST_DOTS, fmax(1, ceil(length)));
    for (int i = 0; i <= steps; i++)
        put_dot(area, (struct spot){from.x + across * i / steps, from.y + down * i / steps}, style,
                plain);
}
