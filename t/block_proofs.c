/* Proofs of blocks, on every kind of problem: they pass the audit, their cost is that of brute
 * force, and no false claim passes. Agents are a0, a1 and so on. */
#include <string.h>

#include "support/forgery.h"
#include "support/structure.h"
#include "support/tap.h"

enum { MOST_AGENTS = 7, FORGERIES = 8, NO_BLOCK = -1 };

static struct {
    int lists, diagrams, diagrams_of_moves, families, programmes, packings;
    int nothing_blocks, nobody_wins;
} seen;

struct trial {
    struct bench *bench;
    const char *aim;
    char *path;
    json_t *proof;
    json_t *names; /* of what may be blocked, as far as it is known */
};

static int below(struct bench *bench, int bound)
{
    return random_below(&bench->random, bound);
}

static double price_of(const json_t *proof, const json_t *name)
{
    const json_t *price = json_object_get(json_object_get(proof, "wages"), json_string_value(name));
    return price ? json_number_value(price) : 1;
}

static bool has_name(const json_t *names, const json_t *name)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (json_equal(json_array_get(names, i), name))
            return true;
    return false;
}

/* A copy of the proof that claims another block, at its true price. Takes over the block. */
static json_t *claiming(const struct trial *self, json_t *block)
{
    json_t *forgery = json_deep_copy(self->proof);
    double cost = 0;
    for (size_t i = 0; i < json_array_size(block); i++)
        cost += price_of(forgery, json_array_get(block, i));
    result_put(forgery, "cost", json_is_null(block) ? json_null() : json_real(cost));
    result_put(forgery, "coalition", block);
    return forgery;
}

/* Takes over the forgery. */
static bool is_refused(const struct trial *self, json_t *forgery)
{
    const bool passes = is_valid(self->bench, forgery, self->path);
    json_decref(forgery);
    return !passes;
}

/* A dearer block stops everyone too, so only the bound can refuse it, whatever the amounts say. */
static void refuse_dearer_blocks(const struct trial *self)
{
    const json_t *block = json_object_get(self->proof, "coalition");
    const json_t *extra =
        json_array_get(self->names, below(self->bench, (int)json_array_size(self->names)));
    if (has_name(block, extra) || price_of(self->proof, extra) == 0)
        return;
    json_t *dearer = json_deep_copy(block);
    json_array_append_new(dearer, json_deep_copy(extra));
    json_t *forgery = claiming(self, dearer);
    EXPECT(!is_valid(self->bench, forgery, self->path));
    json_t *attacks = json_object_get(forgery, "attacks");
    for (size_t i = 0; i < json_array_size(attacks); i++)
        result_put(json_array_get(attacks, i), "amount", json_integer(1000));
    EXPECT(is_refused(self, forgery));
}

static void refuse_false_blocks(const struct trial *self)
{
    const json_t *block = json_object_get(self->proof, "coalition");
    if (json_is_null(block)) {
        EXPECT(is_refused(self, claiming(self, json_array())));
        EXPECT(is_refused(self, claiming(self, json_deep_copy(self->names))));
        return;
    }
    EXPECT(is_refused(self, claiming(self, json_null())));
    json_t *forgery = json_deep_copy(self->proof);
    result_put_number(forgery, "cost", result_get_number(forgery, "cost") - 1);
    EXPECT(is_refused(self, forgery));
    for (size_t i = 0; i < json_array_size(block); i++) {
        if (price_of(self->proof, json_array_get(block, i)) == 0)
            continue;
        json_t *cheaper = json_deep_copy(block);
        json_array_remove(cheaper, i);
        EXPECT(is_refused(self, claiming(self, cheaper)));
    }
    refuse_dearer_blocks(self);
}

static void refuse_false_attacks(const struct trial *self)
{
    const json_t *demanded = json_array_get(json_object_get(self->proof, "demanded"), 0);
    const bool needs_bound =
        result_get_number(self->proof, "cost") > (demanded ? price_of(self->proof, demanded) : 0);
    if (!needs_bound || text_equal(result_get_text(self->proof, "bound"), "programme"))
        return;
    json_t *forgery = json_deep_copy(self->proof);
    json_t *attacks = json_object_get(forgery, "attacks");
    json_array_clear(json_object_get(json_array_get(attacks, 0), "agents"));
    json_array_clear(json_object_get(forgery, "winners"));
    EXPECT(!is_valid(self->bench, forgery, self->path));
    json_array_clear(attacks);
    EXPECT(is_refused(self, forgery));
}

