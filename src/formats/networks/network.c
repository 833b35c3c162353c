/* Turns nodes and edges into a game on its graph. A refusal to pass on is a loop at the node, so
 * the solvers need nothing new: an opponent takes the loop for ever, and the goal is not reached.
 */
#include "entente/formats/network.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "entente/base/scanner.h"
#include "entente/game/edge_game.h"

enum { NODES_SHOWN = 5 };

struct alias {
    int node;
    bool is_label;
};

struct network {
    struct edge_game *game;
    enum network_mode mode;
    const char *file;
    LIST(struct network_edge) edges;
    LIST(double) node_wages; /* of the first nodes, where they have no owner; NAN for none */
    int_list copies;         /* of each move: how many later ones would have had its name */
    struct names alias_names;
    LIST(struct alias) aliases;
};

const char *network_starts_choice(int index)
{
    static const char *const words[] = {"any", "every", NULL};
    return words[index];
}

struct network *network_new(enum network_mode mode, const char *file)
{
    struct network *network = memory_new(1, sizeof(*network));
    *network = (struct network){.game = edge_game_new(), .mode = mode, .file = file};
    return network;
}

void network_free(struct network *network)
{
    if (!network)
        return;
    game_release(&network->game->game);
    free(network->edges.items);
    free(network->node_wages.items);
    free(network->copies.items);
    names_free(&network->alias_names);
    free(network->aliases.items);
    free(network);
}

static bool check_name(const char *name, const char *noun, struct error *error)
{
    if (!*name)
        return error_set(error, "the name of %s is missing", noun);
    if (strpbrk(name, "\r\n"))
        return error_set(error, "the name of %s has a line break in it", noun);
    if (!text_is_utf8(name))
        return error_set(error, "the name of %s is not UTF-8; save the file as UTF-8", noun);
    return true;
}

int network_add_node(struct network *network, const char *name, struct error *error)
{
    struct edge_game *game = network->game;
    const int known = names_find(&game->nodes, name);
    if (known >= 0)
        return known;
    if (!check_name(name, "a node", error))
        return -1;
    /* A label is written once but is part of the name of each of the node's moves. */
    if (network->mode == NETWORK_MAY_REFUSE && strlen(name) > NETWORK_MAX_NAME) {
        error_set(error, "the name of a node may have at most %d bytes", NETWORK_MAX_NAME);
        return -1;
    }
    if (names_count(&game->nodes) == NETWORK_MAX_NODES) {
        error_set(error, "a network may have at most %d nodes", NETWORK_MAX_NODES);
        return -1;
    }
    LIST_PUSH(game->owners, NO_OWNER);
    return names_intern(&game->nodes, name);
}

bool network_set_owner(struct network *network, int node, const char *owner, struct error *error)
{
    struct edge_game *game = network->game;
    const int known = names_find(&game->agents, owner);
    if (known < 0 && !check_name(owner, "an owner", error))
        return false;
    if (network_has_owner(network, node) && game->owners.items[node] != known)
        return error_set(error, "'%s' already belongs to '%s'; one agent chooses at each node",
                         names_at(&game->nodes, node),
                         names_at(&game->agents, game->owners.items[node]));
    if (known < 0 && names_count(&game->agents) == NETWORK_MAX_AGENTS)
        return error_set(error, "a game may have at most %d agents", NETWORK_MAX_AGENTS);
    game->owners.items[node] = known >= 0 ? known : names_intern(&game->agents, owner);
    return true;
}

bool network_set_wage(struct network *network, int node, double wage, struct error *error)
{
    struct edge_game *game = network->game;
    const int owner = game->owners.items[node];
    if (owner == NO_OWNER) {
        while (network->node_wages.count <= node)
            LIST_PUSH(network->node_wages, NAN);
        network->node_wages.items[node] = wage;
        return true;
    }
    while (game->wages.count <= owner)
        LIST_PUSH(game->wages, NAN);
    if (!isnan(game->wages.items[owner]) && game->wages.items[owner] != wage)
        return error_set(error,
                         "a node's cost is its owner's wage, and the nodes of '%s' give both %.15g "
                         "and %.15g; make them alike, or rename the attribute",
                         names_at(&game->agents, owner), game->wages.items[owner], wage);
    game->wages.items[owner] = wage;
    return true;
}

