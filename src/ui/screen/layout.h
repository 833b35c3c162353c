/* The full screen as a picture. */
#ifndef ENTENTE_SCREEN_LAYOUT_H
#define ENTENTE_SCREEN_LAYOUT_H

#include "front.h"

struct layout {
    const struct session *session;
    enum activity activity;
    double seconds; /* that the present command has taken, or that the last one took */
    bool zoomed;
    bool is_browsing; /* the plain arrows go to the view */
    int scroll;       /* rows of the transcript below the pane; drawing keeps it in range */

    /* The latest answer, from the line of its command on, if that is all that has been said since.
     * If it is long, it is shown from its top until the user scrolls. */
    int answer_line;
    bool has_answer, seeks_answer;
    const char *prompt, *line;
    int point; /* bytes into the line */

    /* Drawing sets these. */
    int page_rows, view_rows, status_row, cursor_x, cursor_y;
};

void layout_draw(struct canvas *canvas, struct layout *layout);

#endif
