/* The winning family, power indices and offers, against their definitions. */
#include <math.h>

#include "support/structure.h"
#include "support/tap.h"

static bool swings(const struct bench *bench, unsigned others, int agent)
{
    return plain_wins(&bench->plain, others | 1U << agent) &&
           !plain_wins(&bench->plain, others & ~(1U << agent));
}

static void expect_count(const json_t *result, const char *field, unsigned count)
{
    EXPECT(strtoul(result_get_text(result, field), NULL, 10) == count);
}

static void winners_are_counted(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    unsigned winners = 0;
    unsigned minimal = 0;
    unsigned maximal = 0;
    unsigned essential = bench.everyone;
    unsigned dummies = bench.everyone;
    for (unsigned coalition = 0; coalition <= bench.everyone; coalition++) {
        unsigned swingers = 0;
        for (int agent = 0; agent < bench.plain.agent_count; agent++)
            swingers |= (unsigned)swings(&bench, coalition, agent) << agent;
        const bool wins = plain_wins(&bench.plain, coalition);
        winners += wins;
        minimal += wins && (swingers & coalition) == coalition;
        maximal += !wins && (swingers | coalition) == bench.everyone;
        essential &= wins ? coalition : essential;
        dummies &= ~swingers;
    }
    const json_t *result =
        ask(&bench, "winners limit=100 engine=%s", seed % 2 ? "symbolic" : "explicit");
    expect_count(result, "winning_count", winners);
    expect_count(result, "minimal_winning_count", minimal);
    expect_count(result, "maximal_losing_count", maximal);
    EXPECT(json_array_size(json_object_get(result, "minimal")) == minimal);
    EXPECT(mask_of_names(json_object_get(result, "essential")) == (winners ? essential : 0));
    EXPECT(mask_of_names(json_object_get(result, "dummies")) == dummies);
    bench_free(&bench);
}

static void power_is_as_defined(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const int count = bench.plain.agent_count;
    double turns[8] = {0};
    double shapley[8] = {0};
    double all_turns = 0;
    for (unsigned others = 0; others <= bench.everyone; others++) {
        for (int agent = 0; agent < count; agent++) {
            const int size = __builtin_popcount(others);
            if (others >> agent & 1 || !swings(&bench, others, agent))
                continue;
            turns[agent]++;
            all_turns++;
            shapley[agent] += tgamma(size + 1) * tgamma(count - size) / tgamma(count + 1);
        }
    }
    const json_t *result = ask(&bench, "power");
    for (int agent = 0; agent < count; agent++) {
        const char *name = names_at(&bench.strips->agents, agent);
        EXPECT(fabs(result_get_number(json_object_get(result, "banzhaf"), name) -
                    turns[agent] / fmax(all_turns, 1)) < 1e-12);
        EXPECT(fabs(result_get_number(json_object_get(result, "shapley"), name) - shapley[agent]) <
               1e-12);
    }
    bench_free(&bench);
}

enum { OFFERS = 5, MOST_POSITIONS = 7 << 7 };

struct market {
    unsigned coalition;
    uint64_t rules[OFFERS], on_offer;
    int costs[OFFERS];
};

static bool wins_with(const struct plain_game *game, const struct market *market, unsigned taken)
{
    const unsigned goal = mask_of_list(&game->strips->goal);
    uint64_t bought = 0;
    for (int i = 0; i < OFFERS; i++)
        bought |= taken >> i & 1 ? market->rules[i] : 0;
    bool won[MOST_POSITIONS] = {false};
    for (bool changed = true; changed;) {
        changed = false;
        for (int at = 0; at < game->positions.count; at++) {
            const struct plain_position *position = &game->positions.items[at];
            const bool member = market->coalition >> position->mover & 1;
            const uint64_t gone = member ? market->on_offer & ~bought : bought;
            int good = 0;
            for (int i = 0; i < position->rules.count; i++)
                good += gone >> position->rules.items[i] & 1 ? !member
                                                             : won[position->targets.items[i]];
            if (!won[at] && ((position->state & goal) == goal ||
                             (good > 0 && (member || good == position->rules.count))))
                won[at] = changed = true;
        }
    }
    return won[0];
}

static void make_offer(struct bench *bench, struct market *market, int number)
{
    const bool allows = random_chance(&bench->random, 0.3);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int rule = 0; rule < bench->strips->rules.count; rule++) {
        if ((market->coalition >> bench->strips->rules.items[rule].owner & 1) == allows &&
            random_chance(&bench->random, 0.25)) {
            market->rules[number] |= UINT64_C(1) << rule;
            fprintf(out, " r%d", rule);
        }
    }
    market->on_offer |= market->rules[number];
    market->costs[number] = random_below(&bench->random, 6);
    char *moves = text_end(&builder);
    ask(bench, "offer a%d cost=%d %s={%s}", number, market->costs[number],
        allows ? "allow" : "forbid", moves);
    free(moves);
}

