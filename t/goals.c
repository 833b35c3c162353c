/* Temporal goals against hand-made monitors and the textbook fixpoint for Buchi games. */
#include <string.h>

#include "support/bench.h"
#include "support/tap.h"

enum shape { EVENTUALLY, ALWAYS, UNTIL, RELEASE, SEQUENCE, NEXT, SHAPES };
enum phase { FIRST, SECOND, MET, BROKEN, PHASES };
enum { MEMORIES = PHASES * PHASES, MOST_POSITIONS = 7 << 7 };

struct part {
    enum shape shape;
    struct test p, q;
};

/* One part, or two joined by and, or, or ->. */
struct goal {
    struct part parts[2];
    int join;
    bool met_for_good[MEMORIES];
};

static enum phase advance(const struct part *part, enum phase phase, unsigned state)
{
    const bool p = passes(&part->p, state);
    const bool q = passes(&part->q, state);
    const enum phase next[] = {
        [EVENTUALLY] = p ? MET : FIRST,
        [ALWAYS] = p ? FIRST : BROKEN,
        [UNTIL] = q   ? MET
                  : p ? FIRST
                      : BROKEN,
        [RELEASE] = !q  ? BROKEN
                    : p ? MET
                        : FIRST,
        [SEQUENCE] = !p && phase == FIRST ? FIRST
                     : q                  ? MET
                                          : SECOND,
        [NEXT] = phase == FIRST ? SECOND
                 : p            ? MET
                                : BROKEN,
    };
    return phase >= MET ? phase : next[part->shape];
}

static int remember(const struct goal *goal, int memory, unsigned state)
{
    return (int)(advance(&goal->parts[0], memory / PHASES, state) * PHASES +
                 advance(&goal->parts[1], memory % PHASES, state));
}

/* Whether a play that keeps this memory for ever is won. */
static bool accepts(const struct goal *goal, int memory)
{
    bool holds[2];
    for (int i = 0; i < 2; i++) {
        const enum phase phase = i == 0 ? memory / PHASES : memory % PHASES;
        holds[i] = phase == MET || (phase != BROKEN && (goal->parts[i].shape == ALWAYS ||
                                                        goal->parts[i].shape == RELEASE));
    }
    return (bool[]){holds[0], holds[0] && holds[1], holds[0] || holds[1],
                    !holds[0] || holds[1]}[goal->join];
}

/* Memories only rise, so those above are settled first. */
static void find_met_for_good(struct goal *goal)
{
    for (int memory = MEMORIES - 1; memory >= 0; memory--) {
        goal->met_for_good[memory] = true;
        for (unsigned state = 0; state < 1 << 7; state++) {
            const int next = remember(goal, memory, state);
            goal->met_for_good[memory] &=
                next == memory ? accepts(goal, memory) : goal->met_for_good[next];
        }
    }
}

static bool wins_by_staying(const struct goal *goal, int memory, unsigned state)
{
    for (int step = 0; step < PHASES; step++)
        memory = remember(goal, memory, state);
    return accepts(goal, memory);
}

static void write_part(FILE *out, const struct part *part)
{
    const char *const words[][4] = {{"F ", "", NULL},  {"G ", "", NULL},        {"(", " U ", ")"},
                                    {"(", " R ", ")"}, {"F (", " and F ", ")"}, {"X ", "", NULL}};
    const char *const *word = words[part->shape];
    fprintf(out, "%s%s%s%s%s", word[0], part->p.text, word[1], word[2] ? part->q.text : "",
            word[2] ? word[2] : "");
}

static struct goal sample_goal(struct bench *bench)
{
    struct goal goal = {.join = random_below(&bench->random, 4)};
    for (int i = 0; i < 2; i++) {
        goal.parts[i].shape = random_below(&bench->random, SHAPES);
        goal.parts[i].p = sample_test(bench);
        goal.parts[i].q = sample_test(bench);
    }
    find_met_for_good(&goal);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    write_part(out, &goal.parts[0]);
    fputs((const char *[]){"", " and ", " or ", " -> "}[goal.join], out);
    if (goal.join)
        write_part(out, &goal.parts[1]);
    char *text = text_end(&builder);
    ask(bench, "goal %s", text);
    free(text);
    return goal;
}

typedef bool region[MOST_POSITIONS][MEMORIES];

static bool can_force(const struct plain_position *position, unsigned coalition, int memory,
                      region target)
{
    int good = 0;
    for (int i = 0; i < position->targets.count; i++)
        good += target[position->targets.items[i]][memory];
    return good > 0 && (coalition >> position->mover & 1 || good == position->targets.count);
}

