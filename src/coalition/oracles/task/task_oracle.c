/* A planning task as an oracle. Most losers fail already in the relaxation, and are grown to
 * maximal ones by the relaxation alone. One that only a search refutes is grown by further
 * searches, within a ration of work; whoever is undecided stays in the core.
 *
 * Growth is by halving: all the recruits join at once, and if they then win, half of them. Those
 * whom known plans need come last, since only they can be in a small core.
 *
 * A question that was given up is kept, so that asking it again loses no work. */
#include "task_oracle.h"

#include <math.h>

#include "entente/base/guard.h"
#include "entente/base/ranking.h"

enum {
    MOST_SUSPENDED = 6,
    LEAST_TRIAL_WORK = 4000000, /* for one search of a growth */
    TRIAL_FACTOR = 2,           /* and so many times the work of the proof */
    GROWTH_FACTOR = 3, /* all its searches that are given up may take so many trials' work */
};

struct task_oracle {
    struct oracle oracle;
    struct task_solver *solver;
    struct literals goal;
    struct ranked *order; /* in which agents join a loser, other things being equal */
    set_list witnesses, losers;
    int *uses; /* of each agent, by the witnesses */
    LIST(struct task_attempt *) suspended;

    struct question question;
    long asked_at;
    struct task_attempt *attempt;
    struct set *witness;
    struct answer answer;

    struct set *loser; /* NULL unless it is being grown */
    bool by_search;
    int_list recruits;
    LIST(struct extent) parties; /* of recruits, that are yet to join; the next is last */
    struct set *enlarged;
    struct task_attempt *trial;
    long trial_ration, growth_ration;
};

static const struct set *witness_within(const struct task_oracle *self, const struct set *coalition)
{
    for (int i = self->witnesses.count - 1; i >= 0; i--)
        if (set_within(self->witnesses.items[i], coalition))
            return self->witnesses.items[i];
    return NULL;
}

static const struct set *loser_around(const struct task_oracle *self, const struct set *coalition)
{
    for (int i = self->losers.count - 1; i >= 0; i--)
        if (set_within(coalition, self->losers.items[i]))
            return self->losers.items[i];
    return NULL;
}

/* The agents whose facts a policy tests win by that same policy. */
static const struct set *add_witness(struct task_oracle *self, const struct task_attempt *attempt)
{
    struct set *witness = set_new(self->witness->size);
    for (int agent = 0; agent < witness->size; agent++) {
        if (set_has(attempt->tested, agent) && set_has(attempt->state, agent)) {
            set_add(witness, agent);
            self->uses[agent]++;
        }
    }
    LIST_PUSH(self->witnesses, witness);
    return witness;
}

static struct task_attempt *new_attempt(struct task_oracle *self, const struct set *coalition)
{
    struct set *state = task_start(self->solver->task, coalition);
    struct task_attempt *attempt = NULL;
    int kept = 0;
    for (int i = 0; i < self->suspended.count; i++) {
        if (set_equal(self->suspended.items[i]->state, state))
            attempt = self->suspended.items[i];
        else
            self->suspended.items[kept++] = self->suspended.items[i];
    }
    self->suspended.count = kept;
    attempt = attempt ? attempt : task_attempt_new(self->solver, state, self->goal);
    free(state);
    return attempt;
}

/* Where there is no room, the one with the least work in it goes. */
static void suspend(struct task_oracle *self, struct task_attempt **attempt)
{
    LIST_PUSH(self->suspended, *attempt);
    *attempt = NULL;
    if (self->suspended.count <= MOST_SUSPENDED)
        return;
    struct task_attempt **items = self->suspended.items;
    int least = 0;
    for (int i = 1; i < self->suspended.count; i++)
        least = items[i]->work < items[least]->work ? i : least;
    task_attempt_free(items[least]);
    items[least] = items[--self->suspended.count];
}

