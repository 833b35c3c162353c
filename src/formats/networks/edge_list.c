/* Reads a game from a table with a row for each edge. With a column of owners, each of them must
 * move at its nodes. Without one it is a network, in which every node is an agent. */
#include "entente/formats/edge_list.h"

#include <string.h>

#include "entente/base/sheet.h"
#include "entente/formats/network.h"

/* A table without a header has the first four, in this order. */
enum role { FROM, TO, OWNER, COST, TYPE, ROLE_COUNT };

#define UNHEADED_ROLES                                                                             \
    [FROM] = {.name = "from", .headings = "from|source|src", .is_required = true},                 \
    [TO] = {.name = "to", .headings = "to|target|dst|destination", .is_required = true},           \
    [OWNER] = {.name = "owner", .headings = "owner|agent|player|owners|agents|players"},           \
    [COST] = {.name = "cost", .headings = "cost|costs"}

static const struct sheet_role USUAL_ROLES[] = {UNHEADED_ROLES, {0}};
static const struct sheet_role ROLES[] = {UNHEADED_ROLES, [TYPE] = {.name = "type"}, {0}};

static const char DIRECTIONS[] = "directed|undirected|mutual";

/* Columns that the tools write, and that name no owners. */
static const char REMARKS[] = "id|key|label|name|type|kind|note|notes|remark|remarks|comment|"
                              "comments|description|timeset|interval|interaction|color|colour";

const struct option_spec edge_list_options[] = {
    NETWORK_OPTIONS,
    SHEET_COLUMNS_OPTION("from,to,owner,cost,type"),
    SHEET_OPTIONS,
    {0},
};

struct reader {
    struct sheet sheet;
    const json_t *options;
    int columns[ROLE_COUNT];
    int float_column; /* of nodes that pandas has written as 2.0 for 2, or -1 */
    struct network *network;
    LIST(struct network_edge) edges;
    struct error *error;
};

/* Whether a cell of a row comes again below it, in a row that is no copy of it. */
static bool recurs(const struct sheet *sheet, int row, int column)
{
    const char *text = sheet_cell(sheet, row, column);
    for (int below = row + 1; *text && below < sheet->rows.count; below++) {
        bool has_text = false;
        bool is_copy = true;
        for (int i = 0; i < sheet->rows.items[below].cell_count; i++) {
            has_text |= text_equal(sheet_cell(sheet, below, i), text);
            is_copy &= text_equal(sheet_cell(sheet, below, i), sheet_cell(sheet, row, i));
        }
        if (has_text && !is_copy)
            return true;
    }
    return false;
}

/* Whether a cell is the start or the goal, or has an edge in another row. */
static bool is_in_graph(const struct sheet *sheet, int row, int column, const json_t *options)
{
    const char *text = sheet_cell(sheet, row, column);
    return *text &&
           (text_equal(text, result_get_text(options, "start")) ||
            text_equal(text, result_get_text(options, "goal")) || recurs(sheet, row, column));
}

static bool has_heading(const struct sheet *sheet, int row, enum role role)
{
    for (int column = 0; column < sheet->rows.items[row].cell_count; column++)
        if (sheet_cell_is(sheet, row, column, ROLES[role].headings))
            return true;
    return false;
}

/* A row that joins the graph is an edge. Nodes may be called source and target, so those words
 * tell nothing if they do. */
