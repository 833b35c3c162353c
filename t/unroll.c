/* Unrolled games against trees that are written straight from an interpreter of the rules. */
#include <math.h>

#include "support/bench.h"
#include "support/rulebook.h"
#include "support/tap.h"

static const char *const CELL_NAMES[] = {"p(0)", "p(1)", "p(2)", "n", "f(0)", "f(1)", "q"};

static int machines_carried_over;

struct trial {
    struct bench bench;
    struct rulebook book;
    unsigned seen[PLAYERS]; /* cells, as bits */
    const struct phrase *payoff;
    int horizon, chance_sets;
    bool second_is_chance, has_failed, keeps_last[PLAYERS];
    struct names histories[PLAYERS];
    FILE *out;
};

/* A history is all that an agent has seen, could do and did, as text. */
struct moment {
    struct situation now;
    int step;
    unsigned options[PLAYERS];
    int deeds[PLAYERS];
    char *histories[PLAYERS];
};

static void write_step(struct trial *self, struct moment moment);

/* A last action is part of the state only if the game keeps it. */
static bool are_alike(const struct trial *self, const struct situation *a,
                      const struct situation *b)
{
    for (int cell = 0; cell < CELLS; cell++)
        if (a->cells[cell] != b->cells[cell] &&
            (cell < CELL_LAST || self->keeps_last[cell - CELL_LAST]))
            return false;
    return true;
}

/* The second agent's actions that lead to one state are one outcome. */
static void write_draw(struct trial *self, struct moment moment)
{
    struct situation outcomes[DEEDS];
    int ways[DEEDS] = {0};
    int count = 0;
    for (moment.deeds[1] = 0; moment.deeds[1] < DEEDS; moment.deeds[1]++) {
        if (!(moment.options[1] >> moment.deeds[1] & 1))
            continue;
        outcomes[count] = rulebook_step(&self->book, &moment.now, moment.deeds, &self->has_failed);
        int place = 0;
        while (!are_alike(self, &outcomes[place], &outcomes[count]))
            place++;
        ways[place]++;
        count += place == count;
    }
    if (count > 1) {
        fprintf(self->out, "c \"\" %d {", ++self->chance_sets);
        for (int i = 0; i < count; i++)
            fprintf(self->out, " \"\" %d/%d", ways[i], __builtin_popcount(moment.options[1]));
        fputs(" } 0\n", self->out);
    }
    moment.step++;
    for (int i = 0; i < count; i++) {
        moment.now = outcomes[i];
        write_step(self, moment);
    }
}

static void write_moves(struct trial *self, struct moment moment, int agent)
{
    if (agent == 1 && self->second_is_chance) {
        write_draw(self, moment);
        return;
    }
    if (agent == PLAYERS) {
        moment.now = rulebook_step(&self->book, &moment.now, moment.deeds, &self->has_failed);
        moment.step++;
        write_step(self, moment);
        return;
    }
    const int count = __builtin_popcount(moment.options[agent]);
    if (count > 1) {
        fprintf(self->out, "p \"\" %d %d {", agent + 1,
                1 + names_intern(&self->histories[agent], moment.histories[agent]));
        for (int i = 0; i < count; i++)
            fputs(" \"\"", self->out);
        fputs(" } 0\n", self->out);
    }
    for (moment.deeds[agent] = 0; moment.deeds[agent] < DEEDS; moment.deeds[agent]++)
        if (moment.options[agent] >> moment.deeds[agent] & 1)
            write_moves(self, moment, agent + 1);
}

static void write_step(struct trial *self, struct moment moment)
{
    for (int agent = 0; agent < PLAYERS; agent++)
        moment.options[agent] =
            rulebook_options(&self->book, &moment.now, agent, &self->has_failed);
    if (moment.step == self->horizon || (moment.options[0] == 1 && moment.options[1] == 1)) {
        const int payoff =
            phrase_value(self->payoff, (struct scene_of_play){.now = &moment.now,
                                                              .has_failed = &self->has_failed});
        fprintf(self->out, "t \"\" %d { %d %d }\n", 1000 + payoff, payoff, -payoff);
        return;
    }
    for (int agent = 0; agent < PLAYERS; agent++) {
        long look = moment.now.cells[CELL_TURN];
        for (int cell = 0; cell < COUNT_OF(CELL_NAMES); cell++)
            look = look * 4 + (self->seen[agent] >> cell & 1 ? moment.now.cells[cell] : 0);
        moment.histories[agent] =
            text_format("%s %d %ld %u", moment.step ? moment.histories[agent] : "",
                        moment.deeds[agent], look, moment.options[agent]);
    }
    write_moves(self, moment, 0);
    for (int agent = 0; agent < PLAYERS; agent++)
        free(moment.histories[agent]);
}

