#include "entente/graph.h"

#include <limits.h>
#include <string.h>

#include "entente/random.h"
#include "entente/watchdog.h"

enum { MOVES_PER_STEP = 4096, ASK_ABOVE_BYTES = 1 << 22 };

static bool may_allocate(size_t bytes)
{
    return bytes < ASK_ABOVE_BYTES || watchdog_allows(bytes);
}

static int *slot_of(const struct graph *graph, const uint64_t *state)
{
    const int words = graph->game->state_words;
    uint64_t hash = 0;
    for (int i = 0; i < words; i++)
        hash = random_mix(hash ^ state[i]);
    for (;; hash++) {
        int *slot = &graph->slots[hash & (graph->slot_count - 1)];
        if (!*slot)
            return slot;
        const uint64_t *other = graph_state(graph, *slot - 1);
        if (other[0] == state[0] &&
            (words == 1 || memcmp(other, state, words * sizeof(*state)) == 0))
            return slot;
    }
}

static void rehash(struct graph *graph, size_t slot_count)
{
    free(graph->slots);
    graph->slots = memory_new(slot_count, sizeof(int));
    graph->slot_count = slot_count;
    for (int position = 0; position < graph->count; position++)
        *slot_of(graph, graph_state(graph, position)) = position + 1;
}

static int intern(struct graph *graph, const uint64_t *state)
{
    if (2 * (size_t)graph->count >= graph->slot_count)
        rehash(graph, graph->slot_count ? 2 * graph->slot_count : 1024);
    int *slot = slot_of(graph, state);
    if (!*slot) {
        for (int i = 0; i < graph->game->state_words; i++)
            LIST_PUSH(graph->states, state[i]);
        *slot = ++graph->count;
    }
    return *slot - 1;
}

struct graph *graph_new(struct game *game)
{
    struct graph *graph = memory_new(1, sizeof(*graph));
    graph->game = game_keep(game);
    uint64_t *state = memory_new(game->state_words, sizeof(*state));
    for (int i = 0; i < game->start_count; i++) {
        game->ops->start(game, i, state);
        const int position = intern(graph, state);
        LIST_PUSH(graph->starts, position);
    }
    free(state);
    LIST_PUSH(graph->first_move, 0);
    return graph;
}

void graph_free(struct graph *graph)
{
    if (!graph)
        return;
    game_release(graph->game);
    free(graph->states.items);
    free(graph->starts.items);
    free(graph->goals.items);
    free(graph->movers.items);
    free(graph->first_move.items);
    free(graph->targets.items);
    free(graph->labels.items);
    adjacency_free(&graph->sources);
    adjacency_free(&graph->positions);
    free(graph->arrivals);
    free(graph->slots);
    free(graph);
}

static bool has_room(const struct graph *graph, const struct moves *moves)
{
    const int added = moves->labels.count;
    if (graph->count + added > GRAPH_MAX_POSITIONS ||
        graph->targets.count + added > GRAPH_MAX_MOVES ||
        graph->states.count > INT_MAX / 2 - moves->successors.count) {
        watchdog_refuse("the game has too many positions to list");
        return false;
    }
    return 2 * (size_t)(graph->count + added) < graph->slot_count ||
           may_allocate(graph->slot_count * sizeof(int));
}

static bool expand_next(struct graph *graph, struct moves *moves)
{
    const struct game *game = graph->game;
    const int position = graph->movers.count;
    const int mover = game->ops->mover(game, graph_state(graph, position));
    if (game->ops->is_goal(game, graph_state(graph, position))) {
        LIST_PUSH(graph->goals, position);
    } else {
        game_moves(game, graph_state(graph, position), moves);
        if (!has_room(graph, moves))
            return false;
        for (int i = 0; i < moves->labels.count; i++) {
            const int target =
                intern(graph, moves->successors.items + (size_t)i * game->state_words);
            LIST_PUSH(graph->targets, target);
            LIST_PUSH(graph->labels, moves->labels.items[i]);
        }
    }
    LIST_PUSH(graph->movers, mover);
    LIST_PUSH(graph->first_move, graph->targets.count);
    return true;
}

static void finish(struct graph *graph)
{
    const int move_count = graph->targets.count;
    if (!may_allocate(2 * ((size_t)move_count + graph->count) * sizeof(int)))
        return;
    int *origins = memory_new(move_count, sizeof(int));
    for (int position = 0; position < graph->count; position++)
        for (int move = graph->first_move.items[position];
             move < graph->first_move.items[position + 1]; move++)
            origins[move] = position;
    graph->sources = adjacency_group(graph->count, graph->targets.items, origins, move_count);
    graph->positions =
        adjacency_group(game_agent_count(graph->game), graph->movers.items, NULL, graph->count);
    graph->complete = true;
    free(origins);
}

bool graph_explore(struct graph *graph)
{
    struct moves moves = {0};
    const int enough = graph->targets.count + graph->movers.count + MOVES_PER_STEP;
    while (graph->movers.count < graph->count &&
           graph->targets.count + graph->movers.count < enough)
        if (!expand_next(graph, &moves))
            break;
    moves_free(&moves);
    if (!graph->complete && graph->movers.count == graph->count)
        finish(graph);
    return graph->complete;
}

void graph_index_arrivals(struct graph *graph)
{
    if (graph->arrivals)
        return;
    const struct adjacency moves =
        adjacency_group(graph->count, graph->targets.items, NULL, graph->targets.count);
    graph->arrivals = moves.items;
    free(moves.first);
}

int graph_find(const struct graph *graph, const uint64_t *state)
{
    return *slot_of(graph, state) - 1;
}
