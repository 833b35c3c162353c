/* Every solver of trees against linear programs on the normal form, with payoffs of many sizes. */
#include <math.h>
#include <unistd.h>

#include "entente/lp.h"
#include "support/normal.h"
#include "support/tap.h"

static double sequence_form_payoff(const struct normal *normal, int leader, int own, int other,
                                   int player)
{
    return normal_payoff(normal, (int[]){leader ? other : own, leader ? own : other}, player, -1,
                         -1);
}

static struct lp *new_lottery(int count)
{
    struct lp *lp = lp_new(false);
    const int whole = lp_add_row(lp, 1, 1);
    for (int i = 0; i < count; i++)
        lp_put(lp, whole, lp_add_column(lp, 0, 0, INFINITY), 1);
    return lp;
}

static double gain_of(struct lp *lp)
{
    const enum lp_outcome outcome = lp_solve(lp, LP_PRIMAL);
    EXPECT(outcome == LP_OPTIMAL || outcome == LP_INFEASIBLE);
    const double gain = outcome == LP_OPTIMAL ? -lp_cost(lp) : -INFINITY;
    lp_free(lp);
    return gain;
}

static double plain_commitment(const struct normal *normal, int leader)
{
    double best = -INFINITY;
    for (int reply = 0; reply < normal->counts[1 - leader]; reply++) {
        struct lp *lp = new_lottery(normal->counts[leader]);
        for (int other = 0; other < normal->counts[1 - leader]; other++) {
            const int row = lp_add_row(lp, -1e-10, INFINITY);
            for (int own = 0; own < normal->counts[leader]; own++) {
                lp_set_cost(lp, own, -sequence_form_payoff(normal, leader, own, reply, leader));
                lp_put(lp, row, own,
                       sequence_form_payoff(normal, leader, own, reply, 1 - leader) -
                           sequence_form_payoff(normal, leader, own, other, 1 - leader));
            }
        }
        best = fmax(best, gain_of(lp));
    }
    return best;
}

static void exact_commitments(uint64_t seed)
{
    static const char *const methods[] = {"auto", "correlation", "milp", "lp", "bound"};
    struct normal normal = normal_new(seed, "", 600);
    const int leader = (int)(seed & 1);
    const double value = plain_commitment(&normal, leader);
    for (int i = 0; i < COUNT_OF(methods); i++) {
        ask(&normal.bench, "stackelberg leader=%d method=%s", leader + 1, methods[i]);
        EXPECT(normal_agrees(&normal, "value", value, 1) &&
               normal_agrees(&normal, "upper_bound", value, 1));
        EXPECT(normal_agrees(&normal, "exploitability", 0, 0) &&
               normal_agrees(&normal, "deviation", 0, 0));
    }
    const json_t *gains = json_object_get(ask(&normal.bench, "evaluate uniform"), "gains");
    EXPECT(json_object_size(gains) == 2);
    normal_free(&normal);
}

static double value_now(const struct normal *normal)
{
    return result_has(normal->bench.result, "value")
               ? (result_get_number(normal->bench.result, "value") - normal->shift) / normal->factor
               : -INFINITY;
}

/* These are too large for the normal form, and large enough for the search to branch. */
static void branching_agrees(uint64_t seed)
{
    struct normal normal = {.bench = bench_new(seed), .factor = 1};
    ask(&normal.bench, "generate flipit nodes=2 rounds=3 seed=%d", (int)seed);
    ask(&normal.bench, "stackelberg method=bound");
    const double value = value_now(&normal);
    ask(&normal.bench, "generate flipit nodes=2 rounds=3 seed=%d", (int)seed);
    ask(&normal.bench, "stackelberg method=correlation");
    EXPECT(normal_agrees(&normal, "value", value, 1));
    normal_free(&normal);
}

static void commitments_to_classes(uint64_t seed)
{
    struct normal normal = normal_new(seed, "", 1000000);
    ask(&normal.bench, "stackelberg");
    const double exact = value_now(&normal);
    ask(&normal.bench, "machines states=%d observations=2 random=%s as few", 1 + (int)(seed % 2),
        seed % 3 ? "no" : "yes");
    for (int within = 0; within < 2; within++) {
        const char *response = within ? "class" : "game";
        ask(&normal.bench, "stackelberg follower=few response=%s method=lp", response);
        const double value = value_now(&normal);
        EXPECT(within ? isfinite(value) : value <= exact + 1e-6);
        for (int mixed = 0; mixed < 2; mixed++) {
            ask(&normal.bench, "stackelberg follower=few response=%s method=%s", response,
                mixed ? "milp" : "bound");
            EXPECT(normal_agrees(&normal, "value", value, 1));
            EXPECT(isinf(value) || normal_agrees(&normal, "deviation", fabs(exact - value), 0));
            EXPECT(isinf(value) ||
                   value - result_get_number(normal.bench.result, "exploitability") /
                               normal.factor <=
                       exact + 1e-5);
        }
    }
    normal_free(&normal);
}

