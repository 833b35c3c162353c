/* The two Stackelberg methods of the machines paper (Cerny, Bosansky and An 2020, Section 4.1),
 * with every row and column written out: the multiple-LPs method, with one program for each
 * machine, and one mixed-integer program for them all. Equations have the paper's numbers. */
#include <math.h>

#include "cfr_lp.h"
#include "entente/lp.h"
#include "stackelberg.h"

/* In the units of a payoff scale. */
static const double WIDEST_FOR_MILP = 100;

/* Where each kind of line begins. The leader's sequences are the first columns. */
struct program {
    struct lp *lp;
    int values;   /* columns: what a best response gets from each of the follower's sets on */
    int total;    /* the column of what it gets in all */
    int response; /* columns: the follower's plan */
    int choices;  /* columns: its member of a class, or -1 */

    int member;
    int_list target;
    struct cfr_lp *subproblem;
    double milp_value;             /* what the target seemed to be worth */
    struct best_first *best_first; /* confirms that no machine is ever a best response */
};

/* Adds the columns of a plan, with the rows that make it one, and returns the first. */
static int add_plan(struct lp *lp, const struct treeplex *treeplex)
{
    const int first = lp_add_column(lp, 0, 1, 1);
    for (int set = 0; set < treeplex->set_count; set++) {
        const int row = lp_add_row(lp, 0, 0);
        lp_put(lp, row, first + treeplex->parent[set], -1);
        TREEPLEX_SEQUENCES(sequence, treeplex, set)
            lp_put(lp, row, lp_add_column(lp, 0, 0, 1), 1);
    }
    return first;
}

/* Equation 6: by how much a sequence falls short of a best response at its set. */
static void put_slack(const struct program *self, const struct sequence_form *form, int row,
                      int sequence)
{
    const struct side *follower = &form->sides[FOLLOWER];
    lp_put(self->lp, row,
           sequence ? self->values + follower->treeplex->owner[sequence] : self->total, 1);
    TREEPLEX_BELOW(set, follower->treeplex, sequence)
        lp_put(self->lp, row, self->values + set, -1);
    SEQUENCE_FORM_ENTRIES(entry, &follower->matrix, sequence)
        lp_put(self->lp, row, follower->matrix.others[entry],
               -follower->matrix.layers[FOLLOWER][entry]);
}

/* Equations 3 to 8. The last says that the sequences of the target, if there is one, fall short by
 * nothing. */
static void build_common(struct program *self, const struct sequence_form *form)
{
    const struct treeplex *treeplex = form->sides[FOLLOWER].treeplex;
    self->lp = lp_new(sequence_form_is_wide(form));
    add_plan(self->lp, form->sides[LEADER].treeplex);
    self->total = lp_add_column(self->lp, 0, -INFINITY, INFINITY);
    self->values = self->total + 1;
    for (int set = 0; set < treeplex->set_count; set++)
        lp_add_column(self->lp, 0, -INFINITY, INFINITY);
    for (int sequence = 0, next = 0; sequence < treeplex->sequence_count; sequence++) {
        const bool is_played = next < self->target.count && self->target.items[next] == sequence;
        put_slack(self, form, lp_add_row(self->lp, 0, is_played ? 0 : INFINITY), sequence);
        next += is_played;
    }
}

