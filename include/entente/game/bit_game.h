/* A turn-based game whose state is a mover and some bits, and whose rules test and set bits. STRIPS
 * compiles to this form, which is plain enough for checkers to abstract. */
#ifndef ENTENTE_GAME_BIT_GAME_H
#define ENTENTE_GAME_BIT_GAME_H

#include "entente/base/adjacency.h"
#include "entente/game/game.h"

struct literal {
    int bit;
    bool value;
};

/* A conjunction of literals on distinct bits. */
typedef LIST(struct literal) cube;

struct bit_rule {
    int label, owner, next;
    cube guard, effect;
};

struct bit_game {
    int agent_count, bit_count;
    int first_mover;
    struct set *start; /* the bits that are set at first */
    cube goal;
    bool goal_impossible;
    LIST(cube) facts; /* empty for one that the game does not keep, which never holds */
    LIST(struct bit_rule) rules;
    struct adjacency rules_of; /* for each agent, its rules */
    struct adjacency sources;  /* for each agent, those who can pass it the turn */
};

/* Fills in `rules_of` and `sources`, once the rules are all there. */
void bit_game_index(struct bit_game *bits);
void bit_game_free(struct bit_game *bits);

/* The explicit and symbolic operations of `struct game_ops`, for a game that has `bits`. */
int bit_game_state_words(const struct bit_game *bits);
void bit_game_start(const struct game *game, int index, uint64_t *state);
int bit_game_mover(const struct game *game, const uint64_t *state);
bool bit_game_is_goal(const struct game *game, const uint64_t *state);
void bit_game_moves(const struct game *game, const uint64_t *state, struct moves *moves);
bool bit_game_holds(const struct game *game, const uint64_t *state, int fact);
struct symbolic_game *bit_game_symbolic(const struct game *game);
int bit_game_locate(const struct game *game, const struct symbolic_game *form,
                    const uint64_t *state, struct set *variables);
dd bit_game_fact_states(const struct game *game, int fact);

/* How many of the goal's bits are wrong in a state. */
int bit_game_shortfall(const struct game *game, const uint64_t *state);

#endif
