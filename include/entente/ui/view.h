/* Pictures of runs, results and objects. A view only reads, and of a run only its recorded events.
 * So it shows a run as it was at any position, and may be drawn while the run is at work. */
#ifndef ENTENTE_UI_VIEW_H
#define ENTENTE_UI_VIEW_H

#include "entente/base/run.h"
#include "entente/ui/canvas.h"

struct drawing;
struct payoff_grid;
struct tree;

enum motion {
    MOTION_NONE,
    MOTION_UP,
    MOTION_DOWN,
    MOTION_LEFT,  /* or fold */
    MOTION_RIGHT, /* or unfold */
    MOTION_TOGGLE,
    MOTION_PAGE_UP,
    MOTION_PAGE_DOWN,
    MOTION_TOP,
    MOTION_BOTTOM,
};

/* Where the user has gone in a view. A zeroed one leaves that to the view. */
struct viewport {
    enum motion motion; /* for the next drawing to carry out */
    bool is_moved;
    int top, left; /* the first row and column in sight */
    int cursor;    /* the row of an outline that the keys act on */
    int_list unfolded, folded;

    /* Drawing sets these. */
    bool is_tall, is_wide, is_outline;
};

void viewport_clear(struct viewport *viewport);

/* What is dear to make is made only for a view that says that it needs it. */
enum exhibit { EXHIBIT_DRAWING = 1, EXHIBIT_PAYOFFS = 2, EXHIBIT_START = 4 };

/* Any of the pointers may be NULL. `facts` says what it `shows`: a search, a check, a play. */
struct scene {
    const json_t *facts;
    const struct run *run;
    const json_t *result; /* what was last asked about it */
    const struct tree *tree;
    const json_t *strategies; /* the tree's current ones */

    unsigned offers; /* exhibits */
    const struct drawing *drawing;
    const char *caption; /* of the drawing */
    const struct payoff_grid *payoffs;
    const json_t *start; /* the values of a game's variables */
    const char *trouble; /* why the exhibit could not be made */

    struct viewport *viewport;
};

struct view {
    const char *name, *summary;
    bool (*suits)(const struct scene *scene);

    /* Whether it has enough to say to be shown unasked. Optional, and then it always has. */
    bool (*is_apt)(const struct scene *scene);
    void (*draw)(struct area area, const struct scene *scene);
    unsigned needs;    /* exhibits */
    bool is_of_result; /* it shows what the text of the result does */
};

/* The views, and then NULL. */
const struct view *view_at(int index);

bool scene_shows(const struct scene *scene, const char *what);

/* The view to show if the user has chosen none, or NULL. */
const struct view *view_for(const struct scene *scene);

/* Draws from the top of the area, and carries out the viewport's motion. */
void view_draw(const struct view *view, struct area area, const struct scene *scene);

/* The event that has the cheapest answer of a search that has ended with several, or else 0. */
long first_answer(const struct run *run);

/* A new text for a move of a play: who made it, and how it turned out, as far as it says. */
char *describe_move(const json_t *move);

/* Draws a list of objects, each with `name`, `group`, `current` and some `notes`. */
void view_draw_objects(struct area area, const json_t *objects);

#endif
