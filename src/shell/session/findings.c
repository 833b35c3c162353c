/* The results that a subject keeps. They were all found under one setup, and each still holds while
 * the subject's setup differs from that only in parts on which it does not depend. */
#include "findings.h"

#include "hiring.h"
#include "information.h"

struct findings {
    struct setup *setup;
    json_t *deadline;
    json_t *results[TOPIC_COUNT];
};

static const struct {
    const char *name;
    const char *field;      /* without which a result says nothing */
    const char *ignores[7]; /* parts of a saved setup, then NULL */
} TOPICS[TOPIC_COUNT] = {
    [TOPIC_WINNER] = {.name = "seek",
                      .field = "coalition",
                      .ignores = {"block", "require_block", "odds"}},
    [TOPIC_BLOCK] = {.name = "block",
                     .field = "coalition",
                     .ignores = {"hire", "actions", "formula", "odds"}},
    [TOPIC_MOVES] = {.name = "moves",
                     .field = "coalition",
                     .ignores = {"hire", "actions", "formula", "odds"}},
    [TOPIC_BUDGET] = {.name = "budget", .field = "curve", .ignores = {"odds"}},
    [TOPIC_MOVES_BUDGET] = {.name = "budget for moves", .field = "curve", .ignores = {"odds"}},
    [TOPIC_POWER] = {.name = "power",
                     .field = "banzhaf",
                     .ignores = {"hire", "actions", "formula", "block", "require_block", "odds"}},
    [TOPIC_RISK] = {.name = "risk",
                    .field = "probability",
                    .ignores = {"hire", "actions", "formula", "block", "require_block"}},
};

enum topic topic_of(const char *command, const json_t *result)
{
    const bool of_moves = text_equal(result_get_text(result, "what"), "moves");
    if (result_has(result, "shard_count"))
        return TOPIC_NONE;
    if (text_equal(command, "block") && result_has(result, "budget"))
        return of_moves ? TOPIC_MOVES_BUDGET : TOPIC_BUDGET;
    if (text_equal(command, "block") && of_moves)
        return TOPIC_MOVES;
    for (int topic = 0; topic < TOPIC_COUNT; topic++)
        if (text_equal(command, TOPICS[topic].name))
            return topic;
    return TOPIC_NONE;
}

static bool is_done(const json_t *result)
{
    return text_equal(result_get_text(result, "status"), "done");
}

bool finding_is_proven(const json_t *result)
{
    if (!result_has(result, "coalition"))
        return is_done(result);
    return json_equal(json_object_get(result, "cost"), json_object_get(result, "lower_bound"));
}

static json_t *relevant_part(const struct setup *setup, enum topic topic)
{
    json_t *saved = setup_save(setup);
    json_object_del(saved, "specs");
    json_object_del(saved, "offers");
    for (const char *const *part = TOPICS[topic].ignores; *part; part++)
        json_object_del(saved, *part);
    return saved;
}

json_t *findings_get(const struct object *subject, enum topic topic)
{
    const struct findings *self = subject->findings;
    if (!self || !self->results[topic])
        return NULL;
    const struct setup *setup = object_hiring(subject).setup;
    if (setup == self->setup)
        return self->results[topic];
    json_t *then = relevant_part(self->setup, topic);
    json_t *now = relevant_part(setup, topic);
    const bool holds = json_equal(then, now);
    json_decref(then);
    json_decref(now);
    return holds ? self->results[topic] : NULL;
}

json_t *findings_deadline(const struct object *subject)
{
    return subject->findings ? subject->findings->deadline : NULL;
}

static size_t ranked(const json_t *result)
{
    return json_array_size(json_object_get(result, "ranking"));
}

/* Of two proven answers, the one with the longer ranking stays, and gains the other's `without`. */
static json_t *merge_proven(json_t *old, json_t *new)
{
    const bool is_longer = ranked(old) > ranked(new);
    json_t *merged = json_copy(is_longer ? old : new);
    const json_t *other = is_longer ? new : old;
    json_t *without = json_object_get(other, "without");
    if (json_equal(json_object_get(old, "coalition"), json_object_get(new, "coalition")) &&
        json_object_size(without) > json_object_size(json_object_get(merged, "without")))
        json_object_set(merged, "without", without);
    return merged;
}

