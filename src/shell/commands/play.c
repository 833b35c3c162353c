/* `play`, `move` and `undo`. Only the reading of who plays depends on the kind of subject. */
#include "entente/tree/play.h"

#include <strings.h>

#include "../render/information.h"
#include "../render/render.h"
#include "../session/chance_object.h"
#include "../session/commitments.h"
#include "../session/information.h"
#include "../session/play_object.h"
#include "../session/run_object.h"
#include "../session/setup.h"
#include "../session/trees.h"
#include "../session/worlds.h"
#include "commands.h"

enum { PICKS_START = 1, PICKS_OUTCOMES = 2 };

static const char *pick_name(int picks)
{
    static const char *const names[] = {[0] = "neither",
                                        [PICKS_START] = "start",
                                        [PICKS_OUTCOMES] = "outcomes",
                                        [PICKS_START | PICKS_OUTCOMES] = "both",
                                        NULL};
    return names[picks];
}

/* The play gets a copy, since the session's machine may be dropped. */
static bool read_machine(const struct call *call, struct play_object *self)
{
    if (!result_has(call->options, "machine"))
        return true;
    const struct machine_object *machine =
        call_machine(call, result_get_text(call->options, "machine"));
    if (machine)
        self->machine =
            (struct machine_object *)machine_object_read(machine->source, NULL, call->error);
    return self->machine != NULL;
}

/* In a model, a machine plays as a commitment of the play's own snapshot. */
static bool commit_to_machine(const struct call *call, struct play_object *self)
{
    struct commitment *commitment = commitment_new(NULL);
    commitment_add(commitment, result_get_text(call->options, "machine"),
                   self->machine->source->text);
    struct game_object *game = (struct game_object *)self->subject;
    return setup_commit(game, commitment, game_information(game, NULL).is_observed, call->error);
}

/* The one that is named, or else the cheapest. */
static struct set *read_coalition(struct call *call, const struct object *subject)
{
    struct problem *problem = object_problem(subject, call->options, call->error);
    struct set *coalition = problem ? call_coalition_or_cheapest(call, problem) : NULL;
    problem_free(problem);
    return coalition;
}

static struct set *agents_of_machine(const struct names *agents, const struct machine *machine)
{
    /* An agent that the game lacks is reported with the machine's other faults. */
    struct set *coalition = set_new(names_count(agents));
    for (int i = 0; i < names_count(&machine->agents); i++) {
        const int agent = names_find(agents, names_at(&machine->agents, i));
        if (agent >= 0)
            set_add(coalition, agent);
    }
    return coalition;
}

/* A PRISM model without a goal has no cheapest coalition, so everyone plays. */
static struct set *read_players_of_game(struct call *call, const struct play_object *self,
                                        const struct object *subject)
{
    const struct hiring hiring = object_hiring(subject);
    if (self->machine && !call_argument(call, 0))
        return agents_of_machine(hiring.agents, self->machine->machine);
    if (object_prism_game(subject) && !hiring.setup->goal && !call_argument(call, 0))
        return set_new_full(names_count(hiring.agents));
    return read_coalition(call, subject);
}

static bool begin_game(struct call *call, struct play_object *self, const struct object *subject)
{
    if (!read_machine(call, self))
        return false;
    if (subject->kind == &game_kind) {
        const struct game_object *game = (const struct game_object *)subject;
        game_set_reading((struct game_object *)self->subject, game_reading(game, call->options));
        self->is_concurrent =
            !object_has_chance_goal(subject) && arena_needs_logic(game->arena, NULL);
    }
    if (self->is_concurrent && self->machine && !commit_to_machine(call, self))
        return false;
    self->seed = call_seed(call, call->options);
    self->coalition = read_players_of_game(call, self, subject);
    if (!self->coalition)
        return false;
    const char *control = self->machine ? "opponents" : "members";
    if (result_has(call->options, "control"))
        control = result_get_text(call->options, "control");
    if (strcasecmp(control, "members") == 0)
        self->control = set_copy(self->coalition);
    else if (strcasecmp(control, "opponents") == 0)
        self->control = set_complement(self->coalition);
    else
        self->control = call_option_set(call, "control", object_hiring(subject).agents, "agent");
    return self->control && play_object_begin(self, call->error);
}

static bool read_players(const struct call *call, struct play_object *self, const char *list)
{
    const struct tree *tree = ((const struct tree_object *)self->subject)->tree;
    text_list words = arguments_split(list, &tree->agents);
    int player = 0;
    for (int i = 0; player >= 0 && i < words.count; i++) {
        if (text_equal(words.items[i], "chance")) {
            self->picks_outcomes = true;
            continue;
        }
        player = tree_find_player(tree, words.items[i], call->error);
        if (player >= 0)
            set_add(self->control, player);
    }
    text_list_clear(&words);
    return player >= 0;
}

