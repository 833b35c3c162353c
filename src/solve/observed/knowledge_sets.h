/* A team's game with perfect recall, if its members pool what they see. */
#ifndef ENTENTE_OBSERVED_KNOWLEDGE_SETS_H
#define ENTENTE_OBSERVED_KNOWLEDGE_SETS_H

#include "team_game.h"

struct knowledge_sets {
    const struct team_game *team;

    /* The nodes of the game. Each is its size, and then its positions in rising order. Those are
     * doubled, with one more for a position that still owes a visit to an accepting one. */
    struct interner sets;
    int_list starts;
    struct buchi_game game;
    int_list
        choices; /* for each of the game's, the number of the team's among those of a position */
    long work;
    bool is_solved;

    struct interner joint_views;
    int *views; /* by position: the joint view */
    LIST(uint64_t) next;
    int_list members; /* of the set in hand */
};

/* The team's game must be solved, and must outlive this. If it is optimistic, so is this. */
struct knowledge_sets *knowledge_sets_new(const struct team_game *team);
void knowledge_sets_free(struct knowledge_sets *self);

/* Does a little work, and says whether it is solved. */
bool knowledge_sets_step(struct knowledge_sets *self);
bool knowledge_sets_win(const struct knowledge_sets *self);

enum { SET_AT_START = -1, SET_NONE = -2 };

/* Under the winning strategy: the set after another and the sight of a state. It is SET_NONE once
 * the team knows that its goal is met. */
int knowledge_sets_recall(const struct knowledge_sets *self, int before, int state);

/* The team's winning choice in a set, or -1 if it does not matter. */
int knowledge_sets_choice(const struct knowledge_sets *self, int set);

#endif
