/* A play of the parity game of a formula. The game is solved for both sides, and a side's advice
 * follows the ranks of its nested fixpoint, which is how winning strategies are read from one. A
 * side that has lost follows those of the game in which everyone helps it, so that its play still
 * shows what it was after. */
#include "model_play.h"

#include <assert.h>
#include <string.h>

/* Agents who share a strategy take actions of the same name. This is the other's, or -1 if it may
 * not take one. */
static int twin_of(const struct model_play *self, int agent, int action, int other)
{
    const int twin = model_twin_action(self->space->model, agent, action, other);
    for (int i = 0; i < self->stepper->options[other].count; i++)
        if (self->stepper->options[other].items[i] == twin)
            return twin;
    return -1;
}

/* The objective may need a few more steps to be decided, and a fork's own variables to settle. */
bool model_play_is_at_rest(const struct model_play *self)
{
    const struct model *model = self->space->model;
    if (!model->idles || model->may_end || !model_play_goes_on(self) ||
        self->edge->target != model_play_now(self)->memory)
        return false;
    for (int agent = 0; agent < model->agents.count; agent++)
        if (self->stepper->options[agent].items[0] != 0)
            return false;
    int *waiting = memory_new(model->agents.count, sizeof(int));
    const int outcomes = stepper_follow(self->stepper, waiting);
    free(waiting);
    return outcomes == 1 && memcmp(stepper_successor(self->stepper, 0), model_play_state(self),
                                   model->game.state_words * sizeof(uint64_t)) == 0;
}

static void put_choice(const struct model_play *self, int action)
{
    const int_list *agents = &self->subgame.order.items[self->chooser].agents;
    for (int i = 0; i < agents->count; i++)
        model_play_now(self)->actions[agents->items[i]] =
            action < 0 ? -1 : twin_of(self, agents->items[0], action, agents->items[i]);
}

/* Whether, after a choice, those who spoil in a move order can carry out a threat. */
static bool can_spoil(const struct model_play *self, int choice, const move_order *order,
                      struct threat threat)
{
    put_choice(self, choice);
    const bool spoils = region_spoils_at(
        self->space, order,
        (struct moment){model_play_now(self)->state, model_play_now(self)->actions}, threat);
    put_choice(self, -1);
    return spoils;
}

/* An action that overflows whatever the later choosers do cannot be taken. */
static bool has_outcome(const struct model_play *self, int action)
{
    return !self->space->lost_line || self->checker->as_mcmas ||
           can_spoil(self, action, &self->friendly, (struct threat){.target = self->space->all});
}

static void list_choices(struct model_play *self)
{
    self->choices.count = 0;
    if (!model_play_goes_on(self) || stepper_move_count(self->stepper) == 0 ||
        model_play_is_at_rest(self) ||
        region_has(self->space, self->stuck, model_play_now(self)->state))
        return;
    if (self->chooser == self->subgame.order.count) {
        const int outcomes = stepper_follow(self->stepper, model_play_now(self)->actions);
        if (outcomes < 0)
            watchdog_refuse("a play can follow a move with at most 1,000,000 outcomes");
        while (self->choices.count < outcomes)
            LIST_PUSH(self->choices, self->choices.count);
        return;
    }
    const int_list *agents = &self->subgame.order.items[self->chooser].agents;
    const int_list *options = &self->stepper->options[agents->items[0]];
    for (int i = 0; i < options->count; i++) {
        bool is_shared = true;
        for (int j = 1; j < agents->count; j++)
            is_shared &= twin_of(self, agents->items[0], options->items[i], agents->items[j]) >= 0;
        if (is_shared && has_outcome(self, options->items[i]))
            LIST_PUSH(self->choices, options->items[i]);
    }
}

static void arrive(struct model_play *self, const uint64_t *state, int memory)
{
    const struct model *model = self->space->model;
    struct turn turn = {.state = memory_copy(state, model->game.state_words, sizeof(*state)),
                        .memory = memory,
                        .actions = memory_new(model->agents.count, sizeof(int))};
    memset(turn.actions, -1, model->agents.count * sizeof(int));
    LIST_PUSH(self->turns, turn);
    stepper_enter(self->stepper, state);
    self->edge = objective_follow(self->objectives[OURS], memory, model_play_now(self)->state);
    self->chooser = 0;
    list_choices(self);
}

struct model_play *model_play_new(struct model_checker *checker, int clause, const uint64_t *start)
{
    struct model_play *self = memory_new(1, sizeof(*self));
    const int mark = space_mark(checker->space);
    *self = (struct model_play){.checker = checker,
                                .space = checker->space,
                                .clause = clause,
                                .stepper = stepper_new(checker->model)};
    subgame_of(checker, clause, &self->subgame);
    self->friendly =
        (move_order){.items = memory_copy(self->subgame.order.items, self->subgame.order.count,
                                          sizeof(struct chooser)),
                     .count = self->subgame.order.count};
    for (int i = 0; i < self->friendly.count; i++)
        self->friendly.items[i].ours = false;
    self->objectives[OURS] = subgame_objective(checker, clause, &self->subgame);
    self->objectives[THEIRS] = objective_negate(subgame_objective(checker, clause, &self->subgame));
    const struct parity_player player = subgame_player(checker, clause, &self->subgame);
    region_store(self->space, &self->stuck, player.stuck);
    region_store(self->space, &self->ends, player.ends);
    self->needs_hope = player.needs_hope;
    space_release(self->space, mark);
    if (!self->objectives[OURS] || !self->objectives[THEIRS] || watchdog_poll()) {
        model_play_free(self);
        return NULL;
    }
    arrive(self, start, 0);
    return self;
}

