/* SplitMix64 (Steele, Lea and Flood, 2014), which gives the same draws on every machine. */
#include "entente/base/random.h"

#include "entente/base/memory.h"

uint64_t random_next(struct random *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    return random_mix(random->state);
}

int random_below(struct random *random, int bound)
{
    return (int)(random_next(random) % (uint64_t)bound);
}

int random_between(struct random *random, int least, int most)
{
    return least + random_below(random, most - least + 1);
}

bool random_chance(struct random *random, double probability)
{
    return (double)(random_next(random) >> 11) * 0x1p-53 < probability;
}

/* The Fisher-Yates shuffle, stopped after the wanted places. */
void random_sample(struct random *random, int *items, int count, int wanted)
{
    for (int i = 0; i < wanted && i < count; i++) {
        const int other = random_between(random, i, count - 1);
        const int item = items[other];
        items[other] = items[i];
        items[i] = item;
    }
}

int *random_urn(int count)
{
    int *items = memory_new(count, sizeof(int));
    for (int i = 0; i < count; i++)
        items[i] = i;
    return items;
}
