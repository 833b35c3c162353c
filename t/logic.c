/* Each fragment of the logic, on both engines, against trying all plays or all strategies of a tiny
 * game. */
#include <string.h>

#include "support/structure.h"
#include "support/tap.h"

enum { LONGEST_PLAY = 7, LONGEST_WITNESS = 60 };

static const char ALL_OPERATIONS[] = "!&|XFGUR";

/* For each agent, the action that it must take in each state, as bits; or -1 if it is free. */
struct profile {
    int strategies[AGENTS];
};

static const struct profile FREE = {{-1, -1, -1}};

static unsigned successors(const struct structure *game, const struct profile *profile, int state)
{
    unsigned states = 0;
    for (int joint = 0; joint < JOINTS; joint++) {
        bool is_played = structure_allows(game, state, joint);
        for (int agent = 0; agent < AGENTS; agent++)
            is_played &= profile->strategies[agent] < 0 || game->allowed[state][agent] != 3 ||
                         !((profile->strategies[agent] >> state ^ joint >> agent) & 1);
        states |= is_played ? game->outcomes[state][joint] : 0;
    }
    return states;
}

static bool is_fair(const struct structure *game, const int *states, int length, int loop)
{
    bool fair = !game->shape.fair;
    for (int at = loop; at < length; at++)
        fair |= game->facts[1] >> states[at] & 1;
    return fair;
}

/* Whether a short fair lasso that goes on from these states gives a formula some value. */
static bool has_play(const struct structure *game, const struct profile *profile,
                     const struct path *path, bool value, int *states, int length)
{
    const unsigned next = successors(game, profile, states[length - 1]);
    for (int loop = 0; loop < length; loop++)
        if (next >> states[loop] & 1 && is_fair(game, states, length, loop) &&
            path_holds(path, game, states, length, loop) == value)
            return true;
    for (int state = 0; length < LONGEST_PLAY && state < game->count; state++) {
        states[length] = state;
        if (next >> state & 1 && has_play(game, profile, path, value, states, length + 1))
            return true;
    }
    return false;
}

static bool always(const struct structure *game, const struct profile *profile,
                   const struct path *path)
{
    return !has_play(game, profile, path, false, (int[LONGEST_PLAY]){0}, 1);
}

/* A play that stops short, because it has shown enough, may go on in any way. */
static bool is_witness(const struct structure *game, const struct path *path, const json_t *play)
{
    const json_t *moves = json_object_get(play, "moves");
    int states[LONGEST_WITNESS + MOST_STATES + 1] = {0};
    int length = 1;
    for (; length <= (int)json_array_size(moves) && length < LONGEST_WITNESS; length++) {
        const long changed = result_get_index(
            json_object_get(json_array_get(moves, length - 1), "changes"), "Environment.at");
        states[length] = changed < 0 ? states[length - 1] : (int)changed;
        if (!(successors(game, &FREE, states[length - 1]) >> states[length] & 1))
            return false;
    }
    const int loop = (int)result_get_number(play, "repeats") - 1;
    return loop < 0 ? !game->shape.fair && path_holds(path, game, states, length, length - 1)
                    : is_fair(game, states, length - 1, loop) &&
                          path_holds(path, game, states, length - 1, loop);
}

static void paths(uint64_t seed)
{
    struct structure game = structure_new(
        seed, (struct shape){.branches = true, .turns = seed & 1, .fair = seed % 3 == 0});
    const bool has_start = bench_try(&game.bench, "holds true");
    const struct path any = path_sample(&game.bench.random, 0, "");
    EXPECT(has_start == (!always(&game, &FREE, &any) ||
                         has_play(&game, &FREE, &any, true, (int[LONGEST_PLAY]){0}, 1)));
    for (int size = 1; has_start && size < 8; size++) {
        const struct path path = path_sample(&game.bench.random, size, ALL_OPERATIONS);
        const bool holds = structure_holds(&game, "E %s", path.text);
        const json_t *witness = json_array_get(json_object_get(game.bench.result, "witness"), 0);
        EXPECT(holds ? is_witness(&game, &path, witness)
                     : !has_play(&game, &FREE, &path, true, (int[LONGEST_PLAY]){0}, 1));
        EXPECT(structure_holds(&game, "[[]] %s", path.text) == holds);
    }
    bench_free(&game.bench);
}

