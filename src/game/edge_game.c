/* The operations of a game that is given as its graph. */
#include "entente/game/edge_game.h"

#include <strings.h>

enum { IGNORED_SHOWN = 8 };

static const struct edge_game *edges_of(const struct game *game)
{
    return (const struct edge_game *)game;
}

static void start(const struct game *game, int index, uint64_t *state)
{
    *state = edges_of(game)->starts.items[index];
}

/* Nobody moves at a node without edges, so any agent will do for it. */
static int mover(const struct game *game, const uint64_t *state)
{
    const int owner = edges_of(game)->owners.items[*state];
    return owner == NO_OWNER ? 0 : owner;
}

static bool is_goal(const struct game *game, const uint64_t *state)
{
    return set_has(edges_of(game)->goals, (int)*state);
}

static void list_moves(const struct game *game, const uint64_t *state, struct moves *moves)
{
    const struct edge_game *self = edges_of(game);
    for (int i = self->edges_of.first[*state]; i < self->edges_of.first[*state + 1]; i++)
        *moves_add(moves, self->edges_of.items[i], state, 1) =
            self->targets.items[self->edges_of.items[i]];
}

static int owner_of_edge(const struct game *game, int label)
{
    return edges_of(game)->owners.items[edges_of(game)->sources.items[label]];
}

static bool holds(const struct game *game, const uint64_t *state, int fact)
{
    (void)game;
    return *state == (uint64_t)fact;
}

static void list_facts(const struct game *game, const uint64_t *state, int_list *facts)
{
    (void)game;
    LIST_PUSH(*facts, (int)*state);
}

/* A column that is headed by its role needs no mention, and nor does DOT's own `dir`. */
static void write_used(FILE *out, const struct edge_game *self)
{
    int written = 0;
    for (int i = 0; i < self->roles.count; i++) {
        if (strcasecmp(self->roles.items[i], self->used.items[i]) == 0 ||
            text_equal(self->used.items[i], "dir"))
            continue;
        fputs(written++ ? ", " : "; used ", out);
        text_write_name(out, self->used.items[i]);
        fprintf(out, " as %s", self->roles.items[i]);
    }
}

static char *summarize(const struct edge_game *self, int edges)
{
    const int nodes = names_count(&self->nodes);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "%d node%s, %d edge%s", nodes, text_plural(nodes), edges, text_plural(edges));
    if (self->unreachable > 0)
        fprintf(out, "; %s reach %d node%s",
                self->starts.count > 1 ? "no start can" : "the start cannot", self->unreachable,
                text_plural(self->unreachable));
    write_used(out, self);
    if (names_count(&self->ignored) > 0) {
        struct set *all = set_new_full(names_count(&self->ignored));
        fputs("; ignored ", out);
        names_write_set(out, &self->ignored, all, IGNORED_SHOWN);
        free(all);
    }
    return text_end(&builder);
}

static void describe(const struct game *game, json_t *result)
{
    const struct edge_game *self = edges_of(game);
    const int edges = self->written_count;
    json_t *used = json_object();
    for (int i = 0; i < self->roles.count; i++)
        result_put_text(used, self->roles.items[i], self->used.items[i]);
    char *summary = summarize(self, edges);
    result_put_number(result, "nodes", names_count(&self->nodes));
    result_put_number(result, "edges", edges);
    result_put_number(result, "unreachable", self->unreachable);
    result_put(result, "used", used);
    result_put(result, "ignored", result_names(&self->ignored));
    result_put_text(result, "warning", self->warning);
    result_put_text(result, "summary", summary);
    free(summary);
}

static void free_game(struct game *game)
{
    struct edge_game *self = (struct edge_game *)game;
    names_free(&self->agents);
    names_free(&self->nodes);
    names_free(&self->edges);
    names_free(&self->ignored);
    text_list_clear(&self->roles);
    text_list_clear(&self->used);
    adjacency_free(&self->edges_of);
    void *const blocks[] = {self->owners.items, self->sources.items, self->targets.items,
                            self->prices.items, self->starts.items,  self->goals,
                            self->warning,      self->wages.items,   self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

static const struct game_ops edge_ops = {.start = start,
                                         .mover = mover,
                                         .is_goal = is_goal,
                                         .moves = list_moves,
                                         .owner = owner_of_edge,
                                         .holds = holds,
                                         .list_facts = list_facts,
                                         .describe = describe,
                                         .free = free_game};

struct edge_game *edge_game_new(void)
{
    struct edge_game *self = memory_new(1, sizeof(*self));
    self->game = (struct game){.ops = &edge_ops,
                               .references = 1,
                               .agents = &self->agents,
                               .facts = &self->nodes,
                               .actions = &self->edges,
                               .state_words = 1,
                               .start_count = 1,
                               .turn_based = true};
    return self;
}

const struct edge_game *edge_game_of(const struct game *game)
{
    return game->ops == &edge_ops ? edges_of(game) : NULL;
}
