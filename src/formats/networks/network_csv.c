/* Writes a game that was given as its graph as an edge list. A table cannot say all that a network
 * can, and its reader decides much by the look of the cells, so the text is read back first. */
#include "entente/base/sheet.h"
#include "entente/formats/edge_list.h"
#include "entente/formats/network.h"
#include "entente/game/edge_game.h"

/* A table without owners implies the refusals. With owners they are rows, each of them a loop. */
static int row_count(const struct edge_game *game)
{
    return game->sources.count - (game->nodes_are_agents ? game->refusal_count : 0);
}

static const char *source_name(const struct edge_game *game, int edge)
{
    return names_at(&game->nodes, game->sources.items[edge]);
}

static const char *target_name(const struct edge_game *game, int edge)
{
    return names_at(&game->nodes, game->targets.items[edge]);
}

static const char *owner_name(const struct edge_game *game, int edge)
{
    return names_at(&game->agents, game->owners.items[game->sources.items[edge]]);
}

void edge_list_write(FILE *out, const struct game *game)
{
    const struct edge_game *self = edge_game_of(game);
    fputs(self->nodes_are_agents ? "from,to,cost\n" : "from,to,owner,cost\n", out);
    for (int edge = 0; edge < row_count(self); edge++) {
        const char *const cells[] = {source_name(self, edge), target_name(self, edge),
                                     owner_name(self, edge)};
        for (int i = 0; i < COUNT_OF(cells) - self->nodes_are_agents; i++) {
            sheet_write_text(out, cells[i]);
            fputc(',', out);
        }
        fprintf(out, "%.15g\n", self->prices.items[edge]);
    }
}

static bool has_all(const struct names *copy, const struct names *names, const char *noun,
                    const char *reason, struct error *error)
{
    for (int i = 0; i < names_count(names); i++)
        if (names_find(copy, names_at(names, i)) < 0)
            return error_set(error, "an edge list would lose the %s '%s', %s", noun,
                             names_at(names, i), reason);
    return true;
}

static bool is_same(const struct edge_game *game, const struct edge_game *copy, struct error *error)
{
    if (copy->written_count != row_count(game))
        return error_set(error, "an edge list would lose edges that look like its headings");
    for (int edge = 0; edge < row_count(game); edge++)
        if (!text_equal(source_name(game, edge), source_name(copy, edge)) ||
            !text_equal(target_name(game, edge), target_name(copy, edge)) ||
            !text_equal(owner_name(game, edge), owner_name(copy, edge)) ||
            game->prices.items[edge] != copy->prices.items[edge])
            return error_set(error, "an edge list would not keep the move '%s' as it is",
                             names_at(&game->edges, edge));
    if (!has_all(&copy->nodes, &game->nodes, "node", "which has no edge", error))
        return false;
    return has_all(&copy->agents, &game->agents, "agent", "from whose nodes no edge leads", error);
}

static bool reads_back(const char *text, const struct edge_game *game, struct error *error)
{
    if (game->game.wages)
        return error_set(error, "an edge list would lose the costs of the nodes");
    if (row_count(game) == 0)
        return error_set(error, "there are no edges to list");
    /* The start and the goal are not in the file, so any node will do for them. */
    json_t *options = options_new(edge_list_options);
    result_put_text(options, "start", source_name(game, 0));
    result_put_text(options, "goal", source_name(game, 0));
    struct game *copy = edge_list_read(text, NULL, options, error);
    json_decref(options);
    if (!copy)
        return error_set(error, "an edge list of this game would not load: %s", error->message);
    const bool same = is_same(game, edge_game_of(copy), error);
    game_release(copy);
    return same;
}

bool network_write_csv(FILE *out, const struct game *game, struct error *error)
{
    struct text_builder builder;
    edge_list_write(text_begin(&builder), game);
    char *text = text_end(&builder);
    const bool valid = reads_back(text, edge_game_of(game), error);
    if (valid)
        fputs(text, out);
    free(text);
    return valid;
}
