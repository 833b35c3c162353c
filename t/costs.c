/* Every kind of cost and requirement, with every way to seek, against brute force. */
#include <math.h>

#include "support/bench.h"
#include "support/tap.h"

enum { MOST_AGENTS = 7, MOST_RULES = 42, MOST_POSITIONS = MOST_AGENTS << 7 };

static const char *const WAYS[] = {
    "",
    "method=hitting engine=symbolic",
    "method=hitting engine=minmax",
    "method=dichotomy",
    "method=maxsat",
    "method=position",
    "method=position engine=symbolic",
    "method=landmarks",
    "method=coalition",
    "method=coalition barricades=no cache-size=0.0001",
    "method=coalition iterate=yes engine=symbolic",
    "growth=lazy order=random",
    "single=yes",
    "method=coalition single=yes engine=minmax",
    "heuristic=path",
    "method=coalition heuristic=path",
    "heuristic=relaxation",
    "heuristic=winners",
    "heuristic=coupling growth=lazy",
};

struct tariff_sample {
    double wages[MOST_AGENTS], prices[MOST_RULES];
    int shape, rule; /* of the cost formula and of the requirement; 0 for none */
    int a, b, c;     /* the agents that those speak of */
};

static double play_cost(const struct plain_game *game, const double *prices, unsigned coalition)
{
    const unsigned goal = mask_of_list(&game->strips->goal);
    double costs[MOST_POSITIONS] = {0};
    for (int at = 0; at < game->positions.count; at++)
        costs[at] = (game->positions.items[at].state & goal) == goal ? 0 : INFINITY;
    for (bool changed = true; changed;) {
        changed = false;
        for (int at = 0; at < game->positions.count; at++) {
            const struct plain_position *position = &game->positions.items[at];
            double cost = NAN;
            for (int i = 0; i < position->rules.count; i++)
                cost = (coalition >> position->mover & 1 ? fmin : fmax)(
                    cost, prices[position->rules.items[i]] + costs[position->targets.items[i]]);
            changed |= cost < costs[at];
            costs[at] = fmin(costs[at], cost);
        }
    }
    return costs[0];
}

static double total(const struct bench *bench, const struct tariff_sample *tariff,
                    unsigned coalition)
{
    const double a = coalition >> tariff->a & 1;
    const double b = coalition >> tariff->b & 1;
    const double c = coalition >> tariff->c & 1;
    const bool allowed[] = {true, a > 0, a == 0, a * b == 0, a == 0 || b + c > 0, a + b + c == 2};
    double wages = 0;
    for (int agent = 0; agent < bench->plain.agent_count; agent++)
        wages += coalition >> agent & 1 ? tariff->wages[agent] : 0;
    const double shapes[] = {wages,          wages + 2 * fmax(a, b),    wages * wages,
                             fmin(wages, 3), wages - 4 * a * b + 5 - c, (wages + 6) / (a + b)};
    return allowed[tariff->rule]
               ? shapes[tariff->shape] + play_cost(&bench->plain, tariff->prices, coalition)
               : INFINITY;
}

static void state_formulas(struct bench *bench, const struct tariff_sample *tariff, const char *sum)
{
    const int a = tariff->a;
    const int b = tariff->b;
    const int c = tariff->c;
    char *shapes[] = {NULL,
                      text_format("%s + 2 * max(a%d, a%d)", sum, a, b),
                      text_format("(%s)*(%s)", sum, sum),
                      text_format("min(%s, 3)", sum),
                      text_format("%s-4*(a%d and a%d)+5-a%d", sum, a, b, c),
                      text_format("(%s + 6) / (a%d + a%d)", sum, a, b)};
    char *rules[] = {NULL,
                     text_format("a%d", a),
                     text_format("not a%d", a),
                     text_format("not (a%d and a%d)", a, b),
                     text_format("a%d -> a%d or a%d", a, b, c),
                     text_format("a%d + a%d + a%d == 2", a, b, c)};
    if (tariff->shape)
        ask(bench, "cost formula %s", shapes[tariff->shape]);
    if (tariff->rule)
        ask(bench, "require %s", rules[tariff->rule]);
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        free(shapes[i]);
        free(rules[i]);
    }
}

