/* Lists the positions that a coalition's strategy can lead to, whatever the others do, and has them
 * written as rules. With a bound on steps, the machine's states count those. */
#include "chance_machine.h"

#include "../synthesis/strategy_table.h"
#include "entente/base/map.h"

enum { POSITIONS_PER_STEP = 200 };

struct position {
    int state, steps; /* that have been taken; always 0 without a bound */
};

struct row {
    struct position position;
    int_list facts, labels;
    int label; /* -1 if it is not for a member to choose */
};

struct chance_machine {
    const struct appraiser *appraiser;
    const struct set *coalition;
    struct map numbers;
    LIST(struct position) positions;
    int listed;
    LIST(struct row) rows;
    struct names facts;
    struct map label_numbers; /* of each pair of an agent and a label of the game */
    int_list label_agents, game_labels;
    struct machine_writer *writer; /* NULL until all are listed */
    const char *obstacle;
};

/* Appends the names of what holds in a state: each truth value that is true, and each other
 * variable with its value, as in `x = 3`. */
static void list_features(const struct game *game, const uint64_t *state, text_list *names)
{
    json_t *values = game->ops->describe_state(game, state);
    const char *variable = NULL;
    const json_t *value = NULL;
    json_object_foreach(values, variable, value) {
        if (json_is_true(value)) {
            LIST_PUSH(*names, text_copy(variable));
        } else if (!json_is_false(value)) {
            char *text = json_is_string(value) ? text_copy(json_string_value(value))
                                               : result_format_value(value);
            LIST_PUSH(*names, text_format("%s = %s", variable, text));
            free(text);
        }
    }
    json_decref(values);
}

const char *chance_action_name(const struct game *game, int label)
{
    if (label == CHANCE_STAYS)
        return "stay";
    return game->ops->verb ? game->ops->verb(game, label) : names_at(game->actions, label);
}

static void reach(struct chance_machine *self, struct position position)
{
    if (map_intern(&self->numbers, map_pair(position.state, position.steps),
                   self->positions.count) == self->positions.count)
        LIST_PUSH(self->positions, position);
}

struct chance_machine *chance_machine_new(const struct appraiser *appraiser,
                                          const struct set *coalition)
{
    struct chance_machine *self = memory_new(1, sizeof(*self));
    *self = (struct chance_machine){.appraiser = appraiser, .coalition = coalition};
    const int_list *starts = &appraiser->cache->graph->starts;
    for (int i = 0; i < starts->count; i++)
        reach(self, (struct position){.state = starts->items[i]});
    return self;
}

void chance_machine_free(struct chance_machine *self)
{
    if (!self)
        return;
    if (self->writer)
        machine_writer_free(self->writer);
    for (int i = 0; i < self->rows.count; i++) {
        free(self->rows.items[i].facts.items);
        free(self->rows.items[i].labels.items);
    }
    map_free(&self->numbers);
    map_free(&self->label_numbers);
    names_free(&self->facts);
    free(self->positions.items);
    free(self->rows.items);
    free(self->label_agents.items);
    free(self->game_labels.items);
    free(self);
}

/* Two agents may have one label, and the writer needs each to be one agent's. */
static int label_of(struct chance_machine *self, int agent, int choice)
{
    const int label = self->appraiser->cache->graph->labels.items[choice];
    const int number =
        map_intern(&self->label_numbers, map_pair(agent, label), self->game_labels.count);
    if (number == self->game_labels.count) {
        LIST_PUSH(self->label_agents, agent);
        LIST_PUSH(self->game_labels, label);
    }
    return number;
}