static bool wins_without_memory(const struct structure *game, unsigned coalition,
                                const struct path *path)
{
    for (int choice = 0; choice < 1 << (game->count * __builtin_popcount(coalition)); choice++) {
        struct profile profile = FREE;
        for (int agent = 0, rest = choice; agent < AGENTS; agent++) {
            profile.strategies[agent] = coalition >> agent & 1 ? rest % (1 << game->count) : -1;
            rest >>= coalition >> agent & 1 ? game->count : 0;
        }
        if (always(game, &profile, path))
            return true;
    }
    return false;
}

static const char *const COALITIONS[] = {"",   "a0",     "a1",     "a0, a1",
                                         "a2", "a0, a2", "a1, a2", "a0, a1, a2"};

/* With one temporal operator, memory is of no use. t/endings.c has the games with fairness. */
static void coalitions(uint64_t seed)
{
    struct structure game = structure_new(seed, (struct shape){.branches = true});
    const struct path path = path_sample(&game.bench.random, 1, "XFGUR");
    int cheapest = -1;
    ask(&game.bench, "goal %s", path.text);
    for (int coalition = JOINTS - 1; coalition >= 0; coalition--) {
        const bool wins = wins_without_memory(&game, coalition, &path);
        cheapest = wins && (cheapest < 0 || __builtin_popcount(coalition) < cheapest)
                       ? __builtin_popcount(coalition)
                       : cheapest;
        EXPECT(structure_holds(&game, "<<%s>> %s", COALITIONS[coalition], path.text) == wins);
        EXPECT(structure_holds(&game, "memory=0 <<%s>> %s", COALITIONS[coalition], path.text) ==
               wins);
        EXPECT(result_get_flag(ask(&game.bench, "check %s", braces(coalition)), "winning") == wins);
        const char *ending =
            result_get_text(ask(&game.bench, "why %s", braces(coalition)), "state");
        EXPECT(!text_equal(ending, wins ? "lost" : "won") && !text_equal(ending, "going"));
    }
    ask(&game.bench, "forget");
    const json_t *found = ask(&game.bench, "seek method=%s", seed & 1 ? "auto" : "coalition");
    EXPECT(result_get_index(found, "cost") == cheapest);
    bench_free(&game.bench);
}

/* A game of turns is determined, and more memory never hurts. */
static void perfect_recall(uint64_t seed)
{
    struct structure game = structure_new(seed, (struct shape){.turns = true});
    for (int size = 2; size < 8; size++) {
        const struct path path = path_sample(&game.bench.random, size, ALL_OPERATIONS);
        const bool wins = structure_holds(&game, "<<a0>> %s", path.text);
        const bool forgetfully = structure_holds(&game, "memory=0 <<a0>> %s", path.text);
        EXPECT(wins != structure_holds(&game, "<<a1, a2>> not %s", path.text));
        EXPECT(forgetfully <= structure_holds(&game, "memory=1 <<a0>> %s", path.text) &&
               result_get_flag(game.bench.result, "holds") <= wins);
        EXPECT(forgetfully <= wins_without_memory(&game, 1, &path));
    }
    bench_free(&game.bench);
}

/* Three strategies, and two goals that each bind every agent to one of them. */
struct claim {
    unsigned existential;
    int bindings[2][AGENTS];
    struct path goals[2];
    bool is_either;
    char text[2400];
};

static struct claim sample_claim(struct random *random, int goals, const char *operations)
{
    struct claim claim = {.existential = random_below(random, 8),
                          .is_either = random_chance(random, 0.5)};
    FILE *out = memory_checked(fmemopen(claim.text, sizeof(claim.text), "w"));
    for (int i = 0; i < 3; i++)
        fprintf(out, "%s x%d. ", claim.existential >> i & 1 ? "exists" : "forall", i);
    for (int goal = 0; goal < goals; goal++) {
        fputs(goal == 0 ? "" : claim.is_either ? " or " : " and ", out);
        for (int agent = 0; agent < AGENTS; agent++)
            fprintf(out, "(a%d, x%d)", agent,
                    claim.bindings[goal][agent] = random_below(random, 3));
        claim.goals[goal] = path_sample(random, 3, operations);
        fprintf(out, " %s", claim.goals[goal].text);
    }
    fclose(out);
    return claim;
}

