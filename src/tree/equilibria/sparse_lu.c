/* Left-looking sparse LU factorisation with threshold pivoting, and updates in product form.
 *
 * A basis of the sequence form is nearly triangular. So the next column is one with a single open
 * row, or the only open column of some row, as neither causes fill; and failing those, a short one.
 * L, U and the updates are all lists of eta matrices, which differ from the identity in one column.
 */
#include "sparse_lu.h"

#include <assert.h>
#include <math.h>
#include <stdint.h>

enum { MOST_UPDATES = 100, LENGTHS = 64, OPEN = -2, NO_ETA = -1 };

static const double THRESHOLD = 0.05; /* of a pivot, against the largest that it could have been */

/* It scales its row, and takes multiples of that from the rows of its entries. */
struct eta {
    int row, first, end;
    double scale;
};

struct eta_file {
    LIST(struct eta) etas;
    lu_entry_list entries;
};

/* While a basis is factored, a row or a column is *open* until it has its pivot. */
struct lu_row {
    int eta;        /* OPEN, or else its eta in L, or NO_ETA */
    int column;     /* of the matrix, that has its pivot here */
    int open_count; /* of the open columns that have an entry here */
    int first, end; /* in `crossings` */
    bool is_touched;
};

struct sparse_lu {
    const struct lu_matrix *matrix;
    struct eta_file lower, upper, updates;
    long *work;
    double negligible;
    long factor_work, update_work;

    struct lu_row *rows;
    int *open_counts;    /* by place in the basis: its open rows, or -1 once it is closed */
    int_list crossings;  /* the places of the columns that have an entry in each row */
    int_list singletons; /* places, and for a row r the number -1 - r */
    int_list shortest;   /* the places that no singleton reached, with the shortest last */
    double *column;      /* that is being eliminated; zero between columns */
    int_list touched;    /* its rows */
    uint64_t *pending;   /* a bit for each eta of L that it has yet to meet */
};

struct sparse_lu *sparse_lu_new(const struct lu_matrix *matrix, long *work)
{
    const int size = matrix->row_count;
    struct sparse_lu *lu = memory_new(1, sizeof(*lu));
    lu->matrix = matrix;
    lu->work = work;
    lu->rows = memory_new(size, sizeof(*lu->rows));
    lu->open_counts = memory_new(size, sizeof(int));
    lu->column = memory_new(size, sizeof(double));
    lu->pending = memory_new(size / 64 + 1, sizeof(uint64_t));
    LIST_RESERVE(lu->touched, size);
    LIST_RESERVE(lu->shortest, size);
    return lu;
}

void sparse_lu_free(struct sparse_lu *lu)
{
    if (!lu)
        return;
    struct eta_file *const files[] = {&lu->lower, &lu->upper, &lu->updates};
    for (int i = 0; i < COUNT_OF(files); i++) {
        free(files[i]->etas.items);
        free(files[i]->entries.items);
    }
    free(lu->rows);
    free(lu->open_counts);
    free(lu->crossings.items);
    free(lu->singletons.items);
    free(lu->shortest.items);
    free(lu->column);
    free(lu->touched.items);
    free(lu->pending);
    free(lu);
}

/* Makes an eta of the entries since the last one, unless it would be the identity. */
static int end_eta(struct eta_file *file, int row, double scale)
{
    const int first = file->etas.count ? file->etas.items[file->etas.count - 1].end : 0;
    if (first == file->entries.count && scale == 1)
        return NO_ETA;
    LIST_PUSH(file->etas,
              (struct eta){.row = row, .first = first, .end = file->entries.count, .scale = scale});
    return file->etas.count - 1;
}

static void open_all(struct sparse_lu *lu, const int *basis)
{
    const int size = lu->matrix->row_count;
    for (int row = 0; row < size; row++)
        lu->rows[row] = (struct lu_row){.eta = OPEN};
    for (int place = 0; place < size; place++)
        LU_COLUMN(entry, lu->matrix, basis[place])
    lu->rows[entry->row].open_count++;
    int count = 0;
    lu->singletons.count = lu->shortest.count = 0;
    for (int row = 0; row < size; row++) {
        lu->rows[row].first = lu->rows[row].end = count;
        count += lu->rows[row].open_count;
        if (lu->rows[row].open_count == 1)
            LIST_PUSH(lu->singletons, -1 - row);
    }
    int *crossings = LIST_RESERVE(lu->crossings, count + 1);
    for (int place = 0; place < size; place++) {
        LU_COLUMN(entry, lu->matrix, basis[place])
        crossings[lu->rows[entry->row].end++] = place;
        lu->open_counts[place] =
            lu->matrix->first[basis[place] + 1] - lu->matrix->first[basis[place]];
        if (lu->open_counts[place] == 1)
            LIST_PUSH(lu->singletons, place);
    }
    *lu->work += 8L * count + 30L * size;
}

