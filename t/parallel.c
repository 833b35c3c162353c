/* Searches by workers and in shards, against brute force, also when workers die or Ctrl-C is
 * pressed. Those mishaps come at a chosen allocation of JSON, and so in the middle of a message. */
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

#include "entente/base/guard.h"
#include "support/sample.h"
#include "support/tap.h"

enum { AGENTS = 15, ROWS = 60, TOP = 4 };

/* A coalition wins if it has a member of every row. */
struct cover {
    struct bench bench;
    unsigned rows[ROWS];
    int wages[AGENTS];
};

static enum mishap { NO_MISHAP, KILLED, REFUSED, INTERRUPTED } mishap;
static int forks, victims, delay, countdown = -1;
static int searches_with_workers, searches_interrupted, workers_waited, workers_replaced,
    shards_dearer;

static void *allocate(size_t bytes)
{
    if (countdown >= 0 && countdown-- == 0) {
        if (mishap == KILLED)
            raise(SIGKILL);
        else if (mishap == REFUSED)
            guard_refuse_after(0);
        else
            watchdog_interrupt();
    }
    return guard_allocate(NULL, bytes, false);
}

static void in_parent(void)
{
    if (forks++ == 0 && mishap == INTERRUPTED)
        countdown = delay;
}

static void in_worker(void)
{
    countdown = (mishap == KILLED || mishap == REFUSED) && forks < victims ? delay : -1;
}

static bool has_no_workers(void)
{
    return waitpid(-1, NULL, WNOHANG) < 0;
}

/* The first works on cubes, and the second deals its own cases. */
static const char *sample_method(struct cover *self)
{
    return random_chance(&self->bench.random, 0.6) ? "hitting" : "landmarks";
}

static struct cover cover_new(uint64_t seed)
{
    struct cover self = {.bench = bench_new(seed)};
    struct random *random = &self.bench.random;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int agent = 0; agent < AGENTS; agent++)
        fprintf(out, "%sa%d", agent ? ", " : "agents ", agent);
    for (int row = 0; row < ROWS; row++) {
        fputs(row ? " and (" : "\ntop = (", out);
        for (int i = 0; i < 4; i++) {
            const int agent = random_below(random, AGENTS);
            self.rows[row] |= 1U << agent;
            fprintf(out, "a%d%s", agent, i < 3 ? " or " : ")");
        }
    }
    char *text = text_end(&builder);
    EXPECT(bench_load(&self.bench, "cover.circuit", text));
    free(text);
    for (int agent = 0; agent < AGENTS; agent++) {
        self.wages[agent] = seed % 3 ? random_between(random, 1, seed % 3 == 1 ? 9 : 900) : 1;
        ask(&self.bench, "cost hire a%d=%d", agent, self.wages[agent]);
    }
    json_set_alloc_funcs(allocate, free);
    mishap = NO_MISHAP;
    forks = 0;
    return self;
}

/* NONE for a loser. */
static int cost_of(const struct cover *self, unsigned coalition)
{
    for (int row = 0; row < ROWS; row++)
        if (!(self->rows[row] & coalition))
            return NONE;
    int cost = 0;
    for (int agent = 0; agent < AGENTS; agent++)
        cost += coalition >> agent & 1 ? self->wages[agent] : 0;
    return cost;
}

static int least_cost(const struct cover *self)
{
    int least = NONE;
    for (unsigned coalition = 0; coalition < 1U << AGENTS; coalition++) {
        const int cost = cost_of(self, coalition);
        least = cost < least ? cost : least;
    }
    return least;
}

/* The cost of the last result's coalition, which it must state rightly. */
static int found_cost(const struct cover *self)
{
    const json_t *result = self->bench.result;
    if (!result_has(result, "coalition"))
        return NONE;
    const int cost = cost_of(self, mask_of_names(json_object_get(result, "coalition")));
    EXPECT(cost == result_get_number(result, "cost"));
    return cost;
}

static void expect_proven(const struct cover *self, int least)
{
    EXPECT(found_cost(self) == least);
    EXPECT(result_get_number(self->bench.result, "lower_bound") == least);
    EXPECT(has_no_workers());
}

static void any_number_of_workers_is_right(uint64_t seed)
{
    struct cover self = cover_new(seed);
    const int least = least_cost(&self);
    for (int jobs = 1; jobs <= 3; jobs++) {
        ask(&self.bench, "forget");
        ask(&self.bench, "set jobs %d", jobs);
        ask(&self.bench, "seek solo=%g method=%s", seed % 4 ? 0.002 : 0,
            seed % 2 ? "auto" : "hitting");
        expect_proven(&self, least);
        searches_with_workers += result_get_number(self.bench.result, "workers") == jobs;
    }
    /* The parent has all the cores of the proof. */
    ask(&self.bench, "set jobs 1");
    EXPECT(seed % 2 || result_get_number(ask(&self.bench, "seek method=hitting"), "checks") == 0);
    bench_free(&self.bench);
}

static void some_searches_stay_alone(uint64_t seed)
{
    struct cover self = cover_new(seed);
    ask(&self.bench, "set jobs 1");
    json_t *alone = json_incref(ask(&self.bench, "seek solo=0"));
    ask(&self.bench, "set jobs 3");
    ask(&self.bench, "forget");
    EXPECT(json_equal(ask(&self.bench, "seek"), alone));
    ask(&self.bench, "forget");
    ask(&self.bench, "start seek solo=0");
    EXPECT(result_get_number(ask(&self.bench, "continue"), "checks") ==
           result_get_number(alone, "checks"));
    EXPECT(forks == 0);
    json_decref(alone);
    bench_free(&self.bench);
}

/* A new list of the costs in the last ranking. Each `without` is checked against a search of its
 * own, since equally cheap answers have other members. */
