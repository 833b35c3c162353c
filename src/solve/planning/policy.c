/* Policies, and their replay. That shares nothing with the searches but `task_apply`.
 *
 * Many states may come to one step. They can only differ in their futures by the facts that this
 * step or a later one tests, so the replay keeps no others, and follows each such state once. */
#include "entente/solve/policy.h"

#include "entente/base/guard.h"
#include "entente/base/interner.h"

void policy_add_step(struct policy *self, int action)
{
    LIST_PUSH(self->steps, (struct policy_step){.action = action, .first_next = self->next.count});
}

struct policy policy_copy(const struct policy *self)
{
    struct policy copy = *self;
    LIST_DETACH(copy.steps);
    LIST_DETACH(copy.next);
    return copy;
}

void policy_clear(struct policy *self)
{
    free(self->steps.items);
    free(self->next.items);
    *self = (struct policy){0};
}

static int outcome_count(const struct policy *self, const struct task *task, int step)
{
    const struct extent outcomes = task->actions.items[self->steps.items[step].action].outcomes;
    return outcomes.end - outcomes.first;
}

int *policy_depths(const struct policy *self, const struct task *task)
{
    int *depths = memory_new(self->steps.count, sizeof(int));
    for (int step = self->steps.count - 1; step >= 0; step--) {
        for (int i = 0; i < outcome_count(self, task, step); i++) {
            const int next = policy_next(self, step, i);
            const int depth = 1 + (next == POLICY_GOAL ? 0 : depths[next]);
            depths[step] = depth > depths[step] ? depth : depths[step];
        }
    }
    return depths;
}

void policy_merge_steps(struct policy *self, const struct task *task)
{
    /* From the last step back, each gets the number of its action and its successors' numbers. The
     * first step is unlike all that follow it, so it gets the highest. */
    struct interner distinct = {0};
    int *numbers = memory_new(self->steps.count, sizeof(int));
    for (int step = self->steps.count - 1; step >= 0; step--) {
        interner_draft_int(&distinct, self->steps.items[step].action);
        for (int i = 0; i < outcome_count(self, task, step); i++) {
            const int next = policy_next(self, step, i);
            interner_draft_int(&distinct, next == POLICY_GOAL ? POLICY_GOAL : numbers[next]);
        }
        numbers[step] = interner_close(&distinct);
    }
    self->steps.count = self->next.count = 0;
    for (int step = 0; step < distinct.count; step++) {
        const int *key = interner_key(&distinct, distinct.count - 1 - step);
        policy_add_step(self, key[0]);
        for (int i = 1; i <= outcome_count(self, task, step); i++)
            LIST_PUSH(self->next,
                      key[i] == POLICY_GOAL ? POLICY_GOAL : distinct.count - 1 - key[i]);
    }
    interner_free(&distinct);
    free(numbers);
}

static void add_facts(struct set *facts, struct literals literals)
{
    for (int i = 0; i < literals.count; i++)
        set_add(facts, literal_variable(literals.items[i]));
}

/* Fills in what is tested from each step on. Returns false if a step leads back. */
static bool find_tested(const struct policy *self, const struct task *task, struct literals goal,
                        struct set **tested)
{
    for (int step = self->steps.count - 1; step >= 0; step--) {
        const int action = self->steps.items[step].action;
        tested[step] = set_new(task->fact_count);
        add_facts(tested[step], goal);
        add_facts(tested[step], task_precondition(task, action));
        EXTENT_EACH(i, task_effects(task, action))
            add_facts(tested[step], task_literals(task, task->effects.items[i].condition));
        for (int i = 0; i < outcome_count(self, task, step); i++) {
            const int next = policy_next(self, step, i);
            if (next != POLICY_GOAL && (next <= step || next >= self->steps.count))
                return false;
            if (next != POLICY_GOAL)
                set_unite(tested[step], tested[next]);
        }
    }
    return true;
}

static void arrive(struct interner *states, struct set *state, const struct set *tested)
{
    set_intersect(state, tested);
    interner_add(states, state, set_bytes(state));
}

static bool always_wins(const struct policy *self, const struct task *task, const struct set *start,
                        struct literals goal, struct set *const *tested)
{
    struct interner *arrivals = memory_new(self->steps.count, sizeof(*arrivals));
    struct set *next = set_copy(start);
    arrive(&arrivals[0], next, tested[0]);
    bool wins = true;
    for (int step = 0; step < self->steps.count; step++) {
        const int action = self->steps.items[step].action;
        const struct extent outcomes = task->actions.items[action].outcomes;
        for (int i = 0; wins && i < arrivals[step].count; i++) {
            const struct set *state = interner_key(&arrivals[step], i);
            guard_check();
            wins = literals_hold(task_precondition(task, action), state);
            EXTENT_EACH(outcome, outcomes) {
                const int after = policy_next(self, step, outcome - outcomes.first);
                task_apply(task, outcome, state, next);
                if (after == POLICY_GOAL)
                    wins &= literals_hold(goal, next);
                else
                    arrive(&arrivals[after], next, tested[after]);
            }
        }
        interner_free(&arrivals[step]);
    }
    free(next);
    free(arrivals);
    return wins;
}

struct set *policy_replay(const struct policy *self, const struct task *task,
                          const struct set *state, struct literals goal)
{
    struct set *facts = NULL;
    if (self->steps.count == 0) {
        if (!literals_hold(goal, state))
            return NULL;
        facts = set_new(task->fact_count);
        add_facts(facts, goal);
        return facts;
    }
    struct set **tested = memory_new(self->steps.count, sizeof(*tested));
    if (find_tested(self, task, goal, tested) && always_wins(self, task, state, goal, tested))
        facts = set_copy(tested[0]);
    for (int step = 0; step < self->steps.count; step++)
        free(tested[step]);
    free(tested);
    return facts;
}
