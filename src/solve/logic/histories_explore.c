/* Unfolds a model into its histories, as far as a strategy remembers them. It goes depth first,
 * which is also a good order for their variables. */
#include "entente/game/stepper.h"
#include "histories.h"

static const char TOO_MANY[] = "strategies as variables are limited to 20,000 histories, 500,000 "
                               "moves and 8,000 bits of choices; "
                               "they suit small games, and memory=0 makes the fewest";

struct histories *histories_new(struct model *model, const struct sentence *sentence,
                                struct histories_shape shape)
{
    struct histories *self = memory_new(1, sizeof(*self));
    *self = (struct histories){.space = {.model = model},
                               .sentence = sentence,
                               .shape = shape,
                               .stepper = stepper_new(model),
                               .states = {.words = model->game.state_words}};
    return self;
}

void histories_free(struct histories *self)
{
    space_release(&self->space, 0);
    dd_store(&self->space.all, DD_FALSE);
    stepper_free(self->stepper);
    states_clear(&self->states);
    names_free(&self->action_names);
    interner_free(&self->numbers);
    void *blocks[] = {self->space.temporaries.items,
                      self->positions.items,
                      self->moves.items,
                      self->choices.items,
                      self->actions.items,
                      self->options.items,
                      self->scratch,
                      self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* A position is known by as much of its history as is remembered. */
static int number_of(struct histories *self, const struct position *position)
{
    const struct position *all = self->positions.items;
    const bool is_perfect = self->shape.memory == MEMORY_PERFECT;
    interner_draft_int(&self->numbers, position->state);
    for (int left = is_perfect ? 1 : self->shape.memory; left > 0 && position->parent >= 0;
         left--, position = &all[position->parent]) {
        interner_draft_int(&self->numbers,
                           is_perfect ? position->parent : all[position->parent].state);
        interner_draft_int(&self->numbers, self->shape.sees_states ? 0 : position->via);
    }
    return interner_close(&self->numbers);
}

static int add_position(struct histories *self, const uint64_t *state, int parent, int via)
{
    struct position position = {.state = states_intern(&self->states, state),
                                .parent = parent,
                                .via = via,
                                .depth = parent < 0 ? 0 : self->positions.items[parent].depth + 1};
    const int number = number_of(self, &position);
    if (number < self->positions.count)
        return number;
    /* A state that comes again makes the tree of histories infinite. */
    for (int above = parent;
         self->shape.memory == MEMORY_PERFECT && self->shape.horizon < 0 && above >= 0;
         above = self->positions.items[above].parent)
        self->has_cycle |= self->positions.items[above].state == position.state;
    LIST_PUSH(self->positions, position);
    return number;
}

static bool is_within_limits(const struct histories *self, double more_moves)
{
    if (self->positions.count > HISTORIES_MAX_POSITIONS ||
        self->moves.count + more_moves > HISTORIES_MAX_MOVES ||
        self->bit_count > HISTORIES_MAX_BITS)
        watchdog_refuse(TOO_MANY);
    return !watchdog_poll();
}

bool histories_add_root(struct histories *self, const uint64_t *state)
{
    self->root_count = add_position(self, state, -1, 0) + 1;
    return is_within_limits(self, 0);
}

static int name_of(struct histories *self, int agent, int action)
{
    return names_intern(&self->action_names,
                        names_at(&self->space.model->agents.items[agent].actions, action));
}

static bool may_take(struct histories *self, int agent, int name)
{
    const int_list *options = &self->stepper->options[agent];
    for (int i = 0; i < options->count; i++)
        if (name_of(self, agent, options->items[i]) == name)
            return true;
    return false;
}

static void add_choice(struct histories *self, int strategy)
{
    const struct set *agents = self->sentence->strategies.items[strategy].agents;
    const int first = set_has(self->shape.strategies, strategy) ? set_next(agents, 0) : -1;
    struct choice choice = {.first_option = self->options.count, .first_bit = self->bit_count};
    for (int i = 0; first >= 0 && i < self->stepper->options[first].count; i++) {
        const int name = name_of(self, first, self->stepper->options[first].items[i]);
        bool is_shared = true;
        SET_EACH(agent, agents)
            is_shared &= agent == first || may_take(self, agent, name);
        if (is_shared)
            LIST_PUSH(self->options, name);
        choice.count += is_shared;
    }
    self->bit_count += model_width(choice.count - 1);
    LIST_PUSH(self->choices, choice);
}

static bool is_at_rest(struct histories *self, int state, int count, int *actions)
{
    for (int move = 0; move < count; move++) {
        stepper_move(self->stepper, move, actions);
        if (stepper_follow(self->stepper, actions) != 1 ||
            states_find(&self->states, stepper_successor(self->stepper, 0)) != state)
            return false;
    }
    return count > 0;
}

static void add_moves(struct histories *self, int number, int count, int *actions)
{
    if (self->shape.may_rest &&
        is_at_rest(self, self->positions.items[number].state, count, actions)) {
        LIST_PUSH(self->moves, (struct history_move){.first_action = -1, .target = number});
        return;
    }
    for (int move = 0; move < count && !self->has_cycle; move++) {
        const int first_action = self->actions.count;
        stepper_move(self->stepper, move, actions);
        const int outcomes = stepper_follow(self->stepper, actions);
        if (!is_within_limits(self, outcomes < 0 ? STEPPER_MAX_OUTCOMES : outcomes))
            return;
        for (int agent = 0; agent < self->space.model->agents.count; agent++)
            LIST_PUSH(self->actions, name_of(self, agent, actions[agent]));
        for (int i = 0; i < outcomes; i++)
            LIST_PUSH(self->moves,
                      (struct history_move){
                          first_action,
                          add_position(self, stepper_successor(self->stepper, i), number, move)});
    }
}

static void expand(struct histories *self, int number, int *actions)
{
    stepper_enter(self->stepper, states_at(&self->states, self->positions.items[number].state));
    const double count = stepper_move_count(self->stepper);
    const int first_move = self->moves.count;
    self->positions.items[number].first_choice = self->choices.count;
    self->positions.items[number].is_stuck = count == 0;
    for (int strategy = 0; strategy < self->sentence->strategies.count; strategy++)
        add_choice(self, strategy);
    if (self->positions.items[number].depth != self->shape.horizon && is_within_limits(self, count))
        add_moves(self, number, (int)count, actions);
    self->positions.items[number].first_move = first_move;
    self->positions.items[number].move_count = self->moves.count - first_move;
}

bool histories_explore(struct histories *self)
{
    int *actions = memory_new(self->space.model->agents.count, sizeof(int));
    int_list open = {0};
    for (int known = 0; !self->has_cycle && is_within_limits(self, 0);) {
        for (int number = self->positions.count - 1; number >= known; number--)
            LIST_PUSH(open, number);
        known = self->positions.count;
        if (open.count == 0)
            break;
        expand(self, open.items[--open.count], actions);
    }
    free(open.items);
    free(actions);
    self->position_bits = model_width(self->positions.count - 1);
    return !self->has_cycle && !watchdog_poll();
}
