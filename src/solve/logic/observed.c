/* Labels a coalition's formula where its strategies must be uniform. It is first solved with
 * perfect information, on either engine, and only what is won so goes on to the listed states.
 *
 * At the top of a sentence, one joint strategy must win from every start. Further down, the members
 * have no history to go by, so it must win from every state that one of them cannot tell from the
 * present one. */
#include "observed.h"

#include "entente/base/adjacency.h"
#include "entente/base/guard.h"

static const char QUANTIFIES[] =
    "where agents observe only a part of the state, strategies are decided for `<<a, b>>`, and for "
    "one goal whose `exists` come first and bind one agent each; information=perfect decides more";
static const char HAS_FAIRNESS[] = "with fairness, strategies are not held to what is observed or "
                                   "to a memory; information=perfect without memory= decides it";
static const char OVERFLOWS[] =
    "where some steps of a state overflow and others do not, strategies are not held to what is "
    "observed or to a memory; information=perfect without memory= decides it";
static const char HAS_STAND_INS[] = "with an unbounded sort, strategies are not held to what is "
                                    "observed or to a memory; information=perfect decides it";
static const char NO_MARKS[] =
    "moves can be marked only for members who see the whole state: make a machine with `strategy` "
    "and `play machine=` it, or give information=perfect";

/* The work on one clause. */
struct uniform_label {
    int clause;
    struct set *coalition;
    region perfect, won;
    region stuck, ends;
    struct objective *objective;
    int_list members, starts;
    struct uniform_solver *solver;

    /* Below the top: the next state, and the verdict for each joint view so far. */
    int state;
    struct adjacency alike; /* by view: its states */
    struct interner joint_views;
    LIST(bool) verdicts;
};

void model_checker_drop_uniform(struct model_checker *self)
{
    struct uniform_label *label = self->uniform;
    if (!label)
        return;
    self->uniform = NULL;
    uniform_solver_free(label->solver);
    objective_free(label->objective);
    region *const regions[] = {&label->perfect, &label->won, &label->stuck, &label->ends};
    for (int i = 0; i < COUNT_OF(regions); i++)
        region_store(self->space, regions[i], REGION_EMPTY);
    adjacency_free(&label->alike);
    interner_free(&label->joint_views);
    free(label->coalition);
    free(label->members.items);
    free(label->starts.items);
    free(label->verdicts.items);
    free(label);
}

struct uniform_solver *model_checker_uniform_solver(const struct model_checker *self)
{
    return self->uniform ? self->uniform->solver : NULL;
}

/* Takes a step, and says whether the graph is there. */
static bool list_views(struct model_checker *self)
{
    model_checker_leave_race(self);
    if (watchdog_poll())
        return false;
    if (!self->views)
        self->views = view_graph_new(self->model, self->options.is_observed);
    return view_graph_step(self->views);
}

static bool binds_observers(const struct model *model)
{
    struct set *observers = model_partial_observers(model);
    bool binds = false;
    SET_EACH(agent, observers)
        binds |= model_binds(model, agent);
    free(observers);
    return binds;
}

bool model_checker_trusts_commitments(struct model_checker *self)
{
    if (self->trusts_commitments || !self->options.is_observed || !self->model->is_committed)
        return true;
    self->trusts_commitments = !binds_observers(self->model);
    if (!self->trusts_commitments && list_views(self)) {
        error_clear(&self->fault);
        self->trusts_commitments =
            view_graph_is_followable(self->views, &self->fault) && !watchdog_poll();
    }
    if (self->fault.message)
        self->failure = "an agent is committed to a strategy that reads what it cannot see; give "
                        "information=perfect, or `commit reset`";
    return self->trusts_commitments;
}

bool clause_hides_from_strategies(const struct model *model, const struct sentence *sentence,
                                  int number)
{
    const struct clause *clause = sentence_at(sentence, number);
    if (!clause->has_strategies || clause->left < 0)
        return false;
    if ((clause->form == FORM_CAN || clause->form == FORM_BIND) &&
        model_hides_from(model, clause->agents))
        return true;
    return clause_hides_from_strategies(model, sentence, clause->left) ||
           (clause->right >= 0 && clause_hides_from_strategies(model, sentence, clause->right));
}

bool model_checker_refuses_quantifiers(struct model_checker *self, int clause)
{
    if (self->options.is_observed &&
        clause_hides_from_strategies(self->model, self->sentence, clause))
        self->failure = QUANTIFIES;
    return self->failure != NULL;
}

