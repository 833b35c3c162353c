/* Circuits and votes against truth tables: every command, on random gates with sharing, cycles,
 * negation and weights, and with random wages and requirements. */
#include <math.h>
#include <string.h>

#include "entente/base/random.h"
#include "entente/coalition/problem.h"
#include "entente/coalition/proof.h"
#include "support/tap.h"

enum { MOST_AGENTS = 9, MOST_GATES = 12, ALL = 1 << MOST_AGENTS };
enum shape { SHAPE_TREE, SHAPE_CYCLIC, SHAPE_NEGATED, SHAPE_WEIGHTED, SHAPE_VOTE, SHAPES };

/* The gates as they were drawn, apart from the product's own form. Nodes are agents, then gates. */
struct sample {
    struct random random;
    int agents, gates;
    struct {
        int64_t threshold;
        int count;
        struct wire inputs[MOST_AGENTS];
    } drawn[MOST_GATES];
    int goal;
    bool wins[ALL];
    double wages[MOST_AGENTS];
    unsigned demanded, barred;
    struct circuit *circuit;
    struct problem *problem;
};

static int below(struct sample *self, int bound)
{
    return random_below(&self->random, bound);
}

static void draw_gate(struct sample *self, int gate, enum shape shape)
{
    const int choices = self->agents + (shape == SHAPE_CYCLIC ? self->gates : gate);
    int64_t total = 0;
    self->drawn[gate].count = below(self, 12) == 0 ? below(self, 2) : 2 + below(self, 3);
    for (int i = 0; i < self->drawn[gate].count; i++) {
        const bool is_recent = gate > 0 && below(self, 3) == 0;
        const int node = is_recent ? self->agents + gate - 1 : below(self, choices);
        const bool negates = shape == SHAPE_NEGATED && below(self, 4) == 0;
        const int weight = shape == SHAPE_WEIGHTED ? 1 + below(self, 5) : 1;
        self->drawn[gate].inputs[i] = (struct wire){literal_of(node) + negates, weight};
        total += weight;
    }
    const int kind = below(self, 5);
    self->drawn[gate].threshold = kind < 2 ? 1 : kind < 4 ? total : below(self, (int)total + 2);
}

/* Up to three comparisons, of the members or of one or two columns, under one gate. */
static void draw_vote(struct sample *self)
{
    int64_t columns[3][MOST_AGENTS] = {{0}};
    const int unit = 1 + below(self, 3);
    for (int agent = 0; agent < self->agents; agent++)
        for (int column = 0; column < 3; column++)
            columns[column][agent] = column == 0 ? 1 : unit * below(self, 12);
    const int top = 1 + below(self, 3);
    self->gates = top + 1;
    for (int gate = 0; gate < top; gate++) {
        const int64_t *weights = columns[below(self, 7) == 0 ? 2 : below(self, 3) > 0];
        int64_t total = 0;
        for (int agent = 0; agent < self->agents; agent++) {
            self->drawn[gate].inputs[agent] = (struct wire){literal_of(agent), weights[agent]};
            total += weights[agent];
        }
        self->drawn[gate].count = self->agents;
        self->drawn[gate].threshold = below(self, (int)total + 2);
        self->drawn[top].inputs[gate] = (struct wire){literal_of(self->agents + gate), 1};
    }
    self->drawn[top].count = top;
    self->drawn[top].threshold = 1 + below(self, top);
}

static bool literal_holds(unsigned nodes, int literal)
{
    return (nodes >> literal_variable(literal) & 1) != literal_is_negated(literal);
}

/* Without cycles the first pass is right. With them nothing is negated, so the passes only add. */
static bool evaluate(const struct sample *self, unsigned nodes)
{
    for (int pass = 0; pass < self->gates; pass++) {
        for (int gate = 0; gate < self->gates; gate++) {
            int64_t weight = 0;
            for (int i = 0; i < self->drawn[gate].count; i++)
                if (literal_holds(nodes, self->drawn[gate].inputs[i].literal))
                    weight += self->drawn[gate].inputs[i].weight;
            nodes |= (unsigned)(weight >= self->drawn[gate].threshold) << (self->agents + gate);
        }
    }
    return literal_holds(nodes, self->goal);
}

static struct circuit *build(const struct sample *self)
{
    struct circuit *circuit = circuit_new();
    for (int agent = 0; agent < self->agents; agent++)
        circuit_add_agent(circuit, (char[]){(char)('a' + agent), 0}, 0);
    for (int gate = 0; gate < self->gates; gate++) {
        const int node = circuit_add_gate(circuit, NULL, 0);
        circuit->nodes.items[node].threshold = self->drawn[gate].threshold;
        for (int i = 0; i < self->drawn[gate].count; i++)
            circuit_connect(circuit, node, self->drawn[gate].inputs[i].literal,
                            self->drawn[gate].inputs[i].weight);
    }
    struct error error = {0};
    EXPECT(circuit_finish(circuit, self->goal, true, NULL, &error));
    return circuit;
}

