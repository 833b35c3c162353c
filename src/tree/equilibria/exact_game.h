/* What the runs on a normal form share: its exact payoffs and names, and exact mixed strategies. */
#ifndef ENTENTE_EQUILIBRIA_EXACT_GAME_H
#define ENTENTE_EQUILIBRIA_EXACT_GAME_H

#include "entente/tree/normal_form.h"

struct exact_game {
    struct tree *tree;
    int players;
    struct normal_form *form;
    struct payoff_table *table; /* which the run must fill */
    struct names *names;        /* of each player's strategies */
};

/* Keeps a reference to the tree. Fails past the limits of a normal form. */
bool exact_game_init(struct exact_game *game, struct tree *tree, struct error *error);
void exact_game_free(struct exact_game *game);

/* A new list of the names of some of a player's strategies. */
json_t *exact_game_names(const struct exact_game *game, int player, const int *strategies,
                         int count);

/* A strategy's probability is its weight over the total. */
struct mixture {
    int player;
    int_list strategies; /* rising */
    LIST(__mpz_struct) weights;
    mpz_t total;
};

struct mixture *mixture_new(int player);
struct mixture *mixture_new_pure(int player, int strategy);
void mixture_free(struct mixture *self);

/* Adds a strategy after those that it has, unless the weight is 0. */
void mixture_add(struct mixture *self, int strategy, mpz_srcptr weight);

/* What the player `paid` gets if the mixture replaces its player's first strategy in a cell. The
 * sum is a numerator, over the total times the table's denominator. */
void mixture_payoff(const struct mixture *self, const struct exact_game *game, int paid, int cell,
                    mpz_t sum);

/* A new object from the names of its strategies to their probabilities, as `fraction_describe`
 * gives them. */
json_t *mixture_describe(const struct mixture *self, const struct exact_game *game, bool exactly);

/* A new text such as "2/3", or else a number. */
json_t *fraction_describe(mpz_srcptr numerator, mpz_srcptr denominator, bool exactly);

#endif
