/* Playing a model, one agent's action at a time. */
#include "../render/render.h"
#include "../session/models.h"
#include "commands.h"
#include "entente/base/guard.h"

enum { MOST_STEPS_AT_ONCE = 200 };

static void replay(struct match_object *self)
{
    int done = 0;
    model_play_restart(self->match);
    while (done < self->decisions.count &&
           model_play_decide(self->match, self->decisions.items[done]))
        done++;
    self->decisions.count = done;
    while (self->users.count > 0 && self->users.items[self->users.count - 1] >= done)
        self->users.count--;
}

static bool solve_step(struct match_object *self)
{
    if (self->match)
        return model_play_prepare(self->match);
    if (!model_checker_step(self->checker))
        return false;
    if (model_checker_failure(self->checker))
        watchdog_refuse(model_checker_failure(self->checker));
    else if ((self->match = model_play_of_goal(self->checker, self->start)))
        replay(self);
    if (self->match && !self->start)
        self->start = memory_copy(model_play_start(self->match), self->subject->game->state_words,
                                  sizeof(uint64_t));
    return false;
}

static bool solve(struct call *call, struct match_object *self)
{
    enum stop stop = STOP_NONE;
    while (!(stop = watchdog_poll()) && !solve_step(self))
        continue;
    const char *failure = model_checker_failure(self->checker);
    const bool is_solved = call_settle_play(call, &self->object, stop);
    if (failure) {
        error_set(call->error, "%s", failure);
        call->outcome = OUTCOME_FAILURE;
    }
    return is_solved;
}

static void decide(struct match_object *self, int choice)
{
    if (model_play_decide(self->match, choice))
        LIST_PUSH(self->decisions, choice);
}

static bool is_users_turn(const struct match_object *self)
{
    const int mover = model_play_mover(self->match);
    return mover >= 0 && set_has(self->control, mover) &&
           model_play_choices(self->match)->count > 1;
}

/* All else is decided until the user has a choice, or the play ends or comes round in a circle. */
static bool reply_and_report(struct call *call, struct match_object *self, int told, bool replies)
{
    const int from = model_play_length(self->match);
    while (replies && model_play_mover(self->match) != PLAY_OVER && !is_users_turn(self) &&
           model_play_length(self->match) - from < MOST_STEPS_AT_ONCE &&
           !model_play_repeats_since(self->match, from) && !watchdog_poll())
        decide(self, model_play_advice(self->match));
    DISCARD(json_decref, self->report);
    self->report = json_pack("{soso}", "coalition",
                             result_members(self->subject->game->agents, self->coalition),
                             "control", result_members(self->subject->game->agents, self->control));
    model_play_report(self->match, self->report);
    json_object_update(call->result, self->report);
    result_put_text(call->result, "name", self->object.name);
    result_put_number(call->result, "earlier", told);
    return true;
}

bool match_begin(struct call *call, struct object *subject, struct set *coalition,
                 struct set *control)
{
    struct match_object *self = match_object_new(subject, coalition, control, call->error);
    if (!self)
        return false;
    session_add_or_replace(call->session, &self->object, call->name, "play");
    return solve(call, self) ? reply_and_report(call, self, 0, true) : !call->error->message;
}

static int read_move(const struct call *call, const struct match_object *self)
{
    const int mover = model_play_mover(self->match);
    const struct names *actions = &self->subject->game->model->agents.items[mover].actions;
    return call_move(call, actions, model_play_choices(self->match),
                     names_at(self->subject->game->agents, mover));
}

bool match_move(struct call *call)
{
    struct match_object *self = (struct match_object *)call->session->work.current[ROLE_PLAY];
    if (!solve(call, self))
        return !call->error->message;
    if (model_play_mover(self->match) == PLAY_OVER)
        return error_set(call->error, "the play is over; `undo` takes a move back");
    const int choice = call_argument(call, 0) && model_play_mover(self->match) >= 0
                           ? read_move(call, self)
                           : model_play_advice(self->match);
    if (choice < 0)
        return false;
    const int told = model_play_length(self->match);
    LIST_PUSH(self->users, self->decisions.count);
    decide(self, choice);
    return reply_and_report(call, self, told, true);
}

bool match_undo(struct call *call)
{
    struct match_object *self = (struct match_object *)call->session->work.current[ROLE_PLAY];
    long count = 0;
    if (!call_count(call, 0, 1, &count))
        return false;
    if (!solve(call, self))
        return !call->error->message;
    if (self->users.count == 0)
        return error_set(call->error, "you have made no move yet");
    const int kept = self->users.items[count < self->users.count ? self->users.count - count : 0];
    self->decisions.count = kept < self->decisions.count ? kept : self->decisions.count;
    replay(self);
    return reply_and_report(call, self, model_play_length(self->match), false);
}

void render_match(FILE *out, const json_t *result)
{
    const json_t *choices = json_object_get(result, "choices");
    if (text_equal(result_get_text(result, "command"), "play")) {
        render_field(out, "Actions are marked as they are for ", result, "coalition",
                     ", whose members choose first. ");
        if (json_array_size(json_object_get(result, "control")) > 0)
            render_field(out, "You control ", result, "control", ".\n");
        else
            fputs("You only watch.\n", out);
    }
    render_steps(out, result, (size_t)result_get_number(result, "earlier"));
    if (json_object_size(json_object_get(result, "chosen")) > 0) {
        fputs("After ", out);
        write_values(out, json_object_get(result, "chosen"));
        fputs(", ", out);
    }
    for (size_t i = 0; i < json_array_size(choices); i++)
        fprintf(out, "%s%s %zu %s (%s)%s", i ? "" : result_get_text(result, "mover"),
                i ? "," : " to choose:", i + 1, result_get_text(json_array_get(choices, i), "move"),
                result_get_flag(json_array_get(choices, i), "winning") ? "wins" : "loses",
                i + 1 == json_array_size(choices) ? "\n" : "");
}
