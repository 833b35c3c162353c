/* Interval arithmetic on exact fractions.
 *
 * No range is unbounded: a fraction whose denominator is at most d is zero or at least 1/d in size,
 * which bounds every quotient. A search changes few names at a time, so only the terms above those
 * are worked out again. */
#include "entente/syntax/range.h"

#include <assert.h>

#include "entente/base/exact.h"

enum { MOST_VALUES = 64 };

/* All the values of a term under a divisor; none if they are too many. */
struct values {
    int count;
    mpq_t items[MOST_VALUES];
};

static bool is_truth(enum connective connective)
{
    return connective != TERM_NUMBER && connective < TERM_NEGATE;
}

/* Whether a comparison or a connective holds, given the sign of left less right. */
static bool holds(enum connective connective, int order)
{
    switch (connective) {
    case TERM_IFF:
    case TERM_EQUAL:
        return order == 0;
    case TERM_UNEQUAL:
        return order != 0;
    case TERM_LESS:
        return order < 0;
    case TERM_GREATER:
        return order > 0;
    case TERM_AT_LEAST:
        return order >= 0;
    default:
        assert(connective == TERM_AT_MOST || connective == TERM_IMPLIES);
        return order <= 0;
    }
}

bool range_apply(mpq_t value, enum connective connective, const mpq_t left, const mpq_t right)
{
    switch (connective) {
    case TERM_NOT:
        mpq_set_ui(value, mpq_sgn(left) == 0, 1);
        return true;
    case TERM_AND:
    case TERM_MIN:
        mpq_set(value, mpq_cmp(left, right) < 0 ? left : right);
        return true;
    case TERM_OR:
    case TERM_MAX:
        mpq_set(value, mpq_cmp(left, right) > 0 ? left : right);
        return true;
    case TERM_NEGATE:
        mpq_neg(value, left);
        return true;
    case TERM_ADD:
        mpq_add(value, left, right);
        return true;
    case TERM_SUBTRACT:
        mpq_sub(value, left, right);
        return true;
    case TERM_MULTIPLY:
        mpq_mul(value, left, right);
        return true;
    case TERM_DIVIDE:
        if (mpq_sgn(right) != 0)
            mpq_div(value, left, right);
        return mpq_sgn(right) != 0;
    default:
        mpq_set_ui(value, holds(connective, mpq_cmp(left, right)), 1);
        return true;
    }
}

static void compare(mpq_t least, mpq_t most, enum connective connective, const struct range *a,
                    const struct range *b)
{
    const int lowest = mpq_cmp(a->least, b->most);
    const int highest = mpq_cmp(a->most, b->least);
    const bool can_be[] = {lowest < 0, lowest <= 0 && highest >= 0, 0 < highest};
    bool may_hold = false;
    bool may_fail = false;
    for (int order = -1; order <= 1; order++) {
        may_hold |= can_be[order + 1] && holds(connective, order);
        may_fail |= can_be[order + 1] && !holds(connective, order);
    }
    mpq_set_ui(least, !may_fail, 1);
    mpq_set_ui(most, may_hold, 1);
}

/* A product or a quotient has its extremes at the corners. A divisor that may be zero has the
 * reciprocal of that end, or of both, replaced by the steepest that it can have. */
static void multiply(mpq_t *scratch, const struct range *a, const struct range *b, bool divides)
{
    for (int corner = 0; corner < 4; corner += b->is_point ? 2 : 1) {
        const bool is_upper = corner % 2;
        mpq_set(scratch[2], is_upper ? b->most : b->least);
        if (divides && range_has_zero(b) && !b->is_point) {
            const int side = mpq_sgn(scratch[2]);
            if (side == 0)
                mpq_inv(scratch[2], is_upper ? b->least : b->most);
            else
                (side > 0 ? mpq_set : mpq_neg)(scratch[2], b->steepest);
        } else if (divides && mpq_sgn(scratch[2]) != 0) {
            mpq_inv(scratch[2], scratch[2]);
        }
        mpq_mul(scratch[3], corner < 2 ? a->least : a->most, scratch[2]);
        if (corner == 0 || mpq_cmp(scratch[3], scratch[0]) < 0)
            mpq_set(scratch[0], scratch[3]);
        if (corner == 0 || mpq_cmp(scratch[3], scratch[1]) > 0)
            mpq_set(scratch[1], scratch[3]);
    }
}

/* Leaves the ends of an operator's range in the first two scratch values. */
static void combine(mpq_t *scratch, enum connective connective, const struct range *a,
                    const struct range *b)
{
    switch (connective) {
    case TERM_NOT:
    case TERM_NEGATE:
        range_apply(scratch[0], connective, a->most, a->most);
        range_apply(scratch[1], connective, a->least, a->least);
        return;
    case TERM_AND:
    case TERM_OR:
    case TERM_MIN:
    case TERM_MAX:
    case TERM_ADD:
        range_apply(scratch[0], connective, a->least, b->least);
        range_apply(scratch[1], connective, a->most, b->most);
        return;
    case TERM_SUBTRACT:
        mpq_sub(scratch[0], a->least, b->most);
        mpq_sub(scratch[1], a->most, b->least);
        return;
    case TERM_MULTIPLY:
    case TERM_DIVIDE:
        multiply(scratch, a, b, connective == TERM_DIVIDE);
        return;
    default:
        compare(scratch[0], scratch[1], connective, a, b);
    }
}

