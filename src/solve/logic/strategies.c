/* Strategy Logic (Mogavero, Murano, Perelli and Vardi, 2014) as Xiong and Liu (2016) read it, with
 * each strategy's choices as variables of a diagram, so that a quantifier is a Boolean one. That
 * needs finitely many histories: a bounded horizon, plays that come to rest, or bounded memory.
 * Parts that stand alone are labelled first, where memory allows it, and *lifted* to histories. */
#include <string.h>

#include "histories.h"
#include "model_checker.h"

static const char MAY_NOT_END[] = "this is beyond one-goal Strategy Logic, and plays need not end; "
                                  "with perfect recall that is decided only if X is the one "
                                  "temporal operator and there is no fairness. memory=K decides it "
                                  "for strategies with bounded memory";
static const char COMPARES_FOR_EVER[] =
    "with perfect recall, actions are compared under X only, and not where there is also F, G, U, "
    "R or fairness; memory=K "
    "decides it for strategies with bounded memory";
static const char KNOWS_STRATEGIES[] = "with perfect recall, a strategy cannot be introduced "
                                       "outside a knowledge operator and used within it; "
                                       "memory=K decides it for strategies with bounded memory";

/* What a formula uses, which decides whether and how its histories can be finite. */
struct fragment {
    struct model_checker *checker;
    int root;
    bool *lifted;
    struct set *strategies;
    bool is_endless, compares_later, knows;
    int horizon;
};

struct evaluator {
    struct model_checker *checker;
    struct histories *histories;
    struct space *space;
    const bool *lifted;
    region universe, dead, voids, *values;
    struct fairness fairness;
};

/* Says whether all that is lifted is labelled. `depth` counts the temporal operators above. */
static bool classify(struct fragment *self, int number, const struct set *bound, int depth)
{
    const struct sentence *sentence = self->checker->sentence;
    const struct clause *clause = sentence_at(sentence, number);
    self->horizon = depth > self->horizon ? depth : self->horizon;
    self->lifted[number] = number != self->root && !clause->is_path &&
                           (self->checker->options.memory == MEMORY_PERFECT
                                ? clause_stands_alone(sentence, number, bound)
                                : !clause->has_strategies);
    if (self->lifted[number])
        return model_checker_label(self->checker, number, true);
    self->is_endless |= clause->form == FORM_UNTIL || clause->form == FORM_RELEASE;
    self->compares_later |= clause->form == FORM_SAME && depth > 0;
    self->knows |= clause->form >= FORM_EVERYBODY_KNOWS;
    if (clause->form == FORM_EXISTS || clause->form == FORM_FORALL)
        set_add(self->strategies, clause->strategy);
    for (int i = 0; clause->form == FORM_CAN && i < set_count(clause->agents); i++)
        set_add(self->strategies, clause->strategy + i);
    struct set *inner = set_copy(bound);
    if (clause->form == FORM_SOME || clause->form == FORM_CAN ||
        clause->form >= FORM_EVERYBODY_KNOWS)
        set_clear(inner);
    if (clause->form == FORM_BIND)
        set_unite(inner, clause->agents);
    depth += clause->form >= FORM_NEXT && clause->form <= FORM_RELEASE;
    const bool ready = (clause->left < 0 || classify(self, clause->left, inner, depth)) &&
                       (clause->right < 0 || classify(self, clause->right, inner, depth));
    free(inner);
    return ready;
}

static int *no_bindings(const struct evaluator *self)
{
    const size_t size = self->space->model->agents.count * sizeof(int);
    return memset(memory_new(size, 1), -1, size);
}

static region all_but(const struct evaluator *self, region part)
{
    return region_minus(self->space, self->universe, part);
}

/* Where the bindings allow a path that satisfies a formula. */
static region find_path(const struct evaluator *self, struct objective *objective,
                        const int *bindings, struct parity_player player)
{
    self->histories->bindings = bindings;
    player.spoils = true;
    return parity_solver_region(
        objective_simplify(objective_with_fairness(objective, &self->fairness, false)), player);
}

static struct objective *objective_for(const struct evaluator *self, int path, bool negated)
{
    const struct reading reading = {.space = self->space,
                                    .universe = self->universe,
                                    .sentence = self->checker->sentence,
                                    .values = self->values};
    return objective_of_path(&reading, path, negated);
}

/* Where the bindings let the play go on: for a step or, with fairness, fairly for ever. */
static region find_futures(const struct evaluator *self, const int *bindings)
{
    if (self->fairness.count == 0) {
        self->histories->bindings = bindings;
        return region_or(self->space, self->dead,
                         region_before(self->space, self->universe, self->universe));
    }
    struct objective *any_play = objective_new(self->space, self->universe);
    objective_add_edge(any_play, self->universe, TARGET_WON, 0);
    objective_end_state(any_play);
    return find_path(self, any_play, bindings, (struct parity_player){.ends = self->dead});
}

static bool is_universal(const struct sentence *sentence, int strategy)
{
    for (int i = 0; i < sentence->clauses.count; i++)
        if (sentence_at(sentence, i)->form == FORM_FORALL &&
            sentence_at(sentence, i)->strategy == strategy)
            return true;
    return false;
}

