/* What a coalition costs, and whether it may be formed, in whole numbers that compare exactly.
 *
 * A total is the coalition's wages, which hitting sets handle well, and the rest: whatever of a
 * cost formula is not linear, and the cost of the play. */
#ifndef ENTENTE_COALITION_TERMS_H
#define ENTENTE_COALITION_TERMS_H

#include "entente/base/result.h"
#include "entente/coalition/hitting.h"
#include "entente/syntax/range.h"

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
    mpq_t factor;
};

/* Shared by counting. Nothing in it changes but the ranges, which are room to work in. */
struct terms {
    int references, agent_count;
    mpq_t exact_scale; /* units in a cost of one */
    double scale;      /* the same, for showing costs */
    int64_t grain;     /* units in a wage of one */
    int64_t *wages;    /* in grains */
    int64_t *prices;   /* in units; NULL if all actions are free */
    int64_t floor;     /* no coalition's extra is less */
    struct formula *cost;
    struct ranges *cost_ranges, **requirement_ranges;
    LIST(struct piece) pieces;
    formula_list requirements;
    double *stated_wages; /* as the user gave them; 0 with a formula */
    bool rounds_pieces;   /* their sum is rounded down, by too little to change any order */

    /* Why the costs cannot be compared exactly, or NULL. Commands refuse to set such costs, but an
     * old session may hold them. They are then rounded for showing, and no search takes them. */
    char *rounding;

    /* The agents whom the requirements put into every coalition, and those they keep out of all. */
    struct set *demanded, *barred;
    bool ties_agents; /* the requirements say more than that */
    bool allows_none; /* they plainly contradict each other */

    struct terms *base; /* if these only bar more agents than others, which own all the rest */
};

/* Takes over the formulas. */
struct terms *terms_new(const struct tariff *tariff);
struct terms *terms_keep(struct terms *terms);
void terms_release(struct terms *terms);

/* New terms that also bar some open agents, in place of any that an earlier call has barred. */
struct terms *terms_barring(struct terms *terms, const struct set *agents);

/* Whether the wages, and who is demanded or barred, are all there is to it. */
bool terms_are_plain(const struct terms *terms);

/* A new set of the agents that are neither demanded nor barred. */
struct set *terms_open_agents(const struct terms *terms);

/* Adds to a result those that are, if any, and whether the requirements say more. */
void terms_report_fixed(const struct terms *terms, const struct names *agents, json_t *result);

/* In grains. */
int64_t terms_wages(const struct terms *terms, const struct set *coalition);

/* A bound, in units, on the pieces of each coalition that contains `surely` and lies within
 * `possibly`; exact if those are the same. HITTING_INFINITY if none of them is allowed. */
int64_t terms_extra(const struct terms *terms, const struct set *surely,
                    const struct set *possibly);

/* A cost in units, rounded down. One that is too large for them counts as infinite. */
int64_t terms_units(const struct terms *terms, const mpq_t cost);

/* The most by which two totals may differ in units, if their costs are to be within a gap. */
int64_t terms_gap(const struct terms *terms, double gap);

/* Whether a search may compare the costs. If not, the watchdog has been told. */
bool terms_allow_search(const struct terms *terms);

/* Units as results show them: null for infinity. */
json_t *terms_value(const struct terms *terms, int64_t units);

#endif
