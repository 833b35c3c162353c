/* A plane of pixels, with a bit for each. It is stored in strips of 64 columns, so the rows of a
 * small box are neighbouring words. Boxes may reach outside, and are clipped. */
#ifndef ENTENTE_SIM_BITMAP_H
#define ENTENTE_SIM_BITMAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* y grows downward. A point is in the pixel that it rounds to. */
struct point {
    double x, y;
};

/* Without its right and bottom edges. */
struct box {
    int left, top, right, bottom;
};

struct bitmap {
    int width, height;
    uint64_t *words; /* its owner frees these */
};

struct bitmap bitmap_new(int width, int height);

static inline bool bitmap_has(const struct bitmap *map, int x, int y)
{
    return map->words[(size_t)(x >> 6) * map->height + y] >> (x & 63) & 1;
}

static inline bool bitmap_contains(const struct bitmap *map, struct point at)
{
    return at.x >= 0 && at.y >= 0 && at.x <= map->width - 1 && at.y <= map->height - 1;
}

/* Of a coordinate that is not negative. */
static inline int pixel_of(double coordinate)
{
    return (int)(coordinate + 0.5);
}

/* The square of pixels within `reach` of a point. */
static inline struct box box_around(struct point at, int reach)
{
    const int x = pixel_of(at.x);
    const int y = pixel_of(at.y);
    return (struct box){x - reach, y - reach, x + reach + 1, y + reach + 1};
}

struct box bitmap_clip(const struct bitmap *map, struct box box);
void bitmap_fill(struct bitmap *map, struct box box);

/* Adds the pixels that another of the same size has in a box. */
void bitmap_add(struct bitmap *map, const struct bitmap *other, struct box box);
bool bitmap_any(const struct bitmap *map, struct box box);

/* These count the pixels that are set, but not in `without`, which may be NULL. */
long bitmap_count(const struct bitmap *map, const struct bitmap *without, struct box box);
long bitmap_count_disc(const struct bitmap *map, const struct bitmap *without, struct point centre,
                       double radius);

/* The pixels of a box that are on the map and not set. */
long bitmap_count_clear(const struct bitmap *map, struct box box);

/* Whether a way from a point of the map stays on it, and meets no set pixel. It cannot slip between
 * two that touch at a corner. */
bool bitmap_way_is_clear(const struct bitmap *map, struct point from, struct point to);

#endif
