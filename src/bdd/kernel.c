/* BuDDy's table and hooks: start-up, growth, and the ways out of a long operation. This is the only
 * code that reaches into the library, and it is written for version 2.4.
 *
 * An operation is left by a jump. That does no harm when it asks for a node, which is where it
 * polls. But a collection in a large table takes seconds, and a quantifier may ask for no node. So
 * when work has overrun, the pulse jumps out wherever it finds the library. That can spoil only the
 * marks, hash chains, free list and caches. Referenced nodes stay whole, and a collection rebuilds
 * all the rest from them. */
#include "kernel.h"

#include <assert.h>
#include <bdd.h>
#include <limits.h>
#include <setjmp.h>
#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/pulse.h"
#include "entente/bdd.h"
#include "meter.h"

/* BuDDy exports these but does not declare them. */
extern struct kernel_node {
    unsigned references : 10, level : 21, is_marked : 1;
    int low, high, bucket, next;
} * bddnodes;
extern int *bddrefstack, *bddrefstacktop; /* intermediate results; empty between operations */
extern int bddnodesize, bddmaxnodesize, bdderrorcond;
extern int bddresized; /* the caches are to be made again when the operation ends */
extern long bddproduced;
int bdd_noderesize(int rehashes);
unsigned bdd_prime_gte(unsigned number);

struct kernel_cache {
    struct {
        double result;
        int operands[3];
    } * entries;
    int size;
};

/* This takes the place of the library's own. */
int BddCache_resize(struct kernel_cache *cache, int size);

enum {
    FIRST_NODES = 1 << 15,
    NODES_PER_CACHE_ENTRY = 2, /* with a cache much smaller than its operands, work explodes */
    LEAST_CACHE_ENTRIES = 1000,
    CACHE_BYTES_PER_NODE = 72,
    USUAL_GROWTH = 1 << 20,
    LARGE_TABLE = 16 << 20, /* whose hash chains take a good part of a second to rebuild */
    LARGE_GROWTH_DIVISOR = 8,
    ENTRIES_AT_ONCE = 1 << 18,
    LEAST_FREE_PERCENT = 60,
    VARIABLE_BATCH = 128,
    BYTES_PER_VARIABLE = 64,
    LONGEST_OVERRUN = 10, /* in pulses; by then most work has polled, which needs no repair */
};

enum { EFFORT_PER_CALL = 30, EFFORT_PER_NEW_NODE = 100 };

static jmp_buf *volatile escape;
static long last_allowed_node = LONG_MAX, nodes_counted;
static int wanted_nodes, nodes_per_cache_entry;
static int cached_size; /* of the table for which the caches were made; 0 if one is missing */
static volatile sig_atomic_t is_in_hook, is_collecting, is_rehashing, needs_repair;

/* Of the latest attempt to grow the table, which is over once a node has been made. */
static volatile struct growth {
    int old_size;
    long nodes_made;
    bool is_recent; /* it was in the latest operation, whose end may have made the caches anew */
} growth;

void kernel_count_effort(void)
{
    watchdog_count(EFFORT_PER_CALL + EFFORT_PER_NEW_NODE * (bddproduced - nodes_counted));
    nodes_counted = bddproduced;
}

/* What is slow to put right is left until the next operation. */
static _Noreturn void abandon(void)
{
    bddrefstacktop = bddrefstack;
    bddresized = bdderrorcond = growth.is_recent = false;
    is_in_hook = is_collecting = is_rehashing = false;
    if (!escape)
        guard_abandon();
    longjmp(*escape, 1);
}

static void on_overrun(void)
{
    const bool is_at_work = is_collecting || bddrefstacktop > bddrefstack;
    if (!escape || !is_at_work || is_in_hook || bddproduced == growth.nodes_made ||
        pulse_overrun < LONGEST_OVERRUN)
        return;
    is_in_hook = true; /* or the next pulse would begin this again */
    for (int i = 0; is_collecting && i < bddnodesize; i++)
        bddnodes[i].is_marked = false;
    needs_repair = true;
    abandon();
}

static void on_growth(int old_size, int new_size)
{
    (void)new_size;
    growth.old_size = old_size;
    growth.nodes_made = bddproduced;
    growth.is_recent = true;
}

