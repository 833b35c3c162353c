/* The methods for large graphs, against brute force on small ones: landmark cuts, dual ascent, and
 * the flows and paths that `auto` chooses. Agents whom no play comes to make a graph count as
 * large.
 */
#include <string.h>

#include "support/forgery.h"
#include "support/tap.h"

enum { AGENTS = 10, SETS = 1 << AGENTS, MOST_NODES = 40, IDLERS = 70, NONE = 1000000 };
enum shape { SHARED, DISTINCT, CYCLIC, WIDE, PATH, CUT, CIRCUIT, SHAPES };

/* Nodes are bits. After the game's own come the goal and a dead end. In a circuit, the `agents` of
 * a gate are inputs too, and an odd owner makes it an AND. */
struct trial {
    struct bench bench;
    enum shape shape;
    int count;
    uint64_t ends[MOST_NODES], starts;
    unsigned agents[MOST_NODES];
    int owners[MOST_NODES];
    bool picks, has_cycles;
    int wages[AGENTS];
    unsigned demanded, barred;
    bool wins[SETS];
};

static struct {
    int splits, flows, paths, deals, cases, refusals;
} seen;

static int below(struct trial *self, int bound)
{
    return random_below(&self->bench.random, bound);
}

static uint64_t bit(int node)
{
    return UINT64_C(1) << node;
}

/* In a path or a cut the first node may be a plain choice, which the network does not show. */
static void draw_node(struct trial *self, int node)
{
    const int goal = self->count;
    const bool is_network = self->shape == PATH || self->shape == CUT;
    self->owners[node] = node < AGENTS ? node : below(self, AGENTS);
    const int degree = self->shape == WIDE && node == 0 ? 30 : 2 + below(self, 2);
    for (int i = 0; i < degree; i++) {
        const int ahead = node + 1 + below(self, degree > 3 ? 20 : self->count == AGENTS ? 3 : 7);
        const int next = self->has_cycles && below(self, 4) == 0 ? below(self, goal) : ahead;
        self->ends[node] |= bit(next < goal ? next : goal + (self->shape == CUT));
    }
    if (is_network && (node > 0 || below(self, 2)))
        self->ends[node] |= bit(goal + (self->shape == PATH));
    if (!is_network && self->shape != CIRCUIT && node > 0 && below(self, 5) < 2)
        self->ends[node] |= bit(goal + 1);
    for (int i = below(self, 3); i > 0; i--)
        self->agents[node] |= 1U << below(self, AGENTS);
}

static bool node_is_won(const struct trial *self, int node, uint64_t won, unsigned set)
{
    const bool all = !(self->ends[node] & ~won);
    const bool some = (self->ends[node] & won) != 0;
    if (self->shape != CIRCUIT)
        return all || (some && set >> self->owners[node] & 1);
    return self->owners[node] % 2 ? all && !(self->agents[node] & ~set)
                                  : some || self->agents[node] & set;
}

static bool wins_plainly(const struct trial *self, unsigned set)
{
    uint64_t won = bit(self->count);
    for (uint64_t before = 0; won != before;) {
        before = won;
        for (int node = self->count - 1; node >= 0; node--)
            won |= node_is_won(self, node, won, set) ? bit(node) : 0;
    }
    return self->picks ? (won & self->starts) != 0 : !(self->starts & ~won);
}

static void write_edges(FILE *out, const struct trial *self)
{
    fputs("from,to,owner\n", out);
    for (int from = 0; from < self->count; from++)
        for (int to = 0; to < self->count + 2; to++)
            if (self->ends[from] & bit(to))
                fprintf(out, "n%d,n%d,a%d\n", from, to, self->owners[from]);
    for (int idler = 0; idler < IDLERS; idler++)
        fprintf(out, "m%d,n%d,z%d\n", idler, self->count, idler);
}

