/* What can be asked of a Tileworld. Each run takes a reference to the board. */
#ifndef ENTENTE_SIM_TILES_H
#define ENTENTE_SIM_TILES_H

#include "entente/base/run.h"
#include "entente/sim/program.h"

struct planner;

enum approach { APPROACH_NEAREST, APPROACH_CLOCKWISE };
enum breeding {
    BREEDING_HOMOGENEOUS,
    BREEDING_HETEROGENEOUS,
    BREEDING_COEVOLUTION,
    BREEDING_ISOLATED
};

/* The names of those, each followed by NULL. */
const char *approach_name(int index);
const char *breeding_name(int index);

struct episode_options {
    const struct programs *programs; /* NULL for reactive agents */
    enum approach approach;
    int limit;
    bool compares; /* with the optimum */
    uint64_t seed;
};

struct run *episode_start(struct board *board, const struct episode_options *options);

struct evolution_options {
    enum breeding breeding;
    int population, generations, limit, size, tournament;
    double crossover, mutation;
    bool compares;
    uint64_t seed;
};

/* Its product is the text of the best programs. */
struct run *evolution_start(struct board *board, const struct evolution_options *options);

/* `team` has a bit for each agent. */
struct run *planning_start(struct board *board, unsigned team);

/* The fewest steps from a placement, in which `mover` is the first that has yet to move. */
struct planner *planner_new(const struct board *board, const struct placement *start, int mover,
                            int deadline);
void planner_free(struct planner *self);

/* Does a little work, and says whether the answer is known. With a deadline, any plan within it is
 * one. */
bool planner_step(struct planner *self);

enum { NO_DEADLINE = 1000000 };

struct plan_bounds {
    int lower, upper; /* in steps; past the deadline for none */
    long positions;   /* that have been seen */
};

struct plan_bounds planner_bounds(const struct planner *self);

/* The best plan so far: a way for each agent of the board in turn, from the first of the first
 * step. */
const int_list *planner_ways(const struct planner *self);

#endif
