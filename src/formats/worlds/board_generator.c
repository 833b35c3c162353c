/* Random Tileworlds, dealt from a shuffle of the cells until one fits. Each tile could reach a hole
 * if nothing were in its way; `plan` says whether all do. */
#include "entente/formats/generator.h"
#include "entente/sim/board.h"

struct layout {
    struct board *board;
    int *cells; /* in random order, from `next` on */
    int next, count;
};

static int take_cell(struct layout *self)
{
    const div_t place = div(self->cells[self->next++], self->board->columns);
    return cell_at(place.quot, place.rem);
}

static void lay_ground(struct layout *self, int walls, int holes)
{
    for (self->next = 0; self->next < self->count;) {
        const enum ground ground = self->next < walls           ? GROUND_WALL
                                   : self->next < walls + holes ? GROUND_HOLE
                                                                : GROUND_FLOOR;
        self->board->ground[take_cell(self)] = (uint8_t)ground;
    }
    self->next = walls + holes;
    board_precompute(self->board);
}

static bool populate(struct layout *self, int agents, int tiles)
{
    struct board *board = self->board;
    for (; board->agent_count < agents; board->agent_count++) {
        board->start.agents[board->agent_count] = (uint16_t)take_cell(self);
        names_intern(&board->agents, (char[]){(char)('0' + board->agent_count), 0});
    }
    while (board->tile_count < tiles && self->next < self->count) {
        const int cell = take_cell(self);
        if (board->pushes[cell])
            board->start.tiles[board->tile_count++] = (uint16_t)cell;
    }
    return board->tile_count == tiles;
}

static bool try_layout(FILE *out, const json_t *options, struct random *random)
{
    struct board *board = memory_new(1, sizeof(*board));
    board->references = 1;
    board->columns = (int)result_get_number(options, "width");
    board->rows = (int)result_get_number(options, "height");
    struct layout self = {.board = board,
                          .cells = random_urn(board->rows * board->columns),
                          .count = board->rows * board->columns};
    const int walls = (int)(result_get_number(options, "walls") * self.count);
    const int holes = (int)result_get_number(options, "holes");
    const int agents = (int)result_get_number(options, "agents");
    bool fits = walls + holes + agents <= self.count;
    if (fits) {
        random_sample(random, self.cells, self.count, self.count);
        lay_ground(&self, walls, holes);
        fits = populate(&self, agents, (int)result_get_number(options, "tiles"));
    }
    if (fits)
        board_write(out, board, &board->start);
    free(self.cells);
    board_release(board);
    return fits;
}

static bool write_tiles(FILE *out, const json_t *options, struct random *random,
                        struct error *error)
{
    enum { TRIES = 50 };
    for (int i = 0; i < TRIES; i++)
        if (try_layout(out, options, random))
            return true;
    return error_set(error, "there is no room for so many tiles that can reach a hole; use a "
                            "larger board, or fewer walls");
}

static const struct option_spec options[] = {
    {.name = "width",
     .type = OPTION_INTEGER,
     .fallback = "7",
     .help = "columns",
     .least = 1,
     .most = BOARD_MAX_SIDE},
    {.name = "height",
     .type = OPTION_INTEGER,
     .fallback = "7",
     .help = "rows",
     .least = 1,
     .most = BOARD_MAX_SIDE},
    {.name = "agents",
     .type = OPTION_INTEGER,
     .fallback = "2",
     .help = "number of agents",
     .least = 1,
     .most = BOARD_MAX_AGENTS},
    {.name = "tiles",
     .type = OPTION_INTEGER,
     .fallback = "2",
     .help = "number of tiles",
     .most = BOARD_MAX_TILES},
    {.name = "holes",
     .type = OPTION_INTEGER,
     .fallback = "2",
     .help = "number of holes",
     .least = 1,
     .most = 1000},
    {.name = "walls",
     .type = OPTION_NUMBER,
     .fallback = "0.1",
     .help = "their share of the cells",
     .most = 1},
    GENERATOR_SEED_OPTION,
    {0},
};

const struct generator generator_tileworld = {.name = "tileworld",
                                              .summary = "agents push tiles into holes",
                                              .extension = "tiles",
                                              .options = options,
                                              .write = write_tiles};