static void require(struct tariff *tariff, const struct circuit *circuit, const char *text)
{
    const struct grammar grammar = {.vocabulary = &circuit->agents, .arithmetic = true};
    LIST_PUSH(tariff->requirements, formula_parse(text, &grammar, NULL));
}

/* With `ties`, the first two agents will not team up. */
static void sample_begin(struct sample *self, uint64_t seed, bool ties)
{
    *self = (struct sample){.random = {seed}};
    const enum shape shape = seed % SHAPES;
    self->agents = 2 + below(self, MOST_AGENTS - 1);
    self->gates = 1 + below(self, MOST_GATES);
    for (int gate = 0; shape != SHAPE_VOTE && gate < self->gates; gate++)
        draw_gate(self, gate, shape);
    if (shape == SHAPE_VOTE)
        draw_vote(self);
    self->goal = literal_of(self->agents + self->gates - 1) +
                 (shape == SHAPE_NEGATED && below(self, 4) == 0);
    for (unsigned coalition = 0; coalition < 1U << self->agents; coalition++) {
        self->wins[coalition] = evaluate(self, coalition);
        for (int agent = 0; agent < self->agents; agent++)
            self->wins[coalition] |= self->wins[coalition & ~(1U << agent)];
    }
    self->circuit = build(self);

    struct tariff tariff = {.agent_count = self->agents, .wages = self->wages};
    const bool fixes = below(self, 2);
    for (int agent = 0; agent < self->agents; agent++) {
        self->wages[agent] = below(self, 6);
        const int lot = fixes && !(ties && agent < 2) ? below(self, 6) : -1;
        char *text = text_format("%s%c", lot == 0 ? "not " : "", 'a' + agent);
        if (lot == 0 || lot == 1)
            require(&tariff, self->circuit, text);
        self->barred |= (unsigned)(lot == 0) << agent;
        self->demanded |= (unsigned)(lot == 1) << agent;
        free(text);
    }
    if (ties)
        require(&tariff, self->circuit, "not (a and b)");
    self->problem = circuit_problem(self->circuit, knowledge_new(self->agents), terms_new(&tariff));
    knowledge_release(self->problem->knowledge);
}

static void sample_end(struct sample *self)
{
    problem_free(self->problem);
    circuit_release(self->circuit);
}

/* Runs to the end, and gives the result. A `product` is handed over too. */
static json_t *finish(struct run *run, json_t **product)
{
    watchdog_arm(0, 0);
    json_t *result = json_object();
    EXPECT(run_advance(run, 0, NULL) == STOP_NONE);
    run_report(run, result);
    if (product)
        *product = json_incref(run->product);
    run_free(run);
    return result;
}

static unsigned bits_of(const json_t *names)
{
    unsigned bits = 0;
    for (size_t i = 0; i < json_array_size(names); i++)
        bits |= 1U << (*json_string_value(json_array_get(names, i)) - 'a');
    return bits;
}

static struct set *set_of(const struct sample *self, unsigned bits)
{
    struct set *set = set_new(self->agents);
    set->words[0] = bits;
    return set;
}

static bool is_allowed(const struct sample *self, unsigned coalition)
{
    return !(coalition & self->barred) && !(self->demanded & ~coalition);
}

static double wages_of(const struct sample *self, unsigned coalition)
{
    double wages = 0;
    for (int agent = 0; agent < self->agents; agent++)
        wages += coalition >> agent & 1 ? self->wages[agent] : 0;
    return wages;
}

static double least_cost(const struct sample *self, bool ties)
{
    double least = INFINITY;
    for (unsigned coalition = 0; coalition < 1U << self->agents; coalition++)
        if (self->wins[coalition] && is_allowed(self, coalition) && !(ties && coalition % 4 == 3))
            least = fmin(least, wages_of(self, coalition));
    return least;
}

static bool has_cost(const json_t *result, double cost)
{
    return isinf(cost) ? !result_has(result, "cost")
                       : result_has(result, "cost") && result_get_number(result, "cost") == cost;
}

