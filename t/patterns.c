/* The attractors on cubes and on tables, and the search for patterns, against the plain solver. */
#include "../src/coalition/oracles/game/growth.h"
#include "entente/formats/generator.h"
#include "entente/solve/pattern.h"
#include "support/plain.h"
#include "support/tap.h"

struct subject {
    struct random random;
    struct game *game;
    struct plain_game plain;
    unsigned everyone;
    long work;
};

/* Odd seeds give games with more bits than one word of a table has. */
static struct strips *sample(uint64_t seed)
{
    if (seed % 2 == 0)
        return sample_strips(&(struct random){seed});
    json_t *options = options_new(generator_random.options);
    result_put_number(options, "agents", 6);
    result_put_number(options, "props", 9);
    result_put_number(options, "free", (double)(1 + seed / 2 % 2));
    result_put_number(options, "goals", (double)(2 + seed % 3));
    struct text_builder builder;
    generator_random.write(text_begin(&builder), options, &(struct random){seed}, NULL);
    char *text = text_end(&builder);
    struct strips *strips = read_valid(text);
    free(text);
    json_decref(options);
    return strips;
}

static struct subject subject_of(uint64_t seed)
{
    struct subject subject = {.random = {seed}, .game = strips_game(sample(seed))};
    subject.plain = plain_game_of(strips_of(subject.game));
    subject.everyone = (1U << subject.plain.agent_count) - 1;
    dd_reserve(subject.plain.agent_count + subject.game->bits->bit_count);
    return subject;
}

static void subject_free(struct subject *subject)
{
    plain_game_free(&subject->plain);
    game_release(subject->game);
}

static bool wins_on(struct attractor *attractor, unsigned mask)
{
    struct set *coalition = set_of_mask(attractor->coalition->size, mask);
    attractor_reset(attractor, coalition);
    free(coalition);
    enum progress progress = PROGRESS_GROWING;
    while (progress == PROGRESS_GROWING)
        progress = attractor->ops->advance(attractor);
    return progress == PROGRESS_WON;
}

static void regression_is_exact(uint64_t seed)
{
    struct subject subject = subject_of(seed);
    struct attractor *cubes = cube_attractor_new(subject.game->bits, &subject.work);
    for (unsigned mask = 0; mask <= subject.everyone; mask++) {
        const bool wins = wins_on(cubes, mask);
        EXPECT(wins == plain_wins(&subject.plain, mask));
        const unsigned choosers = mask_of_set(cube_attractor_choosers(cubes));
        if (wins)
            EXPECT(!(choosers & ~mask) && plain_wins(&subject.plain, choosers));
    }
    attractor_free(cubes);
    subject_free(&subject);
}

/* Grows the loser that an attractor is at, and checks each step of that afresh on another. */
static void expect_maximal_growth(struct subject *subject, struct attractor *grown,
                                  struct attractor *other)
{
    const int count = subject->plain.agent_count;
    int64_t wages[32];
    for (int agent = 0; agent < count; agent++)
        wages[agent] = random_below(&subject->random, 9);
    struct growth growth;
    growth_init(&growth, count);
    growth_weigh(&growth, wages);
    growth_begin(&growth, grown, 0);
    struct set *core = NULL;
    while (!core)
        core = growth_step(&growth);
    const unsigned loser = subject->everyone & ~mask_of_set(core);
    EXPECT(!plain_wins(&subject->plain, loser) && !wins_on(other, loser));
    for (int part = 0; part < count; part++)
        EXPECT(grown->ops->diagram(grown, part) == other->ops->diagram(other, part));
    SET_EACH(agent, core)
        EXPECT(wins_on(other, loser | 1U << agent));
    free(core);
    growth_free(&growth);
}

static void cubes_and_tables_agree(uint64_t seed)
{
    struct subject subject = subject_of(seed);
    const struct bit_game *game = subject.game->bits;
    struct attractor *cubes = cube_attractor_new(game, &subject.work);
    int_list bits = {0};
    for (int bit = 0; bit < game->bit_count; bit++) {
        if (random_chance(&subject.random, 0.8))
            LIST_PUSH(bits, bit);
        else
            set_remove(cube_attractor_visible(cubes), bit);
    }
    struct attractor *table = pattern_attractor_new(game, &bits, &subject.work);
    for (int i = 0; i < 8 && !game->goal_impossible; i++) {
        const int mark = dd_mark();
        const unsigned mask = (unsigned)random_below(&subject.random, (int)subject.everyone + 1);
        const bool wins = wins_on(cubes, mask);
        EXPECT(wins == wins_on(table, mask));
        if (wins && set_is_empty(cube_attractor_assumed(cubes)))
            EXPECT(plain_wins(&subject.plain, mask));
        if (!wins)
            expect_maximal_growth(&subject, i % 2 ? cubes : table, i % 2 ? table : cubes);
        dd_release(mark);
    }
    free(bits.items);
    attractor_free(table);
    attractor_free(cubes);
    subject_free(&subject);
}

/* In a small game refinement always ends. A fresh pool does not yet hold back after failures. */
static void every_loser_has_a_pattern(uint64_t seed)
{
    struct subject subject = subject_of(seed);
    const struct bit_game *game = subject.game->bits;
    struct pattern_pool *shared = pattern_pool_new(game, &subject.work);
    for (unsigned mask = 0; mask <= subject.everyone && game->goal.count > 0; mask++) {
        struct set *coalition = set_of_mask(game->agent_count, mask);
        struct pattern_pool *fresh = pattern_pool_new(game, &subject.work);
        const bool wins = plain_wins(&subject.plain, mask);
        EXPECT(game->goal_impossible || wins == !pattern_pool_refute(fresh, coalition));
        EXPECT(!pattern_pool_refute(shared, coalition) || !wins);
        pattern_pool_free(fresh);
        free(coalition);
    }
    pattern_pool_free(shared);
    subject_free(&subject);
}

int main(void)
{
    tap_property("regression is exact, and its choosers win", regression_is_exact, 300);
    tap_property("cubes and tables agree on a pattern, and grow a loser to a maximal one",
                 cubes_and_tables_agree, 600);
    tap_property("a pattern is found for every loser, and for no winner", every_loser_has_a_pattern,
                 100);
    return tap_done();
}
