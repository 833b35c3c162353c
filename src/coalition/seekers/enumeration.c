/* Deciding every coalition, for `winners`, `power` and `risk`, by the joint generation of minimal
 * winners and maximal losers. As in MARCO (Liffiton and others, 2016), a map holds the sets that no
 * answer has covered yet; here it is a decision diagram.
 *
 * A smallest unknown coalition has only losers below it, so checking it yields a minimal winner or
 * a core. That takes a check for each, which suits random games and not votes. So Algorithm 5 works
 * beside it with a share of the effort, and whichever ends first ends both. A circuit builds its
 * family without any checks. */
#include "../analysis/analysis.h"
#include "../analysis/assessment.h"
#include "seeker.h"

enum { WORK_PER_NODE = 40, WORK_PER_STEP = 2000, CHECK_SHARE = 4 };

/* The larger the graph, the longer the checks have it to themselves. */
static const struct {
    long after_checks, positions;
} attempts[] = {{20, 20000}, {5000, 1000000}};

struct enumeration {
    struct seek seek;
    enum { DECIDE, SEEK_CHEAPEST, COLLECT, ANALYSE, BEGIN_RISK, ASSESS } phase;
    int limit;                     /* of the lists; negative for power indices and risk */
    struct assessment *assessment; /* only for risk */
    json_t *findings;

    dd unknown, winning_seen, family;
    int winners_seen, cores_seen;
    struct set *candidate;
    int attempt;
    bool attempting;
    long check_nodes, family_work;
};

static void update_unknown(void *context)
{
    struct enumeration *self = context;
    const struct knowledge *knowledge = self->seek.knowledge;
    if (knowledge->winning != self->winning_seen) {
        dd_store(&self->unknown, dd_minus(self->unknown, knowledge->winning));
        dd_store(&self->winning_seen, knowledge->winning);
    }
    for (; self->winners_seen < knowledge->winners.count; self->winners_seen++)
        dd_store(
            &self->unknown,
            dd_minus(self->unknown, dd_cube(knowledge->winners.items[self->winners_seen], true)));
    for (; self->cores_seen < knowledge->cores.count; self->cores_seen++)
        dd_store(&self->unknown,
                 dd_minus(self->unknown, dd_cube(knowledge->cores.items[self->cores_seen], false)));
}

static void check_a_smallest(struct enumeration *self)
{
    struct seek *seek = &self->seek;
    const long before = dd_nodes_made();
    const bool updated = dd_guard(update_unknown, self);
    self->check_nodes += dd_nodes_made() - before;
    if (!updated)
        return;
    if (self->unknown == DD_FALSE) {
        if (knowledge_fold(seek->knowledge))
            knowledge_add_family(seek->knowledge, DD_FALSE, true);
        return;
    }
    dd_first(self->unknown, self->candidate);
    seek_ask(seek, &(struct question){self->candidate, INSIGHT_SMALL_CORES, 0},
             "a smallest that is unknown");
}

static void work_on_family(struct enumeration *self)
{
    struct oracle *oracle = self->seek.oracle;
    const long before = dd_nodes_made();
    if (!self->attempting)
        oracle->ops->ask_family(
            oracle, oracle->builds_family ? 0 : attempts[self->attempt].positions, true);
    const bool gave_up = seek_work_family(&self->seek, &self->family) == FAMILY_GAVE_UP;
    self->attempting = !gave_up;
    self->attempt += gave_up;
    self->family_work += WORK_PER_STEP + WORK_PER_NODE * (dd_nodes_made() - before);
}

static bool is_family_due(const struct enumeration *self)
{
    const struct seek *seek = &self->seek;
    return self->attempt < COUNT_OF(attempts) &&
           seek->checks >= attempts[self->attempt].after_checks &&
           CHECK_SHARE * self->family_work < seek->oracle->work + WORK_PER_NODE * self->check_nodes;
}