static void forbid_growth(void)
{
    bddmaxnodesize = bddmaxnodesize ? bddmaxnodesize : bddnodesize;
}

/* BuDDy would rebuild the hash chains where the pulse cannot follow. A collection does it too. */
static void grow_large_table(void)
{
    bdd_noderesize(false);
    growth.nodes_made = -1;
    needs_repair = is_rehashing = true;
    bdd_gbc();
    is_rehashing = false;
    forbid_growth();
}

/* BuDDy's own test multiplies the free nodes by 100 in an int, which overflows at 21 million. So it
 * is told always to grow, and is held back by a ceiling at the present size. */
static void decide_growth(const bddGbcStat *table)
{
    if (bddmaxnodesize == bddnodesize)
        bddmaxnodesize = 0;
    const bool is_crowded = table->freenodes * 100L / table->nodes <= LEAST_FREE_PERCENT;
    if (!is_crowded && !(escape && table->nodes < wanted_nodes)) {
        forbid_growth();
        return;
    }
    const bool is_large = table->nodes >= LARGE_TABLE;
    const size_t more = is_large                      ? table->nodes / LARGE_GROWTH_DIVISOR
                        : table->nodes < USUAL_GROWTH ? table->nodes
                                                      : USUAL_GROWTH;
    /* The table never shrinks, so leave some room for the commands that come later. The caches
     * catch up with it only between operations, however often it grew. */
    const size_t owed = (size_t)(bddnodesize - cached_size) * CACHE_BYTES_PER_NODE;
    if (escape && (watchdog_poll() || !watchdog_allows(more * DD_BYTES_PER_NODE * 3 / 2 + owed)))
        abandon();
    /* BuDDy raises the size some time before it tells of that, and the pulse must wait from now. */
    growth.old_size = bddnodesize;
    growth.nodes_made = bddproduced;
    bdd_setmaxincrease((int)more);
    if (is_large)
        grow_large_table();
}

static void on_collection(int starting, bddGbcStat *table)
{
    is_in_hook = true;
    is_collecting = starting;
    kernel_count_effort();
    product_forget();
    if (starting && escape && (watchdog_poll() || bddproduced > last_allowed_node))
        abandon();
    if (!starting) {
        needs_repair = false;
        if (bddrefstacktop > bddrefstack && !is_rehashing)
            decide_growth(table);
    }
    is_in_hook = false;
}

/* An operation can be refused memory for the table or for a cache. The table is then as it was but
 * for its recorded size, and no node has been made since. A cache is gone, so all are made again,
 * at half the size. */
static void on_error(int code)
{
    is_in_hook = true;
    if (code == BDD_MEMORY && bddproduced == growth.nodes_made && bddnodesize != growth.old_size) {
        bddnodesize = growth.old_size;
    } else if (code == BDD_MEMORY) {
        cached_size = 0;
        if (bddnodesize / nodes_per_cache_entry >= 2 * LEAST_CACHE_ENTRIES)
            nodes_per_cache_entry *= 2;
    }
    growth.nodes_made = -1;
    watchdog_refuse(code == BDD_MEMORY ? "BuDDy ran out of memory" : bdd_errstring(code));
    abandon();
}

/* BuDDy does not survive a refusal while it starts or adds variables, so the guards meet it first.
 */
static void make_sure_of(size_t bytes)
{
    free(memory_resize(NULL, bytes, 1));
}

/* Touching gigabytes of new memory takes seconds, so that is left off when work must stop. An entry
 * that is still zero is as good as empty, since operations on constants are never looked up. */
int BddCache_resize(struct kernel_cache *cache, int size)
{
    size = (int)bdd_prime_gte(size);
    free(cache->entries);
    cache->entries = calloc(size, sizeof(*cache->entries));
    cache->size = cache->entries ? size : 0;
    if (!cache->entries)
        on_error(BDD_MEMORY);
    for (int first = 0; first < size && pulse_overrun == 0 && !watchdog_noticed();
         first += ENTRIES_AT_ONCE) {
        const size_t count = size - first < ENTRIES_AT_ONCE ? size - first : ENTRIES_AT_ONCE;
        memset(cache->entries + first, -1, count * sizeof(*cache->entries));
    }
    return 0;
}

static void on_poll(void)
{
    is_in_hook = true;
    if (escape && (watchdog_poll() || bddproduced > last_allowed_node))
        abandon();
    is_in_hook = false;
}

