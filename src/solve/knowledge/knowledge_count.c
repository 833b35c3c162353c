/* Exact counts of what is known. Counting is harder than seeking, so it has a limit of its own. */
#include "entente/solve/knowledge.h"

enum { MOST_NODES = 1000000, WINNING = 0, LOSING, UNKNOWN, COUNTS };

struct census {
    struct run run;
    struct knowledge *knowledge;
    long next_measurement; /* in nodes made */
    mpz_t counts[COUNTS];
};

static bool too_large(struct census *census)
{
    if (dd_nodes_made() < census->next_measurement)
        return false;
    if (dd_size(census->knowledge->winning) + dd_size(census->knowledge->losing) > MOST_NODES)
        return true;
    census->next_measurement = dd_nodes_made() + MOST_NODES / 4;
    return false;
}

static bool step(struct run *run)
{
    struct census *census = (struct census *)run;
    struct knowledge *knowledge = census->knowledge;
    if (!knowledge->complete && too_large(census)) {
        watchdog_refuse("counting needs a diagram of more than 1,000,000 nodes");
        return false;
    }
    if (!knowledge_fold(knowledge))
        return false;
    dd_count(census->counts[WINNING], knowledge->winning, 0, knowledge->agent_count);
    dd_count(census->counts[LOSING], knowledge->losing, 0, knowledge->agent_count);
    mpz_setbit(census->counts[UNKNOWN], knowledge->agent_count);
    mpz_sub(census->counts[UNKNOWN], census->counts[UNKNOWN], census->counts[WINNING]);
    mpz_sub(census->counts[UNKNOWN], census->counts[UNKNOWN], census->counts[LOSING]);
    if (knowledge->complete)
        mpz_swap(census->counts[UNKNOWN], census->counts[LOSING]);
    return true;
}

static void report(const struct run *run, json_t *result)
{
    static const char *const fields[] = {"winning_count", "losing_count", "unknown_count"};
    const struct census *census = (const struct census *)run;
    for (int i = 0; i < COUNTS; i++)
        result_put(result, fields[i],
                   run->finished ? result_count(census->counts[i]) : json_null());
    result_put_number(result, "winners", census->knowledge->winners.count);
    result_put_number(result, "cores", census->knowledge->cores.count);
}

static void free_census(struct run *run)
{
    struct census *census = (struct census *)run;
    for (int i = 0; i < COUNTS; i++)
        mpz_clear(census->counts[i]);
    knowledge_release(census->knowledge);
    free(census);
}

struct run *knowledge_count(struct knowledge *knowledge)
{
    static const char *const no_events[] = {NULL};
    static const struct run_type type = {
        .event_kinds = no_events, .step = step, .report = report, .free = free_census};
    struct census *census = memory_new(1, sizeof(*census));
    census->run.type = &type;
    census->knowledge = knowledge_keep(knowledge);
    for (int i = 0; i < COUNTS; i++)
        mpz_init(census->counts[i]);
    return &census->run;
}
