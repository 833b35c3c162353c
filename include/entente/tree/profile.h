/* Behavioural strategies for all players of a tree, and their payoffs. This checks every solver, so
 * it walks the tree itself and uses none of their matrices. What speaks of plans, sequences or pure
 * strategies needs perfect recall. */
#ifndef ENTENTE_TREE_PROFILE_H
#define ENTENTE_TREE_PROFILE_H

#include "entente/base/sheet.h"
#include "entente/tree/tree.h"

/* A profile is an array with the probability of each action at its set. A new one is uniform. */
double *profile_new(const struct tree *tree);

/* Sets one player's part. Where a plan never goes, the actions stay as they were. */
void profile_set_plan(const struct tree *tree, double *profile, int player, const double *plan);
void profile_set_pure(const struct tree *tree, double *profile, int player, const int_list *pure);

/* Replaces `pure` with the player's part. Returns -1, or else a set where it mixes. */
int profile_get_pure(const struct tree *tree, const double *profile, int player, int_list *pure);

/* A probability without the last digits, which are rounding error. */
double profile_tidy(double probability);

/* One player's part by the names of sets and actions, without what it never reaches or plays. */
json_t *profile_describe(const struct tree *tree, const double *profile, int player);
json_t *profile_describe_all(const struct tree *tree, const double *profile);

/* The same with every set, as a subgame-perfect equilibrium needs it. */
json_t *profile_describe_whole(const struct tree *tree, const double *profile);

/* Reads as much of the strategies of all players as suits the tree. They may be NULL. */
void profile_read_all(const struct tree *tree, double *profile, const json_t *strategies);
bool profile_read(const struct tree *tree, double *profile, int player, json_t *strategy,
                  struct error *error);

/* Strategies by player, as CSV with the columns player, set, action and probability. */
void profile_write_sheet(FILE *out, json_t *strategies);
json_t *profile_read_sheet(const struct tree *tree, const char *text, const char *file,
                           const struct sheet_options *options, struct error *error);

void profile_payoffs(const struct tree *tree, const double *profile, double *payoffs);

/* For each of a player's sequences, what it gets from the plays that end with it, if it plays so
 * and the others keep to the profile. The caller frees the array. */
double *profile_counterfactual_values(const struct tree *tree, const double *profile, int player);

/* Among responses within `tolerance` of the best, one that is best for `friend`, if not -1. */
struct tie_break {
    int friend;
    double tolerance;
};

/* Replaces the player's part with a best response, and returns the most that it could get.
 * That is NAN, and nothing changes, if the player forgets and its best cannot be found. */
double profile_respond(const struct tree *tree, double *profile, int player, struct tie_break ties);

/* The same, but the profile stays as it is. */
double profile_best_payoff(const struct tree *tree, const double *profile, int player);

/* What a best response gains, without rounding error. */
double profile_gain(double best, double payoff);

/* Adds `payoffs`, `best_payoffs`, `gains` and `responses` by player, the `gap` and the `strategy`.
 */
void profile_evaluate(const struct tree *tree, const double *profile, json_t *result);

#endif
