/* The runs behind `check` and `why` on a planning task. The events follow the search's estimate on
 * its way down. To explain a loss, a part of the goal is singled out: the literals that even the
 * relaxation misses, or else a few that cannot be reached together, found by deletion. */
#include <limits.h>

#include "../../deletion.h"
#include "entente/base/guard.h"
#include "entente/solve/task_play.h"
#include "task_oracle.h"

enum { NAMES_IN_A_SENTENCE = 12, LEAST_WORK_FOR_A_PART = 20000000, PARTS_GIVEN_UP = 3 };

struct task_check {
    struct run run;
    struct task *task;
    struct knowledge *knowledge;
    struct oracle *oracle;
    struct set *coalition;
    bool explains;
    struct answer answer;
    bool has_relaxed, has_exhausted;
    int estimate;
    long next_count; /* of states, at which a search without progress is next heard of */
    json_t *findings;

    struct set *part; /* of the goal's literals, by position; NULL until a loss is explained */
    struct deletion deletion;
    struct task_attempt *attempt;
    long ration; /* for all the attempts on parts */
};

static void tell(struct task_check *self, const char *kind, json_t *fields, json_t *text)
{
    result_put(fields, "text", text);
    run_tell(&self->run, kind, fields);
}

static void tell_progress(struct task_check *self, const struct task_attempt *attempt)
{
    if (!self->has_relaxed) {
        self->has_relaxed = true;
        tell(self, "relaxation", json_pack("{sb}", "reached", !attempt->is_relaxed_loss),
             attempt->is_relaxed_loss
                 ? json_string("the goal is out of reach even if no action undoes anything")
                 : json_sprintf("the goal is within reach if no action undoes anything; %d of the "
                                "%d actions can help",
                                attempt->action_count, self->task->actions.count));
    }
    if (attempt->estimate < self->estimate || attempt->state_count >= self->next_count) {
        self->estimate = attempt->estimate;
        self->next_count = 2 * attempt->state_count + 100;
        tell(self, "progress",
             json_pack("{sisI}", "estimate", attempt->estimate, "states",
                       (json_int_t)attempt->state_count),
             json_sprintf("after %ld state%s, the best seems %d action%s from the goal",
                          attempt->state_count, text_plural(attempt->state_count),
                          attempt->estimate, text_plural(attempt->estimate)));
    }
    if (attempt->verdict == VERDICT_LOSES && !attempt->is_relaxed_loss && !self->has_exhausted) {
        self->has_exhausted = true;
        tell(self, "exhaustion", json_pack("{sI}", "states", (json_int_t)attempt->state_count),
             json_sprintf("nothing is left to try, after %ld state%s", attempt->state_count,
                          text_plural(attempt->state_count)));
    }
}

static json_t *about(const struct task_check *self, const char *before, const struct set *agents,
                     const char *after)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs(before, out);
    names_write_set(out, &self->task->agents, agents, NAMES_IN_A_SENTENCE);
    fputs(after, out);
    char *sentence = text_end(&builder);
    json_t *text = result_text(sentence);
    free(sentence);
    return text;
}

static void conclude(struct task_check *self)
{
    const struct task_attempt *attempt = task_oracle_attempt(self->oracle);
    const bool wins = self->answer.verdict == VERDICT_WINS;
    result_put_flag(self->findings, "winning", wins);
    result_put_text(self->findings, "decided_by", self->answer.source);
    result_put_number(self->findings, "searched", (double)attempt->state_count);
    if (wins) {
        knowledge_add_winner(self->knowledge, self->answer.enough);
    } else {
        const struct set *core = self->answer.cores.items[0];
        json_t *members = result_members(&self->task->agents, core);
        knowledge_add_core(self->knowledge, core);
        json_object_set(self->findings, self->explains ? "blockers" : "barricade", members);
        tell(self, "barricade", json_pack("{so}", "core", members),
             set_is_empty(core) ? json_string("so does everyone together")
                                : about(self, "every winner needs one of ", core, ""));
    }
    tell(self, "check", json_pack("{sb}", "winning", wins),
         about(self, "", self->coalition, wins ? " wins" : " loses"));
    if (wins && self->explains) {
        policy_report(&attempt->policy, self->task, attempt->state, self->findings);
        result_put(self->findings, "used",
                   result_members(&self->task->agents, self->answer.enough));
    }
}

static int_list literals_in_part(const struct task_check *self)
{
    int_list literals = {0};
    SET_EACH(position, self->part)
        LIST_PUSH(literals, self->task->literals.items[self->task->goal.first + position]);
    return literals;
}

