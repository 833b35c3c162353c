/* A circuit as an oracle. Forward chaining decides a coalition, and a loser is grown on the same
 * counters, so that a minimal core costs little more than the check.
 *
 * With negation, forward chaining lets every negated agent hold. A loss there is a true one. A win
 * stands if the coalition also wins as it is, and otherwise a SAT solver has the last word. */
#include "circuit_oracle.h"

#include <math.h>

#include "../vote/vote.h"
#include "compilation.h"
#include "derivation.h"
#include "entente/base/ranking.h"
#include "entente/game/and_or.h"
#include "implicants.h"

enum { WORK_PER_STEP = 100000, WORK_PER_SEARCH = 20000, MOST_DISJOINT_CORES = 16 };

enum phase { DERIVE, GROW, SEARCH, SHRINK, ANSWERED };

struct circuit_oracle {
    struct oracle oracle;
    struct oracle_ops ops;
    struct circuit *circuit;
    struct and_or *and_or; /* NULL until needed */
    struct derivation derivation;
    struct implicants *implicants;   /* NULL until needed */
    struct ranked *recruits;         /* all the agents, in the order in which they join a loser */
    struct compilation *compilation; /* while the family is being built, and after */
    long node_limit;
    struct vote *vote; /* if the circuit is one */

    struct question question;
    enum phase phase;
    struct set *hired; /* the coalition, and the cores that have been found for it */
    struct set *core;  /* that is being made, or NULL */
    int next_recruit;
    struct set *witness;
    struct answer answer;
};

static void ask(struct oracle *oracle, const struct question *question)
{
    struct circuit_oracle *self = (struct circuit_oracle *)oracle;
    self->question = *question;
    self->phase = DERIVE;
    set_assign(self->hired, question->coalition);
    set_list_clear(&self->answer.cores);
    self->answer = (struct answer){.source = "circuit"};
}

static bool derives_goal(struct circuit_oracle *self, bool exact)
{
    derivation_begin(&self->derivation, self->hired, exact);
    return derivation_reaches_goal(&self->derivation);
}

static void begin_core(struct circuit_oracle *self, struct set *core)
{
    free(self->core);
    self->core = core;
    self->next_recruit = 0;
}

static void keep_core(struct circuit_oracle *self)
{
    LIST_PUSH(self->answer.cores, self->core);
    self->core = NULL;
}

static enum phase derive(struct circuit_oracle *self)
{
    if (derives_goal(self, false)) {
        if (self->circuit->has_negation && !derives_goal(self, true))
            return SEARCH;
        set_assign(self->witness, self->hired);
        self->answer.verdict = VERDICT_WINS;
        return ANSWERED;
    }
    self->answer.verdict = VERDICT_LOSES;
    if (self->question.insight == INSIGHT_CHEAP)
        LIST_PUSH(self->answer.cores, derivation_frontier(&self->derivation));
    if (self->question.insight != INSIGHT_SMALL_CORES)
        return ANSWERED;
    self->answer.cores_shrunk = true;
    begin_core(self, set_new(self->hired->size));
    return GROW;
}

/* Those who cannot join the loser are a core. If the coalition loses even with that core, it is
 * grown again for another, which shares no agent with the first and so adds its own cost. */
static enum phase grow(struct circuit_oracle *self)
{
    if (self->next_recruit < self->hired->size) {
        const int agent = self->recruits[self->next_recruit++].item;
        if (!set_has(self->hired, agent) && !derivation_try_hiring(&self->derivation, agent))
            set_add(self->core, agent);
        return GROW;
    }
    const bool is_empty = set_is_empty(self->core);
    set_unite(self->hired, self->core);
    keep_core(self);
    if (is_empty || self->answer.cores.count == MOST_DISJOINT_CORES || derives_goal(self, false))
        return ANSWERED;
    begin_core(self, set_new(self->hired->size));
    return GROW;
}

static enum verdict search_within(struct circuit_oracle *self, const struct set *coalition)
{
    if (!self->implicants)
        self->implicants = implicants_new(self->circuit);
    self->oracle.work += WORK_PER_SEARCH;
    return implicants_search(self->implicants, coalition, self->witness);
}

static enum phase search(struct circuit_oracle *self)
{
    self->answer.source = "satisfiability";
    self->answer.verdict = search_within(self, self->hired);
    if (self->answer.verdict != VERDICT_LOSES)
        return self->answer.verdict == VERDICT_WINS ? ANSWERED : SEARCH;
    begin_core(self, set_copy(self->witness));
    self->answer.cores_shrunk = self->question.insight == INSIGHT_SMALL_CORES;
    if (self->answer.cores_shrunk)
        return SHRINK;
    keep_core(self);
    return ANSWERED;
}

/* Deletion: a member of the core goes if the solver soon refutes the others without it. */
static enum phase shrink(struct circuit_oracle *self)
{
    if (self->next_recruit == self->hired->size) {
        keep_core(self);
        return ANSWERED;
    }
    const int agent = self->recruits[self->next_recruit++].item;
    if (!set_has(self->core, agent))
        return SHRINK;
    struct set *others = set_complement(self->core);
    set_add(others, agent);
    if (search_within(self, others) == VERDICT_LOSES)
        set_assign(self->core, self->witness);
    free(others);
    return SHRINK;
}