static void decide(struct enumeration *self)
{
    struct seek *seek = &self->seek;
    if (seek_serve(seek))
        return;
    seek->deciding = !seek->knowledge->complete;
    if (!seek->deciding)
        self->phase = self->limit < 0 || terms_are_plain(seek->terms) ? ANALYSE : SEEK_CHEAPEST;
    else if (seek->oracle->builds_family || is_family_due(self))
        work_on_family(self);
    else
        check_a_smallest(self);
}

static void put_cheapest(struct enumeration *self, const struct winning_family *family)
{
    const struct seek *seek = &self->seek;
    const struct terms *terms = seek->terms;
    if (terms_are_plain(terms)) {
        const int64_t wages = analyse_cheapest(self->findings, family, seek->wages, self->limit);
        const int64_t total = (wages + terms_wages(terms, terms->demanded)) * terms->grain;
        result_put(self->findings, "cost",
                   terms_value(terms, wages < 0 ? HITTING_INFINITY : total));
        return;
    }
    json_t *listed = json_array();
    for (int i = 0; i < seek->equals.count && i < self->limit; i++)
        json_array_append_new(listed, result_members(seek->oracle->agents, seek->equals.items[i]));
    result_put(self->findings, "cost", terms_value(terms, seek->upper));
    result_put(self->findings, "cheapest", listed);
    result_put(self->findings, "cheapest_count",
               seek->equals.count > self->limit ? json_null()
                                                : json_sprintf("%d", seek->equals.count));
}

/* The winners once the demanded agents have joined and the barred have left. */
static void restrict_family(void *context)
{
    struct enumeration *self = context;
    const struct knowledge *knowledge = self->seek.knowledge;
    const struct terms *terms = self->seek.terms;
    const dd fixed = dd_and(knowledge_cube(knowledge, terms->demanded, true),
                            knowledge_cube(knowledge, terms->barred, false));
    dd_store(&self->family, terms->allows_none ? DD_FALSE : dd_restrict(knowledge->winning, fixed));
}

static bool analyse(struct enumeration *self)
{
    const struct seek *seek = &self->seek;
    const struct oracle *oracle = seek->oracle;
    if (!dd_guard(restrict_family, self))
        return false;
    if (self->assessment) {
        assessment_take(self->assessment,
                        &(struct structure_function){.diagram = self->family,
                                                     .variable_count = seek->agent_count,
                                                     .order = seek->knowledge->order,
                                                     .is_monotone = true});
        self->phase = ASSESS;
        return false;
    }
    const bool is_whole = self->family == seek->knowledge->winning;
    const struct dd_table table =
        is_whole ? *knowledge_family(seek->knowledge) : dd_flatten(self->family, seek->agent_count);
    struct set *open = terms_open_agents(seek->terms);
    const struct winning_family family = {
        .table = &table,
        .order = seek->knowledge->order,
        .agents = seek->oracle->agents,
        .open = open,
        .demanded = seek->terms->demanded,
        .is_regular =
            oracle->ops->is_regular && oracle->ops->is_regular(oracle, seek->knowledge->order)};
    const bool finished = self->limit < 0 ? analyse_power(self->findings, &family)
                                          : analyse_winners(self->findings, &family, self->limit);
    if (finished && self->limit >= 0)
        put_cheapest(self, &family);
    if (finished)
        seek_emit_figure(&self->seek, "analysis", NULL, table.nodes.count,
                         self->limit < 0 ? "each agent's swings are counted on it"
                                         : "they are counted on it, and the minimal ones read off");
    free(open);
    if (!is_whole)
        free(table.nodes.items);
    return finished;
}

static bool step(struct run *run)
{
    struct enumeration *self = (struct enumeration *)run;
    if (self->limit >= 0 && !terms_allow_search(self->seek.terms))
        return false;
    struct seek *seek = &self->seek;
    switch (self->phase) {
    case DECIDE:
        decide(self);
        break;
    case SEEK_CHEAPEST:
        if (!seek_step(seek) || seek->pricing.winner)
            break;
        /* The search begins again, with the cutoff just above the least cost. */
        seek_keep_clauses(seek, 0);
        seek->collecting = true;
        self->phase = seek->best ? COLLECT : ANALYSE;
        break;
    case COLLECT:
        if (seek_step(seek) || seek->equals.count > self->limit)
            self->phase = ANALYSE;
        break;
    case ANALYSE:
        return analyse(self);
    case BEGIN_RISK:
        self->phase = DECIDE;
        return !assessment_can_begin(self->assessment);
    case ASSESS:
        return assessment_step(self->assessment, run);
    }
    return false;
}