static void oracle_is_right(uint64_t seed)
{
    struct sample self;
    sample_begin(&self, seed, false);
    struct oracle *oracle = self.problem->ops->oracle(self.problem, &default_checking, NULL);
    const unsigned everyone = (1U << self.agents) - 1;
    for (int trial = 0; trial < 20; trial++) {
        const unsigned coalition = below(&self, (int)everyone + 1);
        struct set *set = set_of(&self, coalition);
        const enum insight insight = trial % 2 ? INSIGHT_CHEAP : INSIGHT_SMALL_CORES;
        oracle->ops->ask(oracle, &(struct question){set, insight, 0});
        struct answer answer = {0};
        while (answer.verdict == VERDICT_PENDING)
            oracle->ops->work(oracle, &answer);
        EXPECT((answer.verdict == VERDICT_WINS) == self.wins[coalition]);
        EXPECT(self.wins[coalition] || answer.cores.count > 0);
        for (int i = 0; i < answer.cores.count; i++) {
            const unsigned core = (unsigned)answer.cores.items[i]->words[0];
            EXPECT(!(core & coalition) && !self.wins[everyone & ~core]);
            if (insight == INSIGHT_SMALL_CORES && !self.circuit->has_negation)
                SET_EACH(agent, answer.cores.items[i])
                    EXPECT(self.wins[(everyone & ~core) | 1U << agent]);
        }
        set_list_clear(&answer.cores);
        free(set);
    }
    oracle->ops->free(oracle);
    sample_end(&self);
}

static bool is_beyond(const struct circuit *circuit, const char *method)
{
    bool counts = false;
    for (int node = 0; node < circuit->nodes.count; node++)
        counts |= circuit->nodes.items[node].threshold > 1 &&
                  circuit->nodes.items[node].threshold < circuit->nodes.items[node].total;
    if (text_equal(method, "landmarks"))
        return circuit->has_negation || counts;
    if (text_equal(method, "ascent"))
        return circuit->has_negation || circuit->has_weights;
    return text_equal(method, "maxsat") && circuit->has_weights;
}

static void seekers_find_the_cheapest(uint64_t seed)
{
    const bool ties = seed / SHAPES % 3 == 0;
    for (int method = 0; seek_method_name(method); method++) {
        struct sample self;
        sample_begin(&self, seed, ties);
        const struct seek_options options = {.method = seek_method_name(method)};
        struct error refusal = {0};
        struct run *run = problem_seek(self.problem, options, default_checking, &refusal);
        error_clear(&refusal);
        if (!run) {
            EXPECT(is_beyond(self.circuit, options.method));
            sample_end(&self);
            continue;
        }
        json_t *result = finish(run, NULL);
        const unsigned found = bits_of(json_object_get(result, "coalition"));
        EXPECT(has_cost(result, least_cost(&self, ties)));
        EXPECT(!result_has(result, "cost") || (self.wins[found] && is_allowed(&self, found) &&
                                               has_cost(result, wages_of(&self, found))));
        json_decref(result);
        sample_end(&self);
    }
}

/* Whether a winner has no open member to spare, or a loser no room for another. */
static bool is_extreme(const struct sample *self, unsigned coalition)
{
    for (int agent = 0; agent < self->agents; agent++) {
        const unsigned other = coalition ^ 1U << agent;
        if (is_allowed(self, other) && self->wins[other] == self->wins[coalition] &&
            (other < coalition) == self->wins[coalition])
            return false;
    }
    return true;
}

static long count_in(const json_t *object, const char *field)
{
    return strtol(result_get_text(object, field), NULL, 10);
}

/* Whether a list has each of the wanted coalitions once, and no other. */
static bool lists_just(const json_t *list, const bool *wanted)
{
    bool listed[ALL] = {false};
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (listed[bits_of(json_array_get(list, i))])
            return false;
        listed[bits_of(json_array_get(list, i))] = true;
    }
    return memcmp(listed, wanted, sizeof(listed)) == 0;
}

