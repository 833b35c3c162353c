/* A subsumption architecture: each layer may name a move, and the first that does so decides. */
#include "reactive.h"

/* The steps for which an agent keeps to a pushing position. In the paper it drops that as soon as
 * it is beside the tile, which it is at once. */
enum { PATIENCE = 12, SILENT = -1 };

const char *approach_name(int index)
{
    static const char *const names[] = {"nearest", "clockwise", NULL};
    return names[index];
}

struct creature {
    struct reflexes *reflexes;
    const struct board *board;
    const struct placement *placement;
    int agent, at;
    enum approach approach;
    struct random *random;
};

/* Keeps the candidate of least cost, and of several one at random. Start with a `choice` for none.
 */
struct lottery {
    int choice, cost, ties;
};

static void enter(const struct creature *self, struct lottery *lottery, int choice, int cost)
{
    if (lottery->ties > 0 && cost > lottery->cost)
        return;
    lottery->ties = lottery->ties > 0 && cost == lottery->cost ? lottery->ties + 1 : 1;
    lottery->cost = cost;
    if (lottery->ties == 1 || random_below(self->random, lottery->ties) == 0)
        lottery->choice = choice;
}

static bool has_tile(const struct creature *self, int cell)
{
    return board_tile_at(self->board, self->placement, cell) >= 0;
}

/* The free way that ends nearest to a cell, or any for NOWHERE. */
static int free_way(const struct creature *self, int goal)
{
    struct lottery lottery = {.choice = WAY_STAY};
    for (int way = 0; way < WAY_STAY; way++)
        if (board_is_free(self->board, self->placement, self->at + WAY_OFFSETS[way]))
            enter(self, &lottery, way,
                  goal ? cell_square_distance(self->at + WAY_OFFSETS[way], goal) : 0);
    return lottery.choice;
}

/* One that the tile has a clear line to, or else the nearest. */
static int choose_hole(const struct creature *self, int tile)
{
    const struct board *board = self->board;
    struct lottery lottery = {.choice = NOWHERE};
    for (int way = 0; way < WAY_STAY; way++) {
        int cell = tile;
        while (board->ground[cell] == GROUND_FLOOR)
            cell += WAY_OFFSETS[way];
        if (board->ground[cell] == GROUND_HOLE)
            enter(self, &lottery, cell, cell_square_distance(tile, cell));
    }
    if (lottery.ties > 0)
        return lottery.choice;
    for (int row = 0; row < board->rows; row++)
        for (int cell = cell_at(row, 0); cell < cell_at(row, board->columns); cell++)
            if (board->ground[cell] == GROUND_HOLE)
                enter(self, &lottery, cell, cell_square_distance(tile, cell));
    return lottery.choice;
}

static bool brings_nearer(const struct creature *self, int tile, int way, int hole)
{
    const int next = tile + WAY_OFFSETS[way];
    return hole && self->board->ground[next] != GROUND_WALL &&
           cell_square_distance(next, hole) < cell_square_distance(tile, hole);
}

static int walk_the_ring(const struct creature *self)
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

static int explore(const struct creature *self)
{
    *self->reflexes = (struct reflexes){.mode = MODE_EXPLORING};
    return free_way(self, NOWHERE);
}

/* One that gives up walks off, or it would only take the same position up again. */
static int find_position(const struct creature *self)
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

static int choose_position(const struct creature *self, int tile, int hole)
{
    struct lottery lottery = {.choice = NOWHERE};
    for (int way = 0; way < WAY_STAY; way++)
        if (brings_nearer(self, tile, way, hole) &&
            self->board->ground[tile - WAY_OFFSETS[way]] == GROUND_FLOOR)
            enter(self, &lottery, tile - WAY_OFFSETS[way], 0);
    if (lottery.choice == NOWHERE)
        return SILENT;
    *self->reflexes =
        (struct reflexes){MODE_POSITIONING, PATIENCE, (uint16_t)tile, (uint16_t)lottery.choice};
    return find_position(self);
}

static int push(const struct creature *self)
{
    struct lottery lottery = {.choice = SILENT};
    for (int way = 0; way < WAY_STAY; way++)
        if (has_tile(self, self->at + WAY_OFFSETS[way]))
            enter(self, &lottery, way, 0);
    if (lottery.choice == SILENT)
        return SILENT;
    const int tile = self->at + WAY_OFFSETS[lottery.choice];
    const int hole = choose_hole(self, tile);
    if (!brings_nearer(self, tile, lottery.choice, hole))
        return choose_position(self, tile, hole);
    *self->reflexes = (struct reflexes){MODE_PUSHING, 0, (uint16_t)tile, (uint16_t)hole};
    return lottery.choice;
}

/* Above all the layers: a move that is blocked becomes a random one. */
static int avoid_obstacles(const struct creature *self, int way)
{
    struct placement after = *self->placement;
    return board_move(self->board, &after, self->agent, way) == EFFECT_NONE
               ? free_way(self, NOWHERE)
               : way;
}

enum way react(struct reflexes *reflexes, const struct board *board,
               const struct placement *placement, int agent, enum approach approach,
               struct random *random)
{
    static int (*const layers[])(const struct creature *) = {find_position, push, explore};
    const struct creature self = {.reflexes = reflexes,
                                  .board = board,
                                  .placement = placement,
                                  .agent = agent,
                                  .at = placement->agents[agent],
                                  .approach = approach,
                                  .random = random};
    int way = SILENT;
    for (int layer = 0; way == SILENT && layer < COUNT_OF(layers); layer++)
        way = layers[layer](&self);
    return avoid_obstacles(&self, way);
}
