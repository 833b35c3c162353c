/* Classes and smallest machines, against trying every table. */
#include "entente/base/interner.h"
#include "entente/tree/abstraction.h"
#include "support/normal.h"
#include "support/tap.h"

enum { MOST_TABLES = 200000 };

struct census {
    const struct treeplex *treeplex;
    struct abstraction abstraction;
    struct interner strategies;
    int counts[4]; /* by their fewest states */
};

static double table_count(const struct census *census, int states)
{
    double count = 1;
    for (int i = 0; i < states; i++)
        count *= census->abstraction.action_count;
    for (int i = 0; i < (states + 1) * census->abstraction.observation_count; i++)
        count *= states;
    return count;
}

static struct moore numbered_table(const struct abstraction *abstraction, int states, int number)
{
    struct moore table = {0};
    for (int state = 0; state <= states; state++) {
        moore_add_state(&table, state ? number % abstraction->action_count : MOORE_SILENT);
        number /= state ? abstraction->action_count : 1;
        for (int symbol = 0; symbol < abstraction->observation_count; symbol++, number /= states)
            moore_add_edge(&table, symbol, 1 + number % states);
    }
    return table;
}

static void try_tables(struct census *census, int states)
{
    int_list pure = {0};
    for (int number = 0; number < table_count(census, states); number++) {
        struct moore table = numbered_table(&census->abstraction, states, number);
        const int before = census->strategies.count;
        if (abstraction_play(&census->abstraction, census->treeplex, &table, &pure))
            interner_add(&census->strategies, pure.items, pure.count * sizeof(int));
        census->counts[states] += census->strategies.count - before;
        moore_free(&table);
    }
    free(pure.items);
}

/* A member's canonical machine must shrink back to the fewest states that play it. */
static void check_member(struct bench *bench, int member, int states)
{
    ask(bench, "member few %d as original", member);
    EXPECT(result_get_flag(ask(bench, "consistent original"), "consistent"));
    const double unfolded =
        result_get_number(ask(bench, "canonical 2 original as unfolded"), "acting_states");
    const double refined = result_get_number(
        ask(bench, "minimize unfolded method=refine as refined"), "acting_states");
    EXPECT(result_get_number(ask(bench, "minimize unfolded as least"), "acting_states") == states);
    EXPECT(states <= refined && refined <= unfolded);
    EXPECT(result_get_flag(ask(bench, "equivalent original least"), "equivalent"));
    EXPECT(result_get_flag(ask(bench, "equivalent original refined"), "equivalent"));
    ask(bench, "member few %d as other", member > 1 ? member - 1 : member);
    EXPECT(result_get_flag(ask(bench, "equivalent original other"), "equivalent") == (member == 1));
}

static void classes_are_complete(uint64_t seed)
{
    struct normal normal = normal_new(seed, "", 100000);
    struct observations observations = observations_new(normal.tree, 1);
    struct census census = {.treeplex = &normal.tree->players.items[1].treeplex,
                            .abstraction = abstraction_new(&observations, observations.coarse)};
    for (int states = 1, total = 0; states <= 3 && table_count(&census, states) <= MOST_TABLES;
         states++) {
        try_tables(&census, states);
        const int count = (int)result_get_number(
            ask(&normal.bench, "machines states=%d as few", states), "count");
        if (EXPECT(count == total + census.counts[states]) && count > total)
            check_member(&normal.bench, random_between(&normal.bench.random, total + 1, count),
                         states);
        total = count;
        EXPECT(result_get_number(ask(&normal.bench, "machines states=%d random=yes", states),
                                 "count") == count);
    }
    interner_free(&census.strategies);
    abstraction_free(&census.abstraction);
    observations_free(&observations);
    normal_free(&normal);
}

int main(void)
{
    tap_property("a class has each small machine's strategy once, with its fewest states",
                 classes_are_complete, 200);
    return tap_done();
}
