/* The reduced normal form of a small game, ready to be shown. The first player has the rows and the
 * second the columns, and there is a page for each profile of the others. A cell's number is
 * row + rows * (column + columns * page). */
#ifndef ENTENTE_TREE_PAYOFF_GRID_H
#define ENTENTE_TREE_PAYOFF_GRID_H

#include "entente/tree/tree.h"

enum { PAYOFF_GRID_MAX_CELLS = 4096, PAYOFF_GRID_MAX_NODES = 20000 };

struct payoff_grid {
    struct names players;
    struct names *strategies; /* of each player */
    int rows, columns, pages, cell_count;
    double *payoffs; /* by cell, and then by player */
    bool *is_best;   /* the same: whether no other strategy pays the player more, exactly */
    double **mix;    /* by player, and then by strategy; or NULL */
};

/* `strategies` are a tree's current ones, or NULL. They give the mix, unless a play can pass one
 * information set twice, when no mix is equivalent. Past the limits it returns NULL at once. */
struct payoff_grid *payoff_grid_new(const struct tree *tree, const json_t *strategies,
                                    struct error *error);
void payoff_grid_free(struct payoff_grid *grid);

/* The strategy that a player has in a cell. */
int payoff_grid_strategy(const struct payoff_grid *grid, int cell, int player);
bool payoff_grid_is_equilibrium(const struct payoff_grid *grid, int cell);

#endif
