/* The terms of hiring: costs as whole numbers, and the agents that requirements fix. */
#include "entente/terms.h"

#include <math.h>

/* Sums stay below MOST_UNITS, which leaves room to add a few of them and still be below infinity.
 */
static const double MOST_UNITS = 1e17, FINEST_SCALE = 1e9, UNBOUNDED_SIZE = 1e8;
static const int64_t BOTTOMLESS = -COVER_INFINITY / 4;

static bool is_constant(struct range range)
{
    return range.least == range.most;
}

/* Hands a term's factor on to its operands, if it is a sum or a multiple. */
static bool distribute(const struct term *term, double factor, const struct range *ranges,
                       double *factors)
{
    const enum connective connective = term->connective;
    if (connective == TERM_ADD || connective == TERM_SUBTRACT) {
        factors[term->left] = factor;
        factors[term->right] = connective == TERM_ADD ? factor : -factor;
    } else if (connective == TERM_NEGATE) {
        factors[term->left] = -factor;
    } else if (connective == TERM_MULTIPLY && is_constant(ranges[term->left])) {
        factors[term->right] = factor * ranges[term->left].least;
    } else if (connective == TERM_MULTIPLY && is_constant(ranges[term->right])) {
        factors[term->left] = factor * ranges[term->right].least;
    } else if (connective == TERM_DIVIDE && is_constant(ranges[term->right]) &&
               ranges[term->right].least != 0) {
        factors[term->left] = factor / ranges[term->right].least;
    } else {
        return false;
    }
    return true;
}

/* A division that adds nothing, as in 0 * (1 / a), still rules out a divisor of zero. A piece that
 * is worth nothing keeps such a formula from passing for plain wages. */
static void keep_division(struct terms *terms, const struct range *ranges)
{
    for (int i = 0; terms->pieces.count == 0 && i < terms->cost->terms.count; i++) {
        const struct term *term = &terms->cost->terms.items[i];
        if (term->connective == TERM_DIVIDE && ranges[term->right].least <= 0 &&
            ranges[term->right].most >= 0)
            LIST_PUSH(terms->pieces, (struct piece){i, 0});
    }
}

/* Splits the formula into wages and pieces. Returns how large the pieces can be. */
static double split_formula(struct terms *terms, double *wages)
{
    const struct formula *cost = terms->cost;
    struct range *ranges = formula_widest_ranges(terms->cost, terms->agent_count);
    double *factors = memory_new(cost->terms.count, sizeof(double));
    double size = 0;
    factors[formula_root(cost)] = 1;
    for (int i = formula_root(cost); i >= 0; i--) {
        const struct term *term = &cost->terms.items[i];
        if (factors[i] == 0 || distribute(term, factors[i], ranges, factors))
            continue;
        if (term->connective == TERM_NAME && factors[i] > 0) {
            wages[term->name] += factors[i];
            continue;
        }
        const double extent = fmax(fabs(ranges[i].least), fabs(ranges[i].most));
        size += fabs(factors[i]) * (isfinite(extent) ? extent : UNBOUNDED_SIZE / cost->terms.count);
        LIST_PUSH(terms->pieces, (struct piece){i, factors[i]});
    }
    keep_division(terms, ranges);
    free(factors);
    free(ranges);
    return size;
}

/* The least power of ten, from `scale` up, that makes all the costs whole. */
static double whole_scale(double scale, const double *costs, int count)
{
    for (int i = 0; costs && i < count; i++)
        while (scale < FINEST_SCALE &&
               fabs(costs[i] * scale - round(costs[i] * scale)) > 1e-14 * costs[i] * scale)
            scale *= 10;
    return scale;
}