static void work(struct oracle *oracle, struct answer *answer)
{
    static enum phase (*const phases[])(struct circuit_oracle *) = {
        [DERIVE] = derive, [GROW] = grow, [SEARCH] = search, [SHRINK] = shrink};
    struct circuit_oracle *self = (struct circuit_oracle *)oracle;
    for (const long enough = oracle->work + WORK_PER_STEP;
         self->phase != ANSWERED && oracle->work < enough;) {
        self->phase = phases[self->phase](self);
        oracle->work += self->derivation.work;
        self->derivation.work = 0;
    }
    if (self->phase == ANSWERED) {
        *answer = self->answer;
        self->answer = (struct answer){0};
    }
}

/* Cores say too little of a vote for any other method to be worth a turn. */
static void ask_family(struct oracle *oracle, long size, bool patient)
{
    (void)patient;
    struct circuit_oracle *self = (struct circuit_oracle *)oracle;
    if (!self->compilation)
        self->compilation = compilation_new(self->circuit);
    self->node_limit = self->circuit->has_weights ? 0 : size;
}

static enum family_state work_family(struct oracle *oracle, dd *winners)
{
    struct circuit_oracle *self = (struct circuit_oracle *)oracle;
    const enum family_state state = compilation_step(self->compilation, self->node_limit);
    if (state == FAMILY_COMPLETE)
        oracle->family_order = compilation_result(self->compilation, winners);
    return state;
}

static const struct set *witness(struct oracle *oracle)
{
    struct circuit_oracle *self = (struct circuit_oracle *)oracle;
    if (self->circuit->has_negation) {
        derivation_begin(&self->derivation, self->witness, true);
        derivation_reaches_goal(&self->derivation);
    }
    derivation_support(&self->derivation, self->witness);
    return self->witness;
}

static bool find_idle(struct oracle *oracle, struct set *idle)
{
    const struct circuit_oracle *self = (const struct circuit_oracle *)oracle;
    for (int agent = 0; agent < idle->size; agent++)
        if (derivation_fan_out(&self->derivation, literal_of(agent)) == 0 &&
            literal_of(agent) != self->circuit->goal)
            set_add(idle, agent);
    return true;
}

static struct circuit *as_circuit(struct oracle *oracle)
{
    return ((struct circuit_oracle *)oracle)->circuit;
}

static struct and_or *as_and_or(struct oracle *oracle, bool may_list)
{
    (void)may_list;
    struct circuit_oracle *self = (struct circuit_oracle *)oracle;
    if (!self->and_or)
        self->and_or = and_or_of_circuit(self->circuit);
    return self->and_or;
}

static bool is_regular(const struct oracle *oracle, const int *order)
{
    const struct circuit_oracle *self = (const struct circuit_oracle *)oracle;
    return vote_is_sorted_by(self->vote, order, circuit_agent_count(self->circuit));
}

static void free_oracle(struct oracle *oracle)
{
    struct circuit_oracle *self = (struct circuit_oracle *)oracle;
    derivation_clear(&self->derivation);
    implicants_free(self->implicants);
    compilation_free(self->compilation);
    vote_free(self->vote);
    set_list_clear(&self->answer.cores);
    circuit_release(self->circuit);
    and_or_release(self->and_or);
    free(self->recruits);
    free(self->hired);
    free(self->core);
    free(self->witness);
    free(self);
}

/* Cheap agents join a loser first, so that its core is dear; and among equals those whom few gates
 * read, so that it is small. */
static void order_recruits(struct circuit_oracle *self, const struct terms *terms)
{
    const int count = circuit_agent_count(self->circuit);
    self->recruits = memory_new(count, sizeof(struct ranked));
    for (int agent = 0; agent < count; agent++) {
        const int fan_out = derivation_fan_out(&self->derivation, literal_of(agent));
        const double key = (double)terms->wages[agent] + 1 - 1.0 / (1 + fan_out);
        self->recruits[agent] =
            (struct ranked){set_has(terms->barred, agent) ? INFINITY : key, agent};
    }
    ranking_sort(self->recruits, count);
}

struct oracle *circuit_oracle_new(struct circuit *circuit, const struct terms *terms)
{
    const int count = circuit_agent_count(circuit);
    struct circuit_oracle *self = memory_new(1, sizeof(*self));
    struct vote *vote = vote_of_circuit(circuit, terms);
    *self = (struct circuit_oracle){
        .oracle = {.ops = &self->ops,
                   .agents = &circuit->agents,
                   .has_frontiers = !circuit->has_negation && !circuit->has_weights,
                   .builds_family = true},
        .ops = {.ask = ask,
                .work = work,
                .ask_family = ask_family,
                .work_family = work_family,
                .free = free_oracle,
                .witness = witness,
                .find_idle = find_idle,
                .as_circuit = as_circuit,
                .as_and_or = as_and_or,
                .is_regular = vote ? is_regular : NULL},
        .circuit = circuit_keep(circuit),
        .vote = vote,
        .hired = set_new(count),
        .witness = set_new(count)};
    derivation_init(&self->derivation, circuit);
    order_recruits(self, terms);
    return &self->oracle;
}

void circuit_oracle_adopt(struct oracle *oracle, struct and_or *graph)
{
    ((struct circuit_oracle *)oracle)->and_or = graph ? and_or_keep(graph) : NULL;
}

const struct set *circuit_oracle_witness(const struct oracle *oracle)
{
    return ((const struct circuit_oracle *)oracle)->witness;
}