static void ask(struct oracle *oracle, const struct question *question)
{
    struct task_oracle *self = (struct task_oracle *)oracle;
    DISCARD(task_attempt_free, self->attempt);
    DISCARD(task_attempt_free, self->trial);
    DISCARD(free, self->loser);
    set_list_clear(&self->answer.cores);
    self->answer = (struct answer){0};
    self->question = *question;
    self->asked_at = self->solver->work;
}

static void begin_growth(struct task_oracle *self)
{
    self->loser = set_copy(self->question.coalition);
    self->by_search = !self->attempt->is_relaxed_loss;
    self->trial_ration = LEAST_TRIAL_WORK + TRIAL_FACTOR * self->attempt->work;
    self->growth_ration = GROWTH_FACTOR * self->trial_ration;
    self->recruits.count = self->parties.count = 0;
    int unused = 0;
    for (int are_used = 0; are_used <= 1; are_used++) {
        unused = self->recruits.count;
        for (int i = 0; i < self->loser->size; i++) {
            const int agent = self->order[i].item;
            if (!set_has(self->loser, agent) && (self->uses[agent] > 0) == are_used)
                LIST_PUSH(self->recruits, agent);
        }
    }
    if (unused < self->recruits.count)
        LIST_PUSH(self->parties, (struct extent){.first = unused, .end = self->recruits.count});
    if (unused > 0)
        LIST_PUSH(self->parties, (struct extent){.end = unused});
}

/* The verdict on the loser with the next party. To give up counts as a win. */
static enum verdict try_party(struct task_oracle *self)
{
    if (!self->trial) {
        set_assign(self->enlarged, self->loser);
        EXTENT_EACH(i, self->parties.items[self->parties.count - 1])
            set_add(self->enlarged, self->recruits.items[i]);
        self->solver->work +=
            10L * (self->witnesses.count + self->losers.count) + self->loser->size;
        if (witness_within(self, self->enlarged))
            return VERDICT_WINS;
        if (loser_around(self, self->enlarged))
            return VERDICT_LOSES;
    }
    if (!self->by_search || self->growth_ration <= 0) {
        struct set *state = task_start(self->solver->task, self->enlarged);
        const bool may_win = self->by_search || task_solver_relax(self->solver, state, self->goal);
        free(state);
        return may_win ? VERDICT_WINS : VERDICT_LOSES;
    }
    if (!self->trial)
        self->trial = new_attempt(self, self->enlarged);
    const enum verdict verdict = task_attempt_step(self->trial);
    if (verdict == VERDICT_PENDING && self->trial->work <= self->trial_ration)
        return VERDICT_PENDING;
    if (verdict == VERDICT_PENDING) {
        self->growth_ration -= self->trial_ration;
        suspend(self, &self->trial);
        return VERDICT_WINS;
    }
    if (verdict == VERDICT_WINS)
        add_witness(self, self->trial);
    DISCARD(task_attempt_free, self->trial);
    return verdict;
}

/* Returns whether the answer is whole. */
static bool grow(struct task_oracle *self)
{
    if (self->parties.count == 0) {
        LIST_PUSH(self->answer.cores, set_complement(self->loser));
        LIST_PUSH(self->losers, self->loser);
        self->loser = NULL;
        self->answer.cores_shrunk = true;
        return true;
    }
    const enum verdict verdict = try_party(self);
    if (verdict == VERDICT_PENDING)
        return false;
    const struct extent party = self->parties.items[--self->parties.count];
    const int middle = (party.first + party.end) / 2;
    if (verdict == VERDICT_LOSES) {
        set_assign(self->loser, self->enlarged);
    } else if (middle > party.first) {
        LIST_PUSH(self->parties, (struct extent){.first = middle, .end = party.end});
        LIST_PUSH(self->parties, (struct extent){.first = party.first, .end = middle});
    }
    return false;
}

static bool win_by(struct task_oracle *self, const struct set *witness, const char *source)
{
    set_assign(self->witness, witness);
    self->answer =
        (struct answer){.verdict = VERDICT_WINS, .source = source, .enough = self->witness};
    return true;
}

