/* Whether specifications are disjoint or equivalent (Definition 11). What would show that they are
 * not becomes facts of a fork, and the logic looks for a play that makes one true. */
#include <string.h>

#include "follow.h"

struct comparer {
    struct model *fork;
    const char *names[2];
    struct prescription prescriptions[2];
    int_list faults;
};

/* Takes over the name. */
static void add_fact(struct model *fork, char *name, int condition)
{
    const int fact = condition == EXPRESSION_FALSE ? -1 : names_intern(&fork->fact_names, name);
    if (fact == fork->facts.count)
        LIST_PUSH(fork->facts, condition);
    else if (fact >= 0)
        fork->facts.items[fact] =
            pool_apply(&fork->pool, OP_OR, fork->facts.items[fact], condition);
    free(name);
}

static void find_differences(struct comparer *self, int agent)
{
    struct model *fork = self->fork;
    const int count = model_action_count(fork, agent);
    int *permitted = memory_new(2 * (size_t)count, sizeof(int));
    prescription_permit(&self->prescriptions[0], fork, agent, permitted);
    prescription_permit(&self->prescriptions[1], fork, agent, permitted + count);
    for (int i = 0; i < 2 * count; i++) {
        const int alone = pool_apply(&fork->pool, OP_AND, permitted[i],
                                     pool_not(&fork->pool, permitted[(i + count) % (2 * count)]));
        LIST_PUSH(self->faults, alone);
        add_fact(fork,
                 text_format("only %s permits %s", self->names[i >= count],
                             names_at(&fork->agents.items[agent].actions, i % count)),
                 alone);
    }
    free(permitted);
}

static void find_overlap(struct comparer *self, int agent)
{
    struct model *fork = self->fork;
    const int both =
        pool_apply(&fork->pool, OP_AND, prescription_applies(&self->prescriptions[0], fork, agent),
                   prescription_applies(&self->prescriptions[1], fork, agent));
    LIST_PUSH(self->faults, both);
    for (int i = 0; i < 2; i++)
        add_fact(fork, text_copy(self->names[i]), both);
}

static void find_overlap_within(struct comparer *self, int agent)
{
    struct model *fork = self->fork;
    const struct prescription *prescription = &self->prescriptions[0];
    int_list conditions = {0};
    for (int i = 0; i < prescription->rules.count; i++)
        if (prescription->rules.items[i].agent == agent)
            LIST_PUSH(conditions, prescription->rules.items[i].condition);
    const int several =
        pool_apply(&fork->pool, OP_LESS, 1,
                   pool_join(&fork->pool, OP_ADD, conditions.items, conditions.count));
    LIST_PUSH(self->faults, several);
    for (int i = 0; i < prescription->rules.count; i++)
        if (prescription->rules.items[i].agent == agent)
            add_fact(
                fork, text_copy(prescription->rules.items[i].text),
                pool_apply(&fork->pool, OP_AND, several, prescription->rules.items[i].condition));
    free(conditions.items);
}

static bool follow_both(struct comparer *self, struct comparison *request, struct error *error)
{
    for (int i = 0; i < 2 && request->strategies[i]; i++) {
        self->names[i] = request->strategies[i]->names.items[0];
        if (!commitment_follow(request->strategies[i], self->fork, &self->prescriptions[i],
                               error)) {
            request->at_fault = i;
            return false;
        }
    }
    for (int agent = 0; self->names[1] && agent < self->fork->agents.count; agent++)
        if (!self->prescriptions[0].does[agent].count != !self->prescriptions[1].does[agent].count)
            return error_set(error, "only one of the two is for %s",
                             names_at(&self->fork->agent_names, agent));
    return true;
}

/* Replaces the fork's facts by the reasons, and last by `(fault)`, which is true with any. */
static void state_faults(struct comparer *self, bool of_equivalence)
{
    struct model *fork = self->fork;
    names_free(&fork->fact_names);
    fork->facts.count = 0;
    for (int agent = 0; agent < fork->agents.count; agent++) {
        if (of_equivalence)
            find_differences(self, agent);
        else if (self->names[1])
            find_overlap(self, agent);
        else
            find_overlap_within(self, agent);
    }
    const int fault = pool_join(&fork->pool, OP_OR, self->faults.items, self->faults.count);
    names_intern(&fork->fact_names, "(fault)");
    LIST_PUSH(fork->facts, fault);
    /* Every state that can be reached counts, even if no fair play goes on from it. */
    fork->fairness.count = 0;
}

struct run *comparison_start(struct game *base, struct comparison *request, struct error *error)
{
    static const char text[] = "A G not \"(fault)\"";
    request->at_fault = -1;
    struct model *fork = fork_committed(base, NULL, NULL, error);
    if (!fork)
        return NULL;
    struct comparer self = {.fork = fork,
                            .prescriptions = {prescription_new(fork), prescription_new(fork)}};
    const bool valid = follow_both(&self, request, error);
    if (valid)
        state_faults(&self, request->of_equivalence);
    prescription_free(&self.prescriptions[0]);
    prescription_free(&self.prescriptions[1]);
    free(self.faults.items);
    if (!valid) {
        game_release(&fork->game);
        return NULL;
    }
    struct space_cache *spaces = space_cache_of_fork(fork, error);
    if (!spaces)
        return NULL;
    struct sentence *sentence =
        sentence_read(fork, &(struct place){.text = text}, 0, (int)strlen(text), NULL);
    struct run *run = holds_start(
        spaces, sentence, 0, &(struct logic_options){.engine = "auto", .memory = MEMORY_PERFECT},
        SHOW_COUNTEREXAMPLES);
    space_cache_release(spaces);
    return run;
}

/* The facts of the play's last state are the reasons. */
static void report_play(json_t *result, json_t *answer)
{
    json_t *play = json_array_get(json_object_get(answer, "counterexample"), 0);
    const json_t *moves = json_object_get(play, "moves");
    json_t *reasons = json_copy(json_object_get(play, "facts"));
    json_array_remove(reasons, json_array_size(reasons) - 1);
    json_object_del(play, "claim");
    json_array_clear(json_object_get(play, "start_facts"));
    json_array_clear(json_object_get(play, "facts"));
    for (size_t i = 0; i < json_array_size(moves); i++)
        json_array_clear(json_object_get(json_array_get(moves, i), "facts"));
    json_object_set(result, "counterexample", play);
    result_put(result, "reasons", reasons);
}

void comparison_report(const struct comparison *request, struct run *run, json_t *result)
{
    json_t *answer = json_object();
    run_report(run, answer);
    json_object_set(result, request->of_equivalence ? "equivalent" : "disjoint",
                    json_object_get(answer, "holds"));
    json_object_set(result, "states", json_object_get(answer, "states"));
    json_object_set(result, "fault", json_object_get(answer, "fault"));
    if (result_has(answer, "counterexample"))
        report_play(result, answer);
    json_decref(answer);
}
