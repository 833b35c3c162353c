/* Exact counts of what is known. Counting is harder than seeking, so it has a limit of its own. */
#include "entente/solve/knowledge.h"

enum { MOST_NODES = 1000000, WINNING = 0, LOSING, UNKNOWN, COUNTS };

struct counter {
    struct run run;
    struct knowledge *knowledge;
    long next_measurement; /* in nodes made */
    long folds;
    mpz_t counts[COUNTS];
};

static bool too_large(struct counter *self)
{
    if (dd_nodes_made() < self->next_measurement)
        return false;
    if (dd_size(self->knowledge->winning) + dd_size(self->knowledge->losing) > MOST_NODES)
        return true;
    self->next_measurement = dd_nodes_made() + MOST_NODES / 4;
    return false;
}

static void tell_fold(struct counter *self)
{
    const struct knowledge *knowledge = self->knowledge;
    if (watchdog_poll() || !run_is_milestone(++self->folds))
        return;
    run_say(
        &self->run, "fold",
        json_pack("{sisi}", "winners", knowledge->folded_winners, "cores", knowledge->folded_cores),
        "the diagrams hold %d of %d winner%s and %d of %d core%s", knowledge->folded_winners,
        knowledge->winners.count, text_plural(knowledge->winners.count), knowledge->folded_cores,
        knowledge->cores.count, text_plural(knowledge->cores.count));
}

static void tell_counts(struct counter *self)
{
    static const char *const subjects[COUNTS] = {
        [WINNING] = "known to win", [LOSING] = "known to lose", [UNKNOWN] = "not yet decided"};
    for (int i = 0; i < COUNTS; i++) {
        json_t *count = result_count(self->counts[i]);
        run_say(&self->run, "count", json_pack("{so}", "count", count), "coalitions %s: %s",
                subjects[i], json_string_value(count));
    }
}

static bool step(struct run *run)
{
    struct counter *self = (struct counter *)run;
    struct knowledge *knowledge = self->knowledge;
    if (!knowledge->complete && too_large(self)) {
        watchdog_refuse("counting needs a diagram of more than 1,000,000 nodes");
        return false;
    }
    if (!knowledge_fold(knowledge)) {
        tell_fold(self);
        return false;
    }
    dd_count(self->counts[WINNING], knowledge->winning, 0, knowledge->agent_count);
    dd_count(self->counts[LOSING], knowledge->losing, 0, knowledge->agent_count);
    mpz_setbit(self->counts[UNKNOWN], knowledge->agent_count);
    mpz_sub(self->counts[UNKNOWN], self->counts[UNKNOWN], self->counts[WINNING]);
    mpz_sub(self->counts[UNKNOWN], self->counts[UNKNOWN], self->counts[LOSING]);
    if (knowledge->complete)
        mpz_swap(self->counts[UNKNOWN], self->counts[LOSING]);
    tell_counts(self);
    return true;
}

static void report(const struct run *run, json_t *result)
{
    static const char *const fields[] = {"winning_count", "losing_count", "unknown_count"};
    const struct counter *self = (const struct counter *)run;
    for (int i = 0; i < COUNTS; i++)
        result_put(result, fields[i], run->finished ? result_count(self->counts[i]) : json_null());
    result_put_number(result, "winners", self->knowledge->winners.count);
    result_put_number(result, "cores", self->knowledge->cores.count);
}

static void free_counter(struct run *run)
{
    struct counter *self = (struct counter *)run;
    for (int i = 0; i < COUNTS; i++)
        mpz_clear(self->counts[i]);
    knowledge_release(self->knowledge);
    free(self);
}

struct run *knowledge_count(struct knowledge *knowledge)
{
    static const char *const kinds[] = {"fold", "count", NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .is_aside = true,
                                         .step = step,
                                         .report = report,
                                         .free = free_counter};
    struct counter *self = memory_new(1, sizeof(*self));
    self->run.type = &type;
    self->knowledge = knowledge_keep(knowledge);
    for (int i = 0; i < COUNTS; i++)
        mpz_init(self->counts[i]);
    return &self->run;
}
