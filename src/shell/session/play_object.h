/* A play of a turn-based game in the session. */
#ifndef ENTENTE_SHELL_PLAY_OBJECT_H
#define ENTENTE_SHELL_PLAY_OBJECT_H

#include "game_object.h"
#include "machine_object.h"

struct play_object {
    struct object object;
    struct game_object *subject; /* a snapshot */
    struct set *coalition;
    struct set *control; /* the agents that the user moves */
    struct play *play;
    struct machine_object *machine; /* a copy of one that moves its agents, or NULL */
    bool solved;
};

/* Takes over the snapshot and the sets, even if it fails. */
struct play_object *play_object_new(struct object *subject, struct set *coalition,
                                    struct set *control, struct error *error);

/* Lets a machine move its agents. The play takes it over, even if it does not suit the game. */
bool play_object_use(struct play_object *self, struct object *machine, struct error *error);

/* Adds the summary of a play of any kind, which has had so many moves or steps. */
void put_play_summary(json_t *result, const struct object *subject, int length, const char *unit);

#endif
