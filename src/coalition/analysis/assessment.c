/* Probabilistic assessment of a structure function: its probability and the importance measures.
 *
 * A variable of the diagram is a module: an agent, or a group of agents that occur nowhere else.
 * Chances go up through the groups and measures come down by the chain rule, all by products and
 * sums of positive terms. Fussell and Vesely's measure needs a diagram for each variable, so it
 * comes last, and is left out if it would take much longer than all the rest. */
#include "assessment.h"

#include <assert.h>
#include <float.h>
#include <math.h>

#include "entente/base/ranking.h"

enum { DIGITS_KEPT = 14, DIGITS_COMPARED = 11, NAMES_SHOWN = 8 };

/* Fussell and Vesely's measure gets this much effort, and a quarter of what the diagram took. It
 * has a quarter of that at once, and earns the rest as it goes, so a hopeless case ends early. */
enum { LEAST_RATION = 60000000, EFFORT_PER_NODE = 50 };

/* The two passes down differ only in an OR, whose part must be the only one to be critical. */
enum measure { BIRNBAUM, PARTNERS };

struct assessment {
    const struct names *agents;
    const struct terms *terms;
    struct set *open;
    double *odds;
    enum choice fussell_vesely;
    int culprit;

    dd diagram, partners;
    struct dd_table table;
    const struct group *groups; /* the first are the agents, which may be all */
    int module_count, variable_count;
    int *modules; /* of each variable */
    bool is_monotone;

    struct chance *chances, *variable_chances; /* the first is by module */
    struct chance goal;
    long double *measures[2]; /* by module */
    int_list ranking;         /* the open agents, once they are measured */
    bool is_measured;
    int next;                     /* the variable whose partners are due */
    long began, ration, earnings; /* of effort */
    json_t *findings;
};

struct assessment *assessment_new(const struct names *agents, const struct terms *terms,
                                  const struct risk_options *options)
{
    const int count = names_count(agents);
    struct assessment *self = memory_new(1, sizeof(*self));
    *self = (struct assessment){.agents = agents,
                                .terms = terms,
                                .open = terms_open_agents(terms),
                                .odds = memory_copy(options->odds, count, sizeof(double)),
                                .fussell_vesely = options->fussell_vesely,
                                .culprit = -1,
                                .chances = memory_new(count, sizeof(struct chance)),
                                .findings = json_object()};
    for (int agent = 0; agent < count; agent++) {
        /* Only a damaged session can have more. */
        if (self->odds[agent] > 1)
            self->odds[agent] = -1;
        /* An agent without odds is refused unless it cannot matter, and then it may stay out. */
        self->chances[agent] = chance_of(fmax(self->odds[agent], 0));
    }
    return self;
}

void assessment_free(struct assessment *self)
{
    if (!self)
        return;
    dd_store(&self->diagram, DD_FALSE);
    dd_store(&self->partners, DD_FALSE);
    free(self->open);
    free(self->odds);
    free(self->table.nodes.items);
    free(self->modules);
    free(self->chances);
    free(self->variable_chances);
    free(self->measures[BIRNBAUM]);
    free(self->measures[PARTNERS]);
    free(self->ranking.items);
    json_decref(self->findings);
    free(self);
}

bool assessment_require_odds(struct assessment *self, const struct set *agents)
{
    struct set *lacking = set_new(agents->size);
    SET_EACH(agent, agents) {
        if (self->odds[agent] >= 0 || !set_has(self->open, agent))
            continue;
        set_add(lacking, agent);
        if (self->culprit < 0)
            self->culprit = agent;
    }
    if (self->culprit >= 0) {
        struct text_builder builder;
        FILE *out = text_begin(&builder);
        fputs("there are no odds for ", out);
        names_write_set(out, self->agents, lacking, NAMES_SHOWN);
        fputs("; state them with `odds`, as in `odds ", out);
        text_write_name(out, names_at(self->agents, self->culprit));
        fputs("=0.1`", out);
        result_put_built(self->findings, "failure", &builder);
    }
    free(lacking);
    return self->culprit < 0;
}

bool assessment_can_begin(struct assessment *self)
{
    self->began = watchdog_effort();
    SET_EACH(agent, self->open)
        if (self->odds[agent] >= 0)
            return true;
    return assessment_require_odds(self, self->open);
}

int assessment_culprit(const struct assessment *self)
{
    return self->culprit;
}

const struct chance *assessment_chances(const struct assessment *self)
{
    return self->chances;
}

/* Modules. */

/* An OR is the AND of the complements, complemented. */
static struct chance as_and(const struct group *group, struct chance chance)
{
    return group->needs_all ? chance : (struct chance){.yes = chance.no, .no = chance.yes};
}

