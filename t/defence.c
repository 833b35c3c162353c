/* Blocks and alternatives, against brute force on every kind of problem. The agents are a0, a1 and
 * so on, and sets of them are bit masks. */
#include <string.h>
#include <unistd.h>

#include "support/bench.h"
#include "support/tap.h"

enum { MOST = 8, SETS = 1 << MOST, NODES = 8, IDLERS = 70, NONE = 1000000 };
enum kind { STRIPS, NETWORK, LARGE_NETWORK, OWNED, CIRCUIT, NEGATED, VOTE, SIMULTANEOUS, KINDS };

struct sample {
    struct bench bench;
    enum kind kind;
    int count;
    bool wins[SETS];
    int prices[MOST];
    unsigned ends[NODES]; /* of a graph, whose play goes from node 0 to the last */
    int owners[NODES];
};

static int below(struct sample *self, int bound)
{
    return random_below(&self->bench.random, bound);
}

static void write_graph(FILE *out, struct sample *self)
{
    const bool is_owned = self->kind == OWNED;
    self->count = is_owned ? 4 : NODES - 1;
    fputs(is_owned ? "from,to,owner\n" : "from,to\n", out);
    for (int from = 0; from < NODES - 1; from++) {
        self->owners[from] = from < self->count ? from : below(self, self->count);
        for (int edges = 2 + below(self, 2); edges > 0; edges--)
            self->ends[from] |=
                1U << (from == NODES - 2 && !self->ends[from] ? from + 1 : below(self, NODES));
        for (int to = 0; to < NODES; to++)
            if (self->ends[from] >> to & 1)
                fprintf(out, is_owned ? "a%d,a%d,a%d\n" : "a%d,a%d\n", from, to,
                        self->owners[from]);
    }
    for (int idler = 0; self->kind == LARGE_NETWORK && idler < IDLERS; idler++)
        fprintf(out, idler % 2 ? "z%d,a1\n" : "a1,z%d\n", idler);
}

static void write_circuit(FILE *out, struct sample *self)
{
    enum { GATES = 5 };
    self->count = 6;
    fputs("agents a0, a1, a2, a3, a4, a5\ngoal g0\n", out);
    for (int gate = 0; gate < GATES; gate++) {
        fprintf(out, "g%d = %d of (", gate, 1 + below(self, 3));
        const int first = below(self, self->count);
        const int later = self->kind == NEGATED ? gate + 1 + below(self, 2) : below(self, GATES);
        fprintf(out, "a%d, %sa%d, ", first, self->kind == NEGATED && !below(self, 3) ? "not " : "",
                (first + 1) % self->count);
        if (later < GATES && later != gate + 1)
            fprintf(out, "g%d, ", later);
        fprintf(out, gate + 1 < GATES ? "g%d)\n" : "a%d)\n",
                gate + 1 < GATES ? gate + 1 : (first + 2) % self->count);
    }
}

static void write_vote(FILE *out, struct sample *self)
{
    self->count = 7;
    fputs("party,seats\n", out);
    for (int agent = 0; agent < self->count; agent++)
        fprintf(out, "a%d,%d\n", agent, 1 + below(self, 9));
}

/* Each of three agents adds something to a sum, which must come to a mark within two steps. */
static void write_simultaneous(FILE *out, struct sample *self)
{
    self->count = 3;
    fputs("Agent Environment Obsvars: sum: 0..40; time: 0..2; end Obsvars Actions = {idle};\n"
          "Protocol: Other: {idle}; end Protocol Evolution:\n",
          out);
    for (int joint = 0; joint < 8; joint++)
        fprintf(out,
                "sum = sum + %d and time = time + 1 if time < 2 and a0.Action = m%d and a1.Action "
                "= m%d and a2.Action = m%d;\n",
                below(self, 4), joint & 1, joint >> 1 & 1, joint >> 2);
    fputs("end Evolution end Agent\n", out);
    for (int agent = 0; agent < self->count; agent++)
        fprintf(
            out,
            "Agent a%d Vars: on: boolean; end Vars Actions = {m0, m1}; Protocol: Other: {m0, m1}; "
            "end Protocol Evolution: on = true if on = true; end Evolution end Agent\n",
            agent);
    fprintf(
        out,
        "Evaluation goal if Environment.sum >= %d; end Evaluation InitStates Environment.sum = 0 "
        "and "
        "Environment.time = 0 and a0.on = true and a1.on = true and a2.on = true; end InitStates "
        "Formulae EF goal; end Formulae\n",
        2 + below(self, 4));
}

