/* The labelling algorithm of CTL (Clarke, Emerson and Sistla, 1986): each formula of states gets
 * the region where it holds, after its parts. A formula of paths becomes an automaton on those
 * regions, and its quantifier a game, as for ATL* (Alur, Henzinger and Kupferman, 2002) and
 * one-goal Strategy Logic (Mogavero, Murano, Perelli and Vardi, 2014). Strategies have perfect
 * recall here; whatever needs more goes to strategies.c. */
#include "entente/game/diagram_space.h"
#include "observed.h"

/* Whether the strategies of some bound agents can matter to a clause. */
static bool heeds_bindings(const struct sentence *sentence, int number, const struct set *bound)
{
    const struct clause *clause = sentence_at(sentence, number);
    if (!clause->has_strategies || set_is_empty(bound))
        return false;
    if (clause->form == FORM_OUTCOMES)
        return true;
    if (clause->form == FORM_BIND) {
        struct set *rest = set_copy(bound);
        set_subtract(rest, clause->agents);
        const bool heeds = heeds_bindings(sentence, clause->left, rest);
        free(rest);
        return heeds;
    }
    const bool keeps_bindings =
        clause->form < FORM_SOME || clause->form == FORM_EXISTS || clause->form == FORM_FORALL;
    if (!keeps_bindings || clause->left < 0)
        return false;
    return heeds_bindings(sentence, clause->left, bound) ||
           (clause->right >= 0 && heeds_bindings(sentence, clause->right, bound));
}

bool clause_stands_alone(const struct sentence *sentence, int number, const struct set *bound)
{
    const struct clause *clause = sentence_at(sentence, number);
    return clause->oldest_used >= clause->introduced_before &&
           !heeds_bindings(sentence, number, bound);
}

static void add_chooser(move_order *order, bool ours, const struct set *agents)
{
    LIST_PUSH(*order, (struct chooser){.ours = ours});
    SET_EACH(agent, agents)
        LIST_PUSH(order->items[order->count - 1].agents, agent);
}

/* Each quantifier is a chooser of actions, step by step. Agents that are not bound come last,
 * against us. */
static bool one_goal(const struct model_checker *self, int number, struct subgame *subgame)
{
    const struct sentence *sentence = self->sentence;
    const struct clause *clause = sentence_at(sentence, number);
    struct set *bound = set_new(self->model->agents.count);
    bool valid = true;
    while (clause->form >= FORM_EXISTS && clause->form <= FORM_BIND) {
        const struct set *agents = sentence->strategies.items[clause->strategy].agents;
        if (clause->form == FORM_BIND) {
            valid &= !set_meets(bound, clause->agents);
            set_unite(bound, clause->agents);
        } else if (!set_is_empty(agents)) {
            add_chooser(&subgame->order, clause->form == FORM_EXISTS, agents);
        }
        number = clause->left;
        clause = sentence_at(sentence, number);
    }
    subgame->has_path = clause->form == FORM_OUTCOMES;
    subgame->path = subgame->has_path ? clause->left : number;
    for (int agent = 0; agent < bound->size; agent++)
        if (!set_has(bound, agent))
            move_order_add(&subgame->order, false, agent);
    valid = valid && clause_stands_alone(sentence, subgame->path, bound);
    free(bound);
    return valid;
}

bool subgame_of(const struct model_checker *self, int number, struct subgame *subgame)
{
    const struct clause *clause = sentence_at(self->sentence, number);
    *subgame = (struct subgame){.path = clause->left, .has_path = true};
    if (clause->form >= FORM_OUTCOMES && clause->form <= FORM_BIND)
        return one_goal(self, number, subgame);
    if (clause->form != FORM_SOME && clause->form != FORM_CAN)
        return false;
    const bool is_open = self->is_for_family && self->is_ready && number == self->sentence->root;
    subgame->order =
        is_open ? move_order_of_hired(self->model) : move_order_of(self->model, clause->agents);
    return true;
}

static struct objective *buchi_for(const struct model_checker *self, int path)
{
    return objective_of_path(&(struct reading){.space = self->space,
                                               .universe = self->universe,
                                               .sentence = self->sentence,
                                               .values = self->values},
                             path, false);
}

