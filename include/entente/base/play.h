/* A play of any game, as a sequence of *decisions*: an agent's move, the start, or the outcome of a
 * move. Each kind of game supplies the rules. Who is asked, replying, taking back and saving are
 * written once, here. */
#ifndef ENTENTE_BASE_PLAY_H
#define ENTENTE_BASE_PLAY_H

#include "entente/base/result.h"

/* What is to be decided, where no one agent is to move. A team is a coalition that plans as one. */
enum { PLAY_START = -1, PLAY_OUTCOME = -2, PLAY_OVER = -3, PLAY_TEAM = -4 };

struct play;

struct play_ops {
    const char *view; /* what its scene `shows` */

    /* All agents act in each step. Then one with a single action is not asked, and the play can be
     * followed only once it is solved. */
    bool is_concurrent;

    /* Does a little of the solving, and says whether it is done. Optional. */
    bool (*solve)(struct play *play);

    /* These two keep the `decider`, the `choices` and the `length` up to date. */
    void (*restart)(struct play *play);
    void (*decide)(struct play *play, int choice);

    char *(*name)(const struct play *play, int choice); /* a new text */

    /* Why one of the choices cannot be taken just now, or NULL. Optional. */
    const char *(*objection)(const struct play *play, int choice);

    /* The decider's best choice, or -1 for the reason `no_advice`. */
    int (*advise)(const struct play *play);
    const char *no_advice;

    /* What is decided for those whom the user does not move, or -1. By default it is the advice. */
    int (*reply)(const struct play *play);

    /* Whether the position came before, at this length or later. Only where plays can be endless.
     */
    bool (*repeats_since)(const struct play *play, int length);

    /* Adds the `moves` so far, the `choices`, and whatever else there is to say. */
    void (*report)(const struct play *play, json_t *result);

    /* New facts for a view, if it needs others than the report's. Optional. */
    json_t *(*scene)(const struct play *play);
    void (*free)(struct play *play);
};

/* What the user decides. */
struct play_control {
    const struct set *agents; /* NULL for nobody */
    bool start, outcomes, team;
};

struct play_decision {
    int choice;
    bool is_users; /* so `play_undo` counts it */
};

/* The first member of each kind's own struct. Its maker sets the `ops` and the `agents`, and its
 * owner the `control`. */
struct play {
    const struct play_ops *ops;
    const struct names *agents;
    struct play_control control;

    int decider;
    int_list choices;
    int length; /* in moves, or in steps if it is concurrent */

    /* The start that the rules have picked, in their own terms, or NULL. It is saved, since another
     * engine might pick another. */
    json_t *start;
    const char *failure; /* why the game cannot be solved, or NULL */

    LIST(struct play_decision) decisions;
    int committed;  /* so many of those count; work that was stopped may have left more */
    json_t *report; /* of the position after those, or NULL */
    bool is_solved;
    bool is_in_step; /* the rules have followed exactly the `decisions` */
};

void play_free(struct play *play);

/* Does a little of the solving, and says whether the play stands at its last commit and is ready.
 * Advice, decisions and commits need that. */
bool play_prepare(struct play *play);

bool play_is_users_turn(const struct play *play);

/* Whether the user has to decide for another, who has no reply. */
bool play_is_stuck(const struct play *play);

/* The choice with this name, or else with this number from 1; or -1. */
int play_find_choice(const struct play *play, const char *word, struct error *error);

/* Takes one of the choices. If the watchdog stops that, the play must be prepared again. */
void play_decide(struct play *play, int choice, bool by_hand);

/* The others decide until it is the user's turn, or the play ends or comes round in a circle. */
void play_reply(struct play *play);

/* Makes the decisions count, and renews the report. Fails if the watchdog has stopped the work. */
bool play_commit(struct play *play);

/* Takes back the user's last decisions, and all that followed. The play must then be prepared.
 * Fails if there are none. */
bool play_undo(struct play *play, long count);

/* For reports: a new list with an object for each choice, which has its name as `move`. */
json_t *play_describe_choices(const struct play *play);

/* The rules' `choices` become the numbers below `count`. */
void play_number_choices(struct play *play, int count);

/* New facts for a view. This needs no solver. */
json_t *play_scene(const struct play *play);

/* Adds the decisions to a saved object, and reads them into a new play. That keeps as many as are
 * legal, and fails unless all are; a concurrent play finds out only when it is prepared. */
void play_save(const struct play *play, json_t *saved);
bool play_restore(struct play *play, const json_t *saved);

#endif
