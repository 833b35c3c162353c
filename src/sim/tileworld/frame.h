/* What the runs on a board share: a step as an event, moves as a result, and the optimum. */
#ifndef ENTENTE_TILEWORLD_FRAME_H
#define ENTENTE_TILEWORLD_FRAME_H

#include "reactive.h"

/* The board after a step. */
struct frame {
    int step;
    struct placement placement;
    uint8_t ways[BOARD_MAX_AGENTS];
    struct reflexes reflexes[BOARD_MAX_AGENTS];
};

struct frame frame_at_start(const struct placement *start);

/* Takes a step of the given ways, which has one for each agent of the board. */
void frame_follow(struct frame *frame, const struct board *board, const int *ways);

/* Takes a step of the programs. Once the board is clear, the agents that are left stay. */
void frame_obey(struct frame *frame, const struct board *board, const struct programs *programs);

/* As a `tick`. */
void frame_emit(struct run *run, const struct frame *frame);
void frame_describe(const struct frame *frame, const struct board *board, json_t *fields);

/* A new list of the ways of the agents that are on the board. */
json_t *frame_moves(const struct frame *frame, const struct board *board);

void frame_set_scene(const struct board *board, const struct placement *start, json_t *scene);

/* Adds `optimum`, `excess` and `performance`, from a planner that has finished. `frame` is the end
 * of a run. */
void report_optimum(const struct planner *planner, const struct board *board,
                    const struct frame *frame, int limit, json_t *result);

#endif
