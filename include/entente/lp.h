/* Linear and integer programs, on GLPK. The model is kept here, and GLPK has it only while it
 * solves. */
#ifndef ENTENTE_LP_H
#define ENTENTE_LP_H

#include <stdbool.h>

#include "entente/memory.h"

/* Infinite bounds are no bounds. */
struct lp_column {
    double cost, least, most;
    bool whole;
};

struct lp_row {
    double least, most;
};

/* A row has each column at most once. */
struct lp_entry {
    int row, column;
    double value;
};

/* A zeroed model is empty. The cost is minimised. */
struct lp_model {
    LIST(struct lp_column) columns;
    LIST(struct lp_row) rows;
    LIST(struct lp_entry) entries;
};

/* A solve that the watchdog stops loses its work. A failure is never reported as infeasibility. */
enum lp_outcome { LP_OPTIMAL, LP_INFEASIBLE, LP_STOPPED, LP_FAILED };

/* Fills `values`, one for each column, if the outcome is optimal. The model must not be empty. */
enum lp_outcome lp_solve(const struct lp_model *model, double *values);
void lp_model_free(struct lp_model *model);

#endif
