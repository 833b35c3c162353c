/* The record of a session: the commands that made it, and what was said. */
#ifndef ENTENTE_SHELL_JOURNAL_H
#define ENTENTE_SHELL_JOURNAL_H

#include "../call.h"

/* Notes a call that has succeeded, for `export script`. */
void journal_record(const struct call *call);
json_t *journal_save(const text_list *journal);
void journal_restore(text_list *journal, const json_t *saved);
void journal_write(FILE *out, const text_list *journal, const char *path);

/* The same for the current subject: less the commands that only write something and, where that is
 * safe, the work before it was loaded. */
void journal_write_work(FILE *out, const struct workspace *work, const char *path);

/* Fails if there were too many commands to record. */
bool journal_is_whole(const text_list *journal, struct error *error);

/* Brings the session's inputs up to date with its journal, which `open` may have replaced. */
void journal_note_inputs(struct session *session);

void transcript_write(FILE *out, const struct session *session);

#endif
