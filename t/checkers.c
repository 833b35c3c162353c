/* Every engine against the plain solver, on every coalition of small random games. */
#include "entente/game/graph.h"
#include "entente/solve/arena.h"
#include "support/plain.h"
#include "support/tap.h"

static void compare_checks(uint64_t seed, const struct checker_options *options, bool watched)
{
    struct game *game = strips_game(sample_strips(&(struct random){seed}));
    struct plain_game plain = plain_game_of(strips_of(game));
    struct arena *arena = arena_new(game);
    const unsigned everyone = (1U << plain.agent_count) - 1;
    for (unsigned mask = 0; mask <= everyone; mask++) {
        struct set *coalition = set_of_mask(plain.agent_count, mask);
        json_t *result = finish(check_start(arena, coalition, options, watched, NULL));
        EXPECT(result_get_flag(result, "winning") == plain_wins(&plain, mask));
        if (result_has(result, "barricade"))
            EXPECT(!plain_wins(&plain,
                               everyone & ~mask_of_names(json_object_get(result, "barricade"))));
        json_decref(result);
        free(coalition);
    }
    arena_release(arena);
    plain_game_free(&plain);
    game_release(game);
}

static void engines_agree(uint64_t seed)
{
    for (int i = 0; checker_engine_name(i); i++)
        compare_checks(seed,
                       &(struct checker_options){.engine = checker_engine_name(i),
                                                 .cache = seed & 1,
                                                 .barricades = seed & 2},
                       seed & 4);
}

static void encoding_keeps_positions(uint64_t seed)
{
    struct strips *strips = sample_strips(&(struct random){seed});
    struct plain_game plain = plain_game_of(strips);
    struct game *game = strips_game(strips);
    uint64_t *states = memory_new((size_t)plain.positions.count, sizeof(uint64_t));
    struct moves moves = {0};
    const unsigned goal = mask_of_list(&strips->goal);
    game->ops->start(game, 0, &states[0]);
    for (int at = 0, seen = 1; at < plain.positions.count; at++) {
        const struct plain_position *position = &plain.positions.items[at];
        EXPECT(game->ops->mover(game, &states[at]) == position->mover);
        EXPECT(game->ops->is_goal(game, &states[at]) == ((position->state & goal) == goal));
        game_moves(game, &states[at], &moves);
        if (!EXPECT(moves.labels.count == position->rules.count))
            break;
        for (int i = 0; i < moves.labels.count; i++) {
            if (position->targets.items[i] == seen)
                states[seen++] = moves.successors.items[i];
            EXPECT(moves.labels.items[i] == position->rules.items[i]);
            EXPECT(moves.successors.items[i] == states[position->targets.items[i]]);
        }
    }
    moves_free(&moves);
    free(states);
    plain_game_free(&plain);
    game_release(game);
}

static char *written(const struct strips *strips)
{
    struct text_builder builder;
    strips_write(text_begin(&builder), strips);
    return text_end(&builder);
}

static void writing_round_trips(uint64_t seed)
{
    struct strips *models[2] = {sample_strips(&(struct random){seed})};
    char *texts[2] = {written(models[0])};
    models[1] = read_valid(texts[0]);
    texts[1] = written(models[1]);
    EXPECT(text_equal(texts[0], texts[1]));
    struct plain_game games[2] = {plain_game_of(models[0]), plain_game_of(models[1])};
    EXPECT(games[0].positions.count == games[1].positions.count);
    for (int i = 0; i < 2; i++) {
        plain_game_free(&games[i]);
        strips_free(models[i]);
        free(texts[i]);
    }
}

static void nothing_leaks(uint64_t seed)
{
    const int alive = dd_nodes_alive();
    engines_agree(seed);
    EXPECT(dd_nodes_alive() == alive);
}

int main(void)
{
    tap_property("packed states move as the rules say", encoding_keeps_positions, 1000);
    tap_property("a written game reads back the same", writing_round_trips, 100);
    tap_property("every engine agrees with the plain solver", engines_agree, 400);
    tap_property("checks leave no diagram behind", nothing_leaks, 20);
    return tap_done();
}
