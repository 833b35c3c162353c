/* Finds patterns and keeps the useful ones. Most losers fail for a small reason: there are a few
 * bits of the goal that they cannot set all at once, and perhaps one or two that guard rules. Such
 * a pattern is found by taking a wide one and dropping each bit that the loss does not need.
 *
 * The wide one comes from counterexample-guided refinement on cubes. Where the cubes are too many,
 * as when the goal has many independent parts, windows of the goal are tried on tables instead. */
#include <limits.h>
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
    TABLE_WIDTH = 11,            /* beyond this, a pattern that was found on cubes stays on them */
    MOST_RULE_WORDS = 1 << 18,   /* bounds the work of one sweep over the widest pattern */
    LEAST_CUBE_WORK = 500000,    /* for one check on cubes */
    MOST_CUBE_WORK = 16000000,
    REFINEMENT_WORK = 50000000, /* for all of those in one search */
    TRIES_PER_SUCCESS = 16, /* beyond this, patterns do not suit the game and are tried seldom */
};

struct pattern {
    struct attractor *attractor;
    int width;
};

struct pattern_pool {
    const struct bit_game *game;
    long *work;
    struct random random;
    int width;                          /* of the widest table */
    struct pattern patterns[POOL_SIZE]; /* in the order in which they are tried */
    int count, capacity;
    struct attractor *cubes;
    long cube_work;  /* doubles when they settle a search, and halves when they do not */
    int_list guards; /* the bits that rules read and the goal does not */
    long requests, tries, successes;
    bool is_trying; /* on the latest request */
    long deadline;  /* the work at which the present search is given up */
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
    pool->cubes = cube_attractor_new(game, work);
    pool->cube_work = 2L * LEAST_CUBE_WORK;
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
        attractor_free(pool->patterns[i].attractor);
    attractor_free(pool->cubes);
    free(pool->guards.items);
    free(pool);
}

/* It is still growing if that takes more than so much work. A table never is. */
static enum progress decide(struct attractor *pattern, const struct set *coalition, long most_work)
{
    const long began = *pattern->work;
    attractor_reset(pattern, coalition);
    enum progress progress = pattern->ops->advance(pattern);
    while (progress == PROGRESS_GROWING && *pattern->work - began < most_work)
        progress = pattern->ops->advance(pattern);
    return progress;
}

static bool has_time(const struct pattern_pool *pool)
{
    return *pool->work < pool->deadline;
}