static void write_gates(FILE *out, const struct trial *self)
{
    for (int agent = 0; agent < AGENTS + IDLERS; agent++)
        fprintf(out, "agent %c%d\n", agent < AGENTS ? 'a' : 'z', agent);
    fprintf(out, "goal n0\nn%d = true\n", self->count);
    for (int gate = 0; gate < self->count; gate++) {
        const char *connective = self->owners[gate] % 2 ? "and" : "or";
        fprintf(out, "n%d = %s", gate, self->owners[gate] % 2 ? "true" : "false");
        for (int agent = 0; agent < AGENTS; agent++)
            if (self->agents[gate] >> agent & 1)
                fprintf(out, " %s a%d", connective, agent);
        for (int input = 0; input <= self->count; input++)
            if (self->ends[gate] & bit(input))
                fprintf(out, " %s n%d", connective, input);
        fputc('\n', out);
    }
}

static void load(struct trial *self)
{
    const bool is_circuit = self->shape == CIRCUIT;
    char *path = text_format("%s/graph.%s", self->bench.folder, is_circuit ? "circuit" : "csv");
    FILE *file = memory_checked(fopen(path, "w"));
    (is_circuit ? write_gates : write_edges)(file, self);
    fclose(file);
    if (is_circuit)
        ask(&self->bench, "load %s", path);
    else if (self->starts == 1)
        ask(&self->bench, "load %s start=n0 goal=n%d", path, self->count);
    else
        ask(&self->bench, "load %s start={n0, n1} starts=%s goal=n%d", path,
            self->picks ? "any" : "every", self->count);
    remove(path);
    free(path);
}

static void trial_begin(struct trial *self, uint64_t seed)
{
    *self = (struct trial){.bench = bench_new(seed), .shape = seed % SHAPES, .starts = 1};
    const bool is_network = self->shape == PATH || self->shape == CUT;
    self->count = is_network || self->shape == DISTINCT
                      ? AGENTS
                      : MOST_NODES - below(self, self->shape == WIDE ? 10 : 30);
    self->has_cycles = self->shape == CYCLIC || (self->shape != SHARED && below(self, 3) == 0);
    for (int node = 0; node < self->count; node++)
        draw_node(self, node);
    if (self->shape != CIRCUIT && below(self, 4) == 0) {
        self->starts = 3;
        self->picks = below(self, 2);
    }
    load(self);
    const bool is_even = below(self, 3) == 0;
    for (int agent = 0; agent < AGENTS; agent++) {
        self->wages[agent] = is_even ? 1 : agent == 0 && below(self, 2) ? 100 : below(self, 9);
        ask(&self->bench, "cost hire a%d=%d", agent, self->wages[agent]);
        ask(&self->bench, "cost block a%d=%d", agent, self->wages[agent]);
    }
    for (unsigned set = 0; set < SETS; set++)
        self->wins[set] = wins_plainly(self, set);
}

static void draw_requirements(struct trial *self)
{
    const int demanded = below(self, 3 * AGENTS);
    const int barred = below(self, 2 * AGENTS);
    if (demanded < AGENTS) {
        ask(&self->bench, "require a%d", demanded);
        self->demanded = 1U << demanded;
    }
    if (barred < AGENTS && barred != demanded) {
        ask(&self->bench, "require not a%d", barred);
        self->barred = 1U << barred;
    }
}

static void list_answers(const struct trial *self, bool of_blocks, bool *answers)
{
    for (unsigned set = 0; set < SETS; set++)
        answers[set] = of_blocks
                           ? !self->wins[((SETS - 1) & ~set & ~self->barred) | self->demanded]
                           : self->wins[set] && !(set & self->barred) && !(self->demanded & ~set);
}

static int wages_of(const struct trial *self, unsigned set)
{
    int wages = 0;
    for (int agent = 0; agent < AGENTS; agent++)
        wages += set >> agent & 1 ? self->wages[agent] : 0;
    return wages;
}

