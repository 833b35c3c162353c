/* A game or a circuit as boxes and arrows, with an answer marked, for Graphviz or a view to lay
 * out. */
#ifndef ENTENTE_FORMATS_DRAWING_H
#define ENTENTE_FORMATS_DRAWING_H

#include "entente/game/circuit.h"
#include "entente/game/edge_game.h"

/* What is to stand out. It is all by name, and a zeroed one marks nothing. */
struct marks {
    struct names answer; /* the agents of a winning coalition */
    struct names block;  /* those without whom nobody wins */
    struct names moves;  /* likewise */
    struct names core;   /* agents or moves of which an answer needs one */
    text_list route;     /* the moves of a play that the coalition wins */
    text_list legend;    /* lines that say what is marked */

    /* What a view asks of the drawing. */
    enum { ASKS_NOTHING, ASKS_OF_ANSWER, ASKS_OF_BLOCK } question; /* who it is that is to win */
    struct names here; /* the facts of the position of a play, which tell its start */
    bool is_play;      /* the route is that of a play in progress, even if it is empty */
};

void marks_clear(struct marks *marks);

/* Only a drawing for the screen has those after the third. */
enum mark {
    MARK_MEMBER = 1,
    MARK_ROUTE = 2,
    MARK_BLOCK = 4,
    MARK_CORE = 8,
    MARK_WON = 16,       /* of a circuit's node: it holds */
    MARK_BARRICADE = 32, /* of an arrow: it leads to what is won, and its owner refuses it */
    MARK_HERE = 64,      /* where a play stands */
};

struct drawing_node {
    char *name, *label, *rule; /* its lines, each of which may be NULL */
    char *owner;               /* who moves, if one agent does; or NULL */
    bool is_leaf, is_start, is_goal;
    bool may_stay; /* its owner can refuse to pass on, though no arrow shows that */
    int omitted;   /* arrows of its own that are not drawn */
    unsigned marks;
};

struct drawing_edge {
    int from, to;
    char *label; /* or NULL */
    double price;
    bool is_dashed;
    unsigned marks;
};

struct drawing {
    LIST(struct drawing_node) nodes;
    LIST(struct drawing_edge) edges;
    bool is_circuit, is_network, picks_start;
    bool is_reachability; /* the players take turns, and only a goal position wins */
    bool is_solved;       /* every node that is won has that mark */
    bool is_partial;      /* something is left out */
    bool has_prices;      /* on its arrows */
    bool has_changes;     /* some positions show only how they differ from the one before */
};

/* A drawing begins with what is marked, and spreads from there until it is full. */
struct drawing_options {
    int most_nodes;
    int fan;            /* the most arrows of a node that are drawn though unmarked; 0 for all */
    bool is_brief;      /* for a page: it leaves out what a reader can do without */
    bool adds_values;   /* to the facts of a game that does not list its variables among them */
    bool is_for_screen; /* and brief; but positions and joint moves keep their whole names */

    /* A brief drawing of a network has prices on its arrows, in place of their names. */
    const struct edge_game *network;
    const double *prices;
};

/* A game's is partial too if the watchdog cuts in. */
struct drawing drawing_of_game(const struct game *game, const struct marks *marks,
                               const struct drawing_options *options);
struct drawing drawing_of_circuit(const struct circuit *circuit, const struct marks *marks,
                                  const struct drawing_options *options);
void drawing_clear(struct drawing *drawing);

/* The arrows of each node: those that leave it, or those that lead to it. */
struct adjacency drawing_group_arrows(const struct drawing *drawing, bool by_target);

/* All the marks that occur on its nodes, or on its arrows. */
unsigned drawing_node_marks(const struct drawing *drawing);
unsigned drawing_edge_marks(const struct drawing *drawing);

/* For a page, texts are wrapped and cut short. */
enum drawing_layout { LAYOUT_PLAIN, LAYOUT_PAGE_DOWN, LAYOUT_PAGE_ACROSS };

/* The legend may be NULL. */
void drawing_write_dot(FILE *out, const struct drawing *drawing, enum drawing_layout layout,
                       const text_list *legend);

/* Writes the attributes, each after a comma, that show these marks on a node of this style. */
void drawing_write_node_marks(FILE *out, unsigned marks, const char *style);

/* Writes the DOT file of a network again, with the nodes marked, so that it is the same game. */
bool dot_write_marked(FILE *out, const char *text, const struct edge_game *network,
                      const struct marks *marks, struct error *error);

#endif
