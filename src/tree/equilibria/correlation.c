/* The exact Stackelberg equilibrium. Small machines give a first commitment. Then a depth-first
 * search splits the correlation relaxation at the first set that gets several signals. */
#include <math.h>

#include "contest.h"
#include "relaxation.h"
#include "trial.h"

enum { SEED_STATES = 2, SEED_OBSERVATIONS = 2, MOST_SEEDS = 300, MOST_SEED_STEPS = 50 };

/* Either the set gets only this signal, or on the second visit, never this one. */
struct fork {
    int sequence;
    double bound;
    bool excludes;
    int first_ban;
};

struct search {
    struct strategy_class *seeds;
    struct sieve *sieve;
    struct relaxation *relaxation;
    LIST(struct fork) path;
    int_list bans; /* the forbidden signals, in the order of the path */
    bool *banned;
    long nodes;

    /* Of the node that has been solved. */
    double bound;
    int mixed; /* the likeliest signal of the first set with several, or -1 */
    struct trial *trial;
};

static struct strategy_class *find_seeds(struct tree *tree, int player)
{
    struct senses senses = senses_new(tree, player);
    struct vocabulary vocabulary = vocabulary_new(&senses, senses.coarse);
    const int spare = vocabulary_choices(&vocabulary, &senses) - SEED_OBSERVATIONS;
    vocabulary_merge(&vocabulary, &senses, spare > 0 ? spare : 0, true, &(struct random){1});
    senses_free(&senses);
    struct error ignored = {0};
    struct run *run = strategy_class_enumerate(
        tree, player, vocabulary, &(struct enumeration){.states = SEED_STATES}, &ignored);
    error_clear(&ignored);
    if (!run)
        return NULL;
    for (int i = 0; i < MOST_SEED_STEPS && !run->type->step(run); i++)
        continue;
    struct strategy_class *seeds = run->product ? strategy_class_restore(tree, run->product) : NULL;
    run_free(run);
    if (!seeds || seeds->count <= MOST_SEEDS)
        return seeds;
    strategy_class_free(seeds);
    return NULL;
}

static void *begin(struct contest *contest)
{
    const struct side *follower = &contest->form->sides[FOLLOWER];
    struct search *self = memory_new(1, sizeof(*self));
    self->seeds = find_seeds(contest->tree, follower->player);
    self->sieve = self->seeds ? sieve_new(contest, self->seeds) : NULL;
    self->banned = memory_new(follower->treeplex->sequence_count, sizeof(bool));
    /* Any plan is a commitment, so even an early stop has one. */
    double *uniform = treeplex_vector(contest->form->sides[LEADER].treeplex);
    contest_offer_plan(contest, uniform);
    free(uniform);
    return self;
}

static void ban(struct search *self, int sequence)
{
    if (self->banned[sequence])
        return;
    self->banned[sequence] = true;
    LIST_PUSH(self->bans, sequence);
    relaxation_allow(self->relaxation, sequence, false);
}

static void descend(struct search *self, const struct treeplex *treeplex)
{
    LIST_PUSH(self->path, (struct fork){self->mixed, self->bound, false, self->bans.count});
    TREEPLEX_SEQUENCES(sequence, treeplex, treeplex->owner[self->mixed])
        if (sequence != self->mixed)
            ban(self, sequence);
}

/* Moves to the next node, and says whether there is none. */
static bool backtrack(struct contest *contest, struct search *self)
{
    for (; self->path.count > 0; self->path.count--) {
        struct fork *fork = &self->path.items[self->path.count - 1];
        while (self->bans.count > fork->first_ban) {
            const int sequence = self->bans.items[--self->bans.count];
            self->banned[sequence] = false;
            relaxation_allow(self->relaxation, sequence, true);
        }
        if (!fork->excludes && contest_is_open(contest, fork->bound)) {
            fork->excludes = true;
            ban(self, fork->sequence);
            return false;
        }
    }
    return true;
}

static void tell_bound(struct contest *contest, const struct search *self)
{
    double upper = self->bound;
    for (int i = 0; i < self->path.count; i++)
        upper = self->path.items[i].excludes ? upper : fmax(upper, self->path.items[i].bound);
    contest_limit(contest, upper);
    contest_tell(contest, "bound", -1, self->bound);
}

