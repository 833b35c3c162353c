/* Pictures of runs and objects. A view reads only results and recorded events, so it shows a run as
 * it was at any position, and may be drawn while the run is at work. */
#ifndef ENTENTE_UI_VIEW_H
#define ENTENTE_UI_VIEW_H

#include "entente/base/run.h"
#include "entente/ui/canvas.h"

/* `facts` says what it `shows`: a search, a check, a play. */
struct scene {
    const json_t *facts;
    const struct run *run; /* NULL if it is not of a run */
};

struct view {
    const char *name, *summary;
    bool (*suits)(const struct scene *scene);
    void (*draw)(struct area area, const struct scene *scene);
};

/* The views, best first, and then NULL. */
const struct view *view_at(int index);

/* A new text for a move of a play: who made it, and how it turned out, as far as it says. */
char *describe_move(const json_t *move);

/* Draws a list of objects, each with `name`, `group`, `current` and some `notes`. */
void view_draw_objects(struct area area, const json_t *objects);

#endif
