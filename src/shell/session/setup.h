/* What the user has said of a game beyond its file: costs, requirements, the goal, offers and
 * strategies.
 *
 * A setup is a JSON object that is never changed once it is applied, and holds only names and text.
 * So it is saved as it is, and still means something after the file has been edited:
 *
 *   hire, actions   a table, as in session/cost_table.h
 *   formula, goal   text
 *   require         [text]
 *   offers          {name: {"cost": cost, "allows": flag, "moves": [name]}}
 *   specs           {name: text}
 *   commit          [commitment], as in commitments.h */
#ifndef ENTENTE_SESSION_SETUP_H
#define ENTENTE_SESSION_SETUP_H

#include "game_object.h"
#include "hiring.h"

/* Takes over a setup. If it does not suit the game, nothing changes. A new goal or commitment gets
 * a new arena.
 */
bool setup_apply(struct game_object *self, json_t *setup, struct error *error);

/* Sets a field of a copy of the setup, or removes it if the value is NULL. Takes over the value. */
json_t *setup_with(const json_t *setup, const char *field, json_t *value);

bool setup_same_in(const json_t *setup, const json_t *other, const char *field);

/* Sets a typed strategy, or removes it if the text is NULL. Takes over the text. */
void setup_put_spec(struct game_object *self, const char *name, json_t *text);

/* A new object of the texts of all the game's strategies; a new list of those committed to. */
json_t *setup_specs(const struct game_object *self);
json_t *setup_committed_names(const struct game_object *self);

/* The caller frees these. */
struct formula *setup_goal(const struct game_object *self);
struct terms *setup_terms(const struct game_object *self, struct error *error);

/* What may be said in the goal of a game that is no model. */
struct grammar setup_goal_grammar(const struct game *game);

#endif
