/* The order in which agents are tried, by the heuristics of section 11.5. None of them is a bound,
 * so they change the number of checks and never the cost that is found. */
#include "entente/base/ranking.h"
#include "seeker.h"

const char *seek_heuristic_name(int index)
{
    static const char *const names[] = {"none", "path", "relaxation", "winners", "coupling", NULL};
    return names[index];
}

/* A small winner says more about its members than a large one. With coupling, it counts once for
 * each member that is in the coalition already. */
static void credit_winners(const struct seek *seek, const struct set *coalition, double *strength)
{
    const set_list *winners = &seek->knowledge->winners;
    for (int i = 0; i < winners->count; i++) {
        const struct set *winner = winners->items[i];
        int links = seek->options.heuristic == HEURISTIC_WINNERS;
        if (seek->options.heuristic == HEURISTIC_COUPLING)
            SET_EACH(agent, winner)
                links += set_has(coalition, agent);
        const double credit = links / (set_count(winner) + 1.0);
        SET_EACH(agent, winner)
            strength[agent] += credit;
    }
}

void seek_order(struct seek *seek, const struct set *coalition, bool strong_first, int_list *order)
{
    const enum heuristic heuristic = seek->options.heuristic;
    order->count = 0;
    for (int agent = 0; agent < seek->agent_count; agent++)
        if (!set_has(coalition, agent))
            LIST_PUSH(*order, agent);
    if (seek->options.shuffled)
        random_sample(&seek->random, order->items, order->count, order->count);
    double *strength = memory_new(seek->agent_count, sizeof(double));
    if (heuristic == HEURISTIC_WINNERS || heuristic == HEURISTIC_COUPLING)
        credit_winners(seek, coalition, strength);
    else if (heuristic == HEURISTIC_PATH && seek->turns)
        for (int agent = 0; agent < seek->agent_count; agent++)
            strength[agent] = seek->turns[agent];
    /* Places are sorted, and not agents, so that ties keep the shuffled order. */
    struct ranked *ranks = memory_new(order->count, sizeof(*ranks));
    for (int i = 0; i < order->count; i++)
        ranks[i] = (struct ranked){strength[order->items[i]] * (strong_first ? -1 : 1), i};
    ranking_sort(ranks, order->count);
    for (int i = 0; i < order->count; i++)
        ranks[i].item = order->items[ranks[i].item];
    for (int i = 0; i < order->count; i++)
        order->items[i] = ranks[i].item;
    free(ranks);
    free(strength);
}
