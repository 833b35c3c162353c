/* The rules of a play of a planning task. The coalition chooses an action, and then one of its
 * outcomes is picked. Nothing is solved beforehand: each position is searched when it is reached,
 * and each of its choices within a ration of work, so some may stay unmarked.
 *
 * A play that keeps to a policy is advised by that same policy, so the advice never circles. */
#include "entente/solve/task_play.h"

#include "entente/base/guard.h"
#include "entente/base/watchdog.h"
#include "entente/game/states.h"
#include "entente/solve/task_solver.h"

enum { RATION_FOR_CHOICES = 300000000, MOST_RATION_FOR_ONE = 100000000, UNLIMITED = 0 };

/* What is known of a state. */
struct outlook {
    enum verdict verdict;
    int policy, step; /* after a win */
};

struct outlooks {
    struct task_solver *solver;
    struct states states;
    LIST(struct outlook) each;
    LIST(struct policy) policies;
    struct task_attempt *attempt; /* that is under way, or was stopped */
};

struct task_play {
    struct play play;
    struct task *task;
    struct set *coalition, *state, *next;
    struct outlooks *outlooks; /* which grow as the play is only looked at */
    int action;                /* whose outcome is to be picked */
    json_t *moves;
};

static const struct task_play *task_play_of(const struct play *play)
{
    return (const struct task_play *)play;
}

static struct literals goal_of(const struct task_play *self)
{
    return task_literals(self->task, self->task->goal);
}

static struct outlook *outlook_of(struct outlooks *outlooks, const struct set *state)
{
    LIST_RESERVE(outlooks->each, outlooks->each.count + 1);
    const int number = states_intern(&outlooks->states, state->words);
    if (number == outlooks->each.count)
        LIST_PUSH(outlooks->each, (struct outlook){.verdict = VERDICT_PENDING});
    return &outlooks->each.items[number];
}

/* Searches from a state, unless it is known. The verdict stays pending if the work is stopped. */
static struct outlook look(const struct task_play *self, const struct set *state, long ration)
{
    struct outlooks *outlooks = self->outlooks;
    struct outlook *outlook = outlook_of(outlooks, state);
    if (outlook->verdict != VERDICT_PENDING || ration < 0)
        return *outlook;
    DISCARD(task_attempt_free, outlooks->attempt);
    struct task_attempt *attempt = outlooks->attempt =
        task_attempt_new(outlooks->solver, state, goal_of(self));
    while (!watchdog_poll() && (ration == UNLIMITED || attempt->work < ration) &&
           task_attempt_step(attempt) == VERDICT_PENDING)
        continue;
    if (attempt->verdict == VERDICT_WINS)
        LIST_PUSH(outlooks->policies, policy_copy(&attempt->policy));
    *outlook = (struct outlook){.verdict = attempt->verdict,
                                .policy = outlooks->policies.count - 1,
                                .step = policy_first(&attempt->policy)};
    DISCARD(task_attempt_free, outlooks->attempt);
    return *outlook;
}

/* The action that an outlook advises, or -1. */
static int action_of(const struct task_play *self, struct outlook outlook)
{
    if (outlook.verdict != VERDICT_WINS || outlook.step == POLICY_GOAL)
        return -1;
    return self->outlooks->policies.items[outlook.policy].steps.items[outlook.step].action;
}

/* Puts the state after an outcome into `next`. If the policy has foreseen it, it goes on there. */
static void follow(const struct task_play *self, int action, int outcome)
{
    const int first = self->task->actions.items[action].outcomes.first;
    struct outlook outlook = *outlook_of(self->outlooks, self->state);
    task_apply(self->task, first + outcome, self->state, self->next);
    if (action_of(self, outlook) != action)
        return;
    outlook.step =
        policy_next(&self->outlooks->policies.items[outlook.policy], outlook.step, outcome);
    *outlook_of(self->outlooks, self->next) = outlook;
}

static int outcome_count(const struct task_play *self, int action)
{
    const struct extent outcomes = self->task->actions.items[action].outcomes;
    return outcomes.end - outcomes.first;
}

