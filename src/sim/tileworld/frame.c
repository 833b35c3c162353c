#include "frame.h"

#include <string.h>

struct frame frame_at_start(const struct placement *start)
{
    struct frame frame = {.step = 0, .placement = *start};
    memset(frame.ways, WAY_STAY, sizeof(frame.ways));
    return frame;
}

void frame_follow(struct frame *frame, const struct board *board, const int *ways)
{
    frame->step++;
    for (int agent = 0; agent < board->agent_count; agent++) {
        frame->ways[agent] = (uint8_t)ways[agent];
        board_move(board, &frame->placement, agent, ways[agent]);
    }
}

void frame_obey(struct frame *frame, const struct board *board, const struct programs *programs)
{
    frame->step++;
    for (int agent = 0; agent < board->agent_count; agent++) {
        frame->ways[agent] = board_tiles_left(board, &frame->placement) == 0
                                 ? WAY_STAY
                                 : (uint8_t)program_decide(&programs->each[agent % programs->count],
                                                           board, &frame->placement, agent);
        board_move(board, &frame->placement, agent, frame->ways[agent]);
    }
}

void frame_emit(struct run *run, const struct frame *frame)
{
    struct frame *payload = run_emit(run, "tick", sizeof(*frame));
    if (payload)
        *payload = *frame;
}

static json_t *place_of(int cell)
{
    return cell ? json_pack("[ii]", cell_row(cell), cell_column(cell)) : json_null();
}

void frame_describe(const struct frame *frame, const struct board *board, json_t *fields)
{
    static const char *const modes[] = {NULL, "exploring", "pushing", "positioning"};
    const int left = board_tiles_left(board, &frame->placement);
    json_t *team = json_array();
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "step %d:", frame->step);
    for (int agent = 0; agent < board->agent_count; agent++) {
        const struct reflexes *reflexes = &frame->reflexes[agent];
        if (frame->placement.agents[agent] == NOWHERE)
            continue;
        json_array_append_new(
            team, json_pack("{sssoss?ss?so}", "agent", names_at(&board->agents, agent), "at",
                            place_of(frame->placement.agents[agent]), "move",
                            frame->step ? way_name(frame->ways[agent]) : NULL, "mode",
                            modes[reflexes->mode], "target", place_of(reflexes->target)));
        if (frame->step)
            fprintf(out, " %s %s,", names_at(&board->agents, agent), way_name(frame->ways[agent]));
    }
    fprintf(out, " %d tile%s left", left, text_plural(left));
    char *text = text_end(&builder);
    result_put_number(fields, "step", frame->step);
    result_put(fields, "team", team);
    board_sketch(board, &frame->placement, fields);
    result_put_text(fields, "text", text);
    free(text);
}

json_t *frame_moves(const struct frame *frame, const struct board *board)
{
    json_t *moves = json_array();
    for (int agent = 0; agent < board->agent_count; agent++)
        if (frame->placement.agents[agent] != NOWHERE)
            json_array_append_new(moves, json_string(way_name(frame->ways[agent])));
    return moves;
}

void frame_set_scene(const struct board *board, const struct placement *start, json_t *scene)
{
    result_put_text(scene, "shows", "board");
    board_sketch(board, start, scene);
}

/* Performance is the share of the best fitness, which is known only if the optimum is within the
 * limit. */
void report_optimum(const struct planner *planner, const struct board *board,
                    const struct frame *frame, int limit, json_t *result)
{
    const int optimum = planner_bounds(planner).upper;
    const bool is_solved = board_tiles_left(board, &frame->placement) == 0;
    const double best = board_fitness(board, &(struct placement){0}, optimum, limit);
    result_put(result, "optimum", optimum > NO_DEADLINE ? json_null() : json_integer(optimum));
    result_put(result, "excess", is_solved ? json_integer(frame->step - optimum) : json_null());
    result_put(
        result, "performance",
        optimum > limit
            ? json_null()
            : result_number(board_fitness(board, &frame->placement, frame->step, limit) / best));
}
