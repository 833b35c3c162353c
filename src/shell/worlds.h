/* Worlds in the session, and the programs and plays of a Tileworld. */
#ifndef ENTENTE_WORLDS_H
#define ENTENTE_WORLDS_H

#include "command.h"
#include "entente/terrain.h"
#include "entente/tiles.h"

/* It has a terrain or a board. */
struct world_object {
    struct object object;
    struct source *source;
    struct terrain *terrain;
    struct board *board;

    /* A game of the board's agents and nothing else, which holds their wages and requirements. */
    struct game roster;
    struct game_object hiring;
};

const struct world_object *session_world(const struct session *session, struct error *error);
const struct world_object *session_tileworld(const struct session *session, struct error *error);

/* NULL if the current subject is no Tileworld, which is no error here. */
struct world_object *session_tileworld_if_any(const struct session *session);

/* The current game, or the `hiring` of the current Tileworld. */
struct game_object *session_hiring(const struct session *session, struct error *error);

/* The team of the call's first argument, or else everyone, as bits. */
bool call_team(const struct call *call, const struct board *board, unsigned *team);

/* What the seekers need to find teams that meet the call's deadline. */
struct team_search {
    struct oracle *oracle;
    struct knowledge *knowledge;
    struct terms *terms;
};

bool call_team_search(const struct call *call, struct team_search *search);

/* Releases all but the oracle, which a run takes over; and passes that run on. */
struct run *team_search_end(struct team_search *search, struct run *run);

/* The current game, for a command that has the option below. */
struct game_object *call_game_without_deadline(const struct call *call);

#define DEADLINE_OPTION                                                                            \
    {                                                                                              \
        "deadline", OPTION_INTEGER, NULL,                                                          \
            "in a Tileworld, the steps that a team has; by default any number",                    \
            .most = NO_DEADLINE - 1                                                                \
    }

struct run *begin_episode(struct call *call);
void render_episode(FILE *out, const json_t *result);

struct program_object {
    struct object object;
    struct source *source;
    struct programs programs;
};

/* What `play`, `move` and `undo` do on a board. */
bool outing_begin(struct call *call);
bool outing_move(struct call *call);
bool outing_undo(struct call *call);
void render_outing(FILE *out, const json_t *result);

#endif