/* That a play must go on for ever is the constraint that always holds. */
static struct objective *with_fairness(const struct model_checker *self, int path,
                                       struct objective *objective, const struct fairness *fairness,
                                       bool assumed)
{
    const struct fairness endless = {.constraints = &(region){self->universe},
                                     .count = self->sentence->endless &&
                                              sentence_at(self->sentence, path)->is_path};
    return objective_simplify(
        objective_with_fairness(objective, fairness->count ? fairness : &endless, assumed));
}

static struct fairness settled_fairness(const struct model_checker *self, region decided)
{
    struct fairness fairness = self->fairness;
    fairness.is_settled = true;
    fairness.decided = decided;
    return fairness;
}

static struct objective *objective_under(const struct model_checker *self, int number,
                                         const struct subgame *subgame,
                                         const struct fairness *fairness)
{
    struct objective *objective = objective_determinize(buchi_for(self, subgame->path));
    if (sentence_at(self->sentence, number)->form == FORM_SOME)
        return with_fairness(self, subgame->path, objective_negate(objective), fairness, true);
    if (self->as_mcmas)
        return with_fairness(self, subgame->path, objective, fairness, true);
    /* A strategy that is handed over must leave the play fair after its goal is met, too. */
    if (self->options.is_for_table && fairness->count > 0)
        objective = objective_going_on(objective, self->dead);
    return objective_keeping_fairness(objective, fairness);
}

struct objective *subgame_objective(const struct model_checker *self, int number,
                                    const struct subgame *subgame)
{
    return objective_under(self, number, subgame, &self->fairness);
}

static region stuck_in(const struct model_checker *self, const move_order *order)
{
    bool shares = false;
    for (int i = 0; i < order->count; i++)
        shares |= order->items[i].agents.count > 1;
    if (!shares)
        return region_and(self->space, self->universe, self->stopped);
    return region_minus(self->space, self->universe,
                        region_where(self->space, move_order_able(self->model, order)));
}

struct parity_player subgame_player(const struct model_checker *self, int number,
                                    const struct subgame *subgame)
{
    if (sentence_at(self->sentence, number)->form == FORM_SOME)
        return (struct parity_player){.order = &subgame->order, .ends = self->dead};
    return (struct parity_player){
        .order = &subgame->order,
        .stuck = region_or(self->space, stuck_in(self, &subgame->order), self->voids),
        .ends = region_minus(self->space, self->dead, self->voids),
        .needs_hope = model_checker_needs_hope(self)};
}

/* A fair path goes on from every state of the universe. */
static region some_path(struct model_checker *self, int path)
{
    move_order anyone = move_order_of(self->model, NULL);
    const struct parity_player player = {.order = &anyone, .spoils = true, .ends = self->dead};
    const struct fairness fairness = settled_fairness(self, REGION_EMPTY);
    const region found = model_checker_win(
        self, path, with_fairness(self, path, buchi_for(self, path), &fairness, false), player,
        false);
    move_order_free(&anyone);
    return found;
}

/* Where a coalition can make every outcome unfair. It is the same for all of its formulas. */
static region unfair_win(struct model_checker *self, const struct set *coalition,
                         struct parity_player player)
{
    for (int i = 0; i < self->unfair_wins.count; i++)
        if (set_equal(self->unfair_wins.items[i].coalition, coalition))
            return self->unfair_wins.items[i].states;
    struct objective *never = objective_new(self->space, self->universe);
    objective_add_edge(never, self->universe, TARGET_LOST, 0);
    objective_end_state(never);
    const region won = model_checker_win(
        self, UNFAIR_PLAYS,
        objective_simplify(objective_with_fairness(never, &self->fairness, true)), player, false);
    if (watchdog_poll())
        return REGION_EMPTY;
    struct unfair_win win = {.coalition = set_copy(coalition)};
    region_store(self->space, &win.states, won);
    LIST_PUSH(self->unfair_wins, win);
    return won;
}

/* A win by unfairness is honest if some fair path has the goal, and it needs no help from fairness.
 */
static void check_vacuity(struct model_checker *self, int number, struct parity_player player,
                          region suspect)
{
    struct space *space = self->space;
    const struct clause *clause = sentence_at(self->sentence, number);
    if (!suspect || self->vacuity_checked == number || watchdog_poll())
        return;
    const region plainly =
        parity_solver_region(objective_determinize(buchi_for(self, clause->left)), player);
    if (region_minus(space, suspect, plainly) ||
        region_minus(space, suspect, some_path(self, clause->left)))
        model_checker_warn(
            self,
            json_sprintf("vacuous: in `%.*s` a coalition can win by making every outcome unfair",
                         clause->end - clause->begin, self->sentence->text + clause->begin));
    if (!watchdog_poll())
        self->vacuity_checked = number;
}