/* Returns the answer. */
static unsigned expect_cheapest(const struct trial *self, const bool *answers, const json_t *result,
                                unsigned without)
{
    int least = NONE;
    for (unsigned set = 0; set < SETS; set++)
        if (answers[set] && !(set & without) && wages_of(self, set) < least)
            least = wages_of(self, set);
    if (!EXPECT(result_has(result, "cost") == (least < NONE)) || least == NONE ||
        !EXPECT(result_get_number(result, "cost") == least))
        return 0;
    const unsigned set = mask_of_names(json_object_get(result, "coalition"));
    EXPECT(wages_of(self, set) == least && answers[set] && !(set & without));
    return set;
}

/* Every core that the trace tells of meets every answer. */
static void follow_trace(struct trial *self, const bool *answers)
{
    const json_t *events = json_object_get(ask(&self->bench, "trace"), "events");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        const char *why = result_get_text(event, "why");
        seen.splits += strstr(why, "hired or not") != NULL;
        seen.flows += strstr(why, "flow") != NULL;
        seen.paths += strstr(why, "shortest path") != NULL;
        if (!result_has(event, "core") || !*why || strstr(why, "loser"))
            continue;
        const unsigned core = mask_of_names(json_object_get(event, "core"));
        for (unsigned set = 0; set < SETS; set++)
            if (answers[set] && !EXPECT(set & core))
                break;
    }
}

static void expect_search(struct trial *self, const bool *answers, const char *command)
{
    ask(&self->bench, "forget");
    expect_cheapest(self, answers, ask(&self->bench, "%s", command), 0);
    follow_trace(self, answers);
}

static void searches_find_the_cheapest(uint64_t seed)
{
    struct trial self;
    trial_begin(&self, seed);
    draw_requirements(&self);
    bool answers[SETS];
    list_answers(&self, false, answers);
    expect_search(&self, answers, "seek");
    expect_search(&self, answers, "seek method=landmarks");
    expect_search(&self, answers, "seek method=ascent");
    list_answers(&self, true, answers);
    expect_search(&self, answers, "block");
    if (self.shape != CIRCUIT)
        expect_search(&self, answers, "block method=hitting engine=explicit");
    if (!self.has_cycles || bench_try(&self.bench, "block method=landmarks"))
        expect_search(&self, answers, "block method=landmarks");
    bench_free(&self.bench);
}

static void workers_find_the_cheapest(uint64_t seed)
{
    struct trial self;
    trial_begin(&self, seed);
    draw_requirements(&self);
    ask(&self.bench, "set jobs %d", 2 + below(&self, 4) / 3);
    bool answers[SETS];
    for (int blocks = 0; blocks <= !self.has_cycles; blocks++) {
        list_answers(&self, blocks, answers);
        const json_t *result = ask(&self.bench, "%s solo=0 method=%s", blocks ? "block" : "seek",
                                   below(&self, 4) ? "landmarks" : "auto");
        expect_cheapest(&self, answers, result, 0);
        seen.deals += result_has(result, "workers");
        /* The knowledge has nothing that holds only for one worker's cases. */
        expect_cheapest(&self, answers,
                        ask(&self.bench, "%s method=hitting", blocks ? "block" : "seek"), 0);
    }
    bench_free(&self.bench);
}

static void expect_alternatives(struct trial *self, bool of_blocks, const char *command)
{
    enum { TOP = 6 };
    bool answers[SETS];
    list_answers(self, of_blocks, answers);
    const json_t *result = ask(&self->bench, "%s top=%d without=yes", command, TOP);
    const char *name = NULL;
    const json_t *rival = NULL;
    json_object_foreach(json_object_get(result, "without"), name, rival)
        expect_cheapest(self, answers, rival, 1U << (name[1] - '0'));
    const json_t *ranking = json_object_get(result, "ranking");
    for (size_t i = 0; i < json_array_size(ranking); i++) {
        const unsigned answer = expect_cheapest(self, answers, json_array_get(ranking, i), 0);
        for (unsigned set = 0; set < SETS; set++)
            answers[set] &= (answer & ~set) != 0;
    }
    EXPECT(json_array_size(ranking) == TOP || !memchr(answers, true, sizeof(answers)));
}