static int length_class(int length)
{
    return length < LENGTHS / 2 ? length : LENGTHS - 1 - __builtin_clz(length);
}

/* A counting sort of the open columns, which is rough among long ones. */
static void sort_by_length(struct sparse_lu *lu)
{
    int ends[LENGTHS] = {0};
    for (int place = 0; place < lu->matrix->row_count; place++)
        if (lu->open_counts[place] >= 0)
            ends[length_class(lu->open_counts[place])]++;
    for (int length = LENGTHS - 2; length >= 0; length--)
        ends[length] += ends[length + 1];
    lu->shortest.count = ends[0];
    for (int place = 0; place < lu->matrix->row_count; place++)
        if (lu->open_counts[place] >= 0)
            lu->shortest.items[--ends[length_class(lu->open_counts[place])]] = place;
}

static int choose_place(struct sparse_lu *lu)
{
    while (lu->singletons.count > 0) {
        const int singleton = lu->singletons.items[--lu->singletons.count];
        if (singleton >= 0 && lu->open_counts[singleton] >= 0)
            return singleton;
        if (singleton >= 0 || lu->rows[-1 - singleton].eta != OPEN)
            continue;
        const struct lu_row *row = &lu->rows[-1 - singleton];
        for (int i = row->first; i < row->end; i++)
            if (lu->open_counts[lu->crossings.items[i]] >= 0)
                return lu->crossings.items[i];
    }
    if (lu->shortest.count == 0)
        sort_by_length(lu);
    while (lu->open_counts[lu->shortest.items[lu->shortest.count - 1]] < 0)
        lu->shortest.count--;
    return lu->shortest.items[lu->shortest.count - 1];
}

static inline void add_to_column(struct sparse_lu *lu, int number, double value)
{
    struct lu_row *row = &lu->rows[number];
    lu->column[number] += value;
    if (row->is_touched)
        return;
    row->is_touched = true;
    lu->touched.items[lu->touched.count++] = number;
    if (row->eta >= 0)
        lu->pending[row->eta / 64] |= UINT64_C(1) << row->eta % 64;
}

/* Takes a column through L so far. An eta only fills rows that were closed after its own. */
static void eliminate(struct sparse_lu *lu, int column)
{
    LU_COLUMN(entry, lu->matrix, column)
    {
        add_to_column(lu, entry->row, entry->value);
        if (--lu->rows[entry->row].open_count == 1 && lu->rows[entry->row].eta == OPEN)
            LIST_PUSH(lu->singletons, -1 - entry->row);
    }
    for (int word = 0; word * 64 < lu->lower.etas.count; word++) {
        while (lu->pending[word]) {
            const struct eta eta =
                lu->lower.etas.items[word * 64 + __builtin_ctzll(lu->pending[word])];
            lu->pending[word] &= lu->pending[word] - 1;
            const double multiple = lu->column[eta.row];
            if (fabs(multiple) < lu->negligible)
                continue;
            for (int i = eta.first; i < eta.end; i++)
                add_to_column(lu, lu->lower.entries.items[i].row,
                              -multiple * lu->lower.entries.items[i].value);
            *lu->work += 2L * (eta.end - eta.first);
        }
    }
    *lu->work += 6L * lu->touched.count + lu->lower.etas.count / 64;
}

/* Of the open rows whose entries are large enough, the one with the fewest others; or -1. */
static int choose_row(const struct sparse_lu *lu)
{
    double largest = 0;
    for (int i = 0; i < lu->touched.count; i++) {
        const int row = lu->touched.items[i];
        if (lu->rows[row].eta == OPEN && fabs(lu->column[row]) > largest)
            largest = fabs(lu->column[row]);
    }
    int best = -1;
    for (int i = 0; i < lu->touched.count && largest > lu->negligible; i++) {
        const int row = lu->touched.items[i];
        if (lu->rows[row].eta != OPEN || fabs(lu->column[row]) < THRESHOLD * largest)
            continue;
        const int more = best < 0 ? -1 : lu->rows[row].open_count - lu->rows[best].open_count;
        if (more < 0 || (more == 0 && fabs(lu->column[row]) > fabs(lu->column[best])))
            best = row;
    }
    return best;
}

