/* The boundary with CaDiCaL. */
#include "entente/sat.h"

#include <ccadical.h>

enum { CADICAL_SATISFIABLE = 10, CADICAL_UNSATISFIABLE = 20 };

struct sat {
    CCaDiCaL *solver;
    int variables;
};

struct sat *sat_new(void)
{
    struct sat *sat = memory_new(1, sizeof(*sat));
    sat->solver = ccadical_init();
    ccadical_set_option(sat->solver, "quiet", 1);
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
    for (int i = 0; i < count; i++)
        ccadical_add(sat->solver, literals[i]);
    ccadical_add(sat->solver, 0);
}

enum sat_outcome sat_solve(struct sat *sat, const int_list *assumptions, int conflicts)
{
    for (int i = 0; i < assumptions->count; i++)
        ccadical_assume(sat->solver, assumptions->items[i]);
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

/* The sign of the answer is that of the literal's truth only for a positive literal. */
bool sat_holds(const struct sat *sat, int literal)
{
    return (ccadical_val(sat->solver, abs(literal)) > 0) == (literal > 0);
}

bool sat_needed(const struct sat *sat, int assumption)
{
    return ccadical_failed(sat->solver, assumption) != 0;
}
