/* Operations on boxes of a bitmap, 64 columns at a time, and line of sight by a digital
 * differential analyser. */
#include "entente/sim/bitmap.h"

#include <math.h>

#include "entente/base/memory.h"

struct bitmap bitmap_new(int width, int height)
{
    return (struct bitmap){width, height,
                           memory_new((size_t)((width + 63) / 64) * height, sizeof(uint64_t))};
}

struct box bitmap_clip(const struct bitmap *map, struct box box)
{
    box = (struct box){box.left > 0 ? box.left : 0, box.top > 0 ? box.top : 0,
                       box.right < map->width ? box.right : map->width,
                       box.bottom < map->height ? box.bottom : map->height};
    return box.left < box.right && box.top < box.bottom ? box : (struct box){0};
}

/* The part of a clipped box that is in one strip. */
struct run_of_words {
    size_t first, end;
    uint64_t mask;
};

#define EACH_STRIP(strip, box)                                                                     \
    for (int strip = (box).left >> 6; 64 * (strip) < (box).right; (strip)++)

static struct run_of_words words_of(const struct bitmap *map, struct box box, int strip)
{
    const int left = box.left - 64 * strip;
    const int right = box.right - 64 * strip;
    const size_t base = (size_t)strip * map->height;
    return (struct run_of_words){base + box.top, base + box.bottom,
                                 (left > 0 ? UINT64_MAX << left : UINT64_MAX) &
                                     (right < 64 ? UINT64_MAX >> (64 - right) : UINT64_MAX)};
}

void bitmap_fill(struct bitmap *map, struct box box)
{
    uint64_t *words = map->words;
    box = bitmap_clip(map, box);
    EACH_STRIP(strip, box) {
        const struct run_of_words run = words_of(map, box, strip);
        size_t i = run.first;
        /* Pairs become vector instructions. */
        for (; i + 2 <= run.end; i += 2) {
            words[i] |= run.mask;
            words[i + 1] |= run.mask;
        }
        if (i < run.end)
            words[i] |= run.mask;
    }
}

void bitmap_add(struct bitmap *map, const struct bitmap *other, struct box box)
{
    box = bitmap_clip(map, box);
    EACH_STRIP(strip, box) {
        const struct run_of_words run = words_of(map, box, strip);
        for (size_t i = run.first; i < run.end; i++)
            map->words[i] |= other->words[i] & run.mask;
    }
}

bool bitmap_any(const struct bitmap *map, struct box box)
{
    box = bitmap_clip(map, box);
    EACH_STRIP(strip, box) {
        const struct run_of_words run = words_of(map, box, strip);
        uint64_t any = 0;
        for (size_t i = run.first; i < run.end; i++)
            any |= map->words[i];
        if (any & run.mask)
            return true;
    }
    return false;
}

long bitmap_count(const struct bitmap *map, const struct bitmap *without, struct box box)
{
    long count = 0;
    box = bitmap_clip(map, box);
    EACH_STRIP(strip, box) {
        const struct run_of_words run = words_of(map, box, strip);
        for (size_t i = run.first; i < run.end; i++)
            count +=
                __builtin_popcountll(map->words[i] & run.mask & ~(without ? without->words[i] : 0));
    }
    return count;
}

long bitmap_count_disc(const struct bitmap *map, const struct bitmap *without, struct point centre,
                       double radius)
{
    long count = 0;
    const int last = (int)fmin(centre.y + radius, map->height - 1);
    for (int y = (int)fmax(ceil(centre.y - radius), 0); y <= last; y++) {
        const double half = sqrt(fmax(radius * radius - (y - centre.y) * (y - centre.y), 0));
        count += bitmap_count(
            map, without,
            (struct box){(int)ceil(centre.x - half), y, (int)floor(centre.x + half) + 1, y + 1});
    }
    return count;
}

long bitmap_count_clear(const struct bitmap *map, struct box box)
{
    box = bitmap_clip(map, box);
    return (long)(box.right - box.left) * (box.bottom - box.top) - bitmap_count(map, NULL, box);
}

/* A diagonal step is blocked if both of the pixels beside it are set. */
static bool walk_is_clear(const struct bitmap *map, struct point from, struct point to, int steps)
{
    const struct point stride = {(to.x - from.x) / steps, (to.y - from.y) / steps};
    int x = pixel_of(from.x);
    int y = pixel_of(from.y);
    for (int i = 1; i <= steps; i++) {
        const int next_x = pixel_of(from.x + i * stride.x);
        const int next_y = pixel_of(from.y + i * stride.y);
        if (bitmap_has(map, next_x, next_y) ||
            (bitmap_has(map, x, next_y) && bitmap_has(map, next_x, y)))
            return false;
        x = next_x;
        y = next_y;
    }
    return true;
}

/* Most ways are settled by their end, or by the box around them. */
bool bitmap_way_is_clear(const struct bitmap *map, struct point from, struct point to)
{
    if (!bitmap_contains(map, to) || bitmap_has(map, pixel_of(to.x), pixel_of(to.y)))
        return false;
    const struct box around = {
        pixel_of(from.x < to.x ? from.x : to.x), pixel_of(from.y < to.y ? from.y : to.y),
        pixel_of(from.x < to.x ? to.x : from.x) + 1, pixel_of(from.y < to.y ? to.y : from.y) + 1};
    const int width = around.right - around.left;
    const int height = around.bottom - around.top;
    return !bitmap_any(map, around) ||
           walk_is_clear(map, from, to, width > height ? width : height);
}