static json_t *check_alternatives(struct bench *bench, bool blocks)
{
    json_t *result = json_incref(bench->result);
    json_t *costs = json_array();
    const json_t *ranking = json_object_get(result, "ranking");
    for (size_t i = 0; i < json_array_size(ranking); i++)
        json_array_append(costs, json_object_get(json_array_get(ranking, i), "cost"));
    const char *name = NULL;
    const json_t *rival = NULL;
    json_object_foreach(json_object_get(result, "without"), name, rival) {
        ask(bench, "require %snot %s", blocks ? "block " : "", name);
        const json_t *own = ask(bench, "%s", blocks ? "block" : "seek");
        EXPECT(json_equal(json_object_get(own, "cost"), json_object_get(rival, "cost")));
        ask(bench, "require reset");
    }
    json_decref(result);
    return costs;
}

static void alternatives_are_the_same(uint64_t seed)
{
    struct sample sample;
    sample_begin(&sample, seed, seed / 2 % KINDS);
    json_t *costs[2];
    for (int i = 0; i < 2; i++) {
        ask(&sample.bench, "forget");
        ask(&sample.bench, "set jobs %d", i + 1);
        ask(&sample.bench, "%s top=%d without=yes solo=0 method=hitting",
            seed % 2 ? "block" : "seek", TOP);
        costs[i] = check_alternatives(&sample.bench, seed % 2);
    }
    EXPECT(json_equal(costs[0], costs[1]));
    json_decref(costs[0]);
    json_decref(costs[1]);
    bench_free(&sample.bench);
}

static void shards_cover_the_space(uint64_t seed)
{
    struct cover self = cover_new(seed);
    const int least = least_cost(&self);
    const int count = random_between(&self.bench.random, 2, 7);
    int best = NONE;
    for (int shard = 1; shard <= count; shard++) {
        if (random_chance(&self.bench.random, 0.7))
            ask(&self.bench, "forget");
        ask(&self.bench, "set jobs %d", random_chance(&self.bench.random, 0.2) ? 2 : 1);
        const json_t *result =
            ask(&self.bench, "seek solo=0 method=hitting shard=%d/%d seed=%d", shard, count, shard);
        const int cost = found_cost(&self);
        EXPECT(!json_object_get(result, "lower_bound"));
        EXPECT(cost == NONE || cost == result_get_number(result, "shard_bound"));
        best = cost < best ? cost : best;
        shards_dearer += cost > least;
    }
    EXPECT(best == least);
    ask(&self.bench, "seek");
    expect_proven(&self, least);
    bench_free(&self.bench);
}

static void workers_may_die(uint64_t seed)
{
    struct cover self = cover_new(seed);
    const int jobs = random_between(&self.bench.random, 2, 4);
    ask(&self.bench, "set jobs %d", jobs);
    mishap = seed % 4 ? KILLED : REFUSED;
    victims = seed % 5 ? random_between(&self.bench.random, 1, 3) : 1000;
    delay = random_below(&self.bench.random, 400);
    ask(&self.bench, "seek solo=0 method=%s", sample_method(&self));
    expect_proven(&self, least_cost(&self));
    workers_replaced += forks > jobs;
    bench_free(&self.bench);
}

static void a_stopped_search_carries_on(uint64_t seed)
{
    struct cover self = cover_new(seed);
    struct bench *bench = &self.bench;
    const int least = least_cost(&self);
    ask(bench, "set jobs 2");
    mishap = INTERRUPTED;
    const bool deals = text_equal(sample_method(&self), "landmarks");
    delay = random_below(&bench->random, deals ? 150 : 2500);
    bench_try(bench, deals ? "seek solo=0 method=landmarks" : "seek solo=0 method=hitting");
    countdown = -1;
    const double bound = result_get_number(bench->result, "lower_bound");
    const int cost = found_cost(&self);
    EXPECT(bound <= least && least <= cost && (deals || has_no_workers()));
    if (text_equal(result_get_text(bench->result, "status"), "paused")) {
        searches_interrupted += bound > 0;
        workers_waited += !has_no_workers();
        char *path = text_format("%s/saved.session", bench->folder);
        ask(bench, "save %s", path);
        if (seed % 2)
            ask(bench, "open %s", path);
        remove(path);
        free(path);
        if (seed % 3) {
            EXPECT(result_get_number(ask(bench, "step"), "lower_bound") >= bound);
            EXPECT(found_cost(&self) <= cost);
        }
        ask(bench, "set jobs %d", random_between(&bench->random, 1, 3));
        ask(bench, "continue");
    }
    expect_proven(&self, least);
    bench_free(bench);
}

int main(void)
{
    pthread_atfork(NULL, in_parent, in_worker);
    tap_property("the cost is the least with 1, 2 and 3 workers", any_number_of_workers_is_right,
                 30);
    tap_tally("most of those had their workers", searches_with_workers > 40);
    tap_property("a short or stepped search has no workers", some_searches_stay_alone, 10);
    tap_property("workers change no cost of an alternative, in any kind of problem",
                 alternatives_are_the_same, 32);
    tap_property("the least of the shards is the optimum, whatever each knows",
                 shards_cover_the_space, 30);
    tap_tally("shards leave out what is not theirs", shards_dearer > 5);
    tap_property("the cube of a worker that is killed or has no memory is searched again",
                 workers_may_die, 30);
    tap_tally("workers were replaced", workers_replaced > 3);
    tap_property("Ctrl-C leaves true bounds, and the search saves and resumes",
                 a_stopped_search_carries_on, 30);
    tap_tally("searches were stopped midway", searches_interrupted > 3);
    tap_tally("workers with cases of their own waited", workers_waited > 0);
    return tap_done();
}
