/* Strategies with memory and picked outcomes on tiny games, and the abstraction of unbounded sorts.
 */
#include <string.h>

#include "support/structure.h"
#include "support/tap.h"

enum { BOUND = 2, QUESTIONS = 4 };

static int goals_that_need_memory, bounds_kept, bounds_broken, outcomes_picked;

static void strategies(uint64_t seed)
{
    struct structure game =
        structure_new(seed, (struct shape){.branches = seed % 2, .fair = seed % 5 == 0});
    for (int i = 0; i < QUESTIONS; i++) {
        const struct path first = path_sample(&game.bench.random, 4, "!&|XFGUR");
        const struct path second = path_sample(&game.bench.random, 3, "!XFG");
        char *goal =
            text_format("((%s) and %s (%s))", first.text, i % 2 ? "G F" : "X X", second.text);
        const char *members = i < 2 ? "a0, a1" : "a0, a1, a2";
        const bool wins = structure_holds(&game, "<<%s>> %s", members, goal);
        const bool wins_without_memory =
            structure_holds(&game, "memory=0 <<%s>> %s", members, goal);
        const json_t *result = ask(&game.bench, "synthesize information=perfect engine=%s {%s} %s",
                                   seed % 3 ? "explicit" : "symbolic", members, goal);
        EXPECT(result_get_flag(result, "holds") == wins && result_has(result, "name") == wins);
        EXPECT(!wins || (result_has(result, "memoryless") &&
                         result_get_flag(result, "memoryless") == wins_without_memory));
        EXPECT(result_has(result, "spec") == wins_without_memory);
        EXPECT(!wins || result_get_flag(ask(&game.bench, "verify plan %s", goal), "holds"));
        EXPECT(!wins_without_memory ||
               result_get_flag(ask(&game.bench, "verify plan_rules %s", goal), "holds"));
        goals_that_need_memory += wins && !wins_without_memory;
        free(goal);
    }
    bench_free(&game.bench);
}

static int state_of(const json_t *play)
{
    return (int)result_get_number(json_object_get(play, "values"), "Environment.at");
}

/* The user makes every choice at random, and the table says which outcomes there should be. */
static void picked_outcomes(uint64_t seed)
{
    struct structure game = structure_new(seed, (struct shape){.branches = true});
    struct bench *bench = &game.bench;
    ask(bench, "goal G F p0");
    const json_t *play = ask(bench, "play {a0} control=all pick=both");
    for (int i = 0; i < 20; i++) {
        const json_t *choices = json_object_get(play, "choices");
        const int count = (int)json_array_size(choices);
        if (!result_has(play, "picking")) {
            play = ask(bench, "move %d", count ? random_between(&bench->random, 1, count) : 1);
            continue;
        }
        int joint = 0;
        for (int agent = 0; agent < AGENTS; agent++) {
            const char name[] = {'a', (char)('0' + agent), 0};
            joint |= text_equal(result_get_text(json_object_get(play, "chosen"), name), "m1")
                     << agent;
        }
        const unsigned outcomes = game.outcomes[state_of(play)][joint];
        EXPECT(count == 2 && __builtin_popcount(outcomes) == 2);
        const int pick = random_below(&bench->random, 2);
        const bool wins = result_get_flag(json_array_get(choices, pick), "winning");
        const size_t length = json_array_size(json_object_get(play, "moves"));
        play = ask(bench, "move %d", pick + 1);
        outcomes_picked++;
        if (json_array_size(json_object_get(play, "moves")) > length + 1 ||
            result_has(play, "picking"))
            continue; /* it has gone on, where nobody had a choice */
        EXPECT(state_of(play) == (pick ? 31 - __builtin_clz(outcomes) : __builtin_ctz(outcomes)));
        EXPECT(result_get_flag(play, "winning") == wins);
    }
    bench_free(bench);
}

