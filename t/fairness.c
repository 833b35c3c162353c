/* Several fairness constraints at once, against searches for fair cycles in a tiny game. Sets of
 * states are bits. t/endings.c has the dead ends. */
#include <string.h>

#include "support/structure.h"
#include "support/tap.h"

enum { LONGEST_WITNESS = 200 };

struct graph {
    unsigned next[MOST_STATES];
};

/* The outcomes in the universe, when a coalition takes its part of a joint action. */
static unsigned outcomes_of(const struct structure *game, int state, unsigned coalition,
                            unsigned choice, unsigned universe)
{
    unsigned states = 0;
    for (unsigned joint = 0; joint < JOINTS; joint++)
        if (structure_allows(game, state, (int)joint) && !((joint ^ choice) & coalition))
            states |= game->outcomes[state][joint];
    return states & universe;
}

/* The coalition's joint action in each state is an octal digit of its strategy. */
static struct graph graph_of(const struct structure *game, unsigned coalition, unsigned strategy,
                             unsigned universe)
{
    struct graph graph = {{0}};
    for (int state = 0; state < game->count; state++)
        graph.next[state] =
            outcomes_of(game, state, coalition, strategy >> (AGENTS * state), universe);
    return graph;
}

/* Where one or more steps lead, among some states. */
static unsigned beyond(const struct graph *graph, unsigned from, unsigned within)
{
    unsigned reached = 0;
    for (int round = 0; round < MOST_STATES; round++)
        for (int state = 0; state < MOST_STATES; state++)
            if (((from | reached) & within) >> state & 1)
                reached |= graph->next[state] & within;
    return reached;
}

/* The states that begin a fair play which keeps within some. */
static unsigned fair_within(const struct structure *game, const struct graph *graph,
                            unsigned within)
{
    unsigned cycling = 0;
    for (int state = 0; state < game->count; state++) {
        unsigned component = 0;
        for (int other = 0; other < game->count; other++)
            if (beyond(graph, 1U << state, within) >> other & 1 &&
                beyond(graph, 1U << other, within) >> state & 1)
                component |= 1U << other;
        bool is_fair = true;
        for (int i = 0; i < game->shape.constraints; i++)
            is_fair &= (component & game->constraints[i]) != 0;
        cycling |= is_fair ? component : 0;
    }
    unsigned states = 0;
    for (int state = 0; state < game->count; state++)
        states |= (unsigned)((beyond(graph, 1U << state, within) & cycling) != 0) << state;
    return states;
}

static unsigned universe_of(const struct structure *game)
{
    const struct graph whole = graph_of(game, 0, 0, ~0U);
    return fair_within(game, &whole, ~0U);
}

enum question { UNFAIRLY_REACHES, UNFAIRLY_KEEPS, HONESTLY_REACHES };

static bool strategy_wins(const struct structure *game, const struct graph *graph,
                          enum question question)
{
    const unsigned fact = game->facts[0];
    if (question == UNFAIRLY_KEEPS)
        return !((1 | beyond(graph, 1, ~0U)) & ~fact & fair_within(game, graph, ~0U));
    if (fact & 1)
        return true;
    const unsigned open = 1 | beyond(graph, 1, ~fact);
    for (int state = 0; question == HONESTLY_REACHES && state < game->count; state++)
        if (open >> state & 1 && !(beyond(graph, 1U << state, ~0U) & fact))
            return false;
    return !(fair_within(game, graph, ~fact) & 1);
}

/* For these questions, memory is of no use. */
static bool wins(const struct structure *game, unsigned coalition, enum question question)
{
    const unsigned universe = universe_of(game);
    unsigned choices = 0;
    for (int state = 0; state < game->count; state++)
        for (int agent = 0; agent < AGENTS; agent++)
            if (coalition >> agent & 1 && game->allowed[state][agent] == 3)
                choices |= 1U << (AGENTS * state + agent);
    for (unsigned strategy = choices;; strategy = (strategy - 1) & choices) {
        const struct graph graph = graph_of(game, coalition, strategy, universe);
        if (strategy_wins(game, &graph, question))
            return true;
        if (strategy == 0)
            return false;
    }
}

