/* The game of some agents against all others, on the product of a view graph with an objective,
 * solved as if they saw everything. A *choice* is a joint action of theirs, with the first member's
 * option as the lowest digit. */
#ifndef ENTENTE_OBSERVED_TEAM_GAME_H
#define ENTENTE_OBSERVED_TEAM_GAME_H

#include "../automata/objective.h"
#include "buchi_game.h"
#include "view_graph.h"

/* What is to be won, and where. Nothing here is owned, and it must outlive its users. */
struct uniform_goal {
    const struct view_graph *graph;
    const struct objective *objective; /* deterministic, and without silent edges */
    region stuck, ends;                /* as a `parity_player` has them */
};

/* A state with the objective's state, where the goal is not yet met for good. */
struct team_position {
    int state, memory;
    int priority;
    bool rests; /* the play stays in the state, so there is one choice and it is nobody's */
};

struct team_game {
    struct uniform_goal goal;
    int_list members;
    LIST(struct team_position) positions; /* the nodes of the game */
    struct map numbers;
    int_list starts;
    struct buchi_game game;
    LIST(uint64_t) edges; /* of the position in hand: a choice above a target */

    /* Once it is solved. Unless accepting positions can say just which plays win, all of them are
     * accepting, and so the game is optimistic. */
    bool is_solved, is_buchi;
};

/* It copies the lists. The starts are states of the graph. */
struct team_game *team_game_new(struct uniform_goal goal, const int_list *members,
                                const int_list *starts);
void team_game_free(struct team_game *self);

/* Does a little work, and says whether it is solved. */
bool team_game_step(struct team_game *self);

/* Once it is solved: whether no start is lost. */
bool team_game_may_win(const struct team_game *self);

/* Once it is solved: adds the members whose actions can make a difference at a position. */
void team_game_list_mattering(const struct team_game *self, int position, int_list *members);

/* The place among its options of a member's action, in a state's choice of this number from 0. */
int team_game_option(const struct team_game *self, int state, int choice, int member);

#endif