/* The states in which all who are bound to a strategy may take m1. */
static int freedom(const struct structure *game, const struct claim *claim, int strategy)
{
    int states = (1 << game->count) - 1;
    for (int i = 0; i < 2 * AGENTS * game->count; i++)
        if (claim->bindings[i & 1][i / 2 % AGENTS] == strategy &&
            game->allowed[i / 2 / AGENTS][i / 2 % AGENTS] != 3)
            states &= ~(1 << i / 2 / AGENTS);
    return states;
}

static bool claim_holds(const struct structure *game, const struct claim *claim, int *chosen,
                        int level)
{
    const bool is_some = level < 3 ? claim->existential >> level & 1 : claim->is_either;
    for (int i = 0; i < (level < 3 ? 1 << game->count : 2); i++) {
        if (level < 3 && i & ~freedom(game, claim, level))
            continue;
        chosen[level] = i;
        const int *bound = claim->bindings[i & 1];
        if (is_some ==
            (level < 3
                 ? claim_holds(game, claim, chosen, level + 1)
                 : always(game,
                          &(struct profile){{chosen[bound[0]], chosen[bound[1]], chosen[bound[2]]}},
                          &claim->goals[i])))
            return is_some;
    }
    return !is_some;
}

static void two_goals_without_memory(uint64_t seed)
{
    struct structure game = structure_new(seed, (struct shape){0});
    const struct claim claim = sample_claim(&game.bench.random, 2, ALL_OPERATIONS);
    EXPECT(structure_holds(&game, "memory=0 %s", claim.text) ==
           claim_holds(&game, &claim, (int[4]){0}, 0));
    bench_free(&game.bench);
}

/* Where plays are short, or only their first steps matter, enough memory is perfect recall. */
static void histories(uint64_t seed)
{
    struct structure game = structure_new(
        seed, (struct shape){.branches = seed % 3 == 0, .ends = seed & 1, .turns = !(seed & 1)});
    for (int goals = 1; goals <= 2; goals++) {
        const struct claim claim =
            sample_claim(&game.bench.random, goals, game.shape.ends ? ALL_OPERATIONS : "!&|X");
        const char *sees = seed & 2 ? "states" : "actions";
        const bool holds = structure_holds(&game, "sees=%s %s", sees, claim.text);
        EXPECT(goals == 2 ||
               text_equal(result_get_text(game.bench.result, "method"), "one-goal game"));
        EXPECT(holds == structure_holds(&game, "memory=%d sees=%s %s", game.shape.ends ? 4 : 2,
                                        sees, claim.text));
    }
    bench_free(&game.bench);
}

/* Example 2 of the paper, with its erratum mended. */
static void equilibria(uint64_t seed)
{
    struct structure game = structure_new(seed, (struct shape){.ends = true});
    struct path goals[2];
    goals[0] = path_sample(&game.bench.random, 3, ALL_OPERATIONS);
    goals[1] = path_sample(&game.bench.random, 3, ALL_OPERATIONS);
    const char *negation = seed & 1 ? "not " : "";
    const char *first = goals[0].text;
    const char *second = goals[!(seed & 1)].text;
    const bool found = result_get_flag(
        ask(&game.bench, "pure-nash a0=\"%s\" a1=\"%s%s\"", first, negation, second), "found");
    EXPECT(found ==
           structure_holds(
               &game,
               "exists x, y, z. (a2, z) (((exists u. (a0, u)(a1, y) %s) -> (a0, x)(a1, y) %s) and "
               "((exists v. (a0, x)(a1, v) %s%s) -> (a0, x)(a1, y) %s%s))",
               first, first, negation, second, negation, second));
    bench_free(&game.bench);
}