static void load(struct sample *self)
{
    static const struct {
        void (*write)(FILE *out, struct sample *self);
        const char *extension, *options;
    } kinds[KINDS] = {
        [NETWORK] = {write_graph, "csv", "start=a0 goal=a7"},
        [LARGE_NETWORK] = {write_graph, "csv", "start=a0 goal=a7"},
        [OWNED] = {write_graph, "csv", "start=a0 goal=a7"},
        [CIRCUIT] = {write_circuit, "circuit", ""},
        [NEGATED] = {write_circuit, "circuit", ""},
        [VOTE] = {write_vote, "csv", "rule=\"seats >= 60% and members >= 3 or members >= 6\""},
        [SIMULTANEOUS] = {write_simultaneous, "ispl", ""}};
    char *path = text_format("%s/sample.%s", self->bench.folder, kinds[self->kind].extension);
    FILE *file = memory_checked(fopen(path, "w"));
    kinds[self->kind].write(file, self);
    fclose(file);
    ask(&self->bench, "load %s %s", path, kinds[self->kind].options);
    unlink(path);
    free(path);
}

/* Other tests compare `check` with plain solvers, so here it stands in for them. */
static void begin(struct sample *self, uint64_t seed, enum kind kind)
{
    *self = (struct sample){.bench = bench_new(seed), .kind = kind};
    self->count = self->bench.plain.agent_count;
    if (kind != STRIPS)
        load(self);
    for (unsigned set = 0; set < 1U << self->count; set++)
        self->wins[set] = result_get_flag(ask(&self->bench, "check %s", braces(set)), "winning");
    ask(&self->bench, "forget");
    for (int agent = 0; agent < self->count; agent++) {
        self->prices[agent] = below(self, 6);
        ask(&self->bench, "cost hire a%d=%d", agent, self->prices[agent]);
        ask(&self->bench, "cost block a%d=%d", agent, self->prices[agent]);
    }
}

static int price_of(const struct sample *self, unsigned set)
{
    int price = 0;
    for (int agent = 0; agent < self->count; agent++)
        price += set >> agent & 1 ? self->prices[agent] : 0;
    return price;
}

/* The sets that are answers to a question. */
struct answers {
    bool has[SETS];
};

static struct answers blocks_of(const struct sample *self, unsigned demanded, unsigned barred)
{
    const unsigned all = (1U << self->count) - 1;
    struct answers blocks = {0};
    for (unsigned set = 0; set <= all; set++)
        blocks.has[set] = !self->wins[(all & ~set & ~barred) | demanded];
    return blocks;
}

static int least_price(const struct sample *self, const struct answers *answers, unsigned without)
{
    int least = NONE;
    for (unsigned set = 0; set < SETS; set++)
        if (answers->has[set] && !(set & without) && price_of(self, set) < least)
            least = price_of(self, set);
    return least;
}

static void expect_cheapest(const struct sample *self, const struct answers *answers,
                            const json_t *result, unsigned without)
{
    const int least = least_price(self, answers, without);
    if (!EXPECT(result_has(result, "cost") == (least < NONE)) || least == NONE)
        return;
    const unsigned set = mask_of_names(json_object_get(result, "coalition"));
    EXPECT(result_get_number(result, "cost") == least && price_of(self, set) == least);
    EXPECT(answers->has[set] && !(set & without));
}

static bool is_minimal(const struct answers *answers, unsigned set)
{
    for (unsigned part = 0; part < set; part++)
        if (!(part & ~set) && answers->has[part])
            return false;
    return answers->has[set];
}

