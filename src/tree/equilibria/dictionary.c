/* Integer pivoting with the lexicographic ratio test. Most entries fit in a machine word, and are
 * then worked on in double words without a call to GMP. */
#include "dictionary.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/memory.h"

struct dictionary *dictionary_new(void)
{
    struct dictionary *self = memory_new(1, sizeof(*self));
    mpz_inits(self->determinant, self->minor, NULL);
    return self;
}

void dictionary_free(struct dictionary *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->entry_capacity; i++)
        mpz_clear(self->entries[i]);
    mpz_clears(self->determinant, self->minor, NULL);
    free(self->entries);
    free(self->place);
    free(self);
}

static size_t entry_count(int rows, int columns)
{
    return (size_t)(rows + 1) * (columns + 1);
}

/* The numbers keep their memory from one use to the next. The lists of variables share a block. */
static void reshape(struct dictionary *self, int rows, int columns)
{
    enum { LISTS = 4 };
    if (entry_count(rows, columns) > self->entry_capacity) {
        self->entries = memory_resize(self->entries, entry_count(rows, columns), sizeof(mpz_t));
        for (; self->entry_capacity < entry_count(rows, columns); self->entry_capacity++)
            mpz_init(self->entries[self->entry_capacity]);
    }
    if (rows + columns > self->variable_capacity) {
        self->place = memory_resize(self->place, rows + columns, LISTS * sizeof(int));
        self->variable_capacity = rows + columns;
    }
    self->rows = rows;
    self->columns = columns;
    self->nonbasic = self->place + rows + columns;
    self->basic = self->nonbasic + columns;
    self->anchor = self->basic + rows;
    self->ties = self->anchor + rows;
}

void dictionary_reset(struct dictionary *self, int rows, int columns)
{
    assert(rows > 0 && columns > 0);
    reshape(self, rows, columns);
    for (size_t i = 0; i < entry_count(rows, columns); i++)
        mpz_set_ui(self->entries[i], 0);
    mpz_set_ui(self->determinant, 1);
    for (int column = 0; column < columns; column++)
        self->nonbasic[column] = self->place[column] = column;
    for (int row = 0; row < rows; row++) {
        self->basic[row] = columns + row;
        self->place[columns + row] = ~row;
    }
    dictionary_anchor(self);
}

void dictionary_anchor(struct dictionary *self)
{
    memcpy(self->anchor, self->basic, self->rows * sizeof(int));
}

#if defined(__SIZEOF_INT128__) && GMP_LIMB_BITS == 64
__extension__ typedef __int128 wide;
typedef int64_t word;
#define WORD_MAX INT64_MAX
#else
typedef int64_t wide;
typedef int32_t word;
#define WORD_MAX INT32_MAX
#endif

static inline bool is_word(mpz_srcptr number)
{
    return mpz_size(number) <= 1 && mpz_getlimbn(number, 0) <= WORD_MAX;
}

static inline word word_of(mpz_srcptr number)
{
    const word size = (word)mpz_getlimbn(number, 0);
    return mpz_sgn(number) < 0 ? -size : size;
}

/* `mpz_mul` frees its result's limbs before it allocates more, so that work which was abandoned
 * there could not be freed. `mpz_addmul` reallocates. */
static void cross_multiply(mpz_t difference, mpz_srcptr a, mpz_srcptr b, mpz_srcptr c, mpz_srcptr d)
{
    mpz_set_ui(difference, 0);
    mpz_addmul(difference, a, b);
    mpz_submul(difference, c, d);
}

int dictionary_compare(struct dictionary *self, mpz_srcptr a, mpz_srcptr b, mpz_srcptr c,
                       mpz_srcptr d)
{
    if (is_word(a) && is_word(b) && is_word(c) && is_word(d)) {
        const wide left = (wide)word_of(a) * word_of(b);
        const wide right = (wide)word_of(c) * word_of(d);
        return (left > right) - (left < right);
    }
    cross_multiply(self->minor, a, b, c, d);
    return mpz_sgn(self->minor);
}

