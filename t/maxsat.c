/* The parts of the MaxSAT seeker against brute force: OLL, the simplifier, loop formulas, and the
 * projections of STRIPS games with their refinement. */
#include "../src/coalition/maxsat/encoding.h"
#include "../src/coalition/maxsat/loops.h"
#include "../src/coalition/maxsat/oll.h"
#include "../src/coalition/maxsat/refiner.h"
#include "../src/coalition/maxsat/simplify.h"
#include "entente/coalition/seek.h"
#include "entente/formats/generator.h"
#include "entente/game/game_circuit.h"
#include "entente/game/projection.h"
#include "entente/solve/arena.h"
#include "support/plain.h"
#include "support/tap.h"

enum { VARIABLES = 11, CLAUSES = 36, AGENTS = 6, MOST_NODES = 24 };

static int loops_met, smaller_circuits, false_hopes, refinements;

/* Each clause is two masks, and each variable has one literal in the objective. */
struct formula_sample {
    unsigned positive[CLAUSES], negative[CLAUSES];
    int count; /* of the clauses that the solver has */
    int literals[VARIABLES];
    int64_t weights[VARIABLES];
};

static void add_clause(struct formula_sample *self, struct sat *sat, struct random *random)
{
    int clause[4];
    const int length = random_between(random, 2, COUNT_OF(clause));
    for (int i = 0; i < length; i++) {
        const int variable = random_below(random, VARIABLES);
        clause[i] = self->literals[variable] * (random_chance(random, 0.75) ? 1 : -1);
        (clause[i] > 0 ? self->positive : self->negative)[self->count] |= 1U << variable;
    }
    self->count++;
    sat_add_clause(sat, clause, length);
}

/* INT64_MAX for what is no model. */
static int64_t weight_of(const struct formula_sample *self, unsigned model)
{
    for (int i = 0; i < self->count; i++)
        if (!(self->positive[i] & model) && !(self->negative[i] & ~model))
            return INT64_MAX;
    int64_t weight = 0;
    for (int i = 0; i < VARIABLES; i++)
        weight += (model >> i & 1) == (self->literals[i] > 0) ? self->weights[i] : 0;
    return weight;
}

static int64_t least_weight(const struct formula_sample *self)
{
    int64_t least = INT64_MAX;
    for (unsigned model = 0; model < 1U << VARIABLES; model++)
        least = weight_of(self, model) < least ? weight_of(self, model) : least;
    return least;
}

/* Says whether it has ended with the least weight. */
static bool solve(const struct formula_sample *self, struct sat *sat, struct oll *oll, int steps)
{
    const int64_t least = least_weight(self);
    for (int step = 0; step < steps; step++) {
        const enum oll_event event = oll_step(oll);
        EXPECT(oll_bound(oll) <= least);
        if (event == OLL_UNSATISFIABLE)
            return EXPECT(least == INT64_MAX);
        if (event != OLL_MODEL && event != OLL_OTHER_MODEL)
            continue;
        unsigned model = 0;
        for (int i = 0; i < VARIABLES; i++)
            model |= (unsigned)sat_holds(sat, i + 1) << i;
        EXPECT(weight_of(self, model) < INT64_MAX);
        if (weight_of(self, model) == oll_bound(oll))
            return true;
        if (event == OLL_MODEL)
            oll_accept_model(oll);
    }
    return false;
}

/* Clauses come in three lots, at any point of the search. */
static void oll_finds_the_least_weight(uint64_t seed)
{
    static const int heaviest[] = {1, 4, 30, 1000000000};
    struct random random = {seed};
    struct formula_sample self = {0};
    struct sat *sat = sat_new();
    for (int i = 0; i < VARIABLES; i++) {
        self.literals[i] = sat_new_variable(sat) * (random_chance(&random, 0.8) ? 1 : -1);
        self.weights[i] =
            random_chance(&random, 0.1) ? 0 : random_between(&random, 1, heaviest[seed % 4]);
    }
    struct oll *oll = oll_new(sat, self.literals, self.weights, VARIABLES);
    for (int lot = 0; lot < 3; lot++) {
        for (int i = random_between(&random, 1, CLAUSES / 3); i > 0; i--)
            add_clause(&self, sat, &random);
        if (lot < 2)
            solve(&self, sat, oll, random_below(&random, 30));
    }
    EXPECT(solve(&self, sat, oll, 10000));
    oll_free(oll);
    sat_free(sat);
}