static void bargains_are_cheapest(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    struct market market = {.coalition = random_below(&bench.random, (int)bench.everyone + 1)};
    for (int i = 0; i < OFFERS; i++)
        make_offer(&bench, &market, i);
    long least = -1;
    for (unsigned taken = 0; taken < 1 << OFFERS; taken++) {
        long cost = 0;
        for (int i = 0; i < OFFERS; i++)
            cost += taken >> i & 1 ? market.costs[i] : 0;
        if ((least < 0 || cost < least) && wins_with(&bench.plain, &market, taken))
            least = cost;
    }
    for (int engine = 0; engine < 3; engine++) {
        const json_t *result = ask(&bench, "bargain %s engine=%s", braces(market.coalition),
                                   (const char *[]){"explicit", "symbolic", "minmax"}[engine]);
        EXPECT(result_get_index(result, "cost") == least);
        EXPECT(least < 0 ||
               wins_with(&bench.plain, &market, mask_of_names(json_object_get(result, "offers"))));
    }
    bench_free(&bench);
}

/* The coalitions of up to five agents that have a listed minimal winner, as bits. */
static unsigned listed_family(struct bench *bench)
{
    const json_t *minimal = json_object_get(ask(bench, "winners limit=100"), "minimal");
    unsigned family = 0;
    for (size_t i = 0; i < json_array_size(minimal); i++)
        for (unsigned coalition = 0; coalition < JOINTS; coalition++)
            family |= (unsigned)!(mask_of_names(json_array_get(minimal, i)) & ~coalition)
                      << coalition;
    return family;
}

static void simultaneous_families_agree_with_checks(uint64_t seed)
{
    struct structure game = structure_new(seed, (struct shape){.branches = true,
                                                               .turns = seed % 7 == 0,
                                                               .fair = seed % 4 < 2,
                                                               .stops = seed % 3 == 0,
                                                               .overflows = seed % 2 == 0});
    const struct path path = path_sample(&game.bench.random, 4, "!&|XFGUR");
    ask(&game.bench, "goal %s%s", path.text, seed % 5 ? "" : " and F <<a1>> X p0");
    if (bench_try(&game.bench, "seek method=position engine=symbolic")) {
        EXPECT(result_get_index(game.bench.result, "checks") == 0);
        const unsigned family = listed_family(&game.bench);
        ask(&game.bench, "forget");
        for (unsigned coalition = 0; coalition < JOINTS; coalition++)
            EXPECT(result_get_flag(ask(&game.bench, "check %s engine=explicit", braces(coalition)),
                                   "winning") == (family >> coalition & 1));
    } else {
        EXPECT(!bench_try(&game.bench, "check {} engine=explicit")); /* it has no fair start */
    }
    bench_free(&game.bench);
}

/* Each ballot is kept in a fluent, and they are declared in an order that the diagrams change. */
static void weighted_votes_are_counted(uint64_t seed)
{
    enum { VOTERS = 12 };
    struct bench bench = bench_new(seed);
    int weights[VOTERS];
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const int quota = random_between(&bench.random, 10, 30);
    fprintf(out, "agents v(1..%d) fluent cast(v) actions yes, no\n", VOTERS);
    fprintf(out, "next cast(a) = v(%d + 1 - index(a)) does yes goal G F 0", VOTERS);
    for (int voter = 0; voter < VOTERS; voter++) {
        weights[voter] = random_between(&bench.random, 1, 9);
        fprintf(out, " + (if cast(v(%d)) then %d else 0)", VOTERS - voter, weights[voter]);
    }
    fprintf(out, " >= %d\n", quota);
    char *text = text_end(&builder);
    EXPECT(bench_load(&bench, "vote.game", text));
    unsigned first_swings = 0;
    for (unsigned others = 0; others < 1U << VOTERS; others += 2) {
        int weight = 0;
        for (int voter = 0; voter < VOTERS; voter++)
            weight += others >> voter & 1 ? weights[voter] : 0;
        first_swings += weight < quota && weight + weights[0] >= quota;
    }
    expect_count(json_object_get(ask(&bench, "power"), "swings"), "v1", first_swings);
    free(text);
    bench_free(&bench);
}

static void a_large_vote_takes_few_checks(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    EXPECT(bench_load(&bench, "vote.game",
                      "agents v(1..51) fluent passed actions yes, no\n"
                      "next passed = count(a does yes) > 25 goal F passed\n"));
    EXPECT(result_get_index(ask(&bench, "seek"), "cost") == 26);
    EXPECT(result_get_index(bench.result, "checks") < 1000);
    ask(&bench, "forget");
    EXPECT(text_equal(result_get_text(ask(&bench, "winners limit=1"), "minimal_winning_count"),
                      "247959266474052")); /* 51 choose 26 */
    bench_free(&bench);
}

int main(void)
{
    tap_property("winners counts the family and its frontier", winners_are_counted, 300);
    tap_property("power gives the indices of Banzhaf and of Shapley and Shubik",
                 power_is_as_defined, 300);
    tap_property("bargain finds the cheapest offers", bargains_are_cheapest, 1000);
    tap_property("with simultaneous moves the family is what checks find",
                 simultaneous_families_agree_with_checks, 300);
    tap_property("a weighted simultaneous vote has the swings of its weights",
                 weighted_votes_are_counted, 10);
    tap_property("a simultaneous vote of 51 takes few checks", a_large_vote_takes_few_checks, 1);
    return tap_done();
}