/* The user moves whoever is listed, or else chance and all but the machine. */
static bool begin_tree(struct call *call, struct play_object *self, const struct tree *tree)
{
    const char *list = call_argument(call, 0);
    if (!list)
        list = json_string_value(json_object_get(call->options, "control"));
    const bool moves_all = !list || strcasecmp(list, "all") == 0;
    self->control = (moves_all ? set_new_full : set_new)(tree->players.count);
    self->picks_outcomes |= moves_all;
    self->seed = call_seed(call, call->options);
    if (!read_machine(call, self) || (!moves_all && !read_players(call, self, list)))
        return false;
    if (!play_object_begin(self, call->error))
        return false;
    const struct machine_player *machine = tree_play_machine(self->play);
    if (machine)
        warn_of_unknown_names(call->result, machine);
    if (machine && !list)
        set_remove(self->control, machine->observations.player);
    return true;
}

static bool begin_board(struct call *call, struct play_object *self, const struct board *board)
{
    if (result_has(call->options, "machine"))
        return error_set(call->error,
                         "a Tileworld has no machines; `simulate program=NAME` runs programs");
    if (result_has(call->options, "control"))
        return error_set(call->error, "in a Tileworld you move the whole coalition");
    self->coalition = call_argument(call, 0) ? call_coalition(call, 0, &board->agents)
                                             : set_new_full(board->agent_count);
    if (!self->coalition)
        return false;
    self->control = set_copy(self->coalition);
    return play_object_begin(self, call->error);
}

/* The outcomes are the only opponent. */
static bool begin_task(struct call *call, struct play_object *self)
{
    const char *control = result_has(call->options, "control")
                              ? result_get_text(call->options, "control")
                              : "members";
    const bool moves_all = strcasecmp(control, "all") == 0;
    const bool opposes = strcasecmp(control, "opponents") == 0;
    self->moves_team = moves_all || strcasecmp(control, "members") == 0;
    self->picks_outcomes |= moves_all || opposes;
    if (result_has(call->options, "machine"))
        return error_set(call->error, "a planning problem has no machines; `why` gives a plan");
    if (!self->moves_team && !opposes)
        return error_set(call->error, "the coalition plans as one, so control= is members, all, or "
                                      "opponents for the outcomes");
    self->coalition = read_coalition(call, self->subject);
    if (!self->coalition)
        return false;
    self->control = self->moves_team ? set_copy(self->coalition) : set_new(self->coalition->size);
    return play_object_begin(self, call->error);
}

/* Ends a command that the watchdog has stopped. A play that there is no room to solve is dropped.
 */
static bool report_stop(struct call *call, struct play_object *self)
{
    const enum stop stop = watchdog_poll();
    const char *failure = self->play->failure;
    call_report_stop(call, stop, "paused");
    if (stop == STOP_MEMORY || stop == STOP_SIZE) {
        if (!self->play->is_solved)
            session_drop(call->session, &self->object);
        session_shed(call->session);
    }
    if (!failure)
        return true;
    call->outcome = OUTCOME_FAILURE;
    return error_set(call->error, "%s", failure);
}

/* Fails if the watchdog stops it. */
static bool prepare(const struct call *call, struct play_object *self)
{
    session_select(call->session, &self->object);
    while (!watchdog_poll())
        if (play_prepare(self->play))
            return true;
    return false;
}

/* `earlier` is how many of the moves the user has seen. */
static bool commit_and_report(struct call *call, struct play_object *self, int earlier)
{
    if (!play_commit(self->play))
        return report_stop(call, self);
    call_report_stop(call, STOP_NONE, "done");
    json_object_update(call->result, self->play->report);
    result_put_text(call->result, "name", self->object.name);
    result_put(call->result, "control", result_members(self->play->agents, self->control));
    result_put_number(call->result, "earlier", earlier);
    return true;
}

static bool play(struct call *call)
{
    const struct object *subject = call->session->work.current[ROLE_SUBJECT];
    const struct world_object *world = session_tileworld_if_any(call->session);
    const bool is_tree = subject && subject->kind == &tree_kind;
    if (!subject || (!is_tree && !world && subject->kind != &game_kind &&
                     subject->kind != &task_kind && subject->kind != &chance_kind))
        return session_game(call->session, call->error); /* for its message */
    if (!session_may_name(call->session, call->name, &play_kind, call->error))
        return false;

    struct play_object *self = play_object_new(subject->kind->snapshot(subject));
    const int picks = option_choice_index(pick_name, result_get_text(call->options, "pick"));
    self->picks_start = picks & PICKS_START;
    self->picks_outcomes = picks & PICKS_OUTCOMES;
    bool has_begun = false;
    if (is_tree)
        has_begun = begin_tree(call, self, ((const struct tree_object *)subject)->tree);
    else if (world)
        has_begun = begin_board(call, self, world->board);
    else if (subject->kind == &task_kind)
        has_begun = begin_task(call, self);
    else
        has_begun = begin_game(call, self, subject);
    if (!has_begun) {
        object_free(&self->object);
        return false;
    }
    session_add_or_replace(call->session, &self->object, call->name, "play");
    if (!prepare(call, self))
        return report_stop(call, self);
    play_reply(self->play);
    const bool has_reported = commit_and_report(call, self, 0);
    if (subject->kind == &game_kind &&
        game_reading((const struct game_object *)subject, call->options) == READING_ASSUMED)
        report_information(subject, call->options, call->result);
    return has_reported;
}

