/* The strategies and the formulas that a line names on the current game. */
#ifndef ENTENTE_SHELL_COMMITMENTS_H
#define ENTENTE_SHELL_COMMITMENTS_H

#include "../call.h"
#include "entente/solve/commitment.h"
#include "game_object.h"

/* A new commitment to the strategies and machines of these names, or NULL. */
struct commitment *call_commitment(const struct call *call, const struct game_object *game,
                                   const text_list *names);

/* Reads a formula on the current game. `*spaces` is a new reference to that game, or to a fork
 * that keeps the last actions which the formula needs. */
struct sentence *call_sentence(const struct call *call, const struct argument *text, bool as_goal,
                               struct space_cache **spaces);

#endif
