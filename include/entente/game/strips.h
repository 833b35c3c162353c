/* Multi-agent STRIPS: the model, its file format, and the game that it defines. */
#ifndef ENTENTE_GAME_STRIPS_H
#define ENTENTE_GAME_STRIPS_H

#include "entente/game/game.h"

enum { STRIPS_MAX_PROPOSITIONS = 10000, STRIPS_MAX_RULES = 1000000 };

/* Legal when its owner is to move and all of `pre` hold. The new state is (state + add) - del. */
struct strips_rule {
    int owner, next;
    int_list pre, add, del;
};

struct strips {
    struct names agents, propositions, rule_names;
    int first_mover;
    int_list start, goal;
    LIST(struct strips_rule) rules;
};

/* A new model, or NULL. `file` names the text in errors. */
struct strips *strips_read(const char *text, const char *file, struct error *error);
void strips_write(FILE *out, const struct strips *strips);
void strips_free(struct strips *strips);

/* The game takes over the model. A move's label is the number of its rule. */
struct game *strips_game(struct strips *strips);

/* The model behind a game, or NULL if it is of another kind. */
const struct strips *strips_of(const struct game *game);

/* A new slice of a STRIPS game that has its goal and one bit for each proposition, as do its own
 * slices. */
struct game *strips_ungrouped(struct game *game);

#endif
