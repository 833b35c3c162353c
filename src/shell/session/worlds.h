/* Worlds in the session, and the programs of a Tileworld. */
#ifndef ENTENTE_SESSION_WORLDS_H
#define ENTENTE_SESSION_WORLDS_H

#include "../call.h"
#include "entente/sim/terrain.h"
#include "entente/sim/tiles.h"
#include "source.h"

/* It has a terrain or a board. */
struct world_object {
    struct object object;
    struct source *source;
    struct terrain *terrain;
    struct board *board;
    struct setup *setup; /* the wages and requirements of a board's agents */
};

const struct world_object *session_world(const struct session *session, struct error *error);
const struct world_object *session_tileworld(const struct session *session, struct error *error);

/* NULL if the current subject is no Tileworld, which is no error here. */
struct world_object *session_tileworld_if_any(const struct session *session);

/* The team of the call's first argument, or else everyone, as bits. */
bool call_team(const struct call *call, const struct board *board, unsigned *team);

// clang-format off
#define DEADLINE_OPTION                                                                            \
    {.name = "deadline", .type = OPTION_INTEGER,                                                   \
     .help = "in a Tileworld, the steps that a team has; by default any number",                   \
     .most = NO_DEADLINE - 1}
// clang-format on

struct run *begin_episode(struct call *call);

struct program_object {
    struct object object;
    struct source *source;
    struct programs programs;
};

#endif