/* One temporal operator on formulas of states. */
static bool is_simple(const struct sentence *sentence, int path)
{
    const struct clause *clause = sentence_at(sentence, path);
    if (clause->form == FORM_NOT || !clause->is_path)
        return !clause->is_path || is_simple(sentence, clause->left);
    return clause->form >= FORM_NEXT && !sentence_at(sentence, clause->left)->is_path &&
           (clause->right < 0 || !sentence_at(sentence, clause->right)->is_path);
}

static enum method method_for(const struct sentence *sentence, enum form form, int path)
{
    if (form > FORM_CAN)
        return BY_ONE_GOAL;
    if (is_simple(sentence, path))
        return BY_FIXPOINTS;
    return form == FORM_CAN ? BY_PARITY_GAME : BY_AUTOMATA;
}

region model_checker_play_subgame(struct model_checker *self, int number,
                                  const struct subgame *subgame, bool everywhere)
{
    const enum form form = sentence_at(self->sentence, number)->form;
    const enum method method = method_for(self->sentence, form, subgame->path);
    if (method > self->method)
        self->method = method;
    if (!subgame->has_path)
        return self->values[subgame->path];
    if (form == FORM_SOME)
        return some_path(self, subgame->path);
    const struct parity_player player = subgame_player(self, number, subgame);
    const bool remembers =
        self->options.is_for_table && self->is_ready && number == self->sentence->root;
    /* One who must leave the play a way to be fair wins nowhere by unfairness alone. */
    struct fairness fairness =
        remembers || self->as_mcmas ? self->fairness : settled_fairness(self, REGION_EMPTY);
    if (form == FORM_CAN && self->fairness.count > 0 && self->as_mcmas) {
        const region unfair = unfair_win(self, sentence_at(self->sentence, number)->agents, player);
        check_vacuity(self, number, player,
                      everywhere ? unfair : region_and(self->space, unfair, self->starts));
        fairness = settled_fairness(self, unfair);
    }
    return model_checker_win(self, number, objective_under(self, number, subgame, &fairness),
                             player, remembers);
}

enum { ALL_TOGETHER = -1, NOBODY = INT32_MAX };

/* The states that look like some of a region to one of the agents, or to them all together. */
static region seen_alike(struct space *space, const struct set *agents, int only, region states)
{
    struct set *variables = set_new(space->model->variables.count);
    SET_EACH(agent, agents)
        for (int i = 0; (only == ALL_TOGETHER || agent == only) &&
                        i < space->model->agents.items[agent].seen.count;
             i++)
            set_add(variables, space->model->agents.items[agent].seen.items[i]);
    const region alike =
        states ? space_adopt(space, space->ops->alike(space, variables, states)) : REGION_EMPTY;
    free(variables);
    return alike;
}

region knowledge_confusable(struct space *space, region universe, const struct clause *clause,
                            region states)
{
    if (clause->form == FORM_DISTRIBUTED)
        return region_and(space, universe, seen_alike(space, clause->agents, ALL_TOGETHER, states));
    if (clause->form == FORM_OUGHT) {
        SET_EACH(agent, clause->agents)
            states = region_and(space, states,
                                region_where(space, space->model->agents.items[agent].green));
        return region_and(space, universe, seen_alike(space, clause->agents, NOBODY, states));
    }
    /* Everybody's knowledge takes one round, and common knowledge the transitive closure. */
    region reached = REGION_EMPTY;
    do {
        region wider = reached;
        SET_EACH(agent, clause->agents)
            wider = region_or(
                space, wider,
                region_and(space, universe, seen_alike(space, clause->agents, agent, states)));
        states = region_minus(space, wider, reached);
        reached = wider;
    } while (clause->form == FORM_COMMON && states && !watchdog_poll());
    return reached;
}