/* Takes its ends from the scratch values. */
static void store(struct range *range, mpq_t *scratch)
{
    range->has_changed =
        !mpq_equal(range->least, scratch[0]) || !mpq_equal(range->most, scratch[1]);
    mpq_swap(range->least, scratch[0]);
    mpq_swap(range->most, scratch[1]);
    range->is_point = mpq_equal(range->least, range->most);
}

/* A unary operator has its one operand on both sides. */
static int right_of(const struct term *term)
{
    return term->right < 0 ? term->left : term->right;
}

static void note_division(struct ranges *self, const struct term *term)
{
    if (term->connective != TERM_DIVIDE || !range_has_zero(&self->of[term->right]))
        return;
    self->may_divide_by_zero = true;
    self->must_divide_by_zero |= self->of[term->right].is_point;
}

void ranges_decide(struct ranges *self, const struct set *surely, const struct set *possibly)
{
    self->may_divide_by_zero = self->must_divide_by_zero = false;
    for (int i = 0; i < self->formula->terms.count; i++) {
        const struct term *term = &self->formula->terms.items[i];
        struct range *range = &self->of[i];
        range->has_changed = false;
        if (term->connective == TERM_NAME) {
            const int least = set_has(surely, term->name);
            const int most = set_has(possibly, term->name);
            if (mpq_sgn(range->least) == least && mpq_sgn(range->most) == most)
                continue;
            mpq_set_ui(self->scratch[0], least, 1);
            mpq_set_ui(self->scratch[1], most, 1);
            store(range, self->scratch);
        } else if (term->left >= 0 &&
                   (self->of[term->left].has_changed || self->of[right_of(term)].has_changed)) {
            combine(self->scratch, term->connective, &self->of[term->left],
                    &self->of[right_of(term)]);
            store(range, self->scratch);
        }
        note_division(self, term);
    }
}

static void values_free(struct values *values)
{
    for (int i = 0; values && i < values->count; i++)
        mpq_clear(values->items[i]);
    free(values);
}

/* Fails if there is no room. */
static bool values_add(struct values *values, const mpq_t value)
{
    for (int i = 0; i < values->count; i++)
        if (mpq_equal(values->items[i], value))
            return true;
    if (values->count == MOST_VALUES)
        return false;
    mpq_init(values->items[values->count]);
    mpq_set(values->items[values->count++], value);
    return true;
}

/* The values of a term, as if its operands were independent; NULL if they are too many. */
static struct values *list_values(struct ranges *self, int index, struct values *const *known)
{
    const struct term *term = &self->formula->terms.items[index];
    struct values *values = memory_new(1, sizeof(*values));
    if (term->left < 0 || is_truth(term->connective)) {
        values_add(values, self->of[index].least);
        values_add(values, self->of[index].most);
        return values;
    }
    const struct values *left = known[term->left];
    const struct values *right = known[right_of(term)];
    bool fits = left && right;
    for (int i = 0; fits && i < left->count; i++)
        for (int j = 0; fits && j < right->count; j++)
            if (range_apply(self->scratch[0], term->connective, left->items[i], right->items[j]))
                fits = values_add(values, self->scratch[0]);
    if (fits)
        return values;
    values_free(values);
    return NULL;
}

/* Sets how steep a divisor is, and finds a common denominator of its reciprocals, or 0. */
static void study_divisor(struct range *divisor, const struct values *values, mpz_t common,
                          mpq_t reciprocal)
{
    mpz_set_ui(common, values != NULL);
    if (!values)
        mpq_set_z(divisor->steepest, divisor->denominator);
    for (int i = 0; values && i < values->count; i++) {
        if (mpq_sgn(values->items[i]) == 0)
            continue;
        mpq_inv(reciprocal, values->items[i]);
        mpq_abs(reciprocal, reciprocal);
        mpz_lcm(common, common, mpq_denref(reciprocal));
        if (mpq_cmp(reciprocal, divisor->steepest) > 0)
            mpq_set(divisor->steepest, reciprocal);
    }
}