static struct tariff_sample sample_tariff(struct bench *bench)
{
    struct random *random = &bench->random;
    const int count = bench->plain.agent_count;
    struct tariff_sample tariff = {.shape =
                                       random_chance(random, 0.5) ? random_below(random, 6) : 0};
    tariff.rule = random_chance(random, 0.5) ? random_below(random, 6) : 0;
    tariff.a = random_below(random, count);
    tariff.b = random_below(random, count);
    tariff.c = random_below(random, count);
    const double unit = random_chance(random, 0.5) ? 1 : 0.1;
    struct text_builder builder;
    FILE *sum = text_begin(&builder);
    for (int agent = 0; agent < count; agent++) {
        tariff.wages[agent] = unit * random_below(random, 6);
        ask(bench, "cost hire a%d=%g", agent, tariff.wages[agent]);
        fprintf(sum, "%s%g*a%d", agent ? " + " : "", tariff.wages[agent], agent);
    }
    for (int rule = random_chance(random, 0.5) ? 0 : MOST_RULES; rule < bench->strips->rules.count;
         rule++) {
        tariff.prices[rule] = unit * random_below(random, 5);
        ask(bench, "cost actions r%d=%g", rule, tariff.prices[rule]);
    }
    char *text = text_end(&builder);
    state_formulas(bench, &tariff, text);
    free(text);
    return tariff;
}

static bool near(double a, double b)
{
    return a == b || fabs(a - b) < 1e-7;
}

static double least_total(const struct bench *bench, const struct tariff_sample *tariff)
{
    double least = INFINITY;
    for (unsigned coalition = 0; coalition <= bench->everyone; coalition++)
        least = fmin(least, total(bench, tariff, coalition));
    return least;
}

static void expect_answer(const struct bench *bench, const struct tariff_sample *tariff,
                          double least, double gap)
{
    const json_t *found = bench->result;
    if (!EXPECT(result_has(found, "cost") == (bool)isfinite(least)) || isinf(least))
        return;
    const double cost = result_get_number(found, "cost");
    const double lower = result_get_number(found, "lower_bound");
    EXPECT(near(cost, total(bench, tariff, mask_of_names(json_object_get(found, "coalition")))));
    EXPECT(lower < least + 1e-7 && cost < lower + gap + 1e-7);
}

static void every_way_is_right(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const struct tariff_sample tariff = sample_tariff(&bench);
    const double least = least_total(&bench, &tariff);
    for (int i = 0; i < COUNT_OF(WAYS); i++) {
        const double gap = random_chance(&bench.random, 0.25) ? 1.5 : 0;
        if (random_chance(&bench.random, 0.8))
            ask(&bench, "forget");
        ask(&bench, "seek gap=%g %s", gap, WAYS[i]);
        expect_answer(&bench, &tariff, least, gap);
    }
    bench_free(&bench);
}

static void workers_are_right(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const struct tariff_sample tariff = sample_tariff(&bench);
    const double least = least_total(&bench, &tariff);
    const double gap = random_chance(&bench.random, 0.25) ? 1.5 : 0;
    ask(&bench, "set jobs %d", 2 + (int)(seed % 2));
    ask(&bench, "seek solo=0 gap=%g", gap);
    expect_answer(&bench, &tariff, least, gap);
    bench_free(&bench);
}

/* Each shard knows what the earlier ones have learnt, or nothing. */
static void shards_cover_the_space(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const struct tariff_sample tariff = sample_tariff(&bench);
    const double least = least_total(&bench, &tariff);
    const int count = random_between(&bench.random, 2, 5);
    double cost = INFINITY;
    double bound = INFINITY;
    ask(&bench, "set jobs 1");
    for (int shard = 1; shard <= count; shard++) {
        if (random_chance(&bench.random, 0.7))
            ask(&bench, "forget");
        const json_t *found = ask(&bench, "seek solo=0 shard=%d/%d", shard, count);
        if (result_has(found, "cost"))
            cost = fmin(cost,
                        total(&bench, &tariff, mask_of_names(json_object_get(found, "coalition"))));
        if (result_has(found, "shard_bound"))
            bound = fmin(bound, result_get_number(found, "shard_bound"));
    }
    EXPECT(near(cost, least) && near(bound, least));
    ask(&bench, "seek");
    expect_answer(&bench, &tariff, least, 0);
    bench_free(&bench);
}

