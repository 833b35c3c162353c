/* Costs as whole numbers of a unit that keeps their order and their ties.
 *
 * Usually the unit is a common denominator, and nothing is rounded. A quotient such as
 * 1 / (a + b + ...) may have none that is small. But two fractions with denominators of at most d
 * differ by 1/d^2 or not at all, so d^2 units to the common denominator of the rest tell them apart
 * even when the sum of the pieces is rounded down. */
#include "scale.h"

#include <assert.h>
#include <math.h>

#include "entente/base/exact.h"

/* Sums stay below MOST_UNITS, which leaves room to add a few of them and still be below infinity.
 */
static const double MOST_UNITS = 1e17, LONG_PLAY = 1e4;

struct scaler {
    struct terms *terms;
    const struct tariff *tariff;
    mpq_t *wages;   /* those of a cost formula, or NULL */
    int places;     /* the most decimals of a stated cost */
    double finest;  /* one that has so many */
    double sum;     /* of the wages, and the sizes of the pieces */
    double dearest; /* action */
};

static mpq_t *new_fractions(int count)
{
    mpq_t *fractions = memory_new(count, sizeof(mpq_t));
    for (int i = 0; i < count; i++)
        mpq_init(fractions[i]);
    return fractions;
}

static void free_fractions(mpq_t *fractions, int count)
{
    for (int i = 0; fractions && i < count; i++)
        mpq_clear(fractions[i]);
    free(fractions);
}

/* GMP may trap on a value beyond the doubles. */
static double estimate(const mpq_t value)
{
    const long bits =
        (long)mpz_sizeinbase(mpq_numref(value), 2) - (long)mpz_sizeinbase(mpq_denref(value), 2);
    return bits > 900 ? 0x1p900 : fabs(mpq_get_d(value));
}

/* Hands a term's factor on to its operands, if it is a sum or a multiple. */
static bool distribute(const struct term *term, const mpq_t factor, const struct range *ranges,
                       mpq_t *factors)
{
    const enum connective connective = term->connective;
    if (connective == TERM_ADD || connective == TERM_SUBTRACT) {
        mpq_set(factors[term->left], factor);
        (connective == TERM_ADD ? mpq_set : mpq_neg)(factors[term->right], factor);
    } else if (connective == TERM_NEGATE) {
        mpq_neg(factors[term->left], factor);
    } else if (connective == TERM_MULTIPLY && ranges[term->left].is_point) {
        mpq_mul(factors[term->right], factor, ranges[term->left].least);
    } else if (connective == TERM_MULTIPLY && ranges[term->right].is_point) {
        mpq_mul(factors[term->left], factor, ranges[term->right].least);
    } else if (connective == TERM_DIVIDE && ranges[term->right].is_point) {
        return range_apply(factors[term->left], TERM_DIVIDE, factor, ranges[term->right].least);
    } else {
        return false;
    }
    return true;
}

static void add_piece(struct scaler *self, int term, const mpq_t factor)
{
    struct terms *terms = self->terms;
    const struct range *range = &terms->cost_ranges->of[term];
    LIST_PUSH(terms->pieces, (struct piece){.term = term});
    mpq_init(terms->pieces.items[terms->pieces.count - 1].factor);
    mpq_set(terms->pieces.items[terms->pieces.count - 1].factor, factor);
    self->sum += estimate(factor) * fmax(estimate(range->least), estimate(range->most));
}

/* Splits the formula into wages and pieces. A division that adds nothing, as in 0 * (1 / a), still
 * rules out a divisor of zero, and so is a piece that is worth nothing. */
static void split_formula(struct scaler *self)
{
    const struct formula *cost = self->terms->cost;
    const struct range *ranges = self->terms->cost_ranges->of;
    mpq_t *factors = new_fractions(cost->terms.count);
    bool *is_in_piece = memory_new(cost->terms.count, sizeof(bool));
    self->wages = new_fractions(self->terms->agent_count);
    mpq_set_ui(factors[formula_root(cost)], 1, 1);
    for (int i = formula_root(cost); i >= 0; i--) {
        const struct term *term = &cost->terms.items[i];
        const bool is_risky =
            term->connective == TERM_DIVIDE && range_has_zero(&ranges[term->right]);
        if (term->connective == TERM_NAME && mpq_sgn(factors[i]) > 0) {
            mpq_add(self->wages[term->name], self->wages[term->name], factors[i]);
            self->sum += estimate(factors[i]);
        } else if (mpq_sgn(factors[i]) != 0 ? !distribute(term, factors[i], ranges, factors)
                                            : is_risky && !is_in_piece[i]) {
            add_piece(self, i, factors[i]);
            is_in_piece[i] = true;
        }
        if (term->left >= 0)
            is_in_piece[term->left] = is_in_piece[i];
        if (term->right >= 0)
            is_in_piece[term->right] = is_in_piece[i];
    }
    free(is_in_piece);
    free_fractions(factors, cost->terms.count);
}

static void note_cost(struct scaler *self, double cost)
{
    int64_t digits = 0;
    const int places = exact_places(cost, &digits);
    if (places < 0 && !self->terms->rounding)
        self->terms->rounding =
            text_format("the cost %.*g has more than %d digits or %d decimals; round it",
                        cost < 1e-7 ? EXACT_DIGITS : 17, cost, EXACT_DIGITS, EXACT_MOST_PLACES);
    if (places > self->places) {
        self->places = places;
        self->finest = cost;
    }
}

static bool fits(const struct scaler *self, const mpq_t scale, double play)
{
    const double units = estimate(scale);
    return units < 1e100 && (self->sum + play * self->dearest) * units <= MOST_UNITS;
}

