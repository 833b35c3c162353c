/* The bound-driven method. For any plan y of the follower and any penalty L, the leader's best
 * response to u_l(m) + L (u_f(m) - u_f(y)) bounds the value of machine m, and a CFR+ solver finds a
 * good y. The machine with the highest bound is always the one worked on, and only one that stays
 * ahead gets a linear program. A mild penalty is learnt faster and a stiff one bounds better, so it
 * rises with each visit. */
#include <math.h>
#include <string.h>

#include "contest.h"
#include "entente/base/heap.h"
#include "trial.h"

enum { FIRST_ITERATIONS = 24, MOST_PAUSES = 3 };

static const double FIRST_PENALTY = 3;

struct candidate {
    int record, visits;
};

struct sieve {
    const struct strategy_class *strategy_class;
    struct bound_cache *bound_cache;
    bool decides; /* the class is the contest's own */
    LIST(struct candidate) candidates;
    heap queue;
    double hope; /* the highest lower bound of a trial: a guess at the value to beat */
    int_list target;
    int member;                  /* on trial */
    struct trial *trial, *elder; /* the one before, whose regrets are a good start */
};

struct sieve *sieve_new(struct contest *contest, const struct strategy_class *strategy_class)
{
    struct sieve *self = memory_new(1, sizeof(*self));
    *self = (struct sieve){.strategy_class = strategy_class,
                           .bound_cache = contest->options.within_class
                                              ? bound_cache_new()
                                              : bound_cache_keep(contest->bound_cache),
                           .decides = strategy_class == contest->options.followers,
                           .hope = -INFINITY};
    return self;
}

void sieve_free(struct sieve *self)
{
    if (!self)
        return;
    trial_free(self->elder);
    trial_free(self->trial);
    bound_cache_release(self->bound_cache);
    free(self->candidates.items);
    free(self->queue.items);

    free(self->target.items);
    free(self);
}

static struct record *record_of(const struct sieve *self, int member)
{
    return &self->bound_cache->records.items[self->candidates.items[member].record];
}

/* Numbers of one sign are in the order of their bits. */
static void enqueue(struct sieve *self, int member)
{
    const double size = fabs(record_of(self, member)->bound);
    int64_t bits = 0;
    memcpy(&bits, &size, sizeof(bits));
    heap_push(&self->queue, (struct heap_entry){record_of(self, member)->bound > 0 ? -bits : bits,
                                                member, member});
}

/* From the key, which holds even if another run has lowered some records since. */
static double highest_waiting(const struct sieve *self)
{
    if (self->queue.count == 0)
        return -INFINITY;
    const int64_t bits = llabs(self->queue.items[0].key);
    double size = 0;
    memcpy(&size, &bits, sizeof(size));
    return self->queue.items[0].key < 0 ? size : -size;
}

static void tell(struct contest *contest, const struct sieve *self, const char *kind)
{
    const double bound = record_of(self, self->member)->bound;
    if (self->decides)
        contest_limit(contest, fmax(bound, highest_waiting(self)));
    if (self->decides || !text_equal(kind, "bound"))
        contest_tell(contest, kind, self->member, bound);
}

static void admit(struct contest *contest, struct sieve *self)
{
    const int member = self->candidates.count;
    contest_target(contest, self->strategy_class, member, &self->target);
    LIST_PUSH(self->candidates,
              (struct candidate){.record = bound_cache_find(
                                     self->bound_cache, contest->options.leader, &self->target)});
    contest->reused += record_of(self, member)->solved;
    enqueue(self, member);
}

static void offer_record(struct contest *contest, const struct sieve *self)
{
    const struct record *record = record_of(self, self->member);
    tell(contest, self, "machine");
    if (!contest_is_open(contest, record->bound))
        return;
    double *plan = record_plan(record, contest->form->sides[LEADER].treeplex);
    contest_offer(contest, plan, &self->target, self->decides ? self->member : -1);
    free(plan);
}

static void take_next(struct contest *contest, struct sieve *self)
{
    self->member = heap_pop(&self->queue).item;
    contest_target(contest, self->strategy_class, self->member, &self->target);
    const struct record *record = record_of(self, self->member);
    if (record->solved) {
        offer_record(contest, self);
        return;
    }
    if (!contest_is_open(contest, record->bound))
        return;
    const int visits = self->candidates.items[self->member].visits++;
    self->trial = trial_new(contest->form, &self->target,
                            fmin(ldexp(FIRST_PENALTY, visits), COLUMN_GENERATION_PENALTY));
    if (self->elder)
        cfr_inherit(self->trial->cfr, self->elder->cfr);
}

static void end_trial(struct sieve *self)
{
    trial_free(self->elder);
    self->elder = self->trial;
    self->trial = NULL;
}

static void settle(struct contest *contest, struct sieve *self,
                   enum column_generation_outcome outcome)
{
    if (outcome == COLUMN_GENERATION_FAILED) {
        contest->failure = NUMERICAL_FAILURE;
        return;
    }
    const bool feasible = outcome == COLUMN_GENERATION_SOLVED;
    record_solve(record_of(self, self->member),
                 feasible ? column_generation_value(self->trial->generation) : -INFINITY,
                 contest->form->sides[LEADER].treeplex,
                 feasible ? column_generation_plan(self->trial->generation, LEADER) : NULL);
    contest->solved++;
    self->hope = -INFINITY;
    end_trial(self);
    offer_record(contest, self);
}

static bool should_wait(const struct sieve *self, double bound)
{
    const int visits = self->candidates.items[self->member].visits;
    return (visits == 1 && self->trial->cfr->iterations >= FIRST_ITERATIONS) ||
           (visits <= MOST_PAUSES && bound < self->hope && bound < highest_waiting(self));
}

static void go_on(struct contest *contest, struct sieve *self)
{
    const enum column_generation_outcome outcome = trial_step(self->trial);
    if (outcome != COLUMN_GENERATION_BUSY) {
        settle(contest, self, outcome);
        return;
    }
    struct record *record = record_of(self, self->member);
    record->bound = record->solved ? record->bound : fmin(record->bound, self->trial->upper);
    if (contest_is_open(contest, record->bound) &&
        (self->trial->generation || !should_wait(self, record->bound))) {
        self->hope = fmax(self->hope, self->trial->lower);
        return;
    }
    tell(contest, self, "bound");
    end_trial(self);
    enqueue(self, self->member);
}

bool sieve_step(struct contest *contest, struct sieve *self)
{
    if (self->candidates.count < self->strategy_class->count)
        admit(contest, self);
    else if (self->trial)
        go_on(contest, self);
    else if (contest_is_open(contest, highest_waiting(self)))
        take_next(contest, self);
    else
        return true;
    return false;
}

static void *begin(struct contest *contest)
{
    return sieve_new(contest, contest->options.followers);
}

static bool step(struct contest *contest, void *state)
{
    return sieve_step(contest, state);
}

static void free_state(void *state)
{
    sieve_free(state);
}

const struct contest_method by_bounds = {"bound", begin, step, free_state};
