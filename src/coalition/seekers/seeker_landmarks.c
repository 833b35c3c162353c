/* The best-first search with landmark cuts as a seeker. It is a direct method, so the branching
 * around it sees to the clauses. */
#include "../direct/case_search.h"
#include "branching.h"

/* Its own units of work that count as one of a search. */
enum { WORK_PER_UNIT = 4 };

/* The larger the graph, the less the other methods promise and the more they cost to set up. */
enum { NODES_PER_UNIT_OF_HEAD_START = 8, MOST_HEAD_START_PER_NODE = 2000 };

enum { SOLO_WORK_PER_CASE = 500000 };

struct search {
    struct branching *branching; /* NULL until the graph is there */
    struct direct *direct;
};

/* The dual of a graph with cycles is a game of safety, which has no landmarks. */
static struct and_or *graph_of(struct oracle *oracle, bool may_list)
{
    struct and_or *graph = oracle_and_or(oracle, may_list);
    return graph && !(oracle->is_dual && graph->has_cycles) ? graph : NULL;
}

static bool suits(struct oracle *oracle)
{
    return graph_of(oracle, true) != NULL;
}

long landmarks_head_start(struct oracle *oracle)
{
    const struct and_or *graph = graph_of(oracle, false);
    if (!graph)
        return -1;
    if (graph->agent_count < DIRECT_LEAST_AGENTS)
        return 0;
    const long each = 1 + graph->count / NODES_PER_UNIT_OF_HEAD_START;
    return graph->count * (each < MOST_HEAD_START_PER_NODE ? each : MOST_HEAD_START_PER_NODE);
}

static void *new_search(struct seek *seek)
{
    (void)seek;
    return memory_new(1, sizeof(struct search));
}

static void step(struct seek *seek, void *state)
{
    struct search *self = state;
    if (!self->branching) {
        struct and_or *graph = graph_of(seek->oracle, true);
        struct direct *direct =
            graph ? case_search_new(graph, seek->oracle->is_dual, seek->terms) : NULL;
        self->direct = direct;
        self->branching = branching_new(seek, direct);
        return;
    }
    const long work = self->direct->work;
    if (seek->cube)
        case_search_limit(self->direct, seek_ceiling(seek));
    branching_step(seek, self->branching);
    seek->work += 1 + (self->direct->work - work) / WORK_PER_UNIT;
}

/* Hands are even only if there are many cases. If the cheapest by wages were not the end of it,
 * every worker would go on to solve the same parts. */
static long divisible_work(const struct seek *seek, const void *state)
{
    const struct search *self = state;
    if (!self->branching || !branching_is_at_root(self->branching) ||
        !terms_are_plain(seek->terms) || seek->options.top > 0 || seek->options.without)
        return -1;
    const int cases = case_search_open_count(self->direct);
    const bool has_enough =
        cases >= seek->run.jobs && cases >= seek->options.solo_work / SOLO_WORK_PER_CASE;
    return has_enough ? self->direct->work : -1;
}

static void deal(void *state, int hand, int hands)
{
    case_search_deal(((struct search *)state)->direct, hand, hands);
}

/* Nothing that it has learnt rests on the ceiling. */
static void reopen(struct seek *seek, void *state)
{
    (void)seek, (void)state;
}

static void free_search(void *state)
{
    branching_free(((struct search *)state)->branching);
    free(state);
}

const struct seeker seeker_landmarks = {
    .name = "landmarks",
    .suits = suits,
    .needs = "a circuit of ANDs and ORs, or a game of turns and a goal that is met in finite time, "
             "and for a block no cycle",
    .new = new_search,
    .step = step,
    .reopen = reopen,
    .divisible_work = divisible_work,
    .deal = deal,
    .free = free_search};
