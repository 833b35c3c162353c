/* Best-first branch and bound over a class of the follower's machines, with Lagrangian bounds.
 *
 * For any plan y of the follower and any penalty L, the leader's best response to u_l(m) + L
 * (u_f(m) - u_f(y)) bounds the value of machine m, and CFR+ finds a good y. The machine with the
 * highest bound is always the one worked on, and only one that stays ahead gets a linear program. A
 * mild penalty is learnt faster and a stiff one bounds better, so it rises with each visit. */
#include <math.h>
#include <string.h>

#include "cfr_lp.h"
#include "entente/base/heap.h"
#include "stackelberg.h"

enum { FIRST_ITERATIONS = 24, MOST_PAUSES = 3 };

static const double FIRST_PENALTY = 3;

struct candidate {
    int record, visits;
};

struct best_first {
    const struct strategy_class *strategies;
    struct bound_cache *cache;
    bool decides; /* the class is the follower's, and not just a source of incumbents */
    LIST(struct candidate) candidates; /* by member */
    heap queue;
    double estimate; /* a guess at the value to beat: the highest lower bound from CFR+ */
    int member;      /* that is being worked on */
    int_list target;
    struct cfr_lp *subproblem;
    struct cfr_lp *previous; /* whose regrets are a warm start */
};

struct best_first *best_first_new(struct stackelberg *solver,
                                  const struct strategy_class *strategies)
{
    struct best_first *self = memory_new(1, sizeof(*self));
    /* Values within a class hold for that class alone, so they stay out of the tree's cache. */
    *self = (struct best_first){
        .strategies = strategies,
        .cache = solver->options.within_class ? bound_cache_new() : bound_cache_keep(solver->cache),
        .decides = strategies == solver->options.followers,
        .estimate = -INFINITY};
    return self;
}

void best_first_free(void *state)
{
    struct best_first *self = state;
    if (!self)
        return;
    cfr_lp_free(self->previous);
    cfr_lp_free(self->subproblem);
    bound_cache_release(self->cache);
    free(self->candidates.items);
    free(self->queue.items);
    free(self->target.items);
    free(self);
}

static struct cached_bound *record_of(const struct best_first *self, int member)
{
    return &self->cache->records.items[self->candidates.items[member].record];
}

/* The heap wants integers, least first. Doubles of one sign are in the order of their bits. */
static void enqueue(struct best_first *self, int member)
{
    const double size = fabs(record_of(self, member)->bound);
    int64_t bits = 0;
    memcpy(&bits, &size, sizeof(bits));
    heap_push(&self->queue, (struct heap_entry){record_of(self, member)->bound > 0 ? -bits : bits,
                                                member, member});
}

/* From the key, which holds even if another run has lowered some records since. */
static double highest_waiting(const struct best_first *self)
{
    if (self->queue.count == 0)
        return -INFINITY;
    const int64_t bits = llabs(self->queue.items[0].key);
    double size = 0;
    memcpy(&size, &bits, sizeof(size));
    return self->queue.items[0].key < 0 ? size : -size;
}

static void emit(struct stackelberg *solver, const struct best_first *self, const char *kind)
{
    const double bound = record_of(self, self->member)->bound;
    if (self->decides)
        stackelberg_bound(solver, fmax(bound, highest_waiting(self)));
    if (self->decides || !text_equal(kind, "bound"))
        stackelberg_emit(solver, kind, self->member, bound);
}

static void offer_record(struct stackelberg *solver, const struct best_first *self)
{
    const struct cached_bound *record = record_of(self, self->member);
    emit(solver, self, "machine");
    if (!stackelberg_improves(solver, record->bound))
        return;
    double *plan = cached_bound_plan(record, solver->form->sides[LEADER].treeplex);
    stackelberg_offer(solver, plan, &self->target, self->decides ? self->member : -1);
    free(plan);
}

static void select_candidate(struct stackelberg *solver, struct best_first *self)
{
    self->member = heap_pop(&self->queue).item;
    stackelberg_target(solver, self->strategies, self->member, &self->target);
    const struct cached_bound *record = record_of(self, self->member);
    if (record->solved) {
        offer_record(solver, self);
        return;
    }
    if (!stackelberg_improves(solver, record->bound))
        return;
    const int visits = self->candidates.items[self->member].visits++;
    self->subproblem = cfr_lp_new(solver->form, &self->target,
                                  fmin(ldexp(FIRST_PENALTY, visits), COLUMN_GENERATION_PENALTY));
    if (self->previous)
        cfr_inherit(self->subproblem->cfr, self->previous->cfr);
}

static void retire_subproblem(struct best_first *self)
{
    cfr_lp_free(self->previous);
    self->previous = self->subproblem;
    self->subproblem = NULL;
}

static void refine_bound(struct stackelberg *solver, struct best_first *self)
{
    const struct cfr_lp *subproblem = self->subproblem;
    const enum column_generation_outcome outcome = cfr_lp_step(self->subproblem);
    struct cached_bound *record = record_of(self, self->member);
    if (outcome == COLUMN_GENERATION_FAILED) {
        solver->failure = NUMERICAL_FAILURE;
        return;
    }
    if (outcome != COLUMN_GENERATION_BUSY) {
        const struct treeplex *treeplex = solver->form->sides[LEADER].treeplex;
        if (outcome == COLUMN_GENERATION_SOLVED)
            cached_bound_solve(record, column_generation_value(subproblem->generation), treeplex,
                               column_generation_plan(subproblem->generation, LEADER));
        else
            cached_bound_solve(record, -INFINITY, treeplex, NULL);
        solver->solved++;
        self->estimate = -INFINITY;
        retire_subproblem(self);
        offer_record(solver, self);
        return;
    }

    /* Another run may have solved it meanwhile. */
    if (!record->solved)
        record->bound = fmin(record->bound, subproblem->upper);
    /* A first visit is short, so that all get a bound. On the next few, a machine gives way once
     * another looks better. But a linear program is never paused. */
    const int visits = self->candidates.items[self->member].visits;
    const bool gives_way = (visits == 1 && subproblem->cfr->iterations >= FIRST_ITERATIONS) ||
                           (visits <= MOST_PAUSES && record->bound < self->estimate &&
                            record->bound < highest_waiting(self));
    if (stackelberg_improves(solver, record->bound) && (subproblem->generation || !gives_way)) {
        self->estimate = fmax(self->estimate, subproblem->lower);
        return;
    }
    emit(solver, self, "bound");
    retire_subproblem(self);
    enqueue(self, self->member);
}

bool best_first_step(struct stackelberg *solver, void *state)
{
    struct best_first *self = state;
    const int member = self->candidates.count;
    if (member < self->strategies->count) {
        /* First each member is queued, with whatever bound earlier runs have left. */
        stackelberg_target(solver, self->strategies, member, &self->target);
        const int record = bound_cache_find(self->cache, solver->options.leader, &self->target);
        LIST_PUSH(self->candidates, (struct candidate){.record = record});
        solver->reused += record_of(self, member)->solved;
        enqueue(self, member);
    } else if (self->subproblem) {
        refine_bound(solver, self);
    } else if (stackelberg_improves(solver, highest_waiting(self))) {
        select_candidate(solver, self);
    } else {
        return true;
    }
    return false;
}

static void *begin(struct stackelberg *solver)
{
    return best_first_new(solver, solver->options.followers);
}

const struct stackelberg_ops stackelberg_by_bounds = {
    .name = "bound", .begin = begin, .step = best_first_step, .free = best_first_free};