int dictionary_entering(const struct dictionary *self)
{
    int best = 0;
    for (int column = 1; column < self->columns; column++)
        if (mpz_cmp(dictionary_cost(self, column), dictionary_cost(self, best)) < 0)
            best = column;
    return mpz_sgn(dictionary_cost(self, best)) < 0 ? best : -1;
}

/* Keeps the tied rows with the least ratio of one column to the entering one, and counts them. */
static int keep_least(struct dictionary *self, int count, int column, int entering)
{
    int *ties = self->ties;
    int kept = 1;
    for (int i = 1; i < count; i++) {
        const int order = dictionary_compare(
            self, dictionary_at(self, ties[i], column), dictionary_at(self, ties[0], entering),
            dictionary_at(self, ties[0], column), dictionary_at(self, ties[i], entering));
        if (order < 0)
            kept = 0;
        if (order <= 0)
            ties[kept++] = ties[i];
    }
    return kept;
}

static int drop_tie(struct dictionary *self, int count, int row)
{
    for (int i = 0; i < count; i++) {
        if (self->ties[i] == row) {
            self->ties[i] = self->ties[count - 1];
            return count - 1;
        }
    }
    return count;
}

int dictionary_leaving(struct dictionary *self, int column)
{
    int count = 0;
    for (int row = 0; row < self->rows; row++)
        if (mpz_sgn(dictionary_at(self, row, column)) > 0)
            self->ties[count++] = row;
    assert(count > 0);
    count = keep_least(self, count, self->columns, column);
    /* The anchor's columns are the inverse of the basis, no two of whose rows are in proportion.
     * Those that are still basic are unit vectors. */
    for (int i = 0; count > 1; i++) {
        assert(i < self->rows);
        const int place = self->place[self->anchor[i]];
        count = place >= 0 ? keep_least(self, count, place, column) : drop_tie(self, count, ~place);
    }
    return self->ties[0];
}

/* Works out a row other than the pivot's. */
static void eliminate(struct dictionary *to, const struct dictionary *from, int row, int pivot_row,
                      int pivot_column)
{
    mpz_srcptr pivot = dictionary_at(from, pivot_row, pivot_column);
    mpz_srcptr factor = dictionary_at(from, row, pivot_column);
    const bool are_words = is_word(pivot) && is_word(factor) && is_word(from->determinant);
    const word pivot_word = word_of(pivot);
    const word factor_word = word_of(factor);
    const word divisor = word_of(from->determinant);
    for (int column = 0; column <= from->columns; column++) {
        if (column == pivot_column)
            continue;
        mpz_srcptr entry = dictionary_at(from, row, column);
        mpz_srcptr across = dictionary_at(from, pivot_row, column);
        if (are_words && is_word(entry) && is_word(across)) {
            const wide minor =
                (wide)word_of(entry) * pivot_word - (wide)word_of(across) * factor_word;
            const wide quotient = minor == (word)minor ? (word)minor / divisor : minor / divisor;
            if (quotient == (long)quotient) {
                mpz_set_si(dictionary_at(to, row, column), (long)quotient);
                continue;
            }
        }
        cross_multiply(to->minor, entry, pivot, across, factor);
        mpz_divexact(dictionary_at(to, row, column), to->minor, from->determinant);
    }
    mpz_neg(dictionary_at(to, row, pivot_column), factor);
}

void dictionary_pivot(struct dictionary *to, const struct dictionary *from, int row, int column)
{
    assert(mpz_sgn(dictionary_at(from, row, column)) > 0);
    if (to != from) {
        reshape(to, from->rows, from->columns);
        memcpy(to->place, from->place, (from->ties - from->place) * sizeof(int));
        for (int other = 0; other <= from->columns; other++)
            mpz_set(dictionary_at(to, row, other), dictionary_at(from, row, other));
        mpz_set(to->determinant, from->determinant);
    }
    guard_check();
    for (int other = 0; other <= from->rows; other++)
        if (other != row)
            eliminate(to, from, other, row, column);
    mpz_swap(to->determinant, dictionary_at(to, row, column));

    const int entering = to->nonbasic[column];
    const int leaving = to->basic[row];
    to->basic[row] = entering;
    to->nonbasic[column] = leaving;
    to->place[entering] = ~row;
    to->place[leaving] = column;
}
