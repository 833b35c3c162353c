#include <string.h>

#include "entente/stepper.h"
#include "inquiry.h"

enum side { OURS, THEIRS };

struct turn {
    uint64_t *state;
    int memory;   /* the objective's state */
    int *actions; /* -1 until they are chosen */
};

struct match {
    struct inquiry *inquiry;
    struct space *space;
    int clause;
    struct wager wager;
    lineup friendly; /* the same choosers, all on one side */
    region stuck, ends;
    struct objective *objectives[2];
    struct victory *wins[2], *hopes[2]; /* a hope is what a side could do with everyone's help */
    struct stepper *stepper;
    LIST(struct turn) turns;
    const struct edge *edge; /* that the last turn takes */
    int chooser;
    int_list choices;
};

static const struct turn *now(const struct match *self)
{
    return &self->turns.items[self->turns.count - 1];
}

static bool goes_on(const struct match *self)
{
    return self->edge && self->edge->target >= 0;
}

static int twin_of(const struct match *self, int agent, int action, int other)
{
    const struct model_agent *agents = self->space->model->agents.items;
    const int twin = names_find(&agents[other].actions, names_at(&agents[agent].actions, action));
    for (int i = 0; i < self->stepper->options[other].count; i++)
        if (self->stepper->options[other].items[i] == twin)
            return twin;
    return -1;
}

static void list_choices(struct match *self)
{
    self->choices.count = 0;
    if (!goes_on(self) || stepper_move_count(self->stepper) == 0 ||
        region_has(self->space, self->stuck, now(self)->state))
        return;
    if (self->chooser == self->wager.order.count) {
        const int outcomes = stepper_follow(self->stepper, now(self)->actions);
        if (outcomes < 0)
            watchdog_refuse("a play can follow a move with at most 1,000,000 outcomes");
        while (self->choices.count < outcomes)
            LIST_PUSH(self->choices, self->choices.count);
        return;
    }
    const int_list *agents = &self->wager.order.items[self->chooser].agents;
    const int_list *options = &self->stepper->options[agents->items[0]];
    for (int i = 0; i < options->count; i++) {
        bool is_shared = true;
        for (int j = 1; j < agents->count; j++)
            is_shared &= twin_of(self, agents->items[0], options->items[i], agents->items[j]) >= 0;
        if (is_shared)
            LIST_PUSH(self->choices, options->items[i]);
    }
}

static void arrive(struct match *self, const uint64_t *state, int memory)
{
    const struct model *model = self->space->model;
    const size_t size = model->agents.count * sizeof(int);
    LIST_PUSH(self->turns,
              (struct turn){memory_copy(state, model->game.state_words, sizeof(*state)), memory,
                            memset(memory_new(size, 1), -1, size)});
    stepper_enter(self->stepper, state);
    self->edge = objective_follow(self->objectives[OURS], memory, now(self)->state);
    self->chooser = 0;
    list_choices(self);
}

struct match *match_new(struct inquiry *inquiry, int clause, const uint64_t *start)
{
    struct match *self = memory_new(1, sizeof(*self));
    const int mark = space_mark(inquiry->space);
    *self = (struct match){inquiry, inquiry->space, clause, .stepper = stepper_new(inquiry->model)};
    wager_of(inquiry, clause, &self->wager);
    self->friendly = (lineup){
        memory_copy(self->wager.order.items, self->wager.order.count, sizeof(struct chooser)),
        self->wager.order.count};
    for (int i = 0; i < self->friendly.count; i++)
        self->friendly.items[i].ours = false;
    self->objectives[OURS] = wager_objective(inquiry, clause, &self->wager);
    self->objectives[THEIRS] = objective_negate(wager_objective(inquiry, clause, &self->wager));
    const struct stance stance = wager_stance(inquiry, clause, &self->wager);
    region_store(self->space, &self->stuck, stance.stuck);
    region_store(self->space, &self->ends, stance.ends);
    space_release(self->space, mark);
    if (!self->objectives[OURS] || !self->objectives[THEIRS] || watchdog_poll()) {
        match_free(self);
        return NULL;
    }
    arrive(self, start, 0);
    return self;
}

