/* A grid of characters, and putting UTF-8 text on it. Every write is clipped to its area. */
#include "entente/ui/canvas.h"

#include <limits.h>
#include <locale.h>
#include <string.h>
#include <sys/param.h>

#include "entente/base/memory.h"

enum { TAB_WIDTH = 8, WRAP_INDENT = 2 };

struct glyph {
    wchar_t character;
    int size, width;
    bool control; /* shown as ^ and the character */
};

/* Switches to a locale that knows UTF-8, and returns the one to switch back to. */
static locale_t use_unicode(void)
{
    static locale_t unicode;
    if (!unicode)
        unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return uselocale(unicode);
}

static struct glyph glyph_at(const char *text)
{
    if (!(*text & 0x80)) {
        const bool control = *text < ' ' || *text == 0x7f;
        return (struct glyph){.character = control ? *text ^ 0x40 : *text,
                              .size = 1,
                              .width = 1 + control,
                              .control = control};
    }
    const locale_t before = use_unicode();
    wchar_t character = 0;
    const int size = (int)mbrtowc(&character, text, strnlen(text, MB_LEN_MAX), &(mbstate_t){0});
    const int width = size > 0 ? wcwidth(character) : -1;
    uselocale(before);
    return width < 0 ? (struct glyph){.character = '?', .size = size > 0 ? size : 1, .width = 1}
                     : (struct glyph){.character = character, .size = size, .width = width};
}

int text_character_size(const char *text)
{
    return glyph_at(text).size;
}

int text_width(const char *text)
{
    int width = 0;
    for (struct glyph glyph; *text; text += glyph.size) {
        glyph = glyph_at(text);
        width += glyph.width;
    }
    return width;
}

struct canvas canvas_new(int width, int height)
{
    struct canvas canvas = {.width = width,
                            .height = height,
                            .cells = memory_new((size_t)width * height, sizeof(struct cell))};
    for (int i = 0; i < width * height; i++)
        canvas.cells[i].character = ' ';
    return canvas;
}

void canvas_free(struct canvas *canvas)
{
    free(canvas->cells);
}

struct area canvas_area(struct canvas *canvas)
{
    return (struct area){.canvas = canvas,
                         .width = canvas->width,
                         .height = canvas->height,
                         .seen = {.right = canvas->width, .bottom = canvas->height}};
}

void canvas_write(FILE *out, const struct canvas *canvas)
{
    const locale_t before = use_unicode();
    for (int y = 0, newlines = 0; y < canvas->height; y++, newlines++) {
        const struct cell *row = canvas->cells + (size_t)y * canvas->width;
        int end = canvas->width;
        while (end > 0 && row[end - 1].character == ' ')
            end--;
        for (; end > 0 && newlines > 0; newlines--)
            fputc('\n', out);
        for (int x = 0; x < end; x++)
            fprintf(out, "%ls", (const wchar_t[]){row[x].character, row[x].accent, 0});
    }
    fputc('\n', out);
    uselocale(before);
}

static int clamp(int value, int most)
{
    return value < 0 ? 0 : value > most ? most : value;
}

struct area area_part(struct area area, int left, int top, int width, int height)
{
    left = clamp(left, area.width);
    top = clamp(top, area.height);
    area.left += left;
    area.top += top;
    area.width = clamp(width, area.width - left);
    area.height = clamp(height, area.height - top);
    return area;
}

struct area area_scrolled(struct area area, int column, int row, int width, int height)
{
    area.seen.left = MAX(area.seen.left, area.left);
    area.seen.top = MAX(area.seen.top, area.top);
    area.seen.right = MIN(area.seen.right, area.left + area.width);
    area.seen.bottom = MIN(area.seen.bottom, area.top + area.height);
    area.left -= column;
    area.top -= row;
    area.width = width;
    area.height = height;
    return area;
}