static enum sheet_verdict judge_row(const struct sheet *sheet, int row, const void *options)
{
    if (sheet_filled(sheet, row) == 1)
        return SHEET_IS_TITLE;
    if (has_heading(sheet, row, FROM) && has_heading(sheet, row, TO) &&
        (has_heading(sheet, row, OWNER) || has_heading(sheet, row, COST)))
        return SHEET_IS_HEADER;
    const int from = sheet_find(sheet, row, ROLES[FROM].headings);
    const int to = sheet_find(sheet, row, ROLES[TO].headings);
    const bool says_ends = from >= 0 && to >= 0 && from != to;
    const bool is_last = row + 1 == sheet->rows.count;
    if (sheet_has_corner(sheet, row))
        return SHEET_IS_HEADER;
    /* Each look-up may take a pass over the file, so only the first cells get one. */
    for (int column = 0, tried = 0; column < sheet->rows.items[row].cell_count && tried <= OWNER;
         column++) {
        const char *cell = sheet_cell(sheet, row, column);
        if (!*cell)
            continue;
        /* A number may be a cost, or what pandas calls a column that has no name. */
        const bool may_be_name =
            !sheet_is_number(cell) || (column < 2 && *sheet_cell(sheet, row, 0) && !is_last &&
                                       sheet_is_number(sheet_cell(sheet, row + 1, column)));
        tried++;
        if (may_be_name && !(says_ends && (column == from || column == to)) &&
            is_in_graph(sheet, row, column, options))
            return SHEET_IS_DATA;
    }
    if (says_ends && !is_in_graph(sheet, row, from, options) &&
        !is_in_graph(sheet, row, to, options))
        return SHEET_IS_HEADER;
    return is_last ? SHEET_IS_DATA : SHEET_UNSURE;
}

static bool has_direction(const struct sheet *sheet, int column)
{
    for (int row = sheet->first_row; row < sheet->rows.count; row++)
        if (sheet_cell_is(sheet, row, column, DIRECTIONS))
            return true;
    return false;
}

/* Whether a column has text that is the same in all the rows of a node, as owners are. */
static bool could_hold_owners(const struct sheet *sheet, int column)
{
    const int from = sheet_column_of(sheet, FROM);
    struct names nodes = {0};
    int *first_rows = memory_new(sheet->rows.count, sizeof(int)); /* of each node */
    bool could =
        !sheet_has_word(sheet_heading(sheet, column), REMARKS) && !sheet_is_numeric(sheet, column);
    for (int row = sheet->first_row; could && row < sheet->rows.count; row++) {
        const int known = names_count(&nodes);
        const int node = names_intern(&nodes, sheet_cell(sheet, row, from));
        if (node == known) {
            first_rows[node] = row;
            could = !sheet_is_missing(sheet, row, column);
        } else if (!sheet_is_missing(sheet, row, column)) {
            could = text_equal(sheet_cell(sheet, row, column),
                               sheet_cell(sheet, first_rows[node], column));
        }
    }
    names_free(&nodes);
    free(first_rows);
    return could;
}

/* Refuses a column, and spells out the option for each of two roles, where -1 ignores it. */
static bool ask_for_role(struct reader *reader, int column, const char *doubt, int first,
                         int second)
{
    struct sheet *sheet = &reader->sheet;
    char *name = sheet_column_name(sheet, column);
    char *spellings[2];
    for (int i = 0; i < 2; i++) {
        const int role = i == 0 ? first : second;
        const int holder = role < 0 ? -1 : sheet_column_of(sheet, role);
        if (holder >= 0)
            sheet->columns.items[holder].role = -1;
        sheet->columns.items[column].role = role;
        spellings[i] = sheet_spell_columns(sheet, ROLES);
    }
    const char *quote = *sheet_heading(sheet, column) ? "'" : "";
    sheet_fail(sheet, -1, reader->error,
               "%s%s%s, which begins with '%s', %s; say columns=%s or columns=%s", quote, name,
               quote, sheet_cell(sheet, sheet->first_row, column), doubt, spellings[0],
               spellings[1]);
    free(spellings[0]);
    free(spellings[1]);
    free(name);
    return false;
}

static bool counts_rows(const struct sheet *sheet, int column)
{
    const long first = strtol(sheet_cell(sheet, sheet->first_row, column), NULL, 10);
    for (int row = sheet->first_row; row < sheet->rows.count; row++) {
        const char *cell = sheet_cell(sheet, row, column);
        char *end = NULL;
        if (first < 0 || first > 1 || strtol(cell, &end, 10) != first + row - sheet->first_row ||
            *end || end == cell)
            return false;
    }
    return true;
}

static bool is_all(const struct sheet *sheet, int column, const char *texts)
{
    for (int row = sheet->first_row; row < sheet->rows.count; row++)
        if (!sheet_cell_is(sheet, row, column, texts))
            return false;
    return true;
}

