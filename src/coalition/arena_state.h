/* The inside of an arena, for the checkers that fill it. */
#ifndef ENTENTE_ARENA_STATE_H
#define ENTENTE_ARENA_STATE_H

#include "cache.h"
#include "entente/arena.h"

enum engine { ENGINE_AUTO, ENGINE_SYMBOLIC, ENGINE_EXPLICIT };

struct arena {
    int references;
    struct game *whole; /* the user's game */
    struct game *game;  /* what is solved: its slice */
    struct knowledge *knowledge;
    struct graph *graph;        /* NULL until needed; then perhaps incomplete */
    struct symbolic_game *form; /* NULL until needed */
    struct cache cache;
};

/* Whether the game can be solved by an engine. */
bool arena_supports(const struct arena *arena, enum engine engine, struct error *error);

/* Takes a step towards an engine that is ready to use, and returns it, or ENGINE_AUTO until then.
 * Left to choose, it prefers the explicit one for up to `small` positions. */
enum engine arena_prepare(struct arena *arena, enum engine wanted, long small);

/* The same with the usual idea of small, returning a new attractor or NULL. */
struct attractor *arena_attractor(struct arena *arena, enum engine wanted, long *work);

#endif
