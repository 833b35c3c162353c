/* What is known of the leader's best value against each pure strategy of the follower. */
#include "bound_cache.h"

#include <math.h>

struct bound_cache *bound_cache_new(void)
{
    return memory_copy(&(struct bound_cache){.references = 1, .exact = {NAN, NAN}}, 1,
                       sizeof(struct bound_cache));
}

struct bound_cache *bound_cache_keep(struct bound_cache *bound_cache)
{
    bound_cache->references++;
    return bound_cache;
}

void bound_cache_release(struct bound_cache *bound_cache)
{
    if (--bound_cache->references > 0)
        return;
    for (int i = 0; i < bound_cache->records.count; i++)
        free(bound_cache->records.items[i].plan.items);
    free(bound_cache->records.items);
    interner_free(&bound_cache->numbers);
    free(bound_cache);
}

json_t *bound_cache_save(const struct bound_cache *bound_cache)
{
    return json_pack("[oo]", result_number(bound_cache->exact[0]),
                     result_number(bound_cache->exact[1]));
}

void bound_cache_restore(struct bound_cache *bound_cache, const json_t *saved)
{
    for (int leader = 0; leader < 2; leader++)
        if (json_is_number(json_array_get(saved, leader)))
            bound_cache->exact[leader] = json_number_value(json_array_get(saved, leader));
}

int bound_cache_find(struct bound_cache *bound_cache, int leader, const int_list *pure)
{
    interner_draft_int(&bound_cache->numbers, leader);
    interner_draft(&bound_cache->numbers, pure->items, pure->count * sizeof(int));
    const int number = interner_close(&bound_cache->numbers);
    if (number == bound_cache->records.count)
        LIST_PUSH(bound_cache->records, (struct record){.bound = INFINITY});
    return number;
}

void record_solve(struct record *record, double value, const struct treeplex *treeplex,
                  const double *plan)
{
    record->bound = value;
    record->solved = true;
    record->plan.count = 0;
    for (int sequence = 0; plan && sequence < treeplex->sequence_count; sequence++)
        if (plan[sequence] > 0)
            LIST_PUSH(record->plan, (struct share){sequence, plan[sequence]});
}

double *record_plan(const struct record *record, const struct treeplex *treeplex)
{
    double *plan = treeplex_vector(treeplex);
    for (int i = 0; i < record->plan.count; i++)
        plan[record->plan.items[i].sequence] = record->plan.items[i].probability;
    return plan;
}
