/* Any turn-based game as an edge list. */
#include "entente/formats/edge_list.h"
#include "entente/game/edge_game.h"
#include "entente/game/graph.h"

/* Positions that differ only in what a goal remembers have the same facts, and some have none. */
static void add_node(struct edge_game *self, const struct graph *graph, int position,
                     int_list *facts)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    game_facts(graph->game, graph_state(graph, position), facts);
    for (int i = 0; i < facts->count; i++)
        fprintf(out, "%s%s", i ? ", " : "", names_at(graph->game->facts, facts->items[i]));
    char *name = text_end(&builder);
    if (!*name || names_find(&self->nodes, name) >= 0) {
        char *numbered = text_format("%s #%d", name, position);
        free(name);
        name = numbered;
    }
    names_intern(&self->nodes, name);
    LIST_PUSH(self->owners, graph->movers.items[position]);
    free(name);
}

struct game *edge_list_of(struct game *game, int most, struct error *error)
{
    struct graph *graph = graph_of_small_game(game, most, error);
    if (!graph)
        return NULL;
    struct edge_game *self = edge_game_new();
    const int count = graph->states.count;
    int_list facts = {0};
    self->agents = names_copy(game->agents);
    self->goals = set_new(count);
    self->game.position_bound = count;
    self->game.start_count = game->start_count;
    self->game.picks_start = game->picks_start;
    self->starts = graph->starts;
    LIST_DETACH(self->starts);
    for (int position = 0; position < count; position++) {
        add_node(self, graph, position, &facts);
        for (int move = graph->first_move.items[position];
             move < graph->first_move.items[position + 1]; move++) {
            LIST_PUSH(self->sources, position);
            LIST_PUSH(self->targets, graph->targets.items[move]);
        }
    }
    for (int i = 0; i < graph->goals.count; i++)
        set_add(self->goals, graph->goals.items[i]);
    self->edges_of = adjacency_group(count, self->sources.items, NULL, self->sources.count);
    free(facts.items);
    graph_free(graph);
    return &self->game;
}