/* Takes a verdict on the part, and begins to try the next. Returns whether there is none. */
static bool narrow(struct task_check *self, bool is_out_of_reach)
{
    const bool goes_on = deletion_advance(&self->deletion, self->part, is_out_of_reach, NULL);
    int_list literals = literals_in_part(self);
    DISCARD(task_attempt_free, self->attempt);
    if (goes_on)
        self->attempt =
            task_attempt_new(task_oracle_solver(self->oracle),
                             task_oracle_attempt(self->oracle)->state, literals_of(&literals));
    else
        result_put(self->findings, "unreached",
                   task_describe_literals(self->task, literals_of(&literals)));
    free(literals.items);
    return !goes_on;
}

static bool begin_narrowing(struct task_check *self)
{
    const struct task_attempt *whole = task_oracle_attempt(self->oracle);
    struct task_solver *solver = task_oracle_solver(self->oracle);
    const struct literals goal = literals_of(&whole->goal);
    self->part = set_new(goal.count);
    self->ration = PARTS_GIVEN_UP * (LEAST_WORK_FOR_A_PART + whole->work);
    const bool is_relaxed_loss = !task_solver_relax(solver, whole->state, goal);
    for (int i = 0; i < goal.count; i++) {
        if (!is_relaxed_loss || !task_solver_reached(solver, goal.items[i]))
            set_add(self->part, i);
        if (!is_relaxed_loss)
            LIST_PUSH(self->deletion.candidates, i);
    }
    return narrow(self, true);
}

static bool try_part(struct task_check *self)
{
    const long before = self->attempt->work;
    const long most = LEAST_WORK_FOR_A_PART + task_oracle_attempt(self->oracle)->work;
    const enum verdict verdict =
        self->ration > 0 ? task_attempt_step(self->attempt) : VERDICT_GAVE_UP;
    self->ration -= self->attempt->work - before;
    if (verdict == VERDICT_PENDING && self->attempt->work <= most)
        return false;
    return narrow(self, verdict == VERDICT_LOSES);
}

static bool step(struct run *run)
{
    struct task_check *self = (struct task_check *)run;
    if (self->attempt)
        return try_part(self);
    self->oracle->ops->work(self->oracle, &self->answer);
    tell_progress(self, task_oracle_attempt(self->oracle));
    if (self->answer.verdict == VERDICT_PENDING)
        return false;
    conclude(self);
    return !self->explains || self->answer.verdict == VERDICT_WINS || begin_narrowing(self);
}

static void report(const struct run *run, json_t *result)
{
    const struct task_check *self = (const struct task_check *)run;
    result_put(result, "coalition", result_members(&self->task->agents, self->coalition));
    result_put(result, "winning", json_null());
    result_put(result, self->explains ? "blockers" : "barricade", json_null());
    result_put(result, "decided_by", json_null());
    if (!self->explains)
        result_put_flag(result, "cached", false);
    json_object_update(result, self->findings);
}

static void set_scene(const struct run *run, json_t *scene)
{
    const struct task_check *self = (const struct task_check *)run;
    result_put_text(scene, "shows", "descent");
    result_put(scene, "coalition", result_members(&self->task->agents, self->coalition));
}

static void free_check(struct run *run)
{
    struct task_check *self = (struct task_check *)run;
    task_attempt_free(self->attempt);
    self->oracle->ops->free(self->oracle);
    set_list_clear(&self->answer.cores);
    knowledge_release(self->knowledge);
    json_decref(self->findings);
    free(self->deletion.candidates.items);
    free(self->coalition);
    free(self->part);
    free(self);
}

struct run *task_check_start(struct task *task, const struct problem *problem,
                             const struct set *coalition, bool explains)
{
    static const char *const kinds[] = {"relaxation", "progress", "exhaustion",
                                        "barricade",  "check",    NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .step = step,
                                         .report = report,
                                         .free = free_check,
                                         .set_scene = set_scene};
    struct task_check *self = memory_new(1, sizeof(*self));
    *self = (struct task_check){.run.type = &type,
                                .task = task, /* which the oracle keeps */
                                .knowledge = knowledge_keep(problem->knowledge),
                                .oracle = task_oracle_new(task, problem->terms),
                                .coalition = set_copy(coalition),
                                .explains = explains,
                                .estimate = INT_MAX,
                                .next_count = 100,
                                .findings = json_object()};
    self->oracle->ops->ask(self->oracle, &(struct question){.coalition = self->coalition,
                                                            .insight = INSIGHT_SMALL_CORES});
    return &self->run;
}