static void render_first_position(FILE *out, const json_t *result)
{
    render_play(out, result);
    render_information(out, result);
}

static struct play_object *current_play(const struct call *call)
{
    struct object *object = call->session->work.current[ROLE_PLAY];
    if (!object)
        error_set(call->error, "there is no play; `play` begins one");
    return (struct play_object *)object;
}

/* A start or an outcome is named by values, as `x=1 y=true`, and those need no quotes. */
static char *typed_move(const struct call *call)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs(call_argument(call, 0) ? call_argument(call, 0) : "", out);
    for (int i = 0; i < call->pairs.count; i++)
        fprintf(out, "%s%s=%s", ftell(out) ? " " : "", call->pairs.items[i].key,
                call->pairs.items[i].text);
    return text_end(&builder);
}

/* The move that is typed, or else the advice; or -1. */
static int read_move(const struct call *call, const struct play *play)
{
    if (!call_argument(call, 0) && call->pairs.count == 0) {
        const int advice = play->ops->advise(play);
        if (advice >= 0 && !watchdog_poll())
            return advice;
        error_set(call->error, "%s; name a move, or `undo`",
                  watchdog_poll() ? watchdog_reason() : play->ops->no_advice);
        return -1;
    }
    char *word = typed_move(call);
    const int choice = play_find_choice(play, word, call->error);
    free(word);
    const char *objection =
        choice >= 0 && play->ops->objection ? play->ops->objection(play, choice) : NULL;
    if (objection)
        error_set(call->error, "%s", objection);
    else if (choice >= 0)
        return choice;
    const argument_list *typed = call_argument(call, 0) ? &call->arguments : &call->pairs;
    error_locate(call->error, &call->place, typed->items[0].offset);
    return -1;
}

static bool move(struct call *call)
{
    struct play_object *self = current_play(call);
    if (!self)
        return false;
    if (!prepare(call, self))
        return report_stop(call, self);
    struct play *play = self->play;
    if (play->decider == PLAY_OVER)
        return error_set(call->error, "the play is over; `undo` takes a move back");
    const int choice = read_move(call, play);
    if (choice < 0)
        return false;
    const int earlier = play->length;
    const bool picks_start = play->decider == PLAY_START;
    play_decide(play, choice, true);
    play_reply(play);
    if (picks_start && play->decider != PLAY_START)
        result_put_flag(call->result, "begun", true);
    return commit_and_report(call, self, earlier);
}

static bool undo(struct call *call)
{
    struct play_object *self = current_play(call);
    long count = 0;
    if (!self || !call_count(call, 0, 1, &count))
        return false;
    if (!play_undo(self->play, count))
        return error_set(call->error, "you have made no move yet");
    if (!prepare(call, self))
        return report_stop(call, self);
    return commit_and_report(call, self, self->play->length);
}

static const struct option_spec play_options[] = {
    {.name = "control",
     .type = OPTION_TEXT,
     .help = "whom you move: members (the default), opponents, all, or agents as `{a, b}`"},
    {.name = "pick",
     .type = OPTION_CHOICE,
     .fallback = "neither",
     .help = "whether you also pick the start, and the outcome of a move that has several",
     .choice = pick_name},
    {.name = "machine",
     .type = OPTION_TEXT,
     .help = "a machine to play against; its agents are the coalition"},
    INFORMATION_OPTION,
    {0},
};

const struct command play_commands[] = {
    {.name = "play",
     .parameters = {{.name = "COALITION", .type = PARAMETER_COALITION, .optional = true}},
     .options = play_options,
     .summary = "walk the game move by move",
     .details =
         "Each legal move is marked as winning or losing for the coalition, which is the "
         "cheapest if none is given. Of the agents that you do not control, members follow "
         "the winning strategy and opponents the blocking one. Unless you pick them, the start is "
         "the one that decides the verdict, and outcomes go against the coalition. In a tree you "
         "move everyone but a machine, or whom you list, with `chance` as a name; the others draw "
         "from the current strategies. In a Tileworld you move the coalition, by default everyone. "
         "In a planning problem it moves as one, and the outcomes oppose it. If the goal is a "
         "probability, outcomes are drawn from the seed.",
     .example = "play {port, depot} control=opponents",
     .makes_object = true,
     .execute = play,
     .render = render_first_position},
    {.name = "move",
     .parameters = {{.name = "MOVE", .type = PARAMETER_MOVE, .optional = true}},
     .pairs = "variable=VALUE",
     .summary = "make a move, by name or number; without one, the best, or in a tree a drawn one",
     .details = "After `play pick=`, it also takes a start or an outcome, as that is listed.",
     .example = "move 1",
     .execute = move,
     .render = render_play},
    {.name = "undo",
     .parameters = {{.name = "N", .optional = true}},
     .summary = "take back your last N moves or picks, with the replies",
     .example = "undo",
     .execute = undo,
     .render = render_play},
    {0},
};