static void list_actions(struct task_play *self)
{
    struct play *play = &self->play;
    play->choices.count = 0;
    if (!literals_hold(goal_of(self), self->state))
        for (int action = 0; action < self->task->actions.count; action++)
            if (literals_hold(task_precondition(self->task, action), self->state))
                LIST_PUSH(play->choices, action);
    play->decider = play->choices.count > 0 ? PLAY_TEAM : PLAY_OVER;
}

static void restart(struct play *play)
{
    struct task_play *self = (struct task_play *)play;
    struct set *start = task_start(self->task, self->coalition);
    set_assign(self->state, start);
    free(start);
    json_array_clear(self->moves);
    play->length = 0;
    list_actions(self);
}

static char *name(const struct play *play, int choice)
{
    const struct task_play *self = task_play_of(play);
    if (play->decider == PLAY_TEAM)
        return task_action_name(self->task, choice);
    const int first = self->task->actions.items[self->action].outcomes.first;
    return task_outcome_name(self->task, self->action, first + choice, self->state);
}

static void decide(struct play *play, int choice)
{
    struct task_play *self = (struct task_play *)play;
    const bool is_outcome = play->decider == PLAY_OUTCOME;
    self->action = is_outcome ? self->action : choice;
    if (!is_outcome && outcome_count(self, choice) > 1) {
        play->decider = PLAY_OUTCOME;
        play_number_choices(play, outcome_count(self, choice));
        return;
    }
    char *outcome = is_outcome ? name(play, choice) : NULL;
    json_array_append_new(self->moves, task_describe_move(self->task, self->action, outcome));
    free(outcome);
    follow(self, self->action, is_outcome ? choice : 0);
    set_assign(self->state, self->next);
    play->length++;
    list_actions(self);
}

static struct outlook look_beyond(const struct task_play *self, int action, int outcome,
                                  long ration)
{
    follow(self, action, outcome);
    return look(self, self->next, ration);
}

/* The most actions that a winning outlook still takes. */
static int depth_of(const struct task_play *self, struct outlook outlook)
{
    if (outlook.step == POLICY_GOAL)
        return 0;
    int *depths = policy_depths(&self->outlooks->policies.items[outlook.policy], self->task);
    const int depth = depths[outlook.step];
    free(depths);
    return depth;
}

/* Outcomes go against the coalition: one that loses if there is one, and else the slowest. */
static int advise(const struct play *play)
{
    const struct task_play *self = task_play_of(play);
    if (play->decider == PLAY_TEAM)
        return action_of(self, look(self, self->state, UNLIMITED));
    int worst = 0;
    int most = -1;
    for (int outcome = 0; outcome < play->choices.count; outcome++) {
        const struct outlook outlook = look_beyond(self, self->action, outcome, UNLIMITED);
        if (outlook.verdict != VERDICT_WINS)
            return outcome;
        const int depth = depth_of(self, outlook);
        worst = depth > most ? outcome : worst;
        most = depth > most ? depth : most;
    }
    return worst;
}

static void put_verdict(json_t *fields, enum verdict verdict)
{
    result_put(fields, "winning",
               verdict == VERDICT_PENDING ? json_null() : json_boolean(verdict == VERDICT_WINS));
}

/* `rest` is the work that all the choices may still take. */
static enum verdict judge(const struct task_play *self, int action, struct extent outcomes,
                          long *rest)
{
    enum verdict verdict = VERDICT_WINS;
    EXTENT_EACH(outcome, outcomes) {
        const long before = self->outlooks->solver->work;
        const long ration = *rest < MOST_RATION_FOR_ONE ? *rest : MOST_RATION_FOR_ONE;
        const struct outlook outlook = look_beyond(self, action, outcome, ration > 0 ? ration : -1);
        *rest -= self->outlooks->solver->work - before;
        if (outlook.verdict == VERDICT_LOSES)
            return VERDICT_LOSES;
        verdict = outlook.verdict == VERDICT_PENDING ? VERDICT_PENDING : verdict;
    }
    return verdict;
}