bool network_add_edge(struct network *network, struct network_edge edge, struct error *error)
{
    assert(edge.from >= 0 && edge.from < network->game->owners.count);
    assert(edge.to >= 0 && edge.to < network->game->owners.count);
    assert(edge.cost >= 0);
    if (network->edges.count == NETWORK_MAX_EDGES)
        return error_set(error, "a network may have at most %d edges", NETWORK_MAX_EDGES);
    LIST_PUSH(network->edges, edge);
    return true;
}

bool network_has_owner(const struct network *network, int node)
{
    return network->game->owners.items[node] != NO_OWNER;
}

const struct names *network_nodes(const struct network *network)
{
    return &network->game->nodes;
}

void network_note_used(struct network *network, const char *role, const char *heading)
{
    LIST_PUSH(network->game->roles, text_copy(role));
    LIST_PUSH(network->game->used, text_copy(heading));
}

void network_note_ignored(struct network *network, const char *heading)
{
    names_intern(&network->game->ignored, heading);
}

void network_note_alias(struct network *network, int node, const char *alias, bool is_label)
{
    if (names_intern(&network->alias_names, alias) == network->aliases.count)
        LIST_PUSH(network->aliases, (struct alias){.node = node, .is_label = is_label});
}

void network_warn(struct network *network, const char *format, ...)
{
    if (network->game->warning)
        return;
    va_list arguments;
    va_start(arguments, format);
    network->game->warning = text_vformat(format, arguments);
    va_end(arguments);
}

