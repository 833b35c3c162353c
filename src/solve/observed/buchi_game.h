/* A listed game in which we take a choice, the others one of its targets, and we must come to
 * accepting nodes again and again. So a node without a choice is lost, and a choice without a
 * target is won. */
#ifndef ENTENTE_OBSERVED_BUCHI_GAME_H
#define ENTENTE_OBSERVED_BUCHI_GAME_H

#include <stdbool.h>
#include <stdint.h>

#include "entente/base/memory.h"

enum { RANK_LOST = -1 };

/* A zeroed one is empty. Choices and nodes are added by ending them, after their parts. */
struct buchi_game {
    int_list choice_ends; /* by node */
    int_list target_ends; /* by choice */
    int_list targets;
    LIST(bool) accepting;

    /* Once it is solved: by choice, RANK_LOST or the most steps until an accepting node; and by
     * node, its best choice or -1. */
    int *ranks, *best;
};

void buchi_game_end_choice(struct buchi_game *self);
void buchi_game_end_node(struct buchi_game *self, bool accepting);
void buchi_game_clear(struct buchi_game *self);

/* Fails if the watchdog cuts in. */
bool buchi_game_solve(struct buchi_game *self);

static inline int buchi_game_first_choice(const struct buchi_game *game, int node)
{
    return node > 0 ? game->choice_ends.items[node - 1] : 0;
}

static inline int buchi_game_first_target(const struct buchi_game *game, int choice)
{
    return choice > 0 ? game->target_ends.items[choice - 1] : 0;
}

/* In a graph as `components_find` takes it: the first node of a priority that is on a cycle with
 * none higher, or -1. The targets of higher priorities become -1. */
int find_cycle_of_priority(int count, const int *first, int *targets, const int *priorities,
                           int priority);

/* Sorts keys, and leaves each once. Returns how many there are then. */
int sort_distinct(uint64_t *keys, int count);

#endif
