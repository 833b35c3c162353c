/* Adds up a packing, or else solves the minimum hitting set again. Up to 64 agents, cores are many
 * and overlap heavily, which suits a plain branch and bound on machine words. Beyond that they are
 * sparse, which suits GLPK. */
#include <math.h>

#include "audit.h"

enum { WORD_AGENTS = 64, NODES_PER_STEP = 2000 };

static const char HAS_RIVAL[] = "its cores leave room for a cheaper coalition";

/* A node of the search: the cores that are not yet hit, less the agents that are ruled out. */
struct branch {
    LIST(uint64_t) cores;
    uint64_t untried, tried; /* members of the smallest core */
    amount cost;
};

struct rival_search {
    struct branch path[WORD_AGENTS + 2];
    int depth;
};

void rival_search_free(struct rival_search *search)
{
    for (int i = 0; search && i < COUNT_OF(search->path); i++)
        free(search->path[i].cores.items);
    free(search);
}

static amount cheapest_member(const amount *wages, uint64_t core)
{
    amount least = AMOUNT_INFINITY;
    for (; core; core &= core - 1)
        least = wages[__builtin_ctzll(core)] < least ? wages[__builtin_ctzll(core)] : least;
    return least;
}

/* Chooses the core to branch on. Cores that share no agent each cost at least their cheapest
 * member, and if that reaches the limit there is nothing to try. */
static void open_branch(struct branch *branch, const amount *wages, amount limit)
{
    uint64_t smallest = branch->cores.items[0];
    for (int i = 1; i < branch->cores.count; i++)
        if (__builtin_popcountll(branch->cores.items[i]) < __builtin_popcountll(smallest))
            smallest = branch->cores.items[i];
    amount bound = branch->cost;
    /* Small cores are packed first, and the last round takes any. */
    uint64_t used = 0;
    for (int size = __builtin_popcountll(smallest), rounds = 0; rounds < 4 && bound < limit;
         size++, rounds++) {
        for (int i = 0; i < branch->cores.count && bound < limit; i++) {
            const uint64_t core = branch->cores.items[i];
            if (!(core & used) && (rounds == 3 || __builtin_popcountll(core) <= size)) {
                used |= core;
                bound += cheapest_member(wages, core);
            }
        }
    }
    branch->untried = bound < limit ? smallest : 0;
    branch->tried = 0;
}

/* Tries one more member of the deepest branch. Returns whether that hits every core. */
static bool descend(struct rival_search *search, const amount *wages, amount limit)
{
    struct branch *parent = &search->path[search->depth - 1];
    struct branch *child = parent + 1;
    const uint64_t member = parent->untried & -parent->untried;
    child->cost = parent->cost + wages[__builtin_ctzll(member)];
    child->cores.count = 0;
    for (int i = 0; i < parent->cores.count; i++)
        if (!(parent->cores.items[i] & member))
            LIST_PUSH(child->cores, parent->cores.items[i] & ~parent->tried);
    parent->untried &= ~member;
    parent->tried |= member;
    if (child->cores.count == 0)
        return child->cost < limit;
    open_branch(child, wages, limit);
    search->depth++;
    return false;
}

static bool search_words(struct audit *audit, amount limit)
{
    if (!audit->rivals) {
        audit->rivals = memory_new(1, sizeof(*audit->rivals));
        for (int i = 0; i < audit->rows.count; i++)
            LIST_PUSH(audit->rivals->path[0].cores, audit->rows.items[i]->words[0]);
        open_branch(&audit->rivals->path[0], audit->wages, limit);
        audit->rivals->depth = 1;
    }
    struct rival_search *search = audit->rivals;
    for (int nodes = 0; nodes < NODES_PER_STEP && search->depth > 0 && !audit->flaw; nodes++) {
        if (!search->path[search->depth - 1].untried)
            search->depth--;
        else if (descend(search, audit->wages, limit))
            audit->flaw = HAS_RIVAL;
    }
    return search->depth == 0 || audit->flaw;
}

static struct lp *build_program(const struct audit *audit)
{
    struct lp *lp = lp_new(false);
    for (int agent = 0; agent < names_count(audit->claim.agents); agent++)
        lp_make_integer(lp, lp_add_column(lp, 0, 0, 1));
    for (int i = 0; i < audit->rows.count; i++) {
        const int row = lp_add_row(lp, 1, INFINITY);
        SET_EACH(agent, audit->rows.items[i])
            lp_put(lp, row, agent, 1);
    }
    return lp;
}

/* Weak duality: if no agent's rows have more amounts than its wage, whoever hits every row pays at
 * least their sum. Returns that, or 0. */
static amount packed_bound(const struct audit *audit)
{
    const json_t *entries = json_object_get(audit->proof, claim_form(&audit->claim).cores);
    amount *loads = memory_new(names_count(audit->claim.agents), sizeof(amount));
    amount sum = 0;
    bool fits = true;
    for (int i = 0; fits && i < audit->rows.count; i++) {
        const amount share =
            json_integer_value(json_object_get(json_array_get(entries, i), "amount"));
        if (share <= 0)
            continue;
        sum += share;
        SET_EACH(agent, audit->rows.items[i]) {
            loads[agent] += share;
            fits &= loads[agent] <= audit->wages[agent];
        }
    }
    free(loads);
    return fits ? sum : 0;
}

bool audit_bound(struct audit *audit, amount cost)
{
    bool has_empty_core = false;
    for (int i = 0; i < audit->rows.count; i++)
        has_empty_core |= set_is_empty(audit->rows.items[i]);
    if (has_empty_core || (!audit->rivals && packed_bound(audit) >= cost))
        return true;
    if (audit->rows.count == 0 || cost == AMOUNT_INFINITY) {
        audit->flaw = HAS_RIVAL;
        return true;
    }
    if (names_count(audit->claim.agents) <= WORD_AGENTS)
        return search_words(audit, cost);
    return audit_find_rival(audit, &(struct program){.build = build_program}, cost, HAS_RIVAL);
}
