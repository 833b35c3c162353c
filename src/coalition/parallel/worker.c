/* A worker goes on with its copy of the search, confined to one cube after another. It works while
 * its report is on the way, and waits for an order only when its cube is done. */
#include "worker.h"

#include "cubes.h"
#include "entente/base/guard.h"
#include "news.h"

enum {
    WORK_PER_REPORT = 2000000,
    LEAST_STEP_WORK = 2000, /* since some steps count none */
};

struct worker {
    struct assignment assignment;
    const struct process *parent;
    struct cube cube;
    struct told told;
    long work, oracle_work; /* the search's, at the last report */
    long steps;             /* since then */
};

static void obey(struct worker *self, const json_t *order)
{
    struct seek *seek = self->assignment.seek;
    news_absorb(seek, order);
    self->told = news_all(seek);
    seek_raise_bound(seek, json_integer_value(json_object_get(order, "wage_bound")));

    const bool is_new = result_get_flag(order, "is_new");
    const int known = is_new ? 0 : self->cube.literals.count;
    const int64_t reached = is_new ? 0 : self->cube.bound;
    cube_restore(&self->cube, seek, json_object_get(order, "cube"));
    self->cube.target = json_integer_value(json_object_get(order, "target"));
    if (is_new || self->cube.literals.count > known)
        self->assignment.seeker->confine(seek, self->assignment.state, &self->cube, known);
    if (self->cube.bound < reached)
        self->cube.bound = reached;
    if (self->cube.bound < seek->wage_bound)
        self->cube.bound = seek->wage_bound;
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
                  (json_int_t)seek->checks, "check_seconds", seek->check_seconds);
    self->work = seek->work;
    self->oracle_work = seek->oracle->work;
    self->steps = seek->checks = 0;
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

static bool has_much_to_report(const struct worker *self)
{
    const struct seek *seek = self->assignment.seek;
    const long work = seek->work - self->work + seek->oracle->work - self->oracle_work;
    return seek->upper < self->told.upper || work + self->steps * LEAST_STEP_WORK > WORK_PER_REPORT;
}

static void work(void *context)
{
    struct worker *self = context;
    struct seek *seek = self->assignment.seek;
    while (!watchdog_poll()) {
        if (cube_is_done(&self->cube, seek) ||
            (has_much_to_report(self) && process_has_spoken(self->parent))) {
            if (!exchange(self))
                return;
        } else if (!seek_serve(seek)) {
            cube_step(&self->cube, seek, self->assignment.seeker, self->assignment.state);
        }
        self->steps++;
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
    seek->checks = 0;
    seek->check_seconds = 0;
    seek->run.trace_limit = 0;
    watchdog_arm(0, self.assignment.megabytes);
    guard_limit(work, &self);
    return WORKER_STOPPED;
}
