/* The probability of the goal and the importance measures, against their definitions: on circuits,
 * votes, networks and games, with odds that are ordinary, certain, tiny and nearly certain. */
#include <math.h>
#include <string.h>

#include "support/structure.h"
#include "support/tap.h"

enum { MOST_AGENTS = 10, MOST_GATES = 12, ALL = 1 << MOST_AGENTS };

/* A function of the agents a0, a1 and so on. */
struct table {
    int count;
    bool holds[ALL];
    bool has_negation;
    long double yes[MOST_AGENTS], no[MOST_AGENTS];
    unsigned demanded, barred;
};

static int tiny_measures, tabulated_votes;

static int below(struct bench *bench, int bound)
{
    return random_below(&bench->random, bound);
}

/* States an agent's odds, and gives them with their complement. */
static void draw_odds(struct bench *bench, int agent, long double *yes, long double *no)
{
    const int kind = below(bench, 16);
    const int places = kind < 5 ? 1 : 2 + below(bench, 13);
    const long double whole = powl(10, places);
    const long double digits = kind == 0 ? 0 : 1 + below(bench, 9);
    const long double part = kind == 1 ? whole : kind >= 12 ? whole - digits : digits;
    ask(bench, "odds a%d=%.0Lfe-%d", agent, part, places);
    *yes = part / whole;
    *no = (whole - part) / whole;
}

static void draw_setup(struct bench *bench, struct table *table)
{
    const bool fixes = below(bench, 3) == 0;
    for (int agent = 0; agent < table->count; agent++) {
        draw_odds(bench, agent, &table->yes[agent], &table->no[agent]);
        const int lot = fixes ? below(bench, 5) : 2;
        if (lot > 1)
            continue;
        ask(bench, "require %sa%d", lot ? "" : "not ", agent);
        *(lot ? &table->demanded : &table->barred) |= 1U << agent;
        table->yes[agent] = lot;
        table->no[agent] = !lot;
    }
}

/* That just these join, whatever the ignored do. */
static long double chance_of(const struct table *table, unsigned joined, unsigned ignored)
{
    long double chance = 1;
    for (int agent = 0; agent < table->count; agent++)
        if (!(ignored >> agent & 1))
            chance *= joined >> agent & 1 ? table->yes[agent] : table->no[agent];
    return chance;
}

static bool is_minimal(const struct table *table, unsigned coalition)
{
    bool minimal =
        table->holds[coalition] && !(coalition & table->barred) && !(table->demanded & ~coalition);
    for (int agent = 0; agent < table->count; agent++)
        if ((coalition & ~table->demanded) >> agent & 1)
            minimal &= !table->holds[coalition ^ 1U << agent];
    return minimal;
}

static long double chance_of_union(const struct table *table, int agent)
{
    bool is_in[ALL] = {false};
    long double chance = 0;
    for (unsigned joined = 0; joined < 1U << table->count; joined++) {
        is_in[joined] = joined >> agent & 1 && is_minimal(table, joined);
        for (int other = 0; other < table->count; other++)
            is_in[joined] |= is_in[joined & ~(1U << other)];
        chance += is_in[joined] ? chance_of(table, joined, 0) : 0;
    }
    return chance;
}

/* To twelve digits of the terms that make it up. */
static bool is_near(const json_t *found, long double expected, long double terms)
{
    return json_is_number(found) && fabsl(json_number_value(found) - expected) <= 1e-12L * terms;
}

static const json_t *measure_of(const json_t *result, const char *field, int agent)
{
    char name[16];
    snprintf(name, sizeof(name), "a%d", agent);
    return json_object_get(json_object_get(result, field), name);
}

