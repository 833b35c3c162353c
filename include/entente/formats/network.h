/* Builds a game from the nodes and edges that a reader finds in an edge list, GraphML or DOT. */
#ifndef ENTENTE_FORMATS_NETWORK_H
#define ENTENTE_FORMATS_NETWORK_H

#include "entente/base/option.h"
#include "entente/game/game.h"

enum {
    NETWORK_MAX_AGENTS = 1 << 20,
    NETWORK_MAX_NODES = 50000000,
    NETWORK_MAX_EDGES = 50000000,
    NETWORK_MAX_NAME = 1000, /* bytes in a node's name, with NETWORK_MAY_REFUSE */
};

enum network_mode {
    NETWORK_MUST_MOVE,  /* an edge list with owners: a node's owner has to take one of its edges */
    NETWORK_MAY_REFUSE, /* a network: it may stay instead. Without owners, each node is an agent */
};

/* The rows that every such format has among its options. */
// clang-format off
#define NETWORK_OPTIONS                                                                            \
    {.name = "start", .type = OPTION_TEXT,                                                         \
     .help = "the node where play begins, or several as `{a, b}`"},                                \
    {.name = "goal", .type = OPTION_TEXT, .help = "the node to reach, or any of `{a, b}`"},        \
    {.name = "starts", .type = OPTION_CHOICE, .choice = network_starts_choice,                     \
     .help = "whether a coalition must win from every start, or may pick any"},                    \
    {.name = "undirected", .type = OPTION_FLAG, .help = "let every edge be used both ways"}
// clang-format on

const char *network_starts_choice(int index);

struct network_edge {
    int from, to; /* as `network_add_node` numbered them */
    double cost;  /* not negative */
    bool undirected;
    int line; /* for errors that only `network_finish` can see; 0 if unknown */
};

struct network;

/* `file` names the source in errors, and must outlive the network. It may be NULL. */
struct network *network_new(enum network_mode mode, const char *file);

/* For a network that is not to be finished. NULL is fine. */
void network_free(struct network *network);

/* The next four leave it to the reader to point an error at its line. */

/* The node's number, or -1. Nodes are numbered, and agents declared, as they are first named. */
int network_add_node(struct network *network, const char *name, struct error *error);

/* Fails if the node has another owner already. */
bool network_set_owner(struct network *network, int node, const char *owner, struct error *error);

/* The wage of the node's owner, or of the node itself if it has none. Fails if another of the
 * owner's nodes has given another. */
bool network_set_wage(struct network *network, int node, double wage, struct error *error);

/* Its move is called from->to, and a second between the same nodes from->to/2. */
bool network_add_edge(struct network *network, struct network_edge edge, struct error *error);

bool network_has_owner(const struct network *network, int node);
const struct names *network_nodes(const struct network *network);

/* What `load` reports: `used`, from each role such as "cost" to the heading or attribute that had
 * it; `ignored`, a list of the others; and a `warning`, of which the first is kept. */
void network_note_used(struct network *network, const char *role, const char *heading);
void network_note_ignored(struct network *network, const char *heading);
void network_warn(struct network *network, const char *format, ...) PRINTF_LIKE(2);

/* A node's id or label by which it does not go, for the error if `start=` or `goal=` gives it. */
void network_note_alias(struct network *network, int node, const char *alias, bool is_label);

/* The game under the values of NETWORK_OPTIONS, or NULL. Either way the network is freed. */
struct game *network_finish(struct network *network, const json_t *options, struct error *error);

/* Writes a game that was built here as an edge list, or fails if that would not load as the same
 * game. The start and the goal are not part of it. */
bool network_write_csv(FILE *out, const struct game *game, struct error *error);

#endif
