/* A model's reachable states and joint actions, with what each agent makes of each state. An
 * agent's *view* is the values that it observes, and the actions that it has. */
#ifndef ENTENTE_OBSERVED_VIEW_GRAPH_H
#define ENTENTE_OBSERVED_VIEW_GRAPH_H

#include "entente/game/states.h"
#include "entente/game/stepper.h"
#include "entente/solve/information.h"

/* Of a step, in units of one edge or so; and the effort of such a unit. */
enum { OBSERVED_WORK_PER_STEP = 20000, OBSERVED_EFFORT_PER_WORK = 20 };

struct view {
    int agent;
    int state; /* the first that has it */
    int sight; /* views that differ only in what a commitment permits have the same */
    int first_option, option_count; /* in `options` */
};

struct view_graph {
    struct model *model;
    struct set *observers; /* the agents who do not see the state itself */
    struct states states;  /* the starts are the first */
    int start_count, expanded;

    LIST(struct view) views; /* of all agents */
    int_list options;
    int_list views_of_states; /* by state, and then by agent */

    /* A state's moves are numbered as the stepper numbers them. Both lists have a last entry for
     * the end. */
    int_list first_moves, first_outcomes;
    int_list outcomes;
    bool overflows; /* in some state, one move has an outcome and another has none */

    struct stepper *stepper;
    struct starts *starts; /* NULL once they are listed */
    int *actions;
    struct interner sights, view_numbers;
};

/* Unless it `is_observed`, every agent sees the state. The model must outlive it. */
struct view_graph *view_graph_new(struct model *model, bool is_observed);
void view_graph_free(struct view_graph *self);

/* Lists a little more, and says whether it is done. At a limit it tells the watchdog. */
bool view_graph_step(struct view_graph *self);

/* Whether two agents tell just the same states apart. */
bool view_graph_sees_alike(const struct view_graph *self, int agent, int other);

/* Whether an agent has several actions in some state. */
bool view_graph_has_choice(const struct view_graph *self, int agent);

/* A new object of the values that an agent observes in a state. */
json_t *view_graph_describe(const struct view_graph *self, int agent, int state);

/* Fails, with the reason, if a commitment permits an agent different actions where it has observed
 * the same. It polls, and its answer counts only if the watchdog has not cut in. */
bool view_graph_is_followable(const struct view_graph *self, struct error *error);

static inline int view_number(const struct view_graph *graph, int state, int agent)
{
    return graph->views_of_states.items[(size_t)state * graph->model->agents.count + agent];
}

static inline const struct view *view_at(const struct view_graph *graph, int state, int agent)
{
    return &graph->views.items[view_number(graph, state, agent)];
}

/* The model of the file, of which this may be a fork. */
static inline const struct model *model_origin(const struct model *model)
{
    while (model->parent)
        model = model->parent;
    return model;
}

/* Whether a commitment has taken actions from an agent. */
bool model_binds(const struct model *model, int agent);

#endif