struct match *match_of_goal(struct inquiry *inquiry, const uint64_t *start)
{
    struct space *space = inquiry->space;
    const int root = inquiry->sentence->root;
    const int mark = space_mark(space);
    const region lost = region_minus(space, inquiry->starts, inquiry->values[root]);
    uint64_t *hardest = inquiry->starts ? region_pick(space, lost ? lost : inquiry->starts) : NULL;
    struct match *match =
        hardest ? match_new(inquiry, root,
                            start && region_has(space, inquiry->starts, start) ? start : hardest)
                : NULL;
    if (!match && !watchdog_poll())
        watchdog_refuse(hardest ? OBJECTIVE_TOO_LARGE : "there is no start to play from");
    free(hardest);
    space_release(space, mark);
    return match;
}

static void drop_turns(struct match *self)
{
    for (; self->turns.count > 0; self->turns.count--) {
        free(now(self)->state);
        free(now(self)->actions);
    }
}

void match_free(struct match *self)
{
    if (!self)
        return;
    for (enum side side = OURS; side <= THEIRS; side++) {
        victory_free(self->wins[side]);
        victory_free(self->hopes[side]);
        objective_free(self->objectives[side]);
    }
    drop_turns(self);
    region_store(self->space, &self->stuck, REGION_EMPTY);
    region_store(self->space, &self->ends, REGION_EMPTY);
    lineup_free(&self->wager.order);
    stepper_free(self->stepper);
    free(self->friendly.items);
    free(self->turns.items);
    free(self->choices.items);
    free(self);
}

bool match_prepare(struct match *self)
{
    struct victory **slots[] = {&self->wins[OURS], &self->wins[THEIRS], &self->hopes[OURS],
                                &self->hopes[THEIRS]};
    for (int i = 0; i < COUNT_OF(slots); i++) {
        if (*slots[i])
            continue;
        const struct stance stance =
            i < 2 ? (struct stance){&self->wager.order, i == THEIRS, self->stuck, self->ends}
                  : (struct stance){&self->friendly, true, .ends = self->ends};
        *slots[i] = victory_new(self->objectives[i % 2], stance, true);
        if (watchdog_poll()) {
            victory_free(*slots[i]);
            *slots[i] = NULL;
        }
        return false;
    }
    return true;
}

int match_mover(const struct match *self)
{
    return self->choices.count == 0 ? MATCH_OVER
           : self->chooser == self->wager.order.count
               ? MATCH_OUTCOME
               : self->wager.order.items[self->chooser].agents.items[0];
}

const int_list *match_choices(const struct match *self)
{
    return &self->choices;
}

static void put_choice(const struct match *self, int action)
{
    const int_list *agents = &self->wager.order.items[self->chooser].agents;
    for (int i = 0; i < agents->count; i++)
        now(self)->actions[agents->items[i]] =
            action < 0 ? -1 : twin_of(self, agents->items[0], action, agents->items[i]);
}

/* Whether, after a choice, those who spoil in a lineup can get into a region. */
static bool can_reach(const struct match *self, int choice, const lineup *order, region target)
{
    if (match_mover(self) == MATCH_OUTCOME)
        return region_has(self->space, target, stepper_successor(self->stepper, choice));
    put_choice(self, choice);
    const bool reaches =
        target &&
        self->space->ops->spoils_at(self->space, order,
                                    (struct moment){now(self)->state, now(self)->actions}, target);
    put_choice(self, -1);
    return reaches;
}

/* Where a side must get to: nearer to its win if this state is won, and else to anywhere that is.
 */