/* Moves the column's open rows to L, and its closed rows to U. */
static void file_column(struct sparse_lu *lu, int pivot_row)
{
    const double scale = 1 / lu->column[pivot_row];
    for (int i = 0; i < lu->touched.count; i++) {
        const int row = lu->touched.items[i];
        const double value = lu->column[row];
        if (row == pivot_row || fabs(value) < lu->negligible)
            continue;
        if (lu->rows[row].eta == OPEN)
            LIST_PUSH(lu->lower.entries, (struct lu_entry){.row = row, .value = value * scale});
        else
            LIST_PUSH(lu->upper.entries, (struct lu_entry){.row = row, .value = value});
    }
    end_eta(&lu->upper, pivot_row, scale);
    lu->rows[pivot_row].eta = end_eta(&lu->lower, pivot_row, 1);
}

static void clear_column(struct sparse_lu *lu)
{
    while (lu->touched.count > 0) {
        const int row = lu->touched.items[--lu->touched.count];
        lu->column[row] = 0;
        lu->rows[row].is_touched = false;
    }
}

bool sparse_lu_factor(struct sparse_lu *lu, int *basis, double negligible)
{
    const long work_before = *lu->work;
    lu->negligible = negligible;
    struct eta_file *const files[] = {&lu->lower, &lu->upper, &lu->updates};
    for (int i = 0; i < COUNT_OF(files); i++)
        files[i]->etas.count = files[i]->entries.count = 0;
    open_all(lu, basis);
    for (int closed = 0; closed < lu->matrix->row_count; closed++) {
        const int place = choose_place(lu);
        lu->open_counts[place] = -1;
        eliminate(lu, basis[place]);
        const int row = choose_row(lu);
        if (row >= 0)
            file_column(lu, row);
        clear_column(lu);
        if (row < 0)
            return false;
        lu->rows[row].column = basis[place];
        for (int i = lu->rows[row].first; i < lu->rows[row].end; i++) {
            const int other = lu->crossings.items[i];
            if (lu->open_counts[other] > 0 && --lu->open_counts[other] == 1)
                LIST_PUSH(lu->singletons, other);
        }
    }
    for (int row = 0; row < lu->matrix->row_count; row++)
        basis[row] = lu->rows[row].column;
    lu->factor_work = *lu->work - work_before;
    lu->update_work = 0;
    return true;
}

/* Returns the work. */
static long apply_etas(const struct eta_file *file, bool backwards, double negligible,
                       double *restrict vector)
{
    const struct lu_entry *entries = file->entries.items;
    const int count = file->etas.count;
    long work = count;
    for (int turn = 0; turn < count; turn++) {
        const struct eta *eta = &file->etas.items[backwards ? count - 1 - turn : turn];
        if (vector[eta->row] == 0)
            continue;
        const double multiple = vector[eta->row] * eta->scale;
        if (fabs(multiple) < negligible) {
            vector[eta->row] = 0;
            continue;
        }
        vector[eta->row] = multiple;
        for (int i = eta->first; i < eta->end; i++)
            vector[entries[i].row] -= multiple * entries[i].value;
        work += 4 + (eta->end - eta->first) / 2;
    }
    return work;
}

void sparse_lu_solve(struct sparse_lu *lu, double *vector)
{
    *lu->work += apply_etas(&lu->lower, false, lu->negligible, vector);
    *lu->work += apply_etas(&lu->upper, true, lu->negligible, vector);
    const long work = apply_etas(&lu->updates, false, lu->negligible, vector);
    lu->update_work += work;
    *lu->work += work;
}

void sparse_lu_exchange(struct sparse_lu *lu, int row, const lu_entry_list *solution)
{
    lu_entry_list *entries = &lu->updates.entries;
    LIST_RESERVE(*entries, entries->count + solution->count);
    double pivot = 0;
    for (int i = 0; i < solution->count; i++) {
        if (solution->items[i].row == row)
            pivot = solution->items[i].value;
        else
            entries->items[entries->count++] = solution->items[i];
    }
    assert(pivot != 0);
    end_eta(&lu->updates, row, 1 / pivot);
    *lu->work += solution->count;
}

bool sparse_lu_is_stale(const struct sparse_lu *lu)
{
    return lu->update_work > lu->factor_work || lu->updates.etas.count >= MOST_UPDATES;
}