static void refuse_other_questions(const struct trial *self)
{
    json_t *forgery = json_deep_copy(self->proof);
    result_put_number(forgery, "version", 1);
    EXPECT(is_refused(self, forgery));
    forgery = json_deep_copy(self->proof);
    result_put_text(forgery, "for", "winning");
    EXPECT(is_refused(self, forgery));
    const json_t *name = json_array_get(self->names, 0);
    ask(self->bench, "cost block \"%s\"=%g", json_string_value(name),
        price_of(self->proof, name) + 1);
    EXPECT(!is_valid(self->bench, self->proof, self->path));
    ask(self->bench, "cost block \"%s\"=%g", json_string_value(name), price_of(self->proof, name));
}

static bool blocks(const struct trial *self, const json_t *names)
{
    char *list = json_dumps(names, 0);
    const json_t *result =
        ask(self->bench, "check {%.*s} for=%s", (int)strlen(list) - 2, list + 1, self->aim);
    free(list);
    return result_get_flag(result, "winning");
}

static void tamper_at_random(const struct trial *self)
{
    for (int i = 0; i < FORGERIES; i++) {
        json_t *forgery = json_deep_copy(self->proof);
        tamper(forgery, &self->bench->random);
        if (!json_equal(forgery, self->proof) && is_valid(self->bench, forgery, self->path)) {
            EXPECT(
                json_equal(json_object_get(forgery, "cost"), json_object_get(self->proof, "cost")));
            EXPECT(!result_has(forgery, "coalition") ||
                   blocks(self, json_object_get(forgery, "coalition")));
        }
        json_decref(forgery);
    }
}

/* The audit would solve the hitting set if the amounts fell short, so they are added up here. */
static void expect_packing(const struct trial *self)
{
    const json_t *attacks = json_object_get(self->proof, "attacks");
    if (!result_has(json_array_get(attacks, 0), "amount") || result_has(self->proof, "demanded"))
        return;
    double sum = 0;
    for (size_t i = 0; i < json_array_size(attacks); i++)
        sum += result_get_number(json_array_get(attacks, i), "amount");
    const double unit = result_get_number(self->proof, "cost") / sum;
    EXPECT(unit >= 1 && unit == (int)unit);
    for (size_t i = 0; i < json_array_size(self->names); i++) {
        const json_t *name = json_array_get(self->names, i);
        double load = 0;
        for (size_t j = 0; j < json_array_size(attacks); j++)
            if (has_name(json_object_get(json_array_get(attacks, j), "agents"), name))
                load += unit * result_get_number(json_array_get(attacks, j), "amount");
        EXPECT(load <= price_of(self->proof, name) ||
               has_name(json_object_get(self->proof, "barred"), name) ||
               has_name(json_object_get(self->proof, "always"), name));
    }
    seen.packings += json_array_size(attacks) > 1;
}

static void tally(const json_t *proof)
{
    const bool has_diagrams = result_has(proof, "facts") && !result_has(proof, "positions");
    const bool of_moves = text_equal(result_get_text(proof, "for"), "moves");
    const bool has_several = json_array_size(json_object_get(proof, "attacks")) > 1;
    seen.lists += result_has(proof, "positions") && has_several;
    seen.diagrams += has_diagrams && !of_moves && has_several;
    seen.diagrams_of_moves += has_diagrams && of_moves && has_several;
    seen.families += result_has(proof, "winners") && result_get_number(proof, "cost") > 0;
    seen.programmes += text_equal(result_get_text(proof, "bound"), "programme");
    seen.nothing_blocks += !result_has(proof, "coalition");
    seen.nobody_wins +=
        result_has(proof, "coalition") && json_array_size(json_object_get(proof, "coalition")) == 0;
}