/* Most inputs are recent nodes, which makes for depth and for dominators. */
static struct circuit *sample_circuit(struct random *random, bool may_cycle)
{
    struct circuit *circuit = circuit_new();
    const int count = random_between(random, AGENTS + 1, MOST_NODES);
    for (int agent = 0; agent < AGENTS; agent++)
        circuit_add_agent(circuit, (char[]){(char)('a' + agent), 0}, 0);
    for (int gate = AGENTS; gate < count; gate++) {
        circuit_add_gate(circuit, NULL, 0);
        const int inputs = random_chance(random, 0.04) ? 0 : random_between(random, 1, 4);
        for (int i = 0; i < inputs; i++) {
            const int input = random_chance(random, 0.5)
                                  ? gate - random_between(random, 1, 3)
                                  : random_below(random, may_cycle ? count : gate);
            circuit_connect(circuit, gate, literal_of(input), 1);
        }
        const int thresholds[] = {1, 1, 1, inputs, inputs, random_below(random, inputs + 2)};
        circuit->nodes.items[gate].threshold =
            thresholds[random_below(random, COUNT_OF(thresholds))];
    }
    circuit_finish_derived(circuit, literal_of(count - 1));
    return circuit;
}

static bool wins_circuit(const struct circuit *circuit, unsigned coalition)
{
    bool *holds = memory_new(circuit->nodes.count, sizeof(bool));
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int node = 0; node < circuit->nodes.count; node++) {
            const struct circuit_node *gate = &circuit->nodes.items[node];
            int count = 0;
            for (int i = 0; i < gate->inputs.count; i++)
                count += holds[literal_variable(gate->inputs.items[i].literal)];
            const bool value = gate->is_agent ? coalition >> node & 1 : count >= gate->threshold;
            has_changed |= value != holds[node];
            holds[node] = value;
        }
    }
    const bool wins = holds[literal_variable(circuit->goal)];
    free(holds);
    return wins;
}

static void simplifying_keeps_the_winners(uint64_t seed)
{
    struct circuit *circuit = sample_circuit(&(struct random){seed}, false);
    struct circuit *simple = circuit_simplified(circuit);
    for (unsigned coalition = 0; coalition < 1U << AGENTS; coalition++)
        EXPECT(wins_circuit(simple, coalition) == wins_circuit(circuit, coalition));
    smaller_circuits += simple->nodes.count < circuit->nodes.count;
    circuit_release(simple);
    circuit_release(circuit);
}

/* The second pass shows that the formulas for later losers have cost no earlier winner. */
static void loop_formulas_leave_just_the_winners(uint64_t seed)
{
    struct circuit *circuit = sample_circuit(&(struct random){seed}, true);
    struct sat *sat = sat_new();
    int agents[AGENTS];
    for (int agent = 0; agent < AGENTS; agent++)
        agents[agent] = sat_new_variable(sat);
    struct loops *loops = loops_new(circuit, circuit_encode(sat, circuit, circuit->goal, agents));
    for (unsigned turn = 0; turn < 2U << AGENTS; turn++) {
        const unsigned mask = ~turn & ((1U << AGENTS) - 1);
        struct set *coalition = set_of_mask(AGENTS, mask);
        int_list assumptions = {0};
        for (int agent = 0; agent < AGENTS; agent++)
            LIST_PUSH(assumptions, set_has(coalition, agent) ? agents[agent] : -agents[agent]);
        enum sat_outcome outcome = SAT_UNDECIDED;
        long work = 0;
        while ((outcome = sat_solve(sat, &assumptions, 100000)) == SAT_SATISFIABLE &&
               loops_refute(loops, sat, coalition, &work) > 0)
            loops_met++;
        EXPECT(outcome == (wins_circuit(circuit, mask) ? SAT_SATISFIABLE : SAT_UNSATISFIABLE));
        free(assumptions.items);
        free(coalition);
    }
    loops_free(loops);
    sat_free(sat);
    circuit_release(circuit);
}

static void projections_are_optimistic(uint64_t seed)
{
    struct random random = {seed};
    struct game *game = strips_game(sample_strips(&random));
    struct plain_game plain = plain_game_of(strips_of(game));
    struct bit_variables variables = bit_variables_of(game->bits);
    const int everything = (1 << variables.list.count) - 1;
    for (int round = 0; round < 6; round++) {
        const int mask = round == 0 ? everything : random_below(&random, everything + 1);
        struct set *visible = set_of_mask(variables.list.count, mask);
        struct game *projection = projection_new(game, &variables, visible);
        struct graph *graph = graph_of_small_game(projection, 10000, NULL);
        struct circuit *circuit = circuit_of_projection(graph);
        for (unsigned coalition = 0; coalition < 1U << plain.agent_count; coalition++) {
            const bool wins = plain_wins(&plain, coalition);
            const bool hopes = wins_circuit(circuit, coalition);
            EXPECT(mask == everything ? hopes == wins : hopes || !wins);
            false_hopes += hopes && !wins;
        }
        circuit_release(circuit);
        graph_free(graph);
        game_release(projection);
        free(visible);
    }
    bit_variables_free(&variables);
    plain_game_free(&plain);
    game_release(game);
}

