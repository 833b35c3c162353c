/* Uniform strategies, against the enumeration of all of them on tiny random games. */
#include <string.h>

#include "entente/base/random.h"
#include "entente/solve/commitment.h"
#include "entente/solve/synthesis.h"
#include "support/tap.h"

enum { BITS = 3, STATES = 1 << BITS, AGENTS = 3, MOVES = 1 << AGENTS, EVERY_STATE = 0xff };

/* A node is a state with the one before it, or with STATES at the start. */
enum { NODES = STATES * (STATES + 1), MOST_WINDOWS = 12 };

enum aim_kind { REACH, KEEP, UNTIL, RECUR, PERSIST, AIM_COUNT };

static const char *const GOALS[AIM_COUNT] = {
    [REACH] = "F p", [KEEP] = "G q", [UNTIL] = "q U p", [RECUR] = "G F p", [PERSIST] = "F G q"};

/* Each agent has two actions. Sets of states, agents and bits are masks. */
struct sketch {
    unsigned next[STATES][MOVES];
    unsigned seen[AGENTS];
    unsigned starts, p, q;
    enum aim_kind aim;
    struct model *model;
    struct arena *arena;
};

static struct {
    int blinded, helped_by_memory, not_final, machines_with_memory, satisfiable, long_searches;
} met;

static unsigned below(struct random *random, unsigned bound)
{
    return (unsigned)random_below(random, (int)bound);
}

static void write_state_as(FILE *out, const char *owner, int state)
{
    for (int bit = 0; bit < BITS; bit++)
        fprintf(out, "%s%sb%d=%s", bit ? " and " : "", owner, bit,
                state >> bit & 1 ? "true" : "false");
}

static void write_states(FILE *out, unsigned states)
{
    for (int state = 0; state < STATES; state++) {
        if (!(states >> state & 1))
            continue;
        fputs(states & ((1U << state) - 1) ? " or (" : "(", out);
        write_state_as(out, "Environment.", state);
        fputc(')', out);
    }
    fputs(";\n", out);
}

static void write_steps(FILE *out, const struct sketch *self)
{
    for (int line = 0; line < STATES * MOVES * STATES; line++) {
        const int state = line / STATES / MOVES;
        const int move = line / STATES % MOVES;
        if (!(self->next[state][move] >> line % STATES & 1))
            continue;
        write_state_as(out, "", line % STATES);
        fputs(" if ", out);
        write_state_as(out, "", state);
        for (int agent = 0; agent < AGENTS; agent++)
            fprintf(out, " and P%d.Action=m%d", agent, move >> agent & 1);
        fputs(";\n", out);
    }
}

static char *text_of(const struct sketch *self)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("Agent Environment Vars: b0: boolean; b1: boolean; b2: boolean; end Vars\n"
          "Actions = {none}; Protocol: Other: {none}; end Protocol Evolution:\n",
          out);
    write_steps(out, self);
    fputs("end Evolution end Agent\n", out);
    for (int agent = 0; agent < AGENTS; agent++) {
        fprintf(out, "Agent P%d ", agent);
        for (int bit = 0; bit < BITS; bit++)
            if (self->seen[agent] >> bit & 1)
                fprintf(out, "%sb%d", self->seen[agent] & ((1U << bit) - 1) ? ", " : "Lobsvars = {",
                        bit);
        fprintf(out, "%s Actions = {m0, m1}; Protocol: Other: {m0, m1}; end Protocol end Agent\n",
                self->seen[agent] ? "};" : "");
    }
    fputs("Evaluation p if ", out);
    write_states(out, self->p);
    fputs("q if ", out);
    write_states(out, self->q);
    fputs("end Evaluation InitStates ", out);
    write_states(out, self->starts);
    fputs("end InitStates Formulae EF p; end Formulae\n", out);
    return text_end(&builder);
}

static unsigned some_state(struct random *random)
{
    return 1U << below(random, STATES);
}

