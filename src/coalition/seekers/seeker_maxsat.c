/* Core-guided MaxSAT on the clauses of a problem's own circuit, or of an abstraction of its game.
 * Those let the solver reason about gates, where a hitting set sees only the cores that have been
 * listed, of which a fault tree or a network may need millions.
 *
 * Every winner is a model of the clauses, so the least weight of a model is a lower bound. A model
 * need not be a winner. If its gates only support each other, loop formulas rule it out. Otherwise
 * it is checked, and if it loses, its cores become clauses and the abstraction is refined.
 *
 * With negation, a block must stop every part of the rest, and not only the rest as a whole. That
 * is met by counterexample-guided expansion: each attack that gets through adds a copy of the
 * circuit, in which those who would spoil that attack stand aside. That finds a block only at the
 * end, so a first one comes from the circuit in which every negation holds. */
#include "../maxsat/encoding.h"
#include "../maxsat/loops.h"
#include "../maxsat/oll.h"
#include "../maxsat/refiner.h"
#include "../maxsat/simplify.h"
#include "../oracles/circuit/derivation.h"
#include "entente/base/guard.h"
#include "seeker.h"

enum { MOST_COPIED_NODES = 2000000, FIRST_GUESSES = 2, MOST_CAUTIOUS_WORK = 50000000 };

struct maxsat {
    struct sat *sat;
    struct oll *oll;
    struct refiner *refiner; /* NULL if the problem has a circuit of its own */
    struct loops *loops;     /* of the latest circuit, if that has cycles */
    int *members;            /* the literal that says so of each agent */
    int_list clause;
    int cores_seen, clauses_seen;
    struct set *candidate;
    bool has_proposed;
    bool is_guess;     /* the candidate was met on the way to a core */
    int guess_credit;  /* how many more of those may lose */
    bool needs_copies; /* it is a dual, and has negation */
    bool is_cautious;  /* for now its clauses let every negation hold, and so bound nothing */
    int truth;         /* of a dual: a literal that always holds */
    long copied_nodes;
};

static struct circuit *own_circuit(struct oracle *oracle)
{
    return oracle->ops->as_circuit ? oracle->ops->as_circuit(oracle) : NULL;
}

static bool suits(struct oracle *oracle)
{
    const struct circuit *circuit = own_circuit(oracle);
    return circuit ? circuit_can_be_encoded(circuit) : oracle->ops->as_game != NULL;
}

static bool promises(struct oracle *oracle)
{
    const struct circuit *circuit = own_circuit(oracle);
    if (circuit)
        return circuit_can_be_encoded(circuit);
    /* A graph has no circuit yet if the watchdog has cut in. */
    return oracle->ops->as_game && !watchdog_poll() &&
           refiner_is_promising(oracle->ops->as_game(oracle));
}

/* With negation, only a part of a winner need act. */
static void add_circuit(const struct seek *seek, struct maxsat *self, struct circuit *whole)
{
    struct circuit *circuit = circuit_simplified(whole);
    int *literals = circuit_encode(self->sat, circuit, circuit->goal,
                                   circuit->has_negation ? NULL : self->members);
    for (int agent = 0; circuit->has_negation && agent < seek->agent_count; agent++)
        sat_add_clause(self->sat, (int[]){-literals[literal_of(agent)], self->members[agent]}, 2);
    self->copied_nodes += circuit->nodes.count;
    DISCARD(loops_free, self->loops);
    if (circuit->has_cycles)
        self->loops = loops_new(circuit, literals);
    else
        free(literals);
    circuit_release(circuit);
}

/* Adds a copy of the circuit whose goal must fail when all who are not blocked act, but for any who
 * stand aside. */
static void add_copy(const struct seek *seek, struct maxsat *self, const struct circuit *circuit,
                     const struct set *aside)
{
    const struct oracle *oracle = seek->oracle;
    int *acts = memory_new(seek->agent_count, sizeof(int));
    for (int agent = 0; agent < seek->agent_count; agent++) {
        if ((aside && set_has(aside, agent)) || set_has(oracle->barred, agent))
            acts[agent] = -self->truth;
        else
            acts[agent] = set_has(oracle->demanded, agent) ? self->truth : -self->members[agent];
    }
    free(circuit_encode(self->sat, circuit, literal_not(circuit->goal), acts));
    self->copied_nodes += circuit->nodes.count;
    free(acts);
}

