/* Learning a decision list (Rivest, 1987) by sequential covering. The rarest answers go first, so
 * that the commonest needs no guard. A guard grows from one uncovered example, the seed, by the
 * literal that best keeps the positive examples, which want the same answer, and shuts out the
 * negative ones, which could take it but must not. */
#include "decision_list.h"

#include <string.h>

#include "entente/base/heap.h"

/* A literal is judged on an even sample of each side. */
enum { SAMPLE_SIZE = 64, DIGEST_WORDS = 4, DIGEST_BITS = 64 * DIGEST_WORDS };

/* An example's facts, each at its number modulo the bits: a filter that spares most searches. */
struct digest {
    uint64_t words[DIGEST_WORDS];
};

struct tally {
    int positives, negatives; /* in which a fact holds */
    bool in_seed;
};

struct decision_list {
    const struct example *examples;
    struct adjacency offered; /* for each answer, the examples where it is an option */
    heap answers;
    struct set *covered;
    int_list positives, negatives, touched;
    struct tally *tallies;
    struct digest *digests;
    int fact_count;
    struct guarded_rule rule;
    bool is_ordered, is_stuck;
};

struct decision_list *decision_list_new(const struct example *examples, int count, int answer_count,
                                        int fact_count, bool is_ordered)
{
    struct decision_list *decisions = memory_new(1, sizeof(*decisions));
    *decisions = (struct decision_list){.examples = examples,
                                        .covered = set_new(count),
                                        .tallies = memory_new(fact_count, sizeof(struct tally)),
                                        .digests = memory_new(count, sizeof(struct digest)),
                                        .fact_count = fact_count,
                                        .rule.answer = -1,
                                        .is_ordered = is_ordered};
    int *uses = memory_new(answer_count, sizeof(int));
    int_list options = {0};
    int_list places = {0};
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < examples[i].facts->count; j++)
            decisions->digests[i].words[examples[i].facts->items[j] % DIGEST_BITS / 64] |=
                UINT64_C(1) << examples[i].facts->items[j] % 64;
        if (examples[i].answer >= 0)
            uses[examples[i].answer]++;
        for (int j = 0; j < examples[i].options->count; j++) {
            LIST_PUSH(options, examples[i].options->items[j]);
            LIST_PUSH(places, i);
        }
    }
    decisions->offered = adjacency_group(answer_count, options.items, places.items, options.count);
    for (int answer = 0; answer < answer_count; answer++)
        if (uses[answer] > 0)
            heap_push(&decisions->answers, (struct heap_entry){uses[answer], answer, answer});
    free(places.items);
    free(options.items);
    free(uses);
    return decisions;
}