static void winners_are_counted(uint64_t seed)
{
    struct sample self;
    const bool ties = seed / SHAPES % 3 == 0;
    sample_begin(&self, seed, ties);
    const double least = least_cost(&self, ties);
    long winning = 0;
    long extreme[2] = {0};
    long cheap = 0;
    unsigned in_all = ~0U;
    unsigned in_some = 0;
    bool minimal[ALL] = {false};
    bool cheapest[ALL] = {false};
    for (unsigned coalition = 0; coalition < 1U << self.agents; coalition++) {
        if (!is_allowed(&self, coalition))
            continue;
        const bool wins = self.wins[coalition];
        winning += wins;
        extreme[wins] += is_extreme(&self, coalition);
        minimal[coalition] = wins && is_extreme(&self, coalition);
        in_all &= wins ? coalition : ~0U;
        in_some |= minimal[coalition] ? coalition : 0;
        cheapest[coalition] =
            wins && wages_of(&self, coalition) == least && !(ties && coalition % 4 == 3);
        cheap += cheapest[coalition];
    }
    json_t *result = finish(problem_winners(self.problem, ALL, default_checking, NULL), NULL);
    const unsigned open = ((1U << self.agents) - 1) & ~self.demanded & ~self.barred;
    EXPECT(count_in(result, "winning_count") == winning);
    EXPECT(count_in(result, "minimal_winning_count") == extreme[true]);
    EXPECT(count_in(result, "maximal_losing_count") == extreme[false]);
    EXPECT(has_cost(result, least) && count_in(result, "cheapest_count") == cheap);
    EXPECT(lists_just(json_object_get(result, "minimal"), minimal));
    EXPECT(lists_just(json_object_get(result, "cheapest"), cheapest));
    EXPECT(bits_of(json_object_get(result, "essential")) == (winning ? in_all & open : 0));
    EXPECT(bits_of(json_object_get(result, "dummies")) == (open & ~in_some));
    json_decref(result);

    /* The knowledge now has an order of its own, which a saved copy must keep. */
    json_t *saved = knowledge_save(self.problem->knowledge);
    struct knowledge *restored = knowledge_new(self.agents);
    EXPECT(knowledge_restore(restored, saved));
    for (unsigned coalition = 0; coalition < 1U << self.agents; coalition++) {
        struct set *set = set_of(&self, coalition);
        EXPECT(knowledge_wins(restored, set) == self.wins[coalition]);
        free(set);
    }
    knowledge_release(restored);
    json_decref(saved);
    sample_end(&self);
}

static void power_is_exact(uint64_t seed)
{
    struct sample self;
    sample_begin(&self, seed, false);
    json_t *result = finish(problem_power(self.problem, default_checking, NULL), NULL);
    const unsigned fixed = self.demanded | self.barred;
    const int open = self.agents - __builtin_popcount(fixed);
    EXPECT((int)json_object_size(json_object_get(result, "banzhaf")) == open);
    for (int agent = 0; agent < self.agents; agent++) {
        long swings = 0;
        double shapley = 0;
        for (unsigned others = 0; others < 1U << self.agents; others++) {
            if (fixed >> agent & 1 || !is_allowed(&self, others) || self.wins[others] ||
                !self.wins[others | 1U << agent])
                continue;
            const int size = __builtin_popcount(others & ~fixed);
            swings++;
            shapley += tgamma(size + 1) * tgamma(open - size) / tgamma(open + 1);
        }
        const char name[] = {(char)('a' + agent), 0};
        EXPECT(count_in(json_object_get(result, "swings"), name) == swings);
        EXPECT(fabs(result_get_number(json_object_get(result, "shapley"), name) - shapley) < 1e-12);
        EXPECT(result_get_number(json_object_get(result, "absolute_banzhaf"), name) ==
               ldexp((double)swings, 1 - open));
    }
    json_decref(result);
    sample_end(&self);
}

static void explanations_hold(uint64_t seed)
{
    struct sample self;
    sample_begin(&self, seed, false);
    const unsigned coalition = below(&self, 1 << self.agents);
    double least = INFINITY;
    for (unsigned added = 0; added < 1U << self.agents; added++)
        if (self.wins[coalition | added])
            least = fmin(least, wages_of(&self, added));
    struct set *set = set_of(&self, coalition);
    json_t *result = finish(self.problem->ops->explain(self.problem, set, NULL), NULL);
    const unsigned missing = bits_of(json_object_get(result, "missing"));
    EXPECT(result_get_flag(result, "winning") == self.wins[coalition]);
    EXPECT(result_has(result, "missing") == isfinite(least));
    EXPECT(isinf(least) || (!(missing & coalition) && wages_of(&self, missing) == least));

    /* The leaves of the derivation meet the goal by themselves. */
    unsigned leaves = 0;
    const json_t *rows = json_object_get(result, "derivation");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (result_get_flag(row, "agent") && !result_get_flag(row, "negated"))
            leaves |= 1U << (*result_get_text(row, "name") - 'a');
    }
    EXPECT(isinf(least) || (evaluate(&self, leaves) && (leaves & ~coalition) == missing));
    json_decref(result);
    free(set);
    sample_end(&self);
}

static bool passes_audit(const struct problem *problem, json_t *proof)
{
    struct claim claim = {0};
    EXPECT(claim_of_problem(&claim, problem, NULL));
    json_t *result = finish(audit_start(json_incref(proof), claim), NULL);
    const bool valid = result_get_flag(result, "valid");
    json_decref(result);
    return valid;
}

