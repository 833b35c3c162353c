/* Whether specifications are disjoint or equivalent (Definition 11). What would show that they are
 * not becomes facts of a fork, and the logic looks for a play that makes one true. */
#include <string.h>

#include "render/render.h"
#include "session/commitments.h"
#include "session/models.h"
#include "session/setup.h"

struct comparison {
    struct model *fork;
    const char *names[2];
    struct orders orders[2];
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

static void find_differences(struct comparison *self, int agent)
{
    struct model *fork = self->fork;
    const int count = model_action_count(fork, agent);
    int *permitted = memory_new(2 * (size_t)count, sizeof(int));
    orders_permit(&self->orders[0], fork, agent, permitted);
    orders_permit(&self->orders[1], fork, agent, permitted + count);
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

static void find_overlap(struct comparison *self, int agent)
{
    struct model *fork = self->fork;
    const int both = pool_apply(&fork->pool, OP_AND, orders_apply(&self->orders[0], fork, agent),
                                orders_apply(&self->orders[1], fork, agent));
    LIST_PUSH(self->faults, both);
    for (int i = 0; i < 2; i++)
        add_fact(fork, text_copy(self->names[i]), both);
}

static void find_overlap_within(struct comparison *self, int agent)
{
    struct model *fork = self->fork;
    const struct orders *orders = &self->orders[0];
    int_list conditions = {0};
    for (int i = 0; i < orders->rules.count; i++)
        if (orders->rules.items[i].agent == agent)
            LIST_PUSH(conditions, orders->rules.items[i].condition);
    const int several =
        pool_apply(&fork->pool, OP_LESS, 1,
                   pool_join(&fork->pool, OP_ADD, conditions.items, conditions.count));
    LIST_PUSH(self->faults, several);
    for (int i = 0; i < orders->rules.count; i++)
        if (orders->rules.items[i].agent == agent)
            add_fact(fork, text_copy(orders->rules.items[i].text),
                     pool_apply(&fork->pool, OP_AND, several, orders->rules.items[i].condition));
    free(conditions.items);
}

static bool follow_argument(struct call *call, const struct game_object *game,
                            struct comparison *self, int index)
{
    json_t *commitment = call_commitment(
        call, game, &(text_list){.items = &call->arguments.items[index].text, .count = 1});
    const bool valid =
        commitment && commitment_follow(commitment, self->fork, &self->orders[index], call->error);
    json_decref(commitment);
    return valid || call_blame(call, index);
}

static bool are_for_the_same_agents(const struct call *call, const struct comparison *self)
{
    for (int agent = 0; self->names[1] && agent < self->fork->agents.count; agent++)
        if (!self->orders[0].does[agent].count != !self->orders[1].does[agent].count)
            return error_set(call->error, "only one of the two is for %s",
                             names_at(&self->fork->agent_names, agent));
    return true;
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

/* Takes over the fork. */
static bool search(struct call *call, struct model *fork, int fault)
{
    static const char text[] = "A G not \"(fault)\"";
    names_intern(&fork->fact_names, "(fault)");
    LIST_PUSH(fork->facts, fault);
    fork->fairness.count = 0;
    struct space_cache *spaces = space_cache_of_fork(fork, call->error);
    if (!spaces)
        return false;
    struct sentence *sentence =
        sentence_read(fork, &(struct place){.text = text}, 0, (int)strlen(text), NULL);
    struct run *run = holds_start(
        spaces, sentence, 0, &(struct logic_options){.engine = "auto", .memory = MEMORY_PERFECT},
        SHOW_COUNTEREXAMPLES);
    json_t *answer = json_object();
    const enum stop stop = run_advance(run, 0, NULL);
    run_report(run, answer);
    call_report_stop(call, stop, stop ? "paused" : "done");
    json_object_set(call->result, call->command->name, json_object_get(answer, "holds"));
    json_object_set(call->result, "states", json_object_get(answer, "states"));
    json_object_set(call->result, "fault", json_object_get(answer, "fault"));
    if (result_has(answer, "counterexample"))
        report_play(call->result, answer);
    json_decref(answer);
    run_free(run);
    space_cache_release(spaces);
    return conclude_or_fail(call, NULL);
}

bool compare_specifications(struct call *call)
{
    const struct game_object *game = session_game(call->session, call->error);
    struct model *fork = game ? fork_committed(game->base, NULL, NULL, call->error) : NULL;
    if (!fork)
        return false;
    struct comparison self = {.fork = fork,
                              .names = {call_argument(call, 0), call_argument(call, 1)},
                              .orders = {orders_new(fork), orders_new(fork)}};
    const bool valid = follow_argument(call, game, &self, 0) &&
                       (!self.names[1] || follow_argument(call, game, &self, 1)) &&
                       are_for_the_same_agents(call, &self);
    names_free(&fork->fact_names);
    fork->facts.count = 0;
    for (int agent = 0; valid && agent < fork->agents.count; agent++)
        (text_equal(call->command->name, "equivalent") ? find_differences
         : self.names[1]                               ? find_overlap
                                                       : find_overlap_within)(&self, agent);
    const int fault = pool_join(&fork->pool, OP_OR, self.faults.items, self.faults.count);
    orders_free(&self.orders[0]);
    orders_free(&self.orders[1]);
    free(self.faults.items);
    if (!valid)
        game_release(&fork->game);
    return valid && search(call, fork, fault);
}
