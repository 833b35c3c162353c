/* The run behind `certify`. It finishes the search, proves the bound, and works out the regions.
 *
 * The bound is usually an implicit hitting set, whose cores are taken from the knowledge only as it
 * needs them. A dual ascent or a flow that meets the cost gives a packing instead: cores with
 * amounts, which the audit need only add up. A large graph is split into cases that each have one.
 * A vote would need too many cores. So a circuit may leave the audit an integer programme, and a
 * model gives it a whole family. */
#include <assert.h>

#include "../direct/direct.h"
#include "../oracles/vote/vote.h"
#include "../seekers/dual_ascent.h"
#include "case_proof.h"
#include "entente/base/guard.h"
#include "entente/coalition/problem.h"
#include "entente/coalition/proof.h"
#include "induction.h"
#include "regions.h"

enum { MOST_CORES = 10000, MOST_NEW_CORES = 1000, WORK_BEFORE_A_PROGRAMME = 30000000 };

/* Another method may end a search whose cores are far from enough. Each new one then makes the
 * hitting set harder, and with many agents the audit would have to solve it again with GLPK. */
enum { FEW_AGENTS = 64, FEW_NEW_CORES = 10, MOST_WORK_WITH_NEW_CORES = 1000000000 };

enum { NAMES_IN_A_SENTENCE = 12, MOST_NAMES = 1000 }; /* in an event's text, and in its fields */

struct certifier {
    struct run run;
    struct knowledge *knowledge;
    struct claim claim;
    struct terms *terms;
    json_t *proof;

    struct run *seek; /* NULL once it has ended */
    struct set *winner;

    /* These are tried in turn, and each is NULL unless it is yet to end. */
    struct direct *flow;
    struct case_proof *cases;
    struct ascent *ascent;
    struct set *in, *out; /* of every answer, as a direct method sees them */
    struct set *cut;
    int case_cores;
    bool flow_is_maximal;
    LIST(int64_t) amounts; /* of each core of a packing */
    struct hitting_search *cover;
    long work; /* of that */
    struct oracle *oracle;
    struct set *asked; /* NULL unless the oracle is at work */
    set_list cores;
    int new_cores;
    bool bound_proven;
    int cores_told;

    lemma_list lemmas; /* that of each core, and then that of the winner */
    bool has_lemmas;
    struct regions *regions;     /* of a turn-based game */
    struct induction *induction; /* of a model */
};