static void drop_turns(struct model_play *self)
{
    for (; self->turns.count > 0; self->turns.count--) {
        free(model_play_now(self)->state);
        free(model_play_now(self)->actions);
    }
}

void model_play_free(struct model_play *self)
{
    if (!self)
        return;
    for (enum side side = OURS; side <= THEIRS; side++) {
        parity_solver_free(self->wins[side]);
        parity_solver_free(self->cooperative[side]);
        objective_free(self->objectives[side]);
    }
    drop_turns(self);
    region_store(self->space, &self->stuck, REGION_EMPTY);
    region_store(self->space, &self->ends, REGION_EMPTY);
    move_order_free(&self->subgame.order);
    stepper_free(self->stepper);
    free(self->friendly.items);
    free(self->turns.items);
    free(self->choices.items);
    free(self);
}

/* Fills an empty slot, unless the watchdog stops that. */
static void solve_for(struct parity_solver **slot, const struct objective *objective,
                      struct parity_player player)
{
    struct parity_solver *solver = parity_solver_new(objective, player, true);
    if (watchdog_poll())
        parity_solver_free(solver);
    else
        *slot = solver;
}

bool model_play_prepare(struct model_play *self)
{
    for (enum side side = OURS; side <= THEIRS; side++) {
        if (!self->wins[side]) {
            solve_for(&self->wins[side], self->objectives[side],
                      (struct parity_player){.order = &self->subgame.order,
                                             .spoils = side == THEIRS,
                                             .stuck = self->stuck,
                                             .ends = self->ends,
                                             .needs_hope = self->needs_hope});
            return false;
        }
        if (!self->cooperative[side]) {
            solve_for(&self->cooperative[side], self->objectives[side],
                      (struct parity_player){
                          .order = &self->friendly, .spoils = true, .ends = self->ends});
            return false;
        }
    }
    return true;
}

int model_play_mover(const struct model_play *self)
{
    if (self->choices.count == 0)
        return PLAY_OVER;
    if (self->chooser == self->subgame.order.count)
        return PLAY_OUTCOME;
    return self->subgame.order.items[self->chooser].agents.items[0];
}

/* The last turn's edge in a solver's objective. The two objectives differ only in who wins. */
static const struct edge *edge_for(const struct model_play *self,
                                   const struct parity_solver *parity)
{
    return parity->objective->edges.items + (self->edge - self->objectives[OURS]->edges.items);
}

region model_play_losing_outcomes(const struct model_play *self)
{
    return parity_solver_safe_aim(self->wins[THEIRS], edge_for(self, self->wins[THEIRS])).within;
}

bool model_play_serves(const struct model_play *self, int choice,
                       const struct parity_solver *parity, bool nearer)
{
    const struct turn *turn = model_play_now(self);
    const struct edge *edge = edge_for(self, parity);
    const struct aim aim = nearer && region_has(self->space, parity->won[turn->memory], turn->state)
                               ? parity_solver_aim(parity, edge, turn->state)
                               : parity_solver_safe_aim(parity, edge);
    if (model_play_mover(self) == PLAY_OUTCOME)
        return region_has(self->space, aim.within, stepper_successor(self->stepper, choice));
    const int mark = space_mark(self->space);
    const bool spoils =
        can_spoil(self, choice, parity->player.order, parity_solver_threat(parity, aim));
    space_release(self->space, mark);
    return spoils == parity->player.spoils;
}

/* The mover's side tries to get nearer to its win, and then to keep it; and failing both, the same
 * for what it could do with help. The outcome is the opponents' to choose. */
int model_play_advice(const struct model_play *self)
{
    assert(self->choices.count > 0);
    const bool is_ours =
        model_play_mover(self) >= 0 && self->subgame.order.items[self->chooser].ours;
    const enum side side = is_ours ? OURS : THEIRS;
    const struct parity_solver *const games[] = {self->wins[side], self->cooperative[side]};
    for (int game = 0; game < COUNT_OF(games) && self->choices.count > 1; game++)
        for (int nearer = true; nearer >= false; nearer--)
            for (int i = 0; i < self->choices.count; i++)
                if (model_play_serves(self, self->choices.items[i], games[game], nearer))
                    return self->choices.items[i];
    return self->choices.items[0];
}

void model_play_decide(struct model_play *self, int choice)
{
    assert(model_play_mover(self) != PLAY_OVER);
    if (model_play_mover(self) == PLAY_OUTCOME) {
        arrive(self, stepper_successor(self->stepper, choice), self->edge->target);
        return;
    }
    put_choice(self, choice);
    self->chooser++;
    list_choices(self);
}

void model_play_restart(struct model_play *self, const uint64_t *start)
{
    drop_turns(self);
    arrive(self, start, 0);
}

int model_play_repeated_step(const struct model_play *self)
{
    if (self->chooser > 0 || !model_play_goes_on(self))
        return -1;
    const size_t size = self->space->model->game.state_words * sizeof(uint64_t);
    const struct turn *now = model_play_now(self);
    for (int step = model_play_length(self) - 1; step >= 0; step--)
        if (self->turns.items[step].memory == now->memory &&
            memcmp(self->turns.items[step].state, now->state, size) == 0)
            return step;
    return -1;
}