/* Any other coalition put into the proof passes just if it is as good. */
static void only_true_proofs_pass(uint64_t seed)
{
    struct sample self;
    sample_begin(&self, seed, false);
    json_t *proof = NULL;
    json_decref(finish(certify_start(self.problem, NULL), &proof));
    const double least = least_cost(&self, false);
    EXPECT(has_cost(proof, least) && passes_audit(self.problem, proof));
    for (int trial = 0; trial < 4; trial++) {
        const unsigned other = (below(&self, 1 << self.agents) | self.demanded) & ~self.barred;
        struct set *set = set_of(&self, other);
        result_put(proof, "coalition", result_members(self.problem->agents, set));
        result_put_number(proof, "cost", wages_of(&self, other));
        EXPECT(passes_audit(self.problem, proof) ==
               (self.wins[other] && wages_of(&self, other) == least));
        free(set);
    }
    json_decref(proof);
    sample_end(&self);
}

/* Layers of hosts, each reached over links from the layer before or from its own. */
static struct circuit *draw_attack_graph(struct random *random, bool shares_leaves)
{
    enum { WIDTH = 3, HOSTS = 8 * WIDTH, LINKS = 3 };
    struct circuit *circuit = circuit_new();
    for (int agent = 0; agent < HOSTS * LINKS; agent++) {
        char *name = text_format("link%d", agent);
        circuit_add_agent(circuit, name, 0);
        circuit->nodes.items[agent].wage = (double)random_below(random, 20);
        free(name);
    }
    const int first = circuit->nodes.count;
    for (int host = 0; host < HOSTS; host++) {
        circuit_add_gate(circuit, NULL, 0);
        circuit->nodes.items[first + host].threshold = 1;
    }
    for (int link = 0; link < HOSTS * LINKS; link++) {
        const int host = link / LINKS;
        const int from = (host / WIDTH - (link % LINKS > 0)) * WIDTH + random_below(random, WIDTH);
        const int rule = circuit_add_gate(circuit, NULL, 0);
        circuit_connect(circuit, rule, literal_of(link), 1);
        if (from >= 0)
            circuit_connect(circuit, rule, literal_of(first + from), 1);
        if (shares_leaves && link > 0)
            circuit_connect(circuit, rule,
                            literal_of(link - 1 - random_below(random, link < 6 ? link : 6)), 1);
        circuit->nodes.items[rule].threshold = circuit->nodes.items[rule].total;
        circuit_connect(circuit, first + host, literal_of(rule), 1);
    }
    struct error error = {0};
    EXPECT(circuit_finish(circuit, literal_of(first + HOSTS - 1), true, NULL, &error));
    return circuit;
}

static void dual_ascent_agrees(uint64_t seed)
{
    struct random random = {seed};
    struct circuit *circuit = draw_attack_graph(&random, seed % 2);
    json_t *results[2];
    for (int i = 0; i < 2; i++) {
        struct tariff tariff = {.agent_count = circuit_agent_count(circuit),
                                .wages = circuit->wages};
        if (seed % 3 == 0)
            require(&tariff, circuit, "link7 and not link40");
        struct problem *problem =
            circuit_problem(circuit, knowledge_new(tariff.agent_count), terms_new(&tariff));
        knowledge_release(problem->knowledge);
        json_t *proof = NULL;
        const struct seek_options whole_family = {.method = "position"};
        results[i] = i ? finish(problem_seek(problem, whole_family, default_checking, NULL), NULL)
                       : finish(certify_start(problem, NULL), &proof);
        EXPECT(i || passes_audit(problem, proof));
        json_decref(proof);
        problem_free(problem);
    }
    EXPECT(json_equal(json_object_get(results[0], "cost"), json_object_get(results[1], "cost")));
    json_decref(results[0]);
    json_decref(results[1]);
    circuit_release(circuit);
}

int main(void)
{
    tap_property("the oracle's verdicts are right, and its small cores minimal", oracle_is_right,
                 3000);
    tap_property("every method finds the cheapest allowed winner", seekers_find_the_cheapest, 2000);
    tap_property("winners counts and lists the allowed coalitions", winners_are_counted, 3000);
    tap_property("power divides the swings among the open agents", power_is_exact, 3000);
    tap_property("why derives the goal, with the cheapest agents missing", explanations_hold, 3000);
    tap_property("a proof passes the audit, and a false one does not", only_true_proofs_pass, 2000);
    tap_property("dual ascent and its proof agree with the whole family", dual_ascent_agrees, 60);
    return tap_done();
}
