/* A game on states in the session. */
#ifndef ENTENTE_SHELL_GAME_OBJECT_H
#define ENTENTE_SHELL_GAME_OBJECT_H

#include "entente/solve/play.h"
#include "source.h"

/* What strategies may use. Perfect information that nobody has asked for is assumed. */
enum reading { READING_OBSERVED, READING_PERFECT, READING_ASSUMED };

struct game_object {
    struct object object;
    struct source *source;
    struct game *base; /* as the file has it */
    struct game *game; /* the arena's: the same, or a model for what the setup needs */
    struct setup *setup;
    enum reading reading;
    struct arena *arena; /* of that reading */
};

struct object *game_object_read_strips(struct source *source, const char *file,
                                       struct error *error);
struct game_object *session_game(const struct session *session, struct error *error);

/* NULL if the current subject is no game, which is no error here. */
const struct game *session_game_if_any(const struct session *session);
struct object *game_object_read_edges(struct source *source, const char *file, struct error *error);
struct object *game_object_read_ispl(struct source *source, const char *file, struct error *error);
struct object *game_object_read_rules(struct source *source, const char *file, struct error *error);
struct object *game_object_read_graphml(struct source *source, const char *file,
                                        struct error *error);
struct object *game_object_read_dot(struct source *source, const char *file, struct error *error);

#endif
