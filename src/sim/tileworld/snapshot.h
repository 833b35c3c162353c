/* What the runs on a board share: a step as an event, moves as a result, and the optimum. */
#ifndef ENTENTE_TILEWORLD_SNAPSHOT_H
#define ENTENTE_TILEWORLD_SNAPSHOT_H

#include "reactive.h"

/* The board after a step. */
struct snapshot {
    int step;
    struct placement placement;
    uint8_t ways[BOARD_MAX_AGENTS];
    struct reflexes reflexes[BOARD_MAX_AGENTS];
};

struct snapshot snapshot_at_start(const struct placement *start);

/* Takes a step of the given ways, which has one for each agent of the board. */
void snapshot_follow(struct snapshot *snapshot, const struct board *board, const int *ways);

/* Takes a step of the programs. Once the board is clear, the agents that are left stay. */
void snapshot_run_programs(struct snapshot *snapshot, const struct board *board,
                           const struct programs *programs);

/* As a `tick`. */
void snapshot_emit(struct run *run, const struct snapshot *snapshot);
void snapshot_describe(const struct snapshot *snapshot, const struct board *board, json_t *fields);

/* A new list of the ways of the agents that are on the board. */
json_t *snapshot_moves(const struct snapshot *snapshot, const struct board *board);

void snapshot_set_scene(const struct board *board, const struct placement *start, json_t *scene);

/* Adds `optimum`, `excess` and `performance`, from a planner that has finished. `snapshot` is the
 * end of a run. */
void snapshot_report_optimum(const struct planner *planner, const struct board *board,
                             const struct snapshot *snapshot, int limit, json_t *result);

#endif
