/* Small random games, and the plainest way to solve them. Sets are bit masks. */
#ifndef ENTENTE_PLAIN_H
#define ENTENTE_PLAIN_H

#include "entente/base/random.h"
#include "entente/base/run.h"
#include "entente/game/strips.h"

/* Up to 7 agents and 7 propositions, with dead ends, clashing effects and exclusive groups. */
struct strips *sample_strips(struct random *random);

/* The model in a text that must be valid. */
struct strips *read_valid(const char *text);

unsigned mask_of_list(const int_list *members);
struct set *set_of_mask(int size, unsigned mask);
unsigned mask_of_set(const struct set *set);

/* The agents that a result lists, who must be called a0, a1 and so on. */
unsigned mask_of_names(const json_t *names);

/* The reachable positions. State 0 is the start, and play goes on past the goal. */
struct plain_position {
    int mover;
    unsigned state;
    int_list rules, targets;
};

struct plain_game {
    const struct strips *strips;
    int agent_count;
    LIST(struct plain_position) positions;
};

struct plain_game plain_game_of(const struct strips *strips);
void plain_game_free(struct plain_game *game);
bool plain_wins(const struct plain_game *game, unsigned coalition);

/* Carries a run to its end, frees it, and returns its result. */
json_t *finish(struct run *run);

#endif
