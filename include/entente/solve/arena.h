/* A game and its goal, with all that has been worked out about them: knowledge of coalitions, the
 * forms that checkers use, and their caches. Runs share an arena and keep it alive, so to forget is
 * to make a new one. */
#ifndef ENTENTE_SOLVE_ARENA_H
#define ENTENTE_SOLVE_ARENA_H

#include "entente/coalition/oracle.h"
#include "entente/solve/goal.h"
#include "entente/solve/information.h"
#include "entente/solve/knowledge.h"

struct arena;
struct model;
struct space_cache;
struct sentence;

/* For the game's own goal. */
struct arena *arena_new(struct game *game);

/* For an obligation on a game that is no model, or the game's own goal if that is NULL. Returns
 * NULL if its automaton is too large. */
struct arena *arena_with_goal(struct game *game, const struct formula *goal, struct error *error);

/* For any goal on any game, or NULL. It is the goal's shape that chooses the solver, so the new
 * arena's `arena_whole` may be a model that was made for the goal. `fork` is NULL, or else an
 * unfinished fork of the game to play instead, which this takes over. `earlier` is any arena, and
 * lends the states that it has found if they are of the same game. */
struct arena *arena_pursuing(struct game *game, struct model *fork, struct goal_source goal,
                             struct arena *earlier, struct error *error);

/* Says what the strategies of a new arena may use. Only a model can restrict them, and
 * observations that hide nothing from this goal count as perfect information. */
void arena_inform(struct arena *arena, struct information information);

/* The same game and goal under another such reading, with knowledge of its own. The arena keeps it.
 */
struct arena *arena_under(struct arena *arena, struct information information);
struct information arena_information(const struct arena *arena);

/* Whether its knowledge has a loser that more memory might let win; and noting that it has. */
bool arena_rests_on_memory(const struct arena *arena);
void arena_note_bounded_loss(struct arena *arena);

/* Fails unless strategies may use the whole history. `subject` is as "a proof needs". */
bool arena_require_perfect(const struct arena *arena, const char *subject, struct error *error);

/* The knowledge of an arena and of its other readings. Restoring needs an arena that has none, and
 * fails if the value is damaged. */
json_t *arena_save_knowledge(const struct arena *arena);
bool arena_restore_knowledge(struct arena *arena, const json_t *saved);

/* The game without its goal built in, and that goal. */
struct game *arena_whole(const struct arena *arena);
const struct goal *arena_stated_goal(const struct arena *arena);

/* A new sentence for a model's goal, or NULL if it has none. */
struct sentence *arena_goal(const struct arena *arena, struct error *error);

/* Any game as the logic sees it, or NULL if it is too large. The arena keeps it. */
struct space_cache *arena_spaces(struct arena *arena, struct error *error);

/* For a model that takes turns, has no fairness, and has an obligation as its goal: an arena with
 * its moves as a turn-based game, which this one keeps. For any other game, the arena itself.
 * Unless the model's rules say that it takes turns, this lists its states to find out. */
struct arena *arena_of_moves(struct arena *arena);

/* Whether plays and strategies come from the model checker. Only the solvers of turn-based games
 * know what a play costs, so with prices those take over, or refuse. */
bool arena_needs_logic(struct arena *arena, const int64_t *prices);

/* A new edge list with the plays and the goal of a turn-based game, or NULL. */
struct game *arena_table(struct arena *arena, struct error *error);

/* A new reference to the game as it is best drawn, or NULL. */
struct game *arena_drawing(const struct arena *arena, struct error *error);

/* The same game and goal, with nothing known. */
struct arena *arena_renew(const struct arena *arena);

/* The game as it is solved, with the goal built in. */
struct game *arena_game(const struct arena *arena);
struct arena *arena_keep(struct arena *arena);
void arena_release(struct arena *arena);
struct knowledge *arena_knowledge(const struct arena *arena);

/* Frees what can be rebuilt and no run is using, as after a memory limit. Knowledge stays. */
void arena_shed(struct arena *arena);

enum choice { CHOICE_AUTO, CHOICE_NO, CHOICE_YES };

struct checker_options {
    const char *engine;
    bool cache;          /* start each check from the winning positions of subsets */
    bool barricades;     /* take cores from the owners of the positions next to the winning ones */
    enum choice iterate; /* concede each barricade, to find the next */
    bool needs_cores;    /* each loss must come with one, as a proof needs */
    bool relaxation;     /* first let each opponent make only one of its moves */
    const int64_t *prices;  /* of each action, or NULL; they are copied */
    double cache_megabytes; /* 0 leaves the arena's limit as it is */
};

/* The names of the engines, then NULL. */
const char *checker_engine_name(int index);

/* The game as an oracle for seekers, or NULL if the game does not suit the engine. */
struct oracle *checker_new(struct arena *arena, const struct checker_options *options,
                           struct error *error);

/* A run that decides one coalition. If it is to be `watched`, it works in true layers, and does so
 * even if the verdict is known. */
struct run *check_start(struct arena *arena, const struct set *coalition,
                        const struct checker_options *options, bool watched, struct error *error);

#endif
