/* Drawings of a game or a circuit in the session, with the answers that are known of it marked. */
#ifndef ENTENTE_SHELL_DRAWINGS_H
#define ENTENTE_SHELL_DRAWINGS_H

#include "entente/formats/drawing.h"
#include "session.h"

/* The marks of its findings. `play` is what `why` says of the winner, or NULL. */
struct marks object_marks(const struct object *subject, const json_t *play);

/* Adds the play with which the marks' answer wins. If that cannot be worked out, it adds nothing.
 */
void object_mark_route(struct marks *marks, const struct object *subject);

bool object_draw(struct drawing *drawing, const struct object *subject, const struct marks *marks,
                 struct drawing_options options, struct error *error);

/* A drawing that suits a page: the whole if that is small, and else the part around the marks. */
bool object_draw_for_page(struct drawing *drawing, const struct object *subject,
                          const struct marks *marks, struct error *error);

/* These write DOT: a drawing of the whole, or the file from which a network was read. */
bool object_write_drawing(FILE *out, const struct object *subject, struct error *error);
bool object_write_marked_source(FILE *out, const struct object *subject, struct error *error);

/* A new text of a move of a play: its name, or what each agent does if they move at once. */
char *play_move_text(const json_t *move);

#endif
