/* Whether a set wins, and why it needs each of its members, from any oracle. A member is needed if
 * the others lose, and the reason is a core that has no other member of the set. */
#include "entente/coalition/problem.h"

enum { NAMES_IN_A_SENTENCE = 12, WHOLE = -1 };

struct necessity {
    struct run run;
    struct oracle *oracle;
    struct set *coalition, *asked;
    bool of_members;
    int absentee; /* from the set that is asked about, or WHOLE */

    /* Without small cores from the oracle, a loser is grown by further checks. */
    struct set *loser;
    int recruit;
    json_t *findings;
};

static void ask(struct necessity *self, const struct set *coalition)
{
    set_assign(self->asked, coalition);
    self->oracle->ops->ask(self->oracle, &(struct question){self->asked, INSIGHT_SMALL_CORES, 0});
}

static void tell_check(struct necessity *self, const struct set *core)
{
    const struct names *agents = self->oracle->agents;
    const bool is_dual = self->oracle->is_dual;
    json_t *fields = json_pack("{sbso}", "winning", !core, "core", result_members(agents, core));
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    if (self->absentee == WHOLE)
        names_write_set(out, agents, self->coalition, NAMES_IN_A_SENTENCE);
    else
        fprintf(out, "without %s it", names_at(agents, self->absentee));
    if (core) {
        fputs(is_dual ? " lets through " : " loses, as it has none of ", out);
        names_write_set(out, agents, core, NAMES_IN_A_SENTENCE);
    } else {
        fputs(is_dual ? " blocks" : " wins", out);
    }
    result_put_built(fields, "text", &builder);
    run_tell(&self->run, "check", fields);
}

/* Takes the core of the set in hand, or NULL if that wins. Returns whether the run is over. */
static bool conclude(struct necessity *self, const struct set *core)
{
    const struct names *agents = self->oracle->agents;
    tell_check(self, core);
    if (self->absentee == WHOLE) {
        result_put_flag(self->findings, "winning", !core);
        result_put(self->findings, "core", result_members(agents, core));
        if (core || !self->of_members)
            return true;
        result_put(self->findings, "needs", json_object());
    } else {
        result_put(json_object_get(self->findings, "needs"), names_at(agents, self->absentee),
                   result_members(agents, core));
    }
    self->absentee = set_next(self->coalition, self->absentee + 1);
    if (self->absentee < 0)
        return true;
    set_remove(self->coalition, self->absentee);
    ask(self, self->coalition);
    set_add(self->coalition, self->absentee);
    return false;
}

static bool step(struct run *run)
{
    struct necessity *self = (struct necessity *)run;
    struct answer answer = {0};
    self->oracle->ops->work(self->oracle, &answer);
    if (answer.verdict == VERDICT_PENDING)
        return false;
    if (answer.verdict == VERDICT_WINS && !self->loser)
        return conclude(self, NULL);
    if (answer.verdict == VERDICT_LOSES) {
        free(self->loser);
        self->loser =
            answer.cores.count > 0 ? set_complement(answer.cores.items[0]) : set_copy(self->asked);
        set_list_clear(&answer.cores);
    }
    struct set *core = set_complement(self->loser);
    self->recruit = answer.cores_shrunk ? -1 : set_next(core, self->recruit + 1);
    bool is_over = false;
    if (self->recruit >= 0) {
        set_add(self->loser, self->recruit);
        ask(self, self->loser);
        set_remove(self->loser, self->recruit);
    } else {
        free(self->loser);
        self->loser = NULL;
        is_over = conclude(self, core);
    }
    free(core);
    return is_over;
}

static void report(const struct run *run, json_t *result)
{
    const struct necessity *self = (const struct necessity *)run;
    result_put(result, "coalition", result_members(self->oracle->agents, self->coalition));
    result_put(result, "winning", json_null());
    result_put_flag(result, "blocking", self->oracle->is_dual);
    json_t *findings = json_deep_copy(self->findings);
    json_object_update(result, findings);
    json_decref(findings);
    if (self->oracle->ops->warn)
        self->oracle->ops->warn(self->oracle, result);
}

static void free_necessity(struct run *run)
{
    struct necessity *self = (struct necessity *)run;
    self->oracle->ops->free(self->oracle);
    json_decref(self->findings);
    free(self->coalition);
    free(self->asked);
    free(self->loser);
    free(self);
}

struct run *necessity_start(const struct problem *problem, const struct set *coalition,
                            const struct checker_options *options, bool of_members,
                            struct error *error)
{
    static const char *const kinds[] = {"check", NULL};
    static const struct run_type type = {
        .event_kinds = kinds, .step = step, .report = report, .free = free_necessity};
    struct oracle *oracle = problem->ops->oracle(problem, options, error);
    if (!oracle)
        return NULL;
    struct necessity *self = memory_new(1, sizeof(*self));
    *self = (struct necessity){.run.type = &type,
                               .oracle = oracle,
                               .coalition = set_copy(coalition),
                               .asked = set_new(coalition->size),
                               .of_members = of_members,
                               .absentee = WHOLE,
                               .recruit = -1,
                               .findings = json_object()};
    ask(self, coalition);
    return &self->run;
}