static struct chance group_chance(const struct assessment *self, const struct group *group)
{
    struct chance all = {.yes = 1};
    for (int i = 0; i < group->parts.count; i++) {
        const struct chance part = as_and(group, self->chances[group->parts.items[i]]);
        all = (struct chance){.yes = all.yes * part.yes, .no = all.no + all.yes * part.no};
    }
    return as_and(group, all);
}

/* A part's measure is its group's, times the chance that the other parts leave it to decide. */
static void pass_down(const struct assessment *self, enum measure measure)
{
    long double *measures = self->measures[measure];
    for (int module = self->module_count - 1; module >= names_count(self->agents); module--) {
        const struct group *group = &self->groups[module];
        const int *parts = group->parts.items;
        const bool heeds_others = group->needs_all || measure == BIRNBAUM;
        long double before = measures[module];
        for (int i = 0; i < group->parts.count; i++) {
            measures[parts[i]] = before;
            before *= heeds_others ? as_and(group, self->chances[parts[i]]).yes : 1;
        }
        long double after = 1;
        for (int i = group->parts.count - 1; heeds_others && i >= 0; i--) {
            measures[parts[i]] *= after;
            after *= as_and(group, self->chances[parts[i]]).yes;
        }
    }
}

static void add_members(const struct assessment *self, int module, struct set *agents)
{
    if (module < agents->size) {
        set_add(agents, module);
        return;
    }
    for (int i = 0; i < self->groups[module].parts.count; i++)
        add_members(self, self->groups[module].parts.items[i], agents);
}

/* An agent matters just if the diagram tests its module. */
static bool has_odds_that_matter(struct assessment *self)
{
    struct set *tested = set_new(self->variable_count);
    for (int i = DD_TRUE + 1; i < self->table.nodes.count; i++)
        set_add(tested, self->table.nodes.items[i].variable);
    struct set *agents = set_new(names_count(self->agents));
    SET_EACH(variable, tested)
        add_members(self, self->modules[variable], agents);
    const bool has_odds = assessment_require_odds(self, agents);
    free(agents);
    free(tested);
    return has_odds;
}

void assessment_take(struct assessment *self, const struct structure_function *function)
{
    assert(!self->modules);
    const struct reduction *reduction = function->reduction;
    const int count = function->variable_count;
    dd_store(&self->diagram, function->diagram);
    self->table = dd_flatten(self->diagram, count);
    self->variable_count = count;
    self->is_monotone = function->is_monotone;
    self->groups = reduction ? reduction->groups.items : NULL;
    self->module_count = reduction ? reduction->groups.count : names_count(self->agents);
    self->chances = memory_resize(self->chances, self->module_count, sizeof(struct chance));
    for (int module = names_count(self->agents); module < self->module_count; module++)
        self->chances[module] = group_chance(self, &self->groups[module]);
    self->modules = memory_new(count, sizeof(int));
    self->variable_chances = memory_new(count, sizeof(struct chance));
    for (int variable = 0; variable < count; variable++) {
        const int leaf = function->order[variable];
        self->modules[variable] = reduction ? reduction->leaves.items[leaf] : leaf;
        self->variable_chances[variable] = self->chances[self->modules[variable]];
    }
    self->measures[BIRNBAUM] = memory_new(self->module_count, sizeof(long double));
    self->measures[PARTNERS] = memory_new(self->module_count, sizeof(long double));
    const long whole_ration = LEAST_RATION + (watchdog_effort() - self->began) / 4;
    self->ration = whole_ration / 4;
    self->earnings = (whole_ration - self->ration) / (count + 1);
}

/* Results. */

/* Rounding errors lie beyond these digits, and would make equal agents differ. */
static double rounded(long double number, int digits)
{
    char text[32];
    snprintf(text, sizeof(text), "%.*Le", digits - 1, number);
    return strtod(text, NULL);
}

static json_t *figure(long double number)
{
    return result_number(rounded(number, DIGITS_KEPT));
}

/* Each agent's measure, times its odds, as a share of the goal's probability. */
static json_t *new_shares(const struct assessment *self, const long double *measures)
{
    if (self->goal.yes == 0)
        return json_null();
    json_t *shares = json_object();
    for (int i = 0; i < self->ranking.count; i++) {
        const int agent = self->ranking.items[i];
        result_put(shares, names_at(self->agents, agent),
                   figure(self->chances[agent].yes * measures[agent] / self->goal.yes));
    }
    return shares;
}

static void rank_agents(struct assessment *self, const long double *birnbaum)
{
    LIST(struct ranked) ranked = {0};
    SET_EACH(agent, self->open)
        LIST_PUSH(ranked, (struct ranked){-rounded(birnbaum[agent], DIGITS_COMPARED), agent});
    ranking_sort(ranked.items, ranked.count);
    for (int i = 0; i < ranked.count; i++)
        LIST_PUSH(self->ranking, ranked.items[i].item);
    free(ranked.items);
}

