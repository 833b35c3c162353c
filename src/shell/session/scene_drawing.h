/* The drawing of a scene's game or circuit, with what the scene is about marked on it: a search's
 * latest check or its answer, a check's layers, a play, or else the subject's findings. */
#ifndef ENTENTE_SHELL_SCENE_DRAWING_H
#define ENTENTE_SHELL_SCENE_DRAWING_H

#include "entente/formats/drawing.h"
#include "session.h"

struct scene_request {
    const struct object *subject;
    const struct scene *scene;
    const json_t *options; /* of its run's command, or NULL */
    const json_t *memo;    /* likewise */
    long effort;           /* that each try may take */
};

/* The whole if that is small enough, and else the part around the marks. The caption is
 * a new text, or NULL. */
bool scene_draw(struct drawing *drawing, char **caption, const struct scene_request *request,
                struct error *error);

#endif
