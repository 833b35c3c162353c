/* A worker goes on with its copy of the search, confined to one cube after another. It works while
 * its report is on the way, and waits for an order only when its cube is done or its parent has
 * paused. */
#include "worker.h"

#include "cubes.h"
#include "entente/base/guard.h"
#include "news.h"

/* Seconds between reports, and after which a worker waits for a parent that does not answer. */
static const double REPORT_INTERVAL = 0.005, PATIENCE = 0.5;

struct worker {
    struct assignment assignment;
    const struct process *parent;
    struct cube cube;
    struct told told;
    long work, oracle_work, checks; /* the search's, at the last report */
    double reported_at;
};

static void obey(struct worker *self, const json_t *order)
{
    const struct assignment *task = &self->assignment;
    struct seek *seek = task->seek;
    news_absorb(seek, order);
    self->told = news_all(seek);
    seek_raise_bound(seek, json_integer_value(json_object_get(order, "wage_bound")));

    const bool is_new = result_get_flag(order, "is_new");
    const int known = is_new ? 0 : self->cube.literals.count;
    const int64_t reached = is_new ? 0 : self->cube.bound;
    cube_restore(&self->cube, seek, json_object_get(order, "cube"));
    self->cube.target = json_integer_value(json_object_get(order, "target"));
    if (is_new && task->seeker->deal)
        task->seeker->deal(task->state, task->hand, task->hands);
    else if (is_new || self->cube.literals.count > known)
        task->seeker->confine(seek, task->state, &self->cube, known);
    if (self->cube.bound < reached)
        self->cube.bound = reached;
}

/* Waits for an order, and answers it. Returns false if the parent has gone. */
static bool exchange(struct worker *self)
{
    struct seek *seek = self->assignment.seek;
    json_t *order = process_receive(self->parent);
    if (!order)
        return false;
    json_t *report =
        json_pack("{sIsIsIsf}", "work", (json_int_t)(seek->work - self->work), "oracle_work",
                  (json_int_t)(seek->oracle->work - self->oracle_work), "checks",
                  (json_int_t)(seek->checks - self->checks), "check_seconds", seek->check_seconds);
    self->work = seek->work;
    self->oracle_work = seek->oracle->work;
    self->checks = seek->checks;
    self->reported_at = watchdog_clock();
    seek->check_seconds = 0;
    /* Its own news comes first, so that the parent's is not sent back. */
    news_gather(seek, &self->told, report);
    obey(self, order);
    result_put(report, "bound", json_integer(self->cube.bound));
    result_put_flag(report, "is_done", cube_is_done(&self->cube, seek));
    const bool is_sent = process_send(self->parent, report);
    json_decref(report);
    json_decref(order);
    return is_sent;
}

static bool is_time_to_exchange(const struct worker *self)
{
    const struct seek *seek = self->assignment.seek;
    const double silence = watchdog_clock() - self->reported_at;
    if (cube_is_done(&self->cube, seek) || silence > PATIENCE)
        return true;
    return (seek->upper < self->told.upper || silence > REPORT_INTERVAL) &&
           process_has_spoken(self->parent);
}

static void work(void *context)
{
    struct worker *self = context;
    struct seek *seek = self->assignment.seek;
    while (!watchdog_poll()) {
        if (is_time_to_exchange(self)) {
            if (!exchange(self))
                return;
        } else if (!seek_serve(seek)) {
            cube_step(&self->cube, seek, self->assignment.seeker, self->assignment.state);
        }
    }
}

/* Its time is the parent's to watch. */
int worker_serve(void *assignment, const struct process *parent)
{
    struct worker self = {.assignment = *(const struct assignment *)assignment, .parent = parent};
    struct seek *seek = self.assignment.seek;
    self.told = news_all(seek);
    self.work = seek->work;
    self.oracle_work = seek->oracle->work;
    self.checks = seek->checks;
    seek->check_seconds = 0;
    /* Or every worker would make the same guesses. */
    seek->random = (struct random){random_next(&seek->random) + self.assignment.hand};
    seek->run.trace_limit = 0;
    watchdog_arm(0, self.assignment.megabytes);
    guard_limit(work, &self);
    return WORKER_STOPPED;
}