/* With memory, a coalition can offer in turn each of the choices that keep it safe. */
static bool honestly_keeps(const struct structure *game, unsigned coalition)
{
    const unsigned universe = universe_of(game);
    unsigned safe = game->facts[0] & universe;
    for (int round = 0; round < game->count; round++) {
        struct graph graph = {{0}};
        for (int state = 0; state < game->count; state++) {
            for (unsigned choice = 0; choice < JOINTS; choice++) {
                const unsigned next = outcomes_of(game, state, coalition, choice, universe);
                graph.next[state] |= next & ~safe ? 0 : next;
            }
        }
        safe = fair_within(game, &graph, safe);
    }
    return safe & 1;
}

static struct structure sample(uint64_t seed, const char *formulas)
{
    return structure_new(seed, (struct shape){.branches = seed % 3 == 0,
                                              .turns = seed % 4 == 0,
                                              .constraints = 2 + (int)(seed % 5),
                                              .formulas = formulas});
}

/* Each group comes twice, and so meets what was kept of its first formula. */
static void formulas_of_a_file(uint64_t seed)
{
    struct structure game = sample(seed, "<g1>F p0; <g2>F p0; <g3>F p0; <g1>G p0; <g2>G p0; "
                                         "<g3>G p0; EG p0; EF p0;");
    const unsigned universe = universe_of(&game);
    const struct graph whole = graph_of(&game, 0, 0, universe);
    bool expected[8];
    for (int i = 0; i < 6; i++)
        expected[i] = wins(&game, (2U << i % 3) - 1, i < 3 ? UNFAIRLY_REACHES : UNFAIRLY_KEEPS);
    expected[6] = fair_within(&game, &whole, game.facts[0]) & 1;
    expected[7] = (1 | beyond(&whole, 1, ~0U)) & game.facts[0];
    for (int symbolic = 0; symbolic < 2; symbolic++) {
        const json_t *verdicts = json_object_get(
            ask(&game.bench, "holds engine=%s", symbolic ? "symbolic" : "explicit"), "verdicts");
        for (int i = 0; i < COUNT_OF(expected); i++)
            EXPECT(json_is_true(json_array_get(verdicts, i)) == (expected[i] || !(universe & 1)));
    }
    bench_free(&game.bench);
}

static void coalitions_at_the_prompt(uint64_t seed)
{
    struct structure game = sample(seed, NULL);
    const bool is_safety = random_chance(&game.bench.random, 0.5);
    const char *goal = is_safety ? "G p0" : "F p0";
    int cheapest = -1;
    ask(&game.bench, "goal %s", goal);
    for (unsigned coalition = 0; universe_of(&game) & 1 && coalition < JOINTS; coalition++) {
        const bool is_won =
            is_safety ? honestly_keeps(&game, coalition) : wins(&game, coalition, HONESTLY_REACHES);
        if (is_won && (cheapest < 0 || __builtin_popcount(coalition) < cheapest))
            cheapest = __builtin_popcount(coalition);
        char *members = text_slice(braces(coalition) + 1, strlen(braces(coalition)) - 2);
        EXPECT(structure_holds(&game, "<<%s>> %s", members, goal) == is_won);
        EXPECT(result_get_flag(ask(&game.bench, "synthesize information=perfect {%s}", members),
                               "winning") == is_won);
        if (is_won && coalition)
            EXPECT(result_get_flag(ask(&game.bench, "verify plan %s", goal), "holds"));
        free(members);
    }
    if (universe_of(&game) & 1) {
        ask(&game.bench, "forget");
        const json_t *found = ask(&game.bench, "seek method=%s", seed & 1 ? "auto" : "position");
        EXPECT(result_get_index(found, "cost") == cheapest);
    }
    bench_free(&game.bench);
}

