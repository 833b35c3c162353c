/* Games of rules with chance, against an interpreter that follows every outcome of every draw. */
#include <math.h>
#include <string.h>

#include "entente/formats/rules.h"
#include "entente/game/model_game.h"
#include "support/bench.h"
#include "support/tap.h"

/* The fluents x0, x1 and x2 are digits of a state. `big` follows from them, and the turn is the
 * highest digit. Each agent has two actions, and there is one `on`. */
enum {
    FLUENTS = 3,
    VALUES = 3,
    BOARDS = 27,
    STATES = 2 * BOARDS,
    ACTIONS = 2,
    JOINT = 2 * ACTIONS
};
enum { UNTOUCHED = -1, HORIZON = 3 };

enum shape { NOTHING, SET, ADD, IF, BOTH, PERCENT, BY_STATE, WEIGHTS, EACH, SHAPES };

struct effect {
    enum shape shape;
    int fluent, number;
    const struct effect *first, *second;
};

struct trial {
    struct bench bench;
    struct effect effects[256];
    int effect_count;
    const struct effect *roots[JOINT + 1];
    bool alternates;
    char *text;
};

static int sound_games, faulty_games, sure_wins, sure_losses;

static const struct effect *sample_effect(struct trial *self, int depth, int fluent)
{
    struct random *random = &self->bench.random;
    struct effect *effect = &self->effects[self->effect_count++];
    effect->shape =
        depth > 0 ? random_between(random, IF, EACH) : random_between(random, NOTHING, ADD);
    effect->fluent = depth > 0 && effect->shape != EACH ? random_below(random, FLUENTS) : fluent;
    effect->number = random_below(random, VALUES);
    if (depth > 0 && effect->shape != EACH) {
        const bool moves_on = effect->shape == BOTH || random_below(random, 6) == 0;
        effect->first = sample_effect(self, depth - 1, fluent);
        effect->second =
            sample_effect(self, random_below(random, depth), (fluent + moves_on) % FLUENTS);
    }
    return effect;
}

static void write_effect(FILE *out, const struct effect *effect)
{
    const int x = effect->fluent;
    const int n = effect->number;
    if (effect->shape == NOTHING)
        fputs("chance {1: nothing}", out);
    else if (effect->shape == SET)
        fprintf(out, "x%d := %d", x, n);
    else if (effect->shape == ADD)
        fprintf(out, "x%d := (x%d + %d) mod 3", x, x, n);
    else if (effect->shape == EACH)
        fprintf(out, "chance {each d: 0..x%d. 1 / (x%d + 1): x%d := d}", n, n, x);
    if (effect->shape < IF || effect->shape == EACH)
        return;
    if (effect->shape == IF)
        fprintf(out, "(if x%d = %d then (", x, n);
    else if (effect->shape == PERCENT)
        fprintf(out, n ? "chance {%d%%: " : "chance {0.0%d: ", 37 * n + 5);
    else if (effect->shape == BY_STATE)
        fprintf(out, "chance {x%d / 2: ", x);
    else if (effect->shape == WEIGHTS)
        fprintf(out, "weights {x%d: ", x);
    write_effect(out, effect->first);
    static const char *const middles[SHAPES] = {[IF] = ") else (",
                                                [BOTH] = ", ",
                                                [PERCENT] = " | else: ",
                                                [BY_STATE] = " | else: ",
                                                [WEIGHTS] = " | 1.5: "};
    fputs(middles[effect->shape], out);
    write_effect(out, effect->second);
    fputs(effect->shape == IF ? "))" : effect->shape == BOTH ? "" : "}", out);
}

static void trial_begin(struct trial *self, uint64_t seed)
{
    *self = (struct trial){.bench = bench_new(seed), .alternates = seed % 2};
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "agents a0, a1%s\n", self->alternates ? " alternate" : "");
    for (int x = 0; x < FLUENTS; x++)
        fprintf(out, "fluent x%d: 0..2 initially %d\n", x, x);
    fputs("fluent big initially true\nnext big = next(x0) + next(x2) >= 2\n"
          "observe a0: x0 = x1\ngoal F (x0 = 2 and big)\npayoff a0 = x0 / 3 - 0.25 * x1\n"
          "reward r = x0 / 4\nreward r = 0.5 when a1 does go1\n",
          out);
    for (int i = 0; i <= JOINT; i++) {
        const int depth = random_between(&self->bench.random, 0, i < JOINT ? 2 : 1);
        self->roots[i] = sample_effect(self, depth, i / ACTIONS);
        if (i < JOINT)
            fprintf(out, "action go%d by a%d cost %d then ", i % ACTIONS, i / ACTIONS, i);
        else
            fputs("on x1 = 1 then ", out);
        write_effect(out, self->roots[i]);
        fputc('\n', out);
    }
    self->text = text_end(&builder);
}