/* Where our strategies leave the play no future, whatever those that are chosen after them, and the
 * others' earlier ones alone would leave it one. Strategies are numbered as they are introduced. */
static region find_hopeless(const struct evaluator *self, const int *bindings)
{
    const int count = self->space->model->agents.count;
    int last_of_ours = -1;
    for (int agent = 0; agent < count; agent++)
        if (bindings[agent] > last_of_ours &&
            !is_universal(self->checker->sentence, bindings[agent]))
            last_of_ours = bindings[agent];
    int *earlier = memory_new(count, sizeof(int));
    for (int agent = 0; agent < count; agent++)
        earlier[agent] = bindings[agent] <= last_of_ours ? bindings[agent] : -1;
    const region with_ours = find_futures(self, earlier);
    for (int agent = 0; agent < count; agent++)
        if (!is_universal(self->checker->sentence, earlier[agent]))
            earlier[agent] = -1;
    const region without = find_futures(self, earlier);
    free(earlier);
    return region_minus(self->space, without, with_ours);
}

/* Where every play that the bindings allow satisfies a formula, and none of them is stuck. */
static region find_sure(const struct evaluator *self, int path, const int *bindings)
{
    struct space *space = self->space;
    self->histories->bindings = bindings;
    region stuck = region_or(space, histories_stuck(self->histories), self->voids);
    if (model_checker_needs_hope(self->checker))
        stuck = region_or(space, stuck, find_hopeless(self, bindings));
    const struct parity_player player = {.stuck = stuck,
                                         .ends = region_minus(space, self->dead, self->voids)};
    return all_but(self, find_path(self, objective_for(self, path, true), bindings, player));
}

static void evaluate(const struct evaluator *self, int number, const int *bindings);

/* Returns the value before the coalition's own strategies are quantified. */
static region coalition_body(const struct evaluator *self, const struct clause *clause)
{
    int *bindings = no_bindings(self);
    int strategy = clause->strategy;
    evaluate(self, clause->left, bindings);
    SET_EACH(agent, clause->agents)
        bindings[agent] = strategy++;
    const region body = find_sure(self, clause->left, bindings);
    free(bindings);
    return body;
}

static region value_of(const struct evaluator *self, const struct clause *clause,
                       const int *bindings)
{
    const region left = clause->left >= 0 ? self->values[clause->left] : REGION_EMPTY;
    switch (clause->form) {
    case FORM_SAME:
        return region_and(self->space, self->universe,
                          histories_same(self->histories, clause->strategy, clause->other));
    case FORM_SOME:
        return find_path(self, objective_for(self, clause->left, false), bindings,
                         (struct parity_player){.ends = self->dead});
    case FORM_OUTCOMES:
        return find_sure(self, clause->left, bindings);
    case FORM_EXISTS:
        return histories_exists(self->histories, clause->strategy, left);
    case FORM_FORALL:
        return all_but(self,
                       histories_exists(self->histories, clause->strategy, all_but(self, left)));
    case FORM_BIND:
        return left;
    default:
        return clause->is_path
                   ? REGION_EMPTY
                   : connective_value(self->space, self->universe, clause, self->values);
    }
}

static void evaluate(const struct evaluator *self, int number, const int *bindings)
{
    const struct clause *clause = sentence_at(self->checker->sentence, number);
    const int mark = space_mark(self->space);
    region value = REGION_EMPTY;
    if (self->lifted[number]) {
        value =
            histories_lift(self->histories, self->checker->space, self->checker->values[number]);
    } else if (clause->form == FORM_CAN) {
        value = coalition_body(self, clause);
        for (int i = 0; i < set_count(clause->agents); i++)
            value = histories_exists(self->histories, clause->strategy + i, value);
    } else {
        int *inner = clause->form == FORM_SOME || clause->form >= FORM_EVERYBODY_KNOWS
                         ? no_bindings(self)
                         : memory_copy(bindings, self->space->model->agents.count, sizeof(int));
        if (clause->form == FORM_BIND)
            inner[set_next(clause->agents, 0)] = clause->strategy;
        if (clause->left >= 0)
            evaluate(self, clause->left, inner);
        if (clause->right >= 0)
            evaluate(self, clause->right, inner);
        value = value_of(self, clause, inner);
        free(inner);
    }
    region_store(self->space, &self->values[number], value);
    space_release(self->space, mark);
}

/* The strategies of the first quantifiers show the verdict, if they exist and it is true, or the
 * reverse. */
static json_t *show_strategies(const struct evaluator *self, int number, int root)
{
    const struct sentence *sentence = self->checker->sentence;
    const struct clause *first = sentence_at(sentence, number);
    const bool holds = histories_at(self->histories, self->values[number], root);
    int body = number;
    if (holds ? first->form != FORM_EXISTS && first->form != FORM_CAN : first->form != FORM_FORALL)
        return NULL;
    while (first->form != FORM_CAN && sentence_at(sentence, body)->form == first->form)
        body = sentence_at(sentence, body)->left;
    const region value = first->form == FORM_CAN ? coalition_body(self, first) : self->values[body];
    const region chosen = histories_at(self->histories, holds ? value : all_but(self, value), root);
    json_t *rows = json_array();
    for (int i = 0; first->form == FORM_CAN && i < set_count(first->agents); i++)
        histories_describe(self->histories, first->strategy + i, chosen, rows);
    for (; number != body; number = sentence_at(sentence, number)->left)
        histories_describe(self->histories, sentence_at(sentence, number)->strategy, chosen, rows);
    return rows;
}

