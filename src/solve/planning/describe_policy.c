/* Moves, outcomes and policies of a planning task, as the fields of results. */
#include "entente/solve/task_play.h"

static json_t *take_text(char *text)
{
    json_t *value = result_text(text);
    free(text);
    return value;
}

json_t *task_describe_literals(const struct task *task, struct literals literals)
{
    json_t *names = json_array();
    for (int i = 0; i < literals.count; i++)
        json_array_append_new(names, take_text(task_literal_name(task, literals.items[i])));
    return names;
}

json_t *task_describe_move(const struct task *task, int action, const char *outcome)
{
    json_t *move = json_pack("{soso}", "move", take_text(task_action_name(task, action)), "call",
                             take_text(task_action_call(task, action)));
    if (outcome)
        result_put_text(move, "outcome", outcome);
    return move;
}

/* Whether each outcome of an action has this change, as written. */
static bool is_common(const struct task *task, int action, int literal)
{
    EXTENT_EACH(outcome, task->actions.items[action].outcomes) {
        bool has_it = false;
        EXTENT_EACH(effect, task->outcomes.items[outcome])
            EXTENT_EACH(i, task->effects.items[effect].changes)
                has_it |= task->literals.items[i] == literal;
        if (!has_it)
            return false;
    }
    return true;
}

char *task_outcome_name(const struct task *task, int action, int outcome, const struct set *state)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const char *separator = "";
    EXTENT_EACH(number, task->outcomes.items[outcome]) {
        const struct task_effect *effect = &task->effects.items[number];
        if (!literals_hold(task_literals(task, effect->condition), state))
            continue;
        EXTENT_EACH(i, effect->changes) {
            if (is_common(task, action, task->literals.items[i]))
                continue;
            char *name = task_literal_name(task, task->literals.items[i]);
            fprintf(out, "%s%s", separator, name);
            separator = ", ";
            free(name);
        }
    }
    fputs(*separator ? "" : "nothing more", out);
    return text_end(&builder);
}

static json_t *longest_play(const struct policy *policy, const struct task *task,
                            const struct set *start)
{
    json_t *moves = json_array();
    int *depths = policy_depths(policy, task);
    struct set *state = set_copy(start);
    struct set *next = set_copy(start);
    for (int step = policy_first(policy); step != POLICY_GOAL;) {
        const int action = policy->steps.items[step].action;
        const struct extent outcomes = task->actions.items[action].outcomes;
        int worst = 0;
        while (depths[step] > 1 && (policy_next(policy, step, worst) == POLICY_GOAL ||
                                    depths[policy_next(policy, step, worst)] < depths[step] - 1))
            worst++;
        char *outcome = outcomes.end - outcomes.first > 1
                            ? task_outcome_name(task, action, outcomes.first + worst, state)
                            : NULL;
        json_array_append_new(moves, task_describe_move(task, action, outcome));
        free(outcome);
        task_apply(task, outcomes.first + worst, state, next);
        set_assign(state, next);
        step = policy_next(policy, step, worst);
    }
    free(next);
    free(state);
    free(depths);
    return moves;
}

/* An outcome is named as in the first state that comes to its step. */
static json_t *all_steps(const struct policy *policy, const struct task *task,
                         const struct set *start)
{
    json_t *steps = json_array();
    struct set **states = memory_new(policy->steps.count, sizeof(*states));
    states[0] = set_copy(start);
    for (int step = 0; step < policy->steps.count; step++) {
        const int action = policy->steps.items[step].action;
        const struct extent outcomes = task->actions.items[action].outcomes;
        json_t *branches = json_array();
        EXTENT_EACH(outcome, outcomes) {
            const int next = policy_next(policy, step, outcome - outcomes.first);
            json_array_append_new(
                branches,
                json_pack("{soso}", "outcome",
                          take_text(task_outcome_name(task, action, outcome, states[step])), "step",
                          next == POLICY_GOAL ? json_null() : json_integer(next + 1)));
            if (next == POLICY_GOAL || states[next])
                continue;
            states[next] = set_new(task->fact_count);
            task_apply(task, outcome, states[step], states[next]);
        }
        json_t *row = task_describe_move(task, action, NULL);
        result_put(row, "next", branches);
        json_array_append_new(steps, row);
        free(states[step]);
    }
    free(states);
    return steps;
}

void policy_report(const struct policy *policy, const struct task *task, const struct set *start,
                   json_t *result)
{
    json_t *moves = longest_play(policy, task, start);
    result_put_number(result, "within", (double)json_array_size(moves));
    result_put(result, "moves", moves);
    if (policy->next.count > policy->steps.count) {
        result_put(result, "policy", all_steps(policy, task, start));
        return;
    }
    json_t *plan = json_array();
    for (size_t i = 0; i < json_array_size(moves); i++)
        json_array_append(plan, json_object_get(json_array_get(moves, i), "call"));
    result_put(result, "plan", plan);
}
