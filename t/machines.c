/* Classes and smallest machines, against trying every table; planarity, against minors. */
#include "entente/base/interner.h"
#include "entente/tree/abstraction.h"
#include "support/normal.h"
#include "support/tap.h"

enum { MOST_TABLES = 200000, MOST_VERTICES = 8 };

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
        EXPECT(result_get_number(ask(&normal.bench, "machines states=%d planar=yes", states),
                                 "count") == count);
    }
    interner_free(&census.strategies);
    abstraction_free(&census.abstraction);
    observations_free(&observations);
    normal_free(&normal);
}

struct graph {
    unsigned neighbours[MOST_VERTICES];
};

static int planar_graphs, other_graphs, split_classes;

static void join(struct graph *graph, int a, int b)
{
    if (a == b)
        return;
    graph->neighbours[a] |= 1U << b;
    graph->neighbours[b] |= 1U << a;
}

/* Whether it has K5 or K3,3 as a subgraph. */
static bool has_obstruction(const struct graph *graph)
{
    for (unsigned part = 0; part < 1U << MOST_VERTICES; part++) {
        const int size = __builtin_popcount(part);
        if (size != 3 && size != 5)
            continue;
        unsigned common = ~0U;
        for (int vertex = 0; vertex < MOST_VERTICES; vertex++)
            if (part >> vertex & 1)
                common &= graph->neighbours[vertex] | 1U << vertex;
        if (size == 5 ? (common & part) == part : __builtin_popcount(common & ~part) >= 3)
            return true;
    }
    return false;
}

/* Wagner's theorem: a graph is planar unless contracting edges can give it one of those. */
static bool is_plainly_planar(const struct graph *graph, int vertices)
{
    if (has_obstruction(graph))
        return false;
    for (int a = 0; vertices > 5 && a < MOST_VERTICES; a++) {
        for (int b = 0; b < a; b++) {
            if (!(graph->neighbours[a] >> b & 1))
                continue;
            struct graph minor = {0};
            for (int from = 0; from < MOST_VERTICES; from++)
                for (int to = 0; to < from; to++)
                    if (graph->neighbours[from] >> to & 1)
                        join(&minor, from == a ? b : from, to == a ? b : to);
            if (!is_plainly_planar(&minor, vertices - 1))
                return false;
        }
    }
    return true;
}

static void planarity_agrees(uint64_t seed)
{
    struct random random = {seed};
    const int states = random_between(&random, 5, MOST_VERTICES);
    const int symbols = random_between(&random, 2, 6);
    struct moore table = {0};
    struct graph graph = {0};
    for (int state = 0; state < states; state++) {
        moore_add_state(&table, 0);
        for (int symbol = 0; symbol < symbols; symbol++) {
            const int next = random_below(&random, states);
            moore_add_edge(&table, symbol, next);
            join(&graph, state, next);
        }
    }
    const bool planar = is_plainly_planar(&graph, states);
    EXPECT(moore_is_planar(&table) == planar);
    planar_graphs += planar;
    other_graphs += !planar;
    moore_free(&table);
}

enum { CHAIN = 6, EXITS = 2, CHOICES = 5 };

/* A tree that forces the actions a0 to a5 in turn, so that a machine of six states has one for
 * each. After each, chance may take an exit, where the action that is played is an edge to its
 * state. The first exits allow two actions, and the others one. */
static char *chain_text(int targets[CHAIN * EXITS][2])
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("EFG 2 R \"\" { \"A\" \"B\" }\n\"\"\n", out);
    for (int link = 0, sets = 0; link < CHAIN; link++) {
        fprintf(out, "p \"\" 2 %d \"%.*s\" { \"a%d\" } 0\n", ++sets, link + 1, "ssssss", link);
        fprintf(out, "c \"\" %d \"\" { \"x\" 1/3 \"y\" 1/3 \"s\" 1/3 } 0\n", link + 1);
        for (int exit = link * EXITS; exit < (link + 1) * EXITS; exit++) {
            fprintf(out, "p \"\" 2 %d \"%.*s%c\" { \"a%d\"", ++sets, link + 1, "ssssss",
                    "xy"[exit % EXITS], targets[exit][0]);
            if (exit < CHOICES)
                fprintf(out, " \"a%d\" } 0\nt \"\" 0\nt \"\" 0\n", targets[exit][1]);
            else
                fputs(" } 0\nt \"\" 0\n", out);
        }
    }
    fputs("t \"\" 0\n", out);
    return text_end(&builder);
}

static void planar_classes_are_complete(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    int targets[CHAIN * EXITS][2];
    for (int exit = 0; exit < CHAIN * EXITS; exit++) {
        /* Edges that skip a link are the ones that may cross. */
        targets[exit][0] = (exit / EXITS + random_between(&bench.random, 2, CHAIN - 1)) % CHAIN;
        targets[exit][1] = (targets[exit][0] + random_between(&bench.random, 1, CHAIN - 1)) % CHAIN;
    }
    int planar = 0;
    for (int strategy = 0; strategy < 1 << CHOICES; strategy++) {
        struct graph graph = {0};
        for (int link = 1; link < CHAIN; link++)
            join(&graph, link - 1, link);
        for (int exit = 0; exit < CHAIN * EXITS; exit++)
            join(&graph, exit / EXITS, targets[exit][strategy >> exit & 1]);
        planar += is_plainly_planar(&graph, CHAIN);
    }
    char *text = chain_text(targets);
    EXPECT(bench_load(&bench, "chain.efg", text));
    EXPECT(result_get_number(ask(&bench, "machines states=%d", CHAIN), "count") == 1 << CHOICES);
    EXPECT(result_get_number(ask(&bench, "machines states=%d planar=yes", CHAIN), "count") ==
           planar);
    split_classes += planar > 0 && planar < 1 << CHOICES;
    free(text);
    bench_free(&bench);
}

int main(void)
{
    tap_property("a class has each small machine's strategy once, with its fewest states",
                 classes_are_complete, 200);
    tap_property("a machine is planar if it has neither forbidden minor", planarity_agrees, 2000);
    tap_tally("many of those were planar, and many were not",
              planar_graphs > 300 && other_graphs > 300);
    tap_property("a planar class has just the strategies of the planar machines",
                 planar_classes_are_complete, 60);
    tap_tally("many of those classes kept some strategies and lost others", split_classes > 10);
    return tap_done();
}