static void zero_sum(uint64_t seed)
{
    static const char *const methods[] = {"cfr", "cfr-br"};
    struct normal normal = normal_new(seed, "zero_sum=yes", 600);
    const double value = plain_commitment(&normal, 0);
    ask(&normal.bench, "nash");
    EXPECT(normal_agrees(&normal, "value", value, 1) && normal_agrees(&normal, "gap", 0, 0));
    ask(&normal.bench, "evaluate");
    EXPECT(normal_agrees(&normal, "gap", 0, 0));
    ask(&normal.bench, "stackelberg leader=2");
    EXPECT(normal_agrees(&normal, "value", -value, 1));
    for (int i = 0; i < COUNT_OF(methods); i++) {
        const double gap = result_get_number(
            ask(&normal.bench, "nash method=%s gap=%g", methods[i], 0.05 * normal.factor), "gap");
        EXPECT(gap <= 0.0501 * normal.factor &&
               fabs(value_now(&normal) - value) <= gap / normal.factor + 1e-6);
    }
    normal_free(&normal);
}

/* Holding a player to a class can only hurt it. */
static void zero_sum_in_classes(uint64_t seed)
{
    static const char *const classes[] = {"one", "two", "one,two"};
    struct normal normal = normal_new(seed, "zero_sum=yes", 1000000);
    ask(&normal.bench, "nash");
    const double free_value = value_now(&normal);
    ask(&normal.bench, "machines player=1 states=2 observations=2 as one");
    ask(&normal.bench, "machines player=2 states=1 as two");
    for (int i = 0; i < COUNT_OF(classes); i++) {
        ask(&normal.bench, "nash classes=%s", classes[i]);
        const double value = value_now(&normal);
        EXPECT(i == 2 || (i ? value - free_value : free_value - value) > -1e-6);
        const double gap =
            result_get_number(ask(&normal.bench, "nash method=machines classes=%s gap=%g",
                                  classes[i], 0.05 * normal.factor),
                              "gap");
        EXPECT(gap <= 0.0501 * normal.factor &&
               fabs(value_now(&normal) - value) <= gap / normal.factor + 1e-6);
    }
    normal_free(&normal);
}

/* CFR-BR on a class is the same algorithm over a matrix of the machines' payoffs. Rounding may
 * break a tie either way, so the payoffs are too many to tie. */
static void machines_match_their_matrix(uint64_t seed)
{
    static const char *const classes[] = {"one", "two", "one,two"};
    static const char *const fields[] = {"value", "gap"};
    struct bench bench = bench_new(seed);
    ask(&bench,
        "generate tree depth=6 actions=2 signals=2 chance=0.2 payoffs=1000000 zero_sum=yes seed=%d",
        (int)seed);
    ask(&bench, "machines player=1 states=2 observations=2 as one");
    ask(&bench, "machines player=2 states=2 observations=2 random=%s as two",
        seed % 5 ? "no" : "yes");
    for (int i = 0; i < COUNT_OF(classes); i++) {
        json_t *expected = json_incref(
            ask(&bench, "nash method=cfr-br classes=%s iterations=20 gap=0", classes[i]));
        ask(&bench, "nash method=machines classes=%s iterations=20 gap=0", classes[i]);
        for (int field = 0; field < COUNT_OF(fields); field++)
            EXPECT(fabs(result_get_number(bench.result, fields[field]) -
                        result_get_number(expected, fields[field])) < 1e-3);
        json_decref(expected);
    }
    bench_free(&bench);
}

static void decode(const struct normal *normal, int profile, int *strategies)
{
    for (int player = 0; player < normal->tree->players.count; player++) {
        strategies[player] = profile % normal->counts[player];
        profile /= normal->counts[player];
    }
}

