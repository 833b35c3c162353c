/* A game's setup in the session: the game and the arena that follow from it. */
#ifndef ENTENTE_SESSION_SETUP_H
#define ENTENTE_SESSION_SETUP_H

#include "game_object.h"
#include "hiring.h"

/* Takes over a setup. If it does not suit the game, nothing changes. A new goal or commitment gets
 * a new arena.
 */
bool setup_apply(struct game_object *self, struct setup *setup, struct error *error);

/* The same for another goal, which is read where it stands, so that an error points there. */
bool setup_pursue(struct game_object *self, struct goal_source goal, struct error *error);

/* The same for one more commitment, which it takes over. */
bool setup_commit(struct game_object *self, struct commitment *commitment, bool must_be_followable,
                  struct error *error);

/* Sets a typed strategy, or removes it if the text is NULL. Takes over the text. */
void setup_put_spec(struct game_object *self, const char *name, json_t *text);

/* A new object of the texts of all the game's strategies. */
json_t *setup_specs(const struct game_object *self);

/* The caller releases them. */
struct terms *setup_terms(const struct game_object *self, struct error *error);

#endif