static void report(const struct run *run, json_t *result)
{
    static const char *const counts[] = {"winning_count", "minimal_winning_count",
                                         "maximal_losing_count", NULL};
    static const char *const indices[] = {"banzhaf", "shapley", NULL};
    const struct enumeration *self = (const struct enumeration *)run;
    for (const char *const *field = self->limit < 0 ? indices : counts; *field; field++)
        result_put(result, *field, json_null());
    json_object_update(result, self->findings);
    terms_report_fixed(self->seek.terms, self->seek.oracle->agents, result);
    seek_report_checks(&self->seek, result);
}

static void report_risk(const struct run *run, json_t *result)
{
    const struct enumeration *self = (const struct enumeration *)run;
    assessment_report(self->assessment, result);
    seek_report_checks(&self->seek, result);
}

/* All that it has learnt is in the knowledge. */
static bool restore(struct run *run, const json_t *saved)
{
    (void)run, (void)saved;
    return true;
}

static void free_enumeration(struct run *run)
{
    struct enumeration *self = (struct enumeration *)run;
    assessment_free(self->assessment);
    seek_clear(&self->seek);
    json_decref(self->findings);
    dd_store(&self->unknown, DD_FALSE);
    dd_store(&self->winning_seen, DD_FALSE);
    dd_store(&self->family, DD_FALSE);
    free(self->candidate);
    free(self);
}

static struct enumeration *new_enumeration(const struct run_type *type, struct oracle *oracle,
                                           struct knowledge *knowledge, struct terms *terms)
{
    struct enumeration *self = memory_new(1, sizeof(*self));
    seek_init(&self->seek, type, oracle, knowledge, &(struct seek_options){.terms = terms});
    self->seek.deciding = true;
    self->limit = -1;
    self->findings = json_object();
    self->unknown = DD_TRUE;
    self->candidate = set_new(knowledge->agent_count);
    self->attempt = oracle->ops->ask_family ? 0 : COUNT_OF(attempts);
    return self;
}

/* Even where the knowledge is complete already, the run looks for no one winner. */
static void set_scene(const struct run *run, json_t *scene)
{
    seek_set_scene(run, scene);
    result_put_flag(scene, "deciding", true);
}

struct run *winners_start(struct oracle *oracle, struct knowledge *knowledge, struct terms *terms,
                          int limit)
{
    static const struct run_type type = {.event_kinds = seek_event_kinds,
                                         .step = step,
                                         .report = report,
                                         .describe = seek_describe,
                                         .free = free_enumeration,
                                         .set_scene = set_scene,
                                         .restore = restore};
    struct enumeration *self = new_enumeration(&type, oracle, knowledge, terms);
    self->limit = limit;
    return &self->seek.run;
}

struct run *power_start(struct oracle *oracle, struct knowledge *knowledge, struct terms *terms)
{
    return winners_start(oracle, knowledge, terms, -1);
}

struct run *risk_start(struct oracle *oracle, struct knowledge *knowledge, struct terms *terms,
                       const struct risk_options *options)
{
    static const char *const kinds[] = {SEEK_EVENTS, ASSESSMENT_EVENTS, NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .step = step,
                                         .report = report_risk,
                                         .describe = seek_describe,
                                         .free = free_enumeration,
                                         .set_scene = set_scene,
                                         .restore = restore};
    struct enumeration *self = new_enumeration(&type, oracle, knowledge, terms);
    self->assessment = assessment_new(oracle->agents, self->seek.terms, options);
    self->phase = BEGIN_RISK;
    return &self->seek.run;
}
