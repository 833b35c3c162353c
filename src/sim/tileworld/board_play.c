/* The rules of a play of a Tileworld. The team's members move in the order of their digits, and the
 * advice is the first move of a shortest plan from where they stand. */
#include "entente/sim/board_play.h"

#include "entente/base/watchdog.h"
#include "entente/sim/tiles.h"

struct board_play {
    struct play play;
    const struct board *board;
    unsigned team; /* as bits */
    struct placement placement;
};

static const struct board_play *board_play_of(const struct play *play)
{
    return (const struct board_play *)play;
}

/* The member who makes the move with this number from 0. */
static int mover_of(const struct board_play *self, int move)
{
    unsigned members = self->team;
    for (int earlier = move % __builtin_popcount(self->team); earlier > 0; earlier--)
        members &= members - 1;
    return __builtin_ctz(members);
}

/* The steps that so many moves have begun. */
static int steps_of(const struct board_play *self, int moves)
{
    const int size = __builtin_popcount(self->team);
    return (moves + size - 1) / size;
}

static void list_choices(struct board_play *self)
{
    const bool is_clear = board_tiles_left(self->board, &self->placement) == 0;
    self->play.decider = is_clear ? PLAY_OVER : mover_of(self, self->play.length);
    play_number_choices(&self->play, is_clear ? 0 : WAY_STAY + 1);
}

static void restart(struct play *play)
{
    struct board_play *self = (struct board_play *)play;
    self->placement = board_start_with(self->board, self->team);
    play->length = 0;
    list_choices(self);
}

static void decide(struct play *play, int choice)
{
    struct board_play *self = (struct board_play *)play;
    board_move(self->board, &self->placement, play->decider, choice);
    play->length++;
    list_choices(self);
}

static char *name(const struct play *play, int choice)
{
    (void)play;
    return text_copy(way_name(choice));
}

static const char *objection(const struct play *play, int choice)
{
    const struct board_play *self = board_play_of(play);
    struct placement trial = self->placement;
    if (choice != WAY_STAY && board_move(self->board, &trial, play->decider, choice) == EFFECT_NONE)
        return "that way is blocked; `move stay` passes";
    return NULL;
}

static int advise(const struct play *play)
{
    const struct board_play *self = board_play_of(play);
    struct planner *planner =
        planner_new(self->board, &self->placement, play->decider, NO_DEADLINE);
    while (!watchdog_poll() && !planner_step(planner))
        continue;
    const bool has_plan = !watchdog_poll() && planner_ways(planner)->count > 0;
    const int choice = has_plan ? planner_ways(planner)->items[play->decider] : -1;
    planner_free(planner);
    return choice;
}

static void report(const struct play *play, json_t *result)
{
    const struct board_play *self = board_play_of(play);
    const bool is_over = play->decider == PLAY_OVER;
    json_t *moves = json_array();
    for (int i = 0; i < play->length; i++)
        json_array_append_new(moves, json_pack("{sissss}", "step", steps_of(self, i + 1), "agent",
                                               names_at(play->agents, mover_of(self, i)), "move",
                                               way_name(play->decisions.items[i].choice)));
    result_put_text(result, "state", is_over ? "won" : "going");
    result_put_number(result, "step", steps_of(self, play->length));
    result_put_text(result, "mover", is_over ? NULL : names_at(play->agents, play->decider));
    result_put(result, "moves", moves);
    result_put(result, "choices", play_describe_choices(play));
    board_sketch(self->board, &self->placement, result);
}

static void free_play(struct play *play)
{
    free(play);
}

struct play *board_play_new(const struct board *board, const struct set *team, struct error *error)
{
    static const struct play_ops ops = {.view = "board",
                                        .restart = restart,
                                        .decide = decide,
                                        .name = name,
                                        .objection = objection,
                                        .advise = advise,
                                        .no_advice = "the board can no longer be cleared",
                                        .report = report,
                                        .free = free_play};
    if (set_is_empty(team)) {
        error_set(error, "in a Tileworld you move the whole coalition, which needs a member");
        return NULL;
    }
    struct board_play *self = memory_new(1, sizeof(*self));
    *self = (struct board_play){.play = {.ops = &ops, .agents = &board->agents}, .board = board};
    SET_EACH(agent, team)
        self->team |= 1U << agent;
    return &self->play;
}
