/* A session outlives errors inside its libraries. */
#include <bdd.h>
#include <glpk.h>
#include <sys/resource.h>

#include "entente/base/watchdog.h"
#include "entente/bdd.h"
#include "support/bench.h"
#include "support/tap.h"

static int failed_in_buddy;

static double number_of(const json_t *result, const char *field)
{
    return json_number_value(json_object_get(result, field));
}

static bool gave_an_answer(const struct bench *bench)
{
    return text_equal(result_get_text(bench->result, "status"), "done");
}

/* Keeps the table from growing, and fills all but some of its nodes. */
static void crowd_diagrams(int room)
{
    int variables[20];
    for (int i = 0; i < COUNT_OF(variables); i++)
        variables[i] = i;
    dd_reserve(COUNT_OF(variables));
    bdd_setmaxnodenum(bdd_getallocnum() + 1);
    for (int value = 0; bdd_getnodenum() < bdd_getallocnum() - room; value++)
        bdd_addref(bdd_ibuildcube(value, COUNT_OF(variables), variables));
}

static void buddy_runs_out(uint64_t seed)
{
    struct bench bench = bench_new(seed);

    ask(&bench, "generate random agents=16 seed=%d", (int)seed);
    ask(&bench, "check {} engine=symbolic");
    bdd_gbc();
    crowd_diagrams(20 * (int)seed);
    bench_try(&bench, "seek engine=symbolic");
    failed_in_buddy += !gave_an_answer(&bench);
    bdd_setmaxnodenum(0);
    const double afterwards = number_of(ask(&bench, "seek engine=symbolic"), "cost");
    EXPECT(gave_an_answer(&bench));
    ask(&bench, "generate random agents=16 seed=%d", (int)seed);
    EXPECT(afterwards == number_of(ask(&bench, "seek engine=symbolic"), "cost"));
    bench_free(&bench);
    dd_shut_down();
}

enum { PAIRS = 24, MEGABYTES = 250 };

/* Whether one of every second pair of variables is true. Each pair doubles the diagram. */
static dd some_pair(int first)
{
    dd some = DD_FALSE;
    for (int i = first; i < PAIRS; i += 2)
        some = dd_or(some, dd_and(dd_literal(i, true), dd_literal(PAIRS + i, true)));
    return some;
}

static void join_pairs(void *context)
{
    (void)context;
    const dd even = some_pair(0);
    dd_or(even, some_pair(1));
}

static void one_operation_outgrows_the_limit(uint64_t seed)
{
    (void)seed;
    dd_reserve(2 * PAIRS);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    const double megabytes = (double)usage.ru_maxrss / 1024 + MEGABYTES;
    watchdog_arm(0, megabytes);
    EXPECT(!dd_guard(join_pairs, NULL) && watchdog_poll() == STOP_MEMORY);
    EXPECT((double)bdd_getallocnum() * DD_BYTES_PER_NODE <= megabytes * 0x1p20);
    dd_shut_down();
}

static void glpk_runs_out(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const char *const command = seed % 2 ? "nash" : "stackelberg";
    const char *const family = seed % 2 ? "leduc" : "flipit rounds=4";
    ask(&bench, "generate %s", family);
    glp_free_env();
    glp_mem_limit(1);
    glp_alloc(1, (1 << 20) - 4000 * (int)seed); /* the error frees it */
    bench_try(&bench, command);
    EXPECT(text_equal(result_get_text(bench.result, "status"), "limit"));
    const double afterwards = number_of(ask(&bench, "%s", command), "value");
    EXPECT(gave_an_answer(&bench));
    ask(&bench, "generate %s", family);
    EXPECT(afterwards == number_of(ask(&bench, "%s", command), "value"));
    bench_free(&bench);
}

int main(void)
{
    tap_property("the memory limit counts the caches that a long operation will need",
                 one_operation_outgrows_the_limit, 1);
    tap_property("after an error in BuDDy, the same search gives the right cost", buddy_runs_out,
                 40);
    tap_tally("BuDDy did fail in those", failed_in_buddy >= 10);
    tap_property("after an error in GLPK, the same solver gives the right value", glpk_runs_out, 8);
    return tap_done();
}
