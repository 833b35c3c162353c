/* The explicit graph as an answer set program. Stable models give the least fixpoint for free. */
#include "entente/graph.h"

#include "entente/watchdog.h"

enum { MOST_POSITIONS = 5000000 };

static void write_position(FILE *out, const struct graph *graph, int position)
{
    const int *targets = graph->targets.items + graph->first_move.items[position];
    const int degree = graph_degree(graph, position);
    for (int i = 0; i < degree && degree > 1; i++)
        fprintf(out, "won(%d) :- hired(%d), won(%d).\n", position, graph->movers.items[position],
                targets[i]);
    if (degree == 0)
        return;
    fprintf(out, "won(%d) :- ", position);
    for (int i = 0; i < degree; i++)
        fprintf(out, "won(%d)%s", targets[i], i + 1 < degree ? ", " : ".\n");
}

static void write_program(FILE *out, const struct graph *graph)
{
    const struct names *agents = graph->game->agents;
    fputs("% An optimal model hires a smallest winning coalition.\n", out);
    fprintf(out, "{ hired(0..%d) }.\n#minimize { 1,A : hired(A) }.\n#show.\n",
            names_count(agents) - 1);
    for (int agent = 0; agent < names_count(agents); agent++) {
        fputs("#show ", out);
        text_write_quoted(out, names_at(agents, agent));
        fprintf(out, " : hired(%d).\n", agent);
    }
    for (int i = 0; i < graph->starts.count; i++)
        fprintf(out, ":- not won(%d).\n", graph->starts.items[i]);
    for (int i = 0; i < graph->goals.count; i++)
        fprintf(out, "won(%d).\n", graph->goals.items[i]);
    for (int position = graph->count - 1; position >= 0; position--)
        write_position(out, graph, position);
}

bool graph_write_asp(FILE *out, struct game *game, struct error *error)
{
    if (!game->turn_based)
        return error_set(error, "only a turn-based game can be written as .lp");
    struct graph *graph = graph_new(game);
    while (!graph_explore(graph) && !watchdog_poll())
        if (graph->count > MOST_POSITIONS)
            watchdog_refuse("the game has more than 5,000,000 positions");
    const bool complete = graph->complete;
    if (complete)
        write_program(out, graph);
    graph_free(graph);
    return complete || error_set(error, "cannot list the positions: %s", watchdog_reason());
}
