/* A Moore machine as a table of numbers, which is the form for minimising and enumerating. The
 * first state is the start. A state may lack an edge for a symbol that never comes there. */
#ifndef ENTENTE_MACHINE_MOORE_H
#define ENTENTE_MACHINE_MOORE_H

#include "entente/base/map.h"
#include "entente/base/result.h"
#include "entente/machine/machine.h"

enum { MOORE_SILENT = -1 };

struct moore_edge {
    int symbol, next;
};

struct moore_state {
    int output;
    int first_edge, edge_count;
};

/* A zeroed table is empty. */
struct moore {
    LIST(struct moore_state) states;
    LIST(struct moore_edge) edges;
};

#define MOORE_EDGES(edge, moore, state)                                                            \
    for (int edge = (moore)->states.items[state].first_edge;                                       \
         (edge) <                                                                                  \
         (moore)->states.items[state].first_edge + (moore)->states.items[state].edge_count;        \
         (edge)++)

/* A state's edges follow it at once. */
void moore_add_state(struct moore *moore, int output);
void moore_add_edge(struct moore *moore, int symbol, int next);
void moore_free(struct moore *moore);

/* For edges that come in any order. A zeroed draft is empty. */
struct moore_draft {
    int_list outputs;                   /* by state */
    int_list sources, symbols, targets; /* by edge */
};

void moore_draft_edge(struct moore_draft *draft, int source, int symbol, int target);

/* Frees the draft. The table has each state's edges in the order of their symbols. */
struct moore moore_from_draft(struct moore_draft *draft);

/* The next state, or -1. The edges must be sorted. */
int moore_next(const struct moore *moore, int state, int symbol);
int moore_acting_states(const struct moore *moore);

/* Whether its states and edges can be drawn in the plane without a crossing. */
bool moore_is_planar(const struct moore *moore);

/* One round of partition refinement: splits the blocks, which start as zeros, and returns their
 * number. A missing edge differs from every edge. */
int moore_refine(const struct moore *moore, int *blocks);

/* The table with one state for each block. */
struct moore moore_quotient(const struct moore *moore, const int *blocks);

json_t *moore_save(const struct moore *moore);

/* Fails unless every number is within its bounds. The caller frees the table in any case. */
bool moore_restore(struct moore *moore, const json_t *saved, int output_count, int symbol_count);

/* What the numbers mean, as pieces of a .machine file. */
struct moore_labels {
    char *agents;
    text_list guards;  /* for each symbol; empty for one that always holds */
    text_list outputs; /* whole lines */
    bool exclusive;    /* no two guards hold at once, so their order is free */
};

void moore_labels_free(struct moore_labels *labels);

/* The text of a .machine file, which the caller frees. */
char *moore_text(const struct moore *moore, const struct moore_labels *labels);

/* The number of the text of a state's outputs. If there is `used`, a set of pairs of a state and an
 * action, other outputs are left out. */
int machine_intern_outputs(struct names *outputs, const struct machine *machine, int state,
                           const struct map *used);

/* The reachable part of a machine, in which guards that are written alike are one symbol. */
void moore_from_machine(struct moore *moore, struct moore_labels *labels,
                        const struct machine *machine);

#endif
