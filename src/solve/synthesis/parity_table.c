/* A winning strategy as a table of stages.
 *
 * At each stage the members take a choice that the fixpoints show to be nearer to the win. One that
 * they have taken in the same position before is tried first, so that little memory is needed. */
#include <string.h>

#include "entente/base/guard.h"
#include "parity_table.h"

enum {
    MOST_STAGES = 500000,
    MOST_MOVES_OF_A_STATE = 1000000,
    MOST_WORK = 30000000,
    MOST_OPENINGS = 10000,
    WORK_PER_STEP = 2000,
};

struct strategy_table *strategy_table_new(struct model_checker *checker)
{
    struct model *model = checker->model;
    struct strategy_table *self = memory_new(1, sizeof(*self));
    *self = (struct strategy_table){.checker = checker,
                                    .space = checker->space,
                                    .objective = checker->objective,
                                    .parity = checker->parity,
                                    .starts = starts_new(model),
                                    .stepper = stepper_new(model),
                                    .actions = memory_new(model->agents.count, sizeof(int)),
                                    .positions.words = model->game.state_words,
                                    .memoryless = SURELY};
    subgame_of(checker, checker->sentence->root, &self->subgame);
    for (int i = 0; i < self->subgame.order.count; i++)
        LIST_PUSH(*(self->subgame.order.items[i].ours ? &self->members : &self->others),
                  self->subgame.order.items[i].agents.items[0]);
    return self;
}

