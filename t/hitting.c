/* Both searches for hitting sets, fed their cores lazily, against brute force. */
#include <string.h>

#include "../src/coalition/hitting/word_rows.h"
#include "entente/coalition/hitting.h"
#include "support/plain.h"
#include "support/tap.h"

enum { MOST_ELEMENTS = 18, MOST_CORES = 60 };

struct instance {
    int size, core_count;
    int64_t weights[MOST_ELEMENTS];
    unsigned cores[MOST_CORES], conditions[MOST_CORES];
};

static struct instance sample_instance(uint64_t seed)
{
    struct random random = {seed};
    struct instance instance = {.size = random_between(&random, 1, MOST_ELEMENTS),
                                .core_count = random_between(&random, 0, MOST_CORES)};
    const int heaviest = (int[]){1, 3, 1000000}[seed % 3];
    const int widest = random_between(&random, 2, 5);
    for (int i = 0; i < instance.size; i++)
        instance.weights[i] = random_between(&random, seed % 5 > 0, heaviest);
    for (int i = 0; i < instance.core_count; i++)
        for (int members = random_between(&random, 2, widest); members > 0; members--)
            instance.cores[i] |= 1U << random_below(&random, instance.size);
    return instance;
}

/* Some cores need only be hit if one or two other elements are chosen, and some of those are empty.
 */
static void add_conditions(struct instance *instance, struct random *random)
{
    for (int i = 0; i < instance->core_count; i += random_between(random, 1, 8)) {
        instance->conditions[i] = 1U << random_below(random, instance->size);
        instance->conditions[i] |= 1U << random_below(random, instance->size);
        instance->cores[i] &= random_chance(random, 0.5) ? 0 : ~instance->conditions[i];
    }
}

static int64_t weight_of(const struct instance *instance, unsigned chosen)
{
    int64_t weight = 0;
    for (int i = 0; i < instance->size; i++)
        weight += chosen >> i & 1 ? instance->weights[i] : 0;
    return weight;
}

/* The number of a core that the set misses, or -1. */
static int missed_core(const struct instance *instance, unsigned chosen)
{
    for (int i = 0; i < instance->core_count; i++)
        if (!(instance->cores[i] & chosen) && !(instance->conditions[i] & ~chosen))
            return i;
    return -1;
}

static int64_t least_weight(const struct instance *instance)
{
    int64_t least = HITTING_INFINITY;
    for (unsigned chosen = 0; chosen < 1U << instance->size; chosen++)
        if (missed_core(instance, chosen) < 0 && weight_of(instance, chosen) < least)
            least = weight_of(instance, chosen);
    return least;
}

/* Answers a candidate with a core that it misses, or else lowers the ceiling. */
static int answer(const struct instance *instance, const struct set *candidate, int64_t *ceiling)
{
    if (!candidate)
        return -1;
    const int missed = missed_core(instance, mask_of_set(candidate));
    EXPECT(weight_of(instance, mask_of_set(candidate)) < *ceiling);
    if (missed < 0)
        *ceiling = weight_of(instance, mask_of_set(candidate));
    return missed;
}

static void search_is_exact(uint64_t seed)
{
    struct instance instance = sample_instance(seed);
    if (seed % 2)
        add_conditions(&instance, &(struct random){seed});
    const int64_t least = least_weight(&instance);
    struct hitting_search *search = hitting_search_new(instance.size, instance.weights);
    int64_t ceiling = HITTING_INFINITY;
    for (long work = 0; hitting_search_bound(search) < ceiling;) {
        const int missed = answer(&instance, hitting_search_step(search, ceiling, &work), &ceiling);
        EXPECT(hitting_search_bound(search) <= least || ceiling == least);
        if (missed < 0)
            continue;
        struct set *core = set_of_mask(instance.size, instance.cores[missed]);
        struct set *condition = set_of_mask(instance.size, instance.conditions[missed]);
        hitting_search_add(search, core, condition);
        free(condition);
        free(core);
    }
    EXPECT(ceiling == least);
    hitting_search_free(search);
}

/* Large enough for the relaxation, which small instances never reach. Disjoint copies of a small
 * instance cost so many times as much. */
static void relaxation_is_sound(uint64_t seed)
{
    enum { COPIES = 3 };
    const struct instance instance = sample_instance(seed);
    const int size = COPIES * instance.size;
    int64_t weights[COPIES * MOST_ELEMENTS];
    for (int i = 0; i < size; i++)
        weights[i] = instance.weights[i % instance.size];
    struct hitting_search *search = hitting_search_new(size, weights);
    struct set *core = set_new(size);
    for (int i = 0; i < COPIES * instance.core_count; i++) {
        core->words[0] = (uint64_t)instance.cores[i / COPIES] << (i % COPIES * instance.size);
        hitting_search_add(search, core, NULL);
    }
    int64_t ceiling = HITTING_INFINITY;
    for (long work = 0; hitting_search_bound(search) < ceiling;) {
        const struct set *candidate = hitting_search_step(search, ceiling, &work);
        ceiling = candidate ? 0 : ceiling;
        for (int i = 0; candidate && i < size; i++)
            ceiling += set_has(candidate, i) ? weights[i] : 0;
    }
    EXPECT(ceiling == COPIES * least_weight(&instance));
    free(core);
    hitting_search_free(search);
}