/* Takes over the names. */
static void try_proof(struct bench *bench, const char *aim, long cost, json_t *names)
{
    struct trial self = {.bench = bench,
                         .aim = aim,
                         .path = text_format("%s/proof.json", bench->folder),
                         .names = names};
    ask(bench, "certify %s for=%s", self.path, aim);
    self.proof = json_load_file(self.path, 0, NULL);
    if (EXPECT(self.proof && result_get_index(self.proof, "cost") == cost) &&
        EXPECT(is_valid(bench, self.proof, self.path))) {
        EXPECT(text_equal(result_get_text(bench->result, "for"), aim));
        tally(self.proof);
        expect_packing(&self);
        refuse_false_blocks(&self);
        refuse_false_attacks(&self);
        refuse_other_questions(&self);
        tamper_at_random(&self);
    }
    remove(self.path);
    free(self.path);
    json_decref(self.proof);
    json_decref(names);
}

static json_t *numbered(const char *prefix, int count)
{
    json_t *names = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(names, json_sprintf("%s%d", prefix, i));
    return names;
}

/* Gives each a price from 0 to 4. `prices` may be NULL. */
static void draw_prices(struct bench *bench, const json_t *names, int *prices)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        const int price = below(bench, 12) == 0 ? 0 : 1 + below(bench, 4);
        ask(bench, "cost block \"%s\"=%d", json_string_value(json_array_get(names, i)), price);
        if (prices)
            prices[i] = price;
    }
}

/* Now and then, one agent is demanded and another is barred. */
static void draw_requirements(struct bench *bench, const char *command, int count,
                              unsigned *demanded, unsigned *barred)
{
    const int first = below(bench, 5 * count);
    const int second = below(bench, 5 * count);
    *demanded = first < count ? 1U << first : 0;
    *barred = second < count && second != first ? 1U << second : 0;
    if (*demanded)
        ask(bench, "%s a%d", command, first);
    if (*barred)
        ask(bench, "%s not a%d", command, second);
}

/* Brute force, by a check of each coalition. What an attack costs must make no difference. */
static void try_agents(struct bench *bench, int count)
{
    const unsigned everyone = (1U << count) - 1;
    bool wins[1 << MOST_AGENTS];
    for (unsigned coalition = 0; coalition <= everyone; coalition++)
        wins[coalition] = result_get_flag(ask(bench, "check %s", braces(coalition)), "winning");
    json_t *names = numbered("a", count);
    int prices[MOST_AGENTS] = {0};
    unsigned always = 0, never = 0, demanded = 0, barred = 0;
    draw_prices(bench, names, prices);
    draw_requirements(bench, "require", count, &always, &never);
    draw_requirements(bench, "require block", count, &demanded, &barred);
    int least = NO_BLOCK;
    for (unsigned block = 0; block <= everyone; block++) {
        int cost = 0;
        for (int agent = 0; agent < count; agent++)
            cost += block >> agent & 1 ? prices[agent] : 0;
        if (!(block & barred) && !(demanded & ~block) &&
            !wins[(everyone & ~block & ~never) | always] && (least == NO_BLOCK || cost < least))
            least = cost;
    }
    try_proof(bench, "block", least, names);
    if (below(bench, 4) > 0)
        return;
    ask(bench, "cost formula max(a0, 2 * a%d)", count - 1);
    bench_try(bench, "cost actions *=1");
    char *path = text_format("%s/proof.json", bench->folder);
    EXPECT(result_get_index(ask(bench, "certify %s for=block", path), "cost") == least);
    EXPECT(result_get_flag(ask(bench, "audit %s", path), "valid"));
    remove(path);
    free(path);
}

/* Where there is no brute force, the search gives the cost. */
static void try_moves_against_search(struct bench *bench, json_t *names)
{
    draw_prices(bench, names, NULL);
    try_proof(bench, "moves", result_get_index(ask(bench, "block what=moves"), "cost"), names);
}

