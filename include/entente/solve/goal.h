/* Temporal goals, as deterministic automata, and the games that pursue them.
 *
 * A goal is a Boolean combination of parts that are met in finite time (F, U) and parts that can
 * only be broken in finite time (G, R). Its automaton is then weak: every play is at last met for
 * good, broken for good, or stays among states that are all lasting or all not. */
#ifndef ENTENTE_SOLVE_GOAL_H
#define ENTENTE_SOLVE_GOAL_H

#include "entente/game/game.h"
#include "entente/syntax/formula.h"

enum { AUTOMATON_MAX_STATES = 4096, AUTOMATON_MAX_TERMS = 5000 };
enum { AUTOMATON_MET = -1, AUTOMATON_BROKEN = -2 };
enum { ATOM_GOAL = -1, ATOM_NONE = -2 };

/* Tests an atom: a fact, or the game's own goal. Without one, `low` is the next state. */
struct decision {
    int atom, low, high;
};

/* A state is what the rest of the play must do. Its decisions read one position; they refer to
 * earlier ones by their place in the list, and begin at the last. */
struct automaton_state {
    LIST(struct decision) decisions;
    bool lasting;
};

/* State 0 is the start. */
struct automaton {
    LIST(struct automaton_state) states;
    bool lasting; /* some state is */
};

/* A new automaton, or NULL. Errors have no place. */
struct automaton *automaton_new(const struct formula *goal, struct error *error);
void automaton_free(struct automaton *automaton);

/* A new game with the same agents and moves, whose goal is the formula, or the game's own if that
 * is NULL. It keeps only the facts that matter. Returns NULL if the formula has no such automaton.
 */
struct game *game_with_goal(struct game *game, const struct formula *goal, struct error *error);

#endif
