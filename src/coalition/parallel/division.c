/* Decides who takes a seeker's steps. A search begins undivided, so a short one is the same with
 * any number of jobs. After that its cubes go to workers. Where there can be none, as in a stepped
 * run or for want of memory, the process works on them itself.
 *
 * A best-first seeker cannot begin afresh cheaply, so it deals its own open cases instead. Those
 * then live in the workers, who wait through a pause. The parent keeps the cases as they were
 * dealt, to start a worker again or to go on alone.
 *
 * Only the first seeker to have worked for long is divided. The rest of a portfolio stays in the
 * parent, and goes on with the whole space. */
#include "division.h"

#include "entente/base/guard.h"
#include "workers.h"

enum { MOST_WORKERS = 256, MOST_SOLOS = 3 };

struct division {
    const struct seeker *seeker; /* after a restore, NULL until its first turn */
    struct cubes cubes;
    struct workers *workers;
    int most_workers; /* until the next pause */
    struct cube *own; /* that this process has taken, or NULL */
    long own_began;   /* the search's work at that time */
};

static struct division *division_new(void)
{
    struct division *self = memory_new(1, sizeof(*self));
    self->most_workers = MOST_WORKERS;
    return self;
}

void division_free(struct division *self)
{
    if (!self)
        return;
    workers_free(self->workers);
    cubes_clear(&self->cubes);
    free(self);
}

void division_end_workers(struct seek *seek)
{
    if (!seek->division)
        return;
    DISCARD(workers_free, seek->division->workers);
    seek->division->most_workers = MOST_WORKERS;
}

void division_pause(struct seek *seek)
{
    if (seek->division && !seek->division->cubes.are_hands)
        division_end_workers(seek);
}

static int job_count(const struct seek *seek)
{
    return seek->options.may_fork ? seek->run.jobs : 1;
}

static void give_back_own(struct division *self, const struct seek *seek)
{
    if (!self->own)
        return;
    self->own->work = seek_work(seek) - self->own_began;
    self->own->is_taken = false;
    self->own = NULL;
}

static void step_own(struct division *self, struct seek *seek, void *state)
{
    if (!self->own) {
        self->own = cubes_take(&self->cubes, seek, 0, 1);
        self->own_began = seek_work(seek);
        if (self->own)
            self->seeker->confine(seek, state, self->own, 0);
    }
    if (self->own)
        cube_step(self->own, seek, self->seeker, state);
    if (self->own && cube_is_done(self->own, seek))
        give_back_own(self, seek);
}

/* Fewer workers have more memory each. At the last the parent is alone, and meets for itself
 * whatever has stopped them. */
static void reduce_workers(struct division *self)
{
    if (!self->workers || !workers_are_too_many(self->workers))
        return;
    self->most_workers = workers_count(self->workers) / 2;
    DISCARD(workers_free, self->workers);
}

static void employ_workers(struct division *self, struct seek *seek)
{
    const int count = job_count(seek) < self->most_workers ? job_count(seek) : self->most_workers;
    if (self->workers || count < 2)
        return;
    self->workers = workers_new(seek, &self->cubes, count);
    if (!self->workers)
        self->most_workers = 1;
    else if (self->cubes.are_hands)
        cubes_deal(&self->cubes, workers_count(self->workers));
    else
        give_back_own(self, seek);
}

/* A confined seeker begins its pass again, so the best moment is when one has just ended. */
static void step_undivided(struct seek *seek, const struct seeker *seeker, void *state)
{
    const int64_t bound = seek->wage_bound;
    seeker->step(seek, state);
    const bool is_shard = seek->options.shard_count > 1;
    if (!seeker->divisible_work || (is_shard ? !seeker->confine : job_count(seek) < 2))
        return;
    const long work = seeker->divisible_work(seek, state);
    if (work < seek->options.solo_work * (seek->wage_bound > bound ? 1 : MOST_SOLOS))
        return;
    seek->division = division_new();
    seek->division->seeker = seeker;
    if (seeker->confine)
        cubes_init(&seek->division->cubes, seek, work);
    else
        cubes_deal(&seek->division->cubes, 1);
}

bool seek_divides(const struct seek *seek, const struct seeker *seeker)
{
    if (seek->division && seek->division->seeker)
        return seeker == seek->division->seeker;
    return seeker->confine && (seek->division || seek->options.shard_count > 1);
}

void seek_give_turn(struct seek *seek, const struct seeker *seeker, void *state)
{
    struct division *self = seek->division;
    if (!self) {
        step_undivided(seek, seeker, state);
        return;
    }
    if (!self->seeker && seeker->confine)
        self->seeker = seeker;
    if (self->seeker == seeker)
        employ_workers(self, seek);
    if (self->seeker != seeker || (!self->workers && self->cubes.are_hands)) {
        seeker->step(seek, state);
        return;
    }
    if (self->workers)
        workers_take_turn(self->workers, seeker, state);
    else
        step_own(self, seek, state);
    if (!self->own)
        seek_raise_bound(seek, cubes_bound(&self->cubes));
}

/* Once every winner is known, no seeker has another turn. */
void division_tend(struct seek *seek)
{
    struct division *self = seek->division;
    if (!self || !self->workers)
        return;
    if (seek->knowledge->complete || job_count(seek) < workers_count(self->workers)) {
        division_end_workers(seek);
        return;
    }
    workers_tend(self->workers);
    reduce_workers(self);
}

void division_save(const struct seek *seek, json_t *saved)
{
    if (seek->division && !seek->division->cubes.are_hands)
        result_put(saved, "cubes", cubes_save(&seek->division->cubes));
}

bool division_restore(struct seek *seek, const json_t *saved)
{
    if (!result_has(saved, "cubes"))
        return true;
    seek->division = division_new();
    return cubes_restore(&seek->division->cubes, seek, json_object_get(saved, "cubes"));
}
