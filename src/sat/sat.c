/* The boundary with CaDiCaL. */
#include "entente/sat.h"

#include <ccadical.h>
#include <limits.h>

#include "entente/base/guard.h"
#include "entente/base/pulse.h"

enum { CADICAL_SATISFIABLE = 10, CADICAL_UNSATISFIABLE = 20 };

/* CaDiCaL tells of its work only by polling, once in so many decisions, and by the clauses that it
 * learns. A search and a conflict each take longer in a larger formula. */
enum {
    WORK_PER_POLL = 500,
    WORK_PER_SEARCH = 5000,
    SEARCH_WORK_PER_VARIABLE = 8,
    WORK_PER_CONFLICT = 6000,
    MOST_WORK_PER_CONFLICT = 100000,
    CONFLICT_WORK_PER_VARIABLE = 2
};

/* Its defaults are for one long search. Ours are many and short, under many assumptions, and want
 * models in which little is true. */
static const struct {
    const char *name;
    int value;
} options[] = {{.name = "quiet", .value = 1},        {.name = "stabilizeonly", .value = 1},
               {.name = "inprocessing", .value = 0}, {.name = "lucky", .value = 0},
               {.name = "walk", .value = 0},         {.name = "phase", .value = 0}};

struct sat {
    CCaDiCaL *solver;
    LIST(bool) is_used; /* of each variable: whether the solver has heard of it */
    int used;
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

/* NOLINTNEXTLINE(readability-non-const-parameter): CaDiCaL sets the type. */
static void count_conflict(void *context, int *clause)
{
    (void)clause;
    struct sat *sat = context;
    const long work = WORK_PER_CONFLICT + (long)CONFLICT_WORK_PER_VARIABLE * sat->used;
    sat->work += work < MOST_WORK_PER_CONFLICT ? work : MOST_WORK_PER_CONFLICT;
}

struct sat *sat_new(void)
{
    set_new_handler(guard_make_room);
    struct sat *sat = memory_new(1, sizeof(*sat));
    sat->solver = ccadical_init();
    for (int i = 0; i < COUNT_OF(options); i++)
        ccadical_set_option(sat->solver, options[i].name, options[i].value);
    ccadical_set_terminate(sat->solver, sat, must_stop);
    ccadical_set_learn(sat->solver, sat, INT_MAX, count_conflict);
    return sat;
}

void sat_free(struct sat *sat)
{
    if (!sat)
        return;
    ccadical_release(sat->solver);
    free(sat->is_used.items);
    free(sat);
}

int sat_new_variable(struct sat *sat)
{
    LIST_PUSH(sat->is_used, false);
    return sat->is_used.count;
}

static void mark_used(struct sat *sat, int literal)
{
    sat->used += !sat_is_used(sat, literal);
    sat->is_used.items[abs(literal) - 1] = true;
}

void sat_add_clause(struct sat *sat, const int *literals, int count)
{
    guard_check();
    for (int i = 0; i < count; i++) {
        ccadical_add(sat->solver, literals[i]);
        mark_used(sat, literals[i]);
    }
    ccadical_add(sat->solver, 0);
}

bool sat_is_used(const struct sat *sat, int literal)
{
    return sat->is_used.items[abs(literal) - 1];
}

enum sat_outcome sat_solve(struct sat *sat, const int_list *assumptions, int conflicts)
{
    for (int i = 0; i < assumptions->count; i++) {
        ccadical_assume(sat->solver, assumptions->items[i]);
        mark_used(sat, assumptions->items[i]);
    }
    sat->work += WORK_PER_SEARCH + (long)SEARCH_WORK_PER_VARIABLE * sat->used;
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
    const bool is_true = sat_is_used(sat, literal) && ccadical_val(sat->solver, abs(literal)) > 0;
    return is_true == (literal > 0);
}

bool sat_needed(const struct sat *sat, int assumption)
{
    return ccadical_failed(sat->solver, assumption) != 0;
}