static void alternatives_come_in_order(uint64_t seed)
{
    struct trial self;
    trial_begin(&self, seed);
    static const char *const seeks[] = {"seek", "seek method=landmarks", "seek method=ascent"};
    expect_alternatives(&self, false, seeks[below(&self, COUNT_OF(seeks))]);
    expect_alternatives(&self, true,
                        self.has_cycles || below(&self, 2) ? "block" : "block method=landmarks");
    bench_free(&self.bench);
}

static void ties_are_respected(uint64_t seed)
{
    struct trial self;
    trial_begin(&self, seed);
    bool answers[SETS];
    list_answers(&self, false, answers);
    for (int i = 0; i < 3; i++) {
        const int one = below(&self, AGENTS);
        const int other = below(&self, AGENTS);
        ask(&self.bench, i ? "require not (a%d and a%d)" : "require a%d -> a%d", one, other);
        for (unsigned set = 0; set < SETS; set++)
            answers[set] &= !(set >> one & 1) || (set >> other & 1) == (i == 0);
    }
    expect_search(&self, answers, "seek method=landmarks");
    expect_search(&self, answers, "seek");
    bench_free(&self.bench);
}

/* A proof that claims a dearer answer, and is otherwise sound, must fail by its bound. */
static void refuse_dearer_answer(struct trial *self, const json_t *proof, const char *path,
                                 bool of_blocks)
{
    const unsigned answer = mask_of_names(json_object_get(proof, "coalition"));
    for (int agent = 0; agent < AGENTS; agent++) {
        if ((answer | self->barred | self->demanded) >> agent & 1 || self->wages[agent] == 0)
            continue;
        json_t *forgery = json_deep_copy(proof);
        json_array_append_new(json_object_get(forgery, "coalition"), json_sprintf("a%d", agent));
        result_put_number(forgery, "cost", wages_of(self, answer | 1U << agent));
        EXPECT(!is_valid(&self->bench, forgery, path));
        EXPECT(strstr(result_get_text(self->bench.result, "flaw"),
                      of_blocks ? "cheaper block" : "cheaper coalition"));
        for (int i = 0; i < 12 && result_has(proof, "cases"); i++) {
            tamper(json_object_get(forgery, "cases"), &self->bench.random);
            seen.refusals += EXPECT(!is_valid(&self->bench, forgery, path));
        }
        json_decref(forgery);
        return;
    }
}

static void proofs_pass_where_true(uint64_t seed)
{
    struct trial self;
    trial_begin(&self, seed);
    draw_requirements(&self);
    char *path = text_format("%s/proof.json", self.bench.folder);
    for (int of_blocks = 0; of_blocks < 2; of_blocks++) {
        bool answers[SETS];
        list_answers(&self, of_blocks, answers);
        expect_cheapest(&self, answers,
                        ask(&self.bench, "certify %s%s", path, of_blocks ? " for=block" : ""), 0);
        json_t *proof = json_load_file(path, 0, NULL);
        EXPECT(is_valid(&self.bench, proof, path));
        seen.cases += json_array_size(json_object_get(proof, "cases")) > 1;
        if (result_has(proof, "cost"))
            refuse_dearer_answer(&self, proof, path, of_blocks);
        json_decref(proof);
        remove(path);
    }
    free(path);
    bench_free(&self.bench);
}