/* A formula about objects, with the variables x0 up to this many in scope. */
static void write_claim(FILE *out, struct random *random, int size, int locals)
{
    const int kind = locals == 0 ? random_between(random, 7, 8)
                                 : random_below(random, size <= 0    ? 4
                                                        : locals < 3 ? 9
                                                                     : 7);
    const int x = locals ? random_below(random, locals) : 0;
    const int y = locals ? random_below(random, locals) : 0;
    if (kind < 4) {
        fprintf(out,
                kind == 0   ? "r(x%d)"
                : kind == 1 ? "held = x%d"
                : kind == 2 ? "e(x%d, x%d)"
                            : "x%d = x%d",
                x, y);
        return;
    }
    fprintf(out,
            kind == 4   ? "(not "
            : kind < 7  ? "("
            : kind == 7 ? "(exists x%d: Thing. "
                        : "(forall x%d: Thing. ",
            locals);
    write_claim(out, random, size - 1, locals + (kind >= 7));
    if (kind == 5 || kind == 6) {
        fputs(kind == 5 ? " and " : " or ", out);
        write_claim(out, random, size - 1, locals);
    }
    fputc(')', out);
}

static char *sample_theory(struct random *random)
{
    static const char *const effects[] = {"r(x0)",
                                          "not r(x0)",
                                          "held := x0",
                                          "held := none",
                                          "r(x0) := not r(x0), held := none",
                                          "forall y: r(y) := y = x0",
                                          "forall y: if r(y) then e(x0, y)",
                                          "forall y, z: not e(y, z)",
                                          "forall y: r(y) := not r(y)"};
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("agents a0, a1 alternate\nfluent r(Thing), e(Thing, Thing), held: Thing initially "
          "none\naction wait\n"
          "define used = count(x: Thing. x != none and (r(x) or held = x or exists y: e(x, y) or "
          "e(y, x)))\n",
          out);
    for (int i = 0; i < 4; i++) {
        fprintf(out, "action do%d(x0: Thing) by a%d when %s", i, i % 2,
                random_chance(random, 0.8) ? "used < 2 and " : "");
        write_claim(out, random, 2, 1);
        fprintf(out, " then %s\n", effects[random_below(random, COUNT_OF(effects))]);
    }
    return text_end(&builder);
}

static char *sample_question(struct random *random)
{
    static const char *const frames[] = {"<<a0>> F", "<<a1>> G", "AG <<a1>> X", "<<a0, a1>> G F",
                                         "EF <<a0>> G"};
    struct text_builder builder;
    fprintf(text_begin(&builder), "%s ", frames[random_below(random, COUNT_OF(frames))]);
    write_claim(builder.stream, random, 3, 0);
    return text_end(&builder);
}

/* Seven objects are more than any of these formulas can tell from unboundedly many. */
static void abstraction(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    char *theory = sample_theory(&bench.random);
    char *finite = text_format(
        "%ssort Thing = {none, o1, o2, o3, o4, o5, o6, o7}\nend when used > %d", theory, BOUND);
    char *unbounded = text_format("%ssort Thing = {none, ...} bound %d", theory, BOUND);
    EXPECT(bench_load(&bench, "finite.game", finite));
    const bool is_bounded = result_get_flag(
        ask(&bench, "holds engine=explicit evidence=no AG used <= %d", BOUND), "holds");
    EXPECT(bench_load(&bench, "unbounded.game", unbounded) == is_bounded);
    EXPECT(is_bounded ||
           strstr(result_get_text(json_object_get(bench.result, "error"), "message"), "bound"));
    *(is_bounded ? &bounds_kept : &bounds_broken) += 1;
    for (int i = 0; is_bounded && i < QUESTIONS; i++) {
        char *question = sample_question(&bench.random);
        ask(&bench, "use finite");
        const bool expected =
            result_get_flag(ask(&bench, "holds engine=explicit evidence=no %s", question), "holds");
        ask(&bench, "use unbounded");
        EXPECT(result_get_flag(ask(&bench, "holds %s", question), "holds") == expected);
        free(question);
    }
    free(unbounded);
    free(finite);
    free(theory);
    bench_free(&bench);
}

int main(void)
{
    tap_property("a synthesised machine wins, and has memory only if every winner has", strategies,
                 150);
    tap_property("the outcomes that a play offers are those of the game, rightly marked",
                 picked_outcomes, 40);
    tap_tally("many were picked", outcomes_picked > 20);
    tap_property("stand-ins decide as a large finite sort does, and find a broken bound",
                 abstraction, 100);
    tap_tally("those had goals that need memory, and bounds both kept and broken",
              goals_that_need_memory >= 5 && bounds_kept >= 10 && bounds_broken >= 10);
    return tap_done();
}