static void trial_end(struct trial *self)
{
    free(self->text);
    bench_free(&self->bench);
}

static int digit(int state, int place)
{
    while (place-- > 0)
        state /= VALUES;
    return state % VALUES;
}

/* The effects that are still to be carried out. */
struct agenda {
    const struct effect *effect;
    const struct agenda *rest;
};

struct branch {
    int values[FLUENTS];
    double chance;
};

struct step {
    int from, next_turn;
    double chances[STATES];
    bool is_faulty;
};

static void follow(struct step *step, const struct agenda *agenda, struct branch branch);

static void assign(struct step *step, const struct agenda *agenda, struct branch branch, int value)
{
    int *slot = &branch.values[agenda->effect->fluent];
    step->is_faulty |= *slot != UNTOUCHED && *slot != value;
    *slot = value;
    follow(step, agenda->rest, branch);
}

static void split(struct step *step, const struct agenda *agenda, struct branch branch,
                  double first)
{
    const double whole = branch.chance;
    branch.chance = whole * first;
    if (first > 0)
        follow(step, &(struct agenda){agenda->effect->first, agenda->rest}, branch);
    branch.chance = whole * (1 - first);
    if (first < 1)
        follow(step, &(struct agenda){agenda->effect->second, agenda->rest}, branch);
}

static void follow(struct step *step, const struct agenda *agenda, struct branch branch)
{
    if (!agenda) {
        int state = step->next_turn;
        for (int x = FLUENTS - 1; x >= 0; x--)
            state = state * VALUES +
                    (branch.values[x] == UNTOUCHED ? digit(step->from, x) : branch.values[x]);
        step->chances[state] += branch.chance;
        return;
    }
    const struct effect *effect = agenda->effect;
    const int x = digit(step->from, effect->fluent);
    const int n = effect->number;
    const double firsts[] = {[IF] = x == n,
                             [PERCENT] = (37 * n + 5) / 100.0,
                             [BY_STATE] = x / 2.0,
                             [WEIGHTS] = x / (x + 1.5)};
    if (effect->shape == NOTHING) {
        follow(step, agenda->rest, branch);
    } else if (effect->shape <= ADD) {
        assign(step, agenda, branch, effect->shape == SET ? n : (x + n) % VALUES);
    } else if (effect->shape == BOTH) {
        follow(step,
               &(struct agenda){effect->first, &(struct agenda){effect->second, agenda->rest}},
               branch);
    } else if (effect->shape == EACH) {
        branch.chance /= digit(step->from, n) + 1;
        for (int d = 0; d <= digit(step->from, n); d++)
            assign(step, agenda, branch, d);
    } else {
        split(step, agenda, branch, firsts[effect->shape]);
    }
}

/* An agent's action in a joint action, or -1 if it waits. */
static int action_in(const struct trial *self, int state, int move, int agent)
{
    return self->alternates && state / BOARDS != agent ? -1 : move >> agent & 1;
}

static struct step plain_step(const struct trial *self, int state, int move)
{
    static const struct effect nothing = {.shape = NOTHING};
    struct step step = {.from = state, .next_turn = self->alternates && state < BOARDS};
    struct agenda agenda[] = {{&nothing, &agenda[1]}, {&nothing, &agenda[2]}, {&nothing, NULL}};
    for (int agent = 0; agent < 2; agent++)
        if (action_in(self, state, move, agent) >= 0)
            agenda[agent].effect =
                self->roots[agent * ACTIONS + action_in(self, state, move, agent)];
    if (digit(state, 1) == 1)
        agenda[2].effect = self->roots[JOINT];
    follow(&step, agenda, (struct branch){{UNTOUCHED, UNTOUCHED, UNTOUCHED}, 1});
    return step;
}

static const int START = 0 + 1 * VALUES + 2 * VALUES * VALUES;

/* A fluent that no effect names is not in the state. */
static int fluent_in(const json_t *values, const char *name, int initially)
{
    return result_has(values, name) ? (int)result_get_number(values, name) : initially;
}