static void add_incentives(const struct normal *normal, struct lp *lp, int profiles, int set)
{
    const struct tree_set *here = &normal->tree->sets.items[set];
    for (int i = 0; i < here->action_count * normal->counts[here->player]; i++) {
        const int row = lp_add_row(lp, -1e-10, INFINITY);
        for (int profile = 0; profile < profiles; profile++) {
            int strategies[3] = {0};
            decode(normal, profile, strategies);
            if (normal_choice(normal, strategies[here->player], set) == i % here->action_count)
                lp_put(lp, row, profile,
                       normal_payoff(normal, strategies, here->player, set, -1) -
                           normal_payoff(normal, strategies, here->player, set,
                                         i / here->action_count));
        }
    }
}

static double plain_correlation(const struct normal *normal, const int *weights, int leader)
{
    const int players = normal->tree->players.count;
    const int profiles =
        normal->counts[0] * normal->counts[1] * (players > 2 ? normal->counts[2] : 1);
    struct lp *lp = new_lottery(profiles);
    for (int profile = 0; profile < profiles; profile++) {
        int strategies[3] = {0};
        double worth = 0;
        decode(normal, profile, strategies);
        for (int player = 0; player < players && player < 3; player++)
            worth += weights[player] * normal_payoff(normal, strategies, player, -1, -1);
        lp_set_cost(lp, profile, -worth);
    }
    for (int set = 0; set < normal->tree->sets.count; set++)
        if (normal->tree->sets.items[set].player != TREE_CHANCE &&
            normal->tree->sets.items[set].player != leader)
            add_incentives(normal, lp, profiles, set);
    return gain_of(lp);
}

static void correlation(uint64_t seed)
{
    const int players = 2 + (int)(seed % 2);
    struct normal normal = normal_new(seed, players == 2 ? "" : "players=3", 300);
    ask(&normal.bench, "efce");
    EXPECT(normal_agrees(&normal, "welfare", plain_correlation(&normal, (int[]){1, 1, 1}, -1),
                         players));
    ask(&normal.bench, "efce maximize=%s", players == 2 ? "-1,2" : "-1,2,0");
    EXPECT(normal_agrees(&normal, "value", plain_correlation(&normal, (int[]){-1, 2, 0}, -1), 1));
    ask(&normal.bench, "efce leader=1");
    EXPECT(normal_agrees(&normal, "value", plain_correlation(&normal, (int[]){1, 0, 0}, 0), 1));
    normal_free(&normal);
}

/* A class that has every strategy changes nothing, and a smaller one can only lower the value. */
static void correlation_in_classes(uint64_t seed)
{
    struct normal normal = normal_new(seed, "", 100);
    ask(&normal.bench, "efce maximize=1");
    const double value = value_now(&normal);
    const json_t *made = ask(&normal.bench, "machines states=%d as few", 1 + (int)(seed % 3));
    const bool has_all =
        strtod(result_get_text(made, "strategies"), NULL) == result_get_number(made, "count");
    ask(&normal.bench, "efce maximize=1 classes=few");
    const double held = value_now(&normal);
    EXPECT(has_all ? normal_agrees(&normal, "value", value, 1) : held <= value + 1e-6);
    ask(&normal.bench, "efce maximize=1 classes=few deviations=class");
    EXPECT(has_all ? normal_agrees(&normal, "value", value, 1) : value_now(&normal) >= held - 1e-6);
    normal_free(&normal);
}

static void tables_keep_the_value(uint64_t seed)
{
    struct normal normal = normal_new(seed, "", 600);
    char *path = text_format("%s/table.nfg", normal.bench.folder);
    ask(&normal.bench, "export sample %s", path);
    ask(&normal.bench, "load %s", path);
    ask(&normal.bench, "stackelberg");
    EXPECT(normal_agrees(&normal, "value", plain_commitment(&normal, 0), 1));
    unlink(path);
    free(path);
    normal_free(&normal);
}

int main(void)
{
    tap_property("every exact Stackelberg method agrees with the normal form", exact_commitments,
                 200);
    tap_property("the search over relaxations agrees with trying every strategy", branching_agrees,
                 60);
    tap_property("the methods for classes agree, and bracket the exact value",
                 commitments_to_classes, 150);
    tap_property("the Nash methods agree with the normal form", zero_sum, 100);
    tap_property("regret matching over machines agrees with the linear program",
                 zero_sum_in_classes, 60);
    tap_property("and step for step with CFR-BR over the machines' payoffs",
                 machines_match_their_matrix, 60);
    tap_property("correlated equilibria agree with the full linear program", correlation, 150);
    tap_property("correlated equilibria over classes are consistent", correlation_in_classes, 100);
    tap_property("a tree's table has the same Stackelberg value", tables_keep_the_value, 50);
    return tap_done();
}
