/* Blocks and alternatives, against brute force on every kind of problem. */
#include <string.h>

#include "support/sample.h"
#include "support/tap.h"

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
        if (answers->has[set] && !(set & without) && sample_price(self, set) < least)
            least = sample_price(self, set);
    return least;
}

static void expect_cheapest(const struct sample *self, const struct answers *answers,
                            const json_t *result, unsigned without)
{
    const int least = least_price(self, answers, without);
    if (!EXPECT(result_has(result, "cost") == (least < NONE)) || least == NONE)
        return;
    const unsigned set = mask_of_names(json_object_get(result, "coalition"));
    EXPECT(result_get_number(result, "cost") == least && sample_price(self, set) == least);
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

static const char *const METHODS[] = {"auto",     "hitting",   "coalition",
                                      "position", "dichotomy", "maxsat"};

/* Only circuits and graphs have the clauses with which the last can block. */
static int method_count(const struct sample *self)
{
    return COUNT_OF(METHODS) - (self->kind == STRIPS || self->kind >= VOTE);
}

static void every_method_blocks_cheapest(uint64_t seed)
{
    struct sample self;
    sample_begin(&self, seed, seed % KINDS);
    const struct answers blocks = blocks_of(&self, 0, 0);
    for (int i = 0; i < method_count(&self); i++)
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
    sample_begin(&self, seed, seed % KINDS);
    struct answers answers = blocks_of(&self, 0, 0);
    const char *method = METHODS[below(&self, 2) ? 0 : below(&self, method_count(&self))];
    char command[40];
    snprintf(command, sizeof(command), "block method=%s", method);
    expect_alternatives(&self, &answers, command);
    ask(&self.bench, "forget");
    memcpy(answers.has, self.wins, sizeof(answers.has));
    if (self.kind == STRIPS && below(&self, 2))
        method = "maxsat";
    snprintf(command, sizeof(command), "seek method=%s", method);
    expect_alternatives(&self, &answers, command);
    bench_free(&self.bench);
}

/* Attackers are demanded and barred, and a block must have one agent or leave out one of two. */
static void requirements_bear_on_both_sides(uint64_t seed)
{
    struct sample self;
    sample_begin(&self, seed, seed % KINDS);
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
    if (method_count(&self) == COUNT_OF(METHODS))
        expect_alternatives(&self, &blocks, "block method=maxsat");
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
    sample_begin(&self, seed, seed % KINDS);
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
    sample_begin(&self, seed, seed % 2 ? NETWORK : OWNED);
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
