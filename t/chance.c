/* The commands about chance on random PRISM games, against backward induction for every coalition.
 * Chances are eighths and plays are short, so doubles are exact and ties are common. */
#include <math.h>

#include "entente/base/random.h"
#include "support/bench.h"
#include "support/tap.h"

enum { PLAYERS = 4, COALITIONS = 1 << PLAYERS, STATES = 9, CHOICES = 2, STEPS = 5 };

struct choice {
    int eighths, likely, otherwise;
};

struct trial {
    struct bench bench;
    int owners[STATES], wages[PLAYERS];
    struct choice choices[STATES][CHOICES];
    unsigned target; /* states */
    bool minimizes;
};

static int ties, long_curves;

static int below(struct trial *self, int count)
{
    return (int)random_below(&self->bench.random, count);
}

static char *model_text(const struct trial *self)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("smg\n", out);
    for (int player = 0; player < PLAYERS; player++)
        fprintf(out, "player a%d [m%d] endplayer\n", player, player);
    fprintf(out, "module m s : [0..%d];\n", STATES - 1);
    for (int player = 0; player < PLAYERS; player++)
        fprintf(out, "[m%d] false -> true;\n", player);
    for (int state = 0; state < STATES; state++)
        for (const struct choice *at = self->choices[state]; at < self->choices[state] + CHOICES;
             at++)
            fprintf(out, "[m%d] s=%d -> %d/8 : (s'=%d) + %d/8 : (s'=%d);\n", self->owners[state],
                    state, at->eighths, at->likely, 8 - at->eighths, at->otherwise);
    fputs("endmodule\nlabel \"t\" = false", out);
    for (int state = 0; state < STATES; state++)
        if (self->target >> state & 1)
            fprintf(out, " | s=%d", state);
    fputs(";\n", out);
    return text_end(&builder);
}

static void trial_begin(struct trial *self, uint64_t seed)
{
    *self = (struct trial){.bench = bench_new(seed), .minimizes = seed % 3 == 0};
    for (int state = 0; state < STATES; state++) {
        self->owners[state] = below(self, PLAYERS);
        self->target |= (unsigned)(state == STATES - 1 || (state > 0 && below(self, 8) == 0))
                        << state;
        for (int i = 0; i < CHOICES; i++) {
            self->choices[state][i].eighths = 1 + below(self, 7);
            self->choices[state][i].likely = below(self, STATES);
            self->choices[state][i].otherwise = below(self, STATES);
        }
    }
    char *text = model_text(self);
    EXPECT(bench_load(&self->bench, "sample.prism", text));
    free(text);
    for (int player = 0; player < PLAYERS; player++) {
        self->wages[player] = 1 + below(self, 5);
        ask(&self->bench, "cost hire a%d=%d", player, self->wages[player]);
    }
}

/* The probability of `F<=steps target`, or with `is_next` of `X target`. */
static double value_from(const struct trial *self, unsigned coalition, int state, int steps,
                         bool is_next)
{
    const bool is_target = self->target >> state & 1;
    if (steps == 0 || (is_target && !is_next))
        return is_target;
    const bool maximizes = (coalition >> self->owners[state] & 1) != self->minimizes;
    double best = NAN;
    for (const struct choice *at = self->choices[state]; at < self->choices[state] + CHOICES;
         at++) {
        const double worth =
            (at->eighths * value_from(self, coalition, at->likely, steps - 1, false) +
             (8 - at->eighths) * value_from(self, coalition, at->otherwise, steps - 1, false)) /
            8;
        best = maximizes ? fmax(best, worth) : fmin(best, worth);
    }
    return best;
}

static double value_of(const struct trial *self, unsigned coalition)
{
    return value_from(self, coalition, 0, STEPS, false);
}

/* Of the cheapest coalition that does at least so well, or infinity. */
static double cost_of_value(const struct trial *self, double value)
{
    double least = INFINITY;
    for (unsigned coalition = 0; coalition < COALITIONS; coalition++) {
        int cost = 0;
        for (int player = 0; player < PLAYERS; player++)
            cost += coalition >> player & 1 ? self->wages[player] : 0;
        if (self->minimizes ? value_of(self, coalition) <= value
                            : value_of(self, coalition) >= value)
            least = fmin(least, cost);
    }
    return least;
}

