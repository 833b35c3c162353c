/* The explicit graph in Graphviz's DOT language. */
#include "entente/game/graph.h"

enum { MOST_POSITIONS = 5000 };

static void write_move(FILE *out, const struct graph *graph, int position, int label)
{
    const struct game *game = graph->game;
    if (graph->movers.items[position] != GAME_EVERYONE) {
        text_write_label(out, names_at(game->actions, label));
        return;
    }
    struct text_builder builder;
    game->ops->write_joint_action(text_begin(&builder), game, graph_state(graph, position), label);
    char *text = text_end(&builder);
    text_write_label(out, text);
    free(text);
}

static void write_position(FILE *out, const struct graph *graph, int position, int_list *facts)
{
    const struct game *game = graph->game;
    game_facts(game, graph_state(graph, position), facts);
    fprintf(out, "  n%d [label=\"", position);
    /* As one text, which is broken into lines if it is long. */
    struct text_builder builder;
    text_begin(&builder);
    for (int i = 0; i < facts->count; i++)
        fprintf(builder.stream, "%s%s", i ? ", " : "", names_at(game->facts, facts->items[i]));
    char *label = text_end(&builder);
    text_write_label(out, label);
    free(label);
    if (graph_degree(graph, position) > 0 && graph->movers.items[position] != GAME_EVERYONE) {
        fputs("\\n", out);
        text_write_label(out, names_at(game->agents, graph->movers.items[position]));
        fputs(" to move", out);
    }
    fprintf(out, "\"%s];\n",
            game->ops->is_goal(game, graph_state(graph, position)) ? ", peripheries=2" : "");
    for (int move = graph->first_move.items[position]; move < graph->first_move.items[position + 1];
         move++) {
        fprintf(out, "  n%d -> n%d [label=\"", position, graph->targets.items[move]);
        write_move(out, graph, position, graph->labels.items[move]);
        fputs("\"];\n", out);
    }
}

bool graph_write_dot(FILE *out, struct game *game, struct error *error)
{
    struct graph *graph = graph_of_small_game(game, MOST_POSITIONS, error);
    if (!graph)
        return false;
    int_list facts = {0};
    fputs("digraph game {\n  node [shape=box, style=rounded];\n  start [shape=point];\n", out);
    for (int i = 0; i < graph->starts.count; i++)
        fprintf(out, "  start -> n%d%s;\n", graph->starts.items[i],
                game->picks_start ? " [label=\"may pick\"]" : "");
    for (int position = 0; position < graph->states.count; position++)
        write_position(out, graph, position, &facts);
    fputs("}\n", out);
    free(facts.items);
    graph_free(graph);
    return true;
}