static void start_library(void)
{
    meter_start(on_poll);
    product_forget();
    nodes_per_cache_entry = NODES_PER_CACHE_ENTRY;
    growth.nodes_made = -1;
    needs_repair = false;
    make_sure_of((size_t)FIRST_NODES * DD_BYTES_PER_NODE);
    bdd_init(FIRST_NODES, FIRST_NODES / NODES_PER_CACHE_ENTRY);
    nodes_counted = bddproduced;
    bdd_error_hook(on_error);
    bdd_gbc_hook(on_collection);
    bdd_resize_hook(on_growth);
    bdd_setcacheratio(NODES_PER_CACHE_ENTRY);
    bdd_setminfreenodes(100);
    bddmaxnodesize = 0;
    cached_size = bddnodesize;
    pulse_on_overrun(on_overrun);
}

static void catch_up(void)
{
    assert(bddrefstacktop == bddrefstack);
    if (escape && pulse_overrun >= LONGEST_OVERRUN && watchdog_poll())
        abandon();
    if (growth.is_recent && !bddresized)
        cached_size = bddnodesize;
    growth.is_recent = false;
    bddresized = false;
    /* Caches that are too small will do for work that is stopping. */
    if (cached_size != bddnodesize && (cached_size == 0 || !watchdog_noticed())) {
        bdd_setcacheratio(nodes_per_cache_entry);
        cached_size = bddnodesize;
    }
    if (needs_repair)
        bdd_gbc();
}

/* An isolating guard could not give back the references that the result will have. */
void kernel_begin_operation(void)
{
    guard_commit();
    catch_up();
}

void dd_reserve(int count)
{
    if (!bdd_isrunning())
        start_library();
    if (count < bdd_varnum())
        return;
    assert(!escape);
    catch_up();
    /* Adding variables allocates a new stack that the collector would read uninitialised. A free
     * node beforehand and a zeroed stack afterwards keep it from doing so. */
    if (bdd_getnodenum() == bdd_getallocnum())
        bdd_gbc();
    make_sure_of((size_t)(count + VARIABLE_BATCH) * BYTES_PER_VARIABLE);
    bdd_setvarnum(count + VARIABLE_BATCH);
    memset(bddrefstack, 0, (2 * bdd_varnum() + 4) * sizeof(int));
}

void dd_shut_down(void)
{
    dd_release(0);
    if (bdd_isrunning())
        bdd_done();
    bddrefstacktop = bddrefstack;
    wanted_nodes = 0;
}

void dd_want_room(int nodes)
{
    wanted_nodes = nodes > wanted_nodes ? nodes : wanted_nodes;
}

/* For a guard of the whole command, which jumps past all of ours. */
static void leave_guards(void *unused)
{
    (void)unused;
    escape = NULL;
    last_allowed_node = LONG_MAX;
    bddrefstacktop = bddrefstack;
    is_in_hook = is_collecting = is_rehashing = false;
    dd_release(0);
}

static bool run_guarded(jmp_buf *here, void (*work)(void *context), void *context)
{
    if (setjmp(*here)) {
        /* The pulse cannot poll, and callers ask the watchdog why they were cut short. */
        if (needs_repair)
            watchdog_poll();
        return false;
    }
    escape = here;
    work(context);
    return true;
}

bool dd_guard(void (*work)(void *context), void *context)
{
    jmp_buf here;
    jmp_buf *const outer = escape;
    const int mark = dd_mark();
    guard_commit();
    if (!outer)
        guard_hold(leave_guards, &last_allowed_node);
    const bool finished = run_guarded(&here, work, context);
    escape = outer;
    if (!outer)
        guard_let_go(&last_allowed_node);
    dd_release(mark);
    /* The caches are most of the memory, and new ones take none until they are used. */
    if (!finished && !outer && watchdog_noticed() == STOP_MEMORY)
        bdd_setcacheratio(nodes_per_cache_entry);
    return finished;
}

bool dd_guard_within(void (*work)(void *context), void *context, long nodes)
{
    last_allowed_node = dd_nodes_made() + nodes;
    const bool finished = dd_guard(work, context);
    last_allowed_node = LONG_MAX;
    return finished;
}

long dd_nodes_made(void)
{
    return bddproduced;
}