/* Only those stand aside whose absence the attack needs, so the copy stops many others too. */
static void add_copy_for(const struct seek *seek, struct maxsat *self, const struct set *attack)
{
    struct derivation derivation;
    derivation_init(&derivation, own_circuit(seek->oracle));
    struct set *agents = set_copy(attack);
    set_unite(agents, seek->oracle->demanded);
    derivation_begin(&derivation, agents, true);
    if (derivation_reaches_goal(&derivation)) {
        derivation_absentees(&derivation, agents);
        add_copy(seek, self, derivation.circuit, agents);
    }
    free(agents);
    derivation_clear(&derivation);
}

static void add_dual(const struct seek *seek, struct maxsat *self, struct circuit *whole)
{
    self->truth = sat_new_variable(self->sat);
    sat_add_clause(self->sat, &self->truth, 1);
    struct circuit *circuit =
        self->is_cautious ? circuit_without_negation(whole) : circuit_keep(whole);
    add_copy(seek, self, circuit, NULL);
    self->needs_copies = circuit->has_negation;
    circuit_release(circuit);
}

static void begin_solver(const struct seek *seek, struct maxsat *self)
{
    DISCARD(oll_free, self->oll);
    DISCARD(sat_free, self->sat);
    self->sat = sat_new();
    for (int agent = 0; agent < seek->agent_count; agent++)
        self->members[agent] = sat_new_variable(self->sat);
    if (!self->refiner)
        (seek->oracle->is_dual ? add_dual : add_circuit)(seek, self, own_circuit(seek->oracle));
    SET_EACH(agent, seek->terms->demanded)
        sat_add_clause(self->sat, &self->members[agent], 1);
    SET_EACH(agent, seek->terms->barred)
        sat_add_clause(self->sat, (int[]){-self->members[agent]}, 1);
    self->oll = oll_new(self->sat, self->members, seek->wages, seek->agent_count);
    if (self->needs_copies)
        oll_want_early_models(self->oll);
    self->cores_seen = seek->knowledge->cores.count;
    self->clauses_seen = 0;
    self->has_proposed = false;
}

static void *new_maxsat(struct seek *seek)
{
    const struct circuit *circuit = own_circuit(seek->oracle);
    struct maxsat *self = memory_new(1, sizeof(*self));
    *self =
        (struct maxsat){.members = memory_new(seek->agent_count, sizeof(int)),
                        .candidate = set_new(seek->agent_count),
                        .guess_credit = FIRST_GUESSES,
                        .is_cautious = circuit && seek->oracle->is_dual && circuit->has_negation};
    if (!circuit)
        self->refiner = refiner_new(seek->oracle->ops->as_game(seek->oracle));
    begin_solver(seek, self);
    return self;
}

static void add_clause(struct maxsat *self, const struct set *members, const struct set *core)
{
    self->clause.count = 0;
    SET_EACH(agent, core)
        LIST_PUSH(self->clause, self->members[agent]);
    for (int agent = members ? set_next(members, 0) : -1; agent >= 0;
         agent = set_next(members, agent + 1))
        LIST_PUSH(self->clause, -self->members[agent]);
    sat_add_clause(self->sat, self->clause.items, self->clause.count);
}

/* Rules out the last candidate, if the search has. Returns whether it has. */
static bool refute_candidate(const struct seek *seek, struct maxsat *self)
{
    bool is_refuted = seek_broken_clause(seek, self->candidate) != NULL;
    const set_list *cores = &seek->knowledge->cores;
    for (int i = cores->count - 1; i >= 0 && (i >= self->cores_seen || !is_refuted); i--) {
        if (set_meets(cores->items[i], self->candidate))
            continue;
        add_clause(self, NULL, cores->items[i]);
        if (self->needs_copies && !is_refuted && self->copied_nodes < MOST_COPIED_NODES)
            add_copy_for(seek, self, cores->items[i]);
        is_refuted = true;
    }
    self->cores_seen = cores->count;
    return is_refuted;
}

/* The candidate has been checked, dismissed or passed over. */
static void follow_up(const struct seek *seek, struct maxsat *self)
{
    self->has_proposed = false;
    const bool is_refuted = refute_candidate(seek, self);
    if (self->is_guess)
        self->guess_credit += is_refuted ? -1 : 1;
    else if (!is_refuted)
        oll_accept_model(self->oll);
    if (is_refuted && self->refiner && self->copied_nodes < MOST_COPIED_NODES &&
        knowledge_loses(seek->knowledge, self->candidate))
        refiner_take_loser(self->refiner, self->candidate);
}

