/* One question about a planning task: the relaxation first, and then a search in the slice that the
 * relaxation leaves. What the search finds is replayed on the whole task before it counts.
 *
 * A loser often fails on one or two literals of the goal, and the slice for those alone is far
 * smaller. So a long search gives a share of its work to such parts. */
#include "entente/base/guard.h"
#include "entente/base/watchdog.h"
#include "slice.h"
#include "task_search.h"

enum {
    WORK_PER_STEP = 100000,
    WORK_BEFORE_PARTS = 1000000,
    WORK_FOR_A_PART = 1000000,
    PART_SHARE = 8
};

struct task_solver *task_solver_new(struct task *task)
{
    struct task_solver *self = memory_new(1, sizeof(*self));
    self->task = task_keep(task);
    return self;
}

void task_solver_free(struct task_solver *self)
{
    if (!self)
        return;
    relaxed_task_free(self->relaxed);
    task_release(self->task);
    free(self->conflict.items);
    free(self);
}

static bool explore(struct task_solver *self, const struct set *state, struct literals goal,
                    bool thorough)
{
    if (!self->relaxed)
        self->relaxed = relaxed_task_new(self->task);
    const bool reaches = relaxed_task_explore(self->relaxed, state, goal, thorough);
    self->work += self->relaxed->work;
    self->relaxed->work = 0;
    return reaches;
}

bool task_solver_relax(struct task_solver *self, const struct set *state, struct literals goal)
{
    return explore(self, state, goal, false);
}

bool task_solver_reached(const struct task_solver *self, int literal)
{
    return relaxed_task_reached(self->relaxed, literal);
}

void task_search_init(struct task_search *search, const struct task *task)
{
    search->task = task;
    search->goal = task_literals(task, task->goal);
    search->relaxed = relaxed_task_new(task);
    search->state = set_new(task->fact_count);
    search->next = set_new(task->fact_count);
    search->states = (struct states){.words = search->state->word_count};
    search->estimate = INT_MAX;
}

void task_search_clear(struct task_search *search)
{
    relaxed_task_free(search->relaxed);
    states_clear(&search->states);
    free(search->state);
    free(search->next);
}

struct task_attempt *task_attempt_new(struct task_solver *solver, const struct set *state,
                                      struct literals goal)
{
    struct task_attempt *self = memory_new(1, sizeof(*self));
    *self = (struct task_attempt){.solver = solver, .state = set_copy(state), .estimate = INT_MAX};
    for (int i = 0; i < goal.count; i++)
        LIST_PUSH(self->goal, goal.items[i]);
    return self;
}

static void end_search(struct task_attempt *self)
{
    if (self->search)
        DISCARD(self->search->free, self->search);
    DISCARD(task_release, self->slice);
    DISCARD(task_attempt_free, self->part);
}

static void begin_search(struct task_attempt *self)
{
    struct task_solver *solver = self->solver;
    if (!explore(solver, self->state, literals_of(&self->goal), true)) {
        self->is_relaxed_loss = true;
        self->verdict = VERDICT_LOSES;
        return;
    }
    DISCARD(task_release, self->slice);
    self->slice =
        task_slice(solver->relaxed, self->state, literals_of(&self->goal), &self->origins);
    self->action_count = self->slice->actions.count;
    self->search =
        (self->slice->is_nondeterministic ? policy_search_new : plan_search_new)(self->slice);
    solver->work += solver->task->actions.count + 30L * self->slice->literals.count;
}

/* A policy that fails its replay would be a fault of the search, and must not pass for an answer.
 */
static bool accept_policy(struct task_attempt *self)
{
    for (int i = 0; i < self->policy.steps.count; i++) {
        int *action = &self->policy.steps.items[i].action;
        *action = self->origins.items[*action];
    }
    policy_merge_steps(&self->policy, self->solver->task);
    self->tested =
        policy_replay(&self->policy, self->solver->task, self->state, literals_of(&self->goal));
    if (!self->tested)
        watchdog_refuse("a plan failed its replay, which is a fault in Entente");
    return self->tested != NULL;
}

/* A step also ends with each better estimate, so that those can be watched. */
static void go_on(struct task_attempt *self)
{
    struct task_search *search = self->search;
    enum verdict verdict = VERDICT_PENDING;
    while (verdict == VERDICT_PENDING && search->relaxed->work < WORK_PER_STEP &&
           search->estimate == self->estimate && states_have_room(&search->states, 1))
        verdict = search->step(search, &self->policy);
    self->solver->work += search->relaxed->work;
    search->relaxed->work = 0;
    self->state_count = search->states.count;
    self->estimate = search->estimate;
    if (verdict == VERDICT_PENDING)
        return;
    if (verdict == VERDICT_LOSES || accept_policy(self))
        self->verdict = verdict;
    else
        policy_clear(&self->policy);
    end_search(self);
}

static bool is_in_goal(const struct task_attempt *self, const int_list *literals)
{
    int found = 0;
    for (int i = 0; i < literals->count; i++)
        for (int j = 0; j < self->goal.count && found == i; j++)
            found += self->goal.items[j] == literals->items[i];
    return found == literals->count;
}

static void begin_part(struct task_attempt *self, struct literals part)
{
    self->part = task_attempt_new(self->solver, self->state, part);
    self->part->is_part = true;
}

/* Begins the next part, if one is due. What refuted an earlier question is tried at once. */
static void schedule_part(struct task_attempt *self)
{
    const int_list *conflict = &self->solver->conflict;
    const int count = self->goal.count;
    if (self->is_part || self->part || !self->search || count < 2)
        return;
    if (!self->has_recalled) {
        self->has_recalled = true;
        if (conflict->count > 0 && is_in_goal(self, conflict))
            begin_part(self, literals_of(conflict));
        return;
    }
    const int distance = self->second - self->first;
    if (distance >= count || self->work < WORK_BEFORE_PARTS + PART_SHARE * self->part_work)
        return;
    const int pair[] = {self->goal.items[self->first], self->goal.items[self->second]};
    begin_part(self, (struct literals){.items = pair, .count = distance > 0 ? 2 : 1});
    self->first++;
    if (++self->second == count) {
        self->first = 0;
        self->second = distance + 1;
    }
}

static void work_on_part(struct task_attempt *self)
{
    struct task_attempt *part = self->part;
    const long before = part->work;
    const long most = WORK_FOR_A_PART + 100L * self->solver->task->actions.count;
    const enum verdict verdict = task_attempt_step(part);
    self->part_work += part->work - before;
    if (verdict == VERDICT_LOSES) {
        const int_list conflict = part->goal;
        part->goal = self->solver->conflict;
        self->solver->conflict = conflict;
        self->verdict = VERDICT_LOSES;
        self->state_count += part->state_count;
        end_search(self);
    } else if (verdict == VERDICT_WINS || part->work > most) {
        DISCARD(task_attempt_free, self->part);
    }
}

enum verdict task_attempt_step(struct task_attempt *self)
{
    const long before = self->solver->work;
    if (self->verdict != VERDICT_PENDING)
        return self->verdict;
    schedule_part(self);
    if (self->part)
        work_on_part(self);
    else if (self->search)
        go_on(self);
    else
        begin_search(self);
    self->work += self->solver->work - before;
    return self->verdict;
}

void task_attempt_free(struct task_attempt *self)
{
    if (!self)
        return;
    end_search(self);
    policy_clear(&self->policy);
    free(self->origins.items);
    free(self->goal.items);
    free(self->tested);
    free(self->state);
    free(self);
}
