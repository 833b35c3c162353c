/* A formula of paths as a Büchi automaton, by a tableau with acceptance on transitions (Couvreur,
 * 1999). A state is a set of subformulas, each a clause or its negation, that the rest of the play
 * must satisfy. A counter that awaits one until after another makes the acceptance conditions one.
 *
 * A bounded operator has a clause for each number of steps left, and of any two one implies the
 * other. So such a *countdown* is one member of a set, which keeps the strongest of its clauses. */
#include <limits.h>
#include <string.h>

#include "objective.h"

enum { MOST_SUBFORMULAS = 64, MOST_COUNTDOWNS = 8, MOST_BRANCHES = 4096 };

/* A set of subformulas. It has no padding, so it is compared as bytes. */
struct duties {
    uint64_t bits;
    int strengths[MOST_COUNTDOWNS]; /* 0 for a countdown that is not among them */
};

/* One way to satisfy some subformulas: what must hold now, the subformulas from the next state on,
 * and the untils among those that were put off. */
struct branch {
    region now;
    struct duties next;
    uint64_t promises;
};

typedef LIST(struct branch) branch_list;

struct translator {
    const struct reading *reading;
    struct space *space;
    int_list subformulas; /* twice the clause, and one more if it is negated */
    int_list countdowns;  /* likewise */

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

static struct duties unite(struct duties duties, struct duties more)
{
    duties.bits |= more.bits;
    for (int i = 0; i < MOST_COUNTDOWNS; i++)
        if (more.strengths[i] > duties.strengths[i])
            duties.strengths[i] = more.strengths[i];
    return duties;
}

static bool are_same(const struct duties *duties, const struct duties *other)
{
    return memcmp(duties, other, sizeof(*duties)) == 0;
}

static bool subsumes(const struct branch *branch, const struct branch *other)
{
    if (branch->next.bits & ~other->next.bits || branch->promises & ~other->promises)
        return false;
    for (int i = 0; i < MOST_COUNTDOWNS; i++)
        if (branch->next.strengths[i] > other->next.strengths[i])
            return false;
    return true;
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
                   (struct branch){region_and(self->space, a->now, b->now), unite(a->next, b->next),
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

/* The place of a countdown among the strengths. Past the last it is -1, and then the clauses are
 * subformulas like any others. */
static int place_for(struct translator *self, int countdown)
{
    for (int i = 0; i < self->countdowns.count; i++)
        if (self->countdowns.items[i] == countdown)
            return i;
    if (self->countdowns.count == MOST_COUNTDOWNS)
        return -1;
    LIST_PUSH(self->countdowns, countdown);
    return self->countdowns.count - 1;
}

/* Later clauses have more steps left, which makes a release stronger and an until weaker. */
static int strength_of(int subformula, bool is_until)
{
    return is_until ? INT_MAX - subformula : subformula;
}

static int subformula_of(int strength)
{
    return strength > INT_MAX / 2 ? INT_MAX - strength : strength;
}

/* A conjunction is the subformulas of its parts, so that a state is not told apart from the same
 * parts later. */
static struct duties duties_for(struct translator *self, int subformula)
{
    const struct clause *clause = sentence_at(self->reading->sentence, subformula / 2);
    const int negated = subformula & 1;
    const bool is_conjunction = clause->is_path && clause->form == (negated ? FORM_OR : FORM_AND);
    const int place = clause->countdown ? place_for(self, 2 * clause->countdown + negated) : -1;
    if (place >= 0) {
        struct duties duties = {0};
        duties.strengths[place] = strength_of(subformula, !is_conjunction);
        return duties;
    }
    if (clause->is_path && clause->form == FORM_NOT)
        return duties_for(self, 2 * clause->left + !negated);
    if (!is_conjunction)
        return (struct duties){.bits = bit_for(self, subformula)};
    const struct duties left = duties_for(self, 2 * clause->left + negated);
    return unite(left, duties_for(self, 2 * clause->right + negated));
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
        .items = &(struct branch){self->reading->universe, {.bits = bit}, is_until ? bit : 0},
        .count = 1};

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
                                   .next = duties_for(self, 2 * clause->left + negated)});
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

static void require(struct translator *self, branch_list *branches, int subformula)
{
    branch_list both = {0};
    add_both(self, &both, *branches, expand(self, subformula));
    branches_free(self, branches);
    *branches = both;
}

static branch_list expand_all(struct translator *self, struct duties duties)
{
    branch_list branches = {0};
    add_branch(self, &branches, (struct branch){.now = self->reading->universe});
    for (uint64_t bits = duties.bits; bits; bits &= bits - 1)
        require(self, &branches, self->subformulas.items[__builtin_ctzll(bits)]);
    for (int i = 0; i < MOST_COUNTDOWNS; i++)
        if (duties.strengths[i])
            require(self, &branches, subformula_of(duties.strengths[i]));
    return branches;
}

struct state {
    struct duties subformulas;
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
    if (!branch->now || are_same(&branch->next, &(struct duties){0})) {
        objective_add_edge(result, branch->now, TARGET_WON, 2);
        return;
    }
    while (target < states->count &&
           (!are_same(&states->items[target].subformulas, &to.subformulas) ||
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
    LIST_PUSH(states, (struct state){.subformulas = duties_for(&self, 2 * clause + negated)});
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
    free(self.countdowns.items);
    free(states.items);
    map_free(&self.expanded);
    if (!self.too_large && !watchdog_poll())
        return result;
    objective_free(result);
    return NULL;
}
