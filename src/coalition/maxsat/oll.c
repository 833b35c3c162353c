/* Core-guided MaxSAT by the algorithm OLL, with strata, minimised cores and delayed relaxation.
 *
 * The solver is asked for a model in which no term of the objective is true. If there is none, some
 * term of a core must be: the least weight in the core moves into the bound, and a new term at that
 * weight says that two of them are true, by a totaliser. When that term is in a core, the next says
 * three, and so on.
 *
 * Invariant: a model's weight is at least the bound plus the weights of its true terms, and just
 * the bound if none is true and no core is waiting. */
#include "oll.h"

#include <assert.h>

enum {
    CONFLICTS_PER_STEP = 500,
    CONFLICTS_PER_DELETION = 3, /* more makes cores smaller, but not by what it costs */
    STRATUM_RATIO = 5,
    LONGEST_MINIMISED = 1000,
    NONE = -1
};

/* A node of a totaliser. Output i is implied if more than i of its inputs are true. Outputs are
 * made only as they are needed. */
struct counter {
    int left, right; /* NONE for an input */
    int inputs;
    int_list outputs;
};

struct term {
    int literal;
    int input;           /* its place in the objective as it was given, or NONE */
    int64_t weight;      /* that is left */
    int counter, output; /* whose output it is, until the next one has been made a term; or NONE */
    int64_t full_weight;
};

/* A core that has paid, and has no totaliser yet. */
struct waiting {
    int_list literals;
    int64_t weight;
};

struct oll {
    struct sat *sat;
    LIST(struct term) terms;
    LIST(struct counter) counters;
    LIST(struct waiting) waiting;
    bool delays; /* the totalisers */
    int64_t bound;
    int64_t stratum; /* lighter terms are left out for now */
    int_list assumptions;
    int_list core; /* of terms, while it is being minimised */
    int needed;    /* how many of its first are known to be */
    int_list paid; /* the inputs of the last core that has paid */
};

/* Takes in the terms down to a fraction of the weight of the heaviest that is left out. */
static void lower_stratum(struct oll *self)
{
    int64_t heaviest = 0;
    for (int i = 0; i < self->terms.count; i++)
        if (self->terms.items[i].weight < self->stratum && self->terms.items[i].weight > heaviest)
            heaviest = self->terms.items[i].weight;
    self->stratum = heaviest / STRATUM_RATIO + 1;
}

struct oll *oll_new(struct sat *sat, const int *literals, const int64_t *weights, int count)
{
    struct oll *self = memory_new(1, sizeof(*self));
    *self = (struct oll){.sat = sat, .stratum = INT64_MAX};
    for (int i = 0; i < count; i++)
        if (weights[i] > 0)
            LIST_PUSH(self->terms, (struct term){.literal = literals[i],
                                                 .input = i,
                                                 .weight = weights[i],
                                                 .counter = NONE});
    for (int i = 1; i < self->terms.count; i++)
        self->delays |= self->terms.items[i].weight != self->terms.items[0].weight;
    lower_stratum(self);
    return self;
}

void oll_want_early_models(struct oll *self)
{
    self->delays = true;
}

