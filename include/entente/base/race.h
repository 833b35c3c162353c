/* A fair race of the two engines: a portfolio that is scheduled by effort, as the watchdog counts
 * it.
 *
 * The engine that has cost less so far takes the next turn, so the better one gets half of the
 * effort, and more once several answers have shown which it is. One that is known to need more
 * than the other has had yet does not run at all. A turn that would go far ahead of the rival is
 * cut short, and its step is taken again later with a larger ration. Races do not nest. */
#ifndef ENTENTE_BASE_RACE_H
#define ENTENTE_BASE_RACE_H

#include "entente/base/watchdog.h"

enum lane { LANE_EXPLICIT, LANE_SYMBOLIC, LANE_COUNT };

struct runner {
    long spent, answers;
    long set_up;   /* what it had spent at its first answer, which says little of the later ones */
    long forecast; /* it cannot finish before it has spent about this much */
    bool is_out;   /* it has met a limit that its rival has not */
};

/* A zeroed race is ready. */
struct race {
    struct runner runners[LANE_COUNT];
    enum lane lane;   /* of the latest turn */
    long began;       /* the effort at the start of that turn */
    long answered_at; /* what both had spent at the latest answer */
    bool is_listing;  /* the explicit engine has yet to find all the states */
};

/* Says that an engine needs at least about so much more effort. */
void race_foresee(struct race *race, enum lane lane, double effort);

/* Says that the symbolic engine needs this much on top of all that was foreseen or spent. */
void race_give_head_start(struct race *race, long effort);

/* The caller takes one step of the engine that is returned, and then ends the turn. */
enum lane race_begin_turn(struct race *race);
void race_end_turn(struct race *race);

/* Notes that the latest turn has answered a question. */
void race_award(struct race *race);

#endif