/* Adds the rules of some play from a position to the goal, and says whether there is one. */
static bool find_play(const struct plain_game *game, int at, uint64_t forbidden, bool *visited,
                      uint64_t *rules)
{
    const struct plain_position *position = &game->positions.items[at];
    if (!(mask_of_list(&game->strips->goal) & ~position->state))
        return true;
    visited[at] = true;
    for (int i = 0; i < position->rules.count; i++) {
        const uint64_t rule = UINT64_C(1) << position->rules.items[i];
        const int target = position->targets.items[i];
        if (!(forbidden & rule) && !visited[target] &&
            find_play(game, target, forbidden, visited, rules)) {
            *rules |= rule;
            return true;
        }
    }
    return false;
}

/* Tries each rule of a play that is left, and keeps that rule from then on. */
static void forbid_plainly(const struct plain_game *game, const int *prices, uint64_t forbidden,
                           uint64_t kept, int cost, int *least)
{
    if (*least != NO_BLOCK && cost >= *least)
        return;
    bool *visited = memory_new(game->positions.count, sizeof(bool));
    uint64_t rules = 0;
    if (!find_play(game, 0, forbidden, visited, &rules))
        *least = cost;
    free(visited);
    for (rules &= ~kept; rules; kept |= rules & -rules, rules &= rules - 1)
        forbid_plainly(game, prices, forbidden | (rules & -rules), kept,
                       cost + prices[__builtin_ctzll(rules)], least);
}

static void of_rules(uint64_t seed)
{
    static const char *const goals[][2] = {{"", "U goal"}, {"G", ""}, {"F (", "and F goal)"}};
    struct bench bench = bench_new(seed);
    if (seed % 6 < COUNT_OF(goals))
        ask(&bench, "goal %s %s %s", goals[seed % 6][0], sample_test(&bench).text,
            goals[seed % 6][1]);
    try_agents(&bench, bench.plain.agent_count);
    bench_free(&bench);
}

static void try_rules(struct bench *bench, bool keeps_first)
{
    json_t *names = numbered("r", bench->strips->rules.count);
    int prices[64] = {0};
    int least = NO_BLOCK;
    draw_prices(bench, names, prices);
    if (keeps_first)
        ask(bench, "require block not r0");
    forbid_plainly(&bench->plain, prices, 0, keeps_first, 0, &least);
    try_proof(bench, "moves", least, names);
}

static void of_moves_of_rules(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    if (seed % 4 == 0) {
        ask(&bench, seed % 8 ? "goal %s U goal" : "goal F (%s and F goal)",
            sample_test(&bench).text);
        try_moves_against_search(&bench, numbered("r", bench.strips->rules.count));
    } else {
        try_rules(&bench, seed % 4 == 1);
    }
    bench_free(&bench);
}

/* Before the game begins, one more agent tosses coins, which make no difference to it. */
static void load_with_coins(struct bench *bench)
{
    enum { COINS = 18 };
    struct text_builder builder;
    strips_write(text_begin(&builder), bench->strips);
    char *game = text_end(&builder);
    const char *start = strstr(game, "start a0");
    FILE *out = text_begin(&builder);
    fprintf(out, "%.*sagents tosser\nprops s%d\n", (int)(start - game), game, COINS);
    for (int coin = 0; coin < COINS; coin++)
        fprintf(out, "props s%d c%d\n", coin, coin);
    fprintf(out, "start tosser s0%s", start + strlen("start a0"));
    for (int coin = 0; coin < COINS; coin++) {
        fprintf(out, "rule toss%dh owner tosser next tosser pre s%d add s%d c%d del s%d\n", coin,
                coin, coin + 1, coin, coin);
        fprintf(out, "rule toss%dt owner tosser next tosser pre s%d add s%d del s%d\n", coin, coin,
                coin + 1, coin);
        fprintf(out, "rule toss%dend owner tosser next a0 pre s%d c%d\n", coin, COINS, coin);
    }
    fprintf(out, "rule tossed owner tosser next a0 pre s%d\n", COINS);
    char *text = text_end(&builder);
    EXPECT(bench_load(bench, "coins.strips", text));
    ask(bench, "cost block toss*=1000");
    free(text);
    free(game);
}

