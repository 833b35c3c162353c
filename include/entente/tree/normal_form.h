/* The reduced normal form of a tree, with or without perfect recall.
 *
 * A *reduced strategy* has an action at each information set that the player's own actions allow
 * the play to reach, and at no other. A *cell* is a profile of them. Cells are numbered as in a
 * .nfg file: the first player's strategy changes fastest. */
#ifndef ENTENTE_TREE_NORMAL_FORM_H
#define ENTENTE_TREE_NORMAL_FORM_H

#include "entente/tree/tree.h"

/* The moves are those of all of one player's strategies together. */
enum { NORMAL_FORM_MAX_CELLS = 1000000, NORMAL_FORM_MAX_MOVES = 100000000 };

struct reduced_strategies {
    int count;
    int stride;     /* between cells that differ by one in this player's strategy */
    int_list first; /* a strategy's actions are from its own `first` up to the next's */
    int_list actions;
};

/* A node, and the probability that chance plays towards it. */
struct reached_node {
    int node;
    double chance;
};

struct normal_form {
    const struct tree *tree;
    int cell_count;
    struct reduced_strategies *players;
    LIST(struct reached_node) reached; /* see `normal_form_play` */

    int *first_child, *children; /* so that a play takes an action in constant time */
    int *taken;                  /* the action of each set in the last play */
    LIST(struct reached_node) pending;
};

/* The tree must outlive it. NULL past the limits. */
struct normal_form *normal_form_new(const struct tree *tree, struct error *error);
void normal_form_free(struct normal_form *form);

/* The number of a player's strategies, or one more than `most`. Past the limit on moves it is only
 * a lower bound. */
int normal_form_count(const struct tree *tree, int player, int most);

static inline int normal_form_strategy(const struct normal_form *form, int cell, int player)
{
    return cell / form->players[player].stride % form->players[player].count;
}

/* A new text of a strategy's actions, with blanks between. It may be empty, or like another. */
char *normal_form_label(const struct normal_form *form, int player, int strategy);

/* The labels of a player's strategies, made distinct and not empty. The caller frees them. */
struct names normal_form_names(const struct normal_form *form, int player);

/* Replaces `reached` with the nodes that have outcomes in the plays of a cell. Returns the work
 * that it took. */
long normal_form_play(struct normal_form *form, int cell);

/* Plays a cell, and gives each player's expected payoff, rounded. */
void normal_form_payoffs(struct normal_form *form, int cell, double *payoffs);

/* The exact payoffs of all cells, as whole numbers over one denominator for each player. The
 * probabilities of a chance move are taken in proportion, so three times 0.333333 is thirds. */
struct payoff_table {
    struct normal_form *form;
    mpz_t *denominators;
    mpz_t *numerators;          /* by player, and then by cell */
    struct payoff_terms *terms; /* NULL once it is full */
};

/* The form must outlive it. It is empty until `payoff_table_fill`, which does a little of the work
 * each time, has returned true. */
struct payoff_table *payoff_table_new(struct normal_form *form);
bool payoff_table_fill(struct payoff_table *table);
void payoff_table_free(struct payoff_table *table);

static inline mpz_srcptr payoff_table_at(const struct payoff_table *table, int player, int cell)
{
    return table->numerators[(size_t)player * table->form->cell_count + cell];
}

#endif
