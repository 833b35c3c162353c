/* A game on bits of which only some variables are visible. It is a game too, in which a rule is
 * legal if its visible conditions hold, so every real play is one of its plays. */
#ifndef ENTENTE_GAME_PROJECTION_H
#define ENTENTE_GAME_PROJECTION_H

#include "entente/game/bit_game.h"
#include "entente/game/graph.h"

/* A run of bits that rules test and set only as a whole, such as a counter. */
struct bit_variable {
    int first_bit;
    int_list values; /* that the start or some rule gives it */
    bool is_in_goal, is_read;
};

struct bit_variables {
    LIST(struct bit_variable) list;
    int *of_bit;
};

struct bit_variables bit_variables_of(const struct bit_game *bits);
void bit_variables_free(struct bit_variables *variables);

/* A new game that can be listed, and no more. It borrows the variables. */
struct game *projection_new(struct game *whole, const struct bit_variables *variables,
                            const struct set *visible);

/* Which of a position's moves are really legal. They fall into groups that read no hidden variable
 * in common. A group has a case for each value of its variables, with the moves that are legal
 * then. A group that would have too many cases is left out. */
struct cases {
    int_list first_case; /* of each group, and then the end */
    int_list first_move; /* of each case, likewise */
    int_list moves;      /* of the graph */
};

/* Fills in empty cases, for a listed position of a projection. */
void projection_list_cases(const struct graph *graph, int position, struct cases *cases);
void cases_free(struct cases *cases);

#endif
