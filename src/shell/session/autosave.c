/* Automatic saving of a sitting. A command is in the sitting's file before its result is shown, and
 * a session that is replaced or left is set aside, so that `recover` can bring back any of them. */
#include "autosave.h"

#include <unistd.h>

#include "archive.h"
#include "change_log.h"
#include "entente/base/file.h"
#include "entente/base/guard.h"
#include "entente/base/watchdog.h"
#include "sittings.h"

struct autosave {
    char *path; /* NULL until there is something to save */
    int lease;
    struct change_log log;
    bool is_begun;    /* this session is worth a file */
    bool had_objects; /* and worth keeping once it is left */
    bool is_saved;    /* the user has a file of it */
    bool has_failed;  /* the sitting's file is behind */
    char *replaced;
};

static void offer_cut_off(struct session *session)
{
    sitting_list sittings = sittings_list();
    const struct sitting *latest = NULL;
    int count = 0;
    for (int i = 0; i < sittings.count; i++)
        if (sittings.items[i].cut_off && count++ == 0)
            latest = &sittings.items[i];
    if (latest) {
        char text[200];
        strftime(text, sizeof(text),
                 "A sitting was cut off at %H:%M on %Y-%m-%d.\n"
                 "`recover` brings it back, and `recover discard=yes` lets it go.\n",
                 localtime(&latest->saved_at.tv_sec));
        shell_say(session, CHANNEL_RESULT, text);
    }
    if (count > 1)
        shell_say(session, CHANNEL_RESULT, "`recover list=yes` shows the earlier ones too.\n");
    sittings_free(&sittings);
}

void shell_begin_sitting(struct session *session)
{
    sittings_tidy();
    offer_cut_off(session);
    session->autosave = memory_new(1, sizeof(*session->autosave));
}

/* The user is told once, and every later command tries again. */
static void note_outcome(struct session *session, bool is_written, struct error *error)
{
    if (!is_written && !session->autosave->has_failed) {
        char *warning = text_format("warning: this sitting is not being saved automatically: %s\n",
                                    error->message);
        shell_say(session, CHANNEL_ERROR, warning);
        free(warning);
    }
    session->autosave->has_failed = !is_written;
    error_clear(error);
}

struct writing {
    struct session *session;
    bool only_commands, is_written;
    struct error error;
};

static void write_change(void *context)
{
    struct writing *self = context;
    struct autosave *autosave = self->session->autosave;
    self->is_written = change_log_update(&autosave->log, self->session, autosave->path,
                                         self->only_commands, &self->error);
}

static void update(struct session *session, bool only_commands)
{
    struct autosave *self = session->autosave;
    self->had_objects |= session->work.objects.count > 0;
    self->is_begun |= self->had_objects;
    if (!self->is_begun)
        return;
    struct writing writing = {.session = session, .only_commands = only_commands};
    if (!self->path)
        self->path = sittings_reserve(&self->lease, &writing.error);
    else if (self->has_failed)
        file_make_folders(self->path);
    /* No limit applies to this, and a lack of memory does not fail the command. */
    if (self->path && !guard_try(write_change, &writing))
        error_set(&writing.error, "%s", watchdog_reason());
    note_outcome(session, writing.is_written, &writing.error);
}

/* The settings of an init file are no work of the user's, so they alone begin no file. */
void autosave_record(const struct call *call)
{
    struct autosave *self = call->session->autosave;
    if (!self || call->session->swept)
        return;
    const bool is_work = !call->command->transparent || call->name;
    self->is_begun |= is_work && !call->place.file;
    self->is_saved &= !is_work;
    call->session->changed = true;
    update(call->session, call->command->quiet && !is_work);
}

void autosave_note_saved(struct session *session)
{
    if (session->autosave)
        session->autosave->is_saved = true;
}

void shell_autosave(struct session *session)
{
    struct autosave *self = session->autosave;
    if (!self || !session->changed || self->has_failed)
        return;
    session->changed = false;
    struct error error = {0};
    note_outcome(session, change_log_sync(&self->log, self->path, &error), &error);
}

/* Closes the session's file, and returns where it is kept, or NULL. A file that cannot be renamed
 * stays as one that was cut off. */
static char *leave_file(struct autosave *self, bool by_choice)
{
    struct error ignored = {0};
    char *kept = NULL;
    change_log_sync(&self->log, self->path, &ignored);
    change_log_close(&self->log);
    if (self->path && by_choice && self->had_objects)
        kept = sittings_set_aside(self->path, &ignored);
    else if (self->path && by_choice)
        unlink(self->path);
    if (self->path)
        sittings_release(self->path, self->lease);
    error_clear(&ignored);
    free(self->path);
    free(self->replaced);
    *self = (struct autosave){.has_failed = self->has_failed};
    return kept;
}

static bool open_and_list(struct call *call, const char *path)
{
    if (!session_open(call->session, path, call->result, call->error))
        return false;
    result_put_text(call->result, "file", path);
    result_put(call->result, "objects", session_describe(call->session, NULL));
    return true;
}

bool autosave_open(struct call *call, const char *path, bool *is_copied)
{
    struct session *session = call->session;
    struct autosave *self = session->autosave;
    *is_copied = false;
    if (!self)
        return open_and_list(call, path);
    update(session, false);
    if (self->has_failed && !self->is_saved && session->work.objects.count > 0)
        return error_set(call->error, "this would discard work that could not be saved "
                                      "automatically; `save` it or `drop` it first");
    if (!open_and_list(call, path))
        return false;
    char *replaced = leave_file(self, true);
    self->replaced = replaced;
    self->is_begun = true;
    self->is_saved = true;
    update(session, false);
    *is_copied = !self->has_failed;
    return true;
}

const char *autosave_replaced(const struct session *session)
{
    return session->autosave ? session->autosave->replaced : NULL;
}

void shell_end_sitting(struct session *session, bool by_choice)
{
    if (!session->autosave)
        return;
    if (session->autosave->has_failed)
        update(session, false);
    free(leave_file(session->autosave, by_choice));
    free(session->autosave);
    session->autosave = NULL;
}