static int rising(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void add_row(struct chance_machine *self, struct position position, int choice)
{
    const struct chance_graph *graph = self->appraiser->cache->graph;
    const int owner = graph->owners.items[position.state];
    struct row row = {.position = position, .label = label_of(self, owner, choice)};
    text_list names = {0};
    list_features(graph->game, states_at(&graph->states, position.state), &names);
    for (int i = 0; i < names.count; i++)
        LIST_PUSH(row.facts, names_intern(&self->facts, names.items[i]));
    text_list_clear(&names);
    if (row.facts.count > 1)
        qsort(row.facts.items, row.facts.count, sizeof(int), rising);
    for (int other = graph->first_choice.items[position.state];
         other < graph->first_choice.items[position.state + 1]; other++)
        LIST_PUSH(row.labels, label_of(self, owner, other));
    LIST_PUSH(self->rows, row);
}

static void list_position(struct chance_machine *self, struct position position)
{
    const struct appraiser *appraiser = self->appraiser;
    const struct chance_graph *graph = appraiser->cache->graph;
    const bool counts = appraiser->query.steps != NO_STEP_BOUND;
    const long left = counts ? appraiser->query.steps - position.steps : NO_STEP_BOUND;
    if (appraiser_is_over(appraiser, position.state, left))
        return;
    const int owner = graph->owners.items[position.state];
    int first = graph->first_choice.items[position.state];
    int end = graph->first_choice.items[position.state + 1];
    if (owner >= 0 && set_has(self->coalition, owner)) {
        first = valuation_choice(appraiser->valuation, position.state, left);
        end = first + 1;
        add_row(self, position, first);
    }
    for (int i = graph->first_outcome.items[first]; i < graph->first_outcome.items[end]; i++)
        reach(self, (struct position){.state = graph->targets.items[i],
                                      .steps = position.steps + counts});
}

static const char *name_action(const void *context, int label, int *agent)
{
    const struct chance_machine *self = context;
    *agent = self->label_agents.items[label];
    return chance_action_name(self->appraiser->cache->game, self->game_labels.items[label]);
}

/* A machine takes its transition before it acts, so one that counts is a state ahead. */
static void begin_writer(struct chance_machine *self)
{
    const bool counts = self->appraiser->query.steps != NO_STEP_BOUND && self->rows.count > 0;
    self->writer =
        machine_writer_new((struct naming){.agents = self->appraiser->cache->game->agents,
                                           .facts = &self->facts,
                                           .label_count = self->game_labels.count,
                                           .action = name_action,
                                           .context = self},
                           self->coalition);
    const int_list *nothing = machine_writer_keep(self->writer, &(int_list){0});
    for (int step = 0; counts && step <= self->rows.items[self->rows.count - 1].position.steps;
         step++)
        machine_writer_add_transition(self->writer, step, nothing, step + 1);
    for (int i = 0; i < self->rows.count; i++) {
        const struct row *row = &self->rows.items[i];
        machine_writer_add_output(self->writer, row->position.steps + counts,
                                  machine_writer_keep(self->writer, &row->facts),
                                  machine_writer_keep(self->writer, &row->labels), row->label);
    }
}

bool chance_machine_step(struct chance_machine *self)
{
    if (self->writer)
        return machine_writer_step(self->writer);
    for (int i = 0; i < POSITIONS_PER_STEP && self->listed < self->positions.count; i++)
        list_position(self, self->positions.items[self->listed++]);
    if (self->rows.count > STRATEGY_MOST_POSITIONS)
        self->obstacle = "the strategy has more than 500,000 positions";
    else if (self->listed == self->positions.count)
        begin_writer(self);
    return self->obstacle != NULL;
}

json_t *chance_machine_finish(struct chance_machine *self, json_t *result)
{
    const char *text = self->obstacle ? NULL : machine_writer_text(self->writer);
    if (!text) {
        result_put_text(result, "no_machine",
                        self->obstacle ? self->obstacle
                                       : "its variables do not tell its states apart");
        return NULL;
    }
    result_put_number(result, "states", machine_writer_state_count(self->writer));
    result_put_number(result, "rules", machine_writer_rule_count(self->writer));
    result_put_number(result, "positions", self->rows.count);
    return result_text(text);
}