static void expect_alternatives(struct sample *self, const struct answers *answers,
                                const char *command)
{
    const int top = 1 + below(self, 12);
    const json_t *result = ask(&self->bench, "%s top=%d without=yes", command, top);
    expect_cheapest(self, answers, result, 0);
    const json_t *ranking = json_object_get(result, "ranking");
    struct answers left = {0};
    for (unsigned set = 0; set < SETS; set++)
        left.has[set] = is_minimal(answers, set);
    for (size_t i = 0; i < json_array_size(ranking); i++) {
        expect_cheapest(self, &left, json_array_get(ranking, i), 0);
        left.has[mask_of_names(json_object_get(json_array_get(ranking, i), "coalition"))] = false;
    }
    EXPECT((int)json_array_size(ranking) == top || least_price(self, &left, 0) == NONE);

    json_t *without = json_object_get(result, "without");
    EXPECT(json_object_size(without) == json_array_size(json_object_get(result, "coalition")));
    const char *name = NULL;
    const json_t *rival = NULL;
    json_object_foreach(without, name, rival)
        expect_cheapest(self, answers, rival, 1U << (name[1] - '0'));
}

static const char *const METHODS[] = {"auto", "hitting", "coalition", "position"};

static void every_method_blocks_cheapest(uint64_t seed)
{
    struct sample self;
    begin(&self, seed, seed % KINDS);
    const struct answers blocks = blocks_of(&self, 0, 0);
    for (int i = 0; i < COUNT_OF(METHODS); i++)
        expect_cheapest(&self, &blocks, ask(&self.bench, "block method=%s", METHODS[i]), 0);
    int minimal = 0;
    for (unsigned set = 0; set < SETS; set++)
        minimal += is_minimal(&blocks, set);
    EXPECT(strtol(result_get_text(ask(&self.bench, "winners for=block"), "minimal_winning_count"),
                  NULL, 10) == minimal);
    bench_free(&self.bench);
}

static void alternatives_come_in_order(uint64_t seed)
{
    struct sample self;
    begin(&self, seed, seed % KINDS);
    struct answers answers = blocks_of(&self, 0, 0);
    const char *method = METHODS[below(&self, 2) ? 0 : below(&self, COUNT_OF(METHODS))];
    char command[40];
    snprintf(command, sizeof(command), "block method=%s", method);
    expect_alternatives(&self, &answers, command);
    ask(&self.bench, "forget");
    memcpy(answers.has, self.wins, sizeof(answers.has));
    snprintf(command, sizeof(command), "seek method=%s", method);
    expect_alternatives(&self, &answers, command);
    bench_free(&self.bench);
}

/* Attackers are demanded and barred, and a block must have one agent or leave out one of two. */
static void requirements_bear_on_both_sides(uint64_t seed)
{
    struct sample self;
    begin(&self, seed, seed % KINDS);
    const int demanded = below(&self, 2 * self.count);
    const int barred = below(&self, 2 * self.count);
    const int one = below(&self, self.count);
    const int other = below(&self, self.count);
    const bool ties = below(&self, 2);
    if (demanded < self.count)
        ask(&self.bench, "require a%d", demanded);
    if (barred < self.count && barred != demanded)
        ask(&self.bench, "require not a%d", barred);
    ask(&self.bench, ties ? "require block not (a%d and a%d)" : "require block a%d", one, other);
    struct answers blocks = blocks_of(&self, demanded < self.count ? 1U << demanded : 0,
                                      barred < self.count ? 1U << barred : 0);
    for (unsigned set = 0; set < SETS; set++)
        blocks.has[set] &= ties ? !(set >> one & set >> other & 1) : set >> one & 1;
    expect_alternatives(&self, &blocks, "block");
    expect_cheapest(&self, &blocks, ask(&self.bench, "block method=position"), 0);
    bench_free(&self.bench);
}

static bool is_minimal_attack(const struct sample *self, unsigned attack)
{
    struct answers winners = {0};
    memcpy(winners.has, self->wins, sizeof(winners.has));
    return is_minimal(&winners, attack);
}

static void blocks_are_explained(uint64_t seed)
{
    struct sample self;
    begin(&self, seed, seed % KINDS);
    const struct answers blocks = blocks_of(&self, 0, 0);
    const unsigned set = below(&self, 1 << self.count);
    const json_t *result = ask(&self.bench, "why %s for=block", braces(set));
    const unsigned through = mask_of_names(json_object_get(result, "core"));
    EXPECT(result_get_flag(result, "winning") == blocks.has[set]);
    EXPECT(blocks.has[set] || (!(through & set) && is_minimal_attack(&self, through)));
    for (int agent = 0; blocks.has[set] && agent < self.count; agent++) {
        const json_t *need = json_object_get(json_object_get(result, "needs"),
                                             (char[]){'a', (char)('0' + agent), 0});
        EXPECT((need != NULL) == (set >> agent & 1));
        if (need && EXPECT(json_is_null(need) == blocks.has[set & ~(1U << agent)]) &&
            !json_is_null(need))
            EXPECT((mask_of_names(need) & set) == 1U << agent &&
                   is_minimal_attack(&self, mask_of_names(need)));
    }
    bench_free(&self.bench);
}