struct set *subgame_coalition(const struct model *model, const struct subgame *subgame)
{
    struct set *coalition = set_new(model->agents.count);
    bool has_opponent = false;
    for (int i = 0; i < subgame->order.count; i++) {
        const struct chooser *chooser = &subgame->order.items[i];
        if (chooser->agents.count > 1 || (chooser->ours && has_opponent)) {
            free(coalition);
            return NULL;
        }
        if (chooser->ours)
            set_add(coalition, chooser->agents.items[0]);
        else
            has_opponent = true;
    }
    return coalition;
}

static bool is_at_top(const struct model_checker *self, int clause)
{
    int top = self->sentence->root;
    while (top != clause && sentence_at(self->sentence, top)->form == FORM_NOT)
        top = sentence_at(self->sentence, top)->left;
    return top == clause;
}

/* Solves the clause with perfect information. Returns false unless that settles it. */
static bool begin(struct model_checker *self, int clause, const struct subgame *subgame,
                  const struct set *coalition, bool everywhere, region *value)
{
    *value = model_checker_play_subgame(self, clause, subgame, everywhere);
    if (watchdog_poll() || set_is_empty(coalition) ||
        (self->options.memory == MEMORY_PERFECT && !model_hides_from(self->model, coalition)))
        return true;
    const bool is_lost = everywhere ? !*value : region_minus(self->space, self->starts, *value);
    if (is_lost && !self->options.is_for_play) {
        /* The whole sentence fails with its root, so there the starts that are won do no harm. */
        if (clause != self->sentence->root && region_and(self->space, self->starts, *value)) {
            self->restricted = clause;
            *value = REGION_EMPTY;
        }
        return true;
    }
    model_checker_drop_uniform(self);
    self->uniform = memory_new(1, sizeof(*self->uniform));
    self->uniform->coalition = set_copy(coalition);
    self->uniform->clause = clause;
    region_store(self->space, &self->uniform->perfect, *value);
    return false;
}

static const char *why_refused(const struct model_checker *self)
{
    if (self->options.is_for_play)
        return NO_MARKS;
    if (self->model->abstracts)
        return HAS_STAND_INS;
    if (self->fairness.count > 0 || self->sentence->endless)
        return HAS_FAIRNESS;
    /* A member who cannot see which action overflows would do more harm than an opponent, who may
     * not take it, and so winning would not be monotone. */
    return self->views->overflows && !self->as_mcmas ? OVERFLOWS : NULL;
}

/* Finds the members who have a choice, and says whether any of them is held back. */
static bool find_members(const struct model_checker *self)
{
    struct uniform_label *label = self->uniform;
    bool is_held_back = false;
    label->members.count = 0;
    SET_EACH(agent, label->coalition) {
        if (!view_graph_has_choice(self->views, agent))
            continue;
        LIST_PUSH(label->members, agent);
        is_held_back |=
            self->options.memory != MEMORY_PERFECT || set_has(self->views->observers, agent);
    }
    return is_held_back;
}

static void make_objective(struct model_checker *self, const struct subgame *subgame)
{
    struct uniform_label *label = self->uniform;
    const struct parity_player player = subgame_player(self, label->clause, subgame);
    region_store(self->space, &label->stuck, player.stuck);
    region_store(self->space, &label->ends, player.ends);
    label->objective = subgame_objective(self, label->clause, subgame);
    if (watchdog_poll())
        DISCARD(objective_free, label->objective);
    else if (!label->objective)
        watchdog_refuse(OBJECTIVE_TOO_LARGE);
}

/* Takes a step for the label's starts, and says whether there is a verdict. */
static bool solve(struct model_checker *self)
{
    struct uniform_label *label = self->uniform;
    const bool is_bounded = self->options.memory != MEMORY_PERFECT;
    if (!label->solver)
        label->solver = uniform_solver_new(
            (struct uniform_goal){.graph = self->views,
                                  .objective = label->objective,
                                  .stuck = label->stuck,
                                  .ends = label->ends},
            (struct information){.is_observed = self->options.is_observed,
                                 .is_bounded = is_bounded,
                                 .memory = is_bounded ? self->options.memory : 0},
            &label->members, &label->starts);
    const struct uniform_solver *solver = label->solver;
    const bool is_done = uniform_solver_step(label->solver);
    self->news = json_incref(solver->news);
    if (!is_done)
        return false;
    const enum method method = solver->sets ? BY_KNOWLEDGE_SETS : BY_BOUNDED_MEMORY;
    self->method = method > self->method ? method : self->method;
    self->restricted = label->clause;
    self->rests_on_memory |= !solver->is_final;
    self->failure = solver->failure;
    return !solver->failure;
}