static void of_many_positions(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    load_with_coins(&bench);
    if (seed % 3 == 0)
        ask(&bench, "goal not (s0 and s1) U goal");
    try_rules(&bench, false);
    try_agents(&bench, bench.plain.agent_count);
    bench_free(&bench);
}

static void of_simultaneous_moves(uint64_t seed)
{
    static const char *const goals[] = {"F p0", "G p0", "p1 U p0", "p1 R p0", "p0 & p1"};
    struct structure game = structure_new(seed, (struct shape){.branches = seed % 7 > 0,
                                                               .turns = seed % 7 == 0,
                                                               .stops = seed % 3 == 0,
                                                               .overflows = seed % 4 == 0});
    ask(&game.bench, "goal %s", goals[seed % COUNT_OF(goals)]);
    if (seed % COUNT_OF(goals) == 0)
        try_moves_against_search(&game.bench, json_pack("[sss]", "a0.m0", "a1.m1", "a2.m0"));
    try_agents(&game.bench, AGENTS);
    bench_free(&game.bench);
}

/* Its inputs are different ones of the agents and of the first so many gates. */
static void write_gate(FILE *out, struct bench *bench, int gates, bool negates, bool has_weights)
{
    const int count = 2 + below(bench, has_weights ? 5 : 2);
    int input = below(bench, MOST_AGENTS + gates);
    fprintf(out, " = %d of (", 1 + below(bench, has_weights ? 2 * count : count));
    for (int i = 0; i < count; i++, input = (input + 1) % (MOST_AGENTS + gates)) {
        fprintf(out, "%s%s%c%d", i ? ", " : "", negates && below(bench, 4) == 0 ? "not " : "",
                input < MOST_AGENTS ? 'a' : 'g', input < MOST_AGENTS ? input : input - MOST_AGENTS);
        if (has_weights)
            fprintf(out, ": %d", 2 + below(bench, 4));
    }
    fputs(")\n", out);
}

static void of_circuits(uint64_t seed)
{
    enum { GATES = 6 };
    struct bench bench = bench_new(seed);
    const bool has_cycles = seed % 5 < 2;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("agents a0, a1, a2, a3, a4, a5, a6\ngoal 2 of (g3, g4, g5)\n", out);
    for (int gate = 0; gate < GATES; gate++) {
        fprintf(out, "g%d", gate);
        write_gate(out, &bench, has_cycles ? GATES : gate, seed % 5 == 4,
                   seed % 5 == 1 || seed % 5 == 2);
    }
    char *text = text_end(&builder);
    if (EXPECT(bench_load(&bench, "gates.circuit", text)))
        try_agents(&bench, MOST_AGENTS);
    free(text);
    bench_free(&bench);
}

/* Nodes are the agents. Returns the names of the moves. */
static json_t *load_network(struct bench *bench, const char *starts)
{
    json_t *moves = json_array();
    char *path = text_format("%s/network.csv", bench->folder);
    FILE *out = memory_checked(fopen(path, "w"));
    fputs("from,to\n", out);
    for (int from = 0; from < MOST_AGENTS; from++) {
        for (int to = 0; to < MOST_AGENTS; to++) {
            if (to != from + 1 && (to == from || below(bench, 3) > 0))
                continue;
            fprintf(out, "a%d,a%d\n", from, to);
            json_array_append_new(moves, json_sprintf("a%d->a%d", from, to));
        }
    }
    fclose(out);
    ask(bench, "load %s %s goal=a%d", path, starts, MOST_AGENTS - 1);
    remove(path);
    free(path);
    return moves;
}

/* The cheapest of all the ways to part the nodes, with these starts on the near side. */
static int cheapest_cut(const json_t *moves, const int *prices, unsigned starts)
{
    int least = NO_BLOCK;
    for (unsigned near = 0; near < 1U << (MOST_AGENTS - 1); near++) {
        int cost = 0;
        for (size_t i = 0; i < json_array_size(moves); i++) {
            const char *name = json_string_value(json_array_get(moves, i));
            if (near >> (name[1] - '0') & 1 && !(near >> (name[5] - '0') & 1))
                cost += prices[i];
        }
        if (!(starts & ~near) && (least == NO_BLOCK || cost < least))
            least = cost;
    }
    return least;
}

