/* A winning strategy of a parity game on a model, listed by a breadth-first search of the product
 * with the objective. At each vertex the members take a choice that the ranks of the nested
 * fixpoint show to be nearer to the win. One that they have taken in the same position before is
 * tried first, so that little memory is needed; if some still is, memoryless.c looks for a way
 * without. */
#include "parity_table.h"

#include <assert.h>
#include <string.h>

#include "entente/base/guard.h"

enum {
    MOST_MOVES_OF_A_STATE = 1000000,
    MOST_WORK = 30000000,
    MOST_OPENINGS = 10000,
    WORK_PER_STEP = 2000,
    ROWS_PER_STEP = 500,
};

static bool solve(struct strategy_table *table)
{
    struct parity_table *self = (struct parity_table *)table;
    struct model_checker *checker = self->checker;
    const bool is_done = model_checker_step(checker);
    model_checker_tell_step(checker, table->run, &self->states);
    if (!is_done)
        return false;
    table->failure = model_checker_failure(checker);
    table->wins = model_checker_holds(checker);
    if (table->failure || !table->wins)
        return true;
    self->space = checker->space;
    self->objective = checker->objective;
    self->parity = checker->parity;
    self->starts = starts_new(checker->model);
    self->stepper = stepper_new(checker->model);
    self->actions = memory_new(checker->model->agents.count, sizeof(int));
    subgame_of(checker, checker->sentence->root, &self->subgame);
    for (int i = 0; i < self->subgame.order.count; i++) {
        const struct chooser *chooser = &self->subgame.order.items[i];
        int_list *side = chooser->ours ? &self->members : &self->others;
        LIST_PUSH(*side, chooser->agents.items[0]);
    }
    return true;
}

static double count_moves(const struct parity_table *self, const int_list *agents)
{
    double count = 1;
    for (int i = 0; i < agents->count; i++)
        count *= self->stepper->options[agents->items[i]].count;
    return count;
}

static void put_move(const struct parity_table *self, const int_list *agents, int number)
{
    for (int i = 0; i < agents->count; i++) {
        const int_list *options = &self->stepper->options[agents->items[i]];
        self->actions[agents->items[i]] = options->items[number % options->count];
        number /= options->count;
    }
}

static int vertex_at(struct parity_table *self, const uint64_t *state, int memory)
{
    const int position = states_intern(&self->positions, state);
    const int known = map_find(&self->vertex_numbers, map_pair(position, memory));
    if (position == self->usual.count)
        LIST_PUSH(self->usual, -1);
    if (known >= 0)
        return known;
    const struct edge *edge = objective_follow(self->objective, memory, state);
    if (!edge)
        return VERTEX_UNFAIR;
    if (edge->target < 0 || region_has(self->space, self->checker->dead, state))
        return VERTEX_OVER;
    LIST_PUSH(self->vertices,
              (struct vertex){.position = position, .memory = memory, .edge = edge, .choice = -1});
    return map_intern(&self->vertex_numbers, map_pair(position, memory), self->vertices.count - 1);
}

int parity_table_enter(struct parity_table *self, int vertex)
{
    stepper_enter(self->stepper,
                  states_at(&self->positions, self->vertices.items[vertex].position));
    if (stepper_move_count(self->stepper) <= MOST_MOVES_OF_A_STATE)
        return (int)count_moves(self, &self->members);
    self->table.obstacle = "a state has more than 1,000,000 joint actions";
    return 0;
}

/* An outcome from which no fair path goes on does not count against us. */
static bool is_safe(const struct parity_table *self, region target, const uint64_t *state)
{
    return region_has(self->space, target, state) ||
           (self->checker->fairness.count > 0 &&
            !region_has(self->space, self->checker->universe, state));
}

bool parity_table_try(struct parity_table *self, int vertex, int choice, const struct aim *aim,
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
        if (count < 0)
            self->table.obstacle = "a joint action has more than 1,000,000 outcomes";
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
            vertex_at(self, self->outcomes.items + at, self->vertices.items[vertex].edge->target);
        if (found != VERTEX_UNFAIR && next)
            LIST_PUSH(*next, found);
    }
    return true;
}

