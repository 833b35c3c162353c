/* The compiler of the rule language against an interpreter, and specifications against their
 * definitions. */
#include <string.h>

#include "entente/base/map.h"
#include "support/bench.h"
#include "support/rulebook.h"
#include "support/tap.h"

enum { RULES = 3, SAMPLES = 6 };

struct place_in_game {
    struct situation situation;
    unsigned options[PLAYERS];
    int next[DEEDS][DEEDS];
};

/* A game with all that the interpreter can reach, the last actions included. */
struct trial {
    struct bench bench;
    struct rulebook book;
    LIST(struct place_in_game) places;
    struct map numbers;
    int start_count;
    bool has_failed;
};

static int games_with_faults, games_without;

static uint64_t key_of(const struct situation *situation, int cells)
{
    uint64_t key = 0;
    for (int i = 0; i < cells; i++)
        key = key * 8 + (uint64_t)situation->cells[i];
    return key;
}

static int place_of(struct trial *self, struct situation situation)
{
    const int number = map_intern(&self->numbers, key_of(&situation, CELLS), self->places.count);
    if (number == self->places.count)
        LIST_PUSH(self->places, (struct place_in_game){.situation = situation});
    return number;
}

static bool allows(const unsigned *options, int first, int second)
{
    return options[0] >> first & options[1] >> second & 1;
}

static void expand(struct trial *self, int number)
{
    struct place_in_game place = self->places.items[number];
    for (int agent = 0; agent < PLAYERS; agent++)
        place.options[agent] =
            rulebook_options(&self->book, &place.situation, agent, &self->has_failed);
    for (int i = 0; i < DEEDS * DEEDS; i++)
        if (allows(place.options, i / DEEDS, i % DEEDS))
            place.next[i / DEEDS][i % DEEDS] =
                place_of(self, rulebook_step(&self->book, &place.situation,
                                             (int[]){i / DEEDS, i % DEEDS}, &self->has_failed));
    self->places.items[number] = place;
}

/* Returns whether the game has no fault, and so has loaded. */
static bool trial_begin(struct trial *self, uint64_t seed)
{
    *self = (struct trial){.bench = bench_new(seed)};
    self->book = rulebook_new(&self->bench.random);
    for (int n = 1; n <= (self->book.is_unknown ? 3 : 1); n++)
        self->start_count =
            1 +
            place_of(self, (struct situation){{[CELL_P + 1] = 1, [CELL_N] = n, [CELL_F + 1] = 2}});
    for (int i = 0; i < self->places.count && !self->has_failed; i++)
        expand(self, i);
    const bool loaded = bench_load(&self->bench, "sample.game", self->book.text);
    const json_t *error = json_object_get(self->bench.result, "error");
    if (!EXPECT(loaded
                    ? !self->has_failed
                    : self->has_failed && result_has(error, "line") && result_has(error, "note")))
        fprintf(stderr, "%s# %s\n", self->book.text, result_get_text(error, "message"));
    return loaded && !self->has_failed;
}

static void trial_end(struct trial *self)
{
    rulebook_free(&self->book);
    bench_free(&self->bench);
    map_free(&self->numbers);
    free(self->places.items);
}

static char *describe(const struct trial *self, int place)
{
    const int *cells = self->places.items[place].situation.cells;
    return text_format("((p(0), p(1), p(2), q) = (1 = %d, 1 = %d, 1 = %d, 1 = %d) and (n, f(0), "
                       "f(1)) = (%d, %d, %d)%s)",
                       cells[CELL_P], cells[CELL_P + 1], cells[CELL_P + 2], cells[CELL_Q],
                       cells[CELL_N], cells[CELL_F], cells[CELL_F + 1],
                       !self->book.alternates ? ""
                       : cells[CELL_TURN]     ? " and turn(a1)"
                                              : " and turn = a0");
}

static char *describe_last(const struct trial *self, int place, int agent)
{
    const int deed = self->places.items[place].situation.cells[CELL_LAST + agent] - 1;
    return deed < 0
               ? text_format("last(a%d) = nop", agent)
               : text_format("last(a%d) = %c(%d)", agent, 'u' + deed / ARGUMENTS, deed % ARGUMENTS);
}

