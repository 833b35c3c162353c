/* Follows the members' uniform strategies through all their plays, even once the goal is met: a
 * strategy that is handed over must be uniform there too. */
#include "uniform.h"

enum { MOST_DESCRIBED = 1000, MOST_UNFOLDED_TO_DESCRIBE = 100000, MOST_STEPS_DESCRIBED = 100 };

static void add_row(struct unfolding *self, int state, int parent)
{
    const int before = parent < 0 ? 0 : self->rows.items[parent].after;
    const int count = self->solver->members.count;
    if (map_find(&self->numbers, map_pair(state, before)) >= 0)
        return;
    for (int member = 0; member < count; member++)
        self->key[member] = uniform_solver_recall(self->solver, member,
                                                  unfolding_memory(self, before, member), state);
    const int after = interner_add(&self->memories, self->key, count * sizeof(int));
    map_intern(&self->numbers, map_pair(state, before), self->rows.count);
    LIST_PUSH(self->rows, (struct unfolded){
                              .state = state, .before = before, .after = after, .parent = parent});
}

int unfolding_option(const struct unfolding *self, int row, int member)
{
    const struct unfolded *at = &self->rows.items[row];
    return uniform_solver_option(self->solver, member, unfolding_memory(self, at->after, member),
                                 at->state);
}

/* Whether the members' part of a move is these options. */
static bool is_taken(const struct unfolding *self, int state, int move, const int *options)
{
    const int_list *members = &self->solver->members;
    for (int agent = 0, member = 0; member < members->count; agent++) {
        const int count = view_at(self->solver->goal.graph, state, agent)->option_count;
        if (agent == members->items[member] && move % count != options[member++])
            return false;
        move /= count;
    }
    return true;
}

/* Returns the work. */
static long expand(struct unfolding *self, int row)
{
    const struct view_graph *graph = self->solver->goal.graph;
    const int state = self->rows.items[row].state;
    const int first = graph->first_moves.items[state];
    const int count = graph->first_moves.items[state + 1] - first;
    int *options = self->key + self->solver->members.count;
    for (int member = 0; member < self->solver->members.count; member++) {
        const int option = unfolding_option(self, row, member);
        options[member] = option < 0 ? 0 : option;
    }
    for (int move = 0; move < count; move++) {
        if (!is_taken(self, state, move, options))
            continue;
        for (int at = graph->first_outcomes.items[first + move];
             at < graph->first_outcomes.items[first + move + 1]; at++)
            add_row(self, graph->outcomes.items[at], row);
    }
    return count + 1;
}

bool unfolding_step(struct unfolding *self)
{
    const struct uniform_solver *solver = self->solver;
    if (!self->key) {
        self->key = memory_new(2 * (size_t)solver->members.count, sizeof(int));
        for (int member = 0; member < solver->members.count; member++)
            self->key[member] = RECALL_AT_START;
        interner_add(&self->memories, self->key, solver->members.count * sizeof(int));
        for (int i = 0; i < solver->starts.count; i++)
            add_row(self, solver->starts.items[i], -1);
    }
    for (long work = 0; work < OBSERVED_WORK_PER_STEP && self->expanded < self->rows.count;)
        work += expand(self, self->expanded++);
    return self->expanded == self->rows.count;
}

void unfolding_clear(struct unfolding *self)
{
    interner_free(&self->memories);
    map_free(&self->numbers);
    free(self->rows.items);
    free(self->key);
    *self = (struct unfolding){0};
}

/* What an agent has observed on one way to a row, as far as it remembers, oldest first. */
static json_t *describe_past(const struct unfolding *self, int row, int agent)
{
    const struct uniform_solver *solver = self->solver;
    json_t *past = json_array();
    for (int left = solver->search ? solver->memory : MOST_STEPS_DESCRIBED;
         left > 0 && self->rows.items[row].parent >= 0; left--) {
        row = self->rows.items[row].parent;
        json_t *seen = view_graph_describe(solver->goal.graph, agent, self->rows.items[row].state);
        json_array_insert_new(past, 0, json_pack("{so}", "state", seen));
    }
    return past;
}

static json_t *describe_decision(const struct unfolding *self, int row, int member, int option)
{
    const struct view_graph *graph = self->solver->goal.graph;
    const int agent = self->solver->members.items[member];
    const int state = self->rows.items[row].state;
    const int action = graph->options.items[view_at(graph, state, agent)->first_option + option];
    return json_pack(
        "{sosososo}", "strategy", result_text(names_at(&graph->model->agent_names, agent)), "past",
        describe_past(self, row, agent), "state", view_graph_describe(graph, agent, state),
        "action", result_text(names_at(&graph->model->agents.items[agent].actions, action)));
}

json_t *uniform_solver_describe(struct uniform_solver *self)
{
    struct unfolding unfolding = {.solver = self};
    while (!unfolding_step(&unfolding) && unfolding.rows.count < MOST_UNFOLDED_TO_DESCRIBE)
        continue;
    struct map told = {0};
    json_t *decisions = json_array();
    for (int row = 0; row < unfolding.rows.count && told.count < MOST_DESCRIBED; row++) {
        const struct unfolded *at = &unfolding.rows.items[row];
        for (int member = 0; member < self->members.count; member++) {
            const int view = view_number(self->goal.graph, at->state, self->members.items[member]);
            const uint64_t key = map_pair(view, unfolding_memory(&unfolding, at->after, member));
            const int option = unfolding_option(&unfolding, row, member);
            if (option < 0 || self->goal.graph->views.items[view].option_count < 2 ||
                map_find(&told, key) >= 0)
                continue;
            map_intern(&told, key, 0);
            json_array_append_new(decisions, describe_decision(&unfolding, row, member, option));
        }
    }
    map_free(&told);
    unfolding_clear(&unfolding);
    return decisions;
}
