/* What a coalition costs, and whether it may be formed, in whole numbers that compare exactly.
 *
 * A total is the coalition's wages, which hitting sets handle well, and the rest: whatever of a
 * cost formula is not linear, and the cost of the play. */
#ifndef ENTENTE_TERMS_H
#define ENTENTE_TERMS_H

#include "entente/cover.h"
#include "entente/formula.h"
#include "entente/result.h"

#define TERMS_MOST_COST 1e12

/* The user's figures. */
struct tariff {
    int agent_count, action_count;
    const double *wages;  /* NULL for one each */
    const double *prices; /* of each action; NULL for none */
    struct formula *cost; /* in place of the wages, or NULL */
    formula_list requirements;
};

/* A part of the cost formula that is not a wage. */
struct piece {
    int term;
    double factor;
};

/* Never changes, and is shared by counting. */
struct terms {
    int references, agent_count;
    double scale;    /* units in a cost of one */
    int64_t grain;   /* units in a wage of one */
    int64_t *wages;  /* in grains */
    int64_t *prices; /* in units; NULL if all actions are free */
    int64_t floor;   /* no coalition's extra is less */
    struct formula *cost;
    LIST(struct piece) pieces;
    formula_list requirements;
    double *stated_wages; /* as the user gave them */

    /* The agents whom the requirements put into every coalition, and those they keep out of all. */
    struct set *demanded, *barred;
    bool ties_agents; /* the requirements say more than that */
    bool allows_none; /* they plainly contradict each other */
};

/* Takes over the formulas, even if it fails. */
struct terms *terms_new(const struct tariff *tariff, struct error *error);
struct terms *terms_keep(struct terms *terms);
void terms_release(struct terms *terms);

/* Whether the wages, and who is demanded or barred, are all there is to it. */
bool terms_are_plain(const struct terms *terms);

/* A new set of the agents that are neither demanded nor barred. */
struct set *terms_open_agents(const struct terms *terms);

/* Adds to a result those that are, if any, and whether the requirements say more. */
void terms_report_fixed(const struct terms *terms, const struct names *agents, json_t *result);

/* In grains. */
int64_t terms_wages(const struct terms *terms, const struct set *coalition);

/* A bound, in units, on the pieces of each coalition that contains `surely` and lies within
 * `possibly`; exact if those are the same. COVER_INFINITY if none of them is allowed. */
int64_t terms_extra(const struct terms *terms, const struct set *surely,
                    const struct set *possibly);

/* A cost in units. One that is too large to tell apart counts as infinite. */
int64_t terms_units(const struct terms *terms, double cost);

/* Units as results show them: null for infinity, and NULL for a bound that says nothing. */
json_t *terms_value(const struct terms *terms, int64_t units);

#endif
