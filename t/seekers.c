/* Every seeker, with every engine, against brute force. */
#include "../src/coalition/seekers/shrinking.h"
#include "entente/coalition/seek.h"
#include "entente/formats/generator.h"
#include "entente/solve/arena.h"
#include "support/plain.h"
#include "support/tap.h"

enum { MOST_AGENTS = 8 };

/* Those that any game suits. */
static const char *const METHODS[] = {"auto",     "hitting",   "coalition",
                                      "position", "dichotomy", "maxsat"};

static struct run *begin(struct arena *arena, const struct seek_options *options,
                         const struct checker_options *checking)
{
    return seek_start(checker_new(arena, checking, NULL), arena_knowledge(arena), options, NULL);
}

static double wage_bill(const double *wages, unsigned coalition)
{
    double bill = 0;
    for (int agent = 0; agent < MOST_AGENTS; agent++)
        bill += coalition >> agent & 1 ? wages[agent] : 0;
    return bill;
}

static void expect_cheapest(const json_t *result, const struct plain_game *plain,
                            const double *wages)
{
    double least = -1;
    for (unsigned mask = 0; mask < 1U << plain->agent_count; mask++)
        if ((least < 0 || wage_bill(wages, mask) < least) && plain_wins(plain, mask))
            least = wage_bill(wages, mask);
    if (!EXPECT(result_has(result, "coalition") == (least >= 0)) || least < 0)
        return;
    const unsigned found = mask_of_names(json_object_get(result, "coalition"));
    EXPECT(plain_wins(plain, found));
    EXPECT(wage_bill(wages, found) == least);
    EXPECT(result_get_number(result, "cost") == least);
    EXPECT(result_get_number(result, "lower_bound") == least);
}

static void expect_true_knowledge(struct knowledge *knowledge, const struct plain_game *plain)
{
    long winning = 0;
    long losing = 0;
    for (unsigned mask = 0; mask < 1U << plain->agent_count; mask++) {
        struct set *coalition = set_of_mask(plain->agent_count, mask);
        const bool wins = knowledge_wins(knowledge, coalition);
        const bool loses = knowledge_loses(knowledge, coalition);
        EXPECT(plain_wins(plain, mask) ? !loses : !wins);
        winning += wins;
        losing += loses;
        free(coalition);
    }
    json_t *counts = finish(knowledge_count(knowledge));
    EXPECT(strtol(result_get_text(counts, "winning_count"), NULL, 10) == winning);
    EXPECT(strtol(result_get_text(counts, "losing_count"), NULL, 10) == losing);
    json_decref(counts);
}

/* The second search has other wages, and starts from the knowledge of the first. */
static void seek_twice(struct game *game, const struct plain_game *plain, const char *method,
                       const struct checker_options *checking, struct random *random)
{
    struct arena *arena = arena_new(game);
    double wages[MOST_AGENTS];
    for (int round = 0; round < 2; round++) {
        for (int agent = 0; agent < MOST_AGENTS; agent++)
            wages[agent] = round == 0 ? 1 : random_below(random, 10);
        struct terms *terms =
            terms_new(&(struct tariff){.agent_count = plain->agent_count, .wages = wages});
        const struct seek_options options = {.method = method, .terms = terms, .seed = 1};
        json_t *result = finish(begin(arena, &options, checking));
        expect_cheapest(result, plain, wages);
        expect_true_knowledge(arena_knowledge(arena), plain);
        terms_release(terms);
        json_decref(result);
    }
    arena_release(arena);
}

static void seekers_agree(uint64_t seed)
{
    struct random random = {seed};
    struct game *game = strips_game(sample_strips(&random));
    struct plain_game plain = plain_game_of(strips_of(game));
    for (int method = 0; method < COUNT_OF(METHODS); method++)
        for (int engine = 0; checker_engine_name(engine); engine++)
            seek_twice(game, &plain, METHODS[method],
                       &(struct checker_options){.engine = checker_engine_name(engine),
                                                 .cache = seed & 1,
                                                 .barricades = seed & 6},
                       &random);
    plain_game_free(&plain);
    game_release(game);
}