/* In each state only some agents matter, so that small coalitions win often. */
static struct sketch sketch_new(uint64_t seed)
{
    struct random random = {seed};
    struct sketch self = {.aim = seed % AIM_COUNT};
    for (int state = 0; state < STATES; state++) {
        const unsigned movers = below(&random, 3) ? 1U << below(&random, 2) : below(&random, MOVES);
        for (unsigned move = 0; move < MOVES; move++) {
            unsigned *next = &self.next[state][move];
            *next = move & ~movers ? self.next[state][move & movers] : some_state(&random);
            if (!(move & ~movers) && below(&random, 5) == 0)
                *next |= some_state(&random);
        }
    }
    for (int agent = 0; agent < AGENTS; agent++)
        self.seen[agent] = below(&random, 4) ? 1U << below(&random, BITS) : below(&random, STATES);
    for (int i = 0; i < 2; i++) {
        self.starts |= some_state(&random);
        self.p |= some_state(&random);
        self.q |= some_state(&random);
    }
    self.q = EVERY_STATE & ~self.q;
    struct error error = {0};
    char *text = text_of(&self);
    self.model = ispl_read(text, NULL, &error);
    if (!EXPECT(self.model))
        error_write(stderr, &error);
    struct arena *own = arena_new(&self.model->game);
    self.arena =
        arena_pursuing(&self.model->game, NULL, goal_source_of(GOALS[self.aim]), own, &error);
    arena_release(own);
    free(text);
    return self;
}

static void sketch_clear(struct sketch *self)
{
    arena_release(self->arena);
    game_release(&self->model->game);
}

static unsigned successors(const struct sketch *self, int state, unsigned members, unsigned actions)
{
    unsigned next = 0;
    for (unsigned move = 0; move < MOVES; move++)
        if ((move & members) == actions)
            next |= self->next[state][move];
    return next;
}

/* The plays of one joint strategy. */
struct plays {
    unsigned next[NODES];
    bool is_reached[NODES];
};

/* Plays are not followed beyond the `ends`. */
static void reach(struct plays *plays, int node, unsigned ends)
{
    if (plays->is_reached[node])
        return;
    plays->is_reached[node] = true;
    for (int state = 0; state < STATES && !(ends >> node % STATES & 1); state++)
        if (plays->next[node] >> state & 1)
            reach(plays, node % STATES * STATES + state, ends);
}

/* Whether a play can come back to a node without meeting the `avoided`. */
static bool is_on_cycle(const struct plays *plays, int node, unsigned avoided)
{
    struct plays again = *plays;
    memset(again.is_reached, 0, sizeof(again.is_reached));
    for (int state = 0; state < STATES; state++)
        if (plays->next[node] >> state & 1)
            reach(&again, node % STATES * STATES + state, avoided);
    return again.is_reached[node];
}

static bool all_plays_win(const struct sketch *self, struct plays *plays)
{
    const enum aim_kind aim = self->aim;
    for (int state = 0; state < STATES; state++)
        if (self->starts >> state & 1)
            reach(plays, STATES * STATES + state, aim == REACH || aim == UNTIL ? self->p : 0);
    for (int node = 0; node < NODES; node++) {
        const bool p = self->p >> node % STATES & 1;
        const bool q = self->q >> node % STATES & 1;
        if (!plays->is_reached[node])
            continue;
        if (!q && (aim == KEEP || (aim == UNTIL && !p)))
            return false;
        if (aim == PERSIST ? !q && is_on_cycle(plays, node, 0)
                           : aim != KEEP && !p && is_on_cycle(plays, node, self->p))
            return false;
    }
    return true;
}

/* Numbers the members' windows, and returns how many there are. */
static int number_windows(const struct sketch *self, unsigned members, int memory,
                          int windows[AGENTS][NODES])
{
    struct map numbers = {0};
    for (int agent = 0; agent < AGENTS; agent++) {
        for (int node = 0; members >> agent & 1 && node < NODES; node++) {
            const unsigned before = node / STATES;
            const unsigned past = before == STATES ? STATES : before & self->seen[agent];
            const unsigned window = (memory ? past * STATES : 0) + (node & self->seen[agent]);
            windows[agent][node] =
                map_intern(&numbers, map_pair(agent, (int)window), numbers.count);
        }
    }
    const int count = numbers.count;
    map_free(&numbers);
    return count;
}

