/* Finds patterns and keeps the useful ones. Most losers fail for a small reason: there are a few
 * bits of the goal that they cannot set all at once. Such a pattern is found by taking a wide one
 * and dropping each bit that the loss does not need. Where the goal's bits alone show no loss, one
 * or two bits that guard rules usually complete the reason. */
#include <string.h>

#include "entente/base/random.h"
#include "entente/solve/pattern.h"

enum {
    POOL_SIZE = 256,
    GUARDS_PER_TRY = 2,
    GUARDED_WIDTH = 14, /* there are many tries with guards, so each must be cheap */
    MOST_GUARDS = 64,
    MOST_POOLED_RULES = 1 << 18, /* bounds the memory of the pool */
    FREE_BITS = 6,               /* a table of one word: nothing is gained by going below this */
    MOST_RULE_WORDS = 1 << 18,   /* bounds the work of one sweep over the widest pattern */
    TRIES_PER_SUCCESS = 16, /* beyond this, patterns do not suit the game and are tried seldom */
};

struct pattern_pool {
    const struct bit_game *game;
    long *work;
    struct random random;
    int width;                             /* of the widest pattern */
    struct attractor *patterns[POOL_SIZE]; /* the latest success first */
    int count, capacity;
    int_list guards; /* the bits that rules read and the goal does not */
    long requests, tries, successes;
};

static int_list list_guards(const struct bit_game *game)
{
    struct set *read = set_new(game->bit_count);
    for (int i = 0; i < game->rules.count; i++)
        for (int j = 0; j < game->rules.items[i].guard.count; j++)
            set_add(read, game->rules.items[i].guard.items[j].bit);
    for (int i = 0; i < game->goal.count; i++)
        set_remove(read, game->goal.items[i].bit);
    int_list guards = {0};
    SET_EACH(bit, read)
        LIST_PUSH(guards, bit);
    free(read);
    return guards;
}

struct pattern_pool *pattern_pool_new(const struct bit_game *game, long *work)
{
    struct pattern_pool *pool = memory_new(1, sizeof(*pool));
    pool->game = game;
    pool->work = work;
    pool->guards = list_guards(game);
    pool->width = PATTERN_MAX_BITS;
    const long size = (long)game->rules.count + game->agent_count;
    while (pool->width > FREE_BITS && size << (pool->width - FREE_BITS) > MOST_RULE_WORDS)
        pool->width--;
    pool->capacity =
        size * POOL_SIZE <= MOST_POOLED_RULES ? POOL_SIZE : 1 + (int)(MOST_POOLED_RULES / size);
    return pool;
}

void pattern_pool_free(struct pattern_pool *pool)
{
    if (!pool)
        return;
    for (int i = 0; i < pool->count; i++)
        attractor_free(pool->patterns[i]);
    free(pool->guards.items);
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

/* Up to `width` of the goal's bits, from `first` on, in random order. */
static int_list window(struct pattern_pool *pool, int first, int width)
{
    const cube *goal = &pool->game->goal;
    int_list bits = {0};
    for (int i = 0; i < goal->count && i < width; i++)
        LIST_PUSH(bits, goal->items[(first + i) % goal->count].bit);
    random_sample(&pool->random, bits.items, bits.count, bits.count);
    return bits;
}

static struct attractor *narrow(const struct pattern_pool *pool, int_list *bits,
                                const struct set *coalition)
{
    struct attractor *pattern = try_pattern(pool, bits, coalition);
    for (int i = bits->count - 1; pattern && i >= 0 && bits->count > FREE_BITS; i--) {
        const int dropped = bits->items[i];
        bits->items[i] = bits->items[--bits->count];
        struct attractor *narrower = try_pattern(pool, bits, coalition);
        if (narrower) {
            attractor_free(pattern);
            pattern = narrower;
        } else {
            bits->items[bits->count++] = dropped;
        }
    }
    return pattern;
}

/* Slides a window round the goal. Windows overlap, as neighbours may be digits of one number. */
static struct attractor *discover(struct pattern_pool *pool, const struct set *coalition)
{
    const int count = pool->game->goal.count;
    const int first = random_below(&pool->random, count);
    const int stride = count <= pool->width ? count : pool->width * 3 / 4;
    struct attractor *pattern = NULL;
    for (int slid = 0; !pattern && slid < count; slid += stride) {
        int_list bits = window(pool, first + slid, pool->width);
        pattern = narrow(pool, &bits, coalition);
        free(bits.items);
    }
    return pattern;
}

static struct attractor *discover_guarded(struct pattern_pool *pool, const struct set *coalition)
{
    const int_list *guards = &pool->guards;
    const int width = pool->width < GUARDED_WIDTH ? pool->width : GUARDED_WIDTH;
    random_sample(&pool->random, guards->items, guards->count, guards->count);
    struct attractor *pattern = NULL;
    for (int next = 0; !pattern && next < guards->count && next < MOST_GUARDS;) {
        int_list bits = window(pool, random_below(&pool->random, pool->game->goal.count),
                               width - GUARDS_PER_TRY);
        for (int i = 0; i < GUARDS_PER_TRY && next < guards->count; i++)
            LIST_PUSH(bits, guards->items[next++]);
        pattern = narrow(pool, &bits, coalition);
        free(bits.items);
    }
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
        pattern = discover_guarded(pool, coalition);
    if (!pattern)
        return NULL;
    if (pool->count == pool->capacity)
        attractor_free(pool->patterns[--pool->count]);
    pool->patterns[pool->count] = pattern;
    return promote(pool, pool->count++);
}
