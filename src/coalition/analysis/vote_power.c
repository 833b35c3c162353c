/* Exact power indices of a weighted vote, by generating functions: Cantor's method, as Mann and
 * Shapley gave it (1962).
 *
 * One table counts the coalitions by size and weight, below the highest quota. A member is taken
 * out of it again by an alternating sum, which needs exact integers. Its swings among so many
 * others are those that miss the quota for their size, and with it meet the next. */
#include <math.h>

#include "../oracles/vote/vote.h"
#include "analysis.h"

#define MOST_LIMBS 1.25e8

/* The counts for one size, from the least weight that it can have. Each takes `width` limbs. */
struct row {
    int64_t least, length;
    mp_limb_t *counts;
};

struct vote_power {
    struct run run;
    struct vote *vote;
    struct circuit *circuit;
    struct terms *terms;
    int64_t *sums; /* of the lightest members */
    size_t width;
    struct row *rows; /* NULL until there is room */
    int counted;      /* members that are in the table */
    int accumulated;  /* rows that hold the counts up to each weight */
    int measured;     /* members whose power is known */
    struct power *powers;
    json_t *findings;
};

static int64_t *new_sums(const struct vote *vote)
{
    int64_t *sums = memory_new(vote->count + 1, sizeof(int64_t));
    for (int i = 0; i < vote->count; i++)
        sums[i + 1] = sums[i] + vote->weights[i];
    return sums;
}

/* How many weights below the highest quota so many of the first `members` can have. */
static int64_t row_length(const struct vote *vote, const int64_t *sums, int members, int size)
{
    const int64_t end = sums[members] - sums[members - size] + 1;
    const int64_t length = (end < vote->highest_quota ? end : vote->highest_quota) - sums[size];
    return length > 0 ? length : 0;
}

static size_t limbs_per_count(const struct vote *vote)
{
    return vote->count / GMP_NUMB_BITS + 1;
}

static double count_cells(const struct vote *vote)
{
    int64_t *sums = new_sums(vote);
    double cells = 0;
    for (int size = 0; size <= vote->count; size++)
        cells += (double)row_length(vote, sums, vote->count, size);
    free(sums);
    return cells;
}

/* Whatever the weights, no level of the vote's diagram is wider than 2^(n/2). */
bool vote_power_suits(const struct vote *vote)
{
    enum { CELLS_PER_NODE = 64 };
    const double cells = count_cells(vote);
    return cells * (double)limbs_per_count(vote) <= MOST_LIMBS &&
           cells <= CELLS_PER_NODE * (vote->count + 1) * exp2(vote->count / 2.0);
}

static void make_table(struct vote_power *self)
{
    const struct vote *vote = self->vote;
    if (!watchdog_allows((size_t)count_cells(vote) * self->width * sizeof(mp_limb_t)))
        return;
    self->rows = memory_new(vote->count + 1, sizeof(struct row));
    for (int size = 0; size <= vote->count; size++) {
        const int64_t length = row_length(vote, self->sums, vote->count, size);
        self->rows[size] = (struct row){self->sums[size], length,
                                        memory_new(length + 1, self->width * sizeof(mp_limb_t))};
    }
    self->rows[0].counts[0] = 1;
}

static void tell(struct vote_power *self, const char *kind, int member, json_t *text)
{
    const char *name = names_at(&self->circuit->agents, self->vote->agents[member]);
    run_tell(&self->run, kind, json_pack("{ssso}", "agent", name, "text", text));
}

/* No count overflows its limbs, so a whole row is added as one long number. The light members come
 * first, which keeps the rows short for longest. */
static void count_member(struct vote_power *self)
{
    const int member = self->counted++;
    for (int size = member; size >= 0; size--) {
        const struct row *from = &self->rows[size];
        const struct row *to = &self->rows[size + 1];
        const int64_t shift = from->least + self->vote->weights[member] - to->least;
        int64_t length = row_length(self->vote, self->sums, member, size);
        length = length < to->length - shift ? length : to->length - shift;
        if (length <= 0)
            continue;
        mp_limb_t *target = to->counts + shift * self->width;
        mpn_add_n(target, target, from->counts, length * self->width);
    }
    tell(self, "member", member,
         json_sprintf("counted the coalitions of the %d lightest by size and weight, now with %s",
                      member + 1, names_at(&self->circuit->agents, self->vote->agents[member])));
}

static void accumulate_row(struct vote_power *self)
{
    const struct row *row = &self->rows[self->accumulated++];
    for (int64_t i = 1; i < row->length; i++) {
        mp_limb_t *count = row->counts + i * self->width;
        mpn_add_n(count, count, count - self->width, self->width);
    }
}

