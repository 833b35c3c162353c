/* A play in the session, of a game, a tree, a planning task or a Tileworld. */
#ifndef ENTENTE_SHELL_PLAY_OBJECT_H
#define ENTENTE_SHELL_PLAY_OBJECT_H

#include "entente/base/play.h"
#include "machine_object.h"

struct play_object {
    struct object object;
    struct object *subject;         /* a snapshot */
    struct machine_object *machine; /* a copy of one that moves its agents, or NULL */
    struct set *coalition;          /* that the play is about; NULL in a tree */
    struct set *control;            /* the agents that the user moves */
    bool picks_start, picks_outcomes;
    bool moves_team;    /* in a planning task */
    bool is_concurrent; /* a game is played in the steps of its model, and not move by move */
    uint64_t seed;      /* of the draws in a tree */
    struct play *play;  /* NULL until it is begun */
};

/* Takes over the snapshot. The caller then sets the other fields, and begins the play. */
struct play_object *play_object_new(struct object *subject);
bool play_object_begin(struct play_object *self, struct error *error);

#endif
