/* Whether a 0-1 programme has a solution below some cost, decided exactly by cost scaling.
 *
 * GLPK tells whole costs apart only while they are small. Larger ones are cut down to their leading
 * digits, and the least cost h of those is found. Every solution then costs h coarse units, a
 * surplus of s more, and its remaining digits. So the question is asked again of s and the
 * remainders, with a limit that is smaller by h units. */
#include <math.h>

#include "audit.h"

enum { PLAIN_LIMIT = 10000000, LEAST_RESOLUTION = 10000 };

/* A row that defines a surplus. It has the agents and the earlier surpluses as its columns. */
struct stage {
    double *coarse;
    double least, most_surplus;
};

struct descent {
    const struct audit *audit;
    const struct program *program;
    int agent_count;
    LIST(amount) costs; /* of the agents and the surpluses, that are still to be accounted for */
    amount limit;       /* on those */
    LIST(struct stage) stages;
    set_list excluded; /* solutions that only GLPK's tolerance let through */
};

/* The programme, with the costs divided by a unit and rounded down. */
static struct lp *build(const struct descent *self, amount unit)
{
    struct lp *lp = self->program->build(self->audit);
    int *columns = memory_new(self->costs.count, sizeof(int));
    for (int i = 0; i < self->agent_count; i++)
        columns[i] = i;
    for (int i = 0; i < self->stages.count; i++) {
        const struct stage *stage = &self->stages.items[i];
        const int own = self->agent_count + i;
        const int row = lp_add_row(lp, -INFINITY, stage->least);
        columns[own] = lp_add_column(lp, 0, 0, stage->most_surplus);
        lp_make_integer(lp, columns[own]);
        lp_put(lp, row, columns[own], -1);
        for (int j = 0; j < own; j++)
            if (stage->coarse[j] != 0)
                lp_put(lp, row, columns[j], stage->coarse[j]);
    }
    for (int i = 0; i < self->costs.count; i++) {
        const amount coarse = self->costs.items[i] / unit;
        lp_set_cost(lp, columns[i], (double)coarse);
    }
    for (int i = 0; i < self->excluded.count; i++)
        audit_exclude(lp, self->excluded.items[i]);
    free(columns);
    return lp;
}

void audit_exclude(struct lp *lp, const struct set *agents)
{
    const int row = lp_add_row(lp, 1 - set_count(agents), INFINITY);
    for (int agent = 0; agent < agents->size; agent++)
        lp_put(lp, row, agent, set_has(agents, agent) ? -1 : 1);
}

static void add_stage(struct descent *self, amount unit, amount least)
{
    self->limit -= least * unit;
    const amount most_surplus = (self->limit - 1) / unit;
    const struct stage stage = {.coarse = memory_new(self->costs.count, sizeof(double)),
                                .least = (double)least,
                                .most_surplus = (double)most_surplus};
    for (int i = 0; i < self->costs.count; i++) {
        const amount coarse = self->costs.items[i] / unit;
        stage.coarse[i] = (double)coarse;
        self->costs.items[i] %= unit;
    }
    LIST_PUSH(self->stages, stage);
    LIST_PUSH(self->costs, unit);
}

/* Returns LP_OPTIMAL if there is a rival, and LP_INFEASIBLE if there is none. */
static enum lp_outcome descend(struct descent *self, amount claimed)
{
    /* The remainders of an optimum add up to less than a unit each, so the limit keeps falling. */
    const amount resolution = LEAST_RESOLUTION + 4 * (amount)self->agent_count;
    while (self->limit > 0) {
        for (int i = 0; i < self->costs.count; i++)
            if (self->costs.items[i] > self->limit)
                self->costs.items[i] = self->limit;
        const amount plain = self->stages.count == 0 ? PLAIN_LIMIT : resolution;
        const amount unit = self->limit <= plain ? 1 : self->limit / resolution + 1;
        struct lp *lp = build(self, unit);
        const enum lp_outcome outcome = lp_solve(lp, LP_DUAL);
        if (outcome != LP_OPTIMAL) {
            lp_free(lp);
            return outcome;
        }
        const amount least = llround(lp_cost(lp));
        struct set *found = set_new(self->agent_count);
        for (int agent = 0; agent < self->agent_count; agent++)
            if (lp_value(lp, agent) > 0.5)
                set_add(found, agent);
        lp_free(lp);

        const bool is_solution =
            !self->program->accepts || self->program->accepts(self->audit, found);
        if (is_solution && audit_wages(self->audit, found) < claimed) {
            free(found);
            return LP_OPTIMAL;
        }
        if (least * unit >= self->limit) {
            free(found);
            break;
        }
        if (!is_solution || unit == 1 || least == 0) {
            LIST_PUSH(self->excluded, found);
            continue;
        }
        free(found);
        add_stage(self, unit, least);
    }
    return LP_INFEASIBLE;
}

bool audit_find_rival(struct audit *audit, const struct program *program, amount cost,
                      const char *flaw)
{
    struct descent self = {.audit = audit,
                           .program = program,
                           .agent_count = names_count(audit->claim.agents),
                           .limit = cost};
    for (int agent = 0; agent < self.agent_count; agent++)
        LIST_PUSH(self.costs, audit->wages[agent]);
    const enum lp_outcome outcome = descend(&self, cost);
    if (outcome == LP_FAILED)
        watchdog_refuse("GLPK could not solve the proof's programme");
    const bool is_over = !watchdog_poll() && outcome != LP_STOPPED;
    if (is_over && outcome == LP_OPTIMAL)
        audit->flaw = flaw;
    for (int i = 0; i < self.stages.count; i++)
        free(self.stages.items[i].coarse);
    free(self.stages.items);
    free(self.costs.items);
    set_list_clear(&self.excluded);
    return is_over;
}
