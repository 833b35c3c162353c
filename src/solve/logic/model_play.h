/* The inside of a match. */
#ifndef ENTENTE_LOGIC_MODEL_PLAY_H
#define ENTENTE_LOGIC_MODEL_PLAY_H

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
    struct objective *objectives[2];
    struct parity_solver *wins[2],
        *hopes[2]; /* a hope is what a side could do with everyone's help */
    struct stepper *stepper;
    LIST(struct turn) turns;
    const struct edge *edge; /* that the last turn takes */
    int chooser;
    int_list choices;
};

static inline const struct turn *model_play_now(const struct model_play *self)
{
    return &self->turns.items[self->turns.count - 1];
}

static inline bool model_play_goes_on(const struct model_play *self)
{
    return self->edge && self->edge->target >= 0;
}

/* Whether, after a choice, the side of a parity solver can still step `nearer` to its win, or else
 * keep it. Only from a state that is won can it get nearer. */
bool model_play_serves(const struct model_play *self, int choice,
                       const struct parity_solver *parity, bool nearer);

/* Whether everyone must wait. The state then repeats, and the play is not followed. */
bool model_play_is_at_rest(const struct model_play *self);

/* The latest step that began as the next is about to, or -1. */
int model_play_repeated_step(const struct model_play *self);

#endif
