/* Solving with GLPK: the simplex method in floating point, then if asked in rational arithmetic,
 * then branch and bound. GLPK neither polls nor returns from its errors, so all of its hooks, and
 * the jumps out of them, are here. */
#include <limits.h>
#include <setjmp.h>
#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/pulse.h"
#include "entente/base/text.h"
#include "program.h"

enum { ITERATIONS_PER_SLICE = 500, EXACT_ITERATIONS_PER_SLICE = 20 };

/* A solve is taken to be cycling after so many iterations for each row and column. */
enum { MOST_ITERATIONS_PER_LINE = 50 };

static const double TOLERANCE = 1e-10;

static int generation;
static jmp_buf *escape; /* from an error in GLPK */

/* GLPK asks this, which takes the place of its own, for the seconds gone by at each iteration of
 * each method, even within branch and bound. When work must stop, its time seems to be up. */
double glp_difftime(double t1, double t0)
{
    return pulse_must_stop() ? INT_MAX : (t1 - t0) / 1000;
}

/* Every problem is then gone, and is loaded again when it is next solved. */
static void restart_library(void *unused)
{
    (void)unused;
    glp_free_env();
    generation++;
}

static enum lp_outcome outcome_of(int code, int status)
{
    if (code == GLP_ESTOP || code == GLP_EITLIM || code == GLP_ETMLIM ||
        (code != 0 && watchdog_noticed()))
        return LP_STOPPED;
    if (code == 0 && status == GLP_NOFEAS)
        return LP_INFEASIBLE;
    return code == 0 && status == GLP_OPT ? LP_OPTIMAL : LP_FAILED;
}

/* The simplex method runs in slices, by which cycling is noticed. */
static enum lp_outcome iterate(struct lp *lp, int (*simplex)(glp_prob *, const glp_smcp *),
                               const glp_smcp *options)
{
    const long most = 10 + MOST_ITERATIONS_PER_LINE * ((long)lp->rows.count + lp->columns.count) /
                               options->it_lim;
    int code = GLP_EITLIM;
    while (code == GLP_EITLIM && !watchdog_poll()) {
        lp->slices++;
        code = lp->slices > most ? GLP_EFAIL : simplex(lp->problem, options);
    }
    /* A solve that was only interrupted keeps its count. */
    if (code != GLP_EITLIM && code != GLP_ETMLIM)
        lp->slices = 0;
    return outcome_of(code, glp_get_status(lp->problem));
}

struct exact_solve {
    struct lp *lp;
    const glp_smcp *options;
    enum lp_outcome outcome;
    bool has_returned;
};

/* An error in GLPK must not jump past the guard around this. */
static void iterate_exactly(void *context)
{
    struct exact_solve *self = context;
    jmp_buf here;
    escape = &here;
    if (setjmp(here) == 0) {
        self->outcome = iterate(self->lp, glp_exact, self->options);
        self->has_returned = true;
    }
    escape = NULL;
}

/* One factorisation in rational numbers can take minutes, and never looks at the clock. But it
 * allocates all the while, so a guard can end it. GLPK is then restarted as after an error. */
static enum lp_outcome solve_exactly(struct lp *lp, const glp_smcp *options)
{
    jmp_buf *const outer = escape;
    struct exact_solve solve = {.lp = lp, .options = options};
    guard_isolate(iterate_exactly, &solve);
    escape = outer;
    if (!solve.has_returned)
        longjmp(*escape, 1);
    return solve.outcome;
}

/* GLPK's limit on the objective is not used: after bounds are widened, the dual method can reach it
 * while the optimum is below it. */
static enum lp_outcome solve_relaxation(struct lp *lp, enum lp_method method)
{
    glp_smcp options;
    glp_init_smcp(&options);
    options.msg_lev = GLP_MSG_OFF;
    options.meth = method == LP_DUAL ? GLP_DUALP : GLP_PRIMAL;
    options.it_lim = ITERATIONS_PER_SLICE;
    options.tol_bnd = options.tol_dj = TOLERANCE;