static void put_measures(struct assessment *self, struct run *run, const long double *birnbaum)
{
    rank_agents(self, birnbaum);
    json_t *importance = json_object();
    json_t *odds = json_object();
    for (int i = 0; i < self->ranking.count; i++) {
        const int agent = self->ranking.items[i];
        result_put(importance, names_at(self->agents, agent), figure(birnbaum[agent]));
        result_put(odds, names_at(self->agents, agent),
                   self->odds[agent] < 0 ? json_null() : result_number(self->odds[agent]));
    }
    result_put(self->findings, "probability", figure(self->goal.yes));
    result_put(self->findings, "complement", figure(self->goal.no));
    result_put(self->findings, "importance", importance);
    result_put(self->findings, "criticality", new_shares(self, birnbaum));
    result_put(self->findings, "odds", odds);
    if (self->goal.yes > 0 && self->goal.yes < DBL_MIN)
        result_put(self->findings, "warning",
                   json_sprintf("the probability is %.6Le, which is too small for a result to hold",
                                self->goal.yes));
    self->is_measured = true;
    run_tell(run, "probability",
             json_pack("{soso}", "probability", figure(self->goal.yes), "text",
                       json_sprintf("the goal is met with probability %.6Lg", self->goal.yes)));
}

/* Says why there is no measure of Fussell and Vesely, and returns true. */
static bool end_without(struct assessment *self, const char *reason)
{
    if (self->fussell_vesely != CHOICE_NO && self->goal.yes > 0)
        result_put_text(self->findings, "no_fussell_vesely", reason);
    return true;
}

static const char TOO_LONG[] = "it would take longer; fussell-vesely=yes waits for it";

void assessment_conclude(struct assessment *self, struct run *run, struct chance goal,
                         const long double *birnbaum)
{
    self->goal = goal;
    put_measures(self, run, birnbaum);
    end_without(self, TOO_LONG);
}

/* Steps. */

static void measure_birnbaum(struct assessment *self, struct run *run)
{
    long double *measures = memory_new(self->variable_count, sizeof(*measures));
    if (diagram_birnbaum(&self->table, self->variable_chances, measures)) {
        for (int variable = 0; variable < self->variable_count; variable++)
            self->measures[BIRNBAUM][self->modules[variable]] = measures[variable];
        pass_down(self, BIRNBAUM);
        self->goal = diagram_probability(&self->table, self->variable_chances);
        put_measures(self, run, self->measures[BIRNBAUM]);
    }
    free(measures);
}

static void tell_partners(const struct assessment *self, struct run *run, int module)
{
    struct set *members = set_new(names_count(self->agents));
    add_members(self, module, members);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs("united the minimal winners that draw on ", out);
    names_write_set(out, self->agents, members, NAMES_SHOWN);
    json_t *fields = json_pack("{so}", "agents", result_members(self->agents, members));
    result_put_built(fields, "text", &builder);
    run_tell(run, "importance", fields);
    free(members);
}

static void measure_partners(struct assessment *self, struct run *run)
{
    const long before = watchdog_effort();
    if (self->fussell_vesely == CHOICE_AUTO)
        watchdog_ration(self->ration);
    const bool finished = diagram_partners(&self->partners, &self->table, self->next);
    if (watchdog_end_ration() != STOP_NONE)
        return;
    if (!finished) {
        self->ration = 0;
        return;
    }
    const struct dd_table table = dd_flatten(self->partners, self->variable_count);
    const int module = self->modules[self->next++];
    self->measures[PARTNERS][module] = diagram_probability(&table, self->variable_chances).yes;
    self->ration -= watchdog_effort() - before + (long)EFFORT_PER_NODE * table.nodes.count;
    self->ration += self->earnings;
    free(table.nodes.items);
    tell_partners(self, run, module);
}

bool assessment_step(struct assessment *self, struct run *run)
{
    assert(self->modules);
    if (!self->is_measured) {
        if (!has_odds_that_matter(self))
            return true;
        measure_birnbaum(self, run);
        return false;
    }
    if (self->fussell_vesely == CHOICE_NO || self->goal.yes == 0)
        return true;
    if (!self->is_monotone)
        return end_without(self, "with negation, the goal is no union of minimal winners");
    if (self->next == self->variable_count) {
        pass_down(self, PARTNERS);
        result_put(self->findings, "fussell_vesely", new_shares(self, self->measures[PARTNERS]));
        return true;
    }
    if (self->fussell_vesely == CHOICE_AUTO && self->ration <= 0)
        return end_without(self, TOO_LONG);
    measure_partners(self, run);
    return false;
}

void assessment_report(const struct assessment *self, json_t *result)
{
    static const char *const fields[] = {"probability", "complement", "importance", "criticality",
                                         "fussell_vesely"};
    for (int i = 0; i < COUNT_OF(fields); i++)
        result_put(result, fields[i], json_null());
    json_object_update(result, self->findings);
    terms_report_fixed(self->terms, self->agents, result);
}
