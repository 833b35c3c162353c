/* Uniform strategies as a table. A member's rules are learnt from the facts of its own views, so
 * they can read no others. Each member's memory is made small by itself, since to merge across
 * members would let one go by what another has seen. The machine is the product of those. */
#include "../logic/observed.h"
#include "entente/game/features.h"
#include "state_merging.h"
#include "strategy_table.h"

enum { ROWS_PER_STEP = 500 };

/* One member's own machine, whose inputs are its views. */
struct controller {
    struct map states; /* by what it remembers */
    behaviour_list behaviours;
    struct map known; /* their states and inputs */
    int *classes;     /* by state, once they are merged */
    bool remembers;
};

struct uniform_table {
    struct strategy_table table;
    struct model_checker *checker;
    json_t *states; /* how many can be reached, once that is told */
    struct labels labels;
    struct names facts;

    struct unfolding unfolding;
    struct set *reads_options; /* members whose observed values do not tell their views apart */
    struct controller *controllers; /* by member */
    int member_count;
    int rows_noted, rows_written;
    struct interner machine_states; /* each a class of every member */
    struct interner written;        /* the examples so far */
    int_list scratch;
};

static bool solve(struct strategy_table *table)
{
    struct uniform_table *self = (struct uniform_table *)table;
    const bool is_done = model_checker_step(self->checker);
    model_checker_tell_step(self->checker, table->run, &self->states);
    if (!is_done)
        return false;
    table->failure = model_checker_failure(self->checker);
    table->wins = model_checker_holds(self->checker);
    self->unfolding.solver = model_checker_uniform_solver(self->checker);
    table->is_needless = table->wins && !table->failure && !self->unfolding.solver;
    return true;
}

static void add_fact(struct uniform_table *self, struct text_builder *builder)
{
    char *name = text_end(builder);
    const int fact = names_intern(&self->facts, name);
    free(name);
    for (int i = 0; i < self->scratch.count; i++)
        if (self->scratch.items[i] == fact)
            return;
    LIST_PUSH(self->scratch, fact);
}

static void add_value(struct uniform_table *self, int number, int state)
{
    const struct view_graph *graph = self->checker->views;
    const struct variable *variable = &graph->model->variables.items[number];
    const int64_t value = variable_get(variable, states_at(&graph->states, state));
    if (variable->width == 0 || (variable->is_truth && !value))
        return;
    struct text_builder builder;
    feature_write_value(text_begin(&builder), graph->model, number, value);
    add_fact(self, &builder);
}

/* Adds to the scratch list what an agent observes in a state. */
static void add_observed(struct uniform_table *self, int agent, int state)
{
    const struct view_graph *graph = self->checker->views;
    const struct model *model = graph->model;
    const int_list *seen = &model->agents.items[agent].seen;
    if (!set_has(graph->observers, agent)) {
        for (int number = 0; number < model->variables.count; number++)
            if (!model->variables.items[number].is_derived)
                add_value(self, number, state);
        return;
    }
    for (int i = 0; i < seen->count; i++)
        add_value(self, seen->items[i], state);
    const struct view *view = view_at(graph, state, agent);
    for (int i = 0; set_has(self->reads_options, agent) && i < view->option_count; i++) {
        struct text_builder builder;
        feature_write_option(text_begin(&builder), model, agent,
                             graph->options.items[view->first_option + i], true);
        add_fact(self, &builder);
    }
}

/* Without memory, a view in which there is nothing to choose needs no telling apart. */
static void find_who_reads_options(struct uniform_table *self)
{
    const struct view_graph *graph = self->checker->views;
    const bool remembers = self->table.memoryless != SURELY;
    struct interner values = {0};
    self->reads_options = set_new(graph->model->agents.count);
    for (int number = 0; number < graph->views.count; number++) {
        const struct view *view = &graph->views.items[number];
        const int_list *seen = &graph->model->agents.items[view->agent].seen;
        if (!set_has(graph->observers, view->agent) || (!remembers && view->option_count < 2))
            continue;
        interner_draft_int(&values, view->agent);
        for (int i = 0; i < seen->count; i++) {
            const int64_t value = variable_get(&graph->model->variables.items[seen->items[i]],
                                               states_at(&graph->states, view->state));
            interner_draft(&values, &value, sizeof(value));
        }
        const int known = values.count;
        if (interner_close(&values) < known)
            set_add(self->reads_options, view->agent);
    }
    interner_free(&values);
}