/* Of two searches that were stopped, each may have the better of one bound. */
static json_t *merge_bounds(json_t *old, json_t *new)
{
    const bool is_cheaper = result_has(old, "coalition") &&
                            (!result_has(new, "coalition") ||
                             result_get_number(old, "cost") < result_get_number(new, "cost"));
    json_t *merged = json_copy(is_cheaper ? old : new);
    const json_t *other = is_cheaper ? new : old;
    if (result_has(other, "lower_bound") &&
        result_get_number(other, "lower_bound") > result_get_number(merged, "lower_bound"))
        json_object_set(merged, "lower_bound", json_object_get(other, "lower_bound"));
    return merged;
}

/* A new result with the most that the two say. The old one may be NULL. */
static json_t *merge(enum topic topic, json_t *old, json_t *new)
{
    if (!old)
        return json_copy(new);
    if (topic > TOPIC_MOVES)
        return json_copy(is_done(old) && !is_done(new) ? old : new);
    if (finding_is_proven(old) != finding_is_proven(new))
        return json_copy(finding_is_proven(old) ? old : new);
    return finding_is_proven(new) ? merge_proven(old, new) : merge_bounds(old, new);
}

static struct findings *findings_new(const struct object *subject, json_t *deadline)
{
    struct findings *self = memory_new(1, sizeof(*self));
    self->setup = setup_keep(object_hiring(subject).setup);
    self->deadline = json_is_integer(deadline) ? json_incref(deadline) : NULL;
    return self;
}

/* A search has a bound even before it has an answer. */
static bool says_something(enum topic topic, const json_t *result)
{
    const json_t *field = json_object_get(result, TOPICS[topic].field);
    if (topic <= TOPIC_MOVES)
        return field != NULL;
    return json_is_number(field) || json_array_size(field) + json_object_size(field) > 0;
}

void findings_note(struct object *subject, enum topic topic, const json_t *options, json_t *result)
{
    if (topic == TOPIC_NONE || !says_something(topic, result) ||
        !is_own_reading(subject, options, result))
        return;
    struct findings *next = findings_new(subject, json_object_get(options, "deadline"));
    const json_t *deadline = findings_deadline(subject);
    const bool goes_on = deadline == next->deadline || json_equal(deadline, next->deadline);
    for (int i = 0; i < TOPIC_COUNT; i++) {
        json_t *old = goes_on ? findings_get(subject, i) : NULL;
        next->results[i] = i == topic ? merge(topic, old, result) : json_incref(old);
    }
    findings_free(subject->findings);
    subject->findings = next;
}

/* Only those that hold are saved, so their setup is the subject's. */
json_t *findings_save(const struct object *subject)
{
    if (!subject->findings)
        return NULL;
    json_t *saved = json_pack("{sO*}", "deadline", subject->findings->deadline);
    for (int topic = 0; topic < TOPIC_COUNT; topic++) {
        json_t *result = findings_get(subject, topic);
        if (result)
            json_object_set(saved, TOPICS[topic].name, result);
    }
    return saved;
}

void findings_restore(struct object *subject, const json_t *saved)
{
    if (!json_is_object(saved) || !object_hiring(subject).agents)
        return;
    subject->findings = findings_new(subject, json_object_get(saved, "deadline"));
    for (int topic = 0; topic < TOPIC_COUNT; topic++)
        if (json_is_object(json_object_get(saved, TOPICS[topic].name)))
            subject->findings->results[topic] =
                json_deep_copy(json_object_get(saved, TOPICS[topic].name));
}

void findings_free(struct findings *self)
{
    if (!self)
        return;
    setup_release(self->setup);
    json_decref(self->deadline);
    for (int topic = 0; topic < TOPIC_COUNT; topic++)
        json_decref(self->results[topic]);
    free(self);
}
