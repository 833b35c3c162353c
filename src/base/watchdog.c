/* The limits on a command: its time, its memory, its effort and Ctrl-C. */
#include "entente/watchdog.h"

#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static const double MEMORY_INTERVAL = 0.01, TICK_INTERVAL = 0.1;

static volatile sig_atomic_t interrupted;

static struct {
    enum stop stop;
    const char *refusal;
    double deadline, byte_limit;
    double next_memory_check, next_tick;
    long effort, last_effort;
    void (*tick)(void *context);
    void *context;
} dog = {.deadline = INFINITY, .byte_limit = INFINITY, .last_effort = LONG_MAX};

double watchdog_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double resident_bytes(void)
{
    char line[128] = "";
    FILE *statistics = fopen("/proc/self/statm", "r");
    if (!statistics)
        return 0;
    char *second_field = fgets(line, sizeof(line), statistics);
    fclose(statistics);
    if (!second_field)
        return 0;
    strtod(line, &second_field);
    return strtod(second_field, NULL) * (double)sysconf(_SC_PAGESIZE);
}

/* Growing tables reserve more than they touch, so a limit on addresses counts for less. */
static double available_bytes(void)
{
    const double machine = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit addresses;
    getrlimit(RLIMIT_AS, &addresses);
    return fmin(machine, (double)addresses.rlim_cur * 2 / 3);
}

void watchdog_arm(double seconds, double megabytes)
{
    const double now = watchdog_clock();
    dog.stop = STOP_NONE;
    dog.last_effort = LONG_MAX;
    dog.deadline = seconds > 0 ? now + seconds : INFINITY;
    dog.byte_limit = megabytes > 0 ? megabytes * 0x1p20 : available_bytes() / 2;
    dog.next_memory_check = now + MEMORY_INTERVAL;
    dog.next_tick = now + TICK_INTERVAL;
}

bool watchdog_allows(size_t bytes)
{
    if (resident_bytes() + (double)bytes <= dog.byte_limit)
        return true;
    dog.stop = STOP_MEMORY;
    return false;
}

enum stop watchdog_poll(void)
{
    if (dog.stop)
        return dog.stop;
    const double now = watchdog_clock();
    if (dog.tick && now >= dog.next_tick) {
        dog.next_tick = now + TICK_INTERVAL;
        dog.tick(dog.context);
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
    return dog.stop == STOP_SIZE ? dog.refusal : reasons[dog.stop];
}

void watchdog_interrupt(void)
{
    interrupted = 1;
}

bool watchdog_take_interrupt(void)
{
    const bool was = interrupted;
    interrupted = 0;
    return was;
}

void watchdog_on_tick(void (*tick)(void *context), void *context)
{
    dog.tick = tick;
    dog.context = context;
}
