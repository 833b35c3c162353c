/* A Tileworld played by hand, one agent's move at a time. */
#include "../render/render.h"
#include "../session/archive.h"
#include "../session/play_object.h"
#include "../session/worlds.h"
#include "commands.h"

struct outing {
    struct object object;
    struct world_object *subject; /* a snapshot */
    unsigned team;
    int_list ways;
};

/* Where the moves have led. */
struct standing {
    struct placement placement;
    int step, mover; /* the step counts from 1 once a move is made */
    bool is_over;
};

static int next_member(const struct outing *self, int agent)
{
    do
        agent = (agent + 1) % self->subject->board->agent_count;
    while (!(self->team >> agent & 1));
    return agent;
}

/* `moves` may be NULL. */
static struct standing standing_of(const struct outing *self, json_t *moves)
{
    const struct board *board = self->subject->board;
    const int first = __builtin_ctz(self->team);
    struct standing now = {
        .placement = board_start_with(board, self->team), .step = 0, .mover = first};
    for (int i = 0; i < self->ways.count; i++, now.mover = next_member(self, now.mover)) {
        now.step += now.mover == first;
        board_move(board, &now.placement, now.mover, self->ways.items[i]);
        if (moves)
            json_array_append_new(moves, json_pack("{sissss}", "step", now.step, "agent",
                                                   names_at(&board->agents, now.mover), "move",
                                                   way_name(self->ways.items[i])));
    }
    now.is_over = board_tiles_left(board, &now.placement) == 0;
    return now;
}

static const struct outing *outing_of(const struct object *object)
{
    return (const struct outing *)object;
}

static void put_standing(const struct outing *self, json_t *fields)
{
    json_t *moves = json_array();
    const struct standing now = standing_of(self, moves);
    result_put_text(fields, "state", now.is_over ? "won" : "going");
    result_put_number(fields, "step", now.step);
    result_put_text(fields, "mover",
                    now.is_over ? NULL : names_at(&self->subject->board->agents, now.mover));
    result_put(fields, "moves", moves);
    board_sketch(self->subject->board, &now.placement, fields);
}

static json_t *scene(const struct object *object, const struct run **run)
{
    json_t *facts = json_pack("{ss}", "shows", "board");
    *run = NULL;
    put_standing(outing_of(object), facts);
    return facts;
}

static void describe(const struct object *object, json_t *result)
{
    const struct outing *self = outing_of(object);
    put_play_summary(result, &self->subject->object, self->ways.count, "move");
}

static void add_notes(const struct object *object, json_t *notes)
{
    json_array_append_new(notes, json_sprintf("of %s", outing_of(object)->subject->object.name));
}

static void show(FILE *out, const struct object *object)
{
    json_t *moves = json_array();
    standing_of(outing_of(object), moves);
    render_moves(out, moves, 0);
    json_decref(moves);
}

static bool export(FILE *out, const struct object *object, const char *path, struct error *error)
{
    json_t *moves = json_array();
    standing_of(outing_of(object), moves);
    const bool written = export_value(out, moves, path, error);
    json_decref(moves);
    return written;
}

static json_t *save(const struct object *object, struct archive *archive)
{
    const struct outing *self = outing_of(object);
    return json_pack("{sosiso}", "subject", archive_save_object(archive, &self->subject->object),
                     "team", (int)self->team, "ways",
                     result_integers(self->ways.items, self->ways.count));
}

static void free_object(struct object *object)
{
    struct outing *self = (struct outing *)object;
    object_free(&self->subject->object);
    free(self->ways.items);
    free(self);
}

static struct outing *outing_new(struct object *subject, unsigned team)
{
    return memory_copy(&(struct outing){.object = {.kind = &outing_kind},
                                        .subject = (struct world_object *)subject,
                                        .team = team},
                       1, sizeof(struct outing));
}

static struct object *restore(const json_t *saved, struct archive *archive, struct error *error)
{
    struct object *subject =
        archive_restore_object(archive, json_object_get(saved, "subject"), error);
    const struct board *board =
        subject && subject->kind == &world_kind ? ((struct world_object *)subject)->board : NULL;
    const json_t *ways = json_object_get(saved, "ways");
    const long team = result_get_index(saved, "team");
    bool valid = board && team > 0 && team < 1 << board->agent_count;
    for (size_t i = 0; i < json_array_size(ways); i++)
        valid &= result_index(json_array_get(ways, i)) >= 0 &&
                 result_index(json_array_get(ways, i)) <= WAY_STAY;
    if (!valid) {
        object_free(subject);
        return NULL;
    }
    struct outing *self = outing_new(subject, (unsigned)team);
    for (size_t i = 0; i < json_array_size(ways); i++)
        LIST_PUSH(self->ways, (int)result_index(json_array_get(ways, i)));
    return &self->object;
}

