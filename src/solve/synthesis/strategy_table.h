/* A winning strategy as a table: the positions that it can lead to, and its choice in each. This is
 * all that synthesis needs of a solver. */
#ifndef ENTENTE_SYNTHESIS_STRATEGY_TABLE_H
#define ENTENTE_SYNTHESIS_STRATEGY_TABLE_H

#include "entente/solve/logic.h"
#include "entente/solve/synthesis.h"
#include "labels.h"

enum { STRATEGY_MOST_POSITIONS = 500000 };

enum certainty { SURELY_NOT, SURELY, UNSURE };

struct strategy_table;

/* The first two do a little of the work, and say whether it is done. */
struct strategy_table_ops {
    const char *method; /* how it is solved, as the end of a sentence */
    bool (*solve)(struct strategy_table *table);

    /* Only if the coalition wins. Adds the rows to a writer, unless it meets an obstacle. */
    bool (*list)(struct strategy_table *table, struct machine_writer *writer);

    /* Adds what only this solver knows. */
    void (*report)(const struct strategy_table *table, json_t *result);
    void (*free)(struct strategy_table *table);
};

/* The first member of each solver's own struct. */
struct strategy_table {
    const struct strategy_table_ops *ops;
    struct naming naming;
    struct run *run; /* which is told how the solving goes; its owner sets it */
    int listed;      /* positions, so far */

    /* Once it is solved. */
    bool wins;
    const char *failure; /* why there is no verdict, or NULL */
    bool is_needless;    /* it wins, and nothing holds it back: a parity table is to be made */

    /* Once it is listed. */
    const char *obstacle;      /* why there is no table, or NULL */
    int position_count;        /* with the goal's state */
    enum certainty memoryless; /* whether a strategy without memory wins; if surely, this is one */
    const char *why_unsure;

    /* The first moves that keep the win from every start, as an object's keys; or else NULL or
     * null.
     */
    json_t *opening;
};

/* The cheapest strategy in a turn-based game, from the ranks of an attractor; or NULL. */
struct strategy_table *attractor_table_new(struct arena *arena, const struct set *coalition,
                                           const struct synthesis_options *options,
                                           struct error *error);

/* A strategy for any goal on a model, from the fixpoints of a parity game. It keeps the space
 * cache, and the goal must outlive it. */
struct strategy_table *parity_table_new(struct space_cache *spaces, struct sentence *goal,
                                        const struct set *coalition, struct logic_options options);

/* The same for strategies that keep to what their agents observe and remember. */
struct strategy_table *uniform_table_new(struct space_cache *spaces, struct sentence *goal,
                                         const struct set *coalition,
                                         const struct logic_options *options);

#endif