static region aim_of(const struct match *self, const struct victory *victory, bool nearer)
{
    const struct turn *turn = now(self);
    const struct edge *edge =
        victory->objective->edges.items + (self->edge - self->objectives[OURS]->edges.items);
    return nearer && region_has(self->space, victory->won[turn->memory], turn->state)
               ? victory_target(victory, turn->memory, edge, turn->state)
               : victory->won[edge->target];
}

int match_advice(const struct match *self)
{
    const enum side side =
        match_mover(self) >= 0 && self->wager.order.items[self->chooser].ours ? OURS : THEIRS;
    const int mark = space_mark(self->space);
    int best = self->choices.count > 1 ? -1 : 0;
    for (int wish = 0; wish < 4 && best < 0; wish++) {
        const bool hopes = wish >= 2;
        const bool avoids = side == OURS && !hopes;
        const region aim = aim_of(self, (hopes ? self->hopes : self->wins)[side], wish % 2 == 0);
        const region target =
            avoids ? region_minus(self->space, self->inquiry->universe, aim) : aim;
        for (int i = 0; i < self->choices.count && best < 0; i++)
            best = can_reach(self, self->choices.items[i],
                             hopes ? &self->friendly : &self->wager.order, target) != avoids
                       ? i
                       : -1;
    }
    space_release(self->space, mark);
    return self->choices.items[best < 0 ? 0 : best];
}

bool match_decide(struct match *self, int choice)
{
    bool is_legal = false;
    for (int i = 0; i < self->choices.count; i++)
        is_legal |= self->choices.items[i] == choice;
    if (is_legal && match_mover(self) == MATCH_OUTCOME) {
        arrive(self, stepper_successor(self->stepper, choice), self->edge->target);
    } else if (is_legal) {
        put_choice(self, choice);
        self->chooser++;
        list_choices(self);
    }
    return is_legal;
}

void match_restart(struct match *self)
{
    uint64_t *start = self->turns.items[0].state;
    self->turns.items[0].state = NULL;
    drop_turns(self);
    arrive(self, start, 0);
    free(start);
}

const uint64_t *match_start(const struct match *self)
{
    return self->turns.items[0].state;
}

const uint64_t *match_state(const struct match *self)
{
    return now(self)->state;
}

int match_length(const struct match *self)
{
    return self->turns.count - 1;
}

bool match_is_decided(const struct match *self)
{
    return self->edge && self->edge->target < 0;
}

static int repeated_step(const struct match *self)
{
    const size_t size = self->space->model->game.state_words * sizeof(uint64_t);
    int step = self->chooser == 0 && goes_on(self) ? self->turns.count - 2 : -1;
    while (step >= 0 && (self->turns.items[step].memory != now(self)->memory ||
                         memcmp(self->turns.items[step].state, now(self)->state, size) != 0))
        step--;
    return step;
}

bool match_repeats_since(const struct match *self, int step)
{
    return repeated_step(self) >= step;
}

static bool is_won(const struct match *self, const struct turn *turn)
{
    return !region_has(self->space, self->wins[THEIRS]->won[turn->memory], turn->state);
}

/* For each opponent that could have let a lost step be won, an action that would have. */
static json_t *describe_blocks(const struct match *self, const struct turn *turn,
                               struct stepper *stepper)
{
    const struct model *model = self->space->model;
    const region lost = self->wins[THEIRS]->won[turn[1].memory];
    int *actions = memory_copy(turn->actions, model->agents.count, sizeof(int));
    json_t *blocks = json_object();
    stepper_enter(stepper, turn->state);
    for (int i = 0; !is_won(self, turn + 1) && i < self->wager.order.count; i++) {
        const struct chooser *chooser = &self->wager.order.items[i];
        const int agent = chooser->agents.items[0];
        for (int j = 0;
             !chooser->ours && chooser->agents.count == 1 && j < stepper->options[agent].count;
             j++) {
            actions[agent] = stepper->options[agent].items[j];
            int outcome = stepper_follow(stepper, actions);
            const bool moves = outcome > 0;
            while (outcome > 0 &&
                   !region_has(self->space, lost, stepper_successor(stepper, outcome - 1)))
                outcome--;
            if (moves && outcome == 0)
                result_put_text(blocks, names_at(&model->agent_names, agent),
                                names_at(&model->agents.items[agent].actions, actions[agent]));
        }
        actions[agent] = turn->actions[agent];
    }
    free(actions);
    return blocks;
}