static bool choose_scale(struct terms *terms, const struct tariff *tariff, const double *wages,
                         double size)
{
    double dearest = 0;
    for (int agent = 0; agent < tariff->agent_count; agent++)
        size += wages[agent];
    for (int action = 0; tariff->prices && action < tariff->action_count; action++)
        dearest = fmax(dearest, tariff->prices[action]);
    terms->scale = whole_scale(whole_scale(1, wages, tariff->agent_count), tariff->prices,
                               tariff->action_count);
    /* Pieces may have any value, so they get as many decimals as leave room for a long play. */
    while (terms->pieces.count > 0 && terms->scale < FINEST_SCALE &&
           (size + 1e4 * dearest) * terms->scale * 10 <= MOST_UNITS)
        terms->scale *= 10;
    if (dearest > 0)
        terms->prices = memory_new(tariff->action_count, sizeof(int64_t));
    return (size + dearest) * terms->scale <= MOST_UNITS;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

static void convert(struct terms *terms, const struct tariff *tariff, const double *wages)
{
    for (int agent = 0; agent < terms->agent_count; agent++) {
        terms->wages[agent] = llround(wages[agent] * terms->scale);
        terms->grain = common_divisor(terms->grain, terms->wages[agent]);
    }
    terms->grain += terms->grain == 0;
    for (int agent = 0; agent < terms->agent_count; agent++)
        terms->wages[agent] /= terms->grain;
    for (int action = 0; terms->prices && action < tariff->action_count; action++)
        terms->prices[action] = llround(tariff->prices[action] * terms->scale);
}

int64_t terms_units(const struct terms *terms, double cost)
{
    const double units = cost * terms->scale;
    return units > MOST_UNITS ? COVER_INFINITY : units >= -MOST_UNITS ? llround(units) : BOTTOMLESS;
}

static int64_t pieces_bound(const struct terms *terms, const struct range *ranges)
{
    double least = 0;
    for (int i = 0; i < terms->pieces.count; i++) {
        const struct piece *piece = &terms->pieces.items[i];
        if (piece->factor != 0)
            least += piece->factor *
                     (piece->factor > 0 ? ranges[piece->term].least : ranges[piece->term].most);
    }
    return terms_units(terms, least);
}

/* Whether the requirement can hold if some open agents all join, or all stay out. */
static bool may_hold_with(const struct formula *requirement, const struct set *surely,
                          const struct set *possibly, const int *agents, int count, bool join)
{
    struct set *changed = set_copy(join ? surely : possibly);
    for (int i = 0; i < count; i++)
        if (!set_has(surely, agents[i]) && set_has(possibly, agents[i]))
            (join ? set_add : set_remove)(changed, agents[i]);
    const bool may_hold =
        formula_may_hold(requirement, join ? changed : surely, join ? possibly : changed);
    free(changed);
    return may_hold;
}

/* Fixes those of some agents who cannot join, or cannot stay out, and returns whether there are
 * any. If all can at once then each can, which spares most of the trials on a long formula. */
static bool fix_among(const struct formula *requirement, struct set *surely, struct set *possibly,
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

static bool propagate(const struct formula *requirement, struct set *surely, struct set *possibly)
{
    int_list agents = {0};
    for (int i = 0; i < requirement->terms.count; i++)
        if (requirement->terms.items[i].connective == TERM_NAME)
            LIST_PUSH(agents, requirement->terms.items[i].name);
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
            changed |= propagate(requirements->items[i], terms->demanded, possibly);
    }
    for (int i = 0; i < requirements->count; i++) {
        struct range *ranges = formula_ranges(requirements->items[i], terms->demanded, possibly);
        terms->ties_agents |= ranges[formula_root(requirements->items[i])].least <= 0;
        terms->allows_none |= !formula_may_hold(requirements->items[i], terms->demanded, possibly);
        free(ranges);
    }
    terms->barred = set_complement(possibly);
    free(possibly);
}

struct terms *terms_new(const struct tariff *tariff, struct error *error)
{
    const int count = tariff->agent_count;
    struct terms *terms = memory_new(1, sizeof(*terms));
    *terms = (struct terms){.references = 1,
                            .agent_count = count,
                            .wages = memory_new(count, sizeof(int64_t)),
                            .cost = tariff->cost,
                            .requirements = tariff->requirements};
    double *wages = memory_new(count, sizeof(double));
    for (int agent = 0; !terms->cost && agent < count; agent++)
        wages[agent] = tariff->wages ? tariff->wages[agent] : 1;
    const bool fits =
        choose_scale(terms, tariff, wages, terms->cost ? split_formula(terms, wages) : 0);
    if (fits)
        convert(terms, tariff, wages);
    terms->stated_wages = wages;
    if (!fits) {
        error_set(error,
                  "the costs together need more than 17 digits; round them, or use a larger unit");
        terms_release(terms);
        return NULL;
    }
    struct range *ranges =
        terms->cost ? formula_widest_ranges(terms->cost, terms->agent_count) : NULL;
    terms->floor = ranges ? pieces_bound(terms, ranges) : 0;
    free(ranges);
    fix_agents(terms);
    return terms;
}

struct terms *terms_keep(struct terms *terms)
{
    terms->references++;
    return terms;
}

void terms_release(struct terms *terms)
{
    if (!terms || --terms->references > 0)
        return;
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
    for (int i = 0; i < terms->requirements.count; i++)
        if (!formula_may_hold(terms->requirements.items[i], surely, possibly))
            return COVER_INFINITY;
    if (terms->pieces.count == 0)
        return 0;
    struct range *ranges = formula_ranges(terms->cost, surely, possibly);
    int64_t bound = pieces_bound(terms, ranges);
    for (int i = 0; i < terms->cost->terms.count; i++) {
        const struct term *term = &terms->cost->terms.items[i];
        if (term->connective == TERM_DIVIDE && is_constant(ranges[term->right]) &&
            ranges[term->right].least == 0)
            bound = COVER_INFINITY;
    }
    free(ranges);
    return bound;
}

json_t *terms_value(const struct terms *terms, int64_t units)
{
    if (units <= BOTTOMLESS / 2)
        return NULL;
    return units >= COVER_INFINITY ? json_null() : result_number((double)units / terms->scale);
}
