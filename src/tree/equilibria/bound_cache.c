/* What is known of the leader's best value against each pure strategy of the follower. */
#include "bound_cache.h"

#include <math.h>

struct ledger *ledger_new(void)
{
    return memory_copy(&(struct ledger){1, .exact = {NAN, NAN}}, 1, sizeof(struct ledger));
}

struct ledger *ledger_keep(struct ledger *ledger)
{
    ledger->references++;
    return ledger;
}

void ledger_release(struct ledger *ledger)
{
    if (--ledger->references > 0)
        return;
    for (int i = 0; i < ledger->records.count; i++)
        free(ledger->records.items[i].plan.items);
    free(ledger->records.items);
    interner_free(&ledger->numbers);
    free(ledger);
}

json_t *ledger_save(const struct ledger *ledger)
{
    return json_pack("[oo]", result_number(ledger->exact[0]), result_number(ledger->exact[1]));
}

void ledger_restore(struct ledger *ledger, const json_t *saved)
{
    for (int leader = 0; leader < 2; leader++)
        if (json_is_number(json_array_get(saved, leader)))
            ledger->exact[leader] = json_number_value(json_array_get(saved, leader));
}

int ledger_find(struct ledger *ledger, int leader, const int_list *pure)
{
    interner_draft_int(&ledger->numbers, leader);
    interner_draft(&ledger->numbers, pure->items, pure->count * sizeof(int));
    const int number = interner_close(&ledger->numbers);
    if (number == ledger->records.count)
        LIST_PUSH(ledger->records, (struct record){INFINITY});
    return number;
}

void record_solve(struct record *record, double value, const struct plex *plex, const double *plan)
{
    record->bound = value;
    record->solved = true;
    record->plan.count = 0;
    for (int sequence = 0; plan && sequence < plex->sequence_count; sequence++)
        if (plan[sequence] > 0)
            LIST_PUSH(record->plan, (struct share){sequence, plan[sequence]});
}

double *record_plan(const struct record *record, const struct plex *plex)
{
    double *plan = plex_vector(plex);
    for (int i = 0; i < record->plan.count; i++)
        plan[record->plan.items[i].sequence] = record->plan.items[i].probability;
    return plan;
}