static bool label_starts(struct model_checker *self, region *value)
{
    struct uniform_label *label = self->uniform;
    while (label->starts.count < self->views->start_count)
        LIST_PUSH(label->starts, label->starts.count);
    if (!solve(self))
        return false;
    if (label->solver->wins && self->options.shows_strategies && !self->strategies &&
        is_at_top(self, label->clause))
        self->strategies = uniform_solver_describe(label->solver);
    *value = label->solver->wins ? self->starts : REGION_EMPTY;
    return true;
}

/* Makes the starts those that some member cannot tell from the state in hand. Fails if one of them
 * is lost with perfect information. */
static bool gather_alike(const struct model_checker *self)
{
    struct uniform_label *label = self->uniform;
    const struct view_graph *graph = self->views;
    label->starts.count = 0;
    for (int i = 0; i < label->members.count; i++) {
        const int view = view_number(graph, label->state, label->members.items[i]);
        for (int at = label->alike.first[view]; at < label->alike.first[view + 1]; at++) {
            const int state = label->alike.items[at] / self->model->agents.count;
            if (!region_has(self->space, label->perfect, states_at(&graph->states, state)))
                return false;
            LIST_PUSH(label->starts, state);
        }
    }
    return true;
}

/* Works on one state. */
static bool label_everywhere(struct model_checker *self, region *value)
{
    struct uniform_label *label = self->uniform;
    const struct view_graph *graph = self->views;
    struct space *space = self->space;
    if (label->state == graph->states.count) {
        *value = label->won;
        return true;
    }
    if (!label->alike.first)
        label->alike = adjacency_group(graph->views.count, graph->views_of_states.items, NULL,
                                       graph->views_of_states.count);
    for (int i = 0; i < label->members.count; i++)
        interner_draft_int(&label->joint_views,
                           view_number(graph, label->state, label->members.items[i]));
    const int joint = interner_close(&label->joint_views);
    if (joint == label->verdicts.count) {
        const bool may_win = label->solver || gather_alike(self);
        if (may_win && !solve(self))
            return false;
        LIST_PUSH(label->verdicts, may_win && label->solver->wins);
        DISCARD(uniform_solver_free, label->solver);
    }
    self->restricted = label->clause;
    region won = label->won;
    /* What the members saw on the way here might have ruled out the states that are lost. */
    if (!label->verdicts.items[joint] && self->options.memory != 0 &&
        region_has(space, label->perfect, states_at(&graph->states, label->state)))
        self->rests_on_memory = self->drops_history = true;
    if (label->verdicts.items[joint])
        won = region_or(
            space, won,
            space_adopt(space, space->ops->single(space, states_at(&graph->states, label->state))));
    if (watchdog_poll())
        return false;
    region_store(space, &label->won, won);
    label->state++;
    return false;
}

bool label_uniformly(struct model_checker *self, int clause, const struct subgame *subgame,
                     const struct set *coalition, bool everywhere, region *value)
{
    if (!self->uniform || self->uniform->clause != clause)
        return begin(self, clause, subgame, coalition, everywhere, value);
    struct uniform_label *label = self->uniform;
    if (!list_views(self))
        return false;
    if (label->objective)
        return everywhere ? label_everywhere(self, value) : label_starts(self, value);
    if (!find_members(self)) {
        *value = label->perfect;
        return true;
    }
    self->failure = why_refused(self);
    if (!self->failure)
        make_objective(self, subgame);
    return false;
}

bool space_cache_is_followable(struct space_cache *spaces, struct error *error)
{
    if (!binds_observers(space_cache_model(spaces)))
        return true;
    struct view_graph *graph = view_graph_new(space_cache_model(spaces), true);
    while (!watchdog_poll() && !view_graph_step(graph))
        continue;
    bool is_followable = !watchdog_poll() && view_graph_is_followable(graph, error);
    view_graph_free(graph);
    if (watchdog_poll())
        is_followable = error_set(error, "%s, while making sure that the agents can follow it",
                                  watchdog_reason());
    return is_followable;
}