static void add_spread(struct hitting_search *search, const struct instance *instance, int number,
                       int gap)
{
    struct set *core = set_new(instance->size * gap);
    struct set *condition = set_new(instance->size * gap);
    for (int i = 0; i < instance->size; i++) {
        if (instance->cores[number] >> i & 1)
            set_add(core, i * gap);
        if (instance->conditions[number] >> i & 1)
            set_add(condition, i * gap);
    }
    hitting_search_add(search, core, condition);
    free(condition);
    free(core);
}

/* Rows so dense that the search goes on in single words. The elements are spread over several,
 * among others that are in no row, and some cores come with a condition while it is under way. */
static void dense_search_is_exact(uint64_t seed)
{
    enum { SIZE = 11, SPREAD = 13 };
    struct random random = {seed};
    struct instance instance = {.size = SIZE, .core_count = MOST_CORES};
    const int gap = seed % 4 == 0 ? SPREAD : 1;
    int64_t weights[SIZE * SPREAD];
    for (int i = 0; i < SIZE * gap; i++)
        weights[i] = i % gap ? 1000 : random_between(&random, seed % 5 > 0, seed % 3 ? 20 : 1);
    for (int i = 0; i < SIZE; i++)
        instance.weights[i] = weights[i * gap];
    for (int i = 0; i < MOST_CORES; i++) {
        for (int members = random_between(&random, 4, 7); members > 0; members--)
            instance.cores[i] |= 1U << random_below(&random, SIZE);
        if (seed % 7 == 0 && i >= MOST_CORES - 4)
            instance.conditions[i] = 1U << random_below(&random, SIZE) & ~instance.cores[i];
    }
    const int64_t least = least_weight(&instance);
    struct hitting_search *search = hitting_search_new(SIZE * gap, weights);
    for (int i = 0; i < MOST_CORES / 2; i++)
        add_spread(search, &instance, i, gap);
    int64_t ceiling = HITTING_INFINITY;
    struct set *gathered = set_new(SIZE);
    for (long work = 0; hitting_search_bound(search) < ceiling;) {
        const struct set *candidate = hitting_search_step(search, ceiling, &work);
        EXPECT(hitting_search_bound(search) <= least || ceiling == least);
        if (!candidate)
            continue;
        set_clear(gathered);
        SET_EACH(element, candidate)
            set_add(gathered, element / gap);
        const int missed = answer(&instance, gathered, &ceiling);
        if (missed >= 0)
            add_spread(search, &instance, missed, gap);
    }
    EXPECT(ceiling == least);
    free(gathered);
    hitting_search_free(search);
}

static uint64_t sample_row(struct random *random, int least, int most)
{
    uint64_t row = 0;
    for (const int size = random_between(random, least, most); __builtin_popcountll(row) < size;)
        row |= UINT64_C(1) << random_below(random, WORD_ELEMENTS);
    return row;
}

/* Otherwise a search would take different steps on different machines. */
static void passes_agree(uint64_t seed)
{
    enum { MOST_ROWS = 100, TOO_LARGE = 15 };
    const struct row_passes *passes[] = {&plain_row_passes, fastest_row_passes()};
    struct random random = {seed};
    const int count = random_below(&random, MOST_ROWS);
    const uint64_t hit = sample_row(&random, 0, 12);
    const uint64_t free = ~sample_row(&random, 0, 20);
    uint64_t rows[2][MOST_ROWS];
    for (int i = 0; i < count; i++)
        rows[0][i] = rows[1][i] = sample_row(&random, 1, seed % 2 ? 3 : 20);
    uint16_t scores[2][WORD_ELEMENTS];
    uint64_t scored[2];
    struct remainder left[2];
    for (int i = 0; i < 2; i++) {
        uint64_t scratch[MOST_ROWS];
        scored[i] = passes[i]->score(scores[i], rows[i], count, TOO_LARGE, scratch);
        left[i] = passes[i]->filter(rows[i], rows[i], count, hit, free);
    }
    EXPECT(scored[0] == scored[1] && memcmp(scores[0], scores[1], sizeof(scores[0])) == 0);
    EXPECT(left[0].count == left[1].count && left[0].smallest == left[1].smallest);
    EXPECT(memcmp(rows[0], rows[1], left[0].count * sizeof(uint64_t)) == 0);
}

static void walk_finds_the_optimum(uint64_t seed)
{
    const struct instance instance = sample_instance(3 * seed);
    const int64_t least = least_weight(&instance);
    struct local_search *walk = local_search_new(instance.size, instance.weights, seed);
    int64_t ceiling = HITTING_INFINITY;
    for (long work = 0; ceiling > least && work < 10000000;) {
        const int missed = answer(&instance, local_search_step(walk, ceiling, &work), &ceiling);
        struct set *core = missed < 0 ? NULL : set_of_mask(instance.size, instance.cores[missed]);
        if (core)
            local_search_add(walk, core);
        free(core);
    }
    EXPECT(ceiling == least);
    local_search_free(walk);
}

int main(void)
{
    tap_property("the exact search finds and proves the optimum", search_is_exact, 3000);
    tap_property("its relaxation cuts off no optimum", relaxation_is_sound, 300);
    tap_property("it does so on dense rows too", dense_search_is_exact, 3000);
    tap_property("passes over rows give the same on every processor", passes_agree, 1000);
    tap_property("the local search finds it on small instances", walk_finds_the_optimum, 100);
    return tap_done();
}