static void of_networks(uint64_t seed)
{
    static const char *const starts[] = {"start=a0", "start={a0, a1} starts=any",
                                         "start={a0, a1} starts=every"};
    struct bench bench = bench_new(seed);
    json_t *moves = load_network(&bench, starts[seed % 3]);
    int prices[MOST_AGENTS * MOST_AGENTS] = {0};
    draw_prices(&bench, moves, prices);
    int least = cheapest_cut(moves, prices, seed % 3 == 1 ? 3 : 1);
    if (seed % 3 == 2 && cheapest_cut(moves, prices, 2) < least)
        least = cheapest_cut(moves, prices, 2);
    try_proof(&bench, "moves", least, moves);
    try_agents(&bench, MOST_AGENTS);
    bench_free(&bench);
}

/* Each triple needs two blocked and has no two disjoint attacks, so branching would try them all.
 */
static void of_many_triples(uint64_t seed)
{
    enum { TRIPLES = 40 };
    struct bench bench = bench_new(seed);
    char *path = text_format("%s/proof.json", bench.folder);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 0; i < TRIPLES; i++)
        fprintf(out, "agents a%d, b%d, c%d\n", i, i, i);
    fputs("goal false", out);
    for (int i = 0; i < TRIPLES; i++)
        fprintf(out, " or 2 of (a%d, b%d, c%d)", i, i, i);
    char *text = text_end(&builder);
    EXPECT(bench_load(&bench, "triples.circuit", text));
    EXPECT(result_get_index(ask(&bench, "certify %s for=block", path), "cost") == 2L * TRIPLES);
    EXPECT(text_equal(result_get_text(bench.result, "bound"), "programme"));
    EXPECT(result_get_flag(ask(&bench, "audit %s", path), "valid"));
    remove(path);
    free(text);
    free(path);
    bench_free(&bench);
}

/* A proof of version 1 is of a winner whatever else it says, as it is for an older reader. */
static void keeps_its_direction(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    char *path = text_format("%s/proof.json", bench.folder);
    EXPECT(bench_load(&bench, "all.circuit", "agents a0, a1\ngoal a0 and a1\n"));
    ask(&bench, "certify %s", path);
    json_t *proof = json_load_file(path, 0, NULL);
    result_put_text(proof, "for", "block");
    EXPECT(is_valid(&bench, proof, path) &&
           text_equal(result_get_text(bench.result, "for"), "winning"));
    result_put_number(proof, "version", 2);
    json_object_set(proof, "attacks", json_object_get(proof, "cores"));
    EXPECT(!is_valid(&bench, proof, path));
    json_decref(proof);
    ask(&bench, "certify %s for=block", path);
    ask(&bench, "require not a0");
    EXPECT(!result_get_flag(ask(&bench, "audit %s", path), "valid"));
    remove(path);
    free(path);
    bench_free(&bench);
}

int main(void)
{
    tap_property("blocks of agents in a game of turns have proofs, which cannot be forged",
                 of_rules, 60);
    tap_property("so have blocks of its moves", of_moves_of_rules, 80);
    tap_property("so have both where positions are many", of_many_positions, 3);
    tap_property("so have both with simultaneous moves", of_simultaneous_moves, 105);
    tap_property("so have both in networks", of_networks, 45);
    tap_property("so have blocks of circuits and votes", of_circuits, 100);
    tap_property("a hard hitting set gives way to a programme", of_many_triples, 1);
    tap_property("a proof holds only for its direction and its attackers", keeps_its_direction, 1);
    tap_tally("several attacks had lists, diagrams and amounts",
              seen.lists > 0 && seen.diagrams > 0 && seen.packings > 0);
    tap_tally("several attacks by moves had diagrams", seen.diagrams_of_moves > 0);
    tap_tally("some bounds were families, and some programmes",
              seen.families > 0 && seen.programmes > 0);
    tap_tally("in some nothing blocks, and in some nobody wins",
              seen.nothing_blocks > 0 && seen.nobody_wins > 0);
    return tap_done();
}
