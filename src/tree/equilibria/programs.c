/* The paper's own two methods, with nothing left out: a linear program for each machine, and one
 * mixed-integer program for them all. */
#include <math.h>

#include "contest.h"
#include "entente/lp.h"
#include "trial.h"

/* In the units of a gauge. */
static const double WIDEST_FOR_MILP = 100;

/* Where each kind of line begins. The leader's sequences are the first columns. */
struct program {
    struct lp *lp;
    int values; /* columns: what a best response gets from each of the follower's sets on */
    int total;  /* the column of what it gets in all */

    int response; /* columns: the follower's plan */
    int choices;  /* columns: its member of a class, or -1 */

    int member;
    int_list target;
    struct trial *trial;
    double promise;
    struct sieve *sieve; /* confirms that no machine is ever a best response */
};

/* Adds the columns of a plan, with the rows that make it one, and returns the first. */
static int add_plan(struct lp *lp, const struct plex *plex)
{
    const int first = lp_add_column(lp, 0, 1, 1);
    for (int set = 0; set < plex->set_count; set++) {
        const int row = lp_add_row(lp, 0, 0);
        lp_put(lp, row, first + plex->parent[set], -1);
        PLEX_SEQUENCES(sequence, plex, set)
            lp_put(lp, row, lp_add_column(lp, 0, 0, 1), 1);
    }
    return first;
}

static void put_shortfall(const struct program *self, const struct duel *duel, int row,
                          int sequence)
{
    const struct side *follower = &duel->sides[FOLLOWER];
    lp_put(self->lp, row, sequence ? self->values + follower->plex->owner[sequence] : self->total,
           1);
    PLEX_BELOW(set, follower->plex, sequence)
        lp_put(self->lp, row, self->values + set, -1);
    DUEL_ENTRIES(entry, &follower->table, sequence)
        lp_put(self->lp, row, follower->table.others[entry],
               -follower->table.layers[FOLLOWER][entry]);
}

/* Equations 3 to 8. The last says that the sequences of the target, if there is one, fall short by
 * nothing. */
static void build_common(struct program *self, const struct duel *duel)
{
    const struct plex *plex = duel->sides[FOLLOWER].plex;
    self->lp = lp_new(duel_is_wide(duel));
    add_plan(self->lp, duel->sides[LEADER].plex);
    self->total = lp_add_column(self->lp, 0, -INFINITY, INFINITY);
    self->values = self->total + 1;
    for (int set = 0; set < plex->set_count; set++)
        lp_add_column(self->lp, 0, -INFINITY, INFINITY);
    for (int sequence = 0, next = 0; sequence < plex->sequence_count; sequence++) {
        const bool is_played = next < self->target.count && self->target.items[next] == sequence;
        put_shortfall(self, duel, lp_add_row(self->lp, 0, is_played ? 0 : INFINITY), sequence);
        next += is_played;
    }
}

static void build_for_target(struct program *self, const struct duel *duel)
{
    const struct plex *plex = duel->sides[LEADER].plex;
    double *payoffs = plex_vector(plex);
    build_common(self, duel);
    duel_push_pure(duel, FOLLOWER, LEADER, &self->target, 1, payoffs);
    for (int sequence = 0; sequence < plex->sequence_count; sequence++)
        lp_set_cost(self->lp, sequence, -payoffs[sequence]);
    free(payoffs);
}

static double *read_plan(const struct lp *lp, const struct plex *plex, int first)
{
    double *plan = plex_vector(plex);
    for (int sequence = 0; sequence < plex->sequence_count; sequence++)
        plan[sequence] = lp_value(lp, first + sequence);
    return plan;
}

static bool solve_next(struct contest *contest, void *state)
{
    struct program *self = state;
    if (self->member == contest->options.followers->count)
        return true;
    if (!self->lp) {
        contest_target(contest, contest->options.followers, self->member, &self->target);
        build_for_target(self, contest->duel);
    }
    const enum lp_outcome outcome = lp_solve(self->lp, LP_PRIMAL);
    if (outcome == LP_STOPPED || outcome == LP_FAILED) {
        contest->failure = outcome == LP_FAILED ? NUMERICAL_FAILURE : NULL;
        return false;
    }
    const double value = outcome == LP_OPTIMAL ? -lp_cost(self->lp) : -INFINITY;
    contest->solved++;
    contest_tell(contest, "machine", self->member, value);
    if (contest_is_open(contest, value)) {
        double *plan = read_plan(self->lp, contest->duel->sides[LEADER].plex, 0);
        contest_offer(contest, plan, &self->target, self->member);
        free(plan);
    }
    lp_free(self->lp);
    self->lp = NULL;
    self->member++;
    return false;
}

/* A column for the probability of each way to end, which is at most that of either sequence. */
static void add_endings(const struct program *self, const struct duel *duel)
{
    const struct side *follower = &duel->sides[FOLLOWER];
    const int whole = lp_add_row(self->lp, 1, 1);
    for (int sequence = 0; sequence < follower->plex->sequence_count; sequence++) {
        DUEL_ENTRIES(entry, &follower->table, sequence) {
            const int column =
                lp_add_column(self->lp, -follower->table.layers[LEADER][entry], 0, 1);
            const int limits[] = {follower->table.others[entry], self->response + sequence};
            lp_put(self->lp, whole, column, follower->table.layers[CHANCE][entry]);
            for (int i = 0; i < COUNT_OF(limits); i++) {
                const int row = lp_add_row(self->lp, -INFINITY, 0);
                lp_put(self->lp, row, column, 1);
                lp_put(self->lp, row, limits[i], -1);
            }
        }
    }
}