/* A member's own state, among the memories of all. */
static int own_state(const struct uniform_table *self, int memories, int member)
{
    struct map *states = &self->controllers[member].states;
    const int memory = unfolding_memory(&self->unfolding, memories, member);
    return map_intern(states, map_pair(0, memory), states->count);
}

static void note(struct controller *self, struct behaviour behaviour)
{
    const uint64_t key = map_pair(2 * behaviour.state + behaviour.is_transition, behaviour.input);
    if (map_intern(&self->known, key, self->behaviours.count) == self->behaviours.count)
        LIST_PUSH(self->behaviours, behaviour);
}

static void note_row(struct uniform_table *self, int number, int member)
{
    const struct view_graph *graph = self->checker->views;
    const struct unfolded *row = &self->unfolding.rows.items[number];
    const int view = view_number(graph, row->state, self->unfolding.solver->members.items[member]);
    const int before = own_state(self, row->before, member); /* the first row's is the start */
    const int after = own_state(self, row->after, member);
    const int option = unfolding_option(&self->unfolding, number, member);
    note(
        &self->controllers[member],
        (struct behaviour){.state = before, .input = view, .answer = after, .is_transition = true});
    if (graph->views.items[view].option_count > 1)
        note(&self->controllers[member],
             (struct behaviour){.state = after, .input = view, .answer = option < 0 ? 0 : option});
}

static int machine_state(struct uniform_table *self, int memories)
{
    for (int member = 0; member < self->member_count; member++)
        interner_draft_int(&self->machine_states,
                           self->controllers[member].classes[own_state(self, memories, member)]);
    return interner_close(&self->machine_states);
}

static void settle_memory(struct uniform_table *self)
{
    bool remembers = false;
    for (int member = 0; member < self->member_count; member++) {
        struct controller *own = &self->controllers[member];
        own->classes = merge_states(&own->behaviours, own->states.count);
        for (int state = 0; state < own->states.count; state++)
            own->remembers |= own->classes[state] > 0;
        remembers |= own->remembers;
    }
    self->table.position_count = self->unfolding.rows.count;
    if (!remembers)
        self->table.memoryless = SURELY;
    else
        self->table.memoryless = self->unfolding.solver->least_memory > 0 ? SURELY_NOT : UNSURE;
    find_who_reads_options(self);
}

/* Closes the draft of an example, and says whether it is new. */
static bool is_new_example(struct uniform_table *self)
{
    const int known = self->written.count;
    return interner_close(&self->written) == known;
}

static void add_transition(struct uniform_table *self, const struct unfolded *row,
                           struct machine_writer *writer)
{
    const int *agents = self->unfolding.solver->members.items;
    const int before = machine_state(self, row->before);
    const int after = machine_state(self, row->after);
    interner_draft_int(&self->written, -1 - before);
    for (int member = 0; member < self->member_count; member++)
        if (self->controllers[member].remembers)
            interner_draft_int(&self->written,
                               view_number(self->checker->views, row->state, agents[member]));
    if (!is_new_example(self))
        return;
    self->scratch.count = 0;
    for (int member = 0; member < self->member_count; member++)
        if (self->controllers[member].remembers)
            add_observed(self, agents[member], row->state);
    machine_writer_add_transition(writer, before, machine_writer_keep(writer, &self->scratch),
                                  after);
}

