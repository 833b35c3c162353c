/* A pool of forked workers, which get the numbers of runs and send back rows over sockets. */
#include "worker_pool.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "entente/base/capacity.h"
#include "entente/base/watchdog.h"
#include "provenance.h"

enum { WAIT_MILLISECONDS = 50 };

struct worker {
    pid_t process; /* 0 if there is none yet */
    int socket;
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

/* Returns how it ended. One that has ended by itself is not changed by the signal. */
static int reap(struct worker *worker)
{
    int status = 0;
    kill(worker->process, SIGKILL);
    close(worker->socket);
    while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR)
        continue;
    worker->process = 0;
    return status;
}

void worker_pool_free(struct worker_pool *self)
{
    for (int i = 0; i < self->sweep->jobs; i++)
        if (self->workers[i].process)
            reap(&self->workers[i]);
    free(self->workers);
    free(self->sockets);
    free(self);
}

int worker_pool_busy_count(const struct worker_pool *self)
{
    return self->busy_count;
}

static bool transfer(int socket, void *bytes, size_t size, bool sends)
{
    for (size_t done = 0; done < size;) {
        const ssize_t more = sends ? send(socket, (char *)bytes + done, size - done, MSG_NOSIGNAL)
                                   : recv(socket, (char *)bytes + done, size - done, 0);
        if (more == 0 || (more < 0 && errno != EINTR))
            return false;
        done += more > 0 ? (size_t)more : 0;
    }
    return true;
}

/* A worker has no terminal, leaves Ctrl-C to its parent, and does not outlive it. */
static void detach(pid_t parent)
{
    const int nothing = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(nothing, stream);
    /* What the parent ignores, as it does a hangup under nohup, stays ignored without a gap. An
     * alarm must end a run that is long past its limit. */
    for (int number = 1; number < SIGRTMIN; number++) {
        struct sigaction inherited = {0};
        sigaction(number, NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN || number == SIGALRM)
            signal(number, number == SIGINT ? SIG_IGN : SIG_DFL);
    }
    watchdog_on_tick(NULL, NULL);
    watchdog_take_interrupt();
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
}

/* A row goes as its size and its JSON, in one piece. */
static void serve(const struct sweep *sweep, int socket)
{
    for (long run = 0; transfer(socket, &run, sizeof(run), false);) {
        json_t *row = grid_at(sweep->grid, run);
        struct text_builder builder;
        size_t size = 0;
        provenance_run(sweep, row);
        fwrite(&size, sizeof(size), 1, text_begin(&builder));
        json_dumpf(row, builder.stream, JSON_COMPACT);
        char *message = text_end(&builder);
        size = builder.size - sizeof(size);
        memcpy(message, &size, sizeof(size));
        transfer(socket, message, builder.size, true);
        free(message);
        json_decref(row);
    }
    _exit(EXIT_SUCCESS);
}

static bool spawn(const struct worker_pool *self, struct worker *worker)
{
    const pid_t parent = getpid();
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    fflush(NULL);
    const pid_t process = fork();
    if (process == 0) {
        detach(parent);
        capacity_share(self->sweep->jobs);
        serve(self->sweep, ends[1]);
    }
    close(ends[1]);
    if (process < 0)
        close(ends[0]);
    *worker = (struct worker){.process = process < 0 ? 0 : process, .socket = ends[0], .run = -1};
    return process > 0;
}

/* One that has died between runs is no run's fault, and is replaced. */
bool worker_pool_assign(struct worker_pool *self, long run, struct error *error)
{
    assert(self->busy_count < self->sweep->jobs);
    struct worker *worker = self->workers;
    while (worker->run >= 0)
        worker++;
    if (worker->process && !transfer(worker->socket, &run, sizeof(run), true))
        reap(worker);
    if (!worker->process &&
        !(spawn(self, worker) && transfer(worker->socket, &run, sizeof(run), true)))
        return error_set(error, "cannot start a worker: %s; try fewer jobs=", strerror(errno));
    worker->run = run;
    self->sockets[worker - self->workers].fd = worker->socket;
    self->busy_count++;
    return true;
}

static json_t *receive_row(int socket)
{
    size_t size = 0;
    if (!transfer(socket, &size, sizeof(size), false))
        return NULL;
    char *text = memory_new(size + 1, 1);
    json_t *row = transfer(socket, text, size, false) ? json_loadb(text, size, 0, NULL) : NULL;
    free(text);
    return row;
}

static json_t *row_of_dead_worker(const struct worker_pool *self, struct worker *worker)
{
    json_t *row = grid_at(self->sweep->grid, worker->run);
    const int status = reap(worker);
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
    json_t *row = receive_row(worker->socket);
    if (!row)
        row = row_of_dead_worker(self, worker);
    else if (text_equal(result_get_text(row, SWEEP_OUTCOME), "limit"))
        reap(worker);
    *run = worker->run;
    worker->run = self->sockets[self->next].fd = -1;
    self->busy_count--;
    return row;
}
