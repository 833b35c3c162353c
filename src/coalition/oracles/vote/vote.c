/* Recognising a weighted vote in a circuit, and its quota for each number of members. */
#include "vote.h"

#include <string.h>

enum gate_role { COUNTS_MEMBERS, WEIGHS_MEMBERS, JOINS_GATES, SOMETHING_ELSE };

/* Fills in the weight of each agent, if the gate reads only agents. */
static enum gate_role classify(const struct circuit *circuit, const struct circuit_node *gate,
                               int64_t *weights)
{
    const int count = circuit_agent_count(circuit);
    int leaves = 0;
    for (int i = 0; i < gate->inputs.count; i++)
        leaves += circuit_at(circuit, gate->inputs.items[i].literal)->is_agent;
    if (leaves < gate->inputs.count || leaves == 0)
        return leaves == 0 && gate->total == gate->inputs.count ? JOINS_GATES : SOMETHING_ELSE;
    memset(weights, 0, count * sizeof(int64_t));
    for (int i = 0; i < gate->inputs.count; i++)
        weights[literal_variable(gate->inputs.items[i].literal)] += gate->inputs.items[i].weight;
    for (int agent = 0; agent < count; agent++)
        if (weights[agent] != 1)
            return WEIGHS_MEMBERS;
    return COUNTS_MEMBERS;
}

/* Fills in each gate's role and the one way of weighing, if the circuit is a vote. */
static bool recognise(const struct circuit *circuit, enum gate_role *roles, int64_t *weights)
{
    enum { MOST_GATES = 1000 };
    const int count = circuit_agent_count(circuit);
    if (circuit->has_negation || circuit->has_cycles || circuit->nodes.count - count > MOST_GATES ||
        circuit_at(circuit, circuit->goal)->is_agent)
        return false;
    int64_t *own = memory_new(count, sizeof(int64_t));
    bool is_vote = true;
    bool is_weighed = false;
    for (int node = count; is_vote && node < circuit->nodes.count; node++) {
        roles[node] = classify(circuit, &circuit->nodes.items[node], own);
        is_vote = roles[node] != SOMETHING_ELSE;
        if (roles[node] != WEIGHS_MEMBERS)
            continue;
        is_vote = !is_weighed || memcmp(own, weights, count * sizeof(int64_t)) == 0;
        is_weighed = true;
        memcpy(weights, own, count * sizeof(int64_t));
    }
    free(own);
    return is_vote;
}

