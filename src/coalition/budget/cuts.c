/* The cuts that no attack gives: those of the requirements on a fix, and those of dominance. */
#include "../oracles/vote/vote.h"
#include "staircase.h"

/* Beyond so many places in the order, a better fix is not looked for. */
enum { FARTHEST_RIVAL = 1000 };

void staircase_add_cut(struct staircase *self, int64_t level, const struct set *condition,
                       const struct set *core)
{
    LIST_PUSH(self->cuts, (struct cut){.level = level});
    struct cut *cut = &self->cuts.items[self->cuts.count - 1];
    cut->condition = set_copy(condition);
    cut->core = set_copy(core);
}

/* A fix that has one member must have another. Either may be -1, for none. */
static void add_implication(struct staircase *self, int member, int other)
{
    struct set *none = set_new(self->prices->agent_count);
    staircase_add_cut(self, LOWEST_LEVEL, none, none);
    free(none);
    const struct cut *cut = &self->cuts.items[self->cuts.count - 1];
    if (member >= 0)
        set_add(cut->condition, member);
    if (other >= 0)
        set_add(cut->core, other);
}

/* Those who are barred are left out of every core instead. */
void staircase_cut_fixed(struct staircase *self)
{
    if (self->prices->allows_none)
        add_implication(self, -1, -1);
    SET_EACH(member, self->prices->demanded)
        add_implication(self, -1, member);
}

/* All that the requirements do not name is left open, and then as much else as can be. */
void staircase_cut_disallowed(struct staircase *self, const struct set *fix)
{
    const struct terms *prices = self->prices;
    struct set *named = set_new(fix->size);
    for (int i = 0; i < prices->requirements.count; i++) {
        const struct formula *formula = prices->requirements.items[i];
        for (int j = 0; j < formula->terms.count; j++)
            if (formula->terms.items[j].connective == TERM_NAME)
                set_add(named, formula->terms.items[j].name);
    }
    struct set *surely = set_copy(fix);
    set_intersect(surely, named);
    struct set *possibly = set_complement(named);
    set_unite(possibly, fix);
    set_subtract(named, prices->barred);
    SET_EACH(member, named) {
        set_remove(surely, member);
        set_add(possibly, member);
        if (terms_extra(prices, surely, possibly) >= HITTING_INFINITY)
            continue;
        if (set_has(fix, member))
            set_add(surely, member);
        else
            set_remove(possibly, member);
    }
    struct set *core = set_complement(possibly);
    set_subtract(core, prices->barred);
    staircase_add_cut(self, LOWEST_LEVEL, surely, core);
    void *const blocks[] = {named, surely, possibly, core};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct voter {
    int64_t weight, wage, price;
    int agent;
};

/* Whoever dominates another comes first. */
static int compare_voters(const void *first, const void *second)
{
    const struct voter *a = first;
    const struct voter *b = second;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    if (a->wage != b->wage)
        return a->wage < b->wage ? -1 : 1;
    if (a->price != b->price)
        return a->price < b->price ? -1 : 1;
    return a->agent - b->agent;
}

/* Of two voters in that order. */
static bool dominates(const struct voter *earlier, const struct voter *later)
{
    return earlier->wage <= later->wage && earlier->price <= later->price;
}

/* A voter dominates another if it weighs as much, and costs no more to hire or to fix. To fix it in
 * the other's place leaves only attacks that it could have made as cheaply, so some best fix has
 * all who dominate any of its members. Implications that follow from others are left out. */
void staircase_cut_dominated(struct staircase *self, const struct circuit *circuit)
{
    const struct terms *terms = self->attacker->terms;
    const struct terms *prices = self->prices;
    if (!terms_are_plain(terms) || !terms_are_plain(prices))
        return;
    struct vote *vote = vote_of_circuit(circuit, terms);
    struct voter *voters = memory_new(vote->count, sizeof(*voters));
    int count = 0;
    for (int i = 0; i < vote->count; i++) {
        const int agent = vote->agents[i];
        if (!set_has(prices->demanded, agent) && !set_has(prices->barred, agent))
            voters[count++] = (struct voter){.weight = vote->weights[i],
                                             .wage = terms->wages[agent],
                                             .price = prices->wages[agent],
                                             .agent = agent};
    }
    qsort(voters, count, sizeof(*voters), compare_voters);
    int *nearest = memory_new(count, sizeof(int));
    for (int i = 0; i < count; i++) {
        int found = 0;
        for (int rival = i - 1; rival >= 0 && i - rival <= FARTHEST_RIVAL; rival--) {
            bool is_news = dominates(&voters[rival], &voters[i]);
            for (int j = 0; is_news && j < found; j++)
                is_news = !dominates(&voters[rival], &voters[nearest[j]]);
            if (!is_news)
                continue;
            nearest[found++] = rival;
            add_implication(self, voters[i].agent, voters[rival].agent);
        }
    }
    free(nearest);
    free(voters);
    vote_free(vote);
}
