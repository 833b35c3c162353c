/* A formula of paths as a Büchi automaton, by a tableau with acceptance on transitions (Couvreur,
 * 1999). A state is a set of subformulas, each a clause or its negation, that the rest of the play
 * must satisfy. A counter that awaits one until after another makes the acceptance conditions one.
 */
#include "objective.h"

enum { MOST_SUBFORMULAS = 64, MOST_BRANCHES = 4096 };

/* One way to satisfy some subformulas: what must hold now, the subformulas from the next state on,
 * and the untils among those that were put off. */
struct branch {
    region now;
    uint64_t next, promises;
};

typedef LIST(struct branch) branch_list;

struct translator {
    const struct reading *reading;
    struct space *space;
    int_list subformulas; /* twice the clause, and one more if it is negated */

    struct map expanded; /* from a subformula to its branches */
    LIST(branch_list) expansions;
    bool too_large;
};

static void branches_free(const struct translator *self, branch_list *branches)
{
    for (int i = 0; i < branches->count; i++)
        region_store(self->space, &branches->items[i].now, REGION_EMPTY);
    free(branches->items);
}

static bool subsumes(const struct branch *branch, const struct branch *other)
{
    return !(branch->next & ~other->next) && !(branch->promises & ~other->promises);
}

/* Where a branch that asks less of the future is open, one that asks more is closed. */
static void add_branch(struct translator *self, branch_list *branches, struct branch branch)
{
    const int mark = space_mark(self->space);
    int same = branches->count;
    for (int i = 0; branch.now && i < branches->count; i++) {
        if (subsumes(&branches->items[i], &branch))
            branch.now = region_minus(self->space, branch.now, branches->items[i].now);
        same = subsumes(&branches->items[i], &branch) && subsumes(&branch, &branches->items[i])
                   ? i
                   : same;
    }
    for (int i = 0; branch.now && i < branches->count; i++)
        if (i != same && subsumes(&branch, &branches->items[i]))
            region_store(self->space, &branches->items[i].now,
                         region_minus(self->space, branches->items[i].now, branch.now));
    self->too_large |= branches->count == MOST_BRANCHES;
    if (branch.now && same == branches->count && !self->too_large)
        LIST_PUSH(*branches, (struct branch){REGION_EMPTY, branch.next, branch.promises});
    if (branch.now && !self->too_large)
        region_store(self->space, &branches->items[same].now,
                     region_or(self->space, branches->items[same].now, branch.now));
    space_release(self->space, mark);
}

static void add_both(struct translator *self, branch_list *branches, branch_list first,
                     branch_list second)
{
    for (long i = 0; i < (long)first.count * second.count && !self->too_large && !watchdog_poll();
         i++) {
        const struct branch *a = &first.items[i / second.count];
        const struct branch *b = &second.items[i % second.count];
        const int mark = space_mark(self->space);
        add_branch(self, branches,
                   (struct branch){region_and(self->space, a->now, b->now), a->next | b->next,
                                   a->promises | b->promises});
        space_release(self->space, mark);
    }
}

static void add_all(struct translator *self, branch_list *branches, branch_list more)
{
    for (int i = 0; i < more.count; i++)
        add_branch(self, branches, more.items[i]);
}

static uint64_t bit_for(struct translator *self, int subformula)
{
    int bit = 0;
    while (bit < self->subformulas.count && self->subformulas.items[bit] != subformula)
        bit++;
    self->too_large |= bit == MOST_SUBFORMULAS;
    if (bit == self->subformulas.count && !self->too_large)
        LIST_PUSH(self->subformulas, subformula);
    return self->too_large ? 0 : UINT64_C(1) << bit;
}

/* A conjunction is the subformulas of its parts, so that a state is not told apart from the same
 * parts later. */
static uint64_t bits_for(struct translator *self, int subformula)
{
    const struct clause *clause = sentence_at(self->reading->sentence, subformula / 2);
    const int negated = subformula & 1;
    if (clause->is_path && clause->form == FORM_NOT)
        return bits_for(self, 2 * clause->left + !negated);
    if (!clause->is_path || clause->form != (negated ? FORM_OR : FORM_AND))
        return bit_for(self, subformula);
    const uint64_t left = bits_for(self, 2 * clause->left + negated);
    return left | bits_for(self, 2 * clause->right + negated);
}

static branch_list expand(struct translator *self, int subformula);

/* `p U q` is `q or p and X (p U q)`, and `p R q` is `q and (p or X (p R q))`. */
static void expand_fixpoint(struct translator *self, branch_list *branches, int subformula)
{
    const struct clause *clause = sentence_at(self->reading->sentence, subformula / 2);
    const bool is_until = (clause->form == FORM_UNTIL) != (subformula & 1);
    const uint64_t bit = bit_for(self, subformula);
    const branch_list left = expand(self, 2 * clause->left + (subformula & 1));
    const branch_list right = expand(self, 2 * clause->right + (subformula & 1));
    const branch_list again = {
        .items = &(struct branch){self->reading->universe, bit, is_until ? bit : 0}, .count = 1};

    if (is_until)
        add_all(self, branches, right);
    else
        add_both(self, branches, left, right);
    add_both(self, branches, is_until ? left : right, again);
}

