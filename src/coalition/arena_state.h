/* The inside of an arena, for the checkers that fill it. */
#ifndef ENTENTE_ARENA_STATE_H
#define ENTENTE_ARENA_STATE_H

#include "cache.h"
#include "entente/arena.h"

enum engine { ENGINE_AUTO, ENGINE_SYMBOLIC, ENGINE_EXPLICIT, ENGINE_MINMAX };

struct arena {
    int references;
    struct game *whole; /* the user's game */
    struct game *game;  /* what is solved: with the goal, and only the facts that matter */
    struct knowledge *knowledge;
    struct graph *graph;        /* NULL until needed; then perhaps incomplete */
    struct symbolic_game *form; /* NULL until needed */
    struct cache cache;
    struct atlas *atlas; /* of a model; of any other game, NULL until needed */
    char *goal;          /* as the user wrote it, or NULL for the game's own */
    struct arena *turns; /* of a model that has one, once it has been tried */
    bool has_tried_turns;
};

/* Takes over the reference to `solved`. */
struct arena *arena_around(struct game *whole, struct game *solved);

/* Whether barricades, growth and searches for a plan are sound: turn-based reachability. */
bool arena_is_plain(const struct arena *arena);

/* Whether plays can be priced, or there are no prices. */
bool arena_allows_prices(const struct arena *arena, const int64_t *prices, struct error *error);

/* The same, and whether a play can be followed move by move. */
bool arena_allows_plays(const struct arena *arena, const int64_t *prices, struct error *error);

/* Whether the game can be solved by an engine. */
bool arena_supports(const struct arena *arena, enum engine engine, struct error *error);

/* Takes a step towards an engine that is ready to use, and returns it, or ENGINE_AUTO until then.
 * Left to choose, it prefers the explicit one for up to `small` positions. */
enum engine arena_prepare(struct arena *arena, enum engine wanted, long small);

/* The same with the usual idea of small, returning a new attractor or NULL. */
struct attractor *arena_attractor(struct arena *arena, enum engine wanted, long *work);

/* The arena in which an engine checks. Left to choose, it lists a model that takes turns if that is
 * small, which may take a second. */
struct arena *arena_for_engine(struct arena *arena, enum engine engine);

struct oracle *model_checker_new(struct arena *arena, const struct checker_options *options,
                                 struct error *error);

/* For a goal that can be won by lasting. It can only be reset and advanced. */
struct attractor *lasting_attractor_new(const struct arena *arena, enum engine engine, long *work);

#endif
