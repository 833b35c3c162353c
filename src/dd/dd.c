/* The boundary with BuDDy: start-up, hooks, references and workarounds. */
#include "entente/dd.h"

#include <bdd.h>
#include <limits.h>
#include <setjmp.h>
#include <string.h>

#include "entente/watchdog.h"
#include "meter.h"

/* BuDDy exports these but does not declare them: its stack of intermediate results, the size of its
 * table, and whether that has grown since the caches were made. */
extern int *bddrefstack;
extern int bddnodesize, bddresized;

enum {
    FIRST_NODES = 1 << 15,
    NODES_PER_CACHE_ENTRY = 2, /* with a cache much smaller than its operands, work explodes */
    LEAST_CACHE_ENTRIES = 1000,
    CACHE_BYTES_PER_NODE = 72,
    LARGEST_GROWTH = 1 << 20, /* also bounds the wait for a collection, where Ctrl-C is seen */
    LEAST_FREE_PERCENT = 60,
    VARIABLE_BATCH = 128,
};

enum { EFFORT_PER_CALL = 30, EFFORT_PER_NEW_NODE = 100, EFFORT_PER_VISIT = 20 };

static int_list temporaries;
static jmp_buf *escape;
static long last_allowed_node = LONG_MAX, nodes_counted;
static int wanted_nodes, nodes_per_cache_entry;

/* Of the latest attempt to grow the table. */
static struct growth {
    int old_size;
    int cached_size; /* of the table for which the caches were made */
    long nodes_made;
} growth;

static void on_growth(int old_size, int new_size)
{
    (void)new_size;
    growth = (struct growth){old_size, bddresized ? growth.cached_size : old_size, dd_nodes_made()};
}

/* The caches catch up with the table only when an operation ends, however often it grew. */
static size_t bytes_owed_to_caches(void)
{
    return bddresized ? (size_t)(bddnodesize - growth.cached_size) * CACHE_BYTES_PER_NODE : 0;
}

/* The caches catch up here, as the next operation may have no guard. */
static _Noreturn void abandon(void)
{
    if (bddresized)
        bdd_setcacheratio(nodes_per_cache_entry);
    bddresized = false;
    longjmp(*escape, 1);
}

static void count_effort(void)
{
    const long made = dd_nodes_made();
    watchdog_count(EFFORT_PER_CALL + EFFORT_PER_NEW_NODE * (made - nodes_counted));
    nodes_counted = made;
}

/* A collection is the only moment at which an operation can be abandoned safely. */
static void on_collection(int starting, bddGbcStat *table)
{
    count_effort();
    product_forget();
    if (!escape)
        return;
    if (starting)
        bdd_setminfreenodes(table->nodes < wanted_nodes ? 100 : LEAST_FREE_PERCENT);
    if (starting && (watchdog_poll() || dd_nodes_made() > last_allowed_node))
        abandon();
    if (starting || table->freenodes * 100L / table->nodes > LEAST_FREE_PERCENT)
        return;
    /* The table never shrinks, so leave some room for the commands that come later. */
    const size_t more = table->nodes < LARGEST_GROWTH ? table->nodes : LARGEST_GROWTH;
    if (!watchdog_allows(more * DD_BYTES_PER_NODE * 3 / 2 + bytes_owed_to_caches()))
        abandon();
}

/* An operation can be refused memory for the table or for a cache. The table is then as it was but
 * for its recorded size, and no node has been made since. A cache is gone: `abandon` makes them
 * all again at half the size, and comes back here if that fails too. */
static bool mend_after_refusal(void)
{
    if (dd_nodes_made() == growth.nodes_made)
        bddnodesize = growth.old_size;
    if (bddresized)
        nodes_per_cache_entry *= 2;
    return bddnodesize / nodes_per_cache_entry >= LEAST_CACHE_ENTRIES;
}

static void on_error(int code)
{
    if (!escape || (code == BDD_MEMORY && !mend_after_refusal())) {
        fprintf(stderr, "entente: BuDDy failed: %s\n", bdd_errstring(code));
        abort();
    }
    watchdog_refuse(code == BDD_MEMORY ? "BuDDy ran out of memory" : bdd_errstring(code));
    abandon();
}

static void on_poll(void)
{
    if (escape && watchdog_poll())
        abandon();
}

static void start_library(void)
{
    meter_start(on_poll);
    product_forget();
    nodes_per_cache_entry = NODES_PER_CACHE_ENTRY;
    growth = (struct growth){.nodes_made = -1};
    bdd_init(FIRST_NODES, FIRST_NODES / NODES_PER_CACHE_ENTRY);
    nodes_counted = dd_nodes_made();
    bdd_error_hook(on_error);
    bdd_gbc_hook(on_collection);
    bdd_resize_hook(on_growth);
    bdd_setmaxincrease(LARGEST_GROWTH);
    bdd_setcacheratio(NODES_PER_CACHE_ENTRY);
    bdd_setminfreenodes(LEAST_FREE_PERCENT);
}

void dd_reserve(int count)
{
    if (!bdd_isrunning())
        start_library();
    if (count < bdd_varnum())
        return;
    /* Adding variables allocates a new stack that the collector would read uninitialised. A free
     * node beforehand and a zeroed stack afterwards keep it from doing so. */
    if (bdd_getnodenum() == bdd_getallocnum())
        bdd_gbc();
    bdd_setvarnum(count + VARIABLE_BATCH);
    memset(bddrefstack, 0, (2 * bdd_varnum() + 4) * sizeof(int));
}

void dd_shut_down(void)
{
    if (bdd_isrunning())
        bdd_done();
    temporaries.count = wanted_nodes = 0;
}

