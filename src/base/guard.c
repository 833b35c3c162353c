/* Guards, and the allocator under them.
 *
 * While work is isolated, the set `fresh` has exactly the blocks that it has allocated and not
 * freed. To keep that true, the linker sends every call of `free` here. */
#include "entente/base/guard.h"

#include <assert.h>
#include <gmp.h>
#include <jansson.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "blocks.h"
#include "entente/base/pulse.h"

enum {
    RESERVE_BYTES = 1 << 20,
    BYTES_BETWEEN_LOOKS = 4 << 20,
    LONGEST_OVERRUN = 50, /* in pulses */
    MOST_HOLDS = 256,
};

/* Work that polls may pass the memory limit by a table's growth, and still stop with its answer.
 * The default limit is half of what there is, so this stays below two. */
static const double MOST_EXCESS = 1.75;

enum vigilance { ON_REFUSAL, ON_OVERRUN, ON_STOP };

struct guard {
    struct guard *outer;
    enum vigilance vigilance;
    int first_hold;
    int suspensions;
    jmp_buf escape;
};

static struct guard *innermost;
static bool is_isolating;
static struct blocks fresh;
static size_t unseen_bytes;
static long allocations_until_refusal = -1;

/* The first is given up at a refusal, so that work has room to stop in good order. The second is
 * given up when work is abandoned, so that there is room to say so. */
static void *reserve, *last_reserve;

static struct hold {
    void (*release)(void *resource);
    void *resource;
} holds[MOST_HOLDS];
static int hold_count;

static enum vigilance vigilance(void)
{
    return innermost && !innermost->suspensions ? innermost->vigilance : ON_REFUSAL;
}

static bool run_guarded(struct guard *guard, void (*work)(void *context), void *context)
{
    if (setjmp(guard->escape))
        return false;
    work(context);
    return true;
}

static bool watch(enum vigilance wanted, void (*work)(void *context), void *context)
{
    last_reserve = last_reserve ? last_reserve : malloc(RESERVE_BYTES);
    reserve = reserve ? reserve : malloc(RESERVE_BYTES);
    struct guard guard = {.outer = innermost, .vigilance = wanted, .first_hold = hold_count};
    unseen_bytes = 0;
    innermost = &guard;
    const bool finished = run_guarded(&guard, work, context);
    innermost = guard.outer;
    /* What is held is released first, as that frees some of the fresh blocks. */
    guard_suspend();
    while (hold_count > guard.first_hold) {
        const struct hold hold = holds[--hold_count];
        if (!finished)
            hold.release(hold.resource);
    }
    guard_resume();
    if (guard.vigilance == ON_STOP) {
        is_isolating = false;
        blocks_clear(&fresh, !finished);
    }
    if (!finished)
        malloc_trim(0);
    return finished;
}

bool guard_try(void (*work)(void *context), void *context)
{
    return watch(ON_REFUSAL, work, context);
}

bool guard_limit(void (*work)(void *context), void *context)
{
    return watch(ON_OVERRUN, work, context);
}

bool guard_isolate(void (*work)(void *context), void *context)
{
    if (is_isolating) {
        work(context);
        return true;
    }
    is_isolating = true;
    return watch(ON_STOP, work, context);
}

void guard_commit(void)
{
    if (!innermost || innermost->vigilance != ON_STOP)
        return;
    innermost->vigilance = ON_OVERRUN;
    is_isolating = false;
    blocks_clear(&fresh, false);
}

void guard_abandon(void)
{
    assert(watchdog_noticed());
    free(last_reserve);
    last_reserve = NULL;
    if (innermost)
        longjmp(innermost->escape, 1);
    fprintf(stderr, "entente: %s\n", watchdog_reason());
    abort();
}

