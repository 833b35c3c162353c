/* The explicit graph as an answer set program. Its rules are those of the attractor, and a stable
 * model is their least fixpoint, so an optimal one is a smallest winning coalition. */
#include "entente/game/graph.h"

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
    /* Losing every start is ruled out if the coalition picks, and else losing any one. */
    const char *between = graph->game->picks_start ? ", " : ".\n:- ";
    for (int i = 0; i < graph->starts.count; i++)
        fprintf(out, "%snot won(%d)", i ? between : ":- ", graph->starts.items[i]);
    fputs(".\n", out);
    for (int i = 0; i < graph->goals.count; i++)
        fprintf(out, "won(%d).\n", graph->goals.items[i]);
    for (int position = graph->states.count - 1; position >= 0; position--)
        write_position(out, graph, position);
}

bool graph_write_asp(FILE *out, struct game *game, struct error *error)
{
    if (!game->turn_based || game->lasting)
        return error_set(error,
                         "only a turn-based game with a goal to reach can be written as .lp");
    struct graph *graph = graph_of_small_game(game, MOST_POSITIONS, error);
    if (!graph)
        return false;
    write_program(out, graph);
    graph_free(graph);
    return true;
}
