/* Bounds on steps, against minimax on the tree of a tiny game's plays. */
#include <string.h>

#include "support/structure.h"
#include "support/tap.h"

enum { HORIZON = 5, MOST_PARTS = 32 };

/* A formula that a play's first states decide. Its last part is the whole. */
struct bounded {
    struct part {
        char operation;  /* one of p ! & | F G U R */
        int left, right; /* the only operand is the right one; of p, that is the fact */
        int steps;
    } parts[MOST_PARTS];
    int count;
};

static int grow(struct bounded *self, struct random *random, int depth, int horizon, FILE *out)
{
    struct part part = {.operation = depth == 0 ? 'p' : "!&|FGUR"[random_below(random, 7)],
                        .right = random_below(random, 2)};
    if (part.operation == 'p') {
        fprintf(out, "p%d", part.right);
    } else {
        const bool is_temporal = strchr("FGUR", part.operation);
        part.steps = is_temporal ? random_below(random, horizon + 1) : 0;
        fputc('(', out);
        if (strchr("&|UR", part.operation))
            part.left = grow(self, random, random_below(random, depth), horizon - part.steps, out);
        fprintf(out, " %c", part.operation);
        if (is_temporal)
            fprintf(out, "<=%d ", part.steps);
        part.right = grow(self, random, depth - 1, horizon - part.steps, out);
        fputc(')', out);
    }
    self->parts[self->count] = part;
    return self->count++;
}

static bool is_true(const struct structure *game, const struct part *parts, int index,
                    const int *play)
{
    const struct part *part = &parts[index];
    if (part->operation == 'p')
        return game->facts[part->right] >> *play & 1;
    if (part->operation == '!')
        return !is_true(game, parts, part->right, play);
    if (strchr("&|", part->operation)) {
        const int count =
            is_true(game, parts, part->left, play) + is_true(game, parts, part->right, play);
        return count > (part->operation == '&');
    }
    const bool awaits = strchr("FU", part->operation);
    for (int step = 0; step <= part->steps; step++) {
        if (is_true(game, parts, part->right, play + step) == awaits)
            return awaits;
        if (strchr("UR", part->operation) &&
            is_true(game, parts, part->left, play + step) != awaits)
            break;
    }
    return !awaits;
}

/* Whether a coalition can keep the next state within a set. A play that has stopped stays. */
static bool can_force(const struct structure *game, unsigned coalition, int state, unsigned good)
{
    unsigned outcomes[JOINTS] = {0};
    bool moves = false;
    for (int joint = 0; joint < JOINTS; joint++)
        if (structure_allows(game, state, joint))
            outcomes[joint & coalition] |= game->outcomes[state][joint];
    for (int choice = 0; choice < JOINTS; choice++) {
        if (outcomes[choice] && !(outcomes[choice] & ~good))
            return true;
        moves |= outcomes[choice] != 0;
    }
    return !moves && good >> state & 1;
}

static bool wins(const struct structure *game, const struct bounded *formula, unsigned coalition,
                 int *play, int step)
{
    if (step == HORIZON)
        return is_true(game, formula->parts, formula->count - 1, play);
    unsigned good = 0;
    for (int state = 0; state < game->count; state++) {
        play[step + 1] = state;
        good |= (unsigned)wins(game, formula, coalition, play, step + 1) << state;
    }
    return can_force(game, coalition, play[step], good);
}

static bool holds_for(struct structure *game, unsigned coalition, const char *path)
{
    const char *members = braces(coalition);
    return structure_holds(game, "<<%.*s>> %s", (int)strlen(members) - 2, members + 1, path);
}

