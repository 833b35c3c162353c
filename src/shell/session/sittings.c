/* The files of sittings. A live one is `sitting-TIME-PROCESS.session`, and leases a `.lock` file
 * beside it, so such a file without a lease was cut off. One that was left by choice, or replaced
 * by `open`, is renamed to `ended-...`, which never takes the place of another. */
#include "sittings.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "entente/base/file.h"
#include "entente/base/lease.h"
#include "entente/base/part.h"
#include "entente/shell.h"

/* A sitting that has ended goes only when it is beyond both. */
enum { KEPT_COUNT = 20, KEPT_SECONDS = 30 * 24 * 60 * 60 };

/* Only the names are matched, since the folder's own may hold any character. */
static text_list find_files(const char *pattern)
{
    text_list paths = {0};
    char *folder = shell_state_path("");
    DIR *entries = folder ? opendir(folder) : NULL;
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        if (text_matches(entry->d_name, pattern))
            LIST_PUSH(paths, text_format("%s%s", folder, entry->d_name));
    if (entries)
        closedir(entries);
    free(folder);
    return paths;
}

static char *lock_path(const char *path)
{
    return text_format("%s.lock", path);
}

/* Where a lock cannot tell, the process in the file's name does. */
static bool is_live(const char *path)
{
    char *lock = lock_path(path);
    const int lease = lease_open(lock, 0);
    const int reason = errno;
    free(lock);
    if (lease < 0 && (reason == EWOULDBLOCK || reason == ENOENT))
        return reason == EWOULDBLOCK;
    const bool is_free = lease >= 0 && lease_is_enforced(lease);
    if (lease >= 0)
        close(lease);
    return !is_free && lease_process_lives(strtol(strrchr(path, '-') + 1, NULL, 10));
}

static void add_sittings(sitting_list *sittings, const char *pattern, bool cut_off)
{
    text_list paths = find_files(pattern);
    for (int i = 0; i < paths.count; i++) {
        struct stat status;
        if ((cut_off && is_live(paths.items[i])) || stat(paths.items[i], &status) != 0)
            continue;
        LIST_PUSH(*sittings, (struct sitting){.path = text_copy(paths.items[i]),
                                              .saved_at = status.st_mtim,
                                              .cut_off = cut_off});
    }
    text_list_clear(&paths);
}

static int compare_latest_first(const void *first, const void *second)
{
    const struct sitting *a = first;
    const struct sitting *b = second;
    if (a->saved_at.tv_sec != b->saved_at.tv_sec)
        return a->saved_at.tv_sec > b->saved_at.tv_sec ? -1 : 1;
    if (a->saved_at.tv_nsec != b->saved_at.tv_nsec)
        return a->saved_at.tv_nsec > b->saved_at.tv_nsec ? -1 : 1;
    return strverscmp(b->path, a->path);
}

sitting_list sittings_list(void)
{
    sitting_list sittings = {0};
    add_sittings(&sittings, "sitting-*.session", true);
    add_sittings(&sittings, "ended-*.session", false);
    add_sittings(&sittings, "last.session", false); /* the only one that earlier releases kept */
    if (sittings.count > 0)
        qsort(sittings.items, sittings.count, sizeof(*sittings.items), compare_latest_first);
    return sittings;
}

void sittings_free(sitting_list *sittings)
{
    for (int i = 0; i < sittings->count; i++)
        free(sittings->items[i].path);
    free(sittings->items);
    *sittings = (sitting_list){0};
}

static char *numbered_path(const char *state, long moment)
{
    char *name = text_format("%s-%012ld-%ld.session", state, moment, (long)getpid());
    char *path = shell_state_path(name);
    free(name);
    return path;
}

/* Machines that share a home folder may have the same process at the same time. */
char *sittings_reserve(int *lease, struct error *error)
{
    for (long moment = (long)time(NULL);; moment++) {
        char *path = numbered_path("sitting", moment);
        if (!path) {
            error_set(error, "neither XDG_STATE_HOME nor HOME names a folder");
            return NULL;
        }
        file_make_folders(path);
        char *lock = lock_path(path);
        const bool is_new = access(path, F_OK) != 0;
        *lease = is_new ? lease_open(lock, O_CREAT | O_EXCL) : -1;
        const bool is_taken = *lease < 0 && (!is_new || errno == EEXIST || errno == EWOULDBLOCK);
        if (*lease < 0 && !is_taken)
            error_set(error, "cannot write %s: %s", lock, strerror(errno));
        free(lock);
        if (*lease >= 0)
            return path;
        free(path);
        if (!is_taken)
            return NULL;
    }
}

void sittings_release(const char *path, int lease)
{
    char *lock = lock_path(path);
    unlink(lock);
    free(lock);
    close(lease);
}

char *sittings_set_aside(const char *path, struct error *error)
{
    char *ended = NULL;
    for (long moment = (long)time(NULL); !ended || access(ended, F_OK) == 0; moment++) {
        free(ended);
        ended = memory_checked(numbered_path("ended", moment));
    }
    if (rename(path, ended) == 0)
        return ended;
    error_set(error, "cannot write %s: %s", ended, strerror(errno));
    free(ended);
    return NULL;
}

/* These are named after a sitting's file, with more behind it. */
static void remove_leftovers(const char *pattern)
{
    text_list paths = find_files(pattern);
    for (int i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        const char *end = strstr(strrchr(path, '/'), ".session") + strlen(".session");
        char *sitting = text_slice(path, end - path);
        if (!is_live(sitting))
            unlink(path);
        free(sitting);
    }
    text_list_clear(&paths);
}

void sittings_tidy(void)
{
    remove_leftovers("sitting-*.session.*.part");
    remove_leftovers("sitting-*.session.lock");
    char *inside = shell_state_path("history");
    if (inside)
        part_clear_abandoned(inside);
    free(inside);
    sitting_list sittings = sittings_list();
    int ended = 0;
    for (int i = 0; i < sittings.count; i++) {
        const struct sitting *sitting = &sittings.items[i];
        if (!sitting->cut_off && ++ended > KEPT_COUNT &&
            time(NULL) - sitting->saved_at.tv_sec > KEPT_SECONDS)
            unlink(sitting->path);
    }
    sittings_free(&sittings);
}