/* A game of turns always has one, and its play gives just its winners their goals. */
static void endless_equilibria(uint64_t seed)
{
    struct structure game = structure_new(seed, (struct shape){.turns = true});
    struct path goals[AGENTS];
    for (int agent = 0; agent < AGENTS; agent++)
        goals[agent] = path_sample(&game.bench.random, 4, ALL_OPERATIONS);
    const json_t *result = ask(&game.bench, "pure-nash a0=\"%s\" a1=\"%s\" a2=\"%s\"",
                               goals[0].text, goals[1].text, goals[2].text);
    const json_t *winners = json_object_get(result, "winners");
    EXPECT(result_get_flag(result, "found"));
    for (int agent = 0, next = 0; agent < AGENTS; agent++) {
        const char *name = json_string_value(json_array_get(winners, next));
        const bool wins = name && name[1] - '0' == agent;
        EXPECT(is_witness(&game, &goals[agent], result) == wins);
        next += wins;
    }
    bench_free(&game.bench);
}

static unsigned alike(const struct structure *game, int agent, unsigned states)
{
    return (states & game->views[agent] ? game->views[agent] : 0) |
           (states & ~game->views[agent] ? ~game->views[agent] : 0);
}

static void knowledge(uint64_t seed)
{
    struct structure game = structure_new(seed, (struct shape){.branches = true, .turns = true});
    unsigned reached = 1;
    unsigned common = 1;
    for (int i = 0; i < game.count * game.count; i++)
        reached |= reached >> i % game.count & 1 ? successors(&game, &FREE, i % game.count) : 0;
    for (int i = 0; i < 2 * game.count; i++)
        common |= alike(&game, i & 1, common) & reached;
    const unsigned doubts = reached & ~game.facts[0];
    EXPECT(strtol(result_get_text(ask(&game.bench, "reachable"), "states"), NULL, 10) ==
           __builtin_popcount(reached));
    EXPECT(structure_holds(&game, "K(a0, p0)") == !(doubts & alike(&game, 0, 1)));
    EXPECT(structure_holds(&game, "GK({a0, a1}, p0)") ==
           !(doubts & (alike(&game, 0, 1) | alike(&game, 1, 1))));
    EXPECT(structure_holds(&game, "DK({a0, a1}, p0)") ==
           !(doubts & alike(&game, 0, 1) & alike(&game, 1, 1)));
    EXPECT(structure_holds(&game, "GCK({a0, a1}, p0)") == !(doubts & common));
    EXPECT(structure_holds(&game, "memory=0 K(a0, <<a1>> X p0)") ==
           structure_holds(&game, "K(a0, <<a1>> X p0)"));
    bench_free(&game.bench);
}

static void strips_games(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const struct test first = sample_test(&bench);
    const struct test second = sample_test(&bench);
    char *goals[] = {text_copy("F goal"), text_format("G %s", first.text),
                     text_format("(%s U %s)", first.text, second.text),
                     text_format("(F %s and G %s)", first.text, second.text)};
    for (int i = 0; i < COUNT_OF(goals); i++) {
        char *members = text_copy(braces(random_below(&bench.random, (int)bench.everyone + 1)));
        ask(&bench, "goal %s", goals[i]);
        const bool wins = result_get_flag(ask(&bench, "check %s", members), "winning");
        EXPECT(wins == result_get_flag(ask(&bench, "holds engine=%s <<%.*s>> %s",
                                           seed & 1 ? "explicit" : "symbolic",
                                           (int)strlen(members) - 2, members + 1, goals[i]),
                                       "holds"));
        free(members);
        free(goals[i]);
    }
    bench_free(&bench);
}

int main(void)
{
    tap_property("a formula of paths has a true witness, or no play satisfies it", paths, 150);
    tap_property("coalitions win as enumeration says, in holds, check, why and seek", coalitions,
                 60);
    tap_property("ATL* is determined, and agrees with bounded memory", perfect_recall, 100);
    tap_property("two goals without memory agree with enumeration", two_goals_without_memory, 150);
    tap_property("one-goal games and history trees agree with enough memory", histories, 150);
    tap_property("pure-nash agrees with the sentence for an equilibrium", equilibria, 150);
    tap_property("its play is what it claims", endless_equilibria, 150);
    tap_property("knowledge is as its definition says", knowledge, 150);
    tap_property("holds agrees with check on STRIPS games", strips_games, 150);
    return tap_done();
}
