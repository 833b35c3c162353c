/* Greedy covering. The rarest answers go first, so that the commonest needs no guard. A guard grows
 * from one uncovered lesson, by the literal that best keeps its fellows and shuts out its rivals.
 */
#include "guards.h"

#include "entente/heap.h"

struct tally {
    int fellows, rivals; /* in which a fact holds */
    bool in_seed;
};

struct guesser {
    const struct lesson *lessons;
    struct adjacency offered; /* for each answer, the lessons where it is an option */
    heap answers;
    struct set *covered;
    int_list fellows, rivals, touched;
    struct tally *tallies;
    struct guarded_rule rule;
};

struct guesser *guesser_new(const struct lesson *lessons, int count, int answer_count,
                            int fact_count)
{
    struct guesser *guesser = memory_new(1, sizeof(*guesser));
    *guesser = (struct guesser){.lessons = lessons,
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
    guesser->offered = adjacency_group(answer_count, options.items, places.items, options.count);
    for (int answer = 0; answer < answer_count; answer++)
        if (uses[answer] > 0)
            heap_push(&guesser->answers, (struct heap_entry){uses[answer], answer, answer});
    free(places.items);
    free(options.items);
    free(uses);
    return guesser;
}

void guesser_free(struct guesser *guesser)
{
    if (!guesser)
        return;
    adjacency_free(&guesser->offered);
    void *const blocks[] = {
        guesser->answers.items, guesser->covered, guesser->fellows.items,    guesser->rivals.items,
        guesser->touched.items, guesser->tallies, guesser->rule.guard.items, guesser};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

/* Sorts the uncovered lessons where the present answer is an option. Returns if any wants it. */
static bool gather(struct guesser *guesser)
{
    const int answer = guesser->rule.answer;
    guesser->fellows.count = guesser->rivals.count = 0;
    if (answer < 0)
        return false;
    for (int i = guesser->offered.first[answer]; i < guesser->offered.first[answer + 1]; i++) {
        const int lesson = guesser->offered.items[i];
        int_list *side =
            guesser->lessons[lesson].answer == answer ? &guesser->fellows : &guesser->rivals;
        if (!set_has(guesser->covered, lesson))
            LIST_PUSH(*side, lesson);
    }
    return guesser->fellows.count > 0;
}

static void count_facts(struct guesser *guesser, const int_list *side)
{
    for (int i = 0; i < side->count; i++) {
        const int_list *facts = guesser->lessons[side->items[i]].facts;
        for (int j = 0; j < facts->count; j++) {
            struct tally *tally = &guesser->tallies[facts->items[j]];
            if (tally->fellows + tally->rivals == 0)
                LIST_PUSH(guesser->touched, facts->items[j]);
            ++*(side == &guesser->fellows ? &tally->fellows : &tally->rivals);
            tally->in_seed |= side == &guesser->fellows && i == 0;
        }
    }
}

static struct literal best_literal(struct guesser *guesser)
{
    count_facts(guesser, &guesser->fellows);
    count_facts(guesser, &guesser->rivals);
    struct literal best = {0};
    double best_merit = 0;
    for (int i = 0; i < guesser->touched.count; i++) {
        struct tally *tally = &guesser->tallies[guesser->touched.items[i]];
        const double kept =
            tally->in_seed ? tally->fellows : guesser->fellows.count - tally->fellows;
        const double shut_out =
            tally->in_seed ? guesser->rivals.count - tally->rivals : tally->rivals;
        if (kept * kept * shut_out > best_merit) {
            best = (struct literal){guesser->touched.items[i], tally->in_seed};
            best_merit = kept * kept * shut_out;
        }
        *tally = (struct tally){0};
    }
    guesser->touched.count = 0;
    return best;
}

static void keep_matching(const struct guesser *guesser, int_list *side, struct literal literal)
{
    int kept = 0;
    for (int i = 0; i < side->count; i++) {
        const int_list *facts = guesser->lessons[side->items[i]].facts;
        bool holds = false;
        for (int j = 0; j < facts->count; j++)
            holds |= facts->items[j] == literal.bit;
        if (holds == literal.value)
            side->items[kept++] = side->items[i];
    }
    side->count = kept;
}

const struct guarded_rule *guesser_next(struct guesser *guesser)
{
    while (!gather(guesser)) {
        if (guesser->answers.count == 0)
            return NULL;
        guesser->rule.answer = heap_pop(&guesser->answers).item;
    }
    guesser->rule.guard.count = 0;
    while (guesser->rivals.count > 0) {
        const struct literal literal = best_literal(guesser);
        LIST_PUSH(guesser->rule.guard, literal);
        keep_matching(guesser, &guesser->fellows, literal);
        keep_matching(guesser, &guesser->rivals, literal);
    }
    for (int i = 0; i < guesser->fellows.count; i++)
        set_add(guesser->covered, guesser->fellows.items[i]);
    return &guesser->rule;
}
