/* The relational product (Burch, Clarke and Long, 1991) and its dual. BuDDy has them too, but on
 * the levels that it quantifies it asks for no node, so that its work there can be neither counted
 * nor cut short. The recursion here is metered, and skips a branch once the other has decided. */
#include <bdd.h>
#include <string.h>

#include "entente/base/memory.h"
#include "entente/base/random.h"
#include "entente/bdd.h"
#include "kernel.h"
#include "meter.h"

/* BuDDy exports these but does not declare them. */
extern int bddnodesize;
extern int *bddrefstacktop;

enum { NODES_PER_MEMO = 2, CACHE_GROWTH = 4, LARGEST_GROWN_CACHE = 1 << 21 };

struct memo {
    dd f, g;
    int variables; /* negated for the dual */
    dd result;
};

/* A collection may free any node that is remembered here. */
static struct {
    struct memo *slots;
    size_t count;
    size_t grown;  /* the count that it has needed since the last collection, or 0 */
    size_t misses; /* of this operation, since the cache was made */
    bool is_stale;
} cache;

void product_forget(void)
{
    cache.is_stale = true;
    cache.grown = cache.misses = 0;
}

/* A product may meet far more pairs of nodes than the table has nodes, as when both sides carry a
 * sum. It makes few, so the table does not grow, and what the cache drops is worked out again. */
static void note_miss(void)
{
    if (++cache.misses > cache.count && CACHE_GROWTH * cache.count <= LARGEST_GROWN_CACHE) {
        cache.grown = CACHE_GROWTH * cache.count;
        cache.misses = 0;
    }
}

static struct memo *slot_for(struct memo key)
{
    const size_t wanted = cache.grown ? cache.grown : (size_t)bddnodesize / NODES_PER_MEMO;
    if (cache.count != wanted) {
        free(cache.slots);
        cache.slots = NULL;
        cache.count = 0;
        cache.slots = memory_new(wanted, sizeof(struct memo));
        cache.count = wanted;
    } else if (cache.is_stale) {
        memset(cache.slots, 0, cache.count * sizeof(struct memo));
    }
    cache.is_stale = false;
    const uint64_t hash = random_mix(((uint64_t)key.f << 32 | (uint32_t)key.g) +
                                     (uint64_t)key.variables * 0x9e3779b1);
    return &cache.slots[(hash >> 32) * cache.count >> 32];
}

static dd make_node(int variable, dd low, dd high)
{
    /* This is how an operation of the library's own shows that it is under way. */
    *bddrefstacktop++ = low;
    *bddrefstacktop++ = high;
    const dd node = bdd_makenode(variable, low, high);
    bddrefstacktop -= 2;
    return node;
}

/* Some values of the variables make both true; or for the dual, all values that make `f` true make
 * `g` true. The result is a temporary. */
static dd product(dd f, dd g, dd variables, bool is_dual)
{
    const dd neutral = is_dual ? DD_TRUE : DD_FALSE;
    if (f == DD_FALSE || g == neutral)
        return neutral;
    if (f == DD_TRUE && g <= DD_TRUE)
        return g;
    const int f_top = dd_top_variable(f);
    const int g_top = dd_top_variable(g);
    const int top = f_top < g_top ? f_top : g_top;
    int next_quantified = dd_top_variable(variables);
    while (next_quantified < top) {
        variables = bdd_high(variables);
        next_quantified = dd_top_variable(variables);
    }
    if (variables == DD_TRUE)
        return is_dual ? dd_choose(f, g, DD_TRUE) : dd_and(f, g);
    struct memo memo = {.f = f, .g = g, .variables = is_dual ? -variables : variables};
    const struct memo *known = slot_for(memo);
    const int mark = dd_mark();
    if (known->f == f && known->g == g && known->variables == memo.variables)
        return dd_release_but(mark, known->result);
    note_miss();
    const bool quantifies = next_quantified == top;
    if (quantifies)
        meter_step();
    memo.result =
        product(f_top == top ? bdd_low(f) : f, g_top == top ? bdd_low(g) : g, variables, is_dual);
    if (!quantifies || memo.result != !neutral) {
        const dd high = product(f_top == top ? bdd_high(f) : f, g_top == top ? bdd_high(g) : g,
                                variables, is_dual);
        if (!quantifies)
            memo.result = make_node(top, memo.result, high);
        else if (memo.result == neutral)
            memo.result = high;
        else if (high != neutral && high != memo.result)
            memo.result = (is_dual ? dd_and : dd_or)(memo.result, high);
    }
    *slot_for(memo) = memo;
    return dd_release_but(mark, memo.result);
}

dd dd_and_exists(dd f, dd g, dd variables)
{
    kernel_begin_operation();
    cache.misses = 0;
    return product(f, g, variables, false);
}

dd dd_implies_forall(dd f, dd g, dd variables)
{
    kernel_begin_operation();
    cache.misses = 0;
    return product(f, g, variables, true);
}
