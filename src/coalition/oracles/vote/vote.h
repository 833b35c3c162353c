/* A weighted voting game whose quota may depend on how many vote, as with a double majority. */
#ifndef ENTENTE_VOTE_H
#define ENTENTE_VOTE_H

#include "entente/base/run.h"
#include "entente/coalition/oracle.h"
#include "entente/coalition/terms.h"
#include "entente/game/circuit.h"

#define VOTE_NEVER INT64_MAX

/* Among the open agents, with the demanded ones already counted. */
struct vote {
    int count;
    int *agents; /* by rising weight */
    int64_t *weights;

    /* The weight that so many members need, or VOTE_NEVER. It never rises with their number. */
    int64_t *quotas;
    int64_t highest_quota; /* that can be met */
};

/* The circuit as such a vote, or NULL. It is one if each of its lowest gates either counts all the
 * agents or weighs them in one and the same way, and the gates above read only gates. */
struct vote *vote_of_circuit(const struct circuit *circuit, const struct terms *terms);

/* The same, whatever the terms say of who is demanded and barred. */
struct vote *vote_among(const struct circuit *circuit, const struct set *demanded,
                        const struct set *barred);
void vote_free(struct vote *vote);

/* Whether the open agents' weights never rise along an order of all `count` agents. */
bool vote_is_sorted_by(const struct vote *vote, const int *order, int count);

/* Whether counting by size and weight is the better way to the power indices, and fits. */
bool vote_power_suits(const struct vote *vote);

/* Takes over the vote, and references to the others. */
struct run *vote_power_start(struct vote *vote, struct circuit *circuit, struct terms *terms);

#endif
