/* The boundary with GLPK: its hooks, and arrays that count from one. */
#include "entente/lp.h"

#include <glpk.h>
#include <math.h>
#include <setjmp.h>

#include "entente/watchdog.h"

enum { ITERATIONS_PER_SLICE = 200 };

struct matrix {
    int *rows, *columns;
    double *values;
};

static int bound_type(double least, double most)
{
    if (isfinite(least) && isfinite(most))
        return least == most ? GLP_FX : GLP_DB;
    return isfinite(least) ? GLP_LO : isfinite(most) ? GLP_UP : GLP_FR;
}

static glp_prob *load(const struct lp_model *model, const struct matrix *matrix)
{
    glp_prob *problem = glp_create_prob();
    glp_add_rows(problem, model->rows.count);
    glp_add_cols(problem, model->columns.count);
    for (int i = 0; i < model->rows.count; i++) {
        const struct lp_row *row = &model->rows.items[i];
        glp_set_row_bnds(problem, i + 1, bound_type(row->least, row->most), row->least, row->most);
    }
    for (int i = 0; i < model->columns.count; i++) {
        const struct lp_column *column = &model->columns.items[i];
        glp_set_col_bnds(problem, i + 1, bound_type(column->least, column->most), column->least,
                         column->most);
        glp_set_col_kind(problem, i + 1, column->whole ? GLP_IV : GLP_CV);
        glp_set_obj_coef(problem, i + 1, column->cost);
    }
    for (int i = 0; i < model->entries.count; i++) {
        matrix->rows[i + 1] = model->entries.items[i].row + 1;
        matrix->columns[i + 1] = model->entries.items[i].column + 1;
        matrix->values[i + 1] = model->entries.items[i].value;
    }
    glp_load_matrix(problem, model->entries.count, matrix->rows, matrix->columns, matrix->values);
    return problem;
}

static enum lp_outcome outcome_of(int code, int status)
{
    if (code == GLP_ESTOP || code == GLP_EITLIM)
        return LP_STOPPED;
    return code == 0 && status == GLP_OPT      ? LP_OPTIMAL
           : code == 0 && status == GLP_NOFEAS ? LP_INFEASIBLE
                                               : LP_FAILED;
}

/* The simplex method has no callback, so it runs in slices. */
static enum lp_outcome relax(glp_prob *problem)
{
    glp_smcp options;
    glp_init_smcp(&options);
    options.msg_lev = GLP_MSG_OFF;
    options.meth = GLP_DUALP;
    options.it_lim = ITERATIONS_PER_SLICE;
    int code = GLP_EITLIM;
    while (code == GLP_EITLIM && !watchdog_poll())
        code = glp_simplex(problem, &options);
    return outcome_of(code, glp_get_status(problem));
}

static void on_progress(glp_tree *tree, void *context)
{
    (void)context;
    if (watchdog_poll())
        glp_ios_terminate(tree);
}

static enum lp_outcome solve(glp_prob *problem, double *values)
{
    enum lp_outcome outcome = relax(problem);
    if (outcome == LP_OPTIMAL) {
        glp_iocp options;
        glp_init_iocp(&options);
        options.msg_lev = GLP_MSG_OFF;
        options.cb_func = on_progress;
        options.tol_obj = 1e-11;
        const int code = glp_intopt(problem, &options);
        outcome = outcome_of(code, glp_mip_status(problem));
    }
    for (int i = 0; outcome == LP_OPTIMAL && i < glp_get_num_cols(problem); i++)
        values[i] = glp_mip_col_val(problem, i + 1);
    return outcome;
}

static int silence(void *context, const char *text)
{
    (void)context, (void)text;
    return 1;
}

/* GLPK aborts if this returns. */
static void on_error(void *escape)
{
    longjmp(*(jmp_buf *)escape, 1);
}

static enum lp_outcome solve_guarded(const struct lp_model *model, const struct matrix *matrix,
                                     double *values)
{
    jmp_buf escape;
    if (setjmp(escape))
        return LP_FAILED;
    glp_term_hook(silence, NULL);
    glp_error_hook(on_error, &escape);
    return solve(load(model, matrix), values);
}

enum lp_outcome lp_solve(const struct lp_model *model, double *values)
{
    const size_t size = (size_t)model->entries.count + 1;
    const struct matrix matrix = {memory_new(size, sizeof(int)), memory_new(size, sizeof(int)),
                                  memory_new(size, sizeof(double))};
    const enum lp_outcome outcome = solve_guarded(model, &matrix, values);
    /* This frees the problem too, and is the only way back after an error. */
    glp_free_env();
    free(matrix.rows);
    free(matrix.columns);
    free(matrix.values);
    return outcome;
}

void lp_model_free(struct lp_model *model)
{
    free(model->columns.items);
    free(model->rows.items);
    free(model->entries.items);
}
