/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef ENTENTE_BASE_RANDOM_H
#define ENTENTE_BASE_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

/* Any value is a valid seed. */
struct random {
    uint64_t state;
};

uint64_t random_next(struct random *random);
int random_below(struct random *random, int bound);
int random_between(struct random *random, int least, int most);
bool random_chance(struct random *random, double probability);

/* Moves a uniform sample of `wanted` items to the front, in random order. */
void random_sample(struct random *random, int *items, int count, int wanted);

/* The numbers 0 to count - 1 in order, to sample from. The caller frees them. */
int *random_urn(int count);

/* A well-mixed function of a word, which also serves for hashing. */
static inline uint64_t random_mix(uint64_t word)
{
    word = (word ^ word >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ word >> 27) * UINT64_C(0x94d049bb133111eb);
    return word ^ word >> 31;
}

#endif
