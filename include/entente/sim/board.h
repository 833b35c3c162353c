/* A Tileworld and its rules. Within a step, agents move in the order of their digits. */
#ifndef ENTENTE_SIM_BOARD_H
#define ENTENTE_SIM_BOARD_H

#include <stdint.h>

#include "entente/base/result.h"

enum { BOARD_MAX_SIDE = 100, BOARD_MAX_AGENTS = 10, BOARD_MAX_TILES = 32 };

/* A cell is a number, with a frame of walls around the board. So cell 0 is never used, and stands
 * for an agent that is not on the board, or a tile that has dropped. */
enum { BOARD_STRIDE = 128, BOARD_CELLS = (BOARD_MAX_SIDE + 2) * BOARD_STRIDE, NOWHERE = 0 };

static inline int cell_at(int row, int column)
{
    return (row + 1) * BOARD_STRIDE + column + 1;
}

static inline int cell_row(int cell)
{
    return (cell >> 7) - 1;
}

static inline int cell_column(int cell)
{
    return (cell & (BOARD_STRIDE - 1)) - 1;
}

/* Of the Euclidean distance. */
static inline int cell_square_distance(int cell, int other)
{
    const int down = cell_row(cell) - cell_row(other);
    const int across = cell_column(cell) - cell_column(other);
    return down * down + across * across;
}

enum ground { GROUND_WALL, GROUND_FLOOR, GROUND_HOLE };

/* Clockwise. */
enum way { WAY_UP, WAY_RIGHT, WAY_DOWN, WAY_LEFT, WAY_STAY };

extern const int WAY_OFFSETS[WAY_STAY + 1];

/* The names of the ways, then NULL. */
const char *way_name(int way);

struct placement {
    uint16_t agents[BOARD_MAX_AGENTS], tiles[BOARD_MAX_TILES];
};

/* It never changes once it is read, and is shared by counting. */
struct board {
    int references;
    int rows, columns, agent_count, tile_count, hole_count;
    struct names agents;
    struct placement start;
    uint8_t ground[BOARD_CELLS];
    uint16_t nearest_hole[BOARD_CELLS]; /* to a cell of floor; the first of several */
    uint16_t pushes[BOARD_CELLS]; /* the fewest that could take a tile from here to a hole; 0 if
                                     none can */
};

struct board *board_read(const char *text, const char *file, struct error *error);
struct board *board_keep(struct board *self);
void board_release(struct board *self);

/* Works out the tables of a board that has its ground. */
void board_precompute(struct board *self);

void board_describe(const struct board *self, json_t *result);
void board_write(FILE *out, const struct board *self, const struct placement *placement);
void board_write_svg(FILE *out, const struct board *self, const struct placement *placement);

/* Adds the facts that the board view draws. */
void board_sketch(const struct board *self, const struct placement *placement, json_t *facts);

/* The start with only some agents, given as bits. */
struct placement board_start_with(const struct board *self, unsigned team);

/* The tile in a cell, or -1. */
int board_tile_at(const struct board *self, const struct placement *placement, int cell);

/* Whether an agent could step there without pushing. */
bool board_is_free(const struct board *self, const struct placement *placement, int cell);

enum effect { EFFECT_NONE, EFFECT_WALK, EFFECT_PUSH, EFFECT_DROP };

/* A move that is blocked changes nothing. */
enum effect board_move(const struct board *self, struct placement *placement, int agent,
                       enum way way);

int board_tiles_left(const struct board *self, const struct placement *placement);

/* The paper's, after `steps` of at most `limit`. */
double board_fitness(const struct board *self, const struct placement *placement, int steps,
                     int limit);

#endif
