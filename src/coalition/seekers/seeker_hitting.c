/* Core-guided search. Every winner hits every core, so the cheapest hitting set is a lower bound,
 * and is the answer if it wins. If it loses, it yields a core that it misses.
 *
 * The exact search works from below and finds no winner until the end. So a local search gets a
 * share of the work, to have a good coalition ready when the user stops waiting. */
#include "seeker.h"

enum {
    HEAD_START = 200000, /* work that the exact search does alone */
    EXACT_SHARE = 12,    /* its work for each unit of the local search's */
    EARLY_SHARE = 3,     /* the same, until a winner is known */
};

struct hitting {
    struct hitting_search *search;
    struct hitting_walk *walk;
    int search_cores, walk_cores; /* how many of the known cores each has been given */
    int search_clauses, walk_clauses;
    long search_work, walk_work;
    long *payer; /* the one of those two that the oracle's work since `oracle_work` goes to */
    long oracle_work;
};

static void *new_hitting(struct seek *seek)
{
    struct hitting *hitting = memory_new(1, sizeof(*hitting));
    hitting->search = hitting_search_new(seek->agent_count, seek->wages);
    hitting->walk = hitting_walk_new(seek->agent_count, seek->wages, seek->options.seed);
    hitting->payer = &hitting->search_work;
    return hitting;
}

static void step_search(struct seek *seek, struct hitting *hitting)
{
    const struct set *candidate =
        hitting_search_step(hitting->search, seek_ceiling(seek), &hitting->search_work);
    seek_raise_bound(seek, hitting_search_bound(hitting->search));
    hitting->payer = &hitting->search_work;
    if (candidate)
        seek_propose(seek, &(struct question){candidate, INSIGHT_SMALL_CORES, 0},
                     "a cheapest that hits every core");
}

static void step_walk(struct seek *seek, struct hitting *hitting)
{
    const set_list *cores = &seek->knowledge->cores;
    while (hitting->walk_cores < cores->count)
        hitting_walk_add(hitting->walk, cores->items[hitting->walk_cores++]);
    for (; hitting->walk_clauses < seek->clauses.count; hitting->walk_clauses++)
        if (set_is_empty(seek->clauses.items[hitting->walk_clauses].members))
            hitting_walk_add(hitting->walk, seek->clauses.items[hitting->walk_clauses].core);
    const struct set *candidate =
        hitting_walk_step(hitting->walk, seek_ceiling(seek), &hitting->walk_work);
    const long effort = hitting->search_work / EARLY_SHARE;
    hitting->payer = &hitting->walk_work;
    if (candidate)
        seek_propose(seek, &(struct question){candidate, INSIGHT_SMALL_CORES, effort},
                     "a guess that hits every core");
}

/* Returns false if a core is empty, so that nothing can hit it. */
static bool update_search(const struct seek *seek, struct hitting *hitting)
{
    for (const set_list *cores = &seek->knowledge->cores; hitting->search_cores < cores->count;
         hitting->search_cores++) {
        if (set_is_empty(cores->items[hitting->search_cores]))
            return false;
        hitting_search_add(hitting->search, cores->items[hitting->search_cores], NULL);
    }
    for (; hitting->search_clauses < seek->clauses.count; hitting->search_clauses++) {
        const struct clause *clause = &seek->clauses.items[hitting->search_clauses];
        if (set_is_empty(clause->core) && set_is_empty(clause->members))
            return false;
        hitting_search_add(hitting->search, clause->core, clause->members);
    }
    return true;
}

static void step(struct seek *seek, void *state)
{
    struct hitting *hitting = state;
    *hitting->payer += seek->oracle->work - hitting->oracle_work;
    hitting->oracle_work = seek->oracle->work;
    if (!update_search(seek, hitting)) {
        seek_raise_bound(seek, HITTING_INFINITY);
        return;
    }
    if (hitting->search_work >
        HEAD_START + hitting->walk_work * (seek->best ? EXACT_SHARE : EARLY_SHARE))
        step_walk(seek, hitting);
    else
        step_search(seek, hitting);
}

static void free_hitting(void *state)
{
    struct hitting *hitting = state;
    hitting_search_free(hitting->search);
    hitting_walk_free(hitting->walk);
    free(hitting);
}

const struct seeker seeker_hitting = {.name = "hitting",
                                      .needs_family = false,
                                      .new = new_hitting,
                                      .step = step,
                                      .free = free_hitting};