static int plain_state(const struct game *game, const uint64_t *packed)
{
    json_t *values = game->ops->describe_state(game, packed);
    const int x0 = fluent_in(values, "x0", 0);
    const int x1 = fluent_in(values, "x1", 1);
    const int x2 = fluent_in(values, "x2", 2);
    const bool is_second =
        result_has(values, "turn") && text_equal(result_get_text(values, "turn"), "a1");
    EXPECT(result_get_flag(values, "big") == (x0 + x2 >= 2));
    json_decref(values);
    return ((is_second * VALUES + x2) * VALUES + x1) * VALUES + x0;
}

static int label_of(const struct trial *self, const struct game *game, int state, int move)
{
    const int mover = state / BOARDS;
    return self->alternates ? mover * ACTIONS + action_in(self, state, move, mover)
                            : names_count(game->actions) + move;
}

static void compare_rewards(const struct trial *self, const struct game *game, uint64_t packed,
                            int move)
{
    struct error error = {0};
    const int state = plain_state(game, &packed);
    const int label = label_of(self, game, state, move);
    const int first = action_in(self, state, move, 0);
    const int second = action_in(self, state, move, 1);
    EXPECT(game->ops->reward(game, &packed, label, names_find(game->rewards, "r"), &error) ==
           digit(state, 0) / 4.0 + 0.5 * (second == 1));
    EXPECT(game->ops->reward(game, &packed, label, names_find(game->rewards, "cost"), &error) ==
           (first > 0) + (second < 0 ? 0 : ACTIONS + second));
}

/* Compares the moves of all the states that can be reached from one, and says if any is faulty. */
static bool compare_from(const struct trial *self, const struct game *game, uint64_t packed,
                         bool *seen)
{
    const int state = plain_state(game, &packed);
    if (seen[state])
        return false;
    seen[state] = true;
    struct moves moves = {0};
    game_moves(game, &packed, &moves);
    EXPECT(moves.chances.count == (game->has_chance ? moves.labels.count : 0));
    bool is_faulty = false;
    for (int move = 0; move < JOINT; move++) {
        struct step step = plain_step(self, state, move);
        is_faulty |= step.is_faulty;
        for (int i = 0; i < moves.labels.count; i++) {
            if (moves.labels.items[i] != label_of(self, game, state, move))
                continue;
            double *expected = &step.chances[plain_state(game, moves.successors.items + i)];
            EXPECT(!step.is_faulty && *expected > 0);
            EXPECT(fabs(*expected - (game->has_chance ? moves.chances.items[i] : 1)) < 1e-12);
            *expected = 0;
        }
        for (int target = 0; !step.is_faulty && target < STATES; target++)
            EXPECT(step.chances[target] == 0);
        compare_rewards(self, game, packed, move);
    }
    EXPECT(is_faulty == (moves.fault != NULL));
    for (int i = 0; i < moves.labels.count; i++)
        is_faulty |= compare_from(self, game, moves.successors.items[i], seen);
    moves_free(&moves);
    return is_faulty;
}

static void same_moves(uint64_t seed)
{
    struct trial self;
    struct error error = {0};
    trial_begin(&self, seed);
    json_t *parameters = json_object();
    struct model *model = rules_read(self.text, NULL, parameters, &error);
    json_decref(parameters);
    if (EXPECT(model && model->game.state_words == 1)) {
        /* A fork must have the same chances. */
        struct model *fork = model_fork(model);
        struct model *tried = seed % 3 ? model : fork;
        EXPECT(model_finish(fork, &error) && model_list_starts(tried, 1));
        const bool is_faulty =
            compare_from(&self, &tried->game, tried->starts.items[0], (bool[STATES]){0});
        EXPECT(bench_load(&self.bench, "sample.game", self.text) == !is_faulty);
        faulty_games += is_faulty;
        sound_games += !is_faulty && model->game.has_chance;
        game_release(&fork->game);
        game_release(&model->game);
    }
    error_clear(&error);
    trial_end(&self);
}

static bool can_force(const struct trial *self, int state, unsigned coalition, const bool *won)
{
    bool is_spoilt[JOINT] = {0};
    for (unsigned move = 0; move < JOINT; move++) {
        const struct step step = plain_step(self, state, (int)move);
        for (int target = 0; target < STATES; target++)
            is_spoilt[move & coalition] |= step.chances[target] > 0 && !won[target];
    }
    for (unsigned move = 0; move < JOINT; move++)
        if (!is_spoilt[move & coalition])
            return true;
    return false;
}

static bool wins_surely(const struct trial *self, unsigned coalition)
{
    bool won[STATES] = {0};
    for (bool grows = true; grows;) {
        grows = false;
        for (int state = 0; state < STATES; state++)
            if (!won[state] && (digit(state, 0) == 2 || can_force(self, state, coalition, won)))
                won[state] = grows = true;
    }
    return won[START];
}