/* Its attractor is NULL unless it refutes the coalition. */
static struct pattern try_table(const struct pattern_pool *pool, const int_list *bits,
                                const struct set *coalition)
{
    struct attractor *table = pattern_attractor_new(pool->game, bits, pool->work);
    if (decide(table, coalition, 0) == PROGRESS_FIXED)
        return (struct pattern){.attractor = table, .width = bits->count};
    attractor_free(table);
    return (struct pattern){0};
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

static struct pattern narrow_table(const struct pattern_pool *pool, int_list *bits,
                                   const struct set *coalition)
{
    struct pattern pattern = try_table(pool, bits, coalition);
    for (int i = bits->count - 1; pattern.attractor && i >= 0 && bits->count > FREE_BITS; i--) {
        const int dropped = bits->items[i];
        bits->items[i] = bits->items[--bits->count];
        const struct pattern narrower = try_table(pool, bits, coalition);
        if (narrower.attractor) {
            attractor_free(pattern.attractor);
            pattern = narrower;
        } else {
            bits->items[bits->count++] = dropped;
        }
    }
    return pattern;
}

/* Slides a window round the goal. Windows overlap, as neighbours may be digits of one number. */
static struct pattern slide(struct pattern_pool *pool, const struct set *coalition, int width)
{
    const int count = pool->game->goal.count;
    const int first = random_below(&pool->random, count);
    const int stride = count <= width ? count : width * 3 / 4;
    struct pattern pattern = {0};
    for (int slid = 0; !pattern.attractor && slid < count && has_time(pool); slid += stride) {
        int_list bits = window(pool, first + slid, width);
        pattern = narrow_table(pool, &bits, coalition);
        free(bits.items);
    }
    return pattern;
}

static struct pattern try_guards(struct pattern_pool *pool, const struct set *coalition)
{
    const int_list *guards = &pool->guards;
    const int width = pool->width < GUARDED_WIDTH ? pool->width : GUARDED_WIDTH;
    random_sample(&pool->random, guards->items, guards->count, guards->count);
    struct pattern pattern = {0};
    for (int next = 0;
         !pattern.attractor && next < guards->count && next < MOST_GUARDS && has_time(pool);) {
        int_list bits = window(pool, random_below(&pool->random, pool->game->goal.count),
                               width - GUARDS_PER_TRY);
        for (int i = 0; i < GUARDS_PER_TRY && next < guards->count; i++)
            LIST_PUSH(bits, guards->items[next++]);
        pattern = narrow_table(pool, &bits, coalition);
        free(bits.items);
    }
    return pattern;
}

/* After each win, adds some of the bits that it took for granted. A win without any is real. */
static enum progress refine(struct pattern_pool *pool, int_list *bits, const struct set *coalition,
                            long deadline)
{
    struct set *visible = cube_attractor_visible(pool->cubes);
    set_clear(visible);
    for (int shown = 0; *pool->work < deadline;) {
        for (; shown < bits->count; shown++)
            set_add(visible, bits->items[shown]);
        const long left = deadline - *pool->work;
        const enum progress progress =
            decide(pool->cubes, coalition, left < pool->cube_work ? left : pool->cube_work);
        if (progress != PROGRESS_WON || set_is_empty(cube_attractor_assumed(pool->cubes)))
            return progress;
        SET_EACH(bit, cube_attractor_assumed(pool->cubes))
            LIST_PUSH(*bits, bit);
        const int added = bits->count - shown;
        random_sample(&pool->random, bits->items + shown, added, added);
        bits->count = shown + (added < GUARDS_PER_TRY ? added : GUARDS_PER_TRY);
    }
    return PROGRESS_GROWING;
}

static struct pattern narrow_cubes(struct pattern_pool *pool, int_list *bits,
                                   const struct set *coalition, long deadline)
{
    struct set *visible = cube_attractor_visible(pool->cubes);
    for (int i = bits->count - 1; i >= 0 && bits->count > FREE_BITS && *pool->work < deadline;
         i--) {
        set_remove(visible, bits->items[i]);
        if (decide(pool->cubes, coalition, pool->cube_work) == PROGRESS_FIXED)
            bits->items[i] = bits->items[--bits->count];
        else
            set_add(visible, bits->items[i]);
    }
    if (bits->count <= TABLE_WIDTH && bits->count <= pool->width)
        return try_table(pool, bits, coalition);
    decide(pool->cubes, coalition, LONG_MAX);
    return (struct pattern){.attractor = pool->cubes, .width = bits->count};
}

/* Returns whether the cubes have settled the matter, with a pattern or by a real win. */
static bool search_cubes(struct pattern_pool *pool, const struct set *coalition,
                         struct pattern *found)
{
    const long deadline = *pool->work + REFINEMENT_WORK;
    int_list bits = window(pool, 0, pool->game->goal.count);
    const enum progress progress =
        refine(pool, &bits, coalition, deadline < pool->deadline ? deadline : pool->deadline);
    if (progress == PROGRESS_FIXED)
        *found = narrow_cubes(pool, &bits, coalition, deadline);
    free(bits.items);
    if (progress != PROGRESS_GROWING && pool->cube_work < MOST_CUBE_WORK)
        pool->cube_work *= 2;
    else if (progress == PROGRESS_GROWING && pool->cube_work > LEAST_CUBE_WORK && has_time(pool))
        pool->cube_work /= 2;
    return progress != PROGRESS_GROWING;
}

/* The latest success comes first, but a wide table waits behind as many as it has words: narrow
 * ones often refute the same coalitions, and their cores are nearly as good. */
static struct attractor *promote(struct pattern_pool *pool, int index)
{
    const struct pattern pattern = pool->patterns[index];
    const int words = pattern.width > FREE_BITS ? 1 << (pattern.width - FREE_BITS) : 1;
    int place = 0;
    while (place < index && place < words - 1 && pool->patterns[place].width < pattern.width)
        place++;
    memmove(pool->patterns + place + 1, pool->patterns + place, (index - place) * sizeof(pattern));
    pool->patterns[place] = pattern;
    pool->successes++;
    return pattern.attractor;
}

struct attractor *pattern_pool_recall(struct pattern_pool *pool, const struct set *coalition)
{
    const bool suits = pool->tries < TRIES_PER_SUCCESS * (pool->successes + 1);
    pool->is_trying =
        pool->game->goal.count > 0 && (++pool->requests % TRIES_PER_SUCCESS == 0 || suits);
    pool->tries += pool->is_trying;
    for (int i = 0; pool->is_trying && i < pool->count; i++)
        if (decide(pool->patterns[i].attractor, coalition, 0) == PROGRESS_FIXED)
            return promote(pool, i);
    return NULL;
}

struct attractor *pattern_pool_discover(struct pattern_pool *pool, const struct set *coalition,
                                        long effort)
{
    if (!pool->is_trying)
        return NULL;
    pool->deadline = effort < LONG_MAX - *pool->work ? *pool->work + effort : LONG_MAX;
    struct pattern pattern = {0};
    const bool is_settled = search_cubes(pool, coalition, &pattern);
    if (!is_settled && pool->width > FREE_BITS)
        pattern = slide(pool, coalition, FREE_BITS);
    if (!is_settled && !pattern.attractor)
        pattern = slide(pool, coalition, pool->width);
    if (!is_settled && !pattern.attractor)
        pattern = try_guards(pool, coalition);
    if (!pattern.attractor || pattern.attractor == pool->cubes) {
        pool->successes += pattern.attractor != NULL;
        return pattern.attractor;
    }
    if (pool->count == pool->capacity)
        attractor_free(pool->patterns[--pool->count].attractor);
    pool->patterns[pool->count] = pattern;
    return promote(pool, pool->count++);
}

struct attractor *pattern_pool_refute(struct pattern_pool *pool, const struct set *coalition)
{
    struct attractor *pattern = pattern_pool_recall(pool, coalition);
    return pattern ? pattern : pattern_pool_discover(pool, coalition, LONG_MAX);
}
