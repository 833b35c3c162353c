/* Reads an edge list. A header may name the columns; without one they are in the usual order. */
#include <ctype.h>
#include <string.h>

#include "edge_game.h"
#include "entente/scanner.h"
#include "entente/sheet.h"

enum { FROM, TO, OWNER, COST, COLUMNS };
enum { ROWS_ABOVE_HEADER = 20 };

static const char *const HEADINGS[COLUMNS] = {"from|source|src", "to|target|dst|destination",
                                              "owner|agent|player", "cost|weight|price"};

const struct option_spec edge_list_options[] = {
    {"start", OPTION_TEXT, NULL, .help = "the node where play begins"},
    {"goal", OPTION_TEXT, NULL, .help = "the node to reach, or any of `{a, b}`"},
    {0},
};

struct reader {
    struct edge_game *game;
    struct sheet sheet;
    int columns[COLUMNS];
    int first_row;
    bool has_header;
    int_list copies; /* of each edge: how many later ones join the same nodes */
    struct error *error;
};

static bool find_columns(struct reader *reader)
{
    const struct sheet *sheet = &reader->sheet;
    for (int row = 0; row < sheet->rows.count && row < ROWS_ABOVE_HEADER; row++) {
        for (int i = 0; i < COLUMNS; i++)
            reader->columns[i] = sheet_find(sheet, row, HEADINGS[i]);
        /* Nodes may be called source and target too, so those words alone make no header. */
        const bool is_header = reader->columns[FROM] >= 0 && reader->columns[TO] >= 0 &&
                               (reader->columns[OWNER] >= 0 || sheet_find(sheet, row, "from") >= 0);
        if (!is_header)
            continue;
        reader->first_row = row + 1;
        reader->has_header = true;
        return reader->columns[OWNER] >= 0 ||
               error_set(reader->error,
                         "there is no `owner` column, to say who chooses at each node") ||
               sheet_blame(sheet, row, reader->error);
    }
    for (int i = 0; i < COLUMNS; i++)
        reader->columns[i] = sheet->first_column + i;
    while (reader->first_row < sheet->rows.count &&
           !*sheet_cell(sheet, reader->first_row, reader->columns[TO]))
        reader->first_row++;
    return true;
}

static int read_name(const struct reader *reader, struct names *names, int row, int column)
{
    static const char *const what[] = {"`from` node", "`to` node", "owner"};
    const char *name = sheet_cell(&reader->sheet, row, reader->columns[column]);
    const int known = names_find(names, name);
    if (known >= 0)
        return known;
    if (!*name)
        error_set(reader->error, "the %s is missing; a row is from,to,owner and perhaps cost",
                  what[column]);
    else if (strpbrk(name, "\r\n"))
        error_set(reader->error, "the %s has a line break in it", what[column]);
    else if (!text_is_utf8(name))
        error_set(reader->error, "the %s is not UTF-8; save the file as UTF-8", what[column]);
    else if (column == OWNER && names_count(names) == GAME_MAX_AGENTS)
        error_set(reader->error, "a game may have at most %d agents", GAME_MAX_AGENTS);
    else
        return names_intern(names, name);
    return -1;
}

/* The owner may be left out of a node's later rows. */
static bool read_owner(const struct reader *reader, int row, int node)
{
    struct edge_game *game = reader->game;
    int *owner = &game->owners.items[node];
    if (*owner != NO_OWNER && !*sheet_cell(&reader->sheet, row, reader->columns[OWNER]))
        return true;
    const int agent = read_name(reader, &game->agents, row, OWNER);
    if (agent >= 0 && *owner != NO_OWNER && agent != *owner)
        return error_set(reader->error,
                         "'%s' already belongs to '%s'; one agent chooses at each node",
                         names_at(&game->nodes, node), names_at(&game->agents, *owner));
    *owner = agent;
    return agent >= 0;
}

/* An edge is called from->to, and a second between the same nodes from->to/2. */
static void name_edge(struct reader *reader, int from, int to)
{
    struct edge_game *game = reader->game;
    const int count = names_count(&game->edges);
    char *name = text_format("%s->%s", names_at(&game->nodes, from), names_at(&game->nodes, to));
    const int first = names_intern(&game->edges, name);
    LIST_PUSH(reader->copies, 0);
    while (names_count(&game->edges) == count) {
        char *numbered = text_format("%s/%d", name, ++reader->copies.items[first] + 1);
        names_intern(&game->edges, numbered);
        free(numbered);
    }
    free(name);
}