static void mark_choices(const struct task_play *self, json_t *result)
{
    const struct play *play = &self->play;
    const struct outlook here = look(self, self->state, UNLIMITED);
    const bool picks = play->decider == PLAY_OUTCOME;
    long rest = RATION_FOR_CHOICES;
    put_verdict(result, picks ? judge(self, self->action,
                                      (struct extent){.end = play->choices.count}, &rest)
                              : here.verdict);
    for (int i = 0; i < play->choices.count; i++) {
        const int action = picks ? self->action : play->choices.items[i];
        const struct extent outcomes = {.first = picks ? i : 0,
                                        .end = picks ? i + 1 : outcome_count(self, action)};
        /* From a lost state every action loses, though not by every outcome. */
        put_verdict(json_array_get(json_object_get(result, "choices"), i),
                    here.verdict == VERDICT_LOSES && !picks ? VERDICT_LOSES
                                                            : judge(self, action, outcomes, &rest));
    }
}

static void report(const struct play *play, json_t *result)
{
    const struct task_play *self = task_play_of(play);
    const struct task *task = self->task;
    int_list literals = {0};
    SET_EACH(fact, self->state)
        if (fact >= task->token_count)
            LIST_PUSH(literals, literal_of(fact));
    result_put(result, "facts", task_describe_literals(task, literals_of(&literals)));
    literals.count = 0;
    EXTENT_EACH(i, task->goal)
        if (!literal_holds(task->literals.items[i], self->state))
            LIST_PUSH(literals, task->literals.items[i]);
    result_put(result, "unmet", task_describe_literals(task, literals_of(&literals)));
    result_put(result, "coalition", result_members(play->agents, self->coalition));
    result_put(result, "moves", json_copy(self->moves));
    result_put(result, "choices", play_describe_choices(play));
    result_put_text(result, "mover", "The coalition");
    if (play->decider == PLAY_OUTCOME) {
        char *action = task_action_name(task, self->action);
        result_put_text(result, "picking", "outcome");
        result_put_text(result, "action", action);
        free(action);
    }
    const bool is_over = play->decider == PLAY_OVER;
    const char *ending = literals.count == 0 ? "won" : "lost";
    result_put_text(result, "state", is_over ? ending : "going");
    if (play->is_solved)
        mark_choices(self, result);
    else
        result_put(result, "winning", is_over ? json_boolean(literals.count == 0) : json_null());
    free(literals.items);
}

static void free_play(struct play *play)
{
    struct task_play *self = (struct task_play *)play;
    struct outlooks *outlooks = self->outlooks;
    for (int i = 0; i < outlooks->policies.count; i++)
        policy_clear(&outlooks->policies.items[i]);
    task_attempt_free(outlooks->attempt);
    task_solver_free(outlooks->solver);
    states_clear(&outlooks->states);
    json_decref(self->moves);
    void *const blocks[] = {outlooks->each.items,
                            outlooks->policies.items,
                            outlooks,
                            self->coalition,
                            self->state,
                            self->next,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct play *task_play_new(struct task *task, const struct set *coalition)
{
    static const struct play_ops ops = {.view = "play",
                                        .restart = restart,
                                        .decide = decide,
                                        .name = name,
                                        .advise = advise,
                                        .no_advice = "no plan reaches the goal from here",
                                        .report = report,
                                        .free = free_play};
    struct outlooks *outlooks = memory_new(1, sizeof(*outlooks));
    *outlooks =
        (struct outlooks){.solver = task_solver_new(task), .states.words = task->start->word_count};
    struct task_play *self = memory_new(1, sizeof(*self));
    *self = (struct task_play){.play = {.ops = &ops, .agents = &task->agents},
                               .task = task,
                               .coalition = set_copy(coalition),
                               .state = set_new(task->fact_count),
                               .next = set_new(task->fact_count),
                               .outlooks = outlooks,
                               .moves = json_array()};
    return &self->play;
}
