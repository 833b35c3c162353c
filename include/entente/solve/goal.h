/* What a coalition must enforce, and the games that pursue it.
 *
 * Any formula of the logic is a goal. An *obligation* is a Boolean combination of parts that are
 * met in finite time (F, U) and parts that can only be broken in finite time (G, R). Its automaton
 * is weak: every play is at last met for good, broken for good, or stays among states that are all
 * lasting or all not. Attractors solve those, and the model checker all others. */
#ifndef ENTENTE_SOLVE_GOAL_H
#define ENTENTE_SOLVE_GOAL_H

#include "entente/game/game.h"
#include "entente/syntax/formula.h"

struct sentence;

/* A game's goal, whatever the format of the game. It owns its texts. */
struct goal {
    char *text;           /* as the user wrote it, or NULL for the game's own */
    char *warning;        /* of its reader, or NULL */
    bool is_temporal;     /* it speaks of more than the first position */
    bool is_lasting;      /* a play can meet it by going on for ever */
    bool is_chance;       /* it compares a probability, as `P>=0.9 F p` does */
    bool is_reachability; /* it is `F p` or `p U q` on the facts of a game that is no model */
};

/* Where a goal is written: a line from one byte to another. Without a text, it is the game's own.
 */
struct goal_source {
    struct place place;
    int offset, end;
};

/* For a whole text, which may be NULL and must outlive the source. */
struct goal_source goal_source_of(const char *text);

/* A new formula on the facts of a game that is no model, or NULL. */
struct formula *goal_read_formula(const struct game *game, struct goal_source source,
                                  struct error *error);

/* NULL stands for the game's own goal, to reach something. */
struct goal goal_of_formula(const struct formula *formula);
struct goal goal_of_sentence(const struct sentence *sentence, bool is_own);
struct goal goal_copy(const struct goal *goal);
void goal_clear(struct goal *goal);

/* A new formula for a model's goal, whose names are places in `conditions`, to which it adds. NULL
 * if the goal has more than Boolean logic and time. */
struct formula *goal_lower(const struct sentence *goal, int_list *conditions);

bool formula_is_obligation(const struct formula *formula);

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

/* A new automaton for an obligation, or NULL. Errors have no place. */
struct automaton *automaton_new(const struct formula *goal, struct error *error);
void automaton_free(struct automaton *automaton);

/* A new game with the same agents and moves, whose goal is the formula, or the game's own if that
 * is NULL. It keeps only the facts that matter. The formula must be an obligation; returns NULL
 * if its automaton is too large. */
struct game *game_with_goal(struct game *game, const struct formula *goal, struct error *error);

#endif