void dd_want_room(int nodes)
{
    wanted_nodes = nodes > wanted_nodes ? nodes : wanted_nodes;
}

bool dd_guard(void (*work)(void *context), void *context)
{
    jmp_buf here;
    jmp_buf *const outer = escape;
    const int mark = dd_mark();
    if (setjmp(here)) {
        escape = outer;
        bdd_clear_error();
        dd_release(mark);
        return false;
    }
    escape = &here;
    work(context);
    escape = outer;
    dd_release(mark);
    return true;
}

bool dd_guard_within(void (*work)(void *context), void *context, long nodes)
{
    last_allowed_node = dd_nodes_made() + nodes;
    const bool finished = dd_guard(work, context);
    last_allowed_node = LONG_MAX;
    return finished;
}

int dd_mark(void)
{
    return temporaries.count;
}

void dd_release(int mark)
{
    while (temporaries.count > mark)
        bdd_delref(temporaries.items[--temporaries.count]);
}

static dd hold(dd f)
{
    if (f > DD_TRUE)
        LIST_PUSH(temporaries, bdd_addref(f));
    return f;
}

static dd temporary(dd f)
{
    count_effort();
    return hold(f);
}

dd dd_release_but(int mark, dd kept)
{
    dd_release(mark);
    return hold(kept);
}

void dd_store(dd *slot, dd value)
{
    bdd_addref(value);
    bdd_delref(*slot);
    *slot = value;
}

void dd_free_slots(dd *slots, int count)
{
    for (int i = 0; slots && i < count; i++)
        bdd_delref(slots[i]);
    free(slots);
}

dd dd_literal(int variable, bool value)
{
    return value ? bdd_ithvar(variable) : bdd_nithvar(variable);
}

dd dd_not(dd f)
{
    return temporary(bdd_not(f));
}

dd dd_and(dd f, dd g)
{
    return temporary(bdd_and(f, g));
}

dd dd_or(dd f, dd g)
{
    return temporary(bdd_or(f, g));
}

/* BuDDy's own difference has no shortcuts for constants, and so walks the whole of both operands.
 */
dd dd_minus(dd f, dd g)
{
    return dd_choose(g, DD_FALSE, f);
}

dd dd_xor(dd f, dd g)
{
    return temporary(bdd_xor(f, g));
}

dd dd_choose(dd condition, dd then, dd otherwise)
{
    return temporary(bdd_ite(condition, then, otherwise));
}

dd dd_restrict(dd f, dd cube)
{
    return f <= DD_TRUE || cube == DD_TRUE ? f : temporary(bdd_restrict(f, cube));
}

dd dd_exists(dd f, dd variables)
{
    return temporary(bdd_exist(f, variables));
}

dd dd_forall(dd f, dd variables)
{
    return temporary(bdd_forall(f, variables));
}

struct dd_renaming *dd_renaming_new(void)
{
    return memory_checked(bdd_newpair());
}

void dd_renaming_add(struct dd_renaming *renaming, int from, int to)
{
    bdd_setpair((bddPair *)renaming, from, to);
}

void dd_renaming_free(struct dd_renaming *renaming)
{
    bdd_freepair((bddPair *)renaming);
}

dd dd_rename(dd f, struct dd_renaming *renaming)
{
    return temporary(bdd_replace(f, (bddPair *)renaming));
}

dd dd_cube(const struct set *variables, bool value)
{
    dd cube = DD_TRUE;
    for (int variable = variables->size - 1; variable >= 0; variable--)
        if (set_has(variables, variable))
            cube = dd_and(dd_literal(variable, value), cube);
    return cube;
}

bool dd_implies(dd f, dd g)
{
    /* While `f` is a single path, as a start state is, following it makes no nodes. */
    while (f > DD_TRUE && g > DD_TRUE && bdd_var(f) <= bdd_var(g) &&
           (bdd_low(f) == DD_FALSE || bdd_high(f) == DD_FALSE)) {
        const bool value = bdd_low(f) == DD_FALSE;
        if (bdd_var(f) == bdd_var(g))
            g = value ? bdd_high(g) : bdd_low(g);
        f = value ? bdd_high(f) : bdd_low(f);
    }
    return bdd_ite(f, g, DD_TRUE) == DD_TRUE;
}

bool dd_holds(dd f, const struct set *true_variables)
{
    while (f > DD_TRUE)
        f = set_has(true_variables, bdd_var(f)) ? bdd_high(f) : bdd_low(f);
    return f == DD_TRUE;
}

bool dd_holds_in_order(dd f, const struct set *members, const int *order)
{
    while (f > DD_TRUE)
        f = set_has(members, order[bdd_var(f)]) ? bdd_high(f) : bdd_low(f);
    return f == DD_TRUE;
}

int dd_top_variable(dd f)
{
    return f > DD_TRUE ? bdd_var(f) : INT_MAX;
}

void dd_first(dd f, struct set *true_variables)
{
    set_clear(true_variables);
    while (f > DD_TRUE) {
        if (bdd_low(f) == DD_FALSE)
            set_add(true_variables, bdd_var(f));
        f = bdd_low(f) == DD_FALSE ? bdd_high(f) : bdd_low(f);
    }
}

int dd_size(dd f)
{
    const int size = f <= DD_TRUE ? 0 : bdd_nodecount(f);
    watchdog_count((long)EFFORT_PER_VISIT * size);
    return size;
}

long dd_nodes_made(void)
{
    bddStat statistics;
    bdd_stats(&statistics);
    return statistics.produced;
}

int dd_nodes_alive(void)
{
    bdd_gbc();
    return bdd_getnodenum();
}