static void add_output(struct uniform_table *self, int number, int member,
                       struct machine_writer *writer)
{
    const struct view_graph *graph = self->checker->views;
    const struct unfolded *row = &self->unfolding.rows.items[number];
    const int agent = self->unfolding.solver->members.items[member];
    const struct view *view = view_at(graph, row->state, agent);
    const int after = machine_state(self, row->after);
    interner_draft_int(&self->written, after);
    interner_draft_int(&self->written, view_number(graph, row->state, agent));
    if (!is_new_example(self) || view->option_count < 2)
        return;
    self->scratch.count = 0;
    add_observed(self, agent, row->state);
    const int_list *facts = machine_writer_keep(writer, &self->scratch);
    self->scratch.count = 0;
    for (int i = 0; i < view->option_count; i++)
        LIST_PUSH(self->scratch,
                  self->labels.firsts.items[agent] + graph->options.items[view->first_option + i]);
    const int option = unfolding_option(&self->unfolding, number, member);
    machine_writer_add_output(writer, after, facts, machine_writer_keep(writer, &self->scratch),
                              self->scratch.items[option < 0 ? 0 : option]);
}

static bool list(struct strategy_table *table, struct machine_writer *writer)
{
    struct uniform_table *self = (struct uniform_table *)table;
    struct unfolding *unfolding = &self->unfolding;
    if (!self->controllers) {
        if (unfolding_step(unfolding)) {
            self->controllers =
                memory_new(unfolding->solver->members.count, sizeof(struct controller));
            self->member_count = unfolding->solver->members.count;
        }
        table->listed = unfolding->rows.count;
        if (unfolding->rows.count > STRATEGY_MOST_POSITIONS)
            table->obstacle = "the strategy can lead to more than 500,000 positions";
        return table->obstacle != NULL;
    }
    const int count = unfolding->rows.count;
    for (int i = 0; i < ROWS_PER_STEP && self->rows_noted < count; i++, self->rows_noted++)
        for (int member = 0; member < self->member_count; member++)
            note_row(self, self->rows_noted, member);
    if (self->rows_noted < count)
        return false;
    if (!self->reads_options)
        settle_memory(self);
    for (int i = 0; i < ROWS_PER_STEP && self->rows_written < count; i++, self->rows_written++) {
        if (table->memoryless != SURELY)
            add_transition(self, &unfolding->rows.items[self->rows_written], writer);
        for (int member = 0; member < self->member_count; member++)
            add_output(self, self->rows_written, member, writer);
    }
    return self->rows_written == count;
}

static void report(const struct strategy_table *table, json_t *result)
{
    const struct model_checker *checker = ((const struct uniform_table *)table)->checker;
    model_checker_report_warnings(checker, result);
    model_checker_report_memory(checker, result);
    if (model_checker_fault(checker))
        result_put(result, "fault", result_error(model_checker_fault(checker)));
}

static void free_table(struct strategy_table *table)
{
    struct uniform_table *self = (struct uniform_table *)table;
    unfolding_clear(&self->unfolding);
    model_checker_free(self->checker);
    json_decref(self->states);
    labels_clear(&self->labels);
    names_free(&self->facts);
    interner_free(&self->machine_states);
    interner_free(&self->written);
    for (int member = 0; member < self->member_count; member++) {
        struct controller *controller = &self->controllers[member];
        map_free(&controller->states);
        map_free(&controller->known);
        free(controller->behaviours.items);
        free(controller->classes);
    }
    free(self->controllers);
    free(self->reads_options);
    free(self->scratch.items);
    free(self);
}

struct strategy_table *uniform_table_new(struct space_cache *spaces, struct sentence *goal,
                                         const struct set *coalition,
                                         const struct logic_options *options)
{
    static const struct strategy_table_ops ops = {
        .method = "by a search among strategies that keep to what their agents observe",
        .solve = solve,
        .list = list,
        .report = report,
        .free = free_table};
    struct uniform_table *self = memory_new(1, sizeof(*self));
    *self = (struct uniform_table){
        .table = {.ops = &ops,
                  .why_unsure = "no strategy without memory was found within the search's budget"},
        .checker = model_checker_new(spaces, options)};
    self->table.naming = labels_naming(&self->labels, space_cache_model(spaces), &self->facts);
    model_checker_ask_goal(self->checker, goal, coalition);
    return &self->table;
}