static void same_winners(uint64_t seed)
{
    static const char *const engines[] = {"explicit", "symbolic", "auto"};
    struct trial self;
    trial_begin(&self, seed);
    const bool is_loaded = bench_load(&self.bench, "sample.game", self.text);
    bool is_winnable = false;
    for (unsigned coalition = 0; is_loaded && coalition < 4; coalition++) {
        const bool wins = wins_surely(&self, coalition);
        for (int i = 0; i < COUNT_OF(engines); i++) {
            ask(&self.bench, "forget");
            EXPECT(result_get_flag(
                       ask(&self.bench, "check engine=%s %s", engines[i], braces(coalition)),
                       "winning") == wins);
        }
        is_winnable |= wins;
    }
    sure_wins += is_winnable;
    sure_losses += is_loaded && !is_winnable;
    trial_end(&self);
}

/* The payoff of a0 when both agents act at random. */
static double plain_payoff(const struct trial *self, int state, int steps)
{
    if (steps == 0)
        return digit(state, 0) / 3.0 - 0.25 * digit(state, 1);
    double chances[STATES] = {0};
    for (int move = 0; move < JOINT; move++) {
        const struct step step = plain_step(self, state, move);
        for (int target = 0; target < STATES; target++)
            chances[target] += step.chances[target] / JOINT;
    }
    double payoff = 0;
    for (int target = 0; target < STATES; target++)
        if (chances[target] > 0)
            payoff += chances[target] * plain_payoff(self, target, steps - 1);
    return payoff;
}

static void same_payoff(uint64_t seed)
{
    struct trial self;
    trial_begin(&self, seed);
    if (bench_load(&self.bench, "sample.game", self.text)) {
        const bool is_alone = seed % 4 < 2;
        const int horizon = HORIZON - !self.alternates;
        ask(&self.bench, "unroll horizon=%d players=%s", horizon, is_alone ? "{a0}" : "all");
        const json_t *result =
            ask(&self.bench, "evaluate a0=uniform %s", is_alone ? "" : "a1=uniform");
        EXPECT(fabs(result_get_number(json_object_get(result, "payoffs"), "a0") -
                    plain_payoff(&self, START, horizon)) < 1e-9);
    }
    trial_end(&self);
}

static int condition_at_start(struct game *game, const char *text, struct error *error)
{
    const int condition =
        game->ops->read_condition(game, &(struct place){.text = text}, 0, (int)strlen(text), error);
    return condition < 0 ? -1
                         : game->ops->satisfies(game, game->model->starts.items, condition, error);
}

static void reads_conditions(uint64_t seed)
{
    static const struct {
        const char *text, *refusal;
        int value;
    } cases[] = {{.text = "x = 0 and not (x > 1 or p)", .value = 1},
                 {.text = "x = 0 -> p"},
                 {.text = "x > 0 and 2 / x = 1"},
                 {.text = "2 / x = 1", .refusal = "no meaning"},
                 {.text = "p or F p", .refusal = "temporal"},
                 {.text = "AG p", .refusal = "temporal"},
                 {.text = "<<a>> F p", .refusal = "strategic"},
                 {.text = "K(a, p)", .refusal = "epistemic"},
                 {.text = "y", .refusal = "unknown"}};
    struct error error = {0};
    json_t *parameters = json_object();
    struct model *model =
        rules_read("agents a fluent x: 0..2 initially 0, p action go then p, x := 2", NULL,
                   parameters, &error);
    const char *refusal = cases[seed % COUNT_OF(cases)].refusal;
    EXPECT(model_list_starts(model, 1));
    EXPECT(condition_at_start(&model->game, cases[seed % COUNT_OF(cases)].text, &error) ==
           (refusal ? -1 : cases[seed % COUNT_OF(cases)].value));
    EXPECT(!refusal || (error.message && strstr(error.message, refusal)));
    error_clear(&error);
    json_decref(parameters);
    game_release(&model->game);
}

int main(void)
{
    tap_property("moves have the plain outcomes, chances, faults and rewards", same_moves, 300);
    tap_tally("many of those games are sound, and many faulty",
              sound_games >= 80 && faulty_games >= 30);
    tap_property("a sure win is one against every outcome, in each engine", same_winners, 100);
    tap_tally("some of those games can be won, and some cannot",
              sure_wins >= 10 && sure_losses >= 10);
    tap_property("an unrolled game has the plain expected payoff", same_payoff, 100);
    tap_property("a condition is read, or refused by name", reads_conditions, 9);
    return tap_done();
}