/* Such names stay distinct, but are more often a slip. */
static void warn_of_twins(struct network *network, const struct names *names)
{
    struct names lowered = {0};
    for (int i = 0; !network->game->warning && i < names_count(names); i++) {
        char *name = text_copy(names_at(names, i));
        for (char *at = name; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        const int twin = names_intern(&lowered, name);
        if (twin < i)
            network_warn(network, "'%s' and '%s' differ only in letter case, and are taken as two",
                         names_at(names, twin), names_at(names, i));
        free(name);
    }
    names_free(&lowered);
}

static bool settle_agents(struct network *network, struct error *error)
{
    struct edge_game *game = network->game;
    const int count = names_count(&game->nodes);
    if (network->mode == NETWORK_MUST_MOVE || names_count(&game->agents) > 0)
        return true;
    if (count > NETWORK_MAX_AGENTS)
        return error_at(error, &(struct place){.file = network->file}, -1,
                        "each of the %d nodes would be an agent, and a game may have at most %d; "
                        "give the nodes owners",
                        count, NETWORK_MAX_AGENTS);
    game->nodes_are_agents = true;
    game->agents = names_copy(&game->nodes);
    for (int node = 0; node < count; node++)
        game->owners.items[node] = node;
    return true;
}

/* An agent whose nodes give no wage has the usual one. */
static void settle_wages(const struct network *network)
{
    struct edge_game *game = network->game;
    for (int node = 0; game->nodes_are_agents && node < network->node_wages.count; node++)
        LIST_PUSH(game->wages, network->node_wages.items[node]);
    if (game->wages.count == 0)
        return;
    while (game->wages.count < names_count(&game->agents))
        LIST_PUSH(game->wages, NAN);
    for (int agent = 0; agent < game->wages.count; agent++)
        if (isnan(game->wages.items[agent]))
            game->wages.items[agent] = 1;
    game->game.wages = game->wages.items;
}

/* Takes over the name, and numbers it if an earlier move has it. */
static void add_move(struct network *network, char *name, int from, int to, double price)
{
    struct edge_game *game = network->game;
    const int count = names_count(&game->edges);
    const int first = names_intern(&game->edges, name);
    LIST_PUSH(network->copies, 0);
    while (names_count(&game->edges) == count) {
        char *numbered = text_format("%s/%d", name, ++network->copies.items[first] + 1);
        names_intern(&game->edges, numbered);
        free(numbered);
    }
    free(name);
    LIST_PUSH(game->sources, from);
    LIST_PUSH(game->targets, to);
    LIST_PUSH(game->prices, price);
}

static bool add_passage(struct network *network, const struct network_edge *edge, bool backwards,
                        struct error *error)
{
    const struct names *nodes = &network->game->nodes;
    const int from = backwards ? edge->to : edge->from;
    const int to = backwards ? edge->from : edge->to;
    if (!network_has_owner(network, from))
        return error_at(error, &(struct place){.file = network->file, .line = edge->line}, -1,
                        "'%s' has no owner, to say who chooses whether to go %s to '%s'",
                        names_at(nodes, from), backwards ? "back" : "on", names_at(nodes, to));
    add_move(network, text_format("%s->%s", names_at(nodes, from), names_at(nodes, to)), from, to,
             edge->cost);
    return true;
}

static void add_refusals(struct network *network)
{
    struct edge_game *game = network->game;
    struct set *relays = set_new(names_count(&game->nodes));
    for (int move = 0; move < game->sources.count; move++)
        set_add(relays, game->sources.items[move]);
    SET_EACH(node, relays)
        add_move(network, text_format("%s/refuse", names_at(&game->nodes, node)), node, node, 0);
    game->refusal_count = set_count(relays);
    free(relays);
}

/* The ways back come after all the edges as written, which so keep their names. */
static bool add_moves(struct network *network, bool all_undirected, struct error *error)
{
    struct edge_game *game = network->game;
    for (int i = 0; i < network->edges.count; i++)
        if (!add_passage(network, &network->edges.items[i], false, error))
            return false;
    for (int i = 0; i < network->edges.count; i++) {
        const struct network_edge *edge = &network->edges.items[i];
        const bool leads_back = (all_undirected || edge->undirected) && edge->from != edge->to;
        if (leads_back && !add_passage(network, edge, true, error))
            return false;
    }
    if (network->mode == NETWORK_MAY_REFUSE)
        add_refusals(network);
    game->written_count = network->edges.count;
    game->edges_of =
        adjacency_group(names_count(&game->nodes), game->sources.items, NULL, game->sources.count);
    game->game.prices = game->prices.items;
    return true;
}

/* The text from one token to another as it was typed, or a single token without its quotes. */
static char *span_of(const char *text, const token_list *tokens, int first, int last)
{
    const int offset = tokens->items[first].offset;
    if (first == last)
        return text_copy(tokens->items[first].text);
    return text_slice(text + offset, tokens->items[last].end - offset);
}

/* The last of the words from `first` on that nothing but blanks divides. */
static int end_of_phrase(const char *text, const token_list *tokens, int first)
{
    int last = first;
    while (last + 1 < tokens->count && !tokens->items[last].quoted &&
           !tokens->items[last + 1].quoted &&
           tokens->items[last].end + (int)strspn(text + tokens->items[last].end, " ") ==
               tokens->items[last + 1].offset)
        last++;
    return last;
}

/* Finds the node with the longest name that begins at a token, and moves past it. */
static int take_longest_name(const struct names *nodes, const char *text, const token_list *tokens,
                             int *at)
{
    const int first = *at;
    int node = -1;
    for (int last = first; last < tokens->count; last++) {
        if (last > first &&
            tokens->items[last].end - tokens->items[first].offset > NETWORK_MAX_NAME)
            break;
        char *name = span_of(text, tokens, first, last);
        if (names_find(nodes, name) >= 0) {
            node = names_find(nodes, name);
            *at = last + 1;
        }
        free(name);
    }
    return node;
}

static void refuse_name(const struct network *network, const char *name, const char *noun,
                        struct error *error)
{
    const struct names *nodes = &network->game->nodes;
    const int number = names_find(&network->alias_names, name);
    if (number < 0) {
        names_require(nodes, name, noun, error);
        return;
    }
    const struct alias *alias = &network->aliases.items[number];
    if (alias->is_label)
        error_set(error, "several nodes answer to '%s', so they go by their ids, such as '%s'",
                  name, names_at(nodes, alias->node));
    else
        error_set(error, "the %s with the id '%s' goes by its label, '%s'", noun, name,
                  names_at(nodes, alias->node));
}

/* Reads one name, or a set. Unless each word of a set is a node, a name may go on over blanks and
 * commas, as in {New York, f(a,b)}. */
static bool read_nodes(const struct network *network, const char *text, const char *noun,
                       struct set *chosen, struct error *error)
{
    static const struct token_syntax syntax = {.separators = "{},;", .symbols = ""};
    const struct names *nodes = &network->game->nodes;
    if (names_find(nodes, text) >= 0) {
        set_add(chosen, names_find(nodes, text));
        return true;
    }
    token_list tokens = {0};
    bool valid = tokens_scan(&tokens, &(struct place){.text = text}, 0, &syntax, error);
    bool words_are_nodes = true;
    for (int i = 0; i < tokens.count; i++)
        words_are_nodes &= names_find(nodes, tokens.items[i].text) >= 0;
    for (int at = 0; valid && at < tokens.count;) {
        const int node = words_are_nodes ? names_find(nodes, tokens.items[at++].text)
                                         : take_longest_name(nodes, text, &tokens, &at);
        valid = node >= 0;
        if (valid) {
            set_add(chosen, node);
            continue;
        }
        char *unknown = *text == '{' ? span_of(text, &tokens, at, end_of_phrase(text, &tokens, at))
                                     : text_copy(text);
        refuse_name(network, unknown, noun, error);
        free(unknown);
    }
    tokens_free(&tokens);
    return valid;
}

static bool ask_for_ends(const struct network *network, struct error *error)
{
    const struct names *nodes = &network->game->nodes;
    struct set *all = set_new_full(names_count(nodes));
    struct text_builder builder;
    names_write_set(text_begin(&builder), nodes, all, NODES_SHOWN);
    char *some = text_end(&builder);
    error_set(error,
              "%s needs `start=NODE` and `goal=NODE` after the file's name; its nodes are %s",
              network->mode == NETWORK_MUST_MOVE ? "an edge list" : "a network", some);
    free(some);
    free(all);
    return false;
}

static bool read_ends(struct network *network, const json_t *options, struct error *error)
{
    struct edge_game *game = network->game;
    const char *start = result_get_text(options, "start");
    const char *goal = result_get_text(options, "goal");
    if (!*start || !*goal)
        return ask_for_ends(network, error);

    struct set *starts = set_new(names_count(&game->nodes));
    const bool known = read_nodes(network, start, "start node", starts, error);
    SET_EACH(node, starts)
        LIST_PUSH(game->starts, node);
    free(starts);
    if (!known)
        return false;
    if (game->starts.count == 0)
        return error_set(error, "`start=` names no node");
    if (game->starts.count > 1 && !result_has(options, "starts"))
        return error_set(error, "with several starts, add `starts=any` if the coalition picks one, "
                                "or `starts=every` if it must win from each");
    game->game.start_count = game->starts.count;
    game->game.picks_start =
        game->starts.count > 1 && text_equal(result_get_text(options, "starts"), "any");

    game->goals = set_new(names_count(&game->nodes));
    return read_nodes(network, goal, "goal node", game->goals, error);
}

/* Breadth-first search, which goes on past the goals. */
static int count_unreachable(const struct edge_game *game)
{
    struct set *seen = set_new(names_count(&game->nodes));
    int_list queue = game->starts;
    LIST_DETACH(queue);
    for (int i = 0; i < queue.count; i++)
        set_add(seen, queue.items[i]);
    for (int next = 0; next < queue.count; next++) {
        const int node = queue.items[next];
        for (int i = game->edges_of.first[node]; i < game->edges_of.first[node + 1]; i++) {
            const int target = game->targets.items[game->edges_of.items[i]];
            if (!set_has(seen, target))
                LIST_PUSH(queue, target);
            set_add(seen, target);
        }
    }
    free(queue.items);
    free(seen);
    return names_count(&game->nodes) - queue.count;
}

/* An undirected edge has no way that is its own, so the option cannot make it one-way. */
static bool check_directions(const struct network *network, const json_t *options,
                             struct error *error)
{
    if (!json_is_false(json_object_get(options, "undirected")))
        return true;
    for (int i = 0; i < network->edges.count; i++)
        if (network->edges.items[i].undirected)
            return error_at(
                error, &(struct place){.file = network->file, .line = network->edges.items[i].line},
                -1, "the file says that an edge is undirected; leave out `undirected=no`");
    return true;
}

static bool complete(struct network *network, const json_t *options, struct error *error)
{
    struct edge_game *game = network->game;
    if (names_count(&game->nodes) == 0)
        return error_at(error, &(struct place){.file = network->file}, -1, "there are no nodes");
    if (!check_directions(network, options, error))
        return false;
    if (!settle_agents(network, error))
        return false;
    settle_wages(network);
    if (!add_moves(network, result_get_flag(options, "undirected"), error))
        return false;
    if (!read_ends(network, options, error))
        return false;
    assert(names_count(&game->agents) > 0);
    game->game.position_bound = names_count(&game->nodes);
    game->unreachable = count_unreachable(game);
    warn_of_twins(network, &game->agents);
    warn_of_twins(network, &game->nodes);
    return true;
}

struct game *network_finish(struct network *network, const json_t *options, struct error *error)
{
    struct game *game = complete(network, options, error) ? game_keep(&network->game->game) : NULL;
    network_free(network);
    return game;
}