void oll_free(struct oll *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->counters.count; i++)
        free(self->counters.items[i].outputs.items);
    for (int i = 0; i < self->waiting.count; i++)
        free(self->waiting.items[i].literals.items);
    void *const blocks[] = {self->terms.items,
                            self->counters.items,
                            self->waiting.items,
                            self->assumptions.items,
                            self->core.items,
                            self->paid.items,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

int64_t oll_bound(const struct oll *self)
{
    return self->bound;
}

int64_t oll_stratum(const struct oll *self)
{
    return self->stratum;
}

const int_list *oll_last_core(const struct oll *self)
{
    return &self->paid;
}

static int add_counter(struct oll *self, const int *literals, int count)
{
    struct counter counter = {.left = NONE, .right = NONE, .inputs = count};
    if (count > 1) {
        counter.left = add_counter(self, literals, count / 2);
        counter.right = add_counter(self, literals + count / 2, count - count / 2);
    }
    LIST_PUSH(self->counters, counter);
    if (count == 1)
        LIST_PUSH(self->counters.items[self->counters.count - 1].outputs, literals[0]);
    return self->counters.count - 1;
}

/* Makes a counter's first `wanted` outputs, or all that it can have. */
static void extend_counter(struct oll *self, int number, int wanted)
{
    struct counter *counter = &self->counters.items[number];
    wanted = wanted < counter->inputs ? wanted : counter->inputs;
    if (counter->outputs.count >= wanted)
        return;
    extend_counter(self, counter->left, wanted);
    extend_counter(self, counter->right, wanted);
    const int_list *left = &self->counters.items[counter->left].outputs;
    const int_list *right = &self->counters.items[counter->right].outputs;
    for (int sum = counter->outputs.count + 1; sum <= wanted; sum++) {
        const int output = sat_new_variable(self->sat);
        LIST_PUSH(counter->outputs, output);
        for (int i = 0; i <= sum && i <= left->count; i++) {
            if (sum - i > right->count)
                continue;
            int clause[3] = {output};
            int length = 1;
            if (i > 0)
                clause[length++] = -left->items[i - 1];
            if (i < sum)
                clause[length++] = -right->items[sum - i - 1];
            sat_add_clause(self->sat, clause, length);
        }
    }
}

static void add_output_term(struct oll *self, int counter, int output, int64_t weight)
{
    if (output >= self->counters.items[counter].inputs)
        return;
    extend_counter(self, counter, output + 1);
    LIST_PUSH(self->terms,
              (struct term){.literal = self->counters.items[counter].outputs.items[output],
                            .input = NONE,
                            .weight = weight,
                            .counter = counter,
                            .output = output,
                            .full_weight = weight});
}

/* A core that mixes old terms with a new one splits their weights into ever smaller parts. So where
 * weights differ, totalisers wait until the other terms give no more cores, and so a model. */
static void relax_waiting(struct oll *self)
{
    while (self->waiting.count > 0) {
        const struct waiting *core = &self->waiting.items[self->waiting.count - 1];
        add_output_term(self, add_counter(self, core->literals.items, core->literals.count), 1,
                        core->weight);
        free(core->literals.items);
        self->waiting.count--;
    }
}

static void pay_core(struct oll *self)
{
    int64_t least = INT64_MAX;
    for (int i = 0; i < self->core.count; i++)
        if (self->terms.items[self->core.items[i]].weight < least)
            least = self->terms.items[self->core.items[i]].weight;
    LIST_PUSH(self->waiting, (struct waiting){.weight = least});
    int_list *literals = &self->waiting.items[self->waiting.count - 1].literals;
    self->paid.count = 0;
    for (int i = 0; i < self->core.count; i++) {
        const struct term term = self->terms.items[self->core.items[i]];
        LIST_PUSH(*literals, term.literal);
        LIST_PUSH(self->paid, term.input);
        self->terms.items[self->core.items[i]].weight -= least;
        self->terms.items[self->core.items[i]].counter = NONE;
        if (term.counter != NONE)
            add_output_term(self, term.counter, term.output + 1, term.full_weight);
    }
    sat_add_clause(self->sat, literals->items, literals->count);
    self->bound += least;
    self->core.count = 0;
}

static int heavier_first(const void *a, const void *b, void *context)
{
    const struct term *terms = context;
    const int first = *(const int *)a;
    const int second = *(const int *)b;
    if (terms[first].weight != terms[second].weight)
        return terms[first].weight > terms[second].weight ? -1 : 1;
    return first - second;
}

/* Deletion, with the lightest term first, since the lightest that stays is what the core pays. */
static enum oll_event minimise(struct oll *self)
{
    int_list *core = &self->core;
    if (core->count == 1 || core->count > LONGEST_MINIMISED || self->needed == core->count) {
        pay_core(self);
        return OLL_CORE;
    }
    const int last = core->items[core->count - 1];
    self->assumptions.count = 0;
    for (int i = 0; i < core->count - 1; i++)
        LIST_PUSH(self->assumptions, -self->terms.items[core->items[i]].literal);
    const enum sat_outcome outcome =
        sat_solve(self->sat, &self->assumptions, CONFLICTS_PER_DELETION);
    if (outcome != SAT_UNSATISFIABLE) {
        for (int i = core->count - 1; i > self->needed; i--)
            core->items[i] = core->items[i - 1];
        core->items[self->needed++] = last;
        return outcome == SAT_SATISFIABLE ? OLL_OTHER_MODEL : OLL_WORKING;
    }
    int kept = 0;
    int needed = 0;
    for (int i = 0; i < core->count - 1; i++) {
        if (!sat_needed(self->sat, self->assumptions.items[i]))
            continue;
        needed += i < self->needed;
        core->items[kept++] = core->items[i];
    }
    core->count = kept;
    self->needed = needed;
    return kept == 0 ? OLL_UNSATISFIABLE : OLL_WORKING;
}

/* A variable that is not in use is false in every model. */
static bool is_assumed(const struct oll *self, int number)
{
    const struct term *term = &self->terms.items[number];
    return term->weight >= self->stratum &&
           (term->literal < 0 || sat_is_used(self->sat, term->literal));
}

enum oll_event oll_step(struct oll *self)
{
    if (self->core.count > 0)
        return minimise(self);
    if (!self->delays)
        relax_waiting(self);
    const struct term *terms = self->terms.items;
    /* With the latest totalisers first, a conflict comes sooner and builds on the last. */
    self->assumptions.count = 0;
    for (int i = self->terms.count - 1; i >= 0; i--)
        if (is_assumed(self, i))
            LIST_PUSH(self->assumptions, -terms[i].literal);
    const enum sat_outcome outcome = sat_solve(self->sat, &self->assumptions, CONFLICTS_PER_STEP);
    if (outcome != SAT_UNSATISFIABLE)
        return outcome == SAT_SATISFIABLE ? OLL_MODEL : OLL_WORKING;
    for (int i = 0; i < self->terms.count; i++)
        if (is_assumed(self, i) && sat_needed(self->sat, -terms[i].literal))
            LIST_PUSH(self->core, i);
    if (self->core.count == 0)
        return OLL_UNSATISFIABLE;
    qsort_r(self->core.items, self->core.count, sizeof(int), heavier_first, self->terms.items);
    self->needed = 0;
    return OLL_WORKING;
}

void oll_accept_model(struct oll *self)
{
    assert(self->core.count == 0);
    if (self->waiting.count > 0)
        relax_waiting(self);
    else
        lower_stratum(self);
}
