/* Algorithm 3 of the thesis, which searches from above. After the grand coalition, it checks
 * coalitions that are as large as can be while cheaper than the best, until all are known to lose.
 */
#include "seeker.h"

struct descent {
    struct seek *seek;
    struct set *candidate;
    dd open; /* the coalitions not known to lose */
};

static void *new_descent(struct seek *seek)
{
    struct descent *descent = memory_new(1, sizeof(*descent));
    descent->seek = seek;
    descent->candidate = set_new(seek->agent_count);
    return descent;
}

static void find_open(void *context)
{
    struct descent *descent = context;
    dd_store(&descent->open, dd_not(descent->seek->knowledge->losing));
}

static void fill_below_best(const struct seek *seek, struct set *candidate, int64_t cost)
{
    for (int agent = 0; agent < seek->agent_count; agent++) {
        if (!set_has(candidate, agent) && cost + seek->wages[agent] < seek->upper) {
            set_add(candidate, agent);
            cost += seek->wages[agent];
        }
    }
}

static void step(struct seek *seek, void *state)
{
    struct descent *descent = state;
    if (!knowledge_fold(seek->knowledge) || !dd_guard(find_open, descent))
        return;
    const int64_t least = dd_cheapest(descent->open, seek->wages, descent->candidate);
    seek_raise_bound(seek, least < 0 ? COVER_INFINITY : least);
    if (seek->lower >= seek->upper)
        return;
    fill_below_best(seek, descent->candidate, least);
    seek_ask(seek, &(struct question){descent->candidate, INSIGHT_CHEAP, 0},
             seek->best ? "a largest that is cheaper than the best"
                        : "everyone, to see if winning is possible");
}

static void free_descent(void *state)
{
    struct descent *descent = state;
    dd_store(&descent->open, DD_FALSE);
    free(descent->candidate);
    free(descent);
}

const struct seeker seeker_coalition = {"coalition", false, new_descent, step, free_descent};