/* The least scale at which the wages and the prices are whole, and so are the pieces that have a
 * common denominator, if those are to be `whole`. */
static void propose_scale(const struct scaler *self, bool whole)
{
    struct terms *terms = self->terms;
    mpz_ptr scale = mpq_numref(terms->exact_scale);
    mpz_t rest, denominator;
    mpz_init_set_ui(rest, 1);
    mpz_init(denominator);
    mpz_ui_pow_ui(scale, 10, self->places);
    for (int agent = 0; self->wages && agent < terms->agent_count; agent++)
        mpz_lcm(scale, scale, mpq_denref(self->wages[agent]));
    terms->rounds_pieces = false;
    for (int i = 0; i < terms->pieces.count; i++) {
        const struct piece *piece = &terms->pieces.items[i];
        const struct range *range = &terms->cost_ranges->of[piece->term];
        if (mpq_sgn(piece->factor) == 0)
            continue;
        const bool is_whole = mpz_sgn(range->common) > 0 &&
                              (whole || mpz_cmp(range->common, range->denominator) == 0);
        mpz_mul(denominator, mpq_denref(piece->factor),
                is_whole ? range->common : range->denominator);
        if (is_whole)
            mpz_lcm(scale, scale, denominator);
        else
            mpz_mul(rest, rest, denominator);
        terms->rounds_pieces |= !is_whole;
    }
    mpz_mul(scale, scale, rest);
    mpz_mul(scale, scale, rest);
    mpz_clears(rest, denominator, NULL);
}

static char *explain_misfit(const struct scaler *self)
{
    static const char advice[] = "round them, or use a larger unit";
    if (self->terms->cost)
        return text_format("the values of %s need more than 17 digits to be compared exactly; "
                           "round its numbers, or divide by less",
                           self->terms->cost->text);
    if (self->places == 0)
        return text_format("the costs together need more than 17 digits; %s", advice);
    return text_format("the costs together need more than 17 digits, since they reach %.15g and "
                       "one is %.15g; %s",
                       self->sum + self->dearest, self->finest, advice);
}

static void choose_scale(struct scaler *self)
{
    struct terms *terms = self->terms;
    mpq_ptr scale = terms->exact_scale;
    propose_scale(self, true);
    if (!fits(self, scale, 1))
        propose_scale(self, false);
    if (!terms->rounding && !fits(self, scale, 1))
        terms->rounding = explain_misfit(self);

    mpq_t ten;
    mpq_init(ten);
    mpq_set_ui(ten, 10, 1);
    if (terms->rounding) {
        mpq_set_ui(scale, 1000000000, 1);
        while (!fits(self, scale, 1) && isfinite(self->sum))
            mpq_div(scale, scale, ten);
    } else if (terms->rounds_pieces) {
        /* Finer units show such a cost with more digits. */
        while (fits(self, scale, LONG_PLAY))
            mpq_mul(scale, scale, ten);
        if (!fits(self, scale, 1))
            mpq_div(scale, scale, ten);
    }
    mpq_clear(ten);
    terms->scale = estimate(scale);
}

/* `factors` has the units in one of each decimal place. */
static int64_t units_of(const struct terms *terms, const int64_t *factors, double cost)
{
    int64_t digits = 0;
    if (terms->rounding)
        return llround(fmin(cost * terms->scale, MOST_UNITS));
    const int places = exact_places(cost, &digits);
    assert(places >= 0);
    return digits == 0 ? 0 : digits * factors[places];
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

static void convert(const struct scaler *self)
{
    struct terms *terms = self->terms;
    int64_t factors[EXACT_MOST_PLACES + 1] = {0};
    mpq_t place;
    mpq_init(place);
    mpq_set_ui(place, 1, 1);
    for (int places = 0; places <= self->places; places++) {
        factors[places] = terms_units(terms, place);
        mpz_mul_ui(mpq_denref(place), mpq_denref(place), 10);
    }
    mpq_clear(place);

    for (int agent = 0; agent < terms->agent_count; agent++) {
        terms->wages[agent] = self->wages ? terms_units(terms, self->wages[agent])
                                          : units_of(terms, factors, terms->stated_wages[agent]);
        terms->grain = common_divisor(terms->grain, terms->wages[agent]);
    }
    terms->grain += terms->grain == 0;
    for (int agent = 0; agent < terms->agent_count; agent++)
        terms->wages[agent] /= terms->grain;
    if (!self->tariff->prices || self->dearest == 0)
        return;
    terms->prices = memory_new(self->tariff->action_count, sizeof(int64_t));
    for (int action = 0; action < self->tariff->action_count; action++)
        terms->prices[action] = units_of(terms, factors, self->tariff->prices[action]);
}

void scale_terms(struct terms *terms, const struct tariff *tariff)
{
    struct scaler self = {.terms = terms, .tariff = tariff};
    terms->wages = memory_new(terms->agent_count, sizeof(int64_t));
    terms->stated_wages = memory_new(terms->agent_count, sizeof(double));
    if (terms->cost)
        split_formula(&self);
    for (int agent = 0; !terms->cost && agent < terms->agent_count; agent++) {
        terms->stated_wages[agent] = tariff->wages ? tariff->wages[agent] : 1;
        self.sum += terms->stated_wages[agent];
        note_cost(&self, terms->stated_wages[agent]);
    }
    for (int action = 0; tariff->prices && action < tariff->action_count; action++) {
        self.dearest = fmax(self.dearest, tariff->prices[action]);
        note_cost(&self, tariff->prices[action]);
    }
    choose_scale(&self);
    convert(&self);
    free_fractions(self.wages, terms->agent_count);
}