void strategy_table_free(struct strategy_table *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->machine_states.count; i++)
        free(self->machine_states.items[i].items);

    move_order_free(&self->subgame.order);
    starts_free(self->starts);
    stepper_free(self->stepper);
    states_clear(&self->positions);
    map_free(&self->stage_numbers);
    json_decref(self->opening);
    void *const blocks[] = {self->members.items,
                            self->others.items,
                            self->actions,
                            self->outcomes.items,
                            self->usual.items,
                            self->stages.items,
                            self->machine_states.items,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

static double count_moves(const struct strategy_table *self, const int_list *agents)
{
    double count = 1;
    for (int i = 0; i < agents->count; i++)
        count *= self->stepper->options[agents->items[i]].count;
    return count;
}

static void put_move(const struct strategy_table *self, const int_list *agents, int number)
{
    for (int i = 0; i < agents->count; i++) {
        const int_list *options = &self->stepper->options[agents->items[i]];
        self->actions[agents->items[i]] = options->items[number % options->count];
        number /= options->count;
    }
}

static int stage_at(struct strategy_table *self, const uint64_t *state, int memory)
{
    const int position = states_intern(&self->positions, state);
    const int known = map_find(&self->stage_numbers, map_pair(position, memory));
    if (position == self->usual.count)
        LIST_PUSH(self->usual, -1);
    if (known >= 0)
        return known;
    const struct edge *edge = objective_follow(self->objective, memory, state);
    if (!edge)
        return STAGE_UNFAIR;
    if (edge->target < 0 || region_has(self->space, self->checker->dead, state))
        return STAGE_OVER;
    LIST_PUSH(self->stages,
              (struct stage){.position = position, .memory = memory, .edge = edge, .choice = -1});
    return map_intern(&self->stage_numbers, map_pair(position, memory), self->stages.count - 1);
}

int strategy_table_enter(struct strategy_table *self, int stage)
{
    stepper_enter(self->stepper, states_at(&self->positions, self->stages.items[stage].position));
    if (stepper_move_count(self->stepper) <= MOST_MOVES_OF_A_STATE)
        return (int)count_moves(self, &self->members);
    self->obstacle = "a state has more than 1,000,000 joint actions";
    return 0;
}

static bool is_safe(const struct strategy_table *self, region target, const uint64_t *state)
{
    return region_has(self->space, target, state) ||
           (self->checker->fairness.count > 0 &&
            !region_has(self->space, self->checker->universe, state));
}

bool strategy_table_try(struct strategy_table *self, int stage, int choice, const struct aim *aim,
                        int_list *next)
{
    const int words = self->positions.words;
    const int replies = (int)count_moves(self, &self->others);
    put_move(self, &self->members, choice);
    self->outcomes.count = 0;
    bool has_hope = !aim || !model_checker_needs_hope(self->checker);
    for (int reply = 0; reply < replies; reply++) {
        put_move(self, &self->others, reply);
        const int count = stepper_follow(self->stepper, self->actions);
        self->work += count + 1;
        self->obstacle =
            count < 0 ? "a joint action has more than 1,000,000 outcomes" : self->obstacle;
        for (int i = 0; i < count; i++) {
            const uint64_t *outcome = stepper_successor(self->stepper, i);
            if (aim && !is_safe(self, aim->within, outcome))
                return false;
            has_hope = has_hope || region_has(self->space, aim->hope, outcome);
            for (int word = 0; word < words; word++)
                LIST_PUSH(self->outcomes, outcome[word]);
        }
    }
    if (!has_hope)
        return false;
    for (int at = 0; at < self->outcomes.count; at += words) {
        const int found =
            stage_at(self, self->outcomes.items + at, self->stages.items[stage].edge->target);
        if (found != STAGE_UNFAIR && next)
            LIST_PUSH(*next, found);
    }
    return true;
}

static json_t *describe_choice(const struct strategy_table *self)
{
    const struct model *model = self->space->model;
    json_t *actions = describe_actions(model, self->actions);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const char *agent = NULL;
    const json_t *action = NULL;
    json_object_foreach(actions, agent, action) {
        if (self->members.count > 1 && !model->takes_turns)
            fprintf(out, "%s%s=", ftell(out) ? " " : "", agent);
        fputs(json_string_value(action), out);
    }
    char *text = text_end(&builder);
    json_t *described = *text ? result_text(text) : NULL;
    json_decref(actions);
    free(text);
    return described;
}

/* The moves are kept as an object's keys. Where the goal is met already, any move will do. */
static json_t *list_openings(struct strategy_table *self, const uint64_t *state)
{
    const struct edge *edge = objective_follow(self->objective, 0, state);
    if (region_has(self->space, self->checker->dead, state))
        return json_object();
    const struct threat threat =
        edge->target < 0
            ? (struct threat){0}
            : parity_solver_threat(self->parity, parity_solver_safe_aim(self->parity, edge));
    stepper_enter(self->stepper, state);
    const double count = count_moves(self, &self->members);
    if (count > MOST_OPENINGS || json_is_null(self->opening))
        return json_null();
    json_t *moves = json_object();
    memset(self->actions, -1, self->space->model->agents.count * sizeof(int));
    for (int choice = 0; choice < count; choice++) {
        put_move(self, &self->members, choice);
        json_t *move = describe_choice(self);
        const char *text = json_string_value(move);
        if (move && (!self->opening || json_object_get(self->opening, text)) &&
            !region_spoils_at(self->space, &self->subgame.order,
                              (struct moment){state, self->actions}, threat))
            result_put_flag(moves, text, true);
        json_decref(move);
    }
    return moves;
}

static void add_start(struct strategy_table *self)
{
    const uint64_t *state = NULL;
    long work = 0;
    const bool goes_on = starts_step(self->starts, &state, &work);
    self->work++;
    if (state && region_has(self->space, self->checker->picked, state)) {
        json_t *opening = list_openings(self, state);
        json_decref(self->opening);
        self->opening = opening;
        stage_at(self, state, 0);
        self->start_count = self->stages.count;
    }
    if (!watchdog_poll()) {
        self->phase = goes_on ? STARTING : EXPLORING;
        return;
    }
    DISCARD(starts_free, self->starts);
    self->starts = starts_new(self->space->model);
    json_decref(self->opening);
    self->opening = NULL;
}

static void explore(struct strategy_table *self, int number)
{
    const struct stage stage = self->stages.items[number];
    const int count = strategy_table_enter(self, number);
    const struct aim nearer =
        count > 1 ? parity_solver_aim(self->parity, stage.memory, stage.edge, self->stepper->state)
                  : (struct aim){0};
    const struct aim *aim = count > 1 ? &nearer : NULL;
    const int usual = self->usual.items[stage.position];
    int choice = usual;
    if (count > 0 && (usual < 0 || !strategy_table_try(self, number, usual, aim, NULL)))
        for (choice = 0; choice < count && !strategy_table_try(self, number, choice, aim, NULL);)
            choice++;
    self->stages.items[number].choice = choice;
    self->usual.items[stage.position] = usual < 0 ? choice : usual;
    self->memoryless = usual >= 0 && choice != usual ? UNSURE : self->memoryless;
}

/* Keeps only the stages that the usual choices lead to. */
static void follow_usual(struct strategy_table *self)
{
    map_free(&self->stage_numbers);
    self->stages.count = self->start_count;
    for (int i = 0; i < self->start_count; i++)
        map_intern(&self->stage_numbers, map_pair(self->stages.items[i].position, 0), i);
    for (int i = 0; i < self->stages.count; i++) {
        const int choice = self->stages.items[i].choice =
            self->usual.items[self->stages.items[i].position];
        strategy_table_enter(self, i);
        strategy_table_try(self, i, choice, NULL, NULL);
    }
}

/* The machine's state is the objective's, unless two edges into one need different choices. */
static bool number_memories(struct strategy_table *self, bool by_edges)
{
    struct map numbers = {0};
    struct map choices = {0};
    bool agree = true;
    for (int i = 0; i < self->machine_states.count; i++)
        self->machine_states.items[i].count = 0;
    LIST_PUSH(self->machine_states.items[0], map_intern(&numbers, 0, 0));
    for (int i = 0; i < self->stages.count; i++) {
        struct stage *stage = &self->stages.items[i];
        const int fresh = numbers.count;
        const long key =
            by_edges ? stage->edge - self->objective->edges.items + 1 : stage->edge->target;
        stage->after = map_intern(&numbers, self->memoryless == SURELY ? 0 : (uint64_t)key, fresh);
        if (stage->after == fresh)
            LIST_PUSH(self->machine_states.items[stage->edge->target], fresh);
        agree &= map_intern(&choices, map_pair(stage->position, stage->after), stage->choice) ==
                 stage->choice;
    }
    self->memory_count = numbers.count;
    map_free(&choices);
    map_free(&numbers);
    return agree;
}

static void finish(struct strategy_table *self)
{
    const int explored = self->stages.count;
    if (self->memoryless == UNSURE) {
        self->memoryless = strategy_table_forget(self);
        self->stages.count = explored;
        if (self->memoryless == SURELY)
            follow_usual(self);
    }
    while (self->machine_states.count < objective_state_count(self->objective))
        LIST_PUSH(self->machine_states, (int_list){0});
    if (!number_memories(self, false))
        number_memories(self, true);
    self->phase = FINISHED;
}

bool strategy_table_step(struct strategy_table *self)
{
    const int mark = space_mark(self->space);
    const long enough = self->work + WORK_PER_STEP;
    if (self->phase == STARTING)
        add_start(self);
    else if (self->explored == self->stages.count)
        finish(self);
    while (self->phase == EXPLORING && self->explored < self->stages.count && self->work < enough &&
           !self->obstacle)
        explore(self, self->explored++);
    space_release(self->space, mark);
    if (self->stages.count > MOST_STAGES || self->work > MOST_WORK)
        self->obstacle = "the strategy can lead to more than 500,000 positions or 30,000,000 moves";
    return self->phase == FINISHED || self->obstacle;
}

json_t *strategy_table_opening(const struct strategy_table *self)
{
    json_t *moves =
        self->phase == STARTING || json_is_null(self->opening) ? json_null() : json_array();
    const char *move = NULL;
    const json_t *unused = NULL;
    json_object_foreach(self->opening, move, unused)
        json_array_append_new(moves, json_string(move));
    return moves;
}

const char *strategy_table_obstacle(const struct strategy_table *self)
{
    return self->obstacle;
}

json_t *strategy_table_is_memoryless(const struct strategy_table *self)
{
    return self->obstacle || self->memoryless == UNSURE ? json_null()
                                                        : json_boolean(self->memoryless);
}

int strategy_table_row_count(const struct strategy_table *self)
{
    return self->stages.count;
}

int strategy_table_memory_count(const struct strategy_table *self)
{
    return self->memory_count;
}

struct strategy_table_row strategy_table_row(struct strategy_table *self, int number,
                                             struct stepper **stepper)
{
    const struct stage *stage = &self->stages.items[number];
    strategy_table_enter(self, number);
    put_move(self, &self->members, stage->choice);
    *stepper = self->stepper;
    return (struct strategy_table_row){
        self->stepper->state,
        &self->machine_states.items[self->memoryless == SURELY ? 0 : stage->memory], stage->after,
        self->actions};
}