static int rising(const void *a, const void *b)
{
    const int64_t first = *(const int64_t *)a;
    const int64_t second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

/* The least weight with which so many members meet the goal. `quotas` is room for each node's. */
static int64_t quota_for(const struct circuit *circuit, const enum gate_role *roles, int members,
                         int64_t *quotas)
{
    for (int node = circuit_agent_count(circuit); node < circuit->nodes.count; node++) {
        const struct circuit_node *gate = &circuit->nodes.items[node];
        if (gate->threshold == 0 || gate->threshold > gate->total) {
            quotas[node] = gate->threshold == 0 ? 0 : VOTE_NEVER;
        } else if (roles[node] == COUNTS_MEMBERS) {
            quotas[node] = members >= gate->threshold ? 0 : VOTE_NEVER;
        } else if (roles[node] == WEIGHS_MEMBERS) {
            quotas[node] = gate->threshold;
        } else {
            int64_t *inputs = memory_new(gate->inputs.count, sizeof(int64_t));
            for (int i = 0; i < gate->inputs.count; i++)
                inputs[i] = quotas[literal_variable(gate->inputs.items[i].literal)];
            qsort(inputs, gate->inputs.count, sizeof(int64_t), rising);
            quotas[node] = inputs[gate->threshold - 1];
            free(inputs);
        }
    }
    return quotas[literal_variable(circuit->goal)];
}

static int lighter_first(const void *a, const void *b, void *context)
{
    const int64_t *weights = context;
    const int by_weight = rising(&weights[*(const int *)a], &weights[*(const int *)b]);
    return by_weight ? by_weight : *(const int *)b - *(const int *)a;
}

/* Lists the open agents, and returns the unit in which their weights are whole numbers. */
static int64_t list_members(struct vote *vote, const struct set *demanded, const struct set *barred,
                            int64_t *weights)
{
    struct set *open = set_complement(demanded);
    set_subtract(open, barred);
    vote->agents = memory_new(open->size, sizeof(int));
    vote->weights = memory_new(open->size, sizeof(int64_t));
    mp_limb_t unit = 0;
    SET_EACH(agent, open) {
        vote->agents[vote->count++] = agent;
        const mp_limb_t weight = weights[agent];
        if (weight > 0)
            unit = unit > 0 ? mpn_gcd_1(&weight, 1, unit) : weight;
    }
    free(open);
    unit += unit == 0;
    qsort_r(vote->agents, vote->count, sizeof(int), lighter_first, weights);
    for (int i = 0; i < vote->count; i++)
        vote->weights[i] = weights[vote->agents[i]] / (int64_t)unit;
    return (int64_t)unit;
}

static struct vote *new_vote(const struct circuit *circuit, const struct set *demanded,
                             const struct set *barred, const enum gate_role *roles,
                             int64_t *weights)
{
    struct vote *vote = memory_new(1, sizeof(*vote));
    const int64_t unit = list_members(vote, demanded, barred, weights);
    int64_t total = 0;
    for (int i = 0; i < vote->count; i++)
        total += vote->weights[i];
    int64_t granted = 0;
    SET_EACH(agent, demanded)
        granted += weights[agent];
    const int present = set_count(demanded);

    int64_t *scratch = memory_new(circuit->nodes.count, sizeof(int64_t));
    vote->quotas = memory_new(vote->count + 1, sizeof(int64_t));
    for (int size = 0; size <= vote->count; size++) {
        const int64_t whole = quota_for(circuit, roles, present + size, scratch);
        const int64_t quota = whole <= granted ? 0 : (whole - granted - 1) / unit + 1;
        const bool can_be_met = whole != VOTE_NEVER && quota <= total;
        vote->quotas[size] = can_be_met ? quota : VOTE_NEVER;
        if (can_be_met && quota > vote->highest_quota)
            vote->highest_quota = quota;
    }
    free(scratch);
    return vote;
}

struct vote *vote_among(const struct circuit *circuit, const struct set *demanded,
                        const struct set *barred)
{
    enum gate_role *roles = memory_new(circuit->nodes.count, sizeof(*roles));
    int64_t *weights = memory_new(circuit_agent_count(circuit), sizeof(int64_t));
    struct vote *vote = recognise(circuit, roles, weights)
                            ? new_vote(circuit, demanded, barred, roles, weights)
                            : NULL;
    free(weights);
    free(roles);
    return vote;
}

struct vote *vote_of_circuit(const struct circuit *circuit, const struct terms *terms)
{
    struct vote *vote = vote_among(circuit, terms->demanded, terms->barred);
    if (!vote || !terms->allows_none)
        return vote;
    vote->highest_quota = 0;
    for (int size = 0; size <= vote->count; size++)
        vote->quotas[size] = VOTE_NEVER;
    return vote;
}

void vote_free(struct vote *vote)
{
    if (!vote)
        return;
    free(vote->agents);
    free(vote->weights);
    free(vote->quotas);
    free(vote);
}

bool vote_is_sorted_by(const struct vote *vote, const int *order, int count)
{
    int *places = memory_new(count, sizeof(int)); /* in the vote, from 1 */
    for (int i = 0; i < vote->count; i++)
        places[vote->agents[i]] = i + 1;
    int due = vote->count - 1;
    for (int i = 0; i < count && due >= 0; i++) {
        const int place = places[order[i]];
        if (place == 0)
            continue;
        if (vote->weights[place - 1] != vote->weights[due])
            break;
        due--;
    }
    free(places);
    return due < 0;
}
