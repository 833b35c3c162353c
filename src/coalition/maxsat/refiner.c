/* Counterexample-guided abstraction refinement, on the projections of a game on bits.
 *
 * At first only the variables of the goal are visible, or as many of them as can be listed. When a
 * coalition wins there and loses the game, each hidden variable is tried in turn and then all at
 * once, and a projection is taken only if the coalition loses it. So variables that merely delay a
 * play never enter. Any other game is listed as it is, if it is small enough. */
#include "refiner.h"

#include <assert.h>

#include "../oracles/circuit/derivation.h"
#include "entente/base/guard.h"
#include "entente/game/game_circuit.h"
#include "entente/game/projection.h"

enum {
    MOST_POSITIONS_AND_MOVES = 500000,
    MOST_WORK_PER_LOSER = 200000000,
    WORK_PER_RULE = 100,
    WORK_PER_POSITION_OR_MOVE = 400 /* to list it, and later to make its gates and clauses */
};

struct refiner {
    struct game *game;
    struct bit_variables variables; /* none unless the game is on bits */
    struct set *visible, *trial;    /* of those: in the latest circuit, and in the graph */
    struct graph *graph;            /* being listed, or NULL */
    bool has_circuit, has_tried_all;

    struct set *loser;
    int next_variable, untried; /* for this loser */
    long work_left;
    long losers, next_loser; /* each failure doubles the number that are passed over */
};

/* A goal such as a counter's last value tells how far a play has come, at little cost. Many
 * independent facts take exponentially many positions, on which plays go round in circles. */
bool refiner_is_promising(const struct game *game)
{
    if (!game->bits)
        return game->position_bound <= MOST_POSITIONS_AND_MOVES;
    struct bit_variables variables = bit_variables_of(game->bits);
    double values = 1;
    for (int i = 0; i < variables.list.count; i++)
        if (variables.list.items[i].is_in_goal)
            values *= variables.list.items[i].values.count;
    bit_variables_free(&variables);
    return values <= game->bits->rules.count;
}

static void begin_listing(struct refiner *self)
{
    struct game *game = self->game->bits ? projection_new(self->game, &self->variables, self->trial)
                                         : game_keep(self->game);
    self->graph = graph_new(game);
    game_release(game);
}

struct refiner *refiner_new(struct game *game)
{
    assert(game->turn_based && !game->lasting);
    struct refiner *self = memory_new(1, sizeof(*self));
    self->game = game_keep(game);
    if (game->bits)
        self->variables = bit_variables_of(game->bits);
    self->visible = set_new(self->variables.list.count);
    self->trial = set_new(self->variables.list.count);
    self->loser = set_new(game_agent_count(game));
    for (int i = 0; i < self->variables.list.count; i++)
        if (self->variables.list.items[i].is_in_goal)
            set_add(self->trial, i);
    begin_listing(self);
    return self;
}

void refiner_free(struct refiner *self)
{
    if (!self)
        return;
    graph_free(self->graph);
    bit_variables_free(&self->variables);
    game_release(self->game);
    free(self->visible);
    free(self->trial);
    free(self->loser);
    free(self);
}

bool refiner_is_busy(const struct refiner *self)
{
    return self->graph != NULL;
}

static bool is_hidden(const struct refiner *self, int variable)
{
    const struct bit_variable *entry = &self->variables.list.items[variable];
    return !set_has(self->visible, variable) && (entry->is_read || entry->is_in_goal);
}

static int count_hidden(const struct refiner *self)
{
    int hidden = 0;
    for (int variable = 0; variable < self->variables.list.count; variable++)
        hidden += is_hidden(self, variable);
    return hidden;
}

static void try_half_of_the_goal(struct refiner *self)
{
    const int count = set_count(self->trial);
    int kept = 0;
    SET_EACH(variable, self->trial)
        if (++kept > count / 2)
            set_remove(self->trial, variable);
    if (count > 0)
        begin_listing(self);
}

static void try_more_variables(struct refiner *self)
{
    set_assign(self->trial, self->visible);
    while (self->untried > 0 && self->work_left > 0) {
        const int variable = self->next_variable;
        self->next_variable = (variable + 1) % self->trial->size;
        self->untried--;
        if (is_hidden(self, variable)) {
            set_add(self->trial, variable);
            begin_listing(self);
            return;
        }
    }
    if (self->has_tried_all) {
        self->next_loser = 2 * self->losers;
        return;
    }
    for (int variable = 0; variable < self->trial->size; variable++)
        set_add(self->trial, variable);
    self->has_tried_all = true;
    begin_listing(self);
}

void refiner_take_loser(struct refiner *self, const struct set *loser)
{
    assert(!self->graph);
    if (!self->has_circuit || ++self->losers < self->next_loser || count_hidden(self) == 0)
        return;
    set_assign(self->loser, loser);
    self->untried = self->variables.list.count;
    self->work_left = MOST_WORK_PER_LOSER;
    try_more_variables(self);
}

static bool wins(const struct circuit *circuit, const struct set *coalition)
{
    struct derivation derivation;
    derivation_init(&derivation, circuit);
    derivation_begin(&derivation, coalition, true);
    const bool is_won = derivation_reaches_goal(&derivation);
    derivation_clear(&derivation);
    return is_won;
}

static int size_of(const struct graph *graph)
{
    return graph->movers.count + graph->targets.count;
}

struct refinement refiner_step(struct refiner *self, long *work)
{
    struct graph *graph = self->graph;
    const int before = size_of(graph);
    graph_explore(graph);
    long spent = (long)WORK_PER_POSITION_OR_MOVE * (size_of(graph) - before);
    if (before == 0 && self->game->bits)
        spent += (long)WORK_PER_RULE * self->game->bits->rules.count;
    *work += spent;
    self->work_left -= spent;
    if (!graph->complete && size_of(graph) <= MOST_POSITIONS_AND_MOVES)
        return (struct refinement){0};

    struct refinement found = {.positions = graph->states.count};
    if (graph->complete)
        found.circuit = (self->game->bits ? circuit_of_projection : circuit_of_agents)(graph);
    DISCARD(graph_free, self->graph);
    if (found.circuit && self->has_circuit && wins(found.circuit, self->loser))
        DISCARD(circuit_release, found.circuit);
    if (!found.circuit) {
        (self->has_circuit ? try_more_variables : try_half_of_the_goal)(self);
        return (struct refinement){0};
    }
    self->has_circuit = true;
    set_assign(self->visible, self->trial);
    found.hidden = count_hidden(self);
    return found;
}
