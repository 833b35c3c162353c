/* The run of `plan`. The steps of the plan are its last events, so that `back` leads into them. */
#include "snapshot.h"

struct planning {
    struct run run;
    struct board *board;
    struct placement start;
    struct planner *planner; /* NULL once it has finished */
    struct plan_bounds bounds;
    int_list ways;
};

static json_t *steps_value(int steps)
{
    return steps > NO_DEADLINE ? json_null() : json_integer(steps);
}

static void put_bounds(json_t *fields, struct plan_bounds bounds)
{
    result_put(fields, "lower_bound", steps_value(bounds.lower));
    if (bounds.upper <= NO_DEADLINE)
        result_put_number(fields, "upper_bound", bounds.upper);
    result_put_number(fields, "positions", (double)bounds.positions);
}

static void tell(struct planning *self, const char *kind, json_t *text)
{
    json_t *fields = json_object();
    put_bounds(fields, self->bounds);
    result_put(fields, "text", text);
    run_tell(&self->run, kind, fields);
}

static bool step(struct run *run)
{
    struct planning *self = (struct planning *)run;
    const struct plan_bounds before = self->bounds;
    const bool is_done = planner_step(self->planner);
    self->bounds = planner_bounds(self->planner);
    if (self->bounds.upper < before.upper) {
        int_list ways = *planner_ways(self->planner);
        LIST_DETACH(ways);
        free(self->ways.items);
        self->ways = ways;
        tell(self, "improvement",
             json_sprintf("a plan of %d step%s", self->bounds.upper,
                          text_plural(self->bounds.upper)));
    }
    if (self->bounds.lower > before.lower)
        tell(self, "bound",
             self->bounds.lower > NO_DEADLINE
                 ? json_string("there is no plan")
                 : json_sprintf("no plan is shorter than %d, after %ld positions",
                                self->bounds.lower, self->bounds.positions));
    if (!is_done)
        return false;
    planner_free(self->planner);
    self->planner = NULL;
    struct snapshot snapshot = snapshot_at_start(&self->start);
    for (int turn = 0; turn < self->ways.count; turn += self->board->agent_count) {
        snapshot_follow(&snapshot, self->board, self->ways.items + turn);
        snapshot_emit(run, &snapshot);
    }
    return true;
}

static void report(const struct run *run, json_t *result)
{
    const struct planning *self = (const struct planning *)run;
    struct snapshot snapshot = snapshot_at_start(&self->start);
    json_t *coalition = json_array();
    json_t *moves = self->bounds.upper > NO_DEADLINE ? json_null() : json_array();
    for (int agent = 0; agent < self->board->agent_count; agent++)
        if (self->start.agents[agent] != NOWHERE)
            json_array_append_new(coalition, json_string(names_at(&self->board->agents, agent)));
    for (int turn = 0; turn < self->ways.count; turn += self->board->agent_count) {
        snapshot_follow(&snapshot, self->board, self->ways.items + turn);
        json_array_append_new(moves, snapshot_moves(&snapshot, self->board));
    }
    result_put(result, "coalition", coalition);
    result_put(result, "steps", steps_value(self->bounds.upper));
    result_put(result, "upper_bound", json_null());
    put_bounds(result, self->bounds);
    result_put(result, "moves", moves);
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    const struct planning *self = (const struct planning *)run;
    snapshot_describe((const struct snapshot *)event->payload, self->board, fields);
    put_bounds(fields, self->bounds);
}

static void set_scene(const struct run *run, json_t *scene)
{
    const struct planning *self = (const struct planning *)run;
    snapshot_set_scene(self->board, &self->start, scene);
    result_put_text(scene, "measure", "steps");
}

static void free_planning(struct run *run)
{
    struct planning *self = (struct planning *)run;
    planner_free(self->planner);
    board_release(self->board);
    free(self->ways.items);
    free(self);
}

struct run *planning_start(struct board *board, unsigned team)
{
    static const char *const kinds[] = {"bound", "improvement", "tick", NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .step = step,
                                         .report = report,
                                         .describe = describe,
                                         .free = free_planning,
                                         .set_scene = set_scene};
    struct planning *self = memory_new(1, sizeof(*self));
    *self = (struct planning){.run = {.type = &type},
                              .board = board_keep(board),
                              .start = board_start_with(board, team),
                              .bounds.upper = NO_DEADLINE + 1};
    self->planner = planner_new(board, &self->start, 0, NO_DEADLINE);
    return &self->run;
}