static void all_cheapest_are_listed(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const struct tariff_sample tariff = sample_tariff(&bench);
    const double least = least_total(&bench, &tariff);
    size_t count = 0;
    for (unsigned coalition = 0; isfinite(least) && coalition <= bench.everyone; coalition++)
        count += near(total(&bench, &tariff, coalition), least);
    const json_t *cheapest = json_object_get(ask(&bench, "winners limit=200"), "cheapest");
    EXPECT(json_array_size(cheapest) == count);
    EXPECT(strtoul(result_get_text(bench.result, "cheapest_count"), NULL, 10) == count);
    for (size_t i = 0; i < json_array_size(cheapest); i++)
        EXPECT(near(total(&bench, &tariff, mask_of_names(json_array_get(cheapest, i))), least));
    bench_free(&bench);
}

static void a_saved_search_carries_on(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const struct tariff_sample tariff = sample_tariff(&bench);
    char *path = text_format("%s/saved.session", bench.folder);
    ask(&bench, "start seek %s", WAYS[seed % COUNT_OF(WAYS)]);
    ask(&bench, "step %d", random_between(&bench.random, 1, 8));
    ask(&bench, "cost reset");
    ask(&bench, "goal G true");
    ask(&bench, "save %s", path);
    ask(&bench, "open %s", path);
    ask(&bench, "continue");
    expect_answer(&bench, &tariff, least_total(&bench, &tariff), 0);
    remove(path);
    free(path);
    bench_free(&bench);
}

static void strategies_are_cheapest(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const struct tariff_sample tariff = sample_tariff(&bench);
    const unsigned coalition = random_below(&bench.random, (int)bench.everyone + 1);
    const double cost = play_cost(&bench.plain, tariff.prices, coalition);
    const json_t *result =
        ask(&bench, "strategy %s engine=%s", braces(coalition), seed % 2 ? "explicit" : "symbolic");
    EXPECT(result_get_flag(result, "winning") == (bool)isfinite(cost));
    EXPECT(isinf(cost) || near(result_get_number(result, "play_cost"), cost));
    for (int round = 0; isfinite(cost) && round < 5; round++) {
        result = ask(&bench, "play machine=strategy");
        while (text_equal(result_get_text(result, "state"), "going") &&
               EXPECT(!result_get_flag(result, "machine_stuck")))
            result = ask(&bench, "move %d",
                         random_between(&bench.random, 1,
                                        (int)json_array_size(json_object_get(result, "choices"))));
        double paid = 0;
        for (size_t i = 0; i < json_array_size(json_object_get(result, "moves")); i++)
            paid += tariff.prices[names_find(
                &bench.strips->rule_names,
                result_get_text(json_array_get(json_object_get(result, "moves"), i), "move"))];
        EXPECT(text_equal(result_get_text(result, "state"), "won") && paid < cost + 1e-7);
    }
    bench_free(&bench);
}

/* Without the costs it is the model checker that finds the openings. */
static void synthesis_is_cheapest(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const struct tariff_sample tariff = sample_tariff(&bench);
    const unsigned coalition = random_below(&bench.random, (int)bench.everyone) + 1;
    const double cost = play_cost(&bench.plain, tariff.prices, coalition);
    const json_t *result = ask(&bench, "synthesize %s limit=10000", braces(coalition));
    EXPECT(result_get_flag(result, "holds") == (bool)isfinite(cost));
    EXPECT(result_has(result, "spec") == (bool)isfinite(cost));
    EXPECT(isinf(cost) || near(result_get_number(result, "play_cost"), cost));
    json_t *opening = json_incref(json_object_get(result, "opening"));
    EXPECT(isinf(cost) || result_get_flag(ask(&bench, "verify plan"), "holds"));
    EXPECT(isinf(cost) || result_get_flag(ask(&bench, "verify plan_rules"), "holds"));
    ask(&bench, "cost reset");
    EXPECT(json_equal(opening,
                      json_object_get(ask(&bench, "synthesize %s", braces(coalition)), "opening")));
    json_decref(opening);
    bench_free(&bench);
}

int main(void)
{
    tap_property("every way to seek finds the least total, or comes within the gap",
                 every_way_is_right, 1000);
    tap_property("so do two or three workers", workers_are_right, 100);
    tap_property("the least of the shards is the least total", shards_cover_the_space, 500);
    tap_property("winners lists all the cheapest coalitions", all_cheapest_are_listed, 500);
    tap_property("a saved search keeps its own goal and costs, and carries on",
                 a_saved_search_carries_on, 200);
    tap_property("a strategy's machine wins, at no more than the least play cost",
                 strategies_are_cheapest, 500);
    tap_property("synthesis counts action costs, and its rules and openings stay right",
                 synthesis_is_cheapest, 200);
    return tap_done();
}
