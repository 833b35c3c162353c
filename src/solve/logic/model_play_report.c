/* A play of a model as a result: its steps, and at each what the opponents could have done. */
#include "model_play.h"

static bool is_won(const struct model_play *self, const struct turn *turn)
{
    return !region_has(self->space, self->wins[THEIRS]->won[turn->memory], turn->state);
}

/* Whether a joint action has outcomes, and none of them in a region. */
static bool avoids(const struct model_play *self, struct stepper *stepper, const int *actions,
                   region lost)
{
    const int count = stepper_follow(stepper, actions);
    for (int i = 0; i < count; i++)
        if (region_has(self->space, lost, stepper_successor(stepper, i)))
            return false;
    return count > 0;
}

/* For each opponent that could have let a lost step be won, an action that would have. */
static json_t *describe_blocks(const struct model_play *self, const struct turn *turn,
                               struct stepper *stepper)
{
    json_t *blocks = json_object();
    if (is_won(self, turn + 1))
        return blocks;
    const struct model *model = self->space->model;
    const region lost = self->wins[THEIRS]->won[turn[1].memory];
    int *actions = memory_copy(turn->actions, model->agents.count, sizeof(int));
    stepper_enter(stepper, turn->state);
    for (int i = 0; i < self->subgame.order.count; i++) {
        const struct chooser *chooser = &self->subgame.order.items[i];
        if (chooser->ours || chooser->agents.count > 1)
            continue;
        const int agent = chooser->agents.items[0];
        for (int j = 0; j < stepper->options[agent].count; j++) {
            actions[agent] = stepper->options[agent].items[j];
            if (avoids(self, stepper, actions, lost))
                result_put_text(blocks, names_at(&model->agent_names, agent),
                                names_at(&model->agents.items[agent].actions, actions[agent]));
        }
        actions[agent] = turn->actions[agent];
    }
    free(actions);
    return blocks;
}

static json_t *describe_moves(const struct model_play *self, struct stepper *stepper)
{
    const struct model *model = self->space->model;
    const bool shows_blocks =
        sentence_at(self->checker->sentence, self->clause)->form != FORM_SOME &&
        !self->checker->options.omits_blocks;
    json_t *moves = json_array();
    for (const struct turn *turn = self->turns.items; turn < model_play_now(self); turn++) {
        json_t *move = json_pack("{sisoso}", "number", (int)(turn - self->turns.items) + 1,
                                 "actions", describe_actions(model, turn->actions), "changes",
                                 model_describe_state(model, turn[1].state, turn->state));
        stepper_visit(stepper, turn[1].state);
        result_put(move, "facts", describe_facts(stepper));
        if (shows_blocks)
            result_put(move, "instead", describe_blocks(self, turn, stepper));
        json_array_append_new(moves, move);
    }
    return moves;
}

/* The opponents who had a choice. */
static json_t *describe_choosers(const struct model_play *self, struct stepper *stepper)
{
    struct set *agents = set_new(self->space->model->agents.count);
    for (const struct turn *turn = self->turns.items; turn < model_play_now(self); turn++) {
        stepper_enter(stepper, turn->state);
        for (int i = 0; i < self->subgame.order.count; i++)
            if (!self->subgame.order.items[i].ours &&
                stepper->options[self->subgame.order.items[i].agents.items[0]].count > 1)
                set_add(agents, self->subgame.order.items[i].agents.items[0]);
    }
    json_t *names = result_members(&self->space->model->agent_names, agents);
    free(agents);
    return names;
}

static const char *state_name(const struct model_play *self)
{
    if (!self->edge)
        return "unfair";
    if (model_play_is_decided(self))
        return self->edge->target == TARGET_WON ? "won" : "lost";
    if (region_has(self->space, self->ends, model_play_now(self)->state) ||
        model_play_is_at_rest(self))
        return "ended";
    if (region_has(self->space, self->checker->voids, model_play_now(self)->state))
        return "overflow";
    if (self->choices.count == 0)
        return self->chooser == 0 ? "stuck" : "void";
    return model_play_repeated_step(self) >= 0 ? "looped" : "going";
}

static json_t *describe_choices(const struct model_play *self)
{
    const struct names *actions = &self->space->model->agents.items[model_play_mover(self)].actions;
    json_t *choices = json_array();
    for (int i = 0; i < self->choices.count; i++)
        json_array_append_new(
            choices,
            json_pack("{sosb}", "move", result_text(names_at(actions, self->choices.items[i])),
                      "winning",
                      !model_play_serves(self, self->choices.items[i], self->wins[THEIRS], false)));
    return choices;
}

static json_t *describe_payoffs(struct stepper *stepper)
{
    const struct model *model = stepper->model;
    json_t *payoffs = json_object();
    for (int agent = 0; agent < model->agents.count; agent++) {
        const struct fraction payoff = model->agents.items[agent].payoff;
        const int64_t numerator = stepper_value(stepper, payoff.numerator);
        const int64_t denominator = stepper_value(stepper, payoff.denominator);
        result_put(payoffs, names_at(&model->agent_names, agent),
                   denominator == 0 || numerator % denominator == 0
                       ? json_integer(denominator ? numerator / denominator : 0)
                       : json_real((double)numerator / (double)denominator));
    }
    return payoffs;
}

void model_play_report(const struct model_play *self, json_t *result)
{
    struct model *model = self->space->model;
    struct stepper *stepper = stepper_new(model);
    stepper_visit(stepper, self->turns.items[0].state);
    result_put(result, "start", model_describe_state(model, self->turns.items[0].state, NULL));
    result_put(result, "start_facts", describe_facts(stepper));
    result_put(result, "moves", describe_moves(self, stepper));
    result_put(result, "other_choosers", describe_choosers(self, stepper));
    stepper_visit(stepper, model_play_state(self));
    result_put(result, "values", model_describe_state(model, model_play_state(self), NULL));
    result_put(result, "facts", describe_facts(stepper));
    result_put_text(result, "state", state_name(self));
    if (model->has_payoffs)
        result_put(result, "payoffs", describe_payoffs(stepper));
    result_put_flag(result, "winning", is_won(self, model_play_now(self)));
    result_put(result, "repeats",
               model_play_repeated_step(self) < 0 || model_play_is_at_rest(self)
                   ? json_null()
                   : json_integer(model_play_repeated_step(self) + 1));
    if (model_play_mover(self) >= 0) {
        result_put_text(result, "mover", names_at(&model->agent_names, model_play_mover(self)));
        result_put(result, "chosen", describe_actions(model, model_play_now(self)->actions));
        result_put(result, "choices", describe_choices(self));
    }
    stepper_free(stepper);
}
