/* What commands need of the automatic save. Outside a sitting there is none. */
#ifndef ENTENTE_AUTOSAVE_H
#define ENTENTE_AUTOSAVE_H

#include "../call.h"

/* Puts a call that has succeeded into the sitting's file. */
void autosave_record(const struct call *call);

/* Notes that the user has a file of the session as it is. */
void autosave_note_saved(struct session *session);

/* Opens a session in place of this one, which is set aside for `recover`, and lists its objects in
 * the result. It is refused if that would lose work. Sets `is_copied` to whether this sitting's
 * file holds the new one. */
bool autosave_open(struct call *call, const char *path, bool *is_copied);

/* The file of what the last `open` replaced, or NULL. */
const char *autosave_replaced(const struct session *session);

#endif
