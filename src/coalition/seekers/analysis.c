/* The minimal winners and maximal losers of a monotone family, as diagrams. */
#include "analysis.h"

struct frontier {
    struct dd_table table;
    const struct names *agents;
    dd *scratch;
    dd minimal, maximal;
    int limit;
    json_t *listed;
    struct set *smallest;
    int64_t *ones;
};

/* An agent that a branch does not test makes no difference there, so a minimal winner lacks it and
 * a maximal loser has it. */
static dd padded(const struct frontier *self, int from, int node, bool value)
{
    dd f = self->scratch[node];
    for (int agent = self->table.nodes.items[node].variable - 1; agent >= from && f != DD_FALSE;
         agent--)
        f = dd_and(dd_literal(agent, value), f);
    return f;
}

static dd extremes(const struct frontier *self, bool winners)
{
    self->scratch[DD_FALSE] = winners ? DD_FALSE : DD_TRUE;
    self->scratch[DD_TRUE] = winners ? DD_TRUE : DD_FALSE;
    const struct dd_node *nodes = self->table.nodes.items;
    for (int i = DD_TRUE + 1; i < self->table.nodes.count; i++) {
        const dd with = padded(self, nodes[i].variable + 1, nodes[i].high, !winners);
        const dd without = padded(self, nodes[i].variable + 1, nodes[i].low, !winners);
        self->scratch[i] =
            dd_choose(dd_literal(nodes[i].variable, true),
                      winners ? dd_minus(with, nodes[nodes[i].low].diagram) : with,
                      winners ? without : dd_and(without, nodes[nodes[i].high].diagram));
    }
    return padded(self, 0, self->table.root, !winners);
}

static void find_frontier(void *context)
{
    struct frontier *self = context;
    dd_store(&self->minimal, extremes(self, true));
    dd_store(&self->maximal, extremes(self, false));
    dd left = self->minimal;
    while ((int)json_array_size(self->listed) < self->limit &&
           dd_cheapest(left, self->ones, self->smallest) >= 0) {
        json_array_append_new(self->listed, result_members(self->agents, self->smallest));
        left = dd_minus(left, dd_cube(self->smallest, true));
    }
}

static void put_count(json_t *result, const char *field, dd f, int agent_count)
{
    mpz_t count;
    mpz_init(count);
    dd_count(count, f, 0, agent_count);
    result_put(result, field, result_count(count));
    mpz_clear(count);
}

static void put_roles(json_t *result, const struct dd_table *table, dd winning,
                      const struct names *agents)
{
    struct set *dummies = set_new_full(names_count(agents));
    struct set *others = set_new_full(names_count(agents));
    struct set *essential = set_new(names_count(agents));
    for (int i = DD_TRUE + 1; i < table->nodes.count; i++)
        set_remove(dummies, table->nodes.items[i].variable);
    for (int agent = 0; winning != DD_FALSE && agent < names_count(agents); agent++) {
        set_remove(others, agent);
        if (!dd_holds(winning, others))
            set_add(essential, agent);
        set_add(others, agent);
    }
    result_put(result, "essential", result_members(agents, essential));
    result_put(result, "dummies", result_members(agents, dummies));
    free(essential);
    free(others);
    free(dummies);
}

bool analyse_winners(json_t *result, dd winning, const struct names *agents, int limit)
{
    const int count = names_count(agents);
    struct frontier self = {.table = dd_flatten(winning, count),
                            .agents = agents,
                            .limit = limit,
                            .listed = json_array(),
                            .smallest = set_new(count),
                            .ones = memory_new(count, sizeof(int64_t))};
    self.scratch = memory_new(self.table.nodes.count, sizeof(dd));
    for (int agent = 0; agent < count; agent++)
        self.ones[agent] = 1;
    const bool found = dd_guard(find_frontier, &self);
    if (found) {
        put_count(result, "winning_count", winning, count);
        put_count(result, "minimal_winning_count", self.minimal, count);
        put_count(result, "maximal_losing_count", self.maximal, count);
        json_object_set(result, "minimal", self.listed);
        put_roles(result, &self.table, winning, agents);
    }
    dd_store(&self.minimal, DD_FALSE);
    dd_store(&self.maximal, DD_FALSE);
    json_decref(self.listed);
    void *const blocks[] = {self.table.nodes.items, self.scratch, self.smallest, self.ones};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    return found;
}

/* Each node counts the choices for all agents who cost nothing, and halves that where it tests one.
 */
void count_cheapest(json_t *result, dd winning, const int64_t *wages, int agent_count)
{
    const struct dd_table table = dd_flatten(winning, agent_count);
    int64_t *least = memory_new(table.nodes.count, sizeof(int64_t));
    mpz_t *ways = memory_new(table.nodes.count, sizeof(mpz_t));
    for (int i = 0; i < table.nodes.count; i++)
        mpz_init_set_ui(ways[i], i == DD_TRUE);
    for (int agent = 0; agent < agent_count; agent++)
        mpz_mul_2exp(ways[DD_TRUE], ways[DD_TRUE], wages[agent] == 0);
    least[DD_FALSE] = INT64_MAX / 2;
    for (int i = DD_TRUE + 1; i < table.nodes.count; i++) {
        const struct dd_node *node = &table.nodes.items[i];
        const int64_t with = least[node->high] + wages[node->variable];
        least[i] = with < least[node->low] ? with : least[node->low];
        mpz_addmul_ui(ways[i], ways[node->high], with == least[i]);
        mpz_addmul_ui(ways[i], ways[node->low], least[node->low] == least[i]);
        mpz_tdiv_q_2exp(ways[i], ways[i], wages[node->variable] == 0);
    }
    result_put(result, "cheapest_count", result_count(ways[table.root]));
    for (int i = 0; i < table.nodes.count; i++)
        mpz_clear(ways[i]);
    free(ways);
    free(least);
    free(table.nodes.items);
}