/* A graph's cheapest cut is that around some set of nodes with the start and without the goal. */
static void edges_are_cut_cheapest(uint64_t seed)
{
    struct sample self;
    begin(&self, seed, seed % 2 ? NETWORK : OWNED);
    int prices[NODES][NODES] = {{0}};
    for (int edge = 0; edge < NODES * NODES; edge++)
        if (self.ends[edge / NODES] >> edge % NODES & 1)
            ask(&self.bench, "cost block a%d->a%d=%d", edge / NODES, edge % NODES,
                prices[edge / NODES][edge % NODES] = below(&self, 7));
    int least = NONE;
    for (unsigned side = 1; side < 1U << (NODES - 1); side += 2) {
        int price = 0;
        for (int edge = 0; edge < NODES * NODES; edge++)
            if (side >> edge / NODES & 1 && !(side >> edge % NODES & 1))
                price += prices[edge / NODES][edge % NODES];
        least = price < least ? price : least;
    }
    for (int i = 0; i < 2; i++) {
        const json_t *result = ask(&self.bench, "block what=moves method=%s", METHODS[i]);
        EXPECT(result_has(result, "moves") && result_get_number(result, "cost") == least);
        EXPECT(i > 0 || result_get_number(result, "checks") == 0);
    }
    bench_free(&self.bench);
}

/* The fewest rules to forbid, by trying each rule of some play that is still left. */
static int fewest_rules(const struct plain_game *game, uint64_t forbidden, int most)
{
    const unsigned goal = mask_of_list(&game->strips->goal);
    uint64_t *used = memory_new(game->positions.count, sizeof(uint64_t));
    int_list queue = {0};
    LIST_PUSH(queue, 0);
    int end = -1;
    for (int next = 0; next < queue.count && end < 0; next++) {
        const struct plain_position *position = &game->positions.items[queue.items[next]];
        end = (position->state & goal) == goal ? queue.items[next] : -1;
        for (int i = 0; i < position->rules.count; i++) {
            const int target = position->targets.items[i];
            if (forbidden >> position->rules.items[i] & 1 || target == 0 || used[target])
                continue;
            used[target] = used[queue.items[next]] | UINT64_C(1) << position->rules.items[i];
            LIST_PUSH(queue, target);
        }
    }
    int fewest = end < 0 ? 0 : NONE;
    for (int rule = 0; end >= 0 && most > 0 && rule < game->strips->rules.count; rule++) {
        const int rest = used[end] >> rule & 1
                             ? fewest_rules(game, forbidden | UINT64_C(1) << rule, most - 1)
                             : NONE;
        fewest = rest + 1 < fewest ? rest + 1 : fewest;
    }
    free(queue.items);
    free(used);
    return fewest;
}

static void rules_are_forbidden_cheapest(uint64_t seed)
{
    enum { DEPTH = 5 };
    struct bench bench = bench_new(seed);
    EXPECT(bench.strips->rules.count <= 64);
    const int fewest = fewest_rules(&bench.plain, 0, DEPTH);
    const json_t *result = ask(&bench, "block what=moves");
    const double cost = result_has(result, "cost") ? result_get_number(result, "cost") : NONE;
    EXPECT(fewest == NONE ? cost > DEPTH : cost == fewest);
    bench_free(&bench);
}

int main(void)
{
    tap_property("every method finds the cheapest block, and all are counted",
                 every_method_blocks_cheapest, 160);
    tap_property("the alternatives to both answers come in order", alternatives_come_in_order, 320);
    tap_property("requirements bear on attackers and on blocks", requirements_bear_on_both_sides,
                 240);
    tap_property("each member of a block has an attack that only it stops", blocks_are_explained,
                 120);
    tap_property("a maximum flow cuts the cheapest edges", edges_are_cut_cheapest, 100);
    tap_property("the fewest rules are forbidden", rules_are_forbidden_cheapest, 150);
    return tap_done();
}
