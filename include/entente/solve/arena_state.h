/* The inside of an arena, for the checkers that fill it. */
#ifndef ENTENTE_SOLVE_ARENA_STATE_H
#define ENTENTE_SOLVE_ARENA_STATE_H

#include "entente/base/race.h"
#include "entente/solve/arena.h"
#include "entente/solve/cache.h"

enum engine { ENGINE_AUTO, ENGINE_SYMBOLIC, ENGINE_EXPLICIT, ENGINE_MINMAX };

struct arena {
    int references;
    struct game *whole; /* the user's game */
    struct game *game;  /* what is solved: with the goal, and only the facts that matter */
    struct knowledge *knowledge;
    struct graph *graph;        /* NULL until needed; then perhaps incomplete */
    struct symbolic_game *form; /* NULL until needed */
    struct circuit *circuit;    /* likewise */
    struct and_or *and_or;      /* likewise */
    struct cache cache;
    struct space_cache *spaces; /* of a model; of any other game, NULL until needed */
    struct goal goal;

    /* Of a model. */
    struct chance_cache *chance; /* NULL until needed */
    struct information information;
    bool rests_on_memory;
    LIST(struct arena *) readings; /* under other information */
    struct arena *turns;           /* its moves, or NULL */
    bool takes_turns;              /* those are known to be turn-based */
    const char *obstacle;          /* why they are not, once that is known; a constant */

    bool is_of_model; /* it is the `turns` of another */
};

/* Takes over the reference to `solved`. */
struct arena *arena_around(struct game *whole, struct game *solved);

/* Whether barricades, growth and searches for a plan are sound: turn-based reachability. */
bool arena_is_plain(const struct arena *arena);

/* The same, but it says what `subject`, such as "engine=minmax needs", lacks. */
bool arena_require_plain(const struct arena *arena, const char *subject, struct error *error);

/* Whether plays can be priced, or there are no prices. */
bool arena_allows_prices(const struct arena *arena, const int64_t *prices, struct error *error);

/* The same, and whether a play can be followed move by move. */
bool arena_allows_plays(const struct arena *arena, const int64_t *prices, struct error *error);

/* Whether the game can be solved by an engine. */
bool arena_supports(const struct arena *arena, enum engine engine, struct error *error);

/* Takes a step towards an engine that is ready to use, and returns it, or ENGINE_AUTO until then.
 * ENGINE_AUTO is the explicit one here: as the entrant of a race, or for a game that has no other.
 */
enum engine arena_prepare(struct arena *arena, enum engine wanted);

/* The same, returning a new attractor or NULL. */
struct attractor *arena_attractor(struct arena *arena, enum engine wanted, long *work);

/* Steps, which say whether they are done, and then have added to a set: the moves of a turn-based
 * game that some play may take, or agents who are sure to make no difference. */
bool arena_find_possible_moves(struct arena *arena, struct set *moves);
bool arena_find_idle(struct arena *arena, struct set *idle);

/* A game that is given as its graph, as a circuit which the arena keeps. NULL for any other game,
 * for a lasting goal, or if the watchdog cut in. */
struct circuit *arena_circuit(struct arena *arena);

/* The same as an AND-OR graph. If it `may_list`, so is a game that is given by rules. */
struct and_or *arena_and_or(struct arena *arena, bool may_list);

/* A new reference to the game with its goal built in, whether or not it takes turns; or else NULL,
 * and why. */
struct game *arena_with_joint_moves(const struct arena *arena, const char **obstacle);

/* Whether there are two engines to choose from, and the choice is left open. */
bool arena_races(const struct arena *arena, enum engine engine);

/* The engine that runs in a lane. */
enum engine lane_engine(enum lane lane);

/* A race, and its turns, which take account of what is left to list. */
struct race arena_race(void);
void arena_note_question(struct race *race);
enum lane arena_begin_turn(struct arena *arena, struct race *race);
void arena_end_turn(struct arena *arena, struct race *race);

/* The arena in which an engine checks: that of a model's moves for MinMax, which has no other way,
 * and for the explicit engine if the model's rules say that it takes turns. */
struct arena *arena_for_engine(struct arena *arena, enum engine engine);

/* Whether the arena of a model's moves has to race the model's own diagrams. It need not if it is
 * listed in the time that those take to set up. */
bool arena_races_model(struct arena *arena, enum engine engine);

/* Takes over two oracles for one game, of which the first lists the positions of the arena. */
struct oracle *checker_race_new(struct arena *arena, struct oracle *lists, struct oracle *diagrams);

struct oracle *logic_oracle_new(struct arena *arena, const struct checker_options *options,
                                struct error *error);

/* The symbolic checker of a model for which `arena_races_model` holds. */
struct oracle *model_rival_new(struct arena *arena, bool barricades);

/* For a goal that can be won by lasting. It can only be reset and advanced. */
struct attractor *lasting_attractor_new(const struct arena *arena, enum engine engine, long *work);

#endif