static char *plain_tree(struct trial *self)
{
    struct text_builder builder;
    self->out = text_begin(&builder);
    fprintf(self->out, "EFG 2 R \"\" { \"a0\" \"a1\" }\n%s",
            self->book.is_unknown ? "c \"\" 999999 { \"\" 1/3 \"\" 1/3 \"\" 1/3 } 0\n" : "");
    for (int n = 1; n <= (self->book.is_unknown ? 3 : 1); n++)
        write_step(self,
                   (struct moment){.now = {{[CELL_P + 1] = 1, [CELL_N] = n, [CELL_F + 1] = 2}}});
    return text_end(&builder);
}

static char *game_text(struct trial *self)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "%spayoff a0 = %s\npayoff a1 = 0 - (%s)\n", self->book.text, self->payoff->text,
            self->payoff->text);
    for (int agent = 0; agent < PLAYERS; agent++) {
        self->seen[agent] = random_below(&self->bench.random, 1 << COUNT_OF(CELL_NAMES));
        self->seen[agent] &= random_below(&self->bench.random, 1 << COUNT_OF(CELL_NAMES));
        fprintf(out, "observe a%d: %s", agent, self->seen[agent] ? "" : "nothing");
        for (int cell = 0, written = 0; cell < COUNT_OF(CELL_NAMES); cell++)
            if (self->seen[agent] >> cell & 1)
                fprintf(out, "%s%s", written++ ? ", " : "", CELL_NAMES[cell]);
        fputc('\n', out);
    }
    return text_end(&builder);
}

/* Returns whether the game has no fault, and so has loaded. */
static bool trial_begin(struct trial *self, uint64_t seed)
{
    *self = (struct trial){.bench = bench_new(seed)};
    self->book = rulebook_new(&self->bench.random);
    self->payoff = sample_number(&self->book, 2, 0, 0);
    self->horizon = random_between(&self->bench.random, 1, self->book.alternates ? 4 : 2);
    char *text = game_text(self);
    const bool loaded = bench_load(&self->bench, "sample.game", text);
    free(text);
    return loaded;
}

static void trial_end(struct trial *self)
{
    for (int agent = 0; agent < PLAYERS; agent++)
        names_free(&self->histories[agent]);
    rulebook_free(&self->book);
    bench_free(&self->bench);
}

static double best_payoff(struct trial *self, const char *others)
{
    return result_get_number(
        json_object_get(ask(&self->bench, "evaluate a0=best %s", others), "payoffs"), "a0");
}

static double value_of(struct trial *self)
{
    return self->second_is_chance ? best_payoff(self, "")
                                  : result_get_number(ask(&self->bench, "nash"), "value");
}

static void same_tree(uint64_t seed)
{
    struct trial self;
    if (trial_begin(&self, seed)) {
        self.second_is_chance = seed % 3 == 0;
        ask(&self.bench, "goal F q");
        const json_t *start =
            json_object_get(ask(&self.bench, "play information=perfect"), "values");
        self.keeps_last[0] = json_object_get(start, "last(a0)");
        self.keeps_last[1] = json_object_get(start, "last(a1)");
        ask(&self.bench, "use sample");
        json_t *ours = json_incref(ask(&self.bench, "unroll horizon=%d players=%s", self.horizon,
                                       self.second_is_chance ? "{a0}" : "all"));
        const double value = value_of(&self);
        char *text = plain_tree(&self);
        EXPECT(!self.has_failed && bench_load(&self.bench, "plain.efg", text));
        EXPECT(result_get_flag(ours, "perfect_recall"));
        EXPECT(result_get_index(ours, "nodes") == result_get_index(self.bench.result, "nodes"));
        for (int player = 0; player < PLAYERS - self.second_is_chance; player++)
            EXPECT(json_number_value(json_array_get(json_object_get(ours, "infosets"), player)) ==
                   names_count(&self.histories[player]));
        EXPECT(fabs(value - value_of(&self)) < 1e-6);
        free(text);
        json_decref(ours);
    }
    trial_end(&self);
}

/* A machine that needs what was seen between its moves has no meaning in the game. */
static void same_machine(uint64_t seed)
{
    struct trial self;
    if (trial_begin(&self, seed)) {
        ask(&self.bench, "unroll horizon=%d", self.horizon);
        ask(&self.bench, "evaluate a0=uniform a1=best");
        ask(&self.bench, "canonical a1");
        const long states = result_get_index(ask(&self.bench, "minimize canonical"), "states");
        const double value = best_payoff(&self, "a1=minimal");
        ask(&self.bench, "use sample");
        if (bench_try(&self.bench, "commit minimal")) {
            ask(&self.bench, "unroll horizon=%d players={a0}", self.horizon);
            EXPECT(fabs(value - best_payoff(&self, "")) < 1e-9);
            machines_carried_over += states > 1;
        }
    }
    trial_end(&self);
}

int main(void)
{
    tap_property("an unrolled game has the nodes, sets and value of the plain tree", same_tree,
                 200);
    tap_property("a machine plays the game as it plays the tree", same_machine, 200);
    tap_tally("many of those machines have memory", machines_carried_over >= 10);
    return tap_done();
}
