/* The parent's side of a parallel search. It hands out cubes, takes in all that the workers learn,
 * and passes it on to the others. A cube is the parent's until its worker has reported a bound, so
 * a worker that dies loses only its latest work. */
#include "workers.h"

#include <math.h>
#include <poll.h>
#include <sys/wait.h>

#include "entente/base/capacity.h"
#include "news.h"
#include "worker.h"

enum { WAIT_MILLISECONDS = 50, MOST_DEATHS = 4, STEPS_PER_LOOK = 16, WORK_PER_LOOK = 100000 };

/* A share of the memory must have this many times what a worker inherits. */
static const double LEAST_ROOM = 1.5, MEMORY_INTERVAL = 0.05;

struct worker {
    struct process process;
    struct cube *cube; /* NULL if it waits for one */
    struct told told;
    json_t *order; /* the next, with the news so far */
};

struct workers {
    struct seek *seek;
    struct cubes *cubes;
    struct worker *all;
    struct pollfd *sockets;
    int count, deaths;
    bool are_too_many;
    double share;           /* of the memory, for each of them and for the parent, in bytes */
    double next_weighing;   /* of the parent, on the watchdog's clock */
    long work, oracle_work; /* reported, and not yet charged */
    long steps, looked_at;  /* the parent's steps since its last look, and its work at that time */
};

/* What a worker inherits is copied as it is written to, so it counts in full. */
struct workers *workers_new(struct seek *seek, struct cubes *cubes, int count)
{
    count = (int)fmin(count, watchdog_memory_limit() / (LEAST_ROOM * capacity_resident()) - 1);
    if (count < 2)
        return NULL;
    struct workers *self = memory_new(1, sizeof(*self));
    *self = (struct workers){.seek = seek,
                             .cubes = cubes,
                             .all = memory_new(count, sizeof(struct worker)),
                             .sockets = memory_new(count, sizeof(struct pollfd)),
                             .count = count,
                             .share = watchdog_memory_limit() / (count + 1)};
    return self;
}

/* Returns how the worker ended. */
static int dismiss(struct worker *worker)
{
    const int status = worker->process.id ? process_end(&worker->process) : 0;
    if (worker->cube)
        worker->cube->is_taken = false;
    json_decref(worker->order);
    *worker = (struct worker){0};
    return status;
}

void workers_free(struct workers *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->count; i++)
        dismiss(&self->all[i]);
    free(self->all);
    free(self->sockets);
    free(self);
}

int workers_count(const struct workers *self)
{
    return self->count;
}

bool workers_are_too_many(const struct workers *self)
{
    return self->are_too_many;
}

/* One that was killed is replaced. One that has met a limit would meet it again. */
static void bury(struct workers *self, struct worker *worker)
{
    const int status = dismiss(worker);
    if ((WIFEXITED(status) && WEXITSTATUS(status) == WORKER_STOPPED) ||
        ++self->deaths > MOST_DEATHS)
        self->are_too_many = true;
}

static void send_order(struct workers *self, struct worker *worker, bool is_new)
{
    news_gather(self->seek, &worker->told, worker->order);
    result_put(worker->order, "wage_bound", json_integer(self->seek->wage_bound));
    result_put(worker->order, "cube", cube_save(worker->cube));
    result_put(worker->order, "target", json_integer(worker->cube->target));
    result_put_flag(worker->order, "is_new", is_new);
    if (process_send(&worker->process, worker->order))
        json_object_clear(worker->order);
    else
        bury(self, worker);
}