/* Returns -1 if the strategies are too many. */
static int wins_by_enumeration(const struct sketch *self, unsigned members, int memory)
{
    int windows[AGENTS][NODES] = {0};
    const int count = number_windows(self, members, memory, windows);
    if (count > MOST_WINDOWS)
        return -1;
    for (unsigned table = 0; table < 1U << count; table++) {
        struct plays plays = {0};
        for (int node = 0; node < NODES; node++) {
            unsigned actions = 0;
            for (int agent = 0; agent < AGENTS; agent++)
                actions |= (table >> windows[agent][node] & 1) << agent;
            plays.next[node] = successors(self, node % STATES, members, actions & members);
        }
        if (all_plays_win(self, &plays))
            return true;
    }
    return false;
}

/* Whether each part of some states that an agent tells from the others is won. */
static bool wins_all_parts(const bool *won, unsigned states, unsigned seen)
{
    for (unsigned view = 0; view < STATES; view++) {
        unsigned part = 0;
        for (unsigned state = 0; state < STATES; state++)
            part |= (unsigned)((state & seen) == view) << state;
        if (states & part && !won[states & part])
            return false;
    }
    return true;
}

/* A fixpoint on all the sets of states, for the goals that a finite play decides. */
static bool wins_by_recall(const struct sketch *self, int agent)
{
    const unsigned open = self->aim == KEEP ? EVERY_STATE : EVERY_STATE & ~self->p;
    const unsigned safe = self->aim == REACH ? EVERY_STATE : self->q;
    bool won[EVERY_STATE + 1];
    memset(won, self->aim == KEEP, sizeof(won));
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned set = 1; set <= EVERY_STATE; set++) {
            bool wins = false;
            for (unsigned action = 0; action < 2 && !(set & ~safe); action++) {
                unsigned next = 0;
                for (int state = 0; state < STATES; state++)
                    if (set >> state & 1)
                        next |= successors(self, state, 1U << agent, action << agent);
                wins |= wins_all_parts(won, next & open, self->seen[agent]);
            }
            changed |= wins != won[set];
            won[set] = wins;
        }
    }
    return wins_all_parts(won, self->starts & open, self->seen[agent]);
}

static struct set *coalition_of(unsigned members)
{
    struct set *coalition = set_new(AGENTS + 1);
    coalition->words[0] = members << 1; /* the environment is first */
    return coalition;
}

/* Takes over the run. */
static json_t *result_of(struct run *run)
{
    json_t *result = json_object();
    EXPECT(run_advance(run, 0, NULL) == STOP_NONE);
    run_report(run, result);
    json_object_set(result, "product", run->product);
    run_free(run);
    return result;
}

struct finding {
    bool wins, is_final, is_refused;
};

static struct finding check(const struct sketch *self, unsigned members,
                            struct information information, const char *engine)
{
    struct set *coalition = coalition_of(members);
    json_t *result =
        result_of(check_start(arena_under(self->arena, information), coalition,
                              &(struct checker_options){.engine = engine}, false, NULL));
    const struct finding finding = {.wins = result_get_flag(result, "winning"),
                                    .is_final = result_get_flag(result, "final"),
                                    .is_refused = result_has(result, "failure")};
    json_decref(result);
    free(coalition);
    return finding;
}

static struct information bounded(int memory)
{
    return (struct information){.is_observed = true, .is_bounded = true, .memory = memory};
}

static const struct information OBSERVED = {.is_observed = true};

static const char *engine_for(uint64_t seed)
{
    return checker_engine_name((int)(seed % 3));
}

static void bounded_memory_agrees(uint64_t seed)
{
    struct sketch self = sketch_new(seed);
    for (unsigned members = 0; members < MOVES; members++) {
        struct finding found[2];
        for (int memory = 0; memory < 2; memory++) {
            found[memory] = check(&self, members, bounded(memory), engine_for(seed));
            const int expected = wins_by_enumeration(&self, members, memory);
            EXPECT(!found[memory].is_refused);
            EXPECT(expected < 0 || expected == found[memory].wins);
        }
        EXPECT(found[0].wins == found[1].wins || (found[1].wins && !found[0].is_final));
        met.helped_by_memory += found[0].wins != found[1].wins;
        met.blinded +=
            !found[1].wins && check(&self, members, (struct information){0}, "auto").wins;
    }
    sketch_clear(&self);
}

