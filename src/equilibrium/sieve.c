/* The bound-driven method. For any plan y of the follower and any price L, the leader's best
 * response to u_l(m) + L (u_f(m) - u_f(y)) bounds the value of machine m. The machine with the
 * highest bound is always the one worked on: first with the plans that bounded others, then by
 * learning one of its own for ever longer, and only if it survives that, by a linear program. */
#include <math.h>
#include <string.h>

#include "contest.h"
#include "entente/heap.h"
#include "trial.h"

enum { POOL_SIZE = 16, FIRST_BUDGET = 8, BUDGET_GROWTH = 3 };

struct candidate {
    int record;
    long budget, plans_seen;
};

struct sieve {
    const struct roster *roster;
    struct ledger *ledger;
    bool decides; /* the class is the contest's own */
    LIST(struct candidate) candidates;
    heap queue;
    double *pool[POOL_SIZE]; /* what the latest plans y take from each of the leader's sequences */
    long plan_count;
    double *scratch;
    int_list target;
    int member; /* on trial */
    struct trial *trial;
};

struct sieve *sieve_new(struct contest *contest, const struct roster *roster)
{
    struct sieve *self = memory_new(1, sizeof(*self));
    *self = (struct sieve){
        roster, contest->options.within_class ? ledger_new() : ledger_keep(contest->ledger),
        roster == contest->options.followers,
        .scratch = plex_vector(contest->duel->sides[LEADER].plex)};
    return self;
}

void sieve_free(struct sieve *self)
{
    if (!self)
        return;
    for (int i = 0; i < POOL_SIZE; i++)
        free(self->pool[i]);
    trial_free(self->trial);
    ledger_release(self->ledger);
    free(self->candidates.items);
    free(self->queue.items);
    free(self->scratch);
    free(self->target.items);
    free(self);
}

static struct record *record_of(const struct sieve *self, int member)
{
    return &self->ledger->records.items[self->candidates.items[member].record];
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
    contest_target(contest, self->roster, member, &self->target);
    LIST_PUSH(self->candidates,
              (struct candidate){ledger_find(self->ledger, contest->options.leader, &self->target),
                                 FIRST_BUDGET});
    contest->reused += record_of(self, member)->solved;
    enqueue(self, member);
}

static void offer_record(struct contest *contest, const struct sieve *self)
{
    const struct record *record = record_of(self, self->member);
    tell(contest, self, "machine");
    if (!contest_is_open(contest, record->bound))
        return;
    double *plan = record_plan(record, contest->duel->sides[LEADER].plex);
    contest_offer(contest, plan, &self->target, self->decides ? self->member : -1);
    free(plan);
}

static void use_pool(const struct contest *contest, struct sieve *self)
{
    const struct plex *plex = contest->duel->sides[LEADER].plex;
    struct candidate *candidate = &self->candidates.items[self->member];
    struct record *record = record_of(self, self->member);
    double *bias = saddle_bias(contest->duel, &self->target);
    for (long i = self->plan_count - 1;
         i >= candidate->plans_seen && i >= self->plan_count - POOL_SIZE &&
         contest_is_open(contest, record->bound);
         i--) {
        for (int sequence = 0; sequence < plex->sequence_count; sequence++)
            self->scratch[sequence] = bias[sequence] + self->pool[i % POOL_SIZE][sequence];
        record->bound = fmin(record->bound, SADDLE_PENALTY * plex_best(plex, self->scratch, NULL));
    }
    candidate->plans_seen = self->plan_count;
    free(bias);
}

static void add_to_pool(const struct contest *contest, struct sieve *self)
{
    double **slot = &self->pool[self->plan_count++ % POOL_SIZE];
    double *plan = trial_rebuttal(self->trial);
    free(*slot);
    *slot = plex_vector(contest->duel->sides[LEADER].plex);
    duel_push(contest->duel, FOLLOWER, FOLLOWER, plan, -1, *slot);
    free(plan);
    self->candidates.items[self->member].plans_seen = self->plan_count;
}

static void take_next(struct contest *contest, struct sieve *self)
{
    self->member = heap_pop(&self->queue).item;
    contest_target(contest, self->roster, self->member, &self->target);
    const struct record *record = record_of(self, self->member);
    if (record->solved) {
        offer_record(contest, self);
        return;
    }
    const double before = record->bound;
    use_pool(contest, self);
    if (record->bound >= highest_waiting(self) && contest_is_open(contest, record->bound)) {
        self->trial = trial_new(contest->duel, &self->target);
        return;
    }
    if (record->bound < before)
        tell(contest, self, "bound");
    enqueue(self, self->member);
}

static void end_trial(const struct contest *contest, struct sieve *self)
{
    add_to_pool(contest, self);
    trial_free(self->trial);
    self->trial = NULL;
}

static void settle(struct contest *contest, struct sieve *self, enum saddle_outcome outcome)
{
    if (outcome == SADDLE_FAILED) {
        contest->failure = NUMERICAL_FAILURE;
        return;
    }
    const bool feasible = outcome == SADDLE_SOLVED;
    record_solve(record_of(self, self->member),
                 feasible ? saddle_value(self->trial->saddle) : -INFINITY,
                 contest->duel->sides[LEADER].plex,
                 feasible ? saddle_plan(self->trial->saddle, LEADER) : NULL);
    contest->solved++;
    end_trial(contest, self);
    offer_record(contest, self);
}

/* A machine that has had its budget goes on if it is still ahead, and else waits for a larger one.
 */
static void go_on(struct contest *contest, struct sieve *self)
{
    struct trial *trial = self->trial;
    struct candidate *candidate = &self->candidates.items[self->member];
    const bool solving = trial->learner->iterations >= trial_enough(contest->duel);
    const enum saddle_outcome outcome = solving ? trial_step(trial) : SADDLE_BUSY;
    if (outcome != SADDLE_BUSY) {
        settle(contest, self, outcome);
        return;
    }
    if (!solving)
        trial_learn(trial, candidate->budget);
    struct record *record = record_of(self, self->member);
    record->bound = record->solved ? record->bound : fmin(record->bound, trial->upper);
    const bool spent = !solving && trial->learner->iterations >= candidate->budget;
    candidate->budget *= spent ? BUDGET_GROWTH : 1;
    if (!contest_is_open(contest, record->bound) ||
        (spent && record->bound < highest_waiting(self))) {
        tell(contest, self, "bound");
        end_trial(contest, self);
        enqueue(self, self->member);
    }
}

bool sieve_step(struct contest *contest, struct sieve *self)
{
    if (self->candidates.count < self->roster->count)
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