/* Makes the follower's plan that of one member. */
static void add_choices(struct program *self, const struct roster *roster, const struct plex *plex)
{
    const int first_row = lp_add_row(self->lp, 0, 0);
    for (int sequence = 0; sequence < plex->sequence_count; sequence++)
        lp_put(self->lp, sequence ? lp_add_row(self->lp, 0, 0) : first_row,
               self->response + sequence, -1);
    for (int member = 0; member < roster->count; member++) {
        const int column = lp_add_column(self->lp, 0, 0, 1);
        self->choices = member ? self->choices : column;
        lp_make_whole(self->lp, column);
        roster_member(roster, member, &self->target);
        for (int i = 0; i < self->target.count; i++)
            lp_put(self->lp, first_row + self->target.items[i], column, 1);
    }
}

/* Equations 9 to 11: a sequence that is played falls short by nothing. */
static void build_mixed(struct program *self, const struct contest *contest)
{
    const struct side *follower = &contest->duel->sides[FOLLOWER];
    const double big = follower->gauge.most - follower->gauge.least + 1;
    const bool chooses = contest->options.followers && !contest->options.within_class;
    build_common(self, contest->duel);
    self->response = add_plan(self->lp, follower->plex);
    for (int sequence = 0; sequence < follower->plex->sequence_count; sequence++) {
        const int row = lp_add_row(self->lp, -INFINITY, big);
        put_shortfall(self, contest->duel, row, sequence);
        lp_put(self->lp, row, self->response + sequence, big);
        if (!chooses)
            lp_make_whole(self->lp, self->response + sequence);
    }
    add_endings(self, contest->duel);
    self->choices = -1;
    if (chooses)
        add_choices(self, contest->options.followers, follower->plex);
}

/* Reads the follower's strategy, and rules it out for any later solve. */
static void take_response(struct program *self, const struct contest *contest)
{
    const struct plex *plex = contest->duel->sides[FOLLOWER].plex;
    double *plan = read_plan(self->lp, plex, self->response);
    int *choices = memory_new(plex->set_count, sizeof(int));
    plex_round(plex, plan, choices);
    plex_follow(plex, choices, &self->target);
    free(choices);
    free(plan);
    self->member = contest->options.within_class ? self->target.items[1] - 1 : -1;
    for (int i = 0; self->choices >= 0 && i < contest->options.followers->count; i++)
        self->member = lp_value(self->lp, self->choices + i) > 0.5 ? i : self->member;
    const int row = lp_add_row(self->lp, -INFINITY, self->target.count - 1);
    for (int i = 0; i < self->target.count; i++)
        lp_put(self->lp, row, self->response + self->target.items[i], 1);
}

/* A big constant lets a nearly whole number break a constraint, so each answer is solved again on
 * its own, and the search goes on if it was worth less than it seemed. */
static bool confirm(struct contest *contest, struct program *self)
{
    const enum saddle_outcome outcome = trial_step(self->trial);
    if (outcome == SADDLE_BUSY)
        return false;
    contest->failure = outcome == SADDLE_FAILED ? NUMERICAL_FAILURE : NULL;
    contest->solved++;
    if (outcome == SADDLE_SOLVED)
        contest_offer(contest, saddle_plan(self->trial->saddle, LEADER), &self->target,
                      self->member);
    trial_free(self->trial);
    self->trial = NULL;
    return self->promise <= contest->best + gauge_tolerance(&contest->duel->sides[LEADER].gauge);
}

static bool solve_mixed(struct contest *contest, void *state)
{
    struct program *self = state;
    if (self->trial)
        return confirm(contest, self);
    if (self->sieve)
        return sieve_step(contest, self->sieve);
    for (int side = 0; side < 2; side++)
        if (contest->duel->sides[side].gauge.most - contest->duel->sides[side].gauge.least >
            WIDEST_FOR_MILP)
            contest->failure = "the payoffs differ too much in size for the big constants of "
                               "method=milp; another method will do";
    if (contest->failure)
        return false;
    if (!self->lp)
        build_mixed(self, contest);
    const enum lp_outcome outcome = lp_solve(self->lp, LP_PRIMAL);
    if (outcome == LP_INFEASIBLE && !contest->profile && contest->options.followers)
        self->sieve = sieve_new(contest, contest->options.followers);
    else if (outcome == LP_FAILED || (outcome == LP_INFEASIBLE && !contest->profile))
        contest->failure = NUMERICAL_FAILURE;
    if (outcome != LP_OPTIMAL)
        return outcome == LP_INFEASIBLE && !self->sieve;
    self->promise = -lp_cost(self->lp);
    contest_limit(contest, self->promise);
    contest_tell(contest, "bound", -1, self->promise);
    take_response(self, contest);
    self->trial = trial_new(contest->duel, &self->target, SADDLE_PENALTY);
    return false;
}

static void *begin(struct contest *contest)
{
    (void)contest;
    return memory_new(1, sizeof(struct program));
}

static void free_state(void *state)
{
    struct program *self = state;
    lp_free(self->lp);
    trial_free(self->trial);
    sieve_free(self->sieve);
    free(self->target.items);
    free(self);
}

const struct contest_method by_programs = {"lp", begin, solve_next, free_state};
const struct contest_method by_milp = {"milp", begin, solve_mixed, free_state};
