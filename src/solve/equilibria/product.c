/* The product of a deterministic game with its players' goals, and the moves that tempt each. */
#include "product.h"

#include <string.h>

#include "entente/game/stepper.h"

enum { MOST_MOVES = 20000000, NODES_PER_STEP = 200 };

static void player_free(struct player *player)
{
    parity_solver_free(player->punishment);
    objective_free(player->defeat);
    move_order_free(&player->others_first);
    free(player);
}

void product_free(struct product *self)
{
    for (int i = 0; i < self->players.count; i++)
        player_free(self->players.items[i]);
    stepper_free(self->stepper);
    graph_free(self->graph);
    free(self->players.items);
    free(self->priorities.items);
    free(self->tempted.items);
}

bool product_add_player(struct product *self, int agent, struct objective *defeat, region ends)
{
    if (!defeat && !watchdog_poll())
        watchdog_refuse(OBJECTIVE_TOO_LARGE);
    if (!defeat)
        return false;
    struct player *player = memory_new(1, sizeof(*player));
    struct set *others = set_new_full(self->space->model->agents.count);
    set_remove(others, agent);
    *player = (struct player){.agent = agent,
                              .others_first = move_order_of(self->space->model, others),
                              .defeat = defeat};
    player->punishment = parity_solver_new(
        defeat, (struct parity_player){.order = &player->others_first, .ends = ends}, true);
    free(others);
    if (!watchdog_poll()) {
        LIST_PUSH(self->players, player);
        return true;
    }
    player_free(player);
    return false;
}

/* The edge by which a player's automaton reads a node. One that has ended stays so, with the
 * priority of its verdict. */
static struct edge read_node(const struct product *self, int player, const uint64_t *node)
{
    const int memory = (int)node[self->space->model->game.state_words + player];
    const struct edge *edge =
        memory < 0 ? NULL : objective_follow(self->players.items[player]->defeat, memory, node);
    if (edge && edge->target >= 0)
        return *edge;
    const int target = edge ? edge->target : memory;
    return (struct edge){.target = target, .priority = target == TARGET_LOST};
}

static void start(const struct game *game, int index, uint64_t *node)
{
    struct space *space = ((const struct product *)game)->space;
    (void)index;
    memset(node, 0, game->state_words * sizeof(*node));
    space->ops->pick(space, space->starts, node);
}

static int mover(const struct game *game, const uint64_t *node)
{
    (void)game, (void)node;
    return GAME_EVERYONE;
}

/* A dead end gets a loop, with the label -1, since the automata go on reading it. */
static void list_moves(const struct game *game, const uint64_t *node, struct moves *moves)
{
    const struct product *self = (const struct product *)game;
    const struct game *base = &self->space->model->game;
    const int words = base->state_words;
    uint64_t *next = memory_new(game->state_words, sizeof(*next));
    for (int i = 0; i < self->players.count; i++)
        next[words + i] = (uint64_t)read_node(self, i, node).target;
    struct moves steps = {0};
    game_moves(base, node, &steps);
    if (steps.labels.count == 0)
        moves_add(&steps, -1, node, words);
    for (int i = 0; i < steps.labels.count; i++) {
        memcpy(next, steps.successors.items + (size_t)i * words, words * sizeof(*next));
        moves_add(moves, steps.labels.items[i], next, game->state_words);
    }
    moves->is_partial = steps.is_partial;
    moves_free(&steps);
    free(next);
}

static bool escapes(const struct product *self, int player, int target)
{
    const uint64_t *node = graph_state(self->graph, target);
    const int memory = (int)node[self->space->model->game.state_words + player];
    return memory < 0 ? memory == TARGET_LOST
                      : !region_has(self->space,
                                    self->players.items[player]->punishment->won[memory], node);
}

/* The moves that differ in one player's action are a stride apart. */
static void mark_temptations(const struct product *self, int first, int count)
{
    for (int i = 0; i < self->players.count; i++) {
        const int agent = self->players.items[i]->agent;
        const int options = self->stepper->options[agent].count;
        const int stride = stepper_stride(self->stepper, agent);
        for (int move = 0; move < count; move++) {
            const int lowest = first + move - move / stride % options * stride;
            if (self->tempted.items[lowest] >> i & 1 ||
                !escapes(self, i, self->graph->targets.items[first + move]))
                continue;
            for (int option = 0; option < options; option++)
                self->tempted.items[lowest + option * stride] |= 1 << i;
        }
    }
}

static const char *expand(struct product *self, struct moves *moves)
{
    struct graph *graph = self->graph;
    const int node = graph->movers.count;
    const int first = graph->targets.count;
    stepper_enter(self->stepper, graph_state(graph, node));
    const double count = stepper_move_count(self->stepper);
    if (count + first > MOST_MOVES)
        return "pure-nash lists at most 20,000,000 moves of the game and its goals";
    if (!graph_expand(graph, moves))
        return NULL;
    if (!moves_have_one_outcome(moves))
        return "pure-nash needs a deterministic game, and here a joint action has several outcomes";
    if (count > 0 && (moves->labels.count < count || moves->labels.items[0] < 0))
        return "pure-nash needs a game in which every joint action has an outcome";
    for (int i = 0; i < self->players.count; i++)
        LIST_PUSH(self->priorities, read_node(self, i, graph_state(graph, node)).priority);
    while (self->tempted.count < graph->targets.count)
        LIST_PUSH(self->tempted, 0);
    if (count > 0)
        mark_temptations(self, first, (int)count);
    return NULL;
}

const char *product_explore(struct product *self)
{
    static const struct game_ops ops = {.start = start, .mover = mover, .moves = list_moves};
    struct model *model = self->space->model;
    if (!self->graph) {
        /* The product keeps a reference to itself, so the graph never frees it. */
        self->game = (struct game){.ops = &ops,
                                   .references = 1,
                                   .state_words = model->game.state_words + self->players.count,
                                   .start_count = 1};
        self->stepper = stepper_new(model);
        self->graph = graph_new(&self->game);
        self->graph->passes_goals = true;
    }
    struct moves moves = {0};
    const char *failure = NULL;
    for (int i = 0; i < NODES_PER_STEP && !failure && !self->is_complete && !watchdog_poll(); i++) {
        failure = expand(self, &moves);
        self->is_complete = self->graph->movers.count == self->graph->states.count;
    }
    moves_free(&moves);
    return failure;
}