static void recall_agrees(uint64_t seed)
{
    struct sketch self = sketch_new(seed);
    for (int agent = 0; agent < AGENTS; agent++) {
        const struct finding found = check(&self, 1U << agent, OBSERVED, engine_for(seed));
        EXPECT(found.is_refused ? self.aim == PERSIST : found.is_final);
        if (self.aim <= UNTIL)
            EXPECT(found.wins == wins_by_recall(&self, agent));
        else if (!found.wins && !found.is_refused)
            EXPECT(!check(&self, 1U << agent, bounded(3), "auto").wins);
    }
    sketch_clear(&self);
}

static void winning_is_monotone(uint64_t seed)
{
    struct sketch self = sketch_new(seed);
    struct finding found[MOVES];
    for (unsigned members = 0; members < MOVES; members++) {
        found[members] = check(&self, members, OBSERVED, "auto");
        const bool loses = !found[members].wins && !found[members].is_refused;
        for (unsigned part = 0; part < members; part++)
            EXPECT(part & ~members || !found[part].wins || !loses);
        if (loses)
            EXPECT(!check(&self, members, bounded(found[members].is_final ? 2 : 1), "auto").wins);
        met.not_final += loses && !found[members].is_final;
    }
    sketch_clear(&self);
}

/* The result of verifying a machine, whose agents see only what they observe. */
static json_t *verify(const struct sketch *self, const char *machine)
{
    struct commitment *commitment = commitment_new(NULL);
    commitment_add(commitment, "plan", machine);
    struct verification request = {.base = &self->model->game,
                                   .offset = -1,
                                   .goal = GOALS[self->aim],
                                   .engine = "auto",
                                   .information = OBSERVED};
    LIST_PUSH(request.commitments, commitment);
    return result_of(verification_start(request, NULL));
}

/* Each rule of a machine may name only the bits that its agent sees. */
static bool reads_only_what_is_seen(const struct sketch *self, const char *machine)
{
    for (const char *rule = strstr(machine, "\n  P"); rule; rule = strstr(rule + 1, "\n  P")) {
        const unsigned seen = self->seen[rule[strlen("\n  P")] - '0'];
        for (const char *at = rule + 1; seen != STATES - 1 && *at != '\n'; at++)
            if (text_starts_with(at, ".b") && !(seen >> (at[2] - '0') & 1))
                return false;
    }
    return true;
}

static void expect_machine(const struct sketch *self, unsigned members,
                           struct information information)
{
    const bool is_assumed = information_is_plain(information);
    const struct finding found = check(self, members, information, "auto");
    struct set *coalition = coalition_of(members);
    json_t *made = result_of(synthesis_start(
        arena_under(self->arena, information), coalition,
        &(struct synthesis_options){.engine = "auto", .must_be_followable = is_assumed}, NULL));
    const char *machine = json_string_value(json_object_get(made, "product"));
    EXPECT(result_get_flag(made, "winning") == found.wins);
    EXPECT(machine ? found.wins
                   : !check(self, members, is_assumed ? OBSERVED : information, "auto").wins);
    if (machine) {
        json_t *verdict = verify(self, machine);
        EXPECT(result_get_flag(verdict, "holds") && !result_has(verdict, "failure"));
        EXPECT(is_assumed || reads_only_what_is_seen(self, machine));
        met.machines_with_memory += !is_assumed && result_get_number(made, "states") > 1;
        json_decref(verdict);
    }
    json_decref(made);
    free(coalition);
}

static void machines_win_and_can_be_followed(uint64_t seed)
{
    struct sketch self = sketch_new(seed);
    for (unsigned members = 1; members < MOVES; members++) {
        expect_machine(&self, members, OBSERVED);
        expect_machine(&self, members, seed % 2 ? bounded(1) : (struct information){0});
    }
    sketch_clear(&self);
}

enum { LETTERS = 20, CLAUSES = 86, WIDTH = 3, FORMULAS = 30 };

/* A clause is met if some letter of its mask has the value that its signs give it. */
struct disjunction {
    unsigned mask, signs;
};

static bool is_satisfiable(const struct disjunction *clauses)
{
    for (unsigned values = 0; values < 1U << LETTERS; values++) {
        int i = 0;
        while (i < CLAUSES && ~(values ^ clauses[i].signs) & clauses[i].mask)
            i++;
        if (i == CLAUSES)
            return true;
        values |= (clauses[i].mask & -clauses[i].mask) - 1; /* the lower letters cannot help */
    }
    return false;
}