/* The place is reached, and one of its steps leads where the interpreter says. */
static void expect_step(struct trial *self, const char *engine)
{
    struct random *random = &self->bench.random;
    const int from = random_below(random, self->places.count);
    int joint = random_below(random, DEEDS * DEEDS);
    while (!allows(self->places.items[from].options, joint / DEEDS, joint % DEEDS))
        joint = (joint + 1) % (DEEDS * DEEDS);
    const int to = self->places.items[from].next[joint / DEEDS][joint % DEEDS];
    char *texts[] = {describe(self, from), describe_last(self, from, 0),
                     describe_last(self, from, 1), describe(self, to), describe_last(self, to, 0)};
    EXPECT(!result_get_flag(ask(&self->bench,
                                "holds engine=%s evidence=no forall t: Agent. AG not (%s and %s "
                                "and %s and EX (%s and %s))",
                                engine, texts[0], texts[1], texts[2], texts[3], texts[4]),
                            "holds"));
    for (int i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
}

static const char *engine_for(uint64_t seed)
{
    return seed % 3 ? "explicit" : "symbolic";
}

static void states_and_steps(uint64_t seed)
{
    struct trial self;
    if (trial_begin(&self, seed)) {
        struct map plain = {0};
        for (int i = 0; i < self.places.count; i++)
            map_intern(&plain, key_of(&self.places.items[i].situation, CELL_LAST), 0);
        const long count = strtol(
            result_get_text(ask(&self.bench, "reachable engine=%s", engine_for(seed)), "states"),
            NULL, 10);
        EXPECT(self.book.recalls ? count >= plain.count && count <= self.places.count
                                 : count == plain.count);
        EXPECT(
            strtol(result_get_text(ask(&self.bench, "holds last(a0) = last(a1) or true"), "states"),
                   NULL, 10) == self.places.count);
        for (int i = 0; i < SAMPLES; i++)
            expect_step(&self, "explicit");
        map_free(&plain);
    }
    *(self.has_failed ? &games_with_faults : &games_without) += 1;
    trial_end(&self);
}

static bool holds_at(const struct phrase *phrase, const struct situation *situation, int local)
{
    bool has_failed = false;
    return phrase_value(phrase, (struct scene_of_play){.now = situation,
                                                       .locals = {local},
                                                       .depth = local >= 0,
                                                       .has_failed = &has_failed});
}

/* Whether members who do these deeds, or those of the others, are sure to get into a set. */
static bool is_sure(const struct place_in_game *place, unsigned coalition, int joint,
                    const bool *set)
{
    bool sure = allows(place->options, joint / DEEDS, joint % DEEDS);
    for (int i = 0; i < DEEDS * DEEDS; i++)
        if (allows(place->options, i / DEEDS, i % DEEDS) &&
            (!(coalition & 1) || i / DEEDS == joint / DEEDS) &&
            (!(coalition & 2) || i % DEEDS == joint % DEEDS))
            sure = sure && set[place->next[i / DEEDS][i % DEEDS]];
    return sure;
}

/* Where a coalition can reach a condition, or keep it. The caller frees the set. */
static bool *solve(const struct trial *self, unsigned coalition, const struct phrase *condition,
                   bool reaches)
{
    bool *won = memory_new(self->places.count, sizeof(bool));
    for (int i = 0; i < self->places.count; i++)
        won[i] = holds_at(condition, &self->places.items[i].situation, -1);
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < self->places.count; i++) {
            bool can = false;
            for (int joint = 0; won[i] != reaches && !can && joint < DEEDS * DEEDS; joint++)
                can = is_sure(&self->places.items[i], coalition, joint, won);
            changed |= won[i] != reaches && can == reaches;
            won[i] = won[i] == reaches ? reaches : can;
        }
    }
    return won;
}

static bool wins(const struct trial *self, unsigned coalition, const struct phrase *condition,
                 bool reaches)
{
    bool *won = solve(self, coalition, condition, reaches);
    bool everywhere = true;
    for (int i = 0; i < self->start_count; i++)
        everywhere &= won[i];
    free(won);
    return everywhere;
}

