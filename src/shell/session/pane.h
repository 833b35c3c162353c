/* What the view pane shows beside the session's focus: the result that was just asked for, the view
 * that the user chose and how far it is scrolled. None of it is saved. */
#ifndef ENTENTE_SHELL_PANE_H
#define ENTENTE_SHELL_PANE_H

#include "entente/formats/drawing.h"
#include "session.h"

/* What is dear to make. It is made between commands, since a view may be drawn in the middle of a
 * solver's step. */
struct exhibits {
    unsigned made;
    struct drawing drawing;
    char *caption;
    struct payoff_grid *payoffs;
    json_t *start;
    char *trouble;
};

struct pane {
    const struct view *view; /* the user's choice, wherever it suits */
    struct viewport viewport;
    struct exhibits exhibits;
    json_t *result;      /* about the focus, or NULL */
    struct setup *setup; /* for which that holds, or NULL */
    bool is_asked;       /* the latest command was about what it shows */

    /* The lines of the transcript that have the result's text. */
    int first_line, line_count;
};

void pane_free(struct pane *pane);

/* The focus is set, perhaps to what it was. */
void pane_turn(struct pane *pane, bool is_new);

/* The focus is gone. */
void pane_forget(struct pane *pane);

/* A command begins. One that only reads the session leaves the exhibits as they are. */
void pane_begin_command(struct pane *pane, bool may_change);

/* A command has succeeded. `shows_subject` is as in its entry of the command table. */
void pane_follow(struct session *session, json_t *result, bool shows_subject);

void pane_clear_exhibits(struct pane *pane);

/* The user's choice of a view. */
void pane_choose(struct pane *pane, const struct view *view);

/* That, if it suits the scene, and else the one to show unasked, or NULL. */
const struct view *pane_view(const struct pane *pane, const struct scene *scene);

/* A scene that owns its facts, which the caller releases. The object may be NULL. */
struct owned_scene {
    json_t *facts;
    struct scene scene;
};

struct owned_scene pane_scene(const struct session *session, const struct object *object);

/* Makes what a view of the focus needs. Each try gives up after so much effort. */
void pane_make_exhibits(struct session *session, const struct view *view, long effort);

#endif
