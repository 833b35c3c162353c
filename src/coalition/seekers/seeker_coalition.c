/* The coalition-based seeker (section 5.2, Algorithm 3), which searches from above. After the grand
 * coalition, it checks coalitions that are as large as can be while cheaper than the best, until
 * all are known to lose. Those are its set mc, which is never listed: as section 11.8 hopes, a
 * member is read off a diagram of the coalitions that are still in question. */
#include "cost_diagram.h"
#include "seeker.h"

struct descent {
    struct seek *seek;
    struct set *candidate;
    bool has_candidate; /* it is kept while earlier losers are tried with it */
    int_list order;
    dd allowed, open; /* those that break no clause, and of those the ones still in question */
    int clauses_folded;
    cost_diagram classes;
    bool classes_tried, has_classes; /* it has none if the diagram would be too large */
    struct set *rival;               /* of the candidate, from another class */
    int64_t least_total;             /* of those in question, without the play; only with classes */
};

static void *new_descent(struct seek *seek)
{
    struct descent *descent = memory_new(1, sizeof(*descent));
    *descent = (struct descent){.seek = seek,
                                .candidate = set_new(seek->agent_count),
                                .rival = set_new(seek->agent_count),
                                .allowed = DD_TRUE};
    return descent;
}

static void find_open(void *context)
{
    struct descent *descent = context;
    const struct seek *seek = descent->seek;
    const struct knowledge *knowledge = seek->knowledge;
    for (; descent->clauses_folded < seek->clauses.count; descent->clauses_folded++) {
        const struct clause *clause = &seek->clauses.items[descent->clauses_folded];
        dd_store(
            &descent->allowed,
            dd_minus(descent->allowed, dd_and(knowledge_cube(knowledge, clause->members, true),
                                              knowledge_cube(knowledge, clause->core, false))));
    }
    dd_store(&descent->open, knowledge->complete ? dd_and(descent->allowed, knowledge->winning)
                                                 : dd_minus(descent->allowed, knowledge->losing));
}

/* The cost class that can do best has the candidate. They are sorted by their extra cost, and no
 * wages are below the bound on them, so the scan can stop early. */
static void search_classes(void *context)
{
    struct descent *descent = context;
    const struct seek *seek = descent->seek;
    const int64_t grain = seek->terms->grain;
    descent->least_total = HITTING_INFINITY;
    for (int i = 0; i < descent->classes.count; i++) {
        const struct cost_class *each = &descent->classes.items[i];
        if (each->extra + seek->wage_bound * grain >= descent->least_total)
            break;
        const int64_t wages = knowledge_cheapest(
            seek->knowledge, dd_and(descent->open, each->where), seek->wages, descent->rival);
        if (wages >= 0 && each->extra + wages * grain < descent->least_total) {
            descent->least_total = each->extra + wages * grain;
            set_assign(descent->candidate, descent->rival);
        }
    }
}

/* Makes the candidate maximal among those cheaper than the best, so that a loss rules out most. */
static void fill_below_ceiling(struct seek *seek, struct descent *descent, int64_t wages)
{
    seek_order(seek, descent->candidate, true, &descent->order);
    for (int i = 0; i < descent->order.count; i++) {
        const int agent = descent->order.items[i];
        set_add(descent->candidate, agent);
        if (!set_has(seek->idle, agent) && wages + seek->wages[agent] < seek_ceiling(seek) &&
            dd_holds(descent->open, descent->candidate) &&
            seek_least_total(seek, descent->candidate) < seek_cutoff(seek))
            wages += seek->wages[agent];
        else
            set_remove(descent->candidate, agent);
    }
}

static bool is_unknown(const struct knowledge *knowledge, const struct set *coalition)
{
    return !knowledge_wins(knowledge, coalition) && !knowledge_loses(knowledge, coalition);
}

/* Section 11.9: if the candidate loses together with an earlier loser, one check does for both. */
static bool try_with_a_loser(struct seek *seek, const struct set *candidate)
{
    const set_list *cores = &seek->knowledge->cores;
    bool asked = false;
    for (int i = cores->count - 1; i >= 0 && !asked; i--) {
        struct set *both = set_complement(cores->items[i]);
        set_unite(both, candidate);
        asked = !set_equal(both, candidate) && is_unknown(seek->knowledge, both);
        if (asked)
            seek_ask(seek, &(struct question){both, INSIGHT_CHEAP, 0},
                     "a candidate together with an earlier loser");
        free(both);
    }
    return asked;
}

/* Returns false if there is none, or if the watchdog cut in. */
static bool choose_candidate(struct seek *seek, struct descent *descent)
{
    struct knowledge *knowledge = seek->knowledge;
    if (!knowledge_fold(knowledge) || !dd_guard(find_open, descent))
        return false;

    /* The least wages in question are a lower bound. */
    const int64_t least =
        knowledge_cheapest(knowledge, descent->open, seek->wages, descent->candidate);
    seek_raise_bound(seek, least < 0 ? HITTING_INFINITY : least);
    if (least < 0 || least >= seek_ceiling(seek))
        return false;

    /* Where wages are not all, the cost diagram gives a better bound and candidate. */
    if (!descent->classes_tried &&
        seek->terms->pieces.count + seek->terms->requirements.count > 0) {
        if (!cost_diagram_build(&descent->classes, seek->terms, knowledge->order,
                                &descent->has_classes))
            return false;
        descent->classes_tried = true;
    }
    if (descent->has_classes) {
        if (!dd_guard(search_classes, descent))
            return false;
        if (!seek_raise_hiring_bound(seek, descent->least_total))
            return false;
    }

    /* Once every winner is known, or where a known winner has yet to be priced, the cheapest is the
     * one to try. */
    if (knowledge->complete ||
        (seek->oracle->ops->ask_price && knowledge_wins(knowledge, descent->candidate)))
        return true;
    fill_below_ceiling(seek, descent, terms_wages(seek->terms, descent->candidate));
    return true;
}

static void step(struct seek *seek, void *state)
{
    struct descent *descent = state;
    const bool keeps_candidate =
        descent->has_candidate && is_unknown(seek->knowledge, descent->candidate);
    if (!keeps_candidate && !choose_candidate(seek, descent))
        return;
    descent->has_candidate = seek->options.lazy && try_with_a_loser(seek, descent->candidate);
    if (!descent->has_candidate)
        seek_propose(seek, &(struct question){descent->candidate, INSIGHT_CHEAP, 0},
                     seek->best ? "a largest that is cheaper than the best"
                                : "as many as can be, to see if winning is possible");
}

static void free_descent(void *state)
{
    struct descent *descent = state;
    dd_store(&descent->allowed, DD_FALSE);
    dd_store(&descent->open, DD_FALSE);
    free(descent->order.items);
    cost_diagram_free(&descent->classes);
    free(descent->rival);
    free(descent->candidate);
    free(descent);
}

const struct seeker seeker_coalition = {.name = "coalition",
                                        .needs_diagrams = true,
                                        .new = new_descent,
                                        .step = step,
                                        .free = free_descent};
