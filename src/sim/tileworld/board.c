/* The Tileworld of Ladeira and others, "Emergent Cooperation in Reactive Multi-agent Systems": its
 * moves, and the fitness of section 2. Sections in this folder are that paper's. */
#include "entente/sim/board.h"

#include <math.h>

enum { BONUS = 3000, SPEED = 80, CLOSENESS = 100 };

const int WAY_OFFSETS[] = {-BOARD_STRIDE, 1, BOARD_STRIDE, -1, 0};

const char *way_name(int way)
{
    static const char *const names[] = {"up", "right", "down", "left", "stay", NULL};
    return names[way];
}

struct board *board_keep(struct board *self)
{
    self->references++;
    return self;
}

void board_release(struct board *self)
{
    if (!self || --self->references > 0)
        return;
    names_free(&self->agents);
    free(self);
}

/* Breadth-first search backward from the holes. Behind a tile there must be floor, for an agent or
 * for more of a row. */
static void count_pushes(struct board *self, int_list *queue)
{
    for (int i = 0; i < queue->count; i++) {
        const int cell = queue->items[i];
        for (int way = 0; way < WAY_STAY; way++) {
            const int from = cell - WAY_OFFSETS[way];
            if (self->ground[from] != GROUND_FLOOR || self->pushes[from] ||
                self->ground[from - WAY_OFFSETS[way]] != GROUND_FLOOR)
                continue;
            self->pushes[from] = (uint16_t)(self->pushes[cell] + 1);
            LIST_PUSH(*queue, from);
        }
    }
}

void board_precompute(struct board *self)
{
    const int end = cell_at(self->rows, 0);
    int_list holes = {0};
    for (int cell = 0; cell < end; cell++)
        if (self->ground[cell] == GROUND_HOLE)
            LIST_PUSH(holes, cell);
    self->hole_count = holes.count;
    for (int cell = 0; cell < end; cell++)
        for (int i = 0; self->ground[cell] == GROUND_FLOOR && i < holes.count; i++)
            if (i == 0 || cell_square_distance(cell, holes.items[i]) <
                              cell_square_distance(cell, self->nearest_hole[cell]))
                self->nearest_hole[cell] = (uint16_t)holes.items[i];
    count_pushes(self, &holes);
    free(holes.items);
}

struct placement board_start_with(const struct board *self, unsigned team)
{
    struct placement start = self->start;
    for (int agent = 0; agent < self->agent_count; agent++)
        start.agents[agent] = team >> agent & 1 ? start.agents[agent] : NOWHERE;
    return start;
}

int board_tile_at(const struct board *self, const struct placement *placement, int cell)
{
    for (int tile = 0; tile < self->tile_count; tile++)
        if (placement->tiles[tile] == cell)
            return tile;
    return -1;
}

static bool has_agent(const struct board *self, const struct placement *placement, int cell)
{
    for (int agent = 0; agent < self->agent_count; agent++)
        if (placement->agents[agent] == cell)
            return true;
    return false;
}

bool board_is_free(const struct board *self, const struct placement *placement, int cell)
{
    return self->ground[cell] == GROUND_FLOOR && board_tile_at(self, placement, cell) < 0 &&
           !has_agent(self, placement, cell);
}

enum effect board_move(const struct board *self, struct placement *placement, int agent,
                       enum way way)
{
    const int offset = WAY_OFFSETS[way];
    const int to = placement->agents[agent] + offset;
    if (way == WAY_STAY || self->ground[to] != GROUND_FLOOR)
        return EFFECT_NONE;
    /* A row of tiles slides as one, unless a wall or an agent is beyond it. */
    int end = to;
    while (board_tile_at(self, placement, end) >= 0)
        end += offset;
    if (self->ground[end] == GROUND_WALL || has_agent(self, placement, end))
        return EFFECT_NONE;
    placement->agents[agent] = (uint16_t)to;
    for (int cell = end; cell != to; cell -= offset)
        placement->tiles[board_tile_at(self, placement, cell - offset)] =
            self->ground[cell] == GROUND_HOLE ? NOWHERE : (uint16_t)cell;
    if (end == to)
        return EFFECT_WALK;
    return self->ground[end] == GROUND_HOLE ? EFFECT_DROP : EFFECT_PUSH;
}

int board_tiles_left(const struct board *self, const struct placement *placement)
{
    int left = 0;
    for (int tile = 0; tile < self->tile_count; tile++)
        left += placement->tiles[tile] != NOWHERE;
    return left;
}

/* A bonus for each tile dropped, one for the steps left over once all are, and one for how much
 * nearer the others have come to their holes. */
double board_fitness(const struct board *self, const struct placement *placement, int steps,
                     int limit)
{
    const int left = board_tiles_left(self, placement);
    double fitness =
        BONUS * (self->tile_count - left) + (left ? 0 : SPEED * (double)(limit - steps));
    for (int tile = 0; tile < self->tile_count; tile++) {
        const int hole = self->nearest_hole[placement->tiles[tile]];
        if (hole != NOWHERE)
            fitness += CLOSENESS * (sqrt(cell_square_distance(self->start.tiles[tile], hole)) -
                                    sqrt(cell_square_distance(placement->tiles[tile], hole)));
    }
    return fitness;
}
