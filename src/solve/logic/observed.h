/* The model checker's part that holds strategies to what their agents observe and remember. */
#ifndef ENTENTE_LOGIC_OBSERVED_H
#define ENTENTE_LOGIC_OBSERVED_H

#include "../observed/uniform.h"
#include "model_checker.h"

/* Takes a step towards knowing that the agents can follow their commitments, and says whether they
 * can. If they cannot, it sets the failure and the fault. */
bool model_checker_trusts_commitments(struct model_checker *self);

/* Whether a clause or a part of it gives a strategy to an agent who sees only a part of the state.
 */
bool clause_hides_from_strategies(const struct model *model, const struct sentence *sentence,
                                  int number);

/* Sets the failure, if that matters to a clause that is no coalition's game. */
bool model_checker_refuses_quantifiers(struct model_checker *self, int clause);

/* A new set of our agents, if they choose first and everyone chooses alone; or else NULL. */
struct set *subgame_coalition(const struct model *model, const struct subgame *subgame);

/* Decides such a subgame, whose parts are labelled, in the manner of `model_checker_label`. */
bool label_uniformly(struct model_checker *self, int clause, const struct subgame *subgame,
                     const struct set *coalition, bool everywhere, region *value);

/* The solver that has decided a goal, or NULL if perfect information has. */
struct uniform_solver *model_checker_uniform_solver(const struct model_checker *self);
void model_checker_drop_uniform(struct model_checker *self);

#endif