/* Where each node has its own owner, cases give way to others. Those of a proof do not. */
static void dominance_loses_no_winner(uint64_t seed)
{
    enum { LAYERS = 10, WIDTH = 8 };
    struct bench bench = bench_new(seed);
    char *path = text_format("%s/rows.csv", bench.folder);
    FILE *file = memory_checked(fopen(path, "w"));
    fputs("from,to,owner\n", file);
    for (int node = 0; node < LAYERS * WIDTH; node++) {
        const int kind = 'a' + random_below(&bench.random, 3);
        for (int i = 0; i < 3; i++)
            fprintf(file, "n%d,n%d,a%d%c\n", node,
                    (node / WIDTH + 1) * WIDTH + (node + random_below(&bench.random, 4)) % WIDTH,
                    node, kind);
        if (random_chance(&bench.random, 0.3))
            fprintf(file, "n%d,lost,a%d%c\n", node, node, kind);
    }
    for (int node = LAYERS * WIDTH; node < (LAYERS + 1) * WIDTH; node++)
        fprintf(file, "n%d,goal,last\n", node);
    fclose(file);
    ask(&bench, "load %s start=n0 goal=goal", path);
    remove(path);
    ask(&bench, "cost hire *a=2 *b=3 *c=%d", 2 + (int)(seed % 3));
    const double cost = result_get_number(ask(&bench, "seek method=landmarks"), "cost");
    ask(&bench, "certify %s", path);
    EXPECT(text_equal(result_get_text(ask(&bench, "audit %s", path), "bound"), "cases"));
    EXPECT(result_get_number(bench.result, "cost") == cost);
    remove(path);
    free(path);
    bench_free(&bench);
}

/* Rows of nodes that may each win at once, so long that a preflow takes over from the paths. The
 * audit of the flow's packing stands in for brute force. */
static void long_cuts_are_proven(uint64_t seed)
{
    enum { LAYERS = 120, WIDTH = 40 };
    struct bench bench = bench_new(seed);
    char *path = text_format("%s/cut.csv", bench.folder);
    FILE *file = memory_checked(fopen(path, "w"));
    fputs("from,to,owner\n", file);
    for (int node = 0; node < LAYERS * WIDTH; node++) {
        if (node < WIDTH)
            fprintf(file, "start,n%d,root\n", node);
        fprintf(file, "n%d,goal,a%d%c\n", node, node, 'a' + node * node % 11);
        for (int i = 0; i < 3; i++)
            fprintf(file, "n%d,n%d,a%d%c\n", node,
                    (node / WIDTH + 1) * WIDTH + (node + random_below(&bench.random, 7)) % WIDTH,
                    node, 'a' + node * node % 11);
    }
    fclose(file);
    ask(&bench, "load %s start=start goal=goal", path);
    ask(&bench, "cost hire root=100000 *a=0 *b=7 *d=12 *e=17 *f=23 *j=31");
    const double cost = result_get_number(ask(&bench, "seek"), "cost");
    EXPECT(cost > 0 && result_get_number(bench.result, "checks") == 0);
    remove(path);
    ask(&bench, "certify %s", path);
    EXPECT(result_get_number(ask(&bench, "audit %s", path), "cost") == cost);
    remove(path);
    free(path);
    bench_free(&bench);
}

int main(void)
{
    tap_property("every method finds the cheapest winner and block", searches_find_the_cheapest,
                 360);
    tap_tally("those had splits, flows and paths",
              seen.splits > 0 && seen.flows > 0 && seen.paths > 0);
    tap_property("so do workers", workers_find_the_cheapest, 360);
    tap_tally("some of those had workers", seen.deals > 10);
    tap_property("alternatives come in order", alternatives_come_in_order, 120);
    tap_property("requirements that tie agents are respected", ties_are_respected, 120);
    tap_property("proofs pass, and those of dearer answers do not", proofs_pass_where_true, 150);
    tap_tally("some of those were by cases", seen.cases > 0 && seen.refusals > 0);
    tap_property("dominance loses no winner", dominance_loses_no_winner, 150);
    tap_property("a long cut has a packing", long_cuts_are_proven, 2);
    return tap_done();
}