/* How many coalitions of this size, without the member, weigh less than the bound. */
static void count_lighter(mpz_t count, const struct vote_power *self, int member, int size,
                          int64_t bound)
{
    if (bound == VOTE_NEVER) {
        mpz_bin_uiui(count, self->vote->count - 1, size);
        return;
    }
    mpz_set_ui(count, 0);
    for (int left = size; left >= 0 && bound > 0; left--, bound -= self->vote->weights[member]) {
        const struct row *row = &self->rows[left];
        const int64_t length = bound - row->least < row->length ? bound - row->least : row->length;
        if (length <= 0)
            continue;
        mpz_t view;
        const mpz_srcptr term =
            mpz_roinit_n(view, row->counts + (length - 1) * self->width, self->width);
        ((size - left) % 2 == 0 ? mpz_add : mpz_sub)(count, count, term);
    }
}

/* A swing among k others is met in k!(n - 1 - k)! of the n! orders of arrival. */
static void measure(struct vote_power *self, int member, struct power *power)
{
    const struct vote *vote = self->vote;
    mpz_t swings;
    mpz_t hopeless;
    mpz_t orders;
    mpz_t pivotal;
    mpz_inits(swings, hopeless, orders, pivotal, NULL);
    mpz_fac_ui(orders, vote->count - 1);
    for (int size = 0; size < vote->count; size++) {
        if (size > 0) {
            mpz_mul_ui(orders, orders, size);
            mpz_divexact_ui(orders, orders, vote->count - size);
        }
        if (vote->quotas[size + 1] == VOTE_NEVER)
            continue;
        count_lighter(swings, self, member, size, vote->quotas[size]);
        count_lighter(hopeless, self, member, size, vote->quotas[size + 1] - vote->weights[member]);
        mpz_sub(swings, swings, hopeless);
        mpz_add(power->swings, power->swings, swings);
        mpz_addmul(pivotal, swings, orders);
    }
    mpz_fac_ui(orders, vote->count);
    power->shapley = power_ratio(pivotal, orders);
    mpz_clears(swings, hopeless, orders, pivotal, NULL);
}

static void measure_member(struct vote_power *self)
{
    const int member = self->measured++;
    struct power *power = &self->powers[member];
    power->agent = self->vote->agents[member];
    mpz_init(power->swings);
    if (member > 0 && self->vote->weights[member] == self->vote->weights[member - 1]) {
        mpz_set(power->swings, power[-1].swings);
        power->shapley = power[-1].shapley;
    } else {
        measure(self, member, power);
    }
    json_t *swings = result_count(power->swings);
    tell(self, "swings", member,
         json_sprintf("losers that %s turns into winners: %s",
                      names_at(&self->circuit->agents, power->agent), json_string_value(swings)));
    json_decref(swings);
}

static void free_table(struct vote_power *self)
{
    for (int size = 0; self->rows && size <= self->vote->count; size++)
        free(self->rows[size].counts);
    free(self->rows);
    self->rows = NULL;
}

static bool step(struct run *run)
{
    struct vote_power *self = (struct vote_power *)run;
    const int count = self->vote->count;
    if (!self->rows) {
        make_table(self);
    } else if (self->counted < count) {
        count_member(self);
    } else if (self->accumulated < count) {
        accumulate_row(self);
    } else if (self->measured < count) {
        measure_member(self);
    } else {
        power_report(self->findings, self->powers, count, &self->circuit->agents);
        self->powers = NULL;
        free_table(self);
        return true;
    }
    return false;
}

static void report(const struct run *run, json_t *result)
{
    const struct vote_power *self = (const struct vote_power *)run;
    result_put(result, "banzhaf", json_null());
    result_put(result, "shapley", json_null());
    json_object_update(result, self->findings);
    terms_report_fixed(self->terms, &self->circuit->agents, result);
    result_put_number(result, "checks", 0);
}

static void free_run(struct run *run)
{
    struct vote_power *self = (struct vote_power *)run;
    for (int i = 0; self->powers && i < self->measured; i++)
        mpz_clear(self->powers[i].swings);
    free(self->powers);
    free_table(self);
    free(self->sums);
    json_decref(self->findings);
    vote_free(self->vote);
    circuit_release(self->circuit);
    terms_release(self->terms);
    free(self);
}

struct run *vote_power_start(struct vote *vote, struct circuit *circuit, struct terms *terms)
{
    static const char *const kinds[] = {"member", "swings", NULL};
    static const struct run_type type = {
        .event_kinds = kinds, .step = step, .report = report, .free = free_run};
    struct vote_power *self = memory_new(1, sizeof(*self));
    *self = (struct vote_power){.run.type = &type,
                                .vote = vote,
                                .circuit = circuit,
                                .terms = terms,
                                .sums = new_sums(vote),
                                .width = limbs_per_count(vote),
                                .powers = memory_new(vote->count, sizeof(struct power)),
                                .findings = json_object()};
    return &self->run;
}