static struct refinement await_circuit(struct refiner *refiner)
{
    struct refinement found = {0};
    for (long work = 0; !found.circuit && refiner_is_busy(refiner);)
        found = refiner_step(refiner, &work);
    return found;
}

static void refinement_refutes_its_loser(uint64_t seed)
{
    struct game *game = strips_game(sample_strips(&(struct random){seed}));
    struct plain_game plain = plain_game_of(strips_of(game));
    struct refiner *refiner = refiner_new(game);
    struct circuit *circuit = await_circuit(refiner).circuit;
    for (unsigned mask = 0; mask < 1U << plain.agent_count; mask++) {
        if (plain_wins(&plain, mask) || !wins_circuit(circuit, mask))
            continue;
        struct set *loser = set_of_mask(plain.agent_count, mask);
        refiner_take_loser(refiner, loser);
        free(loser);
        circuit_release(circuit);
        circuit = await_circuit(refiner).circuit;
        if (!EXPECT(circuit))
            break;
        refinements++;
    }
    for (unsigned mask = 0; circuit && mask < 1U << plain.agent_count; mask++)
        EXPECT(wins_circuit(circuit, mask) == plain_wins(&plain, mask));
    circuit_release(circuit);
    refiner_free(refiner);
    plain_game_free(&plain);
    game_release(game);
}

static json_t *seek_by(struct game *game, const char *method, struct terms *terms)
{
    struct arena *arena = arena_new(game);
    const struct checker_options checking = {.engine = "auto", .barricades = true};
    json_t *result =
        finish(seek_start(checker_new(arena, &checking, NULL), arena_knowledge(arena),
                          &(struct seek_options){.method = method, .terms = terms}, NULL));
    arena_release(arena);
    return result;
}

/* A router has at most three gates, however many packets pass it and however often it is busy. */
static void a_network_is_one_small_circuit(uint64_t seed)
{
    enum { SIDE = 6, ROUTERS = SIDE * SIDE };
    struct random random = {seed};
    json_t *options = options_new(generator_routing.options);
    result_put_number(options, "layers", SIDE);
    result_put_number(options, "width", SIDE);
    result_put_number(options, "packets", random_between(&random, 1, 8));
    struct text_builder builder;
    generator_routing.write(text_begin(&builder), options, &random, NULL);
    char *text = text_end(&builder);
    struct game *game = strips_game(read_valid(text));
    EXPECT(refiner_is_promising(game));
    struct refiner *refiner = refiner_new(game);
    struct circuit *circuit = await_circuit(refiner).circuit;
    struct circuit *simple = circuit_simplified(circuit);
    EXPECT(simple->nodes.count <= 4 * ROUTERS);

    double wages[ROUTERS];
    for (int agent = 0; agent < ROUTERS; agent++)
        wages[agent] = seed % 2 ? 1 : random_below(&random, 10);
    struct terms *terms = terms_new(&(struct tariff){.agent_count = ROUTERS, .wages = wages});
    json_t *by_clauses = seek_by(game, "maxsat", terms);
    json_t *by_cores = seek_by(game, "hitting", terms);
    EXPECT(json_equal(json_object_get(by_clauses, "cost"), json_object_get(by_cores, "cost")));
    EXPECT(result_get_number(by_clauses, "cores") == 0);
    json_decref(by_clauses);
    json_decref(by_cores);
    terms_release(terms);
    circuit_release(simple);
    circuit_release(circuit);
    refiner_free(refiner);
    game_release(game);
    free(text);
    json_decref(options);
}

int main(void)
{
    tap_property("OLL finds the least weight while clauses are added", oll_finds_the_least_weight,
                 600);
    tap_property("a simplified circuit has the same winners", simplifying_keeps_the_winners, 2000);
    tap_tally("many circuits became smaller", smaller_circuits > 500);
    tap_property("loop formulas leave just the winners", loop_formulas_leave_just_the_winners, 400);
    tap_tally("many models had loops", loops_met > 100);
    tap_property("whoever wins a game wins its projections", projections_are_optimistic, 300);
    tap_tally("some projections were won by losers", false_hopes > 100);
    tap_property("each refinement refutes its loser", refinement_refutes_its_loser, 300);
    tap_tally("many projections were refined", refinements > 30);
    tap_property("a network is one small circuit, whose models all win",
                 a_network_is_one_small_circuit, 30);
    return tap_done();
}