struct cell *area_cell(struct area area, int x, int y)
{
    const int column = area.left + x;
    const int row = area.top + y;
    if (x < 0 || x >= area.width || y < 0 || y >= area.height || column < area.seen.left ||
        column >= area.seen.right || row < area.seen.top || row >= area.seen.bottom)
        return NULL;
    return area.canvas->cells + (size_t)row * area.canvas->width + column;
}

int area_rows_used(struct area area)
{
    for (int y = area.height - 1; y >= 0; y--)
        for (int x = 0; x < area.width; x++)
            if (area_cell(area, x, y) && area_cell(area, x, y)->character != ' ')
                return y + 1;
    return 0;
}

/* A row that runs past the right of what is seen ends in a sign. */
static void mark_cut(struct area area, int y)
{
    const int x = area.seen.right - area.left - 1;
    struct cell *last = area_cell(area, x, y);
    if (!last)
        return;
    if (!last->character && area_cell(area, x - 1, y))
        last[-1] = (struct cell){.character = ' '};
    *last = (struct cell){.character = canvas_is_plain() ? L'>' : L'›', .style = STYLE_STRONG};
    area.canvas->is_cut = true;
}

/* One without width is an accent on the cell before it. */
static int put_glyph(struct area area, int x, int y, enum style style, struct glyph glyph)
{
    struct cell *cell = area_cell(area, x - !glyph.width, y);
    const int end = x + glyph.width;
    if (end <= area.width && area.left + end > area.seen.right && glyph.character != ' ')
        mark_cut(area, y);
    if (!cell || !area_cell(area, end - 1, y))
        return end;
    if (glyph.width == 0) {
        cell->accent = glyph.character;
        return end;
    }
    cell[0] = (struct cell){.character = glyph.control ? '^' : glyph.character, .style = style};
    if (glyph.width > 1)
        cell[1] = (struct cell){.character = glyph.control ? glyph.character : 0, .style = style};
    return end;
}

int area_repeat(struct area area, int x, int y, enum style style, const char *character, int count)
{
    for (const struct glyph glyph = glyph_at(character); count > 0 && x < area.width; count--)
        x = put_glyph(area, x, y, style, glyph);
    return x;
}

int area_put(struct area area, int x, int y, enum style style, const char *text)
{
    const int dots = x + text_width(text) > area.width && area.width - x > 4 ? 2 : 0;
    for (struct glyph glyph; *text; text += glyph.size) {
        glyph = glyph_at(text);
        if (x + glyph.width > area.width - dots) {
            area_repeat(area, x, y, style, ".", dots);
            return area.width;
        }
        x = put_glyph(area, x, y, style, glyph);
    }
    return x;
}

int area_print(struct area area, int x, int y, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    x = area_put(area, x, y, style, text);
    free(text);
    return x;
}

static int width_at(const char *text, int x)
{
    return *text == '\t' ? TAB_WIDTH - x % TAB_WIDTH : glyph_at(text).width;
}

/* Where a row that begins at column `x` must end: after a blank, if there is one far enough in. */
static const char *row_end(const char *text, int x, int width)
{
    const char *after_blank = NULL;
    const char *at = text;
    for (; *at && (at == text || x + width_at(at, x) <= width); at += glyph_at(at).size) {
        x += width_at(at, x);
        if (*at == ' ' && x > width / 3)
            after_blank = at + 1;
    }
    if (*at == ' ')
        return at + 1;
    return *at && after_blank ? after_blank : at;
}

int area_wrap(struct area area, int y, enum style style, const char *text)
{
    int x = 0;
    do {
        for (const char *end = row_end(text, x, area.width); text < end;
             text += glyph_at(text).size)
            x = *text == '\t' ? x + width_at(text, x)
                              : put_glyph(area, x, y, style, glyph_at(text));
        x = area.width > 4 * WRAP_INDENT ? WRAP_INDENT : 0;
        y++;
    } while (*text);
    return y;
}
