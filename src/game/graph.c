/* Lists the positions of a game breadth first, and foresees how many there will be. */
#include "entente/game/graph.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "entente/base/watchdog.h"

enum { MOVES_PER_STEP = 4096, ASK_ABOVE_BYTES = 1 << 22 };
enum { EFFORT_PER_POSITION = 40, EFFORT_PER_MOVE = 45, EFFORT_PER_WORD = 4 };
enum {
    LEAST_PER_ACCESS = 2,
    MOST_PER_ACCESS = 24,
    POSITIONS_PER_EFFORT = 25000,
    ACCESSES_PER_MOVE = 4
};

struct graph *graph_new(struct game *game)
{
    assert(game->start_count > 0);
    struct graph *graph = memory_new(1, sizeof(*graph));
    graph->game = game_keep(game);
    graph->states.words = graph->census.states.words = game->state_words;
    uint64_t *state = memory_new(game->state_words, sizeof(*state));
    for (int i = 0; i < game->start_count; i++) {
        game->ops->start(game, i, state);
        const int position = states_intern(&graph->states, state);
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
    states_clear(&graph->states);
    free(graph->starts.items);
    free(graph->goals.items);
    free(graph->movers.items);
    free(graph->first_move.items);
    free(graph->targets.items);
    free(graph->labels.items);
    adjacency_free(&graph->sources);
    adjacency_free(&graph->positions);
    free(graph->arrivals);
    census_free(&graph->census);
    free(graph);
}

static bool has_room(const struct graph *graph, const struct moves *moves)
{
    if (graph->targets.count + moves->labels.count <= GRAPH_MAX_MOVES)
        return states_have_room(&graph->states, moves->labels.count);
    watchdog_refuse("the game has too many moves to list");
    return false;
}

long graph_effort_per_access(const struct graph *graph)
{
    const long effort = LEAST_PER_ACCESS + graph->states.count / POSITIONS_PER_EFFORT;
    return effort < MOST_PER_ACCESS ? effort : MOST_PER_ACCESS;
}

/* Beyond what the game counts itself. */
static long effort_of(const struct graph *graph, long positions, long moves)
{
    return EFFORT_PER_POSITION * positions +
           (EFFORT_PER_MOVE + ACCESSES_PER_MOVE * graph_effort_per_access(graph) +
            EFFORT_PER_WORD * graph->states.words) *
               moves;
}

bool graph_expand(struct graph *graph, struct moves *moves)
{
    const struct game *game = graph->game;
    const int position = graph->movers.count;
    assert(position < graph->states.count);
    const int mover = game->ops->mover(game, graph_state(graph, position));
    if (!graph->passes_goals && game->ops->is_goal(game, graph_state(graph, position))) {
        LIST_PUSH(graph->goals, position);
    } else {
        game_moves(game, graph_state(graph, position), moves);
        if (moves->is_partial || !has_room(graph, moves))
            return false;
        for (int i = 0; i < moves->labels.count; i++) {
            const int target = states_intern(&graph->states, moves->successors.items +
                                                                 (size_t)i * game->state_words);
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
    const size_t bytes = 2 * ((size_t)move_count + graph->states.count) * sizeof(int);
    if (bytes > ASK_ABOVE_BYTES && !watchdog_allows(bytes))
        return;
    int *origins = memory_new(move_count, sizeof(int));
    for (int position = 0; position < graph->states.count; position++)
        for (int move = graph->first_move.items[position];
             move < graph->first_move.items[position + 1]; move++)
            origins[move] = position;
    graph->sources =
        adjacency_group(graph->states.count, graph->targets.items, origins, move_count);
    graph->positions = adjacency_group(game_agent_count(graph->game), graph->movers.items, NULL,
                                       graph->states.count);
    graph->complete = true;
    census_free(&graph->census);
    graph->census = (struct census){0};
    free(origins);
}

bool graph_explore(struct graph *graph)
{
    struct moves moves = {0};
    const long began = watchdog_effort();
    const int positions = graph->movers.count;
    const int targets = graph->targets.count;
    while (graph->movers.count < graph->states.count &&
           graph->targets.count + graph->movers.count < positions + targets + MOVES_PER_STEP)
        if (!graph_expand(graph, &moves))
            break;
    moves_free(&moves);
    watchdog_count(
        effort_of(graph, graph->movers.count - positions, graph->targets.count - targets));
    graph->effort += watchdog_effort() - began;
    if (!graph->complete && graph->movers.count == graph->states.count)
        finish(graph);
    return graph->complete;
}

static void walk(struct graph *graph)
{
    const struct game *game = graph->game;
    struct census *census = &graph->census;
    const long began = watchdog_effort();
    const int words = game->state_words;
    uint64_t *state =
        memory_copy(graph_state(graph, random_below(&census->random, graph->states.count)), words,
                    sizeof(*state));
    struct moves moves = {0};
    watchdog_count(effort_of(graph, 1, 1));
    for (int step = 0; step < CENSUS_WALK_LENGTH && !game->ops->is_goal(game, state); step++) {
        const long before = watchdog_effort();
        game_moves(game, state, &moves);
        const int count = moves.labels.count;
        census_note(census, state,
                    (double)(watchdog_effort() - before + effort_of(graph, 1, count)));
        watchdog_count(effort_of(graph, 1, 1 + count / 4));
        if (count == 0)
            break;
        memcpy(state, moves.successors.items + (size_t)random_below(&census->random, count) * words,
               words * sizeof(*state));
    }
    moves_free(&moves);
    free(state);
    census_end_walk(census, watchdog_effort() - began);
}

bool graph_explore_warily(struct graph *graph)
{
    if (graph->complete || !census_is_due(&graph->census, graph->effort))
        return graph_explore(graph);
    const long enough = graph->census.spent + effort_of(graph, 0, MOVES_PER_STEP);
    while (graph->census.spent < enough && census_is_due(&graph->census, graph->effort))
        walk(graph);
    return false;
}

double graph_positions_foreseen(const struct graph *graph)
{
    return fmax(graph->states.count, census_states(&graph->census));
}

double graph_effort_left(const struct graph *graph)
{
    return fmax(0, census_effort(&graph->census) - (double)graph->effort);
}

void graph_index_arrivals(struct graph *graph)
{
    if (graph->arrivals)
        return;
    const struct adjacency moves =
        adjacency_group(graph->states.count, graph->targets.items, NULL, graph->targets.count);
    graph->arrivals = moves.items;
    free(moves.first);
}

struct set *graph_hopeful_positions(const struct graph *graph)
{
    assert(graph->complete);
    struct set *hopeful = set_new(graph->states.count);
    int_list stack = graph->goals;
    LIST_DETACH(stack);
    for (int i = 0; i < stack.count; i++)
        set_add(hopeful, stack.items[i]);
    while (stack.count > 0) {
        const int position = stack.items[--stack.count];
        for (int i = graph->sources.first[position]; i < graph->sources.first[position + 1]; i++) {
            if (!set_has(hopeful, graph->sources.items[i]))
                LIST_PUSH(stack, graph->sources.items[i]);
            set_add(hopeful, graph->sources.items[i]);
        }
    }
    free(stack.items);
    return hopeful;
}

struct graph *graph_of_small_game(struct game *game, int most, struct error *error)
{
    struct graph *graph = graph_new(game);
    while (!graph_explore(graph) && graph->states.count <= most && !watchdog_poll())
        continue;
    if (graph->complete && graph->states.count <= most)
        return graph;
    if (graph->states.count > most)
        error_set(error, "the game has more than %d positions, which is the limit for this format",
                  most);
    else
        error_set(error, "cannot list the positions: %s", watchdog_reason());
    graph_free(graph);
    return NULL;
}
