/* A play of a parity game, in which each choice is known to win or to lose. */
#include <string.h>

#include "model_play.h"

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
    bool rests = model->idles && !model->may_end && model_play_goes_on(self) &&
                 self->edge->target == model_play_now(self)->memory;
    for (int agent = 0; rests && agent < model->agents.count; agent++)
        rests = self->stepper->options[agent].items[0] == 0;
    int *waiting = rests ? memory_new(model->agents.count, sizeof(int)) : NULL;
    rests = rests && stepper_follow(self->stepper, waiting) == 1 &&
            memcmp(stepper_successor(self->stepper, 0), model_play_now(self)->state,
                   model->game.state_words * sizeof(uint64_t)) == 0;
    free(waiting);
    return rests;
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
    const size_t size = model->agents.count * sizeof(int);
    LIST_PUSH(self->turns,
              (struct turn){memory_copy(state, model->game.state_words, sizeof(*state)), memory,
                            memset(memory_new(size, 1), -1, size)});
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

struct model_play *model_play_of_goal(struct model_checker *checker, const uint64_t *start)
{
    struct space *space = checker->space;
    const int root = checker->sentence->root;
    const int mark = space_mark(space);
    const region lost = region_minus(space, checker->picked, checker->values[root]);
    uint64_t *hardest = checker->picked ? region_pick(space, lost ? lost : checker->picked) : NULL;
    struct model_play *match =
        hardest
            ? model_play_new(checker, root,
                             start && region_has(space, checker->picked, start) ? start : hardest)
            : NULL;
    if (!match && !watchdog_poll())
        watchdog_refuse(hardest ? OBJECTIVE_TOO_LARGE : "there is no start to play from");
    free(hardest);
    space_release(space, mark);
    return match;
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
        parity_solver_free(self->hopes[side]);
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

bool model_play_prepare(struct model_play *self)
{
    struct parity_solver **slots[] = {&self->wins[OURS], &self->wins[THEIRS], &self->hopes[OURS],
                                      &self->hopes[THEIRS]};
    for (int i = 0; i < COUNT_OF(slots); i++) {
        if (*slots[i])
            continue;
        const struct parity_player player =
            i < 2 ? (struct parity_player){.order = &self->subgame.order,
                                           .spoils = i == THEIRS,
                                           .stuck = self->stuck,
                                           .ends = self->ends,
                                           .needs_hope = self->needs_hope}
                  : (struct parity_player){
                        .order = &self->friendly, .spoils = true, .ends = self->ends};
        *slots[i] = parity_solver_new(self->objectives[i % 2], player, true);
        if (watchdog_poll()) {
            parity_solver_free(*slots[i]);
            *slots[i] = NULL;
        }
        return false;
    }
    return true;
}

int model_play_mover(const struct model_play *self)
{
    return self->choices.count == 0 ? PLAY_OVER
           : self->chooser == self->subgame.order.count
               ? PLAY_OUTCOME
               : self->subgame.order.items[self->chooser].agents.items[0];
}

const int_list *model_play_choices(const struct model_play *self)
{
    return &self->choices;
}

bool model_play_serves(const struct model_play *self, int choice,
                       const struct parity_solver *parity, bool nearer)
{
    const struct turn *turn = model_play_now(self);
    const struct edge *edge =
        parity->objective->edges.items + (self->edge - self->objectives[OURS]->edges.items);
    const struct aim aim = nearer && region_has(self->space, parity->won[turn->memory], turn->state)
                               ? parity_solver_aim(parity, turn->memory, edge, turn->state)
                               : parity_solver_safe_aim(parity, edge);
    if (model_play_mover(self) == PLAY_OUTCOME)
        return region_has(self->space, aim.within, stepper_successor(self->stepper, choice));
    const int mark = space_mark(self->space);
    const bool spoils =
        can_spoil(self, choice, parity->player.order, parity_solver_threat(parity, aim));
    space_release(self->space, mark);
    return spoils == parity->player.spoils;
}

/* The mover's side tries for its win, and failing that for what it could do with help. */
int model_play_advice(const struct model_play *self)
{
    const enum side side =
        model_play_mover(self) >= 0 && self->subgame.order.items[self->chooser].ours ? OURS
                                                                                     : THEIRS;
    for (int wish = 0; wish < 4 && self->choices.count > 1; wish++)
        for (int i = 0; i < self->choices.count; i++)
            if (model_play_serves(self, self->choices.items[i],
                                  (wish < 2 ? self->wins : self->hopes)[side], wish % 2 == 0))
                return self->choices.items[i];
    return self->choices.items[0];
}

bool model_play_decide(struct model_play *self, int choice)
{
    bool is_legal = false;
    for (int i = 0; i < self->choices.count; i++)
        is_legal |= self->choices.items[i] == choice;
    if (is_legal && model_play_mover(self) == PLAY_OUTCOME) {
        arrive(self, stepper_successor(self->stepper, choice), self->edge->target);
    } else if (is_legal) {
        put_choice(self, choice);
        self->chooser++;
        list_choices(self);
    }
    return is_legal;
}

void model_play_restart(struct model_play *self)
{
    uint64_t *start = self->turns.items[0].state;
    self->turns.items[0].state = NULL;
    drop_turns(self);
    arrive(self, start, 0);
    free(start);
}

const uint64_t *model_play_start(const struct model_play *self)
{
    return self->turns.items[0].state;
}

const uint64_t *model_play_state(const struct model_play *self)
{
    return model_play_now(self)->state;
}

int model_play_length(const struct model_play *self)
{
    return self->turns.count - 1;
}

bool model_play_is_decided(const struct model_play *self)
{
    return self->edge && self->edge->target < 0;
}

int model_play_repeated_step(const struct model_play *self)
{
    const size_t size = self->space->model->game.state_words * sizeof(uint64_t);
    int step = self->chooser == 0 && model_play_goes_on(self) ? self->turns.count - 2 : -1;
    while (step >= 0 &&
           (self->turns.items[step].memory != model_play_now(self)->memory ||
            memcmp(self->turns.items[step].state, model_play_now(self)->state, size) != 0))
        step--;
    return step;
}

bool model_play_repeats_since(const struct model_play *self, int step)
{
    return model_play_repeated_step(self) >= step;
}