static void take_model(struct seek *seek, struct maxsat *self, bool is_guess)
{
    set_clear(self->candidate);
    for (int agent = 0; agent < seek->agent_count; agent++)
        if (sat_holds(self->sat, self->members[agent]))
            set_add(self->candidate, agent);
    const bool is_cheap = terms_wages(seek->terms, self->candidate) < seek_ceiling(seek);
    if (is_guess && !is_cheap)
        return;
    const int loops =
        self->loops ? loops_refute(self->loops, self->sat, self->candidate, &seek->work) : 0;
    if (loops > 0) {
        seek_emit_figure(seek, "loop", self->candidate, loops, NULL);
        return;
    }
    self->has_proposed = true;
    self->is_guess = is_guess;
    if (is_cheap && !knowledge_loses(seek->knowledge, self->candidate))
        seek_propose(seek, &(struct question){self->candidate, INSIGHT_SMALL_CORES, 0},
                     self->is_cautious ? "it would even if every negation held"
                                       : "a model of the clauses");
}

static void abstract(struct seek *seek, struct maxsat *self)
{
    const bool is_first = self->copied_nodes == 0;
    const struct refinement found = refiner_step(self->refiner, &seek->work);
    if (!found.circuit)
        return;
    add_circuit(seek, self, found.circuit);
    circuit_release(found.circuit);
    seek_emit_figure(seek, "abstraction", NULL, found.positions,
                     found.hidden == 0 ? "that is the whole game"
                     : is_first        ? "only facts of the goal are kept"
                                       : "with more facts, by which the last model loses");
}

static void emit_conflict(struct seek *seek, struct maxsat *self)
{
    const int_list *core = oll_last_core(self->oll);
    set_clear(self->candidate);
    for (int i = 0; i < core->count; i++)
        if (core->items[i] >= 0)
            set_add(self->candidate, core->items[i]);
    seek_emit_figure(seek, "conflict", self->candidate, core->count - set_count(self->candidate),
                     NULL);
}

static void step(struct seek *seek, void *state)
{
    struct maxsat *self = state;
    const int64_t stratum = oll_stratum(self->oll);
    if (self->has_proposed)
        follow_up(seek, self);
    if (oll_stratum(self->oll) < stratum)
        seek_emit_figure(seek, "stratum", NULL, oll_stratum(self->oll), NULL);
    if (self->refiner && refiner_is_busy(self->refiner)) {
        abstract(seek, self);
        return;
    }
    for (; self->clauses_seen < seek->clauses.count; self->clauses_seen++)
        add_clause(self, seek->clauses.items[self->clauses_seen].members,
                   seek->clauses.items[self->clauses_seen].core);
    const long before = sat_work(self->sat);
    const enum oll_event event = oll_step(self->oll);
    seek->work += sat_work(self->sat) - before;
    if (event == OLL_MODEL || (event == OLL_OTHER_MODEL && self->guess_credit > 0))
        take_model(seek, self, event == OLL_OTHER_MODEL);
    const int64_t bound = event == OLL_UNSATISFIABLE ? HITTING_INFINITY : oll_bound(self->oll);
    if (!self->is_cautious) {
        if (event == OLL_CORE)
            emit_conflict(seek, self);
        seek_raise_bound(seek, bound);
    } else if (bound >= seek_ceiling(seek) || sat_work(self->sat) > MOST_CAUTIOUS_WORK) {
        self->is_cautious = false;
        begin_solver(seek, self);
    }
}

/* Nothing that it has learnt rests on the ceiling. */
static void reopen(struct seek *seek, void *state)
{
    (void)seek, (void)state;
}

static void free_maxsat(void *state)
{
    struct maxsat *self = state;
    oll_free(self->oll);
    sat_free(self->sat);
    refiner_free(self->refiner);
    loops_free(self->loops);
    free(self->members);
    free(self->clause.items);
    free(self->candidate);
    free(self);
}

const struct seeker seeker_maxsat = {
    .name = "maxsat",
    .suits = suits,
    .promises = promises,
    .needs = "a circuit without weights, or a goal that is met in finite time on a graph or, for "
             "`seek`, on any turn-based game",
    .new = new_maxsat,
    .step = step,
    .reopen = reopen,
    .free = free_maxsat};
