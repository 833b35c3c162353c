/* The run of `simulate` on a board. */
#include "entente/base/file.h"
#include "snapshot.h"

/* All that changes, so that a trajectory can be had by repeating it. */
struct episode_state {
    struct snapshot snapshot;
    struct random random;
};

struct episode {
    struct run run;
    struct board *board;
    struct episode_options options;
    struct programs programs;
    struct episode_state state;
    bool has_begun;
    struct planner *planner; /* for the optimum, or NULL */
};

static struct episode_state state_at_start(const struct episode *self)
{
    return (struct episode_state){snapshot_at_start(&self->board->start), {self->options.seed}};
}

static bool is_over(const struct episode *self, const struct episode_state *state)
{
    return state->snapshot.step == self->options.limit ||
           board_tiles_left(self->board, &state->snapshot.placement) == 0;
}

static void advance(const struct episode *self, struct episode_state *state)
{
    struct snapshot *snapshot = &state->snapshot;
    if (self->programs.count > 0) {
        snapshot_run_programs(snapshot, self->board, &self->programs);
        return;
    }
    snapshot->step++;
    for (int agent = 0; agent < self->board->agent_count; agent++) {
        snapshot->ways[agent] =
            (uint8_t)react(&snapshot->reflexes[agent], self->board, &snapshot->placement, agent,
                           self->options.approach, &state->random);
        board_move(self->board, &snapshot->placement, agent, snapshot->ways[agent]);
    }
}

static bool step(struct run *run)
{
    struct episode *self = (struct episode *)run;
    /* Only a run that compares itself with the optimum goes on past its last step. */
    if (self->has_begun && is_over(self, &self->state))
        return planner_step(self->planner);
    if (self->has_begun)
        advance(self, &self->state);
    self->has_begun = true;
    snapshot_emit(run, &self->state.snapshot);
    return is_over(self, &self->state) && !self->planner;
}

static void report(const struct run *run, json_t *result)
{
    const struct episode *self = (const struct episode *)run;
    const struct snapshot *snapshot = &self->state.snapshot;
    const int left = board_tiles_left(self->board, &snapshot->placement);
    result_put_text(result, "strategy",
                    self->programs.count ? "program" : approach_name(self->options.approach));
    result_put_flag(result, "solved", left == 0);
    result_put_number(result, "steps", snapshot->step);
    result_put_number(result, "tiles_left", left);
    result_put_number(
        result, "fitness",
        board_fitness(self->board, &snapshot->placement, snapshot->step, self->options.limit));
    if (self->planner && run->finished)
        snapshot_report_optimum(self->planner, self->board, snapshot, self->options.limit, result);
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    snapshot_describe((const struct snapshot *)event->payload, ((const struct episode *)run)->board,
                      fields);
}

static void set_scene(const struct run *run, json_t *scene)
{
    const struct board *board = ((const struct episode *)run)->board;
    snapshot_set_scene(board, &board->start, scene);
}

static bool write_trajectory(const struct run *run, FILE *out, const char *path,
                             struct error *error)
{
    const struct episode *self = (const struct episode *)run;
    const struct board *board = self->board;
    const bool is_picture = file_has_extension(path, "svg");
    if (!is_picture && !file_has_extension(path, "csv"))
        return error_set(error, "a trajectory can be written as .csv or .svg");
    json_t *event = run_event(run, run->position);
    const long last = run_at_end(run) ? self->options.limit : result_get_index(event, "step");
    struct episode_state state = state_at_start(self);
    json_decref(event);
    if (!is_picture)
        fputs("step,agent,x,y,alive\n", out);
    for (;; advance(self, &state)) {
        const uint16_t *cells = state.snapshot.placement.agents;
        for (int agent = 0; !is_picture && agent < board->agent_count; agent++)
            fprintf(out, "%d,%s,%d,%d,1\n", state.snapshot.step, names_at(&board->agents, agent),
                    cell_column(cells[agent]), cell_row(cells[agent]));
        if (state.snapshot.step >= last || is_over(self, &state))
            break;
    }
    if (is_picture)
        board_write_svg(out, board, &state.snapshot.placement);
    return true;
}

static void free_episode(struct run *run)
{
    struct episode *self = (struct episode *)run;
    planner_free(self->planner);
    board_release(self->board);
    free(self);
}

struct run *episode_start(struct board *board, const struct episode_options *options)
{
    static const char *const kinds[] = {"tick", NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .step = step,
                                         .report = report,
                                         .describe = describe,
                                         .free = free_episode,
                                         .set_scene = set_scene,
                                         .write_trajectory = write_trajectory};
    struct episode *self = memory_new(1, sizeof(*self));
    self->run.type = &type;
    self->board = board_keep(board);
    self->options = *options;
    self->options.programs = NULL;
    if (options->programs)
        self->programs = *options->programs;
    self->state = state_at_start(self);
    self->planner = options->compares ? planner_new(board, &board->start, 0, NO_DEADLINE) : NULL;
    return &self->run;
}
