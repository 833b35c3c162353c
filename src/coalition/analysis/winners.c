/* Counting and listing the winners of a complete family: all, the minimal, and the cheapest. */
#include "analysis.h"
#include "minimal.h"

struct listing {
    const struct winning_family *family;
    json_t *coalitions;
};

static void list_coalition(const int_list *variables, void *context)
{
    const struct listing *listing = context;
    struct set *coalition = set_copy(listing->family->demanded);
    for (int i = 0; i < variables->count; i++)
        set_add(coalition, listing->family->order[variables->items[i]]);
    json_array_append_new(listing->coalitions, result_members(listing->family->agents, coalition));
    free(coalition);
}

/* An agent is essential if all the others together lose. Those are on the path where everyone is
 * there: the agents at whose low branch even everyone else's coming does not help. */
static void put_roles(json_t *result, const struct winning_family *family)
{
    const struct dd_table *table = family->table;
    struct set *dummies = set_copy(family->open);
    for (int i = DD_TRUE + 1; i < table->nodes.count; i++)
        set_remove(dummies, family->order[table->nodes.items[i].variable]);
    struct set *essential = set_new(family->open->size);
    for (int at = table->root; at > DD_TRUE; at = table->nodes.items[at].high)
        if (table->nodes.items[at].low == DD_FALSE)
            set_add(essential, family->order[table->nodes.items[at].variable]);
    result_put(result, "essential", result_members(family->agents, essential));
    result_put(result, "dummies", result_members(family->agents, dummies));
    free(essential);
    free(dummies);
}

/* The maximal losers are the complements of the dual's minimal solutions. */
bool analyse_winners(json_t *result, const struct winning_family *family, int limit)
{
    struct minimal_sets *blockers = minimal_sets_new(family->table, family->is_regular, true);
    if (!blockers)
        return false;
    mpz_t count;
    mpz_init(count);
    minimal_sets_count(blockers, count);
    minimal_sets_free(blockers);
    struct minimal_sets *winners = minimal_sets_new(family->table, family->is_regular, false);
    if (!winners) {
        mpz_clear(count);
        return false;
    }
    result_put(result, "maximal_losing_count", result_count(count));
    minimal_sets_count(winners, count);
    result_put(result, "minimal_winning_count", result_count(count));
    dd_table_count(count, family->table, set_count(family->open));
    result_put(result, "winning_count", result_count(count));
    mpz_clear(count);

    struct listing listing = {family, json_array()};
    minimal_sets_visit(winners, limit, list_coalition, &listing);
    minimal_sets_free(winners);
    result_put(result, "minimal", listing.coalitions);
    put_roles(result, family);
    return true;
}

/* The cheapest winners are the paths on which no branch costs more than it must. */
struct cheapest {
    struct listing listing;
    const struct dd_node *nodes;
    const int64_t *wages;
    int64_t *least; /* from each node on */
    int_list chosen;
    int limit;
};

static int64_t wage_of(const struct cheapest *self, int variable)
{
    return self->wages[self->listing.family->order[variable]];
}

static bool is_free(const struct cheapest *self, int variable)
{
    const struct winning_family *family = self->listing.family;
    return wage_of(self, variable) == 0 && set_has(family->open, family->order[variable]);
}

static void list_cheapest(struct cheapest *self, int at, int variable)
{
    const struct dd_node *node = &self->nodes[at];
    while (variable < node->variable && !is_free(self, variable))
        variable++;
    if ((int)json_array_size(self->listing.coalitions) == self->limit)
        return;
    if (variable == self->listing.family->open->size) {
        list_coalition(&self->chosen, &self->listing);
        return;
    }
    /* An agent who costs nothing and makes no difference here may come or stay away. */
    const int low = variable < node->variable ? at : node->low;
    const int high = variable < node->variable ? at : node->high;
    if (self->least[low] == self->least[at])
        list_cheapest(self, low, variable + 1);
    LIST_PUSH(self->chosen, variable);
    if (self->least[high] + wage_of(self, variable) == self->least[at])
        list_cheapest(self, high, variable + 1);
    self->chosen.count--;
}

/* Passes the count down from the root. It begins with every choice for the agents who cost nothing,
 * and is halved where one of them is tested. */
static void count_cheapest(mpz_t count, const struct cheapest *self)
{
    const struct winning_family *family = self->listing.family;
    const int root = family->table->root;
    mpz_t *ways = memory_new(family->table->nodes.count, sizeof(mpz_t));
    for (int i = 0; i < family->table->nodes.count; i++)
        mpz_init(ways[i]);
    mpz_set_ui(ways[root], 1);
    for (int variable = 0; variable < family->open->size; variable++)
        mpz_mul_2exp(ways[root], ways[root], is_free(self, variable));
    for (int i = root; i > DD_TRUE; i--) {
        const struct dd_node *node = &self->nodes[i];
        if (mpz_sgn(ways[i]) == 0)
            continue;
        mpz_tdiv_q_2exp(ways[i], ways[i], is_free(self, node->variable));
        if (self->least[node->low] == self->least[i])
            mpz_add(ways[node->low], ways[node->low], ways[i]);
        if (self->least[node->high] + wage_of(self, node->variable) == self->least[i])
            mpz_add(ways[node->high], ways[node->high], ways[i]);
    }
    mpz_set(count, ways[DD_TRUE]);
    for (int i = 0; i < family->table->nodes.count; i++)
        mpz_clear(ways[i]);
    free(ways);
}

int64_t analyse_cheapest(json_t *result, const struct winning_family *family, const int64_t *wages,
                         int limit)
{
    const struct dd_table *table = family->table;
    struct cheapest self = {.listing = {family, json_array()},
                            .nodes = table->nodes.items,
                            .wages = wages,
                            .least = memory_new(table->nodes.count, sizeof(int64_t)),
                            .limit = limit};
    self.least[DD_FALSE] = INT64_MAX / 2;
    for (int i = DD_TRUE + 1; i < table->nodes.count; i++) {
        const int64_t with =
            self.least[self.nodes[i].high] + wage_of(&self, self.nodes[i].variable);
        const int64_t without = self.least[self.nodes[i].low];
        self.least[i] = with < without ? with : without;
    }
    if (table->root != DD_FALSE)
        list_cheapest(&self, table->root, 0);
    result_put(result, "cheapest", self.listing.coalitions);
    mpz_t count;
    mpz_init(count);
    count_cheapest(count, &self);
    result_put(result, "cheapest_count", result_count(count));
    mpz_clear(count);
    const int64_t least = table->root == DD_FALSE ? -1 : self.least[table->root];
    free(self.least);
    free(self.chosen.items);
    return least;
}
