/* The limits on a command: its time, its memory, its effort and Ctrl-C. */
#include "entente/base/watchdog.h"

#include <limits.h>
#include <math.h>
#include <sys/time.h>
#include <time.h>

#include "entente/base/capacity.h"
#include "entente/base/guard.h"
#include "entente/base/pulse.h"

enum { PULSE_MICROSECONDS = 10000 };

static const double MEMORY_INTERVAL = 0.01, TICK_INTERVAL = 0.1;

volatile sig_atomic_t pulse_has_come, pulse_overrun;
static volatile sig_atomic_t interrupted;

static struct {
    enum stop stop;
    const char *refusal;
    double deadline, byte_limit;
    double next_memory_check, next_tick;
    long effort, last_effort;
    void (*tick)(void *context);
    void *context;
    void (*on_overrun)(void);
    bool has_run_out; /* the system refused memory, before the limit was reached */
} dog = {.deadline = INFINITY, .byte_limit = INFINITY, .last_effort = LONG_MAX};

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double watchdog_clock(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

/* While the pulse's timer runs, Linux keeps the process's own clock only to a tick. */
double watchdog_processor_clock(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* The handler must not jump out of another signal's, which would leave that signal blocked. */
static void on_pulse(int signal, siginfo_t *origin, void *context)
{
    (void)signal, (void)origin;
    pulse_has_come = true;
    if (!interrupted && watchdog_clock() < dog.deadline)
        return;
    pulse_overrun += pulse_overrun < INT_MAX;
    const sigset_t *blocked = &((const ucontext_t *)context)->uc_sigmask;
    if (dog.on_overrun && !sigismember(blocked, SIGINT) && !sigismember(blocked, SIGTSTP) &&
        !sigismember(blocked, SIGWINCH))
        dog.on_overrun();
}

/* The timer runs only while the process computes, so it wakes no prompt and breaks no wait. It
 * starts afresh for each command, since a forked worker has neither it nor the handler. */
static void start_pulse(void)
{
    const struct sigaction action = {.sa_sigaction = on_pulse,
                                     .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};
    sigaction(SIGVTALRM, &action, NULL);
    const struct timeval interval = {.tv_usec = PULSE_MICROSECONDS};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_interval = interval, .it_value = interval},
              NULL);
    pulse_has_come = interrupted;
    pulse_overrun = 0;
}

void pulse_on_overrun(void (*handler)(void))
{
    dog.on_overrun = handler;
}

void watchdog_arm(double seconds, double megabytes)
{
    const double now = watchdog_clock();
    dog.stop = STOP_NONE;
    dog.has_run_out = false;
    dog.last_effort = LONG_MAX;
    dog.deadline = seconds > 0 ? now + seconds : INFINITY;
    dog.byte_limit = megabytes > 0 ? megabytes * 0x1p20 : capacity_default_limit();
    dog.next_memory_check = now + MEMORY_INTERVAL;
    dog.next_tick = now + TICK_INTERVAL;
    start_pulse();
}

bool watchdog_tolerates(size_t bytes, double multiple)
{
    if (capacity_resident() + (double)bytes <= multiple * dog.byte_limit)
        return true;
    dog.stop = STOP_MEMORY;
    dog.has_run_out = false;
    return false;
}

bool watchdog_allows(size_t bytes)
{
    return watchdog_tolerates(bytes, 1);
}

double watchdog_memory_limit(void)
{
    return dog.byte_limit;
}

void watchdog_run_out(void)
{
    dog.stop = STOP_MEMORY;
    dog.has_run_out = true;
}

enum stop watchdog_noticed(void)
{
    return dog.stop;
}

enum stop watchdog_poll(void)
{
    if (dog.stop)
        return dog.stop;
    const double now = watchdog_clock();
    if (dog.tick && now >= dog.next_tick) {
        dog.next_tick = now + TICK_INTERVAL;
        guard_suspend();
        dog.tick(dog.context);
        guard_resume();
    }
    if (interrupted) {
        dog.stop = STOP_INTERRUPT;
    } else if (now >= dog.deadline) {
        dog.stop = STOP_TIME;
    } else if (dog.effort > dog.last_effort) {
        dog.stop = STOP_RATION;
    } else if (now >= dog.next_memory_check) {
        dog.next_memory_check = now + MEMORY_INTERVAL;
        watchdog_allows(0);
    }
    return dog.stop;
}

bool pulse_must_stop(void)
{
    if (!pulse_has_come)
        return dog.stop != STOP_NONE;
    pulse_has_come = false;
    return watchdog_poll() != STOP_NONE;
}

void watchdog_refuse(const char *reason)
{
    /* What was computed past the end of a ration means nothing. */
    if (dog.stop == STOP_RATION)
        return;
    dog.stop = STOP_SIZE;
    dog.refusal = reason;
}

void watchdog_count(long effort)
{
    dog.effort += effort;
}

long watchdog_effort(void)
{
    return dog.effort;
}

void watchdog_ration(long effort)
{
    dog.last_effort = dog.effort + effort;
}

enum stop watchdog_end_ration(void)
{
    dog.last_effort = LONG_MAX;
    if (dog.stop == STOP_RATION)
        dog.stop = STOP_NONE;
    return dog.stop;
}

void watchdog_pardon(void)
{
    dog.stop = STOP_NONE;
}

const char *watchdog_reason(void)
{
    static const char *const reasons[] = {[STOP_NONE] = "",
                                          [STOP_INTERRUPT] = "interrupted",
                                          [STOP_TIME] = "the time limit was reached",
                                          [STOP_MEMORY] = "the memory limit was reached",
                                          [STOP_RATION] = "the ration of work was used up"};
    if (dog.stop == STOP_MEMORY && dog.has_run_out)
        return "the system has no more memory to give";
    return dog.stop == STOP_SIZE ? dog.refusal : reasons[dog.stop];
}

void watchdog_interrupt(void)
{
    interrupted = pulse_has_come = true;
}

bool watchdog_take_interrupt(void)
{
    const bool was = interrupted;
    interrupted = false;
    if (was)
        pulse_overrun = 0;
    return was;
}

void watchdog_on_tick(void (*tick)(void *context), void *context)
{
    dog.tick = tick;
    dog.context = context;
}