region connective_value(struct space *space, region universe, const struct clause *clause,
                        const region *values)
{
    const region left = values[clause->left];
    const region right = clause->right >= 0 ? values[clause->right] : REGION_EMPTY;
    if (clause->form >= FORM_EVERYBODY_KNOWS)
        return region_minus(
            space, universe,
            knowledge_confusable(space, universe, clause, region_minus(space, universe, left)));
    if (clause->form == FORM_AND || clause->form == FORM_OR)
        return (clause->form == FORM_AND ? region_and : region_or)(space, left, right);
    /* A negation is an equivalence with false. */
    return region_minus(
        space, universe,
        region_or(space, region_minus(space, left, right), region_minus(space, right, left)));
}

static bool label_operands(struct model_checker *self, const struct clause *clause, bool everywhere)
{
    return model_checker_label(self, clause->left, everywhere) &&
           (clause->right < 0 || model_checker_label(self, clause->right, everywhere));
}

static bool label_atom(struct model_checker *self, const struct clause *atom, region *value)
{
    if (region_where(self->space, atom->hazard) && !watchdog_poll()) {
        self->failure =
            "in a state that can be reached, the formula has no meaning: an argument is "
            "outside its sort, or it divides by zero. Guard that part, as in `x > 0 -> ...`";
        return false;
    }
    *value = region_and(self->space, self->universe, region_where(self->space, atom->expression));
    return true;
}

static bool label_quantifier(struct model_checker *self, int number, bool everywhere, region *value)
{
    const struct clause *clause = sentence_at(self->sentence, number);
    const bool is_bounded = clause->has_strategies && self->options.memory != MEMORY_PERFECT &&
                            !(self->options.is_uniform && clause->form == FORM_SOME);
    struct subgame subgame = {0};
    if (is_bounded || !subgame_of(self, number, &subgame)) {
        move_order_free(&subgame.order);
        return label_with_strategies(self, number, everywhere, value);
    }
    const bool is_ready = model_checker_label(self, subgame.path, true);
    if (is_ready)
        *value = model_checker_play_subgame(self, number, &subgame, everywhere);
    move_order_free(&subgame.order);
    return is_ready;
}

/* A coalition's game gets uniform strategies. Any other is decided as ever, unless it would give an
 * agent more than it observes. */
static bool label_with_uniform(struct model_checker *self, int number, bool everywhere,
                               region *value)
{
    struct subgame subgame;
    const bool is_game = subgame_of(self, number, &subgame) && subgame.has_path;
    struct set *coalition = is_game ? subgame_coalition(self->model, &subgame) : NULL;
    bool is_labelled = false;
    if (coalition)
        is_labelled = model_checker_label(self, subgame.path, true) &&
                      label_uniformly(self, number, &subgame, coalition, everywhere, value);
    else if (!model_checker_refuses_quantifiers(self, number))
        is_labelled = label_quantifier(self, number, everywhere, value);
    free(coalition);
    move_order_free(&subgame.order);
    return is_labelled;
}

/* Returns false while one of its parts is not labelled. */
static bool find_value(struct model_checker *self, int number, bool everywhere, region *value)
{
    const struct clause *clause = sentence_at(self->sentence, number);
    if (clause->form == FORM_ATOM)
        return label_atom(self, clause, value);
    if (clause->is_path)
        return label_operands(self, clause, true);
    const bool knows = clause->form >= FORM_EVERYBODY_KNOWS;
    if (knows && clause->has_strategies && self->options.memory != MEMORY_PERFECT &&
        !self->options.is_uniform)
        return label_with_strategies(self, number, everywhere, value);
    if (clause->form <= FORM_IFF || knows) {
        if (!label_operands(self, clause, everywhere || knows))
            return false;
        *value = connective_value(self->space, self->universe, clause, self->values);
        return true;
    }
    if (self->options.is_uniform && clause->form != FORM_SOME)
        return label_with_uniform(self, number, everywhere, value);
    return label_quantifier(self, number, everywhere, value);
}

bool model_checker_label(struct model_checker *self, int number, bool everywhere)
{
    const struct clause *clause = sentence_at(self->sentence, number);
    if (self->labelled[number])
        return true;
    const int mark = space_mark(self->space);
    region value = REGION_EMPTY;
    self->labelled[number] = find_value(self, number, everywhere, &value) && !watchdog_poll();
    region_store(self->space, &self->values[number], value);
    space_release(self->space, mark);
    if (!self->labelled[number] || clause->form < FORM_SOME)
        return self->labelled[number];
    /* A quantifier ends the step, so that it can be shown and the engines can take turns. */
    self->latest = number;
    return false;
}
