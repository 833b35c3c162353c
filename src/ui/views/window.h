/* What does not fit a view is seen through a window, which scrolls and says what is out of sight.
 */
#ifndef ENTENTE_VIEWS_WINDOW_H
#define ENTENTE_VIEWS_WINDOW_H

#include "entente/ui/view.h"

struct window {
    struct area area; /* of all the rows, and wide enough for any */
    int first, end;   /* of the rows in sight */
    int height;       /* that it takes of the area around it */
};

/* Until the user scrolls, the rows in sight begin with the first, or as soon after it as takes in
 * the `anchor`. */
struct window window_open(struct area area, struct viewport *viewport, int rows, int anchor);

/* An area that is as large as any window, and where nothing is seen. */
struct area window_for_measuring(struct area area);

/* A window for a page that fits itself to the width. `put` returns its rows. */
void window_draw_page(struct area area, const struct scene *scene,
                      int (*put)(struct area page, const struct scene *scene));

/* How many rows will be in sight at most. */
int window_room(struct area area, int rows);

/* The row to which the viewport's motion leads from another, if it is one up or down. */
int window_travel(const struct viewport *viewport, int row, int rows, int page);

/* A hierarchy of items, a row for each. An item is a number that is not negative. */
struct outline {
    const void *source;
    int_list roots;
    int chained; /* so many of the first roots follow one another, and are joined by a line */
    int anchor;  /* the root to keep in sight, by its place among them */
    void (*list_children)(const void *source, int item, int_list *children);

    /* Unless the user says otherwise, the most urgent items are unfolded first, as room allows. One
     * of 0 never is, and one of INFINITY always. */
    double (*urgency)(const void *source, int item);

    void (*put)(const void *source, struct area row, int item, bool is_folded);
};

/* Returns the rows that it takes. */
int outline_draw(struct area area, struct viewport *viewport, const struct outline *outline);

#endif
