/* The reactive agents of section 3, in Brooks's subsumption architecture (1986). Each layer may
 * name a move, and the first that does so decides: finding the pushing position, pushing, and
 * exploring at random. Avoiding obstacles overrides them all. */
#include "reactive.h"

#include <assert.h>

/* The steps for which an agent keeps to a pushing position. In the paper it drops that as soon as
 * it is beside the tile, which it is at once. */
enum { PATIENCE = 12, SILENT = -1 };

const char *approach_name(int index)
{
    static const char *const names[] = {"nearest", "clockwise", NULL};
    return names[index];
}

struct reactive_agent {
    struct reflexes *reflexes;
    const struct board *board;
    const struct placement *placement;
    int agent, at;
    enum approach approach;
    struct random *random;
};

/* Keeps the candidate of least cost, and of several one at random, by reservoir sampling. Start
 * with a `choice` for none. */
struct argmin {
    int choice, cost, ties;
};

static void consider(const struct reactive_agent *self, struct argmin *argmin, int choice, int cost)
{
    if (argmin->ties > 0 && cost > argmin->cost)
        return;
    argmin->ties = argmin->ties > 0 && cost == argmin->cost ? argmin->ties + 1 : 1;
    argmin->cost = cost;
    if (argmin->ties == 1 || random_below(self->random, argmin->ties) == 0)
        argmin->choice = choice;
}

static bool has_tile(const struct reactive_agent *self, int cell)
{
    return board_tile_at(self->board, self->placement, cell) >= 0;
}

/* The free way that ends nearest to a cell, or any for NOWHERE. */
static int free_way(const struct reactive_agent *self, int goal)
{
    struct argmin argmin = {.choice = WAY_STAY};
    for (int way = 0; way < WAY_STAY; way++)
        if (board_is_free(self->board, self->placement, self->at + WAY_OFFSETS[way]))
            consider(self, &argmin, way,
                     goal ? cell_square_distance(self->at + WAY_OFFSETS[way], goal) : 0);
    return argmin.choice;
}

/* One that the tile has a clear line to, or else the nearest. */
static int choose_hole(const struct reactive_agent *self, int tile)
{
    const struct board *board = self->board;
    struct argmin argmin = {.choice = NOWHERE};
    for (int way = 0; way < WAY_STAY; way++) {
        int cell = tile;
        while (board->ground[cell] == GROUND_FLOOR)
            cell += WAY_OFFSETS[way];
        if (board->ground[cell] == GROUND_HOLE)
            consider(self, &argmin, cell, cell_square_distance(tile, cell));
    }
    if (argmin.ties > 0)
        return argmin.choice;
    for (int row = 0; row < board->rows; row++)
        for (int cell = cell_at(row, 0); cell < cell_at(row, board->columns); cell++)
            if (board->ground[cell] == GROUND_HOLE)
                consider(self, &argmin, cell, cell_square_distance(tile, cell));
    return argmin.choice;
}

static bool brings_nearer(const struct reactive_agent *self, int tile, int way, int hole)
{
    const int next = tile + WAY_OFFSETS[way];
    return hole && self->board->ground[next] != GROUND_WALL &&
           cell_square_distance(next, hole) < cell_square_distance(tile, hole);
}

/* The clockwise approach: around the eight cells that touch the tile. */
static int walk_the_ring(const struct reactive_agent *self)
{
    const int down = cell_row(self->at) - cell_row(self->reflexes->tile);
    const int across = cell_column(self->at) - cell_column(self->reflexes->tile);
    if (abs(down) > 1 || abs(across) > 1)
        return free_way(self, self->reflexes->target);
    const int way = down < 0 && across < 1    ? WAY_RIGHT
                    : across > 0 && down < 1  ? WAY_DOWN
                    : down > 0 && across > -1 ? WAY_LEFT
                                              : WAY_UP;
    return board_is_free(self->board, self->placement, self->at + WAY_OFFSETS[way])
               ? way
               : free_way(self, NOWHERE);
}

static int explore(const struct reactive_agent *self)
{
    *self->reflexes = (struct reflexes){.mode = MODE_EXPLORING};
    return free_way(self, NOWHERE);
}

/* One that gives up walks off, or it would only take the same position up again. */
static int find_position(const struct reactive_agent *self)
{
    struct reflexes *reflexes = self->reflexes;
    if (reflexes->mode != MODE_POSITIONING || self->at == reflexes->target ||
        !has_tile(self, reflexes->tile))
        return SILENT;
    if (reflexes->patience-- == 0)
        return explore(self);
    return self->approach == APPROACH_CLOCKWISE ? walk_the_ring(self)
                                                : free_way(self, reflexes->target);
}

/* Any cell from which a push would bring the tile nearer to the hole. */
static int choose_position(const struct reactive_agent *self, int tile, int hole)
{
    struct argmin argmin = {.choice = NOWHERE};
    for (int way = 0; way < WAY_STAY; way++)
        if (brings_nearer(self, tile, way, hole) &&
            self->board->ground[tile - WAY_OFFSETS[way]] == GROUND_FLOOR)
            consider(self, &argmin, tile - WAY_OFFSETS[way], 0);
    if (argmin.choice == NOWHERE)
        return SILENT;
    *self->reflexes = (struct reflexes){.mode = MODE_POSITIONING,
                                        .patience = PATIENCE,
                                        .tile = (uint16_t)tile,
                                        .target = (uint16_t)argmin.choice};
    return find_position(self);
}

static int push(const struct reactive_agent *self)
{
    struct argmin argmin = {.choice = SILENT};
    for (int way = 0; way < WAY_STAY; way++)
        if (has_tile(self, self->at + WAY_OFFSETS[way]))
            consider(self, &argmin, way, 0);
    if (argmin.choice == SILENT)
        return SILENT;
    const int tile = self->at + WAY_OFFSETS[argmin.choice];
    const int hole = choose_hole(self, tile);
    if (!brings_nearer(self, tile, argmin.choice, hole))
        return choose_position(self, tile, hole);
    *self->reflexes =
        (struct reflexes){.mode = MODE_PUSHING, .tile = (uint16_t)tile, .target = (uint16_t)hole};
    return argmin.choice;
}

enum way react(struct reflexes *reflexes, const struct board *board,
               const struct placement *placement, int agent, enum approach approach,
               struct random *random)
{
    static int (*const layers[])(const struct reactive_agent *) = {find_position, push, explore};
    const struct reactive_agent self = {.reflexes = reflexes,
                                        .board = board,
                                        .placement = placement,
                                        .agent = agent,
                                        .at = placement->agents[agent],
                                        .approach = approach,
                                        .random = random};
    int way = SILENT;
    for (int layer = 0; way == SILENT && layer < COUNT_OF(layers); layer++)
        way = layers[layer](&self);
    assert(way != SILENT); /* exploring always answers */

    /* Above all the layers: a move that is blocked becomes a random one. */
    struct placement after = *placement;
    if (board_move(board, &after, agent, way) == EFFECT_NONE)
        return free_way(&self, NOWHERE);
    return way;
}
