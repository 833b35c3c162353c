/* Dominance among the cases of a search, in a graph without cycles or shared owners. Many cases
 * come to the same node there, and what lies beyond it costs the same for all. */
#ifndef ENTENTE_DIRECT_DOMINANCE_H
#define ENTENTE_DIRECT_DOMINANCE_H

#include "case_search.h"

struct dominance;

/* What a case has done so far. */
struct progress_report {
    const struct search_case *cases;
    int number;
    const struct landmarks *landmarks; /* that has just found its obligations */
    const struct set *given;           /* the agents who cost nothing */
    int64_t spent;                     /* on all the others that it has hired */
};

/* It borrows both. */
struct dominance *dominance_new(const struct and_or *graph, const int64_t *wages);
void dominance_free(struct dominance *self);

/* Whether an earlier case has a winner that is as cheap as any of this one's. If not, this one may
 * be remembered, and must then be searched. */
bool dominance_dismisses(struct dominance *self, const struct progress_report *report);

#endif
