/* Worlds in the session. */
#ifndef ENTENTE_WORLDS_H
#define ENTENTE_WORLDS_H

#include "command.h"
#include "entente/terrain.h"

struct world_object {
    struct object object;
    struct source *source;
    struct terrain *terrain;
};

const struct world_object *session_world(const struct session *session, struct error *error);

#endif
