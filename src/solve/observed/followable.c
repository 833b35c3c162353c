/* Whether agents can follow the strategies that they are committed to.
 *
 * What a strategy permits must follow from what its agent observes now, and from the states of the
 * machines. A machine could still carry a secret in its state, so if that matters, the actions must
 * also follow from all that the agent has observed: they must be the same throughout each set of
 * states that it may hold possible. */
#include "buchi_game.h"
#include "entente/base/watchdog.h"
#include "entente/solve/logic.h"
#include "view_graph.h"

enum { MOST_HELD_POSSIBLE = 20000000 };

static void write_options(FILE *out, const struct view_graph *graph, const struct view *view)
{
    const struct names *actions = &graph->model->agents.items[view->agent].actions;
    for (int i = 0; i < view->option_count; i++)
        fprintf(out, "%s%s", i ? " or " : "",
                names_at(actions, graph->options.items[view->first_option + i]));
}

static void write_case(FILE *out, const struct view_graph *graph, int agent, int state, int other)
{
    json_t *values = model_describe_state(graph->model, states_at(&graph->states, state),
                                          states_at(&graph->states, other));
    write_options(out, graph, view_at(graph, state, agent));
    fputs(" where ", out);
    write_values(out, values);
    json_decref(values);
}

static bool refuse(const struct view_graph *graph, int agent, int state, int other,
                   struct error *error)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    write_case(out, graph, agent, state, other);
    fputs(", and ", out);
    write_case(out, graph, agent, other, state);
    char *cases = text_end(&builder);
    error_set(error,
              "the strategy reads what %s cannot see: it says %s; information=perfect "
              "allows that",
              names_at(&graph->model->agent_names, agent), cases);
    free(cases);
    return false;
}

/* Whether a variable is one that a machine has added. */
static bool is_memory(const struct model *model, int variable)
{
    return variable >= model_origin(model)->variables.count &&
           !text_starts_with(names_at(&model->variable_names, variable), "last(");
}

/* Finds two states of the same sight, and perhaps the same machines' states, that differ in their
 * options. */
static bool find_clash(const struct view_graph *graph, int agent, bool with_memory, int *pair)
{
    const struct model *model = graph->model;
    struct interner groups = {0};
    int *firsts = memory_new(graph->states.count, sizeof(int)); /* of each group */
    bool found = false;
    for (int state = 0; !found && state < graph->states.count; state++) {
        interner_draft_int(&groups, view_at(graph, state, agent)->sight);
        for (int i = model_origin(model)->variables.count; i < model->variables.count; i++)
            if (with_memory && is_memory(model, i))
                interner_draft_int(&groups, (int)variable_get(&model->variables.items[i],
                                                              states_at(&graph->states, state)));
        firsts[groups.count] = state;
        pair[0] = firsts[interner_close(&groups)];
        pair[1] = state;
        found = view_number(graph, pair[0], agent) != view_number(graph, state, agent);
    }
    interner_free(&groups);
    free(firsts);
    return found;
}

/* The subset construction for one agent. */
struct recall {
    const struct view_graph *graph;
    int agent;
    struct interner sets; /* each its size, and then its states in rising order */
    LIST(uint64_t) next;  /* a sight above a state */
    int_list members;
    long held;
};

static void add_next(struct recall *self, int state)
{
    LIST_PUSH(self->next, map_pair(view_at(self->graph, state, self->agent)->sight, state));
}

/* Divides the next states by their sights. */
static void add_sets(struct recall *self)
{
    if (self->next.count == 0)
        return;
    self->next.count = sort_distinct(self->next.items, self->next.count);
    for (int i = 0; i < self->next.count;) {
        const uint64_t sight = self->next.items[i] >> 32;
        self->members.count = 0;
        for (; i < self->next.count && self->next.items[i] >> 32 == sight; i++)
            LIST_PUSH(self->members, (int)(uint32_t)self->next.items[i]);
        interner_draft_int(&self->sets, self->members.count);
        interner_draft(&self->sets, self->members.items, self->members.count * sizeof(int));
        interner_close(&self->sets);
    }
    self->next.count = 0;
}

/* Finds two states that differ in their options, and to which the same observations can lead. */
static bool find_clash_in_recall(const struct view_graph *graph, int agent, int *pair)
{
    struct recall self = {.graph = graph, .agent = agent};
    for (int state = 0; state < graph->start_count; state++)
        add_next(&self, state);
    add_sets(&self);
    bool found = false;
    for (int number = 0; !found && number < self.sets.count && !watchdog_poll(); number++) {
        const int *set = interner_key(&self.sets, number);
        for (int i = 1; !found && i <= set[0]; i++) {
            pair[0] = set[1];
            pair[1] = set[i];
            found = view_number(graph, set[1], agent) != view_number(graph, set[i], agent);
            const int *moves = graph->first_moves.items + set[i];
            for (int at = graph->first_outcomes.items[moves[0]];
                 at < graph->first_outcomes.items[moves[1]]; at++)
                add_next(&self, graph->outcomes.items[at]);
        }
        self.held += set[0];
        if (self.held > MOST_HELD_POSSIBLE)
            watchdog_refuse("too many histories look alike to make sure that the agents can follow "
                            "the machine; information=perfect does not ask that");
        add_sets(&self);
    }
    interner_free(&self.sets);
    free(self.next.items);
    free(self.members.items);
    return found;
}

bool view_graph_is_followable(const struct view_graph *self, struct error *error)
{
    SET_EACH(agent, self->observers) {
        int pair[2] = {0};
        if (!model_binds(self->model, agent) || !find_clash(self, agent, false, pair))
            continue;
        if (find_clash(self, agent, true, pair) || find_clash_in_recall(self, agent, pair))
            return refuse(self, agent, pair[0], pair[1], error);
    }
    return true;
}