static region evaluate_roots(struct model_checker *checker, struct histories *histories,
                             const struct fragment *fragment, bool shows)
{
    struct space *main = checker->space;
    histories_open(histories);
    struct evaluator self = {
        .checker = checker,
        .histories = histories,
        .space = &histories->space,
        .lifted = fragment->lifted,
        .universe = histories_lift(histories, main, checker->universe),
        .dead = histories_lift(histories, main, checker->dead),
        .voids = histories_lift(histories, main, checker->voids),
        .values = memory_new(checker->clause_count, sizeof(region)),
        .fairness = {.constraints = memory_new(checker->fairness.count, sizeof(region)),
                     .count = checker->fairness.count}};
    for (int i = 0; i < self.fairness.count; i++)
        self.fairness.constraints[i] =
            histories_lift(histories, main, checker->fairness.constraints[i]);
    int *bindings = no_bindings(&self);
    region value = REGION_EMPTY;
    int shown = 0;
    evaluate(&self, fragment->root, bindings);
    for (int root = 0; root < histories->root_count; root++) {
        if (histories_at(histories, self.values[fragment->root], root))
            value = region_or(
                main, value,
                space_adopt(main, main->ops->single(
                                      main, states_at(&histories->states,
                                                      histories->positions.items[root].state))));
        else
            shown = root;
    }
    if (shows && histories->root_count > 0 && !checker->strategies && !watchdog_poll())
        checker->strategies = show_strategies(&self, fragment->root, shown);
    region_free_slots(self.space, self.values, checker->clause_count);
    free(self.fairness.constraints);
    free(bindings);
    return value;
}

static bool add_roots(struct histories *histories, struct space *space, region roots)
{
    region rest = REGION_EMPTY;
    bool valid = true;
    for (region_store(space, &rest, roots); valid && rest;) {
        const int mark = space_mark(space);
        uint64_t *state = region_pick(space, rest);
        valid = histories_add_root(histories, state);
        region_store(
            space, &rest,
            region_minus(space, rest, space_adopt(space, space->ops->single(space, state))));
        free(state);
        space_release(space, mark);
    }
    region_store(space, &rest, REGION_EMPTY);
    return valid;
}

static bool decide(struct model_checker *checker, const struct fragment *fragment, bool everywhere,
                   region *value)
{
    const bool on_tree = checker->options.memory == MEMORY_PERFECT;
    const bool is_endless = fragment->is_endless || checker->fairness.count > 0;
    if (on_tree && fragment->knows) {
        checker->failure = KNOWS_STRATEGIES;
        return false;
    }
    if (on_tree && is_endless && fragment->compares_later) {
        checker->failure = COMPARES_FOR_EVER;
        return false;
    }
    model_checker_leave_race(checker);
    const struct histories_shape shape = {.memory = checker->options.memory,
                                          .sees_states = checker->options.sees_states,
                                          .horizon =
                                              on_tree && !is_endless ? fragment->horizon : -1,
                                          .may_rest = !fragment->compares_later,
                                          .strategies = fragment->strategies};
    struct histories *histories = histories_new(checker->model, checker->sentence, shape);
    const bool explored =
        add_roots(histories, checker->space, everywhere ? checker->universe : checker->starts) &&
        histories_explore(histories);
    checker->failure = histories->has_cycle ? MAY_NOT_END : NULL;
    checker->method = on_tree ? BY_HISTORY_TREE : BY_BOUNDED_MEMORY;
    /* Only the strategies of the outermost quantifiers are shown. */
    int top = checker->sentence->root;
    while (sentence_at(checker->sentence, top)->form == FORM_NOT)
        top = sentence_at(checker->sentence, top)->left;
    if (explored)
        *value = evaluate_roots(checker, histories, fragment, top == fragment->root);
    histories_free(histories);
    return explored;
}

bool label_with_strategies(struct model_checker *checker, int clause, bool everywhere,
                           region *value)
{
    if (checker->model->abstracts) {
        checker->failure =
            "with an unbounded sort, strategies have perfect recall and one goal: any other "
            "formula could count the stand-ins";
        return false;
    }
    struct fragment fragment = {.checker = checker,
                                .root = clause,
                                .lifted = memory_new(checker->clause_count, sizeof(bool)),
                                .strategies = set_new(checker->sentence->strategies.count)};
    struct set *bound = set_new(checker->model->agents.count);
    const bool ready =
        classify(&fragment, clause, bound, 0) && decide(checker, &fragment, everywhere, value);
    free(bound);
    free(fragment.strategies);
    free(fragment.lifted);
    return ready;
}