static void expect_opening(const struct trial *self, const json_t *opening,
                           const struct phrase *goal, bool reaches)
{
    const struct place_in_game *start = &self->places.items[0];
    bool *won = solve(self, 1, goal, reaches);
    const bool is_met = reaches && holds_at(goal, &start->situation, -1);
    size_t count = 0;
    for (int deed = 1; deed < DEEDS; deed++) {
        const bool keeps =
            is_met ? start->options[0] >> deed & 1
                   : is_sure(start, 1, deed * DEEDS + __builtin_ctz(start->options[1]), won);
        char *name = text_format("%c(%d)", 'u' + (deed - 1) / ARGUMENTS, (deed - 1) % ARGUMENTS);
        EXPECT(!keeps || text_equal(json_string_value(json_array_get(opening, count++)), name));
        free(name);
    }
    EXPECT(json_array_size(opening) == count);
    free(won);
}

static void expect_coalition(struct trial *self, unsigned coalition, const struct phrase *goal,
                             bool reaches)
{
    static const char *const engines[] = {"auto", "symbolic", "explicit"};
    const bool expected = wins(self, coalition, goal, reaches);
    for (int i = 0; i < COUNT_OF(engines); i++) {
        ask(&self->bench, "forget");
        EXPECT(
            result_get_flag(ask(&self->bench, "check %s engine=%s", braces(coalition), engines[i]),
                            "winning") == expected);
    }
    const json_t *result = ask(&self->bench, "synthesize %s", braces(coalition));
    const bool has_rules = result_has(result, "spec");
    if (!EXPECT(result_get_flag(result, "holds") == expected) || !expected || coalition == 0)
        return;
    EXPECT(result_get_flag(result, "memoryless"));
    if (coalition == 1 && self->start_count == 1)
        expect_opening(self, json_object_get(result, "opening"), goal, reaches);
    EXPECT(result_get_flag(ask(&self->bench, "verify plan"), "holds"));
    EXPECT(!has_rules || result_get_flag(ask(&self->bench, "verify plan_rules"), "holds"));
}

static void coalitions(uint64_t seed)
{
    struct trial self;
    if (trial_begin(&self, seed)) {
        const struct phrase *goal = sample_truth(&self.book, 2, 0, seed % 4 ? 0 : MAY_RECALL);
        const bool reaches = !holds_at(goal, &self.places.items[0].situation, -1);
        int least = -1;
        ask(&self.bench, "goal %c %s", reaches ? 'F' : 'G', goal->text);
        for (int coalition = 3; coalition >= 0; coalition--) {
            expect_coalition(&self, coalition, goal, reaches);
            least = wins(&self, coalition, goal, reaches) ? __builtin_popcount(coalition) : least;
        }
        ask(&self.bench, "forget");
        const json_t *result = ask(&self.bench, "seek engine=%s", engine_for(seed));
        EXPECT(least < 0 ? !result_has(result, "cost") : result_get_index(result, "cost") == least);
    }
    trial_end(&self);
}

struct rule {
    int verb;
    const struct phrase *test, *argument, *aim; /* the last may be NULL */
};

static bool ensures(const struct trial *self, const struct place_in_game *place, int deed,
                    const struct phrase *aim, int local)
{
    for (int other = 0; aim && other < DEEDS; other++)
        if (allows(place->options, deed, other) &&
            !holds_at(aim, &self->places.items[place->next[deed][other]].situation, local))
            return false;
    return true;
}

/* Definition 8: the deeds of a0 that a rule prescribes. */
static unsigned prescribed(const struct trial *self, const struct place_in_game *place,
                           const struct rule *rule)
{
    bool has_failed = false;
    unsigned deeds = 0;
    for (int local = 0; local < ARGUMENTS; local++) {
        const int argument =
            phrase_value(rule->argument, (struct scene_of_play){.now = &place->situation,
                                                                .locals = {local},
                                                                .depth = 1,
                                                                .has_failed = &has_failed});
        const int deed = 1 + rule->verb * ARGUMENTS + argument;
        if (argument >= 0 && argument < ARGUMENTS && place->options[0] >> deed & 1 &&
            holds_at(rule->test, &place->situation, local) &&
            ensures(self, place, deed, rule->aim, local))
            deeds |= 1U << deed;
    }
    return deeds;
}

