/* What the user has said of a subject beyond its file: costs, requirements, offers, the goal and
 * strategies. It holds only names and text, so it still means something after the file has been
 * edited. */
#ifndef ENTENTE_COALITION_SETUP_H
#define ENTENTE_COALITION_SETUP_H

#include "entente/coalition/bargain.h"
#include "entente/coalition/cost_table.h"
#include "entente/coalition/terms.h"
#include "entente/solve/commitment.h"

/* It is shared by counting, and never changes while it is: to change one is to change a copy. A
 * pointer is NULL where nothing has been said. */
struct setup {
    int references;
    struct cost_table *hire, *actions;
    char *formula; /* for the cost of hiring, in place of the wages */
    text_list requirements;
    struct cost_table *block;     /* the prices of taking agents and moves away */
    text_list block_requirements; /* on the agents or moves that are taken */
    struct cost_table *odds;      /* of each agent's joining */
    offer_list offers;
    char *goal;
    json_t *specs; /* the typed specifications, as the rule language takes them */
    commitment_list commitments;
};

struct setup *setup_new(void);
struct setup *setup_copy(const struct setup *self);
struct setup *setup_keep(struct setup *self);
void setup_release(struct setup *self);
bool setup_is_empty(const struct setup *self);

/* Whether the two have one goal and the same commitments, and so the same winners. */
bool setup_has_same_winners(const struct setup *self, const struct setup *other);

/* Whether they differ at most in specifications, which change nothing until they are followed. */
bool setup_has_same_answers(const struct setup *self, const struct setup *other);

/* Restoring returns NULL if the value is damaged. */
json_t *setup_save(const struct setup *self);
struct setup *setup_restore(const json_t *saved);

/* A subject's agents and actions, with what its file and its user say that they cost. Nothing here
 * is owned. */
struct hiring {
    const struct names *agents; /* NULL if it has none for hire */
    const struct names *actions;
    const double *wages, *prices, *odds; /* the file's, or NULL */
    struct setup *setup;
};

/* The caller frees these. The prices are NULL if nothing has stated any. */
double *hiring_wages(const struct hiring *hiring);
double *hiring_prices(const struct hiring *hiring);
struct terms *hiring_terms(const struct hiring *hiring, struct error *error);

/* A new array, which is negative for an agent that has none. */
double *hiring_odds(const struct hiring *hiring);

/* The terms of taking away agents, or else moves. A requirement on blocks bears on whichever of the
 * two it speaks of. */
struct terms *hiring_block_terms(const struct hiring *hiring, bool of_moves, struct error *error);

/* A new table of the agents and then the moves, which is what a block can price. */
struct names hiring_blockable(const struct hiring *hiring);

/* Whether the costs and requirements of another setup suit these agents. */
bool hiring_accepts(struct hiring hiring, struct setup *setup, struct error *error);

/* Whether its costs can be compared exactly, as those that are newly set must. */
bool hiring_is_exact(struct hiring hiring, struct error *error);

/* Whether they can with another setup, if they can now. */
bool hiring_stays_exact(struct hiring hiring, struct setup *setup, struct error *error);

/* Of a cost formula that is known to be valid. */
bool hiring_may_divide_by_zero(const struct hiring *hiring, const char *text);

/* A new list of the names that have a cost or odds and are not the subject's. */
json_t *hiring_unknown_names(const struct hiring *hiring);

/* What may be said in a requirement on blocks of moves. */
struct grammar hiring_moves_grammar(const struct hiring *hiring);

/* What may be said in a cost formula, which is `numeric`, or in a requirement. */
struct grammar hiring_grammar(const struct hiring *hiring, bool numeric);

#endif
