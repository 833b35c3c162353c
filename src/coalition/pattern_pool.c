/* Finds patterns and keeps the useful ones. Most losers fail for a small reason: there are a few
 * bits of the goal that they cannot set all at once. Such a pattern is found by taking a wide one
 * and dropping each bit that the loss does not need. */
#include <string.h>

#include "entente/random.h"
#include "pattern.h"

enum {
    POOL_SIZE = 64,
    FREE_BITS = 6,             /* a table of one word: nothing is gained by going below this */
    MOST_RULE_WORDS = 1 << 18, /* bounds the work of one sweep over the widest pattern */
    TRIES_PER_SUCCESS = 16,    /* beyond this, patterns do not suit the game and are tried seldom */
};

struct pattern_pool {
    const struct bit_game *game;
    long *work;
    struct random random;
    int width;                             /* of the widest pattern */
    struct attractor *patterns[POOL_SIZE]; /* the latest success first */
    int count;
    long requests, tries, successes;
};

struct pattern_pool *pattern_pool_new(const struct bit_game *game, long *work)
{
    struct pattern_pool *pool = memory_new(1, sizeof(*pool));
    pool->game = game;
    pool->work = work;
    pool->width = PATTERN_MAX_BITS;
    while (pool->width > FREE_BITS && (long)(game->rules.count + game->agent_count)
                                              << (pool->width - FREE_BITS) >
                                          MOST_RULE_WORDS)
        pool->width--;
    return pool;
}

void pattern_pool_free(struct pattern_pool *pool)
{
    for (int i = 0; pool && i < pool->count; i++)
        attractor_free(pool->patterns[i]);
    free(pool);
}

static bool refutes(struct attractor *pattern, const struct set *coalition)
{
    attractor_reset(pattern, coalition);
    return pattern->ops->advance(pattern) == PROGRESS_FIXED;
}

static struct attractor *try_pattern(const struct pattern_pool *pool, const int_list *bits,
                                     const struct set *coalition)
{
    struct attractor *pattern = pattern_attractor_new(pool->game, bits, pool->work);
    if (refutes(pattern, coalition))
        return pattern;
    attractor_free(pattern);
    return NULL;
}

/* As many of the goal's bits as fit, in random order. Neighbours go together, as they may be the
 * digits of one number. */
static int_list widest_pattern(struct pattern_pool *pool)
{
    const cube *goal = &pool->game->goal;
    const int first = random_below(&pool->random, goal->count);
    int_list bits = {0};
    for (int i = 0; i < goal->count && i < pool->width; i++)
        LIST_PUSH(bits, goal->items[(first + i) % goal->count].bit);
    random_sample(&pool->random, bits.items, bits.count, bits.count);
    return bits;
}

static struct attractor *discover(struct pattern_pool *pool, const struct set *coalition)
{
    int_list bits = widest_pattern(pool);
    struct attractor *pattern = try_pattern(pool, &bits, coalition);
    for (int i = bits.count - 1; pattern && i >= 0 && bits.count > FREE_BITS; i--) {
        const int dropped = bits.items[i];
        bits.items[i] = bits.items[--bits.count];
        struct attractor *narrower = try_pattern(pool, &bits, coalition);
        if (narrower) {
            attractor_free(pattern);
            pattern = narrower;
        } else {
            bits.items[bits.count++] = dropped;
        }
    }
    free(bits.items);
    return pattern;
}

static struct attractor *promote(struct pattern_pool *pool, int index)
{
    struct attractor *pattern = pool->patterns[index];
    memmove(pool->patterns + 1, pool->patterns, index * sizeof(struct attractor *));
    pool->patterns[0] = pattern;
    pool->successes++;
    return pattern;
}

struct attractor *pattern_pool_refute(struct pattern_pool *pool, const struct set *coalition)
{
    const bool suits = pool->tries < TRIES_PER_SUCCESS * (pool->successes + 1);
    if (pool->game->goal.count == 0 || (++pool->requests % TRIES_PER_SUCCESS != 0 && !suits))
        return NULL;
    pool->tries++;
    for (int i = 0; i < pool->count; i++)
        if (refutes(pool->patterns[i], coalition))
            return promote(pool, i);
    struct attractor *pattern = discover(pool, coalition);
    if (!pattern)
        return NULL;
    if (pool->count == POOL_SIZE)
        attractor_free(pool->patterns[--pool->count]);
    pool->patterns[pool->count] = pattern;
    return promote(pool, pool->count++);
}