static void take_report(struct workers *self, struct worker *worker, const json_t *report)
{
    struct seek *seek = self->seek;
    const long work = result_get_index(report, "work");
    const long oracle_work = result_get_index(report, "oracle_work");
    self->work += work;
    self->oracle_work += oracle_work;
    seek->checks += result_get_index(report, "checks");
    seek->check_seconds += result_get_number(report, "check_seconds");

    /* What is news to the worker is set aside first, so that its own is not sent back. Its bound
     * may rest on its news. */
    news_gather(seek, &worker->told, worker->order);
    news_absorb(seek, report);
    worker->told = news_all(seek);
    const int64_t bound = json_integer_value(json_object_get(report, "bound"));
    worker->cube->work += work + oracle_work;
    if (bound > worker->cube->bound)
        worker->cube->bound = bound;
    if (!result_get_flag(report, "is_done")) {
        send_order(self, worker, false);
        return;
    }
    worker->cube->is_taken = false;
    worker->cube = NULL;
    seek_raise_bound(seek, cubes_bound(self->cubes));
}

static void listen_to_all(struct workers *self, int milliseconds)
{
    for (int i = 0; i < self->count; i++) {
        const struct process *process = &self->all[i].process;
        self->sockets[i] =
            (struct pollfd){.fd = process->id ? process->socket : -1, .events = POLLIN};
    }
    if (poll(self->sockets, self->count, milliseconds) <= 0)
        return;
    for (int i = 0; i < self->count; i++) {
        if (!self->sockets[i].revents)
            continue;
        json_t *report = process_receive(&self->all[i].process);
        if (report)
            take_report(self, &self->all[i], report);
        else
            bury(self, &self->all[i]);
        json_decref(report);
    }
}

/* Gives cubes to those who wait, until so many are busy. */
static void hand_out(struct workers *self, int most)
{
    int busy = 0;
    for (int i = 0; i < self->count; i++)
        busy += self->all[i].cube != NULL;
    for (int i = 0; i < self->count && busy < most; i++) {
        struct worker *worker = &self->all[i];
        if (!worker->process.id || worker->cube)
            continue;
        worker->cube = cubes_take(self->cubes, self->seek, i, self->count);
        if (!worker->cube)
            continue;
        send_order(self, worker, true);
        busy++;
    }
}

static void weigh_parent(struct workers *self)
{
    if (watchdog_clock() < self->next_weighing)
        return;
    self->next_weighing = watchdog_clock() + MEMORY_INTERVAL;
    self->are_too_many |= capacity_resident() > self->share;
}

static void start_missing(struct workers *self, const struct seeker *seeker, void *state)
{
    struct assignment assignment = {.seek = self->seek,
                                    .seeker = seeker,
                                    .state = state,
                                    .hands = self->count,
                                    .megabytes = self->share / 0x1p20};
    for (int i = 0; i < self->count && !self->are_too_many; i++) {
        struct worker *worker = &self->all[i];
        if (worker->process.id || watchdog_poll())
            continue;
        assignment.hand = i;
        worker->order = json_object();
        worker->told = news_all(self->seek);
        self->are_too_many = !process_start(&worker->process, worker_serve, &assignment);
        if (worker->process.id && self->seek->most_workers <= i)
            self->seek->most_workers = i + 1;
    }
}

/* A portfolio gives its other members as much work as it is charged with here. So they keep their
 * shares, and the parent waits only when they are ahead. */
void workers_take_turn(struct workers *self, const struct seeker *seeker, void *state)
{
    struct seek *seek = self->seek;
    start_missing(self, seeker, state);
    if (self->work + self->oracle_work == 0) {
        hand_out(self, self->count);
        listen_to_all(self, WAIT_MILLISECONDS);
    }
    seek->work += self->work;
    seek->workers_oracle_work += self->oracle_work;
    self->work = self->oracle_work = 0;
    self->steps = 0;
    self->looked_at = seek_work(seek);
    weigh_parent(self);
}

void workers_tend(struct workers *self)
{
    if (++self->steps < STEPS_PER_LOOK && seek_work(self->seek) - self->looked_at < WORK_PER_LOOK)
        return;
    self->steps = 0;
    self->looked_at = seek_work(self->seek);
    listen_to_all(self, 0);
    hand_out(self, self->count - 1);
    weigh_parent(self);
}