static int first_mixed(const struct search *self, const struct treeplex *treeplex,
                       const double *signals, const int *likeliest)
{
    for (int set = 0; set < treeplex->set_count; set++)
        TREEPLEX_SEQUENCES(sequence, treeplex, set)
            if (sequence != likeliest[set] && !self->banned[sequence] && signals[sequence] > 1e-11)
                return likeliest[set];
    return -1;
}

/* Tries the node's plan as it is, and now and then the best plan for its likeliest signals. */
static void round_off(struct contest *contest, struct search *self)
{
    const struct treeplex *treeplex = contest->form->sides[FOLLOWER].treeplex;
    double *plan = treeplex_vector(contest->form->sides[LEADER].treeplex);
    for (int sequence = 0; sequence < contest->form->sides[LEADER].treeplex->sequence_count;
         sequence++)
        plan[sequence] = lp_value(self->relaxation->lp, sequence);
    contest_offer_plan(contest, plan);
    double *signals = relaxation_signals(self->relaxation);
    int *likeliest = memory_new(treeplex->set_count, sizeof(int));
    treeplex_round(treeplex, signals, likeliest);
    self->mixed = first_mixed(self, treeplex, signals, likeliest);
    if (contest_is_open(contest, self->bound) &&
        (self->mixed < 0 || (self->nodes & (self->nodes - 1)) == 0)) {
        int_list target = {0};
        treeplex_follow(treeplex, likeliest, &target);
        self->trial = trial_new(contest->form, &target, COLUMN_GENERATION_PENALTY);
        free(target.items);
    }
    free(likeliest);
    free(signals);
    free(plan);
}

static bool leave_node(struct contest *contest, struct search *self)
{
    const double tolerance = payoff_scale_tolerance(&contest->form->sides[LEADER].payoff_scale);
    if (self->mixed < 0 && self->bound > contest->best + tolerance)
        contest->failure = NUMERICAL_FAILURE;
    if (self->mixed < 0 || !contest_is_open(contest, self->bound))
        return backtrack(contest, self);
    descend(self, contest->form->sides[FOLLOWER].treeplex);
    return false;
}

static bool try_rounding(struct contest *contest, struct search *self)
{
    const enum column_generation_outcome outcome = trial_step(self->trial);
    if (outcome == COLUMN_GENERATION_BUSY && contest_is_open(contest, self->trial->upper))
        return false;
    if (outcome == COLUMN_GENERATION_SOLVED)
        contest_offer(contest, column_generation_plan(self->trial->generation, LEADER),
                      &self->trial->target, -1);
    trial_free(self->trial);
    self->trial = NULL;
    return leave_node(contest, self);
}

static bool solve_node(struct contest *contest, struct search *self)
{
    struct lp *lp = self->relaxation->lp;
    const bool is_root = self->nodes == 0;

    const enum lp_outcome outcome = lp_solve(lp, is_root ? LP_PRIMAL : LP_DUAL);
    if (outcome == LP_FAILED || (outcome == LP_INFEASIBLE && is_root))
        contest->failure = NUMERICAL_FAILURE;
    if (outcome == LP_STOPPED || contest->failure)
        return false;
    self->nodes++;
    self->bound = outcome == LP_OPTIMAL ? -lp_cost(lp) : -INFINITY;
    tell_bound(contest, self);
    if (!contest_is_open(contest, self->bound))
        return backtrack(contest, self);
    round_off(contest, self);
    return !self->trial && leave_node(contest, self);
}

static bool step(struct contest *contest, void *state)
{
    struct search *self = state;
    if (self->sieve && sieve_step(contest, self->sieve)) {
        sieve_free(self->sieve);
        self->sieve = NULL;
    }
    if (self->sieve)
        return false;
    if (!self->relaxation) {
        self->relaxation = relaxation_new(contest->form);
        return false;
    }
    return (self->trial ? try_rounding : solve_node)(contest, self);
}

static void free_state(void *state)
{
    struct search *self = state;
    trial_free(self->trial);
    relaxation_free(self->relaxation);
    sieve_free(self->sieve);
    strategy_class_free(self->seeds);
    free(self->path.items);
    free(self->bans.items);
    free(self->banned);
    free(self);
}

const struct contest_method by_correlation = {"correlation", begin, step, free_state};