static void expect_measures(const struct table *table, const json_t *result, int agent,
                            long double probability)
{
    const unsigned own = 1U << agent;
    long double birnbaum = 0;
    long double terms = 0;
    for (unsigned others = 0; others < 1U << table->count; others++) {
        const int turn = table->holds[others | own] - table->holds[others];
        birnbaum += turn * chance_of(table, others, own);
        terms += abs(turn) * chance_of(table, others, own);
    }
    EXPECT(is_near(measure_of(result, "importance", agent), birnbaum, terms));
    tiny_measures += birnbaum > 0 && birnbaum < 1e-20L * fminl(probability, 1 - probability);
    if (probability == 0) {
        EXPECT(!result_has(result, "criticality") && !result_has(result, "fussell_vesely"));
        return;
    }
    const long double share = table->yes[agent] / probability;
    EXPECT(is_near(measure_of(result, "criticality", agent), share * birnbaum, share * terms));
    if (table->has_negation && !result_has(result, "fussell_vesely"))
        return;
    const long double fussell_vesely = chance_of_union(table, agent) / probability;
    EXPECT(is_near(measure_of(result, "fussell_vesely", agent), fussell_vesely, fussell_vesely));
}

static void expect_risk(struct bench *bench, struct table *table, const char *options)
{
    draw_setup(bench, table);
    long double sums[2] = {0};
    for (unsigned joined = 0; joined < 1U << table->count; joined++)
        sums[table->holds[joined]] += chance_of(table, joined, 0);
    const json_t *result = ask(bench, "risk %s", options);
    EXPECT(is_near(json_object_get(result, "probability"), sums[true], sums[true]));
    EXPECT(is_near(json_object_get(result, "complement"), sums[false], sums[false]));
    for (int agent = 0; agent < table->count; agent++) {
        if ((table->demanded | table->barred) >> agent & 1)
            EXPECT(!measure_of(result, "importance", agent));
        else
            expect_measures(table, result, agent, sums[true]);
    }
}

/* Circuits. Nodes are the agents and then the gates, of which the last is the goal. */

enum form { TREE, CYCLIC, NEGATED, WEIGHTED, LINEAR, FORMS };

struct gate {
    int threshold, count;
    int inputs[MOST_AGENTS], weights[MOST_AGENTS];
    unsigned negated;
};

static struct gate draw_gate(struct bench *bench, enum form form, int agents, int nodes)
{
    struct gate gate = {0};
    const int kind = below(bench, form == LINEAR ? 4 : 5);
    unsigned taken = 0;
    int total = 0;
    for (int tries = 2 + below(bench, 3); tries > 0; tries--) {
        const bool is_agent = form == LINEAR && kind >= 2 && gate.count > 0;
        const bool is_gate = !is_agent && nodes > agents && below(bench, 2);
        const int node = is_gate ? agents + below(bench, nodes - agents)
                                 : below(bench, is_agent ? agents : nodes);
        if (taken >> node & 1)
            continue;
        taken |= 1U << node;
        gate.negated |= (unsigned)(form == NEGATED && below(bench, 3) == 0) << gate.count;
        gate.inputs[gate.count] = node;
        total += gate.weights[gate.count++] = form == WEIGHTED ? 1 + below(bench, 5) : 1;
    }
    gate.threshold = kind < 2 ? 1 : kind < 4 ? total : below(bench, total + 2);
    return gate;
}

static bool evaluate(const struct gate *gates, int agents, int count, unsigned nodes)
{
    for (int pass = 0; pass < count * count; pass++) {
        const struct gate *gate = &gates[pass % count];
        int weight = 0;
        for (int i = 0; i < gate->count; i++)
            weight += (nodes >> gate->inputs[i] ^ gate->negated >> i) & 1 ? gate->weights[i] : 0;
        nodes |= (unsigned)(weight >= gate->threshold) << (agents + pass % count);
    }
    return nodes >> (agents + count - 1) & 1;
}

static void load_built(struct bench *bench, const char *name, struct text_builder *builder)
{
    char *text = text_end(builder);
    EXPECT(bench_load(bench, name, text));
    free(text);
}

static void circuits_are_assessed(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const enum form form = seed % FORMS;
    struct table table = {.count = 2 + below(&bench, MOST_AGENTS - 3),
                          .has_negation = form == NEGATED};
    const int count = 1 + below(&bench, MOST_GATES);
    struct gate gates[MOST_GATES] = {0};
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int agent = 0; agent < table.count; agent++)
        fprintf(out, "agent a%d\n", agent);
    for (int number = 0; number < count; number++) {
        const int nodes = table.count + (form == CYCLIC || form == LINEAR ? count : number);
        const struct gate *gate = &gates[number];
        gates[number] = draw_gate(&bench, form, table.count, nodes);
        fprintf(out, "a%d = %d of (", table.count + number, gate->threshold);
        for (int i = 0; i < gate->count; i++)
            fprintf(out, "%s%sa%d: %d", i ? ", " : "", gate->negated >> i & 1 ? "not " : "",
                    gate->inputs[i], gate->weights[i]);
        fputs(")\n", out);
    }
    fprintf(out, "goal a%d\n", table.count + count - 1);
    load_built(&bench, "drawn.circuit", &builder);
    for (unsigned joined = 0; joined < 1U << table.count; joined++)
        table.holds[joined] = evaluate(gates, table.count, count, joined);
    expect_risk(&bench, &table, "");
    bench_free(&bench);
}