static bool step_multiple_lps(struct stackelberg *solver, void *state)
{
    struct program *self = state;
    const struct treeplex *treeplex = solver->form->sides[LEADER].treeplex;
    if (self->member == solver->options.followers->count)
        return true;
    if (!self->lp) {
        stackelberg_target(solver, solver->options.followers, self->member, &self->target);
        build_common(self, solver->form);
        /* Equation 1: the leader's payoff against the machine. */
        double *payoffs = treeplex_vector(treeplex);
        sequence_form_multiply_pure(solver->form, FOLLOWER, LEADER, &self->target, 1, payoffs);
        for (int sequence = 0; sequence < treeplex->sequence_count; sequence++)
            lp_set_cost(self->lp, sequence, -payoffs[sequence]);
        free(payoffs);
    }
    const enum lp_outcome outcome = lp_solve(self->lp, LP_PRIMAL);
    if (outcome == LP_FAILED)
        solver->failure = NUMERICAL_FAILURE;
    if (outcome == LP_STOPPED || outcome == LP_FAILED)
        return false;
    const double value = outcome == LP_OPTIMAL ? -lp_cost(self->lp) : -INFINITY;
    solver->solved++;
    stackelberg_emit(solver, "machine", self->member, value);
    if (stackelberg_improves(solver, value)) {
        double *plan = lp_values(self->lp, 0, treeplex->sequence_count);
        stackelberg_offer(solver, plan, &self->target, self->member);
        free(plan);
    }
    lp_free(self->lp);
    self->lp = NULL;
    self->member++;
    return false;
}

/* Linearises the product of the two plans: each leaf's column is at most either of its sequences,
 * and together they have probability 1. */
static void add_leaf_columns(const struct program *self, const struct sequence_form *form)
{
    const struct side *follower = &form->sides[FOLLOWER];
    const int whole = lp_add_row(self->lp, 1, 1);
    for (int sequence = 0; sequence < follower->treeplex->sequence_count; sequence++) {
        SEQUENCE_FORM_ENTRIES(entry, &follower->matrix, sequence) {
            const int column =
                lp_add_column(self->lp, -follower->matrix.layers[LEADER][entry], 0, 1);
            const int limits[] = {follower->matrix.others[entry], self->response + sequence};
            lp_put(self->lp, whole, column, follower->matrix.layers[CHANCE][entry]);
            for (int i = 0; i < COUNT_OF(limits); i++) {
                const int row = lp_add_row(self->lp, -INFINITY, 0);
                lp_put(self->lp, row, column, 1);
                lp_put(self->lp, row, limits[i], -1);
            }
        }
    }
}

/* Equations 9 to 11: the follower's plan is that of one member. */
static void add_choices(struct program *self, const struct strategy_class *strategies,
                        const struct treeplex *treeplex)
{
    const int first_row = lp_add_row(self->lp, 0, 0);
    for (int sequence = 0; sequence < treeplex->sequence_count; sequence++)
        lp_put(self->lp, sequence ? lp_add_row(self->lp, 0, 0) : first_row,
               self->response + sequence, -1);
    for (int member = 0; member < strategies->count; member++) {
        const int column = lp_add_column(self->lp, 0, 0, 1);
        self->choices = member ? self->choices : column;
        lp_make_integer(self->lp, column);
        strategy_class_member(strategies, member, &self->target);
        for (int i = 0; i < self->target.count; i++)
            lp_put(self->lp, first_row + self->target.items[i], column, 1);
    }
}

/* The program of Bosansky and Cermak (2015), in which a big constant makes the slack of each
 * sequence that is played zero. */
static void build_milp(struct program *self, const struct stackelberg *solver)
{
    const struct side *follower = &solver->form->sides[FOLLOWER];
    const double big = follower->scale.most - follower->scale.least + 1;
    const bool chooses = solver->options.followers && !solver->options.within_class;
    build_common(self, solver->form);
    self->response = add_plan(self->lp, follower->treeplex);
    for (int sequence = 0; sequence < follower->treeplex->sequence_count; sequence++) {
        const int row = lp_add_row(self->lp, -INFINITY, big);
        put_slack(self, solver->form, row, sequence);
        lp_put(self->lp, row, self->response + sequence, big);
        if (!chooses)
            lp_make_integer(self->lp, self->response + sequence);
    }
    add_leaf_columns(self, solver->form);
    self->choices = -1;
    if (chooses)
        add_choices(self, solver->options.followers, follower->treeplex);
}