static bool read_edge(struct reader *reader, int row)
{
    struct edge_game *game = reader->game;
    const int from = read_name(reader, &game->nodes, row, FROM);
    const int to = from < 0 ? -1 : read_name(reader, &game->nodes, row, TO);
    while (game->owners.count < names_count(&game->nodes))
        LIST_PUSH(game->owners, NO_OWNER);
    double price = 0;
    if (to < 0 || !read_owner(reader, row, from) ||
        (*sheet_cell(&reader->sheet, row, reader->columns[COST]) &&
         !sheet_cost(&reader->sheet, row, reader->columns[COST], &price, reader->error)))
        return false;
    if (!sheet_fits(&reader->sheet, row, reader->has_header ? reader->first_row - 1 : -1, COLUMNS,
                    reader->error))
        return false;
    LIST_PUSH(game->sources, from);
    LIST_PUSH(game->targets, to);
    LIST_PUSH(game->prices, price);
    name_edge(reader, from, to);
    return true;
}

static bool read_edges(struct reader *reader)
{
    if (reader->first_row == reader->sheet.rows.count)
        return error_at(reader->error, &(struct place){reader->sheet.file, 1, NULL}, -1,
                        "there are no edges; a row is from,to,owner and perhaps cost");
    for (int row = reader->first_row; row < reader->sheet.rows.count; row++)
        if (!read_edge(reader, row))
            return sheet_blame(&reader->sheet, row, reader->error);
    return true;
}

static bool read_goals(struct edge_game *game, const char *goal, struct error *error)
{
    game->goals = set_new(names_count(&game->nodes));
    if (names_find(&game->nodes, goal) >= 0) {
        set_add(game->goals, names_find(&game->nodes, goal));
        return true;
    }
    token_list tokens = {0};
    bool valid = tokens_scan(&tokens, &(struct place){.text = goal}, 0,
                             &(struct token_syntax){"{},;", ""}, error);
    for (int i = 0; valid && i < tokens.count; i++) {
        const int node = names_require(&game->nodes, tokens.items[i].text, "goal node", error);
        valid = node >= 0;
        if (valid)
            set_add(game->goals, node);
    }
    tokens_free(&tokens);
    return valid;
}

/* Such names stay distinct, but are more often a slip. */
static char *warn_of_twins(const struct names *names)
{
    struct names lowered = {0};
    char *warning = NULL;
    for (int i = 0; !warning && i < names_count(names); i++) {
        char *name = text_copy(names_at(names, i));
        for (char *at = name; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        const int twin = names_intern(&lowered, name);
        if (twin < i)
            warning = text_format("'%s' and '%s' differ only in letter case, and are taken as two",
                                  names_at(names, twin), names_at(names, i));
        free(name);
    }
    names_free(&lowered);
    return warning;
}

static bool finish(struct edge_game *game, const char *start, const char *goal, struct error *error)
{
    game->start = names_require(&game->nodes, start, "start node", error);
    game->edges_of =
        adjacency_group(names_count(&game->nodes), game->sources.items, NULL, game->sources.count);
    game->game.position_bound = names_count(&game->nodes);
    game->game.prices = game->prices.items;
    game->warning = warn_of_twins(&game->agents);
    game->warning = game->warning ? game->warning : warn_of_twins(&game->nodes);
    return game->start >= 0 && read_goals(game, goal, error);
}

struct game *edge_list_read(const char *text, const char *file, const char *start, const char *goal,
                            struct error *error)
{
    if (!*start || !*goal) {
        error_set(error, "an edge list needs `start=NODE` and `goal=NODE` after the file's name");
        return NULL;
    }
    struct reader reader = {.game = edge_game_new(), .error = error};
    const bool valid = sheet_read(&reader.sheet, text, file, error) && find_columns(&reader) &&
                       read_edges(&reader) && finish(reader.game, start, goal, error);
    sheet_free(&reader.sheet);
    free(reader.copies.items);
    if (valid)
        return &reader.game->game;
    game_release(&reader.game->game);
    return NULL;
}