static void same_coalitions(uint64_t seed)
{
    struct trial self;
    trial_begin(&self, seed);
    const double threshold =
        seed % 2 ? value_of(&self, below(&self, COALITIONS)) : below(&self, 17) / 16.0;
    ask(&self.bench, "goal P%s%.17g F<=%d t", self.minimizes ? "<=" : ">=", threshold, STEPS);
    const json_t *result = ask(&self.bench, "seek");
    EXPECT((result_has(result, "cost") ? result_get_number(result, "cost") : INFINITY) ==
           cost_of_value(&self, threshold));
    for (unsigned coalition = 0; coalition < COALITIONS; coalition += 3) {
        const double value = value_of(&self, coalition);
        result = ask(&self.bench, "check %s", braces(coalition));
        EXPECT(result_get_flag(result, "winning") ==
               (self.minimizes ? value <= threshold : value >= threshold));
        ties += value == threshold && value > 0 && value < 1;
    }
    bench_free(&self.bench);
}

static void same_curve(uint64_t seed)
{
    struct trial self;
    trial_begin(&self, seed);
    const json_t *curve = json_object_get(
        ask(&self.bench, "curve minimize=%s F<=%d t", self.minimizes ? "yes" : "no", STEPS),
        "curve");
    size_t count = 0;
    for (int budget = 0; budget <= 5 * PLAYERS; budget++) {
        double best = NAN;
        for (unsigned coalition = 0; coalition < COALITIONS; coalition++)
            if (cost_of_value(&self, value_of(&self, coalition)) <= budget)
                best = (self.minimizes ? fmin : fmax)(best, value_of(&self, coalition));
        if (cost_of_value(&self, best) != budget)
            continue;
        const json_t *point = json_array_get(curve, count++);
        EXPECT(point && result_get_number(point, "cost") == budget &&
               fabs(result_get_number(point, "value") - best) < 1e-9);
    }
    EXPECT(count == json_array_size(curve));
    long_curves += count > 2;
    bench_free(&self.bench);
}

static void same_next(uint64_t seed)
{
    struct trial self;
    trial_begin(&self, seed);
    const double value = value_from(&self, 3, 0, 1, true);
    const json_t *result =
        ask(&self.bench, "value minimize=%s <<a0, a1>> X t", self.minimizes ? "yes" : "no");
    EXPECT(fabs(result_get_number(result, "value") - value) < 1e-9);
    const char *sign = self.minimizes ? "<" : ">";
    EXPECT(result_get_flag(ask(&self.bench, "holds <<a0, a1>> P%s=%g X t", sign, value), "holds"));
    EXPECT(!result_get_flag(ask(&self.bench, "holds <<a0, a1>> P%s%g X t", sign, value), "holds"));
    bench_free(&self.bench);
}

/* Takes over the text, and returns a new path. */
static char *write_file(const struct trial *self, const char *name, char *text)
{
    char *path = text_format("%s/%s", self->bench.folder, name);
    FILE *out = fopen(path, "w");
    if (EXPECT(out != NULL)) {
        fputs(text, out);
        fclose(out);
    }
    free(text);
    return path;
}

static void same_nested(uint64_t seed)
{
    struct trial self;
    trial_begin(&self, seed);
    const double threshold = seed % 2 ? 0.3 : (double)(seed / 2 % 2);
    char *model = write_file(&self, "nested.prism", model_text(&self));
    char *properties =
        write_file(&self, "nested.props",
                   text_format("<<a2, a3>> Pmax=? [ F<=%d (<<a0, a2>> P%s%g [ F<=2 \"t\" ]) ]\n",
                               STEPS, self.minimizes ? "<=" : ">", threshold));
    ask(&self.bench, "load %s props=%s", model, properties);
    remove(model);
    remove(properties);
    free(model);
    free(properties);
    unsigned inner = 0;
    for (int state = 0; state < STATES; state++)
        inner |= (unsigned)((value_from(&self, 5, state, 2, false) > threshold) != self.minimizes)
                 << state;
    self.target = inner;
    self.minimizes = false;
    const json_t *verdict =
        json_array_get(json_object_get(ask(&self.bench, "holds"), "verdicts"), 0);
    EXPECT(json_is_number(verdict) &&
           fabs(json_number_value(verdict) - value_of(&self, 12)) < 1e-9);
    bench_free(&self.bench);
}

int main(void)
{
    tap_property("check and seek agree with backward induction", same_coalitions, 150);
    tap_property("the curve is the Pareto front of all coalitions", same_curve, 60);
    tap_tally("there were ties, and curves of several points", ties > 30 && long_curves > 10);
    tap_property("X looks exactly one step ahead", same_next, 80);
    tap_property("a nested probability holds in the states where it should", same_nested, 100);
    return tap_done();
}
