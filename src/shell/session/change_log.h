/* A session file that is kept up to date by appending what each command has changed. */
#ifndef ENTENTE_CHANGE_LOG_H
#define ENTENTE_CHANGE_LOG_H

#include "session.h"

/* A zeroed log has no file yet. */
struct change_log {
    FILE *stream;
    json_t *content; /* what the file amounts to, without the commands */
    int commands;    /* how many of the session's it has */
    long bytes_left; /* that may be appended before the file is written afresh */
    int entries;
    bool is_in_step; /* false during an update, which a lack of memory may cut short */
};

/* Makes the file hold the session as it is. If the caller knows that `only_commands` have been
 * added, the rest is not looked at. After a failure, the file still holds an earlier state. */
bool change_log_update(struct change_log *self, const struct session *session, const char *path,
                       bool only_commands, struct error *error);

/* Waits until the file is on the disk. */
bool change_log_sync(struct change_log *self, const char *path, struct error *error);

/* Leaves the log zeroed, so that the next update writes the whole session. */
void change_log_close(struct change_log *self);

/* Applies the rest of a stream to the content of a session file. Returns how many entries were lost
 * to damage. */
int change_log_replay(json_t **content, FILE *stream);

/* The content of a session file, unchecked and only to describe it; or NULL. */
json_t *change_log_peek(const char *path);

#endif
