/* Automatic saving of a sitting. Each has a file of its own, and holds a lock beside it while it
 * lives. So a file without a lock is of a sitting that crashed or was hung up on. */
#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "archive.h"
#include "command.h"
#include "entente/file.h"

static const double QUICK_SECONDS = 0.05;

struct autosave {
    char *path;
    int lock;
    double seconds; /* that the last save took */
    bool failed;
};

static char *lock_path(const char *path)
{
    return text_format("%s.lock", path);
}

/* Returns a descriptor that holds the lock, or -1. */
static int take_lock(const char *path)
{
    char *name = lock_path(path);
    int lock = open(name, O_CREAT | O_RDONLY | O_CLOEXEC, 0600);
    free(name);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0) {
        close(lock);
        lock = -1;
    }
    return lock;
}

static void drop_lock(const char *path, int lock)
{
    char *name = lock_path(path);
    unlink(name);
    free(name);
    close(lock);
}

/* The latest sitting that ended without a goodbye, or NULL. Names sort by when they began. */
static char *find_orphan(void)
{
    char *pattern = shell_state_path("sitting-*.session");
    glob_t found = {0};
    char *orphan = NULL;
    if (pattern)
        glob(pattern, 0, NULL, &found);
    for (size_t i = found.gl_pathc; !orphan && i-- > 0;) {
        const int lock = take_lock(found.gl_pathv[i]);
        if (lock >= 0) {
            orphan = text_copy(found.gl_pathv[i]);
            drop_lock(orphan, lock);
        }
    }
    globfree(&found);
    free(pattern);
    return orphan;
}

static void offer_orphan(struct session *session)
{
    char *orphan = find_orphan();
    struct stat status;
    if (orphan && stat(orphan, &status) == 0) {
        char text[200];
        strftime(text, sizeof(text),
                 "A sitting was cut off at %H:%M on %Y-%m-%d.\n"
                 "`recover` brings it back, and `recover discard=yes` lets it go.\n",
                 localtime(&status.st_mtime));
        shell_say(session, CHANNEL_RESULT, text);
    }
    free(orphan);
}

void shell_begin_sitting(struct session *session)
{
    offer_orphan(session);
    char *name = text_format("sitting-%012ld-%ld.session", (long)time(NULL), (long)getpid());
    char *path = shell_state_path(name);
    free(name);
    if (!path)
        return;
    file_make_folders(path);
    session->autosave =
        memory_copy(&(struct autosave){path, take_lock(path)}, 1, sizeof(struct autosave));
}

void shell_autosave(struct session *session, bool idle)
{
    struct autosave *autosave = session->autosave;
    if (!autosave || !session->changed || (!idle && autosave->seconds > QUICK_SECONDS))
        return;
    session->changed = false;
    if (session->work.objects.count == 0)
        return;
    const double began = watchdog_clock();
    struct error error = {0};
    const bool failed = !session_save(session, autosave->path, &error);
    if (failed && !autosave->failed) {
        char *warning = text_format("warning: this sitting is not being saved automatically: %s\n",
                                    error.message);
        shell_say(session, CHANNEL_ERROR, warning);
        free(warning);
    }
    autosave->failed = failed;
    autosave->seconds = watchdog_clock() - began;
    error_clear(&error);
}

void autosave_set_aside(struct session *session)
{
    char *last = shell_state_path("last.session");
    if (session->autosave && last)
        rename(session->autosave->path, last);
    free(last);
    session->changed = true;
}

void shell_end_sitting(struct session *session, bool by_choice)
{
    if (!session->autosave)
        return;
    shell_autosave(session, true);
    if (by_choice)
        autosave_set_aside(session);
    drop_lock(session->autosave->path, session->autosave->lock);
    free(session->autosave->path);
    free(session->autosave);
    session->autosave = NULL;
}

static bool discard(struct call *call, const char *orphan)
{
    result_put_flag(call->result, "discarded", true);
    return (orphan && unlink(orphan) == 0) || error_set(call->error, "no sitting was cut off");
}

/* The orphan goes only once this sitting has a copy of its own. */
static bool bring_back(struct call *call, const char *path, bool is_orphan)
{
    struct session *session = call->session;
    if (!path || access(path, F_OK) != 0)
        return error_set(call->error, "there is no earlier sitting to recover");
    if (!call_open(call, path))
        return false;
    shell_autosave(session, true);
    if (is_orphan && session->autosave && !session->autosave->failed)
        unlink(path);
    return true;
}

bool execute_recover(struct call *call)
{
    char *orphan = find_orphan();
    char *last = shell_state_path("last.session");
    const bool done = result_get_flag(call->options, "discard")
                          ? discard(call, orphan)
                          : bring_back(call, orphan ? orphan : last, orphan != NULL);
    free(last);
    free(orphan);
    return done;
}
