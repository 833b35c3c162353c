/* The implicit hitting set algorithm (Moreno-Centeno and Karp, 2013; Davies and Bacchus, 2011, for
 * MaxSAT). Every winner hits every core, so the cheapest hitting set of the known cores is a lower
 * bound, and is the answer if it wins. If it loses, it yields a core that it misses.
 *
 * The exact search works from below and finds no winner until the end. So a share of the work
 * goes to having a good coalition ready when the user stops waiting: to shrinking winners, from
 * everyone on, and to a local search among the hitting sets.
 *
 * Where the oracle can resume a check, a long one takes turns with those guesses too. Another
 * coalition that is as cheap may be far easier to decide. */
#include "shrinking.h"

enum {
    HEAD_START = 200000,   /* work that the exact search does alone */
    LONG_SEARCH = 2000000, /* its work before everyone is checked */
    EXACT_SHARE = 12,      /* its work for each unit of the guesses' */
    EARLY_SHARE = 3,       /* the same, until a winner is known */
    SHRINKING_SHARE = 3,   /* the work of shrinking for each unit of the local search's */
    HARD_CHECK = 3,        /* as a multiple of the mean */
    LEAST_EFFORT = 200000,
    TURN_OF_A_CHECK = 20000000,
    LEAST_WORK_OF_A_GUESS = 20000,
    RESUMING_SHARE = 3,
};

struct hitting {
    struct hitting_search *search;
    struct local_search *local;
    int search_cores, local_cores; /* how many of the known cores each has been given */
    int search_clauses, local_clauses;
    long search_work, local_work, shrinking_work;
    long *payer; /* the one of those that the oracle's work since `oracle_work` goes to */
    long oracle_work;
    struct shrinking shrinking;
    bool has_weighed;
};

static void *new_hitting(struct seek *seek)
{
    struct hitting *hitting = memory_new(1, sizeof(*hitting));
    hitting->search = hitting_search_new(seek->agent_count, seek->wages);
    hitting->local = local_search_new(seek->agent_count, seek->wages, seek->options.seed);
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
        seek_propose(seek,
                     &(struct question){candidate, INSIGHT_SMALL_CORES,
                                        seek->oracle->resumes ? TURN_OF_A_CHECK : 0},
                     "a cheapest that hits every core");
}

/* A guess proves nothing, so a check of it is given up once it is clearly harder than most. Until
 * there is a winner, it may take longer. */
static long guess_effort(const struct seek *seek, const struct hitting *hitting)
{
    return LEAST_EFFORT + (seek->best ? HARD_CHECK * seek->oracle->work / (seek->checks + 1)
                                      : hitting->search_work / EARLY_SHARE);
}

/* Returns false if it is not due, or has nothing to do. */
static bool step_shrinking(struct seek *seek, struct hitting *hitting)
{
    if (hitting->search_work < LONG_SEARCH ||
        hitting->shrinking_work > SHRINKING_SHARE * hitting->local_work ||
        !shrinking_step(&hitting->shrinking, seek, guess_effort(seek, hitting)))
        return false;
    hitting->shrinking_work +=
        seek->agent_count + seek->knowledge->cores.count + seek->knowledge->winners.count;
    hitting->payer = &hitting->shrinking_work;
    return true;
}

static void step_local(struct seek *seek, struct hitting *hitting)
{
    const long effort = guess_effort(seek, hitting);
    hitting->payer = &hitting->local_work;
    const set_list *cores = &seek->knowledge->cores;
    while (hitting->local_cores < cores->count)
        local_search_add(hitting->local, cores->items[hitting->local_cores++]);
    /* It cannot follow a condition. A guess that breaks such a clause is dismissed unchecked. */
    for (; hitting->local_clauses < seek->clauses.count; hitting->local_clauses++)
        if (set_is_empty(seek->clauses.items[hitting->local_clauses].members))
            local_search_add(hitting->local, seek->clauses.items[hitting->local_clauses].core);
    const struct set *candidate =
        local_search_step(hitting->local, seek_ceiling(seek), &hitting->local_work);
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

static bool is_exact_turn(const struct seek *seek, const struct hitting *hitting, long guessing)
{
    /* Guesses would mostly have those whom a reopened search must do without. */
    if (seek->terms->base)
        return true;
    if (seek->oracle->resumes)
        return hitting->search_work <= TURN_OF_A_CHECK + guessing * RESUMING_SHARE;
    return hitting->search_work <= HEAD_START + guessing * (seek->best ? EXACT_SHARE : EARLY_SHARE);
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
    if (!hitting->has_weighed && hitting->search_work > HEAD_START && seek->oracle->ops->weigh) {
        seek->oracle->ops->weigh(seek->oracle, seek->wages);
        hitting->has_weighed = true;
    }
    const long guessing = hitting->local_work + hitting->shrinking_work;
    const long before = hitting->search_work + guessing;
    if (is_exact_turn(seek, hitting, guessing)) {
        step_search(seek, hitting);
    } else {
        if (!step_shrinking(seek, hitting))
            step_local(seek, hitting);
        /* Among few agents the guesses soon have nothing new, and must not idle their share away.
         */
        *hitting->payer += seek->oracle->resumes ? LEAST_WORK_OF_A_GUESS : 0;
    }
    seek->work += hitting->search_work + hitting->local_work + hitting->shrinking_work - before;
}

static long divisible_work(const struct seek *seek, const void *state)
{
    (void)seek;
    const struct hitting *hitting = state;
    return hitting->search_work + hitting->local_work;
}

/* The local search stays with the whole space. */
static void confine(struct seek *seek, void *state, const struct cube *cube, int known)
{
    struct hitting *hitting = state;
    if (known == 0) {
        struct hitting_search *fresh = hitting_search_new(seek->agent_count, seek->wages);
        hitting_search_free(hitting->search);
        hitting->search = fresh;
        hitting->search_cores = hitting->search_clauses = 0;
        hitting_search_aim(fresh, cube->target - 1);
    }
    struct set *nobody = set_new(seek->agent_count);
    struct set *agent = set_new(seek->agent_count);
    for (int i = known; i < cube->literals.count; i++) {
        const struct cube_literal literal = cube->literals.items[i];
        set_add(agent, literal.agent);
        hitting_search_add(hitting->search, literal.is_in ? agent : nobody,
                           literal.is_in ? NULL : agent);
        set_remove(agent, literal.agent);
    }
    free(agent);
    free(nobody);
}

static void free_hitting(void *state)
{
    struct hitting *hitting = state;
    hitting_search_free(hitting->search);
    local_search_free(hitting->local);
    shrinking_clear(&hitting->shrinking);
    free(hitting);
}

const struct seeker seeker_hitting = {.name = "hitting",
                                      .new = new_hitting,
                                      .step = step,
                                      .divisible_work = divisible_work,
                                      .confine = confine,
                                      .free = free_hitting};