void guard_check(void)
{
    if (!pulse_has_come || vigilance() == ON_REFUSAL)
        return;
    pulse_has_come = false;
    const bool is_due =
        vigilance() == ON_STOP || (pulse_overrun >= LONGEST_OVERRUN && !watchdog_noticed());
    if (is_due && watchdog_poll())
        guard_abandon();
}

void guard_hold(void (*release)(void *resource), void *resource)
{
    if (innermost && hold_count < MOST_HOLDS)
        holds[hold_count++] = (struct hold){.release = release, .resource = resource};
}

void guard_let_go(const void *resource)
{
    for (int i = hold_count - 1; innermost && i >= innermost->first_hold; i--) {
        if (holds[i].resource == resource) {
            memmove(&holds[i], &holds[i + 1], (--hold_count - i) * sizeof(struct hold));
            return;
        }
    }
}

void guard_suspend(void)
{
    if (innermost)
        innermost->suspensions++;
}

void guard_resume(void)
{
    if (innermost)
        innermost->suspensions--;
}

void guard_make_room(void)
{
    watchdog_run_out();
    if (!reserve)
        guard_abandon();
    free(reserve);
    reserve = NULL;
    if (vigilance() == ON_STOP)
        guard_abandon();
}

/* The size of the process is slow to find, so it is asked only now and then. */
static void admit(size_t bytes)
{
    guard_check();
    unseen_bytes += bytes;
    if (unseen_bytes < BYTES_BETWEEN_LOOKS || vigilance() == ON_REFUSAL)
        return;
    unseen_bytes = 0;
    if (!watchdog_tolerates(bytes, vigilance() == ON_STOP ? 1 : MOST_EXCESS))
        guard_abandon();
}

static void *ask_system(void *block, size_t bytes, bool zeroed)
{
    for (;;) {
        void *given = zeroed ? calloc(1, bytes) : realloc(block, bytes);
        if (given)
            return given;
        guard_make_room();
    }
}

void *guard_allocate(void *block, size_t bytes, bool zeroed)
{
    assert(!block || !zeroed);
    if (allocations_until_refusal >= 0 && allocations_until_refusal-- == 0) {
        watchdog_run_out();
        if (!innermost || !innermost->suspensions)
            guard_abandon();
    }
    /* A block that is resized is taken to double. */
    admit(block ? bytes / 2 : bytes);
    const void *const old = block;
    const bool is_fresh = old ? blocks_remove(&fresh, old) : vigilance() == ON_STOP;
    if (!is_fresh)
        return ask_system(block, bytes ? bytes : 1, zeroed);
    void *given = zeroed ? calloc(1, bytes ? bytes : 1) : realloc(block, bytes ? bytes : 1);
    if (given && blocks_add(&fresh, given))
        return given;
    free(given ? given : block);
    watchdog_run_out();
    guard_abandon();
}

long guard_refuse_after(long allocations)
{
    const long left = allocations_until_refusal;
    allocations_until_refusal = allocations;
    return left;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void __real_free(void *block);
void __wrap_free(void *block);

void __wrap_free(void *block)
{
    if (fresh.count)
        blocks_remove(&fresh, block);
    __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void *allocate(size_t bytes)
{
    return guard_allocate(NULL, bytes, false);
}

static void *resize_number(void *limbs, size_t old_bytes, size_t bytes)
{
    (void)old_bytes;
    return guard_allocate(limbs, bytes, false);
}

static void free_number(void *limbs, size_t bytes)
{
    (void)bytes;
    free(limbs);
}

/* A child that jumped to its parent's guard would carry on as a second copy of the program. */
static void leave_guards(void)
{
    innermost = NULL;
    hold_count = 0;
}

/* Left alone, GMP would abort, and Jansson would leave fields out of a result. */
void guard_adopt_libraries(void)
{
    static bool is_done;
    if (is_done)
        return;
    is_done = true;
    json_set_alloc_funcs(allocate, free);
    mp_set_memory_functions(allocate, resize_number, free_number);
    pthread_atfork(NULL, NULL, leave_guards);
}