/* Reads the follower's strategy, and adds a no-good cut that rules it out for any later solve. */
static void take_response(struct program *self, const struct stackelberg *solver)
{
    const struct treeplex *treeplex = solver->form->sides[FOLLOWER].treeplex;
    double *plan = lp_values(self->lp, self->response, treeplex->sequence_count);
    int *choices = memory_new(treeplex->set_count, sizeof(int));
    treeplex_round(treeplex, plan, choices);
    treeplex_follow(treeplex, choices, &self->target);
    free(choices);
    free(plan);
    self->member = solver->options.within_class ? self->target.items[1] - 1 : -1;
    for (int i = 0; self->choices >= 0 && i < solver->options.followers->count; i++)
        if (lp_value(self->lp, self->choices + i) > 0.5)
            self->member = i;
    const int row = lp_add_row(self->lp, -INFINITY, self->target.count - 1);
    for (int i = 0; i < self->target.count; i++)
        lp_put(self->lp, row, self->response + self->target.items[i], 1);
}

/* A big constant lets a nearly whole number break a constraint, so each answer is solved again on
 * its own, and the search goes on if it was worth less than it seemed. */
static bool confirm(struct stackelberg *solver, struct program *self)
{
    const enum column_generation_outcome outcome = cfr_lp_step(self->subproblem);
    if (outcome == COLUMN_GENERATION_BUSY)
        return false;
    if (outcome == COLUMN_GENERATION_FAILED)
        solver->failure = NUMERICAL_FAILURE;
    solver->solved++;
    if (outcome == COLUMN_GENERATION_SOLVED)
        stackelberg_offer(solver, column_generation_plan(self->subproblem->generation, LEADER),
                          &self->target, self->member);
    cfr_lp_free(self->subproblem);
    self->subproblem = NULL;
    return self->milp_value <=
           solver->best + payoff_scale_tolerance(&solver->form->sides[LEADER].scale);
}

static bool step_milp(struct stackelberg *solver, void *state)
{
    struct program *self = state;
    if (self->subproblem)
        return confirm(solver, self);
    if (self->best_first)
        return best_first_step(solver, self->best_first);
    for (int side = 0; side < 2; side++) {
        const struct payoff_scale *scale = &solver->form->sides[side].scale;
        if (scale->most - scale->least > WIDEST_FOR_MILP) {
            solver->failure = "the payoffs differ too much in size for the big constants of "
                              "method=milp; another method will do";
            return false;
        }
    }
    if (!self->lp)
        build_milp(self, solver);
    const enum lp_outcome outcome = lp_solve(self->lp, LP_PRIMAL);
    if (outcome == LP_STOPPED)
        return false;
    /* The cuts have ruled out all that is left. */
    if (outcome == LP_INFEASIBLE && solver->profile)
        return true;
    if (outcome == LP_INFEASIBLE && solver->options.followers) {
        self->best_first = best_first_new(solver, solver->options.followers);
        return false;
    }
    if (outcome != LP_OPTIMAL) {
        solver->failure = NUMERICAL_FAILURE;
        return false;
    }
    self->milp_value = -lp_cost(self->lp);
    stackelberg_bound(solver, self->milp_value);
    stackelberg_emit(solver, "bound", -1, self->milp_value);
    take_response(self, solver);
    self->subproblem = cfr_lp_new(solver->form, &self->target, COLUMN_GENERATION_PENALTY);
    return false;
}

static void *begin(struct stackelberg *solver)
{
    (void)solver;
    return memory_new(1, sizeof(struct program));
}

static void free_state(void *state)
{
    struct program *self = state;
    lp_free(self->lp);
    cfr_lp_free(self->subproblem);
    best_first_free(self->best_first);
    free(self->target.items);
    free(self);
}

const struct stackelberg_ops stackelberg_by_programs = {
    .name = "lp", .begin = begin, .step = step_multiple_lps, .free = free_state};
const struct stackelberg_ops stackelberg_by_milp = {
    .name = "milp", .begin = begin, .step = step_milp, .free = free_state};
