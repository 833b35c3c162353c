/* The full screen as a picture. */
#ifndef ENTENTE_SCREEN_LAYOUT_H
#define ENTENTE_SCREEN_LAYOUT_H

#include "front.h"

struct layout {
    const struct session *session;
    enum activity activity;
    double seconds; /* that the present command has taken, or that the last one took */
    bool zoomed;
    int scroll; /* rows of the transcript below the pane; drawing keeps it in range */
    const char *prompt, *line;
    int point; /* bytes into the line */

    /* Drawing sets these. */
    int page_rows, status_row, cursor_x, cursor_y;
};

void layout_draw(struct canvas *canvas, struct layout *layout);

#endif