static bool wins(const struct plain_game *game, const struct goal *goal, unsigned coalition)
{
    static region outer;
    static region inner;
    memset(inner, true, sizeof(inner));
    do {
        memcpy(outer, inner, sizeof(outer));
        memset(inner, false, sizeof(inner));
        for (bool grew = true; grew;) {
            grew = false;
            for (int cell = game->positions.count * MEMORIES - 1; cell >= 0; cell--) {
                const struct plain_position *position = &game->positions.items[cell / MEMORIES];
                const int next = remember(goal, cell % MEMORIES, position->state);
                bool *won = &inner[cell / MEMORIES][cell % MEMORIES];
                if (!*won &&
                    (goal->met_for_good[next] ||
                     (position->targets.count == 0 &&
                      wins_by_staying(goal, next, position->state)) ||
                     can_force(position, coalition, next, accepts(goal, next) ? outer : inner)))
                    *won = grew = true;
            }
        }
    } while (memcmp(outer, inner, game->positions.count * sizeof(outer[0])) != 0);
    return outer[0][0];
}

static void checks_and_seeks_are_right(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    ask(&bench, "seek");
    const struct goal goal = sample_goal(&bench);
    int least = -1;
    for (unsigned coalition = 0; coalition <= bench.everyone; coalition++) {
        const bool winning = wins(&bench.plain, &goal, coalition);
        const json_t *result = ask(&bench, "check %s engine=%s", braces(coalition),
                                   (seed + coalition) % 2 ? "symbolic" : "explicit");
        EXPECT(result_get_flag(result, "winning") == winning);
        if (winning && (least < 0 || __builtin_popcount(coalition) < least))
            least = __builtin_popcount(coalition);
    }
    for (int way = 0; way < 6; way++) {
        ask(&bench, "forget");
        const json_t *result = ask(&bench, "seek method=%s engine=%s",
                                   (const char *[]){"hitting", "coalition", "position"}[way / 2],
                                   way % 2 ? "symbolic" : "explicit");
        EXPECT(result_get_index(result, "cost") == least);
    }
    bench_free(&bench);
}

/* The verdict of a play that has ended, or that has come round to a position again. */
static bool is_won(const struct bench *bench, const struct goal *goal, const json_t *play)
{
    const json_t *moves = json_object_get(play, "moves");
    const size_t length = json_array_size(moves);
    const size_t loop =
        result_has(play, "repeats") ? length + 1 - result_get_index(play, "repeats") : 0;
    const struct plain_position *position = &bench->plain.positions.items[0];
    int memory = remember(goal, 0, position->state);
    for (size_t turn = 0; turn < length + MEMORIES * loop; turn++) {
        const json_t *move =
            json_array_get(moves, turn < length ? turn : length - loop + (turn - length) % loop);
        const int rule = names_find(&bench->strips->rule_names, result_get_text(move, "move"));
        int index = 0;
        while (index < position->rules.count && position->rules.items[index] != rule)
            index++;
        if (!EXPECT(index < position->rules.count))
            break;
        position = &bench->plain.positions.items[position->targets.items[index]];
        memory = remember(goal, memory, position->state);
    }
    if (position->targets.count == 0)
        return wins_by_staying(goal, memory, position->state);
    return loop ? accepts(goal, memory) : goal->met_for_good[memory];
}

static void plays_show_the_verdict(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    const struct goal goal = sample_goal(&bench);
    const unsigned coalition = random_below(&bench.random, (int)bench.everyone + 1);
    const bool winning = wins(&bench.plain, &goal, coalition);
    const json_t *result = ask(&bench, "why %s", braces(coalition));
    EXPECT(result_get_flag(result, "winning") == winning);
    EXPECT(text_equal(result_get_text(result, "state"), "going") ||
           is_won(&bench, &goal, result) == winning);
    ask(&bench, "strategy %s engine=%s", braces(coalition), seed % 2 ? "symbolic" : "explicit");
    for (int round = 0; round < 4; round++) {
        result = winning ? ask(&bench, "play machine=strategy")
                         : ask(&bench, "play %s", braces(coalition));
        while (text_equal(result_get_text(result, "state"), "going") &&
               EXPECT(!result_get_flag(result, "machine_stuck")))
            result = ask(&bench, "move %d",
                         random_between(&bench.random, 1,
                                        (int)json_array_size(json_object_get(result, "choices"))));
        EXPECT(is_won(&bench, &goal, result) == winning);
    }
    bench_free(&bench);
}

int main(void)
{
    tap_property("checks and seeks are right for temporal goals", checks_and_seeks_are_right, 300);
    tap_property("why, machines and the blocking strategy bear the verdict out",
                 plays_show_the_verdict, 1000);
    return tap_done();
}
