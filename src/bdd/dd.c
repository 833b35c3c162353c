/* Operations on diagrams, and the references that keep their results. */
#include "entente/bdd.h"

#include <bdd.h>
#include <limits.h>

#include "entente/base/watchdog.h"
#include "kernel.h"

enum { EFFORT_PER_VISIT = 20 };

static int_list temporaries;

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
    kernel_count_effort();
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
    kernel_begin_operation();
    return temporary(bdd_not(f));
}

dd dd_and(dd f, dd g)
{
    kernel_begin_operation();
    return temporary(bdd_and(f, g));
}

dd dd_or(dd f, dd g)
{
    kernel_begin_operation();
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
    kernel_begin_operation();
    return temporary(bdd_xor(f, g));
}

dd dd_choose(dd condition, dd then, dd otherwise)
{
    kernel_begin_operation();
    return temporary(bdd_ite(condition, then, otherwise));
}

dd dd_restrict(dd f, dd cube)
{
    if (f <= DD_TRUE || cube == DD_TRUE)
        return f;
    kernel_begin_operation();
    return temporary(bdd_restrict(f, cube));
}

/* The restrict operator of Coudert and Madre (1990), which now and then makes a diagram larger. */
dd dd_simplify(dd f, dd care)
{
    kernel_begin_operation();
    const dd simpler = temporary(bdd_simplify(f, care));
    return dd_size(simpler) < dd_size(f) ? simpler : f;
}

dd dd_exists(dd f, dd variables)
{
    kernel_begin_operation();
    return temporary(bdd_exist(f, variables));
}

dd dd_forall(dd f, dd variables)
{
    kernel_begin_operation();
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
    kernel_begin_operation();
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
    kernel_begin_operation();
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

int dd_nodes_alive(void)
{
    kernel_begin_operation();
    bdd_gbc();
    return bdd_getnodenum();
}
