/* Greedy covering. The rarest answers go first, so that the commonest needs no guard. A guard grows
 * from one uncovered lesson, by the literal that best keeps its fellows and shuts out its rivals.
 */
#include "guards.h"

#include "entente/heap.h"

struct tally {
    int fellows, rivals; /* in which a fact holds */
    bool in_seed;
};

struct learner {
    const struct lesson *lessons;
    struct adjacency offered; /* for each answer, the lessons where it is an option */
    heap answers;
    struct set *covered;
    int_list fellows, rivals, touched;
    struct tally *tallies;
    struct guarded_rule rule;
};

struct learner *learner_new(const struct lesson *lessons, int count, int answer_count,
                            int fact_count)
{
    struct learner *learner = memory_new(1, sizeof(*learner));
    *learner = (struct learner){.lessons = lessons,
                                .covered = set_new(count),
                                .tallies = memory_new(fact_count, sizeof(struct tally)),
                                .rule.answer = -1};
    int *uses = memory_new(answer_count, sizeof(int));
    int_list options = {0};
    int_list places = {0};
    for (int i = 0; i < count; i++) {
        if (lessons[i].answer >= 0)
            uses[lessons[i].answer]++;
        for (int j = 0; j < lessons[i].options->count; j++) {
            LIST_PUSH(options, lessons[i].options->items[j]);
            LIST_PUSH(places, i);
        }
    }
    learner->offered = adjacency_group(answer_count, options.items, places.items, options.count);
    for (int answer = 0; answer < answer_count; answer++)
        if (uses[answer] > 0)
            heap_push(&learner->answers, (struct heap_entry){uses[answer], answer, answer});
    free(places.items);
    free(options.items);
    free(uses);
    return learner;
}

void learner_free(struct learner *learner)
{
    if (!learner)
        return;
    adjacency_free(&learner->offered);
    void *const blocks[] = {
        learner->answers.items, learner->covered, learner->fellows.items,    learner->rivals.items,
        learner->touched.items, learner->tallies, learner->rule.guard.items, learner};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* Sorts the uncovered lessons where the present answer is an option. Returns if any wants it. */
static bool gather(struct learner *learner)
{
    const int answer = learner->rule.answer;
    learner->fellows.count = learner->rivals.count = 0;
    if (answer < 0)
        return false;
    for (int i = learner->offered.first[answer]; i < learner->offered.first[answer + 1]; i++) {
        const int lesson = learner->offered.items[i];
        int_list *side =
            learner->lessons[lesson].answer == answer ? &learner->fellows : &learner->rivals;
        if (!set_has(learner->covered, lesson))
            LIST_PUSH(*side, lesson);
    }
    return learner->fellows.count > 0;
}

static void count_facts(struct learner *learner, const int_list *side)
{
    for (int i = 0; i < side->count; i++) {
        const int_list *facts = learner->lessons[side->items[i]].facts;
        for (int j = 0; j < facts->count; j++) {
            struct tally *tally = &learner->tallies[facts->items[j]];
            if (tally->fellows + tally->rivals == 0)
                LIST_PUSH(learner->touched, facts->items[j]);
            ++*(side == &learner->fellows ? &tally->fellows : &tally->rivals);
            tally->in_seed |= side == &learner->fellows && i == 0;
        }
    }
}

static struct literal best_literal(struct learner *learner)
{
    count_facts(learner, &learner->fellows);
    count_facts(learner, &learner->rivals);
    struct literal best = {0};
    double best_merit = 0;
    for (int i = 0; i < learner->touched.count; i++) {
        struct tally *tally = &learner->tallies[learner->touched.items[i]];
        const double kept =
            tally->in_seed ? tally->fellows : learner->fellows.count - tally->fellows;
        const double shut_out =
            tally->in_seed ? learner->rivals.count - tally->rivals : tally->rivals;
        if (kept * kept * shut_out > best_merit) {
            best = (struct literal){learner->touched.items[i], tally->in_seed};
            best_merit = kept * kept * shut_out;
        }
        *tally = (struct tally){0};
    }
    learner->touched.count = 0;
    return best;
}

static void keep_matching(const struct learner *learner, int_list *side, struct literal literal)
{
    int kept = 0;
    for (int i = 0; i < side->count; i++) {
        const int_list *facts = learner->lessons[side->items[i]].facts;
        bool holds = false;
        for (int j = 0; j < facts->count; j++)
            holds |= facts->items[j] == literal.bit;
        if (holds == literal.value)
            side->items[kept++] = side->items[i];
    }
    side->count = kept;
}

const struct guarded_rule *learner_next(struct learner *learner)
{
    while (!gather(learner)) {
        if (learner->answers.count == 0)
            return NULL;
        learner->rule.answer = heap_pop(&learner->answers).item;
    }
    learner->rule.guard.count = 0;
    while (learner->rivals.count > 0) {
        const struct literal literal = best_literal(learner);
        LIST_PUSH(learner->rule.guard, literal);
        keep_matching(learner, &learner->fellows, literal);
        keep_matching(learner, &learner->rivals, literal);
    }
    for (int i = 0; i < learner->fellows.count; i++)
        set_add(learner->covered, learner->fellows.items[i]);
    return &learner->rule;
}
