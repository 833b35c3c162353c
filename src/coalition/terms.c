/* The terms of hiring: what a coalition costs beyond its wages, and the agents that requirements
 * fix. */
#include "entente/coalition/terms.h"

#include <assert.h>

#include "entente/base/exact.h"
#include "entente/base/watchdog.h"
#include "scale.h"

int64_t terms_units(const struct terms *terms, const mpq_t cost)
{
    mpq_t units;
    mpq_init(units);
    mpq_mul(units, cost, terms->exact_scale);
    mpz_ptr whole = mpq_numref(units);
    mpz_fdiv_q(whole, whole, mpq_denref(units));
    int64_t found = mpz_sgn(whole) > 0 ? HITTING_INFINITY : -HITTING_INFINITY / 4;
    if (mpz_cmpabs_ui(whole, HITTING_INFINITY / 4) < 0)
        found = mpz_get_si(whole);
    mpq_clear(units);
    return found;
}

int64_t terms_gap(const struct terms *terms, double gap)
{
    mpq_t exact;
    mpq_init(exact);
    exact_of_double(exact, gap);
    const int64_t units = terms_units(terms, exact);
    mpq_clear(exact);
    if (units >= HITTING_INFINITY)
        return HITTING_INFINITY / 4;
    return units - (units > 0 && terms->rounds_pieces);
}

bool terms_allow_search(const struct terms *terms)
{
    if (terms->rounding)
        watchdog_refuse("these costs have too many digits to be compared exactly; round them");
    return !terms->rounding;
}

/* By the ranges as they stand. */
static int64_t pieces_bound(const struct terms *terms)
{
    mpq_ptr sum = terms->cost_ranges->scratch[0];
    mpq_ptr part = terms->cost_ranges->scratch[1];
    mpq_set_ui(sum, 0, 1);
    for (int i = 0; i < terms->pieces.count; i++) {
        const struct piece *piece = &terms->pieces.items[i];
        const struct range *range = &terms->cost_ranges->of[piece->term];
        mpq_srcptr end = mpq_sgn(piece->factor) > 0 ? range->least : range->most;
        if (mpq_sgn(end) == 0)
            continue;
        mpq_mul(part, piece->factor, end);
        mpq_add(sum, sum, part);
    }
    return terms_units(terms, sum);
}

static bool may_hold(struct ranges *requirement, const struct set *surely,
                     const struct set *possibly)
{
    ranges_decide(requirement, surely, possibly);
    return ranges_may_hold(requirement);
}

/* Whether the requirement can hold if some open agents all join, or all stay out. */
static bool may_hold_with(struct ranges *requirement, const struct set *surely,
                          const struct set *possibly, const int *agents, int count, bool join)
{
    struct set *changed = set_copy(join ? surely : possibly);
    for (int i = 0; i < count; i++)
        if (!set_has(surely, agents[i]) && set_has(possibly, agents[i]))
            (join ? set_add : set_remove)(changed, agents[i]);
    const bool may = may_hold(requirement, join ? changed : surely, join ? possibly : changed);
    free(changed);
    return may;
}

/* Fixes those of some agents who cannot join, or cannot stay out, and returns whether there are
 * any. If all can at once then each can, which spares most of the trials on a long formula. */
static bool fix_among(struct ranges *requirement, struct set *surely, struct set *possibly,
                      const int *agents, int count, bool join)
{
    if (count == 0 || may_hold_with(requirement, surely, possibly, agents, count, join))
        return false;
    if (count > 1) {
        const int half = count / 2;
        const bool fixed = fix_among(requirement, surely, possibly, agents, half, join);
        return fix_among(requirement, surely, possibly, agents + half, count - half, join) || fixed;
    }
    if (set_has(surely, *agents) || !set_has(possibly, *agents))
        return false;
    if (join)
        set_remove(possibly, *agents);
    else
        set_add(surely, *agents);
    return true;
}

static bool propagate(struct ranges *requirement, struct set *surely, struct set *possibly)
{
    const struct formula *formula = requirement->formula;
    int_list agents = {0};
    for (int i = 0; i < formula->terms.count; i++)
        if (formula->terms.items[i].connective == TERM_NAME)
            LIST_PUSH(agents, formula->terms.items[i].name);
    bool fixed = fix_among(requirement, surely, possibly, agents.items, agents.count, true);
    fixed |= fix_among(requirement, surely, possibly, agents.items, agents.count, false);
    free(agents.items);
    return fixed;
}