static void expand_path(struct translator *self, branch_list *branches, int subformula)
{
    const struct clause *clause = sentence_at(self->reading->sentence, subformula / 2);
    const int negated = subformula & 1;
    if (clause->form == FORM_NOT) {
        add_all(self, branches, expand(self, 2 * clause->left + !negated));
    } else if (clause->form == FORM_NEXT) {
        add_branch(self, branches,
                   (struct branch){.now = self->reading->universe,
                                   .next = bits_for(self, 2 * clause->left + negated)});
    } else if (clause->form > FORM_NEXT) {
        expand_fixpoint(self, branches, subformula);
    } else if (clause->form == FORM_IFF) {
        for (int side = 0; side < 2; side++) {
            const branch_list left = expand(self, 2 * clause->left + side);
            add_both(self, branches, left, expand(self, 2 * clause->right + (side ^ negated)));
        }
    } else {
        const branch_list left = expand(self, 2 * clause->left + negated);
        const branch_list right = expand(self, 2 * clause->right + negated);
        if ((clause->form == FORM_AND) != negated) {
            add_both(self, branches, left, right);
            return;
        }
        add_all(self, branches, left);
        add_all(self, branches, right);
    }
}

/* The translator owns the list. */
static branch_list expand(struct translator *self, int subformula)
{
    const struct reading *reading = self->reading;
    const int known = map_find(&self->expanded, (uint64_t)subformula);
    branch_list branches = {0};
    if (known >= 0)
        return self->expansions.items[known];
    if (sentence_at(reading->sentence, subformula / 2)->is_path)
        expand_path(self, &branches, subformula);
    else
        add_branch(self, &branches,
                   (struct branch){.now = subformula & 1
                                              ? region_minus(self->space, reading->universe,
                                                             reading->values[subformula / 2])
                                              : reading->values[subformula / 2]});
    map_intern(&self->expanded, (uint64_t)subformula, self->expansions.count);
    LIST_PUSH(self->expansions, branches);
    return branches;
}

static branch_list expand_all(struct translator *self, uint64_t subformulas)
{
    branch_list branches = {0};
    add_branch(self, &branches, (struct branch){.now = self->reading->universe});
    for (; subformulas; subformulas &= subformulas - 1) {
        branch_list both = {0};
        add_both(self, &both, branches,
                 expand(self, self->subformulas.items[__builtin_ctzll(subformulas)]));
        branches_free(self, &branches);
        branches = both;
    }
    return branches;
}

struct state {
    uint64_t subformulas;
    int awaited; /* the untils before this bit have been met in this round */
};

typedef LIST(struct state) state_list;

/* An edge accepts if it puts off no until from the awaited one on. */
static void add_edge(struct objective *result, state_list *states, struct state from,
                     const struct branch *branch)
{
    const uint64_t open = branch->promises >> from.awaited << from.awaited;
    const uint64_t pending = open ? open : branch->promises;
    const struct state to = {.subformulas = branch->next,
                             .awaited = pending ? __builtin_ctzll(pending) : 0};
    int target = 0;
    if (!branch->now || !branch->next) {
        objective_add_edge(result, branch->now, TARGET_WON, 2);
        return;
    }
    while (target < states->count && (states->items[target].subformulas != to.subformulas ||
                                      states->items[target].awaited != to.awaited))
        target++;
    if (target == states->count)
        LIST_PUSH(*states, to);
    objective_add_edge(result, branch->now, target, open ? 1 : 2);
}

struct objective *objective_of_path(const struct reading *reading, int clause, bool negated)
{
    struct translator self = {.reading = reading, .space = reading->space};
    struct objective *result = objective_new(reading->space, reading->universe);
    const int mark = space_mark(reading->space);
    state_list states = {0};
    LIST_PUSH(states, (struct state){.subformulas = bits_for(&self, 2 * clause + negated)});
    for (int i = 0; i < states.count && !self.too_large && !watchdog_poll(); i++) {
        branch_list branches = expand_all(&self, states.items[i].subformulas);
        for (int j = 0; j < branches.count; j++)
            add_edge(result, &states, states.items[i], &branches.items[j]);
        objective_end_state(result);
        branches_free(&self, &branches);
        self.too_large |= states.count > OBJECTIVE_MAX_STATES;
        space_release(reading->space, mark);
    }
    for (int i = 0; i < self.expansions.count; i++)
        branches_free(&self, &self.expansions.items[i]);
    free(self.expansions.items);
    free(self.subformulas.items);
    free(states.items);
    map_free(&self.expanded);
    if (!self.too_large && !watchdog_poll())
        return result;
    objective_free(result);
    return NULL;
}
