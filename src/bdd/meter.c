/* Counts the steps inside BuDDy's operations as effort. New nodes are no measure: an operation
 * whose cache thrashes can run for a minute and make none. But each step of its recursion ends by
 * asking for a node, new or not. The shared library does so through a symbol, which is defined here
 * first.
 */
#include <assert.h>
#include <bdd.h>
#include <dlfcn.h>

#include "entente/base/watchdog.h"
#include "meter.h"

enum { STEPS_PER_REPORT = 256, STEPS_PER_POLL = 4096 };

/* A step mostly waits for memory, and so for longer in a larger table. */
enum { LEAST_EFFORT = 40, MOST_EFFORT = 160, NODES_PER_EFFORT = 2000, EFFORT_PER_GROWTH = 100 };

typedef int node_maker(unsigned level, int low, int high);

static node_maker *make_node;
static void (*poll)(void);
static unsigned steps;
static int table_size;

void meter_start(void (*on_poll)(void))
{
    /* ISO C has no cast from an object's address to a function's. */
    const union {
        void *address;
        node_maker *function;
    } found = {.address = dlsym(RTLD_NEXT, "bdd_makenode")};
    assert(found.address);
    make_node = found.function;
    poll = on_poll;
    steps = 0;
    table_size = 0;
}

void meter_step(void)
{
    if (++steps % STEPS_PER_REPORT != 0)
        return;
    const int size = bdd_getallocnum();
    watchdog_count((long)EFFORT_PER_GROWTH * (table_size ? size - table_size : 0));
    table_size = size;
    const long effort = LEAST_EFFORT + size / NODES_PER_EFFORT;
    watchdog_count(STEPS_PER_REPORT * (effort < MOST_EFFORT ? effort : MOST_EFFORT));
    if (steps % STEPS_PER_POLL == 0)
        poll();
}

int bdd_makenode(unsigned level, int low, int high)
{
    meter_step();
    return make_node(level, low, high);
}