/* Sums of a few products share agents in every way, and so have measures of all sizes. */
static void cut_sets_are_assessed(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    struct table table = {.count = 8};
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("agents a0, a1, a2, a3, a4, a5, a6, a7\ngoal false", out);
    for (int cuts = 3 + below(&bench, 5); cuts > 0; cuts--) {
        unsigned cut = 0;
        for (int size = 2 + below(&bench, 4); size > 0; size--) {
            const int agent = below(&bench, table.count);
            fprintf(out, " %s a%d", cut ? "and" : "or", agent);
            cut |= 1U << agent;
        }
        for (unsigned joined = 0; joined < 1U << table.count; joined++)
            table.holds[joined] |= (joined & cut) == cut;
    }
    load_built(&bench, "cuts.circuit", &builder);
    expect_risk(&bench, &table, "");
    bench_free(&bench);
}

/* Votes. */

enum { MEMBERS = 36, MOST_WEIGHT = 400, HEAVIEST = MEMBERS * MOST_WEIGHT };

struct vote {
    int weights[MEMBERS];
    long double yes[MEMBERS], no[MEMBERS];
    int quota, fewest, enough; /* it passes by the quota and so many members, or by enough */
};

static bool passes_with(const struct vote *vote, int size, int weight)
{
    return (weight >= vote->quota && size >= vote->fewest) || size >= vote->enough;
}

/* The chances that it fails anyway, that the member decides it, and that it passes anyway. */
static void count_others(const struct vote *vote, int member, long double *chances)
{
    long double(*cells)[HEAVIEST + 1] = memory_new(MEMBERS + 1, sizeof(*cells));
    cells[0][0] = 1;
    int total = 0;
    for (int other = 0; other < MEMBERS; total += vote->weights[other++]) {
        for (int size = other; other != member && size >= 0; size--) {
            for (int weight = 0; weight <= total; weight++) {
                cells[size + 1][weight + vote->weights[other]] +=
                    vote->yes[other] * cells[size][weight];
                cells[size][weight] *= vote->no[other];
            }
        }
    }
    for (int size = 0; size < MEMBERS; size++)
        for (int weight = 0; weight <= total; weight++)
            chances[passes_with(vote, size, weight) +
                    passes_with(vote, size + 1, weight + vote->weights[member])] +=
                cells[size][weight];
    free(cells);
}

static void large_votes_are_assessed(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    struct vote vote = {.fewest = seed % 3 ? 10 + below(&bench, 15) : 0,
                        .enough = seed % 3 == 2 ? 26 + below(&bench, 8) : MEMBERS};
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int member = 0; member < MEMBERS; member++) {
        vote.weights[member] = below(&bench, MOST_WEIGHT);
        vote.quota += vote.weights[member] * (3 + (int)(seed % 4)) / 10;
        fprintf(out, "agent a%d\n", member);
    }
    for (int gate = 0; gate < 3; gate++) {
        fprintf(out, "g%d = %d of (", gate, (int[]){vote.quota, vote.fewest, vote.enough}[gate]);
        for (int member = 0; member < MEMBERS; member++)
            fprintf(out, "%sa%d: %d", member ? ", " : "", member, gate ? 1 : vote.weights[member]);
        fputs(")\n", out);
    }
    fputs(seed % 3 ? "goal g0 and g1 or g2\n" : "goal g0\n", out);
    load_built(&bench, "vote.circuit", &builder);
    for (int member = 0; member < MEMBERS; member++)
        draw_odds(&bench, member, &vote.yes[member], &vote.no[member]);
    if (seed % 2) {
        ask(&bench, "require a0 and not a1");
        vote.yes[0] = vote.no[1] = 1;
        vote.no[0] = vote.yes[1] = 0;
    }
    const json_t *result = ask(&bench, "risk");
    for (int member = 2 + below(&bench, 16); member < MEMBERS; member += 17) {
        long double chances[3] = {0};
        count_others(&vote, member, chances);
        const long double passing = chances[2] + vote.yes[member] * chances[1];
        const long double failing = chances[0] + vote.no[member] * chances[1];
        EXPECT(is_near(measure_of(result, "importance", member), chances[1], chances[1]));
        EXPECT(is_near(json_object_get(result, "probability"), passing, passing));
        EXPECT(is_near(json_object_get(result, "complement"), failing, failing));
    }
    char *trace = json_dumps(ask(&bench, "trace"), 0);
    tabulated_votes += strstr(trace, "decides the vote") != NULL;
    free(trace);
    bench_free(&bench);
}