/* A search only comes to this when it is long, so here it is driven alone. */
static void shrinking_gives_minimal_winners(uint64_t seed)
{
    struct game *game = strips_game(sample_strips(&(struct random){seed}));
    struct plain_game plain = plain_game_of(strips_of(game));
    struct arena *arena = arena_new(game);
    struct run *run = begin(arena, &(struct seek_options){.method = "hitting", .seed = seed},
                            &(struct checker_options){.engine = "auto", .barricades = true});
    struct seek *seek = (struct seek *)run;
    struct shrinking shrinking = {0};
    for (int steps = 0; steps < 60 || shrinking.stage != SHRINKING_IDLE; steps++) {
        shrinking_step(&shrinking, seek, 100000000);
        while (seek_serve(seek))
            continue;
    }
    EXPECT(!seek->best == !plain_wins(&plain, (1U << plain.agent_count) - 1));
    EXPECT(!seek->best == (seek->lower == HITTING_INFINITY));
    if (seek->best) {
        EXPECT(plain_wins(&plain, mask_of_set(seek->best)));
        SET_EACH(agent, seek->best)
            EXPECT(!plain_wins(&plain, mask_of_set(seek->best) & ~(1U << agent)));
    }
    expect_true_knowledge(arena_knowledge(arena), &plain);
    shrinking_clear(&shrinking);
    run_free(run);
    arena_release(arena);
    plain_game_free(&plain);
    game_release(game);
}

/* Large enough that `auto` leaves the explicit engine for diagrams and patterns. */
static struct game *larger_game(uint64_t seed)
{
    json_t *options = options_new(generator_random.options);
    result_put_number(options, "agents", 14);
    result_put_number(options, "props", 18);
    result_put_number(options, "goals", (double)(5 + seed % 4));
    struct text_builder builder;
    generator_random.write(text_begin(&builder), options, &(struct random){seed}, NULL);
    char *text = text_end(&builder);
    struct game *game = strips_game(read_valid(text));
    free(text);
    json_decref(options);
    return game;
}

static json_t *seek_afresh(struct game *game, const char *method, const char *engine, bool stepped)
{
    struct arena *arena = arena_new(game);
    struct run *run = begin(arena, &(struct seek_options){.method = method},
                            &(struct checker_options){.engine = engine, .barricades = true});
    run->trace_limit = stepped ? 1 << 20 : 0;
    while (stepped && !run_at_end(run)) {
        run_advance(run, 2, NULL);
        run_rewind(run, !run_at_end(run), NULL);
        run_advance(run, 1, NULL);
        /* An interrupt that is already waiting stops the run before its next step. */
        watchdog_interrupt();
        run_advance(run, 0, NULL);
        watchdog_take_interrupt();
        watchdog_arm(0, 0);
    }
    arena_release(arena);
    return finish(run);
}

static void patterns_are_sound(uint64_t seed)
{
    struct game *game = larger_game(seed);
    json_t *abstracted = seek_afresh(game, "auto", "auto", false);
    json_t *exact = seek_afresh(game, "hitting", "symbolic", false);
    EXPECT(json_equal(json_object_get(abstracted, "cost"), json_object_get(exact, "cost")));
    json_decref(abstracted);
    json_decref(exact);
    game_release(game);
}

static void stepping_changes_nothing(uint64_t seed)
{
    struct game *game = strips_game(sample_strips(&(struct random){seed}));
    for (int method = 0; method < COUNT_OF(METHODS); method++) {
        const char *engine = checker_engine_name((int)(seed % 4));
        json_t *unbroken = seek_afresh(game, METHODS[method], engine, false);
        json_t *stepped = seek_afresh(game, METHODS[method], engine, true);
        EXPECT(json_equal(unbroken, stepped));
        json_decref(unbroken);
        json_decref(stepped);
    }
    game_release(game);
}

static void nothing_leaks(uint64_t seed)
{
    const int alive = dd_nodes_alive();
    seekers_agree(seed);
    EXPECT(dd_nodes_alive() == alive);
}

int main(void)
{
    tap_property("every seeker finds a cheapest winner, and learns only truths", seekers_agree,
                 300);
    tap_property("shrinking ends with a minimal winner, if there is any",
                 shrinking_gives_minimal_winners, 300);
    tap_property("cores from patterns lead to the exact answer", patterns_are_sound, 30);
    tap_property("a stepped and interrupted run ends as an unbroken one", stepping_changes_nothing,
                 100);
    tap_property("searches leave no diagram behind", nothing_leaks, 20);
    return tap_done();
}
