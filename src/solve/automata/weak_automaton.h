/* What the parts of this module share. */
#ifndef ENTENTE_AUTOMATA_WEAK_AUTOMATON_H
#define ENTENTE_AUTOMATA_WEAK_AUTOMATON_H

#include "entente/solve/goal.h"

/* Replaces the states from which every play wins, or none does, and leaves `lasting` set only where
 * a play can stay. */
void automaton_settle(struct automaton *automaton);

/* A game and an automaton in step. It takes over both. A state is the game's, and then the
 * automaton's from before it reads that position. */
struct product {
    struct game game;
    struct game_ops ops;
    struct game *base;
    struct automaton *automaton;
    struct moves *scratch;
};

struct symbolic_game *product_symbolic(const struct game *game);

const struct symbolic_game *product_inner_form(const struct symbolic_game *form);

#endif
