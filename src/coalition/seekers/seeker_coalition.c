/* Algorithm 3 of the thesis, which searches from above. After the grand coalition, it checks
 * coalitions that are as large as can be while cheaper than the best, until all are known to lose.
 * Those are its set mc, which is never listed: as section 11.8 hopes, a member is read off a
 * diagram of the coalitions that are still in question. */
#include "cost_diagram.h"
#include "seeker.h"

struct descent {
    struct seek *seek;
    struct set *candidate;
    bool has_candidate; /* it is kept while earlier losers are tried with it */
    int_list order;
    dd allowed, open;
    int clauses_folded;
    cost_diagram levels;
    bool levels_tried, has_levels;
    struct set *rival;   /* of the candidate, from another level */
    int64_t least_total; /* of those in question, without the play; only with levels */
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

/* The level that can do best has the candidate. No wages are below the bound on them. */
static void search_levels(void *context)
{
    struct descent *descent = context;
    const struct seek *seek = descent->seek;
    const int64_t grain = seek->terms->grain;
    descent->least_total = HITTING_INFINITY;
    for (int i = 0; i < descent->levels.count; i++) {
        const struct cost_class *level = &descent->levels.items[i];
        if (level->extra + seek->wage_bound * grain >= descent->least_total)
            break;
        const int64_t wages = knowledge_cheapest(
            seek->knowledge, dd_and(descent->open, level->where), seek->wages, descent->rival);
        if (wages >= 0 && level->extra + wages * grain < descent->least_total) {
            descent->least_total = level->extra + wages * grain;
            set_assign(descent->candidate, descent->rival);
        }
    }
}

/* Returns false if there is no candidate now. */
static bool consult_levels(struct seek *seek, struct descent *descent)
{
    if (!descent->levels_tried && !cost_diagram_build(&descent->levels, seek->terms,
                                                      seek->knowledge->order, &descent->has_levels))
        return false;
    descent->levels_tried = true;
    if (!descent->has_levels)
        return true;
    return dd_guard(search_levels, descent) && seek_raise_hiring_bound(seek, descent->least_total);
}

static void fill_below_ceiling(struct seek *seek, struct descent *descent, int64_t wages)
{
    seek_order(seek, descent->candidate, true, &descent->order);
    for (int i = 0; i < descent->order.count; i++) {
        const int agent = descent->order.items[i];
        set_add(descent->candidate, agent);
        if (wages + seek->wages[agent] < seek_ceiling(seek) &&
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

/* Once every winner is known, or where plays have prices, the cheapest is the one to try. */
static bool choose_candidate(struct seek *seek, struct descent *descent)
{
    if (!knowledge_fold(seek->knowledge) || !dd_guard(find_open, descent))
        return false;
    const int64_t least =
        knowledge_cheapest(seek->knowledge, descent->open, seek->wages, descent->candidate);
    seek_raise_bound(seek, least < 0 ? HITTING_INFINITY : least);
    if (least < 0 || least >= seek_ceiling(seek))
        return false;
    const bool wages_are_all = seek->terms->pieces.count + seek->terms->requirements.count == 0;
    if (!wages_are_all && !consult_levels(seek, descent))
        return false;
    if (!seek->knowledge->complete &&
        !(seek->oracle->ops->ask_price && knowledge_wins(seek->knowledge, descent->candidate)))
        fill_below_ceiling(seek, descent, terms_wages(seek->terms, descent->candidate));
    return true;
}

static void step(struct seek *seek, void *state)
{
    struct descent *descent = state;
    if (!(descent->has_candidate && is_unknown(seek->knowledge, descent->candidate)) &&
        !choose_candidate(seek, descent))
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
    cost_diagram_free(&descent->levels);
    free(descent->rival);
    free(descent->candidate);
    free(descent);
}

const struct seeker seeker_coalition = {.name = "coalition",
                                        .needs_family = false,
                                        .new = new_descent,
                                        .step = step,
                                        .free = free_descent};