void decision_list_free(struct decision_list *decisions)
{
    if (!decisions)
        return;
    adjacency_free(&decisions->offered);
    void *const blocks[] = {
        decisions->answers.items,   decisions->covered,          decisions->positives.items,
        decisions->negatives.items, decisions->touched.items,    decisions->tallies,
        decisions->digests,         decisions->rule.guard.items, decisions};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* Sorts the uncovered examples where the present answer is an option. Returns if any wants it. */
static bool gather(struct decision_list *decisions)
{
    const int answer = decisions->rule.answer;
    decisions->positives.count = decisions->negatives.count = 0;
    if (answer < 0)
        return false;
    for (int i = decisions->offered.first[answer]; i < decisions->offered.first[answer + 1]; i++) {
        const int example = decisions->offered.items[i];
        int_list *side = decisions->examples[example].answer == answer ? &decisions->positives
                                                                       : &decisions->negatives;
        /* In an ordered list, what an earlier rule covers never comes to this one. */
        if (!set_has(decisions->covered, example) ||
            (!decisions->is_ordered && side == &decisions->negatives))
            LIST_PUSH(*side, example);
    }
    return decisions->positives.count > 0;
}

/* Returns the size of the sample. */
static int count_facts(struct decision_list *decisions, const int_list *side)
{
    const bool is_positive = side == &decisions->positives;
    const int size = side->count < SAMPLE_SIZE ? side->count : SAMPLE_SIZE;
    for (int i = 0; i < size; i++) {
        const int_list *facts =
            decisions->examples[side->items[(long)i * side->count / size]].facts;
        for (int j = 0; j < facts->count; j++) {
            struct tally *tally = &decisions->tallies[facts->items[j]];
            if (tally->positives + tally->negatives == 0)
                LIST_PUSH(decisions->touched, facts->items[j]);
            tally->positives += is_positive;
            tally->negatives += !is_positive;
            tally->in_seed |= is_positive && i == 0;
        }
    }
    return size;
}

/* One that the seed satisfies. Keeping positives weighs more, since that makes for fewer rules. */
static struct literal best_literal(struct decision_list *decisions)
{
    const int positives = count_facts(decisions, &decisions->positives);
    const int negatives = count_facts(decisions, &decisions->negatives);
    struct literal best = {.bit = -1};
    double best_merit = 0;
    for (int i = 0; i < decisions->touched.count; i++) {
        struct tally *tally = &decisions->tallies[decisions->touched.items[i]];
        const double kept = tally->in_seed ? tally->positives : positives - tally->positives;
        const double shut_out = tally->in_seed ? negatives - tally->negatives : tally->negatives;
        if (kept * kept * shut_out > best_merit) {
            best = (struct literal){decisions->touched.items[i], tally->in_seed};
            best_merit = kept * kept * shut_out;
        }
        *tally = (struct tally){0};
    }
    decisions->touched.count = 0;
    return best;
}

static bool has_fact(const struct decision_list *decisions, int example, int fact)
{
    const bool may_have =
        decisions->digests[example].words[fact % DIGEST_BITS / 64] >> fact % 64 & 1;
    if (decisions->fact_count <= DIGEST_BITS || !may_have)
        return may_have;
    const int_list *facts = decisions->examples[example].facts;
    bool has = false;
    for (int i = 0; i < facts->count; i++)
        has |= facts->items[i] == fact;
    return has;
}

static void keep_matching(const struct decision_list *decisions, int_list *side,
                          struct literal literal)
{
    int kept = 0;
    for (int i = 0; i < side->count; i++) {
        side->items[kept] = side->items[i];
        kept += has_fact(decisions, side->items[i], literal.bit) == literal.value;
    }
    side->count = kept;
}

/* Whether the guard, less one of its literals, shuts out the negatives. It sorts the examples anew.
 */
static bool does_without(struct decision_list *decisions, int spared)
{
    gather(decisions);
    for (int i = 0; i < decisions->rule.guard.count; i++) {
        if (i == spared)
            continue;
        keep_matching(decisions, &decisions->positives, decisions->rule.guard.items[i]);
        keep_matching(decisions, &decisions->negatives, decisions->rule.guard.items[i]);
    }
    return decisions->negatives.count == 0;
}

/* Later literals may do all the work of an earlier one. */
static void prune_guard(struct decision_list *decisions)
{
    cube *guard = &decisions->rule.guard;
    for (int i = guard->count - 2; i >= 0; i--) {
        if (!does_without(decisions, i))
            continue;
        guard->count--;
        memmove(guard->items + i, guard->items + i + 1, (guard->count - i) * sizeof(*guard->items));
    }
    does_without(decisions, -1); /* leaves the positives that the final guard covers */
}

bool decision_list_is_stuck(const struct decision_list *decisions)
{
    return decisions->is_stuck;
}

const struct guarded_rule *decision_list_next(struct decision_list *decisions)
{
    while (!gather(decisions)) {
        if (decisions->answers.count == 0)
            return NULL;
        decisions->rule.answer = heap_pop(&decisions->answers).item;
    }
    decisions->rule.guard.count = 0;
    while (decisions->negatives.count > 0) {
        const struct literal literal = best_literal(decisions);
        decisions->is_stuck = literal.bit < 0;
        if (decisions->is_stuck)
            return NULL;
        LIST_PUSH(decisions->rule.guard, literal);
        keep_matching(decisions, &decisions->positives, literal);
        keep_matching(decisions, &decisions->negatives, literal);
    }
    if (!decisions->is_ordered)
        prune_guard(decisions);
    for (int i = 0; i < decisions->positives.count; i++)
        set_add(decisions->covered, decisions->positives.items[i]);
    return &decisions->rule;
}
