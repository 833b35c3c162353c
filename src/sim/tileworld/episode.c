/* The run of `simulate` on a board. */
#include "entente/base/file.h"
#include "frame.h"

/* All that changes, so that a trajectory can be had by repeating it. */
struct course {
    struct frame frame;
    struct random random;
};

struct episode {
    struct run run;
    struct board *board;
    struct episode_options options;
    struct programs programs;
    struct course course;
    bool has_begun;
    struct planner *planner; /* for the optimum, or NULL */
};

static struct course course_at_start(const struct episode *self)
{
    return (struct course){frame_at_start(&self->board->start), {self->options.seed}};
}

static bool is_over(const struct episode *self, const struct course *course)
{
    return course->frame.step == self->options.limit ||
           board_tiles_left(self->board, &course->frame.placement) == 0;
}

static void advance(const struct episode *self, struct course *course)
{
    struct frame *frame = &course->frame;
    if (self->programs.count > 0) {
        frame_obey(frame, self->board, &self->programs);
        return;
    }
    frame->step++;
    for (int agent = 0; agent < self->board->agent_count; agent++) {
        frame->ways[agent] = (uint8_t)react(&frame->reflexes[agent], self->board, &frame->placement,
                                            agent, self->options.approach, &course->random);
        board_move(self->board, &frame->placement, agent, frame->ways[agent]);
    }
}

static bool step(struct run *run)
{
    struct episode *self = (struct episode *)run;
    if (self->has_begun && is_over(self, &self->course))
        return planner_step(self->planner);
    if (self->has_begun)
        advance(self, &self->course);
    self->has_begun = true;
    frame_emit(run, &self->course.frame);
    return is_over(self, &self->course) && !self->planner;
}

static void report(const struct run *run, json_t *result)
{
    const struct episode *self = (const struct episode *)run;
    const struct frame *frame = &self->course.frame;
    const int left = board_tiles_left(self->board, &frame->placement);
    result_put_text(result, "strategy",
                    self->programs.count ? "program" : approach_name(self->options.approach));
    result_put_flag(result, "solved", left == 0);
    result_put_number(result, "steps", frame->step);
    result_put_number(result, "tiles_left", left);
    result_put_number(
        result, "fitness",
        board_fitness(self->board, &frame->placement, frame->step, self->options.limit));
    if (self->planner && run->finished)
        report_optimum(self->planner, self->board, frame, self->options.limit, result);
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    frame_describe((const struct frame *)event->payload, ((const struct episode *)run)->board,
                   fields);
}

static void set_scene(const struct run *run, json_t *scene)
{
    const struct board *board = ((const struct episode *)run)->board;
    frame_set_scene(board, &board->start, scene);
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
    struct course course = course_at_start(self);
    json_decref(event);
    fputs(is_picture ? "" : "step,agent,x,y,alive\n", out);
    for (;; advance(self, &course)) {
        const uint16_t *cells = course.frame.placement.agents;
        for (int agent = 0; !is_picture && agent < board->agent_count; agent++)
            fprintf(out, "%d,%s,%d,%d,1\n", course.frame.step, names_at(&board->agents, agent),
                    cell_column(cells[agent]), cell_row(cells[agent]));
        if (course.frame.step >= last || is_over(self, &course))
            break;
    }
    if (is_picture)
        board_write_svg(out, board, &course.frame.placement);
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
    self->course = course_at_start(self);
    self->planner = options->compares ? planner_new(board, &board->start, 0, NO_DEADLINE) : NULL;
    return &self->run;
}