static int64_t common_divisor(const struct terms *terms)
{
    int64_t divisor = 0;
    for (int agent = 0; agent < terms->agent_count; agent++) {
        for (int64_t other = terms->wages[agent]; other > 0;) {
            const int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    return divisor > 0 ? divisor : 1;
}

static void tell_answer(struct certifier *self)
{
    json_t *cost = json_object_get(self->proof, "cost");
    const char *answer = self->claim.is_block ? "block" : "winner";
    if (!self->winner) {
        run_say(&self->run, "answer", NULL, "the search finds no %s, which is to be proven",
                answer);
        return;
    }
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("the search finds ", out);
    names_write_set(out, self->claim.agents, self->winner, NAMES_IN_A_SENTENCE);
    fputs(" at cost ", out);
    result_write_value(out, cost);
    fprintf(out, "; it is to be proven that no %s is cheaper", answer);
    json_t *fields =
        json_pack("{sOsO}", "coalition", json_object_get(self->proof, "coalition"), "cost", cost);
    result_put_built(fields, "text", &builder);
    run_tell(&self->run, "answer", fields);
}

static void tell_new_cores(struct certifier *self)
{
    while (self->cores_told < self->cores.count) {
        const struct set *core = self->cores.items[self->cores_told++];
        if (!run_is_milestone(self->cores_told))
            continue;
        struct text_builder builder;
        FILE *out = text_begin(&builder);
        fprintf(out, "core %d: every %s needs one of ", self->cores_told,
                self->claim.is_block ? "block" : "winner");
        names_write_set(out, self->claim.agents, core, NAMES_IN_A_SENTENCE);
        json_t *fields = json_pack("{si}", "count", self->cores_told);
        if (set_count(core) <= MOST_NAMES)
            result_put(fields, "core", result_members(self->claim.agents, core));
        result_put_built(fields, "text", &builder);
        run_tell(&self->run, "core", fields);
    }
}

static void tell_bound(struct certifier *self)
{
    const char *bound = result_get_text(self->proof, "bound");
    const char *reason = "nothing cheaper hits every one of these cores";
    if (text_equal(bound, "family"))
        reason = "the bound is to follow from the family of all winners";
    else if (text_equal(bound, "programme"))
        reason = "the bound is left to an integer program, which the audit solves";
    else if (text_equal(bound, "cases"))
        reason = "the bound follows by cases, each with cores of its own";
    else if (!self->winner)
        reason = "nothing that is allowed hits this core";
    else if (self->amounts.count > 0)
        reason = "these cores are a packing, whose amounts add up to the cost";
    run_say(&self->run, "bound", json_pack("{si}", "cores", self->cores.count + self->case_cores),
            "%s", reason);
}

static void finish_search(struct certifier *self)
{
    if (!self->seek->type->step(self->seek))
        return;
    json_t *result = json_object();
    run_report(self->seek, result);
    json_object_set(self->proof, "cost", json_object_get(result, "cost"));
    json_object_set(self->proof, "coalition", json_object_get(result, "coalition"));
    self->winner = result_to_set(self->claim.agents, json_object_get(result, "coalition"));
    json_decref(result);
    run_free(self->seek);
    self->seek = NULL;
    tell_answer(self);
    if (self->winner && self->terms->agent_count >= DIRECT_LEAST_AGENTS)
        self->cases = case_proof_new(
            (struct case_claim){.claim = &self->claim,
                                .terms = self->terms,
                                .in = self->in,
                                .out = self->out,
                                .least = terms_wages(self->terms, self->winner) -
                                         terms_wages(self->terms, self->terms->demanded),
                                .unit = common_divisor(self->terms)});
}

static void do_without_cores(struct certifier *self, const char *bound)
{
    set_list_clear(&self->cores);
    result_put_text(self->proof, "bound", bound);
    self->bound_proven = true;
}

static bool allows_programme(const struct circuit *circuit)
{
    return circuit && !circuit->has_cycles && !circuit->has_negation;
}

static void add_core(struct certifier *self, const struct set *core)
{
    LIST_PUSH(self->cores, set_copy(core));
    struct set *open = set_copy(core);
    set_subtract(open, self->terms->barred);
    self->bound_proven = set_is_empty(open);
    if (!self->bound_proven)
        hitting_search_add(self->cover, open, NULL);
    free(open);
    if (self->cores.count <= MOST_CORES && self->new_cores <= MOST_NEW_CORES)
        return;
    if (allows_programme(self->claim.circuit))
        do_without_cores(self, "programme");
    else
        watchdog_refuse(self->cores.count > MOST_CORES
                            ? "the proof needs more than 10,000 cores"
                            : "the proof needs more than 1,000 cores beyond the search's");
}

static const struct set *smallest_missed(const struct knowledge *knowledge,
                                         const struct set *coalition)
{
    const struct set *smallest = NULL;
    for (int i = 0; i < knowledge->cores.count; i++) {
        const struct set *core = knowledge->cores.items[i];
        if (!set_meets(core, coalition) && (!smallest || set_count(core) < set_count(smallest)))
            smallest = core;
    }
    return smallest;
}

/* Whatever is asked about is cheaper than the cheapest winner, and so loses. */
static void await_core(struct certifier *self)
{
    struct answer answer = {0};
    self->oracle->ops->work(self->oracle, &answer);
    if (answer.verdict == VERDICT_PENDING)
        return;
    if (answer.cores.count == 0)
        watchdog_refuse("the knowledge is at odds with the game; use `forget`");
    for (int i = 0; i < answer.cores.count && !self->bound_proven; i++, self->new_cores++)
        add_core(self, answer.cores.items[i]);
    set_list_clear(&answer.cores);
    free(self->asked);
    self->asked = NULL;
}

static void ascend(struct certifier *self)
{
    const int64_t bound = self->ascent->bound;
    const bool is_over = !self->winner || ascent_step(self->ascent);
    if (self->ascent->cores.count > self->amounts.count)
        LIST_PUSH(self->amounts, self->ascent->bound - bound);
    if (!is_over)
        return;
    if (self->winner && self->ascent->bound == terms_wages(self->terms, self->winner)) {
        self->cores = self->ascent->cores;
        self->ascent->cores = (set_list){0};
        self->bound_proven = true;
    } else {
        self->amounts.count = 0;
    }
    ascent_free(self->ascent);
    self->ascent = NULL;
}

static void split_into_cases(struct certifier *self)
{
    const enum verdict verdict = case_proof_step(self->cases, self->proof, &self->case_cores);
    if (verdict == VERDICT_WINS)
        do_without_cores(self, "cases");
    if (verdict != VERDICT_PENDING)
        DISCARD(case_proof_free, self->cases);
}

static void free_flow(struct direct *flow)
{
    if (flow)
        flow->ops->free(flow);
}

/* The paths of a maximum flow are cores, and their amounts add up to the cheapest cut. */
static void follow_flow(struct certifier *self)
{
    if (self->winner && !self->flow_is_maximal) {
        const enum verdict verdict = self->flow->ops->step(self->flow, self->cut);
        assert(verdict != VERDICT_LOSES);
        self->flow_is_maximal = verdict == VERDICT_WINS;
        if (verdict == VERDICT_GAVE_UP)
            DISCARD(free_flow, self->flow);
        return;
    }
    const int64_t amount = self->winner ? self->flow->ops->unpack(self->flow) : 0;
    if (amount == 0) {
        self->bound_proven = self->winner != NULL;
        DISCARD(free_flow, self->flow);
        return;
    }
    LIST_PUSH(self->cores, set_copy(self->flow->agents));
    LIST_PUSH(self->amounts, amount);
}

/* Looks for a hitting set that is cheaper than the winner, and for a core that it misses. */
static void prove_bound(struct certifier *self)
{
    if (!self->winner) {
        add_core(self, self->terms->barred);
        return;
    }
    /* The search for a block often ends by the family, and never solves so hard a hitting set. */
    if (self->claim.is_block && self->work > WORK_BEFORE_A_PROGRAMME &&
        allows_programme(self->claim.circuit)) {
        do_without_cores(self, "programme");
        return;
    }
    if (self->terms->agent_count > FEW_AGENTS && self->new_cores > FEW_NEW_CORES &&
        self->work > MOST_WORK_WITH_NEW_CORES) {
        if (allows_programme(self->claim.circuit))
            do_without_cores(self, "programme");
        else
            watchdog_refuse("the search proved its bound without cores, and a proof by cores "
                            "would be too hard to check");
        return;
    }
    const int64_t ceiling = terms_wages(self->terms, self->winner);
    const struct set *candidate = hitting_search_step(self->cover, ceiling, &self->work);
    self->bound_proven = hitting_search_bound(self->cover) >= ceiling;
    if (!candidate)
        return;
    const struct set *missed = smallest_missed(self->knowledge, candidate);
    if (missed) {
        add_core(self, missed);
        return;
    }
    self->asked = set_copy(candidate);
    self->oracle->ops->ask(
        self->oracle, &(struct question){.coalition = self->asked, .insight = INSIGHT_SMALL_CORES});
}

static void state_lemmas(struct certifier *self)
{
    const struct claim *claim = &self->claim;
    const int64_t unit = common_divisor(self->terms);
    json_t *entries = json_object_get(self->proof, claim_form(claim).cores);
    for (int i = 0; i < self->cores.count; i++) {
        json_t *entry =
            json_pack("{so}", "agents", result_members(claim->agents, self->cores.items[i]));
        if (i < self->amounts.count)
            result_put(entry, "amount", json_integer(self->amounts.items[i] / unit));
        json_array_append_new(entries, entry);
        LIST_PUSH(self->lemmas,
                  (struct lemma){.players = claim_players_without(claim, self->cores.items[i]),
                                 .wins = claim->is_block});
    }
    if (self->winner)
        LIST_PUSH(self->lemmas, (struct lemma){.players = claim_players(claim, self->winner),
                                               .wins = !claim->is_block});
}

/* Says whether the proof is whole. A circuit needs no regions. */
static bool write_regions(struct certifier *self)
{
    if (!self->has_lemmas) {
        tell_bound(self);
        state_lemmas(self);
        self->has_lemmas = true;
    }
    if (self->induction)
        return induction_step(self->induction, self->winner ? self->lemmas.items[0].players : NULL,
                              self->proof);
    if (!self->regions)
        return true;
    const json_t *regions = regions_step(self->regions, &self->lemmas, self->proof);
    if (!regions)
        return false;
    const struct proof_form form = claim_form(&self->claim);
    for (int i = 0; i < self->cores.count; i++)
        json_object_set(json_array_get(json_object_get(self->proof, form.cores), i), "region",
                        json_array_get(regions, i));
    if (self->winner)
        json_object_set(self->proof, form.region, json_array_get(regions, self->cores.count));
    return true;
}

static bool step(struct run *run)
{
    struct certifier *self = (struct certifier *)run;
    if (self->seek)
        finish_search(self);
    else if (self->flow)
        follow_flow(self);
    else if (self->cases && !self->bound_proven)
        split_into_cases(self);
    else if (self->ascent && !self->bound_proven)
        ascend(self);
    else if (self->asked)
        await_core(self);
    else if (!self->bound_proven)
        prove_bound(self);
    else if (write_regions(self))
        run->product = json_incref(self->proof);
    tell_new_cores(self);
    if (!run->product)
        return false;
    run_say(run, "proof", NULL, "the proof is whole%s",
            self->regions || self->induction ? ", with the regions that show who wins and who loses"
                                             : "; a circuit needs no regions");
    return true;
}

static void report(const struct run *run, json_t *result)
{
    const struct certifier *self = (const struct certifier *)run;
    result_put_text(result, "for", claim_form(&self->claim).aim);
    json_object_set(result, "coalition", json_object_get(self->proof, "coalition"));
    json_object_set(result, "cost", json_object_get(self->proof, "cost"));
    terms_report_fixed(self->terms, self->claim.agents, result);
    json_object_set(result, "bound", json_object_get(self->proof, "bound"));
    result_put_number(result, "cores", self->cores.count + self->case_cores);
}

static void free_certifier(struct run *run)
{
    struct certifier *self = (struct certifier *)run;
    run_free(self->seek);
    hitting_search_free(self->cover);
    free_flow(self->flow);
    case_proof_free(self->cases);
    self->oracle->ops->free(self->oracle);
    if (self->regions)
        regions_free(self->regions);
    induction_free(self->induction);
    ascent_free(self->ascent);
    set_list_clear(&self->cores);
    terms_release(self->terms);
    knowledge_release(self->knowledge);
    json_decref(self->proof);
    claim_clear(&self->claim);
    for (int i = 0; i < self->lemmas.count; i++)
        free(self->lemmas.items[i].players);
    void *const blocks[] = {self->winner, self->asked,         self->in,           self->out,
                            self->cut,    self->amounts.items, self->lemmas.items, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

static void put_members(json_t *proof, const char *field, const struct claim *claim,
                        const struct set *members)
{
    if (!set_is_empty(members))
        result_put(proof, field, result_members(claim->agents, members));
}

/* A game may have very many moves, so a block leaves out the prices of one. */
static json_t *begin_proof(const struct claim *claim)
{
    const struct proof_form form = claim_form(claim);
    json_t *wages = json_object();
    for (int agent = 0; agent < names_count(claim->agents); agent++)
        if (!claim->is_block || claim->wages[agent] != 1)
            result_put_number(wages, names_at(claim->agents, agent), claim->wages[agent]);
    json_t *proof =
        json_pack("{sssiss*snsnsososns[]}", "format", PROOF_FORMAT, "version", form.version, "for",
                  claim->is_block ? form.aim : NULL, "cost", "coalition", "goal",
                  result_text(claim_goal_text(claim)), "wages", wages, form.region, form.cores);
    put_members(proof, "demanded", claim, claim->demanded);
    put_members(proof, "barred", claim, claim->barred);
    put_members(proof, "always", claim, claim->always);
    put_members(proof, "never", claim, claim->never);
    return proof;
}

/* A hitting-set search whose every candidate has the demanded agents. */
static struct hitting_search *new_cover(const struct terms *terms)
{
    struct hitting_search *cover = hitting_search_new(terms->agent_count, terms->wages);
    struct set *alone = set_new(terms->agent_count);
    SET_EACH(agent, terms->demanded) {
        set_add(alone, agent);
        hitting_search_add(cover, alone, NULL);
        set_remove(alone, agent);
    }
    free(alone);
    return cover;
}

static bool needs_programme(const struct circuit *circuit, const struct terms *terms)
{
    if (!allows_programme(circuit))
        return false;
    struct vote *vote = vote_of_circuit(circuit, terms);
    const bool is_vote = vote != NULL;
    vote_free(vote);
    return is_vote || circuit->has_weights;
}

/* What every allowed block stops is cut already, and what none stops cannot be. */
static void find_fixed_agents(struct certifier *self)
{
    const struct claim *claim = &self->claim;
    if (!claim->is_block) {
        self->in = set_copy(claim->demanded);
        self->out = set_copy(claim->barred);
        return;
    }
    struct set *at_most = claim_players(claim, claim->demanded);
    self->in = set_complement(at_most);
    self->out = claim_players_without(claim, claim->barred);
    free(at_most);
}

static void begin_flow(struct certifier *self)
{
    self->flow = direct_new(self->oracle, self->terms);
    if (!self->flow || !self->flow->ops->unpack) {
        DISCARD(free_flow, self->flow);
        return;
    }
    self->cut = set_new(self->in->size);
    self->flow->ops->begin(self->flow, self->in, self->out);
}

struct run *certify_start(const struct problem *problem, struct error *error)
{
    static const char *const kinds[] = {"answer", "core", "bound", "proof", NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .is_aside = true,
                                         .step = step,
                                         .report = report,
                                         .free = free_certifier};
    struct claim claim = {0};
    if (!claim_of_problem(&claim, problem, error)) {
        claim_clear(&claim);
        return NULL;
    }
    const struct checker_options checking = {
        .engine = "auto", .barricades = true, .needs_cores = true};
    struct certifier *self = memory_new(1, sizeof(*self));
    *self = (struct certifier){
        .run.type = &type,
        .knowledge = knowledge_keep(problem->knowledge),
        .claim = claim,
        .terms = terms_keep(problem->terms),
        .proof = begin_proof(&claim),
        .seek = problem_seek(problem, (struct seek_options){.method = "auto"}, checking, error),
        .cover = new_cover(problem->terms),
        .oracle = problem->ops->oracle(problem, &checking, error),
        .regions = claim.game ? regions_new(&claim) : NULL,
    };
    assert(self->seek && self->oracle);
    find_fixed_agents(self);
    if (claim.of_model.model) {
        self->induction = induction_new(&self->claim);
        do_without_cores(self, "family");
    } else if (needs_programme(claim.circuit, self->terms)) {
        do_without_cores(self, "programme");
    } else {
        begin_flow(self);
        self->ascent = ascent_suits(self->oracle) ? ascent_new(self->oracle, self->terms) : NULL;
    }
    return &self->run;
}
