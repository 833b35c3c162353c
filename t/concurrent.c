/* The seams hold for a game that is not STRIPS: a random table with simultaneous moves, two
 * outcomes for each, and two starts. Every agent has the actions 0 and 1. */
#include "entente/coalition/seek.h"
#include "entente/solve/arena.h"
#include "support/plain.h"
#include "support/tap.h"

enum { AGENTS = 4, PROFILES = 1 << AGENTS, STATES = 6, OUTCOMES = 2, STARTS = 2 };
enum { GOAL = STATES - 1 };

struct table_game {
    struct game game;
    struct names agents;
    int next[STATES][PROFILES][OUTCOMES];
};

static void start(const struct game *game, int index, uint64_t *state)
{
    (void)game;
    *state = index;
}

static int mover(const struct game *game, const uint64_t *state)
{
    (void)game, (void)state;
    return GAME_EVERYONE;
}

static bool is_goal(const struct game *game, const uint64_t *state)
{
    (void)game;
    return *state == GOAL;
}

static void list_moves(const struct game *game, const uint64_t *state, struct moves *moves)
{
    for (int profile = 0; profile < PROFILES; profile++)
        for (int outcome = 0; outcome < OUTCOMES; outcome++)
            *moves_add(moves, profile, state, 1) =
                ((const struct table_game *)game)->next[*state][profile][outcome];
}

static int action(const struct game *game, int label, int agent)
{
    (void)game;
    return label >> agent & 1;
}

static void free_game(struct game *game)
{
    names_free(&((struct table_game *)game)->agents);
    free(game);
}

static struct table_game *sample_table(struct random *random)
{
    static const struct game_ops ops = {.start = start,
                                        .mover = mover,
                                        .is_goal = is_goal,
                                        .moves = list_moves,
                                        .action = action,
                                        .free = free_game};
    struct table_game *table = memory_new(1, sizeof(*table));
    table->game = (struct game){.ops = &ops,
                                .references = 1,
                                .agents = &table->agents,
                                .state_words = 1,
                                .start_count = STARTS,
                                .position_bound = STATES};
    for (int agent = 0; agent < AGENTS; agent++)
        names_intern(&table->agents, (char[]){'a', (char)('0' + agent), 0});
    for (int state = 0; state < GOAL; state++)
        for (int move = 0; move < PROFILES * OUTCOMES; move++)
            table->next[state][move / OUTCOMES][move % OUTCOMES] =
                random_between(random, random_chance(random, 0.8) ? state + 1 : 0, GOAL);
    return table;
}

static bool can_force(const struct table_game *table, int state, unsigned coalition, unsigned won)
{
    for (unsigned choice = 0; choice < PROFILES; choice++) {
        bool always = true;
        for (unsigned reply = 0; reply < PROFILES; reply++) {
            const int *next = table->next[state][(choice & coalition) | (reply & ~coalition)];
            always &= won >> next[0] & won >> next[1] & 1;
        }
        if (always)
            return true;
    }
    return false;
}

static bool table_wins(const struct table_game *table, unsigned coalition)
{
    unsigned won = 1U << GOAL;
    for (int round = 0; round < STATES; round++)
        for (int state = 0; state < GOAL; state++)
            won |= (unsigned)can_force(table, state, coalition, won) << state;
    return (won & ((1 << STARTS) - 1)) == (1 << STARTS) - 1;
}

static const struct checker_options checking = {
    .engine = "auto", .cache = true, .barricades = true};

static void expect_smallest(struct table_game *table, const char *method, int least)
{
    struct arena *arena = arena_new(&table->game);
    json_t *result = finish(seek_start(checker_new(arena, &checking, NULL), arena_knowledge(arena),
                                       &(struct seek_options){.method = method}, NULL));
    EXPECT((result_has(result, "cost") ? result_get_number(result, "cost") : AGENTS + 1) == least);
    json_decref(result);
    arena_release(arena);
}

static void checks_and_seeks(uint64_t seed)
{
    struct table_game *table = sample_table(&(struct random){seed});
    struct arena *arena = arena_new(&table->game);
    int least = AGENTS + 1;
    for (unsigned mask = 0; mask < PROFILES; mask++) {
        struct set *coalition = set_of_mask(AGENTS, mask);
        json_t *result = finish(check_start(arena, coalition, &checking, seed & 1, NULL));
        EXPECT(result_get_flag(result, "winning") == table_wins(table, mask));
        if (table_wins(table, mask) && set_count(coalition) < least)
            least = set_count(coalition);
        json_decref(result);
        free(coalition);
    }
    arena_release(arena);
    expect_smallest(table, "auto", least);
    expect_smallest(table, "coalition", least);
    game_release(&table->game);
}

static void refuses_by_name(uint64_t seed)
{
    struct table_game *table = sample_table(&(struct random){seed});
    struct arena *arena = arena_new(&table->game);
    struct error error = {0};
    EXPECT(!seek_start(checker_new(arena, &checking, NULL), arena_knowledge(arena),
                       &(struct seek_options){.method = "position"}, &error));
    EXPECT(error.message && text_starts_with(error.message, "method=position needs"));
    error_clear(&error);
    arena_release(arena);
    game_release(&table->game);
}

int main(void)
{
    tap_property("checks and seeks are right with simultaneous moves", checks_and_seeks, 500);
    tap_property("a method that lacks what it needs refuses by name", refuses_by_name, 1);
    return tap_done();
}