    enum lp_outcome outcome = iterate(lp, glp_simplex, &options);
    /* Infeasibility is believed only if looser tolerances find it too. */
    if (outcome == LP_FAILED || outcome == LP_INFEASIBLE) {
        if (outcome == LP_FAILED) {
            glp_scale_prob(lp->problem, GLP_SF_GM | GLP_SF_EQ | GLP_SF_2N);
            glp_std_basis(lp->problem);
        }
        options.meth = GLP_PRIMAL;
        options.tol_bnd = options.tol_dj = 100 * TOLERANCE;
        outcome = iterate(lp, glp_simplex, &options);
    }
    if (!lp->exact || outcome == LP_STOPPED)
        return outcome;

    /* The floating-point basis is a warm start, unless it is singular in exact arithmetic. */
    options.it_lim = EXACT_ITERATIONS_PER_SLICE;
    for (int i = 0; i < lp->columns.count; i++)
        glp_set_obj_coef(lp->problem, i + 1, lp->columns.items[i].cost * LP_WHOLE_FACTOR);
    outcome = solve_exactly(lp, &options);
    if (outcome != LP_FAILED)
        return outcome;
    glp_std_basis(lp->problem);
    return solve_exactly(lp, &options);
}

static void on_progress(glp_tree *tree, void *context)
{
    (void)context;
    if (watchdog_poll())
        glp_ios_terminate(tree);
}

static enum lp_outcome branch_and_bound(const struct lp *lp)
{
    glp_iocp options;
    glp_init_iocp(&options);
    options.msg_lev = GLP_MSG_OFF;
    options.cb_func = on_progress;
    options.tol_obj = 1e-11;
    const int code = glp_intopt(lp->problem, &options);
    return outcome_of(code, glp_mip_status(lp->problem));
}

static enum lp_outcome solve(struct lp *lp, enum lp_method method)
{
    if (!lp->problem || lp->generation != generation) {
        lp->problem = glp_create_prob();
        lp->generation = generation;
        lp->loaded_entries = 0;
    }
    lp_load(lp);
    enum lp_outcome outcome = solve_relaxation(lp, method);
    if (outcome == LP_OPTIMAL && lp->has_integers)
        outcome = branch_and_bound(lp);
    if (outcome != LP_OPTIMAL)
        return outcome;
    /* The solution is copied, since an error in any later solve would take GLPK's away. */
    lp->cost = (lp->has_integers ? glp_mip_obj_val : glp_get_obj_val)(lp->problem) /
               (lp->exact ? LP_WHOLE_FACTOR : 1);
    for (int i = 0; i < lp->columns.count; i++)
        lp->columns.items[i].value =
            (lp->has_integers ? glp_mip_col_val : glp_get_col_prim)(lp->problem, i + 1);
    for (int i = 0; i < lp->rows.count; i++)
        lp->rows.items[i].dual = glp_get_row_dual(lp->problem, i + 1);
    return LP_OPTIMAL;
}

/* Only its message tells a lack of memory from GLPK's other errors, which come of rounding. */
static int silence(void *context, const char *text)
{
    (void)context;
    if (text_starts_with(text, "glp_") && strstr(text, "memory"))
        watchdog_refuse("GLPK ran out of memory");
    return 1;
}

/* GLPK aborts if this returns. */
static void on_error(void *unused)
{
    (void)unused;
    longjmp(*escape, 1);
}

enum lp_outcome lp_solve(struct lp *lp, enum lp_method method)
{
    jmp_buf here;
    escape = &here;
    if (setjmp(here)) {
        escape = NULL;
        guard_let_go(&generation);
        restart_library(NULL);
        return watchdog_poll() ? LP_STOPPED : LP_FAILED;
    }
    guard_hold(restart_library, &generation);
    glp_term_hook(silence, NULL);
    glp_error_hook(on_error, NULL);
    const enum lp_outcome outcome = solve(lp, method);
    glp_error_hook(NULL, NULL);
    escape = NULL;
    guard_let_go(&generation);
    return outcome;
}

void lp_free(struct lp *lp)
{
    if (!lp)
        return;
    if (lp->problem && lp->generation == generation)
        glp_delete_prob(lp->problem);
    free(lp->columns.items);
    free(lp->rows.items);
    free(lp->entries.items);
    free(lp->ends.items);
    free(lp->indices.items);
    free(lp->numbers.items);
    free(lp);
}