/* A constraint means what `G F` does, and the loop of a witness meets each. */
static void paths(uint64_t seed)
{
    struct structure game = sample(seed, NULL);
    struct structure free_game = structure_new(
        seed, (struct shape){.branches = game.shape.branches, .turns = game.shape.turns});
    const struct path path = path_sample(&game.bench.random, 3, "!&|XFGUR");
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < game.shape.constraints; i++) {
        fputs(" and G F (false", out);
        for (int state = 0; state < game.count; state++)
            if (game.constraints[i] >> state & 1)
                fprintf(out, " or at = %d", state);
        fputs(")", out);
    }
    char *fairness = text_end(&builder);
    const bool holds = result_get_flag(
        ask(&free_game.bench, "holds evidence=no E (%s%s)", path.text, fairness), "holds");
    EXPECT(holds == (universe_of(&game) & 1 && structure_holds(&game, "E %s", path.text)));
    if (holds) {
        const json_t *play = json_array_get(json_object_get(game.bench.result, "witness"), 0);
        const json_t *moves = json_object_get(play, "moves");
        const long loop = (long)result_get_number(play, "repeats") - 1;
        unsigned looping = 0;
        for (long i = 0, at = 0; i < (long)json_array_size(moves); i++) {
            const long changed = result_get_index(
                json_object_get(json_array_get(moves, i), "changes"), "Environment.at");
            at = changed < 0 ? at : changed;
            looping |= (unsigned)(i >= loop) << at;
        }
        EXPECT(loop >= 0 && json_array_size(moves) < LONGEST_WITNESS);
        for (int i = 0; i < game.shape.constraints; i++)
            EXPECT(looping & game.constraints[i]);
    }
    free(fairness);
    bench_free(&free_game.bench);
    bench_free(&game.bench);
}

/* A scheduler must pick each of some places again and again, and a guest may leave at the last. */
static long effort_of_round(int places, const char *command)
{
    enum { ALL_PLACES = 64 };
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out,
            "Agent Environment Obsvars: at : 0..%d; end Obsvars Actions = {stay, on};\n"
            "Protocol: Other : {stay, on}; end Protocol Evolution: at = at + 1 if at < %d and\n"
            "Action = on; at = 0 if at = %d and Action = on; end Evolution end Agent\n"
            "Agent Guest Vars: gone : boolean; end Vars Actions = {wait, go}; Protocol:\n"
            "Environment.at = %d : {wait, go}; Other : {wait}; end Protocol\n"
            "Evolution: gone = true if Action = go; end Evolution end Agent\n"
            "Evaluation left if Guest.gone = true;",
            ALL_PLACES - 1, ALL_PLACES - 1, ALL_PLACES - 1, ALL_PLACES - 1);
    for (int i = 0; i < places; i++)
        fprintf(out, " c%d if Environment.at <> %d;", i, i);
    fputs(" end Evaluation InitStates Environment.at = 0 and Guest.gone = false; end InitStates\n"
          "Groups g = {Guest}; end Groups Fairness",
          out);
    for (int i = 0; i < places; i++)
        fprintf(out, " c%d;", i);
    fputs(" end Fairness Formulae <g>F left; <g>G !left; end Formulae\n", out);
    char *text = text_end(&builder);
    struct bench bench = bench_new(1);
    EXPECT(bench_load(&bench, "round.ispl", text));
    const long began = watchdog_effort();
    ask(&bench, "%s", command);
    const long effort = watchdog_effort() - began;
    bench_free(&bench);
    free(text);
    return effort;
}

static void work_is_in_proportion(uint64_t seed)
{
    static const char *const commands[] = {"holds engine=explicit",
                                           "holds engine=explicit <<Guest>> F left",
                                           "holds engine=explicit <<Guest>> G not left"};
    const long few = effort_of_round(8, commands[seed - 1]);
    const long many = effort_of_round(48, commands[seed - 1]);
    printf("# %s: 6 times the constraints take %.1f times the work\n", commands[seed - 1],
           (double)many / (double)few);
    EXPECT(many <= 8 * few);
}

int main(void)
{
    tap_property("a file's coalitions and paths agree with enumeration", formulas_of_a_file, 300);
    tap_property("so do holds, synthesize and seek", coalitions_at_the_prompt, 100);
    tap_property("a constraint is G F, and a witness loops through each", paths, 200);
    tap_property("the work grows in proportion to the constraints", work_is_in_proportion, 3);
    return tap_done();
}