/* The third column is the owner's by our custom, but other tools put other things there. */
static bool check_unheaded_columns(struct reader *reader)
{
    struct sheet *sheet = &reader->sheet;
    const int first = sheet->first_column;
    const int third = sheet_column_of(sheet, OWNER);
    if (third < 0)
        return true;
    if (sheet->rows.count - sheet->first_row > 1 && counts_rows(sheet, first) &&
        !sheet_is_number(sheet_cell(sheet, sheet->first_row, first + 1)))
        return sheet_fail(sheet, -1, reader->error,
                          "the first column may number the rows or name nodes; give each column "
                          "its role, as in columns=-,from,to");
    /* networkx writes the attributes of an edge as a dictionary. */
    if (is_all(sheet, third, "{}") && sheet_column_of(sheet, COST) < 0) {
        sheet->columns.items[third].role = -1;
        return true;
    }
    if (*sheet_cell(sheet, sheet->first_row, third) == '{')
        return sheet_fail(sheet, -1, reader->error,
                          "column %d has the attributes that networkx writes, and no owners; write "
                          "the file with data=False, or with data=['weight'] and say "
                          "columns=from,to,cost",
                          third + 1);
    if (is_all(sheet, third, DIRECTIONS))
        return ask_for_role(reader, third, "may hold owners or directions", OWNER, TYPE);
    if (!sheet_is_numeric(sheet, third))
        return true;
    const bool is_negative = *sheet_cell(sheet, sheet->first_row, third) == '-';
    return ask_for_role(reader, third, "has numbers, which may be owners or weights", OWNER,
                        is_negative ? -1 : COST);
}

static bool complete_headed_columns(struct reader *reader)
{
    struct sheet *sheet = &reader->sheet;
    const int owner = sheet_column_of(sheet, OWNER);
    if (owner >= 0 && sheet_has_word(sheet_heading(sheet, owner), ROLES[TO].headings))
        return ask_for_role(reader, owner, "may not say who chooses at the `from` node", OWNER, -1);
    /* In a game a weight can only be a cost. In a network it is as often a strength or a capacity,
     * and Gephi gives every edge one. */
    if (!sheet_claim_column(sheet, COST, "cost", owner >= 0 ? "weight|price" : "price",
                            reader->error))
        return false;
    for (int column = sheet->first_column; column < sheet->columns.count; column++)
        if (sheet->columns.items[column].role < 0 && sheet_column_of(sheet, TYPE) < 0 &&
            sheet_has_word(sheet_heading(sheet, column), "type|direction") &&
            has_direction(sheet, column))
            sheet->columns.items[column].role = TYPE;
    for (int column = sheet->first_column; owner < 0 && column < sheet->columns.count; column++)
        if (sheet->columns.items[column].role < 0 && could_hold_owners(sheet, column))
            return ask_for_role(reader, column, "may name the owners of the nodes", OWNER, -1);
    return true;
}

/* The length of a whole number without the `.0` that follows it, or 0 if the text is not so. */
static size_t length_before_point(const char *text)
{
    const size_t length = strspn(text, "0123456789");
    return text_equal(text + length, ".0") ? length : 0;
}

static bool has_floats_beside_integers(const struct sheet *sheet, int floats, int integers)
{
    for (int row = sheet->first_row; row < sheet->rows.count; row++) {
        const char *integer = sheet_cell(sheet, row, integers);
        if (!length_before_point(sheet_cell(sheet, row, floats)) ||
            sheet_is_quoted(sheet, row, floats) || integer[strspn(integer, "0123456789")])
            return false;
    }
    return true;
}

static bool find_columns(struct reader *reader)
{
    struct sheet *sheet = &reader->sheet;
    const struct sheet_role *roles = sheet->options.columns ? ROLES : USUAL_ROLES;
    if (!sheet_find_columns(sheet, roles, reader->error) ||
        !sheet_require_columns(sheet, ROLES, reader->error))
        return false;
    if (!sheet->options.columns &&
        !(sheet->header_line ? complete_headed_columns(reader) : check_unheaded_columns(reader)))
        return false;
    for (int role = 0; role < ROLE_COUNT; role++)
        reader->columns[role] = sheet_column_of(sheet, role);
    const int from = reader->columns[FROM];
    const int to = reader->columns[TO];
    reader->float_column = has_floats_beside_integers(sheet, to, from)   ? to
                           : has_floats_beside_integers(sheet, from, to) ? from
                                                                         : -1;
    return true;
}