static void nested_bounds(uint64_t seed)
{
    struct structure game = structure_new(
        seed, (struct shape){.branches = seed & 1, .turns = seed & 2, .stops = seed % 5 == 0});
    struct bounded formula = {0};
    struct text_builder builder;
    grow(&formula, &game.bench.random, 1 + (int)(seed % 3), HORIZON, text_begin(&builder));
    char *path = text_end(&builder);

    /* A goal without a temporal operator would be one to reach. */
    ask(&game.bench, "goal F<=0 %s", path);
    int fewest = -1;
    for (unsigned coalition = 0; coalition < JOINTS; coalition++) {
        const bool expected = wins(&game, &formula, coalition, (int[HORIZON + 1]){0}, 0);
        const int size = __builtin_popcount(coalition);
        fewest = expected && (fewest < 0 || size < fewest) ? size : fewest;
        EXPECT(holds_for(&game, coalition, path) == expected);
        EXPECT(result_get_flag(ask(&game.bench, "check %s", braces(coalition)), "winning") ==
               expected);
    }
    ask(&game.bench, "forget");
    const json_t *cost = json_object_get(ask(&game.bench, "seek"), "cost");
    EXPECT(fewest < 0 ? !json_is_number(cost) : json_number_value(cost) == fewest);
    free(path);
    bench_free(&game.bench);
}

/* What is spelt out by X goes to the attractors, and a bound to the model checker. */
static void strips_games(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const struct test safe = sample_test(&bench);
    const int steps = 1 + random_below(&bench.random, 6);
    char *spelt = text_copy("goal");
    for (int step = 0; step < steps; step++) {
        char *longer = text_format("(goal or %s and X %s)", safe.text, spelt);
        free(spelt);
        spelt = longer;
    }
    ask(&bench, "goal %s", spelt);
    json_t *expected = json_deep_copy(json_object_get(ask(&bench, "winners"), "winning_count"));
    ask(&bench, "goal %s U<=%d goal", safe.text, steps);
    EXPECT(json_equal(expected, json_object_get(ask(&bench, "winners"), "winning_count")));
    json_decref(expected);
    free(spelt);
    bench_free(&bench);
}

/* The states from which a coalition can force p1 within so many steps. */
static unsigned attract(const struct structure *game, unsigned coalition, int steps)
{
    unsigned won = game->facts[1];
    for (int step = 0; step < steps; step++) {
        const unsigned before = won;
        for (int state = 0; state < game->count; state++)
            won |= (unsigned)can_force(game, coalition, state, before) << state;
    }
    return won;
}

/* `G (p0 -> F<=steps p1)`, as a game of safety on a state and the steps that are left. */
static bool always_answers(const struct structure *game, unsigned coalition, int steps)
{
    /* The last set is for when nothing is owed. */
    unsigned *safe = memset(memory_new(steps + 2, sizeof(*safe)), -1, (steps + 2) * sizeof(*safe));
    for (bool changed = true; changed;) {
        changed = false;
        for (int left = 0; left <= steps + 1; left++) {
            for (int state = 0; state < game->count; state++) {
                const int due = left > steps && game->facts[0] >> state & 1 ? steps : left;
                const int next = due > steps || game->facts[1] >> state & 1 ? steps + 1 : due - 1;
                if (next >= 0 && can_force(game, coalition, state, safe[next]))
                    continue;
                changed |= safe[left] >> state & 1;
                safe[left] &= ~(1U << state);
            }
        }
    }
    const bool answers = safe[steps + 1] & 1;
    free(safe);
    return answers;
}

static void long_bounds(uint64_t seed)
{
    struct structure game = structure_new(seed, (struct shape){.branches = seed & 1});
    const int steps = seed % 10 ? random_below(&game.bench.random, 5) : 200;
    const unsigned coalition = random_below(&game.bench.random, JOINTS);
    char *reach = text_format("F<=%d p1", steps);
    char *answer = text_format("G (p0 -> F<=%d p1)", steps);
    EXPECT(holds_for(&game, coalition, reach) == (attract(&game, coalition, steps) & 1));
    EXPECT(holds_for(&game, coalition, answer) == always_answers(&game, coalition, steps));
    EXPECT(structure_holds(&game, "A %s", answer) == always_answers(&game, 0, steps));
    free(answer);
    free(reach);
    bench_free(&game.bench);
}

int main(void)
{
    tap_property("nested bounds agree with minimax in holds, check and seek", nested_bounds, 200);
    tap_property("on STRIPS games a bound is what X spells out", strips_games, 100);
    tap_property("deadlines, once or after each request, agree with counting down", long_bounds,
                 150);
    return tap_done();
}
