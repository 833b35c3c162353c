/* The values that a parameter takes in turn, and grids of several parameters. A range is not spelt
 * out, so a million values take no more room than one. */
#ifndef ENTENTE_BASE_VALUES_H
#define ENTENTE_BASE_VALUES_H

#include "entente/base/result.h"

/* One text, or else `count` numbers, which are exact: whole ones with a point put in. */
struct stretch {
    char *text;
    long long first, step, count;
    int places; /* digits after the point */
};

/* A zeroed list is empty. */
struct values {
    LIST(struct stretch) stretches;
    long long count;
};

/* A new text. */
char *values_at(const struct values *values, long long index);

/* The first index that has this text, or -1. */
long long values_find(const struct values *values, const char *text);

/* Every combination, with the last parameter changing fastest. A zeroed grid has one. */
struct grid {
    struct names names;
    LIST(struct values) values;
};

/* Fails if the grid has the name already. */
bool grid_add(struct grid *grid, const char *name, const char *text, struct error *error);
void grid_free(struct grid *grid);
double grid_size(const struct grid *grid);

/* A new object of texts. Combinations count from 0. */
json_t *grid_at(const struct grid *grid, long long index);

#endif
