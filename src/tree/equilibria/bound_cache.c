/* A memo table for the best-first search, keyed by the leader and the follower's pure strategy.
 * Paused runs share it with one that may be abandoned, so each change allocates before it
 * begins. */
#include "bound_cache.h"

#include <math.h>

struct bound_cache *bound_cache_new(void)
{
    return memory_copy(&(struct bound_cache){.references = 1, .exact = {NAN, NAN}}, 1,
                       sizeof(struct bound_cache));
}

struct bound_cache *bound_cache_keep(struct bound_cache *cache)
{
    cache->references++;
    return cache;
}

void bound_cache_release(struct bound_cache *cache)
{
    if (--cache->references > 0)
        return;
    for (int i = 0; i < cache->records.count; i++)
        free(cache->records.items[i].plan.items);
    free(cache->records.items);
    interner_free(&cache->numbers);
    free(cache);
}

json_t *bound_cache_save(const struct bound_cache *cache)
{
    return json_pack("[oo]", result_number(cache->exact[0]), result_number(cache->exact[1]));
}

void bound_cache_restore(struct bound_cache *cache, const json_t *saved)
{
    for (int leader = 0; leader < 2; leader++)
        if (json_is_number(json_array_get(saved, leader)))
            cache->exact[leader] = json_number_value(json_array_get(saved, leader));
}

int bound_cache_find(struct bound_cache *cache, int leader, const int_list *pure)
{
    LIST_RESERVE(cache->records, cache->records.count + 1);
    interner_draft_int(&cache->numbers, leader);
    interner_draft(&cache->numbers, pure->items, pure->count * sizeof(int));
    const int number = interner_close(&cache->numbers);
    if (number == cache->records.count)
        LIST_PUSH(cache->records, (struct cached_bound){.bound = INFINITY});
    return number;
}

void cached_bound_solve(struct cached_bound *record, double value, const struct treeplex *treeplex,
                        const double *plan)
{
    int support = 0;
    for (int sequence = 0; plan && sequence < treeplex->sequence_count; sequence++)
        support += plan[sequence] > 0;
    LIST_RESERVE(record->plan, support);
    record->bound = value;
    record->solved = true;
    record->plan.count = 0;
    for (int sequence = 0; plan && sequence < treeplex->sequence_count; sequence++)
        if (plan[sequence] > 0)
            LIST_PUSH(record->plan, (struct plan_entry){sequence, plan[sequence]});
}

double *cached_bound_plan(const struct cached_bound *record, const struct treeplex *treeplex)
{
    double *plan = treeplex_vector(treeplex);
    for (int i = 0; i < record->plan.count; i++)
        plan[record->plan.items[i].sequence] = record->plan.items[i].probability;
    return plan;
}
