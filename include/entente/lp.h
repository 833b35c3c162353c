/* Linear and mixed-integer programs, on GLPK. A program may grow and change between solves, and
 * each solve starts from the basis of the last. The cost is minimised. */
#ifndef ENTENTE_LP_H
#define ENTENTE_LP_H

#include <stdbool.h>

/* `exact` has each solve finished in rational arithmetic, for numbers of very different sizes. */
struct lp *lp_new(bool exact);
void lp_free(struct lp *lp);

/* These return the new line's number, from 0. Infinite bounds are no bounds. */
int lp_add_row(struct lp *lp, double least, double most);
int lp_add_column(struct lp *lp, double cost, double least, double most);

/* The row or the column must be new since the last solve, and each pair may come only once. */
void lp_put(struct lp *lp, int row, int column, double value);

void lp_bound_column(struct lp *lp, int column, double least, double most);
void lp_set_cost(struct lp *lp, int column, double cost);

/* Only before the first solve. Such a program is never exact. */
void lp_make_integer(struct lp *lp, int column);

/* The primal method suits new columns and costs, and the dual one new rows and bounds. */
enum lp_method { LP_PRIMAL, LP_DUAL };

/* A failure is never reported as infeasibility. After a stop by the watchdog, the next call goes on
 * from there, except that branch and bound starts again. */
enum lp_outcome { LP_OPTIMAL, LP_INFEASIBLE, LP_STOPPED, LP_FAILED };

enum lp_outcome lp_solve(struct lp *lp, enum lp_method method);

/* Of the last optimum. A row's dual value is how the cost changes as its bound rises. */
double lp_cost(const struct lp *lp);
double lp_value(const struct lp *lp, int column);
double lp_dual(const struct lp *lp, int row);

/* The values of consecutive columns. The caller frees the array. */
double *lp_values(const struct lp *lp, int first, int count);

#endif