static void note_columns(const struct reader *reader)
{
    const struct sheet *sheet = &reader->sheet;
    json_t *notes = json_object();
    sheet_describe(sheet, ROLES, notes);
    const char *role = NULL;
    const json_t *name = NULL;
    size_t index = 0;
    json_object_foreach(json_object_get(notes, "used"), role, name)
        network_note_used(reader->network, role, json_string_value(name));
    json_array_foreach(json_object_get(notes, "ignored"), index, name)
        network_note_ignored(reader->network, json_string_value(name));
    json_decref(notes);
}

/* Weights that are all 1 say nothing. */
static void warn_of_weights(struct reader *reader)
{
    struct sheet *sheet = &reader->sheet;
    if (sheet->options.columns || reader->columns[COST] >= 0)
        return;
    for (int column = sheet->first_column; column < sheet->columns.count; column++) {
        if (sheet->columns.items[column].role >= 0 ||
            !sheet_has_word(sheet_heading(sheet, column), "weight|weights") ||
            is_all(sheet, column, "1|1.0|1,0"))
            continue;
        sheet->columns.items[column].role = COST;
        char *roles = sheet_spell_columns(sheet, ROLES);
        sheet->columns.items[column].role = -1;
        network_warn(reader->network,
                     "'%s' is not taken for the cost of a move; if it is that, say columns=%s",
                     sheet_heading(sheet, column), roles);
        free(roles);
    }
}

/* Whether a node's name and another are one number, with and without `.0`. */
static bool check_spelling(const struct reader *reader, int row, int column, const char *name)
{
    const size_t length = length_before_point(name);
    if (name[length ? length + 2 : strspn(name, "0123456789")] ||
        sheet_is_quoted(&reader->sheet, row, column))
        return true;
    char *twin = length ? text_slice(name, length) : text_format("%s.0", name);
    const bool is_alone = names_find(network_nodes(reader->network), twin) < 0;
    if (!is_alone)
        error_set(reader->error,
                  "'%s' and '%s' may be one node or two; write them alike, or put both in quotes",
                  twin, name);
    free(twin);
    return is_alone;
}

static int read_node(const struct reader *reader, int row, enum role role)
{
    const int column = reader->columns[role];
    const char *cell = sheet_name(&reader->sheet, row, column,
                                  role == FROM ? "`from` node" : "`to` node", reader->error);
    if (!cell)
        return -1;
    if (column == reader->float_column) {
        char *name = text_slice(cell, length_before_point(cell));
        const int node = network_add_node(reader->network, name, reader->error);
        free(name);
        return node;
    }
    const int known = names_count(network_nodes(reader->network));
    const int node = network_add_node(reader->network, cell, reader->error);
    return node < known || check_spelling(reader, row, column, cell) ? node : -1;
}

/* The owner may be left out of a node's later rows. */
static bool read_owner(const struct reader *reader, int row, int node)
{
    const int column = reader->columns[OWNER];
    if (column < 0 ||
        (network_has_owner(reader->network, node) && sheet_is_missing(&reader->sheet, row, column)))
        return true;
    const char *owner = sheet_name(&reader->sheet, row, column, "owner", reader->error);
    return owner && network_set_owner(reader->network, node, owner, reader->error);
}

