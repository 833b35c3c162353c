/* The game solved for one coalition: from each position, whether it wins, and the most that the
 * play can cost under its cheapest strategy. This is Algorithm 1 of the thesis, with the positions
 * settled in order of cost. For turn-based games only. */
#ifndef ENTENTE_SOLVE_SOLUTION_H
#define ENTENTE_SOLVE_SOLUTION_H

#include "entente/base/run.h"
#include "entente/solve/fixpoint.h"

/* Costs beyond this are refused, which keeps sums from overflowing. */
#define MOST_COST (INT64_C(1) << 58)

/* From a won position, the coalition can always lower the cost, or else the distance. With a
 * lasting goal, the distance is to a position where it can stay; and from a lost position the
 * opponents win by keeping the distance as low as they can. */
struct rank {
    bool won;
    int64_t cost;
    int distance; /* at least the number of moves left; exactly that if moves are free */
};

/* The positions that are won up to a level, which is a cost if moves have prices and else a
 * distance. */
struct solution_layer {
    int64_t level;
    int positions; /* negative if not counted */
};

struct solution;

struct solution_ops {
    /* Settles some more positions. Returns false if there are none left. */
    bool (*advance)(struct solution *solution);
    struct rank (*rank)(const struct solution *solution, const uint64_t *state);
    void (*free)(struct solution *solution);
};

/* A zeroed solution is unused. */
struct solution {
    struct arena *arena;
    struct set *coalition;
    const int64_t *prices; /* of each action, or NULL if all are free; not owned */
    enum engine engine;

    /* The moves of the arena's graph that nobody may take, or NULL; not owned. It is only for the
     * explicit engine and a goal of reaching, and is set before the first step. */
    const struct set *closed;

    const struct solution_ops *ops;
    void *state;
    struct fixpoint *lasting; /* the won positions, worked out first if the goal is lasting */
    int64_t reached;          /* every position that costs less is settled */
    bool has_engine, complete;
    long work;
    LIST(struct solution_layer) layers; /* that are finished; of many, only some */
    struct solution_race *racing;       /* while two engines are at it */
};

void solution_begin(struct solution *solution, struct arena *arena, const struct set *coalition,
                    const int64_t *prices, enum engine engine);

/* The same without a race, for one who runs that itself. */
void solution_begin_alone(struct solution *solution, struct arena *arena,
                          const struct set *coalition, const int64_t *prices, enum engine engine);
void solution_end(struct solution *solution);

/* Does a little work, and returns whether every position is settled. */
bool solution_step(struct solution *solution);

/* A position that is not yet settled counts as lost. States are those of the arena's own game. */
struct rank solution_rank(const struct solution *solution, const uint64_t *state);
struct rank solution_rank_of_start(const struct solution *solution, int index);

/* The start that counts, and its rank: the best if the coalition picks, and else the worst. */
int solution_start(const struct solution *solution);
struct rank solution_start_rank(const struct solution *solution);

/* The rank of a move: that of its successor, with its own price. */
struct rank solution_move_rank(const struct solution *solution, const struct moves *moves,
                               int index);

/* Whether the coalition prefers one rank to another. */
bool rank_better(struct rank a, struct rank b);

/* Tells a run of the layers from the level `*next` on, and moves that past them. A cost has `scale`
 * units. */
void solution_tell_layers(const struct solution *solution, double scale, struct run *run,
                          int64_t *next);

/* The engines set `ops` and `state`, and note each layer that they finish. */
void solution_note_layer(struct solution *solution, struct solution_layer layer);
void solution_use_graph(struct solution *solution);
void solution_use_diagrams(struct solution *solution);

#endif