const struct kind outing_kind = {.name = "outing",
                                 .group = "Plays",
                                 .role = ROLE_PLAY,
                                 .save = save,
                                 .restore = restore,
                                 .describe = describe,
                                 .add_notes = add_notes,
                                 .show = show,
                                 .export = export,
                                 .free = free_object,
                                 .scene = scene};

static bool report(struct call *call, struct outing *self)
{
    session_select(call->session, &self->object);
    result_put_text(call->result, "name", self->object.name);
    put_standing(self, call->result);
    return true;
}

bool outing_begin(struct call *call)
{
    const struct world_object *world = session_tileworld_if_any(call->session);
    unsigned team = 0;
    if (!session_may_name(call->session, call->name, &outing_kind, call->error) ||
        !call_team(call, world->board, &team))
        return false;
    if (result_has(call->options, "machine"))
        return error_set(call->error,
                         "a Tileworld has no machines; `simulate program=NAME` runs programs");
    if (team == 0 || result_has(call->options, "control"))
        return error_set(call->error,
                         "in a Tileworld you move the whole coalition, which needs a member");
    struct outing *self = outing_new(world_kind.snapshot(&world->object), team);
    session_add_or_replace(call->session, &self->object, call->name, "play");
    return report(call, self);
}

static int best_way(const struct call *call, const struct board *board, const struct standing *now)
{
    struct planner *planner = planner_new(board, &now->placement, now->mover, NO_DEADLINE);
    while (!watchdog_poll() && !planner_step(planner))
        continue;
    const int way = !watchdog_poll() && planner_ways(planner)->count > 0
                        ? planner_ways(planner)->items[now->mover]
                        : -1;
    planner_free(planner);
    if (way < 0)
        error_set(call->error, "%s; name a move, or `undo`",
                  watchdog_poll() ? watchdog_reason() : "the board can no longer be cleared");
    return way;
}

static int named_way(const struct call *call, const char *mover)
{
    struct names names = {0};
    int_list choices = {0};
    for (int way = 0; way_name(way); way++)
        LIST_PUSH(choices, names_intern(&names, way_name(way)));
    const int way = call_move(call, &names, &choices, mover);
    names_free(&names);
    free(choices.items);
    return way;
}

bool outing_move(struct call *call)
{
    struct outing *self = (struct outing *)call->session->work.current[ROLE_PLAY];
    const struct board *board = self->subject->board;
    struct standing now = standing_of(self, NULL);
    if (now.is_over)
        return error_set(call->error, "the play is over; `undo` takes a move back");
    const int way = call_argument(call, 0) ? named_way(call, names_at(&board->agents, now.mover))
                                           : best_way(call, board, &now);
    if (way < 0)
        return false;
    if (way != WAY_STAY && board_move(board, &now.placement, now.mover, way) == EFFECT_NONE)
        return error_set(call->error, "that way is blocked; `move stay` passes") ||
               call_blame(call, 0);
    LIST_PUSH(self->ways, way);
    return report(call, self);
}

bool outing_undo(struct call *call)
{
    struct outing *self = (struct outing *)call->session->work.current[ROLE_PLAY];
    long count = 0;
    if (!call_count(call, 0, 1, &count))
        return false;
    if (self->ways.count == 0)
        return error_set(call->error, "you have made no move yet");
    self->ways.count = count < self->ways.count ? self->ways.count - (int)count : 0;
    return report(call, self);
}

void render_outing(FILE *out, const json_t *result)
{
    const json_t *rows = json_object_get(result, "board");
    const long step = (long)result_get_number(result, "step");
    for (size_t row = 0; row < json_array_size(rows); row++)
        fprintf(out, "  %s\n", json_string_value(json_array_get(rows, row)));
    if (result_has(result, "mover"))
        render_field(out, "", result, "mover", " to move: up, right, down, left or stay.\n");
    else
        fprintf(out, "The board is clear after %ld step%s.\n", step, text_plural(step));
}
