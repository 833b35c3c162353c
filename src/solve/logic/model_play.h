/* A play of a parity game on a model, in which each action is known to win or to lose. In a step
 * the choosers take their turns in their move order, and then the outcome is chosen. Plays by hand,
 * witnesses and the traces of faults are all made of it. */
#ifndef ENTENTE_LOGIC_MODEL_PLAY_H
#define ENTENTE_LOGIC_MODEL_PLAY_H

#include "entente/base/play.h"
#include "entente/game/stepper.h"
#include "model_checker.h"

enum side { OURS, THEIRS };

struct turn {
    uint64_t *state;
    int memory;   /* the objective's state */
    int *actions; /* -1 until they are chosen */
};

struct model_play {
    struct model_checker *checker;
    struct space *space;
    int clause;
    struct subgame subgame;
    move_order friendly; /* the same choosers, all on one side */
    region stuck, ends;
    bool needs_hope;

    /* By side: its objective, where it wins that, and where it could with everyone's help. */
    struct objective *objectives[2];
    struct parity_solver *wins[2], *cooperative[2];

    struct stepper *stepper; /* in the last turn's state */
    LIST(struct turn) turns;
    const struct edge *edge; /* that the last turn takes; NULL if no fair path goes on from there */
    int chooser;             /* in the move order, or its length for the outcome */
    int_list choices;        /* the mover's actions, or the numbers of the stepper's successors */
};

/* A play of a clause's subgame from a state, or NULL if its automaton is too large. The model
 * checker must have settled the clause, and must outlive the play. */
struct model_play *model_play_new(struct model_checker *checker, int clause, const uint64_t *start);
void model_play_free(struct model_play *self);

/* Does a little of the solving, and says whether it is done. Advice and reports need it done. */
bool model_play_prepare(struct model_play *self);

/* Begins again. The start must not be one of the play's own states. */
void model_play_restart(struct model_play *self, const uint64_t *start);

/* Who decides next: an agent, PLAY_OUTCOME or PLAY_OVER. */
int model_play_mover(const struct model_play *self);
int model_play_advice(const struct model_play *self);

/* Takes one of the choices. */
void model_play_decide(struct model_play *self, int choice);

/* Whether, after a choice, the side of a parity solver can still step `nearer` to its win, or else
 * keep it. Only from a state that is won can it get nearer. */
bool model_play_serves(const struct model_play *self, int choice,
                       const struct parity_solver *parity, bool nearer);

/* The outcomes of the present step that our side has lost. */
region model_play_losing_outcomes(const struct model_play *self);

/* Whether everyone must wait. The state then repeats, and the play is not followed. */
bool model_play_is_at_rest(const struct model_play *self);

/* The latest step that began as the next is about to, or -1. */
int model_play_repeated_step(const struct model_play *self);

/* Adds `start`, `moves`, `state`, `winning`, and while an agent is to move `mover` and `choices`.
 */
void model_play_report(const struct model_play *self, json_t *result);

static inline const struct turn *model_play_now(const struct model_play *self)
{
    return &self->turns.items[self->turns.count - 1];
}

static inline const uint64_t *model_play_state(const struct model_play *self)
{
    return model_play_now(self)->state;
}

static inline int model_play_length(const struct model_play *self)
{
    return self->turns.count - 1;
}

static inline bool model_play_repeats_since(const struct model_play *self, int step)
{
    return model_play_repeated_step(self) >= step;
}

static inline bool model_play_goes_on(const struct model_play *self)
{
    return self->edge && self->edge->target >= 0;
}

/* Whether it ended because the objective was decided for good. */
static inline bool model_play_is_decided(const struct model_play *self)
{
    return self->edge && self->edge->target < 0;
}

#endif
