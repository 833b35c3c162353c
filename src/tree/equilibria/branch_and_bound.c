/* The exact strong Stackelberg equilibrium, by depth-first branch and bound on its correlated
 * relaxation (Cermak, Bosansky, Durkota, Lisy and Kiekintveld 2016).
 *
 * Small machines give the first incumbent. A node whose solution sends several signals at a set is
 * split at the first such set, and one that sends a single signal everywhere is a commitment. */
#include <math.h>

#include "cfr_lp.h"
#include "relaxation.h"
#include "stackelberg.h"

enum { SEED_STATES = 2, SEED_OBSERVATIONS = 2, MOST_SEEDS = 300, MOST_SEED_STEPS = 50 };

/* Either the set gets only this signal, or on the second visit, never this one. */
struct branching {
    int sequence;
    double bound;
    bool excludes;
    int first_ban;
};

struct search {
    struct strategy_class *seeds;
    struct best_first *seeding;
    struct relaxation *relaxation;
    LIST(struct branching) path;
    int_list bans; /* the forbidden signals, in the order of the path */
    bool *banned;
    long nodes;

    /* Of the node that has been solved. */
    double bound;
    int mixed; /* the likeliest signal of the first set with several, or -1 */
    struct cfr_lp *subproblem;
};

/* The follower's two-state machines on two observations, or NULL if they are not quickly listed. */
static struct strategy_class *find_seeds(struct tree *tree, int player)
{
    struct observations observations = observations_new(tree, player);
    struct abstraction abstraction = abstraction_new(&observations, observations.coarse);
    const int spare = abstraction_mergeable(&abstraction, &observations) - SEED_OBSERVATIONS;
    abstraction_merge(&abstraction, &observations,
                      &(struct merging){.merges = spare > 0 ? spare : 0, .rarest_first = true},
                      &(struct random){1});
    observations_free(&observations);
    struct error ignored = {0};
    struct run *run = strategy_class_enumerate(
        tree, player, abstraction, &(struct enumeration){.states = SEED_STATES}, &ignored);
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

static void *begin(struct stackelberg *solver)
{
    const struct side *follower = &solver->form->sides[FOLLOWER];
    struct search *self = memory_new(1, sizeof(*self));
    self->seeds = find_seeds(solver->tree, follower->player);
    self->seeding = self->seeds ? best_first_new(solver, self->seeds) : NULL;
    self->banned = memory_new(follower->treeplex->sequence_count, sizeof(bool));
    /* Any plan is a commitment, so even an early stop has one. */
    double *uniform = treeplex_vector(solver->form->sides[LEADER].treeplex);
    stackelberg_offer_plan(solver, uniform);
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

/* Moves to the next node, and says whether there is none. */
static bool backtrack(struct stackelberg *solver, struct search *self)
{
    for (; self->path.count > 0; self->path.count--) {
        struct branching *branching = &self->path.items[self->path.count - 1];
        while (self->bans.count > branching->first_ban) {
            const int sequence = self->bans.items[--self->bans.count];
            self->banned[sequence] = false;
            relaxation_allow(self->relaxation, sequence, true);
        }
        if (!branching->excludes && stackelberg_improves(solver, branching->bound)) {
            branching->excludes = true;
            ban(self, branching->sequence);
            return false;
        }
    }
    return true;
}

/* Two primal heuristics: the node's plan as it is, and the best plan for its likeliest signals. The
 * second is dear, so it is for leaves, and for nodes whose number is a power of two. */
static void round_solution(struct stackelberg *solver, struct search *self)
{
    const struct treeplex *treeplex = solver->form->sides[FOLLOWER].treeplex;
    double *plan =
        lp_values(self->relaxation->lp, 0, solver->form->sides[LEADER].treeplex->sequence_count);
    stackelberg_offer_plan(solver, plan);
    double *signals = relaxation_signals(self->relaxation);
    int *likeliest = memory_new(treeplex->set_count, sizeof(int));
    treeplex_round(treeplex, signals, likeliest);
    self->mixed = -1;
    for (int sequence = 1; sequence < treeplex->sequence_count && self->mixed < 0; sequence++) {
        const int likely = likeliest[treeplex->owner[sequence]];
        if (sequence != likely && !self->banned[sequence] && signals[sequence] > 1e-11)
            self->mixed = likely;
    }
    if (stackelberg_improves(solver, self->bound) &&
        (self->mixed < 0 || (self->nodes & (self->nodes - 1)) == 0)) {
        int_list target = {0};
        treeplex_follow(treeplex, likeliest, &target);
        self->subproblem = cfr_lp_new(solver->form, &target, COLUMN_GENERATION_PENALTY);
        free(target.items);
    }
    free(likeliest);
    free(signals);
    free(plan);
}

/* Prunes the node or branches on it, and says whether the search is over. */
static bool leave_node(struct stackelberg *solver, struct search *self)
{
    /* At a leaf nothing is relaxed, so rounding must have reached the bound. */
    const double tolerance = payoff_scale_tolerance(&solver->form->sides[LEADER].scale);
    if (self->mixed < 0 && self->bound > solver->best + tolerance)
        solver->failure = NUMERICAL_FAILURE;
    if (self->mixed < 0 || !stackelberg_improves(solver, self->bound))
        return backtrack(solver, self);
    const struct treeplex *treeplex = solver->form->sides[FOLLOWER].treeplex;
    LIST_PUSH(self->path, (struct branching){.sequence = self->mixed,
                                             .bound = self->bound,
                                             .first_ban = self->bans.count});
    TREEPLEX_SEQUENCES(sequence, treeplex, treeplex->owner[self->mixed])
        if (sequence != self->mixed)
            ban(self, sequence);
    return false;
}

static bool try_rounding(struct stackelberg *solver, struct search *self)
{
    const enum column_generation_outcome outcome = cfr_lp_step(self->subproblem);
    if (outcome == COLUMN_GENERATION_BUSY && stackelberg_improves(solver, self->subproblem->upper))
        return false;
    if (outcome == COLUMN_GENERATION_SOLVED)
        stackelberg_offer(solver, column_generation_plan(self->subproblem->generation, LEADER),
                          &self->subproblem->target, -1);
    cfr_lp_free(self->subproblem);
    self->subproblem = NULL;
    return leave_node(solver, self);
}

static bool solve_node(struct stackelberg *solver, struct search *self)
{
    struct lp *lp = self->relaxation->lp;
    const bool is_root = self->nodes == 0;
    /* Branching changes only bounds, which leaves the last basis dual feasible. */
    const enum lp_outcome outcome = lp_solve(lp, is_root ? LP_PRIMAL : LP_DUAL);
    if (outcome == LP_FAILED || (outcome == LP_INFEASIBLE && is_root))
        solver->failure = NUMERICAL_FAILURE;
    if (outcome == LP_STOPPED || solver->failure)
        return false;
    self->nodes++;
    self->bound = outcome == LP_OPTIMAL ? -lp_cost(lp) : -INFINITY;
    /* What is left is this node, and the second branches that are still to come. */
    double upper = self->bound;
    for (int i = 0; i < self->path.count; i++)
        if (!self->path.items[i].excludes)
            upper = fmax(upper, self->path.items[i].bound);
    stackelberg_bound(solver, upper);
    stackelberg_emit(solver, "bound", -1, self->bound);
    if (!stackelberg_improves(solver, self->bound))
        return backtrack(solver, self);
    round_solution(solver, self);
    if (self->subproblem)
        return false;
    return leave_node(solver, self);
}

static bool step(struct stackelberg *solver, void *state)
{
    struct search *self = state;
    if (self->seeding) {
        if (!best_first_step(solver, self->seeding))
            return false;
        best_first_free(self->seeding);
        self->seeding = NULL;
    }
    if (!self->relaxation) {
        self->relaxation = relaxation_new(solver->form);
        return false;
    }
    return self->subproblem ? try_rounding(solver, self) : solve_node(solver, self);
}

static void free_state(void *state)
{
    struct search *self = state;
    cfr_lp_free(self->subproblem);
    relaxation_free(self->relaxation);
    best_first_free(self->seeding);
    strategy_class_free(self->seeds);
    free(self->path.items);
    free(self->bans.items);
    free(self->banned);
    free(self);
}

const struct stackelberg_ops stackelberg_by_correlation = {
    .name = "correlation", .begin = begin, .step = step, .free = free_state};
