/* A step on a board as an event and as a result, and the comparison of a run with the optimum. */
#include "snapshot.h"

#include <string.h>

struct snapshot snapshot_at_start(const struct placement *start)
{
    struct snapshot snapshot = {.step = 0, .placement = *start};
    memset(snapshot.ways, WAY_STAY, sizeof(snapshot.ways));
    return snapshot;
}

void snapshot_follow(struct snapshot *snapshot, const struct board *board, const int *ways)
{
    snapshot->step++;
    for (int agent = 0; agent < board->agent_count; agent++) {
        snapshot->ways[agent] = (uint8_t)ways[agent];
        board_move(board, &snapshot->placement, agent, ways[agent]);
    }
}

void snapshot_run_programs(struct snapshot *snapshot, const struct board *board,
                           const struct programs *programs)
{
    snapshot->step++;
    for (int agent = 0; agent < board->agent_count; agent++) {
        const struct program *program = &programs->each[agent % programs->count];
        snapshot->ways[agent] = WAY_STAY;
        if (board_tiles_left(board, &snapshot->placement) > 0)
            snapshot->ways[agent] =
                (uint8_t)program_decide(program, board, &snapshot->placement, agent);
        board_move(board, &snapshot->placement, agent, snapshot->ways[agent]);
    }
}

void snapshot_emit(struct run *run, const struct snapshot *snapshot)
{
    struct snapshot *payload = run_emit(run, "tick", sizeof(*snapshot));
    if (payload)
        *payload = *snapshot;
}

static json_t *place_of(int cell)
{
    return cell ? json_pack("[ii]", cell_row(cell), cell_column(cell)) : json_null();
}

void snapshot_describe(const struct snapshot *snapshot, const struct board *board, json_t *fields)
{
    static const char *const modes[] = {NULL, "exploring", "pushing", "positioning"};
    const int left = board_tiles_left(board, &snapshot->placement);
    json_t *team = json_array();
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "step %d:", snapshot->step);
    for (int agent = 0; agent < board->agent_count; agent++) {
        const struct reflexes *reflexes = &snapshot->reflexes[agent];
        if (snapshot->placement.agents[agent] == NOWHERE)
            continue;
        json_array_append_new(
            team, json_pack("{sssoss?ss?so}", "agent", names_at(&board->agents, agent), "at",
                            place_of(snapshot->placement.agents[agent]), "move",
                            snapshot->step ? way_name(snapshot->ways[agent]) : NULL, "mode",
                            modes[reflexes->mode], "target", place_of(reflexes->target)));
        if (snapshot->step)
            fprintf(out, " %s %s,", names_at(&board->agents, agent),
                    way_name(snapshot->ways[agent]));
    }
    fprintf(out, " %d tile%s left", left, text_plural(left));
    char *text = text_end(&builder);
    result_put_number(fields, "step", snapshot->step);
    result_put(fields, "team", team);
    board_sketch(board, &snapshot->placement, fields);
    result_put_text(fields, "text", text);
    free(text);
}

json_t *snapshot_moves(const struct snapshot *snapshot, const struct board *board)
{
    json_t *moves = json_array();
    for (int agent = 0; agent < board->agent_count; agent++)
        if (snapshot->placement.agents[agent] != NOWHERE)
            json_array_append_new(moves, json_string(way_name(snapshot->ways[agent])));
    return moves;
}

void snapshot_set_scene(const struct board *board, const struct placement *start, json_t *scene)
{
    result_put_text(scene, "shows", "board");
    board_sketch(board, start, scene);
}

/* Performance is the share of the best fitness, which is known only if the optimum is within the
 * limit. */
void snapshot_report_optimum(const struct planner *planner, const struct board *board,
                             const struct snapshot *snapshot, int limit, json_t *result)
{
    const int optimum = planner_bounds(planner).upper;
    const bool is_solved = board_tiles_left(board, &snapshot->placement) == 0;
    const double best = board_fitness(board, &(struct placement){0}, optimum, limit);
    result_put(result, "optimum", optimum > NO_DEADLINE ? json_null() : json_integer(optimum));
    result_put(result, "excess", is_solved ? json_integer(snapshot->step - optimum) : json_null());
    result_put(result, "performance",
               optimum > limit
                   ? json_null()
                   : result_number(
                         board_fitness(board, &snapshot->placement, snapshot->step, limit) / best));
}