/* Games. */

static void check_all(struct bench *bench, struct table *table)
{
    for (unsigned coalition = 0; coalition < 1U << table->count; coalition++)
        table->holds[coalition] =
            result_get_flag(ask(bench, "check %s", braces(coalition)), "winning");
    ask(bench, "forget");
}

/* Each node has an edge, so that every agent occurs. */
static void networks_are_assessed(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    struct table table = {.count = 3 + below(&bench, 6)};
    const int nodes = table.count + (seed % 2 ? below(&bench, 8) : 0);
    const bool is_directed = seed % 4 < 2;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs(is_directed ? "digraph {\n" : "graph {\n", out);
    for (int node = 0; node <= nodes; node++)
        fprintf(out, "n%d [owner=a%d]\n", node, node % table.count);
    for (int edge = 0, edges = nodes + 2 + below(&bench, 2 * nodes); edge < edges; edge++)
        fprintf(out, "n%d %s n%d\n", edge % (nodes + 1), is_directed ? "->" : "--",
                below(&bench, nodes + 1));
    fputs("}\n", out);
    char *text = text_end(&builder);
    char *path = text_format("%s/drawn.dot", bench.folder);
    FILE *file = memory_checked(fopen(path, "w"));
    fputs(text, file);
    fclose(file);
    ask(&bench, "load %s start=%s goal=n%d", path,
        seed % 5 == 0   ? "{n0, n1} starts=any"
        : seed % 5 == 1 ? "{n0, n1} starts=every"
                        : "n0",
        nodes);
    remove(path);
    free(path);
    free(text);
    check_all(&bench, &table);
    expect_risk(&bench, &table, "");
    bench_free(&bench);
}

static void strips_games_are_assessed(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    struct table table = {.count = bench.plain.agent_count};
    for (unsigned coalition = 0; coalition <= bench.everyone; coalition++)
        table.holds[coalition] = plain_wins(&bench.plain, coalition);
    expect_risk(&bench, &table, seed % 2 ? "engine=symbolic" : "");
    bench_free(&bench);
}

static void models_are_assessed(uint64_t seed)
{
    struct structure game =
        structure_new(seed, (struct shape){.branches = seed % 2, .turns = seed % 3 == 0});
    const struct path path = path_sample(&game.bench.random, 3, "!&|XFGUR");
    ask(&game.bench, "goal %s", path.text);
    struct table table = {.count = AGENTS};
    check_all(&game.bench, &table);
    bench_try(&game.bench, "require not Environment"); /* which only some have as an agent */
    expect_risk(&game.bench, &table, "");
    bench_free(&game.bench);
}

int main(void)
{
    tap_property("circuits have the probability of their goal, and its measures",
                 circuits_are_assessed, 1000);
    tap_property("so have unions of cut sets", cut_sets_are_assessed, 300);
    tap_tally("measures far below the rounding error of the probability were met",
              tiny_measures > 10);
    tap_property("so have large votes", large_votes_are_assessed, 12);
    tap_tally("most of those were tabulated", tabulated_votes > 6);
    tap_property("so have networks", networks_are_assessed, 300);
    tap_property("so have STRIPS games", strips_games_are_assessed, 300);
    tap_property("so have models, with any goal", models_are_assessed, 200);
    return tap_done();
}
