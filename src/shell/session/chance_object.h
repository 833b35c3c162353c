/* A PRISM model in the session. Users know it as a game, as the coalition commands work on it. */
#ifndef ENTENTE_SHELL_CHANCE_OBJECT_H
#define ENTENTE_SHELL_CHANCE_OBJECT_H

#include "entente/solve/chance.h"
#include "source.h"

extern const struct kind chance_kind;

struct object *chance_object_read(struct source *source, const char *file, struct error *error);

/* The game of such an object, or NULL for any other. */
struct game *object_prism_game(const struct object *object);

/* Gives one a goal, which is read where it stands, or takes that away. */
bool chance_object_pursue(struct object *object, struct goal_source goal, struct error *error);

/* These two take any subject. The cache is borrowed; the options are a command's. */
bool object_has_chance_goal(const struct object *object);
struct chance_cache *object_chance(const struct object *object, const json_t *options,
                                   struct error *error);

/* The subject's goal, or a query of no goal, for a coalition. The caller clears it in any case. */
bool object_chance_goal(const struct object *object, const struct chance_cache *cache,
                        const struct set *coalition, struct chance_query *query,
                        struct error *error);

#endif
