/* Greedy covering. The rarest answers go first, so that the commonest needs no guard. A guard grows
 * from one uncovered lesson, by the literal that best keeps its fellows and shuts out its rivals.
 */
#include "decision_list.h"

#include <string.h>

#include "entente/base/heap.h"

/* A literal is judged on an even sample of each side. */
enum { SAMPLE_SIZE = 64, DIGEST_WORDS = 4, DIGEST_BITS = 64 * DIGEST_WORDS };

/* A lesson's facts, each at its number modulo the bits. */
struct digest {
    uint64_t words[DIGEST_WORDS];
};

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
    struct digest *digests;
    int fact_count;
    struct guarded_rule rule;
    bool is_ordered, is_stuck;
};

struct guesser *guesser_new(const struct lesson *lessons, int count, int answer_count,
                            int fact_count, bool is_ordered)
{
    struct guesser *guesser = memory_new(1, sizeof(*guesser));
    *guesser = (struct guesser){.lessons = lessons,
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
        for (int j = 0; j < lessons[i].facts->count; j++)
            guesser->digests[i].words[lessons[i].facts->items[j] % DIGEST_BITS / 64] |=
                UINT64_C(1) << lessons[i].facts->items[j] % 64;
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
        guesser->answers.items, guesser->covered,          guesser->fellows.items,
        guesser->rivals.items,  guesser->touched.items,    guesser->tallies,
        guesser->digests,       guesser->rule.guard.items, guesser};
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
        if (!set_has(guesser->covered, lesson) ||
            (!guesser->is_ordered && side == &guesser->rivals))
            LIST_PUSH(*side, lesson);
    }
    return guesser->fellows.count > 0;
}

/* Returns the size of the sample. */
static int count_facts(struct guesser *guesser, const int_list *side)
{
    const int size = side->count < SAMPLE_SIZE ? side->count : SAMPLE_SIZE;
    for (int i = 0; i < size; i++) {
        const int_list *facts = guesser->lessons[side->items[(long)i * side->count / size]].facts;
        for (int j = 0; j < facts->count; j++) {
            struct tally *tally = &guesser->tallies[facts->items[j]];
            if (tally->fellows + tally->rivals == 0)
                LIST_PUSH(guesser->touched, facts->items[j]);
            ++*(side == &guesser->fellows ? &tally->fellows : &tally->rivals);
            tally->in_seed |= side == &guesser->fellows && i == 0;
        }
    }
    return size;
}

static struct literal best_literal(struct guesser *guesser)
{
    const int fellows = count_facts(guesser, &guesser->fellows);
    const int rivals = count_facts(guesser, &guesser->rivals);
    struct literal best = {-1};
    double best_merit = 0;
    for (int i = 0; i < guesser->touched.count; i++) {
        struct tally *tally = &guesser->tallies[guesser->touched.items[i]];
        const double kept = tally->in_seed ? tally->fellows : fellows - tally->fellows;
        const double shut_out = tally->in_seed ? rivals - tally->rivals : tally->rivals;
        if (kept * kept * shut_out > best_merit) {
            best = (struct literal){guesser->touched.items[i], tally->in_seed};
            best_merit = kept * kept * shut_out;
        }
        *tally = (struct tally){0};
    }
    guesser->touched.count = 0;
    return best;
}

static bool has_fact(const struct guesser *guesser, int lesson, int fact)
{
    const bool may_have = guesser->digests[lesson].words[fact % DIGEST_BITS / 64] >> fact % 64 & 1;
    if (guesser->fact_count <= DIGEST_BITS || !may_have)
        return may_have;
    const int_list *facts = guesser->lessons[lesson].facts;
    bool has = false;
    for (int i = 0; i < facts->count; i++)
        has |= facts->items[i] == fact;
    return has;
}

static void keep_matching(const struct guesser *guesser, int_list *side, struct literal literal)
{
    int kept = 0;
    for (int i = 0; i < side->count; i++) {
        side->items[kept] = side->items[i];
        kept += has_fact(guesser, side->items[i], literal.bit) == literal.value;
    }
    side->count = kept;
}

/* Whether the guard, less one of its literals, shuts out the rivals. It sorts the lessons anew. */
static bool does_without(struct guesser *guesser, int spared)
{
    gather(guesser);
    for (int i = 0; i < guesser->rule.guard.count; i++) {
        if (i == spared)
            continue;
        keep_matching(guesser, &guesser->fellows, guesser->rule.guard.items[i]);
        keep_matching(guesser, &guesser->rivals, guesser->rule.guard.items[i]);
    }
    return guesser->rivals.count == 0;
}

/* Later literals may do all the work of an earlier one. */
static void prune_guard(struct guesser *guesser)
{
    cube *guard = &guesser->rule.guard;
    for (int i = guard->count - 2; i >= 0; i--)
        if (does_without(guesser, i))
            memmove(guard->items + i, guard->items + i + 1,
                    (--guard->count - i) * sizeof(*guard->items));
    does_without(guesser, -1);
}

bool guesser_is_stuck(const struct guesser *guesser)
{
    return guesser->is_stuck;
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
        guesser->is_stuck = literal.bit < 0;
        if (guesser->is_stuck)
            return NULL;
        LIST_PUSH(guesser->rule.guard, literal);
        keep_matching(guesser, &guesser->fellows, literal);
        keep_matching(guesser, &guesser->rivals, literal);
    }
    if (!guesser->is_ordered)
        prune_guard(guesser);
    for (int i = 0; i < guesser->fellows.count; i++)
        set_add(guesser->covered, guesser->fellows.items[i]);
    return &guesser->rule;
}