static bool read_edge(struct reader *reader, int row)
{
    struct sheet *sheet = &reader->sheet;
    struct network_edge edge = {.line = sheet->rows.items[row].line};
    if (!sheet_fits(sheet, row, reader->error))
        return false;
    edge.from = read_node(reader, row, FROM);
    if (edge.from < 0)
        return false;
    edge.to = read_node(reader, row, TO);
    if (edge.to < 0 || !read_owner(reader, row, edge.from))
        return false;
    /* An empty cost is none, but NA is one that is not known. */
    if (*sheet_cell(sheet, row, reader->columns[COST]) &&
        !sheet_cost(sheet, row, reader->columns[COST], &edge.cost, reader->error))
        return false;
    const int type = reader->columns[TYPE];
    if (!sheet_is_missing(sheet, row, type) && !sheet_cell_is(sheet, row, type, DIRECTIONS))
        return error_set(reader->error, "an edge is Directed or Undirected, not '%s'",
                         sheet_cell(sheet, row, type));
    edge.undirected = result_get_flag(reader->options, "undirected") ||
                      sheet_cell_is(sheet, row, type, "undirected|mutual");
    LIST_PUSH(reader->edges, edge);
    return true;
}

/* A node gets its owner from its own rows. Without any it is a dead end, since nobody could choose
 * the way back. */
static bool add_edges(struct reader *reader)
{
    for (int i = 0; i < reader->edges.count; i++) {
        struct network_edge edge = reader->edges.items[i];
        if (edge.undirected && reader->columns[OWNER] >= 0 &&
            !network_has_owner(reader->network, edge.to)) {
            const char *name = names_at(network_nodes(reader->network), edge.to);
            edge.undirected = false;
            if (!text_equal(name, result_get_text(reader->options, "goal")))
                network_warn(reader->network,
                             "'%s' is in no row as `from`, so it has no owner and is a dead end, "
                             "though its edges are undirected",
                             name);
        }
        if (!network_add_edge(reader->network, edge, reader->error))
            return sheet_blame(&reader->sheet, reader->sheet.first_row + i, reader->error);
    }
    return true;
}

static bool read_edges(struct reader *reader)
{
    struct sheet *sheet = &reader->sheet;
    if (!sheet_find_header(sheet, judge_row, reader->options, reader->error))
        return false;
    if (sheet->first_row == sheet->rows.count)
        return sheet_fail(sheet, -1, reader->error,
                          "there are no edges; a row is from,to and perhaps owner and cost");
    if (!find_columns(reader))
        return false;
    reader->network = network_new(
        reader->columns[OWNER] >= 0 ? NETWORK_MUST_MOVE : NETWORK_MAY_REFUSE, sheet->file);
    note_columns(reader);
    warn_of_weights(reader);
    for (int row = sheet->first_row; row < sheet->rows.count; row++)
        if (!read_edge(reader, row))
            return sheet_blame(sheet, row, reader->error);
    return add_edges(reader);
}

/* New options for the builder. The edges have their directions already, and the start and the goal
 * may be typed as the file has them. */
static json_t *options_to_finish(const struct reader *reader)
{
    static const char *const ends[] = {"start", "goal"};
    json_t *options = json_deep_copy(reader->options);
    json_object_del(options, "undirected");
    for (int i = 0; reader->float_column >= 0 && i < COUNT_OF(ends); i++) {
        const char *name = result_get_text(reader->options, ends[i]);
        if (length_before_point(name))
            result_put(options, ends[i], json_stringn(name, length_before_point(name)));
    }
    return options;
}

struct game *edge_list_read(const char *text, const char *file, const json_t *options,
                            struct error *error)
{
    if (!*result_get_text(options, "start") || !*result_get_text(options, "goal")) {
        error_set(error,
                  "an edge list needs `start=NODE` and `goal=NODE` after the file's name, "
                  "a table of seats needs `quota=` or `rule=`, and a payoff matrix that is not "
                  "recognised needs `payoffs=`");
        return NULL;
    }
    const struct sheet_options given = sheet_options_of(options);
    struct reader reader = {.options = options, .error = error};
    const bool valid = sheet_read(&reader.sheet, text, file, &given, error) && read_edges(&reader);
    sheet_free(&reader.sheet);
    free(reader.edges.items);
    if (!valid) {
        network_free(reader.network);
        return NULL;
    }
    json_t *ends = options_to_finish(&reader);
    struct game *game = network_finish(reader.network, ends, error);
    json_decref(ends);
    return game;
}