/* Unit propagation on the requirements, by their ranges. */
static void fix_agents(struct terms *terms)
{
    const formula_list *requirements = &terms->requirements;
    struct set *possibly = set_new_full(terms->agent_count);
    terms->demanded = set_new(terms->agent_count);
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < requirements->count; i++)
            changed |= propagate(terms->requirement_ranges[i], terms->demanded, possibly);
    }
    for (int i = 0; i < requirements->count; i++) {
        terms->allows_none |= !may_hold(terms->requirement_ranges[i], terms->demanded, possibly);
        terms->ties_agents |= !ranges_must_hold(terms->requirement_ranges[i]);
    }
    terms->barred = set_complement(possibly);
    free(possibly);
}

struct terms *terms_new(const struct tariff *tariff)
{
    struct terms *terms = memory_new(1, sizeof(*terms));
    *terms = (struct terms){.references = 1,
                            .agent_count = tariff->agent_count,
                            .cost = tariff->cost,
                            .cost_ranges = tariff->cost ? ranges_new(tariff->cost) : NULL,
                            .requirements = tariff->requirements};
    mpq_init(terms->exact_scale);
    scale_terms(terms, tariff);
    terms->floor = terms->cost ? pieces_bound(terms) : 0;
    terms->requirement_ranges = memory_new(terms->requirements.count, sizeof(struct ranges *));
    for (int i = 0; i < terms->requirements.count; i++)
        terms->requirement_ranges[i] = ranges_new(terms->requirements.items[i]);
    fix_agents(terms);
    return terms;
}

struct terms *terms_keep(struct terms *terms)
{
    terms->references++;
    return terms;
}

struct terms *terms_barring(struct terms *terms, const struct set *agents)
{
    struct terms *base = terms->base ? terms->base : terms;
    assert(!set_meets(agents, base->demanded));
    struct terms *self = memory_copy(base, 1, sizeof(*base));
    self->references = 1;
    self->barred = set_copy(base->barred);
    self->base = terms_keep(base);
    set_unite(self->barred, agents);
    return self;
}

void terms_release(struct terms *terms)
{
    if (!terms || --terms->references > 0)
        return;
    if (terms->base) {
        terms_release(terms->base);
        free(terms->barred);
        free(terms);
        return;
    }
    for (int i = 0; i < terms->requirements.count; i++)
        ranges_free(terms->requirement_ranges[i]);
    for (int i = 0; i < terms->pieces.count; i++)
        mpq_clear(terms->pieces.items[i].factor);
    mpq_clear(terms->exact_scale);
    ranges_free(terms->cost_ranges);
    free(terms->requirement_ranges);
    free(terms->rounding);
    formula_free(terms->cost);
    formula_list_clear(&terms->requirements);
    free(terms->pieces.items);
    free(terms->wages);
    free(terms->prices);
    free(terms->stated_wages);
    free(terms->demanded);
    free(terms->barred);
    free(terms);
}

bool terms_are_plain(const struct terms *terms)
{
    return !terms->prices && terms->pieces.count == 0 && !terms->ties_agents;
}

struct set *terms_open_agents(const struct terms *terms)
{
    struct set *open = set_complement(terms->demanded);
    set_subtract(open, terms->barred);
    return open;
}

void terms_report_fixed(const struct terms *terms, const struct names *agents, json_t *result)
{
    if (!set_is_empty(terms->demanded))
        result_put(result, "demanded", result_members(agents, terms->demanded));
    if (!set_is_empty(terms->barred))
        result_put(result, "barred", result_members(agents, terms->barred));
    if (terms->ties_agents && !terms->allows_none)
        result_put_flag(result, "other_requirements", true);
}

int64_t terms_wages(const struct terms *terms, const struct set *coalition)
{
    int64_t wages = 0;
    SET_EACH(agent, coalition)
        wages += terms->wages[agent];
    return wages;
}

/* A coalition whose cost divides by zero is not allowed. */
int64_t terms_extra(const struct terms *terms, const struct set *surely, const struct set *possibly)
{
    if (terms->base && set_meets(surely, terms->barred))
        return HITTING_INFINITY;
    for (int i = 0; i < terms->requirements.count; i++)
        if (!may_hold(terms->requirement_ranges[i], surely, possibly))
            return HITTING_INFINITY;
    if (terms->pieces.count == 0)
        return 0;
    ranges_decide(terms->cost_ranges, surely, possibly);
    return terms->cost_ranges->must_divide_by_zero ? HITTING_INFINITY : pieces_bound(terms);
}

json_t *terms_value(const struct terms *terms, int64_t units)
{
    return units >= HITTING_INFINITY ? json_null() : result_number((double)units / terms->scale);
}