/* A play goes through the letters of any one clause. P sees only the letter, and gives its value.
 */
static char *game_of_formula(const struct disjunction *clauses)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out,
            "Agent Environment Vars: at: 0..%d; letter: 0..%d; won: boolean; end Vars\n"
            "Actions = {none}; Protocol: Other: {none}; end Protocol Evolution:\n",
            CLAUSES, LETTERS);
    for (int i = 0; i < CLAUSES; i++) {
        fprintf(out, "at=%d and letter=%d if at=%d;\n", i, __builtin_ctz(clauses[i].mask), CLAUSES);
        for (unsigned rest = clauses[i].mask; rest;) {
            const int letter = __builtin_ctz(rest);
            const unsigned sign = clauses[i].signs >> letter & 1;
            rest &= rest - 1;
            fprintf(out, "won=true if at=%d and letter=%d and P.Action=m%u;\n", i, letter, sign);
            fprintf(out, "letter=%d if at=%d and letter=%d and P.Action=m%u;\n",
                    rest ? __builtin_ctz(rest) : LETTERS, i, letter, 1 - sign);
        }
    }
    fprintf(out,
            "end Evolution end Agent Agent P Lobsvars = {letter}; Actions = {m0, m1};\n"
            "Protocol: Other: {m0, m1}; end Protocol end Agent\n"
            "Evaluation won if Environment.won=true; end Evaluation InitStates Environment.at=%d\n"
            "and Environment.letter=%d and Environment.won=false; end InitStates\n"
            "Groups g = {P}; end Groups Formulae <g>F won; end Formulae\n",
            CLAUSES, LETTERS);
    return text_end(&builder);
}

/* These searches are long enough to learn and to restart. */
static void satisfiability_agrees(uint64_t seed)
{
    struct random random = {seed};
    struct disjunction clauses[CLAUSES] = {0};
    for (int i = 0; i < CLAUSES; i++) {
        while (__builtin_popcount(clauses[i].mask) < WIDTH)
            clauses[i].mask |= 1U << below(&random, LETTERS);
        clauses[i].signs = below(&random, 1U << LETTERS);
    }
    char *text = game_of_formula(clauses);
    struct model *model = ispl_read(text, NULL, NULL);
    struct space_cache *spaces = space_cache_new(model);
    const struct logic_options options = logic_options_for("explicit", bounded(0));
    struct run *run = holds_start(spaces, NULL, 1, &options, SHOW_NOTHING);
    run_prepare(run, SIZE_MAX);
    run_advance(run, 0, NULL);
    json_t *events = run_events(run, 1, run_event_count(run));
    for (size_t i = 0; i < json_array_size(events); i++)
        met.long_searches += result_get_number(json_array_get(events, i), "dead_ends") > 100;
    json_t *result = result_of(run);
    EXPECT(result_get_flag(result, "holds") == is_satisfiable(clauses));
    met.satisfiable += result_get_flag(result, "holds");
    json_decref(result);
    json_decref(events);
    space_cache_release(spaces);
    game_release(&model->game);
    free(text);
}

int main(void)
{
    tap_property("bounded memory wins just where one of its strategies does", bounded_memory_agrees,
                 100);
    tap_tally("among those, hidden state and memory have both mattered",
              met.blinded > 10 && met.helped_by_memory > 10);
    tap_property("one agent with perfect recall wins as the sets of states say", recall_agrees,
                 300);
    tap_property("winning is monotone, and no memory undoes a final loss", winning_is_monotone,
                 150);
    tap_tally("some of those losses were not final", met.not_final > 3);
    tap_property("a machine that is handed over wins, and its agents can follow it",
                 machines_win_and_can_be_followed, 60);
    tap_tally("some of those machines had memory", met.machines_with_memory > 10);
    tap_property("without memory, the game of a formula is won just if it is satisfiable",
                 satisfiability_agrees, FORMULAS);
    tap_tally("some were and some were not, and some took long",
              met.satisfiable > 3 && met.satisfiable < FORMULAS - 3 && met.long_searches > 3);
    return tap_done();
}
