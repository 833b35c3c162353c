/* Agents that are held to strategies. A *commitment* is a JSON object with all that it needs, so it
 * keeps its meaning when those strategies change:
 *
 *   names      [name]
 *   specs      {name: text} of all that had been typed
 *   machines   {name: text} of those that it names */
#ifndef ENTENTE_SESSION_COMMITMENTS_H
#define ENTENTE_SESSION_COMMITMENTS_H

#include "../call.h"
#include "entente/base/values.h"
#include "entente/formats/rules.h"
#include "entente/solve/logic.h"
#include "game_object.h"

/* A new, unfinished fork of any game as a model, with a list of commitments imposed in turn; or
 * NULL. `notes` may be NULL, and else becomes the `coalition` of the last, and any `warning`. */
struct model *fork_committed(struct game *base, const json_t *commitments, json_t *notes,
                             struct error *error);

/* Takes over a fork. Returns a new space cache of it, finished; or NULL. */
struct space_cache *space_cache_of_fork(struct model *fork, struct error *error);

/* Adds what a commitment says to some orders. */
bool commitment_follow(const json_t *commitment, struct model *fork, struct orders *orders,
                       struct error *error);

/* A new commitment to the strategies and machines of these names, or NULL. */
json_t *call_commitment(const struct call *call, const struct game_object *game,
                        const text_list *names);

/* A new list of a game's commitments and one more, which it takes over. */
json_t *commitments_with(const struct game_object *game, json_t *commitment);

/* Reads a formula on the current game. `*space cache` is a new reference to that game, or to a fork
 * that keeps the last actions which the formula needs. */
struct sentence *call_sentence(const struct call *call, const struct argument *text, bool as_goal,
                               struct space_cache **spaces);

/* A run that verifies a goal on the game of each case. It takes over the request. */
struct verification {
    struct game_object *game; /* a snapshot */
    json_t *commitments;
    struct grid ranges;
    char *line, *file, *engine;
    int line_number, offset, end; /* of the goal; `offset` is -1 for the game's own */
};

struct run *verification_start(struct verification request, struct error *error);

/* What `disjoint` does, and `equivalent` on a game. */
bool compare_specifications(struct call *call);

#endif
