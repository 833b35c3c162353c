/* The boundary with CaDiCaL. */
#include "entente/sat.h"

#include <ccadical.h>

#include "entente/base/guard.h"
#include "entente/base/pulse.h"

enum { CADICAL_SATISFIABLE = 10, CADICAL_UNSATISFIABLE = 20 };

/* CaDiCaL polls once in so many decisions and conflicts, which is all that it tells of its work. */
enum { WORK_PER_POLL = 4000, WORK_PER_SEARCH = 5000, WORK_PER_VARIABLE = 10 };

struct sat {
    CCaDiCaL *solver;
    int variables;
    long work;
};

/* C++'s std::set_new_handler. Without a handler, a lack of memory in CaDiCaL is an exception that C
 * cannot catch. */
void (*set_new_handler(void (*handler)(void)))(void) __asm__("_ZSt15set_new_handlerPFvvE");

static int must_stop(void *context)
{
    ((struct sat *)context)->work += WORK_PER_POLL;
    return pulse_must_stop();
}

struct sat *sat_new(void)
{
    set_new_handler(guard_make_room);
    struct sat *sat = memory_new(1, sizeof(*sat));
    sat->solver = ccadical_init();
    ccadical_set_option(sat->solver, "quiet", 1);
    ccadical_set_terminate(sat->solver, sat, must_stop);
    return sat;
}

void sat_free(struct sat *sat)
{
    if (sat)
        ccadical_release(sat->solver);
    free(sat);
}

int sat_new_variable(struct sat *sat)
{
    return ++sat->variables;
}

void sat_add_clause(struct sat *sat, const int *literals, int count)
{
    guard_check();
    for (int i = 0; i < count; i++)
        ccadical_add(sat->solver, literals[i]);
    ccadical_add(sat->solver, 0);
}

enum sat_outcome sat_solve(struct sat *sat, const int_list *assumptions, int conflicts)
{
    for (int i = 0; i < assumptions->count; i++)
        ccadical_assume(sat->solver, assumptions->items[i]);
    sat->work += WORK_PER_SEARCH + (long)WORK_PER_VARIABLE * sat->variables;
    ccadical_limit(sat->solver, "conflicts", conflicts);
    switch (ccadical_solve(sat->solver)) {
    case CADICAL_SATISFIABLE:
        return SAT_SATISFIABLE;
    case CADICAL_UNSATISFIABLE:
        return SAT_UNSATISFIABLE;
    default:
        return SAT_UNDECIDED;
    }
}

long sat_work(const struct sat *sat)
{
    return sat->work;
}

/* The sign of the answer is that of the literal's truth only for a positive literal. */
bool sat_holds(const struct sat *sat, int literal)
{
    return (ccadical_val(sat->solver, abs(literal)) > 0) == (literal > 0);
}

bool sat_needed(const struct sat *sat, int assumption)
{
    return ccadical_failed(sat->solver, assumption) != 0;
}
