/* A program as it is kept here. GLPK's copy is only a cache, since an error in GLPK frees every
 * problem that it has. */
#ifndef ENTENTE_LP_PROGRAM_H
#define ENTENTE_LP_PROGRAM_H

#include <glpk.h>

#include "entente/base/memory.h"
#include "entente/lp.h"

struct lp_column {
    double cost, least, most, value;
    bool is_integer;
};

struct lp_row {
    double least, most, dual;
};

struct lp_entry {
    int row, column;
    double value;
};

/* GLPK's rational simplex rounds a number to nine digits unless it is whole. So an exact program's
 * rows and costs are multiplied by this power of two. Scaling hides it from other methods. */
#define LP_WHOLE_FACTOR 0x1p100

struct lp {
    LIST(struct lp_column) columns;
    LIST(struct lp_row) rows;
    LIST(struct lp_entry) entries;
    bool exact, has_integers;
    double cost;

    glp_prob *problem;
    int generation; /* of GLPK's environment, when the problem was made */
    int loaded_entries;
    long slices; /* of the solve that is under way */

    /* Scratch for loading, kept here so that a jump out of GLPK leaks nothing. */
    int_list ends, indices;
    LIST(double) numbers;
};

/* Brings GLPK's copy up to date. */
void lp_load(struct lp *lp);

#endif
