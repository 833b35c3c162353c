/* The equilibria that a run has found on a normal form, and their part of its result. Equilibria
 * often share a mixture, which is kept and described only once. */
#ifndef ENTENTE_EQUILIBRIA_EQUILIBRIUM_LIST_H
#define ENTENTE_EQUILIBRIA_EQUILIBRIUM_LIST_H

#include "entente/base/run.h"
#include "exact_game.h"

/* Later ones are only counted, since a result takes kilobytes for each. */
enum { EQUILIBRIUM_LIST_MOST = 100000 };

/* A zeroed list is empty. */
struct equilibrium_list {
    long found;
    LIST(struct mixture *) mixtures;
    int_list profiles; /* for each listed equilibrium, the number of each player's mixture */
};

/* Takes over a mixture, and returns its number. */
int equilibrium_list_keep(struct equilibrium_list *list, struct mixture *mixture);

/* Adds the equilibrium of these mixtures, and emits an `equilibrium` event. Only with two players
 * may they be other than pure. */
void equilibrium_list_add(struct equilibrium_list *list, const struct exact_game *game,
                          const int *mixtures, struct run *run);

/* Adds `equilibria` and `found`, and a `count` that is null unless the list is complete. */
void equilibrium_list_report(const struct equilibrium_list *list, const struct exact_game *game,
                             bool is_complete, json_t *result);

/* Adds the fields of an `equilibrium` event. */
void equilibrium_list_describe(const struct equilibrium_list *list, const struct exact_game *game,
                               const struct event *event, json_t *fields);

void equilibrium_list_free(struct equilibrium_list *list);

#endif
