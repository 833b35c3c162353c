/* A pool of forked workers, which get the numbers of runs and send back rows over sockets. */
#include "worker_pool.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "entente/base/capacity.h"
#include "entente/base/process.h"
#include "provenance.h"

enum { WAIT_MILLISECONDS = 50 };

struct worker {
    struct process process;
    long run; /* -1 if it is not busy */
};

struct worker_pool {
    const struct sweep *sweep;
    struct worker *workers;
    struct pollfd *sockets; /* of the busy ones, else -1 */
    int busy_count, next;
};

struct worker_pool *worker_pool_new(const struct sweep *sweep)
{
    struct worker_pool *self = memory_new(1, sizeof(*self));
    *self = (struct worker_pool){.sweep = sweep,
                                 .workers = memory_new(sweep->jobs, sizeof(struct worker)),
                                 .sockets = memory_new(sweep->jobs, sizeof(struct pollfd))};
    for (int i = 0; i < sweep->jobs; i++) {
        self->workers[i].run = -1;
        self->sockets[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    }
    return self;
}

void worker_pool_free(struct worker_pool *self)
{
    for (int i = 0; i < self->sweep->jobs; i++)
        if (self->workers[i].process.id)
            process_end(&self->workers[i].process);
    free(self->workers);
    free(self->sockets);
    free(self);
}

int worker_pool_busy_count(const struct worker_pool *self)
{
    return self->busy_count;
}

static int serve(void *pool, const struct process *parent)
{
    const struct sweep *sweep = ((const struct worker_pool *)pool)->sweep;
    capacity_share(sweep->jobs);
    for (json_t *run = NULL; (run = process_receive(parent)); json_decref(run)) {
        json_t *row = grid_at(sweep->grid, json_integer_value(run));
        provenance_run(sweep, row);
        process_send(parent, row);
        json_decref(row);
    }
    return EXIT_SUCCESS;
}

static bool send_run(const struct worker *worker, long run)
{
    json_t *message = json_integer(run);
    const bool is_sent = process_send(&worker->process, message);
    json_decref(message);
    return is_sent;
}

/* One that has died between runs is no run's fault, and is replaced. */
bool worker_pool_assign(struct worker_pool *self, long run, struct error *error)
{
    assert(self->busy_count < self->sweep->jobs);
    struct worker *worker = self->workers;
    while (worker->run >= 0)
        worker++;
    if (worker->process.id && !send_run(worker, run))
        process_end(&worker->process);
    if (!worker->process.id &&
        !(process_start(&worker->process, serve, self) && send_run(worker, run)))
        return error_set(error, "cannot start a worker: %s; try fewer jobs=", strerror(errno));
    worker->run = run;
    self->sockets[worker - self->workers].fd = worker->process.socket;
    self->busy_count++;
    return true;
}

static json_t *row_of_dead_worker(const struct worker_pool *self, struct worker *worker)
{
    json_t *row = grid_at(self->sweep->grid, worker->run);
    const int status = process_end(&worker->process);
    const bool overran = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    result_put_text(row, SWEEP_OUTCOME, overran ? "limit" : "crashed");
    result_put(
        row, SWEEP_ERROR,
        overran ? json_string("a command went on long after its time limit")
        : WIFSIGNALED(status)
            ? json_sprintf("the worker was ended by a signal: %s", strsignal(WTERMSIG(status)))
            : json_sprintf("the worker ended with status %d", WEXITSTATUS(status)));
    return row;
}

/* After a limit, the worker's memory would count against its next run, so it is replaced. */
json_t *worker_pool_collect(struct worker_pool *self, long *run)
{
    const int jobs = self->sweep->jobs;
    if (poll(self->sockets, jobs, WAIT_MILLISECONDS) <= 0)
        return NULL;
    /* Round robin, so that a worker with short runs does not starve the others. */
    do
        self->next = (self->next + 1) % jobs;
    while (!self->sockets[self->next].revents);
    struct worker *worker = &self->workers[self->next];
    json_t *row = process_receive(&worker->process);
    if (!row)
        row = row_of_dead_worker(self, worker);
    else if (text_equal(result_get_text(row, SWEEP_OUTCOME), "limit"))
        process_end(&worker->process);
    *run = worker->run;
    worker->run = self->sockets[self->next].fd = -1;
    self->busy_count--;
    return row;
}