static struct rule sample_rule(struct trial *self, int number)
{
    struct rulebook *book = &self->book;
    const struct rule rule = {
        random_below(book->random, VERBS), sample_truth(book, 1, 1, MAY_RECALL),
        sample_number(book, 1, 1, 0),
        random_chance(book->random, 0.5) ? sample_truth(book, 1, 1, MAY_RECALL) : NULL};
    ask(&self->bench, "spec r%d for a0: pick k0: 0..2. if %s do %c(%s)%s%s", number,
        rule.test->text, 'u' + rule.verb, rule.argument->text, rule.aim ? " ensuring " : "",
        rule.aim ? rule.aim->text : "");
    return rule;
}

/* Leaves a0 only what the rules permit, after comparing them on the free game. */
static void restrict_to(struct trial *self, const struct rule *rules)
{
    bool overlap = false, first_two_overlap = false, differ = false;
    for (int i = 0; i < self->places.count; i++) {
        struct place_in_game *place = &self->places.items[i];
        const unsigned deeds[RULES] = {prescribed(self, place, rules),
                                       prescribed(self, place, rules + 1),
                                       prescribed(self, place, rules + 2)};
        const unsigned any = deeds[0] | deeds[1] | deeds[2];
        overlap |= !!deeds[0] + !!deeds[1] + !!deeds[2] > 1;
        first_two_overlap |= deeds[0] && deeds[1];
        differ |= (deeds[0] ? deeds[0] : place->options[0]) != (any ? any : place->options[0]);
        place->options[0] = any ? any : place->options[0];
    }
    EXPECT(result_get_flag(ask(&self->bench, "disjoint whole"), "disjoint") == !overlap);
    EXPECT(result_get_flag(ask(&self->bench, "disjoint r0 r1"), "disjoint") == !first_two_overlap);
    EXPECT(result_get_flag(ask(&self->bench, "equivalent r0 whole"), "equivalent") == !differ);
}

static void expect_standard_form(struct trial *self)
{
    char *text = text_copy(result_get_text(ask(&self->bench, "standard whole"), "text"));
    for (char *end = text; (end = strchr(end, '\n'));)
        *end = ' ';
    ask(&self->bench, "spec flat %s", text + strlen("strategy whole "));
    EXPECT(result_get_flag(ask(&self->bench, "equivalent whole flat"), "equivalent"));
    free(text);
}

static void specifications(uint64_t seed)
{
    struct trial self;
    if (trial_begin(&self, seed)) {
        const struct rule rules[RULES] = {sample_rule(&self, 0), sample_rule(&self, 1),
                                          sample_rule(&self, 2)};
        ask(&self.bench, "spec whole for a0: r0 | if true or q do (r1 | r2)");
        restrict_to(&self, rules);
        expect_standard_form(&self);
        for (int i = 0; i < SAMPLES; i++) {
            const struct phrase *goal = sample_truth(&self.book, 2, 0, MAY_RECALL);
            const bool reaches = !holds_at(goal, &self.places.items[0].situation, -1);
            const json_t *result =
                ask(&self.bench, "verify engine=%s %s %c %s", i ? "explicit" : engine_for(seed),
                    i % 2 ? "whole" : "r0,r1,r2", reaches ? 'F' : 'G', goal->text);
            EXPECT(result_get_flag(result, "holds") == wins(&self, 0, goal, reaches));
            EXPECT(result_get_flag(result, "holds") != result_has(result, "counterexample"));
            ask(&self.bench, i % 2 ? "commit whole" : "commit r0, r1, r2");
            EXPECT(result_get_flag(ask(&self.bench, "holds engine=explicit <<a1>> %c %s",
                                       reaches ? 'F' : 'G', goal->text),
                                   "holds") == wins(&self, 2, goal, reaches));
            ask(&self.bench, "commit reset");
        }
    }
    trial_end(&self);
}

int main(void)
{
    tap_property("a game has the interpreter's faults, or else its states and steps",
                 states_and_steps, 300);
    tap_tally("many of those games had a fault, and many had none",
              games_with_faults >= 50 && games_without >= 50);
    tap_property("check, seek and synthesize agree with it, and verify accepts the strategy",
                 coalitions, 150);
    tap_property("verify, commit, disjoint, equivalent and standard follow the definitions",
                 specifications, 150);
    return tap_done();
}