/* By the rules for fractions. For a quotient, `common` begins as that of the reciprocals. */
static void bound_fraction(struct range *range, enum connective connective, const struct range *a,
                           const struct range *b)
{
    if (connective == TERM_DIVIDE) {
        mpz_mul(range->common, range->common, a->common);
        mpz_mul(range->numerator, a->numerator, b->denominator);
        mpz_mul(range->denominator, a->denominator, b->numerator);
    } else if (connective == TERM_MULTIPLY) {
        mpz_mul(range->common, a->common, b->common);
        mpz_mul(range->numerator, a->numerator, b->numerator);
        mpz_mul(range->denominator, a->denominator, b->denominator);
    } else if (connective == TERM_ADD || connective == TERM_SUBTRACT) {
        mpz_lcm(range->common, a->common, b->common);
        mpz_mul(range->numerator, a->numerator, b->denominator);
        mpz_addmul(range->numerator, b->numerator, a->denominator);
        mpz_mul(range->denominator, a->denominator, b->denominator);
    } else {
        mpz_lcm(range->common, a->common, b->common);
        mpz_set(range->numerator, (mpz_cmp(a->numerator, b->numerator) > 0 ? a : b)->numerator);
        mpz_set(range->denominator,
                (mpz_cmp(a->denominator, b->denominator) > 0 ? a : b)->denominator);
    }
}

/* A denominator is at most the common one, and a numerator at most that times the value. */
static void tighten(struct range *range, mpq_t *scratch)
{
    if (mpz_sgn(range->common) > 0 && mpz_cmp(range->common, range->denominator) < 0)
        mpz_set(range->denominator, range->common);
    if (mpz_sgn(range->denominator) == 0)
        mpz_set_ui(range->denominator, 1);
    mpq_neg(scratch[0], range->least);
    range_apply(scratch[0], TERM_MAX, scratch[0], range->most);
    mpz_ptr bound = mpq_numref(scratch[1]);
    mpz_mul(bound, mpq_numref(scratch[0]), range->denominator);
    mpz_fdiv_q(bound, bound, mpq_denref(scratch[0]));
    if (mpz_cmp(bound, range->numerator) < 0)
        mpz_set(range->numerator, bound);
}

/* Works out a term for the first time, with every name undecided. */
static void begin_term(struct ranges *self, int index, struct values *const *values)
{
    const struct term *term = &self->formula->terms.items[index];
    struct range *range = &self->of[index];
    mpq_t *scratch = self->scratch;
    assert(!term_is_temporal(term) && term->connective != TERM_GOAL);
    mpq_inits(range->least, range->most, range->steepest, NULL);
    mpz_inits(range->common, range->numerator, range->denominator, NULL);
    if (term->connective == TERM_DIVIDE)
        study_divisor(&self->of[term->right], values[term->right], range->common, scratch[0]);

    if (term->connective == TERM_NUMBER) {
        exact_read(scratch[0], self->formula->text + term->offset);
        mpq_set(scratch[1], scratch[0]);
    } else if (term->left < 0) {
        mpq_set_ui(scratch[0], term->connective == TERM_TRUTH && term->value > 0, 1);
        mpq_set_ui(scratch[1], term->connective == TERM_NAME || term->value > 0, 1);
    } else {
        combine(scratch, term->connective, &self->of[term->left], &self->of[right_of(term)]);
    }
    store(range, scratch);
    note_division(self, term);

    if (range->is_point || is_truth(term->connective)) {
        mpz_set(range->common, mpq_denref(range->most));
        mpz_set(range->denominator, range->common);
        mpz_abs(range->numerator, mpq_numref(range->most));
        return;
    }
    bound_fraction(range, term->connective, &self->of[term->left], &self->of[right_of(term)]);
    tighten(range, scratch);
}

struct ranges *ranges_new(const struct formula *formula)
{
    const int count = formula->terms.count;
    struct ranges *self = memory_new(1, sizeof(*self));
    *self = (struct ranges){.formula = formula, .of = memory_new(count, sizeof(struct range))};
    for (int i = 0; i < COUNT_OF(self->scratch); i++)
        mpq_init(self->scratch[i]);

    bool *is_under_divisor = memory_new(count, sizeof(bool));
    for (int i = count - 1; i >= 0; i--) {
        const struct term *term = &formula->terms.items[i];
        if (term->left >= 0)
            is_under_divisor[term->left] = is_under_divisor[i];
        if (term->right >= 0)
            is_under_divisor[term->right] = is_under_divisor[i] || term->connective == TERM_DIVIDE;
    }
    struct values **values = memory_new(count, sizeof(struct values *));
    for (int i = 0; i < count; i++) {
        begin_term(self, i, values);
        if (is_under_divisor[i])
            values[i] = list_values(self, i, values);
    }
    for (int i = 0; i < count; i++)
        values_free(values[i]);
    free(values);
    free(is_under_divisor);
    return self;
}

void ranges_free(struct ranges *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->formula->terms.count; i++) {
        struct range *range = &self->of[i];
        mpq_clears(range->least, range->most, range->steepest, NULL);
        mpz_clears(range->common, range->numerator, range->denominator, NULL);
    }
    for (int i = 0; i < COUNT_OF(self->scratch); i++)
        mpq_clear(self->scratch[i]);
    free(self->of);
    free(self);
}

bool ranges_may_hold(const struct ranges *self)
{
    return !self->must_divide_by_zero && mpq_sgn(self->of[formula_root(self->formula)].most) > 0;
}

bool ranges_must_hold(const struct ranges *self)
{
    return !self->may_divide_by_zero && mpq_sgn(self->of[formula_root(self->formula)].least) > 0;
}