static json_t *describe_choice(const struct parity_table *self)
{
    const struct model *model = self->space->model;
    json_t *actions = describe_actions(model, self->actions);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const char *agent = NULL;
    const json_t *action = NULL;
    json_object_foreach(actions, agent, action) {
        if (self->members.count > 1 && !model->has_turns)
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
static json_t *list_openings(struct parity_table *self, const uint64_t *state)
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

static void add_start(struct parity_table *self)
{
    const uint64_t *state = NULL;
    long work = 0;
    const bool goes_on = starts_step(self->starts, &state, &work);
    self->work++;
    if (state && region_has(self->space, self->checker->picked, state)) {
        json_t *opening = list_openings(self, state);
        json_decref(self->opening);
        self->opening = opening;
        vertex_at(self, state, 0);
        self->start_count = self->vertices.count;
    }
    if (watchdog_poll()) {
        /* The openings of this start may be wrong, so the search of starts begins again. */
        DISCARD(starts_free, self->starts);
        DISCARD(json_decref, self->opening);
        self->starts = starts_new(self->space->model);
    } else if (!goes_on) {
        self->table.opening = self->opening;
        self->phase = EXPLORING;
    }
}

static void explore(struct parity_table *self, int number)
{
    const struct vertex vertex = self->vertices.items[number];
    const int count = parity_table_enter(self, number);
    const struct aim nearer =
        count > 1 ? parity_solver_aim(self->parity, vertex.edge, self->stepper->state)
                  : (struct aim){0};
    const struct aim *aim = count > 1 ? &nearer : NULL;
    const int usual = self->usual.items[vertex.position];
    int choice = usual;
    if (count > 0 && (usual < 0 || !parity_table_try(self, number, usual, aim, NULL))) {
        choice = 0;
        while (choice < count && !parity_table_try(self, number, choice, aim, NULL))
            choice++;
    }
    self->vertices.items[number].choice = choice;
    if (usual < 0)
        self->usual.items[vertex.position] = choice;
    else if (choice != usual)
        self->table.memoryless = UNSURE;
}

/* Keeps only the vertices that the usual choices lead to. */
static void follow_usual(struct parity_table *self)
{
    map_free(&self->vertex_numbers);
    self->vertices.count = self->start_count;
    for (int i = 0; i < self->start_count; i++)
        map_intern(&self->vertex_numbers, map_pair(self->vertices.items[i].position, 0), i);
    for (int i = 0; i < self->vertices.count; i++) {
        const int choice = self->usual.items[self->vertices.items[i].position];
        self->vertices.items[i].choice = choice;
        parity_table_enter(self, i);
        parity_table_try(self, i, choice, NULL, NULL);
    }
}

/* Numbers the machine's states: one for each of the objective's, or else for each of its edges.
 * Fails if that would give one state two choices in a position, as two edges into one state may
 * need. */
static bool number_memories(struct parity_table *self, bool by_edges)
{
    struct map numbers = {0};
    struct map choices = {0};
    bool agree = true;
    for (int i = 0; i < self->machine_states.count; i++)
        self->machine_states.items[i].count = 0;
    LIST_PUSH(self->machine_states.items[0], map_intern(&numbers, 0, 0));
    for (int i = 0; i < self->vertices.count; i++) {
        struct vertex *vertex = &self->vertices.items[i];
        const int fresh = numbers.count;
        const long key =
            by_edges ? vertex->edge - self->objective->edges.items + 1 : vertex->edge->target;
        vertex->after =
            map_intern(&numbers, self->table.memoryless == SURELY ? 0 : (uint64_t)key, fresh);
        if (vertex->after == fresh)
            LIST_PUSH(self->machine_states.items[vertex->edge->target], fresh);
        agree &= map_intern(&choices, map_pair(vertex->position, vertex->after), vertex->choice) ==
                 vertex->choice;
    }
    self->memory_count = numbers.count;
    map_free(&choices);
    map_free(&numbers);
    return agree;
}

static void settle_memory(struct parity_table *self)
{
    const int explored = self->vertices.count;
    if (self->table.memoryless == UNSURE) {
        self->table.memoryless = parity_table_find_memoryless(self);
        self->vertices.count = explored;
        if (self->table.memoryless == SURELY)
            follow_usual(self);
    }
    while (self->machine_states.count < objective_state_count(self->objective))
        LIST_PUSH(self->machine_states, (int_list){0});
    if (!number_memories(self, false))
        number_memories(self, true);
    self->table.position_count = self->vertices.count;
    self->phase = ADDING_ROWS;
}

static const int_list *facts_here(struct parity_table *self, struct machine_writer *writer,
                                  int_list *scratch)
{
    scratch->count = 0;
    features_list(&self->features, self->stepper, scratch);
    return machine_writer_keep(writer, scratch);
}

static void add_row(struct parity_table *self, int number, struct machine_writer *writer,
                    int_list *scratch)
{
    const struct vertex *vertex = &self->vertices.items[number];
    parity_table_enter(self, number);
    put_move(self, &self->members, vertex->choice);
    const int_list *facts = NULL; /* they are listed only if a rule will read them */
    if (self->memory_count > 1) {
        const int_list *befores = &self->machine_states.items[vertex->memory];
        facts = facts_here(self, writer, scratch);
        for (int i = 0; i < befores->count; i++)
            machine_writer_add_transition(writer, befores->items[i], facts, vertex->after);
    }
    for (int i = 0; i < self->members.count; i++) {
        const int agent = self->members.items[i];
        const int first = self->labels.firsts.items[agent];
        const int_list *options = &self->stepper->options[agent];
        if (options->count == 1)
            continue;
        if (!facts)
            facts = facts_here(self, writer, scratch);
        scratch->count = 0;
        for (int j = 0; j < options->count; j++)
            LIST_PUSH(*scratch, first + options->items[j]);
        machine_writer_add_output(writer, vertex->after, facts,
                                  machine_writer_keep(writer, scratch),
                                  first + self->actions[agent]);
    }
}

static bool list(struct strategy_table *table, struct machine_writer *writer)
{
    struct parity_table *self = (struct parity_table *)table;
    assert(table->wins);
    if (self->phase == ADDING_ROWS) {
        int_list scratch = {0};
        for (int i = 0; i < ROWS_PER_STEP && self->rows_done < self->vertices.count; i++)
            add_row(self, self->rows_done++, writer, &scratch);
        free(scratch.items);
        return self->rows_done == self->vertices.count;
    }
    const int mark = space_mark(self->space);
    const long enough = self->work + WORK_PER_STEP;
    if (self->phase == STARTING)
        add_start(self);
    else if (self->explored == self->vertices.count)
        settle_memory(self);
    while (self->phase == EXPLORING && self->explored < self->vertices.count &&
           self->work < enough && !table->obstacle)
        explore(self, self->explored++);
    space_release(self->space, mark);
    table->listed = self->explored;
    if (self->vertices.count > STRATEGY_MOST_POSITIONS || self->work > MOST_WORK)
        table->obstacle =
            "the strategy can lead to more than 500,000 positions or 30,000,000 moves";
    return table->obstacle != NULL;
}

static void report(const struct strategy_table *table, json_t *result)
{
    model_checker_report_warnings(((const struct parity_table *)table)->checker, result);
}

static void free_table(struct strategy_table *table)
{
    struct parity_table *self = (struct parity_table *)table;
    for (int i = 0; i < self->machine_states.count; i++)
        free(self->machine_states.items[i].items);
    move_order_free(&self->subgame.order);
    starts_free(self->starts);
    stepper_free(self->stepper);
    states_clear(&self->positions);
    map_free(&self->vertex_numbers);
    json_decref(self->opening);
    json_decref(self->states);
    features_free(&self->features);
    model_checker_free(self->checker);
    labels_clear(&self->labels);
    void *const blocks[] = {self->members.items,
                            self->others.items,
                            self->actions,
                            self->outcomes.items,
                            self->usual.items,
                            self->vertices.items,
                            self->machine_states.items,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct strategy_table *parity_table_new(struct space_cache *spaces, struct sentence *goal,
                                        const struct set *coalition, struct logic_options options)
{
    static const struct strategy_table_ops ops = {
        .method = "by the fixpoints of a parity game, its product with the goal's automaton",
        .solve = solve,
        .list = list,
        .report = report,
        .free = free_table};
    struct model *model = space_cache_model(spaces);
    options.is_for_table = true;
    struct parity_table *self = memory_new(1, sizeof(*self));
    *self = (struct parity_table){
        .table = {.ops = &ops,
                  .memoryless = SURELY,
                  .why_unsure = "no strategy without memory was found within the search's budget"},
        .checker = model_checker_new(spaces, &options),
        .features.model = model,
        .positions.words = model->game.state_words};
    self->table.naming = labels_naming(&self->labels, model, &self->features.names);
    model_checker_ask_goal(self->checker, goal, coalition);
    return &self->table;
}
