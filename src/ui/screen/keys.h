/* The keys of the full screen, as commands of Readline. */
#ifndef ENTENTE_SCREEN_KEYS_H
#define ENTENTE_SCREEN_KEYS_H

#include "layout.h"

/* Names the commands, has Readline read the user's inputrc, and binds the keys that it left free.
 * They act on this layout, and `draw` carries out each motion in the view. */
void keys_bind(struct session *session, struct layout *layout, void (*draw)(void));

/* What stands for Escape alone while the user browses, since Readline would wait for more. */
enum { KEYS_LEAVE_BROWSING = 'G' & 0x1f };

/* Whether the plain arrows go to the view. */
bool keys_are_browsing(void);

/* The command that a key has asked for, or NULL. */
const char *keys_take_command(void);

#endif
