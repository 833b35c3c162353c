/* Session files. */
#ifndef ENTENTE_SESSION_ARCHIVE_H
#define ENTENTE_SESSION_ARCHIVE_H

#include "session.h"

/* A damaged or newer file is refused, and the session stays as it was. Opening an older one may
 * put a `warning` in the result. */
bool session_save(const struct session *session, const char *path, struct error *error);
bool session_open(struct session *session, const char *path, json_t *result, struct error *error);

/* The second line of a session file, before it is text, and the checksum of a line. */
json_t *session_content(const struct session *session);
json_t *archive_checksum(const char *line);

/* An object with its name and kind, for one that holds another. */
json_t *archive_save_object(struct archive *archive, const struct object *object);
struct object *archive_restore_object(struct archive *archive, const json_t *saved,
                                      struct error *error);

/* What several objects share is saved once, and they refer to it by a number. This gives the
 * number, after calling `save` if the thing is new. */
json_t *archive_share(struct archive *archive, const void *thing,
                      json_t *(*save)(const void *thing));

/* A shared thing: as it was saved, and the first object that was restored with it. */
struct shared {
    const json_t *saved;
    const char *role;
    struct object *owner;
};

/* NULL if the number is bad, or was used in another role before. */
struct shared *archive_find(struct archive *archive, const json_t *number, const char *role);

/* Whether a saved answer about a subject must be worked out again: that of a command or, with NULL,
 * its knowledge. If so, opening names the object in hand. */
bool archive_discards(struct archive *archive, const struct object *subject, const char *command);

json_t *archive_share_source(struct archive *archive, const struct source *source);

/* A subject from the number of its source, which is read only once. NULL if it is of another kind.
 */
struct object *archive_restore_subject(struct archive *archive, const json_t *number,
                                       const struct kind *kind, struct error *error);

#endif