static json_t *describe_moves(const struct match *self, struct stepper *stepper)
{
    const struct model *model = self->space->model;
    const bool is_contest = sentence_at(self->inquiry->sentence, self->clause)->form != FORM_SOME;
    json_t *moves = json_array();
    for (const struct turn *turn = self->turns.items; turn < now(self); turn++) {
        json_t *move = json_pack("{sisoso}", "number", (int)(turn - self->turns.items) + 1,
                                 "actions", describe_actions(model, turn->actions), "changes",
                                 model_describe_state(model, turn[1].state, turn->state));
        stepper_visit(stepper, turn[1].state);
        result_put(move, "facts", describe_facts(stepper));
        if (is_contest)
            result_put(move, "instead", describe_blocks(self, turn, stepper));
        json_array_append_new(moves, move);
    }
    return moves;
}

/* The opponents who had a choice. */
static json_t *describe_choosers(const struct match *self, struct stepper *stepper)
{
    struct set *agents = set_new(self->space->model->agents.count);
    for (const struct turn *turn = self->turns.items; turn < now(self); turn++) {
        stepper_enter(stepper, turn->state);
        for (int i = 0; i < self->wager.order.count; i++)
            if (!self->wager.order.items[i].ours &&
                stepper->options[self->wager.order.items[i].agents.items[0]].count > 1)
                set_add(agents, self->wager.order.items[i].agents.items[0]);
    }
    json_t *names = result_members(&self->space->model->agent_names, agents);
    free(agents);
    return names;
}

static const char *state_name(const struct match *self)
{
    if (!goes_on(self))
        return !self->edge ? "unfair" : self->edge->target == TARGET_WON ? "won" : "lost";
    if (region_has(self->space, self->ends, now(self)->state))
        return "ended";
    if (self->choices.count == 0)
        return self->chooser == 0 ? "stuck" : "void";
    return repeated_step(self) >= 0 ? "looped" : "going";
}

static json_t *describe_choices(const struct match *self)
{
    const struct names *actions = &self->space->model->agents.items[match_mover(self)].actions;
    json_t *choices = json_array();
    for (int i = 0; i < self->choices.count; i++)
        json_array_append_new(
            choices, json_pack("{sosb}", "move",
                               result_text(names_at(actions, self->choices.items[i])), "winning",
                               !can_reach(self, self->choices.items[i], &self->wager.order,
                                          aim_of(self, self->wins[THEIRS], false))));
    return choices;
}

void match_report(const struct match *self, json_t *result)
{
    struct model *model = self->space->model;
    struct stepper *stepper = stepper_new(model);
    stepper_visit(stepper, match_start(self));
    result_put(result, "start", model_describe_state(model, match_start(self), NULL));
    result_put(result, "start_facts", describe_facts(stepper));
    result_put(result, "moves", describe_moves(self, stepper));
    result_put(result, "other_choosers", describe_choosers(self, stepper));
    stepper_visit(stepper, match_state(self));
    result_put(result, "values", model_describe_state(model, match_state(self), NULL));
    result_put(result, "facts", describe_facts(stepper));
    result_put_text(result, "state", state_name(self));
    result_put_flag(result, "winning", is_won(self, now(self)));
    result_put(result, "repeats",
               repeated_step(self) < 0 ? json_null() : json_integer(repeated_step(self) + 1));
    if (match_mover(self) >= 0) {
        result_put_text(result, "mover", names_at(&model->agent_names, match_mover(self)));
        result_put(result, "chosen", describe_actions(model, now(self)->actions));
        result_put(result, "choices", describe_choices(self));
    }
    stepper_free(stepper);
}
