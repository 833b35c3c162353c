/* Building a linear program, and passing what is new in it to GLPK, whose arrays count from one. */
#include "program.h"

#include <assert.h>
#include <math.h>
#include <string.h>

struct lp *lp_new(bool exact)
{
    struct lp *lp = memory_new(1, sizeof(*lp));
    lp->exact = exact;
    return lp;
}

int lp_add_row(struct lp *lp, double least, double most)
{
    LIST_PUSH(lp->rows, (struct lp_row){.least = least, .most = most});
    return lp->rows.count - 1;
}

int lp_add_column(struct lp *lp, double cost, double least, double most)
{
    LIST_PUSH(lp->columns, (struct lp_column){.cost = cost, .least = least, .most = most});
    return lp->columns.count - 1;
}

void lp_put(struct lp *lp, int row, int column, double value)
{
    assert(row >= 0 && row < lp->rows.count && column >= 0 && column < lp->columns.count);
    if (value != 0)
        LIST_PUSH(lp->entries, (struct lp_entry){row, column, value});
}

void lp_bound_column(struct lp *lp, int column, double least, double most)
{
    lp->columns.items[column].least = least;
    lp->columns.items[column].most = most;
}

void lp_set_cost(struct lp *lp, int column, double cost)
{
    lp->columns.items[column].cost = cost;
}

void lp_make_integer(struct lp *lp, int column)
{
    lp->columns.items[column].is_integer = lp->has_integers = true;
    lp->exact = false;
}

double lp_cost(const struct lp *lp)
{
    return lp->cost;
}

double lp_value(const struct lp *lp, int column)
{
    return lp->columns.items[column].value;
}

double *lp_values(const struct lp *lp, int first, int count)
{
    double *values = memory_new(count, sizeof(double));
    for (int i = 0; i < count; i++)
        values[i] = lp_value(lp, first + i);
    return values;
}

double lp_dual(const struct lp *lp, int row)
{
    return lp->rows.items[row].dual;
}

static double row_factor(const struct lp *lp)
{
    return lp->exact ? LP_WHOLE_FACTOR : 1;
}

static int bound_type(double least, double most)
{
    if (isfinite(least) && isfinite(most))
        return least == most ? GLP_FX : GLP_DB;
    return isfinite(least) ? GLP_LO : isfinite(most) ? GLP_UP : GLP_FR;
}

/* A new entry goes in with its column if that is new, and else with its row. Those lines are
 * numbered here with the rows first. */
static int line_of(const struct lp *lp, const struct lp_entry *entry, int old_columns)
{
    return entry->column < old_columns ? entry->row : lp->rows.count + entry->column;
}

/* GLPK takes a whole line at a time, so the new entries are first grouped by a counting sort. */
static void load_entries(struct lp *lp, int old_columns)
{
    const int lines = lp->rows.count + lp->columns.count;
    const int fresh = lp->entries.count - lp->loaded_entries;
    int *ends = LIST_RESERVE(lp->ends, lines + 1);
    int *indices = LIST_RESERVE(lp->indices, fresh + 1);
    double *numbers = LIST_RESERVE(lp->numbers, fresh + 1);
    memset(ends, 0, (lines + 1) * sizeof(int));
    for (int i = lp->loaded_entries; i < lp->entries.count; i++)
        ends[line_of(lp, &lp->entries.items[i], old_columns) + 1]++;
    for (int line = 0; line < lines; line++)
        ends[line + 1] += ends[line];
    for (int i = lp->loaded_entries; i < lp->entries.count; i++) {
        const struct lp_entry *entry = &lp->entries.items[i];
        const int place = ++ends[line_of(lp, entry, old_columns)];
        indices[place] = 1 + (entry->column < old_columns ? entry->column : entry->row);
        numbers[place] = entry->value * row_factor(lp);
    }

    for (int line = 0, start = 0; line < lines; start = ends[line++]) {
        const int count = ends[line] - start;
        if (count > 0 && line < lp->rows.count)
            glp_set_mat_row(lp->problem, 1 + line, count, indices + start, numbers + start);
        else if (count > 0)
            glp_set_mat_col(lp->problem, 1 + line - lp->rows.count, count, indices + start,
                            numbers + start);
    }
    lp->loaded_entries = lp->entries.count;
}

void lp_load(struct lp *lp)
{
    const int old_rows = glp_get_num_rows(lp->problem);
    const int old_columns = glp_get_num_cols(lp->problem);
    if (lp->rows.count > old_rows)
        glp_add_rows(lp->problem, lp->rows.count - old_rows);
    if (lp->columns.count > old_columns)
        glp_add_cols(lp->problem, lp->columns.count - old_columns);
    for (int i = old_rows; i < lp->rows.count; i++) {
        const struct lp_row *row = &lp->rows.items[i];
        glp_set_row_bnds(lp->problem, i + 1, bound_type(row->least, row->most),
                         row->least * row_factor(lp), row->most * row_factor(lp));
        glp_set_rii(lp->problem, i + 1, 1 / row_factor(lp));
    }
    /* Unlike a row, an old column may have changed. */
    for (int i = 0; i < lp->columns.count; i++) {
        const struct lp_column *column = &lp->columns.items[i];
        glp_set_col_bnds(lp->problem, i + 1, bound_type(column->least, column->most), column->least,
                         column->most);
        glp_set_col_kind(lp->problem, i + 1, column->is_integer ? GLP_IV : GLP_CV);
        glp_set_obj_coef(lp->problem, i + 1, column->cost);
    }
    load_entries(lp, old_columns);
}