/* Returns whether earlier answers settle the question. */
static bool recall(struct task_oracle *self)
{
    const struct set *witness = witness_within(self, self->question.coalition);
    const struct set *loser = loser_around(self, self->question.coalition);
    self->solver->work += 10L * (1 + self->witnesses.count + self->losers.count);
    if (witness)
        return win_by(self, witness, "an earlier plan");
    if (!loser)
        return false;
    self->answer = (struct answer){
        .verdict = VERDICT_LOSES, .source = "an earlier core", .cores_shrunk = true};
    LIST_PUSH(self->answer.cores, set_complement(loser));
    return true;
}

/* Returns whether the answer is whole. */
static bool decide(struct task_oracle *self)
{
    if (!self->attempt && recall(self))
        return true;
    if (!self->attempt)
        self->attempt = new_attempt(self, self->question.coalition);
    const enum verdict verdict = task_attempt_step(self->attempt);
    if (verdict == VERDICT_WINS)
        return win_by(self, add_witness(self, self->attempt), "plan");
    if (verdict == VERDICT_PENDING) {
        const long effort = self->question.effort;
        if (effort == 0 || self->solver->work - self->asked_at <= effort)
            return false;
        suspend(self, &self->attempt);
        self->answer.verdict = VERDICT_GAVE_UP;
        return true;
    }
    const bool is_relaxed = self->attempt->is_relaxed_loss;
    self->answer = (struct answer){.verdict = VERDICT_LOSES,
                                   .source = is_relaxed ? "relaxation" : "exhaustive search"};
    if (self->question.insight < (is_relaxed ? INSIGHT_CHEAP : INSIGHT_SMALL_CORES))
        return true;
    begin_growth(self);
    return false;
}

static void work(struct oracle *oracle, struct answer *answer)
{
    struct task_oracle *self = (struct task_oracle *)oracle;
    const bool is_whole = self->loser ? grow(self) : decide(self);
    oracle->work = self->solver->work;
    if (!is_whole)
        return;
    *answer = self->answer;
    self->answer = (struct answer){0};
}

static const struct set *witness(struct oracle *oracle)
{
    return ((struct task_oracle *)oracle)->witness;
}

static void free_oracle(struct oracle *oracle)
{
    struct task_oracle *self = (struct task_oracle *)oracle;
    for (int i = 0; i < self->suspended.count; i++)
        task_attempt_free(self->suspended.items[i]);
    task_attempt_free(self->attempt);
    task_attempt_free(self->trial);
    task_solver_free(self->solver);
    set_list_clear(&self->witnesses);
    set_list_clear(&self->losers);
    set_list_clear(&self->answer.cores);
    void *const blocks[] = {self->order,         self->uses,     self->suspended.items,
                            self->witness,       self->loser,    self->recruits.items,
                            self->parties.items, self->enlarged, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct oracle *task_oracle_new(struct task *task, const struct terms *terms)
{
    static const struct oracle_ops ops = {
        .ask = ask, .work = work, .witness = witness, .free = free_oracle};
    const int count = names_count(&task->agents);
    struct task_oracle *self = memory_new(1, sizeof(*self));
    *self = (struct task_oracle){.oracle = {.ops = &ops, .agents = &task->agents, .resumes = true},
                                 .solver = task_solver_new(task),
                                 .goal = task_literals(task, task->goal),
                                 .order = memory_new(count, sizeof(struct ranked)),
                                 .uses = memory_new(count, sizeof(int)),
                                 .witness = set_new(count),
                                 .enlarged = set_new(count)};
    /* Cheap agents join a loser first, so that its core is dear. */
    for (int agent = 0; agent < count; agent++)
        self->order[agent] = (struct ranked){
            .key = set_has(terms->barred, agent) ? INFINITY : (double)terms->wages[agent],
            .item = agent};
    ranking_sort(self->order, count);
    return &self->oracle;
}

const struct task_attempt *task_oracle_attempt(const struct oracle *oracle)
{
    return ((const struct task_oracle *)oracle)->attempt;
}

struct task_solver *task_oracle_solver(const struct oracle *oracle)
{
    return ((const struct task_oracle *)oracle)->solver;
}
